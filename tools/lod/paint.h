// Gives simplified triangles their UVs, colours and normals.
//
// A triangle whose corners lie in one chart of the texture can keep their UVs. Any other would
// smear the atlas across itself, so it takes one texel of its hue, a swatch, which its vertex
// colours darken. Neighbours then share vertices, and a host's recoloured texture still shows.
#ifndef VAT_LOD_PAINT_H
#define VAT_LOD_PAINT_H

#include "pictures.h"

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

// From the fewest vertices to the most.
typedef enum lod_style {
    LOD_SMOOTH,   // swatches, with one vertex for each point and swatch
    LOD_CREASED,  // swatches, with sharp edges of shade and colour
    LOD_TEXTURED, // the same, but the texture itself wherever that is no worse
    LOD_STYLE_COUNT,
} lod_style;

typedef struct lod_painter {
    const lod_pictures *pictures;
    const lod_welds *welds;
    const lod_mesh *shape;
    lod_mesh plain, textured; // with a vertex for each corner of each triangle
    float *weights;           // how much of each corner is seen
} lod_painter;

// `shape` is the mesh that was drawn last.
lod_painter lod_start_painting(const lod_pictures *pictures, const lod_welds *welds,
                               const lod_swatches *swatches, const lod_mesh *shape);
lod_mesh lod_paint(lod_painter *painter, lod_style style);
void lod_end_painting(lod_painter *painter);

#endif
