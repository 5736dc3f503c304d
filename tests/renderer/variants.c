// Compiles legal shader variants with glslangValidator, for ES and desktop. There are too many to
// compile all, so it takes enough of them to have every legal combination of any three switches.
#include "plan/variant.h"
#include "support.h"

#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>

extern char **environ;

enum {
    BITS = VAT_SWITCH_COUNT + 3,
    PATIENCE = 20000,
    MAX_VARIANTS = 1024,
};

static const char shading[] =
    "vec4 vat_shade(vat_fragment f) {\n"
    "    vec3 rest = f.position + f.normal + f.emissive + vec3(f.uv, f.metallic + f.roughness);\n"
    "    return f.color * f.albedo * f.value + vec4(rest, f.model + f.part + f.level);\n"
    "}";

// The exit status, or -1 if it cannot be started.
static int run_validator(char *const *arguments) {
    pid_t child;
    int status;
    if (posix_spawnp(&child, "glslangValidator", NULL, NULL, arguments, environ) != 0 ||
        waitpid(child, &status, 0) < 0)
        return -1;
    return WIFEXITED(status) ? WEXITSTATUS(status) : 1;
}

static test_path write_stage(const char *folder, vat_variant variant, bool fragment, bool is_es) {
    char name[32];
    snprintf(name, sizeof name, "%s-%llx.%s", is_es ? "es" : "gl", (unsigned long long)variant,
             fragment ? "frag" : "vert");
    test_path path = test_join(folder, name);
    vat_shader_source source;
    vat_write_shader_source(
        &source, &(vat_program_request){variant, is_es, shading, vat_get_mixing_shaders()},
        fragment);
    FILE *file = fopen(path.text, "w");
    assert_non_null(file);
    for (int i = 0; i < source.count; i++)
        fputs(source.pieces[i], file);
    assert_int_equal(fclose(file), 0);
    return path;
}

// Whether the variant sets any three bits in a way that no earlier one did.
static bool is_new(vat_variant variant) {
    // By two bits and their values: the bits that were seen set with them, and those seen clear.
    static vat_variant set[BITS][BITS][4], clear[BITS][BITS][4];
    vat_variant found = 0;
    for (unsigned a = 0; a < BITS; a++)
        for (unsigned b = 0; b < a; b++) {
            vat_variant way = (variant >> a & 1) | (variant >> b & 1) << 1;
            found |= (variant & ~set[a][b][way]) | (~variant & ~clear[a][b][way]);
            set[a][b][way] |= variant;
            clear[a][b][way] |= ~variant;
        }
    return found != 0;
}

static uint32_t next_random(void) {
    static uint64_t state;
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)(state >> 32);
}

// A legal variant, reached from `variant` by many small steps, so that it has little in common with
// it. Some rules allow no single bit to change.
static vat_variant wander(vat_variant variant, int steps) {
    while (steps-- > 0 || !vat_variant_is_legal(variant)) {
        vat_variant next = vat_variant_is_legal(variant) ? variant : 0;
        for (uint32_t flips = 1 + next_random() % 3; flips > 0; flips--)
            next ^= (vat_variant)1 << next_random() % BITS;
        variant = vat_variant_is_legal(next) ? next : variant;
    }
    return variant;
}

// There are too many to list, so it goes on until new combinations have long stopped turning up.
static int choose_variants(vat_variant *chosen) {
    int count = 0;
    vat_variant variant = 0;
    for (int in_vain = 0; in_vain < PATIENCE; in_vain++) {
        variant = wander(next_random() % 4 == 0 ? 0 : variant, 200);
        if (!is_new(variant))
            continue;
        assert_true(count < MAX_VARIANTS);
        chosen[count++] = variant;
        in_vain = 0;
    }
    return count;
}

TEST(every_combination_of_three_switches_compiles) {
    static vat_variant variants[MAX_VARIANTS];
    static test_path paths[4 * MAX_VARIANTS];
    static char *arguments[4 * MAX_VARIANTS + 3] = {"glslangValidator", "--quiet"};
    test_path folder = test_folder();
    int count = 4 * choose_variants(variants);
    for (int i = 0; i < count; i++) {
        paths[i] = write_stage(folder.text, variants[i / 4], i % 2, i / 2 % 2);
        arguments[2 + i] = paths[i].text;
    }
    print_message("%d shaders\n", count);
    assert_int_equal(run_validator(arguments), 0);
}

int main(void) {
    if (run_validator((char *[]){"glslangValidator", "--version", NULL}) != 0) {
        puts("Skipped: there is no glslangValidator");
        return 77;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_combination_of_three_switches_compiles)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
