// The search for one part's mesh in a level.
#ifndef VAT_LOD_SEARCH_H
#define VAT_LOD_SEARCH_H

#include "paint.h"

// What a search needs to know of a part, at any level.
typedef struct lod_source {
    const lod_part *part;
    lod_welds welds;
    lod_swatches swatches;
} lod_source;

typedef struct lod_terms {
    float price;                  // the harm that it is worth taking to save one triangle
    int influences;               // the most on a vertex
    const uint16_t *merged_bones; // from lod_merge_bones()
    // A lower price alone would often just keep the mesh of the level before.
    bool must_shrink;
} lod_terms;

// In triangles. A GPU spends about as long on a vertex as on one of those.
float lod_cost(const lod_mesh *mesh);

// Takes the part's turn in the scene. `mesh` is its mesh in the level before, and is replaced if
// another makes a better bargain. Returns whether it was.
bool lod_search(lod_scene *scene, lod_source *source, const lod_terms *terms, lod_mesh *mesh);

#endif
