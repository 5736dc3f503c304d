// A mesh's indices, level by level, with the triangles that need like treatment lying together.
#ifndef VAT_SECTIONS_H
#define VAT_SECTIONS_H

#include "format/asset.h"

// In the order in which they lie. All of a 2D mesh is plain.
typedef enum vat_section {
    VAT_SECTION_PLAIN,
    VAT_SECTION_ODD, // opaque, but with a cutoff, or sided unlike most of the mesh
    VAT_SECTION_TRANSLUCENT,
    VAT_SECTION_COUNT,
} vat_section;

// What some triangles have among them.
enum {
    VAT_HAS_CUTOFF = 1,
    VAT_HAS_SINGLE_SIDED = 2,
    VAT_HAS_DOUBLE_SIDED = 4,
};

typedef struct vat_index_range {
    uint32_t first, count;
    unsigned has;
} vat_index_range;

typedef struct vat_sections {
    vat_index_range by_level[VAT_MAX_LEVELS][VAT_SECTION_COUNT];
    uint32_t index_count;
    bool has_opaque, has_translucent;
} vat_sections;

static inline size_t vat_index_bytes(const vat_asset *asset) {
    return asset->vertex_total <= UINT16_MAX ? 2 : 4; // WebGL2 restarts at index 65535
}

// Writes the indices of the first `level_count` levels, for the submeshes whose byte of `shown` is
// not 0. `out` has room for all of the asset's.
void vat_write_sections(const vat_asset *asset, const uint8_t *shown, int level_count,
                        vat_sections *sections, void *out);

// Opaque triangles that lie together in one section, and that every outfit shows or hides together.
typedef struct vat_span {
    vat_index_range indices;
    uint32_t part;     // the first of its parts
    bool always_shows; // in any outfit
} vat_span;

// Cuts the opaque triangles of one level of a 3D wardrobe into spans, and returns their count.
// `out` has room for one for each submesh. There are none if some part has several copies.
uint32_t vat_find_spans(const vat_asset *asset, const uint8_t *shown, const vat_sections *sections,
                        int level, vat_span *out);

#endif
