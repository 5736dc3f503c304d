// Layers over the base.
#include "arm_scene.h"

#include <math.h>

#define QUARTER 1.5707963

static void play(scene *s, int layer, vat_layer_desc desc) {
    assert_ok(vat_play_layer(s->crowd, s->arm, layer, &desc));
}

// Of the bone's x axis, in the model's XY plane.
static double angle_of(scene *s, const char *bone) {
    float m[16];
    socket_of(s, bone, m);
    return atan2f(m[1], m[0]);
}

// -1 if the part does not show.
static float color_of(scene *s, const char *name, int channel) {
    vat_pose *pose = vat_sample_instance(s->crowd, s->arm);
    const vat_part_info *part = test_find_part(pose, name);
    float value = part ? part->color[channel] : -1;
    vat_free_pose(pose);
    return value;
}

TEST(a_layer_replaces_what_it_keys_by_its_weight) {
    for (int kind = 0; kind < ARM_KINDS; kind++) {
        scene s;
        float hand[16];
        open_mixing_scene(&s, kind, ARM_WAVE);
        play(&s, 1, (vat_layer_desc){.play.clip = ARM_BENT});
        advance(&s, 0.25);
        socket_of(&s, "hand", hand);
        assert_near(hand[12], 4 - 20, TOLERANCE); // the root still sways
        assert_near(hand[13], 20, TOLERANCE);
        assert_near(hand[0], -1.5, 0.02); // and the hand still stretches
        assert_on_bone(&s, "sword", 0, "hand", 24, -1);
        assert_true(color_of(&s, "open", 3) < 0);
        assert_near(color_of(&s, "lower", 1), 0.2, 0.01);
        if (kind != ARM_BONE_3D)
            assert_on_bone(&s, "sleeve", 0, "elbow", 6, -3 + ARM_BULGE);
        assert_ok(vat_play(s.crowd, s.arm, &(vat_play_desc){ARM_REST}));
        assert_ok(vat_set_layer_weight(s.crowd, s.arm, 1, 0.25f));
        assert_near(angle_of(&s, "elbow"), QUARTER / 2, 0.01);
        assert_true(color_of(&s, "fist", 3) < 0 && color_of(&s, "open", 3) == 1);
        assert_near(color_of(&s, "sword", 3), 0.5, 0.01);
        close_scene(&s);
    }
}

TEST(a_mask_takes_a_whole_subtree_or_what_is_keyed_in_it) {
    for (int i = 0; i < 2 * ARM_KINDS; i++) {
        scene s;
        open_mixing_scene(&s, i / 2, ARM_BENT);
        play(&s, 1, (vat_layer_desc){.play.clip = ARM_REST, .mask = "elbow", .only_keyed = i % 2});
        assert_near(angle_of(&s, "shoulder"), QUARTER, 0.01);
        assert_near(fabs(angle_of(&s, "elbow")), i % 2 ? 2 * QUARTER : QUARTER, 0.01);
        play(&s, 2, (vat_layer_desc){.play.clip = ARM_WAVE, .mask = "hand"});
        assert_near(color_of(&s, "lower", 1), 1, 0.01); // it is keyed, but outside the mask
        play(&s, 2, (vat_layer_desc){.play.clip = ARM_WAVE, .mask = "elbow"});
        assert_near(color_of(&s, "lower", 1), 0.2, 0.01);
        close_scene(&s);
    }
}

TEST(an_additive_layer_adds_the_difference_from_its_reference) {
    for (int kind = 0; kind < ARM_KINDS; kind++) {
        scene s;
        open_mixing_scene(&s, kind, ARM_REST);
        play(&s, 1, (vat_layer_desc){.play.clip = ARM_BENT, .additive = true});
        assert_near(angle_of(&s, "elbow"), 0, 0.01);
        for (int layer = 1; layer < VAT_MAX_LAYERS; layer++) {
            play(&s, layer,
                 (vat_layer_desc){.play.clip = ARM_BENT, .additive = true, .reference = "rest"});
            assert_ok(vat_set_layer_weight(s.crowd, s.arm, layer, 0.2f));
            assert_near(angle_of(&s, "elbow"), 0.4 * QUARTER * layer, 0.01);
        }
        close_scene(&s);
    }
}

TEST(a_layer_fades_in_reports_its_end_and_stops_by_itself) {
    scene s;
    open_mixing_scene(&s, ARM_2D, ARM_REST);
    play(&s, 2,
         (vat_layer_desc){
             {ARM_WAVE, .once = true, .speed = 2, .fade = 0.2f}, .stops = true, .stop_fade = 0.4f});
    assert_ok(vat_set_events(s.crowd, s.arm, VAT_EVENT_FINISH));
    advance(&s, 0.05);
    assert_near(vat_get_layer_info(s.crowd, s.arm, 2)->fade, 0.25, 1e-6);
    assert_near(color_of(&s, "lower", 1), 0.8, 0.01);
    advance(&s, 0.55);
    const vat_event_info *event = vat_get_event(s.crowd, 0);
    assert_true(event && event->layer == 2 && event->clip == ARM_WAVE && event->time == 0.5);
    assert_null(vat_get_event(s.crowd, 1));
    assert_int_equal(vat_get_layer_info(s.crowd, s.arm, 2)->clip, -1);
    assert_near(angle_of(&s, "shoulder"), -0.75, 0.01);
    for (int frame = 0; frame < 31; frame++) {
        assert_ok(vat_stop_layer(s.crowd, s.arm, 2, 0.4f));
        advance(&s, 0.01);
    }
    assert_near(vat_get_layer_info(s.crowd, s.arm, 2)->fade, 0, 0);
    assert_same_pose(vat_sample_instance(s.crowd, s.arm),
                     vat_sample_pose(vat_get_asset(s.model), ARM_REST, 0, 0, NULL), 0);
    close_scene(&s);
}

TEST(rapid_fire_moves_nothing_at_once_and_allocates_nothing) {
    scene s;
    long requests = 0;
    open_mixing_scene(&s, ARM_2D, ARM_REST);
    for (int shot = 0; shot < 100; shot++) {
        double before = angle_of(&s, "elbow");
        play(&s, 1,
             (vat_layer_desc){{shot % 2 ? ARM_BENT : ARM_WAVE, .fade = 0.1f},
                              .mask = shot % 3 ? NULL : "elbow"});
        assert_near(angle_of(&s, "elbow"), before, 0.01);
        advance(&s, 0.07);
        requests = shot == 0 ? s.heap.requests : requests;
    }
    assert_int_equal(s.heap.requests, requests);
    close_scene(&s);
}

TEST(picking_and_hit_boxes_follow_the_layers) {
    scene s;
    const char *name;
    open_mixing_scene(&s, ARM_2D, ARM_REST);
    play(&s, 1, (vat_layer_desc){.play.clip = ARM_BENT});
    assert_true(vat_pick(s.crowd, -10, 20).id == s.arm.id && !vat_pick(s.crowd, 30, 0).id);
    assert_true(vat_pick_hit_box(s.crowd, -20, 20, &name).id == s.arm.id);
    assert_string_equal(name, "mask");
    close_scene(&s);
}

TEST(another_model_keeps_the_layers_and_goals_unless_it_has_no_skeleton) {
    scene s;
    open_mixing_scene(&s, ARM_2D, ARM_REST);
    play(&s, 1, (vat_layer_desc){.play.clip = ARM_BENT, .mask = "elbow"});
    assert_ok(vat_set_goal(s.crowd, s.arm, 0, &(vat_goal_desc){.bone = 1, .target = {0, -9}}));
    assert_ok(vat_set_bones(s.crowd, s.arm,
                            &(vat_bones_desc){1, NULL, (float[16]){1, [5] = 1, [13] = 3}}));
    vat_pose *before = vat_sample_instance(s.crowd, s.arm);
    assert_ok(
        vat_set_model(s.crowd, s.arm, vat_load_model(s.vat, test_arm_folder(ARM_BONES_2D), NULL)));
    assert_same_pose(before, vat_sample_instance(s.crowd, s.arm), 2 * TOLERANCE);
    assert_ok(vat_set_model(
        s.crowd, s.arm,
        vat_create_model(s.vat, vat_create_sprite(&(vat_sprite_desc){(uint8_t[4]){0}, 1, 1}, NULL),
                         NULL)));
    vat_free_pose(vat_sample_instance(s.crowd, s.arm));
    assert_int_equal(vat_play_layer(s.crowd, s.arm, 1, NULL), VAT_ERROR_UNSUPPORTED);
    assert_contains(s.log.last.message, "no skeleton");
    close_scene(&s);
}

TEST(bad_layers_are_refused_by_their_cause) {
    static const struct {
        int layer;
        vat_layer_desc desc;
        const char *cause;
    } cases[] = {{4, {{0}}, "from 0 to 3"},
                 {0, {.mask = "elbow"}, "the base"},
                 {1, {.mask = "tail"}, "no bone \"tail\""},
                 {1, {.additive = true, .reference = "fly"}, "no clip \"fly\""},
                 {1, {.stops = true}, "`play.once`"},
                 {1, {.stop_fade = NAN}, "a fade lasts"},
                 {1, {.play.clip = 9}, "no clip 9"}};
    scene s;
    open_mixing_scene(&s, ARM_2D, ARM_REST);
    for (int i = 0; i < TEST_COUNT(cases); i++) {
        assert_true(vat_play_layer(s.crowd, s.arm, cases[i].layer, &cases[i].desc) != VAT_OK);
        assert_contains(s.log.last.message, cases[i].cause);
    }
    assert_int_equal(vat_set_layer_weight(s.crowd, s.arm, 1, 1.5f), VAT_ERROR_ARGUMENT);
    assert_int_equal(vat_set_layer_speed(s.crowd, s.arm, 1, 2), VAT_ERROR_ARGUMENT);
    assert_int_equal(vat_stop_layer(s.crowd, s.arm, 0, 0), VAT_ERROR_ARGUMENT);
    const vat_layer_desc desc = {.play.clip = ARM_BENT};
    for (vat_result result = VAT_ERROR_MEMORY; result;) {
        assert_int_equal(result, VAT_ERROR_MEMORY);
        assert_near(angle_of(&s, "shoulder"), 0, 1e-3);
        static long allowed;
        s.heap.fail_at = s.heap.requests + 1 + allowed++ % 3;
        result = vat_play_layer(s.crowd, s.arm, 1, &desc);
    }
    close_scene(&s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_layer_replaces_what_it_keys_by_its_weight),
        cmocka_unit_test(a_mask_takes_a_whole_subtree_or_what_is_keyed_in_it),
        cmocka_unit_test(an_additive_layer_adds_the_difference_from_its_reference),
        cmocka_unit_test(a_layer_fades_in_reports_its_end_and_stops_by_itself),
        cmocka_unit_test(rapid_fire_moves_nothing_at_once_and_allocates_nothing),
        cmocka_unit_test(picking_and_hit_boxes_follow_the_layers),
        cmocka_unit_test(another_model_keeps_the_layers_and_goals_unless_it_has_no_skeleton),
        cmocka_unit_test(bad_layers_are_refused_by_their_cause),
    };
    return cmocka_run_group_tests(tests, test_bake_arms, NULL);
}
