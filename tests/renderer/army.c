// The pixels of 3D crowds with levels of detail, and of what blends in them.
#include "rig.h"
#include "tiles.h"

#include <vat/vat_mix.h>

#include <math.h>

static vat_model *model_of(test_tiles tiles) {
    return vat_create_model(rig.vat, test_tiles_asset(tiles), NULL);
}

static vat_crowd *evenly_lit(vat_crowd_desc desc) {
    vat_crowd *crowd = rig_crowd(desc);
    assert_ok(vat_set_light(crowd, &(vat_light){{0, 0, 1}, .ambient = {1, 1, 1}}));
    return crowd;
}

static vat_instance spawn(vat_crowd *crowd, vat_model *model, float x, float z, float side) {
    return rig_spawn(crowd,
                     (vat_spawn_desc){model, .position = {x, 0, z}, .scale = {side, fabsf(side)}});
}

// Level 1 starts under 100 pixels, and level 2 under 25.
TEST(each_level_shows_its_own_triangles_and_the_shading_knows_which) {
    static const char shading[] =
        "vec4 vat_shade(vat_fragment f) { return vec4(f.color.rg, float(f.level) / 2.0, 1.0); }";
    for (int i = 0; i < 3; i++) {
        if (i == 2)
            rig_use_context((vat_desc){.no_instancing = true});
        vat_crowd *crowd =
            evenly_lit((vat_crowd_desc){.lod = true, .shading = shading, .opaque_shading = true});
        vat_model *model = model_of((test_tiles){{{WHITE}}, true, .has_bones = i == 1});
        spawn(crowd, model, 0, 1, 20);
        spawn(crowd, model, 70, 1, -40);
        spawn(crowd, model, 0, 0, 110);
        rig_picture picture = rig_draw(crowd, rig_pixels);
        assert_color(picture.at[5][15], WHITE);
        assert_color(picture.at[15][5], 0xFFFF00FF);
        assert_color(picture.at[30][50], 0x00FF80FF);
        assert_int_equal(spy.draws, 3);
    }
}

TEST(translucent_parts_of_different_models_blend_in_the_crowds_order) {
    vat_crowd *crowd = evenly_lit((vat_crowd_desc){.order = VAT_ORDER_KEY});
    vat_model *red = model_of((test_tiles){{{0xFF000080, .translucent = true}}});
    vat_model *blue = model_of((test_tiles){{{0x0000FF80, .translucent = true}}});
    for (int i = 2; i >= 0; i--)
        assert_ok(
            vat_set_sort_key(crowd, spawn(crowd, i == 1 ? blue : red, 0, (float)i, 20), (float)i));
    assert_color(rig_draw(crowd, rig_pixels).at[10][10], 0xA00040FF);
    vat_draw_desc last_two = {.ranged = true, .first = 1, .count = 2};
    assert_color(rig_draw_with(crowd, rig_pixels, last_two).at[10][10], 0x800040FF);
}

TEST(an_instance_at_alpha_0_hides_nothing) {
    vat_crowd *crowd = evenly_lit((vat_crowd_desc){0});
    vat_model *model = model_of((test_tiles){{{RED}}});
    assert_ok(vat_set_tint(crowd, spawn(crowd, model, 0, 5, 20), 1, 1, 1, 0));
    spawn(crowd, model, 0, 0, 20);
    assert_color(rig_draw(crowd, rig_pixels).at[10][10], RED);
}

TEST(a_cutoff_and_a_back_face_are_dropped_beside_parts_that_keep_theirs) {
    static const float from_behind[16] = {
        -2.0f / RIG_SIDE, [5] = 2.0f / RIG_SIDE, [10] = 2.0f / RIG_SIDE, [12] = 1, -1, 0, 1};
    test_tiles tiles = {{{RED},
                         {GREEN, .double_sided = true},
                         {0x0000FF40, .cutoff = 0.5f},
                         {0xFFFFFFC0, .cutoff = 0.5f}}};
    vat_crowd *crowd = evenly_lit((vat_crowd_desc){0});
    spawn(crowd, model_of(tiles), 0, 0, 20);
    rig_picture front = rig_draw(crowd, rig_pixels), back = rig_draw(crowd, from_behind);
    static const uint32_t colors[] = {RED, GREEN, BLACK, WHITE};
    for (int i = 0; i < 4; i++) {
        assert_color(front.at[10][10 + 20 * i], colors[i]);
        assert_color(back.at[10][RIG_SIDE - 10 - 20 * i], i == 1 ? GREEN : BLACK);
    }
}

TEST(large_meshes_go_near_to_far_until_a_range_is_drawn) {
    spy.captures = true;
    vat_crowd *crowd = rig_crowd((vat_crowd_desc){.cull = true});
    vat_model *golem = rig_load("golem");
    for (int i = 0; i < 3; i++)
        rig_spawn(crowd,
                  (vat_spawn_desc){
                      golem, .position = {20 + 40 * (float)i, 9, i == 1 ? 30.0f : 10 * (float)i},
                      .scale = {9, 9, 9}});
    rig_draw(crowd, rig_pixels);
    assert_true(fabsf(spy.corners[0].position[0]) < 0.3f);
    assert_true(spy.corners[spy.corner_count - 1].position[0] < -0.4f);
    rig_draw_with(crowd, rig_pixels, (vat_draw_desc){.ranged = true, .count = 1});
    assert_true(spy.corners[0].position[0] < -0.4f);
    assert_int_equal(vat_get_crowd_info(crowd)->drawn, 1);
}

TEST(an_attachment_follows_the_pose_of_the_level_that_a_view_forces) {
    vat_crowd *crowd = rig_crowd((vat_crowd_desc){.lod = true, .fades = true, .attachments = true});
    assert_ok(vat_enable_mixing(crowd));
    vat_model *golem = rig_load("golem");
    vat_instance bearer =
        rig_spawn(crowd, (vat_spawn_desc){golem, .position = {64, 9}, .scale = {40, 40, 40}});
    vat_instance held = rig_spawn(crowd, (vat_spawn_desc){golem, .scale = {0.3f, 0.3f, 0.3f}});
    assert_ok(vat_attach(crowd, held, &(vat_attach_desc){bearer, "hand"}));
    vat_draw_desc coarsest = {.view = vat_create_view(crowd, &(vat_view_desc){.finest_level = 15})};
    rig_picture base = rig_draw_with(crowd, rig_pixels, coarsest);
    vat_play_desc attack = {vat_find_clip(golem, "attack"), .time = 0.4};
    assert_ok(vat_play_layer(crowd, bearer, 1, &(vat_layer_desc){.play = attack}));
    rig_picture layered = rig_draw_with(crowd, rig_pixels, coarsest);
    assert_same_pictures(&base, &layered);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(each_level_shows_its_own_triangles_and_the_shading_knows_which),
        RIG_TEST(translucent_parts_of_different_models_blend_in_the_crowds_order),
        RIG_TEST(an_instance_at_alpha_0_hides_nothing),
        RIG_TEST(a_cutoff_and_a_back_face_are_dropped_beside_parts_that_keep_theirs),
        RIG_TEST(large_meshes_go_near_to_far_until_a_range_is_drawn),
        RIG_TEST(an_attachment_follows_the_pose_of_the_level_that_a_view_forces),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
