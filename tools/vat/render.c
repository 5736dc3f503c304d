#include "commands.h"
#include "host.h"
#include "options.h"

#include <cglm/cglm.h>
#include <stdlib.h>
#include <string.h>

#define MARGIN 1.1

typedef struct render_job {
    const char *folder, *output, *clip, *skin, *background;
    double time, size[2], view[4];
    bool loop, desktop_gl;
    float color[4];
} render_job;

static void read_background(render_job *job) {
    const char *text = job->background + (*job->background == '#');
    if (strlen(text) != 6 || text[strspn(text, "0123456789abcdefABCDEF")])
        usage_error("--background takes six hexadecimal digits, RRGGBB, not \"%s\"",
                    job->background);
    unsigned long rgb = strtoul(text, NULL, 16);
    for (int i = 0; i < 3; i++)
        job->color[i] = (float)(rgb >> (16 - 8 * i) & 0xFF) / 255;
    job->color[3] = 1;
}

static void read_job(int argc, char **argv, render_job *job) {
    // clang-format off
    const option options[] = {
        {.value = "DIR", .help = "a baked asset", .text = &job->folder},
        {"--output", "-o", "OUT.png", "the picture to write", .required = true, .text = &job->output},
        {"--clip", .value = "NAME", .help = "the clip (the first)", .text = &job->clip},
        {"--skin", .value = "NAME", .help = "the skin (the first)", .text = &job->skin},
        {"--time", .value = "SECONDS", .help = "into the clip (0)", .number = &job->time, .min = -1e9, .max = 1e9},
        {"--loop", .help = "past its end, loop rather than hold the last pose", .flag = &job->loop},
        {"--size", .value = "WxH", .help = "in pixels (512x512)", .numbers = job->size, .count = 2, .min = 1, .max = 16384},
        {"--view", .value = "X,Y,W,H", .help = "the lower left corner and the size, in the source's units (the clip's bounds)", .numbers = job->view, .count = 4, .min = -1e12, .max = 1e12},
        {"--background", .value = "RRGGBB", .help = "a colour (none: transparent)", .text = &job->background},
        {"--desktop-gl", .help = "use GL 3.3 core in place of ES 3.0", .flag = &job->desktop_gl},
    };
    // clang-format on
    parse_options(&(command){"vat render", "Draws one pose to a PNG. It needs no display.", options,
                             sizeof options / sizeof *options},
                  argc, argv);
    if (job->view[2] <= 0 || job->view[3] <= 0)
        usage_error("--view needs a width and a height above 0");
    if (job->background)
        read_background(job);
}

static void aim(const render_job *job, const vat_box *box, mat4 view_projection) {
    double view[4];
    memcpy(view, job->view, sizeof view);
    if (isnan(view[2])) {
        double per_pixel = MARGIN * fmax(fmax((box->max[0] - box->min[0]) / job->size[0],
                                              (box->max[1] - box->min[1]) / job->size[1]),
                                         1e-9);
        for (int i = 0; i < 2; i++) {
            view[2 + i] = per_pixel * job->size[i];
            view[i] = (box->min[i] + box->max[i] - view[2 + i]) / 2;
        }
    }
    float margin = fmaxf(box->max[2] - box->min[2], (float)view[3]);
    glm_ortho((float)view[0], (float)(view[0] + view[2]), (float)view[1],
              (float)(view[1] + view[3]), -box->max[2] - margin, -box->min[2] + margin,
              view_projection);
}

static bool draw(const render_job *job, const host *h, vat_context *vat) {
    vat_spawn_desc desc = {.model = vat_load_model(vat, job->folder, NULL),
                           .play = {.once = !job->loop, .time = job->time}};
    if (!desc.model || !find_clip_and_skin(job->folder, job->clip, job->skin, &desc))
        return false;
    mat4 view_projection;
    aim(job, &vat_get_clip_info(vat_get_asset(desc.model), desc.play.clip)->bounds,
        view_projection);
    vat_crowd *crowd = vat_create_crowd(vat, NULL);
    host_clear(h, job->color);
    return vat_spawn(crowd, &desc).id && vat_draw(crowd, view_projection[0]) == VAT_OK;
}

int run_render(int argc, char **argv) {
    render_job job = {.size = {512, 512}, .view = {0, 0, NAN, NAN}};
    read_job(argc, argv, &job);
    host h;
    if (!host_open(&h, &(host_desc){.width = (int)job.size[0],
                                    .height = (int)job.size[1],
                                    .headless = true,
                                    .desktop_gl = job.desktop_gl}))
        return EXIT_FAILURE;
    vat_context *vat = vat_create(&(vat_desc){.get_proc_address = h.get_proc_address}, NULL);
    bool saved = vat && draw(&job, &h, vat) && host_save_picture(&h, job.output, !job.background);
    vat_destroy(vat);
    host_close(&h);
    return saved ? EXIT_SUCCESS : EXIT_FAILURE;
}
