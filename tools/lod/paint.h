// Gives simplified triangles their UVs, colours and normals.
//
// A triangle whose corners lie in one chart of the texture can keep their UVs. Any other would
// smear the atlas across itself, so it takes one texel of its hue, a swatch, which its vertex
// colours darken. Neighbours then share vertices, and a host's recoloured texture still shows.
#ifndef VAT_LOD_PAINT_H
#define VAT_LOD_PAINT_H

#include "pictures.h"

#define LOD_SAME_SURFACE 1.5F // in pixels: what lies further behind a triangle is not its to show

enum {
    LOD_MOST_SWATCHES = 24,
    LOD_HUE_SIZE = 7,
};

typedef struct lod_swatch {
    float hue[LOD_HUE_SIZE]; // the colour less its grey, emissive and metallic
    vec2 uv;
    vec4 texel;
} lod_swatch;

typedef struct lod_swatches {
    lod_swatch items[LOD_MOST_SWATCHES];
    size_t count;
} lod_swatches;

// swatches.c
lod_swatches lod_find_swatches(const lod_part *part);

// The best for a triangle whose corners should have these looks, as straight colours from 0 to 1.
const lod_swatch *lod_choose_swatch(const lod_swatches *swatches, float looks[3][LOD_CHANNELS]);

// A style is a set of these. Without them, there is one vertex for each point and swatch.
enum {
    LOD_CREASED = 1,  // sharp edges of shade and colour
    LOD_TEXTURED = 2, // the texture itself, wherever that is no worse than a swatch
    LOD_STYLE_COUNT = 4,
};

typedef int lod_style;

static inline bool lod_has_image(const lod_part *part) {
    return part->color.pixels || part->emissive.pixels || part->metallic.pixels;
}

typedef struct lod_painter {
    const lod_pictures *pictures;
    const lod_welds *welds;
    const lod_mesh *shape;
    lod_mesh plain, textured; // with a vertex for each corner; the latter is made when it is needed
    float *weights;           // how much of each corner is seen
} lod_painter;

// `shape` is the mesh that was drawn last.
lod_painter lod_start_painting(const lod_pictures *pictures, const lod_welds *welds,
                               const lod_swatches *swatches, const lod_mesh *shape);
lod_mesh lod_paint(lod_painter *painter, lod_style style);
void lod_end_painting(lod_painter *painter);

// What the hit's triangle should look like there, or NULL.
static inline const lod_look *lod_wanted_look(const lod_pictures *pictures, const lod_hit *hit) {
    const lod_sample *sample = &pictures->samples[hit->sample];
    return sample->look_depth >= hit->depth - LOD_SAME_SURFACE * pictures->scene->pixel
               ? &sample->look
               : NULL;
}

// sharpen.c

// The look's normal as it was before the hit's nearest corner was posed. In vertex mode it is zero,
// since a vertex can only have its source's.
void lod_unpose_normal(const lod_model *model, size_t pose, const lod_mesh *mesh,
                       const lod_hit *hit, const lod_look *look, vec3 out);

// Corrects the colours and normals of a painted mesh, which has the triangles that were drawn last.
void lod_sharpen(const lod_pictures *pictures, lod_mesh *mesh);

#endif
