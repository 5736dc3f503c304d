// Materials from the recorder to the loaded asset, and those that are illegal on the way.
#include "bundle.h"
#include "lantern.h"

#include <math.h>

static test_path folder;

static int bake_lantern(void **state) {
    (void)state;
    folder = test_folder();
    test_bake_lantern(folder.text);
    return 0;
}

TEST(an_asset_tells_what_its_materials_and_pages_are) {
    vat_asset *asset = test_load(folder.text);
    const vat_asset_info *info = vat_get_asset_info(asset);
    assert_true(info->has_emissive && info->has_normal_maps && info->has_metal_or_gloss &&
                info->has_metallic_roughness_maps);
    assert_int_equal(vat_get_page_info(asset, 0)->uses, VAT_PAGE_COLOR | VAT_PAGE_EMISSIVE |
                                                            VAT_PAGE_NORMAL |
                                                            VAT_PAGE_METALLIC_ROUGHNESS);
    vat_free_asset(asset);
}

TEST(illegal_keys_are_refused) {
    static const char *const cases[][3] = {
        {"[2, 1, 0]", "[2, 1]", "\"emissive\" has 2 items"},
        {"[2, 1, 0]", "[2, -1, 0]", "\"emissive\" has -1"},
        {"[2, 1, 0]", "[2, 1e999, 0]", "\"emissive\" has inf"},
        {"\"metallic\": 0.25", "\"metallic\": 2", "\"metallic\" has 2"},
        {"\"roughness\": 0.75", "\"roughness\": null", "\"roughness\" must be a number"},
        {"\"normalScale\": 0.5", "\"normalScale\": 1e9", "\"normalScale\" has"},
        {"\"normalMap\": {\"page\": 0}", "\"normalMap\": 0", "\"normalMap\" must be an object"},
        {"\"normalMap\": {\"page\": 0}", "\"normalMap\": {}", "\"page\" is missing"},
        {"\"normalMap\": {\"page\": 0", "\"normalMap\": {\"page\": 1", "\"page\" has 1"},
        {"\"transform\": [", "\"transform\": [1, ", "\"transform\" has 7 items"},
        {"\"transform\": [2", "\"transform\": [1e30", "\"transform\" has 1e+30"}};
    assert_mesh_edits_refused(folder.text, cases, TEST_COUNT(cases));
}

TEST(the_recorder_refuses_an_illegal_material) {
    const struct {
        vat_material_desc material;
        const char *cause;
        bool is_2d;
    } cases[] = {{{.emissive = {0, NAN, 0}}, "emissive"},
                 {{.smoothness = 2}, "smoothness"},
                 {{.normal_scale = INFINITY}, "normal scale"},
                 {{.normal_map = {3}}, "page is unknown"},
                 {{.emissive_map = {2}}, "vat_page_desc.opaque"},
                 {{.normal_map = {1, (float[6]){NAN}}}, "transform"},
                 {{.normal_map = {1, (float[6]){9000, [4] = 9000}}}, "UV is past"},
                 {{.metallic = 1}, "for 3D", true}};
    for (int i = 0; i < TEST_COUNT(cases); i++) {
        vat_recorder *recorder = vat_create_recorder(
            &(vat_recorder_desc){cases[i].is_2d ? VAT_MODE_2D : VAT_MODE_VERTEX_3D}, NULL);
        test_add_plain_page(recorder, 0xFFFFFFFF);
        test_add_plain_page(recorder, 0xFFFFFF80);
        vat_part_desc part = {.page = 1, .material = &cases[i].material};
        assert_int_equal(test_add_square(recorder, &part), 0);
        assert_error(vat_get_recorder_error(recorder), VAT_ERROR_ARGUMENT, cases[i].cause);
        vat_destroy_recorder(recorder);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_asset_tells_what_its_materials_and_pages_are),
        cmocka_unit_test(illegal_keys_are_refused),
        cmocka_unit_test(the_recorder_refuses_an_illegal_material),
    };
    return cmocka_run_group_tests(tests, bake_lantern, NULL);
}
