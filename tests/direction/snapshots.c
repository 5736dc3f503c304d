// What a restore refuses, and what it does with other bakes. replay.c checks that it is exact.
#include "seal.h"
#include "troupe.h"

#include <stdlib.h>
#include <string.h>

static troupe t;
static vat_crowd *crowd;
static saved busy, present; // an earlier state of the crowd, and the one that it is in

static int set_up(void **state) {
    (void)state;
    troupe_open(&t, ARM_2D);
    crowd = troupe_crowd(&t, VAT_ORDER_Y, false);
    troupe_play(&t, crowd, 7, 300);
    busy = troupe_save(crowd);
    troupe_play(&t, crowd, 8, 50);
    present = troupe_save(crowd);
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    free(busy.bytes);
    free(present.bytes);
    troupe_close(&t);
    return 0;
}

static void assert_state(vat_crowd *of, saved expected) {
    saved s = troupe_save(of);
    assert_int_equal(s.size, expected.size);
    assert_int_equal(memcmp(s.bytes, expected.bytes, s.size), 0);
    free(s.bytes);
}

static void assert_refused(vat_crowd *into, saved s, vat_result code, const char *piece) {
    saved before = troupe_save(into);
    assert_int_equal(vat_restore_crowd(into, s.bytes, s.size), code);
    assert_error(vat_last_error(t.vat), code, piece);
    assert_state(into, before);
    free(before.bytes);
}

TEST(a_short_buffer_gets_the_size_and_is_not_overrun) {
    for (size_t room = 1; room < present.size; room += 1 + room / 4) {
        uint8_t *buffer = test_memory(present.size);
        assert_int_equal(vat_save_crowd(crowd, buffer, room), present.size);
        for (size_t i = room; i < present.size; i++)
            assert_int_equal(buffer[i], 0);
        free(buffer);
    }
}

TEST(damage_is_refused_and_changes_nothing) {
    for (size_t at = 0; at < busy.size; at += 1 + at / 64) {
        assert_refused(crowd, (saved){busy.bytes, at}, VAT_ERROR_FORMAT, "snapshot");
        busy.bytes[at] ^= 16;
        assert_refused(crowd, busy, VAT_ERROR_FORMAT, "snapshot");
        busy.bytes[at] ^= 16;
    }
    busy.bytes[16] = 2;
    seal_snapshot(busy.bytes, busy.size);
    assert_refused(crowd, busy, VAT_ERROR_UNSUPPORTED, "version 2");
}

TEST(altered_bytes_with_a_sound_checksum_are_refused_or_play) {
    test_random random = {3};
    int refusals = 0;
    for (int i = 0; i < 1000; i++) {
        uint8_t *byte = &busy.bytes[20 + test_random_below(&random, (int)busy.size - 24)],
                was = *byte;
        *byte = (uint8_t)(i % 2 ? was + 1u : test_random_bits(&random));
        seal_snapshot(busy.bytes, busy.size);
        if (vat_restore_crowd(crowd, busy.bytes, busy.size)) {
            refusals++;
            assert_state(crowd, present);
        } else {
            troupe_digest(crowd);
            troupe_play(&t, crowd, (uint64_t)i, 10);
            assert_ok(vat_restore_crowd(crowd, present.bytes, present.size));
        }
        *byte = was;
    }
    assert_in_range(refusals, 20, 980);
}

TEST(a_lack_of_memory_changes_nothing) {
    vat_result result = VAT_ERROR_MEMORY;
    for (long request = 1; result; request++) {
        vat_crowd *other = troupe_crowd(&t, VAT_ORDER_Y, false);
        vat_spawn(other, &(vat_spawn_desc){t.models[0]});
        saved before = troupe_save(other);
        t.heap.fail_at = t.heap.requests + request;
        result = vat_restore_crowd(other, busy.bytes, busy.size);
        t.heap.fail_at = 0;
        assert_true(result == VAT_ERROR_MEMORY || (result == VAT_OK && request > 3));
        assert_state(other, result ? before : busy);
        free(before.bytes);
        vat_destroy_crowd(other);
    }
}

static vat_crowd *crowd_with(vat_crowd_desc desc, vat_model *model) {
    vat_crowd *made = vat_create_crowd(t.vat, &desc);
    assert_ok(vat_add_model(made, model));
    return made;
}

TEST(a_large_crowd_rolls_back_without_allocating) {
    vat_crowd *from = crowd_with((vat_crowd_desc){.fades = true}, t.models[1]);
    vat_crowd *to = crowd_with((vat_crowd_desc){.fades = true}, t.models[1]);
    for (int i = 0; i < 20000; i++)
        vat_play(from, vat_spawn(from, &(vat_spawn_desc){t.models[1], .events = ALL_EVENTS}),
                 &(vat_play_desc){HIT, .fade = 1});
    saved s = troupe_save(from);
    assert_ok(vat_restore_crowd(to, s.bytes, s.size));
    assert_state(to, s);
    long requests = t.heap.requests;
    assert_ok(vat_restore_crowd(to, s.bytes, s.size));
    assert_state(to, s);
    assert_int_equal(t.heap.requests, requests);
    free(s.bytes);
}

TEST(what_is_missing_is_named) {
    const vat_crowd_desc fading = {.fades = true};
    vat_crowd *from = crowd_with(fading, t.models[1]);
    vat_instance one = vat_spawn(from, &(vat_spawn_desc){t.models[1]});
    const vat_state_desc only = {"only", "walk"};
    assert_ok(vat_set_graph(
        from, one, vat_add_graph(from, &(vat_graph_desc){t.models[1], .states = &only, 1})));
    assert_ok(vat_play(from, one, &(vat_play_desc){HIT, .fade = 1}));
    saved s = troupe_save(from);
    assert_refused(vat_create_crowd(t.vat, &fading), s, VAT_ERROR_NOT_FOUND, "model 0");
    assert_refused(crowd_with(fading, t.models[2]), s, VAT_ERROR_NOT_FOUND, "model 0");
    assert_refused(crowd_with(fading, t.models[1]), s, VAT_ERROR_NOT_FOUND, "graph 1");
    assert_refused(crowd_with((vat_crowd_desc){0}, t.models[1]), s, VAT_ERROR_ARGUMENT, "`fades`");
    assert_refused(crowd_with((vat_crowd_desc){.y_down = true}, t.models[1]), s, VAT_ERROR_ARGUMENT,
                   "y up");
    free(s.bytes);
}

TEST(another_bake_keeps_clips_by_name_and_their_phases) {
    stage.crowd = crowd_with((vat_crowd_desc){0}, t.models[1]);
    vat_instance one =
        stage_spawn((vat_spawn_desc){t.models[1], 1, {HIT, .time = 0.125}, .events = ALL_EVENTS});
    assert_ok(vat_queue(stage.crowd, one, &(vat_play_desc){WALK}));
    saved s = troupe_save(stage.crowd);
    test_character other = stage_character;
    other.clips[WALK] = stage_character.clips[HIT];
    other.clips[WALK].duration = 2;
    other.clips[HIT] = stage_character.clips[WALK];
    stage.crowd =
        crowd_with((vat_crowd_desc){0}, vat_create_model(t.vat, test_bake_asset(&other), NULL));
    assert_ok(vat_restore_crowd(stage.crowd, s.bytes, s.size));
    const vat_instance_info *info = stage_info(one);
    assert_true(info->clip == WALK && info->queued_clip == HIT && info->skin == 1 &&
                info->time == 0.5);
    assert_string_equal(stage_events_until(1.75), "loop@1.5 step@1.5 ");
    other.clips[WALK].name = "smite";
    assert_refused(
        crowd_with((vat_crowd_desc){0}, vat_create_model(t.vat, test_bake_asset(&other), NULL)), s,
        VAT_ERROR_NOT_FOUND, "clip \"hit\"");
    free(s.bytes);
}

// The two arms have the same motion, baked in two ways.
TEST(another_bake_keeps_blends_and_layers) {
    static troupe other;
    troupe_open(&other, ARM_BONES_2D);
    vat_crowd *into = troupe_crowd(&other, VAT_ORDER_Y, false);
    for (uint64_t seed = 0; seed < 40; seed++) {
        troupe_play(&t, crowd, seed, 40);
        saved s = troupe_save(crowd);
        assert_ok(vat_restore_crowd(into, s.bytes, s.size));
        free(s.bytes);
        vat_instance one;
        for (int place = 0; (one = vat_get_instance_at(crowd, place)).id; place++)
            for (int layer = 0; layer < VAT_MAX_LAYERS; layer++) {
                const vat_layer_info *was = vat_get_layer_info(crowd, one, layer);
                const vat_layer_info *is = vat_get_layer_info(into, one, layer);
                assert_true(was ? is && is->clip == was->clip && is->space.id == was->space.id
                                : !is);
                assert_near(was ? is->phase - was->phase : 0, 0, 1e-9);
            }
        troupe_digest(into);
    }
    troupe_close(&other);
}

TEST(models_that_differ_only_in_their_pictures_are_told_apart) {
    const uint8_t colors[2][4] = {{255, 0, 0, 255}, {0, 255, 0, 255}};
    vat_model *models[2];
    for (int i = 0; i < 2; i++)
        models[i] = vat_create_model(
            t.vat, vat_create_sprite(&(vat_sprite_desc){colors[i], 1, 1}, NULL), NULL);
    vat_crowd *from = crowd_with((vat_crowd_desc){0}, models[0]);
    vat_crowd *into = crowd_with((vat_crowd_desc){0}, models[1]);
    vat_instance one = vat_spawn(from, &(vat_spawn_desc){models[0]});
    saved s = troupe_save(from);
    assert_ok(vat_restore_crowd(into, s.bytes, s.size)); // as after new art
    assert_ptr_equal(vat_get_instance_info(into, one)->model, models[1]);
    assert_ok(vat_add_model(into, models[0]));
    assert_ok(vat_restore_crowd(into, s.bytes, s.size));
    assert_ptr_equal(vat_get_instance_info(into, one)->model, models[0]);
    free(s.bytes);
}

static vat_graph open_graph(const vat_state_desc *states, int state_count,
                            vat_transition_desc transition, int max_events) {
    const vat_parameter_desc parameter = {"calm", 1};
    stage.crowd =
        crowd_with((vat_crowd_desc){.fades = true, .max_events = max_events}, t.models[0]);
    assert_ok(vat_enable_mixing(stage.crowd));
    return vat_add_graph(stage.crowd, &(vat_graph_desc){t.models[0], &parameter, 1, states,
                                                        state_count, &transition, 1});
}

static const vat_state_desc growing[] = {{"a", "rest"}, {"b", "wave"}, {"c", "wave", .layer = 1}};

TEST(what_a_graph_has_gained_starts_at_the_restore_and_not_in_the_past) {
    vat_graph old =
        open_graph(growing, 2, (vat_transition_desc){"a", "b", {{"calm", VAT_IS_EQUAL}}}, 0);
    vat_instance one = stage_spawn((vat_spawn_desc){t.models[0]});
    assert_ok(vat_set_graph(stage.crowd, one, old));
    vat_set_time(stage.crowd, 100.25);
    saved s = troupe_save(stage.crowd);
    const vat_transition_desc gained[] = {{"a", "b", {{"calm", VAT_IS_EQUAL}}},
                                          {"a", "b", {{"calm"}}},
                                          {"a", "b", .exit_time = 0.375f}};
    const double times[] = {0.25, 0.25, 0.125};
    for (int i = 0; i < 3; i++) {
        open_graph(growing, i == 0 ? 3 : 2, gained[i], 0);
        assert_ok(vat_restore_crowd(stage.crowd, s.bytes, s.size));
        vat_set_time(stage.crowd, 100.5);
        const vat_layer_info *info = vat_get_layer_info(stage.crowd, one, i == 0);
        assert_int_equal(info->clip, ARM_WAVE);
        assert_near(info->time, times[i], 0);
        vat_destroy_crowd(stage.crowd);
    }
    free(s.bytes);
}

TEST(exits_that_wait_for_room_keep_their_times) {
    vat_graph graph =
        open_graph(growing + 1, 1, (vat_transition_desc){"b", "b", .exit_time = 0.75f}, 1);
    vat_instance one = stage_spawn((vat_spawn_desc){t.models[0]});
    vat_instance other = stage_spawn((vat_spawn_desc){t.models[0]});
    assert_ok(vat_set_graph(stage.crowd, one, graph));
    assert_ok(vat_set_graph(stage.crowd, other, graph));
    assert_int_equal(vat_set_time(stage.crowd, 1.25), VAT_ERROR_LIMIT);
    saved s = troupe_save(stage.crowd);
    assert_ok(vat_restore_crowd(stage.crowd, s.bytes, s.size));
    assert_ok(vat_set_time(stage.crowd, 1.25));
    assert_near(stage_info(other)->time, 0.5, 0);
    free(s.bytes);
}

TEST(many_outfits_are_each_kept) {
    vat_crowd *dressed = crowd_with((vat_crowd_desc){.outfits = true}, t.models[2]);
    const char *group = vat_get_asset_info(vat_get_asset(t.models[2]))->group_names[0];
    for (int i = 0; i < 600; i++) {
        vat_instance one = vat_spawn(dressed, &(vat_spawn_desc){t.models[2]});
        assert_ok(vat_set_group_color(dressed, one, group, (float)(i % 200) / 255,
                                      (float)(i % 400 < 200), 0));
    }
    uint64_t digest = troupe_digest(dressed);
    saved s = troupe_save(dressed);
    assert_ok(vat_remove(dressed, vat_get_instance_at(dressed, 300)));
    assert_ok(vat_restore_crowd(dressed, s.bytes, s.size));
    assert_true(troupe_digest(dressed) == digest);
    free(s.bytes);
}

#define SNAPSHOT_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        SNAPSHOT_TEST(a_short_buffer_gets_the_size_and_is_not_overrun),
        SNAPSHOT_TEST(damage_is_refused_and_changes_nothing),
        SNAPSHOT_TEST(altered_bytes_with_a_sound_checksum_are_refused_or_play),
        SNAPSHOT_TEST(a_lack_of_memory_changes_nothing),
        SNAPSHOT_TEST(a_large_crowd_rolls_back_without_allocating),
        SNAPSHOT_TEST(what_is_missing_is_named),
        SNAPSHOT_TEST(another_bake_keeps_clips_by_name_and_their_phases),
        SNAPSHOT_TEST(another_bake_keeps_blends_and_layers),
        SNAPSHOT_TEST(models_that_differ_only_in_their_pictures_are_told_apart),
        SNAPSHOT_TEST(what_a_graph_has_gained_starts_at_the_restore_and_not_in_the_past),
        SNAPSHOT_TEST(exits_that_wait_for_room_keep_their_times),
        SNAPSHOT_TEST(many_outfits_are_each_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
