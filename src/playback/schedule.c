#include "schedule.h"

#include <math.h>

// An event's time on the cursor, which runs on through loops.
static double time_of(const vat_cursor *cursor, const vat_clip *clip, vat_event_position event) {
    double duration = clip->info.duration, pass = (double)event.pass;
    double time = event.index < clip->event_count ? vat_key_at(cursor, clip, event.index)->time
                                                  : vat_cursor_end(cursor, duration);
    // A seam has one value, whether it is taken as one pass's end or as the next one's start.
    return time == duration ? (pass + 1) * duration : pass * duration + time;
}

static int64_t pass_at(const vat_cursor *cursor, const vat_clip *clip, double now) {
    return (int64_t)fmax(-1e18, fmin(vat_cursor_pass(cursor, clip->info.duration, now), 1e18));
}

static bool has_passed(const vat_cursor *cursor, double time, double now) {
    bool has_not_moved = now == cursor->since || vat_cursor_rate(cursor) == 0;
    if (!has_not_moved)
        return vat_cursor_has_reached(cursor, time, now);
    return time == cursor->from ? !cursor->fresh : (time < cursor->from) != cursor->backward;
}

static vat_event_position find_next_event(const vat_cursor *cursor, const vat_clip *clip,
                                          double now) {
    vat_event_position event = {pass_at(cursor, clip, now), 0};
    int last = clip->event_count - vat_cursor_loops(cursor, clip->info.duration);
    while (event.index <= last && has_passed(cursor, time_of(cursor, clip, event), now))
        event.index++;
    return event;
}

static unsigned kind_of_end(const vat_cursor *cursor, const vat_clip *clip) {
    return cursor->once ? VAT_EVENT_FINISH : clip->info.duration > 0 ? VAT_EVENT_LOOP : 0;
}

void vat_schedule_events(vat_schedule *schedule, const vat_cursor *cursor, const vat_clip *clip,
                         unsigned kinds, double now) {
    bool tracks = kinds & (kind_of_end(cursor, clip) | (clip->event_count ? VAT_EVENT_KEY : 0));
    if (tracks && !schedule->tracking)
        schedule->next = find_next_event(cursor, clip, now);
    schedule->kinds = (uint8_t)kinds;
    schedule->tracking = tracks;
}

void vat_schedule_queued(vat_schedule *schedule, const vat_cursor *cursor, const vat_clip *clip,
                         const vat_play_desc *desc, double now) {
    schedule->has_queued = desc != NULL;
    if (!desc)
        return;
    schedule->queued = *desc;
    schedule->queue_pass = pass_at(cursor, clip, now);
}

void vat_restart_schedule(vat_schedule *schedule, const vat_cursor *cursor, const vat_clip *clip) {
    schedule->tracking = false;
    vat_schedule_events(schedule, cursor, clip, schedule->kinds, cursor->since);
    if (schedule->has_queued)
        schedule->queue_pass = pass_at(cursor, clip, cursor->since);
}

bool vat_event_is_next(const vat_schedule *schedule, const vat_cursor *cursor,
                       const vat_clip *clip) {
    if (!schedule->tracking || schedule->next.index > clip->event_count)
        return false;
    return !schedule->has_queued ||
           (cursor->backward ? schedule->next.pass >= schedule->queue_pass
                             : schedule->next.pass <= schedule->queue_pass);
}

double vat_schedule_due(const vat_schedule *schedule, const vat_cursor *cursor,
                        const vat_clip *clip) {
    if (vat_event_is_next(schedule, cursor, clip))
        return vat_cursor_arrival(cursor, time_of(cursor, clip, schedule->next));
    if (!schedule->has_queued)
        return INFINITY;
    vat_event_position end = {schedule->queue_pass, clip->event_count};
    return vat_cursor_arrival(cursor, time_of(cursor, clip, end));
}

unsigned vat_next_event(const vat_schedule *schedule, const vat_cursor *cursor,
                        const vat_clip *clip, const vat_event_key **key) {
    bool is_key = schedule->next.index < clip->event_count;
    *key = is_key ? vat_key_at(cursor, clip, schedule->next.index) : NULL;
    return is_key ? VAT_EVENT_KEY : kind_of_end(cursor, clip);
}

void vat_pass_event(vat_schedule *schedule, const vat_cursor *cursor, const vat_clip *clip) {
    vat_event_position *next = &schedule->next;
    if (next->index++ == clip->event_count && vat_cursor_loops(cursor, clip->info.duration))
        *next = (vat_event_position){next->pass + (cursor->backward ? -1 : 1), 0};
}

bool vat_queued_is_overdue(const vat_schedule *schedule, const vat_cursor *cursor,
                           const vat_clip *clip, double now) {
    double duration = clip->info.duration;
    if (!schedule->has_queued || vat_cursor_loops(cursor, duration) ||
        !vat_cursor_has_reached(cursor, vat_cursor_end(cursor, duration), now))
        return false;
    vat_event_position next =
        schedule->tracking ? schedule->next : find_next_event(cursor, clip, now);
    return next.index > clip->event_count || (cursor->once && vat_cursor_rate(cursor) == 0);
}
