// A stable sort of many numbers by float keys, which can use the host's threads.
#ifndef VAT_SORT_H
#define VAT_SORT_H

#include "environment.h"
#include "memory.h"

typedef struct vat_sort_item {
    union {
        float key;     // finite; -0 ties with 0
        uint32_t rank; // what the sort makes of it
    };
    uint32_t value;
} vat_sort_item;

// Writes the items from `first` to `end` - 1, of which some may be left out, and says how many it
// wrote. It may run on any thread.
typedef uint32_t vat_sort_source(const void *argument, uint32_t first, uint32_t end,
                                 vat_sort_item *items);

// The memory that a sort works in. A zeroed one has none.
typedef struct vat_sorter {
    VAT_LIST(vat_sort_item) items; // twice as many as are sorted
    VAT_LIST(uint32_t) counts;
} vat_sorter;

bool vat_reserve_sorter(const vat_allocator *allocator, vat_sorter *sorter, uint32_t count);
size_t vat_sorter_bytes(const vat_sorter *sorter);
void vat_release_sorter(const vat_allocator *allocator, vat_sorter *sorter);

// Writes the values of up to `count` items into `sorted`, the least key first.
void vat_sort(const vat_environment *environment, vat_sorter *sorter, vat_sort_source *source,
              const void *argument, uint32_t count, uint32_t *sorted);

#endif
