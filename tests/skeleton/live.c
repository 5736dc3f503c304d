// Aiming, two-bone IK and set bones.
#include "arm_scene.h"

#include <math.h>
#include <string.h>

#define SIZE 46.0 // of the arm

enum {
    ROOT,
    SHOULDER,
    ELBOW,
    HAND,
};

static test_random chance = {17};

static float between(float least, float most) {
    return least + (most - least) * (float)test_random_below(&chance, 10001) / 10000;
}

// The arm is moved, turned and enlarged, and mirrored in every other scene.
static void open_moved_scene(scene *s, int index, int clip) {
    open_mixing_scene(s, index / 2, clip);
    assert_ok(vat_set_position(s->crowd, s->arm, 100, -50, 7));
    assert_ok(vat_set_angle(s->crowd, s->arm, 0.7f));
    assert_ok(vat_set_scale(s->crowd, s->arm, index % 2 ? -2 : 2, 2, 2));
}

// In the world.
static void point_on(scene *s, const char *bone, const float point[3], float out[3]) {
    float m[16];
    socket_of(s, bone, m);
    for (int i = 0; i < 3; i++)
        out[i] = m[i] * point[0] + m[4 + i] * point[1] + m[8 + i] * point[2] + m[12 + i];
}

static double distance(const float a[3], const float b[3]) {
    return hypotf(hypotf(a[0] - b[0], a[1] - b[1]), a[2] - b[2]);
}

static void choose_target(scene *s, bool is_3d, float length, float target[3]) {
    float turn = between(0, 6.283f), rise = is_3d ? between(-1.5f, 1.5f) : 0;
    point_on(s, "shoulder", (float[3]){0}, target);
    target[0] += length * cosf(turn) * cosf(rise);
    target[1] += length * sinf(turn) * cosf(rise);
    target[2] += length * sinf(rise);
}

static void move_target(scene *s, const float target[3]) {
    assert_ok(vat_update_goals(s->crowd, &(vat_goal_update_desc){0, 1, {&s->arm}, {target}}));
}

TEST(ik_reaches_what_it_can_and_points_at_the_rest) {
    static const int clips[] = {ARM_REST, ARM_BENT, ARM_WAVE, ARM_FLIP};
    for (int i = 0; i < 2 * ARM_KINDS * TEST_COUNT(clips); i++) {
        scene s;
        int index = i / TEST_COUNT(clips);
        open_moved_scene(&s, index, clips[i % TEST_COUNT(clips)]);
        assert_ok(
            vat_set_goal(s.crowd, s.arm, 0,
                         &(vat_goal_desc){VAT_GOAL_REACH, HAND, .bend = {0, (float)(i % 3 - 1)}}));
        for (int round = 0; round < 50; round++) {
            float length = between(1, 100), target[3], hand[3];
            advance(&s, 0.037);
            choose_target(&s, index / 2 >= ARM_VERTEX_3D, length, target);
            move_target(&s, target);
            point_on(&s, "hand", (float[3]){0}, hand);
            assert_near(distance(hand, target), fmax(length - 80, 0), 2 * 0.001 * SIZE);
        }
        close_scene(&s);
    }
}

TEST(ik_reaches_with_a_tip_under_a_stretched_bone_and_bends_as_told) {
    const int chain[] = {SHOULDER, ELBOW};
    for (int i = 0; i < 2 * ARM_KINDS; i++) {
        scene s;
        float side = i % 2 ? 1 : -1, tip[3], elbow[3];
        const vat_goal_desc goal = {VAT_GOAL_REACH, ELBOW, {25}, {30}, chain, 2, .bend = {0, side}};
        open_mixing_scene(&s, i / 2, ARM_REST);
        assert_ok(vat_set_bones(s.crowd, s.arm,
                                &(vat_bones_desc){1, chain, (float[16]){1.3f, [5] = 1, [10] = 1}}));
        assert_ok(vat_set_goal(s.crowd, s.arm, 0, &goal));
        point_on(&s, "elbow", goal.offset, tip);
        point_on(&s, "elbow", (float[3]){0}, elbow);
        assert_near(distance(tip, goal.target), 0, 0.005 * SIZE);
        assert_true(side * elbow[1] > 15 && fabsf(elbow[2]) < 0.1f);
        close_scene(&s);
    }
}

TEST(an_aim_passes_through_its_target_whichever_bones_turn) {
    const int chain[] = {SHOULDER, ELBOW, HAND};
    for (int i = 0; i < 2 * ARM_KINDS * 3; i++) {
        scene s;
        open_moved_scene(&s, i / 3, ARM_WAVE);
        assert_ok(vat_set_goal(s.crowd, s.arm, 0,
                               &(vat_goal_desc){.bone = HAND,
                                                .offset = {5, 2},
                                                .chain = chain,
                                                .chain_count = 1 + i % 3,
                                                .axis = {1}}));
        for (int round = 0; round < 50; round++) {
            float target[3], muzzle[3], ahead[3];
            advance(&s, 0.037);
            choose_target(&s, i / 6 >= ARM_VERTEX_3D, between(120, 900), target);
            move_target(&s, target);
            point_on(&s, "hand", (float[]){5, 2, 0}, muzzle);
            point_on(&s, "hand", (float[]){6, 2, 0}, ahead);
            float along = (float)(distance(muzzle, target) / distance(muzzle, ahead));
            point_on(&s, "hand", (float[]){5 + along, 2, 0}, ahead);
            assert_near(distance(ahead, target), 0, 2 * 0.001 * SIZE);
        }
        close_scene(&s);
    }
}

TEST(an_aim_keeps_to_its_limit_and_its_weight_and_the_mesh_follows) {
    const int chain[] = {SHOULDER, ELBOW};
    const float half = 0.5f;
    for (int kind = 0; kind < ARM_KINDS; kind++) {
        scene s;
        float m[16];
        open_mixing_scene(&s, kind, ARM_REST);
        assert_ok(vat_set_goal(s.crowd, s.arm, 0,
                               &(vat_goal_desc){.bone = ELBOW,
                                                .target = {0, 900},
                                                .chain = chain,
                                                .chain_count = 2,
                                                .axis = {1},
                                                .limit = 0.8f}));
        socket_of(&s, "shoulder", m);
        assert_near(atan2f(m[1], m[0]), 0.4, 1e-3);
        socket_of(&s, "elbow", m);
        assert_near(atan2f(m[1], m[0]), 0.8, 1e-3);
        assert_on_bone(&s, "lower", 0, "elbow", 20, -2);
        assert_true(vat_get_instance_info(s.crowd, s.arm)->bounds.max[1] > 26);
        assert_ok(
            vat_update_goals(s.crowd, &(vat_goal_update_desc){0, 1, {&s.arm}, .weights = {&half}}));
        socket_of(&s, "elbow", m);
        assert_near(atan2f(m[1], m[0]), 0.4, 1e-3);
        assert_ok(vat_set_goal(s.crowd, s.arm, 0, NULL));
        assert_near(vat_get_instance_info(s.crowd, s.arm)->bounds.max[1], 3, 0.1);
        close_scene(&s);
    }
}

// One clip's pose stands for the ragdoll's.
TEST(bones_that_are_set_in_the_world_stand_there) {
    static const char *const names[] = {"root", "shoulder", "elbow", "hand"};
    for (int i = 0; i < 2 * ARM_KINDS; i++) {
        scene s;
        float matrices[4][16], found[16];
        open_moved_scene(&s, i, i % 2 ? ARM_FLIP : ARM_WAVE);
        advance(&s, 0.2);
        for (int bone = 0; bone < 4; bone++) {
            socket_of(&s, names[bone], matrices[bone]);
            matrices[bone][12] += 500;
        }
        assert_ok(vat_play(s.crowd, s.arm, &(vat_play_desc){ARM_BENT}));
        assert_ok(vat_set_bones(s.crowd, s.arm,
                                &(vat_bones_desc){4, NULL, matrices[0], VAT_SPACE_WORLD}));
        for (int bone = 0; bone < 4; bone++) {
            socket_of(&s, names[bone], found);
            for (int k = 0; k < 16; k++)
                assert_near(found[k], matrices[bone][k], 2e-3);
        }
        assert_true(vat_get_instance_info(s.crowd, s.arm)->bounds.max[0] > 590);
        assert_ok(vat_set_bones_weight(s.crowd, s.arm, 0.5f));
        socket_of(&s, "root", found);
        assert_near(found[12], (100 + matrices[ROOT][12]) / 2, 0.01);
        assert_ok(vat_set_bones(s.crowd, s.arm, NULL));
        socket_of(&s, "root", found);
        assert_near(found[12], 100, 0.01);
        close_scene(&s);
    }
}

TEST(flat_bones_and_targets_on_the_pivot_leave_the_pose_finite) {
    for (int i = 0; i < 2 * ARM_KINDS; i++) {
        scene s;
        float m[16];
        open_mixing_scene(&s, i / 2, ARM_ODD);
        assert_ok(vat_set_goal(s.crowd, s.arm, 0,
                               &(vat_goal_desc){(vat_goal_kind)(i % 2), HAND, .bend = {1}}));
        assert_ok(vat_set_goal(s.crowd, s.arm, 1, &(vat_goal_desc){.bone = SHOULDER, .axis = {1}}));
        for (int frame = 0; frame < 40; frame++) {
            advance(&s, 0.049);
            assert_ok(vat_set_scale(s.crowd, s.arm, frame == 3 ? 0 : 1, 1, 1));
            socket_of(&s, "hand", m);
            for (int k = 0; k < 16; k++)
                assert_near(m[k], 0, 50);
        }
        close_scene(&s);
    }
}

TEST(bad_goals_and_bones_are_refused_and_change_nothing) {
    const struct {
        vat_goal_desc desc;
        const char *cause;
    } cases[] = {
        {{.bone = -1}, "vat_find_bone()"},
        {{VAT_GOAL_REACH, SHOULDER}, "not two above it"},
        {{.bone = ELBOW, .chain = (int[]){HAND}, .chain_count = 1}, "down to its goal's bone"},
        {{.bone = HAND, .chain = (int[]){ELBOW, ROOT}, .chain_count = 2},
         "down to its goal's bone"},
        {{VAT_GOAL_REACH, HAND, .chain = (int[]){ELBOW}, .chain_count = 1}, "2 to reach"},
        {{.target = {NAN}}, "within 1e12"}};
    scene s;
    float m[16];
    open_mixing_scene(&s, ARM_2D, ARM_REST);
    assert_true(vat_find_bone(s.model, "hand") == HAND && vat_find_bone(s.model, "tip") == -1);
    assert_ok(
        vat_set_goal(s.crowd, s.arm, 0, &(vat_goal_desc){.bone = SHOULDER, .target = {0, 9}}));
    for (int i = 0; i < TEST_COUNT(cases); i++) {
        assert_true(vat_set_goal(s.crowd, s.arm, 0, &cases[i].desc) != VAT_OK);
        assert_contains(s.log.last.message, cases[i].cause);
    }
    const vat_instance both[] = {s.arm, vat_spawn(s.crowd, &(vat_spawn_desc){s.model})};
    assert_int_equal(
        vat_update_goals(s.crowd, &(vat_goal_update_desc){0, 2, {both}, {(float[6]){9}}}),
        VAT_ERROR_ARGUMENT);
    assert_contains(s.log.last.message, "instance 1 of the update has no goal 0");
    assert_int_equal(vat_set_goal(s.crowd, s.arm, VAT_MAX_GOALS, NULL), VAT_ERROR_ARGUMENT);
    assert_int_equal(
        vat_set_bones(s.crowd, s.arm, &(vat_bones_desc){2, (int[]){0, 4}, (float[32]){0}}),
        VAT_ERROR_NOT_FOUND);
    const float row_major[16] = {1, 0, 0, 30, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
    assert_int_equal(vat_set_bones(s.crowd, s.arm, &(vat_bones_desc){1, NULL, row_major}),
                     VAT_ERROR_ARGUMENT);
    assert_contains(s.log.last.message, "column-major");
    assert_int_equal(vat_set_bones_weight(s.crowd, s.arm, 1), VAT_ERROR_ARGUMENT);
    socket_of(&s, "hand", m);
    assert_near(m[13], 40, 0.01);
    close_scene(&s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ik_reaches_what_it_can_and_points_at_the_rest),
        cmocka_unit_test(ik_reaches_with_a_tip_under_a_stretched_bone_and_bends_as_told),
        cmocka_unit_test(an_aim_passes_through_its_target_whichever_bones_turn),
        cmocka_unit_test(an_aim_keeps_to_its_limit_and_its_weight_and_the_mesh_follows),
        cmocka_unit_test(bones_that_are_set_in_the_world_stand_there),
        cmocka_unit_test(flat_bones_and_targets_on_the_pivot_leave_the_pose_finite),
        cmocka_unit_test(bad_goals_and_bones_are_refused_and_change_nothing),
    };
    return cmocka_run_group_tests(tests, test_bake_arms, NULL);
}
