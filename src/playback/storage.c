// The columns that hold instances, and the slots that turn handles into their indices.
#include "crowd.h"

typedef struct column {
    size_t offset, size; // of its pointer in vat_crowd, and of an element
    vat_columns group;
    bool by_index; // its elements move with their records
} column;

#define COLUMN(name, group, by_index) \
    { offsetof(vat_crowd, name), sizeof *((vat_crowd *)0)->name, VAT_COLUMNS_##group, by_index }

static const column columns[] = {
    COLUMN(slots, BASIC, false),
    COLUMN(records, BASIC, true),
    COLUMN(lives, BASIC, true),
    {offsetof(vat_crowd, dirty), 0, VAT_COLUMNS_BASIC, false},
    COLUMN(fade_records, FADES, true),
    COLUMN(fades, FADES, true),
    COLUMN(heap, SCHEDULES, false),
    COLUMN(schedules, SCHEDULES, true),
    COLUMN(extents, EXTENTS, true),
    {offsetof(vat_crowd, sort_space), 2 * sizeof(uint64_t), VAT_COLUMNS_ORDER, false},
    COLUMN(order, ORDER, false),
    COLUMN(drawn_as, LIST, true),
    COLUMN(list_places, LIST, false),
    COLUMN(list, LIST, false), // last of its group, so that having it means having them all
};

// NOLINTBEGIN(bugprone-macro-parentheses): it declares `c`
#define FOR_EACH_COLUMN(c) \
    for (const column *c = columns; c < columns + sizeof columns / sizeof *columns; c++)
// NOLINTEND(bugprone-macro-parentheses)

static char *data_of(const vat_crowd *crowd, const column *c) {
    char *data;
    memcpy(&data, (const char *)crowd + c->offset, sizeof data);
    return data;
}

// A size of 0 stands for one bit.
static size_t bytes_of(const column *c, size_t capacity) {
    return c->size ? c->size * capacity : (capacity / 64 + 1) * sizeof(uint64_t);
}

static bool resize(vat_crowd *crowd, const column *c, size_t capacity) {
    return vat_enlarge(vat_allocator_of(crowd->context), (char *)crowd + c->offset,
                       bytes_of(c, crowd->capacity), bytes_of(c, capacity), 1);
}

bool vat_need_columns(vat_crowd *crowd, vat_columns which) {
    FOR_EACH_COLUMN(c) {
        if (c->group == which && !data_of(crowd, c) && !resize(crowd, c, crowd->capacity))
            return false;
    }
    return true;
}

size_t vat_column_bytes(const vat_crowd *crowd) {
    size_t bytes = 0;
    FOR_EACH_COLUMN(c) {
        bytes += data_of(crowd, c) ? bytes_of(c, crowd->capacity) : 0;
    }
    return bytes;
}

void vat_release_columns(vat_crowd *crowd) {
    FOR_EACH_COLUMN(c) {
        vat_release(vat_allocator_of(crowd->context), data_of(crowd, c));
    }
}

void vat_touch_all(vat_crowd *crowd) {
    memset(crowd->dirty, 0, (crowd->capacity / 64 + 1) * sizeof *crowd->dirty);
    memset(crowd->dirty, 0xFF, crowd->count / 64 * sizeof *crowd->dirty);
    crowd->dirty[crowd->count / 64] = ((uint64_t)1 << (crowd->count % 64)) - 1;
    crowd->dirty_count = crowd->count;
}

static void move_records(vat_crowd *crowd, uint32_t to, uint32_t from, uint32_t count) {
    FOR_EACH_COLUMN(c) {
        char *data = data_of(crowd, c);
        if (data && c->by_index)
            memmove(data + to * c->size, data + from * c->size, count * c->size);
    }
    for (uint32_t index = to; index < to + count; index++) {
        crowd->slots[crowd->lives[index].slot].index = index;
        if (crowd->schedules && crowd->schedules[index].heap_place)
            crowd->heap[crowd->schedules[index].heap_place - 1] = index;
    }
}

void vat_close_gaps(vat_crowd *crowd) {
    if (crowd->live == crowd->count)
        return;
    for (uint32_t to = 0, from = 0; from < crowd->count; from++) {
        uint32_t first = from;
        while (from < crowd->count && crowd->lives[from].slot != VAT_NO_INDEX)
            from++;
        if (to != first && from > first)
            move_records(crowd, to, first, from - first);
        to += from - first;
    }
    crowd->count = crowd->live;
    crowd->unrebased = crowd->unrebased < crowd->count ? crowd->unrebased : crowd->count;
    crowd->order_changed = crowd->list_changed = true;
    vat_touch_all(crowd);
}

bool vat_make_room(vat_crowd *crowd) {
    if (crowd->count < crowd->capacity)
        return true;
    if (crowd->count - crowd->live > crowd->count / 32 || crowd->capacity == VAT_MAX_INSTANCES) {
        vat_close_gaps(crowd);
        return crowd->count < crowd->capacity;
    }
    uint32_t capacity = crowd->capacity + crowd->capacity / 2 + 1;
    capacity = capacity < VAT_MAX_INSTANCES ? capacity : VAT_MAX_INSTANCES;
    // Columns that grew before a failure are merely roomier than the capacity says.
    FOR_EACH_COLUMN(c) {
        if (data_of(crowd, c) && !resize(crowd, c, capacity))
            return false;
    }
    crowd->capacity = capacity;
    return true;
}

uint32_t vat_add_record(vat_crowd *crowd) {
    uint32_t index = crowd->count++, slot = crowd->free_slot;
    if (slot < VAT_MAX_INSTANCES) {
        crowd->free_slot = crowd->slots[slot].index - VAT_MAX_INSTANCES;
    } else {
        slot = crowd->slot_count++;
        crowd->slots[slot].generation = crowd->first_generation | 1;
    }
    FOR_EACH_COLUMN(c) {
        if (c->by_index && data_of(crowd, c))
            memset(data_of(crowd, c) + index * c->size, 0, c->size);
    }
    crowd->slots[slot].index = index;
    crowd->lives[index].slot = slot;
    crowd->live++;
    crowd->order_changed = crowd->list_changed = true;
    return index;
}

void vat_remove_record(vat_crowd *crowd, uint32_t index) {
    vat_slot *slot = &crowd->slots[crowd->lives[index].slot];
    slot->generation += 2; // it stays odd, so no handle is ever zero
    slot->index = crowd->free_slot + VAT_MAX_INSTANCES;
    crowd->free_slot = crowd->lives[index].slot;
    crowd->lives[index].slot = VAT_NO_INDEX;
    crowd->records[index].look = 0;
    vat_touch(crowd, index);
    crowd->live--;
    crowd->order_changed = crowd->list_changed = true;
    // Gaps still pass through the vertex shader, so they are kept to a small share.
    if (crowd->count - crowd->live > crowd->live / 8)
        vat_close_gaps(crowd);
}
