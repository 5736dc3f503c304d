#include "commands.h"
#include "options.h"
#include "platform.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef VAT_HAS_GL
static int run_without_gl(int argc, char **argv) {
    (void)argc;
    return report_failure("vat %s needs GL, and this vat was built with VAT_HOSTS off", argv[0]);
}
#define run_render run_without_gl
#define run_view run_without_gl
#endif

static const struct {
    const char *name, *summary;
    int (*run)(int argc, char **argv);
} commands[] = {
    {"bake", "turn a Spine export or a glTF model into an asset folder", run_bake},
    {"info", "tell what an asset holds", run_info},
    {"render", "draw one pose of an asset to a PNG, with no display", run_render},
    {"view", "play an asset in a window", run_view},
};

enum {
    COMMAND_COUNT = sizeof commands / sizeof *commands,
};

static void print_help(FILE *stream) {
    fprintf(stream, "Usage: vat COMMAND [options]\n\n");
    for (int i = 0; i < COMMAND_COUNT; i++)
        fprintf(stream, "  %-8s %s\n", commands[i].name, commands[i].summary);
    fprintf(
        stream,
        "\n`vat COMMAND --help` lists a command's options; `vat --version` gives the version.\n");
}

int main(int argc, char **argv) {
    platform_start();
    if (argc < 2) {
        print_help(stderr);
        return EXIT_USAGE;
    }
    if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0) {
        print_help(stdout);
        return EXIT_SUCCESS;
    }
    if (strcmp(argv[1], "--version") == 0) {
        printf("vat %d.%d.%d\n", VAT_VERSION_MAJOR, VAT_VERSION_MINOR, VAT_VERSION_PATCH);
        return EXIT_SUCCESS;
    }
    for (int i = 0; i < COMMAND_COUNT; i++)
        if (strcmp(argv[1], commands[i].name) == 0)
            return commands[i].run(argc - 1, argv + 1);
    usage_error("vat has no command \"%s\"; see vat --help", argv[1]);
}
