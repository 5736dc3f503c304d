// How a bone is stored and mixed. shaders/bones.glsl does the same on the GPU.
#ifndef VAT_BONE_H
#define VAT_BONE_H

#include <stdint.h>

// Stretches, then turns, then moves. A wide bone is these 16 floats as they stand.
typedef struct vat_bone {
    float rotation[4];
    float translation[3];
    float stretch[9];
} vat_bone;

float vat_half_to_float(uint32_t half);

vat_bone vat_decode_bone(const uint32_t *words, uint32_t track_flags);

// Follows the screw motion from `a` to `b`, so that a limb swings rather than shrinks.
vat_bone vat_mix_bones(const vat_bone *a, const vat_bone *b, float t);

void vat_bone_to_affine(const vat_bone *bone, float affine[12]);

#endif
