// The levels of detail in vat.mesh.json. Their vertices and indices follow the full mesh's.
#include "loader.h"

#include <math.h>

// The next number of each of a level's arrays; NULL for an array that it lacks.
typedef struct level_arrays {
    const cJSON *index, *id, *uv, *color, *position, *normal, *bone, *weight;
} level_arrays;

static bool has_own_vertices(const vat_asset *asset, const vat_submesh *submesh) {
    return submesh->first_vertex >= (uint32_t)asset->info.vertex_count;
}

static void count_submesh(vat_loader *loader, const cJSON *place, vat_submesh *submesh) {
    vat_asset *asset = loader->asset;
    int vertices = vat_json_int_or(loader, place, "vertices", 0, VAT_MAX_VERTICES, 0);
    submesh->index_count =
        3 * (uint32_t)vat_json_int(loader, place, "triangles", 0, VAT_MAX_VERTICES);
    submesh->first_index = asset->index_total;
    if (vertices > 0) {
        submesh->first_vertex = asset->vertex_total;
        submesh->vertex_count = (uint32_t)vertices;
    }
    asset->vertex_total += (uint32_t)vertices;
    asset->index_total += submesh->index_count;
    vat_within(loader, asset->vertex_total, loader->limits.vertices, "vertices", "vertices");
    if (asset->vertex_total > VAT_MAX_VERTICES || asset->index_total / 3 > VAT_MAX_VERTICES)
        vat_refuse(loader, "has over %d vertices or triangles in its levels", VAT_MAX_VERTICES);
}

static void count_level(vat_loader *loader, const cJSON *object, vat_level *level) {
    vat_asset *asset = loader->asset;
    level->info.error = (float)vat_json_number(loader, object, "error", 0, VAT_JSON_REACH);
    if (!(level->info.error > level[-1].info.error))
        vat_refuse(loader, "the \"error\" of level %d must be above that of the level before",
                   (int)(level - asset->levels));
    level[-1].coarser_error = level->info.error;
    level->coarser_error = INFINITY;
    const cJSON *place = vat_json_items(loader, object, "places", asset->submesh_count);
    level->submeshes = vat_keep(loader, asset->submesh_count, sizeof *level->submeshes);
    for (uint32_t i = 0; i < asset->submesh_count && vat_loading(loader);
         i++, place = place->next) {
        vat_submesh *submesh = &level->submeshes[i];
        *submesh = asset->submeshes[i];
        count_submesh(loader, place, submesh);
        level->info.triangle_count += (int)(submesh->index_count / 3);
    }
    if (level->info.triangle_count == 0)
        vat_refuse(loader, "level %d has no triangles", (int)(level - asset->levels));
}

bool vat_count_levels(vat_loader *loader, const cJSON *root) {
    vat_asset *asset = loader->asset;
    vat_asset_info *info = &asset->info;
    asset->levels[0] =
        (vat_level){{0, info->vertex_count, info->triangle_count}, asset->submeshes, INFINITY};
    asset->vertex_total = (uint32_t)info->vertex_count;
    asset->index_total = 3 * (uint32_t)info->triangle_count;
    info->level_count = 1;
    if (!asset->kind.is_3d || !vat_json_find(root, "levels"))
        return true;
    int count;
    const cJSON *levels = vat_json_array(loader, root, "levels", &count), *object;
    if (count >= VAT_MAX_LEVELS)
        return vat_refuse(loader, "has %d \"levels\", and may have %d", count, VAT_MAX_LEVELS - 1);
    cJSON_ArrayForEach(object, levels) {
        count_level(loader, object, &asset->levels[info->level_count++]);
    }
    return vat_loading(loader);
}

static level_arrays find_arrays(vat_loader *loader, const cJSON *object, const vat_level *level) {
    const vat_asset *asset = loader->asset;
    size_t count = 0;
    for (uint32_t i = 0; i < asset->submesh_count; i++)
        if (has_own_vertices(asset, &level->submeshes[i]))
            count += level->submeshes[i].vertex_count;
    level_arrays next = {0};
    next.index = vat_json_items(loader, object, "indices", 3 * (size_t)level->info.triangle_count);
    if (count == 0)
        return next;
    next.uv = vat_json_items(loader, object, "uvs", 2 * count);
    if (vat_json_find(object, "colors"))
        next.color = vat_json_items(loader, object, "colors", 4 * count);
    if (!asset->kind.is_skinned) {
        next.id = vat_json_items(loader, object, "ids", count);
        return next;
    }
    next.position = vat_json_items(loader, object, "bindPositions", 3 * count);
    next.normal = vat_json_items(loader, object, "bindNormals", 3 * count);
    next.bone = vat_json_items(loader, object, "bones", 4 * count);
    next.weight = vat_json_items(loader, object, "weights", 4 * count);
    return next;
}

static void read_skinning(vat_loader *loader, level_arrays *next, const vat_part *part,
                          vat_vertex_3d *vertex) {
    for (int c = 0; c < 3; c++) {
        vertex->position[c] =
            (float)vat_next_value(loader, &next->position, "bindPositions", VAT_JSON_REACH);
        vertex->normal[c] = (int8_t)vat_next_value(loader, &next->normal, "bindNormals", INT8_MAX);
    }
    for (int c = 0; c < 4; c++) {
        vertex->bones[c] = (uint16_t)vat_next_bone(loader, &next->bone, part);
        vertex->weights[c] =
            (uint16_t)vat_next_whole(loader, &next->weight, "weights", 0, UINT16_MAX);
    }
}

// A vertex starts as a copy of the one that it follows, or in bone mode of the part's first.
static void read_vertex(vat_loader *loader, level_arrays *next, const vat_submesh *full,
                        size_t index) {
    vat_asset *asset = loader->asset;
    const vat_part *part = &asset->parts[full->part];
    uint32_t id = part->first_id;
    if (!asset->kind.is_skinned)
        id = vat_next_whole(loader, &next->id, "ids", id, id + part->vertex_count - 1);
    asset->level_ids[index - (size_t)asset->info.vertex_count] = id;
    vat_vertex_3d *vertex = &asset->vertices_3d[index];
    *vertex = asset->vertices_3d[full->first_vertex + (id - part->first_id)];
    for (size_t c = 0; c < 2; c++)
        asset->uvs[2 * index + c] = (float)vat_next_value(loader, &next->uv, "uvs", 1e6);
    for (int c = 0; c < 4; c++)
        vertex->color[c] =
            next->color ? (uint8_t)vat_next_whole(loader, &next->color, "colors", 0, 255) : 255;
    if (asset->kind.is_skinned)
        read_skinning(loader, next, part, vertex);
}

static void read_level(vat_loader *loader, const cJSON *object, const vat_level *level) {
    vat_asset *asset = loader->asset;
    level_arrays next = find_arrays(loader, object, level);
    for (uint32_t i = 0; i < asset->submesh_count; i++) {
        const vat_submesh *submesh = &level->submeshes[i];
        uint32_t own = has_own_vertices(asset, submesh) ? submesh->vertex_count : 0;
        for (uint32_t v = 0; v < own && vat_loading(loader); v++)
            read_vertex(loader, &next, &asset->submeshes[i], submesh->first_vertex + v);
        for (uint32_t c = 0; c < submesh->index_count && vat_loading(loader); c++)
            asset->indices[submesh->first_index + c] =
                vat_next_whole(loader, &next.index, "indices", 0, submesh->vertex_count - 1);
    }
}

// Counts what the level's triangles use. `marks` has a byte for each vertex and then for each bone,
// which becomes `mark` once that is counted.
static void count_used(const vat_asset *asset, vat_level *level, uint8_t *marks, uint8_t mark) {
    vat_level_info *info = &level->info;
    uint8_t *bone_marks = marks + asset->vertex_total;
    info->vertex_count = 0;
    for (uint32_t i = 0; i < asset->submesh_count; i++) {
        const vat_submesh *submesh = &level->submeshes[i];
        for (uint32_t corner = 0; corner < submesh->index_count; corner++) {
            uint32_t index = submesh->first_vertex + asset->indices[submesh->first_index + corner];
            const vat_vertex_3d *vertex = &asset->vertices_3d[index];
            info->vertex_count += marks[index] != mark;
            marks[index] = mark;
            for (int c = 0; c < 4; c++) {
                if (vertex->weights[c] == 0)
                    continue;
                info->bone_count += bone_marks[vertex->bones[c]] != mark;
                bone_marks[vertex->bones[c]] = mark;
                info->influence_count = c < info->influence_count ? info->influence_count : c + 1;
            }
        }
    }
}

bool vat_read_levels(vat_loader *loader, const cJSON *root) {
    vat_asset *asset = loader->asset;
    asset->level_ids = vat_keep(loader, asset->vertex_total - (uint32_t)asset->info.vertex_count,
                                sizeof *asset->level_ids);
    uint32_t bones = asset->kind.is_skinned ? asset->bone_count : asset->skeleton.bone_count;
    uint8_t *marks = vat_keep(loader, asset->vertex_total + bones, 1);
    const cJSON *object = asset->info.level_count > 1 ? vat_json_find(root, "levels")->child : NULL;
    for (int i = 1; object && vat_loading(loader); i++, object = object->next)
        read_level(loader, object, &asset->levels[i]);
    for (int i = 0; i < asset->info.level_count && vat_loading(loader); i++)
        count_used(asset, &asset->levels[i], marks, (uint8_t)(i + 1));
    return vat_loading(loader);
}
