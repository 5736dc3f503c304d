// Animations: their names, their tracks, and what they do to each node.
#include "accessor.h"
#include "model.h"

#include <stdio.h>
#include <string.h>

enum {
    MAX_CLIPS = 4096,
    MAX_SECONDS = 1000000,
};

static const char *const paths[] = {"translation", "rotation", "scale", "weights", NULL};
static const char *const interpolations[] = {"LINEAR", "STEP", "CUBICSPLINE", NULL};

static int find_word(const char *const *words, const char *word) {
    for (int i = 0; words[i]; i++)
        if (strcmp(words[i], word) == 0)
            return i;
    return -1;
}

// ---- Names --------------------------------------------------------------------------------------

static bool is_taken(const gltf_model *model, const char *name) {
    for (size_t i = 0; i < model->clip_count; i++)
        if (model->clips[i].name && strcmp(model->clips[i].name, name) == 0)
            return true;
    return false;
}

// The first clip of each name keeps it, before any name is made up.
static bool name_clips(gltf_model *model) {
    const gltf_animation *sources = model->document->animations.items;
    for (size_t i = 0; i < model->clip_count; i++)
        if (sources[i].name[0] && !is_taken(model, sources[i].name))
            model->clips[i].name = sources[i].name;
    for (size_t i = 0; i < model->clip_count; i++) {
        if (model->clips[i].name)
            continue;
        const char *name = sources[i].name[0] ? sources[i].name : "animation";
        do
            name = gltf_print(model->job, "%s_%zu", name, i);
        while (name && is_taken(model, name));
        if (!name)
            return false;
        if (sources[i].name[0])
            gltf_warn(model->job, "another clip is also named \"%s\", so one becomes \"%s\"",
                      sources[i].name, name);
        model->clips[i].name = name;
    }
    return true;
}

static bool check_names(const gltf_model *model, const string_list *names) {
    for (int i = 0; i < names->count; i++) {
        if (is_taken(model, names->items[i]))
            continue;
        char known[sizeof model->job->error.message] = "";
        for (size_t clip = 0, size = 0; clip < model->clip_count && size < sizeof known; clip++)
            size += (size_t)snprintf(known + size, sizeof known - size, "%s%s", clip ? ", " : "",
                                     model->clips[clip].name);
        return gltf_fail(model->job, VAT_ERROR_NOT_FOUND, "there is no clip \"%s\"; it has %s",
                         names->items[i], known);
    }
    return true;
}

static bool is_wanted(const string_list *names, const char *name) {
    for (int i = 0; i < names->count; i++)
        if (strcmp(names->items[i], name) == 0)
            return true;
    return names->count == 0;
}

// ---- Tracks -------------------------------------------------------------------------------------

// The specification forbids animating a node that has a matrix, but exporters do it.
static void split_matrix(model_node *node) {
    mat4 matrix;
    memcpy(matrix, node->matrix, sizeof matrix);
    bool mirrored = glm_mat4_det(matrix) < 0;
    for (int axis = 0; axis < 3; axis++) {
        float scale = glm_vec3_norm(matrix[axis]) * (mirrored && axis == 0 ? -1.0F : 1.0F);
        glm_vec3_scale(matrix[axis], scale != 0 ? 1 / scale : 0, matrix[axis]);
        node->rest.scale[axis] = scale;
    }
    glm_vec3_copy(matrix[3], node->rest.translation);
    glm_mat4_quat(matrix, node->rest.rotation);
    node->matrix = NULL;
}

static bool read_keys(gltf_model *model, const char *user, const gltf_curve *curve,
                      model_track *track) {
    gltf_job *job = model->job;
    int interpolation = find_word(interpolations, curve->interpolation);
    if (interpolation < 0)
        return gltf_damaged(job, "%s has the unknown interpolation \"%s\"", user,
                            curve->interpolation);
    track->interpolation = (model_interpolation)interpolation;
    track->times = gltf_read_floats(job, model->document, user, curve->input, 1, &track->key_count);
    if (!track->times)
        return false;
    for (size_t i = 1; i < track->key_count; i++)
        if (track->times[i] < track->times[i - 1])
            return gltf_damaged(job, "%s has keys that go back in time", user);

    size_t element = track->path == PATH_WEIGHTS ? 1 : track->width;
    size_t count = 0;
    track->values = gltf_read_floats(job, model->document, user, curve->output, element, &count);
    if (!track->values)
        return false;
    uint64_t needed = (uint64_t)track->key_count * (track->width / element) *
                      (track->interpolation == INTERPOLATION_CUBIC ? 3 : 1);
    if (count != needed)
        return gltf_damaged(job, "%s has %zu values for the %s of \"%s\" instead of %llu", user,
                            count, paths[track->path], track->node->name,
                            (unsigned long long)needed);
    // Slerp needs unit quaternions. A spline is only normalised once it has been evaluated.
    if (track->path == PATH_ROTATION && track->interpolation == INTERPOLATION_LINEAR)
        for (size_t i = 0; i < track->key_count; i++)
            glm_quat_normalize(gltf_key_value(track, i));
    return true;
}

static bool read_channel(gltf_model *model, const char *user, const gltf_animation *animation,
                         const gltf_channel *channel, model_clip *clip) {
    int path = find_word(paths, channel->path);
    if (path < 0) {
        gltf_warn(model->job, "animation of \"%s\" is ignored", channel->path);
        return true;
    }
    if (!gltf_exists(model->job, user, "node", channel->node, model->node_count) ||
        !gltf_exists(model->job, user, "sampler", channel->sampler, animation->samplers.count))
        return false;
    model_node *node = &model->nodes[channel->node];
    const size_t widths[] = {3, 4, 3, node->weight_count};
    if (widths[path] == 0) {
        gltf_warn(model->job, "\"%s\" has no morph targets, so its animated weights are ignored",
                  node->name);
        return true;
    }
    if (node->matrix && path != PATH_WEIGHTS)
        split_matrix(node);
    model_track *track = &clip->tracks[clip->track_count++];
    *track = (model_track){.node = node, .path = (model_path)path, .width = widths[path]};
    if (!read_keys(model, user, &animation->samplers.items[channel->sampler], track))
        return false;
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): gltf_fail() always returns false
    clip->duration = fmax(clip->duration, track->times[track->key_count - 1]);
    return true;
}

static bool read_clip(gltf_model *model, const gltf_animation *animation, model_clip *clip) {
    const char *user = gltf_print(model->job, "clip \"%s\"", clip->name);
    clip->tracks = gltf_allocate(model->job, animation->channels.count, sizeof *clip->tracks);
    if (!user || !clip->tracks)
        return false;
    for (size_t i = 0; i < animation->channels.count; i++)
        if (!read_channel(model, user, animation, &animation->channels.items[i], clip))
            return false;
    return clip->duration <= MAX_SECONDS ||
           gltf_fail(model->job, VAT_ERROR_LIMIT, "%s lasts %g s, which is too long to bake", user,
                     clip->duration);
}

// ---- What the clips do to each node -------------------------------------------------------------

static bool is_constant(const model_track *track) {
    const float *first = gltf_key_value(track, 0);
    bool cubic = track->interpolation == INTERPOLATION_CUBIC;
    for (size_t key = 0; key < track->key_count; key++) {
        const float *value = gltf_key_value(track, key);
        for (size_t i = 0; i < track->width; i++)
            if (value[i] != first[i] ||
                (cubic && ((value - track->width)[i] != 0 || (value + track->width)[i] != 0)))
                return false;
    }
    return true;
}

static bool mirrors(const float scale[3]) {
    return scale[0] * scale[1] * scale[2] < 0;
}

static void note_track(const model_track *track) {
    model_node *node = track->node;
    if (track->path == PATH_WEIGHTS)
        node->morphs |= !is_constant(track);
    for (size_t key = 0; track->path == PATH_SCALE && key < track->key_count; key++)
        node->flips |= mirrors(gltf_key_value(track, key)) != mirrors(node->rest.scale);
}

// Many exporters key every weight in every clip, whether it moves or not.
static bool find_changes(gltf_model *model) {
    float **held = gltf_allocate(model->job, model->node_count, sizeof *held);
    if (!held)
        return false;
    for (size_t c = 0; c < model->clip_count; c++) {
        const model_clip *clip = &model->clips[c];
        for (size_t i = 0; i < clip->track_count; i++)
            note_track(&clip->tracks[i]);
        gltf_pose(model, clip, 0);
        for (size_t n = 0; n < model->node_count; n++) {
            model_node *node = &model->nodes[n];
            if (c == 0 && node->weight_count > 0 &&
                !(held[n] = gltf_allocate(model->job, node->weight_count, sizeof(float))))
                return false;
            for (size_t i = 0; i < node->weight_count; i++) {
                node->morphs |= c > 0 && node->weights[i] != held[n][i];
                held[n][i] = node->weights[i];
            }
        }
    }
    for (size_t i = 0; i < model->node_count; i++) {
        model_node *node = &model->nodes[model->order[i]];
        node->flips |= node->parent && node->parent->flips;
        if (!node->morphs)
            node->rest_weights = held[model->order[i]];
    }
    return true;
}

bool gltf_read_clips(gltf_model *model, const string_list *names) {
    size_t count = model->document->animations.count;
    if (count > MAX_CLIPS)
        return gltf_fail(model->job, VAT_ERROR_LIMIT, "it has more than %d clips", MAX_CLIPS);
    model->clip_count = count > 0 ? count : 1;
    model->clips = gltf_allocate(model->job, model->clip_count, sizeof *model->clips);
    if (!model->clips)
        return false;
    if (count == 0) {
        model->clips[0].name = "still";
        return check_names(model, names);
    }
    if (!name_clips(model) || !check_names(model, names))
        return false;
    model->clip_count = 0;
    for (size_t i = 0; i < count; i++) {
        model_clip clip = model->clips[i];
        if (!is_wanted(names, clip.name))
            continue;
        if (!read_clip(model, &model->document->animations.items[i], &clip))
            return false;
        model->clips[model->clip_count++] = clip;
    }
    return find_changes(model);
}
