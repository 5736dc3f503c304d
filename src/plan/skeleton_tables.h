// A model's skeleton as the shaders read it. palette_layout.h has the layout.
#ifndef VAT_SKELETON_TABLES_H
#define VAT_SKELETON_TABLES_H

#include "gpu_model.h"
#include "palette_layout.h"

// How many entries a palette of the asset has; 0 if it never needs one.
static inline uint32_t vat_palette_bones(const vat_asset *asset) {
    return asset->kind.is_skinned ? asset->bone_count : asset->skeleton.bone_count;
}

static inline uint32_t vat_first_bone(const vat_asset *asset) {
    return asset->kind.is_3d ? asset->part_count : 0;
}

size_t vat_skeleton_texels(const vat_asset *asset);

typedef struct vat_skeleton_addresses {
    uint32_t tracks, layering;
} vat_skeleton_addresses;

// In these, `address` is where the skeleton's tables start.
vat_skeleton_addresses vat_find_skeleton_addresses(const vat_asset *asset, uint32_t address);
void vat_write_skeleton(const vat_gpu_model *model, uint32_t address, void *texels);
void vat_point_to_skeleton(const vat_asset *asset, uint32_t address, uint32_t clip_skin,
                           vat_gpu_clip_skin *header);

#endif
