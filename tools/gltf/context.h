// What every step of one import shares: its memory, its failure and its warnings.
#ifndef VAT_GLTF_CONTEXT_H
#define VAT_GLTF_CONTEXT_H

#include "printf_format.h"

#include <vat/vat.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gltf_context {
    const char *path;         // the file being read, which messages name
    const char *image_folder; // where else to look for images, or NULL
    bool forbids_outside;     // --no-outside-files
    vat_error error;
    vat_log_fn *log; // NULL: standard error
    void *log_user;
    void (*note_input)(const char *path); // as in import_request
    struct gltf_block *blocks;
    size_t bytes;
    struct gltf_warning *warnings;
    struct gltf_obstacle *obstacles;
} gltf_context;

// Zeroed memory that lasts until gltf_free_context(), so that a step may fail without cleaning up.
// NULL only on failure, even for a count of 0.
void *gltf_allocate(gltf_context *context, size_t count, size_t size);
char *gltf_print(gltf_context *context, const char *format, ...) CLI_PRINTF(2, 3);
void gltf_free_context(gltf_context *context);

// Each puts the file's name before the sentence. The first failure is kept; both return false.
bool gltf_fail(gltf_context *context, vat_result code, const char *format, ...) CLI_PRINTF(3, 4);
#define gltf_damaged(context, ...) gltf_fail(context, VAT_ERROR_FORMAT, __VA_ARGS__)

// Keeps a reason for refusing the bake, and lets the reading go on to find the others.
void gltf_add_obstacle(gltf_context *context, vat_result code, const char *format, ...)
    CLI_PRINTF(3, 4);

// Fails, listing all obstacles, if there is any. gltf_fail() does the same in place of its own
// sentence, since an obstacle is the likely cause of whatever fails after it.
bool gltf_check_obstacles(gltf_context *context);

// Names for a message, as "a, b and 7 more".
typedef struct gltf_name_list {
    char text[340];
    size_t count, shown, length;
} gltf_name_list;

void gltf_list_name(gltf_name_list *list, const char *name);

// A warning that was already given is not repeated.
void gltf_warn(gltf_context *context, const char *format, ...) CLI_PRINTF(2, 3);

// Whether `index` is one of the file's `count` things of a kind; otherwise fails, blaming `user`.
bool gltf_exists(gltf_context *context, const char *user, const char *kind, int index,
                 size_t count);

#ifdef __cplusplus
}
#endif

#endif
