// An asset that would not load is refused as early as that is known, and replaces nothing.
#include "support.h"

#include <stdio.h>
#include <stdlib.h>

// Three squares, of which the last is always clear. `user` counts the samples.
static void slide(const test_moment *at) {
    if (at->user)
        ++*(int *)at->user;
    test_record_square(at->recorder, 1, (float)(10 * at->time), 0, 4, NULL);
    test_record_square(at->recorder, 2, 0, 0, 4, NULL);
    test_record_square(at->recorder, 3, 0, 0, 4, (float[]){1, 1, 1, 0});
}

static test_character slider(const vat_limits *limits, int *samples) {
    return (test_character){.desc = {.fps = 10, .limits = limits},
                            .squares = 3,
                            .clips = {{"first", 1}, {"second", 1}},
                            .pose = slide,
                            .user = samples};
}

TEST(each_limit_stops_the_work_as_soon_as_it_is_passed) {
    int per_clip = 0;
    test_character whole = slider(NULL, &per_clip);
    vat_destroy_recorder(test_record(&whole));
    per_clip /= 2;
    const struct {
        vat_limits limits;
        const char *cause;
        int samples;
    } cases[] = {
        {{.vertices = 3}, "\"square\" has 4 vertices", 0},
        {{.vertices = 7}, "there are 8 vertices", 1},
        {{.frames = 21}, "\"second\" there are over 21 frames", per_clip},
        {{.clips = 1}, "\"second\" is one more", per_clip},
        {{.memory_bytes = 300}, "the animation takes", 2 * per_clip},
        {{.file_bytes = 300}, "would not load: vat.json", 2 * per_clip},
        {{.image_side = 8}, "would not load", 2 * per_clip},
    };
    test_path folder = test_folder(), before = test_folder();
    whole.desc.fps = 5;
    test_bake(&whole, folder.text);
    test_bake(&whole, before.text);
    for (int i = 0; i < TEST_COUNT(cases); i++) {
        int samples = 0;
        test_character character = slider(&cases[i].limits, &samples);
        vat_recorder *recorder = test_record(&character);
        vat_bake(recorder, folder.text);
        assert_error(vat_get_recorder_error(recorder), VAT_ERROR_LIMIT, cases[i].cause);
        assert_int_equal(samples, cases[i].samples);
        assert_null(vat_get_baked_asset(recorder));
        assert_true(test_same_files(folder.text, before.text));
        vat_destroy_recorder(recorder);
    }
}

TEST(an_asset_exactly_at_the_limits_is_baked) {
    const vat_limits limits = {.vertices = 8, .frames = 22, .clips = 2};
    test_character character = slider(&limits, NULL);
    vat_recorder *recorder = test_record(&character);
    assert_int_equal(vat_bake(recorder, test_folder().text), VAT_OK);
    assert_int_equal(vat_get_asset_info(vat_get_baked_asset(recorder))->vertex_count, 8);
    vat_destroy_recorder(recorder);
}

// Still clips, with one of the parts in each.
static vat_recorder *record_many(const vat_recorder_desc *desc, int parts, int clips) {
    vat_recorder *recorder = vat_create_recorder(desc, NULL);
    for (int i = 0; i < parts; i++)
        test_add_square(recorder, NULL);
    for (int i = 0; i < clips; i++) {
        char name[16];
        snprintf(name, sizeof name, "%d", i);
        vat_begin_clip(recorder, &(vat_clip_desc){.name = name});
        while (vat_next_sample(recorder))
            test_record_square(recorder, 1 + i % parts, 0, 0, 4, NULL);
        vat_end_clip(recorder);
    }
    return recorder;
}

TEST(without_limits_an_asset_past_the_defaults_is_baked_with_a_warning) {
    test_log log = {0};
    test_path folder = test_folder();
    vat_recorder *recorder =
        record_many(&(vat_recorder_desc){.log = test_catch_log, .log_user = &log}, 1, 4097);
    assert_int_equal(vat_bake(recorder, folder.text), VAT_OK);
    assert_contains(log.text, "vat_limits.clips");
    vat_asset *asset =
        vat_load_asset(&(vat_asset_desc){.folder = folder.text, .limits.clips = 4097}, NULL);
    assert_non_null(asset);
    vat_free_asset(asset);
    vat_destroy_recorder(recorder);
}

TEST(tables_that_a_small_gl_cannot_hold_are_refused_for_it_and_else_get_a_warning) {
    for (int size = 0; size <= 2048; size += 2048) {
        test_log log = {0};
        const vat_recorder_desc desc = {.max_texture_size = size,
                                        .limits = &(vat_limits){0},
                                        .log = test_catch_log,
                                        .log_user = &log};
        vat_recorder *recorder = record_many(&desc, 1500, 1500);
        assert_int_equal(vat_bake(recorder, test_folder().text), size ? VAT_ERROR_LIMIT : VAT_OK);
        assert_contains(size ? vat_get_recorder_error(recorder)->message : log.text, " rows");
        vat_destroy_recorder(recorder);
    }
}

TEST(too_many_skins_are_counted) {
    static const char *names[1025];
    vat_error error;
    assert_null(
        vat_create_recorder(&(vat_recorder_desc){.skin_names = names, .skin_count = 1025}, &error));
    assert_error(&error, VAT_ERROR_ARGUMENT, "1025 skins, and an asset may have 1024");
}

TEST(a_clip_that_is_too_long_is_told_a_rate_that_works) {
    for (int fps = 0; fps <= 109; fps += 109) {
        vat_recorder *recorder = vat_create_recorder(&(vat_recorder_desc){.fps = fps}, NULL);
        assert_int_equal(vat_begin_clip(recorder, &(vat_clip_desc){"long", 600}),
                         fps ? VAT_OK : VAT_ERROR_LIMIT);
        if (!fps)
            assert_contains(vat_get_recorder_error(recorder)->message,
                            "vat_recorder_desc.fps to 109 or less");
        vat_destroy_recorder(recorder);
    }
}

TEST(a_moving_mesh_that_cannot_be_sampled_is_refused_at_its_first_move) {
    enum {
        VERTICES = 30000,
    };
    vat_recorder *recorder =
        vat_create_recorder(&(vat_recorder_desc){.mode = VAT_MODE_VERTEX_3D}, NULL);
    float *positions = test_memory(3 * sizeof *positions * VERTICES);
    int part = vat_add_part(recorder, &(vat_part_desc){"big", VERTICES, 3, (uint32_t[]){0, 1, 2}});
    int samples = 0;
    vat_begin_clip(recorder, &(vat_clip_desc){"long", 30});
    while (vat_next_sample(recorder) && samples < 10) {
        positions[0] = (float)samples++;
        vat_record_part(recorder, &(vat_part_pose){part, positions, positions});
    }
    assert_error(vat_get_recorder_error(recorder), VAT_ERROR_LIMIT, "8 GB");
    assert_int_equal(samples, 2);
    free(positions);
    vat_destroy_recorder(recorder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_limit_stops_the_work_as_soon_as_it_is_passed),
        cmocka_unit_test(an_asset_exactly_at_the_limits_is_baked),
        cmocka_unit_test(without_limits_an_asset_past_the_defaults_is_baked_with_a_warning),
        cmocka_unit_test(
            tables_that_a_small_gl_cannot_hold_are_refused_for_it_and_else_get_a_warning),
        cmocka_unit_test(too_many_skins_are_counted),
        cmocka_unit_test(a_clip_that_is_too_long_is_told_a_rate_that_works),
        cmocka_unit_test(a_moving_mesh_that_cannot_be_sampled_is_refused_at_its_first_move),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
