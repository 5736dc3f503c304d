// The flipbook sheet over time: what is painted, what gives way, and at what rate.
#include "rig.h"

#include <math.h>

enum {
    SKINS = 8,
    SIDE = 12,
    CELL_BYTES = 16 * 16 * 16 / 3, // of a picture for `lod_pixels` of 14, with its mipmaps
    MOST_OFFSCREEN_DRAWS = 32,     // in one frame
    DENSE_TRIANGLES = 4000,
};

static const char *const skins[SKINS] = {"a", "b", "c", "d", "e", "f", "g", "h"};

// Red tells the clip's time, green the clip and blue the skin.
static uint32_t color_of(int clip, int skin) {
    return (uint32_t)(30 * clip + 20) << 16 | (uint32_t)(30 * skin + 20) << 8 | 0xFF;
}

static void pose_colored(const test_moment *at) {
    uint32_t color = color_of(at->clip, at->skin);
    test_record_square(at->recorder, 1, 0, 0, SIDE,
                       (float[]){(float)fmin(at->time, 1), (float)(color >> 16) / 255,
                                 (float)(color >> 8 & 0xFF) / 255, 1});
}

static vat_model *colored(int skin_count, int clip_count, double duration) {
    test_character character = {{.fps = 30, .skin_names = skins, .skin_count = skin_count},
                                .pose = pose_colored};
    for (int i = 0; i < clip_count; i++)
        character.clips[i] = (vat_clip_desc){skins[i], duration};
    return rig_model(&character);
}

static vat_crowd *crowd_with_cells(int cells) {
    return rig_crowd((vat_crowd_desc){
        .lod = true, .lod_pixels = 14, .lod_bytes = (size_t)cells * (CELL_BYTES + 1)});
}

static int frame; // the crowd's clock, in sixtieths of a second

static rig_picture next_frame(vat_crowd *crowd) {
    assert_ok(vat_set_time(crowd, ++frame / 60.0));
    rig_picture picture = rig_draw(crowd, rig_pixels);
    assert_int_equal(spy.draws, 1);
    assert_in_range(spy.offscreen_draws, 0, MOST_OFFSCREEN_DRAWS);
    return picture;
}

// Lets a second pass, and counts the pictures in the next of the instance at the origin.
static int count_pictures_a_second(vat_crowd *crowd) {
    bool seen[256] = {0};
    int count = 0;
    for (int i = 0; i < 120; i++) {
        uint32_t red = next_frame(crowd).at[SIDE / 2][SIDE / 2] >> 24;
        count += i >= 60 && !seen[red];
        seen[red] |= i >= 60;
    }
    assert_true(vat_get_crowd_info(crowd)->flipbooks > 0);
    return count;
}

// A fan of slivers, which is so much to paint that the spy cannot miss it.
static void add_dense(vat_recorder *recorder, void *user) {
    static uint32_t indices[3 * DENSE_TRIANGLES];
    static const float uvs[2 * (DENSE_TRIANGLES + 2)];
    (void)user;
    for (int i = 0; i < TEST_COUNT(indices); i++)
        indices[i] = (uint32_t)(i % 3 ? i / 3 + i % 3 : 0);
    vat_add_part(recorder,
                 &(vat_part_desc){"fan", DENSE_TRIANGLES + 2, TEST_COUNT(indices), indices, uvs});
}

static void pose_dense(const test_moment *at) {
    static float positions[DENSE_TRIANGLES + 2][2];
    for (int i = 1; i < TEST_COUNT(positions); i++) {
        positions[i][0] = SIDE;
        positions[i][1] = SIDE * (float)i / DENSE_TRIANGLES;
    }
    vat_record_part(at->recorder, &(vat_part_pose){1, positions[0]});
}

TEST(one_shot_clips_come_and_go_and_a_clip_in_play_is_never_painted_again) {
    vat_crowd *crowd = crowd_with_cells(256); // of the 1,024 that the one-shot clips need
    vat_model *actor = colored(SKINS, 8, 0.5);
    rig_spawn(crowd,
              (vat_spawn_desc){rig_model(&(test_character){
                                   {.fps = 30}, add_dense, .clips = {{"idle", 0.2}}, pose_dense}),
                               .position = {0, 64}});
    assert_ok(vat_add_model(crowd, actor));
    rig_settle(crowd, rig_pixels, (vat_draw_desc){0});
    vat_instance instances[6] = {0};
    uint32_t colors[6] = {0};
    long flipbooks = 0;
    for (frame = 0; frame < 600;) {
        int shot = frame / 6, turn = shot % 6, clip = shot % 8, skin = shot / 8 % SKINS;
        if (frame % 6 == 0) {
            assert_true(shot < 6 || vat_remove(crowd, instances[turn]) == VAT_OK);
            instances[turn] = rig_spawn(
                crowd, (vat_spawn_desc){actor, skin, {clip, .once = true}, {16 * (float)turn}});
            colors[turn] = color_of(clip, skin);
        }
        rig_picture picture = next_frame(crowd);
        for (int i = 0; i < 6 && i <= shot; i++)
            assert_color(picture.at[SIDE / 2][16 * i + SIDE / 2] & 0xFFFFFF, colors[i]);
        assert_in_range(spy.offscreen_vertices, 0, 3 * DENSE_TRIANGLES - 1);
        assert_near(vat_get_crowd_info(crowd)->flipbook_rate, 30, 0);
        flipbooks += vat_get_crowd_info(crowd)->flipbooks;
    }
    assert_true(flipbooks > 6 * 600); // of 7 a frame; a new clip may be a mesh until it is painted
}

TEST(a_long_clip_that_is_hidden_or_large_does_not_lower_the_rate) {
    vat_model *walker = colored(1, 1, 1), *epic = colored(1, 1, 120);
    for (int hidden = 0; hidden < 2; hidden++) {
        vat_crowd *crowd = crowd_with_cells(1000);
        float scale = hidden ? 1 : 4;
        frame = 0;
        rig_spawn(crowd, (vat_spawn_desc){walker});
        rig_spawn(crowd, (vat_spawn_desc){epic, .position = {64}, .scale = {scale, scale},
                                          .hidden = hidden});
        assert_in_range(count_pictures_a_second(crowd), 30, 31);
        // The long clip's own flipbook takes what is left, at the lowest rate.
        assert_near(vat_get_crowd_info(crowd)->flipbook_rate, hidden ? 30 : 7.5, 0);
    }
}

TEST(a_sheet_with_no_room_for_a_clip_in_play_is_told_of_once) {
    vat_model *model = colored(1, 1, 1);
    static const int cells[] = {128, 4, 0};
    for (int i = 0; i < TEST_COUNT(cells); i++) {
        vat_crowd *crowd = cells[i] ? crowd_with_cells(cells[i])
                                    : rig_crowd((vat_crowd_desc){.lod = true, .lod_bytes = 1});
        rig_spawn(crowd, (vat_spawn_desc){model});
        rig_draw(crowd, rig_pixels);
        rig_draw(crowd, rig_pixels);
        assert_int_equal(vat_get_crowd_info(crowd)->flipbooks, i == 0);
        assert_int_equal(rig.log.warnings, i);
    }
    assert_contains(rig.log.text, "lod_bytes");
}

TEST(the_rate_falls_on_a_full_sheet_and_then_recovers) {
    vat_crowd *crowd = crowd_with_cells(128);
    vat_model *model = colored(SKINS, 1, 1);
    vat_instance instances[SKINS];
    frame = 0;
    for (int skin = 0; skin < SKINS; skin++)
        instances[skin] =
            rig_spawn(crowd, (vat_spawn_desc){model, skin, .position = {16 * (float)skin}});
    int pictures = count_pictures_a_second(crowd);
    assert_int_equal(vat_get_crowd_info(crowd)->flipbooks, SKINS);
    assert_in_range(vat_get_crowd_info(crowd)->flipbook_rate, 7, 15);
    assert_true((float)pictures + 1 >= vat_get_crowd_info(crowd)->flipbook_rate);
    assert_int_equal(spy.offscreen_draws, 0);

    for (int skin = 0; skin < SKINS - 1; skin++)
        assert_ok(vat_remove(crowd, instances[skin]));
    assert_ok(vat_set_position(crowd, instances[SKINS - 1], 0, 0, 0));
    count_pictures_a_second(crowd);
    assert_in_range(count_pictures_a_second(crowd), 30, 31);
    assert_near(vat_get_crowd_info(crowd)->flipbook_rate, 30, 0);
}

TEST(painting_many_is_spread_over_frames_and_nobody_is_missing_meanwhile) {
    vat_crowd *crowd = crowd_with_cells(4000);
    vat_model *model = colored(SKINS, 8, 1);
    for (int i = 0; i < 8 * SKINS; i++)
        rig_spawn(crowd, (vat_spawn_desc){
                             model, i % 8, {i / 8}, {(float)(i % 8 * 16), (float)(i >> 3 << 4)}});
    for (frame = 0; frame < RIG_SETTLING_FRAMES;) {
        rig_picture picture = next_frame(crowd);
        for (int i = 0; i < 8 * SKINS; i++)
            assert_color(picture.at[i / 8 * 16 + SIDE / 2][i % 8 * 16 + SIDE / 2] & 0xFFFFFF,
                         color_of(i / 8, i % 8));
    }
    assert_int_equal(vat_get_crowd_info(crowd)->flipbooks, 8 * SKINS);
    assert_int_equal(spy.offscreen_draws, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(one_shot_clips_come_and_go_and_a_clip_in_play_is_never_painted_again),
        RIG_TEST(a_long_clip_that_is_hidden_or_large_does_not_lower_the_rate),
        RIG_TEST(a_sheet_with_no_room_for_a_clip_in_play_is_told_of_once),
        RIG_TEST(the_rate_falls_on_a_full_sheet_and_then_recovers),
        RIG_TEST(painting_many_is_spread_over_frames_and_nobody_is_missing_meanwhile),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
