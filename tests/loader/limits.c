// The stated limits: past one comes a refusal that names it, before the large allocation.
#include "bundle.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void assert_past_limit(bundle *b, vat_limits limits, const char *field) {
    test_heap heap = {0};
    vat_error error;
    assert_null(bundle_load(
        b, (vat_asset_desc){.limits = limits, .allocator = test_allocator(&heap)}, &error));
    assert_error(&error, VAT_ERROR_LIMIT, field);
    assert_true(heap.peak_bytes < 1 << 20);
    bundle_close(b);
}

TEST(the_host_can_lower_each) {
    static const struct {
        vat_limits limits;
        const char *field;
    } cases[] = {{{.file_bytes = 100}, "file_bytes"}, {{.memory_bytes = 5000}, "memory_bytes"},
                 {{.json_depth = 3}, "json_depth"},   {{.vertices = 5}, "vertices"},
                 {{.frames = 3}, "frames"},           {{.clips = 1}, "clips"},
                 {{.image_side = 2}, "image_side"}};
    for (int i = 0; i < TEST_COUNT(cases); i++) {
        bundle b = bundle_open("packed");
        assert_past_limit(&b, cases[i].limits, cases[i].field);
    }
}

TEST(deep_nesting_is_refused_and_the_host_can_allow_it) {
    char deep[128];
    snprintf(deep, sizeof deep, "\"x\": %.40s%.40s, \"format\"",
             "[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[",
             "]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]");
    bundle b = bundle_open("packed");
    bundle_edit(&b, MANIFEST, "\"format\"", deep);
    vat_asset *asset = bundle_load(&b, (vat_asset_desc){.limits.json_depth = 41}, NULL);
    assert_non_null(asset);
    vat_free_asset(asset);
    assert_past_limit(&b, (vat_limits){0}, "json_depth");
}

TEST(a_small_file_cannot_claim_a_huge_mesh_or_page) {
    bundle b = bundle_open("packed");
    bundle_edit(&b, MANIFEST, "\"vertexCount\"", "\"vertexCount\": 16000000, \"x\"");
    assert_past_limit(&b, (vat_limits){0}, "vertices");

    b = bundle_open("packed");
    bundle_edit(&b, MANIFEST, "\"width\"", "\"width\": 16000, \"height\": 16000, \"x\"");
    memcpy((char *)b.files[PAGE].data + 16, (uint8_t[]){0, 0, 0x3E, 0x80, 0, 0, 0x3E, 0x80}, 8);
    assert_past_limit(&b, (vat_limits){0}, "memory_bytes");
}

TEST(a_png_that_inflates_past_its_size_is_refused) {
    bundle b = bundle_open("packed");
    uint8_t size[8];
    vat_error error;
    memcpy(size, (const char *)b.files[PAGE].data + 16, sizeof size);
    bundle_set_image(&b, PAGE, (png_image){test_memory(4 << 20), 1024, 1024}, (png_style){0});
    memcpy((char *)b.files[PAGE].data + 16, size, sizeof size);
    assert_null(bundle_load(&b, (vat_asset_desc){.limits.memory_bytes = 1 << 20}, &error));
    assert_error(&error, VAT_ERROR_FORMAT, "damaged");
    bundle_close(&b);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_host_can_lower_each),
        cmocka_unit_test(deep_nesting_is_refused_and_the_host_can_allow_it),
        cmocka_unit_test(a_small_file_cannot_claim_a_huge_mesh_or_page),
        cmocka_unit_test(a_png_that_inflates_past_its_size_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
