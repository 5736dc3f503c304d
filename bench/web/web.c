// The C side of the page: its three scenes, behind functions that libvat.mjs calls.
#include "army.h"
#include "battle.h"
#include "output.h"
#include "scene.h"
#include "sunlight.h"

#include <emscripten.h>
#include <emscripten/html5.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BATTLE_DENSITY 3.0f // units on a square as high as one of them
#define LEAST_BATTLE_HEIGHT 4.0f
#define LEAST_VIEW_HEIGHT 0.25f
#define FURTHEST 8.0f // times the height of the scene's own view

enum {
    MAX_FILES = 64,
    MAX_BATTLE_STEPS = 15,
};

// In the order of SCENES in libvat.mjs.
typedef enum scene_kind {
    CROWD,
    BATTLE,
    ARMY,
} scene_kind;

static vat_context *vat;
static vat_crowd *crowd;
static scene_kind kind;
static scene cast;
static battle fight;
static army troops; // it has the crowd, while it is shown
static sunlight sun;
static vat_view *shadow_view;
static camera home, steered; // the scene's own view, and what the user made of it
static const camera *view = &steered;
static vat_file files[MAX_FILES];
static int file_count;
static vat_error error;

static void keep_error(vat_result code, const char *message, void *user) {
    (void)user;
    if (code != VAT_OK)
        strncpy(error.message, message, sizeof error.message - 1);
}

// The scenes' own failures go to the page too, since a phone shows no console.
int report_failure(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error.message, sizeof error.message, format, arguments);
    va_end(arguments);
    return EXIT_FAILURE;
}

EMSCRIPTEN_KEEPALIVE const char *web_error(void) {
    return error.message;
}

EMSCRIPTEN_KEEPALIVE int web_version(void) {
    return vat_get_version();
}

EMSCRIPTEN_KEEPALIVE bool web_start(const char *canvas) {
    EmscriptenWebGLContextAttributes attributes;
    emscripten_webgl_init_context_attributes(&attributes);
    attributes.majorVersion = 2;
    attributes.alpha = attributes.antialias = false;
    EMSCRIPTEN_WEBGL_CONTEXT_HANDLE context = emscripten_webgl_create_context(canvas, &attributes);
    if (!context || emscripten_webgl_make_context_current(context) != EMSCRIPTEN_RESULT_SUCCESS)
        return false;
    vat = vat_create(&(vat_desc){.skip_state_restore = true, .log = keep_error}, NULL);
    return vat != NULL;
}

// Takes ownership of `data`, and keeps it for the next web_load().
EMSCRIPTEN_KEEPALIVE void web_add_file(const char *name, void *data, size_t size) {
    size_t length = strlen(name) + 1;
    char *copy = file_count < MAX_FILES ? malloc(length) : NULL;
    if (copy)
        files[file_count++] = (vat_file){memcpy(copy, name, length), data, size};
    else
        free(data);
}

// Makes a model of the files that were added; NULL on failure.
EMSCRIPTEN_KEEPALIVE vat_model *web_load(void) {
    vat_asset *asset =
        vat_load_asset(&(vat_asset_desc){.files = files, .file_count = file_count}, &error);
    while (file_count > 0) {
        free((void *)files[--file_count].name);
        free((void *)files[file_count].data);
    }
    return asset ? vat_create_model(vat, asset, &(vat_model_desc){.mipmaps = true}) : NULL;
}

EMSCRIPTEN_KEEPALIVE void web_release(vat_model *model) {
    vat_release_model(model);
}

EMSCRIPTEN_KEEPALIVE bool web_is_3d(const vat_model *model) {
    return vat_get_asset_info(vat_get_asset(model))->mode != VAT_MODE_2D;
}

// Chooses what web_populate() makes, and lets it start from the scene's own view. `second` may be
// NULL. An army needs a 3D model.
EMSCRIPTEN_KEEPALIVE void web_set_scene(scene_kind chosen, vat_model *first, vat_model *second) {
    kind = chosen;
    home.height = 0;
    cast.model_count = 0;
    scene_add_model(&cast, first, NULL, 0);
    if (second)
        scene_add_model(&cast, second, NULL, 0);
    if (kind == BATTLE)
        battle_choose_clips(&cast);
}

// The user's zoom and pan keep their proportion to the scene, which may have changed its size.
static void set_home(camera next) {
    if (home.height > 0) {
        float ratio = next.height / home.height;
        for (int i = 0; i < 3; i++)
            steered.target[i] = next.target[i] + (steered.target[i] - home.target[i]) * ratio;
        steered.height = steered.height / home.height * next.height;
    } else {
        steered = next;
    }
    home = next;
}

static bool lay_out_crowd(int count, float aspect, bool lod) {
    scene_lay_out(&cast, count, aspect);
    set_home(scene_camera(&cast, aspect));
    crowd = scene_create_crowd(&cast, vat, (vat_crowd_desc){.lod = lod}, NULL);
    return crowd != NULL;
}

static bool open_battle(int count, float aspect, bool lod) {
    float height = fmaxf(sqrtf((float)count / BATTLE_DENSITY / aspect), LEAST_BATTLE_HEIGHT);
    if (!battle_open(&fight, &cast, count, aspect * height, height))
        return !report_failure("out of memory");
    set_home(battle_camera(&fight));
    crowd = battle_create_crowd(&fight, vat, (vat_crowd_desc){.lod = lod});
    return crowd != NULL;
}

static bool muster_army(int count, bool lod) {
    vat_crowd_desc desc = sunlight_crowd_desc(&sun);
    desc.lod = lod;
    set_home(army_camera());
    if (!(sun.ground || sunlight_open(&sun)) ||
        !army_open(&troops, vat, cast.models->model, count, desc))
        return false;
    crowd = troops.crowd;
    shadow_view = vat_create_view(crowd, &(vat_view_desc){.detail = 0.5f});
    return shadow_view != NULL;
}

EMSCRIPTEN_KEEPALIVE bool web_populate(int count, float aspect, bool lod) {
    if (!troops.crowd)
        vat_destroy_crowd(crowd);
    army_close(&troops);
    battle_close(&fight);
    crowd = NULL;
    if (kind == ARMY)
        return muster_army(count, lod);
    return kind == BATTLE ? open_battle(count, aspect, lod) : lay_out_crowd(count, aspect, lod);
}

EMSCRIPTEN_KEEPALIVE void web_color_levels(bool on) {
    sun.colors_levels = on;
}

// Lengths are as camera.h has them. A zoom stops before the crowd is lost from sight.
EMSCRIPTEN_KEEPALIVE void web_steer(float right, float down, float notches, float x, float y) {
    camera_drag(&steered, right, down);
    camera zoomed = steered;
    camera_zoom(&zoomed, notches, (float[]){x, y});
    if (notches > 0 ? zoomed.height > LEAST_VIEW_HEIGHT : zoomed.height < FURTHEST * home.height)
        steered = zoomed;
}

EMSCRIPTEN_KEEPALIVE void web_reset_view(void) {
    steered = home;
}

// The user's view is kept for later.
EMSCRIPTEN_KEEPALIVE void web_ignore_steering(bool ignore) {
    view = ignore ? &home : &steered;
}

// The game takes 60 steps a second at any frame rate, and drops those that it is far behind with.
static vat_result advance_battle(double time) {
    static double last_step;
    double step = floor(time * 60 + 0.5);
    int due = fight.frame == 0 ? 1 : (int)fmin(step - last_step, MAX_BATTLE_STEPS);
    last_step = step;
    for (int i = 0; i < due; i++)
        battle_march(&fight);
    return due > 0 ? battle_update_crowd(&fight, crowd, time) : VAT_OK;
}

static bool march_and_cast_shadows(double time, int width, int height) {
    sunlight_begin_shadows(&sun);
    bool done = army_march(&troops, time) == VAT_OK &&
                vat_draw_with(crowd, sun.view_projection,
                              &(vat_draw_desc){.viewport = {SUNLIGHT_MAP_SIDE, SUNLIGHT_MAP_SIDE},
                                               .depth_only = true,
                                               .view = shadow_view}) == VAT_OK;
    sunlight_end_shadows(&sun, 0, width, height);
    return done;
}

// The number of draw calls, or -1.
EMSCRIPTEN_KEEPALIVE int web_draw(double time, int width, int height) {
    float view_projection[16];
    camera_matrix(view, (float)width / (float)height, view_projection);
    const float *background = troops.crowd ? sunlight_sky : scene_background;
    if (troops.crowd && !march_and_cast_shadows(time, width, height))
        return -1;
    if (fight.units && advance_battle(time) != VAT_OK)
        return -1;
    glViewport(0, 0, width, height);
    glDepthMask(true); // libvat leaves the state as it likes here
    glColorMask(true, true, true, true);
    glClearColor(background[0], background[1], background[2], 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    if (troops.crowd)
        sunlight_draw_ground(&sun, view_projection);
    vat_set_time(crowd, time);
    vat_result result =
        vat_draw_with(crowd, view_projection, &(vat_draw_desc){.viewport = {width, height}});
    return result == VAT_OK ? vat_get_crowd_info(crowd)->draw_calls : -1;
}

EMSCRIPTEN_KEEPALIVE int web_count_drawn(void) {
    return vat_get_crowd_info(crowd)->drawn;
}

EMSCRIPTEN_KEEPALIVE int web_count_flipbooks(void) {
    return vat_get_crowd_info(crowd)->flipbooks;
}

EMSCRIPTEN_KEEPALIVE void web_lose(void) {
    vat_lose_gl(vat);
}

EMSCRIPTEN_KEEPALIVE bool web_restore(void) {
    return vat_restore_gl(vat) == VAT_OK && (!sun.ground || sunlight_open(&sun));
}

// The rest lets Spine's own renderer show the same crowd from the same camera.

EMSCRIPTEN_KEEPALIVE const float *web_view(void) {
    static float values[3];
    return memcpy(values, (float[]){view->target[0], view->target[1], view->height}, sizeof values);
}

EMSCRIPTEN_KEEPALIVE const float *web_character(int index) {
    static float values[8];
    vat_spawn_desc it = scene_character(&cast, index);
    return memcpy(values,
                  (float[]){it.position[0], it.position[1], it.scale[0], (float)it.play.time,
                            it.play.speed, it.tint[0], it.tint[1], it.tint[2]},
                  sizeof values);
}

EMSCRIPTEN_KEEPALIVE const char *web_clip_of(int index) {
    vat_spawn_desc it = scene_character(&cast, index);
    return vat_get_clip_info(vat_get_asset(it.model), it.play.clip)->name;
}

EMSCRIPTEN_KEEPALIVE const char *web_skin_of(int index) {
    vat_spawn_desc it = scene_character(&cast, index);
    return vat_get_asset_info(vat_get_asset(it.model))->skin_names[it.skin];
}
