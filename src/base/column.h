// An array that grows without a stall. It is held in blocks, and only the first block, while it is
// the only one, is ever copied.
#ifndef VAT_COLUMN_H
#define VAT_COLUMN_H

#include "environment.h"

// A zeroed column is empty. Its elements start zeroed, and each block starts on a cache line.
#define VAT_COLUMN(type) \
    struct {             \
        type **blocks;   \
        size_t capacity; \
    }

#define VAT_AT(column, index) ((column).blocks[(index) >> VAT_BLOCK_BITS][(index) % VAT_BLOCK_SIZE])

// Makes room for `count` elements. On failure the column keeps what it holds.
#define VAT_RESERVE_COLUMN(allocator, column, count)                             \
    ((count) <= (column)->capacity ||                                            \
     vat_grow_column(allocator, &(column)->blocks, &(column)->capacity, (count), \
                     sizeof **(column)->blocks))

#define VAT_RELEASE_COLUMN(allocator, column) \
    vat_release_column(allocator, &(column)->blocks, &(column)->capacity)

#define VAT_COLUMN_BYTES(column) ((column).capacity * sizeof **(column).blocks)

// `blocks` is the address of the column's field of that name.
bool vat_grow_column(const vat_allocator *allocator, void *blocks, size_t *capacity, size_t count,
                     size_t element_size);
void vat_release_column(const vat_allocator *allocator, void *blocks, size_t *capacity);

// The capacity to grow to when `capacity` is full: a multiple of 64.
uint32_t vat_next_capacity(uint32_t capacity);

#endif
