// An instance's held pose: when one is made, and when it has to go. See held_poses.h.
//
// These change which clips the instance is a player of, so the caller counts it out before and in
// again after.
#ifndef VAT_INTERRUPTION_H
#define VAT_INTERRUPTION_H

#include "crowd.h"

// Holds the pose that the instance's fade has at `time`, for the next fade to start from. Its model
// has a skeleton. Without memory it warns, and holds none.
void vat_hold_pose(vat_crowd *crowd, const vat_instance_state *state, double time);

// The instance, if it is fading, then fades from the clip of its fade's cursor.
void vat_drop_held_pose(vat_crowd *crowd, const vat_instance_state *state);

// For a fading instance whose skin changes.
void vat_reskin_held_pose(vat_crowd *crowd, uint32_t slot);

#endif
