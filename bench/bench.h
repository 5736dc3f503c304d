// The benchmark: methods of drawing, each measured on scenarios of several sizes.
#ifndef BENCH_H
#define BENCH_H

#include "battle.h"
#include "host.h"
#include "pool.h"
#include "series.h"
#include "wardrobe.h"

// The benchmark cannot go on without the memory, so this exits instead of failing. It zeroes.
void *bench_allocate(size_t count, size_t size);

// ---- scenario.c ----

typedef enum scenario_kind {
    SCENARIO_STILL,
    SCENARIO_MOVING,
    SCENARIO_OFFSCREEN,
    SCENARIO_MIXED,
    SCENARIO_LARGE,
    SCENARIO_BATTLE,
    SCENARIO_KINDS,
} scenario_kind;

// Sets of them, with a bit for each.
enum {
    ALL_SCENARIOS = (1 << SCENARIO_KINDS) - 1,
    GRID_SCENARIOS = ALL_SCENARIOS & ~(1 << SCENARIO_BATTLE),
};

extern const char *const scenario_names[SCENARIO_KINDS];

// What the game knows of one character.
typedef struct character {
    float position[3], scale;
    float centre[3]; // from the position
    float phase, speed;
    uint8_t tint[4];
    uint8_t model, clip; // as numbered in the scene
    uint16_t skin;
} character;

// The models, in a library context of their own.
typedef struct model_set {
    vat_context *vat;
    scene scene;
} model_set;

// What a battle's units do on top of blending their clips. The names may be NULL.
typedef struct mixing_plan {
    const char *layer, *mask, *aim; // a clip and two bones
    double aiming;                  // the share of the units that aim
} mixing_plan;

// A crowd and a camera, the same for every method.
typedef struct scenario {
    scenario_kind kind;
    const host *host;
    model_set instanced, singly;
    int count;
    float pixels;           // the height of a unit in a 2D battle; otherwise 0
    character *characters;  // in a battle, as they start
    wardrobe_plan wardrobe; // for the methods with outfits
    mixing_plan mixing;     // for those that mix
    battle battle;          // empty in the other kinds
    double time;
    float view_projection[16];
} scenario;

void open_scenario(scenario *s);
void close_scenario(scenario *s);
// The game's own work for a frame, which is not timed.
void advance_scenario(scenario *s);
// A character, where it now is.
character get_character(const scenario *s, int index);
// Where the middle of a character is, from -1 to 1 across the screen. False if none of it can show.
bool find_on_screen(const scenario *s, const character *a, float at[2]);

// ---- Methods ----

typedef struct usage {
    int draw_calls;
    size_t upload_bytes;         // in the frame
    size_t gpu_bytes, cpu_bytes; // held for instances
    int offscreen_draws, flipbooks;
    size_t flipbook_bytes;
    uint64_t triangles; // submitted; libvat's methods alone count them
} usage;

typedef struct method {
    const char *name;
    int scenarios; // the set that it can draw
    // NULL if it cannot hold such a crowd.
    void *(*create)(scenario *s);
    bool (*draw)(void *state, const scenario *s, usage *used);
    void (*destroy)(void *state);
    bool only_2d;
    bool dresses; // it runs only with a plan for outfits
    bool mixes;   // and this, with a layer or an aim
} method;

// Draws it with the scenario's camera, and adds to `used`.
bool draw_crowd(vat_crowd *crowd, const scenario *s, usage *used);

extern const method cpu_cache_method, per_instance_method, vat_method, vat_lod_method,
    static_method, sprite_sheet_method, vat_apart_method, vat_discard_method, vat_fading_method,
    vat_outfits_method, vat_outfits_lod_method, vat_holding_method, vat_mixing_method,
    vat_mixing_lod_method;

enum {
    METHOD_COUNT = 14,
};

// ---- measure.c ----

typedef struct spread {
    double median, low, high, worst; // `low` and `high` are the quartiles
} spread;

typedef struct result {
    const method *method;
    scenario_kind scenario;
    int instances, frames; // with no frames, the method was skipped
    float pixels;          // as in the scenario
    usage used;            // in the last frame
    double first_frame_ms;
    spread cpu_ms, frame_ms;
    double coverage; // the picture's mean alpha
} result;

// Opens the scenario, measures the methods that `results` name, and closes it. With 0 `frames` each
// gets about two seconds. Prints why it fails, which it does if a method's picture is not the
// crowd.
bool measure(scenario *s, result *results, int count, int frames);

// ---- costs.c ----

enum {
    COST_INSTANCES = 100000,
    COST_GROWN_INSTANCES = 2000000,
    COST_FEW_INSTANCES = 100,
    COST_RANGES = 5000,
    COST_RANGED_INSTANCES = 50000,
};

// What the library costs the CPU.
typedef struct costs {
    double move_ns, cull_ns, sort_ns; // per instance and frame
    long allocations;                 // in all those frames but the first
    double two_views_ms;              // a frame of two still cameras, with culling and LOD
    double ranges_ms;                 // a frame that is drawn in COST_RANGES ranges, with LOD
    double worst_spawn_ms;            // while a crowd grows from nothing to COST_GROWN_INSTANCES
    double idle_graphs_ms[2];         // a frame of COST_FEW_INSTANCES, and of COST_INSTANCES
    double parameter_ns;              // per instance, for a new value that opens no transition
    double save_ns, restore_ns;       // per instance
    size_t snapshot_bytes;
    double load_ms;
    size_t data_bytes;
} costs;

// `pool` may be NULL.
bool measure_costs(const host *h, thread_pool *pool, const char *folder, costs *out);

// ---- graph_costs.c ----

// Fills in the costs of graphs and snapshots.
void measure_graph_costs(vat_context *vat, const scene *models, costs *out);

// ---- report.c and chart.c ----

typedef struct report {
    const char *renderer;
    int width, height, threads;
    result *results;
    int count;
    costs costs;
} report;

void print_heading(const report *r);
void print_row(const result *row);
void print_costs(const costs *c);
void print_json(const report *r);
// An SVG of the first scenario that was measured.
bool write_chart(const report *r, const char *path);

#endif
