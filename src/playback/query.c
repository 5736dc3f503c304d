#include "query.h"

#include "base/geometry.h"
#include "format/pose.h"
#include "outfits.h"

#include <stdio.h>

// A fade can carry a part a little outside the bounds of both clips.
#define FADE_MARGIN 0.125f

void vat_linear_affine(const vat_instance_state *state, float affine[12]) {
    float rotation[4];
    vat_decode_rotation(state->rotation, rotation);
    vat_rotation_matrix(rotation, affine);
    for (int i = 0; i < 9; i++)
        affine[i] *= state->scale[i / 3];
    affine[9] = affine[10] = affine[11] = 0;
}

vat_box vat_model_box(const vat_crowd *crowd, const vat_instance_state *state) {
    const vat_clip *clips = vat_asset_of(crowd, state)->clips;
    vat_box box = clips[state->cursor.clip].info.bounds;
    if (!state->fade)
        return box;
    vat_box_add_box(&box, &clips[vat_fade_of(crowd, state)->cursor.clip].info.bounds);
    for (int i = 0; i < 3; i++) {
        float margin = FADE_MARGIN * (box.max[i] - box.min[i]);
        box.min[i] -= margin;
        box.max[i] += margin;
    }
    return box;
}

vat_moment vat_drawn_moment(const vat_crowd *crowd, const vat_auto_step *step, uint32_t slot,
                            const vat_cursor *cursor) {
    const vat_instance_state *state = vat_state_of(crowd, slot);
    const vat_asset *asset = vat_asset_of(crowd, state);
    const vat_clip *clip = &asset->clips[cursor->clip];
    int frames = step->find(step->view, crowd, slot, clip);
    frames = frames > state->frame_step ? frames : state->frame_step;
    return vat_find_moment(asset, cursor->clip, state->skin,
                           vat_clip_time(cursor, clip->info.duration, crowd->now),
                           frames == 1 && crowd->interpolate ? 0 : frames);
}

static bool fades_by_skeleton(const vat_crowd *crowd, const vat_instance_state *state) {
    return state->fade && vat_asset_of(crowd, state)->skeleton.joint_count > 0;
}

// For a model with a skeleton.
static void chain_drawn_pose(const vat_crowd *crowd, const vat_auto_step *step, uint32_t slot,
                             vat_fade_chain *chain) {
    const vat_instance_state *state = vat_state_of(crowd, slot);
    const vat_fade *fade = vat_fade_of(crowd, state);
    const vat_held_pose *held = vat_held_pose_of(crowd, state);
    *chain = (vat_fade_chain){vat_asset_of(crowd, state)};
    if (held)
        vat_chain_held_pose(held, (vat_held_source){chain->asset, state->skin}, chain);
    else if (fade)
        chain->moments[chain->count++] = vat_drawn_moment(crowd, step, slot, &fade->cursor);
    chain->shares[chain->count] = (vat_share){fade ? vat_fade_weight(fade, crowd->now) : 1};
    chain->moments[chain->count++] = vat_drawn_moment(crowd, step, slot, &state->cursor);
}

static float reach_of_fade(const vat_crowd *crowd, const vat_instance_state *state) {
    const vat_asset *asset = vat_asset_of(crowd, state);
    const vat_held_pose *held = vat_held_pose_of(crowd, state);
    return vat_max(asset->clips[state->cursor.clip].reach,
                   held ? vat_held_reach(held, asset)
                        : asset->clips[vat_fade_of(crowd, state)->cursor.clip].reach);
}

vat_box vat_reach_box(const vat_crowd *crowd, uint32_t slot) {
    const vat_instance_state *state = vat_state_of(crowd, slot);
    vat_box box = vat_model_box(crowd, state);
    bool is_mixed = vat_is_mixed(crowd, slot);
    if (!is_mixed && !fades_by_skeleton(crowd, state))
        return box;
    float reach = is_mixed ? vat_mix_of(crowd, slot)->reach : reach_of_fade(crowd, state);
    float depth = vat_is_3d(crowd) ? reach : 0;
    vat_box_add_box(&box, &(vat_box){{-reach, -reach, -depth}, {reach, reach, depth}});
    return box;
}

vat_box vat_mixed_box(const vat_crowd *crowd, const vat_auto_step *step, uint32_t slot) {
    const vat_instance_state *state = vat_state_of(crowd, slot);
    vat_box box = vat_model_box(crowd, state), mixed = vat_empty_box();
    if (vat_is_mixed(crowd, slot)) {
        mixed = crowd->mixer->calls->box(crowd, slot);
    } else if (fades_by_skeleton(crowd, state)) {
        vat_fade_chain chain;
        chain_drawn_pose(crowd, step, slot, &chain);
        mixed = vat_chain_box(&chain, crowd->models.pose_memory.items);
    }
    vat_box_add_box(&box, &mixed);
    return box;
}

static vat_pose *pose_all_pieces(const vat_crowd *crowd, const vat_auto_step *step, uint32_t slot,
                                 void *memory) {
    const vat_instance_state *state = vat_state_of(crowd, slot);
    const vat_fade *fade = vat_fade_of(crowd, state);
    if (vat_is_mixed(crowd, slot))
        return vat_pose_of_chain(
            &(vat_fade_chain){vat_asset_of(crowd, state), crowd->mixer->calls->pose(crowd, slot)},
            memory);
    if (fades_by_skeleton(crowd, state)) {
        vat_fade_chain chain;
        chain_drawn_pose(crowd, step, slot, &chain);
        return vat_pose_of_chain(&chain, memory);
    }
    bool old_is_stronger = fade && vat_fade_weight(fade, crowd->now) < 0.5f;
    vat_moment moment =
        vat_drawn_moment(crowd, step, slot, old_is_stronger ? &fade->cursor : &state->cursor);
    return vat_pose_at(&moment, memory);
}

vat_pose *vat_drawn_pose(const vat_crowd *crowd, const vat_auto_step *step, uint32_t slot,
                         void *memory) {
    vat_pose *pose = pose_all_pieces(crowd, step, slot, memory);
    vat_dress_pose(crowd, slot, pose);
    return pose;
}

const vat_instance_info *vat_describe_instance(vat_crowd *crowd, const vat_auto_step *step,
                                               vat_instance instance) {
    uint32_t slot;
    if (vat_look_up(crowd, instance, &slot))
        return NULL;
    const vat_instance_state *state = vat_state_of(crowd, slot);
    const vat_schedule *schedule = vat_schedule_of(crowd, slot);
    double duration = vat_clip_of(crowd, state)->info.duration;
    const vat_blend_state *blend = vat_base_blend_of(crowd, slot);
    vat_instance_info *info = &crowd->instance_info;
    *info = (vat_instance_info){
        .model = crowd->models.entries.items[state->model].model,
        .skin = state->skin,
        .clip = state->cursor.clip,
        .queued_clip = schedule && schedule->has_queued ? schedule->queued.clip : -1,
        .time = vat_clip_time(&state->cursor, duration, crowd->now),
        .speed = blend ? blend->speed : state->cursor.speed,
        .fade = state->fade ? vat_fade_weight(vat_fade_of(crowd, state), crowd->now) : 1,
        .once = state->cursor.once,
        .paused = state->cursor.paused,
        .finished = vat_has_finished(&state->cursor, duration, crowd->now),
        .hidden = !vat_has_bit(&crowd->instances.shown, slot),
        .scale = {state->scale[0], crowd->desc.y_down ? -state->scale[1] : state->scale[1],
                  state->scale[2]},
        .sort_key = VAT_AT(crowd->instances.sort_keys, slot),
        .user = VAT_AT(crowd->instances.users, slot),
    };
    vat_position_of(crowd, slot, info->position);
    vat_decode_rotation(state->rotation, info->orientation);
    vat_decode_color(state->tint, info->tint);
    vat_describe_outfit(crowd, slot, info);
    vat_box box = vat_mixed_box(crowd, step, slot);
    info->bounds = vat_transform_box(vat_world_affine(crowd, step, slot).m, &box);
    if (vat_is_attached(&crowd->instances.links, slot)) {
        const vat_link *link = vat_link_at(&crowd->instances.links, slot);
        info->parent = vat_handle_of(&crowd->instances, link->parent);
        info->hidden = link->hidden;
    }
    return info;
}

int vat_find_place(vat_crowd *crowd, float y_or_key) {
    if (!crowd)
        return 0;
    vat_settle_order(crowd->environment, &crowd->order, &crowd->instances);
    return (int)vat_count_before(&crowd->order, &crowd->instances, y_or_key);
}

vat_instance vat_get_instance_at(vat_crowd *crowd, int place) {
    if (!crowd || place < 0 || (uint32_t)place >= crowd->instances.live)
        return (vat_instance){0};
    vat_settle_order(crowd->environment, &crowd->order, &crowd->instances);
    return vat_handle_of(&crowd->instances, crowd->order.places.items[place]);
}

// In a mix, a socket is where its joint puts it. False for one that follows no joint.
static bool socket_in_mix(const vat_crowd *crowd, uint32_t slot, int socket, float affine[12]) {
    const vat_asset *asset = vat_asset_of(crowd, vat_state_of(crowd, slot));
    vat_binding binding = socket < asset->info.socket_count
                              ? asset->skeleton.sockets[socket]
                              : (vat_binding){socket - asset->info.socket_count, VAT_IDENTITY};
    if (binding.joint < 0)
        return false;
    vat_affine joint = crowd->mixer->calls->joint(crowd, slot, binding.joint);
    memcpy(affine, vat_multiply_affines(&joint, &binding.offset).m, sizeof(vat_affine));
    return true;
}

// Mixed as the vertices around it are: by the skeleton, along a line, or as a bone.
static void socket_in_model(const vat_crowd *crowd, const vat_auto_step *step, uint32_t slot,
                            int socket, float affine[12]) {
    const vat_instance_state *state = vat_state_of(crowd, slot);
    const vat_fade *fade = vat_fade_of(crowd, state);
    const vat_asset *asset = vat_asset_of(crowd, state);
    if (vat_is_mixed(crowd, slot) && socket_in_mix(crowd, slot, socket, affine))
        return;
    if (socket >= asset->info.socket_count || fades_by_skeleton(crowd, state)) {
        vat_fade_chain chain;
        chain_drawn_pose(crowd, step, slot, &chain);
        memcpy(affine, vat_chain_socket(&chain, socket).m, sizeof(vat_affine));
        return;
    }
    uint32_t channel = vat_socket_channel(asset, socket);
    vat_moment to = vat_drawn_moment(crowd, step, slot, &state->cursor);
    vat_affine_at(&to, channel, affine);
    if (!fade)
        return;
    vat_moment from = vat_drawn_moment(crowd, step, slot, &fade->cursor);
    float weight = vat_fade_weight(fade, crowd->now), before[12];
    if (VAT_3D && vat_channel_is_bone(to.asset, channel)) {
        vat_bone a = vat_bone_at(&from, channel), b = vat_bone_at(&to, channel);
        vat_bone mixed = vat_mix_bones(&a, &b, weight);
        vat_bone_to_affine(&mixed, affine);
        return;
    }
    vat_affine_at(&from, channel, before);
    for (int i = 0; i < 12; i++)
        affine[i] = vat_mix(before[i], affine[i], weight);
}

// A family is at most VAT_MAX_DEPTH deep, which bounds the recursion.
vat_affine vat_world_affine(const vat_crowd *crowd, const vat_auto_step *step, uint32_t slot) {
    vat_affine own, socket = VAT_IDENTITY;
    vat_linear_affine(vat_state_of(crowd, slot), own.m);
    vat_position_of(crowd, slot, own.m + 9);
    if (!vat_is_attached(&crowd->instances.links, slot))
        return own;
    const vat_mount *mount = vat_mount_of(crowd, slot);
    uint32_t parent = vat_link_at(&crowd->instances.links, slot)->parent;
    if (mount->socket >= 0)
        socket_in_model(crowd, step, parent, mount->socket, socket.m);
    // Both instances' scales stand them upright, and only one may.
    for (int i = 3; crowd->desc.y_down && i < 6; i++)
        socket.m[i] = -socket.m[i];
    vat_affine above = vat_world_affine(crowd, step, parent);
    above = vat_multiply_affines(&above, &socket);
    if (mount->position_only)
        memcpy(above.m, VAT_IDENTITY.m, 9 * sizeof *above.m);
    return vat_multiply_affines(&above, &own);
}

vat_result vat_find_socket_matrix(vat_crowd *crowd, const vat_auto_step *step,
                                  vat_instance instance, int socket, float *matrix) {
    uint32_t slot;
    vat_result result = vat_look_up(crowd, instance, &slot);
    if (result)
        return result;
    const vat_instance_state *state = vat_state_of(crowd, slot);
    const vat_asset *asset = vat_asset_of(crowd, state);
    if (!matrix)
        return vat_report(crowd->environment, VAT_ERROR_ARGUMENT, "the socket's matrix is NULL");
    if (socket < 0 || socket >= asset->info.socket_count + asset->info.bone_count) {
        char number[16];
        snprintf(number, sizeof number, "%d", socket);
        return vat_report_no_socket(crowd->models.entries.items[state->model].model, number, "");
    }
    vat_affine local, world = vat_world_affine(crowd, step, slot);
    socket_in_model(crowd, step, slot, socket, local.m);
    world = vat_multiply_affines(&world, &local);
    vat_affine_to_matrix(&world, matrix);
    return VAT_OK;
}
