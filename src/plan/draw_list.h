// The draw list: the instances that a view shows, in the order of drawing, cut into batches.
#ifndef VAT_DRAW_LIST_H
#define VAT_DRAW_LIST_H

#include "detail.h"
#include "meshes.h"

// A stretch of the draw list that one draw can show. Its items are in the painter's order.
typedef struct vat_batch {
    uint32_t first, count;
    uint32_t flipbook_count;
    uint32_t group;
    vat_geometry geometry;
    uint32_t first_chunk, chunk_count; // for VAT_GEOMETRY_CHUNKS
} vat_batch;

typedef struct vat_block_counts {
    uint32_t items, flipbooks;
} vat_block_counts;

// A zeroed one is empty.
typedef struct vat_draw_list {
    VAT_LIST(uint32_t) slots;  // by item
    VAT_LIST(uint32_t) places; // by item: its place in the painter's order
    VAT_LIST(vat_batch) batches;
    VAT_LIST(vat_gpu_chunk) chunks;
    VAT_LIST(uint8_t) details;         // by place
    VAT_LIST(vat_block_counts) blocks; // for each block of places
    VAT_LIST(uint32_t) spare;          // items, while they are sorted or cut into chunks
} vat_draw_list;

// `details` is by slot, and the crowd's order is settled. False when out of memory.
bool vat_build_draw_list(vat_draw_list *list, const vat_crowd *crowd, const vat_groups *groups,
                         const vat_meshes *meshes, const uint8_t *details);
void vat_release_draw_list(const vat_allocator *allocator, vat_draw_list *list);
size_t vat_draw_list_bytes(const vat_draw_list *list);

// The first batch of a 2D list that has an item at this place or after it.
size_t vat_first_batch_from(const vat_draw_list *list, uint32_t place);

// The part of a batch that lies at the places from `first` to `end` - 1. Its first and last chunks
// may be runs that reach outside it.
vat_batch vat_clip_batch(const vat_draw_list *list, vat_batch batch, uint32_t first, uint32_t end);

#endif
