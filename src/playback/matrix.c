// vat_set_matrix(): from a matrix to the position, rotation and scale that an instance holds.
#include "crowd.h"

#include "base/affine.h"

#include <cglm/cglm.h>

// Makes `axis` a unit vector along `wanted`, less what of that lies along `other`. False if nothing
// is left.
static bool take_axis(const float wanted[3], const float other[3], float axis[3]) {
    double along = 0, whole = 0, square = 0, rest[3];
    for (int i = 0; i < 3; i++) {
        along += (double)wanted[i] * other[i];
        whole += (double)wanted[i] * wanted[i];
    }
    for (int i = 0; i < 3; i++) {
        rest[i] = wanted[i] - along * other[i];
        square += rest[i] * rest[i];
    }
    if (!(square > 1e-10 * whole))
        return false;
    for (int i = 0; i < 3; i++)
        axis[i] = (float)(rest[i] / sqrt(square));
    return true;
}

// The x axis keeps its direction, and z the side that it is on, so a mirror ends up in the scale of
// y and a 2D matrix in a turn about Z. A column of zeros takes its direction from the other two.
static void find_axes(const float *matrix, mat3 axes) {
    static const float none[3] = {0}, y[] = {0, 1, 0}, z[] = {0, 0, 1};
    const float *const pairs[][2] = {
        {matrix + 4, matrix + 8}, {matrix + 4, z}, {y, matrix + 8}, {y, z}};
    float normal[3];
    bool has_x = take_axis(matrix, none, axes[0]);
    for (size_t i = 0; !has_x && i < sizeof pairs / sizeof *pairs; i++) {
        vat_cross(pairs[i][0], pairs[i][1], normal);
        has_x = take_axis(normal, none, axes[0]);
    }
    vat_cross(axes[0], matrix + 4, normal);
    if (!take_axis(matrix + 8, axes[0], axes[2]) && !take_axis(normal, axes[0], axes[2]) &&
        !take_axis(z, axes[0], axes[2]))
        take_axis(y, axes[0], axes[2]);
    vat_cross(axes[2], axes[0], axes[1]);
}

vat_result vat_set_matrix(vat_crowd *crowd, vat_instance instance, const float *matrix) {
    if (!crowd)
        return VAT_ERROR_ARGUMENT;
    if (!matrix || !vat_all_finite(matrix, 16))
        return vat_report(crowd->environment, VAT_ERROR_ARGUMENT,
                          "an instance's matrix must be 16 finite numbers");
    if (fabsf(matrix[3]) + fabsf(matrix[7]) + fabsf(matrix[11]) > 1e-4f)
        return vat_report(crowd->environment, VAT_ERROR_ARGUMENT,
                          "an instance's matrix must be affine and column-major, with its position "
                          "in elements 12 to 14, and 0 in 3, 7 and 11");
    mat3 axes = GLM_MAT3_IDENTITY_INIT;
    versor orientation;
    float scale[3];
    find_axes(matrix, axes);
    glm_mat3_quat(axes, orientation);
    for (size_t i = 0; i < 3; i++)
        scale[i] = vat_dot(matrix + 4 * i, axes[i]);
    scale[1] = crowd->desc.y_down ? -scale[1] : scale[1]; // the update negates it again
    return vat_update(crowd, &(vat_update_desc){.count = 1,
                                                .instances = {&instance},
                                                .xy = {matrix + 12},
                                                .z = {matrix + 14},
                                                .scales = {scale},
                                                .orientations = {orientation}});
}
