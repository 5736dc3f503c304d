// Attachments on the GPU, against what a host gets from vat_get_socket().
#include "arm.h"
#include "rig.h"

enum {
    CHAIN = 3,
    HOLDERS = 8,
};

static test_random dice = {16};

static float roll(float low, float high) {
    return low + (high - low) * (float)test_random_below(&dice, 1001) / 1000;
}

// ---- Vertices -----------------------------------------------------------------------------------

// Each arm hangs from the one before, and has only a scale of its own.
typedef struct chain {
    vat_crowd *crowd;
    vat_instance arms[CHAIN];
    int sockets[CHAIN]; // of the arm before
} chain;

static const spy_corner *assert_drawn_at(const vat_pose *pose, const float matrix[16],
                                         const spy_corner *corner) {
    for (int p = 0; p < pose->part_count; p++) {
        const vat_part_info *part = pose->parts[p];
        assert_true(corner + part->index_count <= spy.corners + spy.corner_count);
        for (int i = 0; i < part->index_count; i++, corner++) {
            const float *v = part->positions + 3 * (size_t)part->indices[i];
            for (int axis = 0; axis < 3; axis++)
                assert_near(corner->position[axis],
                            matrix[12 + axis] - matrix[axis] * v[0] + matrix[4 + axis] * v[1] +
                                matrix[8 + axis] * v[2],
                            0.05);
        }
    }
    return corner;
}

// The root's corners come first, and other tests have checked those.
static void assert_chain_drawn(const chain *c) {
    rig_draw(c->crowd, rig_identity);
    const spy_corner *corner = spy.corners;
    for (int i = 0; i < CHAIN; i++) {
        vat_pose *pose = vat_sample_instance(c->crowd, c->arms[i]);
        float matrix[16];
        if (i > 0) {
            assert_ok(vat_get_socket(c->crowd, c->arms[i - 1], c->sockets[i], matrix));
            corner = assert_drawn_at(pose, matrix, corner);
        }
        for (int part = 0; i == 0 && part < pose->part_count; part++)
            corner += pose->parts[part]->index_count;
        vat_free_pose(pose);
    }
    assert_int_equal(corner - spy.corners, spy.corner_count);
}

static void link_chain(chain *c, vat_model *model, int i) {
    const char *socket = (const char *[]){"tip", "elbow", "hand"}[test_random_below(&dice, 3)];
    assert_ok(vat_attach(c->crowd, c->arms[i], &(vat_attach_desc){c->arms[i - 1], socket}));
    c->sockets[i] = vat_find_socket(model, socket);
}

static void play_chain(vat_model *model, bool fades) {
    chain c = {rig_crowd((vat_crowd_desc){.attachments = true, .fades = fades})};
    for (int i = CHAIN; i-- > 1;)
        c.arms[i] = rig_spawn(c.crowd, (vat_spawn_desc){model, .scale = {-1, 1, 1}});
    c.arms[0] = rig_spawn(c.crowd, (vat_spawn_desc){model, .position = {3, 4}, .angle = 1});
    for (int i = 1; i < CHAIN; i++)
        link_chain(&c, model, i);
    double now = 0;
    for (int round = 0; round < 30; round++) {
        vat_instance chosen = c.arms[test_random_below(&dice, CHAIN)];
        assert_ok(vat_play(c.crowd, chosen,
                           &(vat_play_desc){test_random_below(&dice, ARM_CLIPS),
                                            .fade = fades && round % 7 ? 0.9f : 0}));
        if (round % 5 == 4)
            link_chain(&c, model, 1 + round % 2);
        if (round == 20)
            assert_ok(vat_set_frame_step(c.crowd, c.arms[0], 3));
        assert_chain_drawn(&c);
        assert_ok(vat_set_time(c.crowd, now += (0.31831 + test_random_below(&dice, 20)) / 97.13));
        assert_chain_drawn(&c);
    }
    vat_destroy_crowd(c.crowd);
}

TEST(nested_ones_are_drawn_at_their_sockets_through_fades_and_interruptions) {
    spy.captures = true;
    for (int kind = 0; kind < ARM_KINDS; kind++) {
        rig_use_context((vat_desc){.no_instancing = kind % 2});
        play_chain(rig_arm(kind), kind != ARM_BONES_2D);
    }
}

// ---- Pictures -----------------------------------------------------------------------------------

// The same arms in two crowds. In the second, the host places and sorts what they hold. An arm's
// hand has no shear, which vat_set_matrix() would drop.
typedef struct twins {
    vat_crowd *crowds[2];
    vat_model *model;
    vat_instance holders[2][HOLDERS], held[2][HOLDERS];
    float scale; // of what is held
} twins;

static void make_twins(twins *t, vat_model *model, vat_model *thing, vat_crowd_desc desc) {
    const vat_box *box = &vat_get_asset_info(vat_get_asset(thing))->bounds;
    *t = (twins){.model = model, .scale = 30 / (box->max[1] - box->min[1])};
    desc.fades = true;
    desc.order = VAT_ORDER_KEY;
    for (int side = 0; side < 2; side++) {
        desc.attachments = side == 0;
        vat_crowd *crowd = t->crowds[side] = rig_crowd(desc);
        for (int i = 0; i < HOLDERS; i++) {
            t->held[side][i] =
                rig_spawn(crowd, (vat_spawn_desc){thing, .scale = {t->scale, t->scale, t->scale}});
            t->holders[side][i] = rig_spawn(crowd, (vat_spawn_desc){model, .play.time = 0.1 * i});
            vat_attach_desc to = {t->holders[side][i], "hand", .behind = i % 2};
            if (side == 0)
                assert_ok(vat_attach(crowd, t->held[side][i], &to));
        }
    }
}

static void change_a_holder(twins *t, int i, float key) {
    float x = roll(-40, RIG_SIDE + 40), y = roll(0, RIG_SIDE), angle = roll(-1, 1);
    float scale = roll(0.8f, 1.2f), mirror = roll(0, 1) < 0.5f ? -1 : 1;
    vat_play_desc play = {test_random_below(&dice, 3), .fade = 0.4f};
    bool hidden = roll(0, 1) < 0.15f;
    for (int side = 0; side < 2; side++) {
        vat_crowd *crowd = t->crowds[side];
        vat_instance holder = t->holders[side][i];
        assert_ok(vat_set_position(crowd, holder, x, y, 0));
        assert_ok(vat_set_scale(crowd, holder, mirror * scale, scale, scale));
        assert_ok(vat_set_angle(crowd, holder, angle));
        assert_ok(vat_set_sort_key(crowd, holder, key));
        assert_ok(vat_set_hidden(crowd, holder, hidden));
        assert_ok(vat_play(crowd, holder, &play));
    }
    assert_ok(vat_set_sort_key(t->crowds[1], t->held[1][i], key + (i % 2 ? -0.25f : 0.25f)));
    assert_ok(vat_set_hidden(t->crowds[1], t->held[1][i], hidden));
}

static void advance_twins(twins *t, double time) {
    for (int side = 0; side < 2; side++)
        assert_ok(vat_set_time(t->crowds[side], time));
    for (int i = 0; i < HOLDERS; i++) {
        float matrix[16];
        assert_ok(vat_get_socket(t->crowds[1], t->holders[1][i], vat_find_socket(t->model, "hand"),
                                 matrix));
        for (int j = 0; j < 12; j++)
            matrix[j] *= t->scale;
        assert_ok(vat_set_matrix(t->crowds[1], t->held[1][i], matrix));
    }
}

// The host's rotations are rounded, which may move an edge across a few pixels. No camera sees any
// near the size for LOD, which for an attachment goes by its socket's mean scale.
static void assert_twins_alike(const twins *t, const float *view_projection,
                               vat_draw_desc descs[2]) {
    rig_picture attached = rig_settle(t->crowds[0], view_projection, descs[0]);
    rig_picture placed = rig_settle(t->crowds[1], view_projection, descs[1]);
    assert_near(rig_difference(&attached, &placed), 0, 0.04);
}

static void play_twins(vat_model *model, vat_model *thing, vat_crowd_desc desc) {
    twins t;
    float far[16] = {0.15f / RIG_SIDE, [5] = 0.15f / RIG_SIDE, [10] = -1.0f / RIG_SIDE, [15] = 1};
    float near[16] = {
        4.0f / RIG_SIDE, [5] = 4.0f / RIG_SIDE, [10] = -1.0f / RIG_SIDE, [12] = -1, -1, 0, 1};
    make_twins(&t, model, thing, desc);
    vat_draw_desc minimaps[] = {{.view = vat_create_view(t.crowds[0], NULL)},
                                {.view = vat_create_view(t.crowds[1], NULL)}};
    for (int i = 0; i < HOLDERS; i++)
        change_a_holder(&t, i, (float)i);
    for (int round = 1; round <= 12; round++) {
        change_a_holder(&t, test_random_below(&dice, HOLDERS),
                        (float)(round % 2 ? 9 : -9) * (float)round);
        advance_twins(&t, round * 0.113);
        vat_draw_desc range = {.ranged = round % 3 == 0, .first = round / 2, .count = 7};
        assert_twins_alike(&t, rig_pixels, (vat_draw_desc[]){range, range});
        assert_twins_alike(&t, far, minimaps);
        const vat_crowd_info *info = vat_get_crowd_info(t.crowds[0]);
        assert_true(!desc.lod || 2 * info->flipbooks > info->drawn);
        assert_twins_alike(&t, near, (vat_draw_desc[2]){0});
        if (round == 8) {
            vat_lose_gl(rig.vat);
            host_close(&rig.host);
            rig_open_host(&rig.host, false);
            assert_ok(vat_restore_gl(rig.vat));
        }
    }
    rig_picture last = rig_draw(t.crowds[0], rig_pixels);
    assert_true(rig_coverage(&last) > 0.02);
    for (int side = 0; side < 2; side++)
        vat_destroy_crowd(t.crowds[side]);
}

TEST(in_2d_the_picture_is_that_of_a_host_that_places_them) {
    play_twins(rig_arm(ARM_2D), rig_load("fox"),
               (vat_crowd_desc){.cull = true, .y_down = true, .lod = true, .lod_pixels = 12});
}

#if TEST_3D
TEST(so_it_is_in_3d_with_light_and_mirrors) {
    play_twins(rig_arm(ARM_BONE_3D), rig_load("golem"), (vat_crowd_desc){.cull = true});
}
#endif

// ---- Costs and changes --------------------------------------------------------------------------

static vat_instance hold_square(vat_crowd *crowd, vat_model *square, vat_attach_desc desc) {
    vat_instance it = rig_spawn(crowd, (vat_spawn_desc){square, .scale = {8, 8, 8}});
    assert_ok(vat_attach(crowd, it, &desc));
    return it;
}

TEST(a_still_crowd_uploads_nothing_and_makes_the_same_calls_at_any_size) {
    vat_model *arm = rig_arm(ARM_2D), *square = rig_square(RED);
    vat_crowd *crowd = rig_crowd(
        (vat_crowd_desc){.attachments = true, .fades = true, .cull = true, .order = VAT_ORDER_Y});
    for (int count = 0, size = 1; size <= 1000; size *= 10) {
        for (; count < size; count++) {
            vat_spawn_desc desc = {arm, .play.clip = ARM_WAVE, .position = {40, roll(50, 4000)}};
            desc.position[1] = count ? desc.position[1] : 60;
            hold_square(crowd, square, (vat_attach_desc){rig_spawn(crowd, desc), "tip", "hand"});
        }
        rig_picture before = rig_draw(crowd, rig_pixels);
        long requests = rig.heap.requests;
        assert_ok(vat_set_time(crowd, vat_get_crowd_info(crowd)->time + 0.2));
        rig_picture after = rig_draw(crowd, rig_pixels);
        assert_true(rig_difference(&before, &after) > 0);
        assert_int_equal(spy.upload_bytes, 0);
        assert_int_equal(spy.compiles, 0);
        assert_int_equal(spy.draws + spy.offscreen_draws + spy.copies, 3);
        assert_int_equal(rig.heap.requests, requests);
        rig_draw(crowd, rig_pixels);
        assert_int_equal(spy.offscreen_draws, 0);
    }
}

TEST(what_reaches_into_view_is_drawn_and_the_rest_is_culled) {
    vat_crowd *crowd = rig_crowd((vat_crowd_desc){.attachments = true, .cull = true});
    vat_instance arm = rig_spawn(crowd, (vat_spawn_desc){rig_arm(ARM_2D), .position = {-500, 9}});
    vat_model *square = rig_square(RED);
    vat_instance kite = hold_square(crowd, square, (vat_attach_desc){arm, "tip"});
    rig_draw(crowd, rig_pixels);
    assert_int_equal(vat_get_crowd_info(crowd)->drawn, 0);
    assert_ok(vat_set_position(crowd, kite, 500, 0, 0));
    assert_color(rig_draw(crowd, rig_pixels).at[12][48], RED);
    assert_int_equal(vat_get_crowd_info(crowd)->drawn, 1);

    // What it hangs from is worked out too, though that is culled.
    vat_instance tail = hold_square(crowd, square, (vat_attach_desc){kite});
    assert_ok(vat_set_scale(crowd, tail, 1, 1, 1));
    assert_ok(vat_set_position(crowd, tail, 100, 0, 0));
    assert_ok(vat_set_position(crowd, arm, -1300, 9, 0));
    for (int i = 0; i < 9; i++)
        hold_square(crowd, square, (vat_attach_desc){arm});
    assert_color(rig_draw(crowd, rig_pixels).at[12][48], RED);
    assert_int_equal(vat_get_crowd_info(crowd)->drawn, 1);
    assert_int_equal(spy.offscreen_vertices, 2 * 4);
    assert_ok(vat_set_position(crowd, arm, 0, 5000, 0));
    rig_draw(crowd, rig_pixels);
    assert_int_equal(vat_get_crowd_info(crowd)->drawn, 0);
    assert_int_equal(spy.offscreen_draws, 0);
}

TEST(they_outlast_changes_of_model_and_parent) {
    vat_model *arm = rig_arm(ARM_2D), *red = rig_square(RED), *green = rig_square(GREEN);
    vat_crowd *crowd = rig_crowd((vat_crowd_desc){.attachments = true, .cull = true});
    vat_instance holder = rig_spawn(crowd, (vat_spawn_desc){arm, .position = {0, 20}});
    vat_instance held = hold_square(crowd, red, (vat_attach_desc){holder, "tip", "hand"});
    assert_color(rig_draw(crowd, rig_pixels).at[26][50], RED);
    assert_ok(vat_set_model(crowd, held, green));
    assert_ok(vat_remove_model(crowd, red));
    assert_color(rig_draw(crowd, rig_pixels).at[26][50], GREEN);
    assert_ok(vat_replace_model(arm, test_arm_asset(ARM_BONES_2D), NULL));
    assert_color(rig_draw(crowd, rig_pixels).at[26][50], GREEN);
    assert_ok(vat_set_model(crowd, holder, rig_arm(ARM_2D)));
    assert_ok(vat_remove_model(crowd, arm));
    assert_color(rig_draw(crowd, rig_pixels).at[26][50], GREEN);
    assert_ok(vat_detach(crowd, held));
    assert_ok(vat_remove(crowd, holder));
    assert_color(rig_draw(crowd, rig_pixels).at[26][50], GREEN);
}

TEST(a_draw_that_wants_memory_fails_and_the_next_is_whole) {
    vat_model *arm = rig_arm(ARM_2D), *red = rig_square(RED);
    for (long request = 1, failed = true; failed; request++) {
        vat_crowd *crowd = rig_crowd((vat_crowd_desc){.attachments = true, .cull = true});
        vat_instance holder = rig_spawn(crowd, (vat_spawn_desc){arm, .position = {0, 20}});
        hold_square(crowd, red, (vat_attach_desc){holder, "tip", "hand"});
        rig.heap.fail_at = rig.heap.requests + request;
        failed = vat_draw(crowd, rig_pixels) != VAT_OK;
        rig.heap.fail_at = 0;
        assert_color(rig_draw(crowd, rig_pixels).at[26][50], RED);
        vat_destroy_crowd(crowd);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(nested_ones_are_drawn_at_their_sockets_through_fades_and_interruptions),
        RIG_TEST(in_2d_the_picture_is_that_of_a_host_that_places_them),
#if TEST_3D
        RIG_TEST(so_it_is_in_3d_with_light_and_mirrors),
#endif
        RIG_TEST(a_still_crowd_uploads_nothing_and_makes_the_same_calls_at_any_size),
        RIG_TEST(what_reaches_into_view_is_drawn_and_the_rest_is_culled),
        RIG_TEST(they_outlast_changes_of_model_and_parent),
        RIG_TEST(a_draw_that_wants_memory_fails_and_the_next_is_whole),
    };
    return cmocka_run_group_tests(tests, test_bake_arms, NULL);
}
