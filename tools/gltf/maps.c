// A material beyond its base colour: emissive, metallic and roughness, and the maps of those and of
// normals. A vertex has one UV, so each map is found from it by a transform.
#include "model.h"

#include <stdio.h>
#include <string.h>

#define MAX_EMISSIVE 1e6F // the recorder's
#define MAX_NORMAL_SCALE 1e3F

static const char *const map_names[] = {"colour", "emissive", "normal", "metallic-roughness"};

static bool is_vrm(const gltf_document *document) {
    for (size_t i = 0; i < document->used.count; i++)
        if (strncmp(document->used.items[i].name, "VRM", 3) == 0)
            return true;
    return false;
}

// glTF's unlit materials give off nothing. VRM's toon materials fall back on those, and do.
static bool glows(const gltf_model *model, const gltf_material *material) {
    const float *color = material->emissive;
    return (color[0] > 0 || color[1] > 0 || color[2] > 0) &&
           (!material->unlit || is_vrm(model->document));
}

bool gltf_wants_map(const gltf_model *model, const gltf_material *material, gltf_map_kind kind) {
    if (material->maps[kind].texture == -1)
        return false;
    if (kind == GLTF_MAP_COLOR || kind == GLTF_MAP_EMISSIVE)
        return kind == GLTF_MAP_COLOR || glows(model, material);
    return !material->unlit && !model->request->no_maps &&
           (kind != GLTF_MAP_NORMAL || material->normal_scale != 0);
}

void gltf_uv_transform(const gltf_map *map, float transform[6]) {
    float cosine = cosf(map->uv_rotation), sine = sinf(map->uv_rotation);
    const float *scale = map->uv_scale;
    const float result[] = {cosine * scale[0], -sine * scale[0],  sine * scale[1],
                            cosine * scale[1], map->uv_offset[0], map->uv_offset[1]};
    memcpy(transform, result, sizeof result);
}

static int find_uvs(const gltf_primitive *primitive, const gltf_map *map) {
    char name[32];
    snprintf(name, sizeof name, "TEXCOORD_%d", map->uv_set);
    return gltf_find_attribute(primitive->attributes, name);
}

// Exporters often write a second set that only repeats the first.
static bool same_uvs(gltf_model *model, const model_part *part, int a, int b) {
    if (a == b || a == -1 || b == -1)
        return a == b;
    const float *first = gltf_read_attribute(model, part, a, 2);
    const float *second = gltf_read_attribute(model, part, b, 2);
    bool same = first && second;
    for (size_t i = 0; same && i < 2 * part->vertex_count; i++)
        same = first[i] == second[i];
    return same;
}

// Finds the transform from the UVs of `leader` to those of `map`, which stays NULL if they are the
// same. False if the leader's have been flattened.
static bool relate_uvs(gltf_context *context, const gltf_map *leader, const gltf_map *map,
                       const float **result) {
    float from[6], to[6];
    gltf_uv_transform(leader, from);
    gltf_uv_transform(map, to);
    bool same = true;
    for (int i = 0; i < 6; i++)
        same &= from[i] == to[i];
    float determinant = from[0] * from[3] - from[1] * from[2];
    float *t = same || !isnormal(determinant) ? NULL : gltf_allocate(context, 6, sizeof *t);
    for (int axis = 0; t && axis < 2; axis++) {
        t[axis] = (to[axis] * from[3] - to[2 + axis] * from[1]) / determinant;
        t[2 + axis] = (to[2 + axis] * from[0] - to[axis] * from[2]) / determinant;
        t[4 + axis] = to[4 + axis] - t[axis] * from[4] - t[2 + axis] * from[5];
    }
    *result = t;
    return same || t;
}

typedef struct map_reader {
    gltf_model *model;
    const gltf_primitive *primitive;
    const gltf_material *material;
    model_part *part;
    const char *user;
    const gltf_map *leader; // whose UVs the part has, or NULL while it has none
} map_reader;

// False if the material names a map that is left out.
static bool read_map(map_reader *reader, gltf_map_kind kind, vat_map_desc *desc) {
    gltf_model *model = reader->model;
    const gltf_map *map = &reader->material->maps[kind];
    if (!gltf_wants_map(model, reader->material, kind))
        return map->texture == -1;
    const gltf_map *leader = reader->leader ? reader->leader : map;
    if (!same_uvs(model, reader->part, find_uvs(reader->primitive, leader),
                  find_uvs(reader->primitive, map)) ||
        !relate_uvs(model->context, leader, map, &desc->transform)) {
        gltf_warn(model->context,
                  "the %s map of %s is left out, because it has UVs of its own; give all of a "
                  "material's textures the same",
                  map_names[kind], reader->user);
        return false;
    }
    desc->page = gltf_find_map_page(model, reader->user, map->texture) + 1;
    if (desc->page && !reader->leader && gltf_read_uvs(model, reader->primitive, map, reader->part))
        reader->leader = map;
    return desc->page != 0;
}

// Factors are usually 1 where there is a map, so without their map they are left out too.
bool gltf_read_maps(gltf_model *model, const gltf_primitive *primitive,
                    const gltf_material *material, const char *user, model_part *part) {
    const gltf_map *color = part->page == -1 ? NULL : &material->maps[GLTF_MAP_COLOR];
    map_reader reader = {model, primitive, material, part, user, color};
    vat_material_desc *desc = &part->material;
    if (glows(model, material) && read_map(&reader, GLTF_MAP_EMISSIVE, &desc->emissive_map))
        for (int i = 0; i < 3; i++)
            desc->emissive[i] = fminf(fmaxf(material->emissive[i], 0), MAX_EMISSIVE);
    if (read_map(&reader, GLTF_MAP_NORMAL, &desc->normal_map))
        desc->normal_scale =
            fminf(fmaxf(material->normal_scale, -MAX_NORMAL_SCALE), MAX_NORMAL_SCALE);
    if (read_map(&reader, GLTF_MAP_METAL, &desc->metallic_roughness_map)) {
        desc->metallic = fminf(fmaxf(material->metallic, 0), 1);
        desc->smoothness = 1 - fminf(fmaxf(material->roughness, 0), 1);
    }
    if (material->occlusion_map && !material->unlit)
        gltf_warn(model->context, "occlusion maps are ignored");
    if (material->gloss_map && !material->unlit)
        gltf_warn(model->context, "specular-glossiness maps are ignored");
    return model->context->error.code == VAT_OK;
}

vat_material_desc gltf_recorded_material(const model_part *part, const int *pages) {
    vat_material_desc desc = part->material;
    vat_map_desc *maps[] = {&desc.emissive_map, &desc.normal_map, &desc.metallic_roughness_map};
    for (size_t i = 0; i < sizeof maps / sizeof(void *); i++)
        maps[i]->page = maps[i]->page ? pages[maps[i]->page - 1] : 0;
    return desc;
}
