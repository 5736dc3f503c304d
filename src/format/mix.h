// Mixes poses by their skeleton. shaders/palette.vert and shaders/skinning.glsl do the same on the
// GPU, and tests hold the two together.
//
// Each joint is mixed relative to its parent, so that limbs swing. The mesh is skinned by the mixed
// bones, and then gets back each pose's residual: whatever that pose's own bones do not explain of
// its vertices. The residual carries deform keys, morph targets, influences past the fourth and the
// bake's rounding, and it makes a weight of 0 or 1 give that pose exactly.
//
// All of this needs an asset with a skeleton, and allocates nothing.
#ifndef VAT_MIX_H
#define VAT_MIX_H

#include "pose_buffer.h"

// Changes `pose` into a mix of itself and `other`, whose skeleton stands as `joints` say. `weight`
// is the share that `other` has in colours, residuals and what shows. `joints` is neither pose's
// own array, and `scratch` has vat_pose_scratch_bytes().
void vat_mix_poses(const vat_pose_buffer *pose, const vat_pose_buffer *other, float weight,
                   const vat_joint *joints, void *scratch);

// The same with every joint faded by `weight`.
void vat_fade_poses(const vat_pose_buffer *pose, const vat_pose_buffer *other, float weight,
                    void *scratch);

// One joint in the two poses of a fade.
typedef struct vat_joint_pair {
    const vat_joint *from, *to;
} vat_joint_pair;

// `parent` is not read for a root.
vat_joint vat_fade_joint(const vat_asset *asset, int joint, vat_joint_pair own,
                         vat_joint_pair parent, float weight);

// The same for every joint. `out` is neither of the others.
void vat_fade_joints(const vat_asset *asset, const vat_joint *from, const vat_joint *to,
                     float weight, vat_joint *out);

#endif
