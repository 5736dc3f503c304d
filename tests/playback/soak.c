// A month of play, with flat memory.
#include "stage.h"

#include <math.h>

enum {
    POPULATION = 2000,
    FRAMES = 10000,
    TURNOVER = 100, // spawns, removals and clip changes a frame: a million of each
};

#define MONTH (30 * 86400.0)

TEST(a_million_spawns_removals_and_clip_changes) {
    static vat_instance handles[POPULATION];
    test_random random = {1};
    size_t settled_bytes = 0;
    long finishes = 0, expected_finishes = 0;
    stage.crowd = vat_create_crowd(
        stage.vat, &(vat_crowd_desc){.order = VAT_ORDER_Y, .fades = true, .cull = true});
    vat_instance veteran = stage_spawn((vat_spawn_desc){.play = {REST, .speed = 1.25f}});
    for (int i = 0; i < POPULATION; i++)
        handles[i] = stage_spawn((vat_spawn_desc){0});
    for (int frame = 1; frame <= FRAMES; frame++) {
        for (int i = 0; i < TURNOVER; i++) {
            vat_instance *handle = &handles[i * (POPULATION / TURNOVER) +
                                            test_random_below(&random, POPULATION / TURNOVER)];
            assert_ok(vat_remove(stage.crowd, *handle));
            *handle = stage_spawn(
                (vat_spawn_desc){.position = {0, (float)test_random_below(&random, 999)},
                                 .events = VAT_EVENT_FINISH});
            assert_ok(
                vat_play(stage.crowd, *handle, &(vat_play_desc){HIT, .once = true, .fade = 0.2f}));
            assert_ok(vat_queue(stage.crowd, *handle, &(vat_play_desc){WALK, .fade = 0.2f}));
            expected_finishes++;
        }
        assert_ok(vat_set_time(stage.crowd, (MONTH + 0.3) * frame / FRAMES));
        for (int i = 0; vat_get_event(stage.crowd, i); i++)
            finishes++;
        if (frame % 100 == 0)
            assert_int_not_equal(vat_get_instance_at(stage.crowd, POPULATION).id, 0);
        if (frame == FRAMES / 100)
            settled_bytes = stage.heap.peak_bytes;
    }
    assert_int_equal(stage.heap.peak_bytes, settled_bytes);
    assert_int_equal(finishes, expected_finishes);
    assert_near(stage_info(veteran)->time, fmod(1.25 * (MONTH + 0.3), 2), 1e-6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(a_million_spawns_removals_and_clip_changes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
