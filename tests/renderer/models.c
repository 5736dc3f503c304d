// What it costs GL when a model joins a crowd or leaves it.
#include "rig.h"

static const vat_crowd_desc routes[] = {{0}, {.order = VAT_ORDER_Y, .fades = true, .lod = true}};

static size_t data_bytes_of(const vat_model *model) {
    return vat_get_asset_info(vat_get_asset(model))->data_bytes;
}

TEST(waves_of_models_come_and_go_with_flat_memory) {
    static const uint32_t colors[] = {RED, GREEN, BLUE};
    vat_crowd *crowd = rig_crowd(routes[1]);
    vat_model *models[2] = {rig_square(WHITE), rig_square(WHITE)};
    vat_instance instances[2];
    rig_spawn(crowd, (vat_spawn_desc){rig_square(WHITE), .position = {0, 70}, .scale = {20, 20}});
    for (int i = 0; i < 2; i++)
        instances[i] = rig_spawn(crowd, (vat_spawn_desc){models[i], .hidden = true});
    size_t settled_gpu = 0, settled_cpu = 0;
    for (int wave = 0; wave < 300; wave++) {
        int turn = wave % 2; // so that the model that leaves is never the latest to have joined
        float side = wave / 2 % 2 ? 20 : 60;
        assert_ok(vat_remove(crowd, instances[turn]));
        assert_ok(vat_remove_model(crowd, models[turn]));
        vat_release_model(models[turn]);
        models[turn] = rig_square(colors[wave % 3]);
        instances[turn] =
            rig_spawn(crowd, (vat_spawn_desc){models[turn], .position = {64 * (float)turn},
                                              .scale = {side, side}});
        rig_picture picture = rig_settle(crowd, rig_pixels, (vat_draw_desc){0});
        assert_color(picture.at[10][64 * turn + 10], colors[wave % 3]);
        assert_color(picture.at[10][74 - 64 * turn], wave ? colors[(wave - 1) % 3] : BLACK);
        assert_color(picture.at[80][10], WHITE);
        assert_int_equal(spy.draws, 1);
        if (wave == 99) {
            settled_gpu = spy_count_data_bytes();
            settled_cpu = rig.heap.live_bytes;
        }
    }
    assert_int_equal(spy_count_data_bytes(), settled_gpu);
    assert_int_equal(rig.heap.live_bytes, settled_cpu);
}

enum {
    SWARM = 100,
};

// It has enough animation that sending it again would show.
static void pose_swarm(const test_moment *at) {
    for (int i = 1; i <= SWARM; i++)
        test_record_square(at->recorder, i, (float)(i * at->time * at->time), (float)i, 1, NULL);
}

TEST(joining_costs_no_more_for_the_models_that_are_there) {
    test_path folder = test_folder();
    test_bake(&(test_character){.desc.fps = 30, .squares = SWARM, .pose = pose_swarm}, folder.text);
    for (int route = 0; route < TEST_COUNT(routes); route++) {
        rig_use_context((vat_desc){0});
        vat_crowd *crowd = rig_crowd(routes[route]);
        size_t moved[2] = {0}; // by the first 16, and by the next 48
        for (int i = 0; i < 64; i++) {
            spy_reset();
            assert_ok(vat_add_model(crowd, vat_load_model(rig.vat, folder.text, NULL)));
            assert_ok(vat_draw(crowd, rig_pixels));
            moved[i >= 16] += spy.upload_bytes + spy.copy_bytes;
        }
        assert_in_range(moved[1] / 48, 1, 2 * moved[0] / 16);
    }
}

TEST(mixed_crowds_share_their_models_animation) {
    vat_model *models[] = {rig_load("fox"), rig_load("wisp")};
    size_t animation = data_bytes_of(models[0]) + data_bytes_of(models[1]);
    for (int i = 0; i < 2; i++) {
        vat_crowd *alone = rig_crowd((vat_crowd_desc){0});
        rig_spawn(alone, (vat_spawn_desc){models[i]});
        rig_draw(alone, rig_pixels);
    }
    for (int round = 0; round < 2; round++) {
        size_t before = spy_count_data_bytes();
        vat_crowd *mixed = rig_crowd((vat_crowd_desc){.capacity = 2});
        for (int i = 0; i < 2; i++)
            rig_spawn(mixed, (vat_spawn_desc){models[i]});
        rig_draw(mixed, rig_pixels);
        size_t added = spy_count_data_bytes() - before;
        assert_in_range(added, 1, vat_get_crowd_info(mixed)->gpu_bytes + animation / 8);
        assert_in_range(added, 1, animation / 2);
    }
}

static void add_multiplying_square(vat_recorder *recorder, void *user) {
    (void)user;
    test_add_square(recorder, &(vat_part_desc){.blend = VAT_BLEND_MULTIPLY});
}

static void pose_square(const test_moment *at) {
    test_record_square(at->recorder, 1, 0, 0, 1, NULL);
}

static long links_to_join(vat_crowd *crowd, vat_model *model) {
    spy_reset();
    assert_ok(vat_add_model(crowd, model));
    assert_true(spy.links > 0 || spy.compiles == 0);
    return spy.links;
}

TEST(a_model_that_joins_compiles_only_what_is_new) {
    const test_character multiplying = {.build = add_multiplying_square, .pose = pose_square};
    for (int route = 0; route < TEST_COUNT(routes); route++) {
        rig_use_context((vat_desc){0});
        vat_crowd *crowd = rig_crowd(routes[route]);
        assert_true(links_to_join(crowd, rig_square(RED)) > 0);
        links_to_join(crowd, rig_square(RED)); // it may need the shaders that mix models
        for (int i = 0; i < 8; i++)
            assert_int_equal(links_to_join(crowd, rig_square(RED)), 0);
        assert_true(links_to_join(crowd, rig_model(&multiplying)) > 0);
        assert_int_equal(links_to_join(crowd, rig_model(&multiplying)), 0);
        assert_int_equal(links_to_join(crowd, rig_square(RED)), 0);
    }
}

// A driver that compiles on several threads can do so only until it is asked for a result.
TEST(all_shaders_are_started_before_any_is_waited_for) {
    assert_true(links_to_join(rig_crowd(routes[1]), rig_load("wisp")) > 2);
    assert_int_equal(spy.waits, 1);
}

TEST(a_draw_counts_the_models_that_it_uploads_again) {
    vat_crowd *crowd = rig_crowd((vat_crowd_desc){0});
    rig_spawn(crowd, (vat_spawn_desc){rig_square(RED)});
    vat_model *large = rig_load("fox");
    rig_draw(crowd, rig_pixels);
    vat_release_model(large); // which leaves the shared textures nearly empty
    rig_draw(crowd, rig_pixels);
    assert_true(spy.upload_bytes > 0);
    assert_int_equal(vat_get_crowd_info(crowd)->upload_bytes, spy.upload_bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(waves_of_models_come_and_go_with_flat_memory),
        RIG_TEST(joining_costs_no_more_for_the_models_that_are_there),
        RIG_TEST(mixed_crowds_share_their_models_animation),
        RIG_TEST(a_model_that_joins_compiles_only_what_is_new),
        RIG_TEST(all_shaders_are_started_before_any_is_waited_for),
        RIG_TEST(a_draw_counts_the_models_that_it_uploads_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
