// Cutting a 3D draw list into batches. The depth buffer keeps the order of what is opaque, so like
// instances are drawn together: the solid from near to far, and then those that blend. Last come
// the translucent triangles, for which the list has their instances a second time.
#ifndef VAT_BATCHES_3D_H
#define VAT_BATCHES_3D_H

#include "draw_list.h"

// The list has the instances that show, in the painter's order. False when out of memory.
bool vat_cut_batches_3d(vat_draw_list *list, const vat_list_source *source);

// Whether the opaque triangles of a model blend even for an instance whose tint is opaque.
static inline bool vat_model_always_blends(const vat_crowd *crowd, const vat_asset *asset) {
    return (crowd->desc.shading && !crowd->desc.opaque_shading) || asset->has_faded_parts ||
           (asset->has_absent_parts && crowd->desc.fades);
}

#endif
