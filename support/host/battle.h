// A game's frame, for the benchmark, the stress sample and the tests: every unit moves, one in a
// hundred starts a fade, and the crowd is sorted and culled. It needs no GL.
#ifndef HOST_BATTLE_H
#define HOST_BATTLE_H

#include "scene.h"

// The game's own record of a unit, which vat_update() reads in place.
typedef struct battle_unit {
    vat_instance instance;
    float position[3];
    float pace; // along X, in a frame
    int model;  // as numbered in the scene
} battle_unit;

// A unit is 1 high, give or take a fifth. In 2D the field is centred in XY. In 3D it lies in XZ,
// from the origin towards -Z, with a square of ground for each unit.
typedef struct battle {
    const scene *scene;
    int count;
    float width, depth;
    int frame;
    battle_unit *units;
} battle;

// A unit's change of clip. Both are as numbered in the battle and its scene.
typedef struct battle_order {
    int unit, clip;
} battle_order;

// Leaves each model the clips that suit a battle, such as idle, walk and run, or all if it has
// none.
void battle_choose_clips(scene *s);

// The height on a screen of 1,080 rows at which so many units make a thick crowd.
float battle_default_pixels(int count);

// A 2D field is `width` by `height`. False when out of memory. The scene must outlast the battle.
bool battle_open(battle *b, const scene *s, int count, float width, float height);
void battle_close(battle *b);

// How a unit starts.
vat_spawn_desc battle_character(const battle *b, int unit);

// Makes the crowd, with fades, culling and in 2D the order of y; NULL on failure. The units get its
// handles, so a battle has one crowd at a time.
vat_crowd *battle_create_crowd(battle *b, vat_context *vat, vat_crowd_desc desc);

// The game's own work: moves every unit on by a frame. They turn about every ten seconds.
void battle_march(battle *b);

// The changes of clip in this frame.
int battle_count_orders(const battle *b);
battle_order battle_get_order(const battle *b, int index);

// The library's work before the draw: the clock, the fades and the moves.
vat_result battle_update_crowd(const battle *b, vat_crowd *crowd, double time);
vat_result battle_move_units(const battle *b, vat_crowd *crowd); // the last of those alone

// A camera that sees the whole field.
camera battle_camera(const battle *b);

// The same in 2D. In 3D it stands just before the field, and sees near units large and far ones
// small.
void battle_view_projection(const battle *b, float aspect, float *view_projection);

#endif
