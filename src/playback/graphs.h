// The state behind vat_graph.h, as plain data: compiled graphs, and where each instance is in one.
//
// The rest of the library reaches the code that works on it only through `calls`, so that a program
// without graphs links none of that.
#ifndef VAT_GRAPHS_H
#define VAT_GRAPHS_H

#include "timers.h"

#include <vat/vat_graph.h>

enum {
    VAT_NO_STATE = VAT_MAX_STATES,
    VAT_NO_PARAMETER = VAT_MAX_PARAMETERS,
};

// A bit for each parameter.
typedef uint64_t vat_parameter_set;

typedef struct vat_compiled_condition {
    uint8_t parameter, comparison;
    float value;
} vat_compiled_condition;

typedef struct vat_compiled_transition {
    vat_compiled_condition conditions[VAT_MAX_CONDITIONS];
    uint8_t condition_count;
    uint8_t from, to; // VAT_NO_STATE stands for any
    bool restarts;
    float exit_time, fade;
    vat_parameter_set tested;
} vat_compiled_transition;

typedef struct vat_compiled_state {
    const char *name, *clip;
    vat_layer_desc desc; // its clip is the number in the model that last used it
    uint8_t layer;
    uint8_t at[2], speed; // parameters
    bool has_exit_times;
    uint32_t first_exit, end_exit; // its stretch of the graph's `exits`
    vat_parameter_set tested;      // by those transitions
    vat_parameter_set steering;    // its `at` and `speed`
} vat_compiled_state;

// All that it points to lies in its arena.
typedef struct vat_compiled_graph {
    vat_arena arena;
    vat_parameter_desc *parameters;
    vat_compiled_state *states;
    vat_compiled_transition *transitions;
    uint16_t *exits; // the transitions that leave each state, with those from any, in their order
    int parameter_count, state_count, transition_count;
    uint8_t entries[VAT_MAX_LAYERS]; // each layer's first state, or VAT_NO_STATE
    vat_parameter_set triggers;
    bool told_of_loop, told_of_misfit;
} vat_compiled_graph;

// How an instance's latest evaluation ended.
typedef enum vat_graph_status {
    VAT_GRAPH_SETTLED,    // no transition was left open
    VAT_GRAPH_LOOPED,     // those left open would have gone round again
    VAT_GRAPH_UNFINISHED, // memory ran out
} vat_graph_status;

typedef struct vat_graph_instance {
    double evaluated; // when that was; the conditions have stayed the same since
    uint16_t graph;   // its id, or 0
    uint8_t states[VAT_MAX_LAYERS];
    uint8_t status;
} vat_graph_instance;

// What the rest of playback needs done. The first three are for an instance that has a graph.
typedef struct vat_graph_calls {
    double (*due)(const vat_crowd *crowd, uint32_t slot); // infinity for never
    vat_result (*run_timer)(vat_crowd *crowd, vat_timer timer);
    void (*carry)(vat_crowd *crowd, uint32_t slot); // once it has another asset
    size_t (*bytes)(const vat_crowd *crowd);
    void (*release)(vat_crowd *crowd);
} vat_graph_calls;

typedef struct vat_graphs {
    const vat_graph_calls *calls;
    VAT_LIST(vat_compiled_graph) list;
    VAT_COLUMN(vat_graph_instance) by_slot;       // slots past the end have no graph
    VAT_COLUMN(float) values[VAT_MAX_PARAMETERS]; // by parameter, and then by slot
    int timers_run;                               // in the latest vat_set_time()
    vat_graph_info info;
    float info_values[VAT_MAX_PARAMETERS];
} vat_graphs;

#endif
