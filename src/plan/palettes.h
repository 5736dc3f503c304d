// Palettes: the bones of the instances that need them, worked out on the GPU once a frame rather
// than once a vertex. A crowd's views share one texture, which each fills before it draws. That
// takes at most three offscreen draws, or one for each such instance without instancing.
#ifndef VAT_PALETTES_H
#define VAT_PALETTES_H

#include "view.h"

// All that the palette texture's contents depend on.
typedef struct vat_palette_inputs {
    double now;
    uint32_t jobs_serial, pose_version, goal_version;
    bool interpolate;
    vat_camera camera; // zeroed unless the crowd has an automatic frame step
} vat_palette_inputs;

// A zeroed one has nothing yet.
typedef struct vat_palettes {
    vat_gpu_id texture;
    size_t texture_bytes;
    vat_palette_inputs filled;
    vat_gpu_id numbers; // a buffer that counts the ends of the lines
    uint32_t number_count;
    vat_gpu_id job_array, stream_array;
    vat_held_cells held;
    vat_crowd_data plain_data; // where a plain crowd has its held poses
    uint32_t latest_serial;
    uint32_t job_version;  // changes whenever something but a draw list would change the jobs
    uint32_t pose_version; // changes whenever something but the clock would change a pose
    vat_epochs epochs;     // that a plain crowd's jobs were encoded for
    uint8_t effects;       // of the meshes, as the jobs know them
} vat_palettes;

// The rest of a crowd's plan, as far as palettes need it.
typedef struct vat_palette_scene {
    const vat_crowd *crowd;
    const vat_groups *groups;
    const vat_epochs *epochs;
    vat_crowd_data *data;
    const vat_meshes *meshes;
} vat_palette_scene;

// Takes note of playback's changes, once the streams have them.
void vat_note_pose_changes(vat_palettes *palettes, const vat_palette_scene *scene);

// Plans whatever brings the palettes up to date for the view. Unless the view `draws` something,
// it makes the uploads but fills no palette.
void vat_plan_palettes(vat_context_plan *context, vat_palettes *palettes, vat_view_plan *view,
                       const vat_palette_scene *scene, bool draws);

// For a draw with VAT_SWITCH(PALETTES). In a plain crowd it starts at element `first` of the
// streams.
void vat_bind_palettes(const vat_context_plan *context, const vat_palettes *palettes,
                       const vat_view_plan *view, const vat_groups *groups, uint32_t first,
                       vat_draw_call *draw);

// Gives up all that it holds. The views' jobs are then out of date too.
void vat_forget_palettes(vat_commands *commands, vat_palettes *palettes);

static inline size_t vat_palettes_gpu_bytes(const vat_palettes *palettes) {
    return palettes->texture_bytes + palettes->plain_data.bytes;
}

#endif
