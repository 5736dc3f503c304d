#include "levels.h"

#include "base/geometry.h"
#include "skeleton_tables.h"

// Filling one bone of a palette takes about as long as it then saves on this many of a vertex's
// influences, as measured on an H200.
enum {
    INFLUENCES_PER_BONE = 60,
};

float vat_pixel_size_at(const vat_detail_rules *rules, const vat_crowd *crowd, uint32_t slot) {
    const float *m = rules->camera.view_projection;
    float centre[3];
    vat_centre_of(rules->bounds, crowd, slot, centre);
    float w = m[3] * centre[0] + m[7] * centre[1] + m[11] * centre[2] + m[15];
    return vat_max(w, 0) / vat_max(rules->camera.pixels_per_unit * rules->scale, 1e-20f);
}

int vat_choose_level(const vat_asset *asset, float allowed, int previous) {
    int last = asset->info.level_count - 1, level = previous < last ? previous : last;
    while (level > 0 && !(asset->levels[level].info.error <= VAT_LOD_HYSTERESIS * allowed))
        level--;
    while (level < last && asset->levels[level + 1].info.error <= allowed)
        level++;
    return level;
}

bool vat_level_spares_palette(const vat_asset *asset, int level) {
    const vat_level_info *info = &asset->levels[level].info;
    int influences = asset->kind.is_skinned ? info->influence_count : 1;
    return level > 0 && (int64_t)info->vertex_count * influences <=
                            (int64_t)INFLUENCES_PER_BONE * vat_palette_bones(asset);
}
