// Products and inverses of affine transforms, laid out as in geometry.h.
#ifndef VAT_AFFINE_H
#define VAT_AFFINE_H

#include "geometry.h"

// The columns x, y and z, then the translation.
typedef struct vat_affine {
    float m[12];
} vat_affine;

#define VAT_IDENTITY ((vat_affine){{1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0}})

static inline float vat_dot(const float a[3], const float b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static inline float vat_length(const float v[3]) {
    return sqrtf(vat_dot(v, v));
}

static inline void vat_cross(const float a[3], const float b[3], float out[3]) {
    out[0] = a[1] * b[2] - a[2] * b[1];
    out[1] = a[2] * b[0] - a[0] * b[2];
    out[2] = a[0] * b[1] - a[1] * b[0];
}

// Leaves the translation out. `out` must not be `vector`.
static inline void vat_transform_vector(const float m[9], const float vector[3], float out[3]) {
    for (int i = 0; i < 3; i++)
        out[i] = m[i] * vector[0] + m[3 + i] * vector[1] + m[6 + i] * vector[2];
}

// The transform that applies `b` and then `a`.
static inline vat_affine vat_multiply_affines(const vat_affine *a, const vat_affine *b) {
    vat_affine product;
    for (size_t column = 0; column < 3; column++)
        vat_transform_vector(a->m, b->m + 3 * column, product.m + 3 * column);
    vat_transform_point(a->m, b->m + 9, product.m + 9);
    return product;
}

static inline void vat_affine_to_matrix(const vat_affine *a, float matrix[16]) {
    for (size_t i = 0; i < 16; i++)
        matrix[i] = i % 4 < 3 ? a->m[i - i / 4] : (float)(i == 15);
}

// Writes the inverse transpose times the determinant, which exists for a flat matrix too, and
// returns the determinant.
static inline float vat_cofactors(const float m[9], float out[9]) {
    vat_cross(m + 3, m + 6, out);
    vat_cross(m + 6, m, out + 3);
    vat_cross(m, m + 3, out + 6);
    return vat_dot(m, out);
}

// False, with `out` unchanged, if the transform flattens space.
static inline bool vat_invert_affine(const vat_affine *a, vat_affine *out) {
    float cofactors[9], determinant = vat_cofactors(a->m, cofactors);
    if (!(fabsf(determinant) > 1e-30f))
        return false;
    vat_affine inverse;
    for (size_t row = 0; row < 3; row++) {
        for (size_t column = 0; column < 3; column++)
            inverse.m[3 * column + row] = cofactors[3 * row + column] / determinant;
        inverse.m[9 + row] = -vat_dot(cofactors + 3 * row, a->m + 9) / determinant;
    }
    *out = inverse;
    return true;
}

#endif
