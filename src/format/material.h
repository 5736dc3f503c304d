// What a 3D part's material has besides its base colour.
#ifndef VAT_MATERIAL_H
#define VAT_MATERIAL_H

#include <vat/vat.h>

#define VAT_MAX_EMISSIVE 1e6f
#define VAT_MAX_NORMAL_SCALE 1e3f
#define VAT_MAX_UV_TRANSFORM 1e15f

typedef enum vat_map_kind {
    VAT_MAP_EMISSIVE,
    VAT_MAP_NORMAL,
    VAT_MAP_METALLIC_ROUGHNESS,
    VAT_MAP_KINDS,
} vat_map_kind;

// The key of each in vat.mesh.json.
extern const char *const vat_map_names[];

typedef struct vat_map {
    int page; // plus 1; 0 for none
    // From the part's UVs to the map's: where the u axis goes, the v axis, and the origin.
    float transform[6];
} vat_map;

typedef struct vat_material {
    float emissive[3]; // linear
    float metallic, roughness, normal_scale;
    vat_map maps[VAT_MAP_KINDS];
} vat_material;

#define VAT_MATTE ((vat_material){.roughness = 1, .normal_scale = 1})
#define VAT_SAME_UVS ((const float[6]){1, 0, 0, 1, 0, 0})

static inline bool vat_has_same_uvs(const float transform[6]) {
    bool same = true;
    for (int i = 0; i < 6; i++)
        same &= transform[i] == VAT_SAME_UVS[i];
    return same;
}

static inline bool vat_is_emissive(const vat_material *material) {
    return material->emissive[0] > 0 || material->emissive[1] > 0 || material->emissive[2] > 0;
}

#endif
