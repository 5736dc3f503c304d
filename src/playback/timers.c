#include "timers.h"

#include <math.h>

bool vat_reserve_timers(const vat_allocator *allocator, vat_timers *timers, uint32_t capacity) {
    return VAT_RESERVE_COLUMN(allocator, &timers->heap, capacity) &&
           VAT_RESERVE_COLUMN(allocator, &timers->positions, capacity);
}

void vat_release_timers(const vat_allocator *allocator, vat_timers *timers) {
    VAT_RELEASE_COLUMN(allocator, &timers->heap);
    VAT_RELEASE_COLUMN(allocator, &timers->positions);
}

size_t vat_timers_bytes(const vat_timers *timers) {
    return VAT_COLUMN_BYTES(timers->heap) + VAT_COLUMN_BYTES(timers->positions);
}

static bool is_earlier(const vat_instances *instances, vat_timer a, vat_timer b) {
    if (a.due != b.due)
        return a.due < b.due;
    return VAT_AT(instances->states, a.slot).spawn_index <
           VAT_AT(instances->states, b.slot).spawn_index;
}

static void put(vat_timers *timers, uint32_t index, vat_timer timer) {
    VAT_AT(timers->heap, index) = timer;
    VAT_AT(timers->positions, timer.slot) = index + 1;
}

// Puts the timer where it belongs, up or down from the hole at `index`.
static void sift(vat_timers *timers, const vat_instances *instances, uint32_t index,
                 vat_timer timer) {
    while (index > 0) {
        uint32_t parent = (index - 1) / 2;
        if (!is_earlier(instances, timer, VAT_AT(timers->heap, parent)))
            break;
        put(timers, index, VAT_AT(timers->heap, parent));
        index = parent;
    }
    for (uint32_t child; (child = 2 * index + 1) < timers->count; index = child) {
        child += child + 1 < timers->count && is_earlier(instances, VAT_AT(timers->heap, child + 1),
                                                         VAT_AT(timers->heap, child));
        if (!is_earlier(instances, VAT_AT(timers->heap, child), timer))
            break;
        put(timers, index, VAT_AT(timers->heap, child));
    }
    put(timers, index, timer);
}

void vat_set_timer(vat_timers *timers, const vat_instances *instances, uint32_t slot, double due) {
    uint32_t position = VAT_AT(timers->positions, slot);
    if (!isinf(due)) {
        sift(timers, instances, position ? position - 1 : timers->count++, (vat_timer){due, slot});
        return;
    }
    if (position == 0)
        return;
    VAT_AT(timers->positions, slot) = 0;
    timers->count--;
    if (position - 1 < timers->count)
        sift(timers, instances, position - 1, VAT_AT(timers->heap, timers->count));
}

void vat_cancel_all_timers(vat_timers *timers) {
    for (uint32_t index = 0; index < timers->count; index++) {
        uint32_t slot = VAT_AT(timers->heap, index).slot;
        VAT_AT(timers->positions, slot) = 0;
    }
    timers->count = 0;
}
