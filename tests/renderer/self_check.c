// The page's self-check: its references are what the library draws, it forgives what honest GLs
// differ in, and it notices a fault.
#include "check.h"
#include "plan/variant.h"
#include "rig.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define AS_LINE(name) "#define VAT_" #name " 1",

static const char *const switch_lines[] = {VAT_SWITCHES(AS_LINE)};

// How the GL that the check gets differs from the real one.
static struct {
    float shift[2];      // of the picture, in pixels
    vat_variant ignored; // the switches that it turns off
    vat_variant seen;    // those of all the shaders that it was given
} driver;

static void shift_matrix(GLint location, GLsizei count, GLboolean transpose, const float *values) {
    float matrix[16];
    GLint viewport[4];
    glGetIntegerv(GL_VIEWPORT, viewport);
    memcpy(matrix, values, sizeof matrix);
    for (int column = 0; viewport[2] == CHECK_SIDE && column < 16; column += 4)
        for (int axis = 0; axis < 2; axis++)
            matrix[column + axis] += driver.shift[axis] * 2 / CHECK_SIDE * values[column + 3];
    glUniformMatrix4fv(location, count, transpose, matrix);
}

// The switches are defined in the first piece.
static void ignore_switches(GLuint shader, GLsizei count, const char *const *pieces,
                            const GLint *lengths) {
    const char *changed[32];
    char *first = strdup(pieces[0]);
    assert_non_null(first);
    assert_in_range(count, 1, TEST_COUNT(changed));
    for (int i = 0; i < VAT_SWITCH_COUNT; i++) {
        char *line = strstr(first, switch_lines[i]);
        driver.seen |= (vat_variant)(line != NULL) << i;
        if (line && driver.ignored >> i & 1)
            line[strlen(switch_lines[i]) - 1] = '0';
    }
    for (int i = 0; i < count; i++)
        changed[i] = i ? pieces[i] : first;
    glShaderSource(shader, count, changed, lengths);
    free(first);
}

static vat_gl_proc get_proc_address(const char *name) {
    return strcmp(name, "glUniformMatrix4fv") == 0 ? (vat_gl_proc)shift_matrix
           : strcmp(name, "glShaderSource") == 0   ? (vat_gl_proc)ignore_switches
                                                   : rig.host.get_proc_address(name);
}

static check_setup start_honest_driver(void) {
    GLint count = 0;
    bool has_dual_source = !strstr((const char *)glGetString(GL_VERSION), "OpenGL ES");
    glGetIntegerv(GL_NUM_EXTENSIONS, &count);
    for (GLuint i = 0; i < (GLuint)count; i++)
        has_dual_source |=
            strstr((const char *)glGetStringi(GL_EXTENSIONS, i), "blend_func_extended") != NULL;
    memset(&driver, 0, sizeof driver);
    return (check_setup){get_proc_address, CHECK_DATA, has_dual_source};
}

static check_result run(const check_setup *setup, int feature) {
    check_picture picture;
    return check_run(setup, feature, &picture);
}

TEST(every_feature_is_like_its_reference_unless_it_is_left_out) {
    check_setup whole = start_honest_driver(), spoiled = whole;
    spoiled.spoiled = true;
    int faults = 0;
    for (int feature = 0; feature < check_feature_count(); feature++) {
        check_result right = run(&whole, feature), wrong = run(&spoiled, feature);
        print_message("%-24s %2d pixels wrong, and %4d when spoiled. %s\n",
                      check_feature_name(feature), right.wrong_pixels, wrong.wrong_pixels,
                      right.detail);
        faults += !right.passed || wrong.passed || !strstr(wrong.detail, "pixels are wrong");
    }
    assert_int_equal(faults, 0);
}

static int count_failures_with_shift(float x, float y) {
    check_setup setup = start_honest_driver();
    driver.shift[0] = x;
    driver.shift[1] = y;
    int failures = 0, most = 0;
    for (int feature = 0; feature < check_feature_count(); feature++) {
        check_result result = run(&setup, feature);
        failures += !result.passed;
        most = result.wrong_pixels > most ? result.wrong_pixels : most;
    }
    print_message("shifted by %.2f, %.2f: %d fail, and the worst has %d pixels wrong\n", (double)x,
                  (double)y, failures, most);
    return failures;
}

// That is far more than GLs differ by, which place a vertex to a sixteenth of a pixel or better.
TEST(a_shift_of_half_a_pixel_passes_and_one_of_two_fails) {
    assert_int_equal(count_failures_with_shift(0.5f, 0.5f), 0);
    assert_int_equal(count_failures_with_shift(-0.25f, 0.25f), 0);
    assert_int_equal(count_failures_with_shift(2, 2), check_feature_count());
}

// So a new switch needs a scene.
TEST(a_driver_that_ignores_any_one_switch_fails_some_feature) {
    // Two only save work, and the third chooses a shader's text instead of being read in it.
    const vat_variant invisible =
        VAT_SWITCH(FIXED_PARTS) | VAT_SWITCH(ONE_LAYER) | VAT_SWITCH(PATCHES);
    const check_setup setup = start_honest_driver();
    vat_variant noticed = setup.has_dual_source ? 0 : VAT_SWITCH(DUAL_SOURCE);
    for (int feature = 0; feature < check_feature_count(); feature++) {
        driver.seen = driver.ignored = 0;
        run(&setup, feature);
        const vat_variant used = driver.seen;
        noticed |= used & invisible;
        for (driver.ignored = 1; driver.ignored < VAT_ONE_TEXTURE; driver.ignored <<= 1)
            if (driver.ignored & used & ~noticed && !run(&setup, feature).passed)
                noticed |= driver.ignored;
    }
    for (int i = 0; i < VAT_SWITCH_COUNT; i++)
        if (!(noticed >> i & 1))
            test_abort("no feature needs \"%s\"", switch_lines[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(every_feature_is_like_its_reference_unless_it_is_left_out),
        RIG_TEST(a_shift_of_half_a_pixel_passes_and_one_of_two_fails),
        RIG_TEST(a_driver_that_ignores_any_one_switch_fails_some_feature),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
