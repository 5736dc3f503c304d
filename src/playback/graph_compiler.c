#include "graph_compiler.h"

#include "play.h"
#include "play_layer.h"

#include <stdio.h>

#define LEAST_EXIT_TIME 0.001f
#define MOST_EXIT_TIME 1e6f

typedef struct compiler {
    vat_crowd *crowd;
    const vat_graph_desc *desc;
    vat_compiled_graph *graph;
    vat_error error;
    char names[400]; // for a message that lists several
} compiler;

static void list_name(compiler *c, const char *name) {
    size_t length = strlen(c->names);
    snprintf(c->names + length, sizeof c->names - length, "%s\"%s\"", length ? ", " : "", name);
}

static bool run_out_of_memory(compiler *c) {
    return vat_fail(&c->error, VAT_ERROR_MEMORY, "out of memory");
}

// NULL stays NULL.
static bool keep_text(compiler *c, const char **text) {
    if (!*text)
        return true;
    *text = vat_arena_text(&c->graph->arena, *text);
    return *text || run_out_of_memory(c);
}

static bool has_array(const void *items, int count, int most) {
    return count >= 0 && count <= most && (items || count == 0);
}

static bool make_tables(compiler *c) {
    const vat_graph_desc *desc = c->desc;
    vat_compiled_graph *graph = c->graph;
    if (!desc || !desc->model || desc->state_count == 0 ||
        !has_array(desc->states, desc->state_count, VAT_MAX_STATES) ||
        !has_array(desc->parameters, desc->parameter_count, VAT_MAX_PARAMETERS) ||
        !has_array(desc->transitions, desc->transition_count, VAT_MAX_TRANSITIONS))
        return vat_fail(&c->error, VAT_ERROR_ARGUMENT,
                        "a graph needs a model and 1 to %d states, and has up to %d parameters and "
                        "%d transitions",
                        VAT_MAX_STATES, VAT_MAX_PARAMETERS, VAT_MAX_TRANSITIONS);
    graph->parameters =
        vat_arena_allocate(&graph->arena, (size_t)desc->parameter_count, sizeof *graph->parameters);
    graph->states =
        vat_arena_allocate(&graph->arena, (size_t)desc->state_count, sizeof *graph->states);
    graph->transitions = vat_arena_allocate(&graph->arena, (size_t)desc->transition_count,
                                            sizeof *graph->transitions);
    memset(graph->entries, VAT_NO_STATE, sizeof graph->entries);
    return (graph->parameters && graph->states && graph->transitions) || run_out_of_memory(c);
}

// ---- Parameters ---------------------------------------------------------------------------------

static uint8_t find_parameter(const vat_compiled_graph *graph, const char *name) {
    for (int i = 0; name && i < graph->parameter_count; i++)
        if (strcmp(graph->parameters[i].name, name) == 0)
            return (uint8_t)i;
    return VAT_NO_PARAMETER;
}

static bool add_parameter(compiler *c, vat_parameter_desc desc) {
    vat_compiled_graph *graph = c->graph;
    if (!desc.name || !isfinite(desc.value) || find_parameter(graph, desc.name) != VAT_NO_PARAMETER)
        return vat_fail(&c->error, VAT_ERROR_ARGUMENT,
                        "parameter %d needs a name of its own, and a finite value",
                        graph->parameter_count);
    if (!keep_text(c, &desc.name))
        return false;
    desc.value = desc.trigger ? (float)(desc.value != 0) : desc.value;
    graph->triggers |= (vat_parameter_set)desc.trigger << graph->parameter_count;
    graph->parameters[graph->parameter_count++] = desc;
    return true;
}

// Finds a parameter, if there is a name, and adds it to a set.
static bool use_parameter(compiler *c, const char *name, uint8_t *number, vat_parameter_set *set) {
    *number = find_parameter(c->graph, name);
    if (*number != VAT_NO_PARAMETER)
        *set |= (vat_parameter_set)1 << *number;
    return !name || *number != VAT_NO_PARAMETER ||
           vat_fail(&c->error, VAT_ERROR_NOT_FOUND, "the graph has no parameter \"%.200s\"", name);
}

// ---- States -------------------------------------------------------------------------------------

static uint8_t find_state(const vat_compiled_graph *graph, const char *name) {
    for (int i = 0; name && i < graph->state_count; i++)
        if (strcmp(graph->states[i].name, name) == 0)
            return (uint8_t)i;
    return VAT_NO_STATE;
}

static bool check_clips(compiler *c) {
    for (int i = 0; i < c->desc->state_count; i++) {
        const char *names[] = {c->desc->states[i].clip, c->desc->states[i].reference};
        for (int n = 0; n < 2; n++)
            if (names[n] && vat_find_clip(c->desc->model, names[n]) < 0)
                list_name(c, names[n]);
    }
    return !*c->names || vat_fail(&c->error, VAT_ERROR_NOT_FOUND,
                                  "the graph names clips that the model lacks: %s", c->names);
}

// The cause of a fault, or NULL.
static const char *find_state_fault(const compiler *c, const vat_state_desc *desc) {
    if (desc->layer < 0 || desc->layer >= VAT_MAX_LAYERS)
        return "its layer must be from 0 to 3";
    if (desc->clip ? desc->space.id != 0 : !desc->space.id && desc->layer == 0)
        return "it needs a clip or a blend space, but not both";
    if (!desc->space.id && (desc->at[0] || desc->at[1]))
        return "`at` needs a blend space";
    if (desc->layer == 0 && !desc->space.id)
        return NULL;
    if (!c->crowd->mixer)
        return "a layer or a blend space needs vat_enable_mixing() first";
    return c->desc->model->asset->skeleton.joint_count > 0
               ? NULL
               : "a layer or a blend space needs a model with a skeleton";
}

static void ignore_message(vat_result code, const char *message, void *user) {
    (void)code, (void)message, (void)user;
}

// Playback has the rules for what a layer may play. Its message is held back, to name the state in
// it.
static bool check_playing(compiler *c, const vat_compiled_state *state) {
    vat_environment *environment = c->crowd->environment;
    vat_log_fn *log = environment->log;
    vat_layer_start start;
    environment->log = ignore_message;
    vat_result result =
        vat_check_layer(c->crowd, c->desc->model->asset, state->layer, &state->desc, &start);
    environment->log = log;
    return !result || vat_fail(&c->error, result, "state \"%.200s\": %s", state->name,
                               environment->error.message);
}

static bool add_state(compiler *c, const vat_state_desc *desc) {
    vat_compiled_graph *graph = c->graph;
    if (!desc->name || find_state(graph, desc->name) != VAT_NO_STATE)
        return vat_fail(&c->error, VAT_ERROR_ARGUMENT, "state %d needs a name of its own",
                        graph->state_count);
    const char *fault = find_state_fault(c, desc);
    if (fault)
        return vat_fail(&c->error, VAT_ERROR_ARGUMENT, "state \"%.200s\": %s", desc->name, fault);
    if (graph->entries[desc->layer] == VAT_NO_STATE)
        graph->entries[desc->layer] = (uint8_t)graph->state_count;
    vat_compiled_state *state = &graph->states[graph->state_count++];
    *state = (vat_compiled_state){
        desc->name, desc->clip, .layer = (uint8_t)desc->layer,
        .desc = {.play = {.clip = desc->clip ? vat_find_clip(c->desc->model, desc->clip) : 0,
                          .once = desc->once,
                          .speed = desc->speed == 0 ? 1 : desc->speed},
                 .space = desc->space,
                 .mask = desc->mask,
                 .only_keyed = desc->only_keyed,
                 .additive = desc->additive,
                 .reference = desc->reference}};
    return check_playing(c, state) &&
           use_parameter(c, desc->at[0], &state->at[0], &state->steering) &&
           use_parameter(c, desc->at[1], &state->at[1], &state->steering) &&
           use_parameter(c, desc->speed_parameter, &state->speed, &state->steering) &&
           keep_text(c, &state->name) && keep_text(c, &state->clip) &&
           keep_text(c, &state->desc.mask) && keep_text(c, &state->desc.reference);
}

// ---- Transitions --------------------------------------------------------------------------------

static bool use_state(compiler *c, const char *name, uint8_t *number) {
    *number = find_state(c->graph, name);
    return !name || *number != VAT_NO_STATE ||
           vat_fail(&c->error, VAT_ERROR_NOT_FOUND, "the graph has no state \"%.200s\"", name);
}

static bool add_condition(compiler *c, vat_compiled_transition *transition,
                          const vat_condition *desc) {
    vat_compiled_condition *condition = &transition->conditions[transition->condition_count++];
    *condition = (vat_compiled_condition){.comparison = (uint8_t)desc->comparison, desc->value};
    if (!use_parameter(c, desc->parameter, &condition->parameter, &transition->tested))
        return false;
    bool is_trigger = c->graph->parameters[condition->parameter].trigger;
    if ((unsigned)desc->comparison <= (is_trigger ? VAT_IS_SET : VAT_IS_AT_MOST) &&
        isfinite(desc->value))
        return true;
    return vat_fail(&c->error, VAT_ERROR_ARGUMENT,
                    "a condition on \"%.200s\" needs a finite value and a known comparison, which "
                    "for a trigger is VAT_IS_SET",
                    desc->parameter);
}

// The cause of a fault, or NULL.
static const char *find_transition_fault(const compiler *c,
                                         const vat_compiled_transition *transition) {
    const vat_compiled_state *states = c->graph->states;
    if (transition->from != VAT_NO_STATE &&
        states[transition->from].layer != states[transition->to].layer)
        return "its two states are on different layers";
    if (transition->exit_time != 0 &&
        !(transition->exit_time >= LEAST_EXIT_TIME && transition->exit_time <= MOST_EXIT_TIME))
        return "an exit time is from 0.001 to 1,000,000 passes";
    if (!(transition->fade >= 0 && transition->fade <= VAT_MAX_FADE_SECONDS))
        return "a fade lasts 0 to 60 s";
    return transition->fade > 0 && !c->crowd->desc.fades
               ? "a fade needs `fades` in the crowd's desc"
               : NULL;
}

static bool add_transition(compiler *c, const vat_transition_desc *desc) {
    int index = c->graph->transition_count++;
    vat_compiled_transition *transition = &c->graph->transitions[index];
    *transition =
        (vat_compiled_transition){.restarts = desc->restarts, desc->exit_time, desc->fade};
    if (!desc->to)
        return vat_fail(&c->error, VAT_ERROR_ARGUMENT, "transition %d needs a state to lead to",
                        index);
    if (!use_state(c, desc->from, &transition->from) || !use_state(c, desc->to, &transition->to))
        return false;
    const char *fault = find_transition_fault(c, transition);
    if (fault)
        return vat_fail(&c->error, VAT_ERROR_ARGUMENT, "transition %d, to \"%.200s\": %s", index,
                        desc->to, fault);
    for (int i = 0; i < VAT_MAX_CONDITIONS; i++)
        if (desc->conditions[i].parameter && !add_condition(c, transition, &desc->conditions[i]))
            return false;
    return true;
}

static bool leaves(const vat_compiled_graph *graph, const vat_compiled_transition *transition,
                   int state) {
    if (transition->from != VAT_NO_STATE)
        return transition->from == state;
    return graph->states[transition->to].layer == graph->states[state].layer &&
           (transition->to != state || transition->restarts);
}

// Counts the exits of all states, and lists them if there is an array for that.
static uint32_t list_exits(vat_compiled_graph *graph) {
    uint32_t count = 0;
    for (int number = 0; number < graph->state_count; number++) {
        vat_compiled_state *state = &graph->states[number];
        state->first_exit = count;
        for (int i = 0; i < graph->transition_count; i++) {
            const vat_compiled_transition *transition = &graph->transitions[i];
            if (!leaves(graph, transition, number))
                continue;
            state->tested |= transition->tested;
            state->has_exit_times |= transition->exit_time > 0;
            if (graph->exits)
                graph->exits[count] = (uint16_t)i;
            count++;
        }
        state->end_exit = count;
    }
    return count;
}

static bool make_exits(compiler *c) {
    vat_compiled_graph *graph = c->graph;
    graph->exits = vat_arena_allocate(&graph->arena, list_exits(graph), sizeof *graph->exits);
    if (!graph->exits)
        return run_out_of_memory(c);
    list_exits(graph);
    return true;
}

// ---- The graph as a whole -----------------------------------------------------------------------

static bool is_unconditional(const vat_compiled_transition *transition) {
    return transition->condition_count == 0 && transition->exit_time == 0;
}

// A transition that is always open hides those after it.
static void mark_reachable(const vat_compiled_graph *graph, uint8_t number, bool *reached) {
    if (number == VAT_NO_STATE || reached[number])
        return;
    reached[number] = true;
    for (uint32_t i = graph->states[number].first_exit; i < graph->states[number].end_exit; i++) {
        const vat_compiled_transition *transition = &graph->transitions[graph->exits[i]];
        mark_reachable(graph, transition->to, reached);
        if (is_unconditional(transition))
            break;
    }
}

static bool check_reach(compiler *c) {
    bool reached[VAT_MAX_STATES] = {0};
    for (int layer = 0; layer < VAT_MAX_LAYERS; layer++)
        mark_reachable(c->graph, c->graph->entries[layer], reached);
    for (int i = 0; i < c->graph->state_count; i++)
        if (!reached[i])
            list_name(c, c->graph->states[i].name);
    return !*c->names || vat_fail(&c->error, VAT_ERROR_ARGUMENT,
                                  "the graph has states that cannot be reached: %s", c->names);
}

// Where a state always leads at once, or VAT_NO_STATE.
static uint8_t find_sequel(const vat_compiled_graph *graph, const vat_compiled_state *state) {
    for (uint32_t i = state->first_exit; i < state->end_exit; i++)
        if (is_unconditional(&graph->transitions[graph->exits[i]]))
            return graph->transitions[graph->exits[i]].to;
    return VAT_NO_STATE;
}

static bool check_loops(compiler *c) {
    const vat_compiled_graph *graph = c->graph;
    uint8_t sequels[VAT_MAX_STATES + 1];
    memset(sequels, VAT_NO_STATE, sizeof sequels);
    for (int i = 0; i < graph->state_count; i++)
        sequels[i] = find_sequel(graph, &graph->states[i]);
    for (int i = 0; i < graph->state_count; i++) {
        int at = sequels[i];
        for (int steps = 0; at != i && steps < graph->state_count; steps++)
            at = sequels[at];
        if (at == i)
            list_name(c, graph->states[i].name);
    }
    return !*c->names ||
           vat_fail(&c->error, VAT_ERROR_ARGUMENT,
                    "transitions with neither conditions nor exit times make a loop of: %s",
                    c->names);
}

vat_result vat_compile_graph(vat_crowd *crowd, const vat_graph_desc *desc,
                             vat_compiled_graph *graph) {
    compiler c = {crowd, desc, graph};
    *graph = (vat_compiled_graph){.arena = {crowd->environment->allocator}};
    bool sound = make_tables(&c) && check_clips(&c);
    for (int i = 0; sound && i < desc->parameter_count; i++)
        sound = add_parameter(&c, desc->parameters[i]);
    for (int i = 0; sound && i < desc->state_count; i++)
        sound = add_state(&c, &desc->states[i]);
    for (int i = 0; sound && i < desc->transition_count; i++)
        sound = add_transition(&c, &desc->transitions[i]);
    if (sound && make_exits(&c) && check_reach(&c) && check_loops(&c))
        return VAT_OK;
    return vat_report(crowd->environment, c.error.code, "%s", c.error.message);
}
