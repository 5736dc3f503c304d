// Pictures of one part, in several poses and from all round, against which a simpler mesh is
// judged. A mesh has a given error if moving each point by up to that much explains nearly all
// differences.
#ifndef VAT_LOD_PICTURES_H
#define VAT_LOD_PICTURES_H

#include "mesh.h"

// What a point of a surface looks like, in any light. Each channel is a byte.
enum {
    LOD_ALPHA = 3,    // after red, green and blue, which are premultiplied
    LOD_NORMAL = 4,   // x, y and z on the side that is seen, before any bone turns it
    LOD_EMISSIVE = 7, // red, green and blue
    LOD_METALLIC = 10,
    LOD_CHANNELS,
};

enum {
    LOD_MOST_PICTURES = 42,
};

typedef struct lod_look {
    uint8_t channels[LOD_CHANNELS];
} lod_look;

// What the ray through a pixel meets first.
typedef struct lod_hit {
    uint32_t triangle; // or LOD_NONE
    float depth;       // towards the eye, in pixels
    float weights[2];  // of the second and third corners
    bool is_back;
} lod_hit;

// The nearest opaque point of some of the full model's parts.
typedef struct lod_layer {
    float depth; // LOD_FAR for none
    uint32_t part;
    lod_look look;
} lod_layer;

#define LOD_FAR (-1e30F)

// A parallel view of one pose, and a rectangle of its pixels.
typedef struct lod_frame {
    size_t pose;
    mat4 view; // from the model's space to pixels
    int left, bottom, width, height;
} lod_frame;

// The whole model's pictures at one error. They tell each part what hides it and what it hides, so
// that a head does not come through its helmet.
typedef struct lod_scene {
    const lod_model *model;
    float error, side; // `side` is the model's size, in errors
    int radius;        // the error, in pixels
    size_t count;
    lod_frame frames[LOD_MOST_PICTURES];
    lod_layer (*layers[LOD_MOST_PICTURES])[2]; // by pixel: the two nearest parts; or NULL
} lod_scene;

typedef struct lod_pixel {
    lod_hit full, simple; // of the full part, and of the mesh that was drawn last
    lod_layer others;
    lod_look look; // of the full part
    // The range within the error: of the whole model's colours, and of the part's own normals.
    lod_look low, high;
} lod_pixel;

typedef struct lod_picture {
    lod_frame frame;
    lod_pixel *pixels, *end;
} lod_picture;

typedef struct lod_pictures {
    const lod_scene *scene;
    const lod_part *part;
    float side; // the part's size, in errors
    lod_picture items[LOD_MOST_PICTURES];
    lod_pixel *pixels, *end; // of all the pictures
} lod_pictures;

static inline bool lod_shows(const lod_pixel *pixel, const lod_hit *hit) {
    return hit->triangle != LOD_NONE && hit->depth >= pixel->others.depth;
}

static inline bool lod_is_normal_channel(int channel) {
    return channel >= LOD_NORMAL && channel < LOD_NORMAL + 3;
}

// scene.c
void lod_open_scene(lod_scene *scene, const lod_model *model, float size, float error);
void lod_close_scene(lod_scene *scene);
void lod_take_pictures(lod_pictures *pictures, const lod_scene *scene, const lod_part *part);
void lod_free_pictures(lod_pictures *pictures);

// draw.c

// The vertices of a mesh in a frame's pixels. Free the result.
vec3 *lod_project(const lod_pictures *pictures, const lod_frame *frame, const lod_mesh *mesh);

// Fills each pixel's `simple`.
void lod_draw(lod_pictures *pictures, const lod_mesh *mesh);

// The channels of a look that the part's images give, from 0 to 1. It leaves the normal's alone.
void lod_read_texel(const lod_part *part, const vec2 uv, float texel[LOD_CHANNELS]);

void lod_interpolate(const lod_mesh *mesh, const lod_hit *hit, lod_vertex *out);
lod_look lod_look_at(const lod_part *part, const lod_mesh *mesh, const lod_hit *hit);

// judge.c

// How far a look lies outside those of the full mesh around a pixel, from 0 to 255.
int lod_look_excess(const lod_pixel *pixel, const lod_look *look, bool with_normal);

// These are about the mesh that was drawn last. For its looks, `mesh` may be another with
// the same triangles.
float lod_area_ratio(const lod_pictures *pictures);
bool lod_area_matches(const lod_pictures *pictures);
bool lod_outline_matches(const lod_pictures *pictures);
bool lod_looks_match(const lod_pictures *pictures, const lod_mesh *mesh);

// fit.c. Moves the vertices, in bone mode, and leaves the mesh drawn.
void lod_fit(lod_pictures *pictures, lod_mesh *mesh);

#endif
