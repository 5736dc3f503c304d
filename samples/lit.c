// A 3D army with levels of detail, shadows and fog. A depth-only draw fills the host's shadow map,
// and the host's own shading reads it. support/host has the shading in sunlight.c, and the spawning
// in army.c.
#include "army.h"
#include "overlay.h"
#include "run.h"
#include "sunlight.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct world {
    sunlight sun;
    army army;
    vat_view *shadow_view;
    camera eye;
} world;

static bool open_world(world *w, vat_context *vat, const char *asset, int soldiers, bool lod,
                       bool equip) {
    vat_model *model = vat_load_model(vat, asset, &(vat_model_desc){.mipmaps = true});
    vat_crowd_desc desc = sunlight_crowd_desc(&w->sun);
    desc.lod = lod;
    desc.attachments = equip;
    if (!model || !sunlight_open(&w->sun) || !army_open(&w->army, vat, model, soldiers, desc) ||
        (equip && !army_equip(&w->army)))
        return false;
    // The sun is a second camera, and a shadow can do with coarser levels.
    w->shadow_view = vat_create_view(w->army.crowd, &(vat_view_desc){.detail = 0.5f});
    w->eye = army_camera();
    return w->shadow_view != NULL;
}

static bool draw(world *w, const host *h) {
    float view_projection[16];
    host_steer(h, &w->eye, view_projection);
    sunlight_begin_shadows(&w->sun);
    vat_result shadowed =
        vat_draw_with(w->army.crowd, w->sun.view_projection,
                      &(vat_draw_desc){.depth_only = true, .view = w->shadow_view});
    sunlight_end_shadows(&w->sun, h->framebuffer, h->width, h->height);
    sunlight_draw_ground(&w->sun, view_projection);
    return shadowed == VAT_OK && vat_draw(w->army.crowd, view_projection) == VAT_OK;
}

static void show_figures(const host *h, vat_crowd *crowd) {
    static overlay panel;
    const vat_crowd_info *info = vat_get_crowd_info(crowd);
    char text[160];
    snprintf(text, sizeof text, "%d of %d in sight, in %d draws\nL colours the levels of detail",
             info->drawn, info->instances, info->draw_calls);
    overlay_begin(&panel, h, NULL);
    overlay_panel(&panel, h, 8, 8, text);
    overlay_end(&panel);
}

int main(int argc, char **argv) {
    run r = {.name = "vat-lit"};
    world w = {0};
    const char *asset = ASSETS "/golem";
    int soldiers = 20000;
    bool no_lod = false, uniform = false;
    const option options[] = {
        {"--asset", .value = "DIR", .help = "a baked 3D character (the golem)", .text = &asset},
        {"--instances", .value = "N", .help = "soldiers (20000)", .integer = &soldiers, .min = 1,
         .max = 1e7},
        {"--no-lod", .help = "draw every soldier's full mesh", .flag = &no_lod},
        {"--uniform", .help = "give all the same outfit, and no mascots", .flag = &uniform},
        {"--color-levels", .help = "start with the levels coloured", .flag = &w.sun.colors_levels},
        RUN_OPTIONS(&r)};
    parse_options(&(command){r.name,
                             "A lit 3D army. Drag to orbit; L colours the levels of detail.",
                             options, sizeof options / sizeof *options},
                  argc, argv);
    if (!run_open(&r, 1))
        return EXIT_FAILURE;
    vat_context *vat = vat_create(&(vat_desc){.get_proc_address = r.host.get_proc_address}, NULL);
    r.failed = !vat || !open_world(&w, vat, asset, soldiers, !no_lod, !uniform);
    while (run_next_frame(&r, sunlight_sky)) {
        w.sun.colors_levels ^= r.host.input.pressed[GLFW_KEY_L];
        r.failed = army_march(&w.army, r.host.time) != VAT_OK || !draw(&w, &r.host);
        if (r.host.window)
            show_figures(&r.host, w.army.crowd);
    }
    army_close(&w.army);
    vat_destroy(vat);
    return run_close(&r);
}
