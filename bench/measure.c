// Timing the methods, and checking that each drew the crowd.
#include "bench.h"
#include "platform.h"

#include <math.h>
#include <stdlib.h>

#define BUDGET_MS 2000.0
#define LEAST_SHARE_FOUND 0.8 // a clip may show nothing at times
#define COVERAGE_SLACK 1.25
#define LOOSE_COVERAGE_SLACK 2.0 // for a method with one pose for all, or with other outfits

enum {
    ROUNDS = 3, // methods take turns, so that a slow spell of the machine falls on all of them
    PROBES = 500,
};

typedef struct trial {
    void *state;
    series cpu_ms, frame_ms;
} trial;

static const float clear[4] = {0};

// From the method's first call to its last, and to the end of glFinish().
static bool time_frame(scenario *s, result *row, void *state, double *cpu_ms, double *frame_ms) {
    advance_scenario(s);
    host_clear(s->host, clear);
    glFinish();
    row->used = (usage){0};
    double start = platform_clock_ms();
    bool drew = row->method->draw(state, s, &row->used);
    *cpu_ms = platform_clock_ms() - start;
    glFinish();
    *frame_ms = platform_clock_ms() - start;
    return drew;
}

// A turn's first frame warms the caches, and is not counted.
static bool take_turn(scenario *s, result *row, trial *t, int round, int rounds, int frames) {
    double cpu_ms, frame_ms;
    if (!time_frame(s, row, t->state, &cpu_ms, &frame_ms))
        return false;
    if (round == 0) {
        row->first_frame_ms = frame_ms;
        // The second frame tells how many fit the budget. A battle counts it, for its worst frame.
        if (!time_frame(s, row, t->state, &cpu_ms, &frame_ms))
            return false;
        row->frames = frames ? frames : (int)fmax(2 * ROUNDS, fmin(BUDGET_MS / frame_ms, 300));
        if (s->kind == SCENARIO_BATTLE) {
            series_add(&t->cpu_ms, cpu_ms);
            series_add(&t->frame_ms, frame_ms);
        }
    }
    while (t->frame_ms.count < (long)row->frames * (round + 1) / rounds) {
        if (!time_frame(s, row, t->state, &cpu_ms, &frame_ms))
            return false;
        series_add(&t->cpu_ms, cpu_ms);
        series_add(&t->frame_ms, frame_ms);
    }
    return true;
}

static bool has_ink_near(const scenario *s, const uint8_t *pixels, const float at[2]) {
    const host *h = s->host;
    int x = (int)((1 + at[0]) / 2 * (float)h->width), y = (int)((1 - at[1]) / 2 * (float)h->height);
    const scene *grid = &s->instanced.scene;
    int reach = 2 + (int)(grid->size / 4 * (float)h->height / (float)grid->rows);
    for (int v = y > reach ? y - reach : 0; v <= y + reach && v < h->height; v++)
        for (int u = x > reach ? x - reach : 0; u <= x + reach && u < h->width; u++)
            for (int c = 0; c < 4; c++)
                if (pixels[4 * ((size_t)v * (size_t)h->width + (size_t)u) + (size_t)c])
                    return true;
    return false;
}

static bool check_picture(const scenario *s, result *row) {
    uint8_t *pixels = host_read_pixels(s->host);
    if (!pixels)
        return !report_failure("out of memory");
    size_t area = (size_t)s->host->width * (size_t)s->host->height;
    for (size_t i = 0; i < area; i++)
        row->coverage += pixels[4 * i + 3] / 255.0 / (double)area;
    int sought = 0, found = 0;
    for (int i = 0; i < PROBES; i++) {
        float at[2];
        character probed = get_character(s, (int)((double)scene_random(i, 0) * s->count));
        if (!find_on_screen(s, &probed, at) || fabsf(at[0]) > 1 || fabsf(at[1]) > 1)
            continue;
        sought++;
        found += has_ink_near(s, pixels, at);
    }
    free(pixels);
    return found >= LEAST_SHARE_FOUND * sought ||
           !report_failure("%s drew only %d of %d instances that were looked for",
                           row->method->name, found, sought);
}

static bool compare_coverage(const result *rows, int count) {
    for (const result *a = rows; a < rows + count; a++)
        for (const result *b = rows; b < rows + count; b++) {
            bool looks_differ = a->method == &static_method || b->method == &static_method ||
                                a->method->dresses != b->method->dresses;
            double slack = looks_differ ? LOOSE_COVERAGE_SLACK : COVERAGE_SLACK;
            // A handful of instances differ too much from pose to pose.
            if (a->frames && b->frames && a->instances >= 100 && a->coverage > slack * b->coverage)
                return !report_failure("%s covered %.1f%% of the picture, but %s only %.1f%%",
                                       a->method->name, 100 * a->coverage, b->method->name,
                                       100 * b->coverage);
        }
    return true;
}

static spread spread_of(const series *values) {
    return (spread){series_quantile(values, 0.5), series_quantile(values, 0.25),
                    series_quantile(values, 0.75), values->most};
}

static bool measure_in_turns(scenario *s, result *results, int count, int rounds, int frames) {
    open_scenario(s);
    trial *trials = bench_allocate((size_t)count, sizeof *trials);
    bool sound = true;
    for (int i = 0; i < count; i++)
        trials[i].state = results[i].method->create(s);
    for (int round = 0; round < rounds; round++)
        for (int i = 0; sound && i < count; i++)
            sound =
                !trials[i].state || (take_turn(s, &results[i], &trials[i], round, rounds, frames) &&
                                     (round + 1 < rounds || check_picture(s, &results[i])));
    for (int i = 0; i < count; i++) {
        results[i].cpu_ms = spread_of(&trials[i].cpu_ms);
        results[i].frame_ms = spread_of(&trials[i].frame_ms);
        if (trials[i].state)
            results[i].method->destroy(trials[i].state);
    }
    free(trials);
    close_scenario(s);
    return sound;
}

// A battle is not cut into turns: each method plays it from the start, without a break.
bool measure(scenario *s, result *results, int count, int frames) {
    bool sound = true;
    if (s->kind != SCENARIO_BATTLE)
        sound = measure_in_turns(s, results, count, ROUNDS, frames);
    else
        for (int i = 0; sound && i < count; i++)
            sound = measure_in_turns(s, &results[i], 1, 1, frames);
    return sound && compare_coverage(results, count);
}
