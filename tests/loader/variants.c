// Files as people really have them give the same result as clean ones.
#include "bundle.h"
#include "exercise.h"

#include <ctype.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

static uint64_t hash_of(bundle *b) {
    vat_error error;
    vat_asset *asset = bundle_load(b, (vat_asset_desc){0}, &error);
    if (!asset)
        test_abort("%s", error.message);
    bundle_close(b);
    return exercise_asset(asset);
}

static uint64_t clean_hash(const char *kind) {
    return exercise_asset(test_load(test_join(TEST_FROZEN, kind).text));
}

static char *append(char *end, const char *text) {
    size_t length = strlen(text);
    return (char *)memcpy(end, text, length + 1) + length;
}

// With a BOM, CRLF, and ".0" after each whole number.
static void rewrite_text(bundle *b, int file) {
    char *text = test_memory(3 * b->files[file].size + 4), *out = append(text, "\xEF\xBB\xBF");
    bool quoted = false, has_fraction = false;
    for (const char *c = b->files[file].data; *c; c++) {
        out = *c == '\n' ? append(out, "\r") : out;
        *out++ = *c;
        quoted ^= *c == '"';
        has_fraction = *c == '.' || *c == 'e' || (has_fraction && (isdigit(*c) || *c == '-'));
        if (!quoted && !has_fraction && isdigit(*c) && strchr(",]}\n", c[1]))
            out = append(out, ".0");
    }
    bundle_set(b, file, text, (size_t)(out - text));
}

TEST(json_that_was_saved_another_way) {
    for (int i = 0; i < 2 * BUNDLE_KINDS; i++) {
        bundle b = bundle_open(bundle_kinds[i / 2]);
        for (int file = MANIFEST; file <= MESH; file++) {
            bundle_edit(&b, file, "{", "{\"unknown\": {\"to\": [\"us\"]},");
            if (i % 2)
                rewrite_text(&b, file);
            else
                bundle_set_json(&b, file, bundle_json(&b, file));
        }
        assert_int_equal(hash_of(&b), clean_hash(bundle_kinds[i / 2]));
    }
}

TEST(pngs_that_were_rewritten_without_loss) {
    static const png_style styles[] = {{PNG_PALETTE},
                                       {PNG_16_BITS},
                                       {PNG_RGBA, .interlaced = true},
                                       {PNG_PALETTE, true, true},
                                       {PNG_RGBA, .color_managed = true}};
    for (int kind = 0; kind < BUNDLE_KINDS; kind++)
        for (int i = 0; i < TEST_COUNT(styles); i++) {
            bundle b = bundle_open(bundle_kinds[kind]);
            for (int file = DATA; file <= PAGE; file++)
                bundle_set_image(&b, file, bundle_image(&b, file), styles[i]);
            assert_int_equal(hash_of(&b), clean_hash(bundle_kinds[kind]));
        }
}

TEST(colour_under_alpha_zero_is_data) {
    bundle b = bundle_open("packed");
    png_image data = bundle_image(&b, DATA);
    int hidden = 0;
    for (uint8_t *pixel = data.pixels; pixel < data.pixels + 4 * data.width * data.height;
         pixel += 4)
        if (pixel[3] == 0 && (pixel[0] || pixel[1] || pixel[2])) {
            hidden++;
            memset(pixel, 0, 4);
        }
    assert_true(hidden > 0);
    bundle_set_image(&b, DATA, data, (png_style){0});
    assert_null(bundle_load(&b, (vat_asset_desc){0}, NULL));
    bundle_close(&b);
}

static void slide(const test_moment *at) {
    test_record_square(at->recorder, 1, (float)(10.5 * at->time), 0.25f, 4, NULL);
}

// Only the split encoding can be opaque throughout, and so lose its alpha unharmed.
TEST(opaque_data_as_rgb) {
    test_path folder = test_folder(), path = test_join(folder.text, "vat-data.png");
    test_bake(&(test_character){.desc.encoding = VAT_ENCODING_SPLIT, .pose = slide}, folder.text);
    uint64_t clean = exercise_asset(test_load(folder.text));
    size_t size;
    char *file = test_read_file(path.text, &size);
    png_image data = png_decode(file, size);
    uint8_t *rgb = png_encode(data, (png_style){PNG_RGB}, &size);
    test_write_file(path.text, rgb, size);
    assert_int_equal(exercise_asset(test_load(folder.text)), clean);
    free(rgb);
    free(data.pixels);
    free(file);
}

TEST(one_animation_at_the_top_level) {
    uint64_t hashes[2];
    for (int flat = 0; flat < 2; flat++) {
        bundle b = bundle_open("packed");
        cJSON *json = bundle_json(&b, MANIFEST), *clips = cJSON_GetObjectItem(json, "animations"),
              *field;
        cJSON_DeleteItemFromArray(clips, 1);
        for (field = clips->child->child; flat && field; field = field->next)
            cJSON_AddItemToObject(json, field->string, cJSON_Duplicate(field, true));
        if (flat)
            cJSON_DeleteItemFromObject(json, "animations");
        bundle_set_json(&b, MANIFEST, json);
        hashes[flat] = hash_of(&b);
    }
    assert_int_equal(hashes[0], hashes[1]);
    assert_int_not_equal(hashes[0], clean_hash("packed"));
}

TEST(a_path_with_spaces_and_chinese) {
    test_path plain = test_folder(),
              odd = test_join(test_folder().text, "my \xE8\xA7\x92\xE8\x89\xB2/a b/");
    test_bake(&(test_character){.pose = slide}, plain.text);
    test_bake(&(test_character){.pose = slide}, odd.text);
    assert_int_equal(exercise_asset(test_load(odd.text)), exercise_asset(test_load(plain.text)));
}

TEST(a_locale_with_decimal_commas) {
    test_path plain = test_folder(), german = test_folder();
    test_bake(&(test_character){.pose = slide}, plain.text);
    uint64_t clean = clean_hash("packed");
    if (!setlocale(LC_ALL, TEST_WINDOWS ? "German" : "de_DE.UTF-8")) {
        print_message("Skipped: there is no locale de_DE.UTF-8\n");
        skip();
    }
    assert_string_equal(localeconv()->decimal_point, ",");
    test_bake(&(test_character){.pose = slide}, german.text);
    uint64_t loaded = clean_hash("packed");
    setlocale(LC_ALL, "C");
    assert_int_equal(loaded, clean);
    assert_true(test_same_files(plain.text, german.text));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(json_that_was_saved_another_way),
        cmocka_unit_test(pngs_that_were_rewritten_without_loss),
        cmocka_unit_test(colour_under_alpha_zero_is_data),
        cmocka_unit_test(opaque_data_as_rgb),
        cmocka_unit_test(one_animation_at_the_top_level),
        cmocka_unit_test(a_path_with_spaces_and_chinese),
        cmocka_unit_test(a_locale_with_decimal_commas),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
