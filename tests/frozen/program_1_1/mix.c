// vat_mix.h, vat_graph.h and vat_snapshot.h.
#include "program.h"

#include <vat/vat_graph.h>
#include <vat/vat_mix.h>
#include <vat/vat_snapshot.h>

#include <string.h>

#define AT_LEAST(limit, value) _Static_assert((limit) >= (value), #limit " may only rise")
AT_LEAST(VAT_MAX_LAYERS, 4);
AT_LEAST(VAT_MAX_BLEND_CLIPS, 32);
AT_LEAST(VAT_MAX_GOALS, 6);
AT_LEAST(VAT_MAX_GOAL_BONES, 4);
AT_LEAST(VAT_MAX_PARAMETERS, 64);
AT_LEAST(VAT_MAX_STATES, 255);
AT_LEAST(VAT_MAX_TRANSITIONS, 4096);
AT_LEAST(VAT_MAX_CONDITIONS, 4);

static vat_blend_space add_space(vat_crowd *crowd) {
    const vat_blend_clip clips[] = {{.name = "rest"}, {.name = "raise", .at = {2, 0}}};
    return vat_add_blend_space(crowd, &(vat_blend_space_desc){.clips = clips, .clip_count = 2});
}

static void check_blends(vat_crowd *crowd, vat_instance unit, vat_blend_space space) {
    float distance[3];
    OK(vat_play(crowd, unit, &(vat_play_desc){.clip = WALK}));
    OK(vat_set_time(crowd, 1));
    OK(vat_get_instance_root_motion(crowd, unit, 0, distance));
    NEAR(distance[1], 1.5);
    OK(vat_play_layer(crowd, unit, 0, &(vat_layer_desc){.space = space, .at = {1, 0}}));
    check_arm(crowd, unit, 0.5);
    OK(vat_set_blend_point(crowd, unit, 0, 1.5f, 0));
    OK(vat_set_layer_speed(crowd, unit, 0, 0.25f));
    OK(vat_set_time(crowd, 2));
    check_arm(crowd, unit, 0.75);
    const vat_layer_info *info = vat_get_layer_info(crowd, unit, 0);
    CHECK(info->clip == RAISE && info->space.id == space.id && info->at[0] == 1.5f &&
          info->speed == 0.25f && info->weight == 1 && info->fade == 1 && !info->once &&
          !info->finished);
    NEAR(info->time, 0.25);
    NEAR(info->phase, 0.25);
    NEAR(info->duration, 1);
    OK(vat_play(crowd, unit, &(vat_play_desc){.clip = REST}));
}

static void check_layers(vat_crowd *crowd, vat_instance unit) {
    OK(vat_set_events(crowd, unit, VAT_EVENT_KEY));
    OK(vat_play_layer(crowd, unit, 1,
                      &(vat_layer_desc){.play = {.clip = RAISE, .once = true},
                                        .mask = "arm",
                                        .only_keyed = true,
                                        .stops = true,
                                        .stop_fade = 1}));
    OK(vat_set_time(crowd, 3.5));
    CHECK(vat_get_event(crowd, 0)->layer == 1);
    check_arm(crowd, unit, 0.5);
    OK(vat_stop_layer(crowd, unit, 1, 0));
    OK(vat_play_layer(
        crowd, unit, 3,
        &(vat_layer_desc){.play.clip = RAISE, .additive = true, .reference = "rest"}));
    OK(vat_set_layer_weight(crowd, unit, 3, 0.25f));
    check_arm(crowd, unit, 0.25);
    OK(vat_stop_layer(crowd, unit, 3, 0));
}

static void check_goals(vat_crowd *crowd, vat_instance unit, int arm, int hand) {
    OK(vat_set_goal(crowd, unit, 0,
                    &(vat_goal_desc){.kind = VAT_GOAL_AIM,
                                     .bone = arm,
                                     .target = {10, 20, 0},
                                     .chain = &arm,
                                     .chain_count = 1,
                                     .axis = {1, 0, 0},
                                     .limit = (float)QUARTER_TURN / 2}));
    check_arm(crowd, unit, 0.5);
    OK(vat_update_goals(crowd, &(vat_goal_update_desc){.goal = 0,
                                                       .count = 1,
                                                       .instances = {&unit},
                                                       .targets = {(float[]){20, 14, 0}},
                                                       .weights = {(float[]){0.5f}}}));
    check_arm(crowd, unit, 0.25);
    OK(vat_set_goal(crowd, unit, 0,
                    &(vat_goal_desc){.kind = VAT_GOAL_REACH,
                                     .bone = hand,
                                     .offset = {0, 0, 0},
                                     .target = {10, 12, 0},
                                     .bend = {1, 0, 0}}));
    check_arm(crowd, unit, 1);
    OK(vat_set_goal(crowd, unit, 0, NULL));
}

static void check_set_bones(vat_crowd *crowd, vat_instance unit, int arm) {
    const vat_bone_space spaces[] = {VAT_SPACE_PARENT, VAT_SPACE_MODEL, VAT_SPACE_WORLD};
    const float raised[16] = {0, 1, 0, 0, -1, [10] = 1, [12] = 10, 4, 0, 1};
    for (int i = 0; i < 3; i++) {
        OK(vat_set_bones(
            crowd, unit,
            &(vat_bones_desc){.count = 1, .bones = &arm, .matrices = raised, .space = spaces[i]}));
        OK(vat_set_bones_weight(crowd, unit, 0.75f));
        check_arm(crowd, unit, 0.75);
        OK(vat_set_bones(crowd, unit, NULL));
    }
}

static vat_graph add_graph(vat_crowd *crowd, const vat_model *model, vat_blend_space space) {
    const vat_parameter_desc parameters[] = {{.name = "x", .value = 1},
                                             {.name = "cheer", .trigger = true}};
    const vat_state_desc states[] = {
        {.name = "move", .space = space, .at = {"x"}, .speed = 2, .speed_parameter = "x"},
        {.name = "calm", .layer = 1},
        {.name = "cheer",
         .clip = "raise",
         .layer = 1,
         .once = true,
         .mask = "arm",
         .only_keyed = true,
         .additive = true,
         .reference = "rest"}};
    const vat_transition_desc transitions[] = {
        {.to = "cheer",
         .conditions = {{.parameter = "cheer", .comparison = VAT_IS_SET},
                        {.parameter = "x", .comparison = VAT_IS_EQUAL, .value = 0},
                        {.parameter = "x", .comparison = VAT_IS_NOT_EQUAL, .value = 1},
                        {.parameter = "x", .comparison = VAT_IS_ABOVE, .value = -1}},
         .restarts = true},
        {.from = "cheer",
         .to = "calm",
         .conditions = {{.parameter = "x", .comparison = VAT_IS_AT_LEAST, .value = 0},
                        {.parameter = "x", .comparison = VAT_IS_BELOW, .value = 1},
                        {.parameter = "x", .comparison = VAT_IS_AT_MOST, .value = 0}},
         .exit_time = 1,
         .fade = 1}};
    return vat_add_graph(crowd, &(vat_graph_desc){.model = model,
                                                  .parameters = parameters,
                                                  .parameter_count = 2,
                                                  .states = states,
                                                  .state_count = 3,
                                                  .transitions = transitions,
                                                  .transition_count = 2});
}

static void check_graph(vat_crowd *crowd, vat_instance unit, vat_graph graph) {
    OK(vat_set_graph(crowd, unit, graph));
    OK(vat_set_layer_weight(crowd, unit, 1, 1));
    check_arm(crowd, unit, 0.5);
    OK(vat_set_parameter(crowd, unit, 0, 0.5f));
    check_arm(crowd, unit, 0.25);
    OK(vat_update_parameters(crowd, &(vat_parameter_update_desc){.parameter = 0,
                                                                 .parameter_count = 2,
                                                                 .count = 1,
                                                                 .instances = {&unit},
                                                                 .values = {(float[]){0, 1}}}));
    const vat_graph_info *info = vat_get_graph_info(crowd, unit);
    CHECK(info->graph.id == graph.id && info->states[1] == 2 && info->parameter_count == 2 &&
          info->parameters[1] == 0 && strcmp(info->state_names[1], "cheer") == 0);
    check_arm(crowd, unit, 1);
}

static void check_snapshot(vat_crowd *crowd, vat_instance unit) {
    char bytes[4096];
    size_t size = vat_save_crowd(crowd, bytes, sizeof bytes);
    CHECK(size > 0 && size <= sizeof bytes);
    OK(vat_remove(crowd, unit));
    OK(vat_restore_crowd(crowd, bytes, size));
    OK(vat_set_time(crowd, 5));
    check_arm(crowd, unit, 0.5);
}

void check_mixing(const subject *s) {
    vat_crowd *crowd = vat_create_crowd(s->vat, &(vat_crowd_desc){.fades = true});
    OK(vat_enable_mixing(crowd));
    vat_instance unit = vat_spawn(crowd, &(vat_spawn_desc){.model = s->model});
    vat_blend_space space = add_space(crowd);
    int arm = vat_find_bone(s->model, "arm");
    check_blends(crowd, unit, space);
    check_layers(crowd, unit);
    check_goals(crowd, unit, arm, vat_find_bone(s->model, "hand"));
    check_set_bones(crowd, unit, arm);
    check_graph(crowd, unit, add_graph(crowd, s->model, space));
    check_snapshot(crowd, unit);
    vat_destroy_crowd(crowd);
}
