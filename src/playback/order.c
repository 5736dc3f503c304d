#include "order.h"

#include "base/simd.h"

enum {
    // Gaps still pass through the vertex shader of a plain crowd, so they are kept to a small
    // share.
    LIVE_PER_GAP = 8,
    MOVES_PER_REMOVAL = 32,
};

bool vat_reserve_order(const vat_allocator *allocator, vat_painter_order *order,
                       vat_changes *changes, uint32_t capacity) {
    uint32_t room = (uint32_t)order->spawned.capacity;
    if (room < capacity || room == order->spawned_count)
        room = room < capacity ? capacity : vat_next_capacity(room);
    if (room > VAT_BLOCK_SIZE)
        room = vat_block_count(room) * VAT_BLOCK_SIZE; // as the column will round it
    order->stale |= room > order->places.capacity;
    return vat_reserve_bits(allocator, &changes->spawn_indices.bits, room) &&
           VAT_RESERVE_SCRATCH(allocator, &order->places, room) &&
           (order->rule == VAT_ORDER_SPAWN ||
            vat_reserve_sorter(allocator, &order->sorter, room)) &&
           VAT_RESERVE_COLUMN(allocator, &order->spawned, room);
}

void vat_release_order(const vat_allocator *allocator, vat_painter_order *order) {
    VAT_RELEASE_COLUMN(allocator, &order->spawned);
    VAT_RELEASE_LIST(allocator, &order->places);
    vat_release_sorter(allocator, &order->sorter);
}

size_t vat_order_bytes(const vat_painter_order *order) {
    return VAT_COLUMN_BYTES(order->spawned) + VAT_LIST_BYTES(order->places) +
           vat_sorter_bytes(&order->sorter);
}

static void put(vat_painter_order *order, vat_instances *instances, vat_changes *changes,
                uint32_t index, uint32_t slot) {
    VAT_AT(order->spawned, index) = slot;
    vat_mark_dirty(&changes->spawn_indices, index);
    if (slot != VAT_NO_SLOT)
        VAT_AT(instances->states, slot).spawn_index = index;
}

void vat_append_to_order(vat_painter_order *order, vat_instances *instances, vat_changes *changes,
                         uint32_t slot) {
    put(order, instances, changes, order->spawned_count++, slot);
    order->stale |= order->rule != VAT_ORDER_SPAWN;
    if (!order->stale)
        order->places.items[order->places.count++] = slot;
    order->version++;
}

static void close_some_gaps(vat_painter_order *order, vat_instances *instances,
                            vat_changes *changes) {
    for (int i = 0; i < MOVES_PER_REMOVAL && order->next_to_move < order->spawned_count; i++) {
        uint32_t from = order->next_to_move++, slot = VAT_AT(order->spawned, from);
        if (slot == VAT_NO_SLOT)
            continue;
        uint32_t to = order->next_gap++;
        if (to == from)
            continue;
        put(order, instances, changes, to, slot);
        put(order, instances, changes, from, VAT_NO_SLOT);
    }
    if (order->next_to_move < order->spawned_count)
        return;
    order->spawned_count = order->next_gap;
    order->next_gap = order->next_to_move = 0;
    order->closing_gaps = false;
}

void vat_remove_from_order(vat_painter_order *order, vat_instances *instances, vat_changes *changes,
                           uint32_t slot) {
    uint32_t remaining = instances->live - 1;
    put(order, instances, changes, VAT_AT(instances->states, slot).spawn_index, VAT_NO_SLOT);
    order->stale = true;
    order->closing_gaps |= order->spawned_count - remaining > remaining / LIVE_PER_GAP;
    if (order->closing_gaps)
        close_some_gaps(order, instances, changes);
}

void vat_clear_order(vat_painter_order *order) {
    order->spawned_count = order->next_gap = order->next_to_move = 0;
    order->closing_gaps = false;
    order->stale = true;
}

void vat_note_moves(vat_painter_order *order, bool y_changed, bool key_changed) {
    order->stale |=
        order->rule == VAT_ORDER_Y ? y_changed : order->rule == VAT_ORDER_KEY && key_changed;
}

// What is lower on the screen paints later.
static float key_sign(const vat_painter_order *order) {
    return order->rule == VAT_ORDER_Y && !order->y_down ? -1 : 1;
}

static inline float y_or_key_of(const vat_instances *instances, bool by_y, uint32_t slot) {
    return by_y ? VAT_AT(instances->xy, slot).y : VAT_AT(instances->sort_keys, slot);
}

typedef struct key_source {
    const vat_painter_order *order;
    const vat_instances *instances;
} key_source;

// In the order of spawning, which the sort keeps among equal keys.
static uint32_t read_keys(const void *argument, uint32_t first, uint32_t end,
                          vat_sort_item *items) {
    const key_source *source = argument;
    const vat_instances instances = *source->instances;
    const uint32_t *slots = &VAT_AT(source->order->spawned, first);
    bool by_y = source->order->rule == VAT_ORDER_Y;
    float sign = key_sign(source->order);
    uint32_t count = 0;
    for (uint32_t i = 0; i < end - first; i++) {
        VAT_PREFETCH_AHEAD(items + count);
        if (slots[i] != VAT_NO_SLOT)
            items[count++] =
                (vat_sort_item){.key = sign * y_or_key_of(&instances, by_y, slots[i]), slots[i]};
    }
    return count;
}

// An attachment takes its place from its root.
static uint32_t read_keys_of_roots(const void *argument, uint32_t first, uint32_t end,
                                   vat_sort_item *items) {
    const vat_links *links = &((const key_source *)argument)->instances->links;
    uint32_t count = read_keys(argument, first, end, items), roots = 0;
    for (uint32_t i = 0; i < count; i++) {
        items[roots] = items[i];
        roots += !vat_has_bit(&links->attached, items[i].value);
    }
    return roots;
}

static void copy_spawn_order(vat_painter_order *order) {
    uint32_t *place = order->places.items;
    for (uint32_t index = 0; index < order->spawned_count; index++)
        if (VAT_AT(order->spawned, index) != VAT_NO_SLOT)
            *place++ = VAT_AT(order->spawned, index);
}

void vat_settle_order(const vat_environment *environment, vat_painter_order *order,
                      const vat_instances *instances) {
    if (!order->stale)
        return;
    uint32_t attached = instances->links.count, live = instances->live;
    if (order->rule == VAT_ORDER_SPAWN)
        copy_spawn_order(order);
    else
        vat_sort(environment, &order->sorter, attached ? read_keys_of_roots : read_keys,
                 &(key_source){order, instances}, order->spawned_count, order->places.items);
    if (attached)
        vat_order_families(&instances->links, order->places.items,
                           order->rule == VAT_ORDER_SPAWN ? live : live - attached, live);
    order->places.count = live;
    order->stale = false;
    order->version++;
}

uint32_t vat_count_before(const vat_painter_order *order, const vat_instances *instances,
                          float y_or_key) {
    uint32_t low = 0, high = instances->live;
    float sign = key_sign(order);
    while (order->rule != VAT_ORDER_SPAWN && low < high) {
        uint32_t middle = (low + high) / 2;
        uint32_t slot = vat_root_of(&instances->links, order->places.items[middle]);
        if (sign * y_or_key_of(instances, order->rule == VAT_ORDER_Y, slot) <= sign * y_or_key)
            low = middle + 1;
        else
            high = middle;
    }
    return high;
}
