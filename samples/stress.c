// The stress sample: thousands of characters, and what they cost.
#include "battle.h"
#include "overlay.h"
#include "platform.h"
#include "run.h"
#include "wardrobe.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    MAX_INSTANCES = 4000000,
    HEADLESS_FRAMES = 30,
    SAMPLED_INSTANCES = 2000,
};

typedef struct figures {
    series draw_calls, upload_bytes, cpu_ms, frame_ms;
} figures;

typedef struct stress {
    run run;
    string_list assets, clips;
    int instances, max_texture;
    bool sort, cull, lod, fighting, one_by_one, json;
    wardrobe_plan wardrobe;
    bool dressed;

    vat_context *vat;
    scene scene, battle_scene; // the same models, which in a battle may have fewer clips
    battle battle;
    vat_crowd *crowd;
    camera camera;
    overlay overlay;
    double time, host_time, status_time;
    bool paused, interpolate;
    int step;
    figures all, lately;
    char status[256];
} stress;

static void read_options(stress *s, int argc, char **argv) {
    // clang-format off
    const option options[] = {
        {"--asset", .value = "DIR", .help = "a baked asset; repeat it to mix several (the fox)", .list = &s->assets},
        {"--instances", .value = "N", .help = "how many (2000)", .integer = &s->instances, .max = MAX_INSTANCES},
        {"--clips", .value = "A,B", .help = "play only these", .list = &s->clips, .commas = true},
        {"--sort", .help = "paint in order of y", .flag = &s->sort},
        {"--cull", .help = "skip what is out of view", .flag = &s->cull},
        {"--lod", .help = "draw small instances as flipbooks", .flag = &s->lod},
        {"--battle", .help = "move every unit and fade some in each frame, with sorting, culling and LOD", .flag = &s->fighting},
        WARDROBE_OPTIONS(&s->wardrobe),
        {"--one-by-one", .help = "use the fallback that draws each instance alone", .flag = &s->one_by_one},
        {"--max-texture", .value = "N", .help = "use no larger textures", .integer = &s->max_texture, .min = 2048, .max = 65536},
        RUN_OPTIONS(&s->run),
        {"--json", .help = "print the figures as one JSON object", .flag = &s->json},
    };
    // clang-format on
    parse_options(&(command){"vat-stress", "Draws a crowd, and tells what a frame costs.", options,
                             sizeof options / sizeof *options},
                  argc, argv);
    if (s->assets.count > SCENE_MAX_MODELS)
        usage_error("vat-stress takes up to %d assets", SCENE_MAX_MODELS);
    if (s->assets.count == 0)
        s->assets.items[s->assets.count++] = ASSETS "/fox";
    s->dressed = wardrobe_is_used(&s->wardrobe);
    if (!s->dressed)
        s->wardrobe = (wardrobe_plan){.outfits = 50, .teams = 4};
}

static void apply_step(stress *s) {
    for (int place = 0; place < s->instances; place++)
        vat_set_frame_step(s->crowd, vat_get_instance_at(s->crowd, place), s->step);
}

static vat_crowd *create_grid(stress *s) {
    float aspect = (float)s->run.host.width / (float)s->run.host.height;
    scene_lay_out(&s->scene, s->instances, aspect);
    s->camera = scene_camera(&s->scene, aspect);
    vat_crowd_desc desc = {.time = s->time,
                           .order = s->sort ? VAT_ORDER_Y : VAT_ORDER_SPAWN,
                           .cull = s->cull,
                           .lod = s->lod,
                           .outfits = s->dressed};
    return scene_create_crowd(&s->scene, s->vat, desc, NULL);
}

static vat_crowd *create_battle(stress *s) {
    float aspect = (float)s->run.host.width / (float)s->run.host.height;
    float height = 1080 / battle_default_pixels(s->instances);
    if (!battle_open(&s->battle, &s->battle_scene, s->instances, aspect * height, height)) {
        report_failure("out of memory");
        return NULL;
    }
    s->camera = battle_camera(&s->battle);
    return battle_create_crowd(
        &s->battle, s->vat,
        (vat_crowd_desc){.time = s->time, .lod = s->lod, .outfits = s->dressed});
}

static bool populate(stress *s) {
    vat_destroy_crowd(s->crowd);
    battle_close(&s->battle);
    s->crowd = s->fighting ? create_battle(s) : create_grid(s);
    s->all = (figures){0};
    if (s->crowd && s->step > 1)
        apply_step(s);
    return s->crowd && (!s->dressed || wardrobe_dress(&s->wardrobe, s->crowd, 0));
}

static bool load(stress *s) {
    s->vat = vat_create(&(vat_desc){.get_proc_address = s->run.host.get_proc_address,
                                    .no_instancing = s->one_by_one,
                                    .max_texture_size = s->max_texture},
                        NULL);
    if (!s->vat || !scene_load(&s->scene, s->vat, &s->assets, &s->clips))
        return false;
    s->battle_scene = s->scene;
    if (s->clips.count == 0)
        battle_choose_clips(&s->battle_scene);
    s->lod |= s->fighting;
    return populate(s);
}

static void obey_keys(stress *s) {
    const bool *pressed = s->run.host.input.pressed;
    int instances = s->instances;
    if (pressed[GLFW_KEY_UP] && instances <= MAX_INSTANCES / 2)
        s->instances = instances ? 2 * instances : 1;
    if (pressed[GLFW_KEY_DOWN] && instances > 1)
        s->instances = instances / 2;
    s->paused ^= pressed[GLFW_KEY_SPACE];
    s->interpolate ^= pressed[GLFW_KEY_I];
    s->lod ^= pressed[GLFW_KEY_L];
    s->dressed ^= pressed[GLFW_KEY_O];
    if (pressed[GLFW_KEY_B])
        s->lod = s->fighting = !s->fighting;
    if (pressed[GLFW_KEY_S]) {
        s->step = s->step < 16 ? 2 * s->step : 1;
        apply_step(s);
    }
    if (s->instances != instances || pressed[GLFW_KEY_L] || pressed[GLFW_KEY_B] ||
        pressed[GLFW_KEY_O])
        s->run.failed = !populate(s);
}

static void add_figures(figures *f, const vat_crowd_info *info, double cpu_ms, double frame_ms) {
    series_add(&f->draw_calls, info->draw_calls);
    series_add(&f->upload_bytes, (double)info->upload_bytes);
    series_add(&f->cpu_ms, cpu_ms);
    series_add(&f->frame_ms, frame_ms);
}

static void draw_crowd(stress *s) {
    const host *h = &s->run.host;
    float view_projection[16];
    host_steer(h, &s->camera, view_projection);
    s->time += s->paused ? 0 : h->time - s->host_time;
    s->host_time = h->time;
    vat_set_interpolation(s->crowd, s->interpolate);
    bool marches = s->fighting && !s->paused;
    if (marches)
        battle_march(&s->battle);

    glFinish(); // so that only the crowd is timed
    double start = platform_clock_ms();
    vat_result updated = marches ? battle_update_crowd(&s->battle, s->crowd, s->time)
                                 : vat_set_time(s->crowd, s->time);
    s->run.failed = updated != VAT_OK || vat_draw(s->crowd, view_projection) != VAT_OK;
    double cpu_ms = platform_clock_ms() - start;
    glFinish();
    double frame_ms = platform_clock_ms() - start;
    add_figures(&s->all, vat_get_crowd_info(s->crowd), cpu_ms, frame_ms);
    add_figures(&s->lately, vat_get_crowd_info(s->crowd), cpu_ms, frame_ms);
}

// The figures change a few times a second, so that they can be read.
static void draw_status(stress *s) {
    const host *h = &s->run.host;
    const figures *f = &s->lately;
    if (h->time >= s->status_time + 0.4 || !*s->status) {
        snprintf(s->status, sizeof s->status,
                 "Instances: %d\nDraw calls: %.0f\nCPU: %.3f ms%s\nFrames a second: %.0f",
                 s->instances, series_quantile(&f->draw_calls, 0.5),
                 series_quantile(&f->cpu_ms, 0.5),
                 host_is_software() ? "\n  (software renderer: includes the shaders)" : "",
                 *s->status ? (double)f->cpu_ms.count / (h->time - s->status_time) : 0);
        s->status_time = h->time;
        s->lately = (figures){0};
    }
    char settings[128], help[256];
    snprintf(settings, sizeof settings,
             "vat-stress: %d instances, %s, interpolation %s, step %d, LOD %s, battle %s",
             s->instances, s->paused ? "paused" : "playing", s->interpolate ? "on" : "off", s->step,
             s->lod ? "on" : "off", s->fighting ? "on" : "off");
    snprintf(help, sizeof help,
             "%s\nUp, Down: count   Space: pause   I: interpolation   S: step   L: LOD   B: battle "
             "  O: outfits   Mouse: move, zoom",
             settings);
    host_set_title(&s->run.host, settings);
    overlay_begin(&s->overlay, h, NULL);
    overlay_panel(&s->overlay, h, 8, 8, s->status);
    overlay_panel(&s->overlay, h, 8, -8, help);
    overlay_graph(&s->overlay, h, "Frame", &s->all.frame_ms);
    overlay_end(&s->overlay);
}

// The triangles in the poses of all the instances, estimated from some of them in a large crowd.
static double count_posed_triangles(const stress *s) {
    int step = s->instances / SAMPLED_INSTANCES + 1, sampled = 0;
    double indices = 0;
    for (int place = 0; place < s->instances; place += step, sampled++) {
        vat_pose *pose = vat_sample_instance(s->crowd, vat_get_instance_at(s->crowd, place));
        for (int i = 0; pose && i < pose->part_count; i++)
            indices += pose->parts[i]->index_count;
        vat_free_pose(pose);
    }
    return sampled > 0 ? indices / 3 * s->instances / sampled : 0;
}

static void print_json(const stress *s) {
    const figures *f = &s->all;
    printf("{\"renderer\": ");
    print_json_text((const char *)glGetString(GL_RENDERER));
    printf(", \"software\": %s, \"instances\": %d", host_is_software() ? "true" : "false",
           s->instances);
    printf(", \"draw_calls\": %.0f, \"upload_bytes\": %.0f", series_quantile(&f->draw_calls, 0.5),
           series_quantile(&f->upload_bytes, 0.5));
    printf(", \"triangles\": %.0f, \"posed_triangles\": %.0f, \"flipbooks\": %d",
           (double)vat_get_crowd_info(s->crowd)->triangles, count_posed_triangles(s),
           vat_get_crowd_info(s->crowd)->flipbooks);
    printf(", \"cpu_ms\": %.6f, \"frame_ms\": %.6f}\n", series_quantile(&f->cpu_ms, 0.5),
           series_quantile(&f->frame_ms, 0.5));
}

static void print_figures(const stress *s) {
    const figures *f = &s->all;
    double frame_ms = series_quantile(&f->frame_ms, 0.5);
    printf("On %s, the medians of %ld frames:\n", (const char *)glGetString(GL_RENDERER),
           f->cpu_ms.count);
    printf("  instances   %d\n", s->instances);
    printf("  draw calls  %.0f\n", series_quantile(&f->draw_calls, 0.5));
    printf("  triangles   %.0f submitted, for %.0f in the poses\n",
           (double)vat_get_crowd_info(s->crowd)->triangles, count_posed_triangles(s));
    printf("  uploaded    %.0f bytes\n", series_quantile(&f->upload_bytes, 0.5));
    printf("  CPU         %.3f ms\n", series_quantile(&f->cpu_ms, 0.5));
    printf("  frame       %.3f ms\n  that is %.0f frames a second\n", frame_ms, 1000 / frame_ms);
    if (host_is_software())
        printf("This is a software renderer, so the CPU time includes the shaders, which a GPU "
               "would run.\n");
}

int main(int argc, char **argv) {
    static stress s;
    s.run.name = "vat-stress";
    s.instances = 2000;
    s.interpolate = true;
    s.step = 1;
    read_options(&s, argc, argv);
    if (!run_open(&s.run, HEADLESS_FRAMES))
        return EXIT_FAILURE;
    s.run.failed = !load(&s);
    while (run_next_frame(&s.run, scene_background)) {
        obey_keys(&s);
        if (!s.run.failed)
            draw_crowd(&s);
        if (s.run.host.window)
            draw_status(&s);
    }
    if (!s.run.failed)
        (s.json ? print_json : print_figures)(&s);
    vat_destroy(s.vat);
    battle_close(&s.battle);
    return run_close(&s.run);
}
