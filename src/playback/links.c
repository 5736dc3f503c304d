// NOLINTBEGIN(misc-no-recursion): a family is at most VAT_MAX_DEPTH deep
#include "links.h"

#include "base/simd.h"

enum {
    PREFETCH_STEP = 8,
};

bool vat_reserve_links(const vat_allocator *allocator, vat_links *links, uint32_t capacity) {
    return VAT_RESERVE_COLUMN(allocator, &links->by_slot, capacity) &&
           vat_reserve_bits(allocator, &links->attached, capacity);
}

void vat_release_links(const vat_allocator *allocator, vat_links *links) {
    VAT_RELEASE_COLUMN(allocator, &links->by_slot);
    vat_release(allocator, links->attached.words);
}

size_t vat_links_bytes(const vat_links *links) {
    return VAT_COLUMN_BYTES(links->by_slot) + vat_bitset_bytes(&links->attached);
}

void vat_init_link(vat_links *links, uint32_t slot, bool hidden) {
    *vat_link_at(links, slot) = (vat_link){.parent = VAT_NO_SLOT,
                                           .root = slot,
                                           .first_child = VAT_NO_SLOT,
                                           .layer = VAT_LAYER_IN_FRONT,
                                           .hidden = hidden};
}

static void move_to_family(vat_links *links, uint32_t slot, uint32_t root, uint32_t depth) {
    vat_link_at(links, slot)->root = root;
    vat_link_at(links, slot)->depth = (uint8_t)depth;
    VAT_FOR_CHILDREN(child, links, slot) {
        move_to_family(links, child, root, depth + 1);
    }
}

void vat_link_to(vat_links *links, uint32_t slot, uint32_t parent) {
    vat_link *link = vat_link_at(links, slot), *above = vat_link_at(links, parent);
    link->parent = parent;
    link->next = VAT_NO_SLOT;
    if (above->first_child == VAT_NO_SLOT) {
        above->first_child = slot;
    } else {
        link->previous = vat_link_at(links, above->first_child)->previous;
        vat_link_at(links, link->previous)->next = slot;
    }
    vat_link_at(links, above->first_child)->previous = slot;
    vat_set_bit(&links->attached, slot, true);
    links->count++;
    move_to_family(links, slot, above->root, above->depth + 1u);
}

void vat_unlink(vat_links *links, uint32_t slot) {
    vat_link *link = vat_link_at(links, slot), *above = vat_link_at(links, link->parent);
    uint32_t follower = link->next == VAT_NO_SLOT ? above->first_child : link->next;
    vat_link_at(links, follower)->previous = link->previous;
    if (above->first_child == slot)
        above->first_child = link->next;
    else
        vat_link_at(links, link->previous)->next = link->next;
    link->parent = VAT_NO_SLOT;
    vat_set_mount(links, slot, 0, VAT_LAYER_IN_FRONT);
    move_to_family(links, slot, slot, 0);
    vat_set_bit(&links->attached, slot, false);
    links->count--;
}

static bool is_at_slot(vat_layer layer) {
    return layer == VAT_LAYER_LOW_SLOT || layer == VAT_LAYER_HIGH_SLOT;
}

void vat_set_mount(vat_links *links, uint32_t slot, uint32_t mount, vat_layer layer) {
    vat_link *link = vat_link_at(links, slot);
    links->at_slots -= is_at_slot((vat_layer)link->layer);
    links->at_slots += is_at_slot(layer);
    link->mount = mount;
    link->layer = (uint8_t)layer;
    links->version++;
}

uint32_t vat_height_of(const vat_links *links, uint32_t slot) {
    uint32_t height = 0;
    VAT_FOR_CHILDREN(child, links, slot) {
        uint32_t through = 1 + vat_height_of(links, child);
        height = through > height ? through : height;
    }
    return height;
}

uint32_t vat_next_attached(const vat_links *links, uint32_t slot) {
    uint64_t wanted = UINT64_MAX << slot % 64;
    for (uint32_t word = slot / 64; word < links->attached.word_capacity; word++) {
        uint64_t bits = links->attached.words[word] & wanted;
        if (bits)
            return 64 * word + vat_lowest_bit(bits);
        wanted = UINT64_MAX;
    }
    return VAT_NO_SLOT;
}

// Returns the end of what it wrote.
static uint32_t *put_family(const vat_links *links, uint32_t slot, uint32_t *place) {
    unsigned layers = 0;
    if (vat_link_at(links, slot)->first_child == VAT_NO_SLOT) {
        *place = slot;
        return place + 1;
    }
    VAT_FOR_CHILDREN(child, links, slot) {
        layers |= 1u << vat_link_at(links, child)->layer;
    }
    for (vat_layer layer = VAT_LAYER_BEHIND; layer <= VAT_LAYER_IN_FRONT; layer++) {
        if (layer == VAT_LAYER_HIGH_SLOT)
            *place++ = slot;
        if (!(layers >> layer & 1))
            continue;
        VAT_FOR_CHILDREN(child, links, slot) {
            if (vat_link_at(links, child)->layer == layer)
                place = put_family(links, child, place);
        }
    }
    return place;
}

// The link of an instance's first child; or its own, if it has none.
static const vat_link *first_below(const vat_links *links, uint32_t slot) {
    uint32_t child = vat_link_at(links, slot)->first_child;
    return vat_link_at(links, child == VAT_NO_SLOT ? slot : child);
}

// The roots go to the end first. The families then fill the list from its start, and never overtake
// a root that is still to be read.
void vat_order_families(const vat_links *links, uint32_t *places, uint32_t count, uint32_t total) {
    uint32_t first_root = total;
    for (uint32_t i = count; i-- > 0;)
        if (!vat_is_attached(links, places[i]))
            places[--first_root] = places[i];
    uint32_t *place = places;
    for (uint32_t i = first_root; i < total; i++) {
        // Sorted roots lie far apart. Each of these reads a link that the one before asked for.
        if (total - i > 3 * PREFETCH_STEP) {
            VAT_PREFETCH(vat_link_at(links, places[i + 3 * PREFETCH_STEP]));
            VAT_PREFETCH(first_below(links, places[i + 2 * PREFETCH_STEP]));
            VAT_PREFETCH(
                vat_link_at(links, first_below(links, places[i + PREFETCH_STEP])->previous));
        }
        place = put_family(links, places[i], place);
    }
}
// NOLINTEND(misc-no-recursion)
