// A part that a clip does not move is stored once, until it changes in any way.
#include "support.h"

#include <math.h>

static void move_the_first(const test_moment *at) {
    test_record_square(at->recorder, 1, (float)sin(40 * at->time), 0, 4, NULL);
    for (int part = 2; part <= *(int *)at->user; part++)
        test_record_square(at->recorder, part, (float)part, 0, 4, NULL);
}

static double peak_bytes(int squares, float scale) {
    test_heap heap = {0};
    test_bake(&(test_character){.desc = {.scale = scale, .allocator = test_allocator(&heap)},
                                .squares = squares,
                                .clips = {{"long", 20}},
                                .pose = move_the_first,
                                .user = &squares},
              test_folder().text);
    return (double)heap.peak_bytes;
}

TEST(a_hundred_still_parts_take_less_memory_than_one_that_moves) {
    assert_true(peak_bytes(101, 1) < 1.2 * peak_bytes(1, 1));
    assert_true(peak_bytes(101, 0.3f) < 1.2 * peak_bytes(1, 0.3f));
}

enum {
    MOVES,
    FADES,
    VANISHES,
    BLINKS,
    GOES_BEHIND,
    CHANGES,
};

// In each clip the second square is still for half a second, and then changes in one way.
static void change_late(const test_moment *at) {
    bool late = at->time >= 0.5, goes_behind = late && at->clip == GOES_BEHIND;
    bool is_absent = late && (at->clip == VANISHES || (at->clip == BLINKS && at->time < 0.9));
    if (!goes_behind)
        test_record_square(at->recorder, 1, 0, 0, 4, NULL);
    if (!is_absent)
        test_record_square(at->recorder, 2, late && at->clip == MOVES ? 20.0f : 10.0f, 0, 4,
                           (float[]){1, 1, 1, late && at->clip == FADES ? 0.5f : 1});
    if (goes_behind)
        test_record_square(at->recorder, 1, 0, 0, 4, NULL);
}

TEST(a_part_that_changes_late_keeps_both_its_still_start_and_the_change) {
    vat_asset *asset = test_bake_asset(&(test_character){
        .squares = 2,
        .clips = {{"moves", 1}, {"fades", 1}, {"vanishes", 1}, {"blinks", 1}, {"goes behind", 1}},
        .pose = change_late});
    for (int clip = 0; clip < CHANGES; clip++)
        for (int late = 0; late < 2; late++) {
            vat_pose *pose = vat_sample_pose(asset, clip, 0, late ? 0.7 : 0.3, NULL);
            int change = late ? clip : CHANGES;
            assert_int_equal(pose->part_count, change == VANISHES || change == BLINKS ? 1 : 2);
            if (pose->part_count == 2) {
                const vat_part_info *second = pose->parts[change == GOES_BEHIND ? 0 : 1];
                assert_near(second->positions[0], change == MOVES ? 20 : 10, 0.01);
                assert_near(second->color[3], change == FADES ? 0.5 : 1, 0.01);
            }
            vat_free_pose(pose);
        }
    vat_free_asset(asset);
}

static void add_root(vat_recorder *recorder, void *user) {
    (void)user;
    test_add_square(recorder, NULL);
    vat_add_socket(recorder, &(vat_socket_desc){"root", {true}});
}

static void walk_away(const test_moment *at) {
    test_record_square(at->recorder, 1, 0, 0, 4, NULL);
    vat_record_socket(
        at->recorder, 2,
        (float[16]){[0] = 1, [5] = 1, [10] = 1, [12] = (float)(8 * at->time), [15] = 1});
}

TEST(a_still_part_falls_behind_a_root_that_travels) {
    vat_asset *asset = test_bake_asset(&(test_character){.build = add_root, .pose = walk_away});
    vat_pose *pose = vat_sample_pose(asset, 0, 0, 0.75, NULL);
    assert_near(pose->parts[0]->positions[0], -6, 0.01);
    vat_free_pose(pose);
    vat_free_asset(asset);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hundred_still_parts_take_less_memory_than_one_that_moves),
        cmocka_unit_test(a_part_that_changes_late_keeps_both_its_still_start_and_the_change),
        cmocka_unit_test(a_still_part_falls_behind_a_root_that_travels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
