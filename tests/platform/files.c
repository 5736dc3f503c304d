#include "platform.h"
#include "support.h"

#include <errno.h>
#include <string.h>

TEST(backslashes_and_drives_count_only_on_windows) {
    assert_string_equal(platform_file_name("art/fox.json"), "fox.json");
    assert_string_equal(platform_file_name("art/"), "");
    assert_true(platform_is_rooted("/art") && !platform_is_rooted("art/") &&
                !platform_is_rooted(""));
    assert_string_equal(platform_file_name("art\\fox"), TEST_WINDOWS ? "fox" : "art\\fox");
    assert_string_equal(platform_file_name("C:fox"), TEST_WINDOWS ? "fox" : "C:fox");
    assert_int_equal(platform_is_rooted("d:/art"), TEST_WINDOWS);
    assert_int_equal(platform_is_rooted("\\\\server\\art"), TEST_WINDOWS);
}

TEST(a_name_outside_ascii_is_the_same_to_every_function) {
    test_path folder = test_folder(), file = test_join(folder.text, "角色 é.txt");
    test_write_text(file.text, "a\r\nb\n");
    file_status status = platform_file_status(file.text);
    assert_true(status.kind == FILE_PLAIN && status.size == 5);

    folder_listing *listing = platform_open_listing(folder.text);
    assert_string_equal(platform_next_name(listing), "角色 é.txt");
    assert_null(platform_next_name(listing));
    platform_close_listing(listing);

    char real[PLATFORM_PATH_SIZE], real_folder[PLATFORM_PATH_SIZE];
    assert_true(platform_real_path(test_join(folder.text, "./角色 é.txt").text, real));
    assert_true(platform_real_path(folder.text, real_folder));
    assert_string_equal(real, test_join(real_folder, "角色 é.txt").text);
    assert_true(platform_is_rooted(real) && !strchr(real, '\\'));
}

TEST(what_is_no_plain_file) {
    test_path folder = test_folder(), absent = test_join(folder.text, "a/b");
    char real[PLATFORM_PATH_SIZE];
    assert_int_equal(platform_file_status(folder.text).kind, FILE_FOLDER);
    assert_int_equal(platform_file_status(TEST_WINDOWS ? "NUL" : "/dev/null").kind, FILE_SPECIAL);
    errno = 0;
    assert_true(platform_file_status(absent.text).kind == FILE_ABSENT && errno == ENOENT);
    errno = 0;
    assert_true(!platform_real_path(absent.text, real) && errno == ENOENT);
    errno = 0;
    assert_true(!platform_open_listing(absent.text) && errno == ENOENT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(backslashes_and_drives_count_only_on_windows),
        cmocka_unit_test(a_name_outside_ascii_is_the_same_to_every_function),
        cmocka_unit_test(what_is_no_plain_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
