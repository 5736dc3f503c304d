#include "transforms.h"

#include "base/geometry.h"

#include <cglm/cglm.h>
#include <string.h>

vat_bone vat_affine_to_bone(const float affine[12]) {
    mat3 linear, turn, inverse, stretch;
    memcpy(linear, affine, sizeof linear);
    glm_vec3_normalize_to(linear[0], turn[0]);
    glm_vec3_crossn(turn[0], linear[1], turn[2]);
    glm_vec3_cross(turn[2], turn[0], turn[1]);
    versor rotation = GLM_QUAT_IDENTITY_INIT;
    if (fabsf(glm_mat3_det(turn) - 1) < 1e-3f)
        glm_mat3_quat(turn, rotation);
    glm_quat_normalize(rotation);

    // Whatever the rotation does not explain is left to the stretch.
    vat_rotation_matrix(rotation, (float *)turn);
    glm_mat3_transpose_to(turn, inverse);
    glm_mat3_mul(inverse, linear, stretch);
    vat_bone bone;
    memcpy(bone.rotation, rotation, sizeof bone.rotation);
    memcpy(bone.translation, affine + 9, sizeof bone.translation);
    memcpy(bone.stretch, stretch, sizeof bone.stretch);
    return bone;
}

uint32_t vat_float_to_half(float value) {
    float size = vat_min(fabsf(value), 65504);
    int exponent;
    frexpf(vat_max(size, 0x1p-14f), &exponent);
    // Adding the fraction lets a rounding carry into the exponent, and covers subnormals too.
    uint32_t half =
        (uint32_t)(exponent + 13) * 1024 + (uint32_t)lroundf(ldexpf(size, 11 - exponent));
    return value < 0 ? half | 0x8000 : half;
}

void vat_encode_narrow_bone(const vat_bone *bone, uint32_t words[4]) {
    const float *t = bone->translation;
    float scale = (bone->stretch[0] + bone->stretch[4] + bone->stretch[8]) / 3;
    vat_encode_rotation(bone->rotation, words);
    words[2] = vat_float_to_half(t[0]) | vat_float_to_half(t[1]) << 16;
    words[3] = vat_float_to_half(t[2]) | vat_float_to_half(scale) << 16;
}
