#include "players.h"

#include "playback/play.h"

// A pose whose numbers are within this can be worked on without an overflow.
#define MOST_IN_POSE 1e18f

// ---- Cursors and schedules ----------------------------------------------------------------------

// Returns the duration that its clip had.
static double transfer_cursor(vat_transfer *t, vat_cursor *cursor) {
    vat_archive *a = &t->archive;
    double duration;
    cursor->clip = vat_transfer_clip(t, cursor->clip, &duration);
    cursor->since = vat_transfer_time(a, cursor->since);
    cursor->from = vat_transfer_time(a, cursor->from);
    cursor->speed = vat_transfer_float(a, cursor->speed, -FLT_MAX, FLT_MAX);
    uint32_t flags = vat_transfer_count(
        a,
        (uint32_t)(cursor->once | cursor->paused << 1 | cursor->backward << 2 | cursor->fresh << 3),
        15);
    cursor->once = flags & 1;
    cursor->paused = flags & 2;
    cursor->backward = flags & 4;
    cursor->fresh = flags & 8;
    vat_expect(a, cursor->speed == 0 || cursor->backward == (cursor->speed < 0),
               "a clip's direction");
    return duration;
}

// Its clips and weights follow from these.
static void transfer_blend(vat_transfer *t, vat_blend_state *blend) {
    vat_archive *a = &t->archive;
    blend->space = vat_transfer_space(t, blend->space);
    vat_transfer_floats(a, blend->at, 2, FLT_MAX);
    vat_transfer_floats(a, &blend->speed, 1, VAT_MAX_SPEED);
    blend->span = vat_transfer_time(a, blend->span);
    vat_expect(a, blend->span > 0, "a blend");
}

static int64_t transfer_pass(vat_archive *a, int64_t pass) {
    const int64_t most = (int64_t)1 << 61;
    uint64_t size = vat_transfer_number(a, (uint64_t)(pass < 0 ? -pass : pass) << 1 | (pass < 0),
                                        2 * (uint64_t)most);
    return size & 1 ? -(int64_t)(size >> 1) : (int64_t)(size >> 1);
}

static void transfer_schedule(vat_archive *a, vat_schedule *schedule) {
    schedule->kinds = (uint8_t)vat_transfer_count(
        a, schedule->kinds, VAT_EVENT_KEY | VAT_EVENT_LOOP | VAT_EVENT_FINISH);
    schedule->tracking = vat_transfer_flag(a, schedule->tracking);
    if (!schedule->tracking)
        return;
    schedule->next.pass = transfer_pass(a, schedule->next.pass);
    schedule->next.index = (int)vat_transfer_count(a, (uint32_t)schedule->next.index, INT32_MAX);
}

// Works out the rest of a player that has been read, whose pass lasted `span`. With another bake or
// a blend space that has changed, it keeps its phase, and its events start afresh from there.
static void fit_player(vat_transfer *t, vat_player player, double span) {
    vat_cursor *cursor = player.cursor;
    int clip = player.blend ? vat_weigh_clips(t->crowd, t->asset, player.blend) : cursor->clip;
    const vat_clip *played = &t->asset->clips[clip];
    double new_span = player.blend ? player.blend->span : played->info.duration;
    float speed = player.blend ? player.blend->speed * player.blend->pace : cursor->speed;
    if (t->is_same_bake && clip == cursor->clip && new_span == span && speed == cursor->speed) {
        if (player.schedule)
            vat_schedule_events(player.schedule, cursor, played, player.schedule->kinds, t->now);
        return;
    }
    vat_move_to_clip(cursor, span, clip, new_span, t->now);
    cursor->speed = speed;
    cursor->backward = speed == 0 ? cursor->backward : speed < 0;
    if (player.schedule)
        vat_restart_schedule(player.schedule, cursor, played);
}

void vat_transfer_player(vat_transfer *t, vat_player player) {
    vat_archive *a = &t->archive;
    double span = transfer_cursor(t, player.cursor);
    if (player.blend && vat_transfer_flag(a, player.blend->space)) {
        transfer_blend(t, player.blend);
        span = player.blend->span;
    } else {
        player.blend = NULL;
    }
    if (player.schedule)
        transfer_schedule(a, player.schedule);
    if (vat_has_read(a))
        fit_player(t, player, span);
}

void vat_transfer_queue(vat_transfer *t, vat_schedule *schedule) {
    vat_archive *a = &t->archive;
    vat_play_desc *queued = &schedule->queued;
    schedule->has_queued = vat_transfer_flag(a, schedule->has_queued);
    if (!schedule->has_queued)
        return;
    schedule->queue_pass = transfer_pass(a, schedule->queue_pass);
    queued->clip = vat_transfer_clip(t, (uint32_t)queued->clip, NULL);
    queued->once = vat_transfer_flag(a, queued->once);
    queued->paused = vat_transfer_flag(a, queued->paused);
    queued->speed = vat_transfer_float(a, queued->speed, -VAT_MAX_SPEED, VAT_MAX_SPEED);
    queued->time = vat_transfer_time(a, queued->time);
    queued->fade = vat_transfer_float(a, queued->fade, 0, VAT_MAX_FADE_SECONDS);
    vat_need_feature(t, queued->fade == 0 || t->crowd->desc.fades, "`fades`");
}

// ---- Base poses ---------------------------------------------------------------------------------

static void transfer_part(vat_archive *a, const vat_pose_buffer *pose, uint32_t index) {
    const vat_asset *asset = pose->asset;
    const vat_part *part = &asset->parts[index];
    vat_part_state *state = &pose->parts[index];
    state->copy = vat_transfer_count(a, state->copy, part->is_mask ? 1 : part->copy_count);
    if (!state->copy)
        return;
    if (part->is_mask) {
        for (int i = 0; i < 2; i++)
            state->mask_keys[i] = vat_transfer_count(a, state->mask_keys[i], asset->word_count);
        vat_expect(a,
                   (uint64_t)state->mask_keys[0] + part->vertex_count <= asset->word_count &&
                       (uint64_t)state->mask_keys[1] + part->vertex_count <= asset->word_count,
                   "a mask");
        vat_transfer_floats(a, state->placement, 6, MOST_IN_POSE);
        state->mask_mix = vat_transfer_float(a, state->mask_mix, 0, VAT_MOST_WEIGHT);
        return;
    }
    size_t floats = vat_pose_vertex_floats(asset->kind);
    state->mask = vat_transfer_count(a, state->mask, asset->mask_count);
    vat_transfer_floats(a, state->color, 4, MOST_IN_POSE);
    vat_transfer_floats(a, state->dark, 4, MOST_IN_POSE);
    vat_transfer_floats(a, pose->vertices + part->first_id * floats, part->vertex_count * floats,
                        MOST_IN_POSE);
}

// What a pose does not show is left out, since it holds whatever was in that memory.
static void transfer_base(vat_transfer *t, vat_base_pose *base) {
    vat_archive *a = &t->archive;
    const vat_asset *asset = t->asset;
    if (a->in)
        memset(base->data, 0, vat_pose_buffer_bytes(asset));
    vat_pose_buffer pose = vat_view_pose(asset, base->data);
    for (vat_joint *joint = pose.joints; joint < pose.joints + asset->skeleton.joint_count;
         joint++) {
        vat_transfer_floats(a, joint->rotation, 4, MOST_IN_POSE);
        vat_transfer_floats(a, joint->translation, 3, MOST_IN_POSE);
        vat_transfer_floats(a, joint->scale, 3, MOST_IN_POSE);
    }
    for (uint32_t i = 0; i < asset->bone_count + (uint32_t)asset->info.socket_count; i++)
        vat_transfer_floats(a, pose.transforms[i].m, 12, MOST_IN_POSE);
    for (uint32_t part = 0; part < asset->part_count; part++)
        transfer_part(a, &pose, part);
    uint32_t *clips = vat_clips_in_base(base, asset);
    for (int word = 0; 32 * word < asset->info.clip_count; word++)
        clips[word] = vat_transfer_word(a, clips[word]);
}

// A base pose is laid out for its bake, so its size comes first, to pass over it with any other.
static void write_base(vat_transfer *t, vat_base_pose *base) {
    vat_archive *a = &t->archive;
    vat_archive head = *a;
    vat_transfer_word(a, 0);
    size_t start = a->at;
    transfer_base(t, base);
    vat_transfer_word(&head, (uint32_t)(a->at - start));
}

static vat_base_pose *read_base(vat_transfer *t) {
    vat_archive *a = &t->archive;
    size_t size = vat_transfer_word(a, 0), start = a->at;
    if (!vat_expect(a, size <= a->size - start, "a held pose"))
        return NULL;
    bool is_usable = t->is_same_bake && t->asset->skeleton.joint_count > 0;
    vat_spare_block *block = is_usable ? vat_next_block(t) : NULL;
    if (block && t->pass == VAT_PASS_CHECK) {
        block->base =
            vat_claim_base_pose(&t->crowd->environment->allocator, &t->crowd->held_poses, t->asset);
        if (block->base)
            transfer_base(t, block->base);
        else
            vat_refuse_memory(a);
        vat_expect(a, a->at == start + size, "a held pose");
    }
    a->at = start + size;
    return block ? block->base : NULL;
}

// ---- Held poses ---------------------------------------------------------------------------------

static void transfer_step(vat_transfer *t, vat_held_step *step) {
    vat_archive *a = &t->archive;
    double duration;
    step->clip = vat_transfer_clip(t, step->clip, &duration);
    step->time = vat_transfer_time(a, step->time);
    step->weight = vat_transfer_float(a, step->weight, 0, VAT_MOST_WEIGHT);
    step->frame_step = (uint8_t)vat_transfer_count(a, step->frame_step, VAT_MAX_FRAME_STEP);
    step->is_even = vat_transfer_flag(a, step->is_even);
    double new_duration = t->asset->clips[step->clip].info.duration;
    if (vat_has_read(a) && duration != new_duration && duration > 0)
        step->time = fmin(fmax(step->time, 0) / duration, 1) * new_duration;
}

bool vat_transfer_held_pose(vat_transfer *t, vat_held_pose *pose) {
    vat_archive *a = &t->archive;
    pose->step_count = vat_transfer_count(a, pose->step_count, VAT_MAX_HELD_STEPS);
    for (uint32_t i = 0; i < pose->step_count; i++)
        transfer_step(t, &pose->steps[i]);
    if (!vat_transfer_flag(a, pose->base != NULL))
        return vat_expect(a, pose->step_count > 0, "a held pose") &&
               t->asset->skeleton.joint_count > 0;
    if (a->in)
        pose->base = read_base(t);
    else
        write_base(t, pose->base);
    return pose->base != NULL;
}
