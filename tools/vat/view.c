#include "commands.h"
#include "fitting.h"
#include "overlay.h"
#include "platform.h"
#include "run.h"
#include "scene.h"

#include <cglm/cglm.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    TIMELINE_HEIGHT = 22,
};

typedef struct viewer {
    run run;
    const char *folder, *clip, *skin, *wear;
    string_list colors;
    fitting fitting;
    bool paused, show_mesh, show_bounds, show_skeleton, scrubbing, highlights;
    int level;
    bool has_levels; // the first bake that was shown had, and so the crowds can draw them
    vat_model *model;
    vat_crowd *crowd;
    vat_instance instance;
    // While a fade is shown, a copy of the instance stands still in it, in a crowd of its own.
    const char *fade_name;
    int fade_clip; // -1 for none
    double fade_weight;
    bool scrubbing_fade;
    vat_crowd *fade_crowd;
    vat_instance fade_instance;
    camera camera;
    mat4 view_projection;
    overlay overlay;
    file_status manifest; // as it was last seen
    int reloads;
    vat_error load_error;
} viewer;

static const vat_instance_info *state_of(viewer *v) {
    return vat_get_instance_info(v->crowd, v->instance);
}

static const vat_clip_info *clip_of(viewer *v) {
    return vat_get_clip_info(vat_get_asset(v->model), state_of(v)->clip);
}

// NULL unless a fade is shown. A new bake may have fewer clips.
static const vat_clip_info *fade_clip_of(const viewer *v) {
    return vat_get_clip_info(vat_get_asset(v->model), v->fade_clip);
}

static vat_crowd *shown_crowd(const viewer *v) {
    return fade_clip_of(v) ? v->fade_crowd : v->crowd;
}

static vat_instance shown_instance(const viewer *v) {
    return fade_clip_of(v) ? v->fade_instance : v->instance;
}

// Both clips stand at the same share of their durations.
static void pose_fade(viewer *v) {
    const vat_clip_info *from = clip_of(v), *to = fade_clip_of(v);
    const vat_instance_info state = *state_of(v);
    if (!to)
        return;
    vat_play_desc play = {state.clip, .once = true, .paused = true, .time = state.time};
    vat_set_time(v->fade_crowd, 0);
    vat_set_skin(v->fade_crowd, v->fade_instance, state.skin);
    fitting_copy(&v->fitting, v->fade_crowd, v->fade_instance);
    vat_play(v->fade_crowd, v->fade_instance, &play);
    play.clip = v->fade_clip;
    play.time = from->duration > 0 ? state.time / from->duration * to->duration : 0;
    play.fade = 1;
    vat_play(v->fade_crowd, v->fade_instance, &play);
    vat_set_time(v->fade_crowd, v->fade_weight);
}

static void frame_clip(viewer *v) {
    vat_box box = clip_of(v)->bounds;
    if (fade_clip_of(v)) {
        glm_vec3_minv(box.min, (float *)fade_clip_of(v)->bounds.min, box.min);
        glm_vec3_maxv(box.max, (float *)fade_clip_of(v)->bounds.max, box.max);
    }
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
    char path[PLATFORM_PATH_SIZE];
    snprintf(path, sizeof path, "%s/vat.json", v->folder);
    file_status before = v->manifest, now = platform_file_status(path);
    if (now.kind == FILE_ABSENT)
        return false;
    v->manifest = now;
    return now.identity != before.identity || now.modified != before.modified ||
           now.size != before.size;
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
    if (pressed[GLFW_KEY_X])
        v->fade_clip = v->fade_clip + 1 < info->clip_count ? v->fade_clip + 1 : -1;
    v->level = v->has_levels ? v->level + pressed[GLFW_KEY_L] : 0;
    v->level = v->level < info->level_count ? v->level : 0;
    if (pressed[GLFW_KEY_F])
        frame_clip(v);
    v->paused ^= pressed[GLFW_KEY_SPACE];
    v->show_mesh ^= pressed[GLFW_KEY_M];
    v->show_skeleton ^= pressed[GLFW_KEY_K];
    v->show_bounds ^= pressed[GLFW_KEY_B];
}

static void handle_mouse(viewer *v) {
    host *h = &v->run.host;
    host_input *input = &h->input;
    if (input->clicked || !input->left_held) {
        int bar = (int)(((float)h->height - input->mouse[1]) / TIMELINE_HEIGHT);
        v->scrubbing = input->clicked && bar == 0;
        v->scrubbing_fade = input->clicked && bar == 1 && fade_clip_of(v);
    }
    if (v->scrubbing_fade) {
        input->moved[0] = input->moved[1] = 0;
        v->fade_weight = glm_clamp(input->mouse[0] / (float)h->width, 0, 1);
    }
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
    vat_pose *pose = vat_sample_instance(shown_crowd(v), shown_instance(v));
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

// A line from each bone to its parent, and a short one along its own x axis.
static void draw_skeleton(viewer *v) {
    const vat_asset_info *info = vat_get_asset_info(vat_get_asset(v->model));
    for (int bone = 0; bone < info->bone_count; bone++) {
        mat4 own, parent;
        vec3 tip;
        vat_get_socket(shown_crowd(v), shown_instance(v), info->socket_count + bone, own[0]);
        glm_vec3_scale_as(own[0], v->camera.height / 80, tip);
        glm_vec3_add(tip, own[3], tip);
        draw_edge(v, own[3], tip, 0xFF40C0FF);
        if (info->bone_parents[bone] < 0)
            continue;
        vat_get_socket(shown_crowd(v), shown_instance(v),
                       info->socket_count + info->bone_parents[bone], parent[0]);
        draw_edge(v, parent[3], own[3], 0xFFFFFFC0);
    }
}

static void draw_bounds(viewer *v) {
    const vat_box *box = &vat_get_instance_info(shown_crowd(v), shown_instance(v))->bounds;
    float corners[8][3];
    for (int i = 0; i < 8 * 3; i++)
        corners[i / 3][i % 3] = (i / 3 >> i % 3 & 1 ? box->max : box->min)[i % 3];
    for (int corner = 0; corner < 8; corner++)
        for (int axis = 1; axis < 8; axis *= 2)
            if (!(corner & axis))
                draw_edge(v, corners[corner], corners[corner | axis], 0xFFD050FF);
}

// The bars count up from the window's bottom.
static void draw_bar(viewer *v, int bar, double share, uint32_t color) {
    float top = (float)(v->run.host.height - (bar + 1) * TIMELINE_HEIGHT),
          width = (float)v->run.host.width;
    overlay_rectangle(&v->overlay, 0, top, width, TIMELINE_HEIGHT, 0x101218FF);
    overlay_rectangle(&v->overlay, 0, top, width * (float)share, TIMELINE_HEIGHT, color);
}

// Empty unless a fade is shown.
static void describe_fade(const viewer *v, char *text, size_t size) {
    char name[64];
    *text = '\0';
    if (fade_clip_of(v))
        snprintf(text, size, ", %.0f%% to %s", 100 * v->fade_weight,
                 printable(fade_clip_of(v)->name, name, sizeof name));
}

// A line of the status, or nothing.
static void describe_materials(const viewer *v, char *text, size_t size) {
    const vat_asset_info *info = vat_get_asset_info(vat_get_asset(v->model));
    const char *metal = v->highlights ? "highlights" : "matte without --highlights";
    const char *const words[] = {
        info->has_emissive ? "emissive" : NULL, info->has_normal_maps ? "normal maps" : NULL,
        info->has_metal_or_gloss || info->has_metallic_roughness_maps ? metal : NULL};
    *text = '\0';
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        if (words[i])
            snprintf(text + strlen(text), size - strlen(text), "%s%s", *text ? ", " : "\n",
                     words[i]);
}

// Empty for the full mesh.
static void describe_level(const viewer *v, char *text, size_t size) {
    const vat_level_info *level = vat_get_level_info(vat_get_asset(v->model), v->level);
    *text = '\0';
    if (v->level > 0)
        snprintf(text, size, "\nlevel %d: %d triangles, off by %.1f pixels here", v->level,
                 level->triangle_count,
                 level->error * (float)v->run.host.height / v->camera.height);
}

static void draw_status(viewer *v) {
    host *h = &v->run.host;
    const vat_clip_info *clip = clip_of(v);
    const vat_instance_info *state = state_of(v);
    char status[1200], name[64], skin[64], fade[96], materials[64], level[96];
    describe_materials(v, materials, sizeof materials);
    describe_level(v, level, sizeof level);
    describe_fade(v, fade, sizeof fade);
    printable(vat_get_asset_info(vat_get_asset(v->model))->skin_names[state->skin], skin,
              sizeof skin);
    int length = snprintf(status, sizeof status, "vat view: %s%s, skin %s, %d reloads",
                          printable(clip->name, name, sizeof name), fade, skin, v->reloads);
    if (v->level > 0)
        length += snprintf(status + length, sizeof status - (size_t)length, ", level %d", v->level);
    if (v->paused)
        snprintf(status + length, sizeof status - (size_t)length, ", paused at %.3f s",
                 state->time);
    host_set_title(h, status);
    snprintf(status, sizeof status, "%s%s, skin %s\n%.3f of %.3f s\nframe %d of %d, at %g fps%s%s",
             name, fade, skin, state->time, clip->duration, (int)(state->time * clip->fps + 1e-3),
             clip->frame_count, clip->fps, materials, level);
    overlay_panel(&v->overlay, h, 8, 8, v->load_error.code ? v->load_error.message : status);
    overlay_panel(&v->overlay, h, 8,
                  fade_clip_of(v) ? -8 - 2 * TIMELINE_HEIGHT : -8 - TIMELINE_HEIGHT,
                  "Space: pause   Left, Right: step   Up, Down: clip   S: skin   M: mesh   B: "
                  "bounds   F: fit\n"
                  "K: skeleton   L: level   X: fade to the next clip, by the upper bar\n"
                  "Drag a bar to scrub, and elsewhere to move. The wheel zooms.");
    draw_bar(v, 0, clip->duration > 0 ? state->time / clip->duration : 0, 0xE88038FF);
    if (fade_clip_of(v))
        draw_bar(v, 1, v->fade_weight, 0x4890E8FF);
}

static bool load(viewer *v, vat_context *vat) {
    was_baked_again(v);
    v->model = vat_load_model(vat, v->folder, NULL);
    vat_spawn_desc desc = {.model = v->model};
    if (!v->model || !find_clip_and_skin(v->folder, v->clip, v->skin, &desc) ||
        !check_level(v->folder, v->model, v->level))
        return false;
    vat_spawn_desc target = desc;
    if (v->fade_name && !find_clip_and_skin(v->folder, v->fade_name, v->skin, &target))
        return false;
    v->fade_clip = v->fade_name ? target.play.clip : -1;
    vat_crowd_desc crowd_desc = {.highlights = v->highlights, .outfits = true};
    let_views_choose_levels(v->model, &crowd_desc);
    v->has_levels = crowd_desc.lod;
    v->crowd = vat_create_crowd(vat, &crowd_desc);
    v->instance = vat_spawn(v->crowd, &desc);
    crowd_desc.fades = true;
    v->fade_crowd = vat_create_crowd(vat, &crowd_desc);
    v->fade_instance = vat_spawn(v->fade_crowd, &desc);
    if (!v->instance.id || !v->fade_instance.id)
        return false;
    v->fitting = (fitting){v->crowd, v->instance};
    frame_clip(v);
    return dress_as_asked(v->crowd, v->instance, v->wear, &v->colors);
}

static void show_frame(viewer *v, vat_context *vat) {
    vat_set_time(v->crowd, v->run.host.time);
    if (was_baked_again(v) || v->run.host.input.pressed[GLFW_KEY_R])
        reload(v, vat);
    handle_keys(v);
    fitting_handle_keys(&v->fitting, v->run.host.input.pressed);
    handle_mouse(v);
    if (state_of(v)->paused != v->paused)
        vat_set_paused(v->crowd, v->instance, v->paused);
    pose_fade(v);
    v->run.failed = !draw_level(shown_crowd(v), v->view_projection[0], v->level);
    overlay_begin(&v->overlay, &v->run.host, NULL);
    if (v->show_mesh && v->level == 0) // a pose has only the full mesh
        draw_mesh(v);
    if (v->show_skeleton)
        draw_skeleton(v);
    if (v->show_bounds)
        draw_bounds(v);
    fitting_draw(&v->fitting, &v->overlay, &v->run.host);
    draw_status(v);
    overlay_end(&v->overlay);
}

int run_view(int argc, char **argv) {
    static viewer v;
    v.run.name = "vat-view";
    v.fade_weight = 0.5;
    const option options[] = {
        {.value = "DIR", .help = "a baked asset", .text = &v.folder},
        {"--clip", .value = "NAME", .help = "the clip to start with", .text = &v.clip},
        {"--skin", .value = "NAME", .help = "the skin to start with", .text = &v.skin},
        {"--wear", .value = "A+B", .help = "the pieces to start in", .text = &v.wear},
        {"--color", .value = "GROUP=RRGGBB", .help = "a group's colour; may be repeated",
         .list = &v.colors},
        {"--fade-to", .value = "NAME", .help = "show a fade to this clip", .text = &v.fade_name},
        {"--fade", .value = "WEIGHT", .help = "how far, from 0 to 1 (0.5)",
         .number = &v.fade_weight, .max = 1},
        {"--level", .value = "N", .help = "3D: the level of detail to start with",
         .integer = &v.level, .max = 15},
        {"--skeleton", .help = "show the bones", .flag = &v.show_skeleton},
        {"--mesh", .help = "show the mesh", .flag = &v.show_mesh},
        {"--bounds", .help = "show the clip's bounds", .flag = &v.show_bounds},
        {"--highlights", .help = "3D: light by each material's metallic and roughness",
         .flag = &v.highlights},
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
