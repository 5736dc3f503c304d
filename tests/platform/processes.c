// The child is this same program, started with arguments.
#include "platform.h"
#include "support.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum {
    CHILD_STATUS = 7,
    MESSAGE_SIZE = 3 << 20, // more than a link holds
};

static char own[PLATFORM_PATH_SIZE];
static unsigned char message[MESSAGE_SIZE];

// Unless its first argument is "quit", it sends back a message and then its arguments.
static int run_child(char **arguments) {
    FILE *in = fdopen(3, "rb"), *out = fdopen(3, "wb");
    if (strcmp(*arguments, "quit") == 0 || fread(message, 1, MESSAGE_SIZE, in) != MESSAGE_SIZE)
        return CHILD_STATUS;
    fwrite(message, 1, MESSAGE_SIZE, out);
    for (; *arguments; arguments++)
        fwrite(*arguments, 1, strlen(*arguments) + 1, out);
    return fflush(out) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

TEST(any_bytes_cross_the_link_and_any_text_is_one_argument) {
    char *arguments[] = {own,     "a b",    "",  "\"",        "a\\\"b", "C:\\my art\\",
                         "\\\\a", "%PATH%", "*", "角色\té\n", NULL};
    child_process child;
    assert_true(platform_spawn(&child, arguments));
    for (int i = 0; i < MESSAGE_SIZE; i++)
        message[i] = (unsigned char)i;
    platform_send(&child, message, MESSAGE_SIZE);
    unsigned char *echo = test_memory(MESSAGE_SIZE);
    assert_int_equal(fread(echo, 1, MESSAGE_SIZE, child.link), MESSAGE_SIZE);
    assert_memory_equal(echo, message, MESSAGE_SIZE);
    for (char **argument = arguments + 1; *argument; argument++) {
        assert_int_equal(fread(echo, strlen(*argument) + 1, 1, child.link), 1);
        assert_string_equal((char *)echo, *argument);
    }
    assert_int_equal(fgetc(child.link), EOF);
    assert_int_equal(platform_finish(&child).status, EXIT_SUCCESS);
    free(echo);
}

TEST(either_end_may_hang_up) {
    child_process child;
    assert_true(platform_spawn(&child, (char *[]){own, "quit", NULL}));
    platform_send(&child, message, MESSAGE_SIZE);
    assert_int_equal(platform_finish(&child).status, CHILD_STATUS);
    assert_true(platform_spawn(&child, (char *[]){own, "wait", NULL}));
    assert_int_equal(platform_finish(&child).status, CHILD_STATUS);
}

// CTest runs the test in the folder that holds it.
TEST(a_bare_name_is_not_looked_for_in_the_working_folder) {
    child_process child;
    assert_false(platform_spawn(&child, (char *[]){(char *)platform_file_name(own), "quit", NULL}));
    assert_int_equal(errno, ENOENT);
}

int main(int argc, char **argv) {
    if (argc > 1)
        return run_child(argv + 1);
    if (!platform_own_path(own))
        return EXIT_FAILURE;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_bytes_cross_the_link_and_any_text_is_one_argument),
        cmocka_unit_test(either_end_may_hang_up),
        cmocka_unit_test(a_bare_name_is_not_looked_for_in_the_working_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
