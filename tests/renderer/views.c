// Several cameras on one crowd, each with a view of its own.
#include "rig.h"

#include <math.h>

// It sees eight times as far as rig_pixels.
static const float minimap[16] = {
    0.25f / RIG_SIDE, [5] = 0.25f / RIG_SIDE, [10] = -0.01f, [12] = -1, -1, 0, 1};

static vat_view *view_of(vat_crowd *crowd, float detail) {
    vat_view *view = vat_create_view(crowd, &(vat_view_desc){.detail = detail});
    assert_non_null(view);
    return view;
}

static int flipbooks_in(vat_crowd *crowd, const float *view_projection, vat_view *view) {
    rig_settle(crowd, view_projection, (vat_draw_desc){.view = view});
    return vat_get_crowd_info(crowd)->flipbooks;
}

// At 52 pixels a mesh stays a mesh and a flipbook stays a flipbook, so each view must remember.
TEST(a_minimap_leaves_the_main_view_its_meshes) {
    vat_model *model = rig_square(RED);
    for (int main_is_default = 0; main_is_default < 2; main_is_default++) {
        vat_crowd *crowd = rig_crowd((vat_crowd_desc){.lod = true});
        vat_view *main_view = main_is_default ? NULL : view_of(crowd, 0), *map = view_of(crowd, 0);
        rig_spawn(crowd, (vat_spawn_desc){model, .scale = {52, 52}});
        for (int frame = 0; frame < 3; frame++) {
            assert_int_equal(flipbooks_in(crowd, rig_pixels, main_view), 0);
            assert_int_equal(flipbooks_in(crowd, minimap, map), 1);
            assert_color(rig_look().at[3][3], RED);
        }
    }
}

TEST(detail_multiplies_the_size_on_screen) {
    vat_crowd *crowd = rig_crowd((vat_crowd_desc){.lod = true});
    vat_model *model = rig_square(RED);
    for (int side = 15; side <= 120; side *= 2)
        rig_spawn(crowd, (vat_spawn_desc){model, .scale = {(float)side, (float)side}});
    assert_int_equal(flipbooks_in(crowd, rig_pixels, vat_create_view(crowd, NULL)), 2);
    assert_int_equal(flipbooks_in(crowd, rig_pixels, view_of(crowd, 2)), 1);
    assert_int_equal(flipbooks_in(crowd, rig_pixels, view_of(crowd, 0.5f)), 3);
}

TEST(two_still_cameras_upload_and_allocate_nothing) {
    static rig_scene s;
    rig_fill_scene(&s, "fox", "wisp", 100,
                   (vat_crowd_desc){.order = VAT_ORDER_Y, .cull = true, .lod = true});
    float near[16];
    camera_matrix(&(camera){.target = {2, 1}, .height = 3}, 1, near);
    const float *cameras[] = {s.view_projection, near};
    vat_view *views[] = {NULL, view_of(s.crowd, 0)};
    for (int i = 0; i < 4; i++)
        rig_settle(s.crowd, cameras[i % 2], (vat_draw_desc){.view = views[i % 2]});
    long allocations = rig.heap.requests, requests = spy.requests;
    for (int i = 0; i < 6; i++) {
        assert_ok(vat_set_time(s.crowd, i / 10.0));
        rig_draw_with(s.crowd, cameras[i % 2], (vat_draw_desc){.view = views[i % 2]});
        assert_int_equal(spy.draws, 1);
        assert_int_equal(spy.uploads + spy.copies + spy.offscreen_draws, 0);
        assert_in_range(vat_get_crowd_info(s.crowd)->drawn, i % 2 ? 9 : 100, i % 2 ? 60 : 100);
    }
    assert_int_equal(rig.heap.requests, allocations);
    assert_int_equal(spy.requests, requests);
}

TEST(every_view_sees_a_change_however_seldom_it_is_drawn) {
    vat_crowd *crowd = rig_crowd((vat_crowd_desc){.order = VAT_ORDER_KEY, .cull = true});
    vat_model *red = rig_square(RED), *green = rig_square(GREEN);
    vat_view *seldom = view_of(crowd, 0);
    vat_instance doomed =
        rig_spawn(crowd, (vat_spawn_desc){red, .position = {90}, .scale = {20, 20}});
    vat_instance mover =
        rig_spawn(crowd, (vat_spawn_desc){red, .position = {-99}, .scale = {20, 20}});
    rig_draw_with(crowd, rig_pixels, (vat_draw_desc){.view = seldom});
    assert_ok(vat_set_position(crowd, mover, 0, 0, 0));
    assert_ok(vat_remove(crowd, doomed));
    rig_draw(crowd, rig_pixels);
    for (int i = 0; i < 500; i++)
        rig_spawn(crowd,
                  (vat_spawn_desc){green, .position = {10}, .scale = {20, 20}, .sort_key = -1});
    rig_picture often = rig_draw(crowd, rig_pixels);
    rig_picture late = rig_draw_with(crowd, rig_pixels, (vat_draw_desc){.view = seldom});
    assert_same_pictures(&late, &often);
    assert_color(late.at[10][15], RED);
    assert_color(late.at[10][25], GREEN);
    assert_color(late.at[10][95], BLACK);

    vat_lose_gl(rig.vat);
    host_close(&rig.host);
    rig_open_host(&rig.host, false);
    assert_ok(vat_restore_gl(rig.vat));
    late = rig_draw_with(crowd, rig_pixels, (vat_draw_desc){.view = seldom});
    assert_same_pictures(&late, &often);
}

static void add_marker(vat_recorder *recorder, void *user) {
    (void)user;
    test_add_square(recorder, NULL);
    vat_add_socket(recorder, &(vat_socket_desc){"marker"});
}

// It moves one unit a frame.
static void pose_marker(const test_moment *at) {
    float x = 60 * (float)at->time;
    test_record_square(at->recorder, 1, x, 0, 4, NULL);
    vat_record_socket(at->recorder, 2, (float[16]){1, [5] = 1, [10] = 1, [12] = x, [15] = 1});
}

static void assert_frame(vat_crowd *crowd, vat_instance instance, float frame) {
    float matrix[16];
    assert_ok(vat_get_socket(crowd, instance, 0, matrix));
    assert_near(matrix[12], frame, 0.02);
    assert_int_equal(vat_pick(crowd, frame + 2, 2).id, instance.id);
}

TEST(sockets_and_picking_follow_the_automatic_step_of_the_default_view) {
    vat_crowd *crowd = rig_crowd((vat_crowd_desc){.auto_step_pixels = 50});
    vat_instance instance = rig_spawn(crowd, (vat_spawn_desc){rig_model(&(test_character){
                                                 {.fps = 60}, add_marker, .pose = pose_marker})});
    vat_view *other = view_of(crowd, 0);
    assert_ok(vat_set_time(crowd, 47.0 / 60));
    rig_draw(crowd, rig_pixels);
    assert_color(rig_draw_with(crowd, minimap, (vat_draw_desc){.view = other}).at[0][0], BLACK);
    assert_frame(crowd, instance, 47);
    rig_draw(crowd, minimap);
    assert_color(rig_draw_with(crowd, rig_pixels, (vat_draw_desc){.view = other}).at[2][49], WHITE);
    assert_frame(crowd, instance, 40);
}

TEST(a_view_belongs_to_its_crowd_and_goes_with_it) {
    vat_crowd *crowd = rig_crowd((vat_crowd_desc){.cull = true}),
              *other = rig_crowd((vat_crowd_desc){0});
    rig_spawn(crowd, (vat_spawn_desc){rig_square(RED)});
    assert_null(vat_create_view(NULL, NULL));
    assert_null(vat_create_view(crowd, &(vat_view_desc){.detail = NAN}));
    assert_null(vat_create_view(crowd, &(vat_view_desc){.detail = -1}));
    assert_error(&rig.log.last, VAT_ERROR_ARGUMENT, "detail");
    vat_view *kept = view_of(crowd, 0);
    assert_int_equal(vat_draw_with(other, rig_pixels, &(vat_draw_desc){.view = kept}),
                     VAT_ERROR_ARGUMENT);
    rig_draw_with(crowd, rig_pixels, (vat_draw_desc){.view = kept});

    long blocks = rig.heap.live_blocks;
    int objects = spy_count_objects();
    vat_view *passing = view_of(crowd, 0);
    assert_color(rig_draw_with(crowd, rig_pixels, (vat_draw_desc){.view = passing}).at[0][0], RED);
    vat_destroy_view(passing);
    vat_destroy_view(NULL);
    assert_int_equal(rig.heap.live_blocks, blocks);
    assert_int_equal(spy_count_objects(), objects);
    vat_destroy_crowd(crowd); // and with it `kept`, as the rig's check for leaks shows
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_minimap_leaves_the_main_view_its_meshes),
        RIG_TEST(detail_multiplies_the_size_on_screen),
        RIG_TEST(two_still_cameras_upload_and_allocate_nothing),
        RIG_TEST(every_view_sees_a_change_however_seldom_it_is_drawn),
        RIG_TEST(sockets_and_picking_follow_the_automatic_step_of_the_default_view),
        RIG_TEST(a_view_belongs_to_its_crowd_and_goes_with_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
