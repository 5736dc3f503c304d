// A bake that fails, for any reason, leaves the earlier output whole.
#include "platform.h"
#include "rebake.h"

TEST(a_new_bake_takes_away_only_its_own_spare_pages) {
    test_path folder = folder_with(&later);
    assert_true(test_exists(test_join(folder.text, "vat-atlas-1.png").text));
    test_bake(&earlier, folder.text);
    assert_true(test_same_files(folder.text, folder_with(&earlier).text));
    assert_int_equal(test_count_entries(folder.text), 6);
}

TEST(each_allocation_fails_in_turn) {
    test_path folder = folder_with(&earlier), before = folder_with(&earlier);
    test_heap heap = {0};
    test_character character = later;
    character.desc.allocator = test_allocator(&heap);
    for (vat_result result = VAT_ERROR_MEMORY; result != VAT_OK;) {
        assert_int_equal(result, VAT_ERROR_MEMORY);
        assert_true(test_same_files(folder.text, before.text));
        heap = (test_heap){.fail_at = heap.fail_at + 1};
        vat_recorder *recorder = test_record(&character);
        result = recorder ? vat_bake(recorder, folder.text) : VAT_ERROR_MEMORY;
        vat_destroy_recorder(recorder);
        assert_int_equal(heap.live_blocks, 0);
    }
    assert_true(heap.fail_at > heap.requests && heap.requests > 10);
    assert_true(test_same_files(folder.text, folder_with(&later).text));
}

typedef struct bake_job {
    vat_recorder *recorder;
    const char *folder;
} bake_job;

static void run_bake_job(void *user) {
    const bake_job *job = user;
    vat_bake(job->recorder, job->folder);
}

TEST(two_threads_that_bake_at_once_leave_one_whole_asset_or_the_other) {
    test_path wholes[] = {folder_with(&earlier), folder_with(&later)},
              folder = folder_with(&earlier);
    bake_job jobs[] = {{test_record(&earlier), folder.text}, {test_record(&later), folder.text}};
    for (int round = 0; round < 20; round++) {
        platform_thread *other = platform_start_thread(run_bake_job, &jobs[round % 2]);
        assert_non_null(other);
        run_bake_job(&jobs[1 - round % 2]);
        platform_join_thread(other);
        for (int i = 0; i < 2; i++)
            assert_error(vat_get_recorder_error(jobs[i].recorder), VAT_OK, "");
        assert_true(test_same_files(folder.text, wholes[0].text) ||
                    test_same_files(folder.text, wholes[1].text));
    }
    vat_destroy_recorder(jobs[0].recorder);
    vat_destroy_recorder(jobs[1].recorder);
}

TEST(a_folder_in_a_files_place_is_found_before_anything_is_replaced) {
    test_path folder = folder_with(&earlier), obstacle = test_join(folder.text, "vat-atlas-1.png");
    test_make_folder(obstacle.text);
    vat_recorder *recorder = test_record(&later);
    vat_bake(recorder, folder.text);
    assert_error(vat_get_recorder_error(recorder), VAT_ERROR_FILE, obstacle.text);
    vat_destroy_recorder(recorder);
    test_remove(obstacle.text);
    assert_true(test_same_files(folder.text, folder_with(&earlier).text));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_new_bake_takes_away_only_its_own_spare_pages),
        cmocka_unit_test(each_allocation_fails_in_turn),
        cmocka_unit_test(two_threads_that_bake_at_once_leave_one_whole_asset_or_the_other),
        cmocka_unit_test(a_folder_in_a_files_place_is_found_before_anything_is_replaced),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
