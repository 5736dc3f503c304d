// Allocation through the host's hooks.
#ifndef VAT_MEMORY_H
#define VAT_MEMORY_H

#include <vat/vat.h>

// Whether the hooks are both given or both left out.
bool vat_check_allocator(const vat_allocator *allocator, vat_error *error);

// Zeroed. NULL when out of memory, or when the size overflows.
void *vat_allocate(const vat_allocator *allocator, size_t count, size_t size);
void vat_release(const vat_allocator *allocator, void *block);

// Moves the block that `pointer` points to into a larger one, whose new part is zeroed.
// On failure the old block stays.
bool vat_enlarge(const vat_allocator *allocator, void *pointer, size_t old_count, size_t new_count,
                 size_t size);

// A growing array. A zeroed one is empty.
#define VAT_LIST(type)          \
    struct {                    \
        type *items;            \
        size_t count, capacity; \
    }

bool vat_reserve_items(const vat_allocator *allocator, void *items, size_t *capacity, size_t count,
                       size_t size);

// Makes room for `wanted` items in all.
#define VAT_RESERVE(allocator, list, wanted) \
    vat_reserve_items(allocator, &(list)->items, &(list)->capacity, (wanted), sizeof *(list)->items)

// Appends `extra` items and gives the first of them, or NULL when out of memory.
#define VAT_APPEND(allocator, list, extra)                                     \
    (VAT_RESERVE(allocator, list, (list)->count + (extra))                     \
         ? ((list)->count += (extra), (list)->items + (list)->count - (extra)) \
         : NULL)

bool vat_replace_items(const vat_allocator *allocator, void *items, size_t *capacity, size_t count,
                       size_t size);

// VAT_RESERVE() for a list that is written afresh each time. If it has to grow, what it held is
// gone and its new memory is not touched, so growing takes no time.
#define VAT_RESERVE_SCRATCH(allocator, list, wanted)                           \
    ((wanted) <= (list)->capacity ||                                           \
     vat_replace_items(allocator, &(list)->items, &(list)->capacity, (wanted), \
                       sizeof *(list)->items))

#define VAT_LIST_BYTES(list) ((list).capacity * sizeof *(list).items)

// Leaves the list empty.
#define VAT_RELEASE_LIST(allocator, list)                         \
    (vat_release(allocator, (list)->items), (list)->items = NULL, \
     (list)->count = (list)->capacity = 0)

// Blocks that are all released together.
typedef struct vat_arena {
    vat_allocator allocator;
    struct vat_arena_block *latest;
} vat_arena;

void *vat_arena_allocate(vat_arena *arena, size_t count, size_t size);
void *vat_arena_copy(vat_arena *arena, const void *items, size_t count, size_t size);
char *vat_arena_text(vat_arena *arena, const char *text);
void vat_release_arena(vat_arena *arena);

#endif
