// libvat's state graphs. The game sets parameters, and the graph chooses what each layer plays:
//
//     const vat_parameter_desc parameters[] = {{"speed"}, {"hit", .trigger = true}};
//     const vat_state_desc states[] = {{"idle", "idle"}, {"run", "run"},
//                                      {"reel", "hit", .once = true}};
//     const vat_transition_desc transitions[] = {
//         {NULL, "reel", {{"hit"}}, .fade = 0.1f},
//         {"reel", "idle", .exit_time = 1, .fade = 0.2f},
//         {"idle", "run", {{"speed", VAT_IS_ABOVE, 0.1f}}, .fade = 0.2f},
//         {"run", "idle", {{"speed", VAT_IS_AT_MOST, 0.1f}}, .fade = 0.2f}};
//     vat_graph graph = vat_add_graph(crowd, &(vat_graph_desc){
//         .model = model, .parameters = parameters, .parameter_count = 2, .states = states,
//         .state_count = 3, .transitions = transitions, .transition_count = 4});
//     vat_set_graph(crowd, unit, graph);
//     vat_set_parameter(crowd, unit, 0, 2.5f);
//
// An instance is evaluated only when one of its parameters changes or an exit time falls due, so
// the others cost nothing. Parameters and states are numbered from 0, in the order of the desc.
//
// The rules at the top of vat.h hold here too, with one exception. A state above the base, or with
// a blend space, may need memory when it starts. If there is none, the call returns
// VAT_ERROR_MEMORY but keeps what it was given, and the next vat_set_time() tries again.
//
// A program that calls nothing here links none of it.
#ifndef VAT_VAT_GRAPH_H
#define VAT_VAT_GRAPH_H

#include <vat/vat_mix.h>

#ifdef __cplusplus
extern "C" {
#endif

#define VAT_MAX_PARAMETERS 64
#define VAT_MAX_STATES 255
#define VAT_MAX_TRANSITIONS 4096
#define VAT_MAX_CONDITIONS 4

// Zero is none. It means something only to the crowd that gave it.
typedef struct vat_graph {
    uint32_t id;
} vat_graph;

typedef struct vat_parameter_desc {
    const char *name;
    float value; // at first
    // Any value but 0 fires a trigger. It stays set until a transition that tests it is taken, or
    // until it is set to 0. All layers see it before it is cleared.
    bool trigger;
} vat_parameter_desc;

// A state plays a clip or a blend space. Above the base it may have neither, and stops its layer.
// Each layer starts in the first of its states.
typedef struct vat_state_desc {
    const char *name;
    const char *clip;
    vat_blend_space space;
    const char *at[2];           // the parameters that give the point in that space; default: 0
    int layer;                   // 0 to VAT_MAX_LAYERS - 1
    bool once;                   // hold the last pose instead of looping
    float speed;                 // default 1
    const char *speed_parameter; // multiplies the speed, which is then clamped to 1,000 either way

    // For layers above the base, as in vat_layer_desc.
    const char *mask;
    bool only_keyed, additive;
    const char *reference;
} vat_state_desc;

typedef enum vat_comparison {
    VAT_IS_SET, // not 0; the only test for a trigger
    VAT_IS_EQUAL,
    VAT_IS_NOT_EQUAL,
    VAT_IS_ABOVE,
    VAT_IS_AT_LEAST,
    VAT_IS_BELOW,
    VAT_IS_AT_MOST,
} vat_comparison;

typedef struct vat_condition {
    const char *parameter; // NULL for no condition
    vat_comparison comparison;
    float value;
} vat_condition;

// Of the transitions that are open, the first in the desc is taken, and then those of the new state
// are tried. At one instant no state is entered twice, so a loop stops where it would come round.
typedef struct vat_transition_desc {
    const char *from; // default: any other state of the layer
    const char *to;
    vat_condition conditions[VAT_MAX_CONDITIONS]; // all must hold
    // From 0.001 to 1,000,000: wait until the state has played so many passes. A loop can be left
    // just then, and at the same point of each later pass. A state that plays once can be left from
    // then on, or from its end. A still pose, or a state that plays nothing, does not wait.
    float exit_time;
    float fade;    // seconds, as in vat_play_desc
    bool restarts; // without `from`: it also leads from `to` back to the start of `to`
} vat_transition_desc;

typedef struct vat_graph_desc {
    const vat_model *model; // to check the names against; the graph does not keep it
    const vat_parameter_desc *parameters;
    int parameter_count; // 0 to VAT_MAX_PARAMETERS
    const vat_state_desc *states;
    int state_count; // 1 to VAT_MAX_STATES
    const vat_transition_desc *transitions;
    int transition_count; // 0 to VAT_MAX_TRANSITIONS
} vat_graph_desc;

// Compiles a graph, or returns zero. It lasts as long as the crowd, and serves each model that has
// the clips and bones which it names. Layers and blend spaces need vat_enable_mixing(); a graph of
// clips on the base works in any crowd, with or without a skeleton. Unknown names fail with
// VAT_ERROR_NOT_FOUND. States that nothing leads to, and a loop of transitions with neither
// conditions nor exit times, fail with VAT_ERROR_ARGUMENT. The message names them.
VAT_API vat_graph vat_add_graph(vat_crowd *crowd, const vat_graph_desc *desc);

// Starts the graph's first states on an instance, without a fade, with each parameter at its first
// value. With a zero graph the instance leaves its graph, and plays on. It fails with
// VAT_ERROR_NOT_FOUND if the model lacks something that the graph names. If vat_set_model() or
// vat_replace_model() takes such a thing away, the instance leaves the graph, with a warning.
//
// The game may still seek, pause, play or stop on a graph's layer: that holds until the next
// transition, and exit times follow it. A layer on which the graph has no state is the game's, and
// goes on with whatever it plays, even if an earlier graph started that.
//
// vat_set_time() takes transitions at their exact times, however long the step. It takes up to
// `max_events` of them, and otherwise does as it does with too many events. Setting the clock back
// undoes no transition; a snapshot does.
VAT_API vat_result vat_set_graph(vat_crowd *crowd, vat_instance instance, vat_graph graph);

// Sets a parameter to a finite value, and takes the transitions that this opens, at once. It fails
// with VAT_ERROR_ARGUMENT if the instance has no graph, or that has no such parameter.
VAT_API vat_result vat_set_parameter(vat_crowd *crowd, vat_instance instance, int parameter,
                                     float value);

typedef struct vat_parameter_update_desc {
    int parameter;       // the first to set
    int parameter_count; // default 1; an instance is evaluated when it has all its new values
    int count;
    vat_array instances; // vat_instance
    vat_array values;    // `parameter_count` floats; default: all 1, which fires triggers
} vat_parameter_update_desc;

// vat_set_parameter() for many instances: all of them, or none if it would refuse one. An instance
// whose values stay the same is not evaluated.
VAT_API vat_result vat_update_parameters(vat_crowd *crowd, const vat_parameter_update_desc *desc);

typedef struct vat_graph_info {
    vat_graph graph;                         // zero if the instance has none
    int states[VAT_MAX_LAYERS];              // by layer; -1 where it is in none
    const char *state_names[VAT_MAX_LAYERS]; // the same; "" for none
    int parameter_count;
    const float *parameters;
} vat_graph_info;

// Where an instance is in its graph, or NULL for a stale handle. The result lasts until the next
// call on the crowd.
VAT_API const vat_graph_info *vat_get_graph_info(vat_crowd *crowd, vat_instance instance);

#ifdef __cplusplus
}
#endif

#endif
