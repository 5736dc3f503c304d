// Files whose levels of detail would make a shader read out of range.
#include "bundle.h"
#include "exercise.h"
#include "tiles.h"

static test_path folders[2]; // in vertex mode, and in bone mode

static int bake_tiles(void **state) {
    (void)state;
    for (int has_bones = 0; has_bones < 2; has_bones++) {
        folders[has_bones] = test_folder();
        test_bake_tiles((test_tiles){{{0xFF0000FF}}, true, has_bones}, folders[has_bones].text);
    }
    return 0;
}

// Gives one key of a level this JSON, or takes it away for NULL.
static vat_asset *load_with(bool has_bones, int level, const char *key, const char *value,
                            vat_error *error) {
    bundle b = bundle_open_folder(folders[has_bones].text);
    cJSON *json = bundle_json(&b, MESH);
    cJSON *object = cJSON_GetArrayItem(cJSON_GetObjectItem(json, "levels"), level - 1);
    object = level > 0 ? object : json;
    cJSON_DeleteItemFromObject(object, key);
    if (value)
        cJSON_AddItemToObject(object, key, cJSON_Parse(value));
    bundle_set_json(&b, MESH, json);
    vat_asset *asset = bundle_load(&b, (vat_asset_desc){0}, error);
    bundle_close(&b);
    return asset;
}

TEST(an_illegal_level_is_refused_with_its_key) {
    static const struct {
        bool has_bones;
        int level;
        const char *key, *value, *cause;
    } cases[] = {
        {false, 0, "levels", "3", "\"levels\""},
        {false, 0, "levels", "[3]", "\"error\""},
        {false, 0, "levels", "[0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0]", "may have 15"},
        {false, 1, "error", "0", "must be above"},
        {false, 2, "error", "0.01", "level 2 must be above"},
        {false, 1, "places", "[]", "\"places\""},
        {false, 1, "places", "[{\"vertices\": 4, \"triangles\": 0}]", "no triangles"},
        {false, 1, "places", "[{\"vertices\": -1, \"triangles\": 2}]", "\"vertices\""},
        {false, 1, "places", "[{\"vertices\": 5, \"triangles\": 2}]", "\"uvs\""},
        {false, 1, "indices", "[0,1,2]", "\"indices\""},
        {false, 1, "indices", "[0,1,2,0,2,4]", "\"indices\" has 4"},
        {false, 2, "indices", "[0,1,4]", "\"indices\" has 4"},
        {false, 1, "ids", NULL, "\"ids\""},
        {false, 1, "ids", "[0,1,2,4]", "\"ids\" has 4"},
        {false, 1, "colors", "[255]", "\"colors\""},
        {true, 1, "bindPositions", NULL, "\"bindPositions\""},
        {true, 1, "bindNormals", "[0,0,200,0,0,1,0,0,1,0,0,1]", "\"bindNormals\""},
        {true, 1, "bones", "[1,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0]", "names no bone"},
        {true, 1, "weights", "[65536,0,0,0,1,0,0,0,1,0,0,0,1,0,0,0]", "\"weights\""},
    };
    for (int i = 0; i < TEST_COUNT(cases); i++) {
        vat_error error;
        assert_null(
            load_with(cases[i].has_bones, cases[i].level, cases[i].key, cases[i].value, &error));
        assert_error(&error, VAT_ERROR_FORMAT, cases[i].cause);
        assert_contains(error.message, "vat.mesh.json");
    }
}

TEST(levels_change_nothing_for_a_reader_that_ignores_them) {
    for (int has_bones = 0; has_bones < 2; has_bones++) {
        vat_asset *without = load_with(has_bones, 0, "levels", NULL, NULL);
        assert_int_equal(vat_get_asset_info(without)->level_count, 1);
        assert_int_equal(exercise_asset(without),
                         exercise_asset(test_load(folders[has_bones].text)));
    }
}

TEST(a_level_counts_towards_the_limit_of_vertices) {
    vat_error error;
    vat_asset_desc desc = {folders[0].text, .limits.vertices = 7};
    assert_null(vat_load_asset(&desc, &error));
    assert_error(&error, VAT_ERROR_LIMIT, "vertices");
    desc.limits.vertices = 8;
    vat_asset *asset = vat_load_asset(&desc, &error);
    assert_non_null(asset);
    vat_free_asset(asset);
}

TEST(each_allocation_of_a_load_fails_in_turn) {
    assert_load_survives_any_allocation(folders[1].text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_illegal_level_is_refused_with_its_key),
        cmocka_unit_test(levels_change_nothing_for_a_reader_that_ignores_them),
        cmocka_unit_test(a_level_counts_towards_the_limit_of_vertices),
        cmocka_unit_test(each_allocation_of_a_load_fails_in_turn),
    };
    return cmocka_run_group_tests(tests, bake_tiles, NULL);
}
