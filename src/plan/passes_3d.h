// How a batch of 3D instances is drawn: which triangles, and with how little blending and
// discarding. Both keep a tiled GPU from skipping hidden surfaces.
#ifndef VAT_PASSES_3D_H
#define VAT_PASSES_3D_H

#include "draw_list.h"

typedef struct vat_pass_3d {
    vat_index_range indices;
    vat_culling culling;
    bool discards, blends;
} vat_pass_3d;

enum {
    VAT_MAX_PASSES = 2,
};

// Returns how many passes there are. Some may have no triangles.
int vat_find_passes(const vat_crowd *crowd, const vat_asset *asset, const vat_sections *sections,
                    const vat_batch *batch, vat_pass_3d passes[VAT_MAX_PASSES]);

#endif
