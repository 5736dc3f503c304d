// A pose of a base and of layers over it. shaders/mix_joints.glsl and mix_vertex.glsl do the same
// on the GPU.
//
// Each clip of a layer is faded in over all before it, like a link of a chain. Wherever the clip
// has no say, it stands for the pose that lies beneath its layer. So one weight for each clip
// serves every joint and part, however the clips' masks differ.
//
// All of this needs an asset with a skeleton, and allocates nothing.
#ifndef VAT_LAYERED_POSE_H
#define VAT_LAYERED_POSE_H

#include "fade_chain.h"

enum {
    VAT_MAX_LAYER_LINKS = 27,
};

// What a clip of a layer changes, and how.
typedef struct vat_layer_style {
    int32_t mask;      // the joint at the top of those that it may change; -1 for all
    int32_t reference; // the clip from whose first frame an additive one differs; -1 for its own
    bool only_keyed, additive;
} vat_layer_style;

typedef struct vat_layer_link {
    vat_moment moment;
    vat_layer_style style;
    float weight;
    bool starts_layer;
    // vat_prepare_layers() fills these in.
    vat_joint_reader joints;
    const vat_joint_track *reference; // NULL unless it is additive
    const uint32_t *layering;
    uint32_t subtree;
} vat_layer_link;

typedef struct vat_layered_pose {
    vat_fade_chain base;
    vat_joint_reader base_joints[VAT_MAX_FADE_LINKS];
    int count;
    vat_layer_link links[VAT_MAX_LAYER_LINKS];
} vat_layered_pose;

// The range of orders that a style's mask takes in, as in vat_skeleton.subtrees.
static inline uint32_t vat_subtree_of(const vat_asset *asset, vat_layer_style style) {
    return style.mask < 0 ? VAT_LAYERING_ORDER : asset->skeleton.subtrees[style.mask];
}

static inline int vat_reference_of(vat_layer_style style, int clip) {
    return style.reference < 0 ? clip : style.reference;
}

// Whether a clip adds its residuals, such as morph targets, to those beneath it. For a part that
// the pose beneath or the reference lacks, it replaces them all the same.
static inline bool vat_adds_residuals(const vat_asset *asset, int clip, vat_layer_style style) {
    return style.additive && !asset->kind.is_skinned && asset->clips[clip].keys_parts;
}

// Call it once the base and the links are given, before any of the rest.
void vat_prepare_layers(vat_layered_pose *pose);

// One joint, relative to its parent.
vat_joint vat_layered_joint(const vat_layered_pose *pose, int joint);

// The scratch memory that the two functions below need. In both, the skeleton stands as `joints`
// say, which need not be as the layers have it.
size_t vat_layered_scratch_bytes(const vat_asset *asset);

// Returns the block of a pose buffer, within `scratch`.
void *vat_pose_layers(const vat_layered_pose *pose, const vat_joint *joints, void *scratch);

vat_box vat_layered_box(const vat_layered_pose *pose, const vat_joint *joints, void *scratch);

#endif
