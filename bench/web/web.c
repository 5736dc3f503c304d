// The C side of the page: the stress scene and the army, behind functions that libvat.mjs calls.
#include "army.h"
#include "scene.h"
#include "sunlight.h"

#include <emscripten.h>
#include <emscripten/html5.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_FILES = 64,
};

static vat_context *vat;
static vat_crowd *crowd;
static scene grid;
static army troops; // it has the crowd, while it is shown
static sunlight sun;
static vat_view *shadow_view;
static camera view;
static vat_file files[MAX_FILES];
static int file_count;
static vat_error error;

static void keep_error(vat_result code, const char *message, void *user) {
    (void)user;
    if (code != VAT_OK)
        strncpy(error.message, message, sizeof error.message - 1);
}

EMSCRIPTEN_KEEPALIVE const char *web_error(void) {
    return error.message;
}

EMSCRIPTEN_KEEPALIVE bool web_start(const char *canvas) {
    EmscriptenWebGLContextAttributes attributes;
    emscripten_webgl_init_context_attributes(&attributes);
    attributes.majorVersion = 2;
    attributes.alpha = attributes.antialias = false;
    if (emscripten_webgl_make_context_current(
            emscripten_webgl_create_context(canvas, &attributes)) != EMSCRIPTEN_RESULT_SUCCESS)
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

// On failure the earlier model stays.
EMSCRIPTEN_KEEPALIVE bool web_load(void) {
    vat_asset *asset =
        vat_load_asset(&(vat_asset_desc){.files = files, .file_count = file_count}, &error);
    while (file_count > 0) {
        free((void *)files[--file_count].name);
        free((void *)files[file_count].data);
    }
    vat_model *model =
        asset ? vat_create_model(vat, asset, &(vat_model_desc){.mipmaps = true}) : NULL;
    if (!model)
        return false;
    vat_release_model(grid.models->model);
    grid.model_count = 0;
    scene_add_model(&grid, model, NULL, 0);
    return true;
}

EMSCRIPTEN_KEEPALIVE bool web_is_3d(void) {
    return grid.is_3d;
}

static void drop_crowd(void) {
    if (!troops.crowd)
        vat_destroy_crowd(crowd);
    army_close(&troops);
    crowd = NULL;
}

// For a 3D model.
EMSCRIPTEN_KEEPALIVE bool web_muster_army(int count, bool lod) {
    vat_crowd_desc desc = sunlight_crowd_desc(&sun);
    desc.lod = lod;
    drop_crowd();
    view = army_camera();
    if (!(sun.ground || sunlight_open(&sun)) ||
        !army_open(&troops, vat, grid.models->model, count, desc))
        return false;
    crowd = troops.crowd;
    shadow_view = vat_create_view(crowd, &(vat_view_desc){.detail = 0.5f});
    return shadow_view != NULL;
}

EMSCRIPTEN_KEEPALIVE void web_color_levels(bool on) {
    sun.colors_levels = on;
}

EMSCRIPTEN_KEEPALIVE bool web_populate(int count, float aspect, bool lod) {
    scene_lay_out(&grid, count, aspect);
    view = scene_camera(&grid, aspect);
    drop_crowd();
    crowd = scene_create_crowd(&grid, vat, (vat_crowd_desc){.lod = lod}, NULL);
    return crowd != NULL;
}

// Lengths are as camera.h has them.
EMSCRIPTEN_KEEPALIVE void web_steer(float right, float down, float notches, float x, float y) {
    camera_drag(&view, right, down);
    camera_zoom(&view, notches, (float[]){x, y});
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
    camera_matrix(&view, (float)width / (float)height, view_projection);
    const float *background = troops.crowd ? sunlight_sky : scene_background;
    if (troops.crowd && !march_and_cast_shadows(time, width, height))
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

EMSCRIPTEN_KEEPALIVE void web_lose(void) {
    vat_lose_gl(vat);
}

EMSCRIPTEN_KEEPALIVE bool web_restore(void) {
    return vat_restore_gl(vat) == VAT_OK && (!sun.ground || sunlight_open(&sun));
}

// The rest lets Spine's own renderer show the same crowd from the same camera.

EMSCRIPTEN_KEEPALIVE const float *web_view(void) {
    static float values[3];
    return memcpy(values, (float[]){view.target[0], view.target[1], view.height}, sizeof values);
}

EMSCRIPTEN_KEEPALIVE const float *web_character(int index) {
    static float values[8];
    vat_spawn_desc it = scene_character(&grid, index);
    return memcpy(values,
                  (float[]){it.position[0], it.position[1], it.scale[0], (float)it.play.time,
                            it.play.speed, it.tint[0], it.tint[1], it.tint[2]},
                  sizeof values);
}

EMSCRIPTEN_KEEPALIVE const char *web_clip_of(int index) {
    vat_spawn_desc it = scene_character(&grid, index);
    return vat_get_clip_info(vat_get_asset(it.model), it.play.clip)->name;
}

EMSCRIPTEN_KEEPALIVE const char *web_skin_of(int index) {
    vat_spawn_desc it = scene_character(&grid, index);
    return vat_get_asset_info(vat_get_asset(it.model))->skin_names[it.skin];
}
