// What Linux and macOS can do to a bake leaves the folder whole.
#include "rebake.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

// A limit on the size of files fails a write just as a full disk does.
TEST(the_disk_fills_at_any_point_and_the_bake_can_be_tried_again) {
    test_path folder = folder_with(&earlier), before = folder_with(&earlier);
    vat_recorder *recorder = test_record(&later);
    struct rlimit roomy;
    getrlimit(RLIMIT_FSIZE, &roomy);
    signal(SIGXFSZ, SIG_IGN);
    rlim_t room = 0;
    for (;; room += 20) {
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){room, roomy.rlim_max});
        vat_result result = vat_bake(recorder, folder.text);
        setrlimit(RLIMIT_FSIZE, &roomy);
        if (result == VAT_OK)
            break;
        assert_error(vat_get_recorder_error(recorder), VAT_ERROR_FILE, folder.text);
        assert_true(test_same_files(folder.text, before.text));
    }
    assert_true(room > 200);
    assert_true(test_same_files(folder.text, folder_with(&later).text));
    vat_destroy_recorder(recorder);
}

TEST(an_interrupted_bake_leaves_one_whole_asset_or_the_other) {
    test_path wholes[] = {folder_with(&earlier), folder_with(&later)},
              folder = folder_with(&earlier);
    vat_recorder *recorders[] = {test_record(&earlier), test_record(&later)};
    for (int round = 0; round < 40; round++) {
        int status;
        pid_t child = fork();
        if (child == 0)
            for (int turn = 0;; turn++)
                vat_bake(recorders[turn % 2], folder.text);
        assert_true(child > 0);
        nanosleep(&(struct timespec){.tv_nsec = 370000L * round}, NULL);
        kill(child, SIGTERM);
        waitpid(child, &status, 0);
        assert_true(WIFSIGNALED(status));
        assert_true(test_same_files(folder.text, wholes[0].text) ||
                    test_same_files(folder.text, wholes[1].text));
    }
    vat_destroy_recorder(recorders[0]);
    vat_destroy_recorder(recorders[1]);
}

static pid_t bake_in_child(vat_recorder *recorder, const char *folder, bool forever) {
    pid_t child = fork();
    assert_true(child >= 0);
    if (child > 0)
        return child;
    while (vat_bake(recorder, folder) == VAT_OK && forever)
        continue;
    _exit((int)vat_get_recorder_error(recorder)->code);
}

TEST(two_bakes_at_once_leave_one_whole_asset_or_the_other) {
    test_path wholes[] = {folder_with(&earlier), folder_with(&later)},
              folder = folder_with(&earlier);
    vat_recorder *recorders[] = {test_record(&earlier), test_record(&later)};
    for (int round = 0; round < 150; round++) {
        pid_t children[] = {bake_in_child(recorders[round % 2], folder.text, false),
                            bake_in_child(recorders[1 - round % 2], folder.text, false)};
        for (int i = 0, status; i < 2; i++) {
            waitpid(children[i], &status, 0);
            assert_int_equal(status, 0);
        }
        assert_true(test_same_files(folder.text, wholes[0].text) ||
                    test_same_files(folder.text, wholes[1].text));
    }
    vat_destroy_recorder(recorders[0]);
    vat_destroy_recorder(recorders[1]);
}

TEST(a_killed_bake_leaves_no_lock_and_the_next_clears_up_after_it) {
    test_path whole = folder_with(&earlier), folder = folder_with(&earlier);
    vat_recorder *recorder = test_record(&earlier);
    test_write_text(test_join(folder.text, ".vat-atlas-7.png.part").text, "left over");
    for (int round = 0; round < 20; round++) {
        pid_t child = bake_in_child(recorder, folder.text, true);
        nanosleep(&(struct timespec){.tv_nsec = 530000L * round}, NULL);
        kill(child, SIGKILL);
        waitpid(child, NULL, 0);
        alarm(60); // a stale lock would otherwise hang the test
        assert_int_equal(vat_bake(recorder, folder.text), VAT_OK);
        alarm(0);
        assert_true(test_same_files(folder.text, whole.text));
    }
    vat_destroy_recorder(recorder);
}

static int renames_until_failure;

// Stands in for the C library's, to fail once as a rename over a file in use does on Windows.
int rename(const char *old, const char *new) { // NOLINT(readability-inconsistent-*)
    errno = EBUSY;
    return renames_until_failure > 0 && --renames_until_failure == 0
               ? -1
               : renameat(AT_FDCWD, old, AT_FDCWD, new);
}

TEST(a_rename_that_fails_undoes_those_before_it) {
    test_path folder = folder_with(&earlier), before = folder_with(&earlier);
    vat_recorder *recorder = test_record(&later);
    for (int failing = 1; failing <= 5; failing++) { // two pages, the data, mesh and manifest
        renames_until_failure = failing;
        vat_bake(recorder, folder.text);
        assert_error(vat_get_recorder_error(recorder), VAT_ERROR_FILE, "cannot replace");
        assert_true(test_same_files(folder.text, before.text));
    }
    vat_destroy_recorder(recorder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_disk_fills_at_any_point_and_the_bake_can_be_tried_again),
        cmocka_unit_test(an_interrupted_bake_leaves_one_whole_asset_or_the_other),
        cmocka_unit_test(two_bakes_at_once_leave_one_whole_asset_or_the_other),
        cmocka_unit_test(a_killed_bake_leaves_no_lock_and_the_next_clears_up_after_it),
        cmocka_unit_test(a_rename_that_fails_undoes_those_before_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
