// The recorder's skeleton. Its joints are not channels: each has keys at a rate of its own.
//
//   skeleton.c        takes the description, the parts' influences and each sample's matrices
//   joint_samples.c   turns one skin's matrices into transforms relative to the parents
//   joint_keys.c      chooses each joint's keys when the clip ends
//   residuals.c       measures what the bones leave unexplained of each part
//   skeleton_file.c   writes it all into the asset's JSON
#ifndef VAT_BAKER_SKELETON_H
#define VAT_BAKER_SKELETON_H

#include "baked_clip.h"
#include "channel.h"
#include "format/skeleton.h"
#include "runs.h"

typedef struct vat_recorded_joint {
    const char *name;
    int parent;
    vat_affine inverse_bind;
    vat_joint rest;                  // stands in where a clip leaves its transform undefined
    float rest_thickness;            // of its world matrix at rest
    bool is_bone;                    // some part or mask follows it
    float radius;                    // of what follows it directly, in its own space
    float most_offset, most_stretch; // in any clip
} vat_recorded_joint;

// All zero without a skeleton.
typedef struct vat_recorded_skeleton {
    vat_recorded_joint *joints;
    size_t joint_count;
    vat_run_set keys;
} vat_recorded_skeleton;

// A joint's matrices in one skin. Until it moves, there is only the latest.
typedef struct vat_world_series {
    vat_affine *samples; // the next skin uses this memory again
    bool moves;
} vat_world_series;

// A joint's transforms in one skin. Skins that move it alike share the array.
typedef struct vat_joint_series {
    const vat_joint *samples;
    int count; // 1 if it is constant
} vat_joint_series;

// The skeleton's share of the open clip.
typedef struct vat_joint_capture {
    int recorded;             // samples of the skin that is being recorded
    vat_affine *latest;       // by joint
    vat_world_series *worlds; // by joint
    vat_joint_series *locals; // by skin and joint
    bool *held;               // by span: some joint jumps inside it
} vat_joint_capture;

// skeleton.c. Those that return a bool return false once the recorder has failed.

// What is wrong with the description's skeleton, or NULL.
const char *vat_find_skeleton_fault(const vat_recorder_desc *desc);
void vat_copy_skeleton(vat_recorder *recorder, const vat_skeleton_desc *desc);

// How many influences a part's arrays hold.
size_t vat_count_influences(const vat_recorder *recorder, const vat_part_desc *part);
const char *vat_find_influence_fault(const vat_recorder *recorder, const vat_part_desc *desc);
// Notes which joints the recorder's copy of a part follows.
void vat_bind_part(vat_recorder *recorder, const vat_part_desc *part);
// Ties a mask or a socket to the bone with this name, which may be NULL.
bool vat_bind_channel(vat_recorder *recorder, vat_channel *channel, const char *bone);

bool vat_copy_keyed(vat_recorder *recorder, const vat_clip_desc *desc, vat_baked_clip *clip);

// Keeps the current sample's matrices. Returns them in the asset's units, or NULL.
const vat_affine *vat_record_joints(vat_recorder *recorder, const float *matrices);
bool vat_end_joint_sample(vat_recorder *recorder);

// joint_samples.c

// The least that a matrix scales any direction by, near enough.
float vat_thickness(const vat_affine *affine, bool is_3d);
// Of the forms that the matrix has, this is the one that follows on from `before`.
vat_joint vat_affine_to_joint(const vat_affine *affine, const vat_joint *before, bool is_3d);
// Call when the last sample of a skin has ended.
bool vat_derive_joints(vat_recorder *recorder);

// joint_keys.c: fills the joint tracks of each of the clip's skins. `size` is the character's.
bool vat_bake_joints(vat_recorder *recorder, vat_baked_clip *clip, float size);

// residuals.c: sets the clip's residual. Under `bones_2d` it marks the series that need no
// vertices, and returns the furthest that one of those strays. Otherwise it returns 0.
float vat_measure_residuals(vat_recorder *recorder, vat_baked_clip *clip, float tolerance);

#endif
