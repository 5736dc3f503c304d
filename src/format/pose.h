// A whole character posed on the CPU.
#ifndef VAT_POSE_H
#define VAT_POSE_H

#include "moment.h"

// What each of a pose's `parts` really points to.
typedef struct vat_posed_part {
    vat_part_info info;
    const vat_submesh *submesh;
} vat_posed_part;

// The memory that any pose of the asset needs.
size_t vat_pose_bytes(const vat_asset *asset);

// Builds the pose in `memory`, which is aligned as malloc's is.
vat_pose *vat_pose_at(const vat_moment *moment, void *memory);

#endif
