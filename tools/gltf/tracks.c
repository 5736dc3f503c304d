// An animation's tracks, and what the clips do to each node.
#include "accessor.h"
#include "model.h"

#include <string.h>

static const char *const paths[] = {"translation", "rotation", "scale", "weights", NULL};
static const char *const interpolations[] = {"LINEAR", "STEP", "CUBICSPLINE", NULL};

static int find_word(const char *const *words, const char *word) {
    for (int i = 0; words[i]; i++)
        if (strcmp(words[i], word) == 0)
            return i;
    return -1;
}

// ---- Tracks -------------------------------------------------------------------------------------

static bool read_keys(gltf_model *model, const char *user, const gltf_curve *curve,
                      model_track *track) {
    gltf_context *context = model->context;
    int interpolation = find_word(interpolations, curve->interpolation);
    if (interpolation < 0)
        return gltf_damaged(context, "%s has the unknown interpolation \"%s\"", user,
                            curve->interpolation);
    track->interpolation = (model_interpolation)interpolation;
    track->times =
        gltf_read_floats(context, model->document, user, curve->input, 1, &track->key_count);
    if (!track->times)
        return false;
    for (size_t i = 1; i < track->key_count; i++)
        if (track->times[i] < track->times[i - 1])
            return gltf_damaged(context, "%s has keys that go back in time", user);

    size_t element = track->path == PATH_WEIGHTS ? 1 : track->width;
    size_t count = 0;
    track->values =
        gltf_read_floats(context, model->document, user, curve->output, element, &count);
    if (!track->values)
        return false;
    uint64_t needed = (uint64_t)track->key_count * (track->width / element) *
                      (track->interpolation == INTERPOLATION_CUBIC ? 3 : 1);
    if (count != needed)
        return gltf_damaged(context, "%s has %zu values for the %s of \"%s\" instead of %llu", user,
                            count, paths[track->path], track->node->name,
                            (unsigned long long)needed);
    // Slerp needs unit quaternions. A spline is only normalised once it has been evaluated.
    if (track->path == PATH_ROTATION && track->interpolation == INTERPOLATION_LINEAR)
        for (size_t i = 0; i < track->key_count; i++)
            glm_quat_normalize(gltf_key_value(track, i));
    return true;
}

static bool read_channel(gltf_model *model, const char *user, const gltf_channel *channel,
                         model_animation *animation) {
    const gltf_animation *source = animation->source;
    // A channel with no node belongs to an extension, which has its own note. Older releases of
    // tinygltf drop such a channel, and newer ones keep it.
    if (channel->node == -1)
        return true;
    int path = find_word(paths, channel->path);
    if (path < 0) {
        gltf_warn(model->context, "animation of \"%s\" is ignored", channel->path);
        return true;
    }
    if (!gltf_exists(model->context, user, "node", channel->node, model->node_count) ||
        !gltf_exists(model->context, user, "sampler", channel->sampler, source->samplers.count))
        return false;
    model_node *node = &model->nodes[channel->node];
    const size_t widths[] = {3, 4, 3, node->weight_count};
    if (widths[path] == 0) {
        gltf_warn(model->context,
                  "\"%s\" has no morph targets, so its animated weights are ignored", node->name);
        return true;
    }
    // The specification forbids animating a node that has a matrix, but exporters do it.
    if (path != PATH_WEIGHTS)
        node->matrix = NULL;
    model_track *track = &animation->tracks[animation->track_count++];
    *track = (model_track){.node = node, .path = (model_path)path, .width = widths[path]};
    if (!read_keys(model, user, &source->samplers.items[channel->sampler], track))
        return false;
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): gltf_fail() always returns false
    double first = track->times[0], last = track->times[track->key_count - 1];
    animation->start = animation->track_count > 1 ? fmin(animation->start, first) : first;
    animation->end = animation->track_count > 1 ? fmax(animation->end, last) : last;
    return true;
}

bool gltf_read_tracks(model_animation *animation) {
    gltf_model *file = animation->file;
    size_t count = animation->source->channels.count;
    const char *user = gltf_print(file->context, "clip \"%s\"", animation->name);
    animation->tracks = gltf_allocate(file->context, count, sizeof *animation->tracks);
    if (!user || !animation->tracks)
        return false;
    for (size_t i = 0; i < count; i++)
        if (!read_channel(file, user, &animation->source->channels.items[i], animation))
            return false;
    return true;
}

// ---- What the clips do to each node -------------------------------------------------------------

bool gltf_is_constant(const model_track *track) {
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

// A still track of an upper layer changes its node too, if it takes over after the clip's start.
static void note_track(const model_track *track, bool is_layered) {
    model_node *node = track->node;
    if (track->path == PATH_WEIGHTS)
        node->morphs |= !gltf_is_constant(track) || (is_layered && track->times[0] > 0);
    for (size_t key = 0; track->path == PATH_SCALE && key < track->key_count; key++)
        node->flips |= mirrors(gltf_key_value(track, key)) != mirrors(node->rest.scale);
}

// Many exporters key every weight in every clip, whether it moves or not.
bool gltf_find_changes(gltf_model *model) {
    float **held = gltf_allocate(model->context, model->node_count, sizeof *held);
    if (!held)
        return false;
    for (size_t c = 0; c < model->clip_count; c++) {
        const model_clip *clip = &model->clips[c];
        for (size_t layer = 0; layer < clip->layer_count; layer++) {
            const model_animation *animation = clip->layers[layer].animation;
            for (size_t i = 0; i < animation->track_count; i++)
                note_track(&animation->tracks[i], layer > 0);
        }
        gltf_start_clip(model, clip);
        for (size_t n = 0; n < model->node_count; n++) {
            model_node *node = &model->nodes[n];
            if (c == 0 && node->weight_count > 0 &&
                !(held[n] = gltf_allocate(model->context, node->weight_count, sizeof(float))))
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
