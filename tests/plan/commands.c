// What the plan asks for, as plain data. The stand-in checks besides that every command could run.
#include "stand_in.h"
#include "support.h"

static vat_context *vat;

// A pixel to each unit of a viewport of 1,000, from its lower left corner.
static const float pixels[16] = {0.002f, [5] = 0.002f, [10] = -0.001f, [12] = -1, -1, 0, 1};

static int set_up(void **state) {
    (void)state;
    vat = vat_create(NULL, NULL);
    return vat ? 0 : -1;
}

static int tear_down(void **state) {
    (void)state;
    vat_destroy(vat);
    return 0;
}

// Clip 1 has a dark tint.
static void pose(const test_moment *at) {
    float corners[8];
    test_square_corners(0, 0, 1, corners);
    vat_record_part(at->recorder,
                    &(vat_part_pose){1, corners, .dark = at->clip ? (float[]){1, 0, 0} : NULL});
}

static vat_model *square(void) {
    return vat_create_model(
        vat, test_bake_asset(&(test_character){.clips = {{"a", 1}, {"b", 1}}, .pose = pose}), NULL);
}

static vat_instance spawn(vat_crowd *crowd, vat_model *model, float x, float size) {
    return vat_spawn(crowd, &(vat_spawn_desc){model, .position = {x}, .scale = {size, size}});
}

static const vat_draw_call *draw(vat_crowd *crowd, vat_draw_desc desc) {
    assert_int_equal(vat_draw_with(crowd, pixels, &desc), VAT_OK);
    assert_int_equal(stand_in.draw_count, 1);
    assert_int_equal(stand_in.counts[VAT_COMPILE], 0);
    return stand_in.draws;
}

static int count_commands(void) {
    int count = 0;
    for (int kind = 0; kind <= VAT_DRAW; kind++)
        count += stand_in.counts[kind];
    return count;
}

TEST(a_still_crowd_is_one_command_with_its_instances_as_attributes) {
    vat_crowd *crowd = vat_create_crowd(vat, NULL);
    vat_model *model = square();
    for (int i = 0; i < 100; i++)
        spawn(crowd, model, (float)i, 10);
    draw(crowd, (vat_draw_desc){0});
    vat_set_time(crowd, 5);
    const vat_draw_call *call = draw(crowd, (vat_draw_desc){0});
    assert_int_equal(count_commands(), 1);
    assert_int_equal(stand_in.staging_bytes, 0);
    assert_int_equal(call->instances, 100);
    assert_false(call->variant & (VAT_SWITCH(LISTED) | VAT_SWITCH(FADE) | VAT_SWITCH(BLEND_MODES)));
    assert_near(call->uniforms.epoch_times[0], 5, 0);
}

TEST(a_rare_effect_is_in_the_variant_only_while_its_clip_plays) {
    vat_crowd *crowd = vat_create_crowd(vat, NULL);
    vat_instance instance = spawn(crowd, square(), 0, 10);
    for (int turn = 0; turn < 4; turn++) {
        vat_play(crowd, instance, &(vat_play_desc){.clip = turn % 2});
        assert_int_equal(!!(draw(crowd, (vat_draw_desc){0})->variant & VAT_SWITCH(DARK)), turn % 2);
    }
}

TEST(the_geometry_follows_what_the_view_shows) {
    vat_crowd *crowd = vat_create_crowd(vat, &(vat_crowd_desc){.lod = true});
    vat_model *model = square();
    vat_instance first = spawn(crowd, model, 0, 100);
    assert_int_equal(draw(crowd, (vat_draw_desc){0})->count, 6);
    for (int i = 0; i < VAT_CHUNK_QUADS + 1; i++)
        spawn(crowd, model, 0, 10);
    const vat_draw_call *call = draw(crowd, (vat_draw_desc){0});
    assert_true(call->variant & VAT_SWITCH(CHUNKS) && call->variant & VAT_SWITCH(FLIPBOOKS));
    assert_int_equal(call->instances, 3); // the mesh's one chunk, and two runs

    call = draw(crowd, (vat_draw_desc){.ranged = true, .first = 5, .count = 10});
    assert_int_equal(call->instances, 1);
    assert_true(call->uniforms.items[0] == 5 && call->uniforms.items[1] == 15);
    assert_int_equal(count_commands(), 1);

    vat_remove(crowd, first);
    call = draw(crowd, (vat_draw_desc){0});
    assert_true(call->variant & VAT_SWITCH(QUADS));
    assert_int_equal(call->instances, VAT_CHUNK_QUADS + 1);
}

TEST(scattered_moves_become_one_draw_of_points) {
    vat_crowd *crowd = vat_create_crowd(vat, &(vat_crowd_desc){.order = VAT_ORDER_KEY});
    vat_model *model = square();
    vat_instance moved[30];
    for (int i = 0; i < 3000; i++)
        moved[i / 100] = spawn(crowd, model, 0, 10);
    draw(crowd, (vat_draw_desc){0});
    vat_update(crowd, &(vat_update_desc){30, {moved}, {(float[60]){1}}});
    draw(crowd, (vat_draw_desc){0});
    assert_int_equal(stand_in.offscreen_count, 1);
    assert_int_equal(stand_in.counts[VAT_COPY] + stand_in.counts[VAT_REFILL], 0);
    assert_in_range(stand_in.staging_bytes, 30 * sizeof(vat_gpu_patch), 31 * sizeof(vat_gpu_patch));
}

TEST(random_calls_give_commands_that_can_run_and_leave_no_object) {
    for (unsigned seed = 0; seed < 16; seed++) {
        test_random random = {seed};
        vat_crowd *crowd = vat_create_crowd(
            vat, &(vat_crowd_desc){
                     .order = seed % 2, .fades = seed & 2, .cull = seed & 4, .lod = seed & 8});
        vat_model *models[] = {square(), square()};
        vat_view *views[] = {NULL, vat_create_view(crowd, &(vat_view_desc){.detail = 0.1f})};
        vat_instance instances[300] = {0};
        for (int frame = 0; frame < 200; frame++) {
            for (int call = test_random_below(&random, 20); call > 0; call--) {
                vat_instance *it = &instances[test_random_below(&random, 1 + frame)];
                float size = (float)test_random_below(&random, 100);
                if (!vat_is_alive(crowd, *it))
                    *it = spawn(crowd, models[frame > 100 && call % 2], 15 * size, size);
                else if (call % 2)
                    vat_play(crowd, *it,
                             &(vat_play_desc){call % 4 / 2, .fade = seed & 2 ? 0.1f : 0});
                else
                    vat_remove(crowd, *it);
            }
            vat_set_time(crowd, frame * 7.3);
            vat_draw_desc desc = {frame % 3 == 0, frame % 10, 50, .view = views[frame % 2]};
            assert_int_equal(vat_draw_with(crowd, pixels, &desc), VAT_OK);
            assert_in_range(stand_in.draw_count, 0, 1);
        }
        vat_destroy_crowd(crowd);
        vat_release_model(models[0]);
        vat_release_model(models[1]);
        assert_int_equal(stand_in_count_objects(), 0);
    }
}

#define PLAN_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        PLAN_TEST(a_still_crowd_is_one_command_with_its_instances_as_attributes),
        PLAN_TEST(a_rare_effect_is_in_the_variant_only_while_its_clip_plays),
        PLAN_TEST(the_geometry_follows_what_the_view_shows),
        PLAN_TEST(scattered_moves_become_one_draw_of_points),
        PLAN_TEST(random_calls_give_commands_that_can_run_and_leave_no_object),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
