// A joint's transform relative to its parent: how it is stored, played and mixed.
// shaders/joints.glsl does the same on the GPU.
#ifndef VAT_JOINT_H
#define VAT_JOINT_H

#include "base/affine.h"

#define VAT_FULL_TURN 6.283185307f

// Scales, then turns, then moves. Each field fills a texel, so the GPU reads it as it stands.
typedef struct vat_joint {
    // 3D: a unit quaternion. 2D: how far the x axis and the y axis have each turned, in whole
    // turns. The two differ by the shear.
    float rotation[4];
    float translation[4];
    float scale[4];
} vat_joint;

enum {
    VAT_JOINT_PAIRED = 1, // each interval has a first and a last key of its own, so it can jump
    VAT_JOINT_WIDE = 2,   // a key is 8 words rather than 4
    VAT_JOINT_FLAGS = 3,
    VAT_MAX_JOINT_STRIDE = 255,
};

// One joint through one clip in one skin. Its keys lie `stride` ticks of the clip's joint rate
// apart, and the last lies at the duration. With a stride of 0 there is one key.
typedef struct vat_joint_track {
    uint32_t address; // of its first key, in words from the first of the skeleton's
    uint32_t stride, flags;
} vat_joint_track;

// An instant of a clip, in ticks of its joint rate.
typedef struct vat_joint_time {
    float tick, total; // `tick` is from 0 to `total`
    uint32_t count;    // of whole ticks, which is the clip's frame count at that rate, less 1
} vat_joint_time;

static inline uint32_t vat_joint_words(uint32_t flags) {
    return flags & VAT_JOINT_WIDE ? 8 : 4;
}

// How many keys a track has in a clip of `ticks` ticks.
static inline uint32_t vat_joint_key_count(const vat_joint_track *track, uint32_t ticks) {
    uint32_t intervals = track->stride ? (ticks + track->stride - 1) / track->stride : 0;
    return (track->flags & VAT_JOINT_PAIRED ? 2 * intervals : intervals) + 1;
}

vat_joint vat_decode_joint(const uint32_t *words, uint32_t flags, bool is_3d);

// Between two neighbouring keys of a track. A scale may pass through zero.
vat_joint vat_mix_joint_keys(const vat_joint *a, const vat_joint *b, float t, bool is_3d);

// What a track holds at an instant. `keys` is the first of the skeleton's.
vat_joint vat_play_joint(const uint32_t *keys, const vat_joint_track *track, vat_joint_time time,
                         bool is_3d);

// Between the poses of two clips, the short way round at an even pace.
vat_joint vat_fade_joint_3d(const vat_joint *from, const vat_joint *to, float weight);

// The same, but a turn of little over a half goes by way of the rest angle, so that an elbow
// straightens rather than folds. A joint that only one pose mirrors flips at a weight of a half,
// rather than passing through no width.
vat_joint vat_fade_joint_2d(const vat_joint *from, const vat_joint *to, float weight,
                            float rest_angle);

// The weight for the children of a 2D joint. Where one pose shrinks the joint, constraints may
// enlarge its children to make up for it, and an even mix of both would be larger than either pose.
// So the children lean towards the pose in which their parent is larger.
float vat_weight_under_joint(const vat_joint *from, const vat_joint *to, float weight);

vat_affine vat_joint_to_affine(const vat_joint *joint, bool is_3d);

// The same angle, from half a turn back to just under half a turn forward.
static inline float vat_wrap_turns(float turns) {
    return turns - floorf(turns + 0.5f);
}

#endif
