// A tower defence: thousands of enemies march on a wall, and fox mages hold them off.
#ifndef GAME_H
#define GAME_H

#include "graphs.h"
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
#define PATROL 110.0f // how far a mage walks from the middle of its tower

typedef struct kind {
    vat_model *model;
    int skin, health;
    float scale;
    int die, strike;
} kind;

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
    vat_instance instance; // its mage
    float middle, phase;   // of the mage's walk to and fro
    float xy[2];
    float gait[2]; // its parameters MAGE_STRIDE and MAGE_WAY
    float aim[3], aim_weight;
    int quarry; // the enemy that it aims at, or -1
    float muzzle[2], target[2];
    double fired_at, ready_at;
} tower;

// All of the game's state is here or in the crowd, so a copy and a snapshot save it.
typedef struct game {
    vat_crowd *crowd;
    props props;
    kind kinds[3], mage;
    vat_graph enemy_graph, mage_graph;
    int muzzle;
    enemy enemies[ENEMIES];
    tower towers[TOWERS];
    double time;
    int rolls;
    int hits, deaths, blows; // `blows` counts the attacks on the wall
} game;

typedef struct game_input {
    double time;
    bool smites; // wounds the enemy at `point`; a blow to the head strikes it down
    float point[2];
} game_input;

bool game_start(game *g, vat_context *vat);
void game_step(game *g, game_input input);

#endif
