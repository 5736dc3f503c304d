#include "graph_api.h"

#include "graph_compiler.h"
#include "graph_runner.h"
#include "play.h"

enum {
    MAX_GRAPHS = 65535,
};

// ---- Graphs -------------------------------------------------------------------------------------

static void carry(vat_crowd *crowd, uint32_t slot) {
    vat_graph_instance *instance = vat_graph_instance_of(crowd, slot);
    vat_compiled_graph *graph = &crowd->graphs->list.items[instance->graph - 1];
    const char *misfit =
        vat_find_misfit(crowd, graph, vat_asset_of(crowd, vat_state_of(crowd, slot)));
    if (!misfit)
        return;
    if (!graph->told_of_misfit)
        vat_advise(
            crowd->environment,
            "instances leave graph %d, since their new model cannot play its state \"%.200s\"",
            instance->graph, misfit);
    graph->told_of_misfit = true;
    instance->graph = 0;
}

static size_t count_bytes(const vat_crowd *crowd) {
    size_t bytes = VAT_COLUMN_BYTES(crowd->graphs->by_slot);
    for (int i = 0; i < VAT_MAX_PARAMETERS; i++)
        bytes += VAT_COLUMN_BYTES(crowd->graphs->values[i]);
    return bytes;
}

static void release(vat_crowd *crowd) {
    const vat_allocator *allocator = &crowd->environment->allocator;
    vat_graphs *graphs = crowd->graphs;
    for (size_t i = 0; i < graphs->list.count; i++)
        vat_release_arena(&graphs->list.items[i].arena);
    for (int i = 0; i < VAT_MAX_PARAMETERS; i++)
        VAT_RELEASE_COLUMN(allocator, &graphs->values[i]);
    VAT_RELEASE_COLUMN(allocator, &graphs->by_slot);
    VAT_RELEASE_LIST(allocator, &graphs->list);
    vat_release(allocator, graphs);
}

static vat_result need_graphs(vat_crowd *crowd) {
    static const vat_graph_calls calls = {vat_graph_due, vat_run_graph_timer, carry, count_bytes,
                                          release};
    if (!crowd->graphs)
        crowd->graphs = vat_allocate(&crowd->environment->allocator, 1, sizeof *crowd->graphs);
    if (!crowd->graphs)
        return vat_report_memory(crowd->environment);
    crowd->graphs->calls = &calls;
    return VAT_OK;
}

static vat_result append_graph(vat_crowd *crowd, const vat_compiled_graph *graph) {
    if (crowd->graphs->list.count == MAX_GRAPHS)
        return vat_report(crowd->environment, VAT_ERROR_LIMIT, "a crowd has up to 65,535 graphs");
    vat_compiled_graph *entry = VAT_APPEND(&crowd->environment->allocator, &crowd->graphs->list, 1);
    if (!entry)
        return vat_report_memory(crowd->environment);
    *entry = *graph;
    return VAT_OK;
}

vat_graph vat_add_graph(vat_crowd *crowd, const vat_graph_desc *desc) {
    vat_compiled_graph graph;
    if (!crowd)
        return (vat_graph){0};
    if (vat_compile_graph(crowd, desc, &graph) || vat_make_schedules(crowd) || need_graphs(crowd) ||
        append_graph(crowd, &graph)) {
        vat_release_arena(&graph.arena);
        return (vat_graph){0};
    }
    return (vat_graph){(uint32_t)crowd->graphs->list.count};
}

// ---- Instances ----------------------------------------------------------------------------------

bool vat_reserve_graph_instances(vat_crowd *crowd, int parameter_count) {
    const vat_allocator *allocator = &crowd->environment->allocator;
    for (int i = 0; i < parameter_count; i++)
        if (!VAT_RESERVE_COLUMN(allocator, &crowd->graphs->values[i], crowd->instances.capacity))
            return false;
    return VAT_RESERVE_COLUMN(allocator, &crowd->graphs->by_slot, crowd->instances.capacity);
}

static vat_result start_graph(vat_crowd *crowd, uint32_t slot, vat_graph id) {
    vat_graphs *graphs = crowd->graphs;
    if (!graphs || id.id > graphs->list.count)
        return vat_report(crowd->environment, VAT_ERROR_ARGUMENT, "the graph is not of this crowd");
    vat_compiled_graph *graph = &graphs->list.items[id.id - 1];
    const char *misfit =
        vat_find_misfit(crowd, graph, vat_asset_of(crowd, vat_state_of(crowd, slot)));
    if (misfit)
        return vat_report(crowd->environment, VAT_ERROR_NOT_FOUND,
                          "the model lacks a clip, a bone or a skeleton for the state \"%.200s\"",
                          misfit);
    if (!vat_reserve_graph_instances(crowd, graph->parameter_count))
        return vat_report_memory(crowd->environment);
    vat_graph_instance *instance = &VAT_AT(graphs->by_slot, slot);
    *instance = (vat_graph_instance){crowd->now, (uint16_t)id.id, .status = VAT_GRAPH_UNFINISHED};
    memset(instance->states, VAT_NO_STATE, sizeof instance->states);
    for (int i = 0; i < graph->parameter_count; i++)
        VAT_AT(graphs->values[i], slot) = graph->parameters[i].value;
    return vat_follow_parameters(crowd, slot, 0);
}

vat_result vat_set_graph(vat_crowd *crowd, vat_instance instance, vat_graph graph) {
    uint32_t slot;
    vat_result result = vat_look_up(crowd, instance, &slot);
    if (result || graph.id)
        return result ? result : start_graph(crowd, slot, graph);
    if (vat_graph_instance_of(crowd, slot)) {
        vat_graph_instance_of(crowd, slot)->graph = 0;
        vat_update_timer(crowd, slot);
    }
    return VAT_OK;
}

// For an instance that has one.
static const vat_compiled_graph *graph_of(const vat_crowd *crowd, uint32_t slot) {
    return &crowd->graphs->list.items[VAT_AT(crowd->graphs->by_slot, slot).graph - 1];
}

const vat_graph_info *vat_get_graph_info(vat_crowd *crowd, vat_instance instance) {
    static const vat_graph_info none = {{0}, {-1, -1, -1, -1}, {"", "", "", ""}};
    uint32_t slot;
    if (vat_look_up(crowd, instance, &slot))
        return NULL;
    const vat_graph_instance *own = vat_graph_instance_of(crowd, slot);
    if (!own)
        return &none;
    const vat_compiled_graph *graph = graph_of(crowd, slot);
    vat_graph_info *info = &crowd->graphs->info;
    *info = (vat_graph_info){
        {own->graph}, .parameter_count = graph->parameter_count, crowd->graphs->info_values};
    for (int layer = 0; layer < VAT_MAX_LAYERS; layer++) {
        bool has_state = own->states[layer] != VAT_NO_STATE;
        info->states[layer] = has_state ? own->states[layer] : -1;
        info->state_names[layer] = has_state ? graph->states[own->states[layer]].name : "";
    }
    for (int i = 0; i < graph->parameter_count; i++)
        crowd->graphs->info_values[i] = VAT_AT(crowd->graphs->values[i], slot);
    return info;
}

// ---- Parameters ---------------------------------------------------------------------------------

// These take a desc with its defaults filled in.

static vat_instance instance_at(const vat_parameter_update_desc *desc, size_t i) {
    vat_instance instance;
    memcpy(&instance, (const char *)desc->instances.data + i * desc->instances.stride,
           sizeof instance);
    return instance;
}

static float value_at(const vat_parameter_update_desc *desc, size_t i, size_t n) {
    float value = 1;
    if (desc->values.data)
        memcpy(&value, (const char *)desc->values.data + i * desc->values.stride + n * sizeof value,
               sizeof value);
    return value;
}

static vat_result check_element(vat_crowd *crowd, const vat_parameter_update_desc *desc, size_t i) {
    uint32_t slot = vat_slot_of(&crowd->instances, instance_at(desc, i));
    if (slot == VAT_NO_SLOT)
        return vat_look_up(crowd, instance_at(desc, i), &slot);
    if (!vat_graph_instance_of(crowd, slot))
        return vat_report(crowd->environment, VAT_ERROR_ARGUMENT,
                          "an instance needs vat_set_graph() before its parameters are set");
    int count = graph_of(crowd, slot)->parameter_count;
    if (desc->parameter < 0 || desc->parameter > count - desc->parameter_count)
        return vat_report(crowd->environment, VAT_ERROR_ARGUMENT, "the graph has no parameter %d",
                          desc->parameter < 0 || desc->parameter > count ? desc->parameter : count);
    for (size_t n = 0; n < (size_t)desc->parameter_count; n++)
        if (!isfinite(value_at(desc, i, n)))
            return vat_report(crowd->environment, VAT_ERROR_ARGUMENT,
                              "a parameter's value must be finite");
    return VAT_OK;
}

static vat_result write_element(vat_crowd *crowd, const vat_parameter_update_desc *desc, size_t i) {
    uint32_t slot = (uint32_t)instance_at(desc, i).id;
    vat_parameter_set triggers = graph_of(crowd, slot)->triggers, changed = 0;
    for (size_t n = 0; n < (size_t)desc->parameter_count; n++) {
        size_t parameter = (size_t)desc->parameter + n;
        float *kept = &VAT_AT(crowd->graphs->values[parameter], slot), value = value_at(desc, i, n);
        value = triggers >> parameter & 1 ? (float)(value != 0) : value;
        changed |= (vat_parameter_set)(value != *kept) << parameter;
        *kept = value;
    }
    return changed ? vat_follow_parameters(crowd, slot, changed) : VAT_OK;
}

vat_result vat_update_parameters(vat_crowd *crowd, const vat_parameter_update_desc *desc) {
    if (!crowd)
        return VAT_ERROR_ARGUMENT;
    if (!desc || desc->count < 0 || desc->parameter_count < 0 ||
        (desc->count > 0 && !desc->instances.data))
        return vat_report(
            crowd->environment, VAT_ERROR_ARGUMENT,
            "an update of parameters needs its instances, and counts that are not negative");
    vat_parameter_update_desc update = *desc;
    update.parameter_count = desc->parameter_count ? desc->parameter_count : 1;
    if (!update.instances.stride)
        update.instances.stride = sizeof(vat_instance);
    if (!update.values.stride)
        update.values.stride = (size_t)update.parameter_count * sizeof(float);
    vat_result result = VAT_OK;
    for (size_t i = 0; !result && i < (size_t)update.count; i++)
        result = check_element(crowd, &update, i);
    if (result)
        return result;
    for (size_t i = 0; i < (size_t)update.count; i++)
        result = write_element(crowd, &update, i) ? VAT_ERROR_MEMORY : result;
    return result;
}

vat_result vat_set_parameter(vat_crowd *crowd, vat_instance instance, int parameter, float value) {
    return vat_update_parameters(
        crowd, &(vat_parameter_update_desc){parameter, 1, 1, {&instance}, {&value}});
}
