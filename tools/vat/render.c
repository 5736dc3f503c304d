#include "commands.h"
#include "host.h"
#include "options.h"

#include <cglm/cglm.h>
#include <stdlib.h>
#include <string.h>

#define MARGIN 1.1

typedef struct render_options {
    const char *folder, *output, *clip, *skin, *wear, *background;
    string_list colors;
    double time, size[2], view[4];
    int level;
    bool lod, loop, highlights, desktop_gl;
    float color[4];
} render_options;

static void read_options(int argc, char **argv, render_options *options) {
    // clang-format off
    const option table[] = {
        {.value = "DIR", .help = "a baked asset", .text = &options->folder},
        {"--output", "-o", "OUT.png", "the picture to write", .required = true, .text = &options->output},
        {"--clip", .value = "NAME", .help = "the clip (the first)", .text = &options->clip},
        {"--skin", .value = "NAME", .help = "the skin (the first)", .text = &options->skin},
        {"--wear", .value = "A+B", .help = "the pieces of a wardrobe (the default outfit)", .text = &options->wear},
        {"--color", .value = "GROUP=RRGGBB", .help = "a group's colour; may be repeated", .list = &options->colors},
        {"--time", .value = "SECONDS", .help = "into the clip (0)", .number = &options->time, .min = -1e9, .max = 1e9},
        {"--loop", .help = "past its end, loop rather than hold the last pose", .flag = &options->loop},
        {"--size", .value = "WxH", .help = "in pixels (512x512)", .numbers = options->size, .count = 2, .min = 1, .max = 16384},
        {"--view", .value = "X,Y,W,H", .help = "the lower left corner and the size, in the source's units (the clip's bounds)", .numbers = options->view, .count = 4, .min = -1e12, .max = 1e12},
        {"--background", .value = "RRGGBB", .help = "a colour (none: transparent)", .text = &options->background},
        {"--highlights", .help = "3D: light by each material's metallic and roughness", .flag = &options->highlights},
        {"--level", .value = "N", .help = "3D: the level of detail (0, the full mesh)", .integer = &options->level, .max = 15},
        {"--lod", .help = "draw it as a crowd with lod would at this size", .flag = &options->lod},
        {"--desktop-gl", .help = "use GL 3.3 core in place of ES 3.0", .flag = &options->desktop_gl},
    };
    // clang-format on
    parse_options(&(command){"vat render", "Draws one pose to a PNG. It needs no display.", table,
                             sizeof table / sizeof *table},
                  argc, argv);
    if (options->view[2] <= 0 || options->view[3] <= 0)
        usage_error("--view needs a width and a height above 0");
    if (options->lod && options->level > 0)
        usage_error("give --level or --lod, not both");
    if (options->background)
        read_color("--background", options->background, options->color);
    options->color[3] = options->background ? 1 : 0;
}

static void fit_projection(const render_options *options, const vat_box *box,
                           mat4 view_projection) {
    double view[4];
    memcpy(view, options->view, sizeof view);
    if (isnan(view[2])) {
        double per_pixel = MARGIN * fmax(fmax((box->max[0] - box->min[0]) / options->size[0],
                                              (box->max[1] - box->min[1]) / options->size[1]),
                                         1e-9);
        for (int i = 0; i < 2; i++) {
            view[2 + i] = per_pixel * options->size[i];
            view[i] = (box->min[i] + box->max[i] - view[2 + i]) / 2;
        }
    }
    float margin = fmaxf(box->max[2] - box->min[2], (float)view[3]);
    glm_ortho((float)view[0], (float)(view[0] + view[2]), (float)view[1],
              (float)(view[1] + view[3]), -box->max[2] - margin, -box->min[2] + margin,
              view_projection);
}

static bool draw(const render_options *options, const host *h, vat_context *vat) {
    vat_spawn_desc desc = {.model = vat_load_model(vat, options->folder, NULL),
                           .play = {.once = !options->loop, .time = options->time}};
    if (!desc.model || !find_clip_and_skin(options->folder, options->clip, options->skin, &desc) ||
        !check_level(options->folder, desc.model, options->level))
        return false;
    mat4 view_projection;
    fit_projection(options, &vat_get_clip_info(vat_get_asset(desc.model), desc.play.clip)->bounds,
                   view_projection);
    vat_crowd_desc crowd_desc = {.outfits = options->wear || options->colors.count > 0,
                                 .highlights = options->highlights,
                                 .lod = options->lod};
    if (options->level > 0)
        let_views_choose_levels(desc.model, &crowd_desc);
    vat_crowd *crowd = vat_create_crowd(vat, &crowd_desc);
    vat_instance instance = vat_spawn(crowd, &desc);
    host_clear(h, options->color);
    return instance.id && dress_as_asked(crowd, instance, options->wear, &options->colors) &&
           draw_level(crowd, view_projection[0], options->level);
}

int run_render(int argc, char **argv) {
    render_options options = {.size = {512, 512}, .view = {0, 0, NAN, NAN}};
    read_options(argc, argv, &options);
    host h;
    if (!host_open(&h, &(host_desc){.width = (int)options.size[0],
                                    .height = (int)options.size[1],
                                    .headless = true,
                                    .desktop_gl = options.desktop_gl}))
        return EXIT_FAILURE;
    vat_context *vat = vat_create(&(vat_desc){.get_proc_address = h.get_proc_address}, NULL);
    bool saved = vat && draw(&options, &h, vat) &&
                 host_save_picture(&h, options.output, !options.background);
    vat_destroy(vat);
    host_close(&h);
    return saved ? EXIT_SUCCESS : EXIT_FAILURE;
}
