// libvat's mixing: blend spaces, layers and live poses, for models that have a skeleton.
//
// An instance's pose is built in this order:
//
//   the base      layer 0: a clip from vat_play(), or a blend space
//   layers 1 - 3  each replaces or adds to what lies beneath it, on some of the bones
//   set bones     from a ragdoll or another animation system
//   goals         aiming and two-bone IK, in the order of their numbers
//
// Sockets, bounds, picking and vat_sample_instance() all give that pose, whatever any view shows.
// A pass is one playing of a clip or a blend, from its start to its end.
//
// The rules at the top of vat.h hold here too. A game that calls none of it links little of it.
//
// vat_set_model() and vat_replace_model() keep all of this by the names of clips and bones, and
// drop whatever needs a name that is gone. A layer's fade under way ends.
#ifndef VAT_VAT_MIX_H
#define VAT_VAT_MIX_H

#include <vat/vat.h>

#ifdef __cplusplus
extern "C" {
#endif

#define VAT_MAX_LAYERS 4 // with the base
#define VAT_MAX_BLEND_CLIPS 32
#define VAT_MAX_GOALS 6
#define VAT_MAX_GOAL_BONES 4

// Lets a crowd's instances mix. The crowd needs `fades`. This compiles shaders for the models that
// the crowd has, so call it while loading, and best before any model joins. Instances that only
// play clips cost what they do in a crowd with `cull`. A second call does nothing.
VAT_API vat_result vat_enable_mixing(vat_crowd *crowd);

// The index of the skeleton's bone with exactly this name, or -1 if there is none.
VAT_API int vat_find_bone(const vat_model *model, const char *name);

// ---- Blend spaces -------------------------------------------------------------------------------

// Zero is none. It means something only to the crowd that gave it.
typedef struct vat_blend_space {
    uint32_t id;
} vat_blend_space;

typedef struct vat_blend_clip {
    const char *name;
    float at[2]; // where it plays alone, in the game's own units; in one dimension, y is 0
} vat_blend_clip;

typedef struct vat_blend_space_desc {
    const vat_blend_clip *clips; // no two at one point
    int clip_count;              // 1 to VAT_MAX_BLEND_CLIPS
} vat_blend_space_desc;

// Adds a blend space, or returns zero. It lasts as long as the crowd, and serves each model that
// has clips of those names. A point in it mixes the two clips beside it on a line, or the three
// around it in a plane; a point outside counts as the nearest one inside. Nearness goes by shares
// of each axis's range, so the two may have different units. The clips run in step: all are at the
// same share of their durations, and a pass lasts the weighted mean of those.
VAT_API vat_blend_space vat_add_blend_space(vat_crowd *crowd, const vat_blend_space_desc *desc);

// ---- Playing ------------------------------------------------------------------------------------

typedef struct vat_layer_desc {
    // As for vat_play(). With a blend space, `clip` is not read, and `time` is a share of a pass.
    vat_play_desc play;
    vat_blend_space space;
    float at[2]; // the point in that space

    // The rest is for layers above the base.
    // The name of a bone: the layer moves that one and all under it. Default: it moves what its
    // clip keys. Either way, it brings the attachments, colours and deforms that the clip keys
    // there.
    const char *mask;
    bool only_keyed;       // with a mask: leave alone what the clip does not key
    bool additive;         // add the clip's difference from its reference to the pose beneath
    const char *reference; // the clip whose first frame that is; default: each clip's own
    bool stops;            // with `play.once`: at the end, stop by itself
    float stop_fade;       // over so many seconds, 0 to 60
} vat_layer_desc;

// Starts a clip or a blend space on a layer, from 0 to VAT_MAX_LAYERS - 1. It fades in over what
// the layer showed. On layer 0 it is vat_play(), and whatever vat.h does to an instance's clip then
// applies to the blend, which stands there as its strongest clip.
//
// Events come from a blend's strongest clip, and from every layer at any weight; see
// vat_event_info.layer. When another clip becomes the strongest, keys of one name are matched up
// in order, so that a footstep is neither repeated nor lost.
VAT_API vat_result vat_play_layer(vat_crowd *crowd, vat_instance instance, int layer,
                                  const vat_layer_desc *desc);

// Fades a layer above the base out, over 0 to 60 seconds. It reports no more events. For a layer
// that is stopping already, the sooner of the two ends holds.
VAT_API vat_result vat_stop_layer(vat_crowd *crowd, vat_instance instance, int layer, float fade);

// From 0 to 1, for a layer above the base. It is 1 at first, and lasts through the layer's clips.
VAT_API vat_result vat_set_layer_weight(vat_crowd *crowd, vat_instance instance, int layer,
                                        float weight);

// vat_set_speed() for any layer that plays something. Above the base, it also ends a pause.
VAT_API vat_result vat_set_layer_speed(vat_crowd *crowd, vat_instance instance, int layer,
                                       float speed);

// Moves to another point of the blend space that a layer plays, and keeps its share of the way
// through the pass. It fails with VAT_ERROR_ARGUMENT if the layer plays none.
VAT_API vat_result vat_set_blend_point(vat_crowd *crowd, vat_instance instance, int layer, float x,
                                       float y);

typedef struct vat_layer_info {
    int clip;        // of a blend, the strongest; -1 if the layer plays nothing or is stopping
    double time;     // into that clip
    double phase;    // the same as a share of a pass
    double duration; // of a pass, at a speed of 1
    float speed, weight;
    float fade; // rises to 1 as its clip fades in, and falls to 0 as it stops
    bool once, finished;
    vat_blend_space space;
    float at[2];
} vat_layer_info;

// What a layer is doing at the crowd's time, or NULL after a failure. The result lasts until the
// next call on the crowd.
VAT_API const vat_layer_info *vat_get_layer_info(vat_crowd *crowd, vat_instance instance,
                                                 int layer);

// How far the root that the bake took out has travelled from the time `since` to the crowd's time,
// in the model's own space. It mixes the clips of the base's blend and fade, at their present
// speeds, so ask straight after vat_set_time(). If a graph or a queue cut to another clip since
// then, with no fade, only the new one counts. The crowd need not mix.
VAT_API vat_result vat_get_instance_root_motion(vat_crowd *crowd, vat_instance instance,
                                                double since, float distance[3]);

// ---- Live poses ---------------------------------------------------------------------------------

typedef enum vat_goal_kind {
    VAT_GOAL_AIM,   // point an axis of `bone` at the target
    VAT_GOAL_REACH, // two-bone IK: bring `bone` to the target, or as near as it gets
} vat_goal_kind;

typedef struct vat_goal_desc {
    vat_goal_kind kind;
    int bone;        // from vat_find_bone()
    float offset[3]; // the point that aims or reaches, in that bone's own space
    float target[3]; // in the world; 2D does not read z
    // The bones that turn, from the root down. Each is `bone` or above it. An aim shares its turn
    // among up to VAT_MAX_GOAL_BONES; default: `bone`. A reach has two; default: the two above it.
    const int *chain;
    int chain_count;
    float axis[3]; // aim: in the bone's own space; default: +X in 2D, +Z in 3D
    float limit;   // aim: the most that it turns away from the animation, in all; default: none
    // Reach: the way that the elbow or knee points, in the model's own space; default: as animated.
    float bend[3];
} vat_goal_desc;

// Sets one of an instance's goals, from 0 to VAT_MAX_GOALS - 1, at a weight of 1. NULL removes it.
// A goal is solved afresh for each pose, so it holds while the clips play and the instance moves.
VAT_API vat_result vat_set_goal(vat_crowd *crowd, vat_instance instance, int goal,
                                const vat_goal_desc *desc);

typedef struct vat_goal_update_desc {
    int goal, count;
    vat_array instances; // vat_instance
    vat_array targets;   // 3 floats
    vat_array weights;   // 1 float, from 0 to 1: how much of the solution shows
} vat_goal_update_desc;

// Changes one goal of many instances: all of them, or none if a handle is stale, a number is out of
// range or an instance lacks the goal.
VAT_API vat_result vat_update_goals(vat_crowd *crowd, const vat_goal_update_desc *desc);

typedef enum vat_bone_space {
    VAT_SPACE_PARENT, // relative to the bone's parent
    VAT_SPACE_MODEL,
    VAT_SPACE_WORLD, // as vat_get_socket() gives; afterwards the bone moves with the instance
} vat_bone_space;

typedef struct vat_bones_desc {
    int count;
    const int *bones;      // default: 0 to count - 1
    const float *matrices; // 16 floats for each, as for vat_set_matrix(); 2D keeps a shear
    vat_bone_space space;
} vat_bones_desc;

// Sets bones outright, until they are set again. The others keep what they had, and those that were
// never set stay animated relative to their parents. NULL gives all back to the animation. The
// first call for an instance allocates.
VAT_API vat_result vat_set_bones(vat_crowd *crowd, vat_instance instance,
                                 const vat_bones_desc *desc);

// How much the set bones show against the animation, from 0 to 1: to ease into a ragdoll and out of
// it. It is 1 at first. It fails with VAT_ERROR_ARGUMENT if the instance has no set bones.
VAT_API vat_result vat_set_bones_weight(vat_crowd *crowd, vat_instance instance, float weight);

#ifdef __cplusplus
}
#endif

#endif
