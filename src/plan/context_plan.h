// What all the crowds of a context share on the GPU: the animation textures, the atlas and the
// models' meshes. A model's data is there once, however many crowds draw it.
#ifndef VAT_CONTEXT_PLAN_H
#define VAT_CONTEXT_PLAN_H

#include "pages.h"

struct vat_attachment_calls;
struct vat_mix_jobs;
struct vat_mix_upload;

// An array on the GPU that models are appended to.
typedef struct vat_animation_texture {
    vat_gpu_id texture;
    size_t used, capacity; // in its own texels
} vat_animation_texture;

typedef struct vat_context_plan {
    vat_environment *environment;
    vat_capabilities capabilities;
    vat_commands commands;

    vat_gpu_model *models; // the oldest first
    vat_animation_texture words, tables;
    vat_atlas atlas;
    vat_gpu_id corner_numbers, chunk_indices; // the one mesh of all chunks and quads
    vat_gpu_id chunk_array, quad_array;       // the vertex arrays that draw it
    bool up_to_date;
    uint32_t layout_version; // counts the times that models have moved
    uint64_t lists_built;
    const struct vat_attachment_calls *attachment_calls; // or NULL
    // vat_upload_mixes(), once some crowd mixes.
    void (*upload_mixes)(struct vat_mix_jobs *jobs, const struct vat_mix_upload *upload);
} vat_context_plan;

void vat_init_context_plan(vat_context_plan *plan, vat_environment *environment);
void vat_release_context_plan(vat_context_plan *plan);

// `model` has its asset, and its pages described. It must stay where it is until it is removed.
void vat_add_gpu_model(vat_context_plan *plan, vat_gpu_model *model);
// Harmless for a model that was never added.
void vat_remove_gpu_model(vat_context_plan *plan, vat_gpu_model *model);

// Plans the uploads that the models lack. It reports its failure.
vat_result vat_plan_models(vat_context_plan *plan);

// Gives up all the shared objects, after commands that were planned have not been carried out.
void vat_forget_models(vat_context_plan *plan);

// The bytes of a model's animation on the GPU, with its tables.
size_t vat_animation_bytes(const vat_asset *asset);

#endif
