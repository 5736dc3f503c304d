// At most one timer for each instance, in a heap, so that a frame costs what falls due in it,
// whatever the size of the crowd. Of two timers at one instant, the older instance's comes first.
#ifndef VAT_TIMERS_H
#define VAT_TIMERS_H

#include "instances.h"

typedef struct vat_timer {
    double due;
    uint32_t slot;
} vat_timer;

typedef struct vat_timers {
    VAT_COLUMN(vat_timer) heap;
    VAT_COLUMN(uint32_t) positions; // by slot: its timer's index in the heap, plus 1; or 0
    uint32_t count;
} vat_timers;

bool vat_reserve_timers(const vat_allocator *allocator, vat_timers *timers, uint32_t capacity);
void vat_release_timers(const vat_allocator *allocator, vat_timers *timers);
size_t vat_timers_bytes(const vat_timers *timers);

// A `due` of infinity cancels the timer.
void vat_set_timer(vat_timers *timers, const vat_instances *instances, uint32_t slot, double due);
void vat_cancel_all_timers(vat_timers *timers);

// The earliest timer, if it is due by `now`; otherwise NULL.
static inline const vat_timer *vat_due_timer(const vat_timers *timers, double now) {
    return timers->count > 0 && timers->heap.blocks[0]->due <= now ? timers->heap.blocks[0] : NULL;
}

#endif
