// Flipbooks, against the meshes that they stand for.
#include "rig.h"

#include <math.h>
#include <stdlib.h>

typedef struct pair {
    vat_crowd *crowds[2]; // without LOD, and with
    vat_instance instances[2];
    float side; // of the clip
} pair;

static pair make_pair(const char *name, const char *clip_name, vat_crowd_desc desc) {
    vat_model *model = rig_load(name);
    int clip = vat_find_clip(model, clip_name);
    const vat_box *box = &vat_get_clip_info(vat_get_asset(model), clip)->bounds;
    pair p = {.side = fmaxf(box->max[0] - box->min[0], box->max[1] - box->min[1])};
    for (int i = 0; i < 2; i++) {
        desc.lod = i;
        p.crowds[i] = rig_crowd(desc);
        p.instances[i] = rig_spawn(
            p.crowds[i], (vat_spawn_desc){model,
                                          vat_get_asset_info(vat_get_asset(model))->skin_count - 1,
                                          {clip, .speed = 1.3f},
                                          {64, 40},
                                          .tint = {1, 0.7f, 0.9f, 1}});
    }
    return p;
}

static void resize(pair *p, float pixels) {
    for (int i = 0; i < 2; i++)
        assert_ok(
            vat_set_scale(p->crowds[i], p->instances[i], -pixels / p->side, pixels / p->side, 1));
}

// The difference between mesh and flipbook, as a share of that between mesh and nothing.
static double mismatch(const pair *p, double time, double flipbook_time) {
    assert_ok(vat_set_time(p->crowds[0], time));
    assert_ok(vat_set_time(p->crowds[1], flipbook_time));
    rig_clear(0x204060FF);
    rig_picture empty = rig_look(), pictures[2];
    for (int i = 0; i < 2; i++) {
        rig_clear(0x204060FF);
        assert_ok(vat_draw(p->crowds[i], rig_pixels));
        pictures[i] = rig_look();
    }
    return rig_difference(&pictures[0], &pictures[1]) / rig_difference(&pictures[0], &empty);
}

static int flipbooks_in(vat_crowd *crowd) {
    rig_settle(crowd, rig_pixels, (vat_draw_desc){0});
    return vat_get_crowd_info(crowd)->flipbooks;
}

TEST(at_the_threshold_a_flipbook_is_close_to_its_mesh) {
    static const char *const cases[][2] = {{"fox", "run"}, {"fox", "attack"}, {"wisp", "attack"}};
    for (int i = 0; i < TEST_COUNT(cases); i++) {
        pair p = make_pair(cases[i][0], cases[i][1], (vat_crowd_desc){0});
        resize(&p, 47.5f);
        assert_int_equal(flipbooks_in(p.crowds[1]), 1);
        double in_phase = 0, out_of_phase = 0;
        for (int tick = 0; tick < 20; tick++) {
            in_phase += mismatch(&p, tick * 0.071, tick * 0.071) / 20;
            out_of_phase += mismatch(&p, tick * 0.071, tick * 0.071 + 0.1) / 20;
        }
        print_message("%s %s: %.3f, and %.3f out of phase\n", cases[i][0], cases[i][1], in_phase,
                      out_of_phase);
        assert_true(in_phase < 0.2);
        assert_true(in_phase < out_of_phase / 2);
    }
}

TEST(nothing_flickers_at_the_threshold) {
    pair p = make_pair("fox", "idle", (vat_crowd_desc){0});
    static const struct {
        float pixels;
        int flipbooks;
    } steps[] = {{60, 0}, {49, 0}, {47, 1}, {49, 1}, {47, 1}, {52, 1}, {57, 0}, {52, 0}, {49, 0}};
    for (int i = 0; i < TEST_COUNT(steps); i++) {
        resize(&p, steps[i].pixels);
        for (int frame = 0; frame < 3; frame++) {
            assert_ok(vat_set_time(p.crowds[1], i + frame * 0.3));
            assert_int_equal(flipbooks_in(p.crowds[1]), steps[i].flipbooks);
        }
    }
}

TEST(the_budget_holds_and_what_does_not_fit_stays_a_mesh) {
    static const size_t budgets[] = {1, 100000, 500000};
    for (int i = 0; i < TEST_COUNT(budgets); i++) {
        pair p = make_pair("fox", "idle", (vat_crowd_desc){.lod_bytes = budgets[i]});
        resize(&p, 40);
        assert_int_equal(flipbooks_in(p.crowds[1]), i == 2);
        assert_true(vat_get_crowd_info(p.crowds[1])->flipbook_bytes <= budgets[i]);
        assert_true(mismatch(&p, 0.4, 0.4) < 0.25);
    }
}

TEST(clips_out_of_play_give_way_on_a_full_sheet) {
    pair p = make_pair("fox", "idle", (vat_crowd_desc){.lod_bytes = 1500000});
    resize(&p, 25);
    for (int turn = 0; turn < 10; turn++) {
        for (int i = 0; i < 2; i++)
            assert_ok(vat_play(p.crowds[i], p.instances[i],
                               &(vat_play_desc){.clip = turn % 5, .once = true, .time = 9}));
        assert_int_equal(flipbooks_in(p.crowds[1]), 1);
        assert_true(mismatch(&p, 0, 0) < 0.25);
    }
}

static void pose_square(const test_moment *at) {
    test_record_square(at->recorder, 1, 0, 0, 1, NULL);
}

TEST(flipbooks_and_meshes_keep_the_painters_order) {
    const test_character square = {.pose = pose_square};
    vat_model *models[] = {rig_model(&square), rig_model(&square)};
    for (int mixed = 0; mixed < 2; mixed++) {
        vat_crowd *crowd = rig_crowd((vat_crowd_desc){.lod = true});
        rig_spawn(crowd, (vat_spawn_desc){models[0], .scale = {40, 40}, .tint = {1, 0, 0, 1}});
        rig_spawn(crowd, (vat_spawn_desc){models[mixed], .position = {20}, .scale = {100, 100},
                                          .tint = {0, 1, 0, 1}});
        rig_spawn(crowd, (vat_spawn_desc){models[mixed], .position = {60}, .scale = {40, 40},
                                          .tint = {0, 0, 1, 1}});
        rig_picture picture = rig_settle(crowd, rig_pixels, (vat_draw_desc){0});
        assert_color(picture.at[10][10], 0xFF0000FF);
        assert_color(picture.at[10][30], 0x00FF00FF);
        assert_color(picture.at[10][80], 0x0000FFFF);
        assert_int_equal(vat_get_crowd_info(crowd)->flipbooks, 2);
        assert_int_equal(spy.draws, 1);
    }
}

enum {
    STRIPES = 120,
};

static uint32_t stripe_color(int stripe) {
    return (uint32_t)(2 * stripe) << 24 | (uint32_t)(stripe * 77 % 256) << 16 | 0x80FF;
}

// Each instance leaves one column of the one before it in sight. Returns how many are small. The
// runs of small and large ones have lengths from 1 to past what one GL instance may hold.
static int spawn_stripes(vat_crowd *crowd, vat_model *const models[2], int run) {
    int small_count = 0;
    for (int i = 0; i < STRIPES; i++) {
        bool is_small = i / run % 2 || i % 41 == 0;
        float side = is_small ? 40 : 90;
        uint32_t color = stripe_color(i);
        small_count += is_small;
        rig_spawn(crowd, (vat_spawn_desc){
                             models[i % 3 == 0], .position = {(float)i}, .scale = {side, side},
                             .tint = {(float)(color >> 24) / 255, (float)(color >> 16 & 0xFF) / 255,
                                      128.0f / 255, 1}});
    }
    return small_count;
}

TEST(any_order_of_them_takes_one_draw_and_so_does_any_range) {
    static const int runs[] = {1, 2, 7, 24, 25, 70};
    vat_model *models[] = {rig_square(WHITE), rig_square(WHITE)};
    vat_crowd *crowd = NULL;
    for (int i = 0; i < TEST_COUNT(runs); i++) {
        vat_destroy_crowd(crowd);
        crowd = rig_crowd((vat_crowd_desc){.lod = true});
        int small_count = spawn_stripes(crowd, models, runs[i]);
        rig_picture whole = rig_settle(crowd, rig_pixels, (vat_draw_desc){0});
        assert_int_equal(spy.draws, 1);
        assert_int_equal(vat_get_crowd_info(crowd)->flipbooks, small_count);
        for (int x = 0; x < STRIPES; x++) { // a flipbook's edge is soft, so the nearest colour wins
            int green = (int)(whole.at[10][x] >> 16 & 0xFF), expected = x * 77 % 256;
            assert_in_range(abs(green - expected), 0, 38);
        }
        rig_clear(BLACK);
        for (int first = 0, count = 1; first < STRIPES; first += count, count += 5) {
            spy_reset();
            assert_ok(vat_draw_with(crowd, rig_pixels, &(vat_draw_desc){true, first, count}));
            assert_int_equal(spy.draws, 1);
            small_count -= vat_get_crowd_info(crowd)->flipbooks;
        }
        rig_picture in_ranges = rig_look();
        assert_same_pictures(&in_ranges, &whole);
        assert_int_equal(small_count, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(at_the_threshold_a_flipbook_is_close_to_its_mesh),
        RIG_TEST(nothing_flickers_at_the_threshold),
        RIG_TEST(the_budget_holds_and_what_does_not_fit_stays_a_mesh),
        RIG_TEST(clips_out_of_play_give_way_on_a_full_sheet),
        RIG_TEST(flipbooks_and_meshes_keep_the_painters_order),
        RIG_TEST(any_order_of_them_takes_one_draw_and_so_does_any_range),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
