// What the scenes are written with. A scene checks no results: the library logs each error to the
// stage, and refuses the NULL that follows from it.
#ifndef CHECK_STAGE_H
#define CHECK_STAGE_H

#include "check.h"

enum {
    STAGE_CELLS = 4, // the picture's quarters, each of which has room for one specimen
};

// The clips of every specimen; see specimens.c.
enum {
    CLIP_WAVE,
    CLIP_UP,
    CLIP_DOWN,
    CLIP_BEND,
};

typedef struct stage {
    const check_setup *setup;
    vat_context *vat;
    bool whole;      // false if the scene is to leave its feature out
    vat_error error; // the first, or else the latest warning
} stage;

typedef struct feature {
    const char *name;
    void (*draw)(stage *s);
    vat_desc context;
    bool srgb;
    // The feature whose picture this one gives on a GL without dual-source blending.
    const char *fallback;
} feature;

// Each list ends with a feature that has no name.
extern const feature features_2d[], features_of_poses[], features_3d[];

vat_asset *stage_asset(stage *s, const char *specimen);
vat_model *stage_model(stage *s, const char *specimen);

// Spawns in the middle of a cell, from which `desc.position` then counts.
vat_instance stage_spawn(vat_crowd *crowd, int cell, vat_spawn_desc desc);

// Fills the cells with instances at different points of CLIP_WAVE. `cast` may be NULL.
void stage_fill(vat_crowd *crowd, vat_model *model, vat_instance cast[STAGE_CELLS]);

// Both have the origin in the middle, and a pixel to each unit at z = 0.
extern const float stage_flat[16], stage_perspective[16];

// Clears the target, and draws at that time.
void stage_show(vat_crowd *crowd, double time, const float *view_projection);

// Fails the scene if the library drew it another way than the one that it is there to check.
void stage_expect(stage *s, bool holds, const char *what);

// Never NULL, even after a failure.
const vat_crowd_info *stage_info(vat_crowd *crowd);

#endif
