// Attachments that paint in among their parents' parts.
#include "arm.h"
#include "rig.h"

#include <string.h>

// Everything is a half-clear square at the origin, so one pixel tells the order of painting. Each
// letter has a colour. The stack has the slots r, g and b, and moves r to the top at half time.
static const char letters[] = "rgbxyz";
static const float colors[][4] = {{1, 0, 0, 0.3f}, {0, 1, 0, 0.3f}, {0, 0, 1, 0.3f},
                                  {1, 1, 0, 0.3f}, {0, 1, 1, 0.3f}, {1, 0, 1, 0.3f}};

enum {
    FILLER = 30, // parts in a corner, so that the slots lie in different chunks
};

static const float *color_of(char letter) {
    return colors[strchr(letters, letter) - letters];
}

// With `user`, the filler is a piece.
static void build_stack(vat_recorder *recorder, void *user) {
    test_add_square(recorder, &(vat_part_desc){.slot = "r"});
    test_add_square(recorder, &(vat_part_desc){.slot = "g"});
    for (int i = 0; i < FILLER; i++)
        test_add_square(recorder, &(vat_part_desc){.piece = user != NULL});
    test_add_square(recorder, &(vat_part_desc){.slot = "b"});
}

static void pose_stack(const test_moment *at) {
    for (int place = 0; place < 3; place++) {
        int part = (place + (at->time >= 0.5)) % 3;
        test_record_square(at->recorder, part < 2 ? 1 + part : 3 + FILLER, 0, 0, 60, colors[part]);
        for (int i = 0; part == 1 && i < FILLER; i++)
            test_record_square(at->recorder, 3 + i, 58, 58, 2, NULL);
    }
}

static struct {
    vat_crowd *crowd;
    vat_model *stack, *square, *sprite;
} it;

static vat_model *white_sprite(float side) {
    static const uint8_t white[] = {255, 255, 255, 255};
    return vat_create_model(
        rig.vat, vat_create_sprite(&(vat_sprite_desc){white, 1, 1, .scale = side}, NULL), NULL);
}

static vat_instance start(vat_crowd_desc desc) {
    desc.attachments = true;
    it.crowd = rig_crowd(desc);
    it.stack = rig_model(&(test_character){.build = build_stack, .pose = pose_stack});
    it.square = rig_square(WHITE);
    it.sprite = white_sprite(1);
    return rig_spawn(it.crowd, (vat_spawn_desc){it.stack});
}

// An x is a sprite, which joins runs, and the others are meshes.
static vat_instance hold(char letter, vat_attach_desc desc) {
    vat_spawn_desc square = {letter == 'x' ? it.sprite : it.square, .scale = {60, 60}};
    memcpy(square.tint, color_of(letter), sizeof square.tint);
    vat_instance held = rig_spawn(it.crowd, square);
    assert_ok(vat_attach(it.crowd, held, &desc));
    return held;
}

static uint32_t paint(const char *order) {
    uint32_t rgba = BLACK;
    for (int channel = 0; channel < 3; channel++) {
        float value = 0;
        for (const char *letter = order; *letter; letter++)
            value += (color_of(*letter)[channel] - value) * color_of(*letter)[3];
        rgba |= (uint32_t)(255 * value + 0.5f) << (24 - 8 * channel);
    }
    return rgba;
}

#define assert_painted(order) \
    assert_color(rig_settle(it.crowd, rig_pixels, (vat_draw_desc){0}).at[20][20], paint(order))

TEST(they_go_with_their_slots_as_the_draw_order_changes) {
    vat_instance stack = start((vat_crowd_desc){.fades = true});
    hold('x', (vat_attach_desc){stack, .slot = "r"});
    vat_instance y = hold('y', (vat_attach_desc){stack, .slot = "g", .behind = true});
    assert_painted("rxygb");
    assert_int_equal(spy.draws, 1);
    assert_ok(vat_set_time(it.crowd, 0.7));
    rig_draw(it.crowd, rig_pixels);
    assert_int_equal(spy.upload_bytes, 0);
    assert_painted("ygbrx");
    assert_ok(vat_attach(it.crowd, y, &(vat_attach_desc){stack, .slot = "b", .behind = true}));
    hold('z', (vat_attach_desc){stack, .behind = true});
    assert_painted("zgybrx");
    assert_ok(vat_set_hidden(it.crowd, y, true));
    assert_painted("zgbrx");
}

TEST(they_keep_their_slots_in_any_outfit) {
    static const char *const filler[] = {"filler"};
    vat_instance stack = start((vat_crowd_desc){.outfits = true});
    test_character dressed = {.desc = {.piece_names = filler, .piece_count = 1},
                              .build = build_stack,
                              .pose = pose_stack,
                              .user = &it};
    assert_ok(vat_set_model(it.crowd, stack, rig_model(&dressed)));
    hold('x', (vat_attach_desc){stack, .slot = "b", .behind = true});
    hold('y', (vat_attach_desc){stack, .slot = "r"});
    assert_painted("rygxb");
    assert_ok(vat_set_outfit(it.crowd, stack, filler, 1));
    assert_painted("rygxb");
    assert_ok(vat_set_time(it.crowd, 0.7));
    assert_painted("gxbry");
    assert_ok(vat_set_outfit(it.crowd, stack, NULL, 0));
    assert_painted("gxbry");
}

TEST(slots_nest) {
    vat_instance outer = start((vat_crowd_desc){0});
    vat_instance inner = rig_spawn(it.crowd, (vat_spawn_desc){it.stack, .play.time = 0.25});
    assert_ok(vat_attach(it.crowd, inner, &(vat_attach_desc){outer, .slot = "r"}));
    hold('y', (vat_attach_desc){hold('x', (vat_attach_desc){inner, .slot = "r"})});
    const char *orders[] = {"rrxygbgb", "rgbrxygb", "gbrgbrxy", "gbrrxygb"};
    for (int i = 0; i < 4; i++) {
        assert_ok(vat_set_time(it.crowd, 0.1 + 0.25 * i));
        assert_painted(orders[i]);
    }
}

TEST(ranges_draw_each_family_once_and_whole) {
    vat_instance first = start((vat_crowd_desc){0});
    hold('x', (vat_attach_desc){first, .slot = "r"});
    hold('x', (vat_attach_desc){first});
    vat_instance second = rig_spawn(it.crowd, (vat_spawn_desc){it.stack});
    hold('x', (vat_attach_desc){second, .behind = true});
    hold('y', (vat_attach_desc){second, .slot = "g"});
    const char *heads[] = {"", "", "", "rxgbx", "rxgbx", "rxgbx", "rxgbxxrgyb"};
    for (int cut = 0; cut <= 6; cut++) {
        vat_draw_desc head = {.ranged = true, .count = cut};
        assert_color(rig_draw_with(it.crowd, rig_pixels, head).at[20][20], paint(heads[cut]));
        assert_ok(vat_draw_with(it.crowd, rig_pixels, &(vat_draw_desc){true, cut, 6}));
        assert_color(rig_look().at[20][20], paint(heads[6]));
    }
}

// A slot in the lower half of the draw order counts as behind.
TEST(a_parent_that_is_drawn_in_one_piece_has_them_on_the_nearer_side) {
    for (int instancing = 0; instancing < 2; instancing++) {
        rig_use_context((vat_desc){.no_instancing = !instancing});
        vat_instance stack = start((vat_crowd_desc){.lod = instancing, .lod_pixels = 100});
        hold('x', (vat_attach_desc){stack, .slot = "b"});
        hold('y', (vat_attach_desc){stack, .slot = "r", .behind = true});
        assert_painted("yrgbx");
        assert_int_equal(vat_get_crowd_info(it.crowd)->flipbooks, 2 * instancing);
    }
}

// ---- Random changes -----------------------------------------------------------------------------

enum {
    MEMBERS = 24,
    ROUNDS = 200,
};

typedef struct troupe {
    vat_crowd *crowd;
    vat_model *models[2]; // an arm and a sprite
    vat_instance members[MEMBERS];
    test_random random;
} troupe;

// Some changes are refused, such as cycles, and alike in both troupes.
static void change_at_random(troupe *t) {
    static const char *const sockets[] = {NULL, "tip", "elbow"}, *const slots[] = {NULL, "hand"};
    vat_instance *member = &t->members[test_random_below(&t->random, MEMBERS)];
    vat_instance other = t->members[test_random_below(&t->random, MEMBERS)];
    int n = test_random_below(&t->random, 600), kind = test_random_below(&t->random, 16);
    float x = (float)test_random_below(&t->random, 500) - 200, y = (float)(n % 150);
    if (!vat_is_alive(t->crowd, *member))
        *member =
            vat_spawn(t->crowd, &(vat_spawn_desc){t->models[n % 3 == 0], .position = {x, y},
                                                  .tint = {y / 150, 1, (float)n / 600, 0.7f}});
    else if (kind < 5)
        vat_attach(
            t->crowd, *member,
            &(vat_attach_desc){other, sockets[n % 3], slots[n / 3 % 2], n / 6 % 2, n % 5 == 0});
    else if (kind < 8)
        vat_set_position(t->crowd, *member, x / 2, y / 3, 0);
    else if (kind < 11)
        vat_play(t->crowd, *member, &(vat_play_desc){n % ARM_CLIPS, .fade = 0.8f});
    else if (kind == 11)
        vat_set_scale(t->crowd, *member, n % 2 ? -1.5f : 0.7f, 1.2f, 1);
    else if (kind == 12)
        vat_set_hidden(t->crowd, *member, n % 4 == 0);
    else if (kind == 13)
        vat_set_model(t->crowd, *member, t->models[n % 2]);
    else if (kind == 14)
        vat_detach(t->crowd, *member);
    else if (n % 2)
        vat_remove(t->crowd, *member);
}

// A model that comes and goes makes the second crowd work out its attachments from nothing.
TEST(after_random_changes_a_culled_crowd_looks_like_one_that_starts_afresh) {
    vat_model *arm = vat_create_model(rig.vat, test_arm_asset(ARM_2D), NULL);
    vat_model *sprite = white_sprite(9), *guest = white_sprite(1);
    troupe troupes[2];
    for (int i = 0; i < 2; i++)
        troupes[i] =
            (troupe){rig_crowd((vat_crowd_desc){
                         .attachments = true, .fades = true, .order = VAT_ORDER_Y, .cull = i == 0}),
                     {arm, sprite},
                     .random = {16}};
    double coverage = 0;
    for (int round = 0; round < ROUNDS; round++) {
        rig_picture pictures[2];
        assert_ok(vat_add_model(troupes[1].crowd, guest));
        assert_ok(vat_remove_model(troupes[1].crowd, guest));
        for (int i = 0; i < 2; i++) {
            for (int change = 0; change < (round ? round % 5 : 60); change++)
                change_at_random(&troupes[i]);
            assert_ok(vat_set_time(troupes[i].crowd, (round - round % 2) * 0.031));
            pictures[i] = rig_draw(troupes[i].crowd, rig_pixels);
        }
        assert_near(rig_difference(&pictures[0], &pictures[1]), 0, 0);
        coverage += rig_coverage(&pictures[0]) / ROUNDS;
    }
    assert_true(coverage > 0.02);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(they_go_with_their_slots_as_the_draw_order_changes),
        RIG_TEST(they_keep_their_slots_in_any_outfit),
        RIG_TEST(slots_nest),
        RIG_TEST(ranges_draw_each_family_once_and_whole),
        RIG_TEST(a_parent_that_is_drawn_in_one_piece_has_them_on_the_nearer_side),
        RIG_TEST(after_random_changes_a_culled_crowd_looks_like_one_that_starts_afresh),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
