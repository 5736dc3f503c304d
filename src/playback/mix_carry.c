#include "mix_carry.h"

#include "blends.h"
#include "layers.h"
#include "live_poses.h"

typedef struct carrying {
    vat_crowd *crowd;
    const vat_asset *old, *asset;
} carrying;

// These give -1 for a name that is gone.
static int find_clip(const carrying *c, int clip) {
    return vat_find_clip_in(c->asset, c->old->clips[clip].info.name);
}

// A bone may have no name, or share one, so its own number is tried first.
static int find_bone(const carrying *c, int bone) {
    const char *name = c->old->info.bone_names[bone];
    if (bone < c->asset->info.bone_count && strcmp(c->asset->info.bone_names[bone], name) == 0)
        return bone;
    return *name && c->asset->info.bone_count > 0 ? vat_find_name(c->asset->info.bone_names, name)
                                                  : -1;
}

static bool carry_blend(const carrying *c, vat_player player) {
    vat_blend_state blend = *player.blend;
    if (!vat_has_blend_clips(c->crowd, c->asset, blend.space))
        return false;
    int strongest = vat_weigh_clips(c->crowd, c->asset, &blend);
    vat_move_blend(player, NULL, c->asset, &blend, strongest, c->crowd->now);
    return true;
}

// The cursor goes on with its clip alone.
static void drop_blend(const carrying *c, vat_cursor *cursor, vat_blend_state *blend) {
    if (blend->space)
        vat_set_cursor_speed(cursor, c->asset->clips[cursor->clip].info.duration, blend->speed,
                             cursor->paused, c->crowd->now);
    *blend = (vat_blend_state){0};
}

static bool carry_style(const carrying *c, vat_layer_style *style) {
    const vat_layer_style before = *style;
    style->mask = before.mask < 0 ? -1 : find_bone(c, before.mask);
    style->reference = before.reference < 0 ? -1 : find_clip(c, before.reference);
    return (style->mask < 0) == (before.mask < 0) &&
           (style->reference < 0) == (before.reference < 0);
}

// A fade under way ends.
static bool carry_layer(const carrying *c, vat_layer_state *layer) {
    layer->fading_count = 0;
    layer->fade_milliseconds = 0;
    if (!layer->plays || !carry_style(c, &layer->style))
        return false;
    if (layer->blend.space)
        return carry_blend(c, (vat_player){&layer->cursor, &layer->blend, &layer->schedule});
    int clip = find_clip(c, layer->cursor.clip);
    if (clip < 0)
        return false;
    vat_move_to_clip(&layer->cursor, c->old->clips[layer->cursor.clip].info.duration, clip,
                     c->asset->clips[clip].info.duration, c->crowd->now);
    vat_restart_schedule(&layer->schedule, &layer->cursor, &c->asset->clips[clip]);
    return true;
}

static bool carry_goal(const carrying *c, vat_goal *goal) {
    for (int i = 0; i <= goal->chain_count; i++) {
        uint16_t *joint = i < goal->chain_count ? &goal->chain[i] : &goal->bone;
        int bone = find_bone(c, *joint);
        if (bone < 0)
            return false;
        *joint = (uint16_t)bone;
    }
    return vat_is_chain(c->asset, goal);
}

static void carry_set_bones(const carrying *c, vat_live_pose *live) {
    const vat_live_pose before = *live;
    vat_set_bone *bones = vat_allocate_set_bones(c->crowd, c->asset);
    uint32_t count = 0;
    if (!bones)
        vat_advise(c->crowd->environment, "out of memory, so an instance loses its set bones");
    for (uint32_t joint = 0; bones && joint < live->bone_count; joint++) {
        int bone = live->bones[joint].setting == VAT_NOT_SET ? -1 : find_bone(c, (int)joint);
        if (bone >= 0) {
            count += bones[bone].setting == VAT_NOT_SET;
            bones[bone] = live->bones[joint];
        }
    }
    vat_free_set_bones(c->crowd, live);
    if (count == 0) {
        vat_release(&c->crowd->environment->allocator, bones);
        return;
    }
    vat_give_set_bones(c->crowd, live, c->asset, bones);
    live->set_count = count;
    live->bones_weight = before.bones_weight;
    live->bones_reach = before.bones_reach;
}

static void carry_live_pose(const carrying *c, vat_live_pose *live) {
    for (vat_goal *goal = live->goals; goal < live->goals + VAT_MAX_GOALS; goal++)
        if (goal->chain_count > 0 && !carry_goal(c, goal))
            *goal = (vat_goal){0};
    if (live->bones)
        carry_set_bones(c, live);
}

static bool can_mix(const carrying *c) {
    if (c->asset->skeleton.joint_count == 0)
        return false;
    if (vat_reserve_mix_scratch(c->crowd, c->asset))
        return true;
    vat_advise(c->crowd->environment, "out of memory, so an instance plays only its base's clip");
    return false;
}

void vat_carry_mix(vat_crowd *crowd, uint32_t slot, const vat_asset *old) {
    vat_instance_state *state = vat_state_of(crowd, slot);
    vat_mix_state *mix = vat_mix_of(crowd, slot);
    const carrying c = {crowd, old, vat_asset_of(crowd, state)};
    bool mixes = can_mix(&c);
    double duration = vat_clip_of(crowd, state)->info.duration;
    mix->blend.span = duration > 0 ? duration : mix->blend.span;
    mix->fading_blend = (vat_blend_state){0};
    if (!mix->blend.space || !mixes ||
        !carry_blend(&c, (vat_player){&state->cursor, &mix->blend, vat_schedule_of(crowd, slot)}))
        drop_blend(&c, &state->cursor, &mix->blend);
    if (!mixes) {
        vat_forget_mix(crowd, slot);
        return;
    }
    for (int index = 1; index < VAT_MAX_LAYERS; index++) {
        vat_layer_state *layer = vat_layer_of(crowd, slot, index);
        if (layer)
            layer->plays = carry_layer(&c, layer);
    }
    if (mix->live)
        carry_live_pose(&c, vat_live_pose_of(crowd, slot));
    vat_settle_mix(crowd, slot);
}
