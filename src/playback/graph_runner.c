#include "graph_runner.h"

#include "blends.h"
#include "layers.h"
#include "play.h"
#include "play_layer.h"

// A loop that rounding has carried so few passes past an exit time is still at it.
#define EXIT_TOLERANCE 1e-9

// An instance with its graph.
typedef struct runner {
    const vat_crowd *crowd;
    uint32_t slot;
    vat_graph_instance *instance;
    vat_compiled_graph *graph;
    const vat_asset *asset;
} runner;

static runner runner_of(const vat_crowd *crowd, uint32_t slot) {
    vat_graph_instance *instance = &VAT_AT(crowd->graphs->by_slot, slot);
    return (runner){crowd, slot, instance, &crowd->graphs->list.items[instance->graph - 1],
                    vat_asset_of(crowd, vat_state_of(crowd, slot))};
}

// NULL for a layer that is in no state.
static vat_compiled_state *state_on(const runner *r, int layer) {
    uint8_t number = r->instance->states[layer];
    return number == VAT_NO_STATE ? NULL : &r->graph->states[number];
}

static float value_of(const runner *r, uint8_t parameter, float otherwise) {
    return parameter == VAT_NO_PARAMETER ? otherwise
                                         : VAT_AT(r->crowd->graphs->values[parameter], r->slot);
}

static float speed_of(const runner *r, const vat_compiled_state *state) {
    float speed = state->desc.play.speed * value_of(r, state->speed, 1);
    return vat_min(vat_max(speed, -VAT_MAX_SPEED), VAT_MAX_SPEED);
}

// ---- Names --------------------------------------------------------------------------------------

// Gives a state that has a clip its number in the asset, and says whether there is one.
static bool number_clip(vat_compiled_state *state, const vat_asset *asset) {
    const vat_clip_info *guess = vat_get_clip_info(asset, state->desc.play.clip);
    if (!guess || strcmp(guess->name, state->clip) != 0)
        state->desc.play.clip = vat_find_clip_in(asset, state->clip);
    return state->desc.play.clip >= 0;
}

static bool can_play(const vat_crowd *crowd, vat_compiled_state *state, const vat_asset *asset) {
    const vat_layer_desc *desc = &state->desc;
    if (state->clip && !number_clip(state, asset))
        return false;
    if (state->layer == 0 && !desc->space.id)
        return true;
    return asset->skeleton.joint_count > 0 &&
           (!desc->space.id || vat_has_blend_clips(crowd, asset, desc->space.id)) &&
           (!desc->mask || vat_find_name(asset->info.bone_names, desc->mask) >= 0) &&
           (!desc->reference || vat_find_clip_in(asset, desc->reference) >= 0);
}

const char *vat_find_misfit(const vat_crowd *crowd, vat_compiled_graph *graph,
                            const vat_asset *asset) {
    for (int i = 0; i < graph->state_count; i++)
        if (!can_play(crowd, &graph->states[i], asset))
            return graph->states[i].name;
    return NULL;
}

// ---- When a transition is open ------------------------------------------------------------------

static bool holds(const vat_compiled_condition *condition, float value) {
    switch (condition->comparison) {
    case VAT_IS_SET:
        return value != 0;
    case VAT_IS_EQUAL:
        return value == condition->value;
    case VAT_IS_NOT_EQUAL:
        return value != condition->value;
    case VAT_IS_ABOVE:
        return value > condition->value;
    case VAT_IS_AT_LEAST:
        return value >= condition->value;
    case VAT_IS_BELOW:
        return value < condition->value;
    default:
        return value <= condition->value;
    }
}

static bool all_hold(const runner *r, const vat_compiled_transition *transition) {
    for (int i = 0; i < transition->condition_count; i++)
        if (!holds(&transition->conditions[i], value_of(r, transition->conditions[i].parameter, 0)))
            return false;
    return true;
}

// The cursor's time at its first exit from the clock's `start` on. A loop that has turned round,
// and is heading back to where it began, can leave in any pass.
static double find_exit(const vat_cursor *cursor, double span, double passes, double start) {
    if (cursor->once)
        return (cursor->backward ? 1 - fmin(passes, 1) : fmin(passes, 1)) * span;
    double way = cursor->backward ? -1 : 1, played = way * vat_cursor_time(cursor, start) / span;
    double more = ceil(played - passes - EXIT_TOLERANCE);
    return way * (passes + (played < 0 ? more : fmax(more, 0))) * span;
}

// When a layer can first leave by a transition, while the parameters stay as they are.
static double find_opening(const runner *r, int layer, const vat_compiled_transition *transition) {
    double start = r->instance->evaluated;
    if (!all_hold(r, transition))
        return INFINITY;
    if (transition->exit_time == 0)
        return start;
    vat_player player = vat_find_player(r->crowd, r->slot, layer);
    const vat_cursor *cursor = player.cursor;
    if (!cursor)
        return start;
    start = fmax(start, cursor->since);
    double span = player.blend ? player.blend->span : r->asset->clips[cursor->clip].info.duration;
    if (span == 0)
        return start;
    double exit = find_exit(cursor, span, transition->exit_time, start);
    return vat_cursor_has_reached(cursor, exit, start) ? start : vat_cursor_arrival(cursor, exit);
}

static const vat_compiled_transition *find_open(const runner *r, int layer, double time) {
    const vat_compiled_state *state = &r->graph->states[r->instance->states[layer]];
    for (uint32_t i = state->first_exit; i < state->end_exit; i++) {
        const vat_compiled_transition *transition = &r->graph->transitions[r->graph->exits[i]];
        if (find_opening(r, layer, transition) <= time)
            return transition;
    }
    return NULL;
}

double vat_graph_due(const vat_crowd *crowd, uint32_t slot) {
    const runner r = runner_of(crowd, slot);
    double due = r.instance->status == VAT_GRAPH_UNFINISHED ? r.instance->evaluated : INFINITY;
    for (int layer = 0; layer < VAT_MAX_LAYERS; layer++) {
        const vat_compiled_state *state = state_on(&r, layer);
        if (!state || !state->has_exit_times)
            continue;
        for (uint32_t i = state->first_exit; i < state->end_exit; i++) {
            const vat_compiled_transition *transition = &r.graph->transitions[r.graph->exits[i]];
            double opening =
                transition->exit_time > 0 ? find_opening(&r, layer, transition) : INFINITY;
            if (opening < due &&
                (opening > r.instance->evaluated || r.instance->status != VAT_GRAPH_LOOPED))
                due = opening;
        }
    }
    return due;
}

void vat_resume_graph(vat_crowd *crowd, uint32_t slot) {
    const runner r = runner_of(crowd, slot);
    for (int layer = 0; layer < VAT_MAX_LAYERS; layer++) {
        const vat_compiled_state *state = state_on(&r, layer);
        if (!state || r.instance->status != VAT_GRAPH_SETTLED)
            continue;
        for (uint32_t i = state->first_exit; i < state->end_exit; i++) {
            const vat_compiled_transition *transition = &r.graph->transitions[r.graph->exits[i]];
            if (transition->exit_time == 0 && all_hold(&r, transition))
                r.instance->status = VAT_GRAPH_UNFINISHED;
        }
    }
    if (vat_graph_due(crowd, slot) < crowd->now)
        r.instance->evaluated = crowd->now;
}

// ---- Entering states ----------------------------------------------------------------------------

static void stop_layer(vat_crowd *crowd, const runner *r, int index, float fade, double time) {
    vat_layer_state *layer = vat_layer_of(crowd, r->slot, index);
    if (!layer || !layer->plays)
        return;
    vat_count_layer_players(crowd, r->slot, -1);
    vat_fade_layer_out(r->asset, layer, time, (uint32_t)lroundf(fade * 1000));
    vat_count_layer_players(crowd, r->slot, 1);
    vat_settle_mix(crowd, r->slot);
}

// A desc cannot ask for a speed of 0, so such a state starts paused, which moves just as little.
static void turn_pause_into_standstill(vat_player player) {
    player.cursor->paused = false;
    player.cursor->speed = 0;
    if (player.blend)
        player.blend->speed = 0;
}

static vat_result play_state(vat_crowd *crowd, const runner *r, vat_compiled_state *state,
                             float fade, double time) {
    if (state->clip)
        number_clip(state, r->asset);
    vat_layer_desc desc = state->desc;
    desc.play.speed = speed_of(r, state);
    desc.play.paused = desc.play.speed == 0;
    desc.play.fade = fade;
    for (int axis = 0; axis < 2; axis++)
        desc.at[axis] = value_of(r, state->at[axis], 0);
    vat_layer_start start;
    vat_result result = vat_check_layer(crowd, r->asset, state->layer, &desc, &start);
    if (!result && (state->layer > 0 || desc.space.id))
        result = vat_make_room_to_mix(crowd, r->slot);
    if (result)
        return result;
    vat_start_layer(crowd, r->slot, state->layer, &start, time);
    if (desc.play.paused)
        turn_pause_into_standstill(vat_find_player(crowd, r->slot, state->layer));
    return VAT_OK;
}

// One evaluation of one instance.
typedef struct evaluation {
    runner r;
    double time;
    uint64_t entered[VAT_MAX_STATES / 64 + 1];
    vat_parameter_set used; // by the transitions of this round
    bool moved;             // in this round
    vat_graph_status status;
} evaluation;

static void enter(vat_crowd *crowd, evaluation *e, const vat_compiled_transition *transition) {
    vat_compiled_state *state = &e->r.graph->states[transition->to];
    if (!state->clip && !state->desc.space.id) {
        stop_layer(crowd, &e->r, state->layer, transition->fade, e->time);
    } else if (play_state(crowd, &e->r, state, transition->fade, e->time)) {
        e->status = VAT_GRAPH_UNFINISHED;
        return;
    }
    e->r.instance->states[state->layer] = transition->to;
    e->entered[transition->to / 64] |= (uint64_t)1 << transition->to % 64;
    e->used |= transition->tested;
    e->moved = true;
}

static void step_layer(vat_crowd *crowd, evaluation *e, int layer) {
    if (e->r.instance->states[layer] == VAT_NO_STATE) {
        enter(crowd, e, &(vat_compiled_transition){.to = e->r.graph->entries[layer]});
        return;
    }
    const vat_compiled_transition *transition = find_open(&e->r, layer, e->time);
    if (transition && e->entered[transition->to / 64] >> transition->to % 64 & 1)
        e->status = VAT_GRAPH_LOOPED;
    else if (transition)
        enter(crowd, e, transition);
}

// Each layer takes at most one transition, and then the triggers that those tested are cleared.
static void run_round(vat_crowd *crowd, evaluation *e) {
    e->used = 0;
    e->moved = false;
    e->status = VAT_GRAPH_SETTLED;
    for (int layer = 0; layer < VAT_MAX_LAYERS && e->status != VAT_GRAPH_UNFINISHED; layer++)
        if (e->r.graph->entries[layer] != VAT_NO_STATE)
            step_layer(crowd, e, layer);
    for (vat_parameter_set left = e->used & e->r.graph->triggers; left; left &= left - 1)
        VAT_AT(crowd->graphs->values[vat_lowest_bit(left)], e->r.slot) = 0;
}

static vat_result evaluate(vat_crowd *crowd, const runner *r, double time) {
    evaluation e = {*r, time, .moved = true};
    while (e.moved && e.status != VAT_GRAPH_UNFINISHED)
        run_round(crowd, &e);
    r->instance->evaluated = time;
    r->instance->status = (uint8_t)e.status;
    vat_update_timer(crowd, r->slot);
    if (e.status == VAT_GRAPH_LOOPED && !r->graph->told_of_loop) {
        r->graph->told_of_loop = true;
        vat_advise(crowd->environment,
                   "graph %d has a loop of transitions that are all open at one instant; an "
                   "instance stops before it comes round",
                   r->instance->graph);
    }
    return e.status == VAT_GRAPH_UNFINISHED ? VAT_ERROR_MEMORY : VAT_OK;
}

vat_result vat_run_graph_timer(vat_crowd *crowd, vat_timer timer) {
    if (crowd->graphs->timers_run == crowd->desc.max_events)
        return vat_report(crowd->environment, VAT_ERROR_LIMIT,
                          "over %d exit times passed in one step; the rest wait for the next",
                          crowd->desc.max_events);
    crowd->graphs->timers_run++;
    const runner r = runner_of(crowd, timer.slot);
    return evaluate(crowd, &r, timer.due);
}

// ---- New values ---------------------------------------------------------------------------------

// The game may have put something else on the layer meanwhile.
static bool plays_state(const runner *r, vat_player player, const vat_compiled_state *state) {
    if (player.blend)
        return player.blend->space == state->desc.space.id;
    return player.cursor && state->clip &&
           strcmp(r->asset->clips[player.cursor->clip].info.name, state->clip) == 0;
}

static void steer(vat_crowd *crowd, const runner *r, const vat_compiled_state *state) {
    vat_instance handle = vat_handle_of(&crowd->instances, r->slot);
    vat_player player = vat_find_player(crowd, r->slot, state->layer);
    if (!plays_state(r, player, state))
        return;
    if (player.blend)
        vat_set_blend_point(crowd, handle, state->layer, value_of(r, state->at[0], 0),
                            value_of(r, state->at[1], 0));
    if (state->speed == VAT_NO_PARAMETER)
        return;
    if (state->layer == 0)
        vat_set_speed(crowd, handle, speed_of(r, state));
    else
        vat_set_layer_speed(crowd, handle, state->layer, speed_of(r, state));
}

// Transitions come first, so that a state which is left fades out as it last looked.
vat_result vat_follow_parameters(vat_crowd *crowd, uint32_t slot, vat_parameter_set changed) {
    const runner r = runner_of(crowd, slot);
    bool is_tested = r.instance->status == VAT_GRAPH_UNFINISHED;
    for (int layer = 0; layer < VAT_MAX_LAYERS; layer++)
        is_tested |= state_on(&r, layer) && state_on(&r, layer)->tested & changed;
    if (is_tested)
        r.instance->evaluated = crowd->now;
    vat_result result = is_tested ? evaluate(crowd, &r, crowd->now) : VAT_OK;
    for (int layer = 0; layer < VAT_MAX_LAYERS; layer++)
        if (state_on(&r, layer) && state_on(&r, layer)->steering & changed)
            steer(crowd, &r, state_on(&r, layer));
    return result;
}
