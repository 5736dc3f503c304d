// An instant of a clip, and what the data says at it. shaders/pose.glsl does the same on the GPU.
#ifndef VAT_MOMENT_H
#define VAT_MOMENT_H

#include "format/asset.h"
#include "format/bone.h"

typedef struct vat_moment {
    const vat_asset *asset;
    const vat_clip *clip;
    const vat_track *tracks;
    uint32_t frame;
    float mix; // towards the next frame
} vat_moment;

// `step` is the frame step, or 0 to mix between frames.
vat_moment vat_find_moment(const vat_asset *asset, int clip, int skin, double time, int step);

static inline vat_state vat_state_at(const vat_moment *moment, uint32_t channel) {
    return vat_track_state(moment->asset, &moment->tracks[channel], moment->frame);
}

// These are for channels that are present.
vat_bone vat_bone_at(const vat_moment *moment, uint32_t channel);
void vat_affine_at(const vat_moment *moment, uint32_t channel, float affine[12]);

// The moment's keys of a channel that is present, and the mix between them.
typedef struct vat_keys {
    const uint32_t *values[2], *colors[2];
    float mix;
} vat_keys;

vat_keys vat_keys_at(const vat_moment *moment, uint32_t channel);

#endif
