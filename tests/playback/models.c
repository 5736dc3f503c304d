// Models that join a crowd and leave it.
#include "stage.h"

static vat_model *another_model(void) {
    return vat_create_model(stage.vat, test_bake_asset(&stage_character), NULL);
}

TEST(waves_of_models_come_and_go_with_flat_memory) {
    test_path folder = test_folder();
    test_bake(&stage_character, folder.text);
    vat_instance veteran = stage_spawn((vat_spawn_desc){.play.clip = REST});
    size_t settled_bytes = 0;
    for (int wave = 0; wave < 600; wave++) {
        vat_model *model = vat_load_model(stage.vat, folder.text, NULL);
        assert_ok(vat_remove(stage.crowd, stage_spawn((vat_spawn_desc){model})));
        assert_ok(vat_remove_model(stage.crowd, model));
        vat_release_model(model);
        if (wave == 100)
            settled_bytes = stage.heap.live_bytes;
    }
    assert_int_equal(stage.heap.live_bytes, settled_bytes);
    assert_int_equal(stage_info(veteran)->clip, REST);
}

TEST(a_model_stays_until_it_is_removed_even_when_released) {
    assert_ok(vat_add_model(stage.crowd, stage.model));
    long blocks = stage.heap.live_blocks;
    vat_model *model = another_model();
    assert_ok(vat_remove(stage.crowd, stage_spawn((vat_spawn_desc){model})));
    vat_release_model(model);
    assert_ok(vat_set_time(stage.crowd, 1000));
    vat_instance late = stage_spawn((vat_spawn_desc){model, .play.clip = HIT});
    assert_ptr_equal(stage_info(late)->model, model);
    assert_ok(vat_remove(stage.crowd, late));
    assert_ok(vat_remove_model(stage.crowd, model));
    assert_int_equal(stage.heap.live_blocks, blocks);
}

TEST(removal_is_refused_while_the_model_has_instances_or_is_not_there) {
    vat_crowd *other = vat_create_crowd(stage.vat, NULL);
    assert_int_equal(vat_remove_model(stage.crowd, stage.model), VAT_ERROR_NOT_FOUND);
    vat_instance hidden = stage_spawn((vat_spawn_desc){.hidden = true});
    vat_instance elsewhere = vat_spawn(other, &(vat_spawn_desc){stage.model});
    vat_remove_model(stage.crowd, stage.model);
    assert_error(vat_last_error(stage.vat), VAT_ERROR_ARGUMENT, "instance");
    assert_ptr_equal(stage_info(hidden)->model, stage.model);

    assert_ok(vat_remove(stage.crowd, hidden));
    assert_ok(vat_remove_model(stage.crowd, stage.model));
    assert_int_equal(vat_remove_model(stage.crowd, stage.model), VAT_ERROR_NOT_FOUND);
    assert_int_equal(vat_remove_model(stage.crowd, NULL), VAT_ERROR_ARGUMENT);
    assert_int_equal(vat_remove_model(NULL, stage.model), VAT_ERROR_ARGUMENT);
    assert_ptr_equal(vat_get_instance_info(other, elsewhere)->model, stage.model);
    assert_ptr_equal(stage_info(stage_spawn((vat_spawn_desc){0}))->model, stage.model);
}

TEST(the_other_models_keep_their_instances_and_events) {
    vat_model *last = another_model();
    assert_ok(vat_add_model(stage.crowd, stage.model));
    vat_instance instance =
        stage_spawn((vat_spawn_desc){last, 1, {HIT, .once = true}, .events = ALL_EVENTS});
    assert_ok(vat_queue(stage.crowd, instance, &(vat_play_desc){REST}));
    assert_ok(vat_remove_model(stage.crowd, stage.model));
    stage_spawn((vat_spawn_desc){vat_load_model(stage.vat, TEST_ASSETS "/fox", NULL)});
    assert_string_equal(stage_events_until(3), "strike@0.25 finish@0.5 loop@2.5 ");
    assert_ptr_equal(stage_info(instance)->model, last);
    assert_int_equal(stage_info(instance)->skin, 1);
}

TEST(the_events_of_a_model_that_leaves_go_with_it) {
    vat_model *leaving = another_model();
    vat_instance gone = stage_spawn((vat_spawn_desc){leaving, .events = VAT_EVENT_KEY});
    vat_instance staying = stage_spawn((vat_spawn_desc){.events = VAT_EVENT_KEY});
    vat_release_model(leaving);
    assert_string_equal(stage_events_until(0.25), "step@0 step@0 ");
    assert_ok(vat_remove(stage.crowd, gone));
    assert_ok(vat_remove_model(stage.crowd, leaving));
    assert_int_equal(vat_get_event(stage.crowd, 0)->instance.id, staying.id);
    assert_null(vat_get_event(stage.crowd, 1));
}

TEST(a_full_crowd_takes_a_model_once_another_has_left) {
    test_path folder = test_folder();
    test_bake(&stage_character, folder.text);
    vat_model *model = NULL;
    for (int i = 0; i < 256; i++)
        assert_ok(vat_add_model(stage.crowd, model = vat_load_model(stage.vat, folder.text, NULL)));
    assert_int_equal(vat_add_model(stage.crowd, stage.model), VAT_ERROR_LIMIT);
    assert_ok(vat_remove_model(stage.crowd, model));
    assert_ok(vat_add_model(stage.crowd, stage.model));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(waves_of_models_come_and_go_with_flat_memory),
        STAGE_TEST(a_model_stays_until_it_is_removed_even_when_released),
        STAGE_TEST(removal_is_refused_while_the_model_has_instances_or_is_not_there),
        STAGE_TEST(the_other_models_keep_their_instances_and_events),
        STAGE_TEST(the_events_of_a_model_that_leaves_go_with_it),
        STAGE_TEST(a_full_crowd_takes_a_model_once_another_has_left),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
