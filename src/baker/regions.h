// The rectangles of the source's pages that parts use, and their copies on the asset's pages.
#ifndef VAT_REGIONS_H
#define VAT_REGIONS_H

#include "builder.h"

// Regions start on a grid of blocks and have half a block of gutter. Down to the mipmap level in
// which a block is one texel, filtering then never reaches another region.
enum {
    VAT_REGION_MIP_LEVELS = 4,
    VAT_BLOCK = 1 << VAT_REGION_MIP_LEVELS,
    VAT_GUTTER = VAT_BLOCK / 2,
};

typedef struct vat_region {
    const vat_page *page;
    int min[2], max[2]; // texels of the page, max exclusive; they may lie outside it
    bool whole;         // the page is kept as it is instead
    int sheet, at[2];   // where its first block lies, in texels
} vat_region;

typedef struct vat_regions {
    vat_region *items;
    size_t count;
    size_t *of_use;
} vat_regions;

// A use is one part's reading of one page. The parts' colours come first, and then each kind of
// map.
static inline size_t vat_use_count(const vat_asset_builder *builder) {
    return (size_t)builder->part_count * (builder->recorder->kind.is_3d ? 1 + VAT_MAP_KINDS : 1);
}

static inline size_t vat_use_of_map(const vat_asset_builder *builder, uint32_t output,
                                    vat_map_kind kind) {
    return (size_t)builder->part_count * (1 + kind) + output;
}

// With `tight`, parts share a region only if their rectangles mostly overlap. Otherwise each page
// is one region.
bool vat_find_regions(vat_asset_builder *builder, bool tight, vat_regions *regions);

static inline int vat_region_blocks(const vat_region *region, int axis) {
    return (region->max[axis] - region->min[axis] + 2 * VAT_GUTTER + VAT_BLOCK - 1) / VAT_BLOCK;
}

// Copies the texels that the region's triangles sample to its sheet, and dilates them over the rest
// of the region. A tightly packed source page has pieces of other images there.
bool vat_paint_region(vat_asset_builder *builder, const vat_regions *regions, size_t index);

#endif
