// Assets from an archive, and on worker threads.
#include "bundle.h"
#include "exercise.h"
#include "platform.h"

#include <string.h>

typedef struct archive {
    const bundle *bundle;
    int opened, closed;
    bool skip_pages;
    vat_asset *asset;
} archive;

static bool read_file(vat_file *file, void *user) {
    archive *a = user;
    for (const vat_file *held = a->bundle->files; held < a->bundle->files + BUNDLE_FILES; held++)
        if (strcmp(held->name, file->name) == 0) {
            *file = *held;
            a->opened++;
            return true;
        }
    return false;
}

static void close_file(const vat_file *file, void *user) {
    (void)file;
    ((archive *)user)->closed++;
}

static void load(void *user) {
    archive *a = user;
    a->asset = vat_load_asset(
        &(vat_asset_desc){
            .read = read_file, .done = close_file, .user = a, .skip_pages = a->skip_pages},
        NULL);
}

TEST(worker_threads_read_through_a_callback) {
    bundle b = bundle_open("packed");
    archive archives[4];
    platform_thread *threads[4];
    for (int i = 0; i < 4; i++) {
        archives[i] = (archive){&b};
        threads[i] = platform_start_thread(load, &archives[i]);
        assert_non_null(threads[i]);
    }
    uint64_t expected = exercise_asset(test_load(TEST_FROZEN "/packed"));
    for (int i = 0; i < 4; i++) {
        platform_join_thread(threads[i]);
        assert_true(archives[i].opened == BUNDLE_FILES && archives[i].closed == BUNDLE_FILES);
        assert_int_equal(exercise_asset(archives[i].asset), expected);
    }
    bundle_close(&b);
}

TEST(a_failed_load_closes_what_it_opened_and_skipped_pages_are_not_read) {
    bundle b = bundle_open("packed");
    b.files[PAGE].size = 10;
    for (int skip_pages = 0; skip_pages < 2; skip_pages++) {
        archive a = {&b, .skip_pages = skip_pages};
        load(&a);
        assert_int_equal(a.asset != NULL, skip_pages);
        assert_true(a.opened == BUNDLE_FILES - skip_pages && a.closed == a.opened);
        vat_free_asset(a.asset);
    }
    bundle_close(&b);
}

TEST(exactly_one_source_is_needed) {
    vat_error error;
    assert_null(vat_load_asset(NULL, &error));
    assert_null(vat_load_asset(&(vat_asset_desc){"folder", .read = read_file}, &error));
    assert_error(&error, VAT_ERROR_ARGUMENT, "one source");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(worker_threads_read_through_a_callback),
        cmocka_unit_test(a_failed_load_closes_what_it_opened_and_skipped_pages_are_not_read),
        cmocka_unit_test(exactly_one_source_is_needed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
