#include "context.h"

#include "options.h"
#include "platform.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A few bytes of JSON can ask for any amount of memory: an accessor needs no data behind it.
#define MAX_MEBIBYTES 3072
#define MAX_BYTES ((size_t)MAX_MEBIBYTES << 20)

enum {
    LINE_SIZE = sizeof((vat_error *)NULL)->message,
    RECALLED_WARNINGS = 100,
    MAX_OBSTACLES = 1000,
};

typedef struct gltf_block {
    struct gltf_block *next;
    _Alignas(2 * sizeof(void *)) unsigned char data[]; // as malloc() does; MSVC has no max_align_t
} gltf_block;

typedef struct gltf_warning {
    struct gltf_warning *next;
    char line[LINE_SIZE];
} gltf_warning;

typedef struct gltf_obstacle {
    struct gltf_obstacle *next;
    vat_result code;
    const char *path;
    char sentence[LINE_SIZE];
} gltf_obstacle;

void *gltf_allocate(gltf_context *context, size_t count, size_t size) {
    if (size > 0 && count > (MAX_BYTES - context->bytes) / size) {
        gltf_fail(context, VAT_ERROR_LIMIT, "the model needs more than %d MiB to read",
                  MAX_MEBIBYTES);
        return NULL;
    }
    gltf_block *block = calloc(1, sizeof *block + count * size);
    if (!block) {
        gltf_fail(context, VAT_ERROR_MEMORY, "out of memory");
        return NULL;
    }
    context->bytes += count * size;
    block->next = context->blocks;
    context->blocks = block;
    return block->data;
}

char *gltf_print(gltf_context *context, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = gltf_allocate(context, size, 1);
    if (text) {
        va_start(arguments, format);
        vsnprintf(text, size, format, arguments);
        va_end(arguments);
    }
    return text;
}

void gltf_free_context(gltf_context *context) {
    while (context->blocks) {
        gltf_block *next = context->blocks->next;
        free(context->blocks);
        context->blocks = next;
    }
    context->bytes = 0;
    context->warnings = NULL;
    context->obstacles = NULL;
}

// The end of a long path says the most, and must leave room for the cause.
static void name_file(const char *file, const char *sentence, char line[LINE_SIZE]) {
    char whole[2 * LINE_SIZE];
    const char *path = file;
    for (const char *at = file; *at && strlen(path) > LINE_SIZE / 2; at++)
        path = platform_is_separator(*at) ? at : path;
    snprintf(whole, sizeof whole, "%s%.400s: %.507s", path == file ? "" : "...", path, sentence);
    printable(whole, line, LINE_SIZE);
}

CLI_PRINTF(3, 0)
static void write_line(const gltf_context *context, char line[LINE_SIZE], const char *format,
                       va_list arguments) {
    char sentence[LINE_SIZE];
    vsnprintf(sentence, sizeof sentence, format, arguments);
    name_file(context->path, sentence, line);
}

static void log_line(const gltf_context *context, const char *line) {
    if (context->log)
        context->log(VAT_OK, line, context->log_user);
    else
        fprintf(stderr, "%s\n", line);
}

bool gltf_fail(gltf_context *context, vat_result code, const char *format, ...) {
    if (!gltf_check_obstacles(context))
        return false;
    context->error.code = code;
    va_list arguments;
    va_start(arguments, format);
    write_line(context, context->error.message, format, arguments);
    va_end(arguments);
    return false;
}

void gltf_add_obstacle(gltf_context *context, vat_result code, const char *format, ...) {
    gltf_obstacle obstacle = {.code = code, .path = context->path};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(obstacle.sentence, sizeof obstacle.sentence, format, arguments);
    va_end(arguments);
    gltf_obstacle **end = &context->obstacles;
    for (int count = 0; *end; end = &(*end)->next)
        if (++count == MAX_OBSTACLES ||
            ((*end)->path == obstacle.path && strcmp((*end)->sentence, obstacle.sentence) == 0))
            return;
    *end = gltf_allocate(context, 1, sizeof **end);
    if (*end)
        **end = obstacle;
}

// Returns false if they do not fit in one message.
static bool join_obstacles(const gltf_obstacle *first, char message[LINE_SIZE]) {
    name_file(first->path, first->sentence, message);
    for (const gltf_obstacle *last = first, *at = first->next; at; last = at, at = at->next) {
        char line[LINE_SIZE];
        if (at->path == last->path)
            printable(at->sentence, line, sizeof line);
        else
            name_file(at->path, at->sentence, line);
        size_t length = strlen(message);
        if ((size_t)snprintf(message + length, LINE_SIZE - length, ". Also, %s", line) >=
            LINE_SIZE - length)
            return false;
    }
    return true;
}

bool gltf_check_obstacles(gltf_context *context) {
    const gltf_obstacle *first = context->obstacles;
    if (!first || context->error.code != VAT_OK)
        return context->error.code == VAT_OK;
    context->error.code = first->code;
    if (join_obstacles(first, context->error.message))
        return false;
    for (const gltf_obstacle *at = first; at; at = at->next) {
        char line[LINE_SIZE];
        name_file(at->path, at->sentence, line);
        log_line(context, line);
    }
    name_file(first->path, "it cannot be baked, for the reasons listed above",
              context->error.message);
    return false;
}

void gltf_list_name(gltf_name_list *list, const char *name) {
    enum {
        ROOM_FOR_REST = 40,
    };
    char *end = list->text + list->length;
    size_t room = sizeof list->text - list->length;
    if (list->count++ == list->shown && (list->shown == 0 || strlen(name) + ROOM_FOR_REST < room))
        list->length += (size_t)snprintf(end, room, "%s%.200s", list->shown++ ? ", " : "", name);
    else
        snprintf(end, room, " and %zu more", list->count - list->shown);
}

void gltf_warn(gltf_context *context, const char *format, ...) {
    gltf_warning warning = {.next = context->warnings};
    va_list arguments;
    va_start(arguments, format);
    write_line(context, warning.line, format, arguments);
    va_end(arguments);

    int compared = 0;
    for (const gltf_warning *old = context->warnings; old && compared++ < RECALLED_WARNINGS;
         old = old->next)
        if (strcmp(old->line, warning.line) == 0)
            return;
    gltf_warning *kept = gltf_allocate(context, 1, sizeof *kept);
    if (kept) {
        *kept = warning;
        context->warnings = kept;
    }
    log_line(context, warning.line);
}

bool gltf_exists(gltf_context *context, const char *user, const char *kind, int index,
                 size_t count) {
    if (index >= 0 && (size_t)index < count)
        return true;
    return gltf_damaged(context, "%s refers to %s %d, which does not exist", user, kind, index);
}
