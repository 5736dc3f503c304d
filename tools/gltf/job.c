#include "job.h"

#include "options.h"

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
};

typedef struct gltf_block {
    struct gltf_block *next;
    max_align_t data[];
} gltf_block;

typedef struct gltf_warning {
    struct gltf_warning *next;
    char line[LINE_SIZE];
} gltf_warning;

void *gltf_allocate(gltf_job *job, size_t count, size_t size) {
    if (size > 0 && count > (MAX_BYTES - job->bytes) / size) {
        gltf_fail(job, VAT_ERROR_LIMIT, "the model needs more than %d MiB to read", MAX_MEBIBYTES);
        return NULL;
    }
    gltf_block *block = calloc(1, sizeof *block + count * size);
    if (!block) {
        gltf_fail(job, VAT_ERROR_MEMORY, "out of memory");
        return NULL;
    }
    job->bytes += count * size;
    block->next = job->blocks;
    job->blocks = block;
    return block->data;
}

char *gltf_print(gltf_job *job, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = gltf_allocate(job, size, 1);
    if (text) {
        va_start(arguments, format);
        vsnprintf(text, size, format, arguments);
        va_end(arguments);
    }
    return text;
}

void gltf_end_job(gltf_job *job) {
    while (job->blocks) {
        gltf_block *next = job->blocks->next;
        free(job->blocks);
        job->blocks = next;
    }
    job->bytes = 0;
    job->warnings = NULL;
}

GLTF_PRINTF(3, 0)
static void write_line(const gltf_job *job, char line[LINE_SIZE], const char *format,
                       va_list arguments) {
    char sentence[LINE_SIZE];
    char whole[2 * LINE_SIZE];
    vsnprintf(sentence, sizeof sentence, format, arguments);
    // The end of a long path says the most, and must leave room for the cause.
    const char *path = job->path;
    while (strlen(path) > LINE_SIZE / 2 && strchr(path + 1, '/'))
        path = strchr(path + 1, '/');
    snprintf(whole, sizeof whole, "%s%.400s: %s", path == job->path ? "" : "...", path, sentence);
    printable(whole, line, LINE_SIZE);
}

bool gltf_fail(gltf_job *job, vat_result code, const char *format, ...) {
    if (job->error.code != VAT_OK)
        return false;
    job->error.code = code;
    va_list arguments;
    va_start(arguments, format);
    write_line(job, job->error.message, format, arguments);
    va_end(arguments);
    return false;
}

void gltf_warn(gltf_job *job, const char *format, ...) {
    gltf_warning warning = {.next = job->warnings};
    va_list arguments;
    va_start(arguments, format);
    write_line(job, warning.line, format, arguments);
    va_end(arguments);

    int compared = 0;
    for (const gltf_warning *old = job->warnings; old && compared++ < RECALLED_WARNINGS;
         old = old->next)
        if (strcmp(old->line, warning.line) == 0)
            return;
    gltf_warning *kept = gltf_allocate(job, 1, sizeof *kept);
    if (kept) {
        *kept = warning;
        job->warnings = kept;
    }
    if (job->log)
        job->log(VAT_OK, warning.line, job->log_user);
    else
        fprintf(stderr, "%s\n", warning.line);
}

bool gltf_exists(gltf_job *job, const char *user, const char *kind, int index, size_t count) {
    if (index >= 0 && (size_t)index < count)
        return true;
    return gltf_damaged(job, "%s refers to %s %d, which does not exist", user, kind, index);
}
