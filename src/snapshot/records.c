#include "records.h"

#include "mixes.h"
#include "playback/appearance.h"
#include "playback/mix_states.h"
#include "playback/outfits.h"
#include "playback/play.h"

// Which parts of a record there are. The others are never touched, so a plain instance is quick.
enum {
    HAS_SCHEDULE = 1,
    HAS_FADE = 2,
    HAS_HELD_POSE = 4,
    HAS_OUTFIT = 8,
    HAS_MIX = 16,
    HAS_GRAPH = 32,
    IS_HIDDEN = 64,
    ALL_FLAGS = 127,
};

typedef struct plain_record {
    uint32_t flags, outfit;
    vat_instance_state state;
    float position[3], sort_key;
    uint64_t user;
} plain_record;

typedef struct record {
    plain_record plain;
    vat_schedule schedule;
    vat_fade fade;
    vat_held_pose held;
    vat_mix_record mix;
    vat_graph_record graph;
} record;

// ---- From a crowd -------------------------------------------------------------------------------

static uint32_t find_flags(const vat_crowd *crowd, uint32_t slot) {
    const vat_instance_state *state = vat_state_of(crowd, slot);
    const vat_schedule *schedule = vat_schedule_of(crowd, slot);
    bool hidden = crowd->desc.attachments ? vat_link_at(&crowd->instances.links, slot)->hidden
                                          : !vat_has_bit(&crowd->instances.shown, slot);
    return (schedule && (schedule->kinds || schedule->has_queued) ? HAS_SCHEDULE : 0u) |
           (state->fade ? HAS_FADE : 0u) | (vat_held_pose_of(crowd, state) ? HAS_HELD_POSE : 0u) |
           (vat_is_default_number(vat_outfit_number_of(crowd, slot)) ? 0u : HAS_OUTFIT) |
           (vat_mix_of(crowd, slot) ? HAS_MIX : 0u) |
           (vat_graph_instance_of(crowd, slot) ? HAS_GRAPH : 0u) | (hidden ? IS_HIDDEN : 0u);
}

static void gather(const vat_crowd *crowd, uint32_t slot, record *r) {
    const vat_instances *instances = &crowd->instances;
    const vat_instance_state *state = vat_state_of(crowd, slot);
    vat_xy xy = VAT_AT(instances->xy, slot);
    uint32_t flags = find_flags(crowd, slot);
    r->plain = (plain_record){flags,
                              vat_outfit_number_of(crowd, slot),
                              *state,
                              {xy.x, xy.y, VAT_AT(instances->z, slot)},
                              VAT_AT(instances->sort_keys, slot),
                              VAT_AT(instances->users, slot)};
    if (flags & HAS_SCHEDULE)
        r->schedule = *vat_schedule_of(crowd, slot);
    if (flags & HAS_FADE)
        r->fade = *vat_fade_of(crowd, state);
    if (flags & HAS_HELD_POSE)
        r->held = *vat_held_pose_of(crowd, state);
    if (flags & HAS_MIX)
        vat_gather_mix(crowd, slot, &r->mix);
    if (flags & HAS_GRAPH)
        vat_gather_graph(crowd, slot, &r->graph);
}

// ---- To and from bytes --------------------------------------------------------------------------

static void clear_parts(record *r, uint32_t flags) {
    if (flags & HAS_SCHEDULE)
        r->schedule = (vat_schedule){0};
    if (flags & HAS_FADE)
        r->fade = (vat_fade){0};
    if (flags & HAS_HELD_POSE)
        r->held = (vat_held_pose){0};
    if (flags & HAS_MIX)
        r->mix = (vat_mix_record){0};
    if (flags & HAS_GRAPH)
        r->graph = (vat_graph_record){0};
}

static void transfer_appearance(vat_transfer *t, plain_record *plain) {
    vat_archive *a = &t->archive;
    vat_instance_state *state = &plain->state;
    state->model = (uint8_t)t->model;
    state->skin = (uint16_t)vat_transfer_name(t, VAT_DEFINE_SKIN, state->skin);
    state->frame_step =
        (uint8_t)(1 + vat_transfer_count(a, state->frame_step - 1u, VAT_MAX_FRAME_STEP - 1));
    vat_transfer_floats(a, plain->position, 3, FLT_MAX);
    vat_transfer_floats(a, state->scale, 3, FLT_MAX);
    vat_transfer_floats(a, &plain->sort_key, 1, FLT_MAX);
    for (int i = 0; i < 2; i++)
        state->rotation[i] = vat_transfer_word(a, state->rotation[i]);
    state->tint = vat_transfer_word(a, state->tint);
    state->flash = vat_transfer_word(a, state->flash);
    plain->user = vat_transfer_number(a, plain->user, UINT64_MAX);
    vat_need_feature(t, !(state->flash & 0x00FFFFFF) || t->crowd->desc.flash, "`flash`");
    if (plain->flags & HAS_OUTFIT && vat_need_feature(t, t->crowd->desc.outfits, "`outfits`"))
        plain->outfit = vat_transfer_outfit(t, plain->outfit);
}

static void transfer_fade(vat_transfer *t, record *r, vat_blend_state *blend) {
    vat_archive *a = &t->archive;
    vat_need_feature(t, t->crowd->desc.fades, "`fades`");
    r->fade.start = vat_transfer_time(a, r->fade.start);
    r->fade.milliseconds =
        1 + vat_transfer_count(a, r->fade.milliseconds - 1, 1000 * VAT_MAX_FADE_SECONDS - 1);
    vat_transfer_player(t, (vat_player){&r->fade.cursor, blend});
    if (!(r->plain.flags & HAS_HELD_POSE))
        return;
    t->needs.held_poses++;
    if (!vat_transfer_held_pose(t, &r->held))
        r->plain.flags &= ~(uint32_t)HAS_HELD_POSE;
}

static void transfer_record(vat_transfer *t, record *r) {
    vat_archive *a = &t->archive;
    if (!vat_transfer_model(t, r->plain.state.model))
        return;
    uint32_t flags = r->plain.flags = vat_transfer_count(a, r->plain.flags, ALL_FLAGS);
    if (a->in)
        clear_parts(r, flags);
    transfer_appearance(t, &r->plain);
    vat_mix_state *mix = flags & HAS_MIX ? &r->mix.state : NULL;
    vat_schedule *schedule = flags & HAS_SCHEDULE ? &r->schedule : NULL;
    if (mix && !vat_transfer_mix(t, &r->mix))
        return;
    if (schedule)
        vat_transfer_queue(t, schedule);
    t->needs.schedules |= schedule != NULL;
    vat_transfer_player(t,
                        (vat_player){&r->plain.state.cursor, mix ? &mix->blend : NULL, schedule});
    if (flags & HAS_FADE)
        transfer_fade(t, r, mix ? &mix->fading_blend : NULL);
    if (flags & HAS_GRAPH)
        vat_transfer_graph_record(t, &r->graph);
}

// ---- Into a crowd -------------------------------------------------------------------------------

static void install_plain(vat_crowd *crowd, uint32_t slot, const plain_record *plain) {
    vat_instances *instances = &crowd->instances;
    *vat_state_of(crowd, slot) = plain->state;
    VAT_AT(instances->xy, slot) = (vat_xy){plain->position[0], plain->position[1]};
    VAT_AT(instances->z, slot) = plain->position[2];
    VAT_AT(instances->sort_keys, slot) = plain->sort_key;
    VAT_AT(instances->users, slot) = plain->user;
    instances->live++;
    instances->mirrored_count += vat_is_mirrored(&plain->state);
    instances->faded_count += vat_is_faded(&plain->state);
    crowd->models.entries.items[plain->state.model].instance_count++;
    if (crowd->desc.attachments)
        vat_init_link(&instances->links, slot, plain->flags & IS_HIDDEN);
    vat_append_to_order(&crowd->order, instances, &crowd->changes, slot);
    vat_wear_outfit(crowd, slot, plain->outfit);
}

static void install_fade(vat_crowd *crowd, uint32_t slot, const record *r) {
    vat_instance_state *state = vat_state_of(crowd, slot);
    state->fade = vat_claim_fade(&crowd->fades, slot) + 1;
    vat_time_fade(&crowd->fades, state->fade - 1, r->fade.start, r->fade.milliseconds);
    vat_fade *fade = vat_fade_of(crowd, state);
    fade->cursor = r->fade.cursor;
    if (!(r->plain.flags & HAS_HELD_POSE))
        return;
    fade->held = vat_claim_held_pose(&crowd->environment->allocator, &crowd->held_poses);
    vat_held_pose *held = &crowd->held_poses.entries.items[fade->held - 1];
    *held = r->held;
    vat_touch_held_pose(&crowd->held_poses, held);
}

static void install(vat_crowd *crowd, uint32_t slot, const record *r) {
    uint32_t flags = r->plain.flags;
    install_plain(crowd, slot, &r->plain);
    if (crowd->schedules.exist)
        *vat_schedule_of(crowd, slot) = flags & HAS_SCHEDULE ? r->schedule : (vat_schedule){0};
    if (flags & HAS_FADE)
        install_fade(crowd, slot, r);
    if (flags & HAS_MIX)
        vat_install_mix(crowd, slot, &r->mix);
    if (flags & HAS_GRAPH)
        vat_install_graph(crowd, slot, &r->graph);
    if (flags & HAS_MIX)
        vat_settle_mix(crowd, slot);
    if (flags & (HAS_SCHEDULE | HAS_GRAPH))
        vat_update_timer(crowd, slot);
    vat_show_instance(crowd, slot, !(flags & IS_HIDDEN));
}

void vat_transfer_instance(vat_transfer *t, uint32_t slot) {
    record r;
    if (t->pass == VAT_PASS_SAVE)
        gather(t->crowd, slot, &r);
    else
        r.plain = (plain_record){0};
    transfer_record(t, &r);
    if (t->pass == VAT_PASS_RESTORE)
        install(t->crowd, slot, &r);
}
