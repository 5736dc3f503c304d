// Hit boxes: polygons that move with a 2D character and are never drawn. The format holds each as a
// mask that clips nothing.
#ifndef VAT_HIT_BOXES_H
#define VAT_HIT_BOXES_H

#include "query.h"

// vat_get_hit_box() and vat_pick_hit_box(), with the camera's frame step.
const vat_hit_box_info *vat_find_hit_box(vat_crowd *crowd, const vat_auto_step *step,
                                         vat_instance instance, int index);
vat_instance vat_pick_by_hit_box(vat_crowd *crowd, const vat_auto_step *step, const float point[2],
                                 const char **name);

#endif
