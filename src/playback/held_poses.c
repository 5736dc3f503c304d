#include "held_poses.h"

bool vat_reserve_held_poses(const vat_allocator *allocator, vat_held_poses *poses,
                            uint32_t capacity) {
    return VAT_RESERVE(allocator, &poses->entries, capacity / 32 + 16);
}

uint32_t vat_claim_held_pose(const vat_allocator *allocator, vat_held_poses *poses) {
    uint32_t number = poses->first_free;
    if (number)
        poses->first_free = poses->entries.items[number - 1].step_count;
    else if (VAT_APPEND(allocator, &poses->entries, 1))
        number = (uint32_t)poses->entries.count;
    if (number) {
        poses->entries.items[number - 1].step_count = 0;
        poses->entries.items[number - 1].base = NULL;
    }
    return number;
}

void vat_free_base_pose(vat_held_poses *poses, vat_base_pose *base) {
    if (!base)
        return;
    base->next_spare = poses->spare_bases;
    poses->spare_bases = base;
}

void vat_free_held_pose(vat_held_poses *poses, uint32_t index) {
    vat_held_pose *pose = &poses->entries.items[index];
    vat_free_base_pose(poses, pose->base);
    pose->base = NULL;
    pose->serial = 0;
    pose->step_count = poses->first_free;
    poses->first_free = index + 1;
}

void vat_release_held_poses(const vat_allocator *allocator, vat_held_poses *poses) {
    for (size_t i = 0; i < poses->entries.count; i++)
        vat_release(allocator, poses->entries.items[i].base);
    for (vat_base_pose *base = poses->spare_bases, *next; base; base = next) {
        next = base->next_spare;
        vat_release(allocator, base);
    }
    vat_release(allocator, poses->entries.items);
    *poses = (vat_held_poses){0};
}

size_t vat_held_poses_bytes(const vat_held_poses *poses) {
    return poses->entries.capacity * sizeof(vat_held_pose) + poses->base_bytes;
}

void vat_touch_held_pose(vat_held_poses *poses, vat_held_pose *pose) {
    poses->latest_serial += poses->latest_serial == UINT32_MAX ? 2 : 1;
    pose->serial = poses->latest_serial;
}

static size_t clip_words(const vat_asset *asset) {
    return ((size_t)asset->info.clip_count + 31) / 32;
}

uint32_t *vat_clips_in_base(vat_base_pose *base, const vat_asset *asset) {
    return base->data + vat_pose_buffer_bytes(asset) / sizeof *base->data;
}

// A spare that is too small is freed, so the spares soon all suit the crowd's largest model.
vat_base_pose *vat_claim_base_pose(const vat_allocator *allocator, vat_held_poses *poses,
                                   const vat_asset *asset) {
    size_t bytes = vat_pose_buffer_bytes(asset) + clip_words(asset) * sizeof(uint32_t);
    vat_base_pose *base = poses->spare_bases;
    poses->spare_bases = base ? base->next_spare : NULL;
    if (base && base->bytes >= bytes) {
        memset(vat_clips_in_base(base, asset), 0, clip_words(asset) * sizeof(uint32_t));
        return base;
    }
    poses->base_bytes -= base ? base->bytes : 0;
    vat_release(allocator, base);
    base = vat_allocate(allocator, 1, sizeof *base + bytes);
    if (base)
        poses->base_bytes += base->bytes = bytes;
    return base;
}

void vat_chain_held_pose(const vat_held_pose *pose, vat_held_source source, vat_fade_chain *chain) {
    *chain =
        (vat_fade_chain){source.asset, pose->base ? pose->base->data : NULL, (int)pose->step_count};
    for (uint32_t i = 0; i < pose->step_count; i++) {
        const vat_held_step *step = &pose->steps[i];
        chain->moments[i] =
            vat_find_moment(source.asset, step->clip, source.skin, step->time, step->frame_step);
        chain->shares[i] = (vat_share){step->weight, step->is_even};
    }
}

static bool fold_steps(const vat_allocator *allocator, vat_held_poses *poses, vat_held_pose *pose,
                       vat_held_source source, void *scratch) {
    vat_fade_chain chain;
    vat_chain_held_pose(pose, source, &chain);
    if (!pose->base)
        pose->base = vat_claim_base_pose(allocator, poses, source.asset);
    if (!pose->base)
        return false;
    vat_pose_chain(&chain, scratch, pose->base->data);
    uint32_t *bits = vat_clips_in_base(pose->base, source.asset);
    for (uint32_t i = 0; i < pose->step_count; i++)
        bits[pose->steps[i].clip / 32] |= 1u << pose->steps[i].clip % 32;
    pose->step_count = 0;
    return true;
}

// A pose that has a base folds each step at once. Its instance is being interrupted again and
// again, and whoever needs the pose would otherwise work through the same steps each time.
bool vat_add_held_step(const vat_allocator *allocator, vat_held_poses *poses, vat_held_pose *pose,
                       vat_held_source source, vat_held_step step, void *scratch) {
    if (pose->step_count == VAT_MAX_HELD_STEPS &&
        !fold_steps(allocator, poses, pose, source, scratch))
        return false;
    pose->steps[pose->step_count++] = step;
    vat_touch_held_pose(poses, pose);
    return !pose->base || fold_steps(allocator, poses, pose, source, scratch);
}

bool vat_count_held_players(const vat_held_pose *pose, vat_model_entry *entry, int skin,
                            int change) {
    const vat_asset *asset = entry->model->asset;
    bool changed = false;
    for (uint32_t i = 0; i < pose->step_count; i++)
        changed |= vat_count_player(entry, pose->steps[i].clip, skin, change);
    const uint32_t *bits = pose->base ? vat_clips_in_base(pose->base, asset) : NULL;
    for (int clip = 0; bits && clip < asset->info.clip_count; clip++)
        if (bits[clip / 32] >> clip % 32 & 1)
            changed |= vat_count_player(entry, clip, skin, change);
    return changed;
}

float vat_held_reach(const vat_held_pose *pose, const vat_asset *asset) {
    float reach = pose->base ? asset->skeleton.reach : 0;
    for (uint32_t i = 0; i < pose->step_count; i++)
        reach = vat_max(reach, asset->clips[pose->steps[i].clip].reach);
    return reach;
}
