// The page's self-check: its references are what the library draws, and it notices a fault.
#include "check.h"
#include "rig.h"

#include <string.h>

static check_setup honest(void) {
    GLint count = 0;
    bool has_dual_source = !strstr((const char *)glGetString(GL_VERSION), "OpenGL ES");
    glGetIntegerv(GL_NUM_EXTENSIONS, &count);
    for (GLuint i = 0; i < (GLuint)count; i++)
        has_dual_source |=
            strstr((const char *)glGetStringi(GL_EXTENSIONS, i), "blend_func_extended") != NULL;
    return (check_setup){rig.host.get_proc_address, CHECK_DATA, has_dual_source};
}

TEST(every_feature_is_like_its_reference_unless_it_is_left_out) {
    check_setup whole = honest(), spoiled = whole;
    spoiled.spoiled = true;
    int faults = 0;
    for (int feature = 0; feature < check_feature_count(); feature++) {
        check_picture picture;
        check_result right = check_run(&whole, feature, &picture);
        check_result wrong = check_run(&spoiled, feature, &picture);
        print_message("%-24s %2d pixels wrong, and %4d when spoiled. %s\n",
                      check_feature_name(feature), right.wrong_pixels, wrong.wrong_pixels,
                      right.detail);
        faults += !right.passed || wrong.passed || !strstr(wrong.detail, "pixels are wrong");
    }
    assert_int_equal(faults, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(every_feature_is_like_its_reference_unless_it_is_left_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
