// Matches the nodes of two files by name.
#include "retarget.h"
#include "text.h"

#include <ctype.h>
#include <string.h>

enum {
    FOREIGN_RATIO = 2, // bones without a match to each with one, past which it is another skeleton
};

bool gltf_name_has(const char *name, const char *word) {
    for (; *name; name++)
        if (starts_alike(name, word, strlen(word)))
            return true;
    return false;
}

// Mixamo's hips are "mixamorig:Hips", "mixamorig7:Hips", "mixamorigHips" or "Hips", depending on
// the character and on the tools that it went through.
static const char *without_prefix(const char *name) {
    static const char mixamo[] = "mixamorig";
    for (const char *at = name; *at; at++)
        name = (*at == ':' || *at == '|') && at[1] ? at + 1 : name;
    if (starts_alike(name, mixamo, strlen(mixamo)))
        name += strlen(mixamo) + strspn(name + strlen(mixamo), "0123456789");
    return name;
}

// Tools also differ in case, and in which of "hand.L", "hand_L" and "handL" they allow.
static bool are_alike(const char *a, const char *b) {
    for (;; a++, b++) {
        a += strspn(a, " ._-");
        b += strspn(b, " ._-");
        if (!*a || tolower((unsigned char)*a) != tolower((unsigned char)*b))
            return !*a && !*b;
    }
}

// Sketchfab numbers every node, as in "Hips_01".
static bool is_numbered_copy(const char *copy, const char *name) {
    size_t length = strlen(name);
    return starts_alike(copy, name, length) && copy[length] == '_' && copy[length + 1] &&
           !copy[length + 1 + strspn(copy + length + 1, "0123456789")];
}

typedef enum likeness {
    LIKENESS_EXACT,
    LIKENESS_LOOSE,
    LIKENESS_NUMBERED,
    LIKENESS_COUNT,
} likeness;

static bool names_match(const char *a, const char *b, likeness needed) {
    if (needed == LIKENESS_EXACT)
        return strcmp(a, b) == 0;
    a = without_prefix(a);
    b = without_prefix(b);
    return needed == LIKENESS_LOOSE ? are_alike(a, b)
                                    : is_numbered_copy(a, b) || is_numbered_copy(b, a);
}

static size_t index_of(const gltf_model *model, const model_node *node) {
    return (size_t)(node - model->nodes);
}

// Fills `matches` with the target's node for each of the source's. The closest names pair first,
// and where a mesh has the name of a joint, joints with joints.
static void pair_nodes(gltf_retarget *retarget, model_node **matches) {
    gltf_model *source = retarget->source;
    gltf_model *target = retarget->target;
    for (int pass = 0; pass < 2 * LIKENESS_COUNT; pass++) {
        for (size_t t = 0; t < target->node_count; t++) {
            model_node *node = &target->nodes[t];
            bool has_mesh = target->document->nodes.items[t].mesh != -1;
            // A number alone tells apart nodes of too many other kinds, such as "Cube_1".
            if (node->is_pivot || (pass / 2 == LIKENESS_NUMBERED && !node->is_joint))
                continue;
            for (size_t s = 0; !retarget->bones[t].source && s < source->node_count; s++) {
                if (matches[s] || source->nodes[s].is_pivot ||
                    (pass % 2 == 0 && has_mesh != (source->document->nodes.items[s].mesh != -1)) ||
                    !names_match(node->name, source->nodes[s].name, (likeness)(pass / 2)))
                    continue;
                matches[s] = node;
                retarget->bones[t].source = &source->nodes[s];
            }
        }
    }
}

// Marks the nodes that the animation moves, there and in `keyed_by_any`. Its morph weights need no
// retargeting, so their tracks are handed to the target's nodes.
static bool find_keyed(gltf_retarget *retarget, model_node **matches, model_animation *animation,
                       bool *keyed_by_any) {
    const gltf_model *source = retarget->source;
    animation->keyed = gltf_allocate(source->context, source->node_count, sizeof(bool));
    if (!animation->keyed)
        return false;
    for (size_t i = 0; i < animation->track_count; i++) {
        model_track *track = &animation->tracks[i];
        size_t index = index_of(source, track->node);
        if (track->path != PATH_WEIGHTS)
            animation->keyed[index] = true;
        else if (matches[index] && matches[index]->weight_count == track->width)
            track->node = matches[index];
        else if (!gltf_is_constant(track))
            gltf_warn(source->context, "the model has no morph targets to match those of \"%s\"",
                      track->node->name);
    }
    for (size_t i = 0; i < source->node_count; i++) {
        size_t index = source->order[i];
        const model_node *parent = source->nodes[index].parent;
        if (parent && parent->is_pivot)
            animation->keyed[index] |= animation->keyed[index_of(source, parent)];
        keyed_by_any[index] |= animation->keyed[index];
    }
    return true;
}

// What holds the skeleton, such as Blender's "Armature", has other axes and units in each format.
// It stays at rest, and any motion of it arrives with the bones' own.
static bool choose_driven(gltf_retarget *retarget, const bool *keyed) {
    gltf_model *target = retarget->target;
    bool *holds_joints = gltf_allocate(target->context, target->node_count, sizeof(bool));
    if (!holds_joints)
        return false;
    bool has_joints = false;
    for (size_t i = target->node_count; i-- > 0;) {
        const model_node *node = &target->nodes[target->order[i]];
        has_joints |= node->is_joint;
        if (node->parent)
            holds_joints[index_of(target, node->parent)] |=
                node->is_joint || holds_joints[target->order[i]];
    }
    // A bone that no vertex follows is no joint in FBX, and may still lie between two that are.
    for (size_t i = 0; i < target->node_count; i++) {
        size_t index = target->order[i];
        model_node *node = &target->nodes[index];
        retarget_bone *bone = &retarget->bones[index];
        if (node->parent) {
            retarget_bone *above = &retarget->bones[index_of(target, node->parent)];
            bone->parent = above->source ? above : above->parent;
        }
        if (bone->source && has_joints && !node->is_joint &&
            (holds_joints[index] ? !bone->parent
                                 : !keyed[index_of(retarget->source, bone->source)]))
            bone->source = NULL;
        if (bone->source && bone->parent) {
            bone->parent->child = bone;
            bone->parent->child_count++;
        }
    }
    return true;
}

static bool report_matches(const gltf_retarget *retarget, model_node **matches, const bool *keyed) {
    gltf_context *context = retarget->source->context;
    gltf_name_list unused = {0}, undriven = {0};
    size_t matched = 0, joints = 0;
    for (size_t i = 0; i < retarget->source->node_count; i++) {
        const model_node *node = &retarget->source->nodes[i];
        matched += keyed[i] && matches[i] &&
                   retarget->bones[index_of(retarget->target, matches[i])].source;
        if (keyed[i] && !matches[i] && !node->is_pivot)
            gltf_list_name(&unused, node->name);
    }
    for (size_t i = 0; i < retarget->target->node_count; i++) {
        const model_node *node = &retarget->target->nodes[i];
        joints += node->is_joint;
        if (node->is_joint && !retarget->bones[i].source)
            gltf_list_name(&undriven, node->name);
    }
    // Unrelated skeletons still share a few names, such as "head".
    if (unused.count > FOREIGN_RATIO * matched &&
        (matched == 0 || undriven.count > FOREIGN_RATIO * (joints - undriven.count)))
        return gltf_fail(context, VAT_ERROR_NOT_FOUND,
                         "its skeleton is not the model's: only %zu of the %zu bones that it "
                         "animates match by name. It has %.130s; the model has %.130s",
                         matched, matched + unused.count, unused.text,
                         undriven.count > 0 ? undriven.text : "no other bones");
    if (unused.count > 0)
        gltf_warn(context, "it animates bones that the model lacks: %s", unused.text);
    if (undriven.count > 0)
        gltf_warn(context, "it lacks bones of the model, which follow their parents: %s",
                  undriven.text);
    return true;
}

bool gltf_match_bones(gltf_retarget *retarget, model_animation *animations,
                      size_t animation_count) {
    gltf_model *source = retarget->source;
    model_node **matches = gltf_allocate(source->context, source->node_count, sizeof(model_node *));
    bool *keyed = gltf_allocate(source->context, source->node_count, sizeof *keyed);
    if (!matches || !keyed)
        return false;
    pair_nodes(retarget, matches);
    for (size_t i = 0; i < animation_count; i++)
        if (animations[i].file == source && animations[i].tracks &&
            !find_keyed(retarget, matches, &animations[i], keyed))
            return false;
    return choose_driven(retarget, keyed) && report_matches(retarget, matches, keyed);
}
