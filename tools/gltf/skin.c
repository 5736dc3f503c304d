// Ties each part to bones, making only those that some vertex follows.
#include "accessor.h"
#include "model.h"

#include <stdio.h>
#include <string.h>

// Exporters' rounding leaves weights a little below zero.
#define WEIGHT_NOISE 1e-3F

static bool read_skin(gltf_model *model, int index) {
    gltf_context *context = model->context;
    const gltf_skin *source = &model->document->skins.items[index];
    size_t count = source->joints.count;
    const char *user = gltf_print(context, "skin %d", index);
    model_joint *joints = gltf_allocate(context, count, sizeof *joints);
    if (!user || !joints)
        return false;
    const float *matrices = NULL;
    if (source->inverse_binds != -1) {
        size_t found = 0;
        matrices =
            gltf_read_floats(context, model->document, user, source->inverse_binds, 16, &found);
        if (!matrices)
            return false;
        if (found < count)
            return gltf_damaged(context, "%s has %zu joints, but inverse bind matrices for %zu",
                                user, count, found);
    }
    for (size_t i = 0; i < count; i++) {
        if (!gltf_exists(context, user, "node", source->joints.items[i], model->node_count))
            return false;
        joints[i].node = &model->nodes[source->joints.items[i]];
        glm_mat4_identity(joints[i].inverse_bind);
        if (matrices)
            memcpy(joints[i].inverse_bind, matrices + 16 * i, sizeof(mat4));
    }
    model->skins[index] = (model_skin){joints, count};
    return true;
}

static int find_set(const gltf_primitive *primitive, const char *kind, size_t set) {
    char name[32];
    snprintf(name, sizeof name, "%s_%zu", kind, set);
    return gltf_find_attribute(primitive->attributes, name);
}

// Keeps a vertex's influences heaviest first, and each joint once. The last must be free.
static void add_influence(model_influence *list, uint32_t joint, float weight) {
    size_t at = 0;
    while (list[at].weight > 0 && list[at].bone != joint)
        at++;
    model_influence added = {joint, list[at].weight + weight};
    for (; at > 0 && list[at - 1].weight < added.weight; at--)
        list[at] = list[at - 1];
    list[at] = added;
}

static bool read_set(gltf_model *model, const gltf_primitive *primitive, size_t set,
                     model_part *part) {
    gltf_context *context = model->context;
    int joint_accessor = find_set(primitive, "JOINTS", set);
    int weight_accessor = find_set(primitive, "WEIGHTS", set);
    if (joint_accessor == -1 || weight_accessor == -1)
        return gltf_damaged(context, "%s has only one of JOINTS_%zu and WEIGHTS_%zu", part->name,
                            set, set);
    size_t count = 0;
    const uint32_t *joints =
        gltf_read_integers(context, model->document, part->name, joint_accessor, 4, &count);
    const float *weights = gltf_read_attribute(model, part, weight_accessor, 4);
    if (!joints || !weights)
        return false;
    if (count != part->vertex_count)
        return gltf_damaged(context, "%s has %zu vertices, but joints for %zu", part->name,
                            part->vertex_count, count);
    for (size_t i = 0; i < 4 * count; i++) {
        model_influence *list = part->influences + i / 4 * part->influence_count;
        if (weights[i] < -WEIGHT_NOISE)
            return gltf_damaged(context, "%s has a negative skin weight", part->name);
        if (weights[i] > 0)
            add_influence(list, joints[i], weights[i]);
        else if (set == 0 && i % 4 == 0)
            list[0].bone = joints[i]; // the one to follow, should every weight be 0
    }
    return true;
}

static bool normalize_weights(gltf_context *context, const model_skin *skin, model_part *part) {
    for (size_t v = 0; v < part->vertex_count; v++) {
        model_influence *list = part->influences + v * part->influence_count;
        if (list[0].weight == 0)
            list[0].weight = 1;
        double sum = 0;
        for (size_t i = 0; i < part->influence_count; i++)
            sum += list[i].weight;
        if (!isfinite(sum))
            return gltf_damaged(context, "%s has too large a skin weight", part->name);
        for (size_t i = 0; i < part->influence_count; i++) {
            if (list[i].weight > 0 && list[i].bone >= skin->joint_count)
                return gltf_damaged(context, "%s refers to joint %u, but its skin has %zu joints",
                                    part->name, (unsigned)list[i].bone, skin->joint_count);
            list[i].weight = (float)(list[i].weight / sum);
            list[i].bone = list[i].weight > 0 ? list[i].bone : 0;
        }
    }
    return true;
}

// By the rest pose of most of its vertices, since a skinned mesh's own node does not move it.
static bool is_mirrored(const model_skin *skin, const model_part *part) {
    size_t mirrored = 0;
    for (size_t v = 0; v < part->vertex_count; v++) {
        model_joint *joint = &skin->joints[part->influences[v * part->influence_count].bone];
        mirrored +=
            (double)glm_mat4_det(joint->node->world) * glm_mat4_det(joint->inverse_bind) < 0;
    }
    return 2 * mirrored > part->vertex_count;
}

static void negate_x(float *vectors, size_t count) {
    for (size_t i = 0; vectors && i < count; i++)
        vectors[3 * i] = -vectors[3 * i];
}

static void mirror_vertices(model_part *part) {
    negate_x(part->positions, part->vertex_count);
    negate_x(part->normals, part->vertex_count);
    for (size_t i = 0; i < part->target_count; i++) {
        negate_x(part->targets[i].positions, part->vertex_count);
        negate_x(part->targets[i].normals, part->vertex_count);
    }
    for (size_t i = 0; i < part->index_count; i += 3) {
        uint32_t second = part->indices[i + 1];
        part->indices[i + 1] = part->indices[i + 2];
        part->indices[i + 2] = second;
    }
}

static bool same_matrix(mat4 a, mat4 b) {
    return glm_vec4_eqv(a[0], b[0]) && glm_vec4_eqv(a[1], b[1]) && glm_vec4_eqv(a[2], b[2]) &&
           glm_vec4_eqv(a[3], b[3]);
}

// Skins that bind a node alike share its bone.
static model_bone *find_bone(gltf_model *model, model_joint joint, bool mirrored) {
    if (mirrored)
        glm_vec4_negate(joint.inverse_bind[0]);
    for (model_bone *bone = joint.node->bones; bone; bone = bone->next)
        if (same_matrix(bone->inverse_bind, joint.inverse_bind))
            return bone;
    model_bone *bone = gltf_allocate(model->context, 1, sizeof *bone);
    if (bone) {
        *bone = (model_bone){.index = (uint32_t)model->bone_count++, .next = joint.node->bones};
        glm_mat4_copy(joint.inverse_bind, bone->inverse_bind);
        joint.node->bones = bone;
    }
    return bone;
}

// Turns the influences' joints into bones.
static bool assign_bones(gltf_model *model, const model_skin *skin, model_part *part) {
    bool mirrored = is_mirrored(skin, part);
    if (mirrored)
        mirror_vertices(part);
    for (size_t i = 0; i < part->vertex_count * part->influence_count; i++) {
        model_influence *influence = &part->influences[i];
        if (influence->weight == 0)
            continue;
        const model_joint *joint = &skin->joints[influence->bone];
        // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): read_skin() has set the joints
        const model_bone *bone = find_bone(model, *joint, mirrored);
        if (!bone)
            return false;
        influence->bone = bone->index;
        // The mesh has one winding, which cannot be right on both sides of the flip.
        part->double_sided |= joint->node->flips;
    }
    return true;
}

bool gltf_bind_part(gltf_model *model, const gltf_primitive *primitive, int skin,
                    model_part *part) {
    size_t sets = 0;
    while (skin != -1 && (find_set(primitive, "JOINTS", sets) != -1 ||
                          find_set(primitive, "WEIGHTS", sets) != -1))
        sets++;
    part->influence_count = sets > 0 ? 4 * sets : 1;
    part->influences = gltf_allocate(model->context, part->vertex_count,
                                     part->influence_count * sizeof *part->influences);
    if (!part->influences)
        return false;
    for (size_t set = 0; set < sets; set++)
        if (!read_set(model, primitive, set, part))
            return false;
    if (sets > 0 && !model->skins[skin].joints && !read_skin(model, skin))
        return false;

    model_joint own = {.inverse_bind = GLM_MAT4_IDENTITY_INIT, .node = part->node};
    model_skin joints = sets > 0 ? model->skins[skin] : (model_skin){&own, 1};
    return normalize_weights(model->context, &joints, part) && assign_bones(model, &joints, part);
}
