// vat.mesh.json: the parts, and the static mesh that repeats each at every place it can take.
#include "loader.h"

#include <limits.h>
#include <math.h>

static void read_part(vat_loader *loader, const cJSON *object, vat_part *part) {
    vat_asset *asset = loader->asset;
    part->name = vat_json_text_or(loader, object, "name", "");
    part->is_mask = vat_json_flag(loader, object, "mask");
    part->slot = part->is_mask ? "" : vat_json_text_or(loader, object, "slot", "");
    part->bone = -1;
    if (part->is_mask) {
        if (asset->kind.is_3d || loader->layout.split || part != asset->parts + asset->mask_count ||
            ++asset->mask_count > VAT_MAX_MASKS)
            vat_refuse(loader, "mask \"%s\": up to %d masks lead the parts, in packed 2D only",
                       part->name, VAT_MAX_MASKS);
        part->vertex_count =
            (uint32_t)vat_json_int(loader, object, "vertexCount", 3, VAT_MAX_MASK_VERTICES);
        part->inverse = vat_json_flag(loader, object, "inverse");
        part->is_hit_box = vat_json_flag(loader, object, "hitBox");
        asset->info.hit_box_count += part->is_hit_box;
        if (asset->skeleton.joint_count > 0)
            part->bone =
                vat_json_int_or(loader, object, "bone", 0, (int)asset->skeleton.bone_count - 1, -1);
        return;
    }
    part->vertex_count = (uint32_t)vat_json_int(loader, object, "vertexCount", 1, VAT_MAX_VERTICES);
    part->page = vat_json_int_or(loader, object, "page", 0, asset->info.page_count - 1, 0);
    asset->pages[part->page].uses |= VAT_PAGE_COLOR;
    if (!asset->kind.is_3d) {
        part->blend = (vat_blend)vat_json_choice(loader, object, "blend", vat_blend_names, 0);
        asset->has_dual_blend |= part->blend >= VAT_BLEND_MULTIPLY;
        return;
    }
    part->translucent = vat_json_flag(loader, object, "translucent");
    part->double_sided = vat_json_flag(loader, object, "doubleSided");
    part->unlit = vat_json_flag(loader, object, "unlit");
    part->cutoff = vat_json_float_or(loader, object, "cutoff", 0);
    vat_read_material(loader, object, &part->material);
}

static void group_slots(vat_part *parts, uint32_t count) {
    for (uint32_t first = 0, end; first < count; first = end) {
        end = first + 1;
        while (end < count && *parts[first].slot && strcmp(parts[end].slot, parts[first].slot) == 0)
            end++;
        for (uint32_t i = first; i < end; i++) {
            parts[i].slot_first = first;
            parts[i].slot_size = end - first;
        }
    }
}

static bool is_sprite(const vat_asset *asset) {
    for (const vat_part *part = asset->parts; part < asset->parts + asset->part_count; part++)
        if (!part->is_hit_box && (!*part->slot || part->vertex_count != 4 ||
                                  part->slot_size != asset->part_count - asset->mask_count))
            return false;
    return !asset->kind.is_3d;
}

static void list_slots_and_hit_boxes(vat_loader *loader) {
    vat_asset *asset = loader->asset;
    const char **boxes = vat_keep(loader, (int)asset->mask_count + 1, sizeof *boxes);
    const char **slots = vat_keep(loader, (int)asset->part_count + 1, sizeof *slots);
    asset->info.hit_box_names = boxes;
    asset->info.slot_names = slots;
    for (uint32_t i = 0; boxes && slots && i < asset->part_count; i++) {
        const vat_part *part = &asset->parts[i];
        if (part->is_hit_box && i < asset->mask_count)
            *boxes++ = part->name;
        else if (!asset->kind.is_3d && !part->is_mask && part->slot_first == i && *part->slot)
            slots[asset->info.slot_count++] = part->slot;
    }
}

static bool read_parts(vat_loader *loader, const cJSON *root) {
    vat_asset *asset = loader->asset;
    int count;
    const cJSON *parts = vat_json_array(loader, root, "parts", &count), *object;
    if (count > VAT_MAX_PARTS)
        return vat_refuse(loader, "has %d parts, and may have %d", count, VAT_MAX_PARTS);
    asset->parts = vat_keep(loader, count, sizeof *asset->parts);
    if (!asset->parts)
        return false;
    uint64_t ids = 0;
    cJSON_ArrayForEach(object, parts) {
        vat_part *part = &asset->parts[asset->part_count++];
        read_part(loader, object, part);
        part->first_id = (uint32_t)ids;
        ids += part->vertex_count;
    }
    if (ids != asset->id_count)
        return vat_refuse(loader, "its parts have %.0f vertices, but " VAT_MANIFEST_FILE " says %u",
                          (double)ids, (unsigned)asset->id_count);
    group_slots(asset->parts, asset->part_count);
    list_slots_and_hit_boxes(loader);
    asset->is_sprite = is_sprite(asset);
    asset->channel_count =
        vat_socket_channel(asset, asset->info.socket_count) + asset->info.has_root_motion;
    return vat_loading(loader);
}

static bool read_submeshes(vat_loader *loader, const cJSON *root) {
    vat_asset *asset = loader->asset;
    int count;
    const cJSON *places = vat_json_array(loader, root, "places", &count), *object;
    asset->submeshes = vat_keep(loader, count, sizeof *asset->submeshes);
    bool may_repeat = !asset->kind.is_3d && !loader->layout.split;
    uint32_t vertices = 0, indices = 0;
    cJSON_ArrayForEach(object, places) {
        int index = vat_json_int(loader, object, "part", (int)asset->mask_count,
                                 (int)asset->part_count - 1);
        int triangles = vat_json_int(loader, object, "triangles", 1, VAT_MAX_VERTICES);
        if (!vat_loading(loader))
            return false;
        vat_part *part = &asset->parts[index];
        if (part->copy_count++ == 0)
            part->first_submesh = asset->submesh_count;
        if (part->copy_count > (may_repeat ? VAT_MAX_COPIES_OF_PART : 1))
            return vat_refuse(loader, "part \"%s\" has too many places", part->name);
        asset->submeshes[asset->submesh_count++] =
            (vat_submesh){(uint32_t)index, part->copy_count,        vertices,
                          indices,         3 * (uint32_t)triangles, part->vertex_count};
        vertices += part->vertex_count;
        indices += 3 * (uint32_t)triangles;
        vat_within(loader, vertices, loader->limits.vertices, "vertices", "vertices");
        if (vertices > VAT_MAX_VERTICES || indices / 3 > VAT_MAX_VERTICES)
            return vat_refuse(loader, "has over %d vertices or triangles", VAT_MAX_VERTICES);
    }
    for (uint32_t i = asset->mask_count; i < asset->part_count; i++)
        if (asset->parts[i].copy_count == 0)
            return vat_refuse(loader, "part \"%s\" has no place", asset->parts[i].name);
    asset->info.vertex_count = (int)vertices;
    asset->info.triangle_count = (int)(indices / 3);
    return vertices > 0 ? vat_loading(loader) : vat_refuse(loader, "has no triangles");
}

static bool read_triangles(vat_loader *loader, const cJSON *root) {
    vat_asset *asset = loader->asset;
    size_t vertices = (size_t)asset->info.vertex_count;
    size_t indices = 3 * (size_t)asset->info.triangle_count;
    const cJSON *position = vat_json_items(loader, root, "positions", 3 * vertices);
    const cJSON *uv = vat_json_items(loader, root, "uvs", 2 * vertices);
    const cJSON *index = vat_json_items(loader, root, "indices", indices);
    asset->uvs = vat_keep(loader, 2.0 * asset->vertex_total, sizeof *asset->uvs);
    asset->indices = vat_keep(loader, asset->index_total, sizeof *asset->indices);
    if (!vat_loading(loader))
        return false;
    for (size_t i = 0; i < 2 * vertices; i++)
        asset->uvs[i] = (float)vat_next_value(loader, &uv, "uvs", 1e6);
    for (const vat_submesh *submesh = asset->submeshes;
         submesh < asset->submeshes + asset->submesh_count; submesh++) {
        const vat_part *part = &asset->parts[submesh->part];
        for (uint32_t id = part->first_id; id < part->first_id + part->vertex_count; id++) {
            vat_next_whole(loader, &position, "positions", id, id);
            vat_next_value(loader, &position, "positions", VAT_JSON_REACH);
            vat_next_value(loader, &position, "positions", VAT_JSON_REACH);
        }
        uint32_t first = submesh->first_vertex, last = first + part->vertex_count - 1;
        for (uint32_t i = 0; i < submesh->index_count; i++)
            asset->indices[submesh->first_index + i] =
                vat_next_whole(loader, &index, "indices", first, last) - first;
    }
    return vat_loading(loader);
}

// Vertex mode has normals in its keys, and so no bind normals.
static void read_skinning(vat_loader *loader, const cJSON *root) {
    vat_asset *asset = loader->asset;
    size_t count = (size_t)asset->info.vertex_count;
    const cJSON *position = vat_json_items(loader, root, "bindPositions", 3 * count);
    const cJSON *normal =
        asset->kind.is_skinned ? vat_json_items(loader, root, "bindNormals", 3 * count) : NULL;
    const cJSON *bone = vat_json_items(loader, root, "bones", 4 * count);
    const cJSON *weight = vat_json_items(loader, root, "weights", 4 * count);
    vat_vertex_3d *vertex = asset->vertices_3d;
    for (uint32_t i = 0; i < asset->submesh_count; i++) {
        const vat_part *part = &asset->parts[asset->submeshes[i].part];
        for (uint32_t v = 0; v < part->vertex_count && vat_loading(loader); v++, vertex++) {
            for (int c = 0; c < 3; c++)
                vertex->position[c] =
                    (float)vat_next_value(loader, &position, "bindPositions", VAT_JSON_REACH);
            for (int c = 0; c < 3 && normal; c++)
                vertex->normal[c] =
                    (int8_t)vat_next_value(loader, &normal, "bindNormals", INT8_MAX);
            for (int c = 0; c < 4; c++) {
                vertex->bones[c] = (uint16_t)vat_next_bone(loader, &bone, part);
                vertex->weights[c] =
                    (uint16_t)vat_next_whole(loader, &weight, "weights", 0, UINT16_MAX);
            }
        }
    }
}

static bool read_vertices_3d(vat_loader *loader, const cJSON *root) {
    vat_asset *asset = loader->asset;
    size_t count = (size_t)asset->info.vertex_count;
    const cJSON *color =
        vat_json_find(root, "colors") ? vat_json_items(loader, root, "colors", 4 * count) : NULL;
    vat_vertex_3d *vertex = asset->vertices_3d =
        vat_keep(loader, asset->vertex_total, sizeof *vertex);
    if (!vertex)
        return false;
    for (uint32_t i = 0; i < asset->submesh_count; i++) {
        const vat_part *part = &asset->parts[asset->submeshes[i].part];
        float material[] = {part->cutoff, part->double_sided, part->unlit, part->translucent};
        uint32_t packed = vat_encode_color(material, 4);
        for (uint32_t v = 0; v < part->vertex_count; v++, vertex++)
            for (int c = 0; c < 4; c++) {
                vertex->color[c] =
                    color ? (uint8_t)vat_next_whole(loader, &color, "colors", 0, 255) : 255;
                vertex->material[c] = (uint8_t)(packed >> (8 * c));
            }
    }
    if (asset->kind.is_skinned || asset->skeleton.joint_count > 0)
        read_skinning(loader, root);
    return vat_loading(loader);
}

bool vat_read_mesh(vat_loader *loader, const cJSON *root) {
    const cJSON *checksum = vat_json_find(root, "checksum");
    if (checksum && loader->layout.has_checksum &&
        vat_json_whole(loader, checksum, "checksum", 0, UINT32_MAX) != loader->layout.checksum)
        return vat_refuse(loader, "is from another bake than " VAT_MANIFEST_FILE);
    if (!read_parts(loader, root) || !read_submeshes(loader, root) ||
        !vat_count_levels(loader, root) || !read_triangles(loader, root))
        return false;
    if (VAT_3D && loader->asset->kind.is_3d)
        return read_vertices_3d(loader, root) && vat_read_levels(loader, root);
    return loader->asset->skeleton.joint_count == 0 || vat_read_influences(loader, root);
}
