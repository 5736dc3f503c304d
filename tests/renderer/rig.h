// What the renderer's tests share: a headless target, and a library context that the spy watches.
// VAT_TEST_DESKTOP_GL in the environment chooses GL 3.3 core over ES 3.0.
#ifndef TEST_RIG_H
#define TEST_RIG_H

#include "scene.h"
#include "spy.h"
#include "support.h"

enum {
    RIG_SIDE = 128,
    RIG_SETTLING_FRAMES = 60,
};

#define RED 0xFF0000FFu
#define GREEN 0x00FF00FFu
#define BLUE 0x0000FFFFu
#define BLACK 0x000000FFu
#define WHITE 0xFFFFFFFFu

typedef struct rig_state {
    host host;
    vat_context *vat;
    test_log log;
    test_heap heap;
} rig_state;

extern rig_state rig;

// A pixel to each unit, from the lower left corner. Nearer is greater z.
extern const float rig_pixels[16];
// Leaves positions as they are, for reading them back.
extern const float rig_identity[16];

// Each test starts with a new GL context, and must leave no GL error, GL object or memory behind.
#define RIG_TEST(name) cmocka_unit_test_setup_teardown(name, rig_set_up, rig_tear_down)
int rig_set_up(void **state);
int rig_tear_down(void **state);

void rig_open_host(host *h, bool srgb);
// Replaces rig.vat. The functions and hooks of `desc` are filled in.
void rig_use_context(vat_desc desc);

// These fail the test with the library's message.
vat_model *rig_model(const test_character *character);
vat_model *rig_square(uint32_t rgba);  // a still square of side 1, with a page of that colour
vat_model *rig_load(const char *name); // one of the project's characters
vat_model *rig_arm(int kind);          // of arm.h, after test_bake_arms()
vat_crowd *rig_crowd(vat_crowd_desc desc);
vat_instance rig_spawn(vat_crowd *crowd, vat_spawn_desc desc);
#define assert_ok(call) rig_check_ok(call, __FILE__, __LINE__)
void rig_check_ok(vat_result result, const char *file, int line);

// The scene's crowd of the named characters, and a camera that sees all of it.
typedef struct rig_scene {
    scene scene;
    vat_crowd *crowd;
    float view_projection[16];
} rig_scene;

void rig_fill_scene(rig_scene *s, const char *first, const char *second, int count,
                    vat_crowd_desc desc);

typedef struct rig_picture {
    uint32_t at[RIG_SIDE][RIG_SIDE]; // [y][x], y up, as 0xRRGGBBAA
} rig_picture;

void rig_clear(uint32_t rgba);
rig_picture rig_look(void);
// Resets the spy, clears to opaque black, draws and looks.
rig_picture rig_draw(vat_crowd *crowd, const float *view_projection);
rig_picture rig_draw_with(vat_crowd *crowd, const float *view_projection, vat_draw_desc desc);
// Draws until a frame uploads and paints nothing, since flipbooks may take several to paint.
rig_picture rig_settle(vat_crowd *crowd, const float *view_projection, vat_draw_desc desc);

// The mean difference of the channels, from 0 to 255.
double rig_difference(const rig_picture *a, const rig_picture *b);
// The largest difference of any channel.
int rig_worst_difference(const rig_picture *a, const rig_picture *b);
// The share of pixels that are not black.
double rig_coverage(const rig_picture *picture);

// To within 2 in each channel.
#define assert_color(value, expected) rig_check_color(value, expected, __FILE__, __LINE__)
void rig_check_color(uint32_t value, uint32_t expected, const char *file, int line);

// Exactly, and they are not nearly empty.
#define assert_same_pictures(a, b)               \
    do {                                         \
        assert_true(rig_coverage(a) > 0.01);     \
        assert_near(rig_difference(a, b), 0, 0); \
    } while (0)

#endif
