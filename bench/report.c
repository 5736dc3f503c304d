// The results as a table, and as JSON.
#include "bench.h"

#include <stdio.h>

void print_heading(const report *r) {
    printf(
        "%s, %d x %d, %d thread%s. Times are medians in ms, with the range of the middle half.\n\n",
        r->renderer, r->width, r->height, r->threads, r->threads > 1 ? "s" : "");
    printf("%-15s %9s %-13s %7s %10s %18s %18s %11s %10s %10s\n", "scene", "instances", "method",
           "draws", "uploaded", "CPU", "frame", "worst frame", "GPU B/each", "CPU B/each");
}

static void print_spread(spread ms) {
    printf(" %9.3f +-%6.3f", ms.median, (ms.high - ms.low) / 2);
}

void print_row(const result *row) {
    char uploaded[16], title[32];
    snprintf(title, sizeof title, row->pixels > 0 ? "%s %.4g px" : "%s",
             scenario_names[row->scenario], row->pixels);
    printf("%-15s %9d %-13s", title, row->instances, row->method->name);
    if (row->frames == 0) {
        printf(" skipped: too slow or too large\n");
        return;
    }
    printf(" %7d %10s", row->used.draw_calls, size_text(row->used.upload_bytes, uploaded));
    print_spread(row->cpu_ms);
    print_spread(row->frame_ms);
    printf(" %11.3f %10.0f %10.0f\n", row->frame_ms.worst,
           (double)row->used.gpu_bytes / row->instances,
           (double)row->used.cpu_bytes / row->instances);
    fflush(stdout);
}

void print_costs(const costs *c) {
    char data[16];
    printf("\nPer instance and frame, of %d: %.1f ns to move, %.1f ns to cull, %.1f ns to sort by "
           "y.\n",
           COST_INSTANCES, c->move_ns, c->cull_ns, c->sort_ns);
    printf("Two still views of them take %.4f ms a frame. Allocations in all those frames: %ld.\n",
           c->two_views_ms, c->allocations);
    printf("%d ranged draws of %d instances with LOD take %.1f ms.\n", COST_RANGES,
           COST_RANGED_INSTANCES, c->ranges_ms);
    printf("The worst spawn takes %.3f ms, while a crowd grows to %d.\n", c->worst_spawn_ms,
           COST_GROWN_INSTANCES);
    printf("A frame of idle instances with graphs takes %.4f ms for %d, and %.4f ms for %d.\n",
           c->idle_graphs_ms[0], COST_FEW_INSTANCES, c->idle_graphs_ms[1], COST_INSTANCES);
    printf("Per instance: %.1f ns to set a parameter, %.0f ns to save and %.0f ns to restore, in "
           "%zu bytes.\n",
           c->parameter_ns, c->save_ns, c->restore_ns, c->snapshot_bytes / COST_INSTANCES);
    printf("Loading takes %.1f ms, for %s of animation.\n", c->load_ms,
           size_text(c->data_bytes, data));
}

static void print_json_spread(const char *key, spread ms) {
    printf(", \"%s\": %.6f, \"%s_quartiles\": [%.6f, %.6f], \"%s_worst\": %.6f", key, ms.median,
           key, ms.low, ms.high, key, ms.worst);
}

static void print_json_figures(const result *row) {
    const usage *used = &row->used;
    printf(
        ", \"draw_calls\": %d, \"offscreen_draws\": %d, \"flipbooks\": %d, \"upload_bytes\": %zu",
        used->draw_calls, used->offscreen_draws, used->flipbooks, used->upload_bytes);
    print_json_spread("cpu_ms", row->cpu_ms);
    print_json_spread("frame_ms", row->frame_ms);
    printf(", \"first_frame_ms\": %.6f, \"gpu_bytes\": %zu, \"cpu_bytes\": %zu",
           row->first_frame_ms, used->gpu_bytes, used->cpu_bytes);
    printf(", \"triangles\": %.0f, \"flipbook_bytes\": %zu", (double)used->triangles,
           used->flipbook_bytes);
    printf(", \"frames\": %d, \"coverage\": %.4f", row->frames, row->coverage);
}

static void print_json_rows(const report *r, const char *key, bool skipped) {
    const char *comma = "";
    printf(",\n \"%s\": [", key);
    for (const result *row = r->results; row < r->results + r->count; row++) {
        if ((row->frames == 0) != skipped)
            continue;
        printf("%s\n  {\"scene\": \"%s\", \"method\": \"%s\", \"instances\": %d", comma,
               scenario_names[row->scenario], row->method->name, row->instances);
        if (row->pixels > 0)
            printf(", \"pixels\": %g", row->pixels);
        if (!skipped)
            print_json_figures(row);
        printf("}");
        comma = ",";
    }
    printf("]");
}

void print_json(const report *r) {
    const costs *c = &r->costs;
    printf("{\"renderer\": ");
    print_json_text(r->renderer);
    printf(", \"width\": %d, \"height\": %d, \"threads\": %d", r->width, r->height, r->threads);
    print_json_rows(r, "results", false);
    print_json_rows(r, "skipped", true);
    printf(",\n \"costs\": {\"instances\": %d, \"move_ns\": %.2f, \"cull_ns\": %.2f, \"sort_ns\": "
           "%.2f",
           COST_INSTANCES, c->move_ns, c->cull_ns, c->sort_ns);
    printf(", \"two_views_ms\": %.6f, \"ranges_ms\": %.3f, \"worst_spawn_ms\": %.6f",
           c->two_views_ms, c->ranges_ms, c->worst_spawn_ms);
    printf(", \"idle_graphs_ms\": [%.6f, %.6f], \"parameter_ns\": %.2f", c->idle_graphs_ms[0],
           c->idle_graphs_ms[1], c->parameter_ns);
    printf(", \"save_ns\": %.2f, \"restore_ns\": %.2f, \"snapshot_bytes\": %zu", c->save_ns,
           c->restore_ns, c->snapshot_bytes);
    printf(", \"allocations\": %ld, \"load_ms\": %.2f, \"data_bytes\": %zu}}\n", c->allocations,
           c->load_ms, c->data_bytes);
}
