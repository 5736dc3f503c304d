// Boxes and affine transforms. An affine is 12 floats: columns x, y, z, then the translation.
#ifndef VAT_GEOMETRY_H
#define VAT_GEOMETRY_H

#include <vat/vat.h>

#include <float.h>
#include <math.h>

// Unlike fminf() and fmaxf(), these compile to one instruction.
static inline float vat_min(float a, float b) {
    return a < b ? a : b;
}

static inline float vat_max(float a, float b) {
    return a > b ? a : b;
}

static inline float vat_mix(float a, float b, float t) {
    return a + (b - a) * t;
}

static inline bool vat_all_finite(const float *values, size_t count) {
    bool finite = true;
    for (size_t i = 0; i < count; i++)
        finite &= fabsf(values[i]) <= FLT_MAX;
    return finite;
}

static inline vat_box vat_empty_box(void) {
    return (vat_box){{FLT_MAX, FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX, -FLT_MAX}};
}

static inline bool vat_box_is_empty(const vat_box *box) {
    return box->min[0] > box->max[0];
}

static inline void vat_box_add_point(vat_box *box, const float point[3]) {
    for (int i = 0; i < 3; i++) {
        box->min[i] = vat_min(box->min[i], point[i]);
        box->max[i] = vat_max(box->max[i], point[i]);
    }
}

static inline void vat_box_add_box(vat_box *box, const vat_box *other) {
    if (vat_box_is_empty(other))
        return;
    vat_box_add_point(box, other->min);
    vat_box_add_point(box, other->max);
}

static inline float vat_longest_side(const vat_box *box) {
    float side = 0;
    for (int i = 0; i < 3 && !vat_box_is_empty(box); i++)
        side = vat_max(side, box->max[i] - box->min[i]);
    return side;
}

static inline void vat_box_corner(const vat_box *box, int corner, float out[3]) {
    for (int i = 0; i < 3; i++)
        out[i] = corner >> i & 1 ? box->max[i] : box->min[i];
}

// `out` must not be `point`.
static inline void vat_transform_point(const float affine[12], const float point[3], float out[3]) {
    for (int i = 0; i < 3; i++)
        out[i] = affine[i] * point[0] + affine[3 + i] * point[1] + affine[6 + i] * point[2] +
                 affine[9 + i];
}

static inline vat_box vat_transform_box(const float affine[12], const vat_box *box) {
    vat_box moved;
    for (int i = 0; i < 3; i++) {
        moved.min[i] = moved.max[i] = affine[9 + i];
        for (int j = 0; j < 3; j++) {
            float a = affine[3 * j + i] * box->min[j], b = affine[3 * j + i] * box->max[j];
            moved.min[i] += vat_min(a, b);
            moved.max[i] += vat_max(a, b);
        }
    }
    return moved;
}

// The first 9 floats of an affine, from a unit quaternion.
static inline void vat_rotation_matrix(const float q[4], float out[9]) {
    float x = q[0], y = q[1], z = q[2], w = q[3];
    out[0] = 1 - 2 * (y * y + z * z), out[1] = 2 * (x * y + z * w), out[2] = 2 * (x * z - y * w);
    out[3] = 2 * (x * y - z * w), out[4] = 1 - 2 * (x * x + z * z), out[5] = 2 * (y * z + x * w);
    out[6] = 2 * (x * z + y * w), out[7] = 2 * (y * z - x * w), out[8] = 1 - 2 * (x * x + y * y);
}

// A quaternion as two words of signed 16-bit fractions. Decoding makes it a unit again.
static inline void vat_encode_rotation(const float q[4], uint32_t words[2]) {
    uint32_t halves[4];
    for (int i = 0; i < 4; i++)
        halves[i] = (uint32_t)(int32_t)(q[i] * 32767 + (q[i] < 0 ? -0.5f : 0.5f)) & 0xFFFF;
    words[0] = halves[0] | halves[1] << 16;
    words[1] = halves[2] | halves[3] << 16;
}

static inline void vat_decode_rotation(const uint32_t words[2], float q[4]) {
    float length = 0;
    for (int i = 0; i < 4; i++) {
        uint32_t half = words[i / 2] >> (i % 2 * 16) & 0xFFFF;
        q[i] = (float)((int32_t)(half ^ 0x8000) - 0x8000);
        length += q[i] * q[i];
    }
    float inverse = 1 / sqrtf(vat_max(length, 1));
    for (int i = 0; i < 4; i++)
        q[i] *= inverse;
}

#endif
