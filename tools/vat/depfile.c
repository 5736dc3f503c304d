#include "depfile.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The folder is resolved, because Ninja and CMake shorten "link/.." by its text alone. The file
// itself is not, so that a build notices when a link is pointed at a newer file.
static bool make_absolute(const char *path, char absolute[PATH_MAX]) {
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s.", (int)(name - path), path);
    if (!realpath(folder, absolute))
        return false;
    if (strcmp(name, ".") == 0)
        return true;
    size_t length = strcmp(absolute, "/") == 0 ? 0 : strlen(absolute);
    errno = ENAMETOOLONG;
    return (size_t)snprintf(absolute + length, PATH_MAX - length, "/%s", name) < PATH_MAX - length;
}

void add_input(input_list *inputs, const char *path) {
    char absolute[PATH_MAX];
    if (!make_absolute(path, absolute)) {
        inputs->failure = errno;
        return;
    }
    for (size_t i = 0; i < inputs->count; i++)
        if (strcmp(inputs->paths[i], absolute) == 0)
            return;
    char **paths = (char **)realloc((void *)inputs->paths, (inputs->count + 1) * sizeof *paths);
    if (paths)
        inputs->paths = paths;
    if (paths && (paths[inputs->count] = strdup(absolute)))
        inputs->count++;
    else
        inputs->failure = ENOMEM;
}

void free_inputs(input_list *inputs) {
    for (size_t i = 0; i < inputs->count; i++)
        free(inputs->paths[i]);
    free((void *)inputs->paths);
    *inputs = (input_list){0};
}

// A backslash stands for itself, unless a run of them leads up to an escaped character.
static void print_escaped(FILE *file, const char *path) {
    for (const char *at = path; *at; at++) {
        char after_backslashes = at[strspn(at, "\\")];
        if (after_backslashes && strchr(" \t#:", after_backslashes))
            fputc('\\', file);
        else if (*at == '$')
            fputc('$', file);
        fputc(*at, file);
    }
}

static void print_rules(FILE *file, const char *folder, const input_list *inputs) {
    print_escaped(file, folder);
    fputs(folder[strlen(folder) - 1] == '/' ? "vat.json:" : "/vat.json:", file);
    for (size_t i = 0; i < inputs->count; i++) {
        fputs(" \\\n  ", file);
        print_escaped(file, inputs->paths[i]);
    }
    fputs("\n\n", file);
    // With a rule of its own, an input that is gone makes Make bake again, where it would stop.
    for (size_t i = 0; i < inputs->count; i++) {
        print_escaped(file, inputs->paths[i]);
        fputs(":\n", file);
    }
}

const char *write_depfile(const char *path, const char *folder, const input_list *inputs) {
    if (inputs->failure)
        return strerror(inputs->failure);
    bool has_line_break = strpbrk(folder, "\r\n") != NULL;
    for (size_t i = 0; i < inputs->count; i++)
        has_line_break |= strpbrk(inputs->paths[i], "\r\n") != NULL;
    if (has_line_break)
        return "a path has a line break in it, which Make cannot read";
    FILE *file = fopen(path, "w");
    if (!file)
        return strerror(errno);
    print_rules(file, folder, inputs);
    bool failed = ferror(file);
    return fclose(file) != 0 || failed ? strerror(errno) : NULL;
}
