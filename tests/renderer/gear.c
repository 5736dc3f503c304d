// 3D outfits in crowds that are large enough to be drawn piece by piece, and with levels of detail.
// The judge is the same crowd without instancing, which is always drawn whole.
#include "doll.h"
#include "rig.h"

enum {
    DOLLS = 2048,
    GOLEMS = 1024,
};

static const char *const weapons[] = {"weapons/club", "weapons/hammer"};
static const char *const shields[] = {"shields/round", "shields/square"};

// One doll in nine wears the boots, which have most of the triangles.
static vat_crowd *gather_dolls(void) {
    static const char *const pieces[] = {"boots", "helmet", "cape", "wind", "cap"};
    test_character character = test_doll(VAT_MODE_VERTEX_3D);
    vat_model *model = rig_model(&character);
    vat_crowd *crowd = rig_crowd((vat_crowd_desc){.outfits = true});
    for (int i = 0; i < DOLLS; i++) {
        int row = i / 16, first = i % 9 == 0 ? 0 : 1 + i % 3;
        vat_instance doll = rig_spawn(
            crowd,
            (vat_spawn_desc){model, .position = {(float)(i % 16 * DOLL_COLUMNS), (float)row}});
        assert_ok(vat_set_outfit(crowd, doll, pieces + first, 1 + i % 2));
        assert_ok(vat_set_group_color(crowd, doll, "trim", (float)(i % 2), 1, 0));
    }
    return crowd;
}

TEST(rare_pieces_are_drawn_for_their_wearers_alone) {
    rig_use_context((vat_desc){.no_instancing = true});
    vat_crowd *crowd = gather_dolls();
    rig_picture whole = rig_draw(crowd, rig_pixels);
    uint64_t all = vat_get_crowd_info(crowd)->triangles;

    rig_use_context((vat_desc){0});
    crowd = gather_dolls();
    rig_picture apart = rig_draw(crowd, rig_pixels);
    assert_same_pictures(&apart, &whole);
    assert_int_equal(vat_get_crowd_info(crowd)->drawn, DOLLS);
    assert_in_range(spy.draws, 2, DOLL_COLUMNS + DOLL_BOOTS);
    assert_true(vat_get_crowd_info(crowd)->triangles < all / 4);

    rig_draw_with(crowd, rig_pixels, (vat_draw_desc){.ranged = true, .count = 777});
    assert_int_equal(vat_get_crowd_info(crowd)->drawn, 777);
    assert_ok(vat_draw_with(crowd, rig_pixels, &(vat_draw_desc){true, 777, DOLLS}));
    apart = rig_look();
    assert_same_pictures(&apart, &whole);

    assert_ok(vat_set_tint(crowd, vat_get_instance_at(crowd, 0), 1, 1, 1, 0.5f));
    rig_draw(crowd, rig_pixels);
    assert_int_equal(spy.draws, 1);
}

static vat_crowd *gather_golems(bool armed) {
    vat_model *model = rig_load("golem");
    vat_crowd *crowd =
        rig_crowd((vat_crowd_desc){.outfits = true, .lod = true, .fades = true, .lod_error = 0.1f});
    for (int i = 0; i < GOLEMS; i++) {
        int row = i / 32;
        float scale = i % 64 == 9 ? 12 : 2;
        vat_instance golem = rig_spawn(
            crowd,
            (vat_spawn_desc){model,
                             .position = {(float)(i % 32 * 4), (float)(row * 4), (float)i / GOLEMS},
                             .scale = {scale, scale, 0.01f}});
        assert_ok(vat_set_outfit(crowd, golem,
                                 (const char *[]){weapons[i / 3 % 2], shields[i / 64 % 2]},
                                 armed && i % 8 == 1 ? 2 : 0));
        assert_ok(vat_set_group_color(crowd, golem, "team", 1, 0, (float)(i % 3) / 2));
        assert_ok(vat_play(crowd, golem, &(vat_play_desc){.clip = i % 3, .fade = i % 5 ? 0 : 1}));
    }
    assert_ok(vat_set_time(crowd, 0.4));
    return crowd;
}

TEST(levels_and_fades_keep_the_gear_of_each_instance) {
    rig_use_context((vat_desc){.no_instancing = true});
    vat_crowd *crowd = gather_golems(true);
    rig_picture whole = rig_draw(crowd, rig_pixels);
    uint64_t all = vat_get_crowd_info(crowd)->triangles;

    rig_use_context((vat_desc){0});
    crowd = gather_golems(true);
    rig_picture apart = rig_draw(crowd, rig_pixels);
    assert_true(rig_difference(&apart, &whole) < 0.02);
    assert_true(vat_get_crowd_info(crowd)->triangles < all);
    rig_picture bare = rig_draw(gather_golems(false), rig_pixels);
    assert_true(rig_difference(&apart, &bare) > 0.5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(rare_pieces_are_drawn_for_their_wearers_alone),
        RIG_TEST(levels_and_fades_keep_the_gear_of_each_instance),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
