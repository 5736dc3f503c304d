// The crossfades that are under way. Each keeps its index until it ends.
#ifndef VAT_FADES_H
#define VAT_FADES_H

#include "base/column.h"
#include "cursor.h"

#include <float.h>

typedef struct vat_fade {
    vat_cursor cursor; // of the clip that is fading out
    double start;
    uint32_t milliseconds;
    uint32_t slot; // of its instance; in a free entry, the next free index plus 1
    // Its index among the held poses, plus 1; or 0. That pose then takes the cursor's place in all
    // but a flipbook.
    uint32_t held;
} vat_fade;

typedef struct vat_fades {
    VAT_COLUMN(vat_fade) entries;
    VAT_COLUMN(double) ends; // when each is over; infinity in a free entry
    uint32_t count;          // under way
    uint32_t used;           // no index from here up is in use
    uint32_t first_free;     // plus 1; 0 if there is none below `used`
    double earliest_end;     // none is over before this
} vat_fades;

bool vat_reserve_fades(const vat_allocator *allocator, vat_fades *fades, uint32_t capacity);
void vat_release_fades(const vat_allocator *allocator, vat_fades *fades);
size_t vat_fades_bytes(const vat_fades *fades);

// The index of a new entry, to be given to vat_time_fade() next. There must be room.
uint32_t vat_claim_fade(vat_fades *fades, uint32_t slot);
void vat_time_fade(vat_fades *fades, uint32_t index, double start, uint32_t milliseconds);
void vat_free_fade(vat_fades *fades, uint32_t index);

static inline bool vat_fade_is_live(const vat_fades *fades, uint32_t index) {
    return VAT_AT(fades->ends, index) <= DBL_MAX;
}

static inline float vat_fade_progress(double start, uint32_t milliseconds, double now) {
    double weight = (now - start) * 1000 / milliseconds;
    return weight < 0 ? 0 : weight < 1 ? (float)weight : 1;
}

// The weight of the new clip against the one that fades out.
static inline float vat_fade_weight(const vat_fade *fade, double now) {
    return vat_fade_progress(fade->start, fade->milliseconds, now);
}

// Takes the slots of some instances whose fades are over. It must free those fades.
typedef void vat_fades_over_fn(void *argument, const uint32_t *slots, uint32_t count);

// Hands on all the fades that are over, a batch at a time, so that their memory can be prefetched.
void vat_find_fades_over(vat_fades *fades, double now, vat_fades_over_fn *over, void *argument);

#endif
