// What a frame really asks of GL, counted in the function table.
#include "rig.h"

static rig_scene s;

static void assert_steady(long draws) {
    rig_draw(s.crowd, s.view_projection);
    long allocations = rig.heap.requests;
    for (int frame = 1; frame < 4; frame++) {
        assert_ok(vat_set_time(s.crowd, frame * 0.3));
        rig_picture picture = rig_draw(s.crowd, s.view_projection);
        assert_true(rig_coverage(&picture) > 0.5);
        assert_int_equal(spy.draws, draws);
        assert_int_equal(spy.offscreen_draws + spy.copies, 0);
        assert_int_equal(spy.upload_bytes + (size_t)spy.compiles, 0);
        assert_int_equal(vat_get_crowd_info(s.crowd)->draw_calls, draws);
    }
    assert_int_equal(rig.heap.requests, allocations);
}

TEST(two_thousand_take_one_draw_and_no_upload) {
    rig_fill_scene(&s, "fox", NULL, 2000, (vat_crowd_desc){0});
    assert_steady(1);
    assert_int_equal(vat_get_crowd_info(s.crowd)->drawn, 2000);
}

TEST(so_do_mixed_sorted_and_culled_ones) {
    rig_fill_scene(&s, "fox", "wisp", 300,
                   (vat_crowd_desc){.order = VAT_ORDER_Y, .cull = true, .fades = true});
    assert_steady(1);
}

TEST(the_fallback_takes_a_draw_each) {
    rig_use_context((vat_desc){.no_instancing = true});
    rig_fill_scene(&s, "fox", "wisp", 30, (vat_crowd_desc){0});
    assert_steady(30);
    assert_int_equal(spy.indices, 0); // which only instanced draws count
}

TEST(the_statistics_are_what_gl_was_asked_for) {
    rig_fill_scene(
        &s, "fox", "wisp", 60,
        (vat_crowd_desc){.order = VAT_ORDER_Y, .fades = true, .lod = true, .lod_pixels = 32});
    long offscreen_draws = 0;
    for (int frame = 0; frame < 12; frame++) {
        vat_instance instance = vat_get_instance_at(s.crowd, frame * 37 % 60);
        assert_ok(vat_play(s.crowd, instance, &(vat_play_desc){frame % 5, .fade = 0.2f}));
        assert_ok(vat_set_time(s.crowd, frame / 10.0));
        rig_draw(s.crowd, s.view_projection);
        const vat_crowd_info *info = vat_get_crowd_info(s.crowd);
        assert_int_equal(info->draw_calls, spy.draws);
        assert_int_equal(info->offscreen_draws, spy.offscreen_draws);
        assert_int_equal(info->upload_bytes, spy.upload_bytes);
        offscreen_draws += spy.offscreen_draws;
    }
    assert_true(offscreen_draws > 0);
}

TEST(no_draw_compiles_a_shader) {
    rig_fill_scene(&s, "wisp", NULL, 20,
                   (vat_crowd_desc){.fades = true, .flash = true, .lod = true});
    vat_instance instance = vat_get_instance_at(s.crowd, 0);
    for (int clip = 0; clip < 5; clip++) {
        assert_ok(
            vat_play(s.crowd, instance, &(vat_play_desc){.clip = clip, .fade = (float)(clip % 2)}));
        assert_ok(vat_set_scale(s.crowd, instance, clip % 2 ? -1 : 0.001f, 1, 1));
        rig_draw(s.crowd, s.view_projection);
        assert_int_equal(spy.compiles, 0);
    }
}

static void one_square_a_clip(const test_moment *at) {
    test_record_square(at->recorder, 1 + at->clip, 0, 0, 10, NULL);
}

TEST(triangles_out_of_play_are_not_drawn) {
    vat_model *model = rig_model(&(test_character){
        .squares = 3, .clips = {{"a", 1}, {"b", 1}, {"c", 1}}, .pose = one_square_a_clip});
    vat_crowd *crowd = rig_crowd((vat_crowd_desc){0});
    vat_instance first = rig_spawn(crowd, (vat_spawn_desc){model});
    rig_draw(crowd, rig_pixels);
    assert_int_equal(spy.indices, 6);
    rig_spawn(crowd, (vat_spawn_desc){model, .play.clip = 2});
    rig_draw(crowd, rig_pixels);
    assert_int_equal(spy.indices, 12);
    assert_ok(vat_remove(crowd, first));
    rig_picture picture = rig_draw(crowd, rig_pixels);
    assert_int_equal(spy.indices, 6);
    assert_color(picture.at[5][5], 0xFFFFFFFF);
}

TEST(without_restoring_a_draw_reads_nothing) {
    rig_fill_scene(&s, "fox", NULL, 20, (vat_crowd_desc){0});
    rig_picture restored = rig_draw(s.crowd, s.view_projection);
    assert_true(spy.reads > 0);
    rig_use_context((vat_desc){.skip_state_restore = true});
    rig_fill_scene(&s, "fox", NULL, 20, (vat_crowd_desc){0});
    rig_picture plain = rig_draw(s.crowd, s.view_projection);
    assert_int_equal(spy.reads, 0);
    assert_same_pictures(&plain, &restored);
    glUseProgram(0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(two_thousand_take_one_draw_and_no_upload),
        RIG_TEST(so_do_mixed_sorted_and_culled_ones),
        RIG_TEST(the_fallback_takes_a_draw_each),
        RIG_TEST(the_statistics_are_what_gl_was_asked_for),
        RIG_TEST(no_draw_compiles_a_shader),
        RIG_TEST(triangles_out_of_play_are_not_drawn),
        RIG_TEST(without_restoring_a_draw_reads_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
