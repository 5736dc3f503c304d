// NOLINTBEGIN(misc-no-recursion): a family is at most VAT_MAX_DEPTH deep
#include "slot_painting.h"

#include "attachment_layout.h"
#include "quad_lists.h"

#define NO_ITEM UINT32_MAX

enum {
    MAX_GATES = 255,
};

static bool add_stops(const vat_allocator *allocator, vat_slot_stops *stops,
                      const vat_mount *mount) {
    const vat_asset *asset = mount->model->asset;
    vat_slot_stop *stop = NULL;
    for (uint32_t i = 0; i < asset->submesh_count; i++) {
        if (strcmp(asset->parts[asset->submeshes[i].part].slot,
                   asset->parts[mount->slot_part].slot) != 0)
            continue;
        if (!stop || stop->end_submesh != i) {
            stop = VAT_APPEND(allocator, &stops->list, 1);
            if (!stop)
                return false;
            stop->first_submesh = i;
        }
        stop->end_submesh = i + 1;
        stops->submesh_count++;
    }
    return true;
}

bool vat_find_slot_stops(vat_slot_stops *stops, const vat_crowd *crowd) {
    const vat_allocator *allocator = &crowd->environment->allocator;
    if (!VAT_RESERVE(allocator, &stops->first_of_mount, crowd->mounts.count + 1))
        return false;
    stops->list.count = stops->submesh_count = 0;
    for (size_t i = 0; i < crowd->mounts.count; i++) {
        if (crowd->mounts.items[i].slot_part >= 0 &&
            !add_stops(allocator, stops, &crowd->mounts.items[i]))
            return false;
        stops->first_of_mount.items[i + 1] = (uint32_t)stops->list.count;
    }
    return true;
}

// ---- Chunks -------------------------------------------------------------------------------------

typedef struct painter {
    vat_draw_list *list;
    const vat_crowd *crowd;
    const vat_links *links;
    const vat_meshes *meshes;
    const vat_slot_stops *stops;
    const vat_batch *batch;
    bool failed;
} painter;

// One of `count` ways in which the slots above an instance can lie, numbered as attach.vert does.
// At a count of 0 the instance is painted just once, whichever way they lie.
typedef struct gate {
    uint32_t number, count;
} gate;

// NO_ITEM for an instance that this batch does not draw.
static uint32_t item_of(const painter *p, uint32_t slot) {
    uint32_t item = p->list->spare.items[slot];
    return item - p->batch->first < p->batch->count ? item : NO_ITEM;
}

static bool is_in_run(const painter *p, uint32_t slot, uint32_t item) {
    return p->list->details.items[p->list->places.items[item]] == VAT_DETAIL_FLIPBOOK ||
           vat_joins_run(p->meshes, slot);
}

static uint32_t with_gate(uint32_t item, gate g) {
    return item | (g.count > 1 ? vat_to_bits(VAT_CHUNK_GATE, g.number + 1) : 0);
}

static void add_chunk(painter *p, vat_gpu_chunk chunk) {
    vat_gpu_chunk *added = VAT_APPEND(&p->crowd->environment->allocator, &p->list->chunks, 1);
    if (added)
        *added = chunk;
    p->failed |= !added;
}

static void add_to_run(painter *p, uint32_t item, gate g) {
    size_t count = p->list->chunks.count;
    vat_gpu_chunk *last = count > p->batch->first_chunk ? &p->list->chunks.items[count - 1] : NULL;
    uint32_t run = last && last->content >= VAT_CHUNK_RUN ? last->content - VAT_CHUNK_RUN : 0;
    if (run > 0 && run < VAT_CHUNK_QUADS && g.count <= 1 && last->item + run == item)
        last->content++;
    else
        add_chunk(p, (vat_gpu_chunk){with_gate(item, g), VAT_CHUNK_RUN + 1});
}

// The mesh's quads from `first` to `end` - 1.
static void add_quads(painter *p, uint32_t item, gate g, vat_chunk_range chunks, uint32_t first,
                      uint32_t end) {
    while (first < end) {
        uint32_t chunk = first / VAT_CHUNK_QUADS, next = (chunk + 1) * VAT_CHUNK_QUADS;
        add_chunk(
            p, (vat_gpu_chunk){with_gate(item, g),
                               (chunks.first + chunk) |
                                   vat_to_bits(VAT_CHUNK_SKIPS_FIRST, first % VAT_CHUNK_QUADS) |
                                   vat_to_bits(VAT_CHUNK_SKIPS_LAST, next > end ? next - end : 0)});
        first = next;
    }
}

static void paint_family(painter *p, uint32_t slot, gate g);

static void paint_layer(painter *p, uint32_t slot, vat_layer layer, gate g) {
    VAT_FOR_CHILDREN(child, p->links, slot) {
        if (vat_link_at(p->links, child)->layer == layer)
            paint_family(p, child, g);
    }
}

// Paints the attachments that have a stop just before the submesh `at`, and returns the next
// submesh before which any has one, or UINT32_MAX.
static uint32_t paint_stops(painter *p, uint32_t slot, gate g, uint32_t at) {
    uint32_t next = UINT32_MAX;
    // What is in front of the slot that ends here comes before what is behind the one that starts.
    for (int behind = 0; behind < 2; behind++)
        VAT_FOR_CHILDREN(child, p->links, slot) {
            uint32_t mount = vat_link_at(p->links, child)->mount;
            uint32_t count = vat_stop_count(p->stops, mount);
            bool is_gated = g.count > 0 && g.count * count <= MAX_GATES;
            if (count == 0 || p->crowd->mounts.items[mount].behind != behind ||
                (!is_gated && g.number > 0))
                continue;
            for (uint32_t i = 0; i < (is_gated ? count : 1); i++) {
                const vat_slot_stop *stop = vat_stop_of(p->stops, mount, i);
                uint32_t submesh = behind ? stop->first_submesh : stop->end_submesh;
                if (submesh == at)
                    paint_family(p, child,
                                 is_gated ? (gate){g.number * count + i, g.count * count}
                                          : (gate){0});
                next = submesh > at && submesh < next ? submesh : next;
            }
        }
    return next;
}

static void paint_mesh(painter *p, uint32_t slot, uint32_t item, gate g) {
    uint32_t outfit = vat_outfit_number_of(p->crowd, slot);
    vat_chunk_range chunks = vat_chunks_of(p->meshes, p->crowd, outfit);
    for (uint32_t at = 0, first = 0; at != UINT32_MAX;) {
        at = paint_stops(p, slot, g, at);
        uint32_t end = at == UINT32_MAX ? chunks.count * VAT_CHUNK_QUADS
                                        : vat_count_quads_before(p->meshes, p->crowd, outfit, at);
        add_quads(p, item, g, chunks, first, end);
        first = end;
    }
}

static void paint_family(painter *p, uint32_t slot, gate g) {
    uint32_t item = item_of(p, slot);
    paint_layer(p, slot, VAT_LAYER_BEHIND, g);
    if (item != NO_ITEM && !is_in_run(p, slot, item)) {
        paint_mesh(p, slot, item, g);
    } else {
        // They get no gate, so only the first of this instance's own stops may bring them.
        if (g.number == 0)
            paint_layer(p, slot, VAT_LAYER_LOW_SLOT, (gate){0});
        if (item != NO_ITEM)
            add_to_run(p, item, g);
        if (g.number == 0)
            paint_layer(p, slot, VAT_LAYER_HIGH_SLOT, (gate){0});
    }
    paint_layer(p, slot, VAT_LAYER_IN_FRONT, g);
}

static void paint_in_order(painter *p, uint32_t first, uint32_t end) {
    for (uint32_t item = first; item < end; item++) {
        uint32_t slot = p->list->slots.items[item];
        if (is_in_run(p, slot, item))
            add_to_run(p, item, (gate){0});
        else
            paint_mesh(p, slot, item, (gate){0});
    }
}

static bool must_be_cut(const painter *p, uint32_t slot, uint32_t item) {
    if (is_in_run(p, slot, item))
        return false;
    VAT_FOR_CHILDREN(child, p->links, slot) {
        if (vat_mount_of(p->crowd, child)->slot_part >= 0)
            return true;
    }
    return false;
}

// The list's order is right already, but for the families in which a mesh must be cut.
static void paint_batch(painter *p, vat_batch *batch) {
    const uint32_t *slots = p->list->slots.items;
    uint32_t painted = batch->first, end = batch->first + batch->count;
    p->batch = batch;
    batch->first_chunk = (uint32_t)p->list->chunks.count;
    for (uint32_t item = painted; item < end; item++) {
        if (item < painted || !must_be_cut(p, slots[item], item))
            continue;
        uint32_t root = vat_root_of(p->links, slots[item]), member = item;
        while (member > painted && vat_root_of(p->links, slots[member - 1]) == root)
            member--;
        paint_in_order(p, painted, member);
        for (; member < end && vat_root_of(p->links, slots[member]) == root; member++)
            p->list->spare.items[slots[member]] = member;
        paint_family(p, root, (gate){0, 1});
        painted = member;
    }
    paint_in_order(p, painted, end);
    batch->chunk_count = (uint32_t)p->list->chunks.count - batch->first_chunk;
}

bool vat_paint_at_slots(vat_draw_list *list, const vat_crowd *crowd, const vat_meshes *meshes,
                        const vat_slot_stops *stops) {
    painter p = {list, crowd, &crowd->instances.links, meshes, stops};
    if (!VAT_RESERVE_SCRATCH(&crowd->environment->allocator, &list->spare,
                             crowd->instances.slot_count))
        return false;
    memset(list->spare.items, 0xFF, crowd->instances.slot_count * sizeof *list->spare.items);
    for (size_t i = 0; i < list->batches.count; i++)
        if (list->batches.items[i].geometry == VAT_GEOMETRY_CHUNKS)
            paint_batch(&p, &list->batches.items[i]);
    return !p.failed;
}
// NOLINTEND(misc-no-recursion)
