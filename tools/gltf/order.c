// Welds each part's equal vertices, and orders its triangles and vertices for a GPU's caches.
#include "model.h"

#include <meshoptimizer.h>
#include <string.h>

// Mixes one array's item for each vertex into that vertex's hash.
static void hash_array(uint64_t *hashes, size_t count, const void *array, size_t size) {
    for (size_t v = 0; array && v < count; v++)
        for (size_t at = v * size; at < (v + 1) * size; at += sizeof(uint32_t)) {
            uint32_t word;
            memcpy(&word, (const char *)array + at, sizeof word);
            hashes[v] = (hashes[v] ^ word) * 0x9E3779B97F4A7C15U;
            hashes[v] ^= hashes[v] >> 29;
        }
}

static void hash_vertices(const model_part *part, uint64_t *hashes) {
    size_t count = part->vertex_count;
    hash_array(hashes, count, part->positions, sizeof(vec3));
    hash_array(hashes, count, part->normals, sizeof(vec3));
    hash_array(hashes, count, part->uvs, sizeof(vec2));
    hash_array(hashes, count, part->colors, sizeof(vec4));
    hash_array(hashes, count, part->influences, part->influence_count * sizeof *part->influences);
    for (size_t i = 0; i < part->target_count; i++) {
        hash_array(hashes, count, part->targets[i].positions, sizeof(vec3));
        hash_array(hashes, count, part->targets[i].normals, sizeof(vec3));
    }
}

static bool is_rigid(const model_part *part) {
    for (size_t v = 0; v < part->vertex_count; v++) {
        const model_influence *first = &part->influences[v * part->influence_count];
        if (first->weight != 1 || first->bone != part->influences->bone)
            return false;
    }
    return part->target_count == 0;
}

static bool order_part(gltf_context *context, model_part *part) {
    // Flat faces that bend get new normals in each pose, so they can share no vertex.
    if (part->flat && !is_rigid(part))
        return true;
    uint64_t *hashes = gltf_allocate(context, part->vertex_count, sizeof *hashes);
    uint32_t *numbers = gltf_allocate(context, part->vertex_count, sizeof *numbers);
    uint32_t *sources = gltf_allocate(context, part->vertex_count, sizeof *sources);
    if (!hashes || !numbers || !sources)
        return false;
    hash_vertices(part, hashes);
    size_t count = meshopt_generateVertexRemap(numbers, part->indices, part->index_count, hashes,
                                               part->vertex_count, sizeof *hashes);
    if (count < 3) // the recorder takes no fewer
        return true;
    for (size_t i = 0; i < part->index_count; i++) {
        sources[numbers[part->indices[i]]] = part->indices[i];
        part->indices[i] = numbers[part->indices[i]];
    }
    // Translucent triangles blend in the artist's order.
    if (!part->translucent)
        meshopt_optimizeVertexCache(part->indices, part->indices, part->index_count, count);
    meshopt_optimizeVertexFetch(sources, part->indices, part->index_count, sources, count,
                                sizeof *sources);
    part->flat = false;
    return gltf_pick_vertices(context, part, sources, count);
}

bool gltf_order_parts(gltf_model *model) {
    for (size_t i = 0; i < model->part_count; i++)
        if (!order_part(model->context, &model->parts[i]))
            return false;
    return true;
}
