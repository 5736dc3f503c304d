// The scenes in which the GPU works out a pose: fades, bones, attachments and mixing.
#include "stage.h"

#include <vat/vat_mix.h>

static bool is_3d(const vat_model *model) {
    return model && vat_get_asset_info(vat_get_asset(model))->mode != VAT_MODE_2D;
}

static void show(vat_crowd *crowd, const vat_model *model, double time) {
    stage_show(crowd, time, is_3d(model) ? stage_perspective : stage_flat);
}

// Each instance is at its own point of a fade from the raised arm to the lowered one.
static vat_crowd *start_fades(stage *s, vat_model *model, bool fades, vat_instance *cast) {
    vat_crowd *crowd = vat_create_crowd(s->vat, &(vat_crowd_desc){.fades = true});
    for (int cell = 0; cell < STAGE_CELLS; cell++) {
        cast[cell] = stage_spawn(crowd, cell, (vat_spawn_desc){model, .play.clip = CLIP_UP});
        vat_play(crowd, cast[cell],
                 &(vat_play_desc){CLIP_DOWN, .fade = fades ? 1.4f + 0.6f * (float)cell : 0});
    }
    return crowd;
}

static void show_fades(stage *s, const char *specimen, bool fades) {
    vat_instance cast[STAGE_CELLS];
    vat_model *model = stage_model(s, specimen);
    show(start_fades(s, model, fades, cast), model, 1);
}

static void fades_by_vertices(stage *s) {
    show_fades(s, "dark", s->whole);
}

static void fades_by_skeleton(stage *s) {
    show_fades(s, s->whole ? "plain" : "filler", true);
}

static void vertex_mode_fades(stage *s) {
    show_fades(s, "vertex", s->whole);
}

static void bone_mode_fades(stage *s) {
    show_fades(s, "bone", s->whole);
}

static void interrupted_fades(stage *s) {
    vat_instance cast[STAGE_CELLS];
    vat_model *model = stage_model(s, "plain");
    vat_crowd *crowd = start_fades(s, model, s->whole, cast);
    show(crowd, model, 1);
    for (int cell = 0; cell < STAGE_CELLS; cell++)
        vat_play(crowd, cast[cell], &(vat_play_desc){CLIP_BEND, .fade = 1});
    show(crowd, model, 1.3);
}

static void bone_mode_2d(stage *s) {
    vat_crowd *crowd = vat_create_crowd(s->vat, NULL);
    stage_fill(crowd, stage_model(s, "bones-2d"), NULL);
    vat_set_interpolation(crowd, s->whole);
    stage_show(crowd, 0, stage_flat);
}

// Each instance holds a small copy of itself. In 2D, some paint it under the arm.
static void show_attachments(stage *s, const char *specimen) {
    vat_crowd *crowd = vat_create_crowd(s->vat, &(vat_crowd_desc){.attachments = true});
    vat_model *model = stage_model(s, specimen);
    vat_instance cast[STAGE_CELLS];
    stage_fill(crowd, model, cast);
    for (int cell = 0; cell < STAGE_CELLS; cell++) {
        vat_spawn_desc held = {model, .position = {0, 0, is_3d(model) ? 8 : 0},
                               .scale = {0.5f, 0.5f, 0.5f}, .tint = {1, 0.4f, 0.4f, 1}};
        bool under = cell % 2 && !is_3d(model);
        vat_attach(crowd, vat_spawn(crowd, &held),
                   &(vat_attach_desc){cast[cell], s->whole ? "elbow" : "shoulder",
                                      under ? "upper" : NULL, under, cell == 2});
    }
    show(crowd, model, 0);
}

static void attachments_2d(stage *s) {
    show_attachments(s, "plain");
}

static void attachments_3d(stage *s) {
    show_attachments(s, "bone");
}

typedef void mix_fn(vat_crowd *crowd, vat_instance instance, const vat_model *model, int cell);

static void show_mixed(stage *s, const char *specimen, mix_fn *mix) {
    vat_crowd *crowd = vat_create_crowd(s->vat, &(vat_crowd_desc){.fades = true});
    vat_model *model = stage_model(s, specimen);
    vat_instance cast[STAGE_CELLS];
    vat_enable_mixing(crowd);
    stage_fill(crowd, model, cast);
    for (int cell = 0; s->whole && cell < STAGE_CELLS; cell++)
        mix(crowd, cast[cell], model, cell);
    show(crowd, model, 0);
}

static void blend(vat_crowd *crowd, vat_instance instance, const vat_model *model, int cell) {
    const vat_blend_clip clips[] = {{"up", {0, 0}}, {"down", {1, 0}}, {"bend", {0, 1}}};
    (void)model;
    vat_blend_space space = vat_add_blend_space(crowd, &(vat_blend_space_desc){clips, 3});
    vat_play_layer(crowd, instance, 0,
                   &(vat_layer_desc){.space = space, .at = {0.1f + 0.2f * (float)cell, 0.25f}});
}

static void layer(vat_crowd *crowd, vat_instance instance, const vat_model *model, int cell) {
    const vat_layer_desc replacing = {{CLIP_DOWN}, .mask = cell ? "elbow" : "shoulder"};
    const vat_layer_desc adding = {
        {cell == 1 ? CLIP_DOWN : CLIP_UP}, .additive = true, .reference = "wave"};
    (void)model;
    vat_play_layer(crowd, instance, 1, cell % 2 ? &adding : &replacing);
    vat_set_layer_weight(crowd, instance, 1, cell < 3 ? 1 : 0.6f);
}

static void goal(vat_crowd *crowd, vat_instance instance, const vat_model *model, int cell) {
    const vat_goal_desc aim = {VAT_GOAL_AIM, vat_find_bone(model, "elbow"), .axis = {1}};
    const vat_goal_desc reach = {VAT_GOAL_REACH, vat_find_bone(model, "hand"),
                                 .target = {cell ? -18 : -14, cell ? -12 : 14}};
    vat_set_goal(crowd, instance, 0, cell % 2 ? &aim : &reach);
}

static void all_mixes(vat_crowd *crowd, vat_instance instance, const vat_model *model, int cell) {
    mix_fn *const mixes[STAGE_CELLS] = {goal, layer, blend, goal};
    mixes[cell](crowd, instance, model, cell);
}

static void blends(stage *s) {
    show_mixed(s, "plain", blend);
}

static void layers(stage *s) {
    show_mixed(s, "plain", layer);
}

static void goals(stage *s) {
    show_mixed(s, "plain", goal);
}

static void mixing_3d(stage *s) {
    show_mixed(s, "bone", all_mixes);
}

const feature features_of_poses[] = {
    {"fades by the vertices", fades_by_vertices},
    {"fades by the skeleton", fades_by_skeleton},
    {"interrupted fades", interrupted_fades},
    {"2D bone mode", bone_mode_2d},
    {"2D attachments", attachments_2d},
    {"blends", blends},
    {"layers", layers},
    {"goals", goals},
    {"3D vertex mode fades", vertex_mode_fades},
    {"3D bone mode fades", bone_mode_fades},
    {"3D attachments", attachments_3d},
    {"3D mixing", mixing_3d},
    {NULL},
};
