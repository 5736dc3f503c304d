// What Windows can do to a bake leaves the folder whole. The other bakes are this same program,
// started with a character and a folder.
#include "platform.h"
#include "rebake.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <io.h>
#include <string.h>

// It says when it is ready, and then bakes once for each byte that it is sent.
static int run_child(const char *character, const char *folder) {
    vat_recorder *recorder = test_record(strcmp(character, "later") == 0 ? &later : &earlier);
    vat_result result = VAT_OK;
    for (char byte; _write(3, &result, 1) == 1 && _read(3, &byte, 1) == 1;)
        result = vat_bake(recorder, folder);
    return 0;
}

static child_process start_child(char *character, char *folder) {
    char own[PLATFORM_PATH_SIZE];
    child_process child;
    assert_true(platform_own_path(own));
    assert_true(platform_spawn(&child, (char *[]){own, character, folder, NULL}));
    assert_int_equal(fgetc(child.link), VAT_OK);
    return child;
}

TEST(two_bakes_at_once_leave_one_whole_asset_or_the_other) {
    test_path wholes[] = {folder_with(&earlier), folder_with(&later)},
              folder = folder_with(&earlier);
    child_process children[] = {start_child("earlier", folder.text),
                                start_child("later", folder.text)};
    for (int round = 0; round < 30; round++) {
        platform_send(&children[round % 2], "!", 1);
        platform_send(&children[1 - round % 2], "!", 1);
        for (int i = 0; i < 2; i++)
            assert_int_equal(fgetc(children[i].link), VAT_OK);
        assert_true(test_same_files(folder.text, wholes[0].text) ||
                    test_same_files(folder.text, wholes[1].text));
    }
    platform_finish(&children[0]);
    platform_finish(&children[1]);
}

TEST(a_killed_bake_leaves_no_lock_and_the_next_clears_up_after_it) {
    static const char many[1000];
    test_path whole = folder_with(&earlier), folder = folder_with(&earlier);
    test_path lock = test_join(folder.text, ".vat.lock");
    test_write_text(test_join(folder.text, ".vat-atlas-7.png.part").text, "left over");
    for (DWORD round = 0; round < 8; round++) {
        child_process child = start_child("earlier", folder.text);
        platform_send(&child, many, sizeof many);
        while (!test_exists(lock.text))
            continue;
        Sleep(3 * round);
        TerminateProcess((HANDLE)child.id, 9);
        assert_int_equal(platform_finish(&child).status, 9);
        test_bake(&earlier, folder.text);
        assert_true(test_same_files(folder.text, whole.text));
    }
}

TEST(a_file_that_stays_in_use_undoes_the_renames_before_it) {
    static const char *const names[] = {"vat-atlas-0.png", "vat-data.png", "vat.json"};
    test_path before = folder_with(&earlier);
    vat_recorder *recorder = test_record(&later);
    for (int i = 0; i < TEST_COUNT(names); i++) {
        test_path folder = folder_with(&earlier), busy = test_join(folder.text, names[i]);
        FILE *reader = fopen(busy.text, "rb");
        vat_bake(recorder, folder.text);
        fclose(reader);
        assert_error(vat_get_recorder_error(recorder), VAT_ERROR_FILE, "cannot replace");
        assert_error(vat_get_recorder_error(recorder), VAT_ERROR_FILE, names[i]);
        // The backup is a second name for the open file, so Windows may keep it for the next bake.
        char backup[64];
        snprintf(backup, sizeof backup, ".%s.undo", names[i]);
        remove(test_join(folder.text, backup).text);
        assert_true(test_same_files(folder.text, before.text));
    }
    vat_destroy_recorder(recorder);
}

typedef struct brief_reader {
    FILE *file;
    test_path last_written;
} brief_reader;

static void close_during_renames(void *user) {
    const brief_reader *reader = user;
    while (!test_exists(reader->last_written.text))
        Sleep(1);
    Sleep(100);
    fclose(reader->file);
}

// A virus scanner opens each new file, and `vat view` reads the asset as it is baked again.
TEST(a_file_that_is_in_use_for_a_moment_is_waited_for) {
    test_path folder = folder_with(&earlier);
    brief_reader reader = {fopen(test_join(folder.text, "vat.json").text, "rb"),
                           test_join(folder.text, "vat-atlas-1.png")};
    platform_thread *closer = platform_start_thread(close_during_renames, &reader);
    test_bake(&later, folder.text);
    platform_join_thread(closer);
    assert_true(test_same_files(folder.text, folder_with(&later).text));
}

// A console delivers Ctrl+C by starting a thread in this function, which has the same address in
// every process. A real one would reach the test too.
static void press_ctrl_c(const child_process *child) {
    void (*routine)(void) =
        (void (*)(void))GetProcAddress(GetModuleHandleA("kernel32"), "CtrlRoutine");
    HANDLE thread = CreateRemoteThread((HANDLE)child->id, NULL, 0, (LPTHREAD_START_ROUTINE)routine,
                                       (void *)CTRL_C_EVENT, 0, NULL);
    assert_non_null(thread);
    CloseHandle(thread);
}

// The open manifest holds the bake up just before its last rename.
TEST(ctrl_c_waits_until_the_folder_is_whole) {
    test_path folder = folder_with(&earlier);
    child_process child = start_child("later", folder.text);
    FILE *reader = fopen(test_join(folder.text, "vat.json").text, "rb");
    platform_send(&child, "!", 1);
    while (!test_exists(test_join(folder.text, "vat-atlas-1.png").text))
        Sleep(1);
    press_ctrl_c(&child);
    Sleep(100);
    fclose(reader);
    assert_int_equal(WaitForSingleObject((HANDLE)child.id, 30000), WAIT_OBJECT_0);
    platform_finish(&child);
    assert_true(test_same_files(folder.text, folder_with(&later).text));
}

TEST(the_disk_fills) {
    print_message("Skipped: Windows has no limit on the size of files to stand for a full disk\n");
    skip();
}

int main(int argc, char **argv) {
    if (argc == 3)
        return run_child(argv[1], argv[2]);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_bakes_at_once_leave_one_whole_asset_or_the_other),
        cmocka_unit_test(a_killed_bake_leaves_no_lock_and_the_next_clears_up_after_it),
        cmocka_unit_test(a_file_that_stays_in_use_undoes_the_renames_before_it),
        cmocka_unit_test(a_file_that_is_in_use_for_a_moment_is_waited_for),
        cmocka_unit_test(ctrl_c_waits_until_the_folder_is_whole),
        cmocka_unit_test(the_disk_fills),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
