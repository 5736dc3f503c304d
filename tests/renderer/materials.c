// Emissive colours, normal maps and highlights, against colours that are worked out by hand.
#include "rig.h"

#include <cglm/cglm.h>

// A row of squares of side 20 that face +Z, from the origin. The clip "rolled" turns it a right
// angle about Z.
typedef struct row {
    vat_mode mode;
    int count;
    vat_part_desc (*describe)(vat_recorder *recorder, int index, vat_material_desc *material);
} row;

static const float facing[12] = {0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1};
static const float black[16] = {[3] = 1, [7] = 1, [11] = 1, [15] = 1};

static void find_corners(int index, bool rolled, float corners[12]) {
    float flat[8];
    test_square_corners(20 * (float)index, 0, 20, flat);
    for (size_t i = 0; i < 4; i++) {
        corners[3 * i] = rolled ? -flat[2 * i + 1] : flat[2 * i];
        corners[3 * i + 1] = rolled ? flat[2 * i] : flat[2 * i + 1];
        corners[3 * i + 2] = 0;
    }
}

static void add_row(vat_recorder *recorder, void *user) {
    const row *r = user;
    for (int i = 0; i < r->count; i++) {
        float corners[12];
        find_corners(i, false, corners);
        vat_material_desc material = {0};
        vat_part_desc part = r->describe(recorder, i, &material);
        part.material = &material;
        part.positions = corners;
        part.normals = facing;
        part.bones = (uint16_t[16]){0};
        part.weights = (float[16]){1, [4] = 1, [8] = 1, [12] = 1};
        test_add_square(recorder, &part);
    }
}

static void pose_row(const test_moment *at) {
    static const float poses[2][16] = {{1, [5] = 1, [10] = 1, [15] = 1},
                                       {0, 1, [4] = -1, [10] = 1, [15] = 1}};
    const row *r = at->user;
    bool has_bones = r->mode == VAT_MODE_BONE_3D;
    if (has_bones)
        vat_record_bones(at->recorder, poses[at->clip]);
    for (int i = 0; i < r->count; i++) {
        float corners[12];
        find_corners(i, at->clip, corners);
        vat_record_part(at->recorder, &(vat_part_pose){1 + has_bones + i, corners, facing});
    }
}

static test_character character_of(row *r) {
    return (test_character){{r->mode, .bone_count = r->mode == VAT_MODE_BONE_3D},
                            add_row,
                            .clips = {{"flat", 0}, {"rolled", 0}},
                            pose_row,
                            r};
}

static vat_model *model_of(row r) {
    test_character character = character_of(&r);
    return rig_model(&character);
}

// A page whose left half has one colour, and its right half another.
static vat_map_desc halves(vat_recorder *recorder, uint32_t left, uint32_t right) {
    uint8_t pixels[8];
    for (int i = 0; i < 8; i++)
        pixels[i] = (uint8_t)((i < 4 ? left : right) >> (24 - i % 4 * 8));
    return (vat_map_desc){vat_add_page(
        recorder, &(vat_page_desc){.pixels = pixels, .width = 2, .height = 1, .nearest = true})};
}

static vat_crowd *lit(vat_light light, vat_crowd_desc desc) {
    vat_crowd *crowd = rig_crowd(desc);
    assert_ok(vat_set_light(crowd, &light));
    return crowd;
}

static rig_picture draw_one(vat_crowd *crowd, vat_spawn_desc desc) {
    vat_instance instance = rig_spawn(crowd, desc);
    rig_picture picture = rig_draw(crowd, rig_pixels);
    assert_ok(vat_remove(crowd, instance));
    return picture;
}

#define FOR_EACH_MODE(mode) \
    for (vat_mode mode = VAT_MODE_VERTEX_3D; (mode) <= VAT_MODE_BONE_3D; (mode)++)

#define HALF_LIGHT 0xBCBCBCFFu // 0.5, in sRGB

static vat_part_desc glowing(vat_recorder *recorder, int index, vat_material_desc *material) {
    const vat_material_desc materials[] = {
        {.emissive = {0, 1, 1}},
        {.emissive = {0.25f, 0.25f, 0.25f}},
        {.emissive = {4, 0.5f, 1}, .emissive_map = halves(recorder, 0x6300FFFF, GREEN)},
        {.metallic = 0}};
    *material = materials[index];
    return (vat_part_desc){(const char *[]){"eye", "skin", "lamp", "coal"}[index],
                           .colors = index == 1 ? NULL : black};
}

TEST(emissive_light_adds_linearly_and_takes_the_tint) {
    FOR_EACH_MODE(mode) {
        vat_model *model = model_of((row){mode, 4, glowing});
        vat_crowd *crowd = lit((vat_light){.ambient = {0.25f, 0.25f, 0.25f}}, (vat_crowd_desc){0});
        rig_picture picture = draw_one(crowd, (vat_spawn_desc){model});
        assert_color(picture.at[10][10], 0x00FFFFFF);
        assert_color(picture.at[10][30], HALF_LIGHT);
        assert_color(picture.at[10][45], 0xBC00FFFF); // 0x63 is an eighth
        assert_color(picture.at[10][55], 0x00BC00FF);
        assert_color(picture.at[10][70], BLACK);
        picture = draw_one(crowd, (vat_spawn_desc){model, .tint = {1, 1, 0, 0.5f}});
        assert_color(picture.at[10][10], 0x008000FF);
    }
}

// Its left half leans 30 degrees to the right, and its right half as far up.
static vat_part_desc bumpy(vat_recorder *recorder, int index, vat_material_desc *material) {
    material->normal_map = halves(recorder, 0xBF80EEFF, 0x80BFEEFF);
    material->normal_scale = index == 1 ? -1 : 0;
    return (vat_part_desc){.double_sided = true};
}

#define LEANS_RIGHT 0xBF80EEFFu
#define LEANS_LEFT 0x4080EEFFu
#define LEANS_UP 0x80BFEEFFu
#define LEANS_DOWN 0x8040EEFFu

static const char show_normal[] =
    "vec4 vat_shade(vat_fragment f) { return vec4(f.normal * 0.5 + 0.5, 1.0); }";

TEST(a_normal_map_follows_poses_fades_and_mirrors) {
    FOR_EACH_MODE(mode) {
        vat_model *model = model_of((row){mode, 2, bumpy});
        vat_crowd *crowd = rig_crowd((vat_crowd_desc){.shading = show_normal, .fades = true});
        rig_picture picture = draw_one(crowd, (vat_spawn_desc){model});
        assert_color(picture.at[10][5], LEANS_RIGHT);
        assert_color(picture.at[10][15], LEANS_UP);
        assert_color(picture.at[10][25], LEANS_LEFT);
        picture = draw_one(crowd, (vat_spawn_desc){model, .position = {60}, .scale = {-1, 1, 1}});
        assert_color(picture.at[10][55], LEANS_LEFT);
        assert_color(picture.at[10][45], LEANS_UP);
        // From behind, a bump is a dent.
        picture = draw_one(crowd, (vat_spawn_desc){model, .scale = {1, 1, -1}});
        assert_color(picture.at[10][5], LEANS_LEFT);
        assert_color(picture.at[10][15], LEANS_DOWN);

        vat_instance it = rig_spawn(crowd, (vat_spawn_desc){model, .position = {60, 40}});
        assert_ok(vat_play(crowd, it, &(vat_play_desc){.clip = 1, .fade = 1}));
        assert_ok(vat_set_time(crowd, 0.5));
        picture = rig_draw(crowd, rig_pixels);
        assert_color(picture.at[47][57], 0xADADEEFF);
        assert_ok(vat_set_time(crowd, 2));
        picture = rig_draw(crowd, rig_pixels);
        assert_color(picture.at[45][50], LEANS_UP);
        assert_color(picture.at[55][50], LEANS_LEFT);
    }
}

static vat_part_desc one_texel(vat_recorder *recorder, int index, vat_material_desc *material) {
    static const float uvs[] = {0.37f, 0.81f, 0.37f, 0.81f, 0.37f, 0.81f, 0.37f, 0.81f};
    vat_part_desc part = bumpy(recorder, index, material);
    part.uvs = uvs;
    return part;
}

// Coarse levels have such triangles. In perspective, rounding gives their UVs slopes.
TEST(a_triangle_of_one_uv_keeps_its_own_normal) {
    vat_crowd *crowd = rig_crowd((vat_crowd_desc){.shading = show_normal});
    rig_spawn(crowd, (vat_spawn_desc){model_of((row){VAT_MODE_BONE_3D, 1, one_texel})});
    mat4 matrix;
    glm_perspective(1, 1, 1, 100, matrix);
    glm_rotate(matrix, 0.4f, (vec3){1, 1, 0});
    glm_translate(matrix, (vec3){-10, -10, -5});
    rig_picture picture = rig_draw(crowd, matrix[0]);
    for (int i = 0; i < RIG_SIDE * RIG_SIDE; i++)
        assert_color(picture.at[i / RIG_SIDE][i % RIG_SIDE], 0x8080FFFF);
}

TEST(models_of_different_materials_share_a_crowd) {
    for (int no_instancing = 0; no_instancing < 2; no_instancing++) {
        rig_use_context((vat_desc){.no_instancing = no_instancing});
        vat_crowd *crowd = lit((vat_light){{1, 0, 0}, {1, 1, 1}}, (vat_crowd_desc){0});
        rig_spawn(crowd, (vat_spawn_desc){model_of((row){VAT_MODE_VERTEX_3D, 1, bumpy})});
        rig_spawn(crowd, (vat_spawn_desc){model_of((row){VAT_MODE_BONE_3D, 3, glowing}),
                                          .position = {0, 30}});
        rig_picture picture = rig_draw(crowd, rig_pixels);
        assert_color(picture.at[10][5], HALF_LIGHT);
        assert_color(picture.at[40][10], 0x00FFFFFF);
        assert_color(picture.at[40][55], 0x00BC00FF);
    }
}

// A red metal that is smooth on the left and rough on the right, and then a black plastic.
static vat_part_desc shiny(vat_recorder *recorder, int index, vat_material_desc *material) {
    material->smoothness = index == 0 ? 0 : 0.5f;
    material->metallic = index == 0 ? 1 : 0;
    if (index > 0)
        return (vat_part_desc){"plastic", .colors = black};
    material->metallic_roughness_map = halves(recorder, 0x0033FFFF, 0x00FFFFFF);
    return (vat_part_desc){"metal", .page = test_add_plain_page(recorder, RED)};
}

TEST(highlights_are_a_crowds_option) {
    vat_model *model = model_of((row){VAT_MODE_BONE_3D, 2, shiny});
    const vat_light headlight = {{0, 0, 1}, {1, 1, 1}}, side = {{0.6f, 0, 0.8f}, {1, 1, 1}};
    rig_picture picture = draw_one(lit(headlight, (vat_crowd_desc){0}), (vat_spawn_desc){model});
    assert_color(picture.at[10][5], RED);
    assert_color(picture.at[10][30], BLACK);
    // Head on, GGX gives F0 / (4 roughness^4): here 0.04 / 0.25.
    const vat_crowd_desc desc = {.highlights = true};
    picture = draw_one(lit(headlight, desc), (vat_spawn_desc){model});
    assert_color(picture.at[10][30], 0x6F6F6FFF);
    picture = draw_one(lit(side, desc), (vat_spawn_desc){model});
    assert_in_range(picture.at[10][5] >> 24, 20, 80);
    assert_in_range(picture.at[10][15] >> 24, 200, 240);
    picture =
        draw_one(lit((vat_light){.ambient = {0.5f, 0.5f, 0.5f}}, desc), (vat_spawn_desc){model});
    assert_color(picture.at[10][15], 0xBC0000FF);
}

static vat_part_desc polished(vat_recorder *recorder, int index, vat_material_desc *material) {
    (void)recorder;
    (void)index;
    material->smoothness = 0.7f;
    return (vat_part_desc){.colors = black};
}

TEST(a_highlight_lies_where_the_light_is_mirrored_into_the_camera) {
    vat_crowd *crowd =
        lit((vat_light){{1, 0, 2}, {0.5f, 0.5f, 0.5f}}, (vat_crowd_desc){.highlights = true});
    rig_spawn(crowd, (vat_spawn_desc){model_of((row){VAT_MODE_VERTEX_3D, 1, polished}),
                                      .position = {1000, 0, 0}});
    mat4 matrix;
    glm_perspective(GLM_PI_2f, 1, 1, 100, matrix);
    glm_translate(matrix, (vec3){-1010, -10, -10});
    rig_picture picture = rig_draw(crowd, matrix[0]);
    int brightest = 0;
    for (int x = 0; x < RIG_SIDE; x++)
        brightest = picture.at[64][x] > picture.at[64][brightest] ? x : brightest;
    assert_in_range(brightest, 93, 98); // three quarters across
}

TEST(shading_gets_the_material_the_model_and_the_part) {
    // A host of release 1.0 may have taken names such as these.
    static const char shading[] =
        "uniform vec3 u_eye; const float PI = 3.14, v_part = 0.0; struct Material { float x; };\n"
        "vec4 vat_shade(vat_fragment f) {\n"
        "    if (mod(f.position.y, 30.0) > 10.0)\n"
        "        return vec4(float(f.model) * 0.2, float(f.part) * 0.2, 0.0, 1.0);\n"
        "    return vec4(f.emissive.b, f.metallic, f.roughness, 1.0);\n"
        "}\n";
    vat_model *first = model_of((row){VAT_MODE_VERTEX_3D, 3, glowing});
    vat_model *second = model_of((row){VAT_MODE_BONE_3D, 2, shiny});
    vat_crowd *crowd = rig_crowd((vat_crowd_desc){.shading = shading});
    rig_spawn(crowd, (vat_spawn_desc){first});
    assert_int_equal(vat_get_model_number(crowd, second), -1);
    rig_spawn(crowd, (vat_spawn_desc){second, .position = {0, 30}});
    assert_int_equal(vat_get_model_number(crowd, second), 1);
    assert_int_equal(vat_find_part(first, "lamp"), 2);
    assert_int_equal(vat_find_part(second, "lamp"), -1);
    rig_picture picture = rig_draw(crowd, rig_pixels);
    assert_color(picture.at[15][50], 0x006600FF);
    assert_color(picture.at[45][30], 0x333300FF);
    assert_color(picture.at[5][30], 0x4000FFFF);
    assert_color(picture.at[35][5], 0x00FF33FF);
    assert_color(picture.at[35][30], 0x000080FF);
}

TEST(shading_tells_2d_models_and_flipbooks_apart) {
    static const char shading[] = "vec4 vat_shade(vat_fragment f) {\n"
                                  "    return vec4(f.model, f.part == -1, f.roughness, 1.0);\n"
                                  "}\n";
    vat_crowd *crowd = rig_crowd((vat_crowd_desc){.shading = shading, .lod = true});
    vat_model *models[] = {rig_square(WHITE), rig_square(WHITE)};
    rig_spawn(crowd, (vat_spawn_desc){models[0], .scale = {60, 60, 1}});
    rig_spawn(crowd, (vat_spawn_desc){models[1], .position = {64}, .scale = {60, 60, 1}});
    rig_spawn(crowd, (vat_spawn_desc){models[1], .position = {20, 80}, .scale = {20, 20, 1}});
    rig_picture picture = rig_settle(crowd, rig_pixels, (vat_draw_desc){0});
    assert_color(picture.at[30][30], BLUE);
    assert_color(picture.at[30][90], 0xFF00FFFF);
    assert_color(picture.at[90][30], WHITE);
}

// Each has two pages of its own. The first has no colour page, and its map is mirrored.
static vat_part_desc one_of_many(vat_recorder *recorder, int index, vat_material_desc *material) {
    static const float mirror[] = {-1, 0, 0, 1, 1, 0};
    *material = (vat_material_desc){.emissive = {1, 1, 1}};
    material->emissive_map = halves(recorder, (uint32_t)(40 * index) << 16 | 0xFF, BLUE);
    material->emissive_map.transform = index == 0 ? mirror : NULL;
    return (vat_part_desc){.page = index == 0 ? 0 : halves(recorder, RED, BLACK).page,
                           .colors = index == 0 ? black : NULL};
}

TEST(more_maps_than_pages_are_repacked) {
    vat_model *model = model_of((row){VAT_MODE_BONE_3D, 6, one_of_many});
    assert_in_range(vat_get_asset_info(vat_get_asset(model))->page_count, 2, 3);
    vat_crowd *crowd = lit((vat_light){.ambient = {1, 1, 1}}, (vat_crowd_desc){0});
    rig_picture picture = draw_one(crowd, (vat_spawn_desc){model});
    assert_color(picture.at[10][5], BLUE);
    assert_color(picture.at[10][15], BLACK);
    for (uint32_t i = 1; i < 6; i++) {
        assert_color(picture.at[10][20 * i + 5], RED | 40 * i << 16);
        assert_color(picture.at[10][20 * i + 15], BLUE);
    }
}

static vat_texture offer_emissive(const vat_page_info *page, void *user) {
    return (vat_texture){page->uses == VAT_PAGE_EMISSIVE ? *(GLuint *)user : 0};
}

TEST(a_map_may_be_the_hosts_texture) {
    GLuint name;
    glGenTextures(1, &name);
    glBindTexture(GL_TEXTURE_2D, name);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 (uint8_t[]){0, 0, 255, 255});
    test_character character = character_of(&(row){VAT_MODE_BONE_3D, 3, glowing});
    vat_model *model =
        vat_create_model(rig.vat, test_bake_asset(&character),
                         &(vat_model_desc){.page_texture = offer_emissive, .user = &name});
    rig_picture picture = draw_one(rig_crowd((vat_crowd_desc){0}), (vat_spawn_desc){model});
    assert_color(picture.at[10][55], BLUE);
    glDeleteTextures(1, &name);
}

static vat_part_desc placeholders(vat_recorder *recorder, int index, vat_material_desc *material) {
    (void)index;
    *material = (vat_material_desc){.emissive = {1, 1, 1},
                                    .emissive_map = halves(recorder, BLACK, BLACK),
                                    .normal_map = halves(recorder, 0x8080FFFF, 0x7F7FFFFF),
                                    .metallic = 1,
                                    .metallic_roughness_map = halves(recorder, 0xFFFF00FF, GREEN)};
    return (vat_part_desc){0};
}

static vat_part_desc plain(vat_recorder *recorder, int index, vat_material_desc *material) {
    (void)recorder;
    (void)index;
    (void)material;
    return (vat_part_desc){0};
}

TEST(a_model_with_nothing_to_show_pays_nothing) {
    const row rows[] = {{VAT_MODE_BONE_3D, 1, plain},
                        {VAT_MODE_BONE_3D, 1, placeholders},
                        {VAT_MODE_BONE_3D, 1, polished},
                        {VAT_MODE_BONE_3D, 1, glowing}};
    for (int i = 0; i < TEST_COUNT(rows); i++) {
        vat_model *model = model_of(rows[i]);
        assert_int_equal(vat_get_asset_info(vat_get_asset(model))->page_count, 1);
        vat_crowd *crowd = rig_crowd((vat_crowd_desc){0});
        spy_reset();
        assert_ok(vat_add_model(crowd, model));
        assert_int_equal(spy.links > 0, i == 0 || rows[i].describe == glowing);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(emissive_light_adds_linearly_and_takes_the_tint),
        RIG_TEST(a_normal_map_follows_poses_fades_and_mirrors),
        RIG_TEST(a_triangle_of_one_uv_keeps_its_own_normal),
        RIG_TEST(models_of_different_materials_share_a_crowd),
        RIG_TEST(highlights_are_a_crowds_option),
        RIG_TEST(a_highlight_lies_where_the_light_is_mirrored_into_the_camera),
        RIG_TEST(shading_gets_the_material_the_model_and_the_part),
        RIG_TEST(shading_tells_2d_models_and_flipbooks_apart),
        RIG_TEST(more_maps_than_pages_are_repacked),
        RIG_TEST(a_map_may_be_the_hosts_texture),
        RIG_TEST(a_model_with_nothing_to_show_pays_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
