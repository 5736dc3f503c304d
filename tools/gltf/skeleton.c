// The nodes as the recorder's skeleton. A node that meshes are bound to in several ways gets a
// nameless child for each further way, since a bone of the recorder's has one inverse bind matrix.
#include "record.h"
#include "retarget.h"

#include <string.h>

enum {
    MAX_BONES = 16384, // the recorder's
    MAX_DEPTH = 1024,
    KEYED_TRANSFORM = VAT_KEYED_TRANSLATION | VAT_KEYED_ROTATION | VAT_KEYED_SCALE,
    KEYED_WEIGHTS = 8,
};

// Marks the nodes that are in the scene or move a vertex, and their ancestors. Returns how many
// bones they make.
static size_t mark_nodes(const gltf_model *model, bool *wanted) {
    size_t count = 0;
    for (size_t i = model->node_count; i-- > 0;) {
        const model_node *node = &model->nodes[model->order[i]];
        if (!wanted[model->order[i]] && !node->in_scene && !node->bones)
            continue;
        wanted[model->order[i]] = true;
        if (node->parent)
            wanted[node->parent - model->nodes] = true;
        count++;
        for (const model_bone *bone = node->bones; bone && bone->next; bone = bone->next)
            count++;
    }
    return count;
}

typedef struct bone_list {
    gltf_skeleton *skeleton;
    const char **names;
    int *parents, *depths;
    mat4 *inverse_binds, *rest_pose;
    int deepest;
} bone_list;

static int add_bone(bone_list *list, const model_node *node, const char *name, int parent,
                    const model_bone *bound) {
    int index = list->skeleton->count++;
    list->skeleton->nodes[index] = node;
    list->names[index] = name;
    list->parents[index] = parent;
    list->depths[index] = parent < 0 ? 1 : list->depths[parent] + 1;
    list->deepest = list->depths[index] > list->deepest ? list->depths[index] : list->deepest;
    memcpy(list->rest_pose[index], node->world, sizeof(mat4));
    glm_mat4_identity(list->inverse_binds[index]);
    if (bound) {
        memcpy(list->inverse_binds[index], bound->inverse_bind, sizeof(mat4));
        list->skeleton->bone_of[bound->index] = (uint16_t)index;
    }
    return index;
}

static bool leave_out(gltf_context *context, gltf_skeleton *skeleton) {
    gltf_warn(context,
              "the skeleton is left out, because it would have over %d bones or be over %d deep",
              MAX_BONES, MAX_DEPTH);
    *skeleton = (gltf_skeleton){0};
    return true;
}

bool gltf_build_skeleton(const gltf_model *model, gltf_skeleton *skeleton) {
    gltf_context *context = model->context;
    bool *wanted = gltf_allocate(context, model->node_count, sizeof *wanted);
    int *index_of = gltf_allocate(context, model->node_count, sizeof *index_of);
    if (!wanted || !index_of)
        return false;
    size_t count = mark_nodes(model, wanted);
    if (count > MAX_BONES)
        return leave_out(context, skeleton);
    bone_list list = {skeleton,
                      gltf_allocate(context, count, sizeof *list.names),
                      gltf_allocate(context, count, sizeof *list.parents),
                      gltf_allocate(context, count, sizeof *list.depths),
                      gltf_allocate(context, count, sizeof(mat4)),
                      gltf_allocate(context, count, sizeof(mat4))};
    skeleton->nodes = gltf_allocate(context, count, sizeof(const model_node *));
    skeleton->bone_of = gltf_allocate(context, model->bone_count, sizeof *skeleton->bone_of);
    skeleton->matrices = gltf_allocate(context, count, sizeof(mat4));
    if (!list.names || !list.parents || !list.depths || !list.inverse_binds || !list.rest_pose ||
        !skeleton->nodes || !skeleton->bone_of || !skeleton->matrices)
        return false;
    for (size_t i = 0; i < model->node_count; i++) {
        const model_node *node = &model->nodes[model->order[i]];
        if (!wanted[model->order[i]])
            continue;
        int parent = node->parent ? index_of[node->parent - model->nodes] : -1;
        int own = index_of[model->order[i]] =
            add_bone(&list, node, node->name, parent, node->bones);
        for (const model_bone *bone = node->bones; bone && bone->next; bone = bone->next)
            add_bone(&list, node, "", own, bone->next);
    }
    skeleton->desc = (vat_skeleton_desc){list.parents, list.names, (float *)list.inverse_binds,
                                         (float *)list.rest_pose};
    return list.deepest <= MAX_DEPTH || leave_out(context, skeleton);
}

const float *gltf_skeleton_matrices(const gltf_skeleton *skeleton) {
    for (int i = 0; i < skeleton->count; i++)
        memcpy(skeleton->matrices[i], skeleton->nodes[i]->world, sizeof(mat4));
    return (const float *)skeleton->matrices;
}

static void mark_keyed_nodes(const gltf_model *model, const model_animation *animation,
                             uint8_t *flags) {
    static const uint8_t of_path[] = {[PATH_TRANSLATION] = VAT_KEYED_TRANSLATION,
                                      [PATH_ROTATION] = VAT_KEYED_ROTATION,
                                      [PATH_SCALE] = VAT_KEYED_SCALE,
                                      [PATH_WEIGHTS] = KEYED_WEIGHTS};
    if (animation->file->retarget)
        for (size_t node = 0; node < model->node_count; node++)
            flags[node] |= gltf_retarget_keys(animation->file->retarget, node, animation->keyed)
                               ? KEYED_TRANSFORM
                               : 0;
    else
        for (size_t i = 0; i < animation->track_count; i++)
            flags[animation->tracks[i].node - model->nodes] |= of_path[animation->tracks[i].path];
}

bool gltf_find_keyed(const gltf_model *model, const gltf_skeleton *skeleton, const model_clip *clip,
                     const int *parts, vat_clip_desc *desc) {
    uint8_t *nodes = gltf_allocate(model->context, model->node_count, sizeof *nodes);
    uint8_t *bones = gltf_allocate(model->context, (size_t)skeleton->count, sizeof *bones);
    int *keyed = gltf_allocate(model->context, model->part_count, sizeof *keyed);
    if (!nodes || !bones || !keyed)
        return false;
    for (size_t layer = 0; layer < clip->layer_count; layer++)
        mark_keyed_nodes(model, clip->layers[layer].animation, nodes);
    // A node's nameless children follow its own bone in the list, and never move against it.
    for (int i = 0; i < skeleton->count; i++)
        if (i == 0 || skeleton->nodes[i] != skeleton->nodes[i - 1])
            bones[i] = nodes[skeleton->nodes[i] - model->nodes] & KEYED_TRANSFORM;
    for (size_t i = 0; i < model->part_count; i++)
        if (nodes[model->parts[i].node - model->nodes] & KEYED_WEIGHTS && parts[i])
            keyed[desc->keyed_part_count++] = parts[i];
    desc->keyed_bones = bones;
    desc->keyed_parts = keyed;
    return true;
}
