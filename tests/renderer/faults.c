// Each allocation, GL object and compilation fails in turn: an error, no leak, and a context that
// still works.
#include "rig.h"

#include <math.h>
#include <string.h>

static void pose_square(const test_moment *at) {
    test_record_square(at->recorder, 1, 0, 0, 20, NULL);
}

static const vat_crowd_desc descs[] = {
    {.capacity = 1}, {.capacity = 1, .order = VAT_ORDER_Y, .lod = true, .lod_pixels = 30}};

// Each step is tried again after a failure, which must have changed nothing.
#define RETRY(succeeds)                                \
    do {                                               \
        int errors = rig.log.errors;                   \
        if (!(succeeds)) {                             \
            assert_true(rig.log.errors > errors);      \
            assert_int_equal(rig.log.last.code, code); \
            failed = true;                             \
            assert_true(succeeds);                     \
        }                                              \
    } while (0)

static bool play_through(const char *folder, int mixed, vat_result code) {
    bool failed = false;
    vat_model *models[2];
    vat_crowd *crowd;
    RETRY(crowd = vat_create_crowd(rig.vat, &descs[mixed]));
    for (int i = 0; i <= mixed; i++)
        RETRY(models[i] = vat_load_model(rig.vat, folder, NULL));
    for (int i = 0; i < 3; i++) {
        vat_spawn_desc desc = {models[i & mixed], .position = {40 * (float)i},
                               .scale = {1 + (float)(i % 2), 1}, .events = VAT_EVENT_LOOP};
        RETRY(vat_spawn(crowd, &desc).id);
        RETRY(vat_set_time(crowd, i + 1) == VAT_OK);
        RETRY(vat_draw(crowd, rig_pixels) == VAT_OK);
    }
    RETRY(vat_replace_model(models[0], test_load(folder), NULL) == VAT_OK);
    rig_clear(0x000000FF);
    RETRY(vat_draw(crowd, rig_pixels) == VAT_OK);
    rig_picture picture = rig_look();
    for (int i = 0; i < 3; i++)
        assert_color(picture.at[10][40 * i + 10], UINT32_MAX);
    assert_int_equal(vat_get_crowd_info(crowd)->instances, 3);
    return failed;
}

static void fail_each(long *fail_at, const long *requests, vat_result code) {
    test_path folder = test_folder();
    test_bake(&(test_character){.pose = pose_square}, folder.text);
    for (int mixed = 0; mixed < 2; mixed++) {
        int failures = 0;
        for (long turn = 1; *requests >= *fail_at; turn++) {
            *fail_at = 0;
            rig_use_context((vat_desc){0});
            assert_int_equal(spy_count_objects(), 1);
            assert_int_equal(rig.heap.live_blocks, 2); // the context and its device
            *fail_at = *requests + turn;
            failures += play_through(folder.text, mixed, code);
        }
        *fail_at = 0;
        assert_true(failures > 15);
    }
}

TEST(each_allocation_fails) {
    fail_each(&rig.heap.fail_at, &rig.heap.requests, VAT_ERROR_MEMORY);
}

TEST(each_gl_allocation_and_compilation_fails) {
    fail_each(&spy.fail_at, &spy.requests, VAT_ERROR_GL);
}

static vat_gl_proc lack_instancing(const char *name) {
    return strcmp(name, "glVertexAttribDivisor") == 0 ? NULL : spy_get_proc_address(name);
}

TEST(a_gl_that_lacks_a_function_is_refused_by_its_name) {
    vat_error error;
    assert_null(vat_create(
        &(vat_desc){lack_instancing, .log = test_catch_log, .log_user = &rig.log}, &error));
    assert_error(&error, VAT_ERROR_UNSUPPORTED, "glVertexAttribDivisor");
    assert_int_equal(rig.log.errors, 1);
}

TEST(a_draw_refuses_a_matrix_that_is_not_finite) {
    vat_crowd *crowd = rig_crowd((vat_crowd_desc){0});
    assert_int_equal(vat_draw(crowd, (float[16]){NAN}), VAT_ERROR_ARGUMENT);
    assert_int_equal(vat_draw(crowd, NULL), VAT_ERROR_ARGUMENT);
    assert_ok(vat_draw(crowd, rig_pixels));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(each_allocation_fails),
        RIG_TEST(each_gl_allocation_and_compilation_fails),
        RIG_TEST(a_gl_that_lacks_a_function_is_refused_by_its_name),
        RIG_TEST(a_draw_refuses_a_matrix_that_is_not_finite),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
