// The node tree, and which of it is in the scene.
#include "model.h"

#include <string.h>

// Copies a property that the file may leave out.
static bool read_numbers(gltf_context *context, const model_node *node, const char *property,
                         gltf_numbers from, float *to, size_t count) {
    if (from.count != 0 && from.count != count)
        return gltf_damaged(context, "node \"%s\" has %zu numbers for its %s instead of %zu",
                            node->name, from.count, property, count);
    for (size_t i = 0; i < from.count; i++) {
        if (!isfinite(from.items[i]))
            return gltf_damaged(context, "node \"%s\" has too large a number in its %s", node->name,
                                property);
        to[i] = from.items[i];
    }
    return true;
}

void gltf_split_matrix(const float *from, model_transform *to) {
    mat4 matrix;
    memcpy(matrix, from, sizeof matrix);
    bool mirrored = glm_mat4_det(matrix) < 0;
    for (int axis = 0; axis < 3; axis++) {
        float scale = glm_vec3_norm(matrix[axis]) * (mirrored && axis == 0 ? -1.0F : 1.0F);
        glm_vec3_scale(matrix[axis], scale != 0 ? 1 / scale : 0, matrix[axis]);
        to->scale[axis] = scale;
    }
    glm_vec3_copy(matrix[3], to->translation);
    glm_mat4_quat(matrix, to->rotation);
}

static bool read_transform(gltf_context *context, const gltf_node *source, model_node *node) {
    model_transform *rest = &node->rest;
    *rest = (model_transform){.rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}};
    if (source->matrix.count > 0) {
        node->matrix = gltf_allocate(context, 1, sizeof(mat4));
        if (!node->matrix ||
            !read_numbers(context, node, "matrix", source->matrix, node->matrix, 16))
            return false;
        gltf_split_matrix(node->matrix, rest);
        return true;
    }
    return read_numbers(context, node, "translation", source->translation, rest->translation, 3) &&
           read_numbers(context, node, "rotation", source->rotation, rest->rotation, 4) &&
           read_numbers(context, node, "scale", source->scale, rest->scale, 3);
}

static bool read_weights(gltf_model *model, const gltf_node *source, model_node *node) {
    const gltf_mesh *mesh = &model->document->meshes.items[source->mesh];
    for (size_t i = 0; i < mesh->primitives.count; i++) {
        size_t count = mesh->primitives.items[i].targets.count;
        if (count > 0 && node->weight_count > 0 && count != node->weight_count)
            return gltf_damaged(model->context,
                                "the primitives of \"%s\" differ in their number of morph targets",
                                node->name);
        node->weight_count = count > 0 ? count : node->weight_count;
    }
    if (node->weight_count == 0)
        return true;
    node->rest_weights = gltf_allocate(model->context, node->weight_count, sizeof(float));
    node->weights = gltf_allocate(model->context, node->weight_count, sizeof(float));
    return node->rest_weights && node->weights &&
           read_numbers(model->context, node, "morph weights",
                        source->weights.count > 0 ? source->weights : mesh->weights,
                        node->rest_weights, node->weight_count);
}

static bool read_node(gltf_model *model, size_t index) {
    gltf_context *context = model->context;
    const gltf_document *document = model->document;
    const gltf_node *source = &document->nodes.items[index];
    model_node *node = &model->nodes[index];
    node->name = source->name[0] ? source->name : gltf_print(context, "node_%zu", index);
    node->is_pivot = source->is_pivot;
    const char *user = node->name ? gltf_print(context, "node \"%s\"", node->name) : NULL;
    if (!user || !read_transform(context, source, node))
        return false;
    for (size_t i = 0; i < source->children.count; i++) {
        int child = source->children.items[i];
        if (!gltf_exists(context, user, "node", child, model->node_count))
            return false;
        if (model->nodes[child].parent)
            return gltf_damaged(context, "node %d has more than one parent", child);
        model->nodes[child].parent = node;
    }
    if (source->skin != -1 &&
        !gltf_exists(context, user, "skin", source->skin, document->skins.count))
        return false;
    return source->mesh == -1 ||
           (gltf_exists(context, user, "mesh", source->mesh, document->meshes.count) &&
            read_weights(model, source, node));
}

// Breadth first, so that no depth of tree can overflow the stack.
static bool order_nodes(gltf_model *model) {
    size_t count = 0;
    for (size_t i = 0; i < model->node_count; i++)
        if (!model->nodes[i].parent)
            model->order[count++] = i;
    for (size_t next = 0; next < count; next++) {
        gltf_indices children = model->document->nodes.items[model->order[next]].children;
        for (size_t i = 0; i < children.count; i++)
            model->order[count++] = (size_t)children.items[i];
    }
    return count == model->node_count ||
           gltf_damaged(model->context, "its nodes form a cycle: one is its own ancestor");
}

static bool mark_scene(gltf_model *model) {
    const gltf_document *document = model->document;
    bool has_scene = document->scenes.count > 0 || document->scene != -1;
    if (has_scene) {
        int scene = document->scene == -1 ? 0 : document->scene;
        if (!gltf_exists(model->context, "the file", "scene", scene, document->scenes.count))
            return false;
        if (document->scenes.count > 1 && model->request)
            gltf_warn(model->context, "of its %zu scenes, only scene %d is baked",
                      document->scenes.count, scene);
        gltf_indices roots = document->scenes.items[scene];
        for (size_t i = 0; i < roots.count; i++) {
            if (!gltf_exists(model->context, "the scene", "node", roots.items[i],
                             model->node_count))
                return false;
            model->nodes[roots.items[i]].in_scene = true;
        }
    }
    for (size_t i = 0; i < model->node_count; i++) {
        model_node *node = &model->nodes[model->order[i]];
        node->in_scene |= !has_scene || (node->parent && node->parent->in_scene);
    }
    return true;
}

// A joint that does not exist is left for the reader of the skin to report.
static void mark_joints(gltf_model *model) {
    for (size_t s = 0; s < model->document->skins.count; s++) {
        gltf_indices joints = model->document->skins.items[s].joints;
        for (size_t i = 0; i < joints.count; i++)
            if ((size_t)joints.items[i] < model->node_count)
                model->nodes[joints.items[i]].is_joint = true;
    }
}

bool gltf_read_nodes(gltf_model *model) {
    model->node_count = model->document->nodes.count;
    model->nodes = gltf_allocate(model->context, model->node_count, sizeof *model->nodes);
    model->order = gltf_allocate(model->context, model->node_count, sizeof *model->order);
    if (!model->nodes || !model->order)
        return false;
    for (size_t i = 0; i < model->node_count; i++)
        if (!read_node(model, i))
            return false;
    mark_joints(model);
    return order_nodes(model) && mark_scene(model);
}
