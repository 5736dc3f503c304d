// vat_set_matrix() and vat_set_model().
#include "stage.h"

#include <math.h>

// The socket of an instance that has just started is its own matrix.
static void assert_round_trip(vat_crowd *crowd, const float matrix[16]) {
    vat_instance it = vat_spawn(crowd, &(vat_spawn_desc){stage.model});
    float result[16];
    assert_ok(vat_set_matrix(crowd, it, matrix));
    assert_ok(vat_get_socket(crowd, it, 0, result));
    for (int i = 0; i < 16; i++)
        assert_near(result[i], matrix[i], 1e-3);
}

TEST(a_matrix_comes_back_with_mirrors_and_flat_axes) {
    test_random random = {5};
    for (int y_down = 0; y_down < 2; y_down++) {
        vat_crowd *crowd = vat_create_crowd(stage.vat, &(vat_crowd_desc){.y_down = y_down});
        for (int round = 0; round < 500; round++) {
            float n[10], matrix[16];
            for (int i = 0; i < 10; i++)
                n[i] = (float)(test_random_below(&random, 7) - 3);
            vat_instance it =
                vat_spawn(crowd, &(vat_spawn_desc){stage.model, .position = {n[0], n[1], n[2]},
                                                   .orientation = {n[3], n[4], n[5], n[6]}});
            assert_ok(vat_set_scale(crowd, it, n[7], n[8], n[9]));
            assert_ok(vat_get_socket(crowd, it, 0, matrix));
            assert_round_trip(crowd, matrix);
        }
    }
}

TEST(a_shear_is_dropped_and_what_is_not_affine_refused) {
    vat_instance it = stage_spawn((vat_spawn_desc){0});
    assert_ok(vat_set_matrix(stage.crowd, it, (float[16]){0, 2, 0, 0, -3, 1, [10] = 1, [12] = 7}));
    assert_int_equal(vat_set_matrix(stage.crowd, it, (float[16]){[13] = NAN}), VAT_ERROR_ARGUMENT);
    assert_int_equal(vat_set_matrix(stage.crowd, it, NULL), VAT_ERROR_ARGUMENT);
    const float row_major[16] = {1, 0, 0, 40, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
    assert_int_equal(vat_set_matrix(stage.crowd, it, row_major), VAT_ERROR_ARGUMENT);
    assert_contains(vat_last_error(stage.vat)->message, "column-major");
    const vat_instance_info *info = stage_info(it);
    assert_near(info->position[0], 7, 0);
    assert_near(info->scale[0], 2, 1e-6);
    assert_near(info->scale[1], 3, 1e-6);
    assert_near(2 * atan2f(info->orientation[2], info->orientation[3]), acos(0), 1e-4);
}

// It shares only some names with the stage's model, and numbers them otherwise.
static vat_model *other_model(void) {
    static const char *const skins[] = {"blue", "green", "red"};
    static const vat_event_desc stride = {"stride", 3};
    static const vat_event_desc *const keys[] = {&stride};
    test_character other = stage_character;
    other.desc = (vat_recorder_desc){.skin_names = skins, .skin_count = 3};
    other.clips[0] = (vat_clip_desc){"rest", 1};
    other.clips[1] = (vat_clip_desc){"walk", 4, keys, 1};
    other.clips[2].name = NULL;
    return vat_create_model(stage.vat, test_bake_asset(&other), NULL);
}

TEST(a_new_model_takes_over_by_names) {
    vat_model *other = other_model();
    vat_instance it = stage_spawn((vat_spawn_desc){
        .skin = 1, .play = {HIT}, .position = {3}, .events = VAT_EVENT_KEY, .user = 9});
    vat_instance next = stage_spawn((vat_spawn_desc){0});
    assert_ok(vat_play(stage.crowd, it, &(vat_play_desc){WALK, .fade = 1}));
    assert_ok(vat_queue(stage.crowd, it, &(vat_play_desc){REST}));
    stage_events_until(0.25);
    assert_ok(vat_set_model(stage.crowd, it, other));
    const vat_instance_info *info = stage_info(it);
    assert_true(info->model == other && info->user == 9 && info->position[0] == 3);
    assert_true(info->clip == 1 && info->queued_clip == 0 && info->skin == 2 && info->fade == 1);
    assert_near(info->time, 1, 1e-9);
    assert_true(vat_get_instance_at(stage.crowd, 0).id == it.id);
    assert_true(vat_get_instance_at(stage.crowd, 1).id == next.id);
    assert_string_equal(stage_events_until(3.5), "stride@2.25 ");
    assert_int_equal(stage_info(it)->clip, 0);
}

TEST(names_that_the_new_model_lacks_fall_back) {
    vat_instance it = stage_spawn((vat_spawn_desc){.play = {HIT, .once = true, .time = 0.25}});
    assert_ok(vat_queue(stage.crowd, it, &(vat_play_desc){STILL}));
    assert_int_equal(vat_set_model(stage.crowd, it, NULL), VAT_ERROR_ARGUMENT);
    assert_int_equal(stage_info(it)->queued_clip, STILL);
    assert_ok(vat_set_model(stage.crowd, it, other_model()));
    const vat_instance_info *info = stage_info(it);
    assert_true(info->clip == 0 && info->queued_clip == -1 && info->skin == 0);
    assert_true(info->time == 0 && !info->once);
    assert_ok(vat_remove_model(stage.crowd, stage.model));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(a_matrix_comes_back_with_mirrors_and_flat_axes),
        STAGE_TEST(a_shear_is_dropped_and_what_is_not_affine_refused),
        STAGE_TEST(a_new_model_takes_over_by_names),
        STAGE_TEST(names_that_the_new_model_lacks_fall_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
