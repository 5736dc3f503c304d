// Pieces and groups from the recorder to a pose, and files in which they are illegal.
#include "bundle.h"
#include "doll.h"
#include "exercise.h"

#include <stdio.h>
#include <string.h>

static test_path folder;

static int bake_doll(void **state) {
    (void)state;
    test_character doll = test_doll(VAT_MODE_2D);
    folder = test_folder();
    test_bake(&doll, folder.text);
    return 0;
}

static void assert_parts(vat_pose *pose, const char *expected) {
    char names[256] = "";
    for (int i = 0; pose && i < pose->part_count; i++)
        snprintf(names + strlen(names), sizeof names - strlen(names), " %s", pose->parts[i]->name);
    vat_free_pose(pose);
    assert_string_equal(names + 1, expected);
}

TEST(an_outfit_shows_the_parts_whose_rules_hold) {
    static const struct {
        const char *pieces[3];
        int count;
        const char *parts;
    } cases[] = {{{NULL}, 0, "body hair"},           {{"cap", "helmet"}, 2, "body helmet"},
                 {{"helmet", "cap"}, 2, "body cap"}, {{"cap", "helmet", "cap"}, 3, "body cap"},
                 {{"cape"}, 1, "body cape hair"},    {{"wind", "cape"}, 2, "body blown hair"},
                 {{"wind"}, 1, "body hair"}};
    vat_asset *asset = test_load(folder.text);
    const vat_asset_info *info = vat_get_asset_info(asset);
    assert_int_equal(info->piece_count, 5);
    assert_int_equal(info->group_count, 4);
    assert_int_equal(info->default_piece_count, 1);
    assert_string_equal(info->piece_names[info->default_pieces[0]], "cap");
    assert_parts(vat_sample_pose(asset, 0, 0, 0, NULL), "body cap hair");
    for (int i = 0; i < TEST_COUNT(cases); i++)
        assert_parts(vat_sample_outfit(asset, 0, 0, 0, cases[i].pieces, cases[i].count, NULL),
                     cases[i].parts);
    vat_error error;
    assert_null(vat_sample_outfit(asset, 0, 0, 0, (const char *[]){"hat"}, 1, &error));
    assert_error(&error, VAT_ERROR_NOT_FOUND, "\"hat\"; it has cap, helmet, cape, wind, boots");
    assert_null(vat_sample_outfit(asset, 0, 0, 0, NULL, 1, &error));
    assert_int_equal(error.code, VAT_ERROR_ARGUMENT);
    exercise_asset(asset);
}

static void still(const test_moment *at) {
    test_record_square(at->recorder, 1, 0, 0, 1, NULL);
}

TEST(a_long_list_of_pieces_starts_at_the_likeliest) {
    char text[200][16];
    const char *names[200];
    for (int i = 0; i < TEST_COUNT(names); i++) {
        snprintf(text[i], sizeof text[i], "%s/%d", i < 150 ? "hair" : "legs", i);
        names[i] = text[i];
    }
    vat_asset *asset = test_bake_asset(
        &(test_character){{.piece_names = names, .piece_count = TEST_COUNT(names)}, .pose = still});
    vat_error error;
    assert_null(vat_sample_outfit(asset, 0, 0, 0, (const char *[]){"legs/x"}, 1, &error));
    assert_error(&error, VAT_ERROR_NOT_FOUND, "it has legs/150, legs/151");
    assert_contains(error.message, "more, which vat info lists");
    vat_free_asset(asset);
}

TEST(the_recorder_refuses_what_names_no_piece) {
    static const char *const names[] = {"a", "b", "a"};
    static const int one = 1, three = 3;
    const vat_piece_rule twice[] = {{VAT_PIECES_UNDER, &one, 1}, {VAT_PIECES_UNDER, &one, 1}};
    const vat_part_desc parts[] = {
        {.piece = 3},
        {.rules = &(vat_piece_rule){VAT_PIECES_WITH, &three, 1}, .rule_count = 1},
        {.rules = &(vat_piece_rule){VAT_PIECES_WITH}, .rule_count = 1},
        {.rules = twice, .rule_count = 2},
        {.rule_count = 1}};
    vat_recorder_desc desc = {.piece_names = names, .piece_count = 2};
    for (int i = 0; i < TEST_COUNT(parts); i++) {
        vat_recorder *recorder = vat_create_recorder(&desc, NULL);
        assert_int_equal(test_add_square(recorder, &parts[i]), 0);
        assert_error(vat_get_recorder_error(recorder), VAT_ERROR_ARGUMENT, "must name pieces");
        vat_destroy_recorder(recorder);
    }
    vat_error error;
    desc.default_pieces = &three;
    desc.default_piece_count = 1;
    assert_null(vat_create_recorder(&desc, &error));
    assert_error(&error, VAT_ERROR_ARGUMENT, "default_pieces");
    desc.piece_count = 3;
    assert_null(vat_create_recorder(&desc, &error));
    assert_error(&error, VAT_ERROR_ARGUMENT, "two pieces are named \"a\"");

    vat_recorder *recorder = vat_create_recorder(NULL, NULL);
    for (char name[] = "1"; *name <= '9'; ++*name)
        assert_int_equal(test_add_square(recorder, &(vat_part_desc){.group = name}) > 0,
                         *name < '9');
    assert_error(vat_get_recorder_error(recorder), VAT_ERROR_LIMIT, "8 colour groups");
    vat_destroy_recorder(recorder);
}

TEST(keys_that_lead_nowhere_are_refused) {
    static const char *const cases[][3] = {
        {"\"piece\": 0", "\"piece\": 5", "\"piece\" has 5"},
        {"\"group\": 0", "\"group\": 4", "\"group\" has 4"},
        {"\"under\": [1]", "\"under\": [-1]", "\"under\" has -1"},
        {"\"without\": [3]", "\"without\": 3", "\"without\" must be an array"},
        {"\"with\": [[3]]", "\"with\": [3]", "\"with\" must be an array"},
        {"\"with\": [[3]]", "\"with\": [[0.5]]", "whole number"},
        {"\"outfit\": [0]", "\"outfit\": [0,0,0,0,0,0]", "up to 5 pieces"},
        {"\"pieces\":", "\"x\":", "\"outfit\""},
        {"\"pieces\": [", "\"pieces\": [1,", "a string"},
        {"\"groups\": [", "\"groups\": [\"\",\"\",\"\",\"\",\"\",", "may have 8"}};
    assert_mesh_edits_refused(folder.text, cases, TEST_COUNT(cases));
}

TEST(each_allocation_of_a_load_fails_in_turn) {
    assert_load_survives_any_allocation(folder.text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_outfit_shows_the_parts_whose_rules_hold),
        cmocka_unit_test(a_long_list_of_pieces_starts_at_the_likeliest),
        cmocka_unit_test(the_recorder_refuses_what_names_no_piece),
        cmocka_unit_test(keys_that_lead_nowhere_are_refused),
        cmocka_unit_test(each_allocation_of_a_load_fails_in_turn),
    };
    return cmocka_run_group_tests(tests, bake_doll, NULL);
}
