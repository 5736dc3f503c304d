// The scenes of 2D crowds: their clocks, colours, pages and order.
#include "gl.h"
#include "stage.h"

#include <stdlib.h>

static void show_specimen(stage *s, const char *specimen, vat_crowd_desc desc) {
    vat_crowd *crowd = vat_create_crowd(s->vat, &desc);
    stage_fill(crowd, stage_model(s, specimen), NULL);
    stage_show(crowd, 0, stage_flat);
}

static void plain_crowd(stage *s) {
    vat_crowd *crowd = vat_create_crowd(s->vat, NULL);
    vat_model *model = stage_model(s, "plain");
    stage_spawn(crowd, 0, (vat_spawn_desc){model});
    stage_spawn(crowd, 1, (vat_spawn_desc){model, .play.speed = -2.5f, .angle = 0.5f});
    stage_spawn(crowd, 2, (vat_spawn_desc){model, .play.time = 0.5, .scale = {-1, 1}});
    stage_spawn(crowd, 3, (vat_spawn_desc){model, .play = {.once = true, .speed = 9}});
    vat_set_interpolation(crowd, s->whole);
    stage_show(crowd, 0.12, stage_flat);
}

// The spoiled clock is out by what a float would lose of a month.
static void late_clock(stage *s) {
    const double unix_time = 1.8e9, month = 30 * 24 * 3600;
    vat_crowd *crowd = vat_create_crowd(s->vat, &(vat_crowd_desc){.time = unix_time});
    stage_fill(crowd, stage_model(s, "plain"), NULL);
    stage_show(crowd, unix_time, stage_flat);
    stage_show(crowd, unix_time + month + (s->whole ? 0.125 : 0), stage_flat);
}

static void tint_and_flash(stage *s) {
    vat_crowd *crowd = vat_create_crowd(s->vat, &(vat_crowd_desc){.flash = true});
    vat_instance cast[STAGE_CELLS];
    stage_fill(crowd, stage_model(s, "plain"), cast);
    vat_set_tint(crowd, cast[0], 1, 0.5f, 0.2f, 1);
    vat_set_tint(crowd, cast[1], 1, 1, 1, 0.5f);
    vat_set_tint(crowd, cast[3], 0.3f, 0.3f, 1, 0.7f);
    for (int cell = 2; s->whole && cell < STAGE_CELLS; cell++)
        vat_set_flash(crowd, cast[cell], 0.5f, 0.3f, 0);
    stage_show(crowd, 0, stage_flat);
}

static void blend_modes(stage *s) {
    show_specimen(s, s->whole ? "blended" : "plain", (vat_crowd_desc){0});
}

static void dark_tint(stage *s) {
    show_specimen(s, s->whole ? "dark" : "plain", (vat_crowd_desc){0});
}

static void clipping(stage *s) {
    show_specimen(s, s->whole ? "clipped" : "plain", (vat_crowd_desc){0});
}

static void part_keys(stage *s) {
    show_specimen(s, s->whole ? "keyed" : "plain", (vat_crowd_desc){0});
}

static void srgb_target(stage *s) {
    show_specimen(s, "plain", (vat_crowd_desc){.srgb_target = s->whole});
}

// The first sprite pushes the specimen's page far into the atlas, and the other models push its
// animation past 16 bits of address, which is all that a phone's mediump has.
static void large_addresses(stage *s) {
    enum {
        SIDE = 1024,
        BYTES_BEFORE = 4 << 16,
    };
    uint8_t *pixels = calloc((size_t)SIDE * SIDE, 4);
    vat_create_model(s->vat, vat_create_sprite(&(vat_sprite_desc){pixels, SIDE, SIDE}, &s->error),
                     NULL);
    free(pixels);
    for (size_t bytes = 0; bytes < BYTES_BEFORE && !s->error.code;) {
        const vat_model *filler = stage_model(s, "filler");
        bytes += filler ? vat_get_asset_info(vat_get_asset(filler))->data_bytes : 0;
    }
    show_specimen(s, s->whole ? "clipped" : "filler", (vat_crowd_desc){0});
}

// Each instance overlaps the next, and they are spawned in the opposite of their order.
static void show_overlapping(stage *s, vat_order order, vat_model *even, vat_model *odd) {
    vat_crowd *crowd = vat_create_crowd(s->vat, &(vat_crowd_desc){.order = order, .cull = true});
    for (int i = 0; i < 12; i++)
        vat_spawn(crowd,
                  &(vat_spawn_desc){i % 2 ? odd : even, .play.time = 0.17 * i,
                                    .position = {(float)(i % 3 * 9 - 9), (float)(13 * i - 36)},
                                    .scale = {1.5f, 1.5f}});
    stage_show(crowd, 0, stage_flat);
}

static void sorting(stage *s) {
    vat_model *model = stage_model(s, "plain");
    show_overlapping(s, s->whole ? VAT_ORDER_Y : VAT_ORDER_SPAWN, model, model);
}

static void several_models(stage *s) {
    show_overlapping(s, VAT_ORDER_Y, stage_model(s, "plain"),
                     stage_model(s, s->whole ? "keyed" : "plain"));
}

// With `has_mesh`, an instance in the middle of the order is too large to be a flipbook.
static void show_flipbooks(stage *s, bool has_mesh) {
    vat_crowd *crowd = vat_create_crowd(s->vat, &(vat_crowd_desc){.lod = true, .lod_pixels = 48});
    vat_model *model = stage_model(s, "plain");
    const int poses[] = {CLIP_UP, CLIP_DOWN, CLIP_WAVE, CLIP_BEND};
    for (int cell = 0; cell < STAGE_CELLS; cell++) {
        float scale = has_mesh && cell == 2 ? 1.6f : 0.7f;
        stage_spawn(crowd, cell,
                    (vat_spawn_desc){model, .play.clip = poses[cell], .scale = {scale, scale}});
    }
    // The pictures may take several frames to paint.
    for (int frame = 0; frame == 0 || (frame < 60 && stage_info(crowd)->offscreen_draws); frame++)
        stage_show(crowd, s->whole ? 0.21 : 0, stage_flat);
    stage_expect(s, stage_info(crowd)->flipbooks == STAGE_CELLS - has_mesh, "as flipbooks");
}

static void flipbooks(stage *s) {
    show_flipbooks(s, false);
}

static void flipbooks_among_meshes(stage *s) {
    show_flipbooks(s, true);
}

// A board of yellow and blue squares, each `square` texels wide.
static vat_model *chessboard(stage *s, int square, vat_sprite_desc desc, bool mipmaps) {
    enum {
        MOST = 128,
    };
    static uint32_t texels[MOST][MOST];
    for (int y = 0; y < MOST; y++)
        for (int x = 0; x < MOST; x++)
            texels[y][x] = (x / square + y / square) % 2 ? 0xFF20E0F0u : 0xFFC04010u;
    desc.pixels = (const uint8_t *)texels;
    desc.stride = sizeof *texels;
    desc.height = desc.width;
    desc.pivot[0] = desc.pivot[1] = 0.5f;
    return vat_create_model(s->vat, vat_create_sprite(&desc, s->error.code ? NULL : &s->error),
                            &(vat_model_desc){.mipmaps = mipmaps});
}

static void sprites(stage *s) {
    vat_crowd *crowd = vat_create_crowd(s->vat, NULL);
    vat_model *smooth = chessboard(s, 1, (vat_sprite_desc){.width = 3, .scale = 10}, false);
    vat_model *sharp =
        chessboard(s, 1, (vat_sprite_desc){.width = 3, .scale = 10, .nearest = s->whole}, false);
    stage_spawn(crowd, 0, (vat_spawn_desc){smooth});
    stage_spawn(crowd, 1, (vat_spawn_desc){sharp});
    stage_spawn(crowd, 2, (vat_spawn_desc){sharp, .angle = 0.4f});
    stage_spawn(crowd, 3, (vat_spawn_desc){stage_model(s, "plain")});
    stage_show(crowd, 0, stage_flat);
}

// Every level but the first is evenly grey, so it does not matter which of them a GL chooses.
static void mipmaps(stage *s) {
    vat_crowd *crowd = vat_create_crowd(s->vat, NULL);
    stage_fill(crowd, chessboard(s, 1, (vat_sprite_desc){.width = 128, .scale = 0.27f}, s->whole),
               NULL);
    stage_show(crowd, 0, stage_flat);
}

static vat_texture offer_texture(const vat_page_info *page, void *user) {
    (void)page;
    return *(const vat_texture *)user;
}

// It is half-clear orange, whose colour is not multiplied by its alpha.
static void hosts_texture(stage *s) {
    vat_texture texture = {.straight_alpha = s->whole};
    glGenTextures(1, &texture.name);
    glBindTexture(GL_TEXTURE_2D, texture.name);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 (uint8_t[]){255, 160, 0, 128});
    vat_crowd *crowd = vat_create_crowd(s->vat, NULL);
    vat_model_desc desc = {.page_texture = offer_texture, .user = &texture};
    vat_model *model = vat_create_model(s->vat, stage_asset(s, "plain"), &desc);
    stage_fill(crowd, model, NULL);
    stage_show(crowd, 0, stage_flat);
    vat_destroy_crowd(crowd);
    vat_release_model(model);
    glDeleteTextures(1, &texture.name);
}

static void outfits(stage *s) {
    vat_crowd *crowd = vat_create_crowd(s->vat, &(vat_crowd_desc){.outfits = true});
    vat_instance cast[STAGE_CELLS];
    stage_fill(crowd, stage_model(s, "plain"), cast);
    for (int cell = 0; s->whole && cell < 2; cell++) {
        vat_set_outfit(crowd, cast[cell], (const char *[]){"hat"}, 1);
        vat_set_group_color(crowd, cast[cell + 1], "team", 1, 0.3f, (float)cell);
    }
    stage_show(crowd, 0, stage_flat);
}

// Twelve of 1,200 instances come into view. A plain crowd takes that as copies between buffers, and
// a sorted one as points that are drawn into its texture.
static void show_updates(stage *s, vat_order order) {
    enum {
        MOVERS = 12,
        APART = 100,
    };
    vat_crowd *crowd = vat_create_crowd(s->vat, &(vat_crowd_desc){.order = order});
    vat_spawn_desc desc = {stage_model(s, "plain"), .position = {500}, .scale = {0.6f, 0.6f}};
    vat_instance movers[MOVERS];
    for (int i = 0; i < MOVERS * APART; i++)
        movers[i / APART] = vat_spawn(crowd, &desc);
    stage_show(crowd, 0, stage_flat);
    for (int i = s->whole ? 0 : 1; i < MOVERS; i++) {
        int column = i % 3, row = i / 3;
        vat_set_position(crowd, movers[i], (float)(30 * column - 30), (float)(23 * row - 35), 0);
        vat_set_tint(crowd, movers[i], 1, 1 - (float)i / MOVERS, 1, 1);
        vat_play(crowd, movers[i], &(vat_play_desc){.clip = i % 4});
    }
    stage_show(crowd, 0, stage_flat);
    stage_expect(s, order == VAT_ORDER_SPAWN || stage_info(crowd)->offscreen_draws, "with points");
}

static void copied_updates(stage *s) {
    show_updates(s, VAT_ORDER_SPAWN);
}

static void scattered_updates(stage *s) {
    show_updates(s, VAT_ORDER_Y);
}

// The instances write depth alone, and a board behind them then shows around them.
static void depth_only_2d(stage *s) {
    vat_crowd *casters = vat_create_crowd(s->vat, &(vat_crowd_desc){.discard_clear = true});
    vat_crowd *backdrop = vat_create_crowd(s->vat, NULL);
    stage_fill(casters, stage_model(s, "plain"), NULL);
    vat_model *board = chessboard(s, 8, (vat_sprite_desc){.width = 4, .scale = 22}, false);
    vat_spawn(backdrop, &(vat_spawn_desc){board, .position = {0, 0, -10}});
    vat_draw_with(casters, stage_flat, &(vat_draw_desc){.depth_only = true});
    vat_draw_with(backdrop, stage_flat, &(vat_draw_desc){.depth_test = s->whole});
}

const feature features_2d[] = {
    {"plain crowd", plain_crowd},
    {"late clock", late_clock},
    {"tint and flash", tint_and_flash},
    {"exact blend modes", blend_modes, .fallback = "approximate blend modes"},
    {"approximate blend modes", blend_modes, {.no_dual_source = true}},
    {"dark tint", dark_tint},
    {"clipping", clipping},
    {"keyed colour and order", part_keys},
    {"sRGB target", srgb_target, .srgb = true},
    {"large addresses", large_addresses},
    {"sorting", sorting},
    {"several models", several_models},
    {"no instancing", several_models, {.no_instancing = true}},
    {"flipbooks", flipbooks},
    {"flipbooks among meshes", flipbooks_among_meshes},
    {"sprites", sprites},
    {"mipmaps", mipmaps},
    {"host textures", hosts_texture},
    {"outfits", outfits},
    {"copied updates", copied_updates},
    {"scattered updates", scattered_updates},
    {"2D depth only", depth_only_2d},
    {NULL},
};
