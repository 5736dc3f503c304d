// Evaluates keys, nodes, morph targets and skins, as the glTF specification defines them.
#include "model.h"
#include "retarget.h"

#include <string.h>

// ---- Keys ---------------------------------------------------------------------------------------

float *gltf_key_value(const model_track *track, size_t key) {
    size_t slot = track->interpolation == INTERPOLATION_CUBIC ? 3 * key + 1 : key;
    return track->values + slot * track->width;
}

// The last key at or before `time`, or else the first.
static size_t find_key(const model_track *track, double time) {
    size_t low = 0;
    for (size_t high = track->key_count; high - low > 1;) {
        size_t middle = low + (high - low) / 2;
        if (track->times[middle] <= time)
            low = middle;
        else
            high = middle;
    }
    return low;
}

// Not cglm's, which passes through zero between a quaternion and one close to its negative.
static void slerp(float *from, float *to, float share, float *out) {
    float cosine = glm_quat_dot(from, to);
    float from_weight = 1 - share;
    float to_weight = share;
    // The result is normalised later, which also stands for dividing by the angle's sine.
    if (fabsf(cosine) < 0.9999F) {
        float angle = acosf(fabsf(cosine));
        from_weight = sinf(from_weight * angle);
        to_weight = sinf(to_weight * angle);
    }
    for (int i = 0; i < 4; i++)
        out[i] = from_weight * from[i] + (cosine < 0 ? -to_weight : to_weight) * to[i];
}

static void sample_track(const model_track *track, double time, float *out) {
    size_t key = find_key(track, time);
    size_t width = track->width;
    float *from = gltf_key_value(track, key);
    if (track->interpolation == INTERPOLATION_STEP || key + 1 == track->key_count ||
        time <= track->times[key]) {
        memcpy(out, from, width * sizeof *out);
        return;
    }
    float *to = gltf_key_value(track, key + 1);
    double span = (double)track->times[key + 1] - track->times[key];
    float t = (float)((time - track->times[key]) / span);
    if (track->interpolation == INTERPOLATION_CUBIC) {
        const float *leaving = from + width;
        const float *arriving = to - width;
        for (size_t i = 0; i < width; i++)
            out[i] = from[i] + t * t * (3 - 2 * t) * (to[i] - from[i]) +
                     (float)span * t * (1 - t) * ((1 - t) * leaving[i] - t * arriving[i]);
    } else if (track->path == PATH_ROTATION) {
        slerp(from, to, t, out);
    } else {
        for (size_t i = 0; i < width; i++)
            out[i] = from[i] + t * (to[i] - from[i]);
    }
}

// ---- Nodes --------------------------------------------------------------------------------------

void gltf_place_node(model_node *node, model_transform *local) {
    mat4 matrix;
    glm_quat_normalize(local->rotation);
    if (node->matrix) {
        memcpy(matrix, node->matrix, sizeof matrix);
    } else {
        glm_quat_mat4(local->rotation, matrix);
        glm_scale(matrix, local->scale);
        glm_vec3_copy(local->translation, matrix[3]);
    }
    if (node->parent) {
        glm_mat4_mul(node->parent->world, matrix, node->world);
        glm_quat_mul(node->parent->world_rotation, local->rotation, node->world_rotation);
    } else {
        glm_mat4_copy(matrix, node->world);
        glm_quat_copy(local->rotation, node->world_rotation);
    }
}

static void reset_nodes(gltf_model *model) {
    for (size_t i = 0; i < model->node_count; i++) {
        model_node *node = &model->nodes[i];
        if (!node->moves)
            continue;
        node->local = node->rest;
        if (node->weight_count > 0)
            memcpy(node->weights, node->rest_weights, node->weight_count * sizeof(float));
    }
}

void gltf_place_nodes(gltf_model *model) {
    for (size_t i = 0; i < model->node_count; i++) {
        model_node *node = &model->nodes[model->order[i]];
        if (!node->moves)
            continue;
        gltf_place_node(node, &node->local);
        for (model_bone *bone = node->bones; bone; bone = bone->next)
            glm_mat4_mul(node->world, bone->inverse_bind, model->bone_matrices[bone->index]);
    }
}

// ---- Clips --------------------------------------------------------------------------------------

typedef enum track_choice {
    TRACKS_ALL,
    TRACKS_WAITING, // for their first key
    TRACKS_BEGUN,
} track_choice;

static void apply_tracks(const model_animation *animation, double time, track_choice choice) {
    for (size_t i = 0; i < animation->track_count; i++) {
        const model_track *track = &animation->tracks[i];
        model_node *node = track->node;
        if (!node->moves ||
            (choice != TRACKS_ALL && (time >= track->times[0]) != (choice == TRACKS_BEGUN)))
            continue;
        float *targets[] = {node->local.translation, node->local.rotation, node->local.scale,
                            node->weights};
        sample_track(track, time, targets[track->path]);
    }
}

static void apply_layer(const model_clip *clip, size_t index, double time, track_choice choice) {
    const model_animation *animation = clip->layers[index].animation;
    if (index == 0 && clip->passes > 1)
        time -= clip->period * fmin(floor(time / clip->period), clip->passes - 1);
    time += clip->layers[index].offset;
    if (!animation->file->retarget) {
        apply_tracks(animation, time, choice);
    } else if (choice == TRACKS_ALL || (time >= animation->start) == (choice == TRACKS_BEGUN)) {
        reset_nodes(animation->file);
        apply_tracks(animation, time, TRACKS_ALL);
        gltf_place_nodes(animation->file);
        gltf_retarget_pose(animation->file->retarget, index > 0 ? animation->keyed : NULL);
    }
}

// A track replaces what lower layers key from its first key on. Until then it holds that key, but
// only where they key nothing.
void gltf_pose(gltf_model *model, const model_clip *clip, double time) {
    size_t count = clip ? clip->layer_count : 0;
    reset_nodes(model);
    for (size_t i = 1; i < count; i++)
        apply_layer(clip, count - i, time, TRACKS_WAITING);
    for (size_t i = 0; i < count; i++)
        apply_layer(clip, i, time, i == 0 ? TRACKS_ALL : TRACKS_BEGUN);
    gltf_place_nodes(model);
}

static void set_all_moving(gltf_model *model, bool moves) {
    for (size_t i = 0; i < model->node_count; i++)
        model->nodes[i].moves = moves;
}

static void find_moving_nodes(gltf_model *model, const model_clip *clip) {
    set_all_moving(model, false);
    for (size_t layer = 0; clip && layer < clip->layer_count; layer++) {
        const model_animation *animation = clip->layers[layer].animation;
        if (animation->file->retarget)
            set_all_moving(model, true);
        for (size_t i = 0; i < animation->track_count; i++)
            animation->tracks[i].node->moves |=
                layer > 0 || !gltf_is_constant(&animation->tracks[i]);
    }
    for (size_t i = 0; i < model->node_count; i++) {
        model_node *node = &model->nodes[model->order[i]];
        node->moves |= node->parent && node->parent->moves;
        for (model_bone *bone = node->bones; bone; bone = bone->next)
            model->moving_bones[bone->index] = node->moves;
    }
}

static bool part_moves(const gltf_model *model, const model_part *part) {
    for (size_t i = 0; i < part->vertex_count * part->influence_count; i++)
        if (part->influences[i].weight > 0 && model->moving_bones[part->influences[i].bone])
            return true;
    return part->target_count > 0 && part->node->moves;
}

void gltf_start_clip(gltf_model *model, const model_clip *clip) {
    set_all_moving(model, true);
    for (size_t i = 0; clip && i < clip->layer_count; i++)
        set_all_moving(clip->layers[i].animation->file, true);
    gltf_pose(model, clip, 0);
    find_moving_nodes(model, clip);
    for (size_t i = 0; i < model->part_count; i++)
        model->parts[i].moves = part_moves(model, &model->parts[i]);
}

// ---- Vertices -----------------------------------------------------------------------------------

static void add_scaled(float *restrict to, const float *restrict from, float scale, size_t count) {
    for (size_t i = 0; i < count; i++)
        to[i] += scale * from[i];
}

void gltf_morph(const model_part *part, float *positions, float *normals) {
    for (size_t i = 0; i < part->target_count; i++) {
        float weight = part->node->weights[i];
        if (weight != 0 && part->targets[i].positions)
            add_scaled(positions, part->targets[i].positions, weight, 3 * part->vertex_count);
        if (weight != 0 && part->targets[i].normals)
            add_scaled(normals, part->targets[i].normals, weight, 3 * part->vertex_count);
    }
}

// A face that has shrunk to nothing has no direction, but still needs a normal.
static void write_unit(vec3 direction, float *normal) {
    float length = glm_vec3_norm(direction);
    if (length > 0 && isfinite(length))
        glm_vec3_scale(direction, 1 / length, normal);
    else
        glm_vec3_copy(GLM_ZUP, normal);
}

void gltf_flat_normals(const model_part *part, float *positions, float *normals) {
    for (size_t i = 0; i < 3 * part->vertex_count; i += 9) {
        vec3 edges[2];
        vec3 normal;
        glm_vec3_sub(positions + i + 3, positions + i, edges[0]);
        glm_vec3_sub(positions + i + 6, positions + i, edges[1]);
        glm_vec3_cross(edges[0], edges[1], normal);
        write_unit(normal, normals + i);
        glm_vec3_copy(normals + i, normals + i + 3);
        glm_vec3_copy(normals + i, normals + i + 6);
    }
}

// `cofactors` turns normals, and unlike the inverse transpose it exists for a flattened part.
static void blend_bones(gltf_model *model, const model_influence *influences, size_t count,
                        mat4 blend, mat3 cofactors) {
    memset(blend, 0, sizeof(mat4));
    for (size_t i = 0; i < count && influences[i].weight > 0; i++)
        for (int column = 0; column < 4; column++)
            glm_vec4_muladds(model->bone_matrices[influences[i].bone][column], influences[i].weight,
                             blend[column]);
    glm_vec3_cross(blend[1], blend[2], cofactors[0]);
    glm_vec3_cross(blend[2], blend[0], cofactors[1]);
    glm_vec3_cross(blend[0], blend[1], cofactors[2]);
}

static bool same_influences(const model_influence *a, const model_influence *b, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (a[i].bone != b[i].bone || a[i].weight != b[i].weight)
            return false;
    return true;
}

void gltf_pose_part(gltf_model *model, const model_part *part) {
    float *positions = part->positions;
    float *normals = part->normals;
    if (part->target_count > 0) {
        positions = memcpy(part->posed_positions, positions, part->vertex_count * sizeof(vec3));
        normals = memcpy(part->posed_normals, normals, part->vertex_count * sizeof(vec3));
        gltf_morph(part, positions, normals);
    }
    mat4 blend = GLM_MAT4_ZERO_INIT;
    mat3 cofactors = GLM_MAT3_ZERO_INIT;
    size_t count = part->influence_count;
    for (size_t v = 0; v < part->vertex_count; v++) {
        const model_influence *influences = part->influences + v * count;
        // Neighbours often have the same influences, and all of a rigid part does.
        if (v == 0 || !same_influences(influences, influences - count, count))
            blend_bones(model, influences, count, blend, cofactors);
        glm_mat4_mulv3(blend, positions + 3 * v, 1, part->posed_positions + 3 * v);
        if (!part->flat) {
            vec3 normal;
            glm_mat3_mulv(cofactors, normals + 3 * v, normal);
            write_unit(normal, part->posed_normals + 3 * v);
        }
    }
    if (part->flat)
        gltf_flat_normals(part, part->posed_positions, part->posed_normals);
}
