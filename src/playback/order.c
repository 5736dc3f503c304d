// The painter's order.
#include "crowd.h"

enum {
    DIGIT_BITS = 11,
    DIGITS = 3,
    BUCKETS = 1 << DIGIT_BITS,
};

// A word that sorts as the painter's order does.
static uint32_t rank_of(const vat_crowd *crowd, float y_or_key) {
    bool reversed = crowd->desc.order == VAT_ORDER_Y && !crowd->desc.y_down;
    uint32_t bits = vat_float_to_word((reversed ? -y_or_key : y_or_key) + 0.0f); // -0 ties with 0
    return bits ^ (bits >> 31 ? UINT32_MAX : 1u << 31);
}

static uint32_t rank_at(const vat_crowd *crowd, uint32_t index) {
    return rank_of(crowd, crowd->desc.order == VAT_ORDER_Y ? crowd->records[index].position[1]
                                                           : crowd->lives[index].sort_key);
}

static uint32_t digit_of(uint64_t item, int digit) {
    return (uint32_t)(item >> (32 + digit * DIGIT_BITS)) % BUCKETS;
}

// A radix sort: stable, and as fast for a crowd in turmoil as for one at rest.
static void sort(vat_crowd *crowd) {
    uint32_t starts[DIGITS][BUCKETS] = {{0}}, count = 0;
    uint64_t *from = crowd->sort_space, *to = from + crowd->capacity;
    bool has_gaps = crowd->live < crowd->count;
    for (uint32_t index = 0; index < crowd->count; index++) {
        if (has_gaps && crowd->lives[index].slot == VAT_NO_INDEX)
            continue;
        uint64_t item = from[count++] = (uint64_t)rank_at(crowd, index) << 32 | index;
        for (int digit = 0; digit < DIGITS; digit++)
            starts[digit][digit_of(item, digit)]++;
    }
    for (int digit = 0; digit < DIGITS; digit++) {
        for (uint32_t bucket = 0, start = 0; bucket < BUCKETS; bucket++) {
            uint32_t size = starts[digit][bucket];
            starts[digit][bucket] = start;
            start += size;
        }
        for (uint32_t i = 0; i < count; i++)
            to[starts[digit][digit_of(from[i], digit)]++] = from[i];
        uint64_t *sorted = to;
        to = from;
        from = sorted;
    }
    for (uint32_t i = 0; i < count; i++)
        crowd->order[i] = (uint32_t)from[i];
}

uint32_t vat_settle_order(vat_crowd *crowd, bool exact) {
    if (!crowd->order && exact)
        vat_close_gaps(crowd);
    if (crowd->order && crowd->order_changed)
        sort(crowd);
    crowd->order_changed = false;
    return crowd->order ? crowd->live : crowd->count;
}

int vat_find_place(vat_crowd *crowd, float y_or_key) {
    if (!crowd || !crowd->order)
        return crowd ? (int)crowd->live : 0;
    uint32_t low = 0, high = vat_settle_order(crowd, true), rank = rank_of(crowd, y_or_key);
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (rank_at(crowd, crowd->order[middle]) <= rank)
            low = middle + 1;
        else
            high = middle;
    }
    return (int)low;
}

vat_instance vat_get_instance_at(vat_crowd *crowd, int place) {
    if (!crowd || place < 0 || (uint32_t)place >= vat_settle_order(crowd, true))
        return (vat_instance){0};
    return vat_handle_of(crowd, vat_index_at(crowd, (uint32_t)place));
}
