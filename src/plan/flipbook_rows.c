#include "flipbook_rows.h"

enum {
    // Painting a flipbook for one instance would cost more than drawing its mesh for a second, and
    // would start again with each change of its colours.
    LEAST_WEARERS = 2,
    // When all rows are taken, an outfit gets that of one with under this share of its wearers.
    DISPLACING_RATIO = 2,
};

static void free_row(vat_flipbook_rows *rows, uint32_t row) {
    vat_flipbook_row *entry = &rows->list.items[row - 1];
    rows->by_outfit.items[entry->outfit] = 0;
    *entry = (vat_flipbook_row){.is_stale = true};
    rows->changed = true;
}

// The row with the fewest wearers, which is a free one if there is any; 0 if there are no rows.
static uint32_t find_least_worn(const vat_flipbook_rows *rows, const vat_crowd *crowd,
                                uint32_t *wearers) {
    uint32_t least = 0;
    *wearers = UINT32_MAX;
    for (uint32_t row = 1; row <= rows->list.count && *wearers > 0; row++)
        if (vat_wearers_of(crowd, rows->list.items[row - 1].outfit) < *wearers) {
            *wearers = vat_wearers_of(crowd, rows->list.items[row - 1].outfit);
            least = row;
        }
    return least;
}

static void give_row(vat_flipbook_rows *rows, const vat_crowd *crowd, uint32_t row,
                     uint32_t outfit) {
    free_row(rows, row);
    rows->list.items[row - 1] =
        (vat_flipbook_row){outfit, vat_entry_at(&crowd->outfits.outfits, outfit)->serial,
                           vat_outfit_at(crowd, outfit).model, true};
    rows->by_outfit.items[outfit] = row;
}

static void free_dead_rows(vat_flipbook_rows *rows, const vat_crowd *crowd) {
    for (uint32_t row = 1; row <= rows->list.count; row++) {
        vat_flipbook_row *entry = &rows->list.items[row - 1];
        entry->is_stale = false;
        if (entry->outfit &&
            entry->serial != vat_serial_of(crowd, &crowd->outfits.outfits, entry->outfit))
            free_row(rows, row);
    }
}

bool vat_update_flipbook_rows(vat_flipbook_rows *rows, const vat_crowd *crowd, uint32_t most,
                              bool all) {
    const vat_allocator *allocator = &crowd->environment->allocator;
    const vat_dirty_set *changed = all ? NULL : &crowd->changes.outfits;
    uint32_t end = vat_end_of_numbers(&crowd->outfits.outfits), least_wearers;
    rows->changed = false;
    if (!crowd->desc.outfits || (changed && changed->count == 0))
        return true;
    if (!VAT_RESERVE(allocator, &rows->by_outfit, end))
        return false;
    free_dead_rows(rows, crowd);
    if (rows->changed && rows->list.count == most)
        changed = NULL; // any outfit may have been waiting for a row
    uint32_t least = find_least_worn(rows, crowd, &least_wearers);
    VAT_FOR_DIRTY(outfit, changed, VAT_MAX_MODELS, end) {
        uint32_t wearers = vat_wearers_of(crowd, outfit);
        if (wearers < LEAST_WEARERS || vat_row_of_outfit(rows, outfit))
            continue;
        if (least_wearers > 0 && rows->list.count < most) {
            if (!VAT_APPEND(allocator, &rows->list, 1))
                return false;
            least = (uint32_t)rows->list.count;
        } else if (wearers / DISPLACING_RATIO <= least_wearers) {
            continue;
        }
        give_row(rows, crowd, least, outfit);
        least = find_least_worn(rows, crowd, &least_wearers);
    }
    return true;
}

void vat_release_flipbook_rows(const vat_allocator *allocator, vat_flipbook_rows *rows) {
    VAT_RELEASE_LIST(allocator, &rows->list);
    VAT_RELEASE_LIST(allocator, &rows->by_outfit);
}
