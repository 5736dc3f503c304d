#include "retarget.h"

#include <string.h>

#define COSINE_OF_LIKE_AXES 0.7F   // 45 degrees
#define COSINE_OF_LIKE_POSES 0.96F // 16 degrees
#define MOST 0.9                   // of the bones

static model_node *node_of(const gltf_retarget *retarget, const retarget_bone *bone) {
    return &retarget->target->nodes[bone - retarget->bones];
}

// An FBX node's transform begins with its pivots.
static model_node *real_parent(const model_node *node) {
    model_node *parent = node->parent;
    while (parent && parent->is_pivot)
        parent = parent->parent;
    return parent;
}

static void local_scale(model_node *node, vec3 scale) {
    glm_vec3_copy(node->local.scale, scale);
    for (node = node->parent; node && node->is_pivot; node = node->parent)
        glm_vec3_mul(scale, node->local.scale, scale);
}

// `point` in the space of `node`. Returns false if that has a scale of zero.
static bool to_space_of(model_node *node, vec3 point, vec3 result) {
    mat4 inverse = GLM_MAT4_IDENTITY_INIT;
    if (node && !isnormal(glm_mat4_det(node->world)))
        return false;
    if (node)
        glm_mat4_inv(node->world, inverse);
    glm_mat4_mulv3(inverse, point, 1, result);
    return true;
}

// Unlike in cglm's, `result` may be one of the factors on any processor.
static void multiply(versor a, versor b, versor result) {
    versor product;
    glm_quat_mul(a, b, product);
    glm_quat_copy(product, result);
}

static void multiply_inverse(versor inverted, versor other, versor result) {
    versor inverse;
    glm_quat_conjugate(inverted, inverse);
    multiply(inverse, other, result);
}

// ---- Comparing the two skeletons at rest --------------------------------------------------------

// The way from a bone's parent to it, in the world of each file.
typedef struct segment {
    vec3 source, target;
} segment;

// Returns false for a bone whose place is no property of the skeleton.
static bool find_segment(const gltf_retarget *retarget, const retarget_bone *bone, segment *found) {
    if (!bone->source || bone->travels)
        return false;
    glm_vec3_sub(bone->source->world[3], bone->parent->source->world[3], found->source);
    glm_vec3_sub(node_of(retarget, bone)->world[3], node_of(retarget, bone->parent)->world[3],
                 found->target);
    return glm_vec3_norm(found->source) > 0 && glm_vec3_norm(found->target) > 0;
}

static float cosine_between(vec3 a, vec3 b) {
    return glm_vec3_dot(a, b) / (glm_vec3_norm(a) * glm_vec3_norm(b));
}

// The topmost bones travel, and so do those under a root bone, which rests on the ground at the
// skeleton's origin.
static void find_travellers(gltf_retarget *retarget) {
    const gltf_model *target = retarget->target;
    float height = 0;
    for (size_t i = 0; i < target->node_count; i++)
        if (retarget->bones[i].source)
            height = fmaxf(height, fabsf(target->nodes[i].world[3][1]));
    for (size_t i = 0; i < target->node_count; i++) {
        retarget_bone *bone = &retarget->bones[target->order[i]];
        bone->travels =
            bone->source &&
            (!bone->parent ||
             (bone->parent->travels && !gltf_name_has(bone->parent->source->name, "hip") &&
              fabsf(node_of(retarget, bone->parent)->world[3][1]) < 0.01F * height));
    }
}

static bool is_leg(const char *name) {
    static const char *const words[] = {"leg", "thigh", "shin", "calf", "knee"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        if (gltf_name_has(name, words[i]))
            return true;
    return false;
}

// By the legs, so that feet keep to the ground and do not slide; without legs, by all bones.
static float find_scale(const gltf_retarget *retarget) {
    for (int legs_only = 1; legs_only >= 0; legs_only--) {
        float source = 0, target = 0;
        for (size_t i = 0; i < retarget->target->node_count; i++) {
            segment way;
            if (find_segment(retarget, &retarget->bones[i], &way) &&
                (!legs_only || is_leg(retarget->bones[i].parent->source->name))) {
                source += glm_vec3_norm(way.source);
                target += glm_vec3_norm(way.target);
            }
        }
        if (source > 0)
            return target / source;
    }
    return 1;
}

// Where a child lies in its parent's axes does not depend on the pose.
static bool has_like_axes(const gltf_retarget *retarget, const retarget_bone *bone, segment way) {
    versor inverse;
    glm_quat_conjugate(bone->parent->source->world_rotation, inverse);
    glm_quat_rotatev(inverse, way.source, way.source);
    glm_quat_conjugate(node_of(retarget, bone->parent)->world_rotation, inverse);
    glm_quat_rotatev(inverse, way.target, way.target);
    return cosine_between(way.source, way.target) > COSINE_OF_LIKE_AXES;
}

// One file may hold the skeleton turned by right angles, as when it faces the other way. Any other
// difference between the hips is a matter of their poses.
static void find_turn(gltf_retarget *retarget) {
    const retarget_bone *hips = NULL;
    for (size_t i = 0; !hips && i < retarget->target->node_count; i++) {
        const retarget_bone *bone = &retarget->bones[retarget->target->order[i]];
        hips = bone->source && bone->child_count > 1 && !bone->child->travels ? bone : NULL;
    }
    for (size_t i = 0; hips && i < retarget->target->node_count; i++) {
        const retarget_bone *bone = &retarget->bones[i];
        segment way;
        if (bone->parent == hips && find_segment(retarget, bone, &way) &&
            !has_like_axes(retarget, bone, way))
            return;
    }
    if (!hips)
        return;
    versor turn;
    mat3 matrix;
    glm_quat_conjugate(hips->source->world_rotation, turn);
    multiply(node_of(retarget, hips)->world_rotation, turn, turn);
    glm_quat_mat3(turn, matrix);
    for (int i = 0; i < 9; i++) {
        float *entry = &matrix[i / 3][i % 3];
        if (fabsf(*entry - roundf(*entry)) > 0.02F)
            return;
        *entry = roundf(*entry);
    }
    glm_mat3_quat(matrix, retarget->turn);
}

// The files share their axes if most children lie alike in their parents'. That cannot see a bone
// rolled about its length, which shows only if both files rest in the same pose.
static bool shares_axes(gltf_retarget *retarget) {
    double count = 0, like_axes = 0, like_poses = 0;
    bool is_rolled = false;
    for (size_t i = 0; i < retarget->target->node_count; i++) {
        const retarget_bone *bone = &retarget->bones[i];
        segment way;
        if (!find_segment(retarget, bone, &way))
            continue;
        count++;
        like_axes += has_like_axes(retarget, bone, way);
        glm_quat_rotatev(retarget->turn, way.source, way.source);
        like_poses += cosine_between(way.source, way.target) > COSINE_OF_LIKE_POSES;
        versor rotation;
        multiply(retarget->turn, bone->parent->source->world_rotation, rotation);
        is_rolled |=
            fabsf(glm_quat_dot(rotation, node_of(retarget, bone->parent)->world_rotation)) <
            COSINE_OF_LIKE_POSES;
    }
    return like_axes >= MOST * count && !(is_rolled && like_poses == count);
}

// Swings each of the target's bones to point as the source's does at rest, so that a clip made for
// a T-pose suits a model in an A-pose. The correction is what then remains between their axes.
static bool find_corrections(gltf_retarget *retarget) {
    const gltf_model *target = retarget->target;
    versor *swings = gltf_allocate(target->context, target->node_count, sizeof *swings);
    for (size_t i = 0; swings && i < target->node_count; i++) {
        size_t index = target->order[i];
        retarget_bone *bone = &retarget->bones[index];
        glm_quat_identity(bone->correction);
        if (!bone->source || retarget->shares_axes)
            continue;
        glm_quat_identity(swings[index]);
        if (bone->parent)
            glm_quat_copy(swings[bone->parent - retarget->bones], swings[index]);
        versor source, swung;
        segment way;
        if (bone->child_count == 1 && find_segment(retarget, bone->child, &way)) {
            glm_quat_rotatev(retarget->turn, way.source, way.source);
            glm_quat_rotatev(swings[index], way.target, way.target);
            glm_vec3_normalize(way.source);
            glm_vec3_normalize(way.target);
            glm_quat_from_vecs(way.target, way.source, swung);
            multiply(swung, swings[index], swings[index]);
        }
        multiply(retarget->turn, bone->source->world_rotation, source);
        multiply(swings[index], target->nodes[index].world_rotation, swung);
        multiply_inverse(source, swung, bone->correction);
    }
    return swings != NULL;
}

// The bind pose is the one that two files of a character are the likeliest to share.
static void take_bind_pose(gltf_model *model) {
    for (size_t i = 0; i < model->node_count; i++) {
        model_node *node = &model->nodes[model->order[i]];
        const float *bind = model->document->nodes.items[model->order[i]].bind_matrix;
        if (bind && node->parent && isnormal(glm_mat4_det(node->parent->world))) {
            mat4 inverse, local;
            memcpy(local, bind, sizeof local);
            glm_mat4_inv(node->parent->world, inverse);
            glm_mat4_mul(inverse, local, local);
            gltf_split_matrix((const float *)local, &node->local);
            node->matrix = NULL;
        }
        gltf_place_node(node, &node->local);
    }
}

// A skeleton may stand anywhere in its scene, but the ground is at height 0 in both.
static void keep_rest(gltf_retarget *retarget, retarget_bone *bone) {
    model_node *node = node_of(retarget, bone);
    node->matrix = NULL;
    bone->rest = node->local;
    local_scale(bone->source, bone->rest_scale);
    if (bone->parent) {
        glm_vec3_copy(bone->parent->origin_shift, bone->origin_shift);
        to_space_of(bone->parent->source, bone->source->world[3], bone->rest_offset);
        return;
    }
    vec3 origin = {0};
    if (real_parent(bone->source))
        glm_quat_rotatev(retarget->turn, real_parent(bone->source)->world[3], origin);
    if (real_parent(node))
        glm_vec3_copy(real_parent(node)->world[3], bone->origin_shift);
    glm_vec3_muladds(origin, -retarget->scale, bone->origin_shift);
    bone->origin_shift[1] = 0;
}

static void keep_rests(gltf_retarget *retarget, bool topmost) {
    for (size_t i = 0; i < retarget->target->node_count; i++) {
        retarget_bone *bone = &retarget->bones[retarget->target->order[i]];
        if (bone->source && topmost == !bone->parent)
            keep_rest(retarget, bone);
    }
}

bool gltf_prepare_retarget(gltf_model *target, gltf_model *source, model_animation *animations,
                           size_t animation_count) {
    gltf_context *context = target->context;
    bool is_played = false;
    for (size_t i = 0; i < animation_count; i++)
        is_played |= animations[i].file == source && animations[i].tracks;
    if (!is_played)
        return true;
    gltf_retarget *retarget = source->retarget = gltf_allocate(context, 1, sizeof *retarget);
    retarget_bone *bones = gltf_allocate(context, target->node_count, sizeof *bones);
    if (!retarget || !bones)
        return false;
    *retarget = (gltf_retarget){source, target, bones, .turn = GLM_QUAT_IDENTITY_INIT};
    if (!gltf_match_bones(retarget, animations, animation_count))
        return false;
    gltf_start_clip(source, NULL);
    gltf_start_clip(target, NULL);
    find_travellers(retarget);
    retarget->scale = find_scale(retarget);
    find_turn(retarget);
    // A skeleton may have been moved or scaled as a whole since it was bound.
    keep_rests(retarget, true);
    take_bind_pose(source);
    take_bind_pose(target);
    keep_rests(retarget, false);
    retarget->shares_axes = shares_axes(retarget);
    if (fabsf(retarget->scale - 1) > 0.005F)
        gltf_warn(context, "its movement is scaled by %.3g, to suit the model's units and legs",
                  retarget->scale);
    if (!retarget->shares_axes)
        gltf_warn(context, "its bones have other axes than the model's, so they are matched by the "
                           "rest poses of the two files");
    return find_corrections(retarget);
}

// ---- Posing -------------------------------------------------------------------------------------

// A bone that does not travel keeps the model's length, and moves only as far as its source has
// moved from its own rest.
static void follow_position(gltf_retarget *retarget, retarget_bone *bone, vec3 translation) {
    model_node *parent = node_of(retarget, bone)->parent;
    vec3 position, motion;
    if (bone->travels) {
        glm_vec3_copy(bone->origin_shift, position);
        glm_vec3_copy(bone->source->world[3], motion);
    } else {
        glm_mat4_mulv3(parent->world, translation, 1, position);
        glm_mat4_mulv3(bone->parent->source->world, bone->rest_offset, 1, motion);
        glm_vec3_sub(bone->source->world[3], motion, motion);
    }
    glm_quat_rotatev(retarget->turn, motion, motion);
    glm_vec3_muladds(motion, retarget->scale, position);
    to_space_of(parent, position, translation);
}

static void follow_scale(retarget_bone *bone, vec3 scale) {
    vec3 change;
    local_scale(bone->source, change);
    for (int axis = 0; axis < 3; axis++) {
        // A part that both files hide at rest, by a scale of zero, takes the source's scale.
        if (bone->rest_scale[axis] != 0)
            change[axis] /= bone->rest_scale[axis];
        else if (scale[axis] == 0)
            scale[axis] = 1;
    }
    // Each of the target's axes stretches as the source does along it.
    mat3 axes;
    glm_quat_mat3(bone->correction, axes);
    for (int axis = 0; axis < 3; axis++) {
        glm_vec3_mul(axes[axis], axes[axis], axes[axis]);
        scale[axis] *= glm_vec3_dot(axes[axis], change);
    }
}

void gltf_retarget_pose(gltf_retarget *retarget, const bool *keyed) {
    const gltf_model *target = retarget->target;
    for (size_t i = 0; i < target->node_count; i++) {
        model_node *node = &target->nodes[target->order[i]];
        retarget_bone *bone = &retarget->bones[target->order[i]];
        model_transform local = bone->source ? bone->rest : node->rest;
        if (bone->source) {
            multiply(retarget->turn, bone->source->world_rotation, local.rotation);
            multiply(local.rotation, bone->correction, local.rotation);
            if (node->parent)
                multiply_inverse(node->parent->world_rotation, local.rotation, local.rotation);
            follow_position(retarget, bone, local.translation);
            follow_scale(bone, local.scale);
        }
        gltf_place_node(node, &local);
        if (gltf_retarget_keys(retarget, target->order[i], keyed))
            node->local = local;
    }
}

bool gltf_retarget_keys(const gltf_retarget *retarget, size_t node, const bool *keyed) {
    const model_node *source = retarget->bones[node].source;
    return source && (!keyed || keyed[source - retarget->source->nodes]);
}
