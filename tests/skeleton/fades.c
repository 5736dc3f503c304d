// Fades by a skeleton, as a game is told of them.
#include "arm_scene.h"

#include <math.h>
#include <string.h>

TEST(limbs_swing_and_the_elbow_stays_closed) {
    for (int kind = 0; kind < ARM_KINDS; kind++) {
        scene s;
        float tip[16];
        open_scene(&s, kind, ARM_REST);
        fade(&s, ARM_BENT, 0.5);
        socket_of(&s, "tip", tip);
        assert_near(tip[12], 20 * sqrt(0.5), TOLERANCE);
        assert_near(tip[13], 20 * sqrt(0.5) + 25, TOLERANCE);
        assert_on_bone(&s, "upper", 0, "shoulder", 20, -2);
        assert_on_bone(&s, "lower", 3, "elbow", 0, -2);
        assert_on_bone(&s, "lower", 0, "hand", 0, -2);
        close_scene(&s);
    }
}

TEST(any_bone_can_be_asked_for_by_name) {
    for (int kind = 0; kind < ARM_KINDS; kind++) {
        scene s;
        float matrix[16], truth[4][16];
        open_scene(&s, kind, ARM_WAVE);
        advance(&s, 0.37);
        test_pose_arm((test_arm_kind)kind, ARM_WAVE, 0.37, truth);
        const vat_asset_info *info = vat_get_asset_info(vat_get_asset(s.model));
        for (int bone = 0; bone < info->bone_count; bone++) {
            assert_int_equal(vat_find_socket(s.model, info->bone_names[bone]),
                             info->socket_count + bone);
            socket_of(&s, info->bone_names[bone], matrix);
            for (int i = 0; i < 16; i++)
                assert_near(matrix[i], truth[bone][i], i < 12 ? 0.02 : TOLERANCE);
        }
        assert_int_equal(vat_find_socket(s.model, "tail"), -1);
        assert_int_equal(vat_get_socket(s.crowd, s.arm, 5, matrix), VAT_ERROR_NOT_FOUND);
        close_scene(&s);
    }
}

TEST(nothing_pops_where_a_fade_starts_or_ends) {
    for (int i = 0; i < ARM_KINDS * ARM_CLIPS * ARM_CLIPS; i++) {
        scene s;
        int from = i % ARM_CLIPS, to = i / ARM_CLIPS % ARM_CLIPS;
        open_scene(&s, i / (ARM_CLIPS * ARM_CLIPS), from);
        const vat_asset *asset = vat_get_asset(s.model);
        advance(&s, 0.31);
        vat_play(s.crowd, s.arm, &(vat_play_desc){.clip = to, .fade = 0.6f});
        advance(&s, 1e-6);
        assert_same_pose(vat_sample_pose(asset, from, 0, s.now, NULL),
                         vat_sample_instance(s.crowd, s.arm), ROUNDING);
        advance(&s, 0.6 - 2e-6);
        assert_true(vat_get_instance_info(s.crowd, s.arm)->fade < 1);
        assert_same_pose(vat_sample_pose(asset, to, 0, s.now - 0.31, NULL),
                         vat_sample_instance(s.crowd, s.arm), ROUNDING);
        close_scene(&s);
    }
}

TEST(a_deform_key_turns_with_its_bone) {
    for (int kind = 0; kind < ARM_KINDS && kind != ARM_BONE_3D; kind++) {
        scene s;
        open_scene(&s, kind, ARM_WAVE);
        fade(&s, ARM_BENT, 0.4);
        assert_on_bone(&s, "sleeve", 1, "elbow", 6, 3 + 0.6f * ARM_BULGE);
        close_scene(&s);
    }
}

TEST(a_part_of_one_clip_follows_its_bone_and_a_swap_shows_one_part) {
    for (int i = 0; i < ARM_KINDS * 9; i++) {
        scene s;
        double weight = (i % 9 + 1) / 10.0;
        open_scene(&s, i / 9, ARM_WAVE);
        fade(&s, ARM_BENT, weight);
        assert_on_bone(&s, "sword", 0, "hand", 24, -1);
        vat_pose *pose = vat_sample_instance(s.crowd, s.arm);
        const vat_part_info *sword = test_find_part(pose, "sword");
        assert_near(sword->color[3], fmin(2 * weight, 1), 1e-6);
        assert_near(test_find_part(pose, weight < 0.5 ? "open" : "fist")->color[3], 1, 0);
        assert_null(test_find_part(pose, weight < 0.5 ? "fist" : "open"));
        float elbow[16];
        socket_of(&s, "elbow", elbow);
        assert_int_equal(sword->mask_vertex_count, i / 9 < ARM_VERTEX_3D ? 3 : 0);
        for (int axis = 0; sword->mask && axis < 2; axis++)
            assert_near(sword->mask[6 + axis], elbow[12 + axis], TOLERANCE);
        vat_free_pose(pose);
        close_scene(&s);
    }
}

TEST(a_mirrored_bone_flips_without_going_flat) {
    scene s;
    open_scene(&s, ARM_2D, ARM_REST);
    fade(&s, ARM_FLIP, 0.05);
    for (; s.now < 1; advance(&s, 0.1)) {
        float m[16];
        socket_of(&s, "elbow", m);
        assert_near(m[0] * m[5] - m[1] * m[4], s.now < 0.5 ? 1 : -1, 0.01);
        assert_true(m[0] > 0.8f);
    }
    close_scene(&s);
}

static void assert_within_bounds(scene *s) {
    vat_box box = vat_get_instance_info(s->crowd, s->arm)->bounds;
    vat_pose *pose = vat_sample_instance(s->crowd, s->arm);
    for (int i = 0; i < pose->part_count; i++)
        for (int k = 0; k < 3 * pose->parts[i]->vertex_count; k++)
            assert_true(pose->parts[i]->positions[k] >= box.min[k % 3] - ROUNDING &&
                        pose->parts[i]->positions[k] <= box.max[k % 3] + ROUNDING);
    assert_true(box.max[0] - box.min[0] < 150);
    vat_free_pose(pose);
}

TEST(an_interruption_moves_nothing_and_its_state_is_bounded) {
    test_random random = {14};
    for (int kind = 0; kind < ARM_KINDS; kind++) {
        scene s;
        size_t bytes = 0;
        open_scene(&s, kind, ARM_WAVE);
        for (int i = 0; i < 300; i++) {
            float before[16], after[16];
            vat_set_frame_step(s.crowd, s.arm, i % 100 < 80 ? 1 : 3);
            vat_pose *pose = vat_sample_instance(s.crowd, s.arm);
            socket_of(&s, "tip", before);
            fade(&s, test_random_below(&random, ARM_CLIPS), 0);
            socket_of(&s, "tip", after);
            assert_same_pose(pose, vat_sample_instance(s.crowd, s.arm), ROUNDING);
            for (int k = 0; k < 16; k++)
                assert_near(after[k], before[k], ROUNDING);
            advance(&s, i % 50 == 49 ? 2 : test_random_below(&random, 8) / 10.0);
            assert_on_bone(&s, "lower", 0, "elbow", 20, -2);
            assert_within_bounds(&s);
            bytes = i == 40 ? vat_get_crowd_info(s.crowd)->cpu_bytes : bytes;
        }
        assert_int_equal(vat_get_crowd_info(s.crowd)->cpu_bytes, bytes);
        close_scene(&s);
    }
}

TEST(a_queued_clip_interrupts_at_its_own_instant) {
    vat_pose *poses[2];
    scene scenes[2];
    for (int queued = 0; queued < 2; queued++) {
        scene *s = &scenes[queued];
        const vat_play_desc next = {.clip = ARM_FLIP, .fade = 1};
        open_scene(s, ARM_2D, ARM_BENT);
        vat_play(s->crowd, s->arm,
                 &(vat_play_desc){.clip = ARM_WAVE, .once = true, .time = 0.6, .fade = 1});
        if (queued)
            vat_queue(s->crowd, s->arm, &next);
        advance(s, queued ? 0 : 0.4);
        if (!queued)
            vat_play(s->crowd, s->arm, &next);
        vat_set_time(s->crowd, 0.7);
        poses[queued] = vat_sample_instance(s->crowd, s->arm);
    }
    assert_same_pose(poses[0], poses[1], ROUNDING);
    close_scene(&scenes[0]);
    close_scene(&scenes[1]);
}

TEST(picking_finds_the_mixed_pose) {
    for (int kind = 0; kind < ARM_KINDS; kind++) {
        scene s;
        open_scene(&s, kind, ARM_REST);
        fade(&s, ARM_BENT, 0.5);
        for (int interrupted = 0; interrupted < 2; interrupted++) {
            long requests = s.heap.requests;
            assert_int_equal(vat_pick(s.crowd, 14.1f, 25).id, s.arm.id);
            assert_int_equal(vat_pick(s.crowd, 14.1f, 42).id, s.arm.id);
            // In 2D the mask hides the sword's outer half.
            assert_int_equal(vat_pick(s.crowd, 14.1f, 54).id, kind < ARM_VERTEX_3D ? 0 : s.arm.id);
            assert_int_equal(vat_pick(s.crowd, 30, 0).id | vat_pick(s.crowd, -10, 20).id, 0);
            assert_int_equal(s.heap.requests, requests);
            fade(&s, ARM_WAVE, 0);
        }
        close_scene(&s);
    }
}

TEST(without_memory_an_interruption_starts_from_the_stronger_clip) {
    scene s;
    open_scene(&s, ARM_2D, ARM_REST);
    for (int i = 0; i < 5; i++) // the next has to fold their steps into a pose
        fade(&s, i < 4 ? ARM_FLIP : ARM_BENT, 0.7);
    s.heap.fail_at = s.heap.requests + 1;
    fade(&s, ARM_WAVE, 0);
    assert_contains(s.log.last.message, "stronger clip");
    assert_same_pose(vat_sample_pose(vat_get_asset(s.model), ARM_BENT, 0, 0, NULL),
                     vat_sample_instance(s.crowd, s.arm), ROUNDING);
    close_scene(&s);
}

TEST(a_held_pose_does_not_outlive_its_model_or_its_instance) {
    scene s;
    open_scene(&s, ARM_2D, ARM_REST);
    for (int i = 0; i < 12; i++)
        fade(&s, i % ARM_CLIPS, 0.3);
    assert_int_equal(vat_replace_model(s.model, test_load(test_arm_folder(ARM_BONES_2D)), NULL),
                     VAT_OK);
    assert_within_bounds(&s);
    for (int i = 0; i < 12; i++)
        fade(&s, i % ARM_CLIPS, 0.3);
    assert_int_equal(vat_remove(s.crowd, s.arm), VAT_OK);
    assert_null(vat_sample_instance(s.crowd, s.arm));
    assert_int_equal(vat_remove_model(s.crowd, s.model), VAT_OK);
    close_scene(&s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(limbs_swing_and_the_elbow_stays_closed),
        cmocka_unit_test(any_bone_can_be_asked_for_by_name),
        cmocka_unit_test(nothing_pops_where_a_fade_starts_or_ends),
        cmocka_unit_test(a_deform_key_turns_with_its_bone),
        cmocka_unit_test(a_part_of_one_clip_follows_its_bone_and_a_swap_shows_one_part),
        cmocka_unit_test(a_mirrored_bone_flips_without_going_flat),
        cmocka_unit_test(an_interruption_moves_nothing_and_its_state_is_bounded),
        cmocka_unit_test(a_queued_clip_interrupts_at_its_own_instant),
        cmocka_unit_test(picking_finds_the_mixed_pose),
        cmocka_unit_test(without_memory_an_interruption_starts_from_the_stronger_clip),
        cmocka_unit_test(a_held_pose_does_not_outlive_its_model_or_its_instance),
    };
    return cmocka_run_group_tests(tests, test_bake_arms, NULL);
}
