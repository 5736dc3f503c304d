// Recording levels of detail.
#include "support.h"
#include "tiles.h"

#include <math.h>

static const float positions[12] = {0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0};
static const float normals[12] = {0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1};
static const float weights[16] = {1, [4] = 1, [8] = 1, [12] = 1}, uvs[8];
static const uint16_t bones[16];
static const uint32_t triangle[3] = {0, 1, 2};

// It has one bone, and one textured square, whose number is `*part`.
static vat_recorder *start(vat_mode mode, int *part) {
    bool has_bones = mode == VAT_MODE_BONE_3D;
    vat_recorder *recorder =
        vat_create_recorder(&(vat_recorder_desc){mode, .bone_count = has_bones}, NULL);
    *part = test_add_square(recorder,
                            &(vat_part_desc){.name = "tile",
                                             .page = test_add_plain_page(recorder, 0xFFFFFFFF),
                                             .positions = has_bones ? positions : NULL,
                                             .normals = normals,
                                             .bones = bones,
                                             .weights = weights});
    return recorder;
}

static int add_level(vat_recorder *recorder, float error, const vat_level_part_desc *part) {
    return vat_add_level(recorder, &(vat_level_desc){error, &part, 1});
}

static void assert_refused(vat_recorder *recorder, int level, vat_result code, const char *cause) {
    assert_int_equal(level, 0);
    assert_error(vat_get_recorder_error(recorder), code, cause);
    vat_destroy_recorder(recorder);
}

TEST(the_asset_tells_each_level) {
    for (int has_bones = 0; has_bones < 2; has_bones++) {
        vat_asset *asset = test_tiles_asset(
            (test_tiles){{{0xFF0000FF}, {0x0000FFFF}}, .has_levels = true, .has_bones = has_bones});
        const vat_level_info expected[] = {{0, 8, 4}, {TILES_ERROR_1, 8, 4}, {TILES_ERROR_2, 6, 2}};
        assert_int_equal(vat_get_asset_info(asset)->level_count, 3);
        assert_int_equal(vat_get_asset_info(asset)->triangle_count, 4);
        for (int i = 0; i < 3; i++) {
            const vat_level_info *level = vat_get_level_info(asset, i);
            assert_near(level->error, expected[i].error, 1e-7);
            assert_int_equal(level->vertex_count, expected[i].vertex_count);
            assert_int_equal(level->triangle_count, expected[i].triangle_count);
            assert_int_equal(level->bone_count, has_bones);
            assert_int_equal(level->influence_count, has_bones);
        }
        assert_null(vat_get_level_info(asset, 3));
        assert_null(vat_get_level_info(asset, -1));
        vat_free_asset(asset);
    }
}

TEST(an_illegal_mesh_is_refused_with_its_cause) {
    static const float nowhere[12] = {NAN}, weightless[16];
    const vat_level_part_desc sound = {0,        3,         3,       triangle, uvs,    NULL,
                                       triangle, positions, normals, bones,    weights};
    struct {
        vat_mode mode;
        const char *cause;
        vat_level_part_desc desc;
    } cases[] = {{VAT_MODE_VERTEX_3D, "whole triangles"},
                 {VAT_MODE_VERTEX_3D, "whole triangles"},
                 {VAT_MODE_VERTEX_3D, "index"},
                 {VAT_MODE_VERTEX_3D, "index"},
                 {VAT_MODE_VERTEX_3D, "UV"},
                 {VAT_MODE_VERTEX_3D, "a source"},
                 {VAT_MODE_VERTEX_3D, "a source"},
                 {VAT_MODE_VERTEX_3D, "more vertices"},
                 {VAT_MODE_BONE_3D, "positions"},
                 {VAT_MODE_BONE_3D, "position"},
                 {VAT_MODE_BONE_3D, "bone"},
                 {VAT_MODE_BONE_3D, "weight"}};
    for (int i = 0; i < TEST_COUNT(cases); i++)
        cases[i].desc = sound;
    cases[0].desc.index_count = 2;
    cases[1].desc.vertex_count = -3;
    cases[2].desc.indices = (uint32_t[]){0, 1, 3};
    cases[3].desc = (vat_level_part_desc){0, 0, 3, (uint32_t[]){0, 1, 4}};
    cases[4].desc.uvs = NULL;
    cases[5].desc.sources = NULL;
    cases[6].desc.sources = (uint32_t[]){0, 1, 4};
    cases[7].desc.vertex_count = INT32_MAX;
    cases[8].desc.positions = NULL;
    cases[9].desc.positions = nowhere;
    cases[10].desc.bones = (uint16_t[12]){1};
    cases[11].desc.weights = weightless;
    for (int i = 0; i < TEST_COUNT(cases); i++) {
        vat_recorder *recorder = start(cases[i].mode, &cases[i].desc.part);
        int level = add_level(recorder, 1, &cases[i].desc);
        assert_contains(vat_get_recorder_error(recorder)->message, "level 1 of part \"tile\"");
        assert_refused(recorder, level, VAT_ERROR_ARGUMENT, cases[i].cause);
    }
}

TEST(a_level_lists_each_of_its_parts_once) {
    vat_level_part_desc part = {.index_count = 3, .indices = triangle};
    vat_recorder *recorder = start(VAT_MODE_BONE_3D, &part.part);
    const vat_level_part_desc *twice[] = {&part, &part};
    assert_refused(recorder, vat_add_level(recorder, &(vat_level_desc){1, twice, 2}),
                   VAT_ERROR_ARGUMENT, "listed twice");
    const int wrong[] = {0, 1, 3}; // none, the bone, and one past the part
    for (int i = 0; i < TEST_COUNT(wrong); i++) {
        recorder = start(VAT_MODE_BONE_3D, &part.part);
        part.part = wrong[i];
        assert_refused(recorder, add_level(recorder, 1, &part), VAT_ERROR_ARGUMENT, "vat_add_part");
    }
    recorder = start(VAT_MODE_BONE_3D, &part.part);
    assert_refused(recorder, add_level(recorder, 1, NULL), VAT_ERROR_ARGUMENT, "vat_add_part");
    recorder = start(VAT_MODE_BONE_3D, &part.part);
    assert_refused(recorder, vat_add_level(recorder, NULL), VAT_ERROR_ARGUMENT, "one part");
    recorder = start(VAT_MODE_2D, &part.part);
    assert_refused(recorder, add_level(recorder, 1, &part), VAT_ERROR_ARGUMENT, "is for 3D");
    assert_int_equal(add_level(NULL, 1, &part), 0);
}

TEST(errors_rise_through_at_most_fifteen_levels) {
    vat_level_part_desc part = {.index_count = 3, .indices = triangle};
    const float wrong[] = {1, 0, -1, NAN, INFINITY};
    for (int i = 0; i < TEST_COUNT(wrong); i++) {
        vat_recorder *recorder = start(VAT_MODE_VERTEX_3D, &part.part);
        assert_int_equal(add_level(recorder, 1, &part), 1);
        assert_refused(recorder, add_level(recorder, wrong[i], &part), VAT_ERROR_ARGUMENT,
                       "level 2: its error");
    }
    vat_recorder *recorder = start(VAT_MODE_VERTEX_3D, &part.part);
    for (int level = 1; level <= 15; level++)
        assert_int_equal(add_level(recorder, (float)level, &part), level);
    assert_refused(recorder, add_level(recorder, 16, &part), VAT_ERROR_LIMIT, "15 levels");
}

// Past eight pages, all are cut down to what is read of them. Each square reads the red left of its
// page, and the first one's level the green right.
static void build_many_pages(vat_recorder *recorder, void *user) {
    (void)user;
    static const float left[8] = {0, 0, 0.1f, 0, 0.1f, 1, 0, 1}, right[6] = {0.9f, 0, 1, 0, 1, 1};
    uint8_t pixels[64][4] = {{0}};
    for (int x = 0; x < 64; x++)
        pixels[x][x / 32] = pixels[x][3] = 255;
    for (int i = 0; i < 9; i++) {
        pixels[32][2] = (uint8_t)i;
        int page =
            vat_add_page(recorder, &(vat_page_desc){.pixels = pixels[0], .width = 64, .height = 1});
        vat_add_part(recorder, &(vat_part_desc){.vertex_count = 4,
                                                .index_count = 3,
                                                .indices = triangle,
                                                .uvs = left,
                                                .page = page});
    }
    add_level(recorder, 1, &(vat_level_part_desc){1, 3, 3, triangle, right, .sources = triangle});
}

static void pose_many_pages(const test_moment *at) {
    for (int part = 1; part <= 9; part++)
        vat_record_part(at->recorder, &(vat_part_pose){part, positions, normals});
}

TEST(repacking_keeps_the_texels_that_only_a_level_reads) {
    vat_asset *asset = test_bake_asset(
        &(test_character){{VAT_MODE_VERTEX_3D}, build_many_pages, .pose = pose_many_pages});
    assert_int_equal(vat_get_asset_info(asset)->page_count, 1);
    const vat_page_info *page = vat_get_page_info(asset, 0);
    int green = 0;
    for (size_t i = 0; i < (size_t)page->width * (size_t)page->height; i++)
        green += page->pixels[4 * i + 1] == 255;
    assert_true(green >= 6);
    vat_free_asset(asset);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_asset_tells_each_level),
        cmocka_unit_test(an_illegal_mesh_is_refused_with_its_cause),
        cmocka_unit_test(a_level_lists_each_of_its_parts_once),
        cmocka_unit_test(errors_rise_through_at_most_fifteen_levels),
        cmocka_unit_test(repacking_keeps_the_texels_that_only_a_level_reads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
