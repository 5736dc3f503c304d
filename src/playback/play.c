// What an instance plays: clips, fades, the queue, seeks and speeds.
#include "crowd.h"

#include <math.h>

#define MAX_SPEED 1000
#define MAX_FADE_SECONDS 60

static vat_result check_speed(vat_crowd *crowd, float speed) {
    if (fabsf(speed) <= MAX_SPEED)
        return VAT_OK;
    return vat_report(crowd->context, VAT_ERROR_ARGUMENT, "a speed is from -%d to %d, not %g",
                      MAX_SPEED, MAX_SPEED, speed);
}

static vat_result check_time(vat_crowd *crowd, double time) {
    if (fabs(time) <= VAT_MAX_SECONDS)
        return VAT_OK;
    return vat_report(crowd->context, VAT_ERROR_ARGUMENT, "%g is not a time in a clip", time);
}

vat_result vat_check_play(vat_crowd *crowd, const vat_asset *asset, const vat_play_desc *desc) {
    if (!vat_get_clip_info(asset, desc->clip))
        return vat_report(crowd->context, VAT_ERROR_NOT_FOUND, "the model has no clip %d%s",
                          desc->clip,
                          desc->clip == -1 ? ": vat_find_clip() did not know the name" : "");
    if (!(desc->fade >= 0 && desc->fade <= MAX_FADE_SECONDS))
        return vat_report(crowd->context, VAT_ERROR_ARGUMENT, "a fade lasts 0 to %d s, not %g",
                          MAX_FADE_SECONDS, desc->fade);
    if (desc->fade > 0 && !crowd->desc.fades)
        return vat_report(crowd->context, VAT_ERROR_ARGUMENT,
                          "a fade needs `fades` in the crowd's desc");
    vat_result result = check_speed(crowd, desc->speed);
    return result ? result : check_time(crowd, desc->time);
}

static void jump(vat_cursor *cursor, double duration, double time, double now) {
    cursor->since = now;
    cursor->from = time;
    cursor->from = vat_clip_time(cursor, duration, now);
    cursor->fresh = true;
}

vat_cursor vat_make_cursor(const vat_asset *asset, const vat_play_desc *desc, double start) {
    double duration = asset->clips[desc->clip].info.duration;
    vat_cursor cursor = {.speed = desc->speed == 0 ? 1 : desc->speed,
                         .clip = (uint16_t)desc->clip,
                         .once = desc->once,
                         .paused = desc->paused,
                         .backward = desc->speed < 0};
    jump(&cursor, duration, cursor.backward ? duration - desc->time : desc->time, start);
    return cursor;
}

static void refresh(vat_crowd *crowd, uint32_t index, bool moved) {
    vat_write_play(crowd, index);
    vat_reschedule(crowd, index, moved);
}

void vat_start_clip(vat_crowd *crowd, uint32_t index, const vat_play_desc *desc, double start) {
    vat_cursor *cursor = &crowd->lives[index].cursor;
    uint32_t fade_ms = (uint32_t)lroundf(desc->fade * 1000);
    vat_count_takes(crowd, index, -1);
    if (fade_ms > 0) {
        if (vat_fade_weight(crowd, index, start) >= 0.5f)
            crowd->fades[index].cursor = *cursor;
        crowd->fades[index].start = start;
    }
    vat_set_look(&crowd->records[index], VAT_LOOK_FADE_MS, fade_ms);
    *cursor = vat_make_cursor(vat_asset_of(crowd, index), desc, start);
    if (crowd->schedules)
        crowd->schedules[index].has_queued = false;
    vat_count_takes(crowd, index, 1);
    vat_update_extent(crowd, index);
    refresh(crowd, index, true);
}

void vat_end_fade(vat_crowd *crowd, uint32_t index) {
    vat_count_takes(crowd, index, -1);
    vat_set_look(&crowd->records[index], VAT_LOOK_FADE_MS, 0);
    vat_count_takes(crowd, index, 1);
    vat_update_extent(crowd, index);
    refresh(crowd, index, false);
}

vat_result vat_play(vat_crowd *crowd, vat_instance instance, const vat_play_desc *desc) {
    const vat_play_desc defaults = {0};
    desc = desc ? desc : &defaults;
    uint32_t index;
    vat_result result = vat_look_up(crowd, instance, &index);
    result = result ? result : vat_check_play(crowd, vat_asset_of(crowd, index), desc);
    if (!result)
        vat_start_clip(crowd, index, desc, crowd->now);
    return result;
}

// A clip that stands still at its end would never pass that mark.
static void start_queued_if_ended(vat_crowd *crowd, uint32_t index) {
    const vat_schedule *schedule = crowd->schedules ? &crowd->schedules[index] : NULL;
    const vat_cursor *cursor = &crowd->lives[index].cursor;
    const vat_clip *clip = vat_clip_of(crowd, index, cursor);
    if (schedule && schedule->has_queued &&
        (schedule->mark > clip->event_count ||
         (vat_cursor_rate(cursor) == 0 &&
          vat_has_finished(cursor, clip->info.duration, crowd->now))))
        vat_start_clip(crowd, index, &schedule->queued, crowd->now);
}

vat_result vat_queue(vat_crowd *crowd, vat_instance instance, const vat_play_desc *desc) {
    uint32_t index;
    vat_result result = vat_look_up(crowd, instance, &index);
    result = result || !desc ? result : vat_check_play(crowd, vat_asset_of(crowd, index), desc);
    if (result)
        return result;
    if (!vat_need_columns(crowd, VAT_COLUMNS_SCHEDULES))
        return vat_report_memory(crowd->context);
    vat_schedule *schedule = &crowd->schedules[index];
    schedule->has_queued = desc != NULL;
    if (desc)
        schedule->queued = *desc;
    vat_reschedule(crowd, index, false);
    start_queued_if_ended(crowd, index);
    return VAT_OK;
}

vat_result vat_seek(vat_crowd *crowd, vat_instance instance, double time) {
    uint32_t index;
    vat_result result = vat_look_up(crowd, instance, &index);
    result = result ? result : check_time(crowd, time);
    if (result)
        return result;
    vat_cursor *cursor = &crowd->lives[index].cursor, sought = *cursor;
    double duration = vat_clip_of(crowd, index, cursor)->info.duration;
    jump(&sought, duration, time, crowd->now);
    // Seeking to where it already is must not repeat the events there.
    if (sought.from == vat_clip_time(cursor, duration, crowd->now))
        return VAT_OK;
    *cursor = sought;
    refresh(crowd, index, true);
    start_queued_if_ended(crowd, index);
    return VAT_OK;
}

static void set_pace(vat_crowd *crowd, uint32_t index, float speed, bool paused) {
    vat_cursor *cursor = &crowd->lives[index].cursor;
    if (speed == cursor->speed && paused == cursor->paused)
        return;
    double duration = vat_clip_of(crowd, index, cursor)->info.duration;
    bool turns = speed != 0 && (speed < 0) != cursor->backward;
    cursor->fresh = cursor->fresh && cursor->since == crowd->now;
    cursor->from = cursor->once ? vat_clip_time(cursor, duration, crowd->now)
                                : vat_cursor_time(cursor, crowd->now);
    cursor->since = crowd->now;
    cursor->speed = speed;
    cursor->paused = paused;
    cursor->backward = cursor->backward != turns;
    refresh(crowd, index, turns);
    start_queued_if_ended(crowd, index); // it may have turned to face the end where it stands
}

vat_result vat_set_speed(vat_crowd *crowd, vat_instance instance, float speed) {
    uint32_t index;
    vat_result result = vat_look_up(crowd, instance, &index);
    result = result ? result : check_speed(crowd, speed);
    if (!result)
        set_pace(crowd, index, speed, crowd->lives[index].cursor.paused);
    return result;
}

vat_result vat_set_paused(vat_crowd *crowd, vat_instance instance, bool paused) {
    uint32_t index;
    vat_result result = vat_look_up(crowd, instance, &index);
    if (!result)
        set_pace(crowd, index, crowd->lives[index].cursor.speed, paused);
    return result;
}
