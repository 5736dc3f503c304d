#include "props.h"

#include <math.h>

#define BAR_WIDTH 64.0f
#define BAR_HEIGHT 8.0f
#define BAR_BORDER 3.0f

enum {
    SHADOW_PIXELS = 32,
};

static const vat_model_desc smooth = {.mipmaps = true};

// A black disc with a soft edge, one unit across.
static vat_asset *paint_shadow(void) {
    uint8_t pixels[SHADOW_PIXELS][SHADOW_PIXELS][4] = {0};
    for (int y = 0; y < SHADOW_PIXELS; y++)
        for (int x = 0; x < SHADOW_PIXELS; x++) {
            float radius = hypotf((2 * (float)x + 1) / SHADOW_PIXELS - 1,
                                  (2 * (float)y + 1) / SHADOW_PIXELS - 1);
            pixels[y][x][3] = (uint8_t)(80 * fmaxf(0, fminf(1, 4 * (1 - radius))));
        }
    return vat_create_sprite(&(vat_sprite_desc){**pixels, SHADOW_PIXELS, SHADOW_PIXELS,
                                                .pivot = {0.5f, 0.5f},
                                                .scale = 1.0f / SHADOW_PIXELS},
                             NULL);
}

bool props_load(props *p, vat_context *vat, vat_crowd *crowd) {
    static const uint8_t white[] = {255, 255, 255, 255};
    vat_asset *bar = vat_create_sprite(&(vat_sprite_desc){white, 1, 1}, NULL);
    *p = (props){.crowd = crowd,
                 .sheet = vat_load_model(vat, ASSETS "/props", &smooth),
                 .shadow = vat_create_model(vat, paint_shadow(), &smooth),
                 .bar = vat_create_model(vat, bar, &smooth)};
    return !vat_add_model(crowd, p->sheet) && !vat_add_model(crowd, p->shadow) &&
           !vat_add_model(crowd, p->bar);
}

static vat_instance spawn_attached(const props *p, vat_spawn_desc what, vat_attach_desc where) {
    vat_instance instance = vat_spawn(p->crowd, &what);
    vat_attach(p->crowd, instance, &where);
    return instance;
}

void props_plant(const props *p, const char *thing, float x, float y, float scale) {
    vat_instance planted =
        vat_spawn(p->crowd, &(vat_spawn_desc){.model = p->sheet,
                                              .play.clip = vat_find_clip(p->sheet, thing),
                                              .position = {x, y},
                                              .scale = {scale, fabsf(scale)}});
    spawn_attached(p, (vat_spawn_desc){.model = p->shadow, .scale = {90, 22}},
                   (vat_attach_desc){.parent = planted, .behind = true});
}

void props_add_shadow(const props *p, vat_instance bearer) {
    spawn_attached(p, (vat_spawn_desc){.model = p->shadow, .scale = {150, 40}},
                   (vat_attach_desc){.parent = bearer, .behind = true});
}

// It paints under the far arm, so the fingers close over it and the body hides it.
vat_instance props_hand_over(const props *p, vat_instance bearer, const char *thing) {
    return spawn_attached(
        p,
        (vat_spawn_desc){.model = p->sheet,
                         .play.clip = vat_find_clip(p->sheet, thing),
                         .scale = {1.3f, 1.3f},
                         .angle = -0.5f},
        (vat_attach_desc){.parent = bearer, .socket = "hand", .slot = "arm-far", .behind = true});
}

// The filling hangs from the frame, which hangs from the bearer.
vat_instance props_add_health_bar(const props *p, vat_instance bearer, float height) {
    vat_instance frame = spawn_attached(
        p,
        (vat_spawn_desc){.model = p->bar,
                         .position = {-BAR_WIDTH / 2 - BAR_BORDER, height},
                         .scale = {BAR_WIDTH + 2 * BAR_BORDER, BAR_HEIGHT + 2 * BAR_BORDER},
                         .tint = {0.15f, 0.1f, 0.17f, 1}},
        (vat_attach_desc){.parent = bearer, .position_only = true});
    return spawn_attached(p,
                          (vat_spawn_desc){.model = p->bar, .position = {BAR_BORDER, BAR_BORDER}},
                          (vat_attach_desc){.parent = frame, .position_only = true});
}

void props_show_health(const props *p, vat_instance bar, float share) {
    vat_set_scale(p->crowd, bar, BAR_WIDTH * share, BAR_HEIGHT, 1);
    vat_set_tint(p->crowd, bar, 2 - 2 * share, 1.4f * share + 0.2f, 0.25f, 1);
}

void props_drop(const props *p, vat_instance thing, float x, float y) {
    vat_detach(p->crowd, thing);
    vat_set_position(p->crowd, thing, x, y, 0);
    vat_set_angle(p->crowd, thing, -1.5f);
}
