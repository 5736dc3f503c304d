#include "arm.h"
#include "stage.h"

#include <math.h>

enum {
    SQUARE = 1,
    CLIPPER,
    BODY,
    BLADE
};

static void build(vat_recorder *recorder, void *user) {
    (void)user;
    test_add_square(recorder, NULL);
    vat_add_mask(recorder, &(vat_mask_desc){"clipper", 3});
    vat_add_mask(recorder, &(vat_mask_desc){"body", 6, .hit_box = true});
    vat_add_mask(recorder, &(vat_mask_desc){"blade", 3, .hit_box = true});
}

// The body is an L. The blade is out in the second half, and flies far past what is drawn.
static void pose(const test_moment *at) {
    float x = (float)(100 * at->time);
    test_record_square(at->recorder, SQUARE, 0, 0, 10, NULL);
    vat_record_mask(at->recorder, CLIPPER, (float[]){-50, -50, 50, -50, 0, 50});
    vat_record_mask(at->recorder, BODY, (float[]){0, 0, 10, 0, 10, 4, 4, 4, 4, 10, 0, 10});
    if (at->time >= 0.5)
        vat_record_mask(at->recorder, BLADE, (float[]){x, 0, x + 8, 0, x, 8});
}

static vat_model *fighter(void) {
    return vat_create_model(stage.vat,
                            test_bake_asset(&(test_character){.build = build, .pose = pose}), NULL);
}

TEST(polygons_are_in_the_world_and_come_and_go_with_the_clip) {
    vat_model *model = fighter();
    vat_instance it = stage_spawn((vat_spawn_desc){model, .position = {5, 7}, .scale = {-2, 3}});
    assert_int_equal(vat_get_asset_info(vat_get_asset(model))->hit_box_count, 2);
    assert_string_equal(vat_get_asset_info(vat_get_asset(model))->hit_box_names[1], "blade");
    assert_string_equal(vat_get_hit_box(stage.crowd, it, 0)->name, "body");
    assert_null(vat_get_hit_box(stage.crowd, it, 1));
    assert_null(vat_get_hit_box(stage.crowd, it, -1));
    assert_ok(vat_set_time(stage.crowd, 0.7));
    const vat_hit_box_info *blade = vat_get_hit_box(stage.crowd, it, 1);
    const float expected[] = {-135, 7, -151, 7, -135, 31};
    assert_string_equal(blade->name, "blade");
    assert_int_equal(blade->vertex_count, 3);
    for (int i = 0; i < 6; i++)
        assert_near(blade->points[i], expected[i], 0.02);
    assert_near(stage_info(it)->bounds.min[0], -15, 0.02);
    assert_int_equal(stage.log.errors, 0);
    assert_ok(vat_remove(stage.crowd, it));
    assert_null(vat_get_hit_box(stage.crowd, it, 0));
    assert_int_equal(vat_last_error(stage.vat)->code, VAT_ERROR_STALE);
}

TEST(picking_takes_the_topmost_by_its_polygons_alone) {
    vat_model *model = fighter();
    vat_instance low = stage_spawn((vat_spawn_desc){model});
    vat_instance high = stage_spawn((vat_spawn_desc){model, .position = {2}});
    stage_spawn((vat_spawn_desc){0});
    const char *name = NULL;
    assert_true(vat_pick_hit_box(stage.crowd, 3, 2, &name).id == high.id);
    assert_string_equal(name, "body");
    assert_true(vat_pick_hit_box(stage.crowd, 1, 2, NULL).id == low.id);
    assert_true(vat_pick_hit_box(stage.crowd, 8, 8, NULL).id == 0);
    assert_true(vat_pick_hit_box(stage.crowd, 73, 1, NULL).id == 0);
    assert_ok(vat_set_time(stage.crowd, 0.7));
    assert_ok(vat_set_hidden(stage.crowd, high, true));
    assert_true(vat_pick_hit_box(stage.crowd, 73, 1, &name).id == low.id);
    assert_string_equal(name, "blade");
    assert_true(vat_pick_hit_box(stage.crowd, NAN, 1, NULL).id == 0);
    assert_int_equal(vat_last_error(stage.vat)->code, VAT_ERROR_ARGUMENT);
}

static void build_armoury(vat_recorder *recorder, void *user) {
    (void)user;
    test_add_square(recorder, NULL);
    vat_add_mask(recorder, &(vat_mask_desc){"clipper", 3});
    vat_add_mask(recorder, &(vat_mask_desc){"body", 6, .hit_box = true});
    vat_add_mask(recorder, &(vat_mask_desc){"blade", 3, .hit_box = true, .piece = 1});
}

TEST(the_hit_box_of_a_piece_is_there_only_while_that_is_worn) {
    static const char *const sword[] = {"sword"};
    test_character character = {
        .desc = {.piece_names = sword, .piece_count = 1}, .build = build_armoury, .pose = pose};
    vat_crowd *crowd = vat_create_crowd(stage.vat, &(vat_crowd_desc){.outfits = true});
    vat_instance it = vat_spawn(
        crowd, &(vat_spawn_desc){vat_create_model(stage.vat, test_bake_asset(&character), NULL),
                                 .play.time = 0.7});
    assert_null(vat_get_hit_box(crowd, it, 1));
    assert_true(vat_pick_hit_box(crowd, 73, 1, NULL).id == 0);
    assert_ok(vat_set_outfit(crowd, it, sword, 1));
    assert_string_equal(vat_get_hit_box(crowd, it, 1)->name, "blade");
    assert_true(vat_pick_hit_box(crowd, 73, 1, NULL).id == it.id);
}

// The arm's box has a corner on the elbow.
TEST(in_a_fade_they_move_with_the_mixed_pose) {
    vat_instance arm =
        stage_spawn((vat_spawn_desc){vat_create_model(stage.vat, test_arm_asset(ARM_2D), NULL)});
    assert_ok(vat_play(stage.crowd, arm, &(vat_play_desc){.clip = ARM_BENT, .fade = 1}));
    for (int i = 6; i <= 10; i++) {
        assert_ok(vat_set_time(stage.crowd, i / 10.0));
        double angle = 1.5707963 * stage_info(arm)->fade;
        const float *corner = vat_get_hit_box(stage.crowd, arm, 0)->points + 4;
        assert_near(corner[0], 20 * cos(angle), 0.05);
        assert_near(corner[1], 20 * sin(angle), 0.05);
        float x = corner[0] + 9 * (float)cos(2 * angle), y = corner[1] + 9 * (float)sin(2 * angle);
        assert_true(vat_pick_hit_box(stage.crowd, x, y, NULL).id == arm.id);
    }
}

TEST(those_of_an_attachment_go_with_its_parent) {
    stage.crowd = vat_create_crowd(stage.vat, &(vat_crowd_desc){.attachments = true});
    vat_instance parent = stage_spawn((vat_spawn_desc){.position = {0, 50}, .scale = {-1, 1}});
    vat_instance held = stage_spawn((vat_spawn_desc){fighter()});
    assert_ok(vat_attach(stage.crowd, held, &(vat_attach_desc){parent, "hand"}));
    assert_ok(vat_set_time(stage.crowd, 0.3));
    assert_near(vat_get_hit_box(stage.crowd, held, 0)->points[2], -40, 0.05);
    assert_true(vat_pick_hit_box(stage.crowd, -38, 52, NULL).id == held.id);
    assert_true(vat_pick_hit_box(stage.crowd, 2, 2, NULL).id == 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(polygons_are_in_the_world_and_come_and_go_with_the_clip),
        STAGE_TEST(picking_takes_the_topmost_by_its_polygons_alone),
        STAGE_TEST(the_hit_box_of_a_piece_is_there_only_while_that_is_worn),
        STAGE_TEST(in_a_fade_they_move_with_the_mixed_pose),
        STAGE_TEST(those_of_an_attachment_go_with_its_parent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
