// The stress sample: thousands of characters, and what they cost.
#include "overlay.h"
#include "run.h"
#include "scene.h"
#include "series.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    MAX_INSTANCES = 4000000,
    HEADLESS_FRAMES = 30,
};

typedef struct figures {
    series draw_calls, upload_bytes, cpu_ms, frame_ms;
} figures;

typedef struct stress {
    run run;
    string_list assets, clips;
    int instances, max_texture;
    bool sort, cull, lod, one_by_one, json;

    vat_context *vat;
    scene scene;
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
}

static void apply_step(stress *s) {
    for (int place = 0; place < s->instances; place++)
        vat_set_frame_step(s->crowd, vat_get_instance_at(s->crowd, place), s->step);
}

static bool populate(stress *s) {
    float aspect = (float)s->run.host.width / (float)s->run.host.height;
    scene_lay_out(&s->scene, s->instances, aspect);
    s->camera = scene_camera(&s->scene, aspect);
    vat_destroy_crowd(s->crowd);
    vat_crowd_desc desc = {.time = s->time,
                           .order = s->sort ? VAT_ORDER_Y : VAT_ORDER_SPAWN,
                           .cull = s->cull,
                           .lod = s->lod};
    s->crowd = scene_create_crowd(&s->scene, s->vat, desc, NULL);
    s->all = (figures){0};
    if (s->crowd && s->step > 1)
        apply_step(s);
    return s->crowd != NULL;
}

static bool load(stress *s) {
    s->vat = vat_create(&(vat_desc){.get_proc_address = s->run.host.get_proc_address,
                                    .no_instancing = s->one_by_one,
                                    .max_texture_size = s->max_texture},
                        NULL);
    return s->vat && scene_load(&s->scene, s->vat, &s->assets, &s->clips) && populate(s);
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
    if (pressed[GLFW_KEY_S]) {
        s->step = s->step < 16 ? 2 * s->step : 1;
        apply_step(s);
    }
    if (s->instances != instances || pressed[GLFW_KEY_L])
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

    glFinish(); // so that only the crowd is timed
    double start = host_clock_ms();
    vat_set_time(s->crowd, s->time);
    s->run.failed = vat_draw(s->crowd, view_projection) != VAT_OK;
    double cpu_ms = host_clock_ms() - start;
    glFinish();
    double frame_ms = host_clock_ms() - start;
    add_figures(&s->all, vat_get_crowd_info(s->crowd), cpu_ms, frame_ms);
    add_figures(&s->lately, vat_get_crowd_info(s->crowd), cpu_ms, frame_ms);
}

// The figures change a few times a second, so that they can be read.
static void draw_status(stress *s) {
    const host *h = &s->run.host;
    const figures *f = &s->lately;
    if (h->time >= s->status_time + 0.4 || !*s->status) {
        snprintf(s->status, sizeof s->status,
                 "Instances: %d\nDraw calls: %.0f\nCPU: %.3f ms\nFrames a second: %.0f",
                 s->instances, series_quantile(&f->draw_calls, 0.5),
                 series_quantile(&f->cpu_ms, 0.5),
                 *s->status ? (double)f->cpu_ms.count / (h->time - s->status_time) : 0);
        s->status_time = h->time;
        s->lately = (figures){0};
    }
    char settings[128], help[256];
    snprintf(settings, sizeof settings,
             "vat-stress: %d instances, %s, interpolation %s, step %d, LOD %s", s->instances,
             s->paused ? "paused" : "playing", s->interpolate ? "on" : "off", s->step,
             s->lod ? "on" : "off");
    snprintf(help, sizeof help,
             "%s\nUp, Down: count   Space: pause   I: interpolation   S: step   L: LOD   Mouse: "
             "move, zoom",
             settings);
    host_set_title(&s->run.host, settings);
    overlay_begin(&s->overlay, h, NULL);
    overlay_panel(&s->overlay, h, 8, 8, s->status);
    overlay_panel(&s->overlay, h, 8, -8, help);
    overlay_end(&s->overlay);
}

static void print_figures(const stress *s) {
    const figures *f = &s->all;
    const char *renderer = (const char *)glGetString(GL_RENDERER);
    if (s->json) {
        printf("{\"renderer\": ");
        print_json_text(renderer);
    } else {
        printf("On %s, the medians of %ld frames:\n", renderer, f->cpu_ms.count);
    }
    printf(s->json ? ", \"instances\": %d, \"draw_calls\": %.0f, \"upload_bytes\": %.0f, "
                     "\"cpu_ms\": %.6f, \"frame_ms\": %.6f}\n"
                   : "  instances   %d\n  draw calls  %.0f\n  uploaded    %.0f bytes\n  CPU        "
                     " %.3f ms\n  frame       %.3f ms\n",
           s->instances, series_quantile(&f->draw_calls, 0.5),
           series_quantile(&f->upload_bytes, 0.5), series_quantile(&f->cpu_ms, 0.5),
           series_quantile(&f->frame_ms, 0.5));
    if (!s->json)
        printf("  that is %.0f frames a second\n", 1000 / series_quantile(&f->frame_ms, 0.5));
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
        print_figures(&s);
    vat_destroy(s.vat);
    return run_close(&s.run);
}
