// Goals and set bones, as the game gives them.
#ifndef VAT_LIVE_POSES_H
#define VAT_LIVE_POSES_H

#include "mix_states.h"

// Whether each of a goal's bones is `bone` or above it, and under the one before.
bool vat_is_chain(const vat_asset *asset, const vat_goal *goal);

// One for each of the asset's joints, none of them set; NULL when out of memory. They go with
// vat_give_set_bones() to a live pose that has none.
vat_set_bone *vat_allocate_set_bones(const vat_crowd *crowd, const vat_asset *asset);
void vat_give_set_bones(vat_crowd *crowd, vat_live_pose *live, const vat_asset *asset,
                        vat_set_bone *bones);

#endif
