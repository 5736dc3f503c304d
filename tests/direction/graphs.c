// The rules of state graphs, one by one.
#include "../playback/stage.h"
#include "arm.h"

#include <vat/vat_graph.h>

#include <math.h>

enum {
    SPEED,
    GO,
};

static const vat_parameter_desc parameters[] = {{"speed"}, {"go", .trigger = true}};
static const vat_state_desc plain[] = {
    {"rest", "rest"}, {"walk", "walk"}, {"hit", "hit", .once = true}};

#define ADD_GRAPH(states, ...)                                                              \
    vat_add_graph(stage.crowd,                                                              \
                  &(vat_graph_desc){stage.model, parameters, 2, states, TEST_COUNT(states), \
                                    (vat_transition_desc[]){__VA_ARGS__},                   \
                                    TEST_COUNT(((vat_transition_desc[]){__VA_ARGS__}))})
#define assert_in(instance, layer, name) \
    assert_string_equal(vat_get_graph_info(stage.crowd, instance)->state_names[layer], name)
#define assert_no_graph(graph, code, piece) \
    (assert_int_equal((graph).id, 0), assert_error(vat_last_error(stage.vat), code, piece))

static vat_instance spawn_in(vat_graph graph) {
    vat_instance instance = stage_spawn((vat_spawn_desc){.events = ALL_EVENTS});
    assert_true(graph.id);
    assert_ok(vat_set_graph(stage.crowd, instance, graph));
    return instance;
}

static vat_graph add_usual_graph(void) {
    return ADD_GRAPH(plain, {NULL, "hit", {{"go"}}, .fade = 0.25f}, {"hit", "rest", .exit_time = 1},
                     {"rest", "walk", {{"speed", VAT_IS_ABOVE, 1}}},
                     {"walk", "rest", {{"speed", VAT_IS_AT_MOST, 1}}, 0.75f});
}

TEST(exits_fall_at_their_own_times_in_a_long_step) {
    vat_instance one = spawn_in(add_usual_graph());
    assert_in(one, 0, "rest");
    assert_ok(vat_set_parameter(stage.crowd, one, SPEED, 2));
    assert_in(one, 0, "walk");
    assert_ok(vat_set_parameter(stage.crowd, one, GO, 1));
    assert_near(stage_info(one)->fade, 0, 0);
    assert_near(vat_get_graph_info(stage.crowd, one)->parameters[GO], 0, 0);
    assert_string_equal(stage_events_until(1.25), "strike@0.25 finish@0.5 step@0.5 step@1 ");
    assert_near(stage_info(one)->time, 0.75, 0);
}

TEST(a_loop_waits_for_its_exit_which_follows_the_games_calls) {
    vat_instance one = spawn_in(add_usual_graph());
    vat_set_parameter(stage.crowd, one, SPEED, 2);
    vat_set_time(stage.crowd, 2.875);
    vat_set_parameter(stage.crowd, one, SPEED, 0);
    vat_set_paused(stage.crowd, one, true);
    vat_set_time(stage.crowd, 10);
    vat_set_paused(stage.crowd, one, false);
    vat_set_speed(stage.crowd, one, 2);
    vat_set_time(stage.crowd, 10.43);
    assert_in(one, 0, "walk");
    vat_set_time(stage.crowd, 10.5);
    assert_in(one, 0, "rest");
    assert_near(stage_info(one)->time, 0.0625, 0);
}

TEST(each_comparison_holds_on_its_own_side) {
    static const char *const expected[] = {"101", "010", "101", "001", "011", "100", "110"};
    for (vat_comparison is = VAT_IS_SET; is <= VAT_IS_AT_MOST; is++) {
        vat_graph graph = ADD_GRAPH(plain, {"rest", "walk", {{"go"}, {"speed", is, 0}}},
                                    {"walk", "hit", .exit_time = 1});
        for (int i = 0; i < 3; i++) {
            vat_instance one = spawn_in(graph);
            vat_set_parameter(stage.crowd, one, SPEED, (float)(i - 1));
            vat_set_parameter(stage.crowd, one, GO, 1);
            assert_in(one, 0, expected[is][i] == '1' ? "walk" : "rest");
        }
    }
}

TEST(a_bulk_update_is_all_or_nothing) {
    vat_graph graph = add_usual_graph();
    vat_instance both[] = {spawn_in(graph), spawn_in(graph)};
    float values[][2] = {{2, 0}, {2, NAN}};
    const vat_parameter_update_desc update = {SPEED, 2, 2, {both}, {values}};
    assert_int_equal(vat_update_parameters(stage.crowd, &update), VAT_ERROR_ARGUMENT);
    assert_int_equal(vat_set_parameter(stage.crowd, both[0], 2, 1), VAT_ERROR_ARGUMENT);
    assert_in(both[0], 0, "rest");
    values[1][GO] = 1;
    assert_ok(vat_update_parameters(stage.crowd, &update));
    assert_in(both[0], 0, "walk");
    assert_in(both[1], 0, "hit");
    vat_remove(stage.crowd, both[1]);
    assert_int_equal(vat_update_parameters(stage.crowd, &update), VAT_ERROR_STALE);
    assert_int_equal(vat_get_graph_info(stage.crowd, stage_spawn((vat_spawn_desc){0}))->graph.id,
                     0);
}

TEST(compiling_names_what_is_wrong) {
    const vat_state_desc unknown[] = {{"a", "sprint"}, {"b", "fly"}};
    assert_no_graph(ADD_GRAPH(unknown, {"a", "b"}), VAT_ERROR_NOT_FOUND, "\"sprint\", \"fly\"");
    assert_no_graph(ADD_GRAPH(plain, {"walk", "hit"}), VAT_ERROR_ARGUMENT,
                    "reached: \"walk\", \"hit\"");
    assert_no_graph(ADD_GRAPH(plain, {"rest", "swim"}), VAT_ERROR_NOT_FOUND, "state \"swim\"");
    assert_no_graph(ADD_GRAPH(plain, {"rest", "hit", {{"mana"}}}), VAT_ERROR_NOT_FOUND, "\"mana\"");
    assert_no_graph(ADD_GRAPH(plain, {"rest", "walk"}, {"walk", "hit"}, {"hit", "walk"}),
                    VAT_ERROR_ARGUMENT, "loop of: \"walk\", \"hit\"");
    const vat_state_desc masked[] = {{"a", "walk", .mask = "arm"}}, upper[] = {{"a", .layer = 1}};
    assert_no_graph(ADD_GRAPH(masked, {"a", "a", {{"go"}}}), VAT_ERROR_ARGUMENT,
                    "state \"a\": the base");
    assert_no_graph(ADD_GRAPH(upper, {"a", "a", {{"go"}}}), VAT_ERROR_ARGUMENT,
                    "vat_enable_mixing");
    assert_int_equal(stage.log.errors, 7);
}

TEST(loops_cannot_hang) {
    const vat_state_desc stills[] = {{"a", "still"}, {"b", "still"}};
    vat_instance one =
        spawn_in(ADD_GRAPH(stills, {"a", "b", .exit_time = 1}, {"b", "a", .exit_time = 1}));
    assert_ok(vat_set_time(stage.crowd, 1e6));
    assert_in(one, 0, "b");
    assert_int_equal(stage.log.warnings, 1);

    stage.crowd = vat_create_crowd(stage.vat, &(vat_crowd_desc){.max_events = 100});
    one = spawn_in(ADD_GRAPH(plain, {"rest", "walk", .exit_time = 0.001f},
                             {"walk", "hit", .exit_time = 0.001f},
                             {"hit", "rest", .exit_time = 0.001f}));
    vat_set_events(stage.crowd, one, 0);
    assert_int_equal(vat_set_time(stage.crowd, 1e9), VAT_ERROR_LIMIT);
}

TEST(parameters_steer_blends_and_all_layers_see_a_trigger) {
    vat_model *square = stage.model;
    stage.model = vat_create_model(stage.vat, test_arm_asset(ARM_2D), NULL);
    assert_ok(vat_enable_mixing(stage.crowd));
    vat_blend_space space = vat_add_blend_space(
        stage.crowd, &(vat_blend_space_desc){(vat_blend_clip[]){{"rest"}, {"wave", {1}}}, 2});
    const vat_state_desc states[] = {{"move", NULL, space, {"speed"}, .speed = 2, "speed"},
                                     {"calm", .layer = 1},
                                     {"odd", "odd", .layer = 1, true, .mask = "elbow"},
                                     {"off", .layer = 2},
                                     {"on", "flip", .layer = 2}};
    vat_instance one =
        spawn_in(ADD_GRAPH(states, {"calm", "odd", {{"go"}}}, {"off", "on", {{"go"}}},
                           {"odd", "calm", .exit_time = 0.5f, 0.5f}));
    vat_set_time(stage.crowd, 0.25);
    assert_near(vat_get_layer_info(stage.crowd, one, 0)->phase, 0, 0);
    vat_set_parameter(stage.crowd, one, SPEED, 0.25f);
    vat_set_parameter(stage.crowd, one, GO, 1);
    assert_in(one, 1, "odd");
    assert_in(one, 2, "on");
    vat_set_time(stage.crowd, 1);
    assert_near(vat_get_layer_info(stage.crowd, one, 0)->at[0], 0.25, 0);
    assert_near(vat_get_layer_info(stage.crowd, one, 0)->phase, 0.375, 1e-6);
    assert_in(one, 1, "calm");
    assert_near(vat_get_layer_info(stage.crowd, one, 1)->fade, 0.5, 1e-6);

    vat_graph graph = vat_get_graph_info(stage.crowd, one)->graph;
    assert_ok(vat_set_model(stage.crowd, one, square));
    assert_contains(stage.log.text, "cannot play its state \"move\"");
    assert_in(one, 0, "");
    assert_int_equal(vat_set_graph(stage.crowd, one, graph), VAT_ERROR_NOT_FOUND);
}

TEST(a_state_that_found_no_memory_starts_with_the_next_time) {
    stage.model = vat_create_model(stage.vat, test_arm_asset(ARM_2D), NULL);
    assert_ok(vat_enable_mixing(stage.crowd));
    const vat_state_desc states[] = {{"off", .layer = 1}, {"on", "wave", .layer = 1}};
    vat_instance one = spawn_in(ADD_GRAPH(states, {"off", "on", {{"go"}}}));
    stage.heap.fail_at = stage.heap.requests + 1;
    assert_int_equal(vat_set_parameter(stage.crowd, one, GO, 1), VAT_ERROR_MEMORY);
    assert_ok(vat_set_time(stage.crowd, 0.25));
    assert_near(vat_get_layer_info(stage.crowd, one, 1)->time, 0.25, 0);
}

TEST(a_layer_that_the_game_stops_is_left_then_and_no_earlier) {
    stage.model = vat_create_model(stage.vat, test_arm_asset(ARM_2D), NULL);
    assert_ok(vat_enable_mixing(stage.crowd));
    const vat_state_desc states[] = {{"a", "wave", .layer = 1}, {"b", "wave", .layer = 1}};
    vat_graph graph = ADD_GRAPH(states, {"a", "b", .exit_time = 100});
    vat_instance stopped = spawn_in(graph), ending = spawn_in(graph);
    vat_set_time(stage.crowd, 5.25);
    assert_ok(vat_stop_layer(stage.crowd, stopped, 1, 0));
    const vat_layer_desc last = {.play = {ARM_WAVE, .once = true, .time = 0.875}, .stops = true};
    assert_ok(vat_play_layer(stage.crowd, ending, 1, &last));
    vat_set_time(stage.crowd, 5.5);
    assert_in(stopped, 1, "b");
    assert_near(vat_get_layer_info(stage.crowd, stopped, 1)->time, 0.25, 0);
    assert_near(vat_get_layer_info(stage.crowd, ending, 1)->time, 0.125, 0);
}

TEST(a_speed_parameter_leaves_the_games_own_clip_alone) {
    const vat_state_desc states[] = {{"walk", "walk", .speed_parameter = "speed"}};
    vat_instance one = spawn_in(ADD_GRAPH(states, {"walk", "walk", {{"go"}}}));
    vat_set_parameter(stage.crowd, one, SPEED, 2);
    assert_near(stage_info(one)->speed, 2, 0);
    assert_ok(vat_play(stage.crowd, one, &(vat_play_desc){HIT}));
    vat_set_parameter(stage.crowd, one, SPEED, 0);
    assert_near(stage_info(one)->speed, 1, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(exits_fall_at_their_own_times_in_a_long_step),
        STAGE_TEST(a_loop_waits_for_its_exit_which_follows_the_games_calls),
        STAGE_TEST(each_comparison_holds_on_its_own_side),
        STAGE_TEST(a_bulk_update_is_all_or_nothing),
        STAGE_TEST(compiling_names_what_is_wrong),
        STAGE_TEST(loops_cannot_hang),
        STAGE_TEST(parameters_steer_blends_and_all_layers_see_a_trigger),
        STAGE_TEST(a_state_that_found_no_memory_starts_with_the_next_time),
        STAGE_TEST(a_layer_that_the_game_stops_is_left_then_and_no_earlier),
        STAGE_TEST(a_speed_parameter_leaves_the_games_own_clip_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
