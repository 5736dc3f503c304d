#include "camera.h"

#include <cglm/cglm.h>
#include <string.h>

#define FIELD_OF_VIEW 0.6f
#define ZOOM_PER_NOTCH 1.15f

void camera_matrix(const camera *c, float aspect, float *view_projection) {
    vec3 target = {c->target[0], c->target[1], c->target[2]};
    float half = c->height / 2, distance = half / tanf(FIELD_OF_VIEW / 2);
    mat4 projection, view;
    if (c->orbits) {
        vec3 eye = {sinf(c->yaw) * cosf(c->pitch), sinf(c->pitch), cosf(c->yaw) * cosf(c->pitch)};
        glm_vec3_scale(eye, distance, eye);
        glm_vec3_add(eye, target, eye);
        glm_perspective(FIELD_OF_VIEW, aspect, distance / 20, distance * 100, projection);
        glm_lookat(eye, target, GLM_YUP, view);
    } else {
        glm_ortho(-half * aspect, half * aspect, -half, half, -1, 1, projection);
        glm_translate_make(view, (vec3){-target[0], -target[1], 0});
    }
    glm_mat4_mul(projection, view, projection);
    memcpy(view_projection, projection, sizeof projection);
}

void camera_drag(camera *c, float x, float y) {
    if (c->orbits) {
        c->yaw -= 3 * x;
        c->pitch = glm_clamp(c->pitch + 3 * y, -1.5f, 1.5f);
    } else {
        c->target[0] -= x * c->height;
        c->target[1] += y * c->height;
    }
}

void camera_zoom(camera *c, float notches, const float point[2]) {
    float height = glm_clamp(c->height * powf(ZOOM_PER_NOTCH, -notches), 1e-4f, 1e7f);
    if (!c->orbits) { // what is under the point stays there
        c->target[0] += point[0] * (c->height - height);
        c->target[1] -= point[1] * (c->height - height);
    }
    c->height = height;
}

void camera_to_world(const camera *c, const float point[2], float world[2]) {
    world[0] = c->target[0] + point[0] * c->height;
    world[1] = c->target[1] - point[1] * c->height;
}
