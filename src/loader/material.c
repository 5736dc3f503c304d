// The material of a 3D part in vat.mesh.json.
#include "loader.h"

static float read_number(vat_loader *loader, const cJSON *object, const char *key, double min,
                         double max, float fallback) {
    return vat_json_find(object, key) ? (float)vat_json_number(loader, object, key, min, max)
                                      : fallback;
}

static void read_numbers(vat_loader *loader, const cJSON *object, const char *key, size_t count,
                         double min, double max, float *numbers) {
    const cJSON *item =
        vat_json_find(object, key) ? vat_json_items(loader, object, key, count) : NULL;
    for (; item; item = item->next)
        *numbers++ = (float)vat_json_value(loader, item, key, min, max);
}

static void read_map(vat_loader *loader, const cJSON *part, vat_map_kind kind, vat_map *map) {
    static const vat_page_use uses[] = {VAT_PAGE_EMISSIVE, VAT_PAGE_NORMAL,
                                        VAT_PAGE_METALLIC_ROUGHNESS};
    if (!vat_json_find(part, vat_map_names[kind]))
        return;
    vat_asset *asset = loader->asset;
    const cJSON *object = vat_json_object(loader, part, vat_map_names[kind]);
    int page = vat_json_int(loader, object, "page", 0, asset->info.page_count - 1);
    map->page = page + 1;
    memcpy(map->transform, VAT_SAME_UVS, sizeof map->transform);
    read_numbers(loader, object, "transform", 6, -VAT_MAX_UV_TRANSFORM, VAT_MAX_UV_TRANSFORM,
                 map->transform);
    asset->pages[page].uses |= uses[kind];
}

void vat_read_material(vat_loader *loader, const cJSON *part, vat_material *material) {
    vat_asset_info *info = &loader->asset->info;
    *material = VAT_MATTE;
    read_numbers(loader, part, "emissive", 3, 0, VAT_MAX_EMISSIVE, material->emissive);
    material->metallic = read_number(loader, part, "metallic", 0, 1, material->metallic);
    material->roughness = read_number(loader, part, "roughness", 0, 1, material->roughness);
    material->normal_scale = read_number(loader, part, "normalScale", -VAT_MAX_NORMAL_SCALE,
                                         VAT_MAX_NORMAL_SCALE, material->normal_scale);
    for (vat_map_kind kind = 0; kind < VAT_MAP_KINDS; kind++)
        read_map(loader, part, kind, &material->maps[kind]);
    info->has_emissive |= vat_is_emissive(material);
    info->has_normal_maps |= material->maps[VAT_MAP_NORMAL].page != 0;
    info->has_metallic_roughness_maps |= material->maps[VAT_MAP_METALLIC_ROUGHNESS].page != 0;
    info->has_metal_or_gloss |= material->metallic > 0 || material->roughness < 1;
}
