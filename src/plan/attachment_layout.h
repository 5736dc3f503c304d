// The layouts that attachments share with GLSL. See layout.h.
#ifndef VAT_ATTACHMENT_LAYOUT_H
#define VAT_ATTACHMENT_LAYOUT_H

#include "base/affine.h"
#include "layout.h"

// VAT_REGION_PARENTS has one of these for each slot, which means something while its instance is
// attached. The GPU works them out, in shaders/attach.vert.
typedef struct vat_gpu_parent {
    float rows[3]
              [4]; // of the matrix from the space that the instance's position is in to the world
    uint32_t gate; // of the chunks that paint it at the right place in this frame, less 1
    uint32_t unused[3];
} vat_gpu_parent;

// VAT_REGION_ATTACHMENTS has a vat_gpu_mount for each of the crowd's mounts, then a job for each
// slot, and then the mounts' lists of vat_gpu_slot_copy.

typedef struct vat_gpu_mount {
    uint32_t tables;         // its model's
    uint32_t joint;          // that it follows, plus 1; or 0
    uint32_t channel;        // of a socket that has a track of its own; or 0
    uint32_t held_transform; // that socket's index among those of a held pose
    uint32_t first_copy, copy_count;
    uint32_t stop_count; // 1 unless it paints at a slot
    uint32_t flags;
    vat_affine offset; // from the joint
} vat_gpu_mount;

#define VAT_MOUNT_POSITION_ONLY 1u
#define VAT_MOUNT_Y_DOWN 2u

typedef struct vat_gpu_attachment_job {
    uint32_t parent, mount;
    uint32_t unused[2];
} vat_gpu_attachment_job;

// A vertex of the pass.
typedef struct vat_gpu_attachment_point {
    uint32_t texel; // that it writes, in VAT_REGION_PARENTS
    // As in the parent's vat_gpu_palette_job; or if the parent is mixed, the address of its mix in
    // VAT_REGION_PARENT_MIXES, plus 1.
    uint32_t held;
} vat_gpu_attachment_point;

// A copy of one of a slot's parts, and the stop that it belongs to. slot_painting.h explains stops.
typedef struct vat_gpu_slot_copy {
    uint32_t part, copy, stop, unused;
} vat_gpu_slot_copy;

// In a crowd with attachments, a chunk's item may have a gate. The chunk then shows only in the
// frames in which its instance has that gate.
#define VAT_CHUNK_GATE 0xFF000000u
// And a mesh's chunk may leave out some of its first and its last quads.
#define VAT_CHUNK_SKIPS_FIRST 0x03E00000u
#define VAT_CHUNK_SKIPS_LAST 0x7C000000u

VAT_ASSERT_TEXELS(vat_gpu_parent, 4);
VAT_ASSERT_TEXELS(vat_gpu_mount, 5);
VAT_ASSERT_TEXELS(vat_gpu_attachment_job, 1);
VAT_ASSERT_TEXELS(vat_gpu_slot_copy, 1);

#endif
