#include "mixes.h"

#include "playback/graph_runner.h"
#include "playback/live_poses.h"
#include "playback/play.h"

#define MOST_IN_GOAL 1e12f

enum {
    STATUSES = VAT_GRAPH_UNFINISHED + 1,
};

// ---- Layers -------------------------------------------------------------------------------------

// A name, or -1 for none.
static int32_t transfer_optional(vat_transfer *t, vat_definition_kind kind, int32_t number) {
    return vat_transfer_flag(&t->archive, number >= 0)
               ? (int32_t)vat_transfer_name(t, kind, (uint32_t)number)
               : -1;
}

static void transfer_style(vat_transfer *t, vat_layer_style *style) {
    style->mask = transfer_optional(t, VAT_DEFINE_BONE, style->mask);
    style->reference = transfer_optional(t, VAT_DEFINE_CLIP, style->reference);
    style->only_keyed = vat_transfer_flag(&t->archive, style->only_keyed);
    style->additive = vat_transfer_flag(&t->archive, style->additive);
}

static void transfer_layer_fade(vat_transfer *t, vat_layer_state *layer) {
    vat_archive *a = &t->archive;
    layer->fade_start = vat_transfer_time(a, layer->fade_start);
    layer->fading_count = (uint8_t)vat_transfer_count(a, layer->fading_count, VAT_MAX_FADING_CLIPS);
    for (vat_fading_clip *clip = layer->fading; clip < layer->fading + layer->fading_count;
         clip++) {
        vat_transfer_player(t, (vat_player){&clip->cursor});
        transfer_style(t, &clip->style);
        clip->weight = vat_transfer_float(a, clip->weight, 0, VAT_MOST_WEIGHT);
    }
}

static void transfer_layer(vat_transfer *t, vat_layer_state *layer) {
    vat_archive *a = &t->archive;
    layer->fade_milliseconds =
        vat_transfer_count(a, layer->fade_milliseconds, 1000 * VAT_MAX_FADE_SECONDS);
    if (layer->fade_milliseconds > 0)
        transfer_layer_fade(t, layer);
    layer->plays = vat_transfer_flag(a, layer->plays);
    if (!layer->plays)
        return;
    vat_transfer_player(t, (vat_player){&layer->cursor, &layer->blend, &layer->schedule});
    transfer_style(t, &layer->style);
    layer->stops = vat_transfer_flag(a, layer->stops);
    layer->stop_milliseconds =
        vat_transfer_count(a, layer->stop_milliseconds, 1000 * VAT_MAX_FADE_SECONDS);
}

// ---- Live poses ---------------------------------------------------------------------------------

static void transfer_goal(vat_transfer *t, vat_goal *goal) {
    vat_archive *a = &t->archive;
    goal->chain_count = (uint16_t)vat_transfer_count(a, goal->chain_count, VAT_MAX_GOAL_BONES);
    if (goal->chain_count == 0)
        return;
    goal->kind = (uint16_t)vat_transfer_count(a, goal->kind, VAT_GOAL_REACH);
    goal->bone = (uint16_t)vat_transfer_name(t, VAT_DEFINE_BONE, goal->bone);
    for (int i = 0; i < goal->chain_count; i++)
        goal->chain[i] = (uint16_t)vat_transfer_name(t, VAT_DEFINE_BONE, goal->chain[i]);
    vat_transfer_floats(a, goal->offset, 3, MOST_IN_GOAL);
    vat_transfer_floats(a, goal->target, 3, MOST_IN_GOAL);
    vat_transfer_floats(a, goal->direction, 3, MOST_IN_GOAL);
    goal->limit = vat_transfer_float(a, goal->limit, 0, FLT_MAX);
    goal->weight = vat_transfer_float(a, goal->weight, 0, 1);
    vat_expect(a, goal->kind == VAT_GOAL_AIM || goal->chain_count == 2, "a goal");
    if (vat_is_checking(t) && !vat_is_chain(t->asset, goal))
        vat_refuse(a, VAT_ERROR_NOT_FOUND,
                   "model %u lacks the chain of bones that a goal of the snapshot turns",
                   (unsigned)t->model);
}

static vat_set_bone *find_room_for_bones(vat_transfer *t) {
    vat_spare_block *block = vat_next_block(t);
    if (block && t->pass == VAT_PASS_CHECK)
        block->bones = vat_allocate_set_bones(t->crowd, t->asset);
    if (block && !block->bones)
        vat_refuse_memory(&t->archive);
    return block ? block->bones : NULL;
}

static void transfer_set_bones(vat_transfer *t, vat_live_pose *live) {
    vat_archive *a = &t->archive;
    live->bones = a->in ? find_room_for_bones(t) : live->bones;
    for (uint32_t i = 0, next = 0; live->bones && i < live->set_count; i++) {
        while (!a->in && live->bones[next].setting == VAT_NOT_SET)
            next++;
        vat_set_bone *bone = &live->bones[vat_transfer_name(t, VAT_DEFINE_BONE, next++)];
        bool was_set = vat_is_checking(t) && bone->setting != VAT_NOT_SET;
        bone->setting = vat_transfer_count(a, bone->setting, VAT_SET_IN_MODEL);
        vat_expect(a, !was_set && bone->setting != VAT_NOT_SET, "a set bone");
        vat_transfer_floats(a, bone->matrix.m, 12, FLT_MAX);
    }
    live->bones_weight = vat_transfer_float(a, live->bones_weight, 0, 1);
    live->bones_reach = vat_transfer_float(a, live->bones_reach, 0, FLT_MAX);
}

static void transfer_live_pose(vat_transfer *t, vat_live_pose *live) {
    for (int i = 0; i < VAT_MAX_GOALS; i++)
        transfer_goal(t, &live->goals[i]);
    live->set_count = vat_transfer_length(&t->archive, live->set_count, VAT_MAX_JOINTS);
    if (live->set_count > 0)
        transfer_set_bones(t, live);
}

// ---- The whole mix ------------------------------------------------------------------------------

void vat_gather_mix(const vat_crowd *crowd, uint32_t slot, vat_mix_record *record) {
    record->state = *vat_mix_of(crowd, slot);
    for (int i = 0; i < VAT_LAYERS_ABOVE_BASE; i++)
        if (record->state.layers[i])
            record->layers[i] = *vat_layer_of(crowd, slot, i + 1);
    if (record->state.live)
        record->live = *vat_live_pose_of(crowd, slot);
}

static void check_mixing(vat_transfer *t) {
    if (!vat_need_feature(t, t->crowd->mixer != NULL, "vat_enable_mixing()"))
        return;
    if (t->asset->skeleton.joint_count == 0)
        vat_refuse(&t->archive, VAT_ERROR_NOT_FOUND,
                   "the snapshot mixes by a skeleton, which model %u lacks", (unsigned)t->model);
    else if (!vat_reserve_mix_scratch(t->crowd, t->asset))
        vat_refuse_memory(&t->archive);
}

bool vat_transfer_mix(vat_transfer *t, vat_mix_record *record) {
    vat_archive *a = &t->archive;
    vat_mix_state *mix = &record->state;
    if (vat_is_checking(t))
        check_mixing(t);
    for (int i = 0; i < VAT_LAYERS_ABOVE_BASE; i++) {
        mix->weights[i] = vat_transfer_float(a, mix->weights[i], 0, 1);
        mix->layers[i] = vat_transfer_flag(a, mix->layers[i]);
        t->needs.layers += mix->layers[i];
        if (mix->layers[i])
            transfer_layer(t, &record->layers[i]);
    }
    mix->live = vat_transfer_flag(a, mix->live);
    if (mix->live)
        transfer_live_pose(t, &record->live);
    t->needs.live_poses += mix->live;
    t->needs.mixes++;
    return !a->result;
}

static void install_live_pose(vat_crowd *crowd, uint32_t slot, const vat_live_pose *saved) {
    vat_live_pose *live = vat_need_live_pose(crowd, slot);
    *live = *saved;
    if (saved->bones)
        vat_give_set_bones(crowd, live, vat_asset_of(crowd, vat_state_of(crowd, slot)),
                           saved->bones);
    live->bones_weight = saved->bones_weight;
}

void vat_install_mix(vat_crowd *crowd, uint32_t slot, const vat_mix_record *record) {
    vat_mix_state *mix = vat_need_mix(crowd, slot);
    mix->blend = record->state.blend;
    mix->fading_blend = record->state.fading_blend;
    for (int i = 0; i < VAT_LAYERS_ABOVE_BASE; i++) {
        mix->weights[i] = record->state.weights[i];
        if (record->state.layers[i])
            *vat_need_layer(crowd, slot, i + 1) = record->layers[i];
    }
    if (record->state.live)
        install_live_pose(crowd, slot, &record->live);
}

// ---- Graphs -------------------------------------------------------------------------------------

void vat_gather_graph(const vat_crowd *crowd, uint32_t slot, vat_graph_record *record) {
    const vat_timer *first = vat_due_timer(&crowd->schedules.timers, crowd->now);
    record->instance = *vat_graph_instance_of(crowd, slot);
    record->is_behind = first && first->due < crowd->now;
    for (int i = 0; i < crowd->graphs->list.items[record->instance.graph - 1].parameter_count; i++)
        record->values[i] = VAT_AT(crowd->graphs->values[i], slot);
}

// A layer that the graph has gained since starts with the next vat_set_time().
static void transfer_states(vat_transfer *t, const vat_compiled_graph *graph,
                            vat_graph_instance *instance) {
    for (int layer = 0; layer < VAT_MAX_LAYERS; layer++) {
        uint8_t *state = &instance->states[layer];
        if (!vat_transfer_flag(&t->archive, *state != VAT_NO_STATE)) {
            *state = VAT_NO_STATE;
            if (graph->entries[layer] != VAT_NO_STATE)
                instance->status = VAT_GRAPH_UNFINISHED;
            continue;
        }
        *state = (uint8_t)vat_transfer_graph_name(t, VAT_DEFINE_STATE, instance->graph, *state);
        if (graph->states[*state].layer != layer)
            vat_refuse(&t->archive, VAT_ERROR_NOT_FOUND,
                       "graph %d has no state \"%.200s\" on layer %d", instance->graph,
                       graph->states[*state].name, layer);
    }
}

// A parameter that the graph has gained since has its first value.
static void transfer_values(vat_transfer *t, const vat_compiled_graph *graph,
                            vat_graph_record *record) {
    vat_archive *a = &t->archive;
    for (int i = 0; a->in && i < graph->parameter_count; i++)
        record->values[i] = graph->parameters[i].value;
    uint32_t count = vat_transfer_count(a, (uint32_t)graph->parameter_count, VAT_MAX_PARAMETERS);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t parameter =
            vat_transfer_graph_name(t, VAT_DEFINE_PARAMETER, record->instance.graph, i);
        vat_transfer_floats(a, &record->values[parameter], 1, FLT_MAX);
    }
}

void vat_transfer_graph_record(vat_transfer *t, vat_graph_record *record) {
    vat_archive *a = &t->archive;
    vat_graph_instance *instance = &record->instance;
    instance->graph = (uint16_t)vat_transfer_graph(t, instance->graph);
    if (a->result)
        return;
    const vat_compiled_graph *graph = &t->crowd->graphs->list.items[instance->graph - 1];
    instance->evaluated = vat_transfer_time(a, instance->evaluated);
    uint32_t both = vat_transfer_count(a, instance->status + (record->is_behind ? STATUSES : 0u),
                                       2 * STATUSES - 1);
    instance->status = (uint8_t)(both % STATUSES);
    record->is_behind = both >= STATUSES;
    transfer_states(t, graph, instance);
    transfer_values(t, graph, record);
    t->needs.graphs = true;
    if (graph->parameter_count > t->needs.parameters)
        t->needs.parameters = graph->parameter_count;
}

void vat_install_graph(vat_crowd *crowd, uint32_t slot, const vat_graph_record *record) {
    VAT_AT(crowd->graphs->by_slot, slot) = record->instance;
    for (int i = 0; i < crowd->graphs->list.items[record->instance.graph - 1].parameter_count; i++)
        VAT_AT(crowd->graphs->values[i], slot) = record->values[i];
    if (!record->is_behind)
        vat_resume_graph(crowd, slot);
}
