// A tower defence: thousands of enemies march on a wall, and fox mages hold them off.
#ifndef GAME_H
#define GAME_H

#include "props.h"

enum {
    ENEMIES = 5000,
    ROADS = 9,
    TOWERS_PER_ROAD = 12,
    TOWERS = ROADS * TOWERS_PER_ROAD,
    TREES_PER_ROAD = 42,
};

// Roads run along X, from here to the wall at 0.
#define ROAD_START (-12000.0f)
#define ROAD_GAP 640.0f
#define ROAD_WIDTH 400.0f

typedef struct kind {
    vat_model *model;
    int skin, health;
    float scale;
    int idle, run, attack, hit, die, strike;
} kind;

typedef enum activity {
    MARCHING,
    REELING,
    ATTACKING,
    DYING,
} activity;

typedef struct enemy {
    vat_instance instance;
    vat_instance weapon, health_bar; // either may be zero
    float xy[2];
    float pace, flash;
    const kind *kind;
    int health;
    activity activity;
} enemy;

typedef struct tower {
    vat_instance instance;
    float xy[2];
    float muzzle[2], target[2];
    double fired_at, ready_at;
} tower;

typedef struct game {
    vat_crowd *crowd;
    props props;
    kind kinds[3], mage;
    int muzzle;
    enemy enemies[ENEMIES];
    tower towers[TOWERS];
    double time;
    int rolls;
    int hits, deaths, blows; // `blows` counts the attacks on the wall
} game;

bool game_start(game *g, vat_context *vat);
void game_advance(game *g, double time);
// Wounds the enemy at a point, if there is one. A blow to the head strikes it down.
void game_smite(game *g, float x, float y);

#endif
