// A battle whose units blend their clips, play a layer over them and aim at a moving point.
#include "bench.h"

#include <math.h>
#include <stdlib.h>
#include <vat/vat_mix.h>

enum {
    SALT_BLEND = 11,
    SALT_LAYER,
};

typedef struct army {
    vat_crowd *crowd;
    int aiming;          // the first so many units
    float (*targets)[3]; // of those
} army;

static void destroy(void *state) {
    army *a = state;
    vat_destroy_crowd(a->crowd);
    free(a->targets);
    free(a);
}

// The model's clips, at 0, 1, 2 and so on along a line.
static vat_blend_space add_line(vat_crowd *crowd, const scene_model *model) {
    vat_blend_clip clips[VAT_MAX_BLEND_CLIPS];
    int count = model->clip_count < VAT_MAX_BLEND_CLIPS ? model->clip_count : VAT_MAX_BLEND_CLIPS;
    for (int i = 0; i < count; i++)
        clips[i] = (vat_blend_clip){
            vat_get_clip_info(vat_get_asset(model->model), model->clips[i])->name, {(float)i}};
    return vat_add_blend_space(crowd, &(vat_blend_space_desc){clips, count});
}

static float some_point(const scene_model *model, int seed) {
    return scene_random(seed, SALT_BLEND) * (float)(model->clip_count - 1);
}

static bool set_up_unit(const army *a, const scenario *s, int index, vat_blend_space line) {
    const battle_unit *unit = &s->battle.units[index];
    const scene_model *model = &s->instanced.scene.models[unit->model];
    const mixing_plan *plan = &s->mixing;
    const vat_layer_desc base = {.play.time = s->characters[index].phase / 3,
                                 .space = line,
                                 .at = {some_point(model, index)}};
    const vat_layer_desc above = {
        .play = {.clip = plan->layer ? vat_find_clip(model->model, plan->layer) : 0,
                 .time = scene_random(index, SALT_LAYER)},
        .mask = plan->mask};
    const vat_goal_desc aim = {.bone = plan->aim ? vat_find_bone(model->model, plan->aim) : 0};
    return !vat_play_layer(a->crowd, unit->instance, 0, &base) &&
           (!plan->layer || !vat_play_layer(a->crowd, unit->instance, 1, &above)) &&
           (index >= a->aiming || !vat_set_goal(a->crowd, unit->instance, 0, &aim));
}

static void *create_with(scenario *s, bool lod) {
    const scene *models = &s->instanced.scene;
    army *a = bench_allocate(1, sizeof *a);
    a->aiming = s->mixing.aim ? (int)(s->mixing.aiming * s->count + 0.5) : 0;
    a->targets = bench_allocate((size_t)a->aiming, sizeof *a->targets);
    a->crowd = battle_create_crowd(&s->battle, s->instanced.vat, (vat_crowd_desc){.lod = lod});
    bool sound = a->crowd && !vat_enable_mixing(a->crowd);
    vat_blend_space lines[SCENE_MAX_MODELS];
    for (int i = 0; sound && i < models->model_count; i++)
        lines[i] = add_line(a->crowd, &models->models[i]);
    for (int i = 0; sound && i < s->count; i++)
        sound = set_up_unit(a, s, i, lines[s->battle.units[i].model]);
    if (!sound)
        exit(report_failure("the assets cannot play such a mix"));
    return a;
}

static void *create_plain(scenario *s) {
    return create_with(s, false);
}

static void *create_lod(scenario *s) {
    return create_with(s, true);
}

// Each aims a few heights ahead, at a point that goes round.
static vat_result aim(const army *a, const scenario *s) {
    const battle_unit *units = s->battle.units;
    const float ahead[3] = {s->instanced.scene.is_3d ? 2 * (float)cos(s->time) : 3,
                            1 + (float)sin(s->time), 3};
    for (int i = 0; i < a->aiming; i++)
        for (int axis = 0; axis < 3; axis++)
            a->targets[i][axis] = units[i].position[axis] + ahead[axis];
    return vat_update_goals(a->crowd,
                            &(vat_goal_update_desc){.count = a->aiming,
                                                    .instances = {&units->instance, sizeof *units},
                                                    .targets = {a->targets}});
}

// A unit's order moves it along its blend.
static bool draw(void *state, const scenario *s, usage *used) {
    const army *a = state;
    const battle *b = &s->battle;
    vat_result updated = vat_set_time(a->crowd, s->time);
    for (int i = 0; !updated && i < battle_count_orders(b); i++) {
        const battle_unit *unit = &b->units[battle_get_order(b, i).unit];
        float x = some_point(&b->scene->models[unit->model], b->frame + i);
        updated = vat_set_blend_point(a->crowd, unit->instance, 0, x, 0);
    }
    return !updated && !battle_move_units(b, a->crowd) && !aim(a, s) &&
           draw_crowd(a->crowd, s, used);
}

const method vat_mixing_method = {"mixing", 1 << SCENARIO_BATTLE, create_plain, draw,
                                  destroy,  .mixes = true};
const method vat_mixing_lod_method = {"mixing-lod", 1 << SCENARIO_BATTLE, create_lod, draw,
                                      destroy,      .mixes = true};
