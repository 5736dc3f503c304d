// Which instance shows along a ray.
#ifndef VAT_PICK_H
#define VAT_PICK_H

#include "query.h"

// The points at origin + t * direction, for t from `near_t` to `far_t`.
typedef struct vat_ray {
    float origin[3], direction[3];
    float near_t, far_t;
} vat_ray;

// Zero for none. `distance`, which may be NULL, gets the t of the hit.
vat_instance vat_pick_instance(vat_crowd *crowd, const vat_auto_step *step, vat_ray ray,
                               float *distance);

#endif
