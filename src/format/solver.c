#include "solver.h"

#include "base/simd.h"
#include "quaternion.h"

vat_solver vat_start_solver(const vat_layered_pose *pose, void *memory) {
    size_t count = pose->base.asset->skeleton.joint_count;
    vat_solver solver = {pose, pose->base.asset, memory};
    solver.worlds = (vat_affine *)(void *)(solver.joints + count);
    solver.statuses = (uint8_t *)(solver.worlds + count);
    solver.has_world = (bool *)(solver.statuses + count);
    memset(solver.statuses, 0, 2 * count);
    return solver;
}

const vat_joint *vat_solved_joint(const vat_solver *solver, int joint) {
    if (solver->statuses[joint] == VAT_JOINT_UNKNOWN) {
        solver->joints[joint] = vat_layered_joint(solver->pose, joint);
        solver->statuses[joint] = VAT_JOINT_ANIMATED;
    }
    return &solver->joints[joint];
}

// vat_multiply_affines(), a column at a time. Each column's fourth lane is another's first number.
static void multiply(const vat_affine *a, const vat_affine *b, vat_affine *out) {
    vat_float4 x = vat_load4(a->m), y = vat_load4(a->m + 3), z = vat_load4(a->m + 6);
    float columns[13];
    for (size_t i = 0; i < 12; i += 3)
        vat_store4(columns + i, vat_add4(vat_add4(vat_mul4(x, vat_splat4(b->m[i])),
                                                  vat_mul4(y, vat_splat4(b->m[i + 1]))),
                                         vat_mul4(z, vat_splat4(b->m[i + 2]))));
    for (size_t i = 9; i < 12; i++)
        columns[i] += a->m[i];
    memcpy(out->m, columns, sizeof out->m);
}

const vat_affine *vat_solved_world(const vat_solver *solver, int joint) {
    static const vat_affine identity = {{1, [4] = 1, [8] = 1}};
    const int *parents = solver->asset->skeleton.parents;
    uint16_t path[VAT_MAX_JOINT_DEPTH];
    int depth = 0;
    for (; joint >= 0 && !solver->has_world[joint]; joint = parents[joint])
        path[depth++] = (uint16_t)joint;
    const vat_affine *world = joint < 0 ? &identity : &solver->worlds[joint];
    while (depth-- > 0) {
        joint = path[depth];
        vat_affine local =
            vat_joint_to_affine(vat_solved_joint(solver, joint), solver->asset->kind.is_3d);
        multiply(world, &local, &solver->worlds[joint]);
        solver->has_world[joint] = true;
        world = &solver->worlds[joint];
    }
    return world;
}

const vat_joint *vat_solve_all_joints(const vat_solver *solver) {
    for (int joint = 0; joint < (int)solver->asset->skeleton.joint_count; joint++)
        vat_solved_joint(solver, joint);
    return solver->joints;
}

// A joint's descendants all come after it.
void vat_change_joint(const vat_solver *solver, int joint, const vat_joint *value) {
    solver->joints[joint] = *value;
    solver->statuses[joint] = VAT_JOINT_CHANGED;
    memset(solver->has_world + joint, 0, solver->asset->skeleton.joint_count - (uint32_t)joint);
}

void vat_ease_joint(const vat_solver *solver, int joint, const vat_joint *before, float weight) {
    if (weight == 1)
        return;
    vat_joint eased = vat_fade_joint_evenly(solver->asset, joint, before,
                                            vat_solved_joint(solver, joint), weight);
    vat_change_joint(solver, joint, &eased);
}

// ---- Set bones ----------------------------------------------------------------------------------

static vat_joint split_2d(const float m[12]) {
    return (vat_joint){{atan2f(m[1], m[0]) / VAT_FULL_TURN, atan2f(-m[3], m[4]) / VAT_FULL_TURN},
                       {m[9], m[10]},
                       {hypotf(m[0], m[1]), hypotf(m[3], m[4]), 1}};
}

// The x axis keeps its direction. A matrix that flattens x and y into a line has no turn.
static vat_joint split_3d(const float m[12]) {
    vat_joint joint = {
        {0, 0, 0, 1}, {m[9], m[10], m[11]}, {vat_length(m), vat_length(m + 3), vat_length(m + 6)}};
    float axes[9];
    vat_cross(m, m + 3, axes + 6);
    float area = vat_length(axes + 6);
    if (!(area > 1e-18f && area < 1e18f))
        return joint;
    for (int i = 0; i < 3; i++) {
        axes[i] = m[i] / joint.scale[0];
        axes[6 + i] /= area;
    }
    vat_cross(axes + 6, axes, axes + 3);
    vat_matrix_quaternion(axes, joint.rotation);
    joint.scale[1] = vat_dot(m + 3, axes + 3);
    joint.scale[2] = vat_dot(m + 6, axes + 6);
    return joint;
}

// Under a parent that has no size, no place in the model can be had, so the bone stays animated.
static void set_bone(const vat_solver *solver, int joint, const vat_set_bone *bone) {
    vat_affine local = bone->matrix, inverse;
    if (bone->setting == VAT_SET_IN_MODEL) {
        if (!vat_invert_affine(vat_solved_world(solver, solver->asset->skeleton.parents[joint]),
                               &inverse))
            return;
        multiply(&inverse, &bone->matrix, &local);
    }
    vat_joint value = solver->asset->kind.is_3d ? split_3d(local.m) : split_2d(local.m);
    vat_change_joint(solver, joint, &value);
}

void vat_apply_set_bones(const vat_solver *solver, const vat_set_bone *bones, float weight) {
    int count = weight > 0 ? (int)solver->asset->skeleton.joint_count : 0;
    for (int joint = 0; joint < count; joint++)
        if (bones[joint].setting != VAT_NOT_SET)
            set_bone(solver, joint, &bones[joint]);
    for (int joint = 0; joint < count && weight < 1; joint++)
        if (solver->statuses[joint] == VAT_JOINT_CHANGED) {
            vat_joint animated = vat_layered_joint(solver->pose, joint);
            vat_ease_joint(solver, joint, &animated, weight);
        }
}
