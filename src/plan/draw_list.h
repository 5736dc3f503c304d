// The draw list: the instances that a view shows, in the order of drawing, cut into batches.
#ifndef VAT_DRAW_LIST_H
#define VAT_DRAW_LIST_H

#include "detail.h"
#include "meshes.h"
#include "traits.h"

// A stretch of the draw list that one draw can show. Its items are in the painter's order, unless
// it is 3D and the list is not for ranges.
typedef struct vat_batch {
    uint32_t first, count;
    uint32_t flipbook_count;
    uint32_t group;
    vat_geometry geometry;
    uint32_t first_chunk, chunk_count; // for VAT_GEOMETRY_CHUNKS
    // The rest is for 3D.
    uint8_t traits;         // the VAT_TRAIT flags of all its instances together
    uint8_t level;          // whose triangles it draws
    uint8_t coarsest_level; // that any of its instances has
    bool translucent;       // it draws those triangles, of instances that an earlier batch has too
    // See piece_batches.h. A batch that is split draws nothing, and those that follow it draw one
    // span each, for those of its instances that wear it.
    bool is_split;
    vat_index_range span;
} vat_batch;

// Whether an earlier batch has all its instances too.
static inline bool vat_batch_repeats(const vat_batch *batch) {
    return batch->translucent || batch->span.count > 0;
}

// A 3D instance, as one view sees it.
typedef struct vat_item_3d {
    uint32_t place;
    uint8_t model, level, traits;
    bool is_small; // under `lod_pixels`
} vat_item_3d;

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
    VAT_LIST(vat_item_3d) items_3d;    // in the painter's order
    VAT_LIST(uint32_t) bins;
    VAT_LIST(vat_span) spans;
    vat_sorter sorter;
} vat_draw_list;

// What a list is built from.
typedef struct vat_list_source {
    const vat_crowd *crowd; // whose order is settled
    const vat_groups *groups;
    const vat_meshes *meshes;
    const vat_trait_table *traits; // in 3D
    const vat_detail_rules *rules;
    const uint8_t *details; // by slot
    uint8_t *levels;        // by slot, for LOD in 3D: the last result, which it replaces
    bool for_ranges;        // ranges of places will be drawn from it
} vat_list_source;

// False when out of memory.
bool vat_build_draw_list(vat_draw_list *list, const vat_list_source *source);
void vat_release_draw_list(const vat_allocator *allocator, vat_draw_list *list);
size_t vat_draw_list_bytes(const vat_draw_list *list);

// The first batch of a 2D list that has an item at this place or after it.
size_t vat_first_batch_from(const vat_draw_list *list, uint32_t place);

// The part of a batch that lies at the places from `first` to `end` - 1. Its first and last chunks
// may be runs that reach outside it.
vat_batch vat_clip_batch(const vat_draw_list *list, vat_batch batch, uint32_t first, uint32_t end);

#endif
