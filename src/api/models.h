// Making and releasing models.
#ifndef VAT_MODELS_H
#define VAT_MODELS_H

#include "context.h"

// What the host's vat_model really points to.
typedef struct vat_loaded_model {
    vat_model model;
    vat_context *context;
    struct vat_loaded_model *next;
    vat_model_desc desc;
    int shares;         // the caller's, and one for each crowd
    vat_gpu_model *gpu; // NULL while the context has no GL
} vat_loaded_model;

static inline vat_loaded_model *vat_loaded(vat_model *model) {
    return (vat_loaded_model *)model;
}

// Adds an asset to the plan, to be uploaded by vat_upload_models(). NULL after a report.
vat_gpu_model *vat_add_to_gpu(vat_context *context, const vat_asset *asset,
                              const vat_model_desc *desc);
// `*gpu` may be NULL, and is afterwards.
void vat_remove_from_gpu(vat_context *context, vat_gpu_model **gpu);

// Frees it, whatever shares it has.
void vat_free_model(vat_loaded_model *model);

#endif
