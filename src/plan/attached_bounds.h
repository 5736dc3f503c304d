// The bounds of attached instances. Culling adds an instance's own position to its box, so an
// attached one's box makes up the difference from its root's, and the same code culls both kinds.
#ifndef VAT_ATTACHED_BOUNDS_H
#define VAT_ATTACHED_BOUNDS_H

#include "bounds.h"

typedef struct vat_attached_box {
    float centre[3];   // from its root's position
    float position[3]; // its own, that this was worked out for
} vat_attached_box;

typedef VAT_COLUMN(vat_attached_box) vat_attached_boxes;

// Call after vat_update_bounds(), with the same `all`. False when out of memory.
bool vat_update_attached_bounds(vat_attached_boxes *boxes, vat_bounds *bounds,
                                const vat_crowd *crowd, const vat_flipbooks *flipbooks, bool all);

#endif
