#include "camera.h"

#include "base/geometry.h"

#include <cglm/mat4.h>

vat_camera vat_make_camera(const float *view_projection, const int viewport[2]) {
    vat_camera camera = {0};
    const float *m = memcpy(camera.view_projection, view_projection, sizeof camera.view_projection);
    for (int row = 0; row < 2; row++) {
        float length = sqrtf(m[row] * m[row] + m[4 + row] * m[4 + row] + m[8 + row] * m[8 + row]);
        camera.pixels_per_unit = vat_max(camera.pixels_per_unit, length * (float)viewport[row] / 2);
    }
    return camera;
}

bool vat_same_camera(const vat_camera *a, const vat_camera *b) {
    bool same = a->pixels_per_unit == b->pixels_per_unit && a->reversed_z == b->reversed_z;
    for (int i = 0; i < 16; i++)
        same &= a->view_projection[i] == b->view_projection[i];
    return same;
}

// GL's usual projection has a negative determinant; a mirror or a flipped y changes that.
bool vat_camera_mirrors(const vat_camera *camera) {
    mat4 matrix;
    memcpy(matrix, camera->view_projection, sizeof matrix);
    return (glm_mat4_det(matrix) > 0) != camera->reversed_z;
}

float vat_clip_w(const vat_camera *camera, const float point[3]) {
    const float *m = camera->view_projection;
    return m[3] * point[0] + m[7] * point[1] + m[11] * point[2] + m[15];
}

float vat_depth_of(const vat_camera *camera, const float point[3]) {
    const float *m = camera->view_projection;
    float z = m[2] * point[0] + m[6] * point[1] + m[10] * point[2];
    float w = m[3] * point[0] + m[7] * point[1] + m[11] * point[2];
    return camera->reversed_z ? w - z : w + z;
}

// The determinant of the rows for x, y and w, without one column.
static double minor_of(const float *m, size_t column) {
    const float *a = m + (column == 0 ? 4 : 0), *b = m + (column <= 1 ? 8 : 4),
                *c = m + (column <= 2 ? 12 : 8);
    return a[0] * ((double)b[1] * c[3] - (double)b[3] * c[1]) -
           a[1] * ((double)b[0] * c[3] - (double)b[3] * c[0]) +
           a[3] * ((double)b[0] * c[1] - (double)b[1] * c[0]);
}

// It is the one point whose x, y and w are all 0 in clip space.
void vat_find_eye(const vat_camera *camera, float eye[4]) {
    const float *m = camera->view_projection;
    const double point[] = {minor_of(m, 0), -minor_of(m, 1), minor_of(m, 2), -minor_of(m, 3)};
    double length = sqrt(point[0] * point[0] + point[1] * point[1] + point[2] * point[2]);
    bool leads_away =
        (m[2] * point[0] + m[6] * point[1] + m[10] * point[2] > 0) != camera->reversed_z;
    bool is_parallel = fabs(point[3]) <= 1e-12 * length;
    double divisor = !is_parallel ? point[3] : leads_away ? -length : length;
    for (int i = 0; i < 3; i++)
        eye[i] = divisor != 0 ? (float)(point[i] / divisor) : 0;
    eye[3] = is_parallel ? 0 : 1;
}

float vat_auto_step_size(const vat_camera *camera, const vat_crowd *crowd) {
    float pixels = crowd->desc.auto_step_pixels;
    return pixels > 0 ? pixels / vat_max(camera->pixels_per_unit, 1e-20f) : 0;
}

// As auto_step() in shaders/time.glsl.
static int find_auto_step(const void *view, const vat_crowd *crowd, uint32_t slot,
                          const vat_clip *clip) {
    const vat_camera *camera = view;
    const float *scale = vat_state_of(crowd, slot)->scale;
    float p[3];
    vat_position_of(crowd, slot, p);
    float size = vat_longest_side(&clip->info.bounds) * vat_max(fabsf(scale[0]), fabsf(scale[1]));
    float threshold = vat_auto_step_size(camera, crowd) * vat_clip_w(camera, p);
    if (!(size < threshold) || vat_is_attached(&crowd->instances.links, slot))
        return 1;
    double poses = 4 * size < threshold ? 7.5 : 2 * size < threshold ? 15 : 30;
    return (int)(clip->info.fps / poses + 0.01);
}

vat_auto_step vat_auto_step_of(const vat_camera *camera) {
    return (vat_auto_step){find_auto_step, camera};
}
