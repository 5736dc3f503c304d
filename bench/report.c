// The results as a table, and as JSON.
#include "bench.h"

#include <stdio.h>

void print_heading(const report *r) {
    printf("%s, %d x %d. Times are medians in ms, with the range of the middle half.\n\n",
           r->renderer, r->width, r->height);
    printf("%-10s %9s %-13s %7s %10s %18s %18s %10s %10s\n", "scene", "instances", "method",
           "draws", "uploaded", "CPU", "frame", "GPU B/each", "CPU B/each");
}

static void print_spread(spread ms) {
    printf(" %9.3f +-%6.3f", ms.median, (ms.high - ms.low) / 2);
}

void print_row(const result *row) {
    char uploaded[16];
    printf("%-10s %9d %-13s", scenario_names[row->scenario], row->instances, row->method->name);
    if (row->frames == 0) {
        printf(" skipped: too slow or too large\n");
        return;
    }
    printf(" %7d %10s", row->used.draw_calls, size_text(row->used.upload_bytes, uploaded));
    print_spread(row->cpu_ms);
    print_spread(row->frame_ms);
    printf(" %10.0f %10.0f\n", (double)row->used.gpu_bytes / row->instances,
           (double)row->used.cpu_bytes / row->instances);
    fflush(stdout);
}

void print_costs(const costs *c) {
    char data[16];
    printf(
        "\nPer instance and frame, of %d: %.1f ns to move, %.1f ns to cull, %.1f ns to sort by y.\n"
        "Allocations in those frames: %ld. Loading takes %.1f ms, for %s of animation.\n",
        COST_INSTANCES, c->move_ns, c->cull_ns, c->sort_ns, c->allocations, c->load_ms,
        size_text(c->data_bytes, data));
}

static void print_json_rows(const report *r, const char *key, bool skipped) {
    const char *comma = "";
    printf(",\n \"%s\": [", key);
    for (const result *row = r->results; row < r->results + r->count; row++) {
        if ((row->frames == 0) != skipped)
            continue;
        printf("%s\n  {\"scene\": \"%s\", \"method\": \"%s\", \"instances\": %d", comma,
               scenario_names[row->scenario], row->method->name, row->instances);
        if (!skipped)
            printf(", \"draw_calls\": %d, \"upload_bytes\": %zu, \"cpu_ms\": %.6f, \"frame_ms\": "
                   "%.6f, "
                   "\"cpu_ms_quartiles\": [%.6f, %.6f], \"frame_ms_quartiles\": [%.6f, %.6f], "
                   "\"gpu_bytes\": %zu, \"cpu_bytes\": %zu, \"frames\": %d, \"coverage\": %.4f",
                   row->used.draw_calls, row->used.upload_bytes, row->cpu_ms.median,
                   row->frame_ms.median, row->cpu_ms.low, row->cpu_ms.high, row->frame_ms.low,
                   row->frame_ms.high, row->used.gpu_bytes, row->used.cpu_bytes, row->frames,
                   row->coverage);
        printf("}");
        comma = ",";
    }
    printf("]");
}

void print_json(const report *r) {
    const costs *c = &r->costs;
    printf("{\"renderer\": ");
    print_json_text(r->renderer);
    printf(", \"width\": %d, \"height\": %d", r->width, r->height);
    print_json_rows(r, "results", false);
    print_json_rows(r, "skipped", true);
    printf(",\n \"costs\": {\"instances\": %d, \"move_ns\": %.2f, \"cull_ns\": %.2f, \"sort_ns\": "
           "%.2f, "
           "\"allocations\": %ld, \"load_ms\": %.2f, \"data_bytes\": %zu}}\n",
           COST_INSTANCES, c->move_ns, c->cull_ns, c->sort_ns, c->allocations, c->load_ms,
           c->data_bytes);
}
