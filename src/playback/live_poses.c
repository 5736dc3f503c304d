#include "live_poses.h"

#include "mix_poses.h"

#define MOST_NUMBER 1e12f

static bool all_within(const float *values, size_t count) {
    bool within = true;
    for (size_t i = 0; i < count; i++)
        within &= fabsf(values[i]) <= MOST_NUMBER;
    return within;
}

static vat_result check_bone(vat_crowd *crowd, const vat_asset *asset, int bone) {
    if (bone >= 0 && bone < asset->info.bone_count)
        return VAT_OK;
    return vat_report(crowd->environment, VAT_ERROR_NOT_FOUND, "the model has no bone %d%s", bone,
                      bone == -1 ? ": vat_find_bone() did not know the name" : "");
}

static vat_result check_weight(vat_crowd *crowd, float weight) {
    if (weight >= 0 && weight <= 1)
        return VAT_OK;
    return vat_report(crowd->environment, VAT_ERROR_ARGUMENT, "a weight is from 0 to 1, not %g",
                      weight);
}

// ---- Goals --------------------------------------------------------------------------------------

static vat_result check_goal_number(vat_crowd *crowd, int goal) {
    if (goal >= 0 && goal < VAT_MAX_GOALS)
        return VAT_OK;
    return vat_report(crowd->environment, VAT_ERROR_ARGUMENT,
                      "a goal's number is from 0 to %d, not %d", VAT_MAX_GOALS - 1, goal);
}

bool vat_is_chain(const vat_asset *asset, const vat_goal *goal) {
    int left = goal->chain_count;
    for (int joint = goal->bone; joint >= 0 && left > 0; joint = asset->skeleton.parents[joint])
        left -= joint == goal->chain[left - 1];
    return left == 0;
}

// The cause of a fault, or NULL.
static const char *find_goal_fault(const vat_goal_desc *desc) {
    if (desc->kind != VAT_GOAL_AIM && desc->kind != VAT_GOAL_REACH)
        return "the goal's kind is unknown";
    if (!all_within(desc->offset, 3) || !all_within(desc->target, 3) ||
        !all_within(desc->axis, 3) || !all_within(desc->bend, 3) || !(desc->limit >= 0))
        return "a goal's numbers must be within 1e12, and its limit not negative";
    bool fits = desc->kind == VAT_GOAL_AIM
                    ? desc->chain_count > 0 && desc->chain_count <= VAT_MAX_GOAL_BONES
                    : desc->chain_count == 2;
    return desc->chain_count == 0 || (fits && desc->chain)
               ? NULL
               : "a chain has 1 to 4 bones to aim, and 2 to reach";
}

static vat_result read_chain(vat_crowd *crowd, const vat_asset *asset, const vat_goal_desc *desc,
                             vat_goal *goal) {
    int own[2] = {desc->bone}, count = 1;
    if (desc->chain_count == 0 && desc->kind == VAT_GOAL_REACH) {
        own[count++] = asset->skeleton.parents[desc->bone];
        own[0] = own[1] < 0 ? -1 : asset->skeleton.parents[own[1]];
        if (own[0] < 0)
            return vat_report(crowd->environment, VAT_ERROR_ARGUMENT,
                              "bone \"%.200s\" cannot reach, since it has not two above it",
                              asset->info.bone_names[desc->bone]);
    }
    const int *chain = desc->chain_count ? desc->chain : own;
    goal->chain_count = (uint16_t)(desc->chain_count ? desc->chain_count : count);
    for (int i = 0; i < goal->chain_count; i++) {
        if (check_bone(crowd, asset, chain[i]))
            return VAT_ERROR_NOT_FOUND;
        goal->chain[i] = (uint16_t)chain[i];
    }
    if (vat_is_chain(asset, goal))
        return VAT_OK;
    return vat_report(crowd->environment, VAT_ERROR_ARGUMENT,
                      "a chain must lead from the root's side down to its goal's bone, \"%.200s\"",
                      asset->info.bone_names[desc->bone]);
}

static vat_result read_goal(vat_crowd *crowd, const vat_asset *asset, const vat_goal_desc *desc,
                            vat_goal *goal) {
    const char *fault = find_goal_fault(desc);
    if (fault)
        return vat_report(crowd->environment, VAT_ERROR_ARGUMENT, "%s", fault);
    if (check_bone(crowd, asset, desc->bone))
        return VAT_ERROR_NOT_FOUND;
    size_t bytes = (asset->kind.is_3d ? 3 : 2) * sizeof(float);
    *goal = (vat_goal){.kind = (uint16_t)desc->kind,
                       .bone = (uint16_t)desc->bone,
                       .limit = desc->limit > 0 ? vat_min(desc->limit, FLT_MAX) : FLT_MAX,
                       .weight = 1};
    memcpy(goal->offset, desc->offset, bytes);
    memcpy(goal->target, desc->target, bytes);
    memcpy(goal->direction, desc->kind == VAT_GOAL_AIM ? desc->axis : desc->bend, bytes);
    if (desc->kind == VAT_GOAL_AIM && vat_length(goal->direction) == 0)
        goal->direction[asset->kind.is_3d ? 2 : 0] = 1;
    return read_chain(crowd, asset, desc, goal);
}

vat_result vat_set_goal(vat_crowd *crowd, vat_instance instance, int goal,
                        const vat_goal_desc *desc) {
    vat_goal checked = {0};
    uint32_t slot;
    vat_result result = vat_look_up_mixable(crowd, instance, &slot);
    result = result ? result : check_goal_number(crowd, goal);
    if (result || (!desc && !vat_live_pose_of(crowd, slot)))
        return result;
    if (desc && (read_goal(crowd, vat_asset_of(crowd, vat_state_of(crowd, slot)), desc, &checked) ||
                 vat_make_room_to_mix(crowd, slot)))
        return crowd->environment->error.code;
    vat_need_live_pose(crowd, slot)->goals[goal] = checked;
    vat_settle_mix(crowd, slot);
    return VAT_OK;
}

static void read_element(vat_array array, int i, void *out, size_t size) {
    if (array.data)
        memcpy(out, (const char *)array.data + (size_t)i * (array.stride ? array.stride : size),
               size);
}

// Checks one element, and unless it is a `trial`, carries it out.
static vat_result update_goal(vat_crowd *crowd, const vat_goal_update_desc *desc, int i,
                              bool trial) {
    vat_instance instance = {0};
    uint32_t slot;
    float target[3] = {0}, weight = 1;
    read_element(desc->instances, i, &instance, sizeof instance);
    read_element(desc->targets, i, target, (vat_is_3d(crowd) ? 3 : 2) * sizeof(float));
    read_element(desc->weights, i, &weight, sizeof weight);
    if (vat_look_up(crowd, instance, &slot) || check_weight(crowd, weight))
        return crowd->environment->error.code;
    vat_live_pose *live = vat_live_pose_of(crowd, slot);
    if (!live || live->goals[desc->goal].chain_count == 0)
        return vat_report(crowd->environment, VAT_ERROR_ARGUMENT,
                          "instance %d of the update has no goal %d; see vat_set_goal()", i,
                          desc->goal);
    if (!all_within(target, 3))
        return vat_report(crowd->environment, VAT_ERROR_ARGUMENT, "target %d is not within 1e12",
                          i);
    if (!trial && desc->targets.data)
        memcpy(live->goals[desc->goal].target, target, sizeof target);
    if (!trial && desc->weights.data)
        live->goals[desc->goal].weight = weight;
    return VAT_OK;
}

vat_result vat_update_goals(vat_crowd *crowd, const vat_goal_update_desc *desc) {
    vat_result result = vat_check_mixing(crowd);
    if (result)
        return result;
    if (!desc || desc->count < 0 || (desc->count > 0 && !desc->instances.data))
        return vat_report(crowd->environment, VAT_ERROR_ARGUMENT,
                          "an update of goals needs `count` instances");
    vat_goal_update_desc update = *desc;
    update.targets.stride = desc->targets.stride ? desc->targets.stride : 3 * sizeof(float);
    result = check_goal_number(crowd, desc->goal);
    for (int i = 0; !result && i < desc->count; i++)
        result = update_goal(crowd, &update, i, true);
    for (int i = 0; !result && i < desc->count; i++)
        update_goal(crowd, &update, i, false);
    crowd->mixer->goal_version += !result && desc->count > 0;
    return result;
}

// ---- Set bones ----------------------------------------------------------------------------------

vat_set_bone *vat_allocate_set_bones(const vat_crowd *crowd, const vat_asset *asset) {
    return vat_allocate(&crowd->environment->allocator, asset->skeleton.joint_count,
                        sizeof(vat_set_bone));
}

void vat_give_set_bones(vat_crowd *crowd, vat_live_pose *live, const vat_asset *asset,
                        vat_set_bone *bones) {
    live->bones = bones;
    live->bone_count = asset->skeleton.joint_count;
    live->bones_weight = 1;
    crowd->mixer->set_bone_bytes += live->bone_count * sizeof *bones;
}

static vat_result check_bones(vat_crowd *crowd, const vat_asset *asset,
                              const vat_bones_desc *desc) {
    if (desc->count < 1 || !desc->matrices || (unsigned)desc->space > VAT_SPACE_WORLD)
        return vat_report(crowd->environment, VAT_ERROR_ARGUMENT,
                          "setting bones takes at least one matrix, and a known space");
    for (int i = 0; i < desc->count; i++) {
        if (check_bone(crowd, asset, desc->bones ? desc->bones[i] : i))
            return VAT_ERROR_NOT_FOUND;
        const float *matrix = desc->matrices + 16 * (size_t)i;
        if (!all_within(matrix, 16))
            return vat_report(crowd->environment, VAT_ERROR_ARGUMENT,
                              "matrix %d is not within 1e12", i);
        if (fabsf(matrix[3]) + fabsf(matrix[7]) + fabsf(matrix[11]) > 1e-4f)
            return vat_report(crowd->environment, VAT_ERROR_ARGUMENT,
                              "matrix %d must be affine and column-major, with its position in "
                              "elements 12 to 14, and 0 in 3, 7 and 11",
                              i);
    }
    return VAT_OK;
}

static vat_affine read_matrix(const float *matrix, bool is_3d) {
    vat_affine affine = VAT_IDENTITY;
    for (size_t column = 0; column < 4; column++)
        if (is_3d || column != 2)
            memcpy(affine.m + 3 * column, matrix + 4 * column, (is_3d ? 3 : 2) * sizeof *matrix);
    return affine;
}

// The bones that stay animated move the pose within the skeleton's own reach, which is added to
// this.
static void settle_bones(vat_crowd *crowd, uint32_t slot) {
    vat_box box = vat_box_of_mix(crowd, slot);
    float corner[3] = {0};
    for (int i = 0; i < 3 && !vat_box_is_empty(&box); i++)
        corner[i] = vat_min(vat_max(fabsf(box.min[i]), fabsf(box.max[i])), MOST_NUMBER);
    vat_live_pose_of(crowd, slot)->bones_reach = vat_length(corner);
    vat_settle_mix(crowd, slot);
}

static void write_bones(vat_live_pose *live, const vat_bones_desc *desc, const vat_affine *to_model,
                        bool is_3d) {
    for (int i = 0; i < desc->count; i++) {
        vat_set_bone *bone = &live->bones[desc->bones ? desc->bones[i] : i];
        vat_affine given = read_matrix(desc->matrices + 16 * (size_t)i, is_3d);
        live->set_count += bone->setting == VAT_NOT_SET;
        *bone =
            (vat_set_bone){vat_multiply_affines(to_model, &given),
                           desc->space == VAT_SPACE_PARENT ? VAT_SET_IN_PARENT : VAT_SET_IN_MODEL};
    }
}

static vat_result set_bones(vat_crowd *crowd, uint32_t slot, const vat_bones_desc *desc) {
    const vat_asset *asset = vat_asset_of(crowd, vat_state_of(crowd, slot));
    vat_affine to_model = VAT_IDENTITY;
    if (check_bones(crowd, asset, desc) || vat_make_room_to_mix(crowd, slot))
        return crowd->environment->error.code;
    if (desc->space == VAT_SPACE_WORLD && !vat_find_world_to_model(crowd, slot, &to_model))
        return vat_report(crowd->environment, VAT_ERROR_ARGUMENT,
                          "an instance that is scaled flat cannot have its bones set in the world");
    vat_live_pose *live = vat_live_pose_of(crowd, slot);
    if (!live || !live->bones) {
        vat_set_bone *bones = vat_allocate_set_bones(crowd, asset);
        if (!bones)
            return vat_report_memory(crowd->environment);
        live = vat_need_live_pose(crowd, slot);
        vat_give_set_bones(crowd, live, asset, bones);
    }
    write_bones(live, desc, &to_model, asset->kind.is_3d);
    settle_bones(crowd, slot);
    return VAT_OK;
}

vat_result vat_set_bones(vat_crowd *crowd, vat_instance instance, const vat_bones_desc *desc) {
    uint32_t slot;
    vat_result result = vat_look_up_mixable(crowd, instance, &slot);
    if (result || desc)
        return result ? result : set_bones(crowd, slot, desc);
    if (vat_live_pose_of(crowd, slot)) {
        vat_free_set_bones(crowd, vat_live_pose_of(crowd, slot));
        vat_settle_mix(crowd, slot);
    }
    return VAT_OK;
}

vat_result vat_set_bones_weight(vat_crowd *crowd, vat_instance instance, float weight) {
    uint32_t slot;
    vat_result result = vat_look_up_mixable(crowd, instance, &slot);
    result = result ? result : check_weight(crowd, weight);
    if (result)
        return result;
    vat_live_pose *live = vat_live_pose_of(crowd, slot);
    if (!live || !live->bones)
        return vat_report(crowd->environment, VAT_ERROR_ARGUMENT, "the instance has no set bones");
    live->bones_weight = weight;
    settle_bones(crowd, slot);
    return VAT_OK;
}
