// The points that one view draws to work out parent matrices: some for each attachment that it
// shows, and for all that those hang from. So an attachment that is culled costs the GPU nothing.
//
// The few whose parents fade from a held pose, or are mixed, are drawn once more, over the first
// result, from a list of their own. So an interrupted fade leaves the long list as it is.
#ifndef VAT_ATTACHMENT_POINTS_H
#define VAT_ATTACHMENT_POINTS_H

#include "draw_list.h"
#include "mix_jobs.h"

// The attachments at one depth.
typedef struct vat_attachment_level {
    uint32_t first_point[2], point_count[2]; // by whether their parents' models are skinned
    uint32_t first_slot, end_slot;           // around them all
} vat_attachment_level;

typedef struct vat_point_list {
    vat_attachment_level levels[VAT_MAX_DEPTH];
    vat_gpu_id buffer;
    size_t bytes;
    uint64_t list_serial; // of the draw list that they were chosen for
    uint32_t version; // of the links, or for the held ones of the plays, that they were chosen at
} vat_point_list;

// A zeroed one has none yet.
typedef struct vat_attachment_points {
    vat_point_list plain; // the first word of a vat_gpu_attachment_point each
    vat_point_list held;  // a whole one each
    vat_mix_jobs mixes;   // of the held ones' parents
    bool has_all;         // the plain ones are those of every attachment, and so suit any list
    vat_dirty_set chosen; // of slots; empty between calls
} vat_attachment_points;

// What they are chosen from.
typedef struct vat_point_source {
    const vat_crowd *crowd;
    const vat_draw_list *list;
    const uint8_t *details; // by slot
    uint64_t list_serial;
    uint32_t play_version; // changes whenever what an instance plays does
    vat_held_cells *held;
    vat_crowd_data *data;
    const vat_groups *groups;
    const uint8_t *levels; // by slot, if the crowd has LOD in 3D
} vat_point_source;

// Chooses and uploads whichever are out of date.
void vat_choose_attachment_points(vat_commands *commands, vat_attachment_points *points,
                                  const vat_point_source *source);

static inline void vat_forget_attachment_points(vat_commands *commands,
                                                vat_attachment_points *points) {
    vat_retire_id(commands, &points->plain.buffer);
    vat_retire_id(commands, &points->held.buffer);
    vat_release(&commands->arena.allocator, points->chosen.bits.words);
    vat_release_mix_jobs(&commands->arena.allocator, &points->mixes);
    *points = (vat_attachment_points){0};
}

#endif
