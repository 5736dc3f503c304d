// A camera that pans over a 2D world, or orbits a 3D one. It needs no GL.
#ifndef HOST_CAMERA_H
#define HOST_CAMERA_H

#include <stdbool.h>

typedef struct camera {
    bool orbits;
    float target[3];
    float height; // of the view at the target, in the world's units
    float yaw, pitch;
} camera;

void camera_matrix(const camera *c, float aspect, float *view_projection);

// Lengths are shares of the view's height, y down, and `point` counts from the view's middle.
void camera_drag(camera *c, float x, float y);
void camera_zoom(camera *c, float notches, const float point[2]);
void camera_to_world(const camera *c, const float point[2], float world[2]);

#endif
