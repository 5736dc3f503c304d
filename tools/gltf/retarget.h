// Plays the animations of one file on the nodes of another, matched by name.
//
// Poses are carried over in world space, since two files of one skeleton seldom agree on the nodes
// above it and between its bones, or on their units. "Source" is the file of animations, and
// "target" the model that is baked.
#ifndef VAT_GLTF_RETARGET_H
#define VAT_GLTF_RETARGET_H

#include "model.h"

// A node of the target.
typedef struct retarget_bone {
    model_node *source;           // the node that drives it, or NULL
    struct retarget_bone *parent; // the nearest ancestor that is driven, or NULL
    struct retarget_bone *child;  // one of those whose `parent` this is
    int child_count;
    model_transform rest; // its own, in the bind pose if the file has one
    bool travels;         // it takes the source's position, as hips do, rather than keeping its own
    vec3 origin_shift;    // for one that travels: from the source's origin to the target's
    vec3 rest_offset; // for the others: where the source rests, in the space of its parent's source
    vec3 rest_scale;  // the source's
    versor correction; // from the target's axes to the source's
} retarget_bone;

typedef struct gltf_retarget {
    gltf_model *source, *target;
    retarget_bone *bones;
    float scale;      // the target's lengths, for each unit of the source's
    versor turn;      // from the source's world to the target's
    bool shares_axes; // the bones of both have the same local axes
} gltf_retarget;

// Gives `source` its `retarget`, if any of the animations that have been read is its own.
bool gltf_prepare_retarget(gltf_model *target, gltf_model *source, model_animation *animations,
                           size_t animation_count);

// The step of that which fills in each bone's `source`, `parent` and `child`, and the animations'
// `keyed`. It names the bones that do not match, and fails if hardly any does.
bool gltf_match_bones(gltf_retarget *retarget, model_animation *animations, size_t animation_count);

// Whether a bone's name has the word in it, in any case. The word is in lower case.
bool gltf_name_has(const char *name, const char *word);

// Sets the `local` of the target's nodes from the source's current pose, and spoils their `world`.
// With `keyed`, it sets only those whose source is marked there.
void gltf_retarget_pose(gltf_retarget *retarget, const bool *keyed);

// Whether one of the model's nodes has a match among the `keyed` nodes of the other file.
bool gltf_retarget_keys(const gltf_retarget *retarget, size_t node, const bool *keyed);

#endif
