#include "bench.h"
#include "platform.h"

#include <stdlib.h>
#include <string.h>

#define SLOWEST_FRAME_MS 1500 // the default sweep skips sizes expected to take longer

enum {
    MAX_COUNTS = 32,
    MAX_INSTANCES = 4000000,
    MAX_PIXELS = 16384,
};

static const method *const methods[METHOD_COUNT] = {
    &cpu_cache_method,   &per_instance_method,    &vat_method,
    &vat_lod_method,     &static_method,          &sprite_sheet_method,
    &vat_apart_method,   &vat_discard_method,     &vat_fading_method,
    &vat_outfits_method, &vat_outfits_lod_method, &vat_holding_method,
    &vat_mixing_method,  &vat_mixing_lod_method};

typedef struct plan {
    string_list assets, clips, instances, pixels, methods, scenes;
    int frames, threads;
    double size[2];
    const char *chart;
    bool json, desktop_gl;
    wardrobe_plan wardrobe;
    mixing_plan mixing;

    bool has_method[METHOD_COUNT], has_scenario[SCENARIO_KINDS];
    int counts[MAX_COUNTS], count_count;
    float heights[MAX_COUNTS]; // of a battle's units at each count, in pixels
    thread_pool *pool;         // NULL for one thread
} plan;

static void choose(const string_list *asked, const char *const *names, int count, bool *chosen,
                   const char *option_name) {
    for (int i = 0; i < asked->count; i++) {
        bool known = false;
        for (int n = 0; n < count; n++)
            if (strcmp(asked->items[i], names[n]) == 0 || strcmp(asked->items[i], "all") == 0)
                known = chosen[n] = true;
        if (!known)
            usage_error("%s has no \"%s\"; see vat-bench --help", option_name, asked->items[i]);
    }
}

static void read_counts(plan *p) {
    static const int sweep[] = {200, 2000, 20000, 100000, 1000000};
    if (p->instances.count > MAX_COUNTS)
        usage_error("--instances takes up to %d counts", MAX_COUNTS);
    memcpy(p->counts, sweep, sizeof sweep);
    p->count_count = p->instances.count ? p->instances.count : (int)(sizeof sweep / sizeof *sweep);
    for (int i = 0; i < p->instances.count; i++) {
        char *end;
        long count = strtol(p->instances.items[i], &end, 10);
        if (*end || count < 1 || count > MAX_INSTANCES)
            usage_error("--instances takes whole numbers from 1 to %d, not \"%s\"", MAX_INSTANCES,
                        p->instances.items[i]);
        p->counts[i] = (int)count;
    }
}

static void read_heights(plan *p) {
    if (p->pixels.count > 1 && p->pixels.count != p->count_count)
        usage_error("--pixels takes one height, or one for each count of --instances");
    for (int i = 0; i < p->count_count; i++) {
        p->heights[i] = battle_default_pixels(p->counts[i]) * (float)p->size[1] / 1080;
        if (p->pixels.count == 0)
            continue;
        const char *text = p->pixels.items[i % p->pixels.count];
        char *end;
        p->heights[i] = strtof(text, &end);
        if (*end || !(p->heights[i] >= 1 && p->heights[i] <= MAX_PIXELS))
            usage_error("--pixels takes heights from 1 to %d, not \"%s\"", MAX_PIXELS, text);
    }
}

static void add_default(string_list *list, const char *item) {
    if (list->count == 0)
        list->items[list->count++] = item;
}

static void read_plan(plan *p, int argc, char **argv) {
    p->threads = 1;
    p->mixing.aiming = 1;
    p->size[0] = 1920;
    p->size[1] = 1080;
    // clang-format off
    const option options[] = {
        {"--asset", .value = "DIR", .help = "a baked asset (the fox); the mixed scene and the battle also show those that follow it", .list = &p->assets},
        {"--clips", .value = "A,B", .help = "play only these", .list = &p->clips, .commas = true},
        {"--instances", .value = "N,N", .help = "the counts (200 to 1000000, as far as each method keeps up)", .list = &p->instances, .commas = true},
        {"--methods", .value = "A,B", .help = "of cpu-cache, per-instance, vat, vat-lod, static, sprite-sheet, vat-apart (mixed), vat-discard (large), vat-fading (moving), vat-holding (still, battle), outfits, outfits-lod (with --outfits, --wear or --teams), mixing, mixing-lod (battle, with --layer or --aim)", .list = &p->methods, .commas = true},
        {"--scenes", .value = "A,B", .help = "of still, moving, offscreen, mixed, large, battle, or all (still)", .list = &p->scenes, .commas = true},
        {"--pixels", .value = "N,N", .help = "a unit's height in a 2D battle, for each count (from 100 for a few to 6 for a million)", .list = &p->pixels, .commas = true},
        WARDROBE_OPTIONS(&p->wardrobe),
        {"--layer", .value = "CLIP", .help = "for mixing: play this over a blend of the clips", .text = &p->mixing.layer},
        {"--mask", .value = "BONE", .help = "on this bone and those under it (what the clip keys)", .text = &p->mixing.mask},
        {"--aim", .value = "BONE", .help = "for mixing: point this at a moving target", .text = &p->mixing.aim},
        {"--aiming", .value = "SHARE", .help = "of the units that do so (1)", .numbers = &p->mixing.aiming, .count = 1, .min = 0, .max = 1},
        {"--threads", .value = "N", .help = "to lend to libvat (1)", .integer = &p->threads, .min = 1, .max = POOL_MAX_THREADS},
        {"--frames", .value = "N", .help = "to time for each result (about two seconds' worth)", .integer = &p->frames, .min = 1, .max = 1e6},
        {"--size", .value = "WxH", .help = "in pixels (1920x1080)", .numbers = p->size, .count = 2, .min = 16, .max = 16384},
        {"--desktop-gl", .help = "use GL 3.3 core in place of ES 3.0", .flag = &p->desktop_gl},
        {"--chart", .value = "OUT.svg", .help = "also draw the first scene's results", .text = &p->chart},
        {"--json", .help = "print one JSON object", .flag = &p->json},
    };
    // clang-format on
    parse_options(
        &(command){"vat-bench",
                   "Compares ways to draw a crowd: draw calls against CPU time and frame time.",
                   options, sizeof options / sizeof *options},
        argc, argv);
    if (p->assets.count > SCENE_MAX_MODELS)
        usage_error("vat-bench takes up to %d assets", SCENE_MAX_MODELS);
    if (p->assets.count == 0) {
        p->assets.items[p->assets.count++] = ASSETS "/fox";
        p->assets.items[p->assets.count++] = ASSETS "/wisp";
    }
    add_default(&p->methods, "all");
    add_default(&p->scenes, scenario_names[SCENARIO_STILL]);
    const char *names[METHOD_COUNT];
    for (int i = 0; i < METHOD_COUNT; i++)
        names[i] = methods[i]->name;
    choose(&p->methods, names, METHOD_COUNT, p->has_method, "--methods");
    choose(&p->scenes, scenario_names, SCENARIO_KINDS, p->has_scenario, "--scenes");
    read_counts(p);
    read_heights(p);
}

static bool load_models(const plan *p, const host *h, bool singly, model_set *c) {
    c->vat = vat_create(&(vat_desc){.get_proc_address = h->get_proc_address,
                                    .no_instancing = singly,
                                    .parallel_for = p->pool ? pool_run : NULL,
                                    .parallel_user = p->pool},
                        NULL);
    return c->vat && scene_load(&c->scene, c->vat, &p->assets, &p->clips);
}

static bool would_crawl(const plan *p, const report *r, const result *row) {
    for (int i = r->count - 1; i >= 0 && p->instances.count == 0; i--) {
        const result *before = &r->results[i];
        if (before->method == row->method && before->scenario == row->scenario)
            return !before->frames ||
                   (before->frame_ms.median > 20 &&
                    before->frame_ms.median * row->instances / before->instances >
                        SLOWEST_FRAME_MS);
    }
    return false;
}

static bool run_scenario(const plan *p, scenario *s, report *r) {
    result running[METHOD_COUNT], skipped[METHOD_COUNT];
    int run_count = 0, skip_count = 0;
    for (int i = 0; i < METHOD_COUNT; i++) {
        result row = {methods[i], s->kind, s->count, .pixels = s->pixels};
        if (!p->has_method[i] || !(methods[i]->scenarios >> s->kind & 1) ||
            (methods[i]->only_2d && s->instanced.scene.is_3d) ||
            (methods[i]->dresses && !wardrobe_is_used(&p->wardrobe)) ||
            (methods[i]->mixes && !p->mixing.layer && !p->mixing.aim))
            continue;
        if (would_crawl(p, r, &row))
            skipped[skip_count++] = row;
        else
            running[run_count++] = row;
    }
    bool measured = measure(s, running, run_count, p->frames);
    for (int i = 0; measured && i < run_count + skip_count; i++) {
        r->results[r->count] = i < run_count ? running[i] : skipped[i - run_count];
        if (!p->json)
            print_row(&r->results[r->count]);
        r->count++;
    }
    return measured;
}

static bool run_plan(const plan *p, const scenario *loaded) {
    static result results[SCENARIO_KINDS * MAX_COUNTS * METHOD_COUNT];
    static scenario s;
    const host *h = loaded->host;
    report r = {(const char *)glGetString(GL_RENDERER), h->width, h->height, p->threads, results};
    if (!p->json)
        print_heading(&r);
    for (scenario_kind kind = 0; kind < SCENARIO_KINDS; kind++)
        for (int i = 0; p->has_scenario[kind] && i < p->count_count; i++) {
            s = *loaded;
            s.kind = kind;
            s.count = p->counts[i];
            s.pixels = kind == SCENARIO_BATTLE && !s.instanced.scene.is_3d ? p->heights[i] : 0;
            if (kind == SCENARIO_BATTLE && p->clips.count == 0)
                battle_choose_clips(&s.instanced.scene);
            if (!run_scenario(p, &s, &r))
                return false;
        }
    if (r.count == 0)
        usage_error("none of those methods draws those scenes: a battle takes vat, vat-lod and "
                    "sprite-sheet, vat-apart needs mixed, vat-discard needs large, vat-fading "
                    "needs moving, outfits needs --outfits, mixing --layer or --aim, vat-holding "
                    "still or battle, and both "
                    "that and sprite-sheet a 2D asset");
    if (!measure_costs(h, p->pool, p->assets.items[0], &r.costs))
        return false;
    if (p->json)
        print_json(&r);
    else
        print_costs(&r.costs);
    return !p->chart || write_chart(&r, p->chart);
}

int main(int argc, char **argv) {
    static plan p;
    static scenario loaded;
    static host h;
    platform_start();
    read_plan(&p, argc, argv);
    if (p.threads > 1 && !(p.pool = pool_create(p.threads)))
        return report_failure("the system has no room for %d threads", p.threads);
    if (!host_open(&h, &(host_desc){.width = (int)p.size[0],
                                    .height = (int)p.size[1],
                                    .headless = true,
                                    .desktop_gl = p.desktop_gl}))
        return EXIT_FAILURE;
    loaded.host = &h;
    loaded.wardrobe = p.wardrobe;
    loaded.mixing = p.mixing;
    bool done = load_models(&p, &h, false, &loaded.instanced) &&
                load_models(&p, &h, true, &loaded.singly) && run_plan(&p, &loaded);
    vat_destroy(loaded.instanced.vat);
    vat_destroy(loaded.singly.vat);
    host_close(&h);
    pool_destroy(p.pool);
    return done ? EXIT_SUCCESS : EXIT_FAILURE;
}
