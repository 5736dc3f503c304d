// 3D crowds: depth, light, mirrors, and fades of bones.
#include "rig.h"

#include <math.h>
#include <string.h>

// A panel of 20 x 20 that faces +Z, from the origin. Clip 1 turns it about Y by `turn`, and clip 2
// a right angle about Z.
typedef struct panel {
    vat_mode mode;
    float turn;
    bool double_sided, translucent;
} panel;

static const float bind[12] = {0, 0, 0, 20, 0, 0, 20, 20, 0, 0, 20, 0};
static const float facing[12] = {0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1};

static void add_panel(vat_recorder *recorder, void *user) {
    const panel *p = user;
    test_add_square(recorder,
                    &(vat_part_desc){.double_sided = p->double_sided,
                                     .translucent = p->translucent,
                                     .positions = bind,
                                     .normals = facing,
                                     .bones = (uint16_t[16]){0},
                                     .weights = (float[16]){1, [4] = 1, [8] = 1, [12] = 1}});
    vat_add_socket(recorder, &(vat_socket_desc){"tip"}); // at the second corner
}

static void pose_panel(const test_moment *at) {
    const panel *p = at->user;
    float c = cosf(at->clip ? p->turn : 0), s = sinf(at->clip ? p->turn : 0);
    const float about_y[16] = {c, 0, -s, [5] = 1, [8] = s, 0, c, [15] = 1},
                about_z[16] = {0, 1, [4] = -1, [10] = 1, [15] = 1};
    const float *m = at->clip == 2 ? about_z : about_y;
    float positions[12], normals[12];
    for (int i = 0; i < 12; i++) {
        positions[i] = m[i % 3] * bind[i / 3 * 3] + m[4 + i % 3] * bind[i / 3 * 3 + 1];
        normals[i] = m[8 + i % 3];
    }
    bool has_bones = p->mode == VAT_MODE_BONE_3D;
    if (has_bones)
        vat_record_bones(at->recorder, m);
    vat_record_part(at->recorder, &(vat_part_pose){1 + has_bones, positions, normals});
    float tip[16];
    memcpy(tip, m, sizeof tip);
    memcpy(tip + 12, positions + 3, 3 * sizeof(float));
    vat_record_socket(at->recorder, 2 + has_bones, tip);
}

static vat_model *model_of(panel p) {
    return rig_model(&(test_character){{p.mode, .bone_count = p.mode == VAT_MODE_BONE_3D},
                                       add_panel,
                                       .clips = {{"flat", 1}, {"turned", 1}, {"rolled", 1}},
                                       pose_panel,
                                       &p});
}

static vat_crowd *lit_from(float x, float z, vat_crowd_desc desc) {
    vat_crowd *crowd = rig_crowd(desc);
    assert_ok(vat_set_light(crowd, &(vat_light){{x, 0, z}, {1, 1, 1}}));
    return crowd;
}

#define FOR_EACH_MODE(mode) \
    for (vat_mode mode = VAT_MODE_VERTEX_3D; (mode) <= VAT_MODE_BONE_3D; (mode)++)

TEST(the_nearer_instance_shows_whatever_the_order) {
    FOR_EACH_MODE(mode) {
        vat_crowd *crowd = lit_from(0, 1, (vat_crowd_desc){0});
        vat_model *model = model_of((panel){mode});
        rig_spawn(crowd, (vat_spawn_desc){model, .position = {0, 0, 9}, .tint = {1, 0, 0, 1}});
        rig_spawn(crowd, (vat_spawn_desc){model, .position = {10, 0, 0}, .tint = {0, 1, 0, 1}});
        rig_picture picture = rig_draw(crowd, rig_pixels);
        assert_color(picture.at[10][15], 0xFF0000FF);
        assert_color(picture.at[10][25], 0x00FF00FF);
        assert_int_equal(spy.draws, 1);
    }
}

// Turned by 60 degrees towards +X, it gets half of a light from +Z: 186 in sRGB.
TEST(light_follows_the_normal_in_a_mirror_too) {
    FOR_EACH_MODE(mode) {
        vat_model *model = model_of((panel){mode, (float)M_PI / 3});
        for (int side = -1; side <= 1; side++) {
            vat_crowd *crowd = lit_from((float)side, (float)(side == 0), (vat_crowd_desc){0});
            rig_spawn(crowd, (vat_spawn_desc){model, .play.clip = 1});
            rig_spawn(crowd,
                      (vat_spawn_desc){model, .play.clip = 1, .position = {60}, .scale = {-1}});
            rig_picture picture = rig_draw(crowd, rig_pixels);
            assert_color(picture.at[10][5], side == 0 ? 0xBABABAFF : side > 0 ? 0xEFEFEFFF : BLACK);
            assert_color(picture.at[10][55], side == 0  ? 0xBABABAFF
                                             : side < 0 ? 0xEFEFEFFF
                                                        : BLACK);
        }
    }
}

TEST(back_faces_show_only_when_double_sided) {
    const float y_down[16] = {
        2.0f / RIG_SIDE, [5] = -2.0f / RIG_SIDE, [10] = -2.0f / RIG_SIDE, [12] = -1, 1, 0, 1};
    for (int i = 0; i < 8; i++) {
        bool double_sided = i & 1, mirrored = i & 2, flipped = i & 4;
        vat_crowd *crowd = lit_from(0, 1, (vat_crowd_desc){0});
        vat_model *model = model_of((panel){VAT_MODE_VERTEX_3D, (float)M_PI, double_sided});
        for (int clip = 0; clip < 2; clip++)
            rig_spawn(crowd,
                      (vat_spawn_desc){model, .play.clip = clip,
                                       .position = {40 * (float)clip, mirrored ? 74.0f : 54.0f},
                                       .scale = {1, mirrored ? -1.0f : 1.0f}});
        rig_picture picture = rig_draw(crowd, flipped ? y_down : rig_pixels);
        assert_color(picture.at[64][10], UINT32_MAX);
        assert_color(picture.at[64][30], double_sided ? UINT32_MAX : BLACK);
    }
}

TEST(translucent_parts_come_after_every_opaque_one) {
    vat_crowd *crowd = lit_from(0, 1, (vat_crowd_desc){0});
    rig_spawn(crowd, (vat_spawn_desc){model_of((panel){VAT_MODE_BONE_3D, .translucent = true}),
                                      .position = {0, 0, 9}, .tint = {1, 0, 0, 0.5f}});
    rig_spawn(crowd, (vat_spawn_desc){model_of((panel){VAT_MODE_VERTEX_3D}), .tint = {0, 1, 0, 1}});
    assert_color(rig_draw(crowd, rig_pixels).at[10][10], 0x807F00FF);
}

TEST(a_fade_of_bones_keeps_a_limbs_length_and_its_socket) {
    spy.captures = true;
    FOR_EACH_MODE(mode) {
        vat_crowd *crowd = rig_crowd((vat_crowd_desc){.fades = true});
        assert_ok(vat_play(crowd, rig_spawn(crowd, (vat_spawn_desc){model_of((panel){mode})}),
                           &(vat_play_desc){.clip = 2, .fade = 1}));
        assert_ok(vat_set_time(crowd, 0.5));
        rig_draw(crowd, rig_identity);
        double expected = mode == VAT_MODE_BONE_3D ? 20 * M_SQRT1_2 : 10;
        assert_near(spy.corners[1].position[0], expected, 0.02);
        assert_near(spy.corners[1].position[1], expected, 0.02);
        float tip[16];
        assert_ok(vat_get_socket(crowd, vat_get_instance_at(crowd, 0), 0, tip));
        assert_near(tip[12], expected, 0.02);
        assert_near(tip[13], expected, 0.02);
    }
}

TEST(the_host_gets_world_positions_and_normals) {
    vat_crowd *crowd =
        rig_crowd((vat_crowd_desc){.shading = "vec4 vat_shade(vat_fragment f) { return "
                                              "vec4(f.position.y / 100.0, f.normal.xz, 1.0); }"});
    rig_spawn(crowd, (vat_spawn_desc){model_of((panel){VAT_MODE_BONE_3D}), .position = {0, 40},
                                      .orientation = {0, 0.5f, 0, sqrtf(0.75f)}});
    assert_color(rig_draw(crowd, rig_pixels).at[50][5], 0x81DD80FF);
}

TEST(a_depth_only_pass_writes_no_colour) {
    vat_crowd *near = lit_from(0, 1, (vat_crowd_desc){0}),
              *far = lit_from(0, 1, (vat_crowd_desc){0});
    vat_model *model = model_of((panel){VAT_MODE_BONE_3D});
    rig_spawn(near, (vat_spawn_desc){model, .position = {0, 0, 9}});
    rig_spawn(far, (vat_spawn_desc){model, .position = {10}});
    rig_clear(BLACK);
    assert_ok(vat_draw_with(near, rig_pixels, &(vat_draw_desc){.depth_only = true}));
    assert_ok(vat_draw(far, rig_pixels));
    assert_color(rig_look().at[10][15], BLACK);
    assert_color(rig_look().at[10][25], UINT32_MAX);
}

TEST(with_reversed_z_the_greater_depth_is_the_nearer) {
    float reversed[16];
    memcpy(reversed, rig_pixels, sizeof reversed);
    reversed[10] = -reversed[10];
    vat_model *models[] = {model_of((panel){VAT_MODE_VERTEX_3D}),
                           model_of((panel){VAT_MODE_BONE_3D}), rig_square(WHITE)};
    for (int i = 0; i < 3; i++) {
        float scale = i == 2 ? 20 : 1;
        vat_crowd *near = lit_from(0, 1, (vat_crowd_desc){.discard_clear = true}),
                  *others = lit_from(0, 1, (vat_crowd_desc){0});
        rig_spawn(near,
                  (vat_spawn_desc){models[i], .position = {10, 0, 9}, .scale = {scale, scale}});
        rig_spawn(others,
                  (vat_spawn_desc){models[i], .scale = {scale, scale}, .tint = {0, 1, 0, 1}});
        rig_spawn(others, (vat_spawn_desc){models[i], .position = {20, 0, 20},
                                           .scale = {scale, scale}, .tint = {1, 0, 0, 1}});
        rig_clear(BLACK);
        glClearBufferfv(GL_DEPTH, 0, &(float){0});
        assert_ok(vat_draw_with(near, reversed,
                                &(vat_draw_desc){.depth_only = true, .reversed_z = true}));
        assert_ok(vat_draw_with(others, reversed,
                                &(vat_draw_desc){.depth_test = true, .reversed_z = true}));
        rig_picture picture = rig_look();
        assert_color(picture.at[10][5], GREEN);
        assert_color(picture.at[10][15], BLACK);
        assert_color(picture.at[10][25], RED);
    }
}

TEST(a_crowd_of_several_materials_takes_one_draw_and_is_culled_to_the_frustum) {
    static rig_scene s;
    rig_picture pictures[3];
    for (int i = 0; i < 3; i++) {
        rig_use_context((vat_desc){.no_instancing = i == 0});
        rig_fill_scene(&s, "golem", NULL, 144, (vat_crowd_desc){.cull = i == 2});
        camera_matrix(&(camera){true, {2, 0, 1}, 3, 0.7f, 0.4f}, 1, s.view_projection);
        pictures[i] = rig_draw(s.crowd, s.view_projection);
        assert_same_pictures(&pictures[i], &pictures[0]);
        assert_int_equal(spy.draws, i ? 1 : 144);
    }
    assert_in_range(vat_get_crowd_info(s.crowd)->drawn, 20, 110);
}

// Compares picks along -Z with the picture, in the middle of each tenth of a panel's width.
static void assert_picks_what_shows(vat_model *model, vat_spawn_desc desc, int expected_hits) {
    vat_crowd *crowd = rig_crowd((vat_crowd_desc){0});
    desc.model = model;
    desc.position[0] = desc.position[1] = 64;
    vat_instance instance = rig_spawn(crowd, desc);
    rig_picture picture = rig_draw(crowd, rig_pixels);
    int hits = 0;
    for (int y = 54; y <= 74; y += 20)
        for (int x = 45; x < 84; x += 2) {
            bool shows = picture.at[y][x] != BLACK;
            hits += shows;
            assert_int_equal(vat_pick(crowd, (float)x + 0.5f, (float)y + 0.5f).id,
                             shows ? instance.id : 0);
        }
    assert_int_equal(hits, expected_hits);
    vat_destroy_crowd(crowd);
}

TEST(a_pick_passes_through_back_faces_unless_they_show) {
    for (int i = 0; i < 4; i++) {
        bool double_sided = i % 2;
        vat_model *model = model_of(
            (panel){i / 2 ? VAT_MODE_BONE_3D : VAT_MODE_VERTEX_3D, (float)M_PI, double_sided});
        for (int clip = 0; clip < 2; clip++) {
            int hits = clip == 0 || double_sided ? 10 : 0;
            assert_picks_what_shows(model, (vat_spawn_desc){.play.clip = clip}, hits);
            assert_picks_what_shows(model, (vat_spawn_desc){.play.clip = clip, .scale = {1, -1, 1}},
                                    hits);
            assert_picks_what_shows(
                model, (vat_spawn_desc){.play.clip = 1 - clip, .scale = {1, 1, -1}}, hits);
        }
    }
}

// Its alpha rises along X in five stripes.
static void add_striped_panel(vat_recorder *recorder, void *user) {
    static const uint32_t pixels[] = {0x0CFFFFFF, 0x40FFFFFF, 0x70FFFFFF, 0xA0FFFFFF, 0xFFFFFFFF};
    int page = vat_add_page(
        recorder,
        &(vat_page_desc){
            .pixels = (const uint8_t *)pixels, 5, 1, .alpha = VAT_ALPHA_STRAIGHT, .nearest = true});
    test_add_square(recorder, &(vat_part_desc){.page = page, .cutoff = *(float *)user});
}

static void pose_striped_panel(const test_moment *at) {
    vat_record_part(at->recorder, &(vat_part_pose){1, bind, facing});
}

TEST(a_pick_passes_through_texels_under_the_cutoff_and_no_others) {
    static const struct {
        float cutoff;
        int hits;
    } cases[] = {{0.5f, 4}, {0.9f, 2}, {0.2f, 8}, {0.02f, 10}, {0, 10}};
    for (int i = 0; i < TEST_COUNT(cases); i++) {
        vat_model *model = rig_model(&(test_character){.desc.mode = VAT_MODE_VERTEX_3D,
                                                       .build = add_striped_panel,
                                                       .pose = pose_striped_panel,
                                                       .user = &(float){cases[i].cutoff}});
        assert_picks_what_shows(model, (vat_spawn_desc){0}, cases[i].hits);
    }
}

TEST(a_ray_picks_what_the_picture_shows) {
    vat_crowd *crowd = rig_crowd((vat_crowd_desc){0});
    vat_model *golem = rig_load("golem");
    vat_instance front = rig_spawn(
        crowd,
        (vat_spawn_desc){
            golem, .play = {1, .time = 0.2}, {50, 10, 20}, {50, 50, 50}, .tint = {1, 0, 0, 1}});
    vat_instance back = rig_spawn(
        crowd,
        (vat_spawn_desc){golem, .position = {80, 20, -30}, {50, 50, 50}, .tint = {0, 1, 0, 1}});
    rig_picture picture = rig_draw(crowd, rig_pixels);
    int wrong = 0;
    for (int y = 0; y < RIG_SIDE; y += 4)
        for (int x = 0; x < RIG_SIDE; x += 4) {
            uint64_t shown = picture.at[y][x] >> 24      ? front.id
                             : picture.at[y][x] != BLACK ? back.id
                                                         : 0;
            wrong += vat_pick_ray(crowd, (float[]){(float)x + 0.5f, (float)y + 0.5f, 99},
                                  (float[]){0, 0, -1}, NULL)
                         .id != shown;
        }
    assert_true(rig_coverage(&picture) > 0.2);
    assert_in_range(wrong, 0, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(the_nearer_instance_shows_whatever_the_order),
        RIG_TEST(light_follows_the_normal_in_a_mirror_too),
        RIG_TEST(back_faces_show_only_when_double_sided),
        RIG_TEST(translucent_parts_come_after_every_opaque_one),
        RIG_TEST(a_fade_of_bones_keeps_a_limbs_length_and_its_socket),
        RIG_TEST(the_host_gets_world_positions_and_normals),
        RIG_TEST(a_depth_only_pass_writes_no_colour),
        RIG_TEST(with_reversed_z_the_greater_depth_is_the_nearer),
        RIG_TEST(a_crowd_of_several_materials_takes_one_draw_and_is_culled_to_the_frustum),
        RIG_TEST(a_pick_passes_through_back_faces_unless_they_show),
        RIG_TEST(a_pick_passes_through_texels_under_the_cutoff_and_no_others),
        RIG_TEST(a_ray_picks_what_the_picture_shows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
