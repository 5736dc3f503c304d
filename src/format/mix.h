// Mixes poses by their skeleton. shaders/palette.vert and shaders/skinning.glsl do the same on the
// GPU, and tests hold the two together.
//
// Each joint is mixed relative to its parent, so that limbs swing. The mesh is skinned by the mixed
// bones, and then gets back each pose's residual: whatever that pose's own bones do not explain of
// its vertices. The residual carries deform keys, morph targets, influences past the fourth and the
// bake's rounding, and it makes a weight of 0 or 1 give that pose exactly.
//
// All of this needs an asset with a skeleton, and allocates nothing.
#ifndef VAT_POSE_MIX_H
#define VAT_POSE_MIX_H

#include "pose_buffer.h"

// Changes `pose` into a mix of itself and `other`, whose skeleton stands as `joints` say. `weight`
// is the share that `other` has in colours, residuals and what shows. `joints` is neither pose's
// own array, and `scratch` has vat_pose_scratch_bytes().
void vat_mix_poses(const vat_pose_buffer *pose, const vat_pose_buffer *other, float weight,
                   const vat_joint *joints, void *scratch);

// How far one pose is mixed into another.
typedef struct vat_share {
    float weight;
    bool is_even; // every joint takes that weight, rather than vat_weight_under_joint()
} vat_share;

// The same with every joint faded.
void vat_fade_poses(const vat_pose_buffer *pose, const vat_pose_buffer *other, vat_share share,
                    void *scratch);

// One joint in the two poses of a fade.
typedef struct vat_joint_pair {
    const vat_joint *from, *to;
} vat_joint_pair;

// `parent` is read only in 2D, and not for a root or an even share.
vat_joint vat_fade_joint(const vat_asset *asset, int joint, vat_joint_pair own,
                         vat_joint_pair parent, vat_share share);

static inline vat_joint vat_fade_joint_evenly(const vat_asset *asset, int joint,
                                              const vat_joint *from, const vat_joint *to,
                                              float weight) {
    return vat_fade_joint(asset, joint, (vat_joint_pair){from, to}, (vat_joint_pair){from, to},
                          (vat_share){weight, true});
}

// The same for every joint. `out` is neither of the others.
void vat_fade_joints(const vat_asset *asset, const vat_joint *from, const vat_joint *to,
                     vat_share share, vat_joint *out);

#endif
