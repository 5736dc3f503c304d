// A mixed instance's pose on the CPU, with its set bones and its goals.
#ifndef VAT_MIX_POSES_H
#define VAT_MIX_POSES_H

#include "mix_sources.h"

// From the world to the instance's model, for its goals. False if the instance is flat. For one
// that is attached, this uses the mixer's scratch memory.
bool vat_find_world_to_model(const vat_crowd *crowd, uint32_t slot, vat_affine *out);

// `to_model` is NULL to leave the goals out.
void vat_solve_live_pose(const vat_solver *solver, const vat_live_pose *live,
                         const vat_affine *to_model);

// As in vat_mixer_calls.
void *vat_pose_mix(const vat_crowd *crowd, uint32_t slot);
vat_box vat_box_of_mix(const vat_crowd *crowd, uint32_t slot);
vat_affine vat_joint_in_mix(const vat_crowd *crowd, uint32_t slot, int joint);

#endif
