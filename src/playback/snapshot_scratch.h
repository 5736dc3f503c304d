// The memory that saving and restoring work in. A crowd keeps it, so that a game which does either
// in every frame does not allocate. src/snapshot/ alone knows what it holds.
#ifndef VAT_SNAPSHOT_SCRATCH_H
#define VAT_SNAPSHOT_SCRATCH_H

#include "base/memory.h"

// A zeroed one is empty.
typedef struct vat_snapshot_scratch {
    VAT_LIST(struct vat_definition) definitions;
    VAT_LIST(uint32_t) buckets;
    VAT_LIST(struct vat_slot_note) slots;
    VAT_LIST(struct vat_spare_block) blocks;
    VAT_LIST(int) pieces;
} vat_snapshot_scratch;

static inline void vat_release_snapshot_scratch(const vat_allocator *allocator,
                                                vat_snapshot_scratch *scratch) {
    VAT_RELEASE_LIST(allocator, &scratch->definitions);
    VAT_RELEASE_LIST(allocator, &scratch->buckets);
    VAT_RELEASE_LIST(allocator, &scratch->slots);
    VAT_RELEASE_LIST(allocator, &scratch->blocks);
    VAT_RELEASE_LIST(allocator, &scratch->pieces);
}

#endif
