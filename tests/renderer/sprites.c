// Sprites that a game makes from its own pixels.
#include "rig.h"

#include <math.h>

// Red and green over blue and half-clear white, with a pixel of junk after each row.
static const uint8_t quarters[] = {255, 0, 0,   255, 0,   255, 0,   255, 9, 9, 9, 9,
                                   0,   0, 255, 255, 255, 255, 255, 128, 9, 9, 9, 9};

static vat_model *sprite_model(vat_sprite_desc desc) {
    desc.allocator = test_allocator(&rig.heap);
    vat_model *model = vat_create_model(rig.vat, vat_create_sprite(&desc, NULL), NULL);
    assert_non_null(model);
    return model;
}

TEST(it_stands_upright_on_its_pivot_with_sharp_edges) {
    vat_model *model = sprite_model((vat_sprite_desc){quarters, 2, 2, .stride = 12, .nearest = true,
                                                      .pivot = {0.5f, 0}, .scale = 10});
    assert_int_equal(vat_find_clip(model, "still"), 0);
    vat_crowd *crowd = rig_crowd((vat_crowd_desc){.cull = true});
    vat_instance it = rig_spawn(crowd, (vat_spawn_desc){model, .position = {50, 30}});
    rig_picture picture = rig_draw(crowd, rig_pixels);
    assert_color(picture.at[49][40], RED);
    assert_color(picture.at[49][59], GREEN);
    assert_color(picture.at[30][40], BLUE);
    assert_color(picture.at[30][59], 0x808080FF);
    assert_near(rig_coverage(&picture) * RIG_SIDE * RIG_SIDE, 400, 0.1);
    assert_true(vat_pick(crowd, 41, 49).id == it.id);
    assert_true(vat_pick(crowd, 39, 49).id == 0);
}

TEST(premultiplied_pixels_are_left_as_they_are) {
    vat_model *model = sprite_model(
        (vat_sprite_desc){(uint8_t[]){100, 0, 0, 128}, 1, 1, .premultiplied = true, .scale = 20});
    vat_crowd *crowd = rig_crowd((vat_crowd_desc){0});
    rig_spawn(crowd, (vat_spawn_desc){model});
    rig_picture picture = rig_draw(crowd, rig_pixels);
    assert_color(picture.at[0][0], 0x640000FF);
    assert_color(picture.at[19][19], 0x640000FF);
}

static vat_model *stripes(void) {
    uint8_t pixels[11][4];
    for (int i = 0; i < 11; i++)
        for (int c = 0; c < 4; c++)
            pixels[i][c] = i % 2 && c < 3 ? 0 : 255;
    return sprite_model((vat_sprite_desc){*pixels, 11, 1});
}

TEST(under_lod_small_ones_stay_sharp_and_share_the_one_draw) {
    vat_model *bar = stripes(), *fox = rig_load("fox");
    const vat_box *box = &vat_get_asset_info(vat_get_asset(fox))->bounds;
    float scale = 20 / (box->max[1] - box->min[1]);
    vat_crowd *crowd = rig_crowd((vat_crowd_desc){.order = VAT_ORDER_Y, .lod = true});
    for (int i = 0; i < 3; i++) {
        float y = 10 + 35 * (float)i;
        rig_spawn(crowd, (vat_spawn_desc){bar, .position = {100, y}});
        rig_settle(crowd, rig_pixels, (vat_draw_desc){0});
        rig_spawn(crowd, (vat_spawn_desc){fox, .position = {40, y + 1}, .scale = {scale, scale}});
    }
    rig_picture picture = rig_settle(crowd, rig_pixels, (vat_draw_desc){0});
    assert_int_equal(spy.draws, 1);
    assert_int_equal(vat_get_crowd_info(crowd)->drawn, 6);
    assert_int_equal(vat_get_crowd_info(crowd)->flipbooks, 3);
    for (int x = 0; x < 11; x++)
        assert_color(picture.at[45][100 + x], x % 2 ? BLACK : WHITE);
}

// Two clips of pictures that take turns in a slot. The first has a moment with none.
static void build_strip(vat_recorder *recorder, void *user) {
    static const uint32_t colors[] = {RED, GREEN, BLUE, WHITE}, indices[] = {0, 1, 3, 3, 1, 2};
    (void)user;
    for (int i = 0; i < 4; i++)
        vat_add_part(recorder, &(vat_part_desc){.name = "picture",
                                                .vertex_count = 4,
                                                .index_count = 6,
                                                .indices = indices,
                                                .uvs = (float[8]){0},
                                                .slot = "sprite",
                                                .page = test_add_plain_page(recorder, colors[i])});
}

static void pose_strip(const test_moment *at) {
    int picture = 2 * at->clip + (at->time >= 0.5);
    if (at->clip > 0 || at->time < 0.75)
        test_record_square(at->recorder, 1 + picture, (float)picture, 0, 8, NULL);
}

static vat_crowd *mix_sprites(void) {
    vat_model *models[] = {rig_model(&(test_character){.build = build_strip,
                                                       .clips = {{"a", 1}, {"b", 1}},
                                                       .pose = pose_strip}),
                           stripes(), rig_square(RED)};
    vat_crowd *crowd = rig_crowd((vat_crowd_desc){.fades = true});
    for (int i = 0; i < 96; i++)
        rig_spawn(crowd, (vat_spawn_desc){models[i == 48 ? 2 : i % 4 == 3],
                                          .play = {.clip = i % 4 == 1, .time = i / 13.0},
                                          .position = {(float)(i % 16) * 7, (float)i}});
    return crowd;
}

TEST(among_other_models_each_costs_one_quad) {
    rig_picture pictures[2][3];
    for (int instancing = 0; instancing < 2; instancing++) {
        rig_use_context((vat_desc){.no_instancing = !instancing});
        vat_crowd *crowd = mix_sprites();
        assert_ok(vat_set_time(crowd, 0.31));
        pictures[instancing][0] = rig_draw(crowd, rig_pixels);
        assert_true(!instancing || vat_get_crowd_info(crowd)->triangles == 240); // five chunks
        pictures[instancing][1] = rig_draw_with(crowd, rig_pixels, (vat_draw_desc){true, 30, 40});
        for (int place = 0; place < 96; place += 12)
            assert_ok(vat_play(crowd, vat_get_instance_at(crowd, place),
                               &(vat_play_desc){place != 48, .fade = 1}));
        assert_ok(vat_set_time(crowd, 0.7));
        pictures[instancing][2] = rig_draw(crowd, rig_pixels);
    }
    for (int i = 0; i < 3; i++)
        assert_same_pictures(&pictures[0][i], &pictures[1][i]);
}

TEST(a_changed_model_is_drawn_at_the_same_place_in_the_order) {
    vat_model *red = rig_square(RED), *green = rig_square(GREEN), *blue = rig_square(BLUE);
    vat_crowd *crowd = rig_crowd((vat_crowd_desc){0});
    vat_instance row[3];
    for (int i = 0; i < 3; i++)
        row[i] = rig_spawn(
            crowd, (vat_spawn_desc){red, .position = {10.0f * (float)i}, .scale = {20, 20}});
    rig_draw(crowd, rig_pixels);
    for (int i = 0; i < 2; i++) {
        assert_ok(vat_set_model(crowd, row[1], i ? blue : green));
        rig_picture picture = rig_draw(crowd, rig_pixels);
        assert_color(picture.at[5][5], RED);
        assert_color(picture.at[5][15], i ? BLUE : GREEN);
        assert_color(picture.at[5][25], RED);
        assert_int_equal(spy.compiles, 0);
    }
    assert_ok(vat_remove_model(crowd, green));
    assert_int_equal(vat_remove_model(crowd, blue), VAT_ERROR_ARGUMENT);
}

TEST(a_bad_desc_gets_its_cause) {
    static const struct {
        vat_sprite_desc desc;
        const char *cause;
    } cases[] = {
        {{NULL, 1, 1}, "needs pixels"},           {{quarters, 0, 1}, "each side"},
        {{quarters, 1, 16369}, "each side"},      {{quarters, 2, 2, .stride = 2}, "stride"},
        {{quarters, 2, 2, .scale = -1}, "scale"}, {{quarters, 2, 2, .pivot = {NAN}}, "pivot"},
    };
    vat_error error;
    assert_null(vat_create_sprite(NULL, NULL));
    for (int i = 0; i < TEST_COUNT(cases); i++) {
        assert_null(vat_create_sprite(&cases[i].desc, &error));
        assert_error(&error, VAT_ERROR_ARGUMENT, cases[i].cause);
    }
}

TEST(each_allocation_may_fail) {
    vat_asset *asset = NULL;
    for (long request = 1; !asset; request++) {
        test_heap heap = {.fail_at = request};
        vat_error error;
        asset = vat_create_sprite(
            &(vat_sprite_desc){quarters, 2, 2, .allocator = test_allocator(&heap)}, &error);
        if (!asset)
            assert_int_equal(error.code, VAT_ERROR_MEMORY);
        vat_free_asset(asset);
        assert_int_equal(heap.live_blocks, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(it_stands_upright_on_its_pivot_with_sharp_edges),
        RIG_TEST(premultiplied_pixels_are_left_as_they_are),
        RIG_TEST(under_lod_small_ones_stay_sharp_and_share_the_one_draw),
        RIG_TEST(among_other_models_each_costs_one_quad),
        RIG_TEST(a_changed_model_is_drawn_at_the_same_place_in_the_order),
        cmocka_unit_test(a_bad_desc_gets_its_cause),
        cmocka_unit_test(each_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
