// Names, bounds, sockets, root motion and picking.
#include "stage.h"

#include <math.h>

TEST(things_are_found_by_name) {
    assert_int_equal(vat_find_clip(stage.model, "rest"), REST);
    assert_int_equal(vat_find_skin(stage.model, "red"), 1);
    assert_int_equal(vat_find_socket(stage.model, "hand"), 0);
    assert_int_equal(vat_find_event(stage.model, "strike"), 1);
    assert_int_equal(vat_find_clip(stage.model, "Rest"), -1);
    assert_int_equal(vat_find_skin(stage.model, NULL), -1);
}

TEST(bounds_hold_the_whole_clip_in_the_world) {
    vat_instance it =
        stage_spawn((vat_spawn_desc){.play.clip = HIT, .position = {5, 5}, .scale = {-2, 3}});
    vat_box box = stage_info(it)->bounds;
    assert_near(box.min[0], 5 - 2 * 60, 0.1);
    assert_near(box.max[0], 5, 0.1);
    assert_near(box.max[1], 5 + 3 * 10, 0.1);
}

TEST(a_socket_is_in_the_world) {
    vat_instance it =
        stage_spawn((vat_spawn_desc){.position = {5, 7}, .scale = {2, 2}, .angle = (float)M_PI_2});
    float matrix[16];
    assert_ok(vat_set_time(stage.crowd, 3.25));
    assert_ok(vat_get_socket(stage.crowd, it, 0, matrix));
    assert_near(matrix[12], 5, 0.02);
    assert_near(matrix[13], 7 + 2 * 25, 0.02);
    assert_near(matrix[1], 2, 0.001);
    assert_int_equal(vat_get_socket(stage.crowd, it, 1, matrix), VAT_ERROR_NOT_FOUND);
}

static void build_rooted(vat_recorder *recorder, void *user) {
    (void)user;
    test_add_square(recorder, NULL);
    vat_add_socket(recorder, &(vat_socket_desc){"root", {true}});
}

TEST(root_motion_is_taken_out_and_adds_up_over_loops) {
    test_character walker = stage_character;
    walker.build = build_rooted;
    vat_model *model = vat_create_model(stage.vat, test_bake_asset(&walker), NULL);
    assert_near(vat_get_clip_info(vat_get_asset(model), WALK)->bounds.max[0], 10, 0.05);
    float distance[3];
    assert_ok(vat_get_root_motion(model, WALK, 0.75, 3.5, distance));
    assert_near(distance[0], 275, 0.05);
    assert_ok(vat_get_root_motion(model, HIT, 0.1, -0.6, distance));
    assert_near(distance[0], -70, 0.05);
    assert_near(distance[1], 0, 0);
}

TEST(picking_finds_the_topmost_that_shows_now) {
    stage.crowd = vat_create_crowd(stage.vat, &(vat_crowd_desc){.order = VAT_ORDER_Y});
    vat_instance low = stage_spawn((vat_spawn_desc){0}),
                 high = stage_spawn((vat_spawn_desc){.position = {0, 5}});
    assert_ok(vat_set_time(stage.crowd, 0.5));
    assert_int_equal(vat_pick(stage.crowd, 5, 7).id, 0);
    assert_int_equal(vat_pick(stage.crowd, 55, 7).id, low.id);
    assert_int_equal(vat_pick(stage.crowd, 55, 12).id, high.id);
    assert_ok(vat_set_hidden(stage.crowd, low, true));
    assert_int_equal(vat_pick(stage.crowd, 55, 7).id, high.id);
    assert_int_equal(vat_pick(stage.crowd, NAN, 7).id, 0);
}

TEST(picking_sees_through_clear_pixels) {
    vat_instance fox =
        stage_spawn((vat_spawn_desc){vat_load_model(stage.vat, TEST_ASSETS "/fox", NULL)});
    assert_int_equal(vat_pick(stage.crowd, 0, 70).id, fox.id);
    vat_box box = stage_info(fox)->bounds;
    assert_int_equal(vat_pick(stage.crowd, box.min[0] + 3, box.max[1] - 3).id, 0);
}

TEST(picking_allocates_nothing) {
    static const char *const folders[] = {TEST_ASSETS "/wisp", TEST_ASSETS "/golem"};
    for (int i = 0; i < 1 + TEST_3D; i++) {
        stage.crowd = vat_create_crowd(stage.vat, &(vat_crowd_desc){.order = VAT_ORDER_Y});
        vat_instance instance =
            stage_spawn((vat_spawn_desc){vat_load_model(stage.vat, folders[i], NULL)});
        vat_box box = stage_info(instance)->bounds;
        long allocations = stage.heap.requests;
        int hits = 0;
        for (int step = 0; step < 20; step++)
            hits += vat_pick(stage.crowd, 0, box.max[1] * (float)step / 20).id == instance.id;
        assert_true(hits > 5);
        assert_int_equal(stage.heap.requests, allocations);
    }
}

TEST(the_host_finds_its_heros_place) {
    for (int y_down = 0; y_down < 2; y_down++) {
        stage.crowd =
            vat_create_crowd(stage.vat, &(vat_crowd_desc){.order = VAT_ORDER_Y, .y_down = y_down});
        for (int i = 0; i < 10; i++)
            stage_spawn((vat_spawn_desc){.position = {0, (float)(i * 7 % 10 - 5)}});
        assert_int_equal(vat_find_place(stage.crowd, 2.5f), y_down ? 8 : 2);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(things_are_found_by_name),
        STAGE_TEST(bounds_hold_the_whole_clip_in_the_world),
        STAGE_TEST(a_socket_is_in_the_world),
        STAGE_TEST(root_motion_is_taken_out_and_adds_up_over_loops),
        STAGE_TEST(picking_finds_the_topmost_that_shows_now),
        STAGE_TEST(picking_sees_through_clear_pixels),
        STAGE_TEST(picking_allocates_nothing),
        STAGE_TEST(the_host_finds_its_heros_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
