// A battle on the host's threads. CI also runs this under ThreadSanitizer.
#include "field.h"
#include "pool.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum {
    UNITS = 3 * 16384 + 1000, // the library cuts its work into blocks of 16,384
};

typedef void parallel_for_fn(vat_task_fn *task, int count, void *argument, void *user);

static void run_backwards(vat_task_fn *task, int count, void *argument, void *user) {
    *(int *)user += count > 1;
    while (count-- > 0)
        task(count, argument);
}

typedef struct lone_task {
    pthread_t thread;
    vat_task_fn *task;
    int index;
    void *argument;
} lone_task;

static void *run_lone_task(void *user) {
    const lone_task *lone = user;
    lone->task(lone->index, lone->argument);
    return NULL;
}

// A pool's lock orders the tasks that happen not to overlap, which hides their races from
// ThreadSanitizer. Here nothing orders any two of them.
static void run_each_on_its_own_thread(vat_task_fn *task, int count, void *argument, void *user) {
    lone_task *tasks = test_memory((size_t)count * sizeof *tasks);
    (void)user;
    for (int i = 0; i < count; i++) {
        tasks[i] = (lone_task){.task = task, i, argument};
        assert_int_equal(pthread_create(&tasks[i].thread, NULL, run_lone_task, &tasks[i]), 0);
    }
    for (int i = 0; i < count; i++)
        pthread_join(tasks[i].thread, NULL);
    free(tasks);
}

typedef struct outcome {
    rig_picture picture;
    vat_crowd_info info;
    uint64_t order[UNITS]; // the bits of each unit's x and y, by its place
    size_t upload_bytes;
} outcome;

// Many units share a y, one unit comes twice in the update, and an update is refused.
static void play_awkward_frame(vat_crowd *crowd) {
    battle_unit *units = field.battle.units, last = units[UNITS - 1];
    for (int i = 0; i < UNITS; i += 3)
        units[i].position[1] = (float)(i % 7);
    units[UNITS - 1].instance = units[5].instance;
    field_play_frame(crowd);
    assert_near(vat_get_instance_info(crowd, units[5].instance)->position[0],
                units[UNITS - 1].position[0], 0);
    units[UNITS - 1] = last;

    float before = vat_get_instance_info(crowd, units->instance)->position[0];
    units->position[0] += 1;
    units[UNITS - 1].instance.id = 0;
    assert_int_equal(vat_update(crowd, &(vat_update_desc){UNITS,
                                                          {&units->instance, sizeof *units},
                                                          {units->position, sizeof *units}}),
                     VAT_ERROR_STALE);
    assert_near(vat_get_instance_info(crowd, units->instance)->position[0], before, 0);
    units[UNITS - 1] = last;
}

static void play_with(parallel_for_fn *parallel_for, void *user, outcome *out) {
    rig_use_context((vat_desc){.parallel_for = parallel_for, .parallel_user = user});
    vat_crowd *crowd = field_start(UNITS, 2, true);
    camera_matrix(&(camera){.height = field.battle.depth / 3}, 1, field.view_projection);
    for (int i = 0; i < UNITS; i += 500) // some are meshes
        assert_ok(vat_set_scale(crowd, field.battle.units[i].instance, 0.06f, 0.06f, 1));
    for (int frame = 0; frame < 15; frame++) {
        (frame % 5 == 4 ? play_awkward_frame : field_play_frame)(crowd);
        out->upload_bytes += spy.upload_bytes;
    }
    out->picture = rig_settle(crowd, field.view_projection, (vat_draw_desc){0});
    out->info = *vat_get_crowd_info(crowd);
    for (int place = 0; place < UNITS; place++)
        memcpy(&out->order[place],
               vat_get_instance_info(crowd, vat_get_instance_at(crowd, place))->position,
               sizeof *out->order);
}

static void assert_same_outcome(parallel_for_fn *parallel_for, void *user, const outcome *alone) {
    outcome *shared = test_memory(sizeof *shared);
    play_with(parallel_for, user, shared);
    assert_same_pictures(&shared->picture, &alone->picture);
    assert_true(memcmp(shared->order, alone->order, sizeof alone->order) == 0);
    assert_int_equal(shared->info.drawn, alone->info.drawn);
    assert_int_equal(shared->info.flipbooks, alone->info.flipbooks);
    assert_int_equal(shared->upload_bytes, alone->upload_bytes);
    rig_use_context((vat_desc){0});
    free(shared);
}

TEST(any_number_of_threads_gives_the_same_pixels_order_and_results) {
    outcome *alone = test_memory(sizeof *alone);
    play_with(NULL, NULL, alone);
    assert_in_range(alone->info.drawn - alone->info.flipbooks, 5, 100);

    int shared_calls = 0;
    assert_same_outcome(run_backwards, &shared_calls, alone);
    assert_true(shared_calls > 0);
    assert_same_outcome(run_each_on_its_own_thread, NULL, alone);
    thread_pool *pool = pool_create(3);
    assert_non_null(pool);
    assert_same_outcome(pool_run, pool, alone);
    pool_destroy(pool);
    free(alone);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(any_number_of_threads_gives_the_same_pixels_order_and_results),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
