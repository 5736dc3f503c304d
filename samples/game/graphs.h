// The state graphs that choose what the characters play.
#ifndef GRAPHS_H
#define GRAPHS_H

#include <vat/vat_graph.h>

// An enemy's states, and its parameters.
typedef enum activity {
    MARCHING,
    REELING,
    ATTACKING,
    DYING,
} activity;

enum {
    ENEMY_PACE,
    ENEMY_HIT,
    ENEMY_AT_WALL,
    ENEMY_DEAD,
};

// A mage's parameters.
enum {
    MAGE_STRIDE, // from 0, standing, to 1, running
    MAGE_WAY,    // 1 forwards, and -1 backwards
    MAGE_CAST,
};

// It serves foxes and wisps alike, since their clips have the same names.
vat_graph add_enemy_graph(vat_crowd *crowd, const vat_model *model);
// The crowd must mix.
vat_graph add_mage_graph(vat_crowd *crowd, const vat_model *fox);

#endif
