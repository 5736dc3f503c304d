// Changes some joints of a layered pose: to aim, to reach, or outright. It works out only the
// joints that it is asked for, so a goal costs its own ancestors, and the GPU poses the rest.
//
// It allocates nothing.
#ifndef VAT_SOLVER_H
#define VAT_SOLVER_H

#include "layered_pose.h"

typedef enum vat_joint_status {
    VAT_JOINT_UNKNOWN,
    VAT_JOINT_ANIMATED,
    VAT_JOINT_CHANGED,
} vat_joint_status;

// Its arrays are by joint, and lie in the memory that it was given.
typedef struct vat_solver {
    const vat_layered_pose *pose;
    const vat_asset *asset;
    vat_joint *joints;
    vat_affine *worlds;
    uint8_t *statuses;
    bool *has_world;
} vat_solver;

static inline size_t vat_solver_bytes(const vat_asset *asset) {
    size_t count = asset->skeleton.joint_count;
    return count * (sizeof(vat_joint) + sizeof(vat_affine)) + (count + 7) / 8 * 16;
}

vat_solver vat_start_solver(const vat_layered_pose *pose, void *memory);

// A joint relative to its parent, and in the model's space, where a joint of -1 is the identity.
const vat_joint *vat_solved_joint(const vat_solver *solver, int joint);
const vat_affine *vat_solved_world(const vat_solver *solver, int joint);

const vat_joint *vat_solve_all_joints(const vat_solver *solver);

void vat_change_joint(const vat_solver *solver, int joint, const vat_joint *value);

// Leaves a joint at `weight` of the way from `before` to where it now is.
void vat_ease_joint(const vat_solver *solver, int joint, const vat_joint *before, float weight);

typedef enum vat_setting {
    VAT_NOT_SET,
    VAT_SET_IN_PARENT,
    VAT_SET_IN_MODEL,
} vat_setting;

typedef struct vat_set_bone {
    vat_affine matrix;
    uint32_t setting;
} vat_set_bone;

// `bones` has one for each joint.
void vat_apply_set_bones(const vat_solver *solver, const vat_set_bone *bones, float weight);

#endif
