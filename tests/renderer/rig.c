#include "rig.h"

#include "arm.h"

#include <stdlib.h>
#include <string.h>

rig_state rig;

const float rig_pixels[16] = {
    2.0f / RIG_SIDE, [5] = 2.0f / RIG_SIDE, [10] = -2.0f / RIG_SIDE, [12] = -1, -1, 0, 1};
const float rig_identity[16] = {1, [5] = 1, [10] = 1, [15] = 1};

void rig_open_host(host *h, bool srgb) {
    bool desktop = getenv("VAT_TEST_DESKTOP_GL");
    assert_true(host_open(h, &(host_desc){NULL, RIG_SIDE, RIG_SIDE, true, desktop, srgb}));
    assert_int_equal(strstr((const char *)glGetString(GL_VERSION), "OpenGL ES") == NULL, desktop);
    if (srgb && desktop)
        glEnable(0x8DB9); // GL_FRAMEBUFFER_SRGB, which ES always has on
}

void rig_use_context(vat_desc desc) {
    vat_destroy(rig.vat);
    desc.get_proc_address = spy_get_proc_address;
    desc.allocator = test_allocator(&rig.heap);
    desc.log = test_catch_log;
    desc.log_user = &rig.log;
    rig.vat = vat_create(&desc, NULL);
    if (!rig.vat)
        test_abort("there is no context: %s", rig.log.last.message);
}

int rig_set_up(void **state) {
    (void)state;
    rig = (rig_state){0};
    rig_open_host(&rig.host, false);
    spy =
        (spy_state){.get_proc_address = rig.host.get_proc_address, .target = rig.host.framebuffer};
    rig_use_context((vat_desc){0});
    return 0;
}

int rig_tear_down(void **state) {
    (void)state;
    vat_destroy(rig.vat);
    spy_reset();
    assert_int_equal(glGetError(), GL_NO_ERROR);
    assert_int_equal(spy_count_objects(), 1); // the host's framebuffer
    assert_int_equal(rig.heap.live_blocks, 0);
    assert_false(spy.asked_for_errors);
    host_close(&rig.host);
    return 0;
}

void rig_check_ok(vat_result result, const char *file, int line) {
    if (result != VAT_OK)
        test_abort("%s:%d: %s", file, line, vat_last_error(rig.vat)->message);
}

static void *made(void *object) {
    if (!object)
        test_abort("%s", vat_last_error(rig.vat)->message);
    return object;
}

vat_model *rig_model(const test_character *character) {
    return made(vat_create_model(rig.vat, test_bake_asset(character), NULL));
}

static void add_plain_square(vat_recorder *recorder, void *user) {
    test_add_square(recorder,
                    &(vat_part_desc){.page = test_add_plain_page(recorder, *(uint32_t *)user)});
}

static void pose_unit_square(const test_moment *at) {
    test_record_square(at->recorder, 1, 0, 0, 1, NULL);
}

vat_model *rig_square(uint32_t rgba) {
    return rig_model(&(test_character){.build = add_plain_square,
                                       .clips = {{"idle", 0.1}},
                                       .pose = pose_unit_square,
                                       .user = &rgba});
}

vat_model *rig_load(const char *name) {
    return made(vat_load_model(rig.vat, test_join(TEST_ASSETS, name).text,
                               &(vat_model_desc){.mipmaps = true}));
}

vat_model *rig_arm(int kind) {
    return vat_create_model(rig.vat, test_load(test_arm_folder(kind)), NULL);
}

vat_crowd *rig_crowd(vat_crowd_desc desc) {
    return made(vat_create_crowd(rig.vat, &desc));
}

vat_instance rig_spawn(vat_crowd *crowd, vat_spawn_desc desc) {
    vat_instance instance = vat_spawn(crowd, &desc);
    made(instance.id ? crowd : NULL);
    return instance;
}

void rig_fill_scene(rig_scene *s, const char *first, const char *second, int count,
                    vat_crowd_desc desc) {
    s->scene.model_count = 0;
    scene_add_model(&s->scene, rig_load(first), NULL, 0);
    if (second)
        scene_add_model(&s->scene, rig_load(second), NULL, 0);
    scene_lay_out(&s->scene, count, 1);
    s->scene.size = 2; // so that the order shows
    s->crowd = made(scene_create_crowd(&s->scene, rig.vat, desc, NULL));
    camera view = scene_camera(&s->scene, 1);
    camera_matrix(&view, 1, s->view_projection);
}

void rig_clear(uint32_t rgba) {
    float color[4];
    for (int i = 0; i < 4; i++)
        color[i] = (float)(rgba >> (24 - 8 * i) & 0xFF) / 255;
    host_clear(&rig.host, color);
}

rig_picture rig_look(void) {
    static uint8_t bytes[RIG_SIDE * RIG_SIDE][4];
    rig_picture picture;
    glReadPixels(0, 0, RIG_SIDE, RIG_SIDE, GL_RGBA, GL_UNSIGNED_BYTE, bytes);
    for (int i = 0; i < RIG_SIDE * RIG_SIDE; i++)
        picture.at[i / RIG_SIDE][i % RIG_SIDE] =
            (uint32_t)bytes[i][0] << 24 |
            (uint32_t)(bytes[i][1] << 16 | bytes[i][2] << 8 | bytes[i][3]);
    return picture;
}

rig_picture rig_draw_with(vat_crowd *crowd, const float *view_projection, vat_draw_desc desc) {
    spy_reset();
    rig_clear(BLACK);
    assert_ok(vat_draw_with(crowd, view_projection, &desc));
    return rig_look();
}

rig_picture rig_draw(vat_crowd *crowd, const float *view_projection) {
    spy_reset();
    rig_clear(BLACK);
    assert_ok(vat_draw(crowd, view_projection));
    return rig_look();
}

rig_picture rig_settle(vat_crowd *crowd, const float *view_projection, vat_draw_desc desc) {
    for (int frame = 0; frame < RIG_SETTLING_FRAMES; frame++) {
        rig_picture picture = rig_draw_with(crowd, view_projection, desc);
        if (spy.offscreen_draws == 0 && spy.upload_bytes == 0)
            return picture;
    }
    test_abort("a still crowd has not settled in %d frames", RIG_SETTLING_FRAMES);
}

static int channel_gap(uint32_t a, uint32_t b, int channel) {
    return abs((int)(a >> 8 * channel & 0xFF) - (int)(b >> 8 * channel & 0xFF));
}

double rig_difference(const rig_picture *a, const rig_picture *b) {
    double sum = 0;
    for (int y = 0; y < RIG_SIDE; y++)
        for (int i = 0; i < 4 * RIG_SIDE; i++)
            sum += channel_gap(a->at[y][i / 4], b->at[y][i / 4], i % 4);
    return sum / (4 * RIG_SIDE * RIG_SIDE);
}

int rig_worst_difference(const rig_picture *a, const rig_picture *b) {
    int worst = 0;
    for (int y = 0; y < RIG_SIDE; y++)
        for (int i = 0; i < 4 * RIG_SIDE; i++) {
            int gap = channel_gap(a->at[y][i / 4], b->at[y][i / 4], i % 4);
            worst = gap > worst ? gap : worst;
        }
    return worst;
}

double rig_coverage(const rig_picture *picture) {
    double covered = 0;
    for (int i = 0; i < RIG_SIDE * RIG_SIDE; i++)
        covered += picture->at[i / RIG_SIDE][i % RIG_SIDE] > 0xFF;
    return covered / (RIG_SIDE * RIG_SIDE);
}

void rig_check_color(uint32_t value, uint32_t expected, const char *file, int line) {
    for (int channel = 0; channel < 4; channel++)
        if (channel_gap(value, expected, channel) > 2)
            test_abort("%s:%d: the colour is %08X, not %08X", file, line, value, expected);
}
