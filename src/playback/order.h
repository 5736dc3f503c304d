// The order in which instances were spawned, and the painter's order.
#ifndef VAT_ORDER_H
#define VAT_ORDER_H

#include "base/sort.h"
#include "changes.h"
#include "instances.h"

typedef struct vat_painter_order {
    vat_order rule;
    bool y_down;

    // Slots, in the order of spawning. A removal leaves a gap of VAT_NO_SLOT, and each later
    // removal closes the gaps along a short stretch, so that no single one has to move the whole
    // crowd.
    VAT_COLUMN(uint32_t) spawned;
    uint32_t spawned_count; // with the gaps
    bool closing_gaps;
    uint32_t next_gap, next_to_move; // all from the first up to the second are gaps

    // Slots by place, without gaps. They are valid after vat_settle_order().
    VAT_LIST(uint32_t) places;
    bool stale;
    uint32_t version; // counts the times that `places` changed
    vat_sorter sorter;
} vat_painter_order;

// Makes room for one more instance, in a crowd that has room for `capacity`.
bool vat_reserve_order(const vat_allocator *allocator, vat_painter_order *order,
                       vat_changes *changes, uint32_t capacity);
void vat_release_order(const vat_allocator *allocator, vat_painter_order *order);
size_t vat_order_bytes(const vat_painter_order *order);

void vat_append_to_order(vat_painter_order *order, vat_instances *instances, vat_changes *changes,
                         uint32_t slot);
void vat_remove_from_order(vat_painter_order *order, vat_instances *instances, vat_changes *changes,
                           uint32_t slot);

// Drops the gaps of a crowd that has no instances.
void vat_clear_order(vat_painter_order *order);

// Says that some instances' y or sort key changed.
void vat_note_moves(vat_painter_order *order, bool y_changed, bool key_changed);

// Brings `places` up to date.
void vat_settle_order(const vat_environment *environment, vat_painter_order *order,
                      const vat_instances *instances);

// How many instances paint before something with this y or sort key. The order must be settled.
uint32_t vat_count_before(const vat_painter_order *order, const vat_instances *instances,
                          float y_or_key);

#endif
