// Outfits and group colours as they are drawn. The judge is this file's own reading of doll.h.
#include "doll.h"
#include "rig.h"

enum {
    DOLLS = 48,
    ACROSS = 3,
    SIDE = 5, // of a doll's column, in pixels
    PIECES = 5,
    GROUPS = 4,
};

enum {
    CAP,
    HELMET,
    CAPE,
    WIND,
    BOOTS
};
enum {
    SKIN,
    TEAM,
    HAIR,
    TRIM,
    NO_GROUP
};

static const char *const piece_names[PIECES] = {"cap", "helmet", "cape", "wind", "boots"};
static const char *const group_names[GROUPS] = {"skin", "team", "hair", "trim"};

typedef struct doll {
    vat_instance instance;
    int places[PIECES]; // in its outfit, from 1; 0 if it is not worn
    uint32_t colors[GROUPS + 1];
    int clip;
} doll;

typedef struct parade {
    vat_model *model;
    vat_crowd *crowd;
    doll dolls[DOLLS];
    test_random random;
} parade;

static int x_of(int index) {
    return 1 + index % ACROSS * (DOLL_COLUMNS * SIDE + 2);
}

static int y_of(int index) {
    return 1 + index / ACROSS * (SIDE + 3);
}

static void spawn(parade *p, int index) {
    vat_spawn_desc desc = {.model = p->model,
                           .position = {(float)x_of(index), (float)y_of(index)},
                           .scale = {SIDE, SIDE, 1}};
    p->dolls[index] =
        (doll){rig_spawn(p->crowd, desc), {[CAP] = 1}, {WHITE, WHITE, WHITE, WHITE, WHITE}};
}

static void open_parade(parade *p, vat_mode mode, vat_crowd_desc desc) {
    test_character character = test_doll(mode);
    desc.outfits = true;
    *p = (parade){rig_model(&character), rig_crowd(desc), .random = {16}};
    for (int i = 0; i < DOLLS; i++)
        spawn(p, i);
}

// Each digit of `seed`, in base PIECES + 1, names a piece.
static void dress(parade *p, doll *d, int seed) {
    const char *names[16];
    int count = 0;
    for (int piece = 0; piece < PIECES; piece++)
        d->places[piece] = 0;
    for (; seed > 0; seed /= PIECES + 1) {
        int piece = seed % (PIECES + 1) - 1;
        if (piece < 0)
            continue;
        names[count++] = piece_names[piece];
        d->places[piece] = count;
    }
    assert_ok(vat_set_outfit(p->crowd, d->instance, names, count));
}

static void paint(parade *p, doll *d, int group, uint32_t rgba) {
    d->colors[group] = rgba;
    assert_ok(vat_set_group_color(p->crowd, d->instance, group_names[group],
                                  (float)(rgba >> 24) / 255, (float)(rgba >> 16 & 0xFF) / 255,
                                  (float)(rgba >> 8 & 0xFF) / 255));
}

static void play(parade *p, doll *d, int clip, float fade) {
    d->clip = clip;
    assert_ok(vat_play(p->crowd, d->instance, &(vat_play_desc){.clip = clip, .fade = fade}));
}

static uint32_t expected_color(const doll *d, int column) {
    static const int groups[DOLL_COLUMNS] = {SKIN, TEAM, NO_GROUP, TEAM,
                                             TEAM, HAIR, TRIM,     NO_GROUP};
    const int *at = d->places;
    const bool shows[DOLL_COLUMNS] = {true,
                                      at[CAP] > at[HELMET],
                                      at[HELMET] > at[CAP],
                                      at[CAPE] && !at[WIND],
                                      at[CAPE] && at[WIND],
                                      !at[HELMET],
                                      at[BOOTS] > 0,
                                      at[BOOTS] && d->clip == 1};
    return shows[column] ? d->colors[groups[column]] : BLACK;
}

static const vat_crowd_info *check(parade *p) {
    rig_picture picture = rig_draw(p->crowd, rig_pixels);
    for (int i = 0; i < DOLLS; i++)
        for (int column = 0; column < DOLL_COLUMNS; column++)
            assert_color(picture.at[y_of(i) + SIDE / 2][x_of(i) + column * SIDE + SIDE / 2],
                         expected_color(&p->dolls[i], column));
    return vat_get_crowd_info(p->crowd);
}

// With `variety` small, dolls often share an outfit.
static void change_one(parade *p, int variety) {
    static const uint32_t colors[] = {WHITE, RED, GREEN, BLUE};
    int index = test_random_below(&p->random, DOLLS), what = test_random_below(&p->random, 8);
    doll *d = &p->dolls[index];
    if (what < 4) {
        dress(p, d, 97 * test_random_below(&p->random, variety));
    } else if (what < 6) {
        paint(p, d, test_random_below(&p->random, GROUPS),
              colors[test_random_below(&p->random, 4)]);
    } else if (what < 7) {
        play(p, d, test_random_below(&p->random, 2), 0);
    } else {
        assert_ok(vat_remove(p->crowd, d->instance));
        spawn(p, index);
    }
}

static void check_random_changes(parade *p, int variety, int draw_calls) {
    for (int frame = 0; frame < 40; frame++) {
        assert_int_equal(check(p)->draw_calls, draw_calls);
        for (int i = 0; i < (frame % 4 ? 2 : 100); i++)
            change_one(p, variety);
    }
    check(p);
    rig_settle(p->crowd, rig_pixels, (vat_draw_desc){0});
    long requests = rig.heap.requests;
    assert_int_equal(check(p)->upload_bytes, 0);
    assert_int_equal(rig.heap.requests, requests);
}

TEST(any_mix_of_outfits_is_one_draw) {
    parade p;
    open_parade(&p, VAT_MODE_2D, (vat_crowd_desc){0});
    check_random_changes(&p, 1000, 1);
}

TEST(outfits_need_no_instancing) {
    parade p;
    rig_use_context((vat_desc){.no_instancing = true});
    open_parade(&p, VAT_MODE_2D, (vat_crowd_desc){0});
    check_random_changes(&p, 1000, DOLLS);
}

#if VAT_3D
TEST(any_mix_of_outfits_is_one_draw_in_3d) {
    parade p;
    open_parade(&p, VAT_MODE_VERTEX_3D, (vat_crowd_desc){0});
    check_random_changes(&p, 1000, 1);
}
#endif

TEST(flipbooks_and_meshes_show_the_same_outfits) {
    parade p;
    open_parade(&p, VAT_MODE_2D, (vat_crowd_desc){.lod = true});
    check_random_changes(&p, 4, 1);
    assert_in_range(check(&p)->flipbooks, 1, DOLLS - 1);
}

static void form_teams(parade *p, int outfits) {
    for (int i = 0; i < DOLLS; i++) {
        dress(p, &p->dolls[i], 1 + i % outfits);
        paint(p, &p->dolls[i], TEAM, i / outfits % 2 ? RED : BLUE);
    }
}

TEST(shared_outfits_are_flipbooks_and_a_lone_one_is_a_mesh) {
    parade p;
    open_parade(&p, VAT_MODE_2D, (vat_crowd_desc){.lod = true});
    size_t first_bytes = check(&p)->flipbook_bytes;
    form_teams(&p, 5);
    assert_int_equal(check(&p)->flipbooks, DOLLS);
    assert_true(check(&p)->flipbook_bytes > first_bytes);
    paint(&p, &p.dolls[0], SKIN, GREEN);
    assert_int_equal(check(&p)->flipbooks, DOLLS - 1);
    paint(&p, &p.dolls[10], SKIN, GREEN);
    assert_int_equal(check(&p)->flipbooks, DOLLS);
}

TEST(outfits_that_the_sheet_has_no_room_for_stay_meshes) {
    parade p;
    open_parade(&p, VAT_MODE_2D, (vat_crowd_desc){.lod = true, .lod_bytes = 1 << 20});
    form_teams(&p, 5);
    assert_in_range(check(&p)->flipbooks, 2, DOLLS - 2);
    assert_in_range(check(&p)->flipbook_bytes, 1, 1 << 20);
    form_teams(&p, 1);
    assert_int_equal(check(&p)->flipbooks, DOLLS);
    check_random_changes(&p, 4, 1);
}

TEST(an_instance_submits_only_what_it_wears) {
    parade p;
    open_parade(&p, VAT_MODE_2D, (vat_crowd_desc){0});
    uint64_t plain = check(&p)->triangles;
    dress(&p, &p.dolls[7], 1 + BOOTS);
    assert_in_range(check(&p)->triangles - plain, 1, 2 * DOLL_BOOTS);
}

TEST(a_fade_keeps_the_outfit) {
    parade p;
    open_parade(&p, VAT_MODE_2D, (vat_crowd_desc){.fades = true});
    for (int i = 0; i < DOLLS; i++) {
        dress(&p, &p.dolls[i], i);
        paint(&p, &p.dolls[i], i % GROUPS, RED);
        play(&p, &p.dolls[i], 1, 1);
    }
    assert_ok(vat_set_time(p.crowd, 0.75));
    check(&p);
}

TEST(outfits_outlast_other_models_a_new_bake_and_a_lost_context) {
    parade p;
    test_character character = test_doll(VAT_MODE_2D);
    open_parade(&p, VAT_MODE_2D, (vat_crowd_desc){.lod = true});
    form_teams(&p, 5);
    dress(&p, &p.dolls[3], 1000);
    check(&p);
    vat_model *square = rig_square(GREEN);
    vat_instance other =
        rig_spawn(p.crowd, (vat_spawn_desc){.model = square, .position = {127, 64}});
    assert_int_equal(check(&p)->draw_calls, 1);
    assert_color(rig_look().at[64][127], GREEN);
    assert_ok(vat_replace_model(p.model, test_bake_asset(&character), NULL));
    assert_int_equal(check(&p)->flipbooks, DOLLS);
    assert_ok(vat_remove(p.crowd, other));
    assert_ok(vat_remove_model(p.crowd, square));
    check(&p);
    vat_lose_gl(rig.vat);
    host_close(&rig.host);
    rig_open_host(&rig.host, false);
    assert_ok(vat_restore_gl(rig.vat));
    assert_int_equal(check(&p)->flipbooks, DOLLS - 1);
}

TEST(a_draw_that_lacked_memory_is_made_good_by_the_next) {
    parade p;
    open_parade(&p, VAT_MODE_2D, (vat_crowd_desc){.lod = true});
    form_teams(&p, 5);
    dress(&p, &p.dolls[3], 1000);
    vat_result result = VAT_ERROR_MEMORY;
    for (long skipped = 0; result; skipped++) {
        rig.heap.fail_at = rig.heap.requests + skipped + 1;
        result = vat_draw(p.crowd, rig_pixels);
        assert_true(result == VAT_ERROR_MEMORY || (result == VAT_OK && skipped > 0));
    }
    rig.heap.fail_at = 0;
    assert_int_equal(check(&p)->flipbooks, DOLLS - 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(any_mix_of_outfits_is_one_draw),
        RIG_TEST(outfits_need_no_instancing),
#if VAT_3D
        RIG_TEST(any_mix_of_outfits_is_one_draw_in_3d),
#endif
        RIG_TEST(flipbooks_and_meshes_show_the_same_outfits),
        RIG_TEST(shared_outfits_are_flipbooks_and_a_lone_one_is_a_mesh),
        RIG_TEST(outfits_that_the_sheet_has_no_room_for_stay_meshes),
        RIG_TEST(an_instance_submits_only_what_it_wears),
        RIG_TEST(a_fade_keeps_the_outfit),
        RIG_TEST(outfits_outlast_other_models_a_new_bake_and_a_lost_context),
        RIG_TEST(a_draw_that_lacked_memory_is_made_good_by_the_next),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
