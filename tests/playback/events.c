// Events and queued clips.
#include "stage.h"

#define assert_events(time, expected) assert_string_equal(stage_events_until(time), expected)

static vat_instance listen(vat_play_desc play) {
    return stage_spawn((vat_spawn_desc){.play = play, .events = ALL_EVENTS});
}

TEST(each_comes_once_a_pass_whatever_the_step) {
    listen((vat_play_desc){WALK});
    assert_events(0, "step@0 ");
    assert_events(0, "");
    assert_events(1, "step@0.5 step@1 loop@1 step@1 ");
    assert_events(4.5, "step@1.5 step@2 loop@2 step@2 step@2.5 step@3 loop@3 step@3 step@3.5 "
                       "step@4 loop@4 step@4 step@4.5 ");
    assert_events(4.5, "");
}

TEST(they_are_off_until_asked_for_by_kind) {
    vat_instance instance = stage_spawn((vat_spawn_desc){0});
    assert_events(1.25, "");
    assert_ok(vat_set_events(stage.crowd, instance, VAT_EVENT_LOOP));
    assert_events(2.25, "loop@2 ");
    assert_ok(vat_set_events(stage.crowd, instance, VAT_EVENT_KEY));
    assert_events(2.75, "step@2.5 ");
    assert_int_equal(vat_set_events(stage.crowd, instance, 8), VAT_ERROR_ARGUMENT);
}

TEST(an_event_has_its_values_and_its_instance) {
    vat_instance instance =
        stage_spawn((vat_spawn_desc){.play.clip = HIT, .events = VAT_EVENT_KEY, .user = 77});
    assert_events(0.3, "strike@0.25 ");
    assert_ok(vat_remove(stage.crowd, instance));
    const vat_event_info *event = vat_get_event(stage.crowd, 0);
    assert_int_equal(event->instance.id, instance.id);
    assert_int_equal(event->user, 77);
    assert_int_equal(event->clip, HIT);
    assert_int_equal(event->event, vat_find_event(stage.model, "strike"));
    assert_true(event->integer == -12 && event->number == 1.5f && event->volume == 0.5f &&
                event->balance == -1);
    assert_string_equal(event->text, "fire \"\xE7\x81\xAB\"");
    assert_string_equal(event->audio, "hit.ogg");
    assert_events(9, "");
}

TEST(speed_is_applied_once) {
    static const float speeds[] = {0.2f, 2, 8, -2};
    for (int i = 0; i < TEST_COUNT(speeds); i++)
        stage_spawn((vat_spawn_desc){.play = {REST, .once = true, .speed = speeds[i]},
                                     .events = ALL_EVENTS});
    assert_events(99, "finish@0.25 finish@1 finish@1 finish@10 ");
}

TEST(backwards_they_come_in_reverse) {
    listen((vat_play_desc){WALK, .once = true, .speed = -0.5f});
    assert_events(9, "step@0 step@1 step@2 finish@2 ");
}

TEST(a_clip_of_no_length_finishes_at_once_and_never_loops) {
    vat_instance once = listen((vat_play_desc){STILL, .once = true});
    listen((vat_play_desc){STILL});
    assert_events(5, "step@0 finish@0 step@0 ");
    assert_true(stage_info(once)->finished);
    assert_events(6, "");
}

TEST(a_seek_or_a_rewind_doubles_none) {
    vat_instance instance = listen((vat_play_desc){WALK});
    assert_events(0.25, "step@0 ");
    assert_ok(vat_seek(stage.crowd, instance, 0.5));
    assert_events(0.25, "step@0.25 ");
    assert_ok(vat_seek(stage.crowd, instance, 0.5));
    assert_events(0.5, "");
    assert_events(0, "");
    assert_near(stage_info(instance)->time, 0.25, 0);
    assert_events(0.75, "step@0.75 loop@0.75 step@0.75 ");
}

TEST(after_a_rewind_a_queued_clip_starts_at_the_next_loop_with_events_or_without) {
    for (int i = 0; i < 4; i++) {
        bool queues_first = i / 2;
        stage.crowd = vat_create_crowd(stage.vat, NULL);
        vat_instance instance = stage_spawn((vat_spawn_desc){.events = i % 2 ? ALL_EVENTS : 0});
        assert_ok(vat_set_time(stage.crowd, 100.5));
        if (queues_first)
            assert_ok(vat_queue(stage.crowd, instance, &(vat_play_desc){REST}));
        assert_ok(vat_set_time(stage.crowd, 0.25));
        if (!queues_first)
            assert_ok(vat_queue(stage.crowd, instance, &(vat_play_desc){REST}));
        assert_events(0.75, "");
        assert_int_equal(stage_info(instance)->clip, WALK);
        assert_ok(vat_set_time(stage.crowd, 1.25));
        assert_int_equal(stage_info(instance)->clip, REST);
        assert_near(stage_info(instance)->time, 0.25, 0);
    }
}

TEST(after_a_rewind_a_queued_clip_waits_for_an_end_that_was_passed_before) {
    vat_instance instance = listen((vat_play_desc){HIT, .once = true});
    assert_events(9, "strike@0.25 finish@0.5 ");
    assert_events(0.125, "");
    assert_ok(vat_queue(stage.crowd, instance, &(vat_play_desc){REST}));
    assert_int_equal(stage_info(instance)->clip, HIT);
    assert_events(0.75, "");
    assert_int_equal(stage_info(instance)->clip, REST);
    assert_near(stage_info(instance)->time, 0.25, 0);
}

TEST(after_a_rewind_a_seek_brings_the_events_back_as_a_play_does) {
    static const char *const expected[] = {"strike@0.375 finish@0.625 ", "strike@0.25 finish@0.5 "};
    for (int i = 0; i < 4; i++) {
        double time = i % 2 * 0.125; // the second is where the rewind has put the clip
        stage.crowd = vat_create_crowd(stage.vat, NULL);
        vat_instance instance = listen((vat_play_desc){HIT, .once = true});
        assert_events(9, "strike@0.25 finish@0.5 ");
        assert_events(0.125, "");
        assert_ok(i / 2 ? vat_seek(stage.crowd, instance, time)
                        : vat_play(stage.crowd, instance,
                                   &(vat_play_desc){HIT, .once = true, .time = time}));
        assert_events(1, expected[i % 2]);
    }
}

TEST(in_a_fade_only_the_new_clip_reports_even_when_hidden) {
    vat_instance instance = listen((vat_play_desc){WALK});
    assert_events(0.375, "step@0 ");
    assert_ok(vat_play(stage.crowd, instance, &(vat_play_desc){HIT, .once = true, .fade = 0.5f}));
    assert_ok(vat_set_hidden(stage.crowd, instance, true));
    assert_events(0.5, "");
    assert_near(stage_info(instance)->fade, 0.25, 1e-6);
    assert_events(3, "strike@0.625 finish@0.875 ");
}

TEST(a_queued_clip_starts_on_time_however_long_the_frame) {
    vat_instance instance = listen((vat_play_desc){HIT, .once = true});
    assert_ok(vat_queue(stage.crowd, instance, &(vat_play_desc){REST, .fade = 4}));
    assert_int_equal(stage_info(instance)->queued_clip, REST);
    assert_events(3.5, "strike@0.25 finish@0.5 loop@2.5 ");
    const vat_instance_info *info = stage_info(instance);
    assert_true(info->clip == REST && info->queued_clip == -1);
    assert_near(info->time, 1, 0);
    assert_near(info->fade, 0.75, 1e-6);
}

TEST(past_the_limit_they_wait_for_the_next_call) {
    stage.crowd = vat_create_crowd(stage.vat, &(vat_crowd_desc){.max_events = 3});
    listen((vat_play_desc){REST});
    assert_int_equal(vat_set_time(stage.crowd, 10), VAT_ERROR_LIMIT);
    assert_near(vat_get_event(stage.crowd, 2)->time, 6, 0);
    assert_events(10, "loop@8 loop@10 ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(each_comes_once_a_pass_whatever_the_step),
        STAGE_TEST(they_are_off_until_asked_for_by_kind),
        STAGE_TEST(an_event_has_its_values_and_its_instance),
        STAGE_TEST(speed_is_applied_once),
        STAGE_TEST(backwards_they_come_in_reverse),
        STAGE_TEST(a_clip_of_no_length_finishes_at_once_and_never_loops),
        STAGE_TEST(a_seek_or_a_rewind_doubles_none),
        STAGE_TEST(after_a_rewind_a_queued_clip_starts_at_the_next_loop_with_events_or_without),
        STAGE_TEST(after_a_rewind_a_queued_clip_waits_for_an_end_that_was_passed_before),
        STAGE_TEST(after_a_rewind_a_seek_brings_the_events_back_as_a_play_does),
        STAGE_TEST(in_a_fade_only_the_new_clip_reports_even_when_hidden),
        STAGE_TEST(a_queued_clip_starts_on_time_however_long_the_frame),
        STAGE_TEST(past_the_limit_they_wait_for_the_next_call),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
