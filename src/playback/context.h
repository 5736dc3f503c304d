// Contexts and models, as far as they need no GL.
#ifndef VAT_CONTEXT_H
#define VAT_CONTEXT_H

#include "base/error.h"
#include "format/asset.h"

// What playback asks of the renderer. A context without GL has none.
typedef struct vat_backend {
    bool (*upload_model)(vat_model *model);
    void (*drop_model)(vat_model *model);
    // Readies a crowd for its members as they now stand. After a failure it must be asked again.
    bool (*prepare_crowd)(vat_crowd *crowd);
    void (*drop_crowd)(vat_crowd *crowd);
    void (*drop_context)(vat_context *context);
} vat_backend;

struct vat_context {
    vat_desc desc;
    vat_error error;
    const vat_backend *backend;
    struct vat_device *device;
    vat_model *models;
    vat_crowd *crowds;
};

struct vat_model {
    vat_context *context;
    vat_model *next;
    vat_asset *asset;
    vat_model_desc desc;
    int shares; // the caller's, and one for each crowd
    struct vat_model_gpu *gpu;
};

// A context with no backend yet.
vat_context *vat_create_context(const vat_desc *desc, vat_error *error);

// Keeps and logs a failure, and returns its code.
vat_result vat_report(vat_context *context, vat_result code, const char *format, ...)
    VAT_PRINTF(3, 4);
vat_result vat_report_memory(vat_context *context);

static inline const vat_allocator *vat_allocator_of(const vat_context *context) {
    return &context->desc.allocator;
}

int vat_find_clip_in(const vat_asset *asset, const char *name);

#endif
