// Illegal assets, each refused with the file and the cause.
#include "bundle.h"

#include <stdio.h>

static void assert_refused(bundle *b, vat_result code, const char *file, const char *cause) {
    vat_error error;
    if (bundle_load(b, (vat_asset_desc){0}, &error))
        test_abort("it loads, in spite of: %s", cause);
    assert_error(&error, code, cause);
    assert_contains(error.message, file);
    bundle_close(b);
}

// Of two equal keys the first counts, so a value is overridden by putting another before it.
static bundle with(const char *kind, int file, const char *key, const char *value) {
    bundle b = bundle_open(kind);
    char old[64], replacement[256];
    snprintf(old, sizeof old, "\"%s\":", key);
    snprintf(replacement, sizeof replacement, "%s %s, \"x\":", old, value);
    bundle_edit(&b, file, old, replacement);
    return b;
}

TEST(other_tools_later_versions_and_unknown_features) {
    static const char *const cases[][3] = {{"format", "\"other\"", "bake the source again"},
                                           {"version", "2", "update libvat"},
                                           {"requires", "[\"fur\"]", "\"fur\""}};
    for (int i = 0; i < TEST_COUNT(cases); i++) {
        bundle b = with("packed", MANIFEST, cases[i][0], cases[i][1]);
        assert_refused(&b, VAT_ERROR_UNSUPPORTED, "vat.json", cases[i][2]);
    }
}

TEST(values_that_are_illegal_or_disagree) {
    static const struct {
        const char *kind;
        int file;
        const char *key, *value, *blamed, *cause;
    } cases[] = {
        {"packed", MANIFEST, "alphaMode", "\"both\"", "vat.json", "\"both\""},
        {"packed", MANIFEST, "encoding", "\"packed-xyz\"", "vat.json", "\"packed-xyz\""},
        {"packed", MANIFEST, "animations", "[]", "vat.json", "no animations"},
        {"packed", MANIFEST, "fps", "0", "vat.json", "\"fps\""},
        {"packed", MANIFEST, "duration", "\"long\"", "vat.json", "must be a number"},
        {"packed", MANIFEST, "frameCount", "77", "vat.json", "has 77 frames"},
        {"packed", MANIFEST, "frameStart", "1", "vat.json", "\"frameStart\""},
        {"packed", MANIFEST, "vertexRows", "90", "vat.json", "\"vertexRows\""},
        {"packed", MANIFEST, "rows", "999", "vat-data.png", "resized"},
        {"packed", MANIFEST, "height", "999", "vat-atlas-0.png", "says"},
        {"packed", MANIFEST, "tracks", "[[[1, 0, 99999, 0, 0]], []]", "vat.json", "\"tracks\""},
        {"packed", MANIFEST, "tracks", "[[]]", "vat.json", "must have 2"},
        {"packed", MANIFEST, "event", "9", "vat.json", "\"event\""},
        {"packed", MESH, "checksum", "1", "vat.mesh.json", "another bake"},
        {"packed", MESH, "vertexCount", "9", "vat.mesh.json", "vertices"},
        {"packed", MESH, "page", "1", "vat.mesh.json", "\"page\""},
        {"packed", MESH, "uvs", "[0, 0]", "vat.mesh.json", "\"uvs\""},
        {"split", MANIFEST, "rowsPerFrame", "2", "vat.json", "\"rowsPerFrame\""},
        {"split", MANIFEST, "colorRowStart", "0", "vat.json", "overlap"},
        {"split", MANIFEST, "skins", "[\"a\", \"b\"]", "vat.json", "plain 2D"},
    };
    for (int i = 0; i < TEST_COUNT(cases); i++) {
        bundle b = with(cases[i].kind, cases[i].file, cases[i].key, cases[i].value);
        assert_refused(&b, VAT_ERROR_FORMAT, cases[i].blamed, cases[i].cause);
    }
}

TEST(a_track_cannot_run_past_the_end_of_the_data) {
    bundle b = bundle_open("packed");
    cJSON *json = bundle_json(&b, MANIFEST), *layout = cJSON_GetObjectItem(json, "layout");
    int words = cJSON_GetObjectItem(layout, "columns")->valueint *
                cJSON_GetObjectItem(layout, "rows")->valueint;
    cJSON *track =
        cJSON_GetObjectItem(cJSON_GetObjectItem(json, "animations")->child, "tracks")->child->child;
    cJSON_SetNumberValue(cJSON_GetArrayItem(track, 3), words - 1);
    bundle_set_json(&b, MANIFEST, json);
    assert_refused(&b, VAT_ERROR_FORMAT, "vat.json", "outside the data");
}

TEST(a_page_cannot_lie_outside_the_folder) {
    static const char *const names[] = {
        "\"../page.png\"", "\"/page.png\"", "\"a/b.png\"", "\"..\\\\page.png\"",
        "\"C:page.png\"",  "\"..\"",        "\"\""};
    for (int i = 0; i < TEST_COUNT(names); i++) {
        bundle b = with("packed", MANIFEST, "file", names[i]);
        assert_refused(&b, VAT_ERROR_FORMAT, "vat.json", "plain file name");
    }
}

TEST(a_name_cannot_steer_the_terminal) {
    bundle b = with("packed", MANIFEST, "requires", "[\"a\\u001b[2Jb\\u009b\\n\"]");
    assert_refused(&b, VAT_ERROR_UNSUPPORTED, "vat.json", "\"a?[2Jb?? \"");
}

TEST(altered_data_is_caught_with_the_likely_cause) {
    static const char *const causes[] = {"premultiplied", "alpha was probably dropped",
                                         "quantised"};
    for (int harm = 0; harm < TEST_COUNT(causes); harm++) {
        bundle b = bundle_open("packed");
        png_image data = bundle_image(&b, DATA);
        for (int i = 0; i < 4 * data.width * data.height; i++)
            if (harm == 0 && i % 4 < 3)
                data.pixels[i] = (uint8_t)(data.pixels[i] * data.pixels[i | 3] / 255);
            else if (harm == 2)
                data.pixels[i] &= 0xF8;
        bundle_set_image(&b, DATA, data, (png_style){harm == 1 ? PNG_RGB : PNG_RGBA});
        assert_refused(&b, VAT_ERROR_FORMAT, "vat-data.png", causes[harm]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(other_tools_later_versions_and_unknown_features),
        cmocka_unit_test(values_that_are_illegal_or_disagree),
        cmocka_unit_test(a_track_cannot_run_past_the_end_of_the_data),
        cmocka_unit_test(a_page_cannot_lie_outside_the_folder),
        cmocka_unit_test(a_name_cannot_steer_the_terminal),
        cmocka_unit_test(altered_data_is_caught_with_the_likely_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
