// LOD in 3D: the level at which one camera sees an instance.
#ifndef VAT_LEVELS_H
#define VAT_LEVELS_H

#include "detail.h"

// The world's units that one pixel covers at an instance, as far as LOD counts them. It is 0 for
// one that is level with the camera or behind it. The rules must have bounds.
float vat_pixel_size_at(const vat_detail_rules *rules, const vat_crowd *crowd, uint32_t slot);

// The coarsest level whose error is at most `allowed`, in the model's units. An instance keeps
// its `previous` level until that errs by a little more, so nothing flickers at a threshold.
int vat_choose_level(const vat_asset *asset, float allowed, int previous);

// Whether a level has so few vertices that they cost less to pose one by one, from the data that
// all instances share, than a palette would.
bool vat_level_spares_palette(const vat_asset *asset, int level);

#endif
