// Recording a skeleton.
#include "arm.h"
#include "support.h"

#include <math.h>
#include <string.h>

#define ARM_TOLERANCE (0.0025 * 46)

TEST(the_asset_names_the_bones_and_their_parents) {
    for (int kind = 0; kind < ARM_KINDS; kind++) {
        vat_asset *asset = test_arm_asset((test_arm_kind)kind);
        const vat_asset_info *info = vat_get_asset_info(asset);
        assert_int_equal(info->bone_count, 4);
        assert_string_equal(info->bone_names[2], "elbow");
        assert_memory_equal(info->bone_parents, ((int[]){-1, 0, 1, 2}), 4 * sizeof(int));
        vat_free_asset(asset);
    }
}

// The far corner of the lower arm, which every bone but the hand moves.
static void assert_plays_as_source(const vat_asset *asset, test_arm_kind kind, int clip,
                                   double time) {
    float matrices[4][16];
    test_pose_arm(kind, clip, time, matrices);
    vat_pose *pose = vat_sample_pose(asset, clip, 0, time, NULL);
    const float *m = matrices[2], *corner = test_find_part(pose, "lower")->positions;
    for (int i = 0; i < 3; i++)
        assert_near(corner[i], 20 * m[i] - 2 * m[4 + i] + m[12 + i], ARM_TOLERANCE);
    vat_free_pose(pose);
}

TEST(every_kind_plays_within_the_tolerance) {
    test_random random = {3};
    for (int kind = 0; kind < ARM_KINDS; kind++) {
        vat_asset *asset = test_arm_asset((test_arm_kind)kind);
        for (int i = 0; i < 300; i++)
            assert_plays_as_source(asset, (test_arm_kind)kind, i % ARM_CLIPS,
                                   test_random_below(&random, 1001) / 1000.0);
        assert_plays_as_source(asset, (test_arm_kind)kind, ARM_ODD, 0.2499);
        vat_free_asset(asset);
    }
}

TEST(bones_in_2d_keep_vertices_only_for_deform_keys_and_hold_at_a_step) {
    vat_asset *assets[2] = {test_arm_asset(ARM_2D), test_arm_asset(ARM_BONES_2D)};
    assert_true(vat_get_asset_info(assets[1])->data_bytes <
                vat_get_asset_info(assets[0])->data_bytes);
    for (int i = 0; i < 40; i++) {
        int clip = i % 2 ? ARM_WAVE : ARM_ODD;
        vat_pose *poses[2];
        for (int a = 0; a < 2; a++)
            poses[a] = vat_sample_pose(assets[a], clip, 0, 0.495 + i * 0.0005, NULL);
        const char *name = clip == ARM_WAVE ? "sleeve" : "open";
        for (int v = 0; v < 12; v++)
            assert_near(test_find_part(poses[1], name)->positions[v],
                        test_find_part(poses[0], name)->positions[v], 2 * ARM_TOLERANCE);
        vat_free_pose(poses[0]);
        vat_free_pose(poses[1]);
    }
    vat_free_asset(assets[0]);
    vat_free_asset(assets[1]);
}

TEST(an_illegal_skeleton_is_refused_with_its_cause) {
    static int chain[1100];
    for (int i = 0; i < TEST_COUNT(chain); i++)
        chain[i] = i - 1;
    const vat_skeleton_desc sound = {chain};
    const struct {
        vat_recorder_desc desc;
        const char *cause;
    } cases[] = {
        {{.bone_count = 2, .skeleton = &(vat_skeleton_desc){(int[]){1, 0}}}, "no cycle"},
        {{.bone_count = 1, .skeleton = &(vat_skeleton_desc){0}}, "parents"},
        {{.bone_count = 1, .skeleton = &(vat_skeleton_desc){chain, .rest_pose = (float[16]){NAN}}},
         "not finite"},
        {{.skeleton = &sound}, "bone_count"},
        {{.bone_count = 1100, .skeleton = &sound}, "1024 bones deep"},
        {{.bone_count = 1, .skeleton = &sound, .encoding = VAT_ENCODING_SPLIT}, "split-xy-rg"},
        {{.bones_2d = true}, "needs VAT_MODE_2D and a skeleton"},
    };
    for (int i = 0; i < TEST_COUNT(cases); i++) {
        vat_error error;
        assert_null(vat_create_recorder(&cases[i].desc, &error));
        assert_contains(error.message, cases[i].cause);
    }
}

static const float identity[16] = {1, [5] = 1, [10] = 1, [15] = 1};

// Makes one mistake, or with a number past them all, none.
static void record_with_mistake(vat_recorder *recorder, int mistake) {
    vat_part_desc part = {.positions = (float[8]){0},
                          .bones = (uint16_t[4]){mistake == 0},
                          .weights = mistake == 1 ? NULL : (float[]){1, 1, 1, 1},
                          .influence_counts = (uint8_t[]){1, 1, 1, mistake != 2}};
    int square = test_add_square(recorder, &part);
    vat_add_mask(recorder, &(vat_mask_desc){"mask", 3, .bone = mistake == 3 ? "tail" : NULL});
    vat_begin_clip(recorder, &(vat_clip_desc){"idle"});
    while (vat_next_sample(recorder)) {
        test_record_square(recorder, square, 0, 0, 1, NULL);
        for (int i = 0; i < (mistake == 4 ? 0 : mistake == 5 ? 2 : 1); i++)
            vat_record_bones(recorder, mistake == 6 ? (float[16]){NAN} : identity);
    }
    vat_end_clip(recorder);
}

static const vat_recorder_desc *one_bone(void) {
    static const char *const names[] = {"spine"};
    static const int parents[] = {-1};
    static const vat_skeleton_desc skeleton = {parents, names};
    static const vat_recorder_desc desc = {.bone_count = 1, .skeleton = &skeleton};
    return &desc;
}

TEST(mistakes_in_recording_are_named) {
    static const char *const causes[] = {"a bone past",
                                         "needs positions, bones and weights",
                                         "no influence",
                                         "the bone \"tail\"",
                                         "not recorded",
                                         "recorded twice",
                                         "bone \"spine\" has a value",
                                         ""};
    for (int mistake = 0; mistake < TEST_COUNT(causes); mistake++) {
        vat_recorder *recorder = vat_create_recorder(one_bone(), NULL);
        record_with_mistake(recorder, mistake);
        assert_contains(vat_get_recorder_error(recorder)->message, causes[mistake]);
        assert_int_equal(vat_get_recorder_error(recorder)->code == VAT_OK, !*causes[mistake]);
        vat_destroy_recorder(recorder);
    }
}

TEST(each_allocation_fails_in_turn) {
    test_path folder = test_folder();
    vat_result result = VAT_ERROR_MEMORY;
    for (test_heap heap = {0}; result != VAT_OK;) {
        heap = (test_heap){.fail_at = heap.fail_at + 1};
        vat_recorder_desc desc = *one_bone();
        desc.allocator = test_allocator(&heap);
        desc.bones_2d = true;
        vat_recorder *recorder = vat_create_recorder(&desc, NULL);
        record_with_mistake(recorder, 99);
        result = recorder ? vat_bake(recorder, folder.text) : VAT_ERROR_MEMORY;
        assert_true(result == VAT_OK || result == VAT_ERROR_MEMORY);
        vat_destroy_recorder(recorder);
        assert_int_equal(heap.live_blocks, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_asset_names_the_bones_and_their_parents),
        cmocka_unit_test(every_kind_plays_within_the_tolerance),
        cmocka_unit_test(bones_in_2d_keep_vertices_only_for_deform_keys_and_hold_at_a_step),
        cmocka_unit_test(an_illegal_skeleton_is_refused_with_its_cause),
        cmocka_unit_test(mistakes_in_recording_are_named),
        cmocka_unit_test(each_allocation_fails_in_turn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
