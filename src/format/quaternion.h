// Quaternions, as x, y, z and w.
#ifndef VAT_QUATERNION_H
#define VAT_QUATERNION_H

#include "base/affine.h"

#include <string.h>

// The turn by `b` and then by `a`. `out` may be either of them.
static inline void vat_multiply_quaternions(const float a[4], const float b[4], float out[4]) {
    float product[4];
    vat_cross(a, b, product);
    for (int i = 0; i < 3; i++)
        product[i] += a[3] * b[i] + b[3] * a[i];
    product[3] = a[3] * b[3] - vat_dot(a, b);
    memcpy(out, product, sizeof product);
}

// From the three columns of a rotation.
static inline void vat_matrix_quaternion(const float m[9], float q[4]) {
    const float products[4][4] = {{1 + m[0] - m[4] - m[8], m[1] + m[3], m[2] + m[6], m[5] - m[7]},
                                  {m[1] + m[3], 1 - m[0] + m[4] - m[8], m[5] + m[7], m[6] - m[2]},
                                  {m[2] + m[6], m[5] + m[7], 1 - m[0] - m[4] + m[8], m[1] - m[3]},
                                  {m[5] - m[7], m[6] - m[2], m[1] - m[3], 1 + m[0] + m[4] + m[8]}};
    int largest = 0;
    for (int i = 1; i < 4; i++)
        largest = products[i][i] > products[largest][largest] ? i : largest;
    const float *row = products[largest];
    float inverse = 1 / sqrtf(vat_dot(row, row) + row[3] * row[3]);
    for (int i = 0; i < 4; i++)
        q[i] = row[i] * inverse;
}

#endif
