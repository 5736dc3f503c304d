// Pictures of the model at the size where a level takes over, in several poses and from all round.
// There the level's error is one pixel. Samples are compared in square cells, so that an edge which
// moves a little does far less harm than a detail that vanishes.
#ifndef VAT_LOD_PICTURES_H
#define VAT_LOD_PICTURES_H

#include "mesh.h"

// The channels of a look.
enum {
    LOD_ALPHA = 3,    // after red, green and blue, which are premultiplied
    LOD_NORMAL = 4,   // x, y and z, as posed, on the side that is seen
    LOD_EMISSIVE = 7, // red, green and blue
    LOD_METALLIC = 10,
    LOD_CHANNELS,
};

// The channels of a shade, after red, green and blue, which are lit and over grey, and LOD_ALPHA.
enum {
    LOD_SHADE_GROUP = 4,
    LOD_SHADE_METALLIC,
    LOD_SHADE_GLOW, // the emissive colour's brightness
    LOD_SHADE_GLOW_HUE,
    LOD_SHADE_CHANNELS,
};

enum {
    LOD_MOST_PICTURES = 42,
    LOD_MANY_PARTS = 64, // with more, each matters less and is given less time
    LOD_LANES = 4,       // samples that are drawn at once
    LOD_GREY = 102,      // stands for any background
};

#define LOD_DETAILED_SIDE 40.0F // in pixels: a smaller figure is little more than its outline
#define LOD_FAR (-1e30F)
#define LOD_NOTHING ((lod_shade){{LOD_GREY, LOD_GREY, LOD_GREY}})

// What a point of a surface is like, in any light.
typedef struct lod_look {
    uint8_t channels[LOD_CHANNELS];
} lod_look;

// What a picture shows at a sample.
typedef struct lod_shade {
    uint8_t channels[LOD_SHADE_CHANNELS];
} lod_shade;

// The sum over a cell's samples of a difference between shades.
typedef struct lod_difference {
    int16_t channels[LOD_SHADE_CHANNELS];
} lod_difference;

typedef struct lod_layer {
    float depth; // towards the eye, in samples; LOD_FAR for none
    lod_shade shade;
} lod_layer;

// A parallel view of one pose, and a rectangle of whole cells in it.
typedef struct lod_frame {
    size_t pose;
    mat4 view;  // from the model's space to samples
    vec3 light; // towards it
    int left, bottom, width, height;
} lod_frame;

// ---- The whole model ----------------------------------------------------------------------------

// A point of a full part that is nearer than those of all parts which take their turn after it.
typedef struct lod_fragment {
    lod_layer layer;
    lod_look look;
    uint32_t part, behind; // the latter is the nearest fragment of those parts
} lod_fragment;

// The parts take turns, from the smallest. Each sees the simple meshes of those before it and the
// full ones of those after, so it knows what hides it and can make up for what others have lost.
typedef struct lod_scene_sample {
    uint32_t nearest, waiting; // fragments: of all parts, and of those whose turn has not come
    lod_layer placed;          // the nearest of the simple meshes
} lod_scene_sample;

// What judge.c has found. Areas and lengths are in samples, and each pair begins with the full
// mesh.
typedef struct lod_tally {
    double area[2], outline, between, stray;
    double color[2][3], alpha[2], color_gap, shared;
} lod_tally;

typedef struct lod_scene {
    const lod_model *model;
    const uint32_t *turns; // the parts, in order
    float error, side;     // `side` is the model's size, in pixels
    float pixel;           // in samples
    int cell;              // in samples
    size_t count;
    lod_frame frames[LOD_MOST_PICTURES];
    lod_scene_sample *pictures[LOD_MOST_PICTURES]; // NULL where the parts have flown far apart
    lod_fragment *fragments;                       // the first stands for none
    size_t fragment_count, fragment_room;
    lod_tally tally; // of the parts that are judged alone
} lod_scene;

// ---- One part -----------------------------------------------------------------------------------

typedef struct lod_sample {
    lod_layer others;
    float own_depth, look_depth;
    lod_shade target; // the full model's
    lod_look look;    // what a triangle near `look_depth` should be painted like
    uint32_t cell;
} lod_sample;

// Where the ray through a sample first meets a mesh.
typedef struct lod_hit {
    uint32_t sample, triangle;
    float depth, weights[2]; // of the second and third corners
    bool is_back;
    uint8_t open_sides; // bits for the neighbours that miss the mesh: left, right, below and above
    lod_shade shade;    // from lod_measure(), if it shows
} lod_hit;

typedef struct lod_picture {
    lod_frame frame;
    uint32_t first_sample;
    lod_hit *hits, *end; // of the mesh that was drawn last
} lod_picture;

typedef struct lod_pictures {
    lod_scene *scene;
    const lod_part *part;
    float side; // the part's size, in pixels
    lod_picture items[LOD_MOST_PICTURES];
    size_t sample_count, cell_count;
    ptrdiff_t full_area; // the samples that the full part covers
    lod_sample *samples;
    lod_hit *hits, *end;
    float *depths; // by sample, for drawing one picture
    uint32_t *triangles;
    // By cell, less the target: the other parts alone, and with the mesh that was measured last.
    lod_difference *without, *with;
    float coverage; // the cells that the target covers
    // The mean over those of `with`: how much too large, or how far off in colour, the figure is.
    float bias[LOD_SHADE_CHANNELS];
    float bias_weight; // in the harm, beside the cells' own differences
    float overhang;    // how far the mesh's vertices lie outside the pictures, in pixels
} lod_pictures;

static inline bool lod_shows(const lod_pictures *pictures, const lod_hit *hit) {
    return hit->depth >= pictures->samples[hit->sample].others.depth;
}

static inline bool lod_is_normal_channel(int channel) {
    return channel >= LOD_NORMAL && channel < LOD_NORMAL + 3;
}

// How much a channel of a shade is noticed.
static inline float lod_channel_weight(int channel) {
    static const float weights[LOD_SHADE_CHANNELS] = {0.33F, 0.33F, 0.33F, 0.07F,
                                                      0.3F,  0.05F, 1,     0.4F};
    return weights[channel] * (1.0F / (255 * 255));
}

static inline float lod_weigh(const lod_difference *a, const lod_difference *b) {
    float sum = 0;
    for (int i = 0; i < LOD_SHADE_CHANNELS; i++)
        sum += lod_channel_weight(i) * (float)(a->channels[i] * b->channels[i]);
    return sum;
}

static inline void lod_add_difference(lod_difference *sum, lod_shade shade, lod_shade less) {
    for (int i = 0; i < LOD_SHADE_CHANNELS; i++)
        sum->channels[i] = (int16_t)(sum->channels[i] + shade.channels[i] - less.channels[i]);
}

// scene.c
void lod_open_scene(lod_scene *scene, const lod_model *model, const uint32_t *turns, float size,
                    float error);
void lod_rewind_scene(lod_scene *scene); // to before the first turn
void lod_close_scene(lod_scene *scene);

// Leaves the full part drawn.
void lod_start_turn(lod_pictures *pictures, lod_scene *scene, const lod_part *part);
void lod_end_turn(lod_pictures *pictures, const lod_mesh *mesh);

// draw.c

// The vertices of a mesh in a frame's samples. Free the result.
vec3 *lod_project(const lod_pictures *pictures, const lod_frame *frame, const lod_mesh *mesh);

// Fills the hits. A cutoff makes holes only in a mesh that is painted.
void lod_draw(lod_pictures *pictures, const lod_mesh *mesh, bool is_painted);

// shade.c

// The channels of a look that the part's images give, from 0 to 1. It leaves the normal's alone.
void lod_read_texel(const lod_part *part, const vec2 uv, float texel[LOD_CHANNELS]);

// The UV and the colour.
void lod_interpolate(const lod_mesh *mesh, const lod_hit *hit, lod_vertex *out);
float lod_alpha_at(const lod_part *part, const lod_mesh *mesh, const lod_hit *hit);

// The posed normals of a mesh, at least where the picture's hits need them. Free the result.
vec3 *lod_pose_normals(const lod_pictures *pictures, const lod_picture *picture,
                       const lod_mesh *mesh);

// `normals` may be NULL, where they do not matter.
lod_look lod_look_at(const lod_part *part, const lod_mesh *mesh, vec3 *normals, const lod_hit *hit);
lod_shade lod_light(const lod_part *part, const lod_frame *frame, const lod_look *look,
                    lod_shade under);

// The harm that a mesh does: the sum of the cells' squared differences, in the mean picture. It
// must have the triangles that were drawn last.
float lod_measure(lod_pictures *pictures, const lod_mesh *mesh);

// judge.c

typedef struct lod_verdict {
    bool is_close;    // in outline and colours, which any mesh is from far enough
    bool is_unbiased; // in area and mean colour, which no distance mends
} lod_verdict;

void lod_compare(lod_tally *tally, const lod_scene *scene, const lod_frame *frame,
                 const lod_shade *full, const lod_shade *simple);
lod_verdict lod_judge(const lod_scene *scene); // after the last turn

// fit.c. Moves the vertices, in bone mode, and leaves the mesh drawn.
void lod_fit(lod_pictures *pictures, lod_mesh *mesh);

// outline.c. Moves the vertices, in bone mode, so that the mesh measured last does less harm.
void lod_fit_outline(const lod_pictures *pictures, lod_mesh *mesh);

// salience.c. For lod_simplify(), from the full part as it was drawn last. Free the result.
float *lod_find_salience(const lod_pictures *pictures, const lod_welds *welds);

#endif
