#include "play.h"

#include "interruption.h"

#include <math.h>

vat_result vat_check_speed(vat_crowd *crowd, float speed) {
    if (fabsf(speed) <= VAT_MAX_SPEED)
        return VAT_OK;
    return vat_report(crowd->environment, VAT_ERROR_ARGUMENT, "a speed is from -%d to %d, not %g",
                      VAT_MAX_SPEED, VAT_MAX_SPEED, speed);
}

static vat_result check_time(vat_crowd *crowd, double time) {
    if (fabs(time) <= VAT_MAX_SECONDS)
        return VAT_OK;
    return vat_report(crowd->environment, VAT_ERROR_ARGUMENT, "%g is not a time in a clip", time);
}

vat_result vat_check_fade(vat_crowd *crowd, float seconds) {
    if (seconds >= 0 && seconds <= VAT_MAX_FADE_SECONDS)
        return VAT_OK;
    return vat_report(crowd->environment, VAT_ERROR_ARGUMENT, "a fade lasts 0 to %d s, not %g",
                      VAT_MAX_FADE_SECONDS, seconds);
}

vat_result vat_check_play(vat_crowd *crowd, const vat_asset *asset, const vat_play_desc *desc) {
    if (!vat_get_clip_info(asset, desc->clip))
        return vat_report(crowd->environment, VAT_ERROR_NOT_FOUND, "the model has no clip %d%s",
                          desc->clip,
                          desc->clip == -1 ? ": vat_find_clip() did not know the name" : "");
    if (vat_check_fade(crowd, desc->fade))
        return VAT_ERROR_ARGUMENT;
    if (desc->fade > 0 && !crowd->desc.fades)
        return vat_report(crowd->environment, VAT_ERROR_ARGUMENT,
                          "a fade needs `fades` in the crowd's desc");
    vat_result result = vat_check_speed(crowd, desc->speed);
    return result ? result : check_time(crowd, desc->time);
}

void vat_count_clip(vat_crowd *crowd, uint32_t slot, int clip, int change) {
    const vat_instance_state *state = vat_state_of(crowd, slot);
    if (vat_has_bit(&crowd->instances.shown, slot))
        crowd->changes.clip_skins |=
            vat_count_player(&crowd->models.entries.items[state->model], clip, state->skin, change);
}

void vat_count_blend(vat_crowd *crowd, uint32_t slot, const vat_blend_state *blend, int change) {
    for (int i = 0; i < blend->mix.count; i++)
        vat_count_clip(crowd, slot, blend->clips[i], change);
}

static void count_fade(vat_crowd *crowd, uint32_t slot, int change) {
    const vat_instance_state *state = vat_state_of(crowd, slot);
    const vat_held_pose *held = vat_held_pose_of(crowd, state);
    vat_count_clip(crowd, slot, vat_fade_of(crowd, state)->cursor.clip, change);
    const vat_mix_state *mix = vat_mix_of(crowd, slot);
    if (mix)
        vat_count_blend(crowd, slot, &mix->fading_blend, change);
    if (held && vat_has_bit(&crowd->instances.shown, slot))
        crowd->changes.clip_skins |= vat_count_held_players(
            held, &crowd->models.entries.items[state->model], state->skin, change);
}

void vat_count_as_player(vat_crowd *crowd, uint32_t slot, int change) {
    const vat_instance_state *state = vat_state_of(crowd, slot);
    vat_count_clip(crowd, slot, state->cursor.clip, change);
    if (state->fade)
        count_fade(crowd, slot, change);
    const vat_mix_state *mix = vat_mix_of(crowd, slot);
    if (!mix)
        return;
    vat_count_blend(crowd, slot, &mix->blend, change);
    crowd->mixer->calls->count_layer_players(crowd, slot, change);
}

void vat_update_timer(vat_crowd *crowd, uint32_t slot) {
    const vat_instance_state *state = vat_state_of(crowd, slot);
    const vat_mix_state *mix = vat_mix_of(crowd, slot);
    double due =
        vat_schedule_due(vat_schedule_of(crowd, slot), &state->cursor, vat_clip_of(crowd, state));
    due = mix && mix->due < due ? mix->due : due;
    if (vat_graph_instance_of(crowd, slot))
        due = fmin(due, crowd->graphs->calls->due(crowd, slot));
    vat_set_timer(&crowd->schedules.timers, &crowd->instances, slot, due);
}

void vat_note_new_cursor(vat_crowd *crowd, uint32_t slot) {
    vat_note_change(&crowd->changes, VAT_CHANGE_PLAY, slot);
    if (!crowd->schedules.exist)
        return;
    const vat_instance_state *state = vat_state_of(crowd, slot);
    vat_restart_schedule(vat_schedule_of(crowd, slot), &state->cursor, vat_clip_of(crowd, state));
    vat_update_timer(crowd, slot);
}

void vat_end_fade(vat_crowd *crowd, uint32_t slot) {
    vat_instance_state *state = vat_state_of(crowd, slot);
    if (!state->fade)
        return;
    count_fade(crowd, slot, -1);
    vat_drop_held_pose(crowd, state);
    vat_free_fade(&crowd->fades, state->fade - 1);
    state->fade = 0;
    vat_note_change(&crowd->changes, VAT_CHANGE_PLAY, slot);
    crowd->changes.bounds = true;
    vat_mix_state *mix = vat_mix_of(crowd, slot);
    if (mix && mix->fading_blend.space) {
        mix->fading_blend = (vat_blend_state){0};
        crowd->mixer->calls->settle(crowd, slot);
    }
}

// Without a skeleton, and in a flipbook, a fade that interrupts another starts from the stronger of
// that one's clips.
static void start_fade(vat_crowd *crowd, uint32_t slot, double start, uint32_t milliseconds) {
    vat_instance_state *state = vat_state_of(crowd, slot);
    bool from_current = !state->fade || vat_fade_weight(vat_fade_of(crowd, state), start) >= 0.5f;
    if (!state->fade)
        state->fade = vat_claim_fade(&crowd->fades, slot) + 1;
    else if (vat_asset_of(crowd, state)->skeleton.joint_count > 0)
        vat_hold_pose(crowd, state, start);
    if (from_current)
        vat_fade_of(crowd, state)->cursor = state->cursor;
    vat_mix_state *mix = vat_mix_of(crowd, slot);
    if (from_current && mix)
        mix->fading_blend = mix->blend;
    vat_time_fade(&crowd->fades, state->fade - 1, start, milliseconds);
}

void vat_start_clip(vat_crowd *crowd, uint32_t slot, const vat_play_desc *desc, double start) {
    vat_instance_state *state = vat_state_of(crowd, slot);
    uint32_t milliseconds = (uint32_t)lroundf(desc->fade * 1000);
    if (milliseconds == 0)
        vat_end_fade(crowd, slot);
    vat_count_as_player(crowd, slot, -1);
    if (milliseconds > 0)
        start_fade(crowd, slot, start, milliseconds);
    double duration = vat_asset_of(crowd, state)->clips[desc->clip].info.duration;
    state->cursor = vat_make_cursor(desc, duration, start);
    vat_mix_state *mix = vat_mix_of(crowd, slot);
    if (mix)
        mix->blend = (vat_blend_state){0};
    vat_count_as_player(crowd, slot, 1);
    if (crowd->schedules.exist)
        vat_schedule_of(crowd, slot)->has_queued = false;
    vat_note_new_cursor(crowd, slot);
    crowd->changes.bounds = true;
    if (mix)
        crowd->mixer->calls->settle(crowd, slot);
}

static vat_result check_play_of(vat_crowd *crowd, uint32_t slot, const vat_play_desc *desc) {
    return vat_check_play(crowd, vat_asset_of(crowd, vat_state_of(crowd, slot)), desc);
}

vat_result vat_play(vat_crowd *crowd, vat_instance instance, const vat_play_desc *desc) {
    const vat_play_desc defaults = {0};
    desc = desc ? desc : &defaults;
    uint32_t slot;
    vat_result result = vat_look_up(crowd, instance, &slot);
    result = result ? result : check_play_of(crowd, slot, desc);
    if (!result)
        vat_start_clip(crowd, slot, desc, crowd->now);
    return result;
}

static void start_queued_if_overdue(vat_crowd *crowd, uint32_t slot) {
    const vat_schedule *schedule = vat_schedule_of(crowd, slot);
    const vat_instance_state *state = vat_state_of(crowd, slot);
    if (schedule &&
        vat_queued_is_overdue(schedule, &state->cursor, vat_clip_of(crowd, state), crowd->now))
        vat_start_clip(crowd, slot, &schedule->queued, crowd->now);
}

vat_result vat_queue(vat_crowd *crowd, vat_instance instance, const vat_play_desc *desc) {
    uint32_t slot;
    vat_result result = vat_look_up(crowd, instance, &slot);
    result = result || !desc ? result : check_play_of(crowd, slot, desc);
    result = result ? result : vat_make_schedules(crowd);
    if (result)
        return result;
    const vat_instance_state *state = vat_state_of(crowd, slot);
    vat_schedule_queued(vat_schedule_of(crowd, slot), &state->cursor, vat_clip_of(crowd, state),
                        desc, crowd->now);
    vat_update_timer(crowd, slot);
    start_queued_if_overdue(crowd, slot);
    return VAT_OK;
}

// The length of a pass of the instance's cursor.
static double span_of(const vat_crowd *crowd, uint32_t slot) {
    const vat_blend_state *blend = vat_base_blend_of(crowd, slot);
    return blend ? blend->span : vat_clip_of(crowd, vat_state_of(crowd, slot))->info.duration;
}

vat_result vat_seek(vat_crowd *crowd, vat_instance instance, double time) {
    uint32_t slot;
    vat_result result = vat_look_up(crowd, instance, &slot);
    result = result ? result : check_time(crowd, time);
    if (result)
        return result;
    vat_instance_state *state = vat_state_of(crowd, slot);
    double duration = span_of(crowd, slot);
    vat_cursor sought = state->cursor;
    vat_move_cursor(&sought, duration, time, crowd->now);
    // Seeking to where it already is repeats no event. After a rewind it is still a new start, from
    // which the events that lie ahead come again.
    if (crowd->now == crowd->latest &&
        sought.from == vat_clip_time(&state->cursor, duration, crowd->now))
        return VAT_OK;
    if (sought.since == state->cursor.since && sought.from == state->cursor.from)
        sought.fresh = state->cursor.fresh;
    state->cursor = sought;
    vat_note_new_cursor(crowd, slot);
    start_queued_if_overdue(crowd, slot);
    return VAT_OK;
}

static void set_speed(vat_crowd *crowd, uint32_t slot, float speed, bool paused) {
    vat_instance_state *state = vat_state_of(crowd, slot);
    vat_cursor *cursor = &state->cursor;
    if (speed == cursor->speed && paused == cursor->paused)
        return;
    bool was_backward = cursor->backward;
    vat_set_cursor_speed(cursor, span_of(crowd, slot), speed, paused, crowd->now);
    vat_note_change(&crowd->changes, VAT_CHANGE_PLAY, slot);
    if (cursor->backward != was_backward)
        vat_note_new_cursor(crowd, slot);
    else if (crowd->schedules.exist)
        vat_update_timer(crowd, slot);
    start_queued_if_overdue(crowd, slot); // it may have turned to face the end where it stands
}

vat_result vat_set_speed(vat_crowd *crowd, vat_instance instance, float speed) {
    uint32_t slot;
    vat_result result = vat_look_up(crowd, instance, &slot);
    result = result ? result : vat_check_speed(crowd, speed);
    if (result)
        return result;
    vat_blend_state *blend = vat_base_blend_of(crowd, slot);
    if (blend)
        blend->speed = speed;
    set_speed(crowd, slot, blend ? speed * blend->pace : speed,
              vat_state_of(crowd, slot)->cursor.paused);
    return VAT_OK;
}

vat_result vat_set_paused(vat_crowd *crowd, vat_instance instance, bool paused) {
    uint32_t slot;
    vat_result result = vat_look_up(crowd, instance, &slot);
    if (!result)
        set_speed(crowd, slot, vat_state_of(crowd, slot)->cursor.speed, paused);
    return result;
}
