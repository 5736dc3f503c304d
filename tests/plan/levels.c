// The draws of 3D crowds: levels of detail, blending, discarding and culling.
#include "stand_in.h"
#include "support.h"
#include "tiles.h"

#include <string.h>

#define OPAQUE 0xFFFFFFFFu
#define DISCARDS (VAT_SWITCH(ALPHA_TEST) | VAT_SWITCH(FACE_TEST))

static vat_context *vat;
static test_log messages;

static int set_up(void **state) {
    (void)state;
    messages = (test_log){0};
    vat = vat_create(&(vat_desc){.log = test_catch_log, .log_user = &messages}, NULL);
    return vat ? 0 : -1;
}

static int tear_down(void **state) {
    (void)state;
    vat_destroy(vat);
    return 0;
}

static vat_model *model_of(test_tiles tiles) {
    return vat_create_model(vat, test_tiles_asset(tiles), NULL);
}

static vat_instance spawn(vat_crowd *crowd, vat_model *model, float depth) {
    return vat_spawn(crowd, &(vat_spawn_desc){model, .position = {0, 0, -depth}});
}

// A unit covers 1,000 pixels at a depth of 1. So level 1 starts at a depth of 10, and 2 at 40.
static const vat_draw_call *draw(vat_crowd *crowd, vat_draw_desc desc, int draws) {
    static const float camera[16] = {2, [5] = 2, [10] = -1, -1, [14] = -0.2f};
    assert_int_equal(vat_draw_with(crowd, camera, &desc), VAT_OK);
    assert_int_equal(stand_in.draw_count, draws);
    assert_int_equal(stand_in.counts[VAT_COMPILE], 0);
    return stand_in.draws;
}

static uint32_t level_at(vat_crowd *crowd, vat_instance instance, float depth, vat_view *view) {
    vat_set_position(crowd, instance, 0, 0, -depth);
    return draw(crowd, (vat_draw_desc){.view = view}, 1)->uniforms.level;
}

TEST(the_level_is_the_coarsest_within_a_pixel_and_does_not_flicker) {
    vat_crowd *crowd = vat_create_crowd(vat, &(vat_crowd_desc){.lod = true});
    vat_instance one = spawn(crowd, model_of((test_tiles){{{OPAQUE}}, .has_levels = true}), 1);
    static const struct {
        float depth;
        uint32_t level;
    } steps[] = {{9.9f, 0}, {10.1f, 1}, {9.9f, 1}, {8.8f, 1}, {8.6f, 0}, {9.9f, 0},
                 {41, 2},   {36, 2},    {34, 1},   {-5, 0},   {-50, 2},  {1e6f, 2}};
    for (int i = 0; i < TEST_COUNT(steps); i++)
        assert_int_equal(level_at(crowd, one, steps[i].depth, NULL), steps[i].level);
    assert_int_equal(stand_in.draws->count, 3);
    vat_set_scale(crowd, one, 1, -4, 2);
    assert_int_equal(level_at(crowd, one, 41, NULL), 1);
    assert_int_equal(messages.warnings, 0);
}

TEST(the_error_is_a_setting_and_each_view_has_levels_of_its_own) {
    vat_crowd *crowd = vat_create_crowd(vat, &(vat_crowd_desc){.lod = true, .lod_error = 0.5f});
    vat_instance one = spawn(crowd, model_of((test_tiles){{{OPAQUE}}, .has_levels = true}), 1);
    vat_view *shadow = vat_create_view(crowd, &(vat_view_desc){.detail = 0.25f});
    vat_view *coarse = vat_create_view(crowd, &(vat_view_desc){.finest_level = 7});
    for (int frame = 0; frame < 2; frame++) {
        assert_int_equal(level_at(crowd, one, 19, NULL), 0);
        assert_int_equal(level_at(crowd, one, 19, shadow), 1);
        assert_int_equal(level_at(crowd, one, 19, coarse), 2);
    }
    assert_null(vat_create_view(crowd, &(vat_view_desc){.finest_level = -1}));
    assert_null(vat_create_crowd(vat, &(vat_crowd_desc){.lod_error = -1}));
    assert_non_null(strstr(vat_last_error(vat)->message, "lod_error"));
}

TEST(an_attachment_has_the_scale_and_handedness_of_its_parent) {
    vat_crowd *crowd = vat_create_crowd(vat, &(vat_crowd_desc){.lod = true, .attachments = true});
    vat_model *model = model_of((test_tiles){{{OPAQUE}}, .has_levels = true});
    vat_instance parent = spawn(crowd, model, 50);
    vat_attach(crowd, spawn(crowd, model, 0), &(vat_attach_desc){parent});
    assert_int_equal(draw(crowd, (vat_draw_desc){0}, 1)->uniforms.level, 2);
    vat_set_scale(crowd, parent, -3, 3, 3);
    const vat_draw_call *both = draw(crowd, (vat_draw_desc){0}, 1);
    assert_true(both->instances == 2 && both->uniforms.level == 1);
    assert_int_equal(both->raster.culling, VAT_CULL_FRONT);
}

TEST(an_asset_without_levels_is_mentioned_once) {
    vat_crowd *crowd = vat_create_crowd(vat, &(vat_crowd_desc){.lod = true});
    for (int i = 0; i < 2; i++)
        spawn(crowd, model_of((test_tiles){{{OPAQUE}}}), 100);
    assert_int_equal(draw(crowd, (vat_draw_desc){0}, 2)->count, 6);
    assert_int_equal(messages.warnings, 1);
    assert_non_null(strstr(messages.text, "no levels of detail"));
}

TEST(solids_go_near_to_far_then_the_mirrored_and_then_the_faded_far_to_near) {
    vat_crowd *crowd = vat_create_crowd(vat, &(vat_crowd_desc){.lod = true});
    vat_model *model = model_of((test_tiles){{{OPAQUE}}, .has_levels = true, .has_bones = true});
    for (int i = 0; i < 10; i++)
        spawn(crowd, model, i % 2 ? 5 : 50);
    vat_set_scale(crowd, vat_get_instance_at(crowd, 0), -1, 1, 1);
    vat_set_tint(crowd, vat_get_instance_at(crowd, 1), 1, 1, 1, 0.5f);
    vat_set_tint(crowd, vat_get_instance_at(crowd, 2), 1, 1, 1, 0.5f);
    static const struct {
        uint32_t level, instances;
        vat_culling culling;
        bool blends;
    } expected[] = {{0, 4, VAT_CULL_BACK},
                    {2, 3, VAT_CULL_BACK},
                    {2, 1, VAT_CULL_FRONT},
                    {2, 1, VAT_CULL_BACK, true},
                    {0, 1, VAT_CULL_BACK, true}};
    const vat_draw_call *draws = draw(crowd, (vat_draw_desc){0}, TEST_COUNT(expected));
    for (int i = 0; i < TEST_COUNT(expected); i++) {
        assert_int_equal(draws[i].uniforms.level, expected[i].level);
        assert_int_equal(draws[i].instances, expected[i].instances);
        assert_int_equal(draws[i].raster.culling, expected[i].culling);
        assert_int_equal(draws[i].raster.blends, expected[i].blends);
        assert_false(draws[i].variant & DISCARDS);
        assert_int_equal((draws[i].variant & VAT_SWITCH(PALETTES)) != 0, expected[i].level == 0);
    }
    assert_int_equal(vat_get_crowd_info(crowd)->drawn, 10);
    draw(crowd, (vat_draw_desc){.ranged = true, .first = 2, .count = 3}, 3);
    assert_int_equal(vat_get_crowd_info(crowd)->drawn, 3);
}

TEST(without_lod_one_draw_blends_and_discards_only_while_it_must) {
    vat_model *model = model_of((test_tiles){{{OPAQUE}}, .has_levels = true});
    for (int cull = 0; cull < 2; cull++) {
        vat_crowd *crowd = vat_create_crowd(vat, &(vat_crowd_desc){.cull = cull});
        vat_instance odd = spawn(crowd, model, 5);
        spawn(crowd, model, 500);
        for (int i = 0; i < 5; i++) {
            bool mirrored = i & 1, faded = i & 2;
            vat_set_scale(crowd, odd, mirrored ? -1 : 1, 1, 1);
            draw(crowd, (vat_draw_desc){0}, 1);
            vat_set_tint(crowd, odd, 1, 1, 1, faded ? 0.9f : 1);
            const vat_draw_call *only = draw(crowd, (vat_draw_desc){0}, 1);
            assert_int_equal(only->raster.blends, faded);
            assert_int_equal((only->variant & DISCARDS) != 0, mirrored);
        }
        vat_set_tint(crowd, odd, 1, 1, 1, 0.5f);
        vat_remove(crowd, odd);
        assert_false(draw(crowd, (vat_draw_desc){0}, 1)->raster.blends);
    }
}

TEST(a_hosts_shading_and_a_clips_alpha_go_on_blending) {
    for (int i = 0; i < 3; i++) {
        vat_crowd *crowd =
            vat_create_crowd(vat, &(vat_crowd_desc){.shading = "the stand-in compiles nothing",
                                                    .opaque_shading = i > 0});
        spawn(crowd, model_of((test_tiles){{{OPAQUE, .transparency = i == 2 ? 0.5f : 0}}}), 5);
        assert_int_equal(draw(crowd, (vat_draw_desc){0}, 1)->raster.blends, i != 1);
    }
}

TEST(only_cutoffs_discard_and_only_translucent_parts_blend) {
    vat_crowd *crowd = vat_create_crowd(vat, NULL);
    spawn(
        crowd,
        model_of((test_tiles){{{OPAQUE, .translucent = true}, {OPAQUE, .cutoff = 0.5f}, {OPAQUE}}}),
        5);
    const vat_draw_call *draws = draw(crowd, (vat_draw_desc){0}, 3);
    for (int i = 0; i < 3; i++) {
        assert_int_equal((draws[i].variant & DISCARDS) != 0, i == 1);
        assert_int_equal(draws[i].raster.blends, i == 2);
        assert_int_equal(draws[i].raster.writes_depth, i != 2);
    }
    draw(crowd, (vat_draw_desc){.depth_only = true}, 2);
}

TEST(small_translucent_instances_of_two_models_do_not_take_a_draw_each) {
    vat_crowd *crowd = vat_create_crowd(vat, &(vat_crowd_desc){.lod = true});
    test_tiles glass = {{{OPAQUE, .translucent = true}}, .has_levels = true};
    vat_model *models[] = {model_of(glass), model_of(glass)};
    for (int i = 0; i < 103; i++)
        spawn(crowd, models[i % 2], i < 100 ? 50 : 5);
    const vat_draw_call *draws = draw(crowd, (vat_draw_desc){0}, 5);
    for (int i = 0; i < 5; i++)
        assert_int_equal(draws[i].instances, i < 2 ? 50 : 1);
    assert_int_equal(vat_get_crowd_info(crowd)->drawn, 103);
}

TEST(translucent_triangles_are_no_finer_than_the_view_allows) {
    vat_crowd *crowd = vat_create_crowd(vat, &(vat_crowd_desc){.lod = true});
    test_tiles tiles = {{{OPAQUE}, {OPAQUE, .translucent = true}}, .has_levels = true};
    spawn(crowd, model_of(tiles), 5);
    vat_view *view = vat_create_view(crowd, &(vat_view_desc){.finest_level = 1});
    assert_int_equal(draw(crowd, (vat_draw_desc){.view = view}, 2)[1].uniforms.level, 1);
}

// With and without a palette a fade takes different paths, so a visor would leave its helmet.
TEST(translucent_triangles_fade_as_the_rest_of_their_instance_does) {
    vat_crowd *crowd = vat_create_crowd(vat, &(vat_crowd_desc){.lod = true, .fades = true});
    vat_model *model = model_of((test_tiles){
        {{OPAQUE}, {OPAQUE, .translucent = true}}, .has_levels = true, .has_bones = true});
    spawn(crowd, model, 5);
    spawn(crowd, model, 20);
    const vat_draw_call *draws = draw(crowd, (vat_draw_desc){0}, 4);
    for (int i = 0; i < 4; i++)
        assert_int_equal((draws[i].variant & VAT_SWITCH(PALETTES)) != 0, i == 0 || i == 3);
}

TEST(a_crowd_that_had_levels_can_go_on_to_more_2d_instances) {
    vat_crowd *crowd = vat_create_crowd(vat, &(vat_crowd_desc){.lod = true});
    vat_model *model = model_of((test_tiles){{{OPAQUE}}, .has_levels = true});
    vat_instance one = spawn(crowd, model, 5);
    draw(crowd, (vat_draw_desc){0}, 1);
    vat_remove(crowd, one);
    assert_int_equal(vat_remove_model(crowd, model), VAT_OK);
    vat_sprite_desc dot = {(const uint8_t[]){255, 255, 255, 255}, 1, 1};
    model = vat_create_model(vat, vat_create_sprite(&dot, NULL), NULL);
    for (int i = 0; i < 50000; i++)
        spawn(crowd, model, 5);
    assert_int_equal(vat_draw(crowd, (float[16]){1, [5] = 1, [10] = 1, [15] = 1}), VAT_OK);
    assert_int_equal(vat_get_crowd_info(crowd)->drawn, 50000);
}

int main(void) {
#define PLAN_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)
    const struct CMUnitTest tests[] = {
        PLAN_TEST(the_level_is_the_coarsest_within_a_pixel_and_does_not_flicker),
        PLAN_TEST(the_error_is_a_setting_and_each_view_has_levels_of_its_own),
        PLAN_TEST(an_attachment_has_the_scale_and_handedness_of_its_parent),
        PLAN_TEST(an_asset_without_levels_is_mentioned_once),
        PLAN_TEST(solids_go_near_to_far_then_the_mirrored_and_then_the_faded_far_to_near),
        PLAN_TEST(without_lod_one_draw_blends_and_discards_only_while_it_must),
        PLAN_TEST(a_hosts_shading_and_a_clips_alpha_go_on_blending),
        PLAN_TEST(only_cutoffs_discard_and_only_translucent_parts_blend),
        PLAN_TEST(small_translucent_instances_of_two_models_do_not_take_a_draw_each),
        PLAN_TEST(translucent_triangles_are_no_finer_than_the_view_allows),
        PLAN_TEST(translucent_triangles_fade_as_the_rest_of_their_instance_does),
        PLAN_TEST(a_crowd_that_had_levels_can_go_on_to_more_2d_instances),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
