// The rules of LOD in 3D.
#ifndef VAT_LEVELS_H
#define VAT_LEVELS_H

#include "bounds.h"
#include "skeleton_tables.h"

// Filling one bone of a palette takes about as long as it then saves on this many of a vertex's
// influences, as measured on an H200.
enum {
    VAT_INFLUENCES_PER_BONE = 60,
};

// The coarsest level whose error is at most `allowed`, in the model's units. An instance keeps
// its `previous` level until that errs by a little more, so nothing flickers at a threshold.
static inline int vat_choose_level(const vat_asset *asset, float allowed, int previous) {
    int last = asset->info.level_count - 1, level = previous < last ? previous : last;
    // Neighbours' levels differ at random, so each loop first asks what is nearly always false.
    while (asset->levels[level].info.error > VAT_LOD_HYSTERESIS * allowed && level > 0)
        level--;
    while (asset->levels[level].coarser_error <= allowed && level < last)
        level++;
    return level;
}

// Whether a level has so few vertices that they cost less to pose one by one, from the data that
// all instances share, than a palette would.
//
// Without a palette, a mixed instance shows its base's strongest clip alone. That will do only
// where it is as small as a flipbook, and never for a ragdoll.
static inline bool vat_level_spares_palette(const vat_crowd *crowd, const vat_asset *asset,
                                            int level) {
    const vat_level_info *info = &asset->levels[level].info;
    if (vat_some_are_mixed(crowd) &&
        (crowd->mixer->set_bone_bytes > 0 ||
         info->error * crowd->desc.lod_pixels < vat_longest_side(&asset->clips->info.bounds)))
        return false;
    int64_t influences = asset->kind.is_skinned ? info->influence_count : 1;
    return level > 0 && info->vertex_count * influences <=
                            (int64_t)VAT_INFLUENCES_PER_BONE * vat_palette_bones(asset);
}

#endif
