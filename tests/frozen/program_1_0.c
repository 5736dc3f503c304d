// program_1_0 NEW [OLD]: bakes four tiny assets into the folder NEW, and plays those and the ones
// in OLD through the whole API of release 1.0. Frozen: see README.md.
#include <vat/vat_bake.h>

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl3.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) check(condition, #condition, __LINE__)
#define OK(call) CHECK((call) == VAT_OK)
#define NEAR(value, expected) CHECK(fabs((double)(value) - (expected)) < 0.02)

typedef enum kind {
    PACKED,
    SPLIT,
    VERTEX,
    BONE,
    KINDS
} kind;

static const char *const kind_names[] = {"packed", "split", "vertex", "bone"};
static const char *subject = "";

static void check(bool holds, const char *text, int line) {
    if (holds)
        return;
    fprintf(stderr, "%s: line %d: %s\n", subject, line, text);
    exit(EXIT_FAILURE);
}

// Two squares of side 8. In "walk" the body slides 8 units along X in 1 s, while the root, which
// is taken out, rises 3. In "pose" the hat shows too, 8 units up. The packed asset also has a
// second skin, a dark tint, a mask that leaves the hat's left half, and another order.

static void record_square(vat_recorder *recorder, kind k, vat_part_pose pose, float x, float y) {
    const float flat[] = {x, y, x + 8, y, x + 8, y + 8, x, y + 8};
    const float solid[] = {x, y, 1, x + 8, y, 1, x + 8, y + 8, 1, x, y + 8, 1};
    static const float normals[] = {0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1};
    pose.positions = k == BONE ? NULL : k == VERTEX ? solid : flat;
    pose.normals = k == VERTEX ? normals : NULL;
    vat_record_part(recorder, &pose);
}

typedef struct rig {
    int body, hat, mask, socket;
} rig;

static void record_sample(vat_recorder *recorder, kind k, rig r, int clip,
                          const vat_sample *sample) {
    float x = clip ? 0 : 8 * (float)sample->time,
          y = clip || k == SPLIT ? 0 : 3 * (float)sample->time;
    const float matrices[32] = {1, [5] = 1,  [10] = 1, [12] = x, y, 1, 1,
                                1, [21] = 1, [26] = 1, [29] = 8, 1, 1};
    const float red[] = {1, 0, 0, 1}, blue[] = {0, 0, 1, 1};
    const vat_part_pose hat = {
        .part = r.hat, .color = blue, .dark = k == PACKED ? red : NULL, .mask = r.mask};
    if (clip && k == PACKED) {
        vat_record_mask(recorder, r.mask, (float[]){0, 0, 4, 0, 4, 20, 0, 20});
        record_square(recorder, k, hat, 0, 8);
    }
    record_square(recorder, k, (vat_part_pose){.part = r.body, .color = sample->skin ? red : NULL},
                  x, y);
    if (clip && k != PACKED)
        record_square(recorder, k, hat, 0, 8);
    if (k == BONE)
        vat_record_bones(recorder, matrices);
    if (r.socket)
        vat_record_socket(recorder, r.socket, matrices);
}

static int add_square(vat_recorder *recorder, const char *name, int page, uint16_t bone) {
    return vat_add_part(
        recorder,
        &(vat_part_desc){.name = name,
                         .vertex_count = 4,
                         .index_count = 6,
                         .indices = (uint32_t[]){0, 1, 2, 2, 3, 0},
                         .uvs = (float[]){0, 1, 1, 1, 1, 0, 0, 0},
                         .page = page,
                         .unlit = true,
                         .positions = (float[]){0, 0, 0, 8, 0, 0, 8, 8, 0, 0, 8, 0},
                         .normals = (float[]){0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1},
                         .bones = (uint16_t[16]){bone, [4] = bone, [8] = bone, [12] = bone},
                         .weights = (float[16]){1, [4] = 1, [8] = 1, [12] = 1}});
}

static void bake(kind k, const char *folder) {
    vat_recorder *recorder = vat_create_recorder(
        &(vat_recorder_desc){.mode = k == BONE     ? VAT_MODE_BONE_3D
                                     : k == VERTEX ? VAT_MODE_VERTEX_3D
                                                   : VAT_MODE_2D,
                             .encoding = k == SPLIT ? VAT_ENCODING_SPLIT : VAT_ENCODING_PACKED,
                             .fps = 4,
                             .skin_names = (const char *[]){"plain", "red"},
                             .skin_count = k == PACKED ? 2 : 1,
                             .bone_count = k == BONE ? 2 : 0,
                             .keep_atlas = true},
        NULL);
    uint8_t white[4 * 4 * 4];
    memset(white, 255, sizeof white);
    int page = vat_add_page(recorder, &(vat_page_desc){.pixels = white, .width = 4, .height = 4});
    rig r = {.body = add_square(recorder, "body", page, 0)};
    r.hat = add_square(recorder, "hat", page, 1);
    if (k == PACKED)
        r.mask = vat_add_mask(recorder, &(vat_mask_desc){.name = "mask", .vertex_count = 4});
    if (k != SPLIT)
        r.socket = vat_add_socket(recorder,
                                  &(vat_socket_desc){.name = "root", .root_axes = {false, true}});
    const vat_event_desc *step = &(vat_event_desc){
        .name = "step", .time = 0.5, .integer = 7, .number = 1.5f, .text = "left"};
    const vat_clip_desc clips[] = {
        {.name = "walk", .duration = 1, .events = &step, .event_count = 1}, {.name = "pose"}};
    for (int clip = 0; clip < 2; clip++) {
        vat_begin_clip(recorder, &clips[clip]);
        for (const vat_sample *sample; (sample = vat_next_sample(recorder));)
            record_sample(recorder, k, r, clip, sample);
        vat_end_clip(recorder);
    }
    vat_bake(recorder, folder);
    check(vat_get_recorder_error(recorder)->code == VAT_OK,
          vat_get_recorder_error(recorder)->message, __LINE__);
    CHECK(vat_get_clip_report(recorder, 0)->frame_count == 5);
    vat_destroy_recorder(recorder);
}

static void open_gl(void) {
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    EGLConfig config;
    EGLint count;
    CHECK(eglInitialize(display, NULL, NULL));
    CHECK(eglChooseConfig(display,
                          (EGLint[]){EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RED_SIZE, 8,
                                     EGL_DEPTH_SIZE, 16, EGL_RENDERABLE_TYPE, EGL_OPENGL_ES3_BIT,
                                     EGL_NONE},
                          &config, 1, &count) &&
          count);
    EGLSurface surface = eglCreatePbufferSurface(
        display, config, (EGLint[]){EGL_WIDTH, 32, EGL_HEIGHT, 32, EGL_NONE});
    CHECK(eglMakeCurrent(display, surface, surface,
                         eglCreateContext(display, config, NULL,
                                          (EGLint[]){EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE})));
}

static const float pixels[16] = {1 / 16.0f, [5] = 1 / 16.0f, [10] = -1 / 16.0f, [12] = -1, -1, 0,
                                 1};

// Draws, and gives a pixel as 0xRRGGBB.
static int color_at(vat_crowd *crowd, int x, int y) {
    uint8_t rgba[4];
    ((PFNGLCLEARPROC)eglGetProcAddress("glClear"))(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    OK(vat_draw(crowd, pixels));
    ((PFNGLREADPIXELSPROC)eglGetProcAddress("glReadPixels"))(x, y, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                                                             rgba);
    return rgba[0] << 16 | rgba[1] << 8 | rgba[2];
}

static void check_asset(kind k, const char *folder) {
    vat_error error = {0};
    vat_asset *asset = vat_load_asset(&(vat_asset_desc){.folder = folder}, &error);
    check(asset, error.message, __LINE__);
    const vat_asset_info *info = vat_get_asset_info(asset);
    CHECK(info->clip_count == 2 && info->skin_count == (k == PACKED ? 2 : 1) &&
          info->has_root_motion == (k != SPLIT));
    CHECK(strcmp(vat_get_clip_info(asset, 0)->name, "walk") == 0 &&
          vat_get_clip_info(asset, 0)->fps == 4);
    CHECK(vat_get_page_info(asset, 0)->width == 4 && vat_get_page_info(asset, 0)->pixels[0] == 255);
    vat_pose *pose = vat_sample_pose(asset, 0, 0, 0.6, NULL);
    CHECK(pose->part_count == 1 && strcmp(pose->parts[0]->name, "body") == 0);
    NEAR(pose->parts[0]->positions[6], 12.8);
    NEAR(pose->parts[0]->positions[7], 8);
    NEAR(pose->parts[0]->positions[8], k >= VERTEX);
    vat_free_pose(pose);
    pose = vat_sample_pose(asset, 1, 0, 0, NULL);
    CHECK(pose->part_count == 2 && strcmp(pose->parts[k != PACKED]->name, "hat") == 0);
    NEAR(pose->parts[0]->dark[0], k == PACKED);
    vat_free_pose(pose);
    vat_free_asset(asset);
}

static void check_playing(kind k, vat_model *model, vat_crowd *crowd, vat_instance it) {
    OK(vat_set_events(crowd, it, VAT_EVENT_KEY | VAT_EVENT_LOOP | VAT_EVENT_FINISH));
    OK(vat_set_time(crowd, 0.75));
    const vat_event_info *event = vat_get_event(crowd, 0);
    CHECK(event && event->event == vat_find_event(model, "step") && event->integer == 7 &&
          event->number == 1.5f);
    CHECK(event->user == 9 && strcmp(event->text, "left") == 0 && !vat_get_event(crowd, 1));
    CHECK(color_at(crowd, 13, 4) == 0xFFFFFF && color_at(crowd, 5, 4) == 0);
    CHECK(vat_pick(crowd, 13, 4).id == it.id);
    CHECK(vat_pick_ray(crowd, (float[]){5, 4, 9}, (float[]){0, 0, -1}, NULL).id == 0);
    if (k != SPLIT) {
        float matrix[16], distance[3];
        OK(vat_get_socket(crowd, it, vat_find_socket(model, "root"), matrix));
        NEAR(matrix[12], 6);
        OK(vat_get_root_motion(model, 0, 0, 2.5, distance));
        NEAR(distance[1], 7.5);
    }
    OK(vat_set_frame_step(crowd, it, 2));
    OK(vat_set_interpolation(crowd, false));
    CHECK(color_at(crowd, 5, 4) == 0xFFFFFF);
    OK(vat_seek(crowd, it, 0.5));
    OK(vat_set_speed(crowd, it, 2));
    OK(vat_set_paused(crowd, it, false));
    OK(vat_queue(crowd, it, &(vat_play_desc){.clip = vat_find_clip(model, "pose"), .fade = 0.5f}));
    OK(vat_set_time(crowd, 1.25));
    NEAR(vat_get_instance_info(crowd, it)->fade, 0.5);
    OK(vat_play(crowd, it, &(vat_play_desc){.clip = 1, .once = true}));
    CHECK(color_at(crowd, 2, 12) == 0x0000FF &&
          color_at(crowd, 6, 12) == (k == PACKED ? 0 : 0x0000FF));
    OK(vat_set_skin(crowd, it, vat_find_skin(model, k == PACKED ? "red" : "plain")));
    CHECK(color_at(crowd, 4, 4) == (k == PACKED ? 0xFF0000 : 0xFFFFFF));
}

static void check_placing(vat_crowd *crowd, vat_instance it) {
    OK(vat_set_position(crowd, it, 1, 1, 0));
    OK(vat_update(crowd, &(vat_update_desc){.count = 1,
                                            .instances = {.data = &it},
                                            .xy = {.data = (float[]){20, 20}}}));
    OK(vat_set_scale(crowd, it, 2, 1, 1));
    OK(vat_set_angle(crowd, it, 1));
    OK(vat_set_orientation(crowd, it, (float[]){0, 0, 1, 0}));
    OK(vat_set_tint(crowd, it, 1, 0, 0, 1));
    OK(vat_set_flash(crowd, it, 0, 1, 0));
    OK(vat_set_light(crowd, &(vat_light){.direction = {0, 0, 1}, .color = {1, 1, 1}}));
    CHECK(color_at(crowd, 6, 16) == 0xFFFF00);
    OK(vat_set_value(crowd, it, 1));
    CHECK(color_at(crowd, 6, 16) == 0xFFFFFF);
    OK(vat_set_sort_key(crowd, it, 5));
    CHECK(vat_find_place(crowd, 4) == 0 && vat_get_instance_at(crowd, 0).id == it.id);
    OK(vat_draw_with(crowd, pixels, &(vat_draw_desc){.ranged = true, .first = 1, .count = 1}));
    CHECK(vat_get_crowd_info(crowd)->draw_calls == 0);
}

static void check_crowd(kind k, const char *folder) {
    vat_context *vat = vat_create(&(vat_desc){.get_proc_address = eglGetProcAddress}, NULL);
    vat_model *model = vat_load_model(vat, folder, &(vat_model_desc){.mipmaps = false});
    vat_crowd *crowd = vat_create_crowd(
        vat,
        &(vat_crowd_desc){
            .order = VAT_ORDER_KEY,
            .fades = true,
            .flash = true,
            .cull = true,
            .shading =
                "vec4 vat_shade(vat_fragment f) { return f.color + vec4(0, 0, f.value, 0); }"});
    OK(vat_add_model(crowd, model));
    vat_instance it = vat_spawn(crowd, &(vat_spawn_desc){.model = model, .user = 9});
    check_playing(k, model, crowd, it);
    check_placing(crowd, it);

    int gone = -1;
    OK(vat_replace_model(model, vat_load_asset(&(vat_asset_desc){.folder = folder}, NULL), &gone));
    CHECK(gone == 0 && vat_get_asset_info(vat_get_asset(model))->clip_count == 2);
    vat_release_model(model);
    vat_release_model(
        vat_create_model(vat, vat_load_asset(&(vat_asset_desc){.folder = folder}, NULL), NULL));
    vat_lose_gl(vat);
    OK(vat_restore_gl(vat));
    CHECK(color_at(crowd, 6, 16) == 0xFFFFFF);
    OK(vat_set_hidden(crowd, it, true));
    CHECK(color_at(crowd, 6, 16) == 0);
    OK(vat_remove(crowd, it));
    CHECK(!vat_is_alive(crowd, it) && vat_last_error(vat)->code == VAT_OK);
    vat_destroy_crowd(crowd);
    vat_destroy(vat);
}

int main(int argc, char **argv) {
    static char folder[4096];
    CHECK(argc > 1 && VAT_VERSION_MAJOR >= 1);
    subject = folder;
    open_gl();
    for (int i = 1; i < argc; i++)
        for (kind k = 0; k < KINDS; k++) {
            snprintf(folder, sizeof folder, "%s/%s", argv[i], kind_names[k]);
            if (i == 1)
                bake(k, folder);
            check_asset(k, folder);
            check_crowd(k, folder);
        }
    return EXIT_SUCCESS;
}
