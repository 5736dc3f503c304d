// Makes a part of each primitive of each node in the scene.
#include "accessor.h"
#include "model.h"

#include <string.h>

enum {
    MAX_VERTICES = 1 << 20, // what the loader accepts by default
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
        gltf_read_floats(model->context, model->document, part->name, accessor, width, &count);
    if (values && count != part->vertex_count) {
        gltf_damaged(model->context, "%s has %zu vertices, but its accessor %d has %zu", part->name,
                     part->vertex_count, accessor, count);
        return NULL;
    }
    return values;
}

// ---- Triangles ----------------------------------------------------------------------------------

// Where in the primitive's list of vertices a triangle has one of its corners.
static size_t find_corner(int mode, size_t triangle, size_t corner) {
    if (mode == GLTF_FAN)
        return corner == 2 ? 0 : triangle + 1 + corner;
    if (mode == GLTF_STRIP)
        return triangle + (triangle % 2 == 1 && corner > 0 ? 3 - corner : corner);
    return 3 * triangle + corner;
}

static bool read_triangles(gltf_model *model, const gltf_primitive *primitive, model_part *part) {
    gltf_context *context = model->context;
    size_t count = part->vertex_count;
    const uint32_t *list = NULL;
    if (primitive->indices != -1) {
        list =
            gltf_read_integers(context, model->document, part->name, primitive->indices, 1, &count);
        if (!list)
            return false;
    }
    if (count < 3 || (primitive->mode == GLTF_TRIANGLES && count % 3 != 0))
        return gltf_damaged(context, "%s has %zu corners, which do not make whole triangles",
                            part->name, count);
    part->index_count = primitive->mode == GLTF_TRIANGLES ? count : 3 * (count - 2);
    part->indices = gltf_allocate(context, part->index_count, sizeof *part->indices);
    for (size_t i = 0; part->indices && i < part->index_count; i++) {
        size_t corner = find_corner(primitive->mode, i / 3, i % 3);
        part->indices[i] = list ? list[corner] : (uint32_t)corner;
        if (part->indices[i] >= part->vertex_count)
            return gltf_damaged(context, "%s has the index %u, but only %zu vertices", part->name,
                                (unsigned)part->indices[i], part->vertex_count);
    }
    return part->indices != NULL;
}

// NULL for NULL.
static void *pick(gltf_context *context, const void *array, size_t size, const uint32_t *sources,
                  size_t count) {
    char *picked = array ? gltf_allocate(context, count, size) : NULL;
    for (size_t i = 0; picked && i < count; i++)
        memcpy(picked + i * size, (const char *)array + sources[i] * size, size);
    return picked;
}

bool gltf_pick_vertices(gltf_context *context, model_part *part, const uint32_t *sources,
                        size_t count) {
    part->positions = pick(context, part->positions, sizeof(vec3), sources, count);
    part->normals = pick(context, part->normals, sizeof(vec3), sources, count);
    part->uvs = pick(context, part->uvs, sizeof(vec2), sources, count);
    part->colors = pick(context, part->colors, sizeof(vec4), sources, count);
    part->influences = pick(context, part->influences,
                            part->influence_count * sizeof *part->influences, sources, count);
    model_target *targets = gltf_allocate(context, part->target_count, sizeof *targets);
    for (size_t i = 0; targets && i < part->target_count; i++)
        targets[i] = (model_target){
            pick(context, part->targets[i].positions, sizeof(vec3), sources, count),
            pick(context, part->targets[i].normals, sizeof(vec3), sources, count),
        };
    part->targets = targets;
    part->vertex_count = count;
    return context->error.code == VAT_OK;
}

// A face can only shade flat if it shares no vertex.
static bool separate_faces(gltf_context *context, model_part *part) {
    if (!gltf_pick_vertices(context, part, part->indices, part->index_count))
        return false;
    part->normals = gltf_allocate(context, part->vertex_count, sizeof(vec3));
    if (!part->normals)
        return false;
    for (size_t i = 0; i < part->index_count; i++)
        part->indices[i] = (uint32_t)i;
    gltf_flat_normals(part, part->positions, part->normals);
    return true;
}

// Primitives often share one list of vertices, of which each uses a few. The rest keep their order.
static bool drop_unused_vertices(gltf_context *context, model_part *part) {
    uint32_t *numbers = gltf_allocate(context, part->vertex_count, sizeof *numbers);
    uint32_t *sources = gltf_allocate(context, part->vertex_count, sizeof *sources);
    if (!numbers || !sources)
        return false;
    for (size_t i = 0; i < part->index_count; i++)
        numbers[part->indices[i]] = 1;
    uint32_t count = 0;
    for (size_t v = 0; v < part->vertex_count; v++) {
        if (numbers[v]) {
            sources[count] = (uint32_t)v;
            numbers[v] = count++;
        }
    }
    if (count == part->vertex_count || count < 3) // the recorder takes no fewer
        return true;
    for (size_t i = 0; i < part->index_count; i++)
        part->indices[i] = numbers[part->indices[i]];
    return gltf_pick_vertices(context, part, sources, count);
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
    part->targets = gltf_allocate(model->context, part->target_count, sizeof *part->targets);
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
            gltf_warn(model->context, "morphing of colours and texture coordinates is ignored");
    }
    if (!changes || !part->node->morphs) {
        gltf_morph(part, part->positions, part->normals);
        part->target_count = 0;
    }
    return true;
}

// ---- Parts --------------------------------------------------------------------------------------

static bool read_vertices(gltf_model *model, const gltf_primitive *primitive, model_part *part) {
    part->positions = gltf_read_floats(model->context, model->document, part->name,
                                       gltf_find_attribute(primitive->attributes, "POSITION"), 3,
                                       &part->vertex_count);
    if (!part->positions)
        return false;
    const gltf_accessor *accessor =
        &model->document->accessors.items[gltf_find_attribute(primitive->attributes, "POSITION")];
    if (primitive->draco_view != -1 && accessor->view == -1 && !accessor->decoded)
        return gltf_fail(model->context, VAT_ERROR_UNSUPPORTED,
                         "%s is compressed with Draco, and this vat was built without it; install "
                         "libdraco-dev and build it again",
                         part->name);
    int normals = gltf_find_attribute(primitive->attributes, "NORMAL");
    part->flat = normals == -1;
    if (!part->flat)
        part->normals = gltf_read_attribute(model, part, normals, 3);
    return part->flat || part->normals;
}

static bool add_part(gltf_model *model, model_part part) {
    if (part.index_count == 0)
        return true;
    gltf_context *context = model->context;
    if (!(part.flat ? separate_faces(context, &part) : drop_unused_vertices(context, &part)))
        return false;
    part.posed_positions = gltf_allocate(context, part.vertex_count, sizeof(vec3));
    part.posed_normals = gltf_allocate(context, part.vertex_count, sizeof(vec3));
    model->parts[model->part_count++] = part;
    return part.posed_positions && part.posed_normals;
}

static bool read_part(gltf_model *model, size_t node, size_t index) {
    gltf_context *context = model->context;
    const gltf_node *source = &model->document->nodes.items[node];
    const gltf_primitive *primitive =
        &model->document->meshes.items[source->mesh].primitives.items[index];
    model_part part = {
        .name = gltf_print(context, "%s/%zu", model->nodes[node].name, index),
        .node = &model->nodes[node],
    };
    if (!part.name)
        return false;
    if (primitive->mode < 0 || primitive->mode > GLTF_FAN)
        return gltf_damaged(context, "%s has the unknown mode %d", part.name, primitive->mode);
    if (primitive->mode < GLTF_TRIANGLES) {
        gltf_warn(context, "points and lines are left out");
        return true;
    }
    if (gltf_find_attribute(primitive->attributes, "POSITION") == -1) {
        gltf_warn(context, "%s has no positions, and is left out", part.name);
        return true;
    }
    model_image *image = NULL;
    model_part opaque = {0};
    if (!read_vertices(model, primitive, &part) || !read_triangles(model, primitive, &part) ||
        !read_targets(model, primitive, &part) ||
        !gltf_read_material(model, primitive, &part, &image) ||
        !gltf_bind_part(model, primitive, source->skin, &part))
        return false;
    if (part.translucent && model->request->blend == IMPORT_BLEND_AUTO &&
        !gltf_split_opaque(model, image, &part, &opaque))
        return false;
    return add_part(model, opaque) && add_part(model, part);
}

static size_t count_primitives(const gltf_model *model, size_t node) {
    int mesh = model->document->nodes.items[node].mesh;
    if (mesh == -1 || !model->nodes[node].in_scene)
        return 0;
    return model->document->meshes.items[mesh].primitives.count;
}

// 0 for an accessor that does not exist, which the reader of the part reports.
static double count_elements(const gltf_document *document, int accessor) {
    if ((size_t)accessor >= document->accessors.count)
        return 0;
    return (double)document->accessors.items[accessor].count;
}

static double count_vertices(const gltf_document *document, const gltf_primitive *primitive) {
    double vertices =
        count_elements(document, gltf_find_attribute(primitive->attributes, "POSITION"));
    double corners =
        primitive->indices == -1 ? vertices : count_elements(document, primitive->indices);
    if (primitive->mode < GLTF_TRIANGLES)
        return 0;
    if (gltf_find_attribute(primitive->attributes, "NORMAL") != -1)
        return fmin(vertices, corners);
    return primitive->mode == GLTF_TRIANGLES ? corners : 3 * fmax(corners - 2, 0);
}

void gltf_check_size(gltf_model *model) {
    const gltf_document *document = model->document;
    double count = 0;
    for (size_t node = 0; node < model->node_count; node++)
        for (size_t i = 0; i < count_primitives(model, node); i++)
            count += count_vertices(
                document,
                &document->meshes.items[document->nodes.items[node].mesh].primitives.items[i]);
    if (count > MAX_VERTICES)
        gltf_add_obstacle(
            model->context, VAT_ERROR_LIMIT,
            "it has %.0f vertices, and the limit of an asset is %d; simplify the model", count,
            MAX_VERTICES);
}

bool gltf_read_parts(gltf_model *model) {
    size_t count = 0;
    for (size_t node = 0; node < model->node_count; node++)
        count += count_primitives(model, node);
    // A translucent primitive may have an opaque part too.
    model->parts = gltf_allocate(model->context, 2 * count, sizeof *model->parts);
    model->pages = gltf_allocate(model->context, GLTF_MAP_KINDS * count, sizeof *model->pages);
    model->skins =
        gltf_allocate(model->context, model->document->skins.count, sizeof *model->skins);
    if (!model->parts || !model->pages || !model->skins)
        return false;
    gltf_start_clip(model, NULL); // for still morph weights, and to see what is mirrored
    for (size_t node = 0; node < model->node_count; node++)
        for (size_t i = 0; i < count_primitives(model, node); i++)
            if (!read_part(model, node, i))
                return false;
    if (model->part_count == 0)
        return gltf_damaged(model->context, "its scene has no triangles to bake%s",
                            model->document->animations.count > 0
                                ? "; bake the character, and give this file with --animations"
                                : "");
    model->bone_matrices = gltf_allocate(model->context, model->bone_count, sizeof(mat4));
    model->moving_bones = gltf_allocate(model->context, model->bone_count, sizeof(bool));
    return model->bone_matrices && model->moving_bones;
}
