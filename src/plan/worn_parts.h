// Which parts each piece set shows, as bits, and which parts anyone in the crowd wears.
#ifndef VAT_WORN_PARTS_H
#define VAT_WORN_PARTS_H

#include "crowd_data.h"
#include "playback/outfits.h"

// A zeroed one knows no piece set.
typedef struct vat_worn_parts {
    uint32_t stride;                  // the words of one set of bits, which are whole texels
    VAT_LIST(uint32_t) by_piece_set;  // so many words for each number
    VAT_LIST(uint32_t) by_model;      // likewise: the parts of all its instances together
    VAT_LIST(uint32_t) spare;         // the same before the latest update
    bool has_default[VAT_MAX_MODELS]; // some instance of the model wears its default pieces
    bool changed;                     // `by_model` did, in the latest update
} vat_worn_parts;

// Follows the piece sets that have changed, or all. False when out of memory.
bool vat_update_worn_parts(vat_worn_parts *worn, const vat_crowd *crowd, bool all);

// Uploads the bits of the same piece sets.
void vat_upload_worn_parts(vat_commands *commands, const vat_worn_parts *worn, vat_crowd_data *data,
                           const vat_crowd *crowd, bool all);

void vat_release_worn_parts(const vat_allocator *allocator, vat_worn_parts *worn);
size_t vat_worn_parts_bytes(const vat_worn_parts *worn);

// This holds for a crowd without `outfits` too.
bool vat_anyone_wears(const vat_worn_parts *worn, const vat_crowd *crowd, uint32_t model,
                      uint32_t part);

static inline const uint32_t *vat_parts_of_piece_set(const vat_worn_parts *worn,
                                                     uint32_t piece_set) {
    return worn->by_piece_set.items + (size_t)piece_set * worn->stride;
}

static inline bool vat_piece_set_shows(const vat_worn_parts *worn, uint32_t piece_set,
                                       uint32_t part) {
    return vat_parts_of_piece_set(worn, piece_set)[part / 32] >> part % 32 & 1;
}

#endif
