// The points that one view draws to work out parent matrices: some for each attachment that it
// shows, and for all that those hang from. So an attachment that is culled costs the GPU nothing.
#ifndef VAT_ATTACHMENT_POINTS_H
#define VAT_ATTACHMENT_POINTS_H

#include "draw_list.h"

// The attachments at one depth.
typedef struct vat_attachment_level {
    uint32_t first_point[2], point_count[2]; // by whether their parents' models are skinned
    uint32_t first_slot, end_slot;           // around them all
} vat_attachment_level;

// A zeroed one has none yet.
typedef struct vat_attachment_points {
    vat_attachment_level levels[VAT_MAX_DEPTH];
    vat_gpu_id buffer; // of each point's texel in VAT_REGION_PARENTS
    size_t buffer_bytes;
    uint64_t serial;       // that of the list which they were chosen for
    bool are_all;          // they are those of every attachment, and so suit any list
    uint32_t link_version; // that they were chosen at
    vat_dirty_set chosen;  // of slots; empty between calls
} vat_attachment_points;

// Chooses and uploads them, unless they suit the list already.
void vat_choose_attachment_points(vat_commands *commands, vat_attachment_points *points,
                                  const vat_crowd *crowd, const vat_draw_list *list,
                                  uint64_t list_serial);

void vat_forget_attachment_points(vat_commands *commands, vat_attachment_points *points);

#endif
