// What a change sends to the GPU: only the streams that it touches, in a few calls.
#include "rig.h"

enum {
    XY_BYTES = 8,
    PLAY_BYTES = 16,
    APPEARANCE_BYTES = 32,
    ADDRESS_BYTES = 8, // that say where a scattered change of appearance goes
    FEW_CALLS = 8,
    MANY = 20000,
};

static const vat_crowd_desc routes[] = {{0}, {.cull = true}, {.order = VAT_ORDER_KEY, .lod = true}};

static rig_scene s;
static vat_instance handles[MANY];
static float xy[MANY][2];

// All the frame's work is done, and nothing is drawn.
static void send_changes(vat_crowd *crowd) {
    spy_reset();
    assert_ok(vat_draw_with(crowd, rig_pixels, &(vat_draw_desc){.ranged = true}));
}

// Squares of one pixel, in rows from the lower left corner; past the top they begin again.
static vat_crowd *fill_pixels(int count, vat_crowd_desc desc) {
    vat_crowd *crowd = rig_crowd(desc);
    vat_model *model = rig_square(WHITE);
    for (int i = 0; i < count; i++) {
        xy[i][0] = (float)(i % RIG_SIDE);
        xy[i][1] = (float)(i / RIG_SIDE % RIG_SIDE);
        handles[i] = rig_spawn(crowd, (vat_spawn_desc){model, .position = {xy[i][0], xy[i][1]}});
    }
    for (int frame = 0; frame < 4; frame++)
        send_changes(crowd);
    return crowd;
}

TEST(only_changed_instances_are_uploaded_once) {
    rig_fill_scene(&s, "fox", NULL, 500, (vat_crowd_desc){0});
    rig_draw(s.crowd, s.view_projection);
    spy_reset();
    for (int place = 10; place < 500; place += 200) {
        vat_instance instance = vat_get_instance_at(s.crowd, place);
        assert_ok(vat_set_tint(s.crowd, instance, 1, 0, 0, 1));
        assert_ok(vat_set_speed(s.crowd, instance, 2));
    }
    assert_int_equal(spy.upload_bytes, 0);
    rig_draw(s.crowd, s.view_projection);
    assert_int_equal(spy.upload_bytes, 3 * (PLAY_BYTES + APPEARANCE_BYTES));
    assert_int_equal(vat_get_crowd_info(s.crowd)->upload_bytes, spy.upload_bytes);
    rig_draw(s.crowd, s.view_projection);
    assert_int_equal(spy.upload_bytes, 0);
}

TEST(moving_all_sends_only_their_positions_into_fresh_storage) {
    vat_crowd *crowd = fill_pixels(100, (vat_crowd_desc){0});
    for (int i = 0; i < 100; i++)
        xy[i][1] = 5;
    assert_ok(vat_update(crowd, &(vat_update_desc){100, {handles}, {xy}}));
    long requests = spy.requests;
    assert_color(rig_draw(crowd, rig_pixels).at[5][99], WHITE);
    assert_int_equal(spy.requests, requests + 1);
    assert_int_equal(spy.upload_bytes, 100 * XY_BYTES);
}

TEST(scattered_changes_take_a_few_calls_and_all_arrive) {
    static const int counts[] = {30, 300, 3000};
    for (int route = 0; route < TEST_COUNT(routes); route++) {
        vat_crowd *crowd = fill_pixels(RIG_SIDE * RIG_SIDE, routes[route]);
        rig_picture expected = rig_draw(crowd, rig_pixels), picture;
        for (int round = 0; round < TEST_COUNT(counts); round++) {
            for (int i = 0; i < counts[round]; i++) {
                int index = (round + i * 6257) % (RIG_SIDE * RIG_SIDE);
                assert_ok(vat_set_tint(crowd, handles[index], 0, 1, 1, 1));
                expected.at[index / RIG_SIDE][index % RIG_SIDE] &= 0xFFFFFF;
            }
            send_changes(crowd);
            assert_in_range(spy.uploads, 1, FEW_CALLS);
            // A plain crowd's buffer takes up to 256 runs, so more changes take clean ones along.
            int sent = route == 0 && counts[round] > 256 ? RIG_SIDE * RIG_SIDE : counts[round];
            assert_in_range(spy.upload_bytes, 1, sent * (APPEARANCE_BYTES + ADDRESS_BYTES));
            assert_in_range(spy.copies + spy.offscreen_draws, 1, route == 0 ? 256 : FEW_CALLS);
        }
        picture = rig_draw(crowd, rig_pixels);
        if (routes[route].lod) // a flipbook's soft edge reaches its neighbours
            assert_true(rig_difference(&picture, &expected) < 5);
        else
            assert_same_pictures(&picture, &expected);
    }
}

TEST(one_removal_before_a_ranged_draw_does_not_send_the_crowd_again) {
    for (int route = 0; route < TEST_COUNT(routes); route++) {
        vat_crowd *crowd = fill_pixels(MANY, routes[route]);
        assert_ok(vat_remove(crowd, handles[3]));
        rig_picture picture = rig_draw_with(crowd, rig_pixels, (vat_draw_desc){true, 2, 9});
        assert_int_equal(vat_get_crowd_info(crowd)->drawn, 9);
        assert_true(picture.at[0][11] > 0x80000000 && picture.at[0][13] == BLACK);
        // A list of indices may be sent again, but none of the instances' own data.
        assert_in_range(spy.upload_bytes, 0, route == 0 ? 256 : 4 * MANY + 4096);
    }
}

TEST(each_of_many_ranges_costs_the_same_few_calls) {
    vat_crowd *crowd = fill_pixels(MANY, (vat_crowd_desc){.order = VAT_ORDER_Y, .lod = true});
    for (int i = 0; i < MANY; i += 13)
        assert_ok(vat_set_scale(crowd, handles[i], 60, 0.1f, 1));
    rig_draw(crowd, rig_pixels);
    long allocations = rig.heap.requests, drawn = 0;
    spy_reset();
    for (int first = 0; first < MANY; first += 10) {
        assert_ok(vat_draw_with(crowd, rig_pixels, &(vat_draw_desc){true, first, 10}));
        drawn += vat_get_crowd_info(crowd)->drawn;
    }
    assert_int_equal(drawn, MANY);
    assert_int_equal(spy.draws, MANY / 10);
    assert_int_equal(spy.offscreen_draws + spy.uploads + spy.copies, 0);
    assert_int_equal(rig.heap.requests, allocations);
}

TEST(rebasing_the_clock_is_spread_over_frames) {
    vat_crowd *crowd = fill_pixels(3000, (vat_crowd_desc){0});
    size_t most = 0, total = 0;
    for (int frame = 0; frame < 60 * 700; frame++) {
        assert_ok(vat_set_time(crowd, frame / 60.0));
        send_changes(crowd);
        most = spy.upload_bytes > most ? spy.upload_bytes : most;
        total += spy.upload_bytes;
    }
    assert_int_equal(total, 3000 * (PLAY_BYTES + APPEARANCE_BYTES)); // the second says which epoch
    assert_true(most < total / 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(only_changed_instances_are_uploaded_once),
        RIG_TEST(moving_all_sends_only_their_positions_into_fresh_storage),
        RIG_TEST(scattered_changes_take_a_few_calls_and_all_arrive),
        RIG_TEST(one_removal_before_a_ranged_draw_does_not_send_the_crowd_again),
        RIG_TEST(each_of_many_ranges_costs_the_same_few_calls),
        RIG_TEST(rebasing_the_clock_is_spread_over_frames),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
