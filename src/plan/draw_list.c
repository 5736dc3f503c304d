#include "draw_list.h"

#include "attachment_layout.h"
#include "batches_3d.h"
#include "piece_batches.h"

#define NO_GROUP UINT32_MAX

enum {
    CHUNKS_AT_ONCE = 8,
};

typedef struct building {
    vat_draw_list *list;
    const vat_crowd *crowd;
    const vat_groups *groups;
    const vat_meshes *meshes;
    const uint8_t *details; // by slot
    uint32_t flipbook_count;
} building;

static const vat_allocator *allocator_of(const building *b) {
    return &b->crowd->environment->allocator;
}

static void count_block(void *argument, uint32_t first, uint32_t end) {
    const building *b = argument;
    const uint32_t *order = b->crowd->order.places.items;
    const uint8_t *by_slot = b->details;
    uint8_t *by_place = b->list->details.items;
    for (uint32_t place = first; place < end; place++)
        by_place[place] = by_slot[order[place]];
    uint32_t items = 0, flipbooks = 0;
    for (uint32_t place = first; place < end; place++) {
        items += by_place[place] != VAT_DETAIL_NONE;
        flipbooks += by_place[place] == VAT_DETAIL_FLIPBOOK;
    }
    b->list->blocks.items[first / VAT_BLOCK_SIZE] = (vat_block_counts){items, flipbooks};
}

// Every place is written, and one that shows nothing is overwritten by the next: that spares a
// branch.
static void gather_block(void *argument, uint32_t first, uint32_t end) {
    const building *b = argument;
    const uint32_t *order = b->crowd->order.places.items;
    const uint8_t *details = b->list->details.items;
    uint32_t *slots = b->list->slots.items, *places = b->list->places.items;
    uint32_t item = b->list->blocks.items[first / VAT_BLOCK_SIZE].items;
    while (end > first && details[end - 1] == VAT_DETAIL_NONE)
        end--;
    for (uint32_t place = first; place < end; place++) {
        slots[item] = order[place];
        places[item] = place;
        item += details[place] != VAT_DETAIL_NONE;
    }
}

static bool gather(building *b) {
    vat_draw_list *list = b->list;
    uint32_t places = b->crowd->instances.live, count = 0;
    if (!VAT_RESERVE_SCRATCH(allocator_of(b), &list->details, places) ||
        !VAT_RESERVE_SCRATCH(allocator_of(b), &list->slots, places) ||
        !VAT_RESERVE_SCRATCH(allocator_of(b), &list->places, places) ||
        !VAT_RESERVE_SCRATCH(allocator_of(b), &list->blocks, vat_block_count(places)))
        return false;
    vat_for_blocks(b->crowd->environment, count_block, places, b);
    for (uint32_t block = 0; block < vat_block_count(places); block++) {
        vat_block_counts counts = list->blocks.items[block];
        list->blocks.items[block].items = count; // from here on, where the block's items start
        count += counts.items;
        b->flipbook_count += counts.flipbooks;
    }
    vat_for_blocks(b->crowd->environment, gather_block, places, b);
    list->slots.count = list->places.count = count;
    return true;
}

static bool is_flipbook(const vat_draw_list *list, uint32_t item) {
    return list->details.items[list->places.items[item]] == VAT_DETAIL_FLIPBOOK;
}

static uint32_t model_of(const building *b, uint32_t item) {
    return vat_state_of(b->crowd, b->list->slots.items[item])->model;
}

static uint32_t group_of(const building *b, uint32_t item) {
    return b->groups->members.items[model_of(b, item)].group;
}

static vat_chunk_range chunks_of(const building *b, uint32_t item) {
    return vat_chunks_of(b->meshes, b->crowd,
                         vat_outfit_number_of(b->crowd, b->list->slots.items[item]));
}

static bool add_batch(const building *b, vat_batch batch) {
    if (batch.count == 0)
        return true;
    if (batch.flipbook_count == batch.count)
        batch.geometry = VAT_GEOMETRY_QUADS;
    else if (batch.flipbook_count > 0 || b->groups->groups.items[batch.group].mixes)
        batch.geometry = VAT_GEOMETRY_CHUNKS;
    vat_batch *added = VAT_APPEND(allocator_of(b), &b->list->batches, 1);
    if (added)
        *added = batch;
    return added != NULL;
}

// A batch goes on for as long as its meshes are of one group. Flipbooks go with any.
static bool batch_in_order(const building *b) {
    vat_batch batch = {.group = NO_GROUP};
    for (uint32_t item = 0; item < b->list->slots.count; item++) {
        bool flipbook = is_flipbook(b->list, item);
        uint32_t group = flipbook ? batch.group : group_of(b, item);
        if (batch.group != NO_GROUP && batch.group != group) {
            if (!add_batch(b, batch))
                return false;
            batch = (vat_batch){.first = item};
        }
        batch.group = group;
        batch.count++;
        batch.flipbook_count += flipbook;
    }
    return add_batch(b, batch);
}

static bool cut_batches(const building *b) {
    uint32_t count = (uint32_t)b->list->slots.count;
    if (b->flipbook_count == count || b->groups->groups.count == 1)
        return add_batch(b, (vat_batch){0, count, b->flipbook_count});
    return batch_in_order(b);
}

static uint32_t leave_out_sprites(const building *b, uint32_t *items, uint32_t count) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        items[kept] = items[i];
        kept += !vat_joins_run(b->meshes, b->list->slots.items[items[i]]);
    }
    return kept;
}

// Lists in `spare` a batch's items that are in no run, and then its end. Meshes and flipbooks
// alternate at random, so this has no branch between them.
static uint32_t list_meshes(const building *b, const vat_batch *batch) {
    const vat_draw_list *list = b->list;
    uint32_t *items = list->spare.items, count = 0, end = batch->first + batch->count;
    for (uint32_t item = batch->first; item < end; item++) {
        items[count] = item;
        count += !is_flipbook(list, item);
    }
    if (b->meshes->has_sprite_frames)
        count = leave_out_sprites(b, items, count);
    items[count] = end;
    return count;
}

// It writes a fixed number, of which the surplus is overwritten next.
static void write_chunks(vat_gpu_chunk *out, uint32_t item, uint32_t first) {
    for (uint32_t i = 0; i < CHUNKS_AT_ONCE; i++)
        out[i] = (vat_gpu_chunk){item, first + i};
}

// A mesh becomes all its chunks, and each run of flipbooks and sprites that fits a chunk becomes
// one.
static bool cut_chunks(const building *b, vat_batch *batch) {
    vat_draw_list *list = b->list;
    if (!VAT_RESERVE_SCRATCH(allocator_of(b), &list->spare, (size_t)batch->count + 1))
        return false;
    uint32_t mesh_count = list_meshes(b, batch), item = batch->first;
    size_t most = mesh_count + (batch->count - mesh_count) / VAT_CHUNK_QUADS + 1; // the runs
    for (uint32_t i = 0; i < mesh_count; i++)
        most += chunks_of(b, list->spare.items[i]).count;
    if (!VAT_RESERVE(allocator_of(b), &list->chunks, list->chunks.count + most + CHUNKS_AT_ONCE))
        return false;
    vat_gpu_chunk *first = list->chunks.items + list->chunks.count, *out = first;
    for (uint32_t i = 0;; i++, item++) {
        uint32_t next_mesh = list->spare.items[i];
        for (; next_mesh - item > VAT_CHUNK_QUADS; item += VAT_CHUNK_QUADS)
            *out++ = (vat_gpu_chunk){item, VAT_CHUNK_RUN + VAT_CHUNK_QUADS};
        *out = (vat_gpu_chunk){item, VAT_CHUNK_RUN + next_mesh - item};
        out += next_mesh > item;
        item = next_mesh;
        if (i == mesh_count)
            break;
        vat_chunk_range chunks = chunks_of(b, item);
        for (uint32_t chunk = 0; chunk < chunks.count; chunk += CHUNKS_AT_ONCE)
            write_chunks(out + chunk, item, chunks.first + chunk);
        out += chunks.count;
    }
    batch->first_chunk = (uint32_t)list->chunks.count;
    batch->chunk_count = (uint32_t)(out - first);
    list->chunks.count += batch->chunk_count;
    return true;
}

bool vat_build_draw_list(vat_draw_list *list, const vat_list_source *source) {
    building b = {list, source->crowd, source->groups, source->meshes, source->details};
    list->batches.count = list->chunks.count = 0;
    if (!gather(&b))
        return false;
    if (VAT_3D && vat_is_3d(b.crowd))
        return vat_cut_batches_3d(list, source) &&
               (!b.crowd->desc.outfits || vat_split_batches_by_piece(list, source));
    if (!cut_batches(&b))
        return false;
    // With attachments at slots, vat_paint_at_slots() makes the chunks.
    for (size_t i = 0; i < list->batches.count && b.crowd->instances.links.at_slots == 0; i++) {
        vat_batch *batch = &list->batches.items[i];
        if (batch->geometry == VAT_GEOMETRY_CHUNKS && !cut_chunks(&b, batch))
            return false;
    }
    return true;
}

void vat_release_draw_list(const vat_allocator *allocator, vat_draw_list *list) {
    void *blocks[] = {list->slots.items,  list->places.items,   list->batches.items,
                      list->chunks.items, list->details.items,  list->blocks.items,
                      list->spare.items,  list->items_3d.items, list->bins.items,
                      list->spans.items};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++)
        vat_release(allocator, blocks[i]);
    vat_release_sorter(allocator, &list->sorter);
    *list = (vat_draw_list){0};
}

size_t vat_draw_list_bytes(const vat_draw_list *list) {
    return VAT_LIST_BYTES(list->slots) + VAT_LIST_BYTES(list->places) +
           VAT_LIST_BYTES(list->batches) + VAT_LIST_BYTES(list->chunks) +
           VAT_LIST_BYTES(list->details) + VAT_LIST_BYTES(list->blocks) +
           VAT_LIST_BYTES(list->spare) + VAT_LIST_BYTES(list->items_3d) +
           VAT_LIST_BYTES(list->bins) + VAT_LIST_BYTES(list->spans) +
           vat_sorter_bytes(&list->sorter);
}

// The first index from `low` to `high` at which a rising uint32_t, `stride` bytes from the one
// before, is at least `value`. A chunk's gate does not count, and nothing else has those bits.
static uint32_t lower_bound(const uint32_t *values, size_t stride, uint32_t low, uint32_t high,
                            uint32_t value) {
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if ((*(const uint32_t *)((const char *)values + middle * stride) & ~VAT_CHUNK_GATE) < value)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static uint32_t first_item_from(const vat_draw_list *list, vat_batch batch, uint32_t place) {
    return lower_bound(list->places.items, sizeof(uint32_t), batch.first, batch.first + batch.count,
                       place);
}

static uint32_t first_chunk_from(const vat_draw_list *list, vat_batch batch, uint32_t item) {
    return lower_bound(&list->chunks.items->item, sizeof(vat_gpu_chunk), batch.first_chunk,
                       batch.first_chunk + batch.chunk_count, item);
}

size_t vat_first_batch_from(const vat_draw_list *list, uint32_t place) {
    if (list->batches.count == 0)
        return 0;
    uint32_t item = first_item_from(list, (vat_batch){0, (uint32_t)list->places.count}, place);
    return lower_bound(&list->batches.items->first, sizeof(vat_batch), 0,
                       (uint32_t)list->batches.count, item + 1) -
           1;
}

vat_batch vat_clip_batch(const vat_draw_list *list, vat_batch batch, uint32_t first, uint32_t end) {
    uint32_t from = first_item_from(list, batch, first), to = first_item_from(list, batch, end);
    if (to - from == batch.count)
        return batch;
    vat_batch part = batch;
    part.first = from;
    part.count = to - from;
    part.flipbook_count = part.chunk_count = 0;
    for (uint32_t item = from; batch.flipbook_count > 0 && item < to; item++)
        part.flipbook_count += is_flipbook(list, item);
    if (batch.chunk_count == 0 || part.count == 0)
        return part;
    // The first item may be in a run that starts before it. The shader skips the items out of
    // range.
    part.first_chunk = first_chunk_from(list, batch, from);
    part.first_chunk -= part.first_chunk > batch.first_chunk &&
                        list->chunks.items[part.first_chunk - 1].content >= VAT_CHUNK_RUN;
    part.chunk_count = first_chunk_from(list, batch, to) - part.first_chunk;
    return part;
}
