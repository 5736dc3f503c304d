// A 3D part's material: from its description to the keys of vat.mesh.json.
#include "material.h"

enum {
    FLAT_SLACK = 2, // by which a normal map's x and y may miss 127.5 and still bend nothing
};

static const vat_map_desc *map_of(const vat_material_desc *desc, vat_map_kind kind) {
    return kind == VAT_MAP_EMISSIVE ? &desc->emissive_map
           : kind == VAT_MAP_NORMAL ? &desc->normal_map
                                    : &desc->metallic_roughness_map;
}

static bool all_between(const float *values, int count, float min, float max) {
    for (int i = 0; values && i < count; i++)
        if (!(values[i] >= min && values[i] <= max))
            return false;
    return true;
}

static void measure_page(vat_page *page) {
    if (page->is_measured)
        return;
    page->is_measured = true;
    memset(page->least, UINT8_MAX, sizeof page->least);
    for (size_t i = 0; i < 4 * (size_t)page->width * (size_t)page->height; i++) {
        uint8_t value = page->pixels[i], *least = &page->least[i % 4], *most = &page->most[i % 4];
        *least = value < *least ? value : *least;
        *most = value > *most ? value : *most;
    }
}

static void move_uv(const float transform[6], const float *uv, float *moved) {
    for (int axis = 0; axis < 2; axis++)
        moved[axis] = transform[axis] * uv[0] + transform[2 + axis] * uv[1] + transform[4 + axis];
}

static const char *find_map_fault(vat_recorder *recorder, const vat_part_desc *part,
                                  const vat_map_desc *map) {
    if (map->page < 0 || (size_t)map->page > recorder->pages.count)
        return "a map's page is unknown";
    if (!part->uvs)
        return "it has a map but no UVs";
    if (!all_between(map->transform, 6, -VAT_MAX_UV, VAT_MAX_UV))
        return "a map's transform has a value that is not a number, or is past 10,000";
    for (size_t v = 0; v < (size_t)part->vertex_count; v++) {
        float uv[2];
        move_uv(map->transform ? map->transform : VAT_SAME_UVS, part->uvs + 2 * v, uv);
        if (!all_between(uv, 2, -VAT_MAX_UV, VAT_MAX_UV))
            return "a map's UV is past 10,000";
    }
    measure_page(&recorder->pages.items[map->page - 1]);
    if (recorder->pages.items[map->page - 1].least[3] < UINT8_MAX)
        return "a map's page has alpha; add it with vat_page_desc.opaque";
    return NULL;
}

const char *vat_find_material_fault(vat_recorder *recorder, const vat_part_desc *part) {
    const vat_material_desc *desc = part->material;
    if (!desc)
        return NULL;
    if (!recorder->kind.is_3d)
        return "materials are for 3D";
    if (!all_between(desc->emissive, 3, 0, VAT_MAX_EMISSIVE))
        return "its emissive colour must be from 0 to 1e6";
    if (!all_between((float[]){desc->metallic, desc->smoothness}, 2, 0, 1))
        return "its metallic and smoothness must be from 0 to 1";
    if (!all_between(&desc->normal_scale, 1, -VAT_MAX_NORMAL_SCALE, VAT_MAX_NORMAL_SCALE))
        return "its normal scale is not a number, or is past 1,000";
    const char *fault = NULL;
    for (vat_map_kind kind = 0; !fault && kind < VAT_MAP_KINDS; kind++)
        fault =
            map_of(desc, kind)->page ? find_map_fault(recorder, part, map_of(desc, kind)) : NULL;
    return fault;
}

static float decode_srgb(uint8_t byte) {
    float value = (float)byte / UINT8_MAX;
    return value <= 0.04045f ? value / 12.92f : powf((value + 0.055f) / 1.055f, 2.4f);
}

// Exporters often fill a slot with an image of one colour. That goes into the factors instead.
// Returns whether the map then changes nothing.
static bool fold_map(const vat_page *page, vat_map_kind kind, vat_material *material) {
    const uint8_t *least = page->least, *most = page->most;
    if (kind == VAT_MAP_NORMAL)
        return least[0] >= 128 - FLAT_SLACK && least[1] >= 128 - FLAT_SLACK &&
               most[0] <= 127 + FLAT_SLACK && most[1] <= 127 + FLAT_SLACK;
    bool is_even = least[1] == most[1] && least[2] == most[2];
    if (kind == VAT_MAP_METALLIC_ROUGHNESS) {
        material->roughness *= is_even ? (float)most[1] / UINT8_MAX : 1;
        material->metallic *= is_even ? (float)most[2] / UINT8_MAX : 1;
        return is_even;
    }
    is_even &= least[0] == most[0];
    for (int i = 0; is_even && i < 3; i++)
        material->emissive[i] *= most[i] == UINT8_MAX ? 1 : decode_srgb(most[i]);
    return is_even || !vat_is_emissive(material);
}

static void keep_map(vat_recorder *recorder, const vat_part_desc *part, vat_map_kind kind,
                     vat_channel *channel) {
    const vat_map_desc *desc = map_of(part->material, kind);
    if (!desc->page || (part->unlit && kind != VAT_MAP_EMISSIVE) ||
        fold_map(&recorder->pages.items[desc->page - 1], kind, &channel->material))
        return;
    vat_map *map = &channel->material.maps[kind];
    map->page = desc->page;
    memcpy(map->transform, desc->transform ? desc->transform : VAT_SAME_UVS, sizeof map->transform);
}

void vat_keep_material(vat_recorder *recorder, const vat_part_desc *part, vat_channel *channel) {
    const vat_material_desc *desc = part->material;
    vat_material *material = &channel->material;
    *material = VAT_MATTE;
    if (!desc)
        return;
    memcpy(material->emissive, desc->emissive, sizeof material->emissive);
    material->metallic = part->unlit ? 0 : desc->metallic;
    material->roughness = part->unlit ? 1 : 1 - desc->smoothness;
    for (vat_map_kind kind = 0; kind < VAT_MAP_KINDS; kind++)
        keep_map(recorder, part, kind, channel);
    if (material->maps[VAT_MAP_NORMAL].page && desc->normal_scale != 0)
        material->normal_scale = desc->normal_scale;
}

static void put_map(vat_text *text, vat_map_kind kind, const vat_map *map) {
    const float *t = map->transform;
    vat_put(text, ", %q: {\"page\": %d", vat_map_names[kind], map->page - 1);
    if (!vat_has_same_uvs(t))
        vat_put(text, ", \"transform\": [%f, %f, %f, %f, %f, %f]", t[0], t[1], t[2], t[3], t[4],
                t[5]);
    vat_put(text, "}");
}

void vat_put_material(vat_text *text, const vat_output_channel *output) {
    const vat_material *material = &output->channel->material;
    const float *emissive = material->emissive;
    if (vat_is_emissive(material))
        vat_put(text, ", \"emissive\": [%f, %f, %f]", emissive[0], emissive[1], emissive[2]);
    if (material->metallic > 0)
        vat_put(text, ", \"metallic\": %f", material->metallic);
    if (material->roughness < 1)
        vat_put(text, ", \"roughness\": %f", material->roughness);
    if (material->normal_scale != 1)
        vat_put(text, ", \"normalScale\": %f", material->normal_scale);
    for (vat_map_kind kind = 0; kind < VAT_MAP_KINDS; kind++)
        if (output->maps[kind].page)
            put_map(text, kind, &output->maps[kind]);
}
