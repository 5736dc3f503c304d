// Crowds that grow large, far past the capacity that they were given.
#include "rig.h"

enum {
    // A texture of 2048 x 2048 texels holds 64 bytes for each of 1,048,576 instances.
    PAST_ONE_TEXTURE = 1100000,
    WAVE = 10000,
    INSTANCE_BYTES = 128,    // more than all the streams of one instance
    BOUNDED_BYTES = 4 << 20, // what any one spawn may copy and free
};

static const vat_draw_desc nothing = {.ranged = true};

TEST(a_crowd_outgrows_the_largest_texture_and_keeps_drawing) {
    rig_use_context((vat_desc){.max_texture_size = 2048});
    vat_crowd *crowd = rig_crowd((vat_crowd_desc){.cull = true});
    vat_model *model = rig_square(WHITE);
    vat_instance last = {0};
    for (int i = 0; i < PAST_ONE_TEXTURE; i++) {
        int wave = i / WAVE; // the first of each wave is on screen
        last = rig_spawn(crowd, (vat_spawn_desc){model, .position = {i % WAVE ? -9 : (float)wave}});
        if (i % (30 * WAVE) == 0)
            rig_draw(crowd, rig_pixels);
    }
    rig_draw(crowd, rig_pixels);
    assert_ok(vat_set_position(crowd, last, 5, 5, 0));
    assert_ok(vat_set_tint(crowd, last, 1, 0, 0, 1));
    rig_picture picture = rig_draw(crowd, rig_pixels);
    for (int x = 0; x < RIG_SIDE; x++)
        assert_color(picture.at[0][x], x < PAST_ONE_TEXTURE / WAVE ? WHITE : BLACK);
    assert_color(picture.at[5][5], RED);
    assert_int_equal(spy.draws, 1);
}

TEST(no_spawn_copies_the_crowd_and_no_draw_uploads_it_again) {
    static const vat_crowd_desc descs[] = {{0},
                                           {.order = VAT_ORDER_Y, .fades = true, .cull = true}};
    vat_model *model = rig_square(WHITE);
    for (int route = 0; route < TEST_COUNT(descs); route++) {
        vat_crowd *crowd = rig_crowd(descs[route]);
        for (int i = 1; i <= 30 * WAVE; i++) {
            size_t released = rig.heap.released_bytes; // to grow by copying frees the old block
            rig_spawn(crowd, (vat_spawn_desc){model, .position = {i == 1 ? 0 : -9}});
            size_t scratch = 24 * (size_t)(route * i); // the sort's is replaced, and never copied
            assert_in_range(rig.heap.released_bytes - released, 0, BOUNDED_BYTES + scratch);
            if (i % WAVE)
                continue;
            spy_reset();
            assert_ok(vat_draw_with(crowd, rig_pixels, &nothing));
            assert_in_range(spy.upload_bytes, 1, WAVE * INSTANCE_BYTES);
        }
        assert_color(rig_draw_with(crowd, rig_pixels, (vat_draw_desc){true, 0, 9}).at[0][0], WHITE);
        vat_destroy_crowd(crowd);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_crowd_outgrows_the_largest_texture_and_keeps_drawing),
        RIG_TEST(no_spawn_copies_the_crowd_and_no_draw_uploads_it_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
