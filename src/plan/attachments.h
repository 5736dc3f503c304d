// Attachments on the GPU. Before a draw, an offscreen pass works out each attached instance's
// parent matrix from the clock, so the CPU does nothing for one while its family is still.
//
// A pass cannot write the crowd's texture, which it reads. So it draws into a texture of its own,
// and the GPU copies the rows across. Each level of nesting is a pass, and reads the level before.
#ifndef VAT_ATTACHMENTS_H
#define VAT_ATTACHMENTS_H

#include "attachment_layout.h"
#include "encoding.h"
#include "groups.h"
#include "held_cells.h"
#include "view.h"

// A zeroed one has nothing yet.
typedef struct vat_attachment_plan {
    vat_slot_stops stops;
    bool has_jobs;
    uint32_t link_version; // that the jobs were made for
    uint32_t play_version;

    vat_gpu_id texture, plain_array, held_array;
    size_t texture_bytes;

    // What the matrices were last worked out for.
    uint64_t list_serial; // 0 once an instance has changed
    double now, mix_epoch;
    uint32_t goal_version;
    bool interpolate;
    vat_camera camera;
} vat_attachment_plan;

// The rest of a crowd's plan, as far as attachments need it.
typedef struct vat_attachment_scene {
    const vat_crowd *crowd;
    const vat_groups *groups;
    const vat_epochs *epochs;
    vat_crowd_data *data;
    vat_held_cells *held;
} vat_attachment_scene;

// Tells the GPU what is attached to what. Call it once the streams have playback's changes, and
// before those are cleared.
void vat_plan_attachments(vat_context_plan *context, vat_attachment_plan *plan,
                          const vat_attachment_scene *scene);

// Brings the matrices of what a view's list shows up to date, if the frame `draws` anything.
void vat_plan_parent_matrices(vat_context_plan *context, vat_attachment_plan *plan,
                              vat_view_plan *view, const vat_attachment_scene *scene, bool draws);

static inline void vat_forget_attachments(vat_commands *commands, vat_attachment_plan *plan) {
    vat_retire_id(commands, &plan->texture);
    vat_retire_id(commands, &plan->plain_array);
    vat_retire_id(commands, &plan->held_array);
    vat_release_slot_stops(&commands->arena.allocator, &plan->stops);
    *plan = (vat_attachment_plan){0};
}

#endif
