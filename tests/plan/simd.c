// Culling and LOD give the same results in this machine's SIMD as in plain C.
#include "plan/detail.h"
#include "support.h"

#include <stdlib.h>

enum {
    COUNT = 20001,
};

void choose_details_in_plain_c(const vat_crowd *crowd, const vat_detail_rules *rules,
                               uint8_t *details);

static float between(test_random *random, float least, float most) {
    return least + (most - least) * (float)test_random_below(random, 4096) / 4096;
}

static void pose(const test_moment *at) {
    test_record_square(at->recorder, 1, 0, 0, 1, NULL);
}

TEST(simd_and_plain_c_choose_alike) {
    test_random random = {1};
    vat_context *vat = vat_create(&(vat_desc){.no_gl = true}, NULL);
    vat_model *model =
        vat_create_model(vat, test_bake_asset(&(test_character){.pose = pose}), NULL);
    vat_crowd *crowd =
        vat_create_crowd(vat, &(vat_crowd_desc){.cull = true, .cull_padding = 0.3f, .lod = true});
    for (int i = 0; i < COUNT; i++)
        vat_spawn(crowd, &(vat_spawn_desc){
                             model, .scale = {between(&random, -2, 2), 1}, .hidden = i % 11 == 0,
                             .position = {between(&random, -9, 9), between(&random, -9, 9),
                                          between(&random, -9, 9)}});
    const vat_allocator *allocator = &crowd->environment->allocator;
    vat_flipbooks flipbooks = {0};
    vat_bounds bounds = {0};
    assert_true(vat_give_cells(allocator, &flipbooks, 64) &&
                vat_index_flipbooks(&flipbooks, crowd) && vat_update_flipbooks(&flipbooks, crowd) &&
                vat_update_bounds(&bounds, crowd, &flipbooks, true));
    uint8_t *simd = test_memory(crowd->instances.capacity),
            *plain = test_memory(crowd->instances.capacity);
    long seen[3] = {0};
    for (int turn = 0; turn < 50; turn++) {
        float matrix[16] = {[15] = 1};
        for (int i = 0; i < 12; i++)
            matrix[i] = between(&random, -0.1f, 0.1f);
        vat_detail_rules rules = {&bounds, vat_make_camera(matrix, (int[]){800, 600}), 1};
        vat_choose_details(crowd, &rules, simd);
        choose_details_in_plain_c(crowd, &rules, plain);
        for (int i = 0; i < COUNT; i++) {
            assert_int_equal(simd[i], plain[i]);
            seen[simd[i] % 3]++;
        }
    }
    assert_true(seen[VAT_DETAIL_NONE] > COUNT && seen[VAT_DETAIL_MESH] > COUNT &&
                seen[VAT_DETAIL_FLIPBOOK] > COUNT);
    free(simd);
    free(plain);
    VAT_RELEASE_COLUMN(allocator, &bounds.by_four_slots);
    vat_forget_flipbooks(allocator, &flipbooks);
    vat_destroy(vat);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(simd_and_plain_c_choose_alike)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
