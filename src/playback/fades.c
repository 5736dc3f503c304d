#include "fades.h"

#include "base/simd.h"

#include <math.h>

enum {
    BATCH = 32,
};

bool vat_reserve_fades(const vat_allocator *allocator, vat_fades *fades, uint32_t capacity) {
    return VAT_RESERVE_COLUMN(allocator, &fades->entries, capacity) &&
           VAT_RESERVE_COLUMN(allocator, &fades->ends, capacity);
}

void vat_release_fades(const vat_allocator *allocator, vat_fades *fades) {
    VAT_RELEASE_COLUMN(allocator, &fades->entries);
    VAT_RELEASE_COLUMN(allocator, &fades->ends);
}

size_t vat_fades_bytes(const vat_fades *fades) {
    return VAT_COLUMN_BYTES(fades->entries) + VAT_COLUMN_BYTES(fades->ends);
}

uint32_t vat_claim_fade(vat_fades *fades, uint32_t slot) {
    uint32_t index = fades->first_free ? fades->first_free - 1 : fades->used++;
    vat_fade *fade = &VAT_AT(fades->entries, index);
    fades->first_free = fades->first_free ? fade->slot : 0;
    fade->slot = slot;
    fade->held = 0;
    if (fades->first_free) {
        VAT_PREFETCH(&VAT_AT(fades->entries, fades->first_free - 1).slot);
        VAT_PREFETCH(&VAT_AT(fades->entries, fades->first_free - 1).cursor);
        VAT_PREFETCH(&VAT_AT(fades->ends, fades->first_free - 1));
    }
    if (fades->count++ == 0)
        fades->earliest_end = INFINITY;
    return index;
}

void vat_time_fade(vat_fades *fades, uint32_t index, double start, uint32_t milliseconds) {
    vat_fade *fade = &VAT_AT(fades->entries, index);
    fade->start = start;
    fade->milliseconds = milliseconds;
    double end = VAT_AT(fades->ends, index) = start + milliseconds / 1000.0;
    fades->earliest_end = end < fades->earliest_end ? end : fades->earliest_end;
}

void vat_free_fade(vat_fades *fades, uint32_t index) {
    VAT_AT(fades->ends, index) = INFINITY;
    VAT_AT(fades->entries, index).slot = fades->first_free;
    fades->first_free = index + 1;
    if (--fades->count == 0)
        fades->used = fades->first_free = 0;
}

static void hand_on(const vat_fades *fades, uint32_t *batch, uint32_t count,
                    vat_fades_over_fn *over, void *argument) {
    for (uint32_t i = 0; i < count; i++)
        batch[i] = VAT_AT(fades->entries, batch[i]).slot;
    over(argument, batch, count);
}

// A scan of the ends costs less than a heap would, and only frames in which some fade ends pay it.
void vat_find_fades_over(vat_fades *fades, double now, vat_fades_over_fn *over, void *argument) {
    if (fades->count == 0 || now < fades->earliest_end)
        return;
    uint32_t batch[BATCH], count = 0;
    double earliest = INFINITY;
    for (uint32_t index = 0, used = fades->used; index < used; index++) {
        double end = VAT_AT(fades->ends, index);
        if (end > now) {
            earliest = end < earliest ? end : earliest;
            continue;
        }
        VAT_PREFETCH(&VAT_AT(fades->entries, index).slot);
        batch[count++] = index;
        if (count == BATCH) {
            hand_on(fades, batch, count, over, argument);
            count = 0;
        }
    }
    hand_on(fades, batch, count, over, argument);
    fades->earliest_end = earliest;
}
