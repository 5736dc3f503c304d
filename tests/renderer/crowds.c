// Orders, ranges, culling and mixed models, by their pixels.
#include "rig.h"

static void add_colored(vat_recorder *recorder, void *user) {
    test_add_square(recorder,
                    &(vat_part_desc){.page = test_add_plain_page(recorder, *(uint32_t *)user)});
}

static void pose_square(const test_moment *at) {
    test_record_square(at->recorder, 1, (float)(100 * at->time), 0, 20, NULL);
}

static vat_model *colored(uint32_t color) {
    return rig_model(&(test_character){.build = add_colored, .pose = pose_square, .user = &color});
}

static rig_picture busy_picture(const char *second, vat_crowd_desc desc) {
    static rig_scene s;
    desc.fades = desc.flash = true;
    rig_fill_scene(&s, "wisp", second, 40, desc);
    rig_draw(s.crowd, s.view_projection);
    for (int place = 39; place >= 0; place -= 3) {
        vat_instance instance = vat_get_instance_at(s.crowd, place);
        assert_ok(place % 2   ? vat_play(s.crowd, instance, &(vat_play_desc){.clip = 2, .fade = 1})
                  : place % 4 ? vat_set_flash(s.crowd, instance, 0.3f, 0, 0)
                              : vat_remove(s.crowd, instance));
    }
    assert_ok(vat_set_time(s.crowd, 0.4));
    return rig_draw(s.crowd, s.view_projection);
}

TEST(every_route_has_the_pixels_of_drawing_one_by_one) {
    for (int i = 0; i < 4; i++) {
        const char *second = i % 2 ? "fox" : NULL;
        vat_crowd_desc desc = {.order = i / 2 ? VAT_ORDER_Y : VAT_ORDER_SPAWN};
        rig_use_context((vat_desc){0});
        rig_picture together = busy_picture(second, desc);
        assert_int_equal(spy.draws, 1);
        rig_use_context((vat_desc){.no_instancing = true});
        rig_picture apart = busy_picture(second, desc);
        assert_same_pictures(&together, &apart);
    }
}

TEST(models_interleave_in_the_order_asked_for) {
    static const uint32_t tops[] = {BLUE, RED, GREEN};
    vat_model *models[] = {colored(RED), colored(GREEN), colored(BLUE)};
    for (vat_order order = 0; order <= VAT_ORDER_KEY; order++) {
        vat_crowd *crowd = rig_crowd((vat_crowd_desc){.order = order});
        for (int i = 0; i < 3; i++)
            rig_spawn(crowd, (vat_spawn_desc){models[i], .position = {0, (float)i},
                                              .sort_key = (float)(i % 2)});
        assert_color(rig_draw(crowd, rig_pixels).at[10][10], tops[order]);
        assert_int_equal(spy.draws, 1);
    }
}

TEST(ranges_add_up_to_the_whole) {
    static rig_scene s;
    for (int i = 0; i < 3; i++) {
        rig_fill_scene(&s, "fox", i == 2 ? "wisp" : NULL, 30,
                       (vat_crowd_desc){.order = i ? VAT_ORDER_Y : VAT_ORDER_SPAWN, .cull = i > 0});
        assert_ok(vat_remove(s.crowd, vat_get_instance_at(s.crowd, 3)));
        rig_picture whole = rig_draw(s.crowd, s.view_projection);
        rig_clear(BLACK);
        assert_ok(vat_draw_with(s.crowd, s.view_projection, &(vat_draw_desc){true, 0, 12}));
        assert_int_equal(vat_get_crowd_info(s.crowd)->drawn, 12);
        rig_picture back = rig_look();
        assert_true(rig_coverage(&back) < 0.7 * rig_coverage(&whole));
        assert_ok(vat_draw_with(s.crowd, s.view_projection, &(vat_draw_desc){true, 12, INT32_MAX}));
        rig_picture both = rig_look();
        assert_same_pictures(&both, &whole);
    }
}

TEST(culling_changes_no_pixel) {
    static rig_scene s;
    rig_picture pictures[2];
    for (int cull = 0; cull < 2; cull++) {
        rig_use_context((vat_desc){0}); // so that both foxes lie at one place in the atlas
        rig_fill_scene(&s, "fox", NULL, 400, (vat_crowd_desc){.cull = cull});
        camera_matrix(&(camera){.target = {3, -2}, .height = 5}, 1, s.view_projection);
        pictures[cull] = rig_draw(s.crowd, s.view_projection);
    }
    assert_same_pictures(&pictures[0], &pictures[1]);
    assert_in_range(vat_get_crowd_info(s.crowd)->drawn, 25, 80);
}

TEST(a_limb_that_reaches_in_is_not_culled) {
    vat_crowd *crowd = rig_crowd((vat_crowd_desc){.cull = true, .cull_padding = 10});
    vat_instance instance = rig_spawn(crowd, (vat_spawn_desc){colored(RED), .position = {-90}});
    assert_ok(vat_set_time(crowd, 0.9));
    assert_color(rig_draw(crowd, rig_pixels).at[10][10], RED);
    assert_ok(vat_set_position(crowd, instance, -129, 0, 0));
    rig_draw(crowd, rig_pixels);
    assert_int_equal(spy.draws, 1);
    assert_ok(vat_set_position(crowd, instance, -131, 0, 0));
    rig_draw(crowd, rig_pixels);
    assert_int_equal(spy.draws, 0);
    assert_ok(vat_set_time(crowd, 5.5)); // it has kept its time
    assert_ok(vat_set_position(crowd, instance, -50, 0, 0));
    assert_color(rig_draw(crowd, rig_pixels).at[10][10], RED);
}

// Clip 0 has red over green, and clip 1 green over red. Both are half clear.
static void pose_swapped(const test_moment *at) {
    static const float colors[2][4] = {{1, 0, 0, 0.5f}, {0, 1, 0, 0.5f}};
    for (int i = 0; i < 2; i++) {
        int part = at->clip ? i : 1 - i;
        test_record_square(at->recorder, 1 + part, 0, 0, 20, colors[part]);
    }
}

TEST(in_a_fade_the_stronger_clip_sets_the_order) {
    vat_crowd *crowd = rig_crowd((vat_crowd_desc){.fades = true});
    vat_instance instance =
        rig_spawn(crowd, (vat_spawn_desc){rig_model(&(test_character){
                             .squares = 2, .clips = {{"a", 1}, {"b", 1}}, .pose = pose_swapped})});
    assert_ok(vat_play(crowd, instance, &(vat_play_desc){.clip = 1, .fade = 1}));
    for (int tick = 1; tick < 12; tick += 2) {
        assert_ok(vat_set_time(crowd, tick / 8.0));
        assert_color(rig_draw(crowd, rig_pixels).at[10][10], tick < 4 ? 0x804000FF : 0x408000FF);
    }
}

TEST(a_crowd_grows_and_shrinks_without_losing_anyone) {
    vat_model *white = colored(UINT32_MAX);
    for (int cull = 0; cull < 2; cull++) {
        vat_crowd *crowd = rig_crowd((vat_crowd_desc){.capacity = 2, .cull = cull});
        vat_instance handles[32 * 32];
        for (int i = 0; i < TEST_COUNT(handles); i++) {
            handles[i] = rig_spawn(
                crowd,
                (vat_spawn_desc){white, .position = {(float)(i % 32 * 4), (float)(i >> 5 << 2)},
                                 .scale = {0.2f, 0.2f}});
            if (i % 300 == 0)
                rig_draw(crowd, rig_pixels);
        }
        for (int removed = 0; removed <= TEST_COUNT(handles); removed++) {
            if (removed % 32 == 0) {
                rig_picture picture = rig_draw(crowd, rig_pixels);
                assert_near(rig_coverage(&picture), 1 - removed / 1024.0, 0);
            }
            vat_remove(crowd, handles[removed * 77 % TEST_COUNT(handles)]);
        }
    }
}

TEST(a_shared_model_lives_while_a_crowd_has_it_and_can_be_replaced) {
    vat_model *model = colored(RED);
    vat_crowd *first = rig_crowd((vat_crowd_desc){0}),
              *second = rig_crowd((vat_crowd_desc){.cull = true});
    rig_spawn(first, (vat_spawn_desc){model});
    rig_spawn(second, (vat_spawn_desc){model, .play.time = 0.5});
    rig_draw(second, rig_pixels);
    assert_ok(vat_replace_model(model,
                                test_bake_asset(&(test_character){.build = add_colored,
                                                                  .pose = pose_square,
                                                                  .user = &(uint32_t){GREEN}}),
                                NULL));
    vat_release_model(model);
    vat_destroy_crowd(first);
    assert_color(rig_draw(second, rig_pixels).at[10][60], GREEN);
}

TEST(in_2d_depth_is_for_the_asking) {
    vat_crowd *wall = rig_crowd((vat_crowd_desc){.discard_clear = true}),
              *crowd = rig_crowd((vat_crowd_desc){0});
    rig_spawn(wall, (vat_spawn_desc){colored(RED), .position = {0, 0, 5}});
    rig_spawn(crowd, (vat_spawn_desc){colored(GREEN), .position = {10, 0, 0}});
    rig_clear(BLACK);
    assert_ok(vat_draw_with(wall, rig_pixels, &(vat_draw_desc){.depth_only = true}));
    assert_ok(vat_draw_with(crowd, rig_pixels, &(vat_draw_desc){.depth_test = true}));
    assert_color(rig_look().at[10][15], BLACK);
    assert_color(rig_look().at[10][25], GREEN);
    assert_ok(vat_draw(crowd, rig_pixels));
    assert_color(rig_look().at[10][15], GREEN);
    assert_int_equal(vat_draw_with(crowd, rig_pixels, &(vat_draw_desc){.depth_only = true}),
                     VAT_ERROR_ARGUMENT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(every_route_has_the_pixels_of_drawing_one_by_one),
        RIG_TEST(models_interleave_in_the_order_asked_for),
        RIG_TEST(ranges_add_up_to_the_whole),
        RIG_TEST(culling_changes_no_pixel),
        RIG_TEST(a_limb_that_reaches_in_is_not_culled),
        RIG_TEST(in_a_fade_the_stronger_clip_sets_the_order),
        RIG_TEST(a_crowd_grows_and_shrinks_without_losing_anyone),
        RIG_TEST(a_shared_model_lives_while_a_crowd_has_it_and_can_be_replaced),
        RIG_TEST(in_2d_depth_is_for_the_asking),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
