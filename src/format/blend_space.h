// The geometry of a blend space: which of its points a place mixes, and by how much.
#ifndef VAT_BLEND_SPACE_H
#define VAT_BLEND_SPACE_H

#include <vat/vat_mix.h>

enum {
    VAT_BLEND_CORNERS = 3,
    VAT_MAX_BLEND_CELLS = 2 * VAT_MAX_BLEND_CLIPS,
};

// The points are scaled to fill a unit square, since the game's two axes need not have one unit.
typedef struct vat_blend_grid {
    double origin[2], scale[2];
    double points[VAT_MAX_BLEND_CLIPS][2];
    int point_count, cell_count;
    // Delaunay triangles, each with its corners rising. If the points lie on a line, these are the
    // stretches between them, whose last corner comes twice.
    uint8_t cells[VAT_MAX_BLEND_CELLS][VAT_BLEND_CORNERS];
} vat_blend_grid;

// The points rise, so that the order of mixing never changes while two both have weight.
typedef struct vat_blend_weights {
    uint8_t count, points[VAT_BLEND_CORNERS];
    float weights[VAT_BLEND_CORNERS]; // each above 0, and together 1
} vat_blend_weights;

// False if two of the clips lie at one point, or next to it.
bool vat_make_blend_grid(const vat_blend_clip *clips, int count, vat_blend_grid *grid);

vat_blend_weights vat_weigh_blend(const vat_blend_grid *grid, const float at[2]);

#endif
