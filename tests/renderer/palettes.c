// Palettes and fades by the skeleton: the real shaders against the CPU's one implementation.
#include "arm.h"
#include "as_sampled.h"

#include <math.h>
#include <string.h>

enum {
    INSTANCES = 4,
};

static void play(vat_crowd *crowd, vat_instance instance, int clip, float fade) {
    assert_ok(vat_play(crowd, instance, &(vat_play_desc){.clip = clip, .fade = fade}));
}

// Plays, fades and interrupts at random. The first two instances are of the first model.
static void play_at_random(vat_model *first, vat_model *second, vat_crowd_desc desc, double slack) {
    static test_random random = {14};
    vat_instance instances[INSTANCES];
    desc.fades = true;
    vat_crowd *crowd = rig_crowd(desc);
    for (int i = 0; i < INSTANCES; i++)
        instances[i] = rig_spawn(
            crowd, (vat_spawn_desc){i < 2 ? first : second, .frame_step = i == 1 ? 3 : 1});
    double now = 0;
    for (int round = 0; round < 60; round++) {
        vat_instance chosen = instances[test_random_below(&random, round < 30 ? INSTANCES : 2)];
        const vat_asset_info *info =
            vat_get_asset_info(vat_get_asset(vat_get_instance_info(crowd, chosen)->model));
        if (round % 17 == 16)
            assert_ok(vat_set_skin(crowd, chosen, test_random_below(&random, info->skin_count)));
        else
            play(crowd, chosen, test_random_below(&random, info->clip_count),
                 round % 13 == 12 ? 0 : 0.9f);
        assert_ok(vat_set_hidden(crowd, instances[3], round % 20 > 15));
        assert_drawn_as_sampled(crowd, instances, INSTANCES, slack);
        assert_ok(vat_set_time(crowd, now += (0.31831 + test_random_below(&random, 20)) / 97.13));
        assert_drawn_as_sampled(crowd, instances, INSTANCES, slack);
    }
    vat_destroy_crowd(crowd);
}

TEST(every_route_draws_the_pose_that_the_cpu_gives) {
    for (int instancing = 0; instancing < 2; instancing++) {
        rig_use_context((vat_desc){.no_instancing = !instancing});
        spy.captures = true;
        for (int kind = 0; kind < ARM_KINDS; kind++) {
            vat_model *model = rig_arm(kind);
            play_at_random(model, model, (vat_crowd_desc){0}, 0.01);
            if (instancing)
                play_at_random(model, model, (vat_crowd_desc){.order = VAT_ORDER_KEY}, 0.01);
            if (kind % 2 == 0)
                play_at_random(model, rig_arm(kind + 1), (vat_crowd_desc){0}, 0.01);
        }
    }
}

TEST(so_do_the_projects_characters) {
    spy.captures = true;
    vat_model *fox = rig_load("fox"), *wisp = rig_load("wisp");
    assert_true(vat_get_asset_info(vat_get_asset(fox))->bone_count > 0);
    play_at_random(fox, fox, (vat_crowd_desc){0}, 0.05);
    play_at_random(wisp, wisp, (vat_crowd_desc){0}, 0.05);
}

static vat_instance spawn_in_view(vat_crowd *crowd, vat_model *model, int clip) {
    return rig_spawn(crowd, (vat_spawn_desc){model, .play.clip = clip, .position = {50, 40}});
}

// Interrupts often enough that the held pose has a base.
static void interrupt_often(vat_crowd *crowd, vat_instance arm) {
    static const int clips[] = {ARM_BENT, ARM_FLIP, ARM_BENT, ARM_WAVE,
                                ARM_BENT, ARM_REST, ARM_BENT, ARM_WAVE};
    for (int i = 0; i < TEST_COUNT(clips); i++) {
        play(crowd, arm, clips[i], 1);
        assert_ok(vat_set_time(crowd, vat_get_crowd_info(crowd)->time + (i % 2 ? 0.15 : 0.8)));
    }
}

// The mask hides some 20 pixels of the sword.
TEST(a_mask_clips_where_picking_says_through_fades_and_interruptions) {
    for (int kind = ARM_2D; kind <= ARM_BONES_2D; kind++) {
        rig_square(RED); // so that the arm's words do not start the context's
        vat_crowd *crowd = rig_crowd((vat_crowd_desc){.fades = true});
        vat_instance arm = spawn_in_view(crowd, rig_arm(kind), ARM_BENT);
        assert_pixels_are_picked(crowd);
        play(crowd, arm, ARM_WAVE, 1);
        assert_ok(vat_set_time(crowd, 0.45));
        assert_pixels_are_picked(crowd);
        interrupt_often(crowd, arm);
        assert_pixels_are_picked(crowd);
        play(crowd, arm, ARM_BENT, 1);
        assert_ok(vat_set_time(crowd, vat_get_crowd_info(crowd)->time + 0.6));
        assert_pixels_are_picked(crowd);
    }
}

TEST(an_interrupted_fade_looks_the_same_and_survives_a_lost_context) {
    for (int i = 0; i < 2 * ARM_KINDS; i++) {
        vat_crowd *crowd = rig_crowd((vat_crowd_desc){.fades = true, .cull = i % 2});
        vat_instance arm = spawn_in_view(crowd, rig_arm(i / 2), ARM_REST);
        interrupt_often(crowd, arm);
        rig_picture before = rig_draw(crowd, rig_pixels);
        play(crowd, arm, ARM_ODD, 1);
        rig_picture after = rig_draw(crowd, rig_pixels);
        assert_true(rig_coverage(&before) > 0.005 && rig_difference(&before, &after) < 0.02);
        vat_lose_gl(rig.vat);
        host_close(&rig.host);
        rig_open_host(&rig.host, false);
        assert_ok(vat_restore_gl(rig.vat));
        before = rig_draw(crowd, rig_pixels);
        assert_near(rig_difference(&before, &after), 0, 0);
        vat_destroy_crowd(crowd);
    }
}

// The sleeve's bulge is a residual, of ARM_BULGE units.
TEST(lod_drops_the_residuals_of_a_fade_only_where_they_are_under_its_error) {
    vat_model *model = rig_arm(ARM_2D);
    rig_picture pictures[3];
    for (int i = 0; i < 3; i++) {
        vat_crowd *crowd = rig_crowd((vat_crowd_desc){
            .fades = true, .lod = i > 0, .lod_pixels = 1, .lod_error = i == 2 ? 9 : 0});
        vat_instance arm = rig_spawn(crowd, (vat_spawn_desc){model, .position = {40, 60}});
        play(crowd, arm, ARM_WAVE, 0.4f);
        vat_set_time(crowd, 0.35);
        pictures[i] = rig_draw(crowd, rig_pixels);
    }
    assert_true(rig_worst_difference(&pictures[0], &pictures[1]) <= 1);
    double change = rig_difference(&pictures[0], &pictures[2]);
    assert_true(change > 0 && change < 0.1 * 255 * rig_coverage(&pictures[0]));
}

TEST(a_held_pose_gets_its_vertices_when_a_nearer_view_needs_them) {
    vat_model *model = rig_arm(ARM_2D);
    rig_picture pictures[2];
    for (int i = 0; i < 2; i++) {
        vat_crowd *crowd = rig_crowd((vat_crowd_desc){.fades = true, .lod = true, .lod_pixels = 1});
        vat_instance arm = rig_spawn(crowd, (vat_spawn_desc){model, .position = {40, 60}});
        play(crowd, arm, ARM_WAVE, 0.4f);
        vat_set_time(crowd, 0.35);
        play(crowd, arm, ARM_BENT, 1);
        vat_view *far = vat_create_view(crowd, &(vat_view_desc){.detail = 0.1f});
        if (i == 1)
            pictures[1] = rig_draw_with(crowd, rig_pixels, (vat_draw_desc){.view = far});
        assert_true(i == 0 || rig_difference(&pictures[0], &pictures[1]) > 0);
        pictures[i] = rig_draw(crowd, rig_pixels);
    }
    assert_same_pictures(&pictures[0], &pictures[1]);
}

// Bone mode turns normals by its palette, and vertex mode carries them from its keys.
TEST(both_modes_light_a_fade_alike) {
    rig_picture pictures[2];
    if (!TEST_3D)
        skip();
    for (int i = 0; i < 2; i++) {
        vat_crowd *crowd = rig_crowd((vat_crowd_desc){.fades = true});
        assert_ok(
            vat_set_light(crowd, &(vat_light){{1, 1, 0.3f}, {1, 1, 1}, {0.05f, 0.05f, 0.05f}}));
        vat_instance arm = spawn_in_view(crowd, rig_arm(ARM_VERTEX_3D + i), ARM_WAVE);
        play(crowd, arm, ARM_BENT, 1);
        assert_ok(vat_set_time(crowd, 0.3));
        play(crowd, arm, ARM_FLIP, 1);
        assert_ok(vat_set_time(crowd, 0.5));
        pictures[i] = rig_draw(crowd, rig_pixels);
    }
    int compared = 0;
    for (int y = 30; y < 50; y++)
        for (int x = 52; x < 63; x++)
            if (pictures[0].at[y][x] != BLACK && pictures[1].at[y][x] != BLACK && ++compared)
                assert_color(pictures[0].at[y][x], pictures[1].at[y][x]);
    assert_true(compared > 20);
}

TEST(flipbooks_of_2d_bones_look_like_those_of_vertices) {
    rig_picture pictures[2];
    for (int kind = ARM_2D; kind <= ARM_BONES_2D; kind++) {
        vat_crowd *crowd = rig_crowd((vat_crowd_desc){.lod = true, .lod_pixels = 100});
        spawn_in_view(crowd, rig_arm(kind), ARM_WAVE);
        spawn_in_view(crowd, vat_get_instance_info(crowd, vat_get_instance_at(crowd, 0))->model,
                      ARM_BENT);
        pictures[kind] = rig_settle(crowd, rig_pixels, (vat_draw_desc){0});
        assert_int_equal(vat_get_crowd_info(crowd)->flipbooks, 2);
    }
    assert_true(rig_coverage(pictures) > 0.01 && rig_difference(pictures, pictures + 1) < 0.05);
}

TEST(palettes_are_filled_once_a_frame_and_only_for_meshes_in_view) {
    vat_crowd *crowd =
        rig_crowd((vat_crowd_desc){.fades = true, .cull = true, .lod = true, .lod_pixels = 16});
    vat_model *model = rig_arm(ARM_2D);
    vat_instance near = spawn_in_view(crowd, model, ARM_REST), others[2];
    others[0] =
        rig_spawn(crowd, (vat_spawn_desc){model, .position = {9, 9}, .scale = {0.1f, 0.1f}});
    others[1] = rig_spawn(crowd, (vat_spawn_desc){model, .position = {900, 9}});
    for (int i = 0; i < 4; i++) {
        play(crowd, others[i % 2], ARM_BENT + i / 2, 50);
        assert_ok(vat_set_time(crowd, i + 1));
    }
    rig_settle(crowd, rig_pixels, (vat_draw_desc){0});
    assert_ok(vat_set_time(crowd, 5));
    rig_draw(crowd, rig_pixels);
    assert_int_equal(spy.offscreen_draws, 0);

    play(crowd, near, ARM_BENT, 50);
    rig_draw(crowd, rig_pixels);
    assert_ok(vat_set_time(crowd, 6));
    rig_draw(crowd, rig_pixels);
    assert_true(spy.draws == 1 && spy.offscreen_draws == 1 && spy.uploads == 0);
    assert_int_equal(spy.offscreen_vertices, 2 * (3 + 1));
    assert_int_equal(vat_get_crowd_info(crowd)->offscreen_draws, 1);
    rig_draw_with(crowd, rig_pixels, (vat_draw_desc){.ranged = true, .count = 1});
    assert_int_equal(spy.offscreen_draws, 0);
    assert_ok(vat_set_time(crowd, 7));
    rig_draw_with(crowd, rig_pixels, (vat_draw_desc){.ranged = true});
    assert_int_equal(spy.offscreen_draws, 0);
}

// Halfway from the rest to the bend, the hand is further up than in either clip.
TEST(culling_keeps_a_limb_that_swings_into_view) {
    vat_crowd *crowd = rig_crowd((vat_crowd_desc){.fades = true, .cull = true});
    play(crowd, rig_spawn(crowd, (vat_spawn_desc){rig_arm(ARM_2D), .position = {50, -38}}),
         ARM_BENT, 1);
    assert_ok(vat_set_time(crowd, 0.55));
    rig_picture picture = rig_draw(crowd, rig_pixels);
    assert_true(rig_coverage(&picture) > 0);
}

TEST(palettes_run_on_into_a_second_layer_whatever_the_lines_width) {
    enum {
        COUNT = 280000, // a layer holds the palettes of 279,210
    };
    vat_crowd *crowd = rig_crowd((vat_crowd_desc){.capacity = COUNT});
    vat_model *model = rig_arm(ARM_BONES_2D);
    for (int i = 0; i < COUNT; i++)
        rig_spawn(crowd, (vat_spawn_desc){
                             model, .play.clip = i == 1 || i == COUNT - 2 ? ARM_FLIP : ARM_BENT,
                             .position = {50, 40}, .hidden = i >= 300 && i < COUNT - 300});
    glLineWidth(3);
    rig_picture first =
        rig_draw_with(crowd, rig_pixels, (vat_draw_desc){.ranged = true, .first = 1, .count = 1});
    assert_int_equal(spy.offscreen_draws, 2);
    rig_picture last = rig_draw_with(
        crowd, rig_pixels, (vat_draw_desc){.ranged = true, .first = COUNT - 2, .count = 1});
    assert_same_pictures(&first, &last);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(every_route_draws_the_pose_that_the_cpu_gives),
        RIG_TEST(so_do_the_projects_characters),
        RIG_TEST(a_mask_clips_where_picking_says_through_fades_and_interruptions),
        RIG_TEST(an_interrupted_fade_looks_the_same_and_survives_a_lost_context),
        RIG_TEST(both_modes_light_a_fade_alike),
        RIG_TEST(lod_drops_the_residuals_of_a_fade_only_where_they_are_under_its_error),
        RIG_TEST(a_held_pose_gets_its_vertices_when_a_nearer_view_needs_them),
        RIG_TEST(flipbooks_of_2d_bones_look_like_those_of_vertices),
        RIG_TEST(palettes_are_filled_once_a_frame_and_only_for_meshes_in_view),
        RIG_TEST(culling_keeps_a_limb_that_swings_into_view),
        RIG_TEST(palettes_run_on_into_a_second_layer_whatever_the_lines_width),
    };
    return cmocka_run_group_tests(tests, test_bake_arms, NULL);
}
