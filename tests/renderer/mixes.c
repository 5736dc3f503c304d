// Blends, layers and live poses: the real shaders against the CPU.
#include "arm.h"
#include "as_sampled.h"
#include "pool.h"
#include "random_mix.h"

enum {
    INSTANCES = 3,
    SHOULDER = 1,
};

static vat_crowd *mixing_crowd(vat_crowd_desc desc) {
    desc.fades = true;
    vat_crowd *crowd = rig_crowd(desc);
    assert_ok(vat_enable_mixing(crowd));
    return crowd;
}

// The clock passes the end of an epoch on the way. The last instance is of the second model.
static void mix_at_random(vat_model *first, vat_model *second, int rounds, double slack) {
    static uint64_t seed = 17;
    vat_instance instances[INSTANCES];
    vat_crowd *crowd = rig_crowd((vat_crowd_desc){.fades = true, .time = -505});
    test_mixing mixing = test_start_mixing(crowd, first, seed++);
    for (int i = 0; i < INSTANCES; i++)
        instances[i] = rig_spawn(
            crowd, (vat_spawn_desc){i < 2 ? first : second, .frame_step = i == 1 ? 3 : 1});
    for (int round = 0; round < rounds; round++) {
        test_mix_at_random(&mixing, instances[round % 5 % INSTANCES]);
        assert_ok(vat_set_hidden(crowd, instances[1], round % 20 > 16));
        if (round % 3 == 0)
            assert_drawn_as_sampled(crowd, instances, INSTANCES, slack);
        assert_ok(vat_set_time(crowd, 0.1031831 * round));
        assert_drawn_as_sampled(crowd, instances, INSTANCES, slack);
    }
    vat_destroy_crowd(crowd);
}

// In 2D the sleeve can hang between a mirrored bone and an unmirrored one, where its bulge depends
// on whether it is carried in one step or in several.
TEST(every_route_draws_the_mix_that_the_cpu_gives) {
    spy.captures = true;
    for (int kind = 0; kind < ARM_KINDS; kind++) {
        vat_model *model = rig_arm(kind);
        mix_at_random(model, kind == ARM_BONES_2D ? rig_arm(ARM_2D) : model, 150,
                      kind < ARM_VERTEX_3D ? 0.2 : 0.05);
    }
}

// Its clips differ in length.
TEST(so_does_the_fox_without_instancing) {
    rig_use_context((vat_desc){.no_instancing = true});
    spy.captures = true;
    vat_model *fox = rig_load("fox");
    mix_at_random(fox, fox, 60, 0.5);
}

TEST(a_layer_brings_its_parts_and_their_mask_and_survives_a_lost_context) {
    vat_crowd *crowd = rig_crowd((vat_crowd_desc){.fades = true});
    vat_instance arm = rig_spawn(
        crowd, (vat_spawn_desc){rig_arm(ARM_2D), .play.clip = ARM_WAVE, .position = {60, 60}});
    rig_draw(crowd, rig_pixels);
    assert_ok(vat_enable_mixing(crowd));
    assert_ok(
        vat_play_layer(crowd, arm, 1, &(vat_layer_desc){{ARM_BENT, .fade = 1}, .mask = "elbow"}));
    assert_ok(vat_set_goal(crowd, arm, 0, &(vat_goal_desc){.bone = SHOULDER, .target = {90, 20}}));
    assert_ok(vat_set_time(crowd, 0.8));
    assert_pixels_are_picked(crowd);
    rig_picture before = rig_draw(crowd, rig_pixels);
    vat_lose_gl(rig.vat);
    host_close(&rig.host);
    rig_open_host(&rig.host, false);
    assert_ok(vat_restore_gl(rig.vat));
    rig_picture after = rig_draw(crowd, rig_pixels);
    assert_near(rig_difference(&before, &after), 0, 0);
}

TEST(only_live_poses_in_view_cost_an_upload_and_they_follow_their_targets) {
    vat_crowd *crowd = mixing_crowd((vat_crowd_desc){.cull = true});
    vat_model *model = rig_arm(ARM_2D);
    vat_instance near = rig_spawn(crowd, (vat_spawn_desc){model, .position = {60, 60}});
    vat_instance far = rig_spawn(crowd, (vat_spawn_desc){model, .position = {900, 60}});
    const vat_goal_desc aim = {.bone = SHOULDER, .target = {60, 900}};
    assert_ok(vat_play_layer(crowd, near, 1, &(vat_layer_desc){.play.clip = ARM_WAVE}));
    assert_ok(vat_set_goal(crowd, far, 0, &aim));
    rig_draw(crowd, rig_pixels);
    long requests = rig.heap.requests;
    assert_ok(vat_set_time(crowd, 0.3));
    rig_draw(crowd, rig_pixels);
    assert_true(spy.draws == 1 && spy.offscreen_draws == 1 && spy.uploads == 0);
    assert_int_equal(rig.heap.requests, requests);

    assert_ok(vat_stop_layer(crowd, near, 1, 0));
    assert_ok(vat_set_goal(crowd, near, 0, &aim));
    assert_true(rig_draw(crowd, rig_pixels).at[90][60] != BLACK);
    assert_ok(
        vat_update_goals(crowd, &(vat_goal_update_desc){0, 1, {&near}, {(float[]){60, 40, 0}}}));
    assert_true(rig_draw(crowd, rig_pixels).at[30][60] != BLACK);
    assert_ok(vat_set_position(crowd, near, 90, 40, 0));
    assert_true(rig_draw(crowd, rig_pixels).at[40][60] != BLACK);
}

TEST(culling_keeps_what_a_goal_or_a_ragdoll_brings_into_view) {
    vat_crowd *crowd = mixing_crowd((vat_crowd_desc){.cull = true});
    vat_instance arm = rig_spawn(crowd, (vat_spawn_desc){rig_arm(ARM_2D), .position = {60, -30}});
    assert_ok(vat_set_goal(crowd, arm, 0, &(vat_goal_desc){.bone = SHOULDER, .target = {60, 900}}));
    assert_true(rig_draw(crowd, rig_pixels).at[5][60] != BLACK);
    assert_ok(vat_set_position(crowd, arm, 60, -3000, 0));
    assert_ok(vat_set_bones(
        crowd, arm,
        &(vat_bones_desc){1, NULL, (float[16]){1, [5] = 1, [12] = 60, 50}, VAT_SPACE_WORLD}));
    assert_true(rig_draw(crowd, rig_pixels).at[80][60] != BLACK);
}

// The second arm hangs from the first one's hand, and aims by itself.
TEST(attachments_follow_a_mix) {
    for (int kind = ARM_2D; kind < ARM_KINDS; kind += ARM_BONE_3D) {
        vat_crowd *crowd = mixing_crowd((vat_crowd_desc){.attachments = true});
        vat_model *model = rig_arm(kind);
        vat_instance arm = rig_spawn(crowd, (vat_spawn_desc){model, .position = {30, 40}});
        vat_instance held = rig_spawn(crowd, (vat_spawn_desc){model});
        assert_ok(vat_attach(crowd, held, &(vat_attach_desc){arm, .socket = "tip"}));
        assert_ok(vat_play_layer(crowd, arm, 1,
                                 &(vat_layer_desc){{ARM_BENT, .fade = 2}, .mask = "elbow"}));
        assert_ok(vat_set_goal(
            crowd, arm, 0, &(vat_goal_desc){.bone = SHOULDER, .target = {90, 50}, .axis = {1}}));
        assert_ok(vat_set_goal(
            crowd, held, 0, &(vat_goal_desc){.bone = SHOULDER, .target = {9, 120}, .axis = {1}}));
        for (int step = 0; step < 2; step++) {
            assert_ok(vat_set_time(crowd, 1.3));
            assert_ok(vat_update_goals(
                crowd,
                &(vat_goal_update_desc){0, 1, {&arm}, {(float[]){90, 50 - 40 * (float)step, 0}}}));
            assert_pixels_are_picked(crowd);
        }
        vat_destroy_crowd(crowd);
    }
}

TEST(a_mix_is_its_base_when_small_and_drops_residuals_that_cannot_be_seen) {
    vat_crowd *crowd =
        mixing_crowd((vat_crowd_desc){.lod = true, .lod_pixels = 20, .lod_error = 4});
    vat_model *model = rig_arm(ARM_2D);
    vat_instance arm = rig_spawn(crowd, (vat_spawn_desc){model, .position = {60, 60}});
    assert_ok(vat_play_layer(crowd, arm, 1, &(vat_layer_desc){.play.clip = ARM_WAVE}));
    rig_settle(crowd, rig_pixels, (vat_draw_desc){0});
    assert_ok(vat_set_time(crowd, 1));
    assert_true(rig_draw(crowd, rig_pixels).at[34][76] != BLACK);
    assert_int_equal(spy.offscreen_vertices, 2 * (3 + 1));
    assert_ok(vat_set_scale(crowd, arm, 0.3f, 0.3f, 1));
    assert_true(rig_settle(crowd, rig_pixels, (vat_draw_desc){0}).at[60][70] != BLACK);
    assert_int_equal(vat_get_crowd_info(crowd)->flipbooks, 1);
    assert_ok(vat_set_bones(crowd, arm, &(vat_bones_desc){1, NULL, (float[16]){1, [5] = 1}}));
    rig_draw(crowd, rig_pixels);
    assert_int_equal(vat_get_crowd_info(crowd)->flipbooks, 0);
}

TEST(threads_change_nothing) {
    rig_picture pictures[2];
    thread_pool *pool = pool_create(3);
    for (int i = 0; i < 2; i++) {
        rig_use_context((vat_desc){.parallel_for = i ? pool_run : NULL, .parallel_user = pool});
        vat_crowd *crowd = mixing_crowd((vat_crowd_desc){0});
        vat_model *model = rig_arm(ARM_2D);
        test_mixing mixing = test_start_mixing(crowd, model, 3);
        for (int k = 0; k < 900; k++) {
            vat_instance it = rig_spawn(
                crowd, (vat_spawn_desc){model, .position = {(float)(k % 30 * 4), (float)k / 7},
                                        .scale = {0.1f, 0.1f}});
            assert_ok(
                vat_set_goal(crowd, it, 2, &(vat_goal_desc){.bone = SHOULDER, .target = {64, 64}}));
            test_mix_at_random(&mixing, it);
        }
        assert_ok(vat_set_time(crowd, 0.4));
        pictures[i] = rig_draw(crowd, rig_pixels);
    }
    assert_same_pictures(pictures, pictures + 1);
    pool_destroy(pool);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(every_route_draws_the_mix_that_the_cpu_gives),
        RIG_TEST(so_does_the_fox_without_instancing),
        RIG_TEST(a_layer_brings_its_parts_and_their_mask_and_survives_a_lost_context),
        RIG_TEST(only_live_poses_in_view_cost_an_upload_and_they_follow_their_targets),
        RIG_TEST(culling_keeps_what_a_goal_or_a_ragdoll_brings_into_view),
        RIG_TEST(attachments_follow_a_mix),
        RIG_TEST(a_mix_is_its_base_when_small_and_drops_residuals_that_cannot_be_seen),
        RIG_TEST(threads_change_nothing),
    };
    return cmocka_run_group_tests(tests, test_bake_arms, NULL);
}
