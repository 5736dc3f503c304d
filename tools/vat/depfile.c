#include "depfile.h"

#include "platform.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The folder is resolved, because Ninja and CMake shorten "link/.." by its text alone. The file
// itself is not, so that a build notices when a link is pointed at a newer file.
static bool make_absolute(const char *path, char absolute[PLATFORM_PATH_SIZE]) {
    const char *name = platform_file_name(path);
    char folder[PLATFORM_PATH_SIZE];
    snprintf(folder, sizeof folder, "%.*s.", (int)(name - path), path);
    if (!platform_real_path(folder, absolute))
        return false;
    if (strcmp(name, ".") == 0)
        return true;
    size_t length = strlen(absolute), room = PLATFORM_PATH_SIZE - length;
    const char *separator = *platform_file_name(absolute) ? "/" : "";
    errno = ENAMETOOLONG;
    return (size_t)snprintf(absolute + length, room, "%s%s", separator, name) < room;
}

void add_input(input_list *inputs, const char *path) {
    char absolute[PLATFORM_PATH_SIZE];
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
    size_t size = strlen(absolute) + 1;
    char *copy = paths ? malloc(size) : NULL;
    if (copy)
        paths[inputs->count++] = memcpy(copy, absolute, size);
    else
        inputs->failure = ENOMEM;
}

void free_inputs(input_list *inputs) {
    for (size_t i = 0; i < inputs->count; i++)
        free(inputs->paths[i]);
    free((void *)inputs->paths);
    *inputs = (input_list){0};
}

// A backslash stands for itself, unless a run of them leads up to an escaped character. On Windows,
// Make and Ninja know a drive by its bare colon, and take slashes as separators.
static void print_escaped(FILE *file, const char *path) {
    size_t drive_length = platform_drive_length(path);
    fwrite(path, 1, drive_length, file);
    for (const char *at = path + drive_length; *at; at++) {
        bool is_separator = platform_is_separator(*at);
        char after_backslashes = at[strspn(at, "\\")];
        if (!is_separator && after_backslashes && strchr(" \t#:", after_backslashes))
            fputc('\\', file);
        else if (*at == '$')
            fputc('$', file);
        fputc(is_separator ? '/' : *at, file);
    }
}

static void print_rules(FILE *file, const char *folder, const input_list *inputs) {
    print_escaped(file, folder);
    fputs(*platform_file_name(folder) ? "/vat.json:" : "vat.json:", file);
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
    FILE *file = fopen(path, "wb");
    if (!file)
        return strerror(errno);
    print_rules(file, folder, inputs);
    bool failed = ferror(file);
    return fclose(file) != 0 || failed ? strerror(errno) : NULL;
}
