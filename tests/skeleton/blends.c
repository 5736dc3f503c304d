// Blend spaces: their weights, their phase, their events and their root motion.
#include "support.h"

#include <vat/vat_mix.h>

#include <math.h>
#include <string.h>

#define assert_ok(call) assert_int_equal(call, VAT_OK)

// The walker's root travels along x at the clip's speed. Its "marker" has, as its x, the clip's
// number times 10, and as its y, 100 times the phase. So the marker tells what is mixed.
enum {
    STAND, // 0 s
    WALK,  // 1.2 s at 1; "step" at phases 0.3 and 0.8
    RUN,   // 0.4 s at 4; "step" at phases 0.4 and 0.9
    LIMP,  // 1 s at 0.5
};

static struct {
    test_heap heap;
    test_log log;
    vat_context *vat;
    vat_model *model;
    vat_crowd *crowd;
    vat_blend_space line; // STAND at 0, WALK at 1 and RUN at 3
    double now;
} the;

static const double durations[] = {0, 1.2, 0.4, 1}, speeds[] = {0, 1, 4, 0.5};

static void build(vat_recorder *recorder, void *user) {
    int *numbers = user;
    numbers[0] =
        test_add_square(recorder, &(vat_part_desc){.positions = (float[]){0, 0, 1, 0, 1, 1, 0, 1},
                                                   .bones = (uint16_t[4]){0},
                                                   .weights = (float[]){1, 1, 1, 1}});
    numbers[1] = vat_add_socket(recorder, &(vat_socket_desc){"root", {true}});
}

static void pose(const test_moment *at) {
    const int *numbers = at->user;
    float x = (float)(speeds[at->clip] * at->time);
    float y = at->clip == STAND ? 0 : (float)(100 * at->time / durations[at->clip]);
    const float bones[2][16] = {
        {1, [5] = 1, [10] = 1, [12] = x, [15] = 1},
        {1, [5] = 1, [10] = 1, [12] = x + 10 * (float)at->clip, y, [15] = 1}};
    vat_record_bones(at->recorder, bones[0]);
    vat_record_socket(at->recorder, numbers[1], bones[0]);
    test_record_square(at->recorder, numbers[0], x, 0, 1, NULL);
}

static vat_asset *bake_walker(const char *name_of_run) {
    const vat_event_desc steps[] = {{"step", 0.36}, {"step", 0.96}, {"step", 0.16}, {"step", 0.36}};
    const vat_event_desc *const keys[] = {steps, steps + 1, steps + 2, steps + 3};
    const vat_skeleton_desc skeleton = {(int[]){-1, 0}, (const char *[]){"root", "marker"}};
    return test_bake_asset(&(test_character){.desc = {.bone_count = 2, .skeleton = &skeleton},
                                             .build = build,
                                             .clips = {{"stand", 0},
                                                       {"walk", 1.2, keys, 2},
                                                       {name_of_run, 0.4, keys + 2, 2},
                                                       {"limp", 1}},
                                             .pose = pose,
                                             .user = (int[2]){0}});
}

static vat_blend_space add_space(const vat_blend_clip *clips, int count) {
    return vat_add_blend_space(the.crowd, &(vat_blend_space_desc){clips, count});
}

static int set_up(void **state) {
    (void)state;
    memset(&the, 0, sizeof the);
    the.vat = vat_create(&(vat_desc){.no_gl = true,
                                     .allocator = test_allocator(&the.heap),
                                     .log = test_catch_log,
                                     .log_user = &the.log},
                         NULL);
    the.model = vat_create_model(the.vat, bake_walker("run"), NULL);
    the.crowd = vat_create_crowd(the.vat, &(vat_crowd_desc){.fades = true});
    assert_ok(vat_enable_mixing(the.crowd));
    the.line = add_space((vat_blend_clip[]){{"run", {3}}, {"stand", {0}}, {"walk", {1}}}, 3);
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    vat_destroy(the.vat);
    assert_int_equal(the.heap.live_blocks, 0);
    return 0;
}

static vat_instance spawn(vat_blend_space space, float x, float y, int layer) {
    vat_instance it = vat_spawn(
        the.crowd, &(vat_spawn_desc){the.model, .events = VAT_EVENT_KEY | VAT_EVENT_LOOP});
    assert_ok(vat_play_layer(
        the.crowd, it, layer,
        &(vat_layer_desc){.space = space, .at = {x, y}, .mask = layer ? "root" : NULL}));
    return it;
}

static void advance(double seconds) {
    assert_ok(vat_set_time(the.crowd, the.now += seconds));
}

static float marker(vat_instance it, int axis) {
    float matrix[16];
    assert_ok(vat_get_socket(the.crowd, it, vat_find_socket(the.model, "marker"), matrix));
    return matrix[12 + axis];
}

TEST(a_line_mixes_its_two_neighbours_and_holds_at_its_ends) {
    static const float cases[][2] = {{-5, 0},       {0, 0},  {0.25f, 2.5f}, {1, 10},
                                     {2.5f, 17.5f}, {3, 20}, {3e38f, 20}};
    for (int i = 0; i < 2 * TEST_COUNT(cases); i++)
        assert_near(marker(spawn(the.line, cases[i / 2][0], 7, i % 2), 0), cases[i / 2][1], 1e-3);
}

// Whichever way the grid's squares are cut, a field that is linear in both axes comes out exactly.
TEST(a_plane_mixes_three_clips_whatever_the_units_of_its_axes) {
    static const char *const names[] = {"stand", "walk", "run", "limp"};
    vat_blend_clip clips[6];
    for (int i = 0; i < 6; i++) {
        int column = i % 3, row = i / 3;
        clips[i] = (vat_blend_clip){names[column + row], {300 * (float)column, 0.01f * (float)row}};
    }
    vat_instance it = spawn(add_space(clips, 6), 0, 0, 0);
    for (int x = -2; x < 25; x++)
        for (int y = -2; y < 13; y++) {
            assert_ok(vat_set_blend_point(the.crowd, it, 0, 30 * (float)x, 0.001f * (float)y));
            assert_near(marker(it, 0), fmin(fmax(x, 0), 20) + fmin(fmax(y, 0), 10), 2e-3);
        }
}

TEST(a_ring_has_no_seams) {
    vat_blend_clip clips[VAT_MAX_BLEND_CLIPS];
    for (int i = 0; i < VAT_MAX_BLEND_CLIPS; i++) {
        float angle = 6.2831853f * (float)i / 16, radius = i < 16 ? 1 : 2;
        clips[i] =
            (vat_blend_clip){i % 3 ? "walk" : "run", {radius * cosf(angle), radius * sinf(angle)}};
    }
    vat_instance it = spawn(add_space(clips, VAT_MAX_BLEND_CLIPS), 0, 0, 0);
    for (int step = 1; step < 20000; step++) {
        float before = marker(it, 0), angle = (float)step / 1000, radius = (float)step / 8000;
        assert_ok(
            vat_set_blend_point(the.crowd, it, 0, radius * cosf(angle), radius * sinf(angle)));
        assert_near(marker(it, 0), before, 0.2);
    }
}

TEST(clips_stay_in_step_while_the_point_and_the_speed_change) {
    for (int layer = 0; layer < 2; layer++) {
        vat_instance it = spawn(the.line, 2, 0, layer);
        double phase = 0, pass = 0.8, speed = 1;
        for (int frame = 1; frame < 400; frame++) {
            advance(1 / 60.0);
            phase += speed / 60 / pass;
            float x = 2 + sinf((float)frame / 9);
            speed = frame < 200 ? 1 : -0.7;
            pass = 1.2 - 0.4 * (x - 1);
            assert_ok(vat_set_blend_point(the.crowd, it, layer, x, 0));
            assert_ok(vat_set_layer_speed(the.crowd, it, layer, (float)speed));
            const vat_layer_info info = *vat_get_layer_info(the.crowd, it, layer);
            assert_near(info.duration, pass, 1e-5);
            assert_near(info.speed, speed, 1e-6);
            assert_near(info.phase, phase - floor(phase), 1e-4);
            assert_near(marker(it, 1), 100 * info.phase, 0.3);
            assert_int_equal(info.clip, x > 2 ? RUN : WALK);
        }
    }
}

TEST(the_phase_runs_on_under_a_still_pose_and_for_a_month) {
    vat_instance it = spawn(the.line, 0.25f, 0, 0);
    advance(0.3);
    assert_int_equal(vat_get_instance_info(the.crowd, it)->clip, STAND);
    assert_near(marker(it, 1), 25 * 0.25, 0.1);
    assert_ok(vat_set_paused(the.crowd, it, true));
    advance(5);
    assert_ok(vat_set_paused(the.crowd, it, false));
    assert_ok(vat_set_blend_point(the.crowd, it, 0, 1.7f, 0));
    assert_near(marker(it, 1), 25, 0.1);
    assert_near(vat_get_instance_info(the.crowd, it)->speed, 1, 0);
    assert_ok(vat_set_events(the.crowd, it, 0));
    advance(30 * 86400.0);
    assert_near(marker(it, 1), 100 * vat_get_layer_info(the.crowd, it, 0)->phase, 0.3);
}

// The strongest clip changes in most frames, so also between the two clips' keys for one step.
TEST(each_step_comes_once_a_pass_however_the_strongest_clip_changes) {
    test_random random = {17};
    for (int round = 0; round < 4; round++) {
        int layer = round % 2, steps = 0, passes = 0;
        vat_instance it = spawn(the.line, 2, 0, layer);
        assert_ok(vat_set_layer_speed(the.crowd, it, layer, round < 2 ? 1 : -1));
        for (int frame = 0; frame < 2000; frame++) {
            advance(1 / 60.0);
            const vat_event_info *event;
            for (int i = 0; (event = vat_get_event(the.crowd, i)); i++) {
                assert_int_equal(event->layer, layer);
                assert_int_equal(event->clip, vat_get_layer_info(the.crowd, it, layer)->clip);
                steps += event->kind == VAT_EVENT_KEY;
                if (event->kind == VAT_EVENT_LOOP)
                    assert_int_equal(steps, 2 * ++passes);
            }
            assert_ok(vat_set_blend_point(the.crowd, it, layer,
                                          1.5f + (float)test_random_below(&random, 100) / 99, 0));
        }
        assert_true(passes > 35);
        assert_ok(vat_remove(the.crowd, it));
    }
}

TEST(a_blend_finishes_once_and_starts_the_queued_clip) {
    vat_instance it =
        vat_spawn(the.crowd, &(vat_spawn_desc){the.model, .events = VAT_EVENT_FINISH});
    assert_ok(vat_play_layer(the.crowd, it, 0,
                             &(vat_layer_desc){{.once = true, .time = 0.5}, the.line, {2}}));
    advance(0.5);
    assert_near(vat_get_event(the.crowd, 0)->time, 0.4, 1e-6);
    assert_ok(vat_set_blend_point(the.crowd, it, 0, 3, 0));
    advance(1);
    assert_null(vat_get_event(the.crowd, 0));
    assert_near(marker(it, 1), 100, 0.3);
    assert_ok(vat_play_layer(the.crowd, it, 0, &(vat_layer_desc){.space = the.line, .at = {1.5f}}));
    assert_ok(vat_queue(the.crowd, it, &(vat_play_desc){.clip = LIMP}));
    advance(1.25);
    assert_int_equal(vat_get_layer_info(the.crowd, it, 0)->space.id, 0);
    assert_near(marker(it, 1), 25, 0.3);
}

TEST(root_motion_blends_and_fades) {
    vat_instance it = spawn(the.line, 2, 0, 0);
    float distance[3];
    advance(2.4); // three passes, each half a walk's 1.2 and half a run's 1.6
    assert_ok(vat_get_instance_root_motion(the.crowd, it, 0, distance));
    assert_near(distance[0], 3 * 1.4, 1e-3);
    assert_ok(vat_play(the.crowd, it, &(vat_play_desc){.clip = LIMP, .fade = 1}));
    advance(0.5);
    assert_ok(vat_get_instance_root_motion(the.crowd, it, 2.4, distance));
    assert_near(distance[0], 0.5 * (0.75 * 1.75 + 0.25 * 0.5), 1e-3);
}

TEST(a_new_bake_keeps_the_blend_unless_a_clip_is_gone) {
    vat_instance its[] = {spawn(the.line, 1.5f, 0, 0), spawn(the.line, 1.5f, 0, 1)};
    advance(0.25);
    assert_ok(vat_replace_model(the.model, bake_walker("run"), NULL));
    for (int i = 0; i < 2; i++) {
        assert_near(marker(its[i], 0), 12.5, 1e-3);
        assert_near(marker(its[i], 1), 25, 0.3);
    }
    assert_ok(vat_replace_model(the.model, bake_walker("sprint"), NULL));
    advance(0.3);
    assert_near(marker(its[0], 0), 10, 1e-3);
    assert_near(marker(its[0], 1), 50, 0.3);
    assert_int_equal(vat_get_layer_info(the.crowd, its[1], 1)->clip, -1);
}

static void assert_refused(bool failed, vat_result code, const char *piece) {
    assert_true(failed);
    assert_error(vat_last_error(the.vat), code, piece);
}

TEST(bad_blends_are_refused_by_their_cause) {
    vat_instance it = spawn(the.line, 2, 0, 0);
    assert_refused(!add_space((vat_blend_clip[]){{"walk"}, {"run"}}, 2).id, VAT_ERROR_ARGUMENT,
                   "at one point");
    assert_refused(!add_space((vat_blend_clip[]){{"walk", {NAN}}}, 1).id, VAT_ERROR_ARGUMENT,
                   "finite");
    assert_refused(!add_space(NULL, 0).id, VAT_ERROR_ARGUMENT, "1 to 32");
    vat_layer_desc desc = {.space = add_space((vat_blend_clip[]){{"walk"}, {"fly", {1}}}, 2)};
    assert_refused(vat_play_layer(the.crowd, it, 0, &desc), VAT_ERROR_NOT_FOUND, "\"fly\"");
    desc.space.id = 99;
    assert_refused(vat_play_layer(the.crowd, it, 0, &desc), VAT_ERROR_ARGUMENT, "crowd's own");
    assert_refused(vat_set_blend_point(the.crowd, it, 0, NAN, 0), VAT_ERROR_ARGUMENT, "finite");
    assert_refused(vat_set_blend_point(the.crowd, it, 1, 0, 0), VAT_ERROR_ARGUMENT,
                   "no blend space");
    assert_near(marker(it, 0), 15, 1e-3);
    vat_crowd *plain = vat_create_crowd(the.vat, NULL);
    assert_refused(vat_enable_mixing(plain), VAT_ERROR_ARGUMENT, "`fades`");
    assert_refused(vat_play_layer(plain, it, 0, NULL), VAT_ERROR_ARGUMENT, "vat_enable_mixing()");
}

#define BLEND_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        BLEND_TEST(a_line_mixes_its_two_neighbours_and_holds_at_its_ends),
        BLEND_TEST(a_plane_mixes_three_clips_whatever_the_units_of_its_axes),
        BLEND_TEST(a_ring_has_no_seams),
        BLEND_TEST(clips_stay_in_step_while_the_point_and_the_speed_change),
        BLEND_TEST(the_phase_runs_on_under_a_still_pose_and_for_a_month),
        BLEND_TEST(each_step_comes_once_a_pass_however_the_strongest_clip_changes),
        BLEND_TEST(a_blend_finishes_once_and_starts_the_queued_clip),
        BLEND_TEST(root_motion_blends_and_fades),
        BLEND_TEST(a_new_bake_keeps_the_blend_unless_a_clip_is_gone),
        BLEND_TEST(bad_blends_are_refused_by_their_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
