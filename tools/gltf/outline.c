// Picks the few vertices that show how far a whole model strays.
#include "record.h"

enum {
    SIDES = 6, // of the box around the vertices that a bone moves
};

static float reach(const model_part *part, uint32_t vertex, size_t side) {
    float coordinate = part->positions[3 * (size_t)vertex + side / 2];
    return side % 2 ? coordinate : -coordinate;
}

// `furthest` has a vertex + 1, or 0, for each side of each bone. It comes and is left all 0.
static bool outline_part(gltf_model *model, uint32_t *furthest, model_part *part) {
    bool *chosen = gltf_allocate(model->context, part->vertex_count, sizeof *chosen);
    uint32_t *sources = gltf_allocate(model->context, part->vertex_count + 2, sizeof *sources);
    if (!chosen || !sources)
        return false;
    for (uint32_t v = 0; v < part->vertex_count; v++) {
        uint32_t *sides = furthest + SIDES * part->influences[v * part->influence_count].bone;
        for (size_t side = 0; side < SIDES; side++)
            if (!sides[side] || reach(part, v, side) > reach(part, sides[side] - 1, side))
                sides[side] = v + 1;
    }
    size_t count = 0;
    for (uint32_t v = 0; v < part->vertex_count; v++) {
        uint32_t *sides = furthest + SIDES * part->influences[v * part->influence_count].bone;
        for (size_t side = 0; side < SIDES && sides[side]; side++) {
            if (!chosen[sides[side] - 1])
                sources[count++] = sides[side] - 1;
            chosen[sides[side] - 1] = true;
            sides[side] = 0;
        }
    }
    part->uvs = part->colors = NULL;
    part->posed_positions = gltf_allocate(model->context, count + 2, sizeof(vec3));
    part->posed_normals = gltf_allocate(model->context, count + 2, sizeof(vec3));
    part->page = -1;
    part->material = (vat_material_desc){0};
    part->flat = false;
    // The recorder needs triangles, and any will do. The part's first vertex fills up the last.
    count = part->index_count = (count + 2) / 3 * 3;
    part->indices = gltf_allocate(model->context, part->index_count, sizeof *part->indices);
    for (size_t i = 0; part->indices && i < count; i++)
        part->indices[i] = (uint32_t)i;
    return gltf_pick_vertices(model->context, part, sources, count);
}

bool gltf_make_outline(const gltf_model *model, gltf_model *outline) {
    *outline = *model;
    outline->page_count = 0;
    outline->parts = gltf_allocate(model->context, model->part_count, sizeof *outline->parts);
    uint32_t *furthest = gltf_allocate(model->context, model->bone_count, SIDES * sizeof *furthest);
    if (!outline->parts || !furthest)
        return false;
    for (size_t i = 0; i < model->part_count; i++) {
        outline->parts[i] = model->parts[i];
        if (!outline_part(outline, furthest, &outline->parts[i]))
            return false;
    }
    return true;
}
