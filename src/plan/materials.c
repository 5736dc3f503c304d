#include "materials.h"

enum {
    EXTRAS_TEXELS = sizeof(vat_gpu_extras) / VAT_TEXEL_BYTES,
};

_Static_assert(sizeof((vat_gpu_extras){0}.maps) == VAT_MAP_KINDS * sizeof(vat_gpu_map),
               "the extras have each kind of map");

static bool has_extras(const vat_asset *asset) {
    const vat_asset_info *info = &asset->info;
    return info->has_emissive || info->has_normal_maps || info->has_metallic_roughness_maps;
}

size_t vat_part_texels(const vat_asset *asset) {
    return (size_t)asset->part_count * (has_extras(asset) ? 1 + EXTRAS_TEXELS : 1);
}

static uint32_t to_fraction(float share) {
    return (uint32_t)(share * UINT16_MAX + 0.5f);
}

static uint32_t encode_maps(const vat_gpu_model *model, const vat_material *material) {
    uint32_t word = 0;
    for (int kind = 0; kind < VAT_MAP_KINDS; kind++) {
        const vat_map *map = &material->maps[kind];
        if (!map->page)
            continue;
        uint32_t byte = (model->pages[map->page - 1].texture_index + 1) |
                        (vat_has_same_uvs(map->transform) ? 0 : VAT_PART_MAP_MOVED);
        word |= byte << 8 * kind;
    }
    return word;
}

static vat_gpu_extras encode_extras(const vat_material *material) {
    vat_gpu_extras extras = {.normal_scale = material->normal_scale};
    memcpy(extras.emissive, material->emissive, sizeof extras.emissive);
    for (int kind = 0; kind < VAT_MAP_KINDS; kind++)
        memcpy(extras.maps[kind].transform, material->maps[kind].transform,
               sizeof extras.maps[kind].transform);
    return extras;
}

void vat_write_materials(const vat_gpu_model *model, void *texels) {
    const vat_asset *asset = model->asset;
    size_t count = vat_part_texels(asset);
    vat_gpu_extras *extras = texels;
    vat_gpu_material *end = (vat_gpu_material *)texels + count;
    for (uint32_t part = 0; part < asset->part_count; part++) {
        const vat_material *material = &asset->parts[part].material;
        vat_gpu_material *encoded = end - 1 - part;
        *encoded = (vat_gpu_material){.finish = to_fraction(material->metallic) |
                                                to_fraction(material->roughness) << 16,
                                      .group = vat_encode_group(asset, part)};
        if (!has_extras(asset))
            continue;
        encoded->maps = encode_maps(model, material);
        encoded->extras = model->tables - (uint32_t)count + part * EXTRAS_TEXELS;
        extras[part] = encode_extras(material);
    }
}

vat_variant vat_material_switches(const vat_asset *asset, const vat_crowd_desc *desc) {
    const vat_asset_info *info = &asset->info;
    bool shows_metal = desc->highlights || desc->shading;
    return (info->has_emissive ? VAT_SWITCH(EMISSIVE) : 0) |
           (info->has_normal_maps ? VAT_SWITCH(NORMAL_MAPS) : 0) |
           (info->has_metallic_roughness_maps && shows_metal ? VAT_SWITCH(METAL_MAPS) : 0);
}
