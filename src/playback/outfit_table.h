// What a crowd's instances wear. An outfit is a piece set and a colour for each group. Both are
// shared: however many instances wear the same, the crowd holds it once, and so does the GPU.
//
// Both are numbered alike. A number below VAT_MAX_MODELS is the default of the model at that index,
// which needs no entry, and the others are entries of a table.
#ifndef VAT_OUTFIT_TABLE_H
#define VAT_OUTFIT_TABLE_H

#include "base/column.h"
#include "base/intern.h"
#include "model_table.h"

// The words of an outfit's entry. Those of a piece set's are its model's index, and then its
// pieces.
typedef struct vat_outfit {
    uint32_t model, piece_set;
    uint32_t colors[VAT_MAX_COLOR_GROUPS];
} vat_outfit;

// All zero in a crowd without `outfits`.
typedef struct vat_outfit_table {
    VAT_COLUMN(uint32_t) by_slot; // an outfit's number; or 0 for the default, whatever the model
    vat_intern_table outfits;     // whose users are instances
    vat_intern_table piece_sets;  // whose users are outfits
    VAT_LIST(uint32_t) scratch;
    float info_colors[VAT_MAX_COLOR_GROUPS][3]; // what vat_get_instance_info() points to
} vat_outfit_table;

static inline void vat_release_outfit_table(const vat_allocator *allocator,
                                            vat_outfit_table *table) {
    VAT_RELEASE_COLUMN(allocator, &table->by_slot);
    vat_release_intern_table(allocator, &table->outfits);
    vat_release_intern_table(allocator, &table->piece_sets);
    VAT_RELEASE_LIST(allocator, &table->scratch);
}

static inline size_t vat_outfit_table_bytes(const vat_outfit_table *table) {
    return VAT_COLUMN_BYTES(table->by_slot) + vat_intern_table_bytes(&table->outfits) +
           vat_intern_table_bytes(&table->piece_sets);
}

static inline bool vat_is_default_number(uint32_t number) {
    return number < VAT_MAX_MODELS;
}

static inline vat_interned *vat_entry_at(const vat_intern_table *table, uint32_t number) {
    return &table->entries.items[number - VAT_MAX_MODELS];
}

// No number from here up is in use.
static inline uint32_t vat_end_of_numbers(const vat_intern_table *table) {
    return VAT_MAX_MODELS + (uint32_t)table->entries.count;
}

#endif
