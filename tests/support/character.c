#include "support.h"

#include <string.h>

static void record_clip(const test_character *character, test_moment *at,
                        const vat_clip_desc *clip) {
    vat_begin_clip(at->recorder, clip);
    for (const vat_sample *sample; (sample = vat_next_sample(at->recorder));) {
        at->skin = sample->skin;
        at->time = sample->time;
        character->pose(at);
    }
    vat_end_clip(at->recorder);
}

vat_recorder *test_record(const test_character *character) {
    vat_recorder *recorder = vat_create_recorder(&character->desc, NULL);
    if (character->build)
        character->build(recorder, character->user);
    for (int i = 0; !character->build && (i == 0 || i < character->squares); i++)
        test_add_square(recorder, NULL);

    test_moment at = {.recorder = recorder, .user = character->user};
    if (!character->clips[0].name)
        record_clip(character, &at, &(vat_clip_desc){.name = "idle", .duration = 1});
    for (; at.clip < TEST_COUNT(character->clips) && character->clips[at.clip].name; at.clip++)
        record_clip(character, &at, &character->clips[at.clip]);
    return recorder;
}

void test_bake(const test_character *character, const char *folder) {
    vat_recorder *recorder = test_record(character);
    vat_bake(recorder, folder);
    vat_error error = *vat_get_recorder_error(recorder);
    vat_destroy_recorder(recorder);
    if (error.code != VAT_OK)
        test_abort("the bake failed: %s", error.message);
}

vat_asset *test_load(const char *folder) {
    vat_error error;
    vat_asset *asset = vat_load_asset(&(vat_asset_desc){.folder = folder}, &error);
    if (!asset)
        test_abort("the load failed: %s", error.message);
    return asset;
}

vat_asset *test_bake_asset(const test_character *character) {
    test_path folder = test_folder();
    test_bake(character, folder.text);
    vat_asset *asset = test_load(folder.text);
    test_remove(folder.text);
    return asset;
}

int test_add_plain_page(vat_recorder *recorder, uint32_t rgba) {
    uint8_t pixels[4 * 4 * 4];
    for (int i = 0; i < TEST_COUNT(pixels); i++)
        pixels[i] = (uint8_t)(rgba >> (24 - i % 4 * 8));
    return vat_add_page(
        recorder,
        &(vat_page_desc){.pixels = pixels, .width = 4, .height = 4, .alpha = VAT_ALPHA_STRAIGHT});
}

int test_add_square(vat_recorder *recorder, const vat_part_desc *desc) {
    static const uint32_t indices[] = {0, 1, 2, 2, 3, 0};
    static const float uvs[] = {0, 1, 1, 1, 1, 0, 0, 0};
    vat_part_desc square = desc ? *desc : (vat_part_desc){0};
    square.name = square.name ? square.name : "square";
    square.uvs = square.uvs ? square.uvs : uvs;
    square.vertex_count = 4;
    square.index_count = TEST_COUNT(indices);
    square.indices = indices;
    return vat_add_part(recorder, &square);
}

void test_square_corners(float x, float y, float side, float corners[8]) {
    const float all[] = {x, y, x + side, y, x + side, y + side, x, y + side};
    memcpy(corners, all, sizeof all);
}

void test_record_square(vat_recorder *recorder, int part, float x, float y, float side,
                        const float *color) {
    float corners[8];
    test_square_corners(x, y, side, corners);
    vat_record_part(recorder, &(vat_part_pose){.part = part, .positions = corners, .color = color});
}
