// Makes a part of each primitive of each node in the scene.
#include "accessor.h"
#include "model.h"

#include <string.h>

enum {
    MODE_TRIANGLES = 4,
    MODE_STRIP = 5,
    MODE_FAN = 6,
};

int gltf_find_attribute(gltf_attributes attributes, const char *name) {
    for (size_t i = 0; i < attributes.count; i++)
        if (strcmp(attributes.items[i].name, name) == 0)
            return attributes.items[i].accessor;
    return -1;
}

float *gltf_read_attribute(gltf_model *model, const model_part *part, int accessor, size_t width) {
    size_t count = 0;
    float *values =
        gltf_read_floats(model->job, model->document, part->name, accessor, width, &count);
    if (values && count != part->vertex_count) {
        gltf_damaged(model->job, "%s has %zu vertices, but its accessor %d has %zu", part->name,
                     part->vertex_count, accessor, count);
        return NULL;
    }
    return values;
}

// ---- Triangles ----------------------------------------------------------------------------------

// Where in the primitive's list of vertices a triangle has one of its corners.
static size_t find_corner(int mode, size_t triangle, size_t corner) {
    if (mode == MODE_FAN)
        return corner == 2 ? 0 : triangle + 1 + corner;
    if (mode == MODE_STRIP)
        return triangle + (triangle % 2 == 1 && corner > 0 ? 3 - corner : corner);
    return 3 * triangle + corner;
}

static bool read_triangles(gltf_model *model, const gltf_primitive *primitive, model_part *part) {
    gltf_job *job = model->job;
    size_t count = part->vertex_count;
    const uint32_t *list = NULL;
    if (primitive->indices != -1) {
        list = gltf_read_integers(job, model->document, part->name, primitive->indices, 1, &count);
        if (!list)
            return false;
    }
    if (count < 3 || (primitive->mode == MODE_TRIANGLES && count % 3 != 0))
        return gltf_damaged(job, "%s has %zu corners, which do not make whole triangles",
                            part->name, count);
    part->index_count = primitive->mode == MODE_TRIANGLES ? count : 3 * (count - 2);
    part->indices = gltf_allocate(job, part->index_count, sizeof *part->indices);
    for (size_t i = 0; part->indices && i < part->index_count; i++) {
        size_t corner = find_corner(primitive->mode, i / 3, i % 3);
        part->indices[i] = list ? list[corner] : (uint32_t)corner;
        if (part->indices[i] >= part->vertex_count)
            return gltf_damaged(job, "%s has the index %u, but only %zu vertices", part->name,
                                (unsigned)part->indices[i], part->vertex_count);
    }
    return part->indices != NULL;
}

// A vertex array with an element for each corner of each triangle; NULL for NULL.
static void *per_corner(gltf_job *job, const model_part *part, const void *array, size_t size) {
    char *corners = array ? gltf_allocate(job, part->index_count, size) : NULL;
    for (size_t i = 0; corners && i < part->index_count; i++)
        memcpy(corners + i * size, (const char *)array + part->indices[i] * size, size);
    return corners;
}

// A face can only shade flat if it shares no vertex.
static bool separate_faces(gltf_job *job, model_part *part) {
    part->positions = per_corner(job, part, part->positions, sizeof(vec3));
    part->uvs = per_corner(job, part, part->uvs, sizeof(vec2));
    part->colors = per_corner(job, part, part->colors, sizeof(vec4));
    part->influences =
        per_corner(job, part, part->influences, part->influence_count * sizeof *part->influences);
    for (size_t i = 0; i < part->target_count; i++)
        part->targets[i].positions =
            per_corner(job, part, part->targets[i].positions, sizeof(vec3));
    part->vertex_count = part->index_count;
    part->normals = gltf_allocate(job, part->vertex_count, sizeof(vec3));
    if (job->error.code != VAT_OK)
        return false;
    for (size_t i = 0; i < part->index_count; i++)
        part->indices[i] = (uint32_t)i;
    gltf_flat_normals(part, part->positions, part->normals);
    return true;
}

// ---- Morph targets ------------------------------------------------------------------------------

// Leaves `*differences` NULL if the target lacks the attribute, or does not change it.
static bool read_differences(gltf_model *model, const model_part *part, gltf_attributes target,
                             const char *name, float **differences) {
    int accessor = gltf_find_attribute(target, name);
    if (accessor == -1)
        return true;
    float *values = gltf_read_attribute(model, part, accessor, 3);
    for (size_t i = 0; values && !*differences && i < 3 * part->vertex_count; i++)
        if (values[i] != 0)
            *differences = values;
    return values != NULL;
}

static bool read_targets(gltf_model *model, const gltf_primitive *primitive, model_part *part) {
    part->target_count = primitive->targets.count;
    part->targets = gltf_allocate(model->job, part->target_count, sizeof *part->targets);
    if (!part->targets)
        return false;
    bool changes = false;
    for (size_t i = 0; i < part->target_count; i++) {
        gltf_attributes source = primitive->targets.items[i];
        model_target *target = &part->targets[i];
        if (!read_differences(model, part, source, "POSITION", &target->positions) ||
            (!part->flat && !read_differences(model, part, source, "NORMAL", &target->normals)))
            return false;
        changes |= target->positions || target->normals;
        if (gltf_find_attribute(source, "COLOR_0") != -1 ||
            gltf_find_attribute(source, "TEXCOORD_0") != -1 ||
            gltf_find_attribute(source, "TEXCOORD_1") != -1)
            gltf_warn(model->job, "morphing of colours and texture coordinates is ignored");
    }
    if (!changes || !part->node->morphs) {
        gltf_morph(part, part->positions, part->normals);
        part->target_count = 0;
    }
    return true;
}

// ---- Parts --------------------------------------------------------------------------------------

static bool read_vertices(gltf_model *model, const gltf_primitive *primitive, model_part *part) {
    part->positions = gltf_read_floats(model->job, model->document, part->name,
                                       gltf_find_attribute(primitive->attributes, "POSITION"), 3,
                                       &part->vertex_count);
    if (!part->positions)
        return false;
    int normals = gltf_find_attribute(primitive->attributes, "NORMAL");
    part->flat = normals == -1;
    if (!part->flat)
        part->normals = gltf_read_attribute(model, part, normals, 3);
    return part->flat || part->normals;
}

static bool read_part(gltf_model *model, size_t node, size_t index) {
    gltf_job *job = model->job;
    const gltf_node *source = &model->document->nodes.items[node];
    const gltf_primitive *primitive =
        &model->document->meshes.items[source->mesh].primitives.items[index];
    model_part part = {
        .name = gltf_print(job, "%s/%zu", model->nodes[node].name, index),
        .node = &model->nodes[node],
    };
    if (!part.name)
        return false;
    if (primitive->mode < 0 || primitive->mode > MODE_FAN)
        return gltf_damaged(job, "%s has the unknown mode %d", part.name, primitive->mode);
    if (primitive->mode < MODE_TRIANGLES) {
        gltf_warn(job, "points and lines are left out");
        return true;
    }
    if (gltf_find_attribute(primitive->attributes, "POSITION") == -1) {
        gltf_warn(job, "%s has no positions, and is left out", part.name);
        return true;
    }
    if (!read_vertices(model, primitive, &part) || !read_triangles(model, primitive, &part) ||
        !read_targets(model, primitive, &part) || !gltf_read_material(model, primitive, &part) ||
        !gltf_bind_part(model, primitive, source->skin, &part) ||
        (part.flat && !separate_faces(job, &part)))
        return false;
    model->parts[model->part_count++] = part;
    return true;
}

static size_t count_primitives(const gltf_model *model, size_t node) {
    int mesh = model->document->nodes.items[node].mesh;
    if (mesh == -1 || !model->nodes[node].in_scene)
        return 0;
    return model->document->meshes.items[mesh].primitives.count;
}

static bool make_room_for_poses(gltf_model *model) {
    size_t most = 0;
    for (size_t i = 0; i < model->part_count; i++)
        most = model->parts[i].vertex_count > most ? model->parts[i].vertex_count : most;
    model->positions = gltf_allocate(model->job, most, sizeof(vec3));
    model->normals = gltf_allocate(model->job, most, sizeof(vec3));
    model->bone_matrices = gltf_allocate(model->job, model->bone_count, sizeof(mat4));
    return model->positions && model->normals && model->bone_matrices;
}

bool gltf_read_parts(gltf_model *model) {
    size_t count = 0;
    for (size_t node = 0; node < model->node_count; node++)
        count += count_primitives(model, node);
    model->parts = gltf_allocate(model->job, count, sizeof *model->parts);
    model->pages = gltf_allocate(model->job, count, sizeof *model->pages);
    model->skins = gltf_allocate(model->job, model->document->skins.count, sizeof *model->skins);
    if (!model->parts || !model->pages || !model->skins)
        return false;
    gltf_pose(model, NULL, 0); // for still morph weights, and to see what is mirrored
    for (size_t node = 0; node < model->node_count; node++)
        for (size_t i = 0; i < count_primitives(model, node); i++)
            if (!read_part(model, node, i))
                return false;
    if (model->part_count == 0)
        return gltf_damaged(model->job, "its scene has no triangles to bake");
    return make_room_for_poses(model);
}
