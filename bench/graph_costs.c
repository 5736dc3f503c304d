// What state graphs and snapshots cost the CPU. As in costs.c, GL draws an empty range.
#include "bench.h"
#include "platform.h"

#include <vat/vat_graph.h>
#include <vat/vat_snapshot.h>

#include <stdlib.h>

enum {
    IDLE_FRAMES = 201,
    ROUNDS = 3,
};

// Every instance waits in "idle", for a condition or for an exit time that is an hour away.
static vat_crowd *create_idlers(vat_context *vat, scene grid, int count, vat_instance *handles) {
    scene_lay_out(&grid, count, 1);
    vat_crowd *crowd = scene_create_crowd(&grid, vat, (vat_crowd_desc){0}, handles);
    const vat_model *model = scene_character(&grid, 0).model;
    const vat_clip_info *clip = vat_get_clip_info(vat_get_asset(model), 0);
    const vat_parameter_desc speed = {"speed"};
    const vat_state_desc states[] = {{"idle", clip->name}, {"move", clip->name}};
    const vat_transition_desc transitions[] = {
        {"idle", "move", {{"speed", VAT_IS_ABOVE, 1}}},
        {"idle", "move", .exit_time = (float)(3600 / (clip->duration + 0.01))}};
    vat_graph graph =
        vat_add_graph(crowd, &(vat_graph_desc){model, &speed, 1, states, 2, transitions, 2});
    for (int i = 0; i < count; i++)
        vat_set_graph(crowd, handles[i], graph);
    return crowd;
}

static double time_idling(vat_crowd *crowd) {
    const float view_projection[16] = {1, [5] = 1, [10] = 1, [15] = 1};
    series ms = {0};
    for (int frame = 0; frame < IDLE_FRAMES; frame++) {
        glFinish();
        double start = platform_clock_ms();
        vat_set_time(crowd, frame / 60.0);
        vat_draw_with(crowd, view_projection, &(vat_draw_desc){.ranged = true});
        series_add(&ms, platform_clock_ms() - start);
    }
    return series_quantile(&ms, 0.5);
}

static double time_parameters(vat_crowd *crowd, const vat_instance *handles) {
    float *values = bench_allocate(COST_INSTANCES, sizeof *values);
    series ms = {0};
    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < COST_INSTANCES; i++)
            values[i] = scene_random(i, round);
        double start = platform_clock_ms();
        vat_update_parameters(
            crowd, &(vat_parameter_update_desc){0, 1, COST_INSTANCES, {handles}, {values}});
        series_add(&ms, platform_clock_ms() - start);
    }
    free(values);
    return series_quantile(&ms, 0.5) * 1e6 / COST_INSTANCES;
}

static void time_snapshots(vat_crowd *crowd, costs *out) {
    size_t size = out->snapshot_bytes = vat_save_crowd(crowd, NULL, 0);
    void *bytes = bench_allocate(size + 1, 1);
    series saving = {0}, restoring = {0};
    for (int round = 0; round < ROUNDS; round++) {
        double start = platform_clock_ms();
        vat_save_crowd(crowd, bytes, size);
        double saved = platform_clock_ms();
        vat_restore_crowd(crowd, bytes, size);
        series_add(&restoring, platform_clock_ms() - saved);
        series_add(&saving, saved - start);
    }
    free(bytes);
    out->save_ns = series_quantile(&saving, 0.5) * 1e6 / COST_INSTANCES;
    out->restore_ns = series_quantile(&restoring, 0.5) * 1e6 / COST_INSTANCES;
}

void measure_graph_costs(vat_context *vat, const scene *models, costs *out) {
    vat_instance *handles = bench_allocate(COST_INSTANCES, sizeof *handles);
    vat_crowd *crowd = create_idlers(vat, *models, COST_FEW_INSTANCES, handles);
    out->idle_graphs_ms[0] = time_idling(crowd);
    vat_destroy_crowd(crowd);
    crowd = create_idlers(vat, *models, COST_INSTANCES, handles);
    out->idle_graphs_ms[1] = time_idling(crowd);
    out->parameter_ns = time_parameters(crowd, handles);
    time_snapshots(crowd, out);
    vat_destroy_crowd(crowd);
    free(handles);
}
