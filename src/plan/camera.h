// A view's camera.
#ifndef VAT_CAMERA_H
#define VAT_CAMERA_H

#include "playback/query.h"

typedef struct vat_camera {
    float view_projection[16];
    float pixels_per_unit; // where w is 1
    bool reversed_z;
} vat_camera;

// `viewport` is a width and a height in pixels.
vat_camera vat_make_camera(const float *view_projection, const int viewport[2]);

bool vat_same_camera(const vat_camera *a, const vat_camera *b);

// Whether the camera mirrors the world, which turns every triangle's winding round.
bool vat_camera_mirrors(const vat_camera *camera);

// The w that a point has in clip space, by which its size on screen is divided.
float vat_clip_w(const vat_camera *camera, const float point[3]);

// A number that grows with a point's distance along the line of sight, in any projection.
float vat_depth_of(const vat_camera *camera, const float point[3]);

// Where the camera is, with a w of 1; or if its rays are parallel, the unit direction towards it.
void vat_find_eye(const vat_camera *camera, float eye[4]);

// The size, where w is 1, under which the crowd's automatic frame step starts; 0 if it has none.
float vat_auto_step_size(const vat_camera *camera, const vat_crowd *crowd);

// That step as the shader finds it, for queries. It lasts as long as the camera.
vat_auto_step vat_auto_step_of(const vat_camera *camera);

#endif
