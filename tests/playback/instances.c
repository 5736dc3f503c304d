// Handles, refusals, bulk updates, and replacing a model.
#include "stage.h"

#include <math.h>
#include <string.h>

TEST(a_stale_handle_is_refused_even_once_its_slot_is_reused) {
    vat_crowd *crowd = stage.crowd;
    vat_instance stale = stage_spawn((vat_spawn_desc){0});
    assert_ok(vat_remove(crowd, stale));
    vat_instance heir = stage_spawn((vat_spawn_desc){.position = {5}});
    vat_instance foreign =
        vat_spawn(vat_create_crowd(stage.vat, NULL), &(vat_spawn_desc){stage.model});
    const vat_instance handles[] = {stale, foreign, {0}, {UINT64_MAX}};
    for (const vat_instance *h = handles; h < handles + TEST_COUNT(handles); h++) {
        const vat_result results[] = {vat_remove(crowd, *h),
                                      vat_play(crowd, *h, NULL),
                                      vat_queue(crowd, *h, NULL),
                                      vat_seek(crowd, *h, 0),
                                      vat_set_speed(crowd, *h, 1),
                                      vat_set_paused(crowd, *h, true),
                                      vat_set_position(crowd, *h, 0, 0, 0),
                                      vat_set_tint(crowd, *h, 0, 0, 0, 0),
                                      vat_set_value(crowd, *h, 0),
                                      vat_set_skin(crowd, *h, 0),
                                      vat_set_hidden(crowd, *h, true),
                                      vat_set_frame_step(crowd, *h, 2),
                                      vat_set_events(crowd, *h, 0),
                                      vat_get_socket(crowd, *h, 0, (float[16]){0})};
        for (int i = 0; i < TEST_COUNT(results); i++)
            assert_int_equal(results[i], VAT_ERROR_STALE);
        assert_false(vat_is_alive(crowd, *h));
        assert_null(vat_get_instance_info(crowd, *h));
    }
    assert_near(stage_info(heir)->position[0], 5, 0);
}

TEST(a_handle_of_a_destroyed_crowd_is_stale_in_every_later_one) {
    vat_instance handles[20][8];
    for (int crowd = 0; crowd < TEST_COUNT(handles); crowd++) {
        vat_destroy_crowd(stage.crowd);
        stage.crowd = vat_create_crowd(stage.vat, NULL);
        for (int i = 0; i < TEST_COUNT(*handles); i++) {
            handles[crowd][i] = stage_spawn((vat_spawn_desc){0});
            for (int old = 0; old < crowd * TEST_COUNT(*handles); old++)
                assert_false(vat_is_alive(stage.crowd, handles[old / 8][old % 8]));
            if (i % 3)
                assert_ok(vat_remove(stage.crowd, handles[crowd][i]));
        }
    }
}

TEST(a_refused_call_changes_nothing) {
    vat_crowd *crowd = stage.crowd;
    vat_instance it =
        stage_spawn((vat_spawn_desc){.skin = 1, .play = {HIT, .time = 0.1}, .position = {1, 2, 3}});
    vat_instance_info before;
    memcpy(&before, stage_info(it), sizeof before);
    const vat_result wrong[] = {vat_set_time(crowd, NAN),
                                vat_set_time(crowd, INFINITY),
                                vat_seek(crowd, it, NAN),
                                vat_set_speed(crowd, it, NAN),
                                vat_set_speed(crowd, it, 1001),
                                vat_set_position(crowd, it, 9, 9, NAN),
                                vat_set_scale(crowd, it, INFINITY, 1, 1),
                                vat_set_angle(crowd, it, NAN),
                                vat_set_orientation(crowd, it, NULL),
                                vat_set_tint(crowd, it, 0, NAN, 0, 0),
                                vat_set_sort_key(crowd, it, NAN),
                                vat_set_value(crowd, it, NAN),
                                vat_set_flash(crowd, it, 1, 1, 1),
                                vat_set_frame_step(crowd, it, 0),
                                vat_set_frame_step(crowd, it, 32),
                                vat_play(crowd, it, &(vat_play_desc){.fade = -1}),
                                vat_queue(crowd, it, &(vat_play_desc){.time = NAN})};
    for (int i = 0; i < TEST_COUNT(wrong); i++)
        assert_int_equal(wrong[i], VAT_ERROR_ARGUMENT);
    assert_int_equal(stage.log.errors, TEST_COUNT(wrong));
    assert_int_equal(vat_set_skin(crowd, it, 2), VAT_ERROR_NOT_FOUND);
    assert_int_equal(
        vat_play(crowd, it, &(vat_play_desc){.clip = vat_find_clip(stage.model, "fly")}),
        VAT_ERROR_NOT_FOUND);
    assert_int_equal(vat_spawn(crowd, &(vat_spawn_desc){stage.model, .angle = NAN}).id, 0);
    assert_int_equal(vat_spawn(crowd, NULL).id, 0);
    assert_int_equal(vat_draw(crowd, (float[16]){1}), VAT_ERROR_UNSUPPORTED);
    assert_memory_equal(stage_info(it), &before, sizeof before);
    assert_int_equal(vat_get_crowd_info(crowd)->instances, 1);
}

TEST(a_fade_needs_a_crowd_that_declared_them) {
    stage.crowd = vat_create_crowd(stage.vat, NULL);
    vat_play(stage.crowd, stage_spawn((vat_spawn_desc){0}), &(vat_play_desc){.fade = 1});
    assert_error(vat_last_error(stage.vat), VAT_ERROR_ARGUMENT, "`fades`");
}

typedef struct enemy {
    char name[3];
    vat_instance handle;
    float xy[2], angle, tint[4];
} enemy;

TEST(a_bulk_update_reads_the_games_own_array_and_is_all_or_nothing) {
    enemy enemies[3];
    for (int i = 0; i < 3; i++)
        enemies[2 - i] = (enemy){"ab",
                                 stage_spawn((vat_spawn_desc){.position = {0, 0, 7}}),
                                 {(float)i, 9},
                                 (float)M_PI,
                                 {1, 0, 1, 1}};
    const vat_update_desc update = {.count = 3,
                                    .instances = {&enemies->handle, sizeof(enemy)},
                                    .xy = {enemies->xy, sizeof(enemy)},
                                    .angles = {&enemies->angle, sizeof(enemy)},
                                    .tints = {enemies->tint, sizeof(enemy)}};
    assert_ok(vat_update(stage.crowd, &update));
    const vat_instance_info *info = stage_info(enemies[0].handle);
    assert_memory_equal(info->position, ((float[]){2, 9, 7}), sizeof info->position);
    assert_near(fabsf(info->orientation[2]), 1, 1e-4);
    assert_near(info->tint[1], 0, 0);

    enemies[0].xy[0] = 50;
    enemies[2].angle = NAN;
    assert_int_equal(vat_update(stage.crowd, &update), VAT_ERROR_ARGUMENT);
    enemies[2].angle = 0;
    assert_ok(vat_remove(stage.crowd, enemies[2].handle));
    assert_int_equal(vat_update(stage.crowd, &update), VAT_ERROR_STALE);
    assert_near(stage_info(enemies[0].handle)->position[0], 2, 0);
}

TEST(a_new_bake_keeps_clips_skins_and_phases_by_name) {
    vat_instance rester = stage_spawn(
        (vat_spawn_desc){.skin = 1, .play = {REST, .speed = 2}, .events = VAT_EVENT_LOOP});
    vat_instance hitter = stage_spawn((vat_spawn_desc){.play.clip = HIT});
    assert_ok(vat_queue(stage.crowd, hitter, &(vat_play_desc){WALK}));
    assert_ok(vat_set_time(stage.crowd, 0.25));

    test_character again = stage_character;
    again.desc.skin_names = (const char *[]){"red", "plain"};
    again.clips[0] = stage_character.clips[REST];
    again.clips[1] = stage_character.clips[STILL];
    again.clips[2] = stage_character.clips[WALK];
    again.clips[3].name = NULL;
    int gone;
    assert_ok(vat_replace_model(stage.model, test_bake_asset(&again), &gone));
    assert_int_equal(gone, 2);
    assert_contains(stage.log.text, "\"hit\"");
    assert_contains(stage.log.text, "\"strike\"");
    const vat_instance_info *info = stage_info(rester);
    assert_true(info->clip == 0 && info->skin == 0 && info->speed == 2);
    assert_near(info->time, 0.5, 1e-9);
    info = stage_info(hitter);
    assert_true(info->clip == 0 && info->skin == 1 && info->queued_clip == 2);
    assert_string_equal(stage_events_until(1.5), "loop@1 ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(a_stale_handle_is_refused_even_once_its_slot_is_reused),
        STAGE_TEST(a_handle_of_a_destroyed_crowd_is_stale_in_every_later_one),
        STAGE_TEST(a_refused_call_changes_nothing),
        STAGE_TEST(a_fade_needs_a_crowd_that_declared_them),
        STAGE_TEST(a_bulk_update_reads_the_games_own_array_and_is_all_or_nothing),
        STAGE_TEST(a_new_bake_keeps_clips_skins_and_phases_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
