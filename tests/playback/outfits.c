// Outfits and group colours without GL: what an instance wears, and what queries make of it.
#include "doll.h"
#include "stage.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define WEAR(crowd, instance, ...)                                 \
    vat_set_outfit(crowd, instance, (const char *[]){__VA_ARGS__}, \
                   TEST_COUNT(((const char *[]){__VA_ARGS__})))

static vat_model *model_of(test_character character) {
    return vat_create_model(stage.vat, test_bake_asset(&character), NULL);
}

static vat_instance spawn_doll(void) {
    vat_destroy_crowd(stage.crowd);
    stage.crowd = vat_create_crowd(stage.vat, &(vat_crowd_desc){.outfits = true, .fades = true});
    return stage_spawn((vat_spawn_desc){.model = model_of(test_doll(VAT_MODE_2D))});
}

// The doll's pieces in another order, and with "cloak" for "cape".
static test_character renamed_doll(void) {
    static const char *const pieces[] = {"helmet", "cap", "cloak", "wind", "boots"};
    test_character doll = test_doll(VAT_MODE_2D);
    doll.desc.piece_names = pieces;
    return doll;
}

static const char *pieces_of(vat_instance instance) {
    static char text[256];
    const vat_instance_info *info = stage_info(instance);
    const char *const *names = vat_get_asset_info(vat_get_asset(info->model))->piece_names;
    size_t used = 0;
    *text = 0;
    for (int i = 0; i < info->piece_count; i++)
        used += (size_t)snprintf(text + used, sizeof text - used, "%s ", names[info->pieces[i]]);
    return text;
}

static const char *parts_of(vat_instance instance) {
    static char text[512];
    vat_pose *pose = vat_sample_instance(stage.crowd, instance);
    size_t used = 0;
    for (int i = 0; i < pose->part_count; i++)
        used += (size_t)snprintf(text + used, sizeof text - used, "%s ", pose->parts[i]->name);
    vat_free_pose(pose);
    return text;
}

static bool is_picked_at(int column) {
    return vat_pick(stage.crowd, (float)column + 0.5f, 0.5f).id != 0;
}

TEST(poses_and_picking_follow_the_outfit) {
    vat_instance doll = spawn_doll();
    assert_string_equal(pieces_of(doll), "cap ");
    assert_string_equal(parts_of(doll), "body cap hair ");
    assert_true(is_picked_at(1) && !is_picked_at(2));
    assert_ok(WEAR(stage.crowd, doll, "helmet", "cap", "cape", "helmet"));
    assert_string_equal(pieces_of(doll), "cap cape helmet ");
    assert_string_equal(parts_of(doll), "body helmet cape ");
    assert_true(!is_picked_at(1) && is_picked_at(2));

    assert_ok(vat_play(stage.crowd, doll, &(vat_play_desc){.clip = 1, .fade = 1}));
    assert_ok(vat_set_time(stage.crowd, 0.75));
    assert_ok(WEAR(stage.crowd, doll, "wind", "cape"));
    assert_string_equal(parts_of(doll), "body blown hair ");
    assert_ok(vat_set_outfit(stage.crowd, doll, NULL, 0));
    assert_string_equal(parts_of(doll), "body hair ");
}

TEST(a_group_keeps_its_colour_when_the_pieces_change) {
    vat_instance doll = spawn_doll();
    assert_ok(vat_set_group_color(stage.crowd, doll, "team", 0.2f, 7, -1));
    assert_ok(WEAR(stage.crowd, doll, "cape"));
    const float expected[] = {1, 1, 1, 0.2f, 1, 0}; // of "skin", and of "team"
    vat_pose *pose = vat_sample_instance(stage.crowd, doll);
    for (int i = 0; i < 6; i++) {
        assert_near(stage_info(doll)->group_colors[i], expected[i], 1e-6);
        assert_near(pose->parts[i / 3]->color[i % 3], expected[i], 1e-6);
    }
    vat_free_pose(pose);
}

TEST(a_refusal_names_its_cause_and_changes_nothing) {
    vat_instance plain = stage_spawn((vat_spawn_desc){0});
    const vat_error *error = vat_last_error(stage.vat);
    assert_int_equal(WEAR(stage.crowd, plain, "cap"), VAT_ERROR_ARGUMENT);
    assert_error(error, VAT_ERROR_ARGUMENT, "needs `outfits`");

    vat_instance doll = spawn_doll();
    assert_int_equal(WEAR(stage.crowd, doll, "cape", "fez"), VAT_ERROR_NOT_FOUND);
    assert_error(error, VAT_ERROR_NOT_FOUND,
                 "no piece \"fez\"; it has cap, helmet, cape, wind, boots");
    assert_int_equal(vat_set_group_color(stage.crowd, doll, "eyes", 0, 0, 0), VAT_ERROR_NOT_FOUND);
    assert_error(error, VAT_ERROR_NOT_FOUND, "no group \"eyes\"; it has skin, team, hair, trim");
    assert_int_equal(WEAR(stage.crowd, doll, "cape", NULL), VAT_ERROR_ARGUMENT);
    assert_int_equal(vat_set_outfit(stage.crowd, doll, NULL, 1), VAT_ERROR_ARGUMENT);
    assert_int_equal(vat_set_outfit(stage.crowd, doll, NULL, -1), VAT_ERROR_ARGUMENT);
    assert_int_equal(vat_set_group_color(stage.crowd, doll, NULL, 0, 0, 0), VAT_ERROR_ARGUMENT);
    assert_int_equal(vat_set_group_color(stage.crowd, doll, "skin", NAN, 0, 0), VAT_ERROR_ARGUMENT);
    assert_int_equal(WEAR(NULL, doll, "cape"), VAT_ERROR_ARGUMENT);
    assert_string_equal(pieces_of(doll), "cap ");
    assert_near(stage_info(doll)->group_colors[0], 1, 0);

    assert_int_equal(WEAR(stage.crowd, stage_spawn((vat_spawn_desc){0}), "cap"),
                     VAT_ERROR_NOT_FOUND);
    assert_error(error, VAT_ERROR_NOT_FOUND, "bake it with --wardrobe");
    assert_ok(vat_remove(stage.crowd, doll));
    assert_int_equal(WEAR(stage.crowd, doll, "cape"), VAT_ERROR_STALE);
}

TEST(a_new_instance_inherits_nothing_from_its_slot) {
    vat_instance doll = spawn_doll();
    vat_model *model = stage_info(doll)->model;
    assert_ok(WEAR(stage.crowd, doll, "cape"));
    assert_ok(vat_set_group_color(stage.crowd, doll, "skin", 0, 0, 0));
    assert_ok(vat_remove(stage.crowd, doll));
    doll = stage_spawn((vat_spawn_desc){.model = model});
    assert_string_equal(pieces_of(doll), "cap ");
    assert_near(stage_info(doll)->group_colors[0], 1, 0);
}

TEST(another_model_keeps_the_outfit_by_name) {
    vat_instance doll = spawn_doll();
    assert_ok(WEAR(stage.crowd, doll, "boots", "cape", "cap"));
    assert_ok(vat_set_group_color(stage.crowd, doll, "skin", 0, 0, 0));
    vat_model *first = stage_info(doll)->model;
    assert_ok(vat_set_model(stage.crowd, doll, model_of(renamed_doll())));
    assert_string_equal(pieces_of(doll), "boots cap ");
    assert_near(stage_info(doll)->group_colors[0], 0, 0);
    assert_ok(WEAR(stage.crowd, doll, "cloak"));
    assert_ok(vat_set_model(stage.crowd, doll, first));
    assert_string_equal(pieces_of(doll), "cap ");
    assert_ok(WEAR(stage.crowd, doll, "boots"));
    assert_ok(vat_set_model(stage.crowd, doll, stage.model));
    assert_string_equal(pieces_of(doll), "");
    assert_ok(vat_remove_model(stage.crowd, first));
}

TEST(a_new_bake_keeps_the_outfit_by_name) {
    vat_instance doll = spawn_doll();
    vat_model *model = stage_info(doll)->model;
    vat_instance caped = stage_spawn((vat_spawn_desc){.model = model});
    assert_ok(WEAR(stage.crowd, doll, "cap", "cape", "boots"));
    assert_ok(WEAR(stage.crowd, caped, "cape"));
    assert_ok(vat_set_group_color(stage.crowd, caped, "skin", 0, 0, 0));
    test_character renamed = renamed_doll();
    int gone;
    assert_ok(vat_replace_model(model, test_bake_asset(&renamed), &gone));
    assert_int_equal(gone, 1);
    assert_contains(stage.log.text, "no piece \"cape\"");
    assert_string_equal(pieces_of(doll), "cap boots ");
    assert_string_equal(pieces_of(caped), "helmet ");
    assert_near(stage_info(caped)->group_colors[0], 0, 0);
    assert_ok(vat_replace_model(model, test_bake_asset(&stage_character), NULL));
    assert_string_equal(pieces_of(doll), "");
}

TEST(changing_colours_for_ever_allocates_nothing) {
    vat_instance doll = spawn_doll();
    long requests = 0;
    for (int i = 0; i < 1000; i++) {
        requests = i == 10 ? stage.heap.requests : requests;
        assert_ok(WEAR(stage.crowd, doll, i % 2 ? "cape" : "helmet", i % 3 ? "wind" : "boots"));
        assert_ok(vat_set_group_color(stage.crowd, doll, "team", (float)i / 1000, 0, 0));
    }
    assert_int_equal(stage.heap.requests, requests);
}

TEST(a_lack_of_memory_changes_nothing) {
    for (long skipped = 0;; skipped++) {
        vat_instance doll = spawn_doll();
        stage.heap.fail_at = stage.heap.requests + skipped + 1;
        vat_result result = WEAR(stage.crowd, doll, "cape");
        stage.heap.fail_at = 0;
        assert_string_equal(pieces_of(doll), result ? "cap " : "cape ");
        if (result == VAT_OK) {
            assert_true(skipped > 0);
            return;
        }
        assert_int_equal(result, VAT_ERROR_MEMORY);
        assert_ok(WEAR(stage.crowd, doll, "boots"));
        assert_string_equal(pieces_of(doll), "boots ");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(poses_and_picking_follow_the_outfit),
        STAGE_TEST(a_group_keeps_its_colour_when_the_pieces_change),
        STAGE_TEST(a_refusal_names_its_cause_and_changes_nothing),
        STAGE_TEST(a_new_instance_inherits_nothing_from_its_slot),
        STAGE_TEST(another_model_keeps_the_outfit_by_name),
        STAGE_TEST(a_new_bake_keeps_the_outfit_by_name),
        STAGE_TEST(changing_colours_for_ever_allocates_nothing),
        STAGE_TEST(a_lack_of_memory_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
