// The layouts that skeletons and palettes share with GLSL. See layout.h.
#ifndef VAT_PALETTE_LAYOUT_H
#define VAT_PALETTE_LAYOUT_H

#include "format/pose_buffer.h"
#include "layout.h"

// ---- A skeleton's tables ------------------------------------------------------------------------
// They follow the model's other tables: a vat_gpu_skeleton, then the arrays that it points to, then
// a vat_gpu_joint_track for each clip_skin and joint, the joints' keys, and the layering words. A
// model in bone mode that has no skeleton has the first of these alone.

typedef struct vat_gpu_skeleton {
    uint32_t bone_count;
    uint32_t first_bone; // in 3D, the channel by which a vertex names bone 0
    uint32_t bindings;   // a vat_gpu_binding for each bone
    // 2D: two words for each vertex ID, the addresses of its first vat_influence and of the end
    uint32_t influences;
    // Where the arrays of a held pose start, as in vat_pose_layout.
    uint32_t held_transforms, held_parts, held_vertices;
    uint32_t words; // the model's address among the words, which the keys of a held mask count from
} vat_gpu_skeleton;

typedef struct vat_gpu_binding {
    uint32_t joint; // plus 1
    uint32_t unused[3];
    vat_affine offset;
} vat_gpu_binding;

typedef struct vat_gpu_joint_track {
    uint32_t first_key, last_key;
    uint32_t keys;  // VAT_JOINT flags, VAT_JOINT_STRIDE and VAT_JOINT_REST_ANGLE
    uint32_t chain; // VAT_JOINT_PARENT and VAT_JOINT_TICKS
} vat_gpu_joint_track;

#define VAT_JOINT_STRIDE 0x0000FF00u
#define VAT_JOINT_REST_ANGLE 0xFFFF0000u
#define VAT_JOINT_PARENT 0x0000FFFFu // plus 1
#define VAT_JOINT_TICKS 0xFFFF0000u  // of the clip

// The GPU reads these as the CPU has them.
typedef vat_influence vat_gpu_influence;
typedef vat_joint vat_gpu_joint;
typedef vat_part_state vat_gpu_part_state;

// ---- Palettes -----------------------------------------------------------------------------------
// A palette is an instance's bones in one frame: a run of entries in the palette texture, one for
// each bone. Each entry is drawn as a line, so it lies within a row, and never at the row's very
// end. Entries are numbered from the texture's start, as if all rows held their size of entry.
//
// The texture starts with a directory of entries of one texel. Each has, as floats, the two halves
// of a job's `palette`, and then those of its `held`.

enum {
    VAT_ENTRY_TEXELS_DIRECTORY = 1,
    // The rows of the bone's 3 x 4 matrix.
    VAT_ENTRY_TEXELS_SKINNED = 3,
    // The same for three matrices: mixed, in the pose that fades out, and in the clip that fades
    // in.
    VAT_ENTRY_TEXELS_3D = 9,
    // The 2 x 2 parts of those three, and then their translations.
    VAT_ENTRY_TEXELS_2D = 5,
};

static inline uint32_t vat_entries_in_row(uint32_t entry_texels) {
    return (VAT_TEXTURE_WIDTH - 1) / entry_texels;
}

// Asks for one instance's palette. For one that is mixed, it asks for one run of it: `held` is then
// the address of its mix, and `tables` the number of the run. See mix_layout.h.
typedef struct vat_gpu_palette_job {
    uint32_t key;     // in the directory: its slot, or in a plain crowd the index of its fade
    uint32_t palette; // its first entry, less the skeleton's `first_bone`
    uint32_t held;    // the texel at which the pose that it fades from starts, plus 1; or 0
    uint32_t tables;  // its model's
} vat_gpu_palette_job;

// In `held`: the fade's residuals are too small to see, so its bones alone place the vertices.
#define VAT_JOB_BONES_ALONE 0x80000000u

// A plain crowd's streams are vertex attributes, which no job can index, so its jobs bring a copy.
typedef struct vat_gpu_plain_job {
    vat_gpu_palette_job job;
    vat_gpu_play play;
    vat_gpu_appearance appearance;
    vat_gpu_fade fade;
    float xy[2], z, unused;
} vat_gpu_plain_job;

VAT_ASSERT_TEXELS(vat_gpu_skeleton, 2);
VAT_ASSERT_TEXELS(vat_gpu_binding, 4);
VAT_ASSERT_TEXELS(vat_gpu_joint_track, 1);
VAT_ASSERT_TEXELS(vat_gpu_influence, 1);
VAT_ASSERT_TEXELS(vat_gpu_palette_job, 1);
VAT_ASSERT_TEXELS(vat_gpu_plain_job, 7);

#endif
