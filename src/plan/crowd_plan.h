// What the GPU holds of a crowd for all its views, and how that follows playback's changes.
#ifndef VAT_CROWD_PLAN_H
#define VAT_CROWD_PLAN_H

#include "attachment_calls.h"
#include "outfit_data.h"
#include "painting.h"
#include "palettes.h"
#include "streams.h"
#include "view.h"

// A zeroed one has no models.
typedef struct vat_crowd_plan {
    vat_groups groups;
    vat_crowd_data data;
    vat_streams streams;
    vat_meshes meshes;
    vat_flipbooks flipbooks;
    vat_sheet sheet;
    vat_outfit_data outfits;
    vat_bounds bounds;
    vat_trait_table traits;
    vat_attachment_plan attachments;
    vat_attached_boxes attached_boxes;
    vat_palettes palettes;

    bool knows_models;       // the meshes and the tables are those of the models as they are
    uint32_t layout_version; // of the context, that they were made for
    uint32_t scene_version;
    bool told_of_full_sheet;
} vat_crowd_plan;

// Call these as playback's table of models changes. A joining comes from vat_plan_joining().
void vat_add_planned_model(vat_context_plan *context, vat_crowd_plan *plan,
                           const vat_joining *joining);
void vat_remove_planned_model(vat_context_plan *context, vat_crowd_plan *plan, uint32_t index);

// Plans the uploads and offscreen passes for what has changed. After this, playback's changes are
// to be cleared.
void vat_plan_crowd(vat_context_plan *context, vat_crowd_plan *plan, const vat_crowd *crowd);

vat_scene vat_scene_of(const vat_context_plan *context, const vat_crowd_plan *plan,
                       const vat_crowd *crowd);
vat_attachment_scene vat_attachment_scene_of(vat_crowd_plan *plan, const vat_crowd *crowd);

vat_palette_scene vat_palette_scene_of(vat_crowd_plan *plan, const vat_crowd *crowd);

// Gives up all its GPU objects and keeps its groups, so that the next plan starts afresh.
void vat_forget_crowd_plan(vat_context_plan *context, vat_crowd_plan *plan);

size_t vat_crowd_plan_bytes(const vat_crowd_plan *plan);

#endif
