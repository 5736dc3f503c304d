// Which outfits have flipbooks. Each such outfit has a row of the flipbooks' directory, with an
// entry for each clip_skin. A model's default outfit always has flipbooks, and needs no row.
#ifndef VAT_FLIPBOOK_ROWS_H
#define VAT_FLIPBOOK_ROWS_H

#include "playback/outfits.h"

typedef struct vat_flipbook_row {
    uint32_t outfit, serial; // the outfit is 0 in a free row
    uint32_t model;
    bool is_stale; // the latest update freed it, or gave it to another outfit
} vat_flipbook_row;

// A zeroed one has none. Rows are numbered from 1.
typedef struct vat_flipbook_rows {
    VAT_LIST(vat_flipbook_row) list;
    VAT_LIST(uint32_t) by_outfit; // its row, or 0
    bool changed;                 // in the latest update
} vat_flipbook_rows;

// Follows the outfits that have changed, or all, with up to `most` rows. False when out of memory.
bool vat_update_flipbook_rows(vat_flipbook_rows *rows, const vat_crowd *crowd, uint32_t most,
                              bool all);
void vat_release_flipbook_rows(const vat_allocator *allocator, vat_flipbook_rows *rows);

static inline uint32_t vat_row_of_outfit(const vat_flipbook_rows *rows, uint32_t outfit) {
    return outfit < rows->by_outfit.capacity ? rows->by_outfit.items[outfit] : 0;
}

static inline uint32_t vat_wearers_of(const vat_crowd *crowd, uint32_t outfit) {
    return outfit ? vat_entry_at(&crowd->outfits.outfits, outfit)->users : 0;
}

#endif
