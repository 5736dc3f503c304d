// Animation stacks, as linear keys.
#include "reader.h"

#include <assimp/anim.h>

#include <string.h>

#define DEFAULT_TICKS_PER_SECOND 30.0

typedef struct animation_reader {
    fbx_reader *reader;
    gltf_animation *animation;
    double ticks_per_second;
    double morph_start; // in ticks
} animation_reader;

typedef struct key_list {
    float *times, *values;
} key_list;

// Adds a track of `count` keys, and returns their room. Its `times` is NULL on failure.
static key_list add_track(const animation_reader *to, int node, const char *path, size_t count,
                          size_t width) {
    fbx_reader *reader = to->reader;
    gltf_animation *animation = to->animation;
    key_list keys = {gltf_allocate(reader->context, count, sizeof(float)),
                     gltf_allocate(reader->context, count, width * sizeof(float))};
    size_t element = strcmp(path, "weights") == 0 ? 1 : width;
    gltf_curve curve = {
        fbx_add_accessor(reader, keys.times, count, GLTF_F32, 1, sizeof(float)),
        fbx_add_accessor(reader, keys.values, count * width / element, GLTF_F32, (int)element,
                         element * sizeof(float)),
        "LINEAR",
    };
    if (curve.input == -1 || curve.output == -1)
        return (key_list){0};
    animation->channels.items[animation->channels.count++] =
        (gltf_channel){(int)animation->samplers.count, node, path};
    animation->samplers.items[animation->samplers.count++] = curve;
    return keys;
}

static void read_vectors(const animation_reader *to, int node, const char *path,
                         const struct aiVectorKey *from, size_t count) {
    key_list keys = count > 0 ? add_track(to, node, path, count, 3) : (key_list){0};
    for (size_t i = 0; keys.times && i < count; i++) {
        keys.times[i] = (float)(from[i].mTime / to->ticks_per_second);
        glm_vec3_copy((vec3){from[i].mValue.x, from[i].mValue.y, from[i].mValue.z},
                      keys.values + 3 * i);
    }
}

// assimp's keys end in the post-rotation, where FBX has its inverse. Two inverses mend that.
static void read_rotations(const animation_reader *to, int node, const struct aiQuatKey *from,
                           size_t count) {
    float *inverse = to->reader->nodes[node].post_rotation;
    versor mend;
    glm_quat_mul(inverse, inverse, mend);
    key_list keys = count > 0 ? add_track(to, node, "rotation", count, 4) : (key_list){0};
    for (size_t i = 0; keys.times && i < count; i++) {
        struct aiQuaternion value = from[i].mValue;
        keys.times[i] = (float)(from[i].mTime / to->ticks_per_second);
        glm_quat_mul((versor){value.x, value.y, value.z, value.w}, mend, keys.values + 4 * i);
    }
}

// Each key has only the targets that were keyed at its time.
static void fill_weights(const struct aiMeshMorphAnim *from, unsigned target, size_t width,
                         key_list keys) {
    float *values = keys.values + target;
    size_t filled = 0;
    for (size_t k = 0; k < from->mNumKeys; k++) {
        const struct aiMeshMorphKey *key = &from->mKeys[k];
        for (unsigned i = 0; i < key->mNumValuesAndWeights; i++) {
            if (key->mValues[i] != target)
                continue;
            float weight = (float)key->mWeights[i];
            size_t last = filled > 0 ? filled - 1 : k;
            for (; filled < k; filled++)
                values[filled * width] = last == k
                                             ? weight
                                             : glm_lerp(values[last * width], weight,
                                                        (keys.times[filled] - keys.times[last]) /
                                                            (keys.times[k] - keys.times[last]));
            values[k * width] = weight;
            filled = k + 1;
        }
    }
    for (size_t k = filled; filled > 0 && k < from->mNumKeys; k++)
        values[k * width] = values[(filled - 1) * width];
}

// The channel is named "node*N".
static void read_weights(const animation_reader *to, const struct aiMeshMorphAnim *from) {
    const fbx_reader *reader = to->reader;
    const char *name = from->mName.data;
    int node = fbx_find_node(
        reader, name, strrchr(name, '*') ? (size_t)(strrchr(name, '*') - name) : strlen(name));
    const struct aiNode *source = node == -1 ? NULL : reader->nodes[node].source;
    unsigned width = source && source->mNumMeshes > 0
                         ? reader->scene->mMeshes[source->mMeshes[0]]->mNumAnimMeshes
                         : 0;
    if (width == 0 || from->mNumKeys == 0)
        return;
    key_list keys = add_track(to, node, "weights", from->mNumKeys, width);
    for (size_t k = 0; keys.times && k < from->mNumKeys; k++)
        keys.times[k] = (float)((from->mKeys[k].mTime - to->morph_start) / to->ticks_per_second);
    for (unsigned target = 0; keys.times && target < width; target++)
        fill_weights(from, target, width, keys);
}

static bool read_animation(fbx_reader *reader, const struct aiAnimation *from,
                           gltf_animation *animation) {
    gltf_context *context = reader->context;
    size_t count = 3 * (size_t)from->mNumChannels + from->mNumMorphMeshChannels;
    animation->name = gltf_print(context, "%s", from->mName.data);
    animation->channels.items = gltf_allocate(context, count, sizeof(gltf_channel));
    animation->samplers.items = gltf_allocate(context, count, sizeof(gltf_curve));
    if (context->error.code != VAT_OK)
        return false;
    animation_reader to = {reader, animation,
                           from->mTicksPerSecond > 0 ? from->mTicksPerSecond
                                                     : DEFAULT_TICKS_PER_SECOND};
    // With only blend shapes and no stated range, assimp takes 1e10 for the start and -1e10 for the
    // end.
    to.morph_start = from->mNumChannels == 0 && from->mDuration < 0 ? from->mDuration / 2 : 0;
    for (unsigned i = 0; i < from->mNumChannels; i++) {
        const struct aiNodeAnim *channel = from->mChannels[i];
        int node = fbx_find_node(reader, channel->mNodeName.data, channel->mNodeName.length);
        if (node == -1) {
            gltf_warn(context,
                      "clip \"%s\" moves \"%s\", which assimp did not read; export it as glTF",
                      animation->name, channel->mNodeName.data);
            continue;
        }
        read_vectors(&to, node, "translation", channel->mPositionKeys, channel->mNumPositionKeys);
        read_rotations(&to, node, channel->mRotationKeys, channel->mNumRotationKeys);
        read_vectors(&to, node, "scale", channel->mScalingKeys, channel->mNumScalingKeys);
    }
    for (unsigned i = 0; i < from->mNumMorphMeshChannels; i++)
        read_weights(&to, from->mMorphMeshChannels[i]);
    return context->error.code == VAT_OK;
}

bool fbx_read_animations(fbx_reader *reader) {
    size_t count = reader->document->animations.count = reader->scene->mNumAnimations;
    gltf_animation *animations = gltf_allocate(reader->context, count, sizeof *animations);
    reader->document->animations.items = animations;
    for (size_t i = 0; animations && i < count; i++)
        if (!read_animation(reader, reader->scene->mAnimations[i], &animations[i]))
            return false;
    return animations != NULL;
}
