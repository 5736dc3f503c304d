// Times that no double holds exactly: steps of 1/60 s, and clips of 0.4 and 1/3 s. A clip's end
// may then fall on either side of a frame, but the events, the queue and vat_instance_info must
// all put it on the same side.
#include "stage.h"

#include <math.h>

enum {
    SEEDS = 400,
    CALLS = 500,
};

static const double durations[] = {0.4, 1.0 / 3, 0.1, 0.7, 1.1};
static const float speeds[] = {1, 1, 2, 0.5f, 1.5f, -1, -2, 0.8f};

static void pose(const test_moment *at) {
    test_record_square(at->recorder, 1, 0, 0, 10, NULL);
}

static void load_decimal_clips(void) {
    static const char *const names[] = {"a", "b", "c", "d", "e"};
    test_character character = {.pose = pose};
    for (int i = 0; i < TEST_COUNT(durations); i++)
        character.clips[i] = (vat_clip_desc){names[i], durations[i]};
    stage.model = vat_create_model(stage.vat, test_bake_asset(&character), NULL);
}

static void renew_crowd(double time) {
    vat_destroy_crowd(stage.crowd);
    stage.crowd = vat_create_crowd(stage.vat, &(vat_crowd_desc){.time = time, .fades = true});
}

static int count_events(vat_event_kind kind) {
    int count = 0;
    const vat_event_info *event;
    for (int i = 0; (event = vat_get_event(stage.crowd, i)); i++)
        count += event->kind == kind;
    return count;
}

// Moves the clock on by `step`, to `time`. The instance is the only one that reports events.
static void check_step(vat_instance instance, double time, double step) {
    const vat_instance_info before = *stage_info(instance);
    assert_ok(vat_set_time(stage.crowd, time));
    const vat_instance_info after = *stage_info(instance);
    int finishes = count_events(VAT_EVENT_FINISH), loops = count_events(VAT_EVENT_LOOP);
    if (before.queued_clip >= 0) {
        assert_int_equal(after.queued_clip<0, finishes + loops> 0);
        assert_false(after.finished && after.queued_clip >= 0);
        return;
    }
    double duration = durations[before.clip];
    double unwrapped = before.time + (before.paused ? 0 : step * before.speed);
    if (!before.once) {
        // Played backwards, a clip that stands on its seam reads 0 and is about to read its end.
        bool backward = before.speed < 0;
        int seams = backward * ((after.time == 0) - (before.time == 0));
        assert_near(after.time + (backward ? seams - loops : loops) * duration, unwrapped, 1e-6);
    } else if (!before.finished) {
        assert_int_equal(after.finished, finishes);
        assert_near(after.time, fmax(0, fmin(unwrapped, duration)), 1e-6);
    } else {
        assert_true(after.finished);
    }
}

static void play_from_every_frame(bool once) {
    load_decimal_clips();
    for (int clip = 0; clip < TEST_COUNT(durations); clip++)
        for (int speed = 1; speed < TEST_COUNT(speeds); speed++)
            for (int first = 0; first < 60; first++) {
                renew_crowd(first / 60.0);
                vat_instance instance = stage_spawn((vat_spawn_desc){
                    .play = {clip, once, .speed = speeds[speed]}, .events = ALL_EVENTS});
                for (int frame = first + 1; frame < first + 150; frame++)
                    check_step(instance, frame / 60.0, 1 / 60.0);
                assert_int_equal(stage_info(instance)->finished, once);
            }
}

TEST(finish_comes_in_the_frame_when_the_clip_is_first_finished) {
    play_from_every_frame(true);
}

TEST(loop_comes_in_the_frame_when_the_clips_time_wraps) {
    play_from_every_frame(false);
}

static vat_play_desc any_play(test_random *random) {
    vat_play_desc play = {.clip = test_random_below(random, TEST_COUNT(durations))};
    play.once = test_random_below(random, 2);
    play.speed = speeds[test_random_below(random, TEST_COUNT(speeds))];
    play.fade = (float)test_random_below(random, 2) * 0.2f;
    return play;
}

static void change(vat_instance instance, test_random random) {
    vat_play_desc play = any_play(&random);
    switch (test_random_below(&random, 5)) {
    case 0:
        assert_ok(vat_play(stage.crowd, instance, &play));
        break;
    case 1:
        assert_ok(vat_queue(stage.crowd, instance, &play));
        break;
    case 2:
        assert_ok(vat_seek(stage.crowd, instance, test_random_below(&random, 6) / 60.0));
        break;
    case 3:
        assert_ok(vat_set_paused(stage.crowd, instance, test_random_below(&random, 4) == 0));
        break;
    default:
        assert_ok(vat_set_speed(stage.crowd, instance,
                                copysignf(play.speed, stage_info(instance)->speed)));
    }
}

static void assert_twins(const vat_instance twins[2]) {
    const vat_instance_info first = *stage_info(twins[0]), *second = stage_info(twins[1]);
    assert_int_equal(first.clip, second->clip);
    assert_int_equal(first.queued_clip, second->queued_clip);
    assert_int_equal(first.finished, second->finished);
    assert_near(first.time, second->time, 1e-6);
}

// Only the first twin reports events, which must make no difference to what it plays.
static void make_random_calls(bool rewinds) {
    load_decimal_clips();
    for (int seed = 0; seed < SEEDS; seed++) {
        test_random random = {(uint64_t)seed};
        int frame = seed % 2 ? 0 : 6000;
        renew_crowd(frame / 60.0);
        const vat_instance twins[] = {stage_spawn((vat_spawn_desc){.events = ALL_EVENTS}),
                                      stage_spawn((vat_spawn_desc){0})};
        for (int call = 0; call < CALLS; call++) {
            int choice = test_random_below(&random, 16);
            test_random same = {test_random_bits(&random)};
            int frames = choice == 2 ? 1 + test_random_below(&random, 90) : 1;
            if (choice < 2) {
                change(twins[0], same);
                change(twins[1], same);
            } else if (rewinds) {
                frame += choice == 2 && call % 2 ? -frames : frames;
                assert_ok(vat_set_time(stage.crowd, frame / 60.0));
            } else {
                check_step(twins[0], (frame += frames) / 60.0, frames / 60.0);
            }
            assert_twins(twins);
        }
    }
}

TEST(random_calls_keep_events_and_times_in_step) {
    make_random_calls(false);
}

TEST(random_calls_and_rewinds_play_the_same_with_events_or_without) {
    make_random_calls(true);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(finish_comes_in_the_frame_when_the_clip_is_first_finished),
        STAGE_TEST(loop_comes_in_the_frame_when_the_clips_time_wraps),
        STAGE_TEST(random_calls_keep_events_and_times_in_step),
        STAGE_TEST(random_calls_and_rewinds_play_the_same_with_events_or_without),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
