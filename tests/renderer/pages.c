// Many atlas pages in one draw. How a page should be sampled is told by GL itself: the same pixels
// in a texture of the host's, with the page's filter, wrap and mip limit.
#include "rig.h"

#include <stdlib.h>

enum {
    UNSAFE_MIP_LEVELS = 4, // what a page gets that has no room for any
    MAX_TEXTURES = 128,
    CELL = 16, // pixels of the target for each model
};

typedef struct page_case {
    int width, height;
    bool nearest, mipmaps, keep_atlas;
    vat_wrap wrap[2];
    float uv_from, uv_to;
} page_case;

typedef struct host_textures {
    GLuint names[MAX_TEXTURES];
    int count;
    bool mipmaps; // for the next one
} host_textures;

static vat_texture copy_page(const vat_page_info *page, void *user) {
    static const GLint wraps[] = {GL_CLAMP_TO_EDGE, GL_REPEAT, GL_MIRRORED_REPEAT};
    host_textures *textures = user;
    GLuint *name = &textures->names[textures->count++];
    GLint filter = page->nearest ? GL_NEAREST : GL_LINEAR;
    GLint mip_filter = page->nearest ? GL_NEAREST_MIPMAP_LINEAR : GL_LINEAR_MIPMAP_LINEAR;
    glGenTextures(1, name);
    glBindTexture(GL_TEXTURE_2D, *name);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, page->width, page->height, 0, GL_RGBA,
                 GL_UNSIGNED_BYTE, page->pixels);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, textures->mipmaps ? mip_filter : filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wraps[page->wrap[0]]);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wraps[page->wrap[1]]);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL,
                    page->mip_levels ? page->mip_levels : UNSAFE_MIP_LEVELS);
    glGenerateMipmap(GL_TEXTURE_2D);
    return (vat_texture){*name};
}

// Each channel is a chequer of another size, so that every mip level has a look of its own.
static void add_chequered_square(vat_recorder *recorder, void *user) {
    const page_case *c = user;
    uint8_t(*pixels)[4] = test_memory(4 * (size_t)c->width * (size_t)c->height);
    for (int i = 0; i < c->width * c->height; i++) {
        int bits = i % c->width ^ i / c->width;
        pixels[i][0] = (uint8_t)((bits & 1) * 130 + (bits >> 3 & 1) * 120);
        pixels[i][1] = (uint8_t)((bits >> 1 & 1) * 120 + (bits >> 4 & 1) * 130);
        pixels[i][2] = (uint8_t)((bits >> 2 & 1) * 120 + (bits >> 5 & 1) * 130);
        pixels[i][3] = UINT8_MAX;
    }
    int page = vat_add_page(recorder, &(vat_page_desc){.pixels = *pixels,
                                                       c->width,
                                                       c->height,
                                                       .nearest = c->nearest,
                                                       .wrap = {c->wrap[0], c->wrap[1]}});
    float from = c->uv_from, to = c->uv_to;
    test_add_square(
        recorder,
        &(vat_part_desc){.page = page, .uvs = (float[]){from, to, to, to, to, from, from, from}});
    free(pixels);
}

static void pose_square(const test_moment *at) {
    test_record_square(at->recorder, 1, 0, 0, CELL, NULL);
}

// `textures` is NULL for a page of the library's own.
static vat_model *model_of(page_case c, host_textures *textures) {
    vat_asset *asset = test_bake_asset(&(test_character){.desc.keep_atlas = c.keep_atlas,
                                                         .build = add_chequered_square,
                                                         .clips = {{"still"}},
                                                         .pose = pose_square,
                                                         .user = &c});
    if (textures)
        textures->mipmaps = c.mipmaps;
    return vat_create_model(rig.vat, asset,
                            &(vat_model_desc){c.mipmaps, textures ? copy_page : NULL, textures});
}

static vat_spawn_desc in_cell(vat_model *model, int cell, float scale) {
    int column = cell % (RIG_SIDE / CELL), row = cell / (RIG_SIDE / CELL);
    return (vat_spawn_desc){model, .position = {(float)(CELL * column), (float)(CELL * row)},
                            .scale = {scale, scale}};
}

// Draws the cases side by side in one crowd, and again from the host's textures, eight to a crowd.
static void assert_sampled_as_by_gl(const page_case *cases, int count, float scale) {
    host_textures textures = {0};
    vat_crowd *together = rig_crowd((vat_crowd_desc){0}), *apart = NULL;
    rig_clear(BLACK);
    for (int i = 0; i < count; i++) {
        rig_spawn(together, in_cell(model_of(cases[i], NULL), i, scale));
        apart = i % 8 ? apart : rig_crowd((vat_crowd_desc){0});
        rig_spawn(apart, in_cell(model_of(cases[i], &textures), i, scale));
        if (i % 8 == 7 || i == count - 1)
            assert_ok(vat_draw(apart, rig_pixels));
    }
    rig_picture expected = rig_look(), picture = rig_draw(together, rig_pixels);
    assert_int_equal(spy.draws, 1);
    assert_true(rig_coverage(&expected) > 0.7 * count * scale * scale / 64);
    for (int cell = 0; cell < count; cell++) {
        rig_picture only = expected;
        for (int i = 0; i < CELL * CELL; i++) {
            int x = cell % 8 * CELL + i % CELL, y = cell / 8 * CELL + i / CELL;
            only.at[y][x] = picture.at[y][x];
        }
        if (rig_worst_difference(&only, &expected) > 6)
            test_abort("case %d is off by %d", cell, rig_worst_difference(&only, &expected));
    }
    glDeleteTextures(textures.count, textures.names);
}

TEST(each_page_keeps_its_filter_and_wrap) {
    page_case cases[54];
    for (int i = 0; i < TEST_COUNT(cases); i++) // 4 x 2 is magnified; no pixel is on a texel's edge
        cases[i] = (page_case){i / 18 == 1 ? 6 : 4,
                               i / 18 == 1 ? 3 : 2,
                               i % 2,
                               i / 18 == 2,
                               true,
                               {(vat_wrap)(i / 2 % 3), (vat_wrap)(i / 6 % 3)},
                               -0.99f,
                               2.01f};
    assert_sampled_as_by_gl(cases, TEST_COUNT(cases), 1);
}

TEST(each_page_keeps_its_mip_limit) {
    page_case cases[36];
    for (int i = 0; i < TEST_COUNT(cases); i++) {
        int side = 32 << i % 3, kind = i / 3 % 4; // without mipmaps, repacked, kept, kept and tiled
        vat_wrap wrap = kind == 3 ? VAT_WRAP_REPEAT : VAT_WRAP_CLAMP;
        float reach = (float)(1 << i / 12);
        cases[i] = (page_case){side << (kind == 3 ? 0 : i / 12),
                               side << (kind == 3 ? 0 : i / 12),
                               false,
                               kind > 0,
                               kind > 1,
                               {wrap, wrap},
                               0,
                               kind == 3 ? reach : 1};
    }
    assert_sampled_as_by_gl(cases, TEST_COUNT(cases), 0.5f);
}

static uint32_t color_number(int number) {
    return (uint32_t)(number * 37 % 256) << 24 | (uint32_t)(2 * number) << 16 | 0x80FF;
}

// Each leaves `gap` columns of the one before it in sight.
static void spawn_overlapping(vat_crowd *crowd, vat_model *model, int number, int gap, float side) {
    rig_spawn(crowd,
              (vat_spawn_desc){model, .position = {(float)(gap * number)}, .scale = {side, side}});
}

TEST(a_hundred_pages_take_one_draw) {
    vat_crowd *crowd = rig_crowd((vat_crowd_desc){0});
    for (int i = 0; i < 100; i++)
        spawn_overlapping(crowd, rig_square(color_number(i)), i, 1, 20);
    rig_picture picture = rig_draw(crowd, rig_pixels);
    assert_int_equal(spy.draws, 1);
    assert_int_equal(rig.log.warnings, 0);
    for (int i = 0; i < 100; i++)
        assert_color(picture.at[5][i], color_number(i));
}

static void add_plain_square(vat_recorder *recorder, void *user) {
    test_add_square(recorder,
                    &(vat_part_desc){.page = test_add_plain_page(recorder, *(uint32_t *)user)});
}

static void pose_unit_square(const test_moment *at) {
    test_record_square(at->recorder, 1, 0, 0, 1, NULL);
}

// Every other one is small enough for a flipbook. Returns the draws of a settled frame.
static long draw_host_textures(int count, bool lod) {
    host_textures textures = {0};
    vat_crowd *crowd = rig_crowd((vat_crowd_desc){.lod = lod});
    for (int i = 0; i < count; i++) {
        vat_asset *asset = test_bake_asset(&(test_character){.build = add_plain_square,
                                                             .pose = pose_unit_square,
                                                             .user = &(uint32_t){color_number(i)}});
        spawn_overlapping(
            crowd, vat_create_model(rig.vat, asset, &(vat_model_desc){false, copy_page, &textures}),
            i, 10, i % 2 ? 30 : 60);
    }
    for (int frame = 0; frame < 3; frame++) {
        rig_picture picture = rig_settle(crowd, rig_pixels, (vat_draw_desc){0});
        assert_int_equal(vat_get_crowd_info(crowd)->flipbooks, lod ? count / 2 : 0);
        for (int i = 0; i < count; i++)
            assert_color(picture.at[10][10 * i + 5], color_number(i));
    }
    vat_destroy_crowd(crowd);
    glDeleteTextures(textures.count, textures.names);
    return spy.draws;
}

TEST(eight_of_the_hosts_textures_take_one_draw_with_lod_too) {
    assert_int_equal(draw_host_textures(8, false), 1);
    assert_int_equal(draw_host_textures(8, true), 1);
    assert_int_equal(rig.log.warnings, 0);
}

TEST(more_split_the_draw_in_order_and_the_log_says_why_once) {
    assert_int_equal(draw_host_textures(11, false), 2);
    assert_int_equal(rig.log.warnings, 1);
    assert_contains(rig.log.text, "textures");
    assert_in_range(draw_host_textures(11, true), 1, 2);
    assert_in_range(rig.log.warnings, 1, 2);
}

// No layer has room for two of these pages.
TEST(a_model_of_one_page_is_drawn_from_its_own_layer) {
    enum {
        SIDE = 1100
    };
    rig_use_context((vat_desc){.max_texture_size = 2048});
    uint8_t *pixels = test_memory(4 * (size_t)SIDE * SIDE);
    vat_model *models[2];
    for (int i = 0; i < 2; i++) {
        for (int byte = 0; byte < 4 * SIDE * SIDE; byte++)
            pixels[byte] = byte % 4 == i || byte % 4 == 3 ? UINT8_MAX : 0;
        models[i] = vat_create_model(
            rig.vat, vat_create_sprite(&(vat_sprite_desc){pixels, SIDE, SIDE}, NULL), NULL);
    }
    free(pixels);
    for (int i = 0; i < 4; i++) {
        vat_crowd *crowd = rig_crowd((vat_crowd_desc){.outfits = i / 2}); // which draws in chunks
        rig_spawn(crowd, (vat_spawn_desc){models[i % 2]});
        assert_color(rig_draw(crowd, rig_pixels).at[20][20], i % 2 ? GREEN : RED);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(each_page_keeps_its_filter_and_wrap),
        RIG_TEST(each_page_keeps_its_mip_limit),
        RIG_TEST(a_hundred_pages_take_one_draw),
        RIG_TEST(eight_of_the_hosts_textures_take_one_draw_with_lod_too),
        RIG_TEST(more_split_the_draw_in_order_and_the_log_says_why_once),
        RIG_TEST(a_model_of_one_page_is_drawn_from_its_own_layer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
