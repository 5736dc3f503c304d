// What a frame really asks of GL, counted in the function table.
#include "rig.h"

enum {
    RECORD_BYTES = 64,
};

static rig_scene s;

static void assert_steady(long draws) {
    rig_draw(s.crowd, s.view_projection);
    long allocations = rig.heap.requests;
    for (int frame = 1; frame < 4; frame++) {
        assert_ok(vat_set_time(s.crowd, frame * 0.3));
        rig_picture picture = rig_draw(s.crowd, s.view_projection);
        assert_true(rig_coverage(&picture) > 0.5);
        assert_int_equal(spy.draws, draws);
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

TEST(only_changed_instances_are_uploaded_once) {
    rig_fill_scene(&s, "fox", NULL, 500, (vat_crowd_desc){0});
    rig_draw(s.crowd, s.view_projection);
    spy_reset();
    for (int place = 10; place < 500; place += 200) {
        vat_instance instance = vat_get_instance_at(s.crowd, place);
        assert_ok(vat_set_tint(s.crowd, instance, 1, 0, 0, 1));
        assert_ok(vat_set_speed(s.crowd, instance, 2));
    }
    assert_int_equal(spy.upload_bytes, 0);
    rig_draw(s.crowd, s.view_projection);
    assert_int_equal(spy.upload_bytes, 3 * RECORD_BYTES);
    assert_int_equal(vat_get_crowd_info(s.crowd)->upload_bytes, 3 * RECORD_BYTES);
}

TEST(a_bulk_update_takes_fresh_storage) {
    vat_instance handles[100];
    float xy[100][2] = {{0}};
    rig_fill_scene(&s, "fox", NULL, 100, (vat_crowd_desc){0});
    rig_draw(s.crowd, s.view_projection);
    for (int i = 0; i < 100; i++)
        handles[i] = vat_get_instance_at(s.crowd, i);
    assert_ok(vat_update(s.crowd, &(vat_update_desc){100, {handles}, {xy}}));
    long requests = spy.requests;
    rig_draw(s.crowd, s.view_projection);
    assert_int_equal(spy.requests, requests + 1);
    assert_int_equal(spy.upload_bytes, 100 * RECORD_BYTES);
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

TEST(rebasing_the_clock_is_spread_over_frames) {
    rig_fill_scene(&s, "fox", NULL, 3000, (vat_crowd_desc){0});
    const vat_draw_desc nothing = {.ranged = true};
    size_t most = 0, total = 0;
    assert_ok(vat_draw_with(s.crowd, s.view_projection, &nothing));
    for (int frame = 0; frame < 60 * 700; frame++) {
        spy_reset();
        assert_ok(vat_set_time(s.crowd, frame / 60.0));
        assert_ok(vat_draw_with(s.crowd, s.view_projection, &nothing));
        most = spy.upload_bytes > most ? spy.upload_bytes : most;
        total += spy.upload_bytes;
    }
    assert_int_equal(total, 3000 * RECORD_BYTES);
    assert_true(most < total / 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(two_thousand_take_one_draw_and_no_upload),
        RIG_TEST(so_do_mixed_sorted_and_culled_ones),
        RIG_TEST(the_fallback_takes_a_draw_each),
        RIG_TEST(only_changed_instances_are_uploaded_once),
        RIG_TEST(a_bulk_update_takes_fresh_storage),
        RIG_TEST(no_draw_compiles_a_shader),
        RIG_TEST(triangles_out_of_play_are_not_drawn),
        RIG_TEST(without_restoring_a_draw_reads_nothing),
        RIG_TEST(rebasing_the_clock_is_spread_over_frames),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
