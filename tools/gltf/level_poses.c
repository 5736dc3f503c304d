// Chooses the poses by which levels of detail are judged: those that differ the most.
#include "levels.h"

#include <float.h>
#include <string.h>

enum {
    POSES = 14,
    TRIALS = 600, // the moments of all clips that they are chosen from, or 3 a clip if that is more
    FEATURES = 128, // numbers that stand for a pose; a larger model's are added up in turn
};

typedef struct trial {
    const model_clip *clip;
    double time;
    float features[FEATURES];
    float distance; // squared, to the nearest that has been chosen
} trial;

// By node: the rotation and the morph weights that are the furthest from rest, and the largest
// scale.
typedef struct extreme {
    versor rotation;
    vec3 scale;
    float turn, morph;
    float *weights;
} extreme;

static float bounded(float change, float rest) {
    return change / (fabsf(change) + rest + 1e-12F);
}

// Adds the node's features from `*next` on.
static void observe_node(model_node *node, extreme *most, float *features, size_t *next) {
    float cosine = glm_quat_dot(node->local.rotation, node->rest.rotation);
    float length = glm_vec3_norm(node->rest.translation), morph = 0;
    for (int i = 0; i < 4; i++)
        features[(*next)++ % FEATURES] += copysignf(1, cosine) * node->local.rotation[i];
    for (int i = 0; i < 3; i++) {
        features[(*next)++ % FEATURES] +=
            bounded(node->local.translation[i] - node->rest.translation[i], length) / 2;
        features[(*next)++ % FEATURES] +=
            2 * bounded(node->local.scale[i] - node->rest.scale[i], fabsf(node->rest.scale[i]));
    }
    for (size_t i = 0; i < node->weight_count; i++) {
        features[(*next)++ % FEATURES] += node->weights[i];
        morph += fabsf(node->weights[i] - node->rest_weights[i]);
    }
    if (1 - fabsf(cosine) > most->turn) {
        most->turn = 1 - fabsf(cosine);
        glm_quat_copy(node->local.rotation, most->rotation);
    }
    if (glm_vec3_norm2(node->local.scale) > glm_vec3_norm2(most->scale))
        glm_vec3_copy(node->local.scale, most->scale);
    if (morph > most->morph) {
        most->morph = morph;
        memcpy(most->weights, node->weights, node->weight_count * sizeof(float));
    }
}

static trial *try_poses(gltf_model *model, extreme *extremes, size_t *count) {
    size_t each = TRIALS / model->clip_count > 3 ? TRIALS / model->clip_count : 3;
    trial *trials =
        gltf_allocate(model->context, *count = each * model->clip_count, sizeof *trials);
    for (size_t i = 0; trials && i < *count; i++) {
        const model_clip *clip = &model->clips[i / each];
        trials[i] = (trial){clip, clip->duration * (double)(i % each) / (double)(each - 1),
                            .distance = FLT_MAX};
        if (i % each == 0)
            gltf_start_clip(model, clip);
        gltf_pose(model, clip, trials[i].time);
        size_t next = 0;
        for (size_t n = 0; n < model->node_count; n++)
            observe_node(&model->nodes[n], &extremes[n], trials[i].features, &next);
    }
    return trials;
}

// The trial that is the furthest from all that have been chosen, of which `latest` is the last.
static const trial *choose_next(trial *trials, size_t count, const trial *latest) {
    const trial *furthest = trials;
    for (trial *one = trials; one < trials + count; one++) {
        float distance = 0;
        for (int i = 0; i < FEATURES; i++)
            distance += glm_pow2(one->features[i] - latest->features[i]);
        one->distance = fminf(one->distance, distance);
        furthest = one->distance > furthest->distance ? one : furthest;
    }
    return furthest;
}

static void copy_posed_part(gltf_model *model, size_t index, vec3 *to) {
    const model_part *part = &model->parts[index];
    gltf_pose_part(model, part);
    memcpy(to, part->posed_positions, part->vertex_count * sizeof *to);
}

static void keep_pose(const gltf_setup *setup, const trial *chosen, size_t pose, lod_model *out) {
    gltf_model *model = setup->model;
    gltf_start_clip(model, chosen->clip);
    gltf_pose(model, chosen->clip, chosen->time);
    for (size_t i = 0; i < model->part_count; i++) {
        size_t count = model->parts[i].vertex_count;
        copy_posed_part(model, i, out->parts[i].poses + pose * count);
        for (size_t v = 0; !out->bones && v < count; v++)
            glm_vec3_normalize_to(model->parts[i].posed_normals + 3 * v,
                                  out->parts[i].normals[pose * count + v]);
    }
    for (uint32_t i = 0; out->bones && i < model->bone_count; i++)
        glm_mat4_copy(model->bone_matrices[i],
                      out->bones[pose * out->bone_count + gltf_recorded_bone(setup, i)]);
}

static void keep_bent_pose(gltf_model *model, extreme *extremes, lod_model *out) {
    gltf_start_clip(model, NULL);
    for (size_t i = 0; i < model->node_count; i++) {
        model_node *node = &model->nodes[i];
        node->moves = true;
        glm_vec3_copy(extremes[i].scale, node->local.scale);
        if (extremes[i].turn > 0)
            glm_quat_copy(extremes[i].rotation, node->local.rotation);
        if (extremes[i].morph > 0)
            memcpy(node->weights, extremes[i].weights, node->weight_count * sizeof(float));
    }
    gltf_place_nodes(model);
    for (size_t i = 0; i < model->part_count; i++)
        copy_posed_part(model, i, out->parts[i].bent);
}

static bool make_room(const gltf_recording *recording, extreme *extremes, lod_model *out) {
    const gltf_setup *setup = recording->setup;
    const gltf_model *model = setup->model;
    gltf_context *context = model->context;
    out->pose_count = POSES;
    out->bone_count = setup->skeleton.count > 0 ? (size_t)setup->skeleton.count : model->bone_count;
    if (recording->mode == VAT_MODE_BONE_3D)
        out->bones = gltf_allocate(context, POSES * out->bone_count, sizeof *out->bones);
    for (size_t i = 0; i < model->part_count; i++) {
        size_t count = model->parts[i].vertex_count;
        out->parts[i].poses = gltf_allocate(context, POSES * count, sizeof(vec3));
        if (!out->bones)
            out->parts[i].normals = gltf_allocate(context, POSES * count, sizeof(vec3));
        out->parts[i].bent = gltf_allocate(context, count, sizeof(vec3));
    }
    for (size_t i = 0; i < model->node_count; i++)
        extremes[i].weights = gltf_allocate(context, model->nodes[i].weight_count, sizeof(float));
    return context->error.code == VAT_OK;
}

bool gltf_choose_poses(const gltf_recording *recording, lod_model *out) {
    gltf_model *model = recording->setup->model;
    extreme *extremes = gltf_allocate(model->context, model->node_count, sizeof *extremes);
    size_t count;
    trial *trials =
        extremes && make_room(recording, extremes, out) ? try_poses(model, extremes, &count) : NULL;
    if (!trials)
        return false;
    const trial *chosen = trials;
    for (size_t pose = 0; pose < POSES; pose++) {
        keep_pose(recording->setup, chosen, pose, out);
        chosen = choose_next(trials, count, chosen);
    }
    keep_bent_pose(model, extremes, out);
    return true;
}
