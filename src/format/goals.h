// Aiming and two-bone IK.
#ifndef VAT_GOALS_H
#define VAT_GOALS_H

#include "solver.h"

#include <vat/vat_mix.h>

// A vat_goal_desc that has been checked, with its defaults filled in.
typedef struct vat_goal {
    uint16_t chain_count; // 0 for no goal
    uint16_t kind, bone;
    uint16_t chain[VAT_MAX_GOAL_BONES];
    float offset[3], target[3];
    float direction[3]; // an aim's axis, or a reach's bend
    float limit, weight;
} vat_goal;

// `target` is in the model's own space, and takes the place of the goal's.
void vat_solve_goal(const vat_solver *solver, const vat_goal *goal, const float target[3]);

#endif
