// The rectangles of the source's pages that parts use, and their copies on the asset's pages.
#ifndef VAT_CELLS_H
#define VAT_CELLS_H

#include "bakery.h"

// Cells start on a grid of blocks and have half a block of gutter. Down to the mipmap level in
// which a block is one texel, filtering then never reaches another cell.
enum {
    VAT_CELL_MIP_LEVELS = 4,
    VAT_BLOCK = 1 << VAT_CELL_MIP_LEVELS,
    VAT_GUTTER = VAT_BLOCK / 2,
};

typedef struct vat_cell {
    const vat_page *page;
    int min[2], max[2]; // texels of the page, max exclusive; they may lie outside it
    bool whole;         // the page is kept as it is instead
    int sheet, at[2];   // where its first block lies, in texels
} vat_cell;

typedef struct vat_cells {
    vat_cell *items;
    size_t count;
    size_t *of_entry;
} vat_cells;

// With `tight`, parts share a cell only where they overlap much; otherwise each page is one cell.
bool vat_find_cells(vat_bakery *bakery, bool tight, vat_cells *cells);

static inline int vat_cell_blocks(const vat_cell *cell, int axis) {
    return (cell->max[axis] - cell->min[axis] + 2 * VAT_GUTTER + VAT_BLOCK - 1) / VAT_BLOCK;
}

// Copies the texels that the cell's triangles sample, and spreads their edge over the rest, where
// a tightly packed page has pieces of other images.
bool vat_paint_cell(vat_bakery *bakery, const vat_cells *cells, size_t index);

#endif
