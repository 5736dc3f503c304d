// Random calls between draws. The library uploads only what changed, so after each draw the picture
// is compared with one that is painted here from nothing but vat_get_instance_info().
#include "rig.h"

#include <math.h>

enum {
    MODELS = 3,
    MAX_INSTANCES = 700,
    FRAMES = 120,
    SMALL = 8, // the sides of the squares: a flipbook, and a mesh
    LARGE = 24,
    GRID = 8, // squares stand on a grid, so that pixels in the middle of a cell are far from edges
};

static const char *const skins[] = {"dim", "bright"};

typedef struct world {
    test_random random;
    test_path folders[MODELS];
    vat_model *models[MODELS];
    int model_count;
    vat_crowd *crowd;
    vat_crowd_desc desc;
    vat_instance instances[MAX_INSTANCES];
    int count;
} world;

static world w;

// Red tells the model, and green the clip and the skin. Blue is left to the tint.
static void pose(const test_moment *at) {
    const float color[] = {0.3f * (float)(*(int *)at->user + 1),
                           0.2f * (float)(1 + 2 * at->clip + at->skin), 1, 1};
    test_record_square(at->recorder, 1, 0, 0, 1, color);
}

static uint32_t color_of(const vat_instance_info *info) {
    uint32_t model = 0;
    while (w.models[model] != info->model)
        model++;
    return (model + 1) * 153 / 2 << 24 | (uint32_t)(51 * (1 + 2 * info->clip + info->skin)) << 16 |
           (uint32_t)lroundf(255 * info->tint[2]) << 8 | 0xFF;
}

static int roll(int sides) {
    return test_random_below(&w.random, sides);
}

// Some are off the screen.
static float any_coordinate(void) {
    return (float)(GRID * (roll(RIG_SIDE / GRID + 6) - 4));
}

static void spawn(void) {
    vat_spawn_desc desc = {w.models[roll(w.model_count)], .tint = {1, 1, 1, 1}};
    desc.skin = roll(2);
    desc.position[0] = any_coordinate();
    desc.position[1] = any_coordinate();
    desc.scale[0] = desc.scale[1] = roll(20) ? SMALL : LARGE;
    w.instances[w.count++] = rig_spawn(w.crowd, desc);
}

static void remove_instance(int index) {
    assert_ok(vat_remove(w.crowd, w.instances[index]));
    w.instances[index] = w.instances[--w.count];
}

static vat_result change(vat_instance instance, int kind) {
    float x = any_coordinate(), y = any_coordinate(), side = roll(20) ? SMALL : LARGE;
    switch (kind) {
    case 0:
        return vat_set_position(w.crowd, instance, x, y, 0);
    case 1:
        return vat_set_scale(w.crowd, instance, side, side, 1);
    case 2:
        return vat_set_tint(w.crowd, instance, 1, 1, (float)roll(16) / 15, 1);
    case 3:
        return vat_set_hidden(w.crowd, instance, roll(3) == 0);
    case 4:
        return vat_set_skin(w.crowd, instance, roll(2));
    case 5:
        return vat_set_sort_key(w.crowd, instance, (float)roll(9));
    default: // any fade is over by the next frame
        return vat_play(w.crowd, instance,
                        &(vat_play_desc){roll(2), .fade = w.desc.fades ? 0.5f : 0});
    }
}

static void move_many(void) {
    static float xy[MAX_INSTANCES][2];
    int count = roll(2) ? w.count : roll(w.count + 1);
    for (int i = 0; i < 2 * count; i++)
        xy[i / 2][i % 2] = any_coordinate();
    assert_ok(vat_update(w.crowd, &(vat_update_desc){count, {w.instances}, {xy}}));
}

// The model is replaced under its instances, or leaves and is loaded again.
static void renew_model(int model) {
    if (roll(2)) {
        assert_ok(vat_replace_model(w.models[model], test_load(w.folders[model].text), NULL));
        return;
    }
    for (int i = w.count; i-- > 0;)
        if (vat_get_instance_info(w.crowd, w.instances[i])->model == w.models[model])
            remove_instance(i);
    assert_ok(vat_add_model(w.crowd, w.models[model]));
    assert_ok(vat_remove_model(w.crowd, w.models[model]));
    vat_release_model(w.models[model]);
    w.models[model] = vat_load_model(rig.vat, w.folders[model].text, NULL);
}

// One kind of call, made once, a few times or many, since each amount is uploaded in its own way.
static void make_calls(void) {
    static const int amounts[] = {1, 1, 5, 30, 300};
    int kind = roll(12), amount = amounts[roll(TEST_COUNT(amounts))];
    if (kind == 10)
        move_many();
    if (kind == 11 && amount == 30)
        renew_model(roll(w.model_count));
    for (int i = 0; i < amount && kind < 10; i++) {
        int index = roll(w.count);
        if (kind > 7 && w.count < MAX_INSTANCES)
            spawn();
        else if (kind == 7 && w.count > 0)
            remove_instance(index);
        else if (kind < 7 && w.count > 0)
            assert_ok(change(w.instances[index], kind));
    }
}

static void check_draw(vat_draw_desc desc, int frame) {
    uint32_t cells[RIG_SIDE / GRID][RIG_SIDE / GRID] = {{0}};
    rig_picture picture = rig_draw_with(w.crowd, rig_pixels, desc);
    int end = desc.ranged && desc.first + desc.count < w.count ? desc.first + desc.count : w.count;
    for (int place = desc.ranged ? desc.first : 0; place < end; place++) {
        const vat_instance_info *info =
            vat_get_instance_info(w.crowd, vat_get_instance_at(w.crowd, place));
        int side = info->hidden ? 0 : (int)info->scale[0] / GRID;
        for (int i = 0; i < side * side; i++) {
            int x = (int)info->position[0] / GRID + i % side,
                y = (int)info->position[1] / GRID + i / side;
            if (x >= 0 && y >= 0 && x < RIG_SIDE / GRID && y < RIG_SIDE / GRID)
                cells[y][x] = color_of(info);
        }
    }
    for (int y = 0; y < RIG_SIDE / GRID; y++)
        for (int x = 0; x < RIG_SIDE / GRID; x++) {
            uint32_t shown = picture.at[GRID * y + GRID / 2][GRID * x + GRID / 2];
            rig_check_color(shown, cells[y][x] | BLACK, "frame", frame);
        }
}

static void play(vat_crowd_desc desc, int model_count, uint64_t seed) {
    w = (world){
        .random = {seed}, .model_count = model_count, .crowd = rig_crowd(desc), .desc = desc};
    for (int i = 0; i < model_count; i++) {
        w.folders[i] = test_folder();
        test_bake(&(test_character){{.skin_names = skins, .skin_count = 2},
                                    .clips = {{"a", 0.1}, {"b", 0.2}},
                                    .pose = pose,
                                    .user = &i},
                  w.folders[i].text);
        w.models[i] = vat_load_model(rig.vat, w.folders[i].text, NULL);
    }
    vat_view *second = vat_create_view(w.crowd, &(vat_view_desc){.detail = 2});
    for (int frame = 1; frame <= FRAMES; frame++) {
        for (int calls = roll(4); calls > 0; calls--)
            make_calls();
        assert_ok(vat_set_time(w.crowd, 20.0 * frame)); // which rebases the clock now and then
        vat_draw_desc draw = {.ranged = roll(4) == 0};
        draw.first = roll(w.count);
        draw.count = roll(w.count);
        draw.view = roll(4) ? NULL : second;
        check_draw(draw, frame);
    }
    vat_destroy_crowd(w.crowd);
}

TEST(a_plain_crowd_shows_every_change) {
    play((vat_crowd_desc){0}, 1, 1);
    play((vat_crowd_desc){.fades = true}, 1, 2);
}

TEST(so_does_a_sorted_and_culled_one) {
    play((vat_crowd_desc){.order = VAT_ORDER_KEY, .cull = true}, 1, 3);
    play((vat_crowd_desc){.order = VAT_ORDER_Y, .fades = true}, MODELS, 4);
}

TEST(so_does_one_of_meshes_and_flipbooks) {
    play((vat_crowd_desc){.lod = true, .lod_pixels = 12}, 1, 5);
    play(
        (vat_crowd_desc){
            .order = VAT_ORDER_Y, .fades = true, .cull = true, .lod = true, .lod_pixels = 12},
        MODELS, 6);
}

TEST(so_does_one_that_is_drawn_without_instancing) {
    rig_use_context((vat_desc){.no_instancing = true});
    play((vat_crowd_desc){.order = VAT_ORDER_KEY, .cull = true}, MODELS, 7);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_plain_crowd_shows_every_change),
        RIG_TEST(so_does_a_sorted_and_culled_one),
        RIG_TEST(so_does_one_of_meshes_and_flipbooks),
        RIG_TEST(so_does_one_that_is_drawn_without_instancing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
