#include "mix_poses.h"

#include "query.h"

static int no_step(const void *view, const vat_crowd *crowd, uint32_t slot, const vat_clip *clip) {
    (void)view, (void)crowd, (void)slot, (void)clip;
    return 1;
}

bool vat_find_world_to_model(const vat_crowd *crowd, uint32_t slot, vat_affine *out) {
    vat_affine world = vat_world_affine(crowd, &(vat_auto_step){no_step}, slot);
    if (!vat_is_3d(crowd)) {
        world.m[2] = world.m[5] = world.m[6] = world.m[7] = world.m[11] = 0;
        world.m[8] = 1;
    }
    return vat_invert_affine(&world, out);
}

void vat_solve_live_pose(const vat_solver *solver, const vat_live_pose *live,
                         const vat_affine *to_model) {
    if (live->bones)
        vat_apply_set_bones(solver, live->bones, live->bones_weight);
    for (const vat_goal *goal = live->goals; to_model && goal < live->goals + VAT_MAX_GOALS;
         goal++) {
        float target[3];
        if (goal->chain_count == 0 || goal->weight == 0)
            continue;
        vat_transform_point(to_model->m, goal->target, target);
        vat_solve_goal(solver, goal, target);
    }
}

// The solver takes the start of the mixer's scratch memory.
static vat_solver solve(const vat_crowd *crowd, uint32_t slot, vat_layered_pose *pose) {
    const vat_live_pose *live = vat_live_pose_of(crowd, slot);
    vat_mix_source sources[VAT_MAX_SOURCES];
    vat_affine to_model;
    bool has_goals = live && vat_find_world_to_model(crowd, slot, &to_model);
    vat_layer_sources(crowd, slot, sources, vat_list_sources(crowd, slot, sources), pose);
    vat_solver solver = vat_start_solver(pose, crowd->mixer->scratch.items);
    if (live)
        vat_solve_live_pose(&solver, live, has_goals ? &to_model : NULL);
    return solver;
}

static void *memory_after(const vat_solver *solver) {
    return (char *)solver->joints + vat_solver_bytes(solver->asset);
}

void *vat_pose_mix(const vat_crowd *crowd, uint32_t slot) {
    vat_layered_pose pose;
    vat_solver solver = solve(crowd, slot, &pose);
    return vat_pose_layers(&pose, vat_solve_all_joints(&solver), memory_after(&solver));
}

vat_box vat_box_of_mix(const vat_crowd *crowd, uint32_t slot) {
    vat_layered_pose pose;
    vat_solver solver = solve(crowd, slot, &pose);
    return vat_layered_box(&pose, vat_solve_all_joints(&solver), memory_after(&solver));
}

vat_affine vat_joint_in_mix(const vat_crowd *crowd, uint32_t slot, int joint) {
    vat_layered_pose pose;
    vat_solver solver = solve(crowd, slot, &pose);
    return *vat_solved_world(&solver, joint);
}
