#include "commands.h"
#include "overlay.h"
#include "run.h"
#include "scene.h"

#include <cglm/cglm.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum {
    TIMELINE_HEIGHT = 22,
};

typedef struct viewer {
    run run;
    const char *folder, *clip, *skin;
    bool paused, show_mesh, show_bounds, scrubbing;
    vat_model *model;
    vat_crowd *crowd;
    vat_instance instance;
    camera camera;
    mat4 view_projection;
    overlay overlay;
    struct stat manifest; // as it was last seen
    int reloads;
    vat_error load_error;
} viewer;

static const vat_instance_info *state_of(viewer *v) {
    return vat_get_instance_info(v->crowd, v->instance);
}

static const vat_clip_info *clip_of(viewer *v) {
    return vat_get_clip_info(vat_get_asset(v->model), state_of(v)->clip);
}

static void frame_clip(viewer *v) {
    vat_box box = clip_of(v)->bounds;
    float aspect = (float)v->run.host.width / (float)v->run.host.height;
    v->camera = (camera){.orbits = vat_get_asset_info(vat_get_asset(v->model))->mode != VAT_MODE_2D,
                         .yaw = 0.5f,
                         .pitch = 0.25f};
    glm_vec3_center(box.min, box.max, v->camera.target);
    float width = fmaxf(box.max[0] - box.min[0], box.max[2] - box.min[2]);
    v->camera.height = 1.6f * fmaxf(fmaxf(box.max[1] - box.min[1], width / aspect), 1e-3f);
}

// A bake puts vat.json in place last, so the rest is there once that has changed.
static bool was_baked_again(viewer *v) {
    char path[4096];
    struct stat now, before = v->manifest;
    snprintf(path, sizeof path, "%s/vat.json", v->folder);
    if (stat(path, &now) != 0)
        return false;
    v->manifest = now;
    return now.st_ino != before.st_ino || now.st_mtime != before.st_mtime ||
           now.st_size != before.st_size;
}

static void reload(viewer *v, vat_context *vat) {
    v->load_error.code = VAT_OK;
    vat_asset *asset = vat_load_asset(&(vat_asset_desc){.folder = v->folder}, &v->load_error);
    if (!asset)
        report_failure("%s", v->load_error.message);
    else if (vat_replace_model(v->model, asset, NULL) != VAT_OK)
        v->load_error = *vat_last_error(vat);
    else
        v->reloads++;
}

// Pauses on the next frame or the one before.
static void step(viewer *v, int by) {
    const vat_clip_info *clip = clip_of(v);
    int last = clip->frame_count - 1;
    double frame = state_of(v)->time * clip->fps;
    int target = by > 0 ? (int)floor(frame + 1e-3) + 1 : (int)ceil(frame - 1e-3) - 1;
    v->paused = true;
    vat_seek(v->crowd, v->instance, last > 0 ? (target + last) % last / clip->fps : 0);
}

static void handle_keys(viewer *v) {
    const bool *pressed = v->run.host.input.pressed;
    const vat_asset_info *info = vat_get_asset_info(vat_get_asset(v->model));
    int turn = pressed[GLFW_KEY_DOWN] - pressed[GLFW_KEY_UP];
    if (turn)
        vat_play(v->crowd, v->instance,
                 &(vat_play_desc){.clip = (state_of(v)->clip + turn + info->clip_count) %
                                          info->clip_count});
    if (pressed[GLFW_KEY_RIGHT] != pressed[GLFW_KEY_LEFT])
        step(v, pressed[GLFW_KEY_RIGHT] ? 1 : -1);
    if (pressed[GLFW_KEY_S])
        vat_set_skin(v->crowd, v->instance, (state_of(v)->skin + 1) % info->skin_count);
    if (pressed[GLFW_KEY_F])
        frame_clip(v);
    v->paused ^= pressed[GLFW_KEY_SPACE];
    v->show_mesh ^= pressed[GLFW_KEY_M];
    v->show_bounds ^= pressed[GLFW_KEY_B];
}

static void handle_mouse(viewer *v) {
    host *h = &v->run.host;
    host_input *input = &h->input;
    if (input->clicked || !input->left_held)
        v->scrubbing = input->clicked && input->mouse[1] >= (float)(h->height - TIMELINE_HEIGHT);
    if (v->scrubbing) {
        v->paused = true;
        input->moved[0] = input->moved[1] = 0;
        vat_seek(v->crowd, v->instance,
                 clip_of(v)->duration * glm_clamp(input->mouse[0] / (float)h->width, 0, 0.99999f));
    }
    host_steer(h, &v->camera, v->view_projection[0]);
}

static void draw_edge(viewer *v, const float *from, const float *to, uint32_t color) {
    float ends[2][2];
    for (int i = 0; i < 2; i++) {
        const float *end = i ? to : from;
        vec4 at;
        glm_mat4_mulv(v->view_projection, (vec4){end[0], end[1], end[2], 1}, at);
        if (at[3] <= 0)
            return;
        ends[i][0] = (1 + at[0] / at[3]) / 2 * (float)v->run.host.width;
        ends[i][1] = (1 - at[1] / at[3]) / 2 * (float)v->run.host.height;
    }
    overlay_line(&v->overlay, ends[0], ends[1], 1, color);
}

static void draw_mesh(viewer *v) {
    const vat_instance_info *state = state_of(v);
    vat_pose *pose =
        vat_sample_pose(vat_get_asset(v->model), state->clip, state->skin, state->time, NULL);
    for (int p = 0; pose && p < pose->part_count; p++) {
        const vat_part_info *part = pose->parts[p];
        for (int i = 0; i < part->index_count; i++)
            draw_edge(v, part->positions + 3 * part->indices[i],
                      part->positions + 3 * part->indices[i % 3 == 2 ? i - 2 : i + 1], 0x60F0FFA0);
        for (int i = 0; i < part->mask_vertex_count; i++)
            draw_edge(v, part->mask + 3 * i, part->mask + 3 * ((i + 1) % part->mask_vertex_count),
                      0xFF5060FF);
    }
    vat_free_pose(pose);
}

static void draw_bounds(viewer *v) {
    const vat_box *box = &clip_of(v)->bounds;
    float corners[8][3];
    for (int i = 0; i < 8 * 3; i++)
        corners[i / 3][i % 3] = (i / 3 >> i % 3 & 1 ? box->max : box->min)[i % 3];
    for (int corner = 0; corner < 8; corner++)
        for (int axis = 1; axis < 8; axis *= 2)
            if (!(corner & axis))
                draw_edge(v, corners[corner], corners[corner | axis], 0xFFD050FF);
}

static void draw_status(viewer *v) {
    host *h = &v->run.host;
    const vat_clip_info *clip = clip_of(v);
    const vat_instance_info *state = state_of(v);
    char status[256], name[64], skin[64];
    printable(vat_get_asset_info(vat_get_asset(v->model))->skin_names[state->skin], skin,
              sizeof skin);
    int length = snprintf(status, sizeof status, "vat view: %s, skin %s, %d reloads",
                          printable(clip->name, name, sizeof name), skin, v->reloads);
    if (v->paused)
        snprintf(status + length, sizeof status - (size_t)length, ", paused at %.3f s",
                 state->time);
    host_set_title(h, status);
    snprintf(status, sizeof status, "%s, skin %s\n%.3f of %.3f s\nframe %d of %d, at %g fps", name,
             skin, state->time, clip->duration, (int)(state->time * clip->fps + 1e-3),
             clip->frame_count, clip->fps);
    overlay_panel(&v->overlay, h, 8, 8, v->load_error.code ? v->load_error.message : status);
    overlay_panel(&v->overlay, h, 8, -8 - TIMELINE_HEIGHT,
                  "Space: pause   Left, Right: step   Up, Down: clip   S: skin   M: mesh   B: "
                  "bounds   F: fit\n"
                  "Drag the bar to scrub, and elsewhere to move. The wheel zooms.");
    float top = (float)(h->height - TIMELINE_HEIGHT), width = (float)h->width;
    overlay_rectangle(&v->overlay, 0, top, width, TIMELINE_HEIGHT, 0x101218FF);
    if (clip->duration > 0)
        overlay_rectangle(&v->overlay, 0, top, width * (float)(state->time / clip->duration),
                          TIMELINE_HEIGHT, 0xE88038FF);
}

static bool load(viewer *v, vat_context *vat) {
    was_baked_again(v);
    v->model = vat_load_model(vat, v->folder, NULL);
    vat_spawn_desc desc = {.model = v->model};
    if (!v->model || !find_clip_and_skin(v->folder, v->clip, v->skin, &desc))
        return false;
    v->crowd = vat_create_crowd(vat, NULL);
    v->instance = vat_spawn(v->crowd, &desc);
    if (v->instance.id)
        frame_clip(v);
    return v->instance.id != 0;
}

static void show_frame(viewer *v, vat_context *vat) {
    vat_set_time(v->crowd, v->run.host.time);
    if (was_baked_again(v) || v->run.host.input.pressed[GLFW_KEY_R])
        reload(v, vat);
    handle_keys(v);
    handle_mouse(v);
    if (state_of(v)->paused != v->paused)
        vat_set_paused(v->crowd, v->instance, v->paused);
    v->run.failed = vat_draw(v->crowd, v->view_projection[0]) != VAT_OK;
    overlay_begin(&v->overlay, &v->run.host, NULL);
    if (v->show_mesh)
        draw_mesh(v);
    if (v->show_bounds)
        draw_bounds(v);
    draw_status(v);
    overlay_end(&v->overlay);
}

int run_view(int argc, char **argv) {
    static viewer v;
    v.run.name = "vat-view";
    const option options[] = {
        {.value = "DIR", .help = "a baked asset", .text = &v.folder},
        {"--clip", .value = "NAME", .help = "the clip to start with", .text = &v.clip},
        {"--skin", .value = "NAME", .help = "the skin to start with", .text = &v.skin},
        {"--mesh", .help = "show the mesh", .flag = &v.show_mesh},
        {"--bounds", .help = "show the clip's bounds", .flag = &v.show_bounds},
        RUN_OPTIONS(&v.run),
    };
    parse_options(&(command){"vat view", "Plays an asset, and loads it again whenever it is baked.",
                             options, sizeof options / sizeof *options},
                  argc, argv);
    if (!run_open(&v.run, 1))
        return EXIT_FAILURE;
    vat_context *vat =
        vat_create(&(vat_desc){.get_proc_address = v.run.host.get_proc_address}, NULL);
    v.run.failed = !vat || !load(&v, vat);
    while (run_next_frame(&v.run, scene_background))
        show_frame(&v, vat);
    vat_destroy(vat);
    return run_close(&v.run);
}
