// What culling and LOD need to know of each instance besides its position, four instances at a
// time.
#ifndef VAT_BOUNDS_H
#define VAT_BOUNDS_H

#include "flipbooks.h"
#include "playback/query.h"

// An instance goes back to a finer detail only at this much above the size at which it left it.
#define VAT_LOD_HYSTERESIS 1.15f

enum {
    VAT_LANES = 4,
};

typedef struct vat_bounds_4 {
    // A box in the world, from the instance's position, around all that it can show.
    float centre[3][VAT_LANES], half[3][VAT_LANES];
    // The size by which a mesh becomes a flipbook, and the smaller one by which it stays one, so
    // that nothing flickers at the threshold. Both are infinite if it has no flipbook.
    float size[VAT_LANES], held_size[VAT_LANES];
} vat_bounds_4;

// A zeroed one has none yet.
typedef struct vat_bounds {
    VAT_COLUMN(vat_bounds_4) by_four_slots;
} vat_bounds;

// Works out those of the instances that changed, or with `all` of every one. False when out of
// memory.
bool vat_update_bounds(vat_bounds *bounds, const vat_crowd *crowd, const vat_flipbooks *flipbooks,
                       bool all);

// Works out one instance's, in room that vat_update_bounds() has made.
void vat_measure_bounds(vat_bounds *bounds, const vat_crowd *crowd, const vat_flipbooks *flipbooks,
                        uint32_t slot);

// The middle of an instance's box, in the world.
static inline void vat_centre_of(const vat_bounds *bounds, const vat_crowd *crowd, uint32_t slot,
                                 float centre[3]) {
    vat_position_of(crowd, slot, centre);
    for (int i = 0; i < 3; i++)
        centre[i] += VAT_AT(bounds->by_four_slots, slot / VAT_LANES).centre[i][slot % VAT_LANES];
}

#endif
