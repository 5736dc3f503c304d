// One arm in a crowd without GL.
#ifndef TEST_ARM_SCENE_H
#define TEST_ARM_SCENE_H

#include "arm.h"
#include "support.h"

#include <vat/vat_mix.h>

#define assert_ok(call) assert_int_equal(call, VAT_OK)
#define TOLERANCE (0.0025 * 46) // of the arm's bake
#define ROUNDING 1e-3

typedef struct scene {
    test_heap heap;
    test_log log;
    vat_context *vat;
    vat_model *model;
    vat_crowd *crowd;
    vat_instance arm;
    double now;
} scene;

void open_scene(scene *s, int kind, int clip);
void open_mixing_scene(scene *s, int kind, int clip);
void close_scene(scene *s);
void advance(scene *s, double seconds);
// Starts a fade of one second, and goes some of the way through it.
void fade(scene *s, int clip, double weight);
void socket_of(scene *s, const char *name, float matrix[16]);
// A part's vertex lies at x, y of a bone's own space.
void assert_on_bone(scene *s, const char *part, size_t vertex, const char *bone, float x, float y);
// Frees both.
void assert_same_pose(vat_pose *a, vat_pose *b, double slack);

#endif
