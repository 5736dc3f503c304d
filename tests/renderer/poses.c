// What the real vertex shader computes, against the frames that the source recorded.
#include "rig.h"

#include <math.h>
#include <stdlib.h>

#define FPS 10
#define DAY 86400.0

enum {
    ARC,
    FAR,
    SWAP,
    STILL,
    SHORT,
    RAMP
};

// Curved, so that a mix of two frames is far from the source between them.
static double arc(double time) {
    return 100 * time * time;
}

static void pose(const test_moment *at) {
    float t = (float)at->time;
    bool late = at->time >= 0.5;
    if (at->clip == SWAP) {
        test_record_square(at->recorder, late ? 2 : 1, late ? 500 + t : t, 0, 4, NULL);
        test_record_square(at->recorder, 3, late ? 90 : 10, 7, 4, NULL);
    } else {
        float x = at->clip == FAR     ? 9000
                  : at->clip == STILL ? 33
                  : at->clip == RAMP  ? 1000 * t
                                      : (float)arc(t);
        test_record_square(at->recorder, 1, x, 0, 4, (float[]){1, 1, 1, at->clip == RAMP ? t : 1});
    }
}

static const test_character character = {
    .desc.fps = FPS,
    .squares = 3,
    .clips = {{"arc", 1}, {"far", 1}, {"swap", 1}, {"still", 0}, {"short", 0.04}, {"ramp", 0.73}},
    .pose = pose,
};

static vat_crowd *crowd;
static vat_instance instance;

static void start_with(const test_character *source, vat_crowd_desc desc, vat_play_desc play) {
    spy.captures = true;
    crowd = rig_crowd(desc);
    instance = rig_spawn(crowd, (vat_spawn_desc){rig_model(source), .play = play});
}

static void start(vat_play_desc play) {
    start_with(&character, (vat_crowd_desc){0}, play);
}

// The lower left corner of the nth square that shows.
static const float *corner_of(int square) {
    assert_true(6 * square < spy.corner_count);
    const float *least = spy.corners[6 * square].position;
    for (int i = 1; i < 6; i++) {
        const float *at = spy.corners[6 * square + i].position;
        least = at[0] + at[1] < least[0] + least[1] ? at : least;
    }
    return least;
}

static double x_at(double time) {
    assert_ok(vat_set_time(crowd, time));
    rig_draw(crowd, rig_identity);
    return corner_of(0)[0];
}

TEST(on_and_between_frames_in_both_encodings) {
    for (vat_encoding encoding = 0; encoding <= VAT_ENCODING_SPLIT; encoding++) {
        start_with(&(test_character){{.encoding = encoding, .fps = FPS}, .pose = pose},
                   (vat_crowd_desc){0}, (vat_play_desc){0});
        for (int frame = 0; frame < FPS; frame++) {
            double from = arc(frame / 10.0), to = arc((frame + 1) / 10.0);
            assert_near(x_at(frame / 10.0), from, 0.02);
            assert_near(x_at((frame + 0.3) / 10), 0.7 * from + 0.3 * to, 0.02);
        }
    }
}

TEST(the_last_interval_leads_to_the_end_and_not_into_the_next_clip) {
    start((vat_play_desc){ARC});
    assert_near(x_at(0.95), (arc(0.9) + arc(1)) / 2, 0.02);
    assert_near(x_at(0.999), 99.81, 0.02);
    assert_near(x_at(1), 0, 0.02);
    assert_near(x_at(7.05), arc(0.1) / 2, 0.02);
    start((vat_play_desc){ARC, .once = true});
    assert_near(x_at(0.95), (arc(0.9) + arc(1)) / 2, 0.02);
    assert_near(x_at(1), 100, 0.02);
    assert_near(x_at(50.5), 100, 0.02);
}

TEST(a_short_last_interval_keeps_its_length) {
    start((vat_play_desc){RAMP});
    assert_near(x_at(0.715), 715, 0.2);
    assert_near(spy.corners->color[3], 0.715, 0.005);
    assert_near(x_at(3 * 0.73 + 0.01), 10, 0.2);
}

TEST(swaps_and_steps_show_nothing_in_between) {
    start((vat_play_desc){SWAP});
    assert_near(x_at(0.499), 0.499, 0.02);
    assert_int_equal(spy.corner_count, 12);
    assert_near(corner_of(1)[0], 10, 0.02);
    assert_near(x_at(0.5), 500.5, 0.02);
    assert_int_equal(spy.corner_count, 12);
    assert_near(corner_of(1)[0], 90, 0.02);
    assert_near(spy.corners->color[3], 1, 0);
}

TEST(a_frame_step_shows_fewer_poses_at_the_same_speed) {
    start((vat_play_desc){ARC});
    assert_ok(vat_set_frame_step(crowd, instance, 3));
    for (int tick = 0; tick < 60; tick++)
        assert_near(x_at(tick / 20.0), arc(floor(tick % 20 / 6.0) * 0.3), 0.02);
    assert_ok(vat_set_frame_step(crowd, instance, 1));
    assert_ok(vat_set_interpolation(crowd, false));
    assert_near(x_at(3.47), arc(0.4), 0.02);
}

TEST(the_automatic_step_follows_the_size_on_screen) {
    start_with(&(test_character){.desc.fps = 60, .pose = pose},
               (vat_crowd_desc){.auto_step_pixels = 100}, (vat_play_desc){0});
    assert_ok(vat_set_time(crowd, 47.0 / 60));
    static const struct {
        float scale, frame;
    } sizes[] = {{1, 47}, {0.6f, 46}, {0.3f, 44}, {0.2f, 40}, {1, 47}};
    for (int i = 0; i < TEST_COUNT(sizes); i++) {
        assert_ok(vat_set_scale(crowd, instance, sizes[i].scale, sizes[i].scale, 1));
        rig_draw(crowd, rig_pixels);
        assert_near((corner_of(0)[0] + 1) * RIG_SIDE / 2 / sizes[i].scale, arc(sizes[i].frame / 60),
                    0.05);
    }
}

TEST(clips_of_no_length_or_one_frame_play) {
    for (int once = 0; once < 2; once++) {
        start((vat_play_desc){STILL, .once = once});
        assert_near(x_at(0), 33, 0.02);
        assert_near(x_at(12.3), 33, 0.02);
        start((vat_play_desc){SHORT, .once = once});
        assert_near(x_at(0.02), arc(0.04) / 2, 0.002);
        assert_near(x_at(0.05), arc(0.04) * (once ? 1 : 0.25), 0.002);
    }
}

TEST(speed_pause_seek_and_reverse_never_jump) {
    start((vat_play_desc){RAMP, .speed = 0.2f});
    assert_near(x_at(1), 200, 0.2);
    assert_ok(vat_set_speed(crowd, instance, 8));
    assert_near(x_at(1), 200, 0.2);
    assert_near(x_at(1.05), 600, 0.2);
    assert_ok(vat_set_paused(crowd, instance, true));
    assert_near(x_at(9), 600, 0.2);
    assert_ok(vat_seek(crowd, instance, 0.25));
    assert_ok(vat_set_speed(crowd, instance, -1));
    assert_near(x_at(10), 250, 0.2);
    assert_ok(vat_set_paused(crowd, instance, false));
    assert_near(x_at(10.1), 150, 0.2);
    assert_near(x_at(10.3), 680, 0.2);
    start((vat_play_desc){RAMP, .once = true, .speed = -2});
    assert_near(x_at(0), 730, 0.2);
    assert_near(x_at(0.1), 530, 0.2);
    assert_near(x_at(5), 0, 0.2);
}

// The ramp moves one unit a millisecond.
TEST(the_phase_holds_for_a_month) {
    static const double origins[] = {0, 1798156800.25};
    for (int i = 0; i < 4; i++) {
        double origin = origins[i / 2], step = i % 2 ? 30 * DAY : 61.7, elapsed = 0;
        start_with(&character, (vat_crowd_desc){.time = origin},
                   (vat_play_desc){RAMP, .speed = 1.5f});
        for (int n = 1; n * step <= 30 * DAY; n++) {
            elapsed = n * step;
            assert_ok(vat_set_time(crowd, origin + elapsed));
            double phase = fmod(1.5 * elapsed, 0.73);
            if (n % 1009 == 1 && phase > 0.01 && phase < 0.72)
                assert_near(x_at(origin + elapsed), 1000 * phase, 1);
        }
        assert_near(x_at(origin + elapsed), 1000 * fmod(1.5 * elapsed, 0.73), 1);
    }
}

TEST(a_fade_mixes_two_playing_clips) {
    start_with(&character, (vat_crowd_desc){.fades = true}, (vat_play_desc){ARC});
    assert_near(x_at(0.2), arc(0.2), 0.02);
    assert_ok(vat_play(crowd, instance, &(vat_play_desc){RAMP, .fade = 0.4f}));
    assert_near(x_at(0.2), arc(0.2), 0.02);
    assert_near(x_at(0.3), 0.75 * arc(0.3) + 0.25 * 100, 0.1);
    assert_near(x_at(0.5), 0.25 * arc(0.5) + 0.75 * 300, 0.1);
    // The stronger of the two goes on to fade out.
    assert_ok(vat_play(crowd, instance, &(vat_play_desc){STILL, .fade = 0.2f}));
    assert_near(x_at(0.6), 0.5 * 400 + 0.5 * 33, 0.1);
    assert_near(x_at(0.8), 33, 0.02);
}

TEST(a_part_of_one_clip_only_fades_by_its_alpha) {
    start_with(&character, (vat_crowd_desc){.fades = true}, (vat_play_desc){SWAP, .paused = true});
    assert_ok(vat_play(crowd, instance, &(vat_play_desc){STILL, .fade = 1}));
    x_at(0.25);
    assert_near(spy.corners[6].color[3], 1, 0.001);
    x_at(0.9);
    assert_near(spy.corners[6].color[3], 0.2, 0.001);
    x_at(1);
    assert_int_equal(spy.corner_count, 6);
}

// Part 2 is a hand that runs along X, and part 3 a sword beside it that only the first clip shows.
// Part 1 stands far off, and would be the wrong one to follow.
static void pose_armed(const test_moment *at) {
    float x = 100 + 50 * (float)at->time, y = at->clip ? 40.0f : 0;
    test_record_square(at->recorder, 1, -300, 0, 4, NULL);
    test_record_square(at->recorder, 2, at->clip ? 20 : x, y, 4, NULL);
    if (at->clip == 0)
        test_record_square(at->recorder, 3, x + 6, 1, 4, NULL);
}

TEST(a_part_of_one_clip_only_follows_its_anchor) {
    const test_character armed = {
        .squares = 3, .clips = {{"armed", 2}, {"bare", 2}}, .pose = pose_armed};
    for (int from = 0; from < 2; from++) {
        start_with(&armed, (vat_crowd_desc){.fades = true}, (vat_play_desc){from});
        assert_ok(vat_play(crowd, instance, &(vat_play_desc){1 - from, .fade = 1}));
        for (int tick = 1; tick < 10; tick++) {
            x_at(tick / 10.0);
            assert_near(corner_of(1)[1], from ? 40 - 4 * tick : 4 * tick, 0.05);
            assert_near(corner_of(2)[0] - corner_of(1)[0], 6, 0.05);
            assert_near(corner_of(2)[1] - corner_of(1)[1], 1, 0.05);
        }
    }
}

// After 512 s the instances move to a new epoch of the clock, a few in each frame. Every one must
// keep its pose and its fade, whichever epoch it is in.
TEST(poses_hold_while_the_clock_is_rebased) {
    start_with(&character, (vat_crowd_desc){.fades = true}, (vat_play_desc){RAMP});
    vat_model *model = vat_get_instance_info(crowd, instance)->model;
    for (int i = 1; i < 400; i++)
        rig_spawn(crowd, (vat_spawn_desc){model, .play.clip = RAMP});
    x_at(511.5);
    for (int i = 1; i < 400; i += 2)
        assert_ok(
            vat_play(crowd, vat_get_instance_at(crowd, i), &(vat_play_desc){STILL, .fade = 2}));
    int uploading_frames = 0;
    for (int frame = 0; frame < 16; frame++) {
        double time = 511.95 + frame / 60.0, ramp = 1000 * fmod(time, 0.73);
        double weight = (time - 511.5) / 2;
        x_at(time);
        uploading_frames += frame > 0 && spy.upload_bytes > 0;
        for (int i = 0; i < 400; i++)
            assert_near(corner_of(i)[0], i % 2 ? ramp + weight * (33 - ramp) : ramp, 0.3);
    }
    assert_in_range(uploading_frames, 2, 12);
}

TEST(transforms_mirror_turn_and_stand_upright_with_y_down) {
    start((vat_play_desc){STILL});
    assert_ok(vat_set_scale(crowd, instance, -2, 1, 1));
    assert_ok(vat_set_angle(crowd, instance, (float)M_PI_2));
    assert_ok(vat_set_position(crowd, instance, 5, 7, 0));
    assert_near(x_at(0), 5 - 4, 0.02);
    assert_near(corner_of(0)[1], 7 - 2 * 37, 0.02);
    start_with(&character, (vat_crowd_desc){.y_down = true}, (vat_play_desc){STILL});
    assert_near(x_at(0), 33, 0.02);
    assert_near(corner_of(0)[1], -4, 0.02);
}

static void creep(const test_moment *at) {
    test_record_square(at->recorder, 1, 4000 + (float)at->time / 2, 0, 4, NULL);
    test_record_square(at->recorder, 2, 0, 0, 4, NULL);
}

// Half precision would be out by whole units here.
TEST(tiny_motion_shows_within_large_bounds) {
    start_with(&(test_character){.squares = 2, .pose = creep}, (vat_crowd_desc){0},
               (vat_play_desc){0});
    for (int i = 0; i < 5; i++)
        assert_near(x_at(i / 5.0), 4000 + i / 10.0, 0.04);
}

static void add_strip(vat_recorder *recorder, void *user) {
    int count = *(int *)user;
    uint32_t *indices = test_memory(3 * (size_t)count * sizeof *indices);
    float *uvs = test_memory(2 * (size_t)count * sizeof *uvs);
    for (int i = 0; i < 3 * (count - 2); i++)
        indices[i] = (uint32_t)(i / 3 + i % 3);
    vat_add_part(recorder, &(vat_part_desc){"strip", count, 3 * (count - 2), indices, uvs});
    free(indices);
    free(uvs);
}

static void pose_strip(const test_moment *at) {
    int count = *(int *)at->user;
    float(*positions)[2] = test_memory((size_t)count * sizeof *positions);
    for (int i = 0; i < count; i++) {
        positions[i][0] = (float)(i % 256) + (float)at->time * 10;
        positions[i][1] = floorf((float)i / 256);
    }
    vat_record_part(at->recorder, &(vat_part_pose){1, positions[0]});
    free(positions);
}

// Around the width of the textures, and the index at which WebGL2 restarts primitives.
TEST(dense_meshes_wrap_and_keep_every_vertex) {
    static const int counts[] = {2047, 2048, 2049, 65535, 65536};
    rig_use_context((vat_desc){.max_texture_size = 2048});
    for (int i = 0; i < 2 * TEST_COUNT(counts); i++) {
        int count = counts[i / 2];
        start_with(&(test_character){{.encoding = i % 2 ? VAT_ENCODING_SPLIT : VAT_ENCODING_PACKED,
                                      .fps = 20},
                                     add_strip,
                                     .clips = {{"a", 0.1}},
                                     pose_strip,
                                     &count},
                   (vat_crowd_desc){0}, (vat_play_desc){0});
        x_at(0.075);
        assert_int_equal(spy.corner_count, 3 * (count - 2));
        int64_t sum = 0; // of the vertices' numbers, as their positions tell them
        for (const spy_corner *at = spy.corners; at < spy.corners + spy.corner_count; at++) {
            assert_near(at->position[0] - floorf(at->position[0]), 0.75, 0.01);
            sum += (long)at->position[0] + 256 * lroundf(at->position[1]);
        }
        assert_int_equal(sum, INT64_C(3) * (count - 2) * (count - 1) / 2);
    }
}

static void pose_marker(const test_moment *at) {
    float x = at->clip ? 50 - 20 * (float)at->time : (float)arc(at->time), y = at->clip ? 30.0f : 0;
    test_record_square(at->recorder, 1, x, y, 4, NULL);
    vat_record_socket(at->recorder, 2, (float[16]){1, [5] = 1, [10] = 1, [12] = x, y, 0, 1});
}

static void add_marker(vat_recorder *recorder, void *user) {
    (void)user;
    test_add_square(recorder, NULL);
    vat_add_socket(recorder, &(vat_socket_desc){"marker"});
}

TEST(a_socket_agrees_with_a_drawn_marker) {
    start_with(
        &(test_character){{.fps = FPS}, add_marker, .clips = {{"a", 1}, {"b", 0.7}}, pose_marker},
        (vat_crowd_desc){.fades = true}, (vat_play_desc){0});
    assert_ok(vat_set_position(crowd, instance, 11, -5, 0));
    assert_ok(vat_set_scale(crowd, instance, 2, 3, 1));
    assert_ok(vat_set_angle(crowd, instance, 0.3f));
    for (int tick = 0; tick < 60; tick++) {
        float matrix[16];
        if (tick % 20 == 5)
            assert_ok(vat_play(crowd, instance,
                               &(vat_play_desc){.clip = (tick / 20 + 1) % 2, .fade = 0.5f}));
        assert_ok(vat_set_frame_step(crowd, instance, tick < 40 ? 1 : 2));
        x_at(tick * 0.037);
        assert_ok(vat_get_socket(crowd, instance, 0, matrix));
        assert_near(matrix[12], corner_of(0)[0], 0.05);
        assert_near(matrix[13], corner_of(0)[1], 0.05);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(on_and_between_frames_in_both_encodings),
        RIG_TEST(the_last_interval_leads_to_the_end_and_not_into_the_next_clip),
        RIG_TEST(a_short_last_interval_keeps_its_length),
        RIG_TEST(swaps_and_steps_show_nothing_in_between),
        RIG_TEST(a_frame_step_shows_fewer_poses_at_the_same_speed),
        RIG_TEST(the_automatic_step_follows_the_size_on_screen),
        RIG_TEST(clips_of_no_length_or_one_frame_play),
        RIG_TEST(speed_pause_seek_and_reverse_never_jump),
        RIG_TEST(the_phase_holds_for_a_month),
        RIG_TEST(a_fade_mixes_two_playing_clips),
        RIG_TEST(a_part_of_one_clip_only_fades_by_its_alpha),
        RIG_TEST(a_part_of_one_clip_only_follows_its_anchor),
        RIG_TEST(poses_hold_while_the_clock_is_rebased),
        RIG_TEST(transforms_mirror_turn_and_stand_upright_with_y_down),
        RIG_TEST(tiny_motion_shows_within_large_bounds),
        RIG_TEST(dense_meshes_wrap_and_keep_every_vertex),
        RIG_TEST(a_socket_agrees_with_a_drawn_marker),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
