// Compiles every legal set of shader switches with glslangValidator, for ES and desktop.
#include "renderer/source.h"
#include "support.h"

#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>

extern char **environ;

static const char shading[] = "vec4 vat_shade(vat_fragment f) { return f.color * f.value; }";

static bool is_legal(unsigned s) {
    unsigned only_2d = VAT_SWITCH_CHUNKS | VAT_SWITCH_DUAL | VAT_SWITCH_FLIPBOOK;
    if (s & (VAT_SWITCH_3D | VAT_SWITCH_DUAL) && !(s & VAT_SWITCH_RICH))
        return false;
    if (s & (VAT_SWITCH_CHUNKS | VAT_SWITCH_FLIPBOOK) && !(s & VAT_SWITCH_LISTED))
        return false;
    if (s & VAT_SWITCH_CHUNKS && vat_samplers_of(s) == 1)
        return false;
    if (s & VAT_SWITCH_FLIPBOOK && s & (VAT_SWITCH_CHUNKS | VAT_SWITCH_DUAL | VAT_SWITCH_8_PAGES))
        return false;
    return s & VAT_SWITCH_3D ? !(s & only_2d) : !(s & VAT_SWITCH_BONES);
}

// The exit status, or -1 if it cannot be started.
static int run_validator(char *const *arguments) {
    pid_t child;
    int status;
    if (posix_spawnp(&child, "glslangValidator", NULL, NULL, arguments, environ) != 0 ||
        waitpid(child, &status, 0) < 0)
        return -1;
    return WIFEXITED(status) ? WEXITSTATUS(status) : 1;
}

static test_path write_stage(const char *folder, unsigned switches, bool fragment, bool is_es) {
    char name[32];
    snprintf(name, sizeof name, "%s-%03x.%s", is_es ? "es" : "gl", switches,
             fragment ? "frag" : "vert");
    test_path path = test_join(folder, name);
    vat_source source = vat_shader_source(switches, fragment, is_es, shading);
    FILE *file = fopen(path.text, "w");
    assert_non_null(file);
    for (int i = 0; i < source.count; i++)
        fputs(source.pieces[i], file);
    assert_int_equal(fclose(file), 0);
    return path;
}

TEST(every_variant_compiles) {
    static test_path paths[4 * VAT_SWITCH_END];
    static char *arguments[4 * VAT_SWITCH_END + 3] = {"glslangValidator", "--quiet"};
    test_path folder = test_folder();
    int count = 0;
    for (unsigned switches = 0; switches < VAT_SWITCH_END; switches++)
        for (int i = 0; is_legal(switches) && i < 4; i++, count++) {
            paths[count] = write_stage(folder.text, switches, i % 2, i / 2);
            arguments[2 + count] = paths[count].text;
        }
    print_message("%d shaders\n", count);
    assert_int_equal(run_validator(arguments), 0);
}

int main(void) {
    if (run_validator((char *[]){"glslangValidator", "--version", NULL}) != 0) {
        puts("Skipped: there is no glslangValidator");
        return 77;
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_variant_compiles)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
