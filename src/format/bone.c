#include "bone.h"

#include "base/geometry.h"
#include "format.h"

_Static_assert(sizeof(vat_bone) == VAT_WIDE_BONE_WORDS * sizeof(uint32_t), "stored as it stands");

float vat_half_to_float(uint32_t half) {
    float size = half & 0x7C00 ? vat_word_to_float(((half & 0x7FFF) << 13) + (112u << 23))
                               : (float)(half & 1023) * 0x1p-24f;
    return half & 0x8000 ? -size : size;
}

vat_bone vat_decode_bone(const uint32_t *words, uint32_t track_flags) {
    vat_bone bone = {0};
    if (track_flags & VAT_TRACK_WIDE) {
        memcpy(&bone, words, sizeof bone);
        return bone;
    }
    vat_decode_rotation(words, bone.rotation);
    bone.translation[0] = vat_half_to_float(words[2] & 0xFFFF);
    bone.translation[1] = vat_half_to_float(words[2] >> 16);
    bone.translation[2] = vat_half_to_float(words[3] & 0xFFFF);
    bone.stretch[0] = bone.stretch[4] = bone.stretch[8] = vat_half_to_float(words[3] >> 16);
    return bone;
}

static void multiply(const float a[4], const float b[4], float out[4]) {
    out[0] = a[3] * b[0] + a[0] * b[3] + a[1] * b[2] - a[2] * b[1];
    out[1] = a[3] * b[1] - a[0] * b[2] + a[1] * b[3] + a[2] * b[0];
    out[2] = a[3] * b[2] + a[0] * b[1] - a[1] * b[0] + a[2] * b[3];
    out[3] = a[3] * b[3] - a[0] * b[0] - a[1] * b[1] - a[2] * b[2];
}

// Twice the dual part of the bone's dual quaternion.
static void dual_part(const vat_bone *bone, float out[4]) {
    const float *t = bone->translation;
    multiply((float[]){t[0], t[1], t[2], 0}, bone->rotation, out);
}

vat_bone vat_mix_bones(const vat_bone *a, const vat_bone *b, float t) {
    float alike = 0, square = 0, real[4], dual[4], dual_a[4], dual_b[4], moved[4];
    for (int i = 0; i < 4; i++)
        alike += a->rotation[i] * b->rotation[i];
    float weight_b = alike < 0 ? -t : t;
    dual_part(a, dual_a);
    dual_part(b, dual_b);
    for (int i = 0; i < 4; i++) {
        real[i] = a->rotation[i] * (1 - t) + b->rotation[i] * weight_b;
        dual[i] = dual_a[i] * (1 - t) + dual_b[i] * weight_b;
        square += real[i] * real[i];
    }
    square = vat_max(square, FLT_MIN);
    multiply(dual, (float[]){-real[0], -real[1], -real[2], real[3]}, moved);

    vat_bone mixed;
    for (int i = 0; i < 4; i++)
        mixed.rotation[i] = real[i] / sqrtf(square);
    for (int i = 0; i < 3; i++)
        mixed.translation[i] = moved[i] / square;
    for (int i = 0; i < 9; i++)
        mixed.stretch[i] = vat_mix(a->stretch[i], b->stretch[i], t);
    return mixed;
}

void vat_bone_to_affine(const vat_bone *bone, float affine[12]) {
    float turn[12] = {0};
    vat_rotation_matrix(bone->rotation, turn);
    for (size_t column = 0; column < 3; column++)
        vat_transform_point(turn, bone->stretch + 3 * column, affine + 3 * column);
    memcpy(affine + 9, bone->translation, sizeof bone->translation);
}
