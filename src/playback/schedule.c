// Events, queued clips and the ends of fades. Each instance that waits for one has a timer in a
// heap, so a frame costs what happens in it, whatever the size of the crowd.
#include "crowd.h"

#include <math.h>

static bool is_earlier(const vat_crowd *crowd, uint32_t a, uint32_t b) {
    double first = crowd->schedules[a].due, second = crowd->schedules[b].due;
    return first < second || (first == second && a < b);
}

static void put(vat_crowd *crowd, uint32_t place, uint32_t index) {
    crowd->heap[place] = index;
    crowd->schedules[index].heap_place = place + 1;
}

// Moves `index` from `place`, up or down, to where it belongs.
static void settle(vat_crowd *crowd, uint32_t place, uint32_t index) {
    for (; place > 0 && is_earlier(crowd, index, crowd->heap[(place - 1) / 2]);
         place = (place - 1) / 2)
        put(crowd, place, crowd->heap[(place - 1) / 2]);
    for (uint32_t child; (child = 2 * place + 1) < crowd->heap_count; place = child) {
        child += child + 1 < crowd->heap_count &&
                 is_earlier(crowd, crowd->heap[child + 1], crowd->heap[child]);
        if (!is_earlier(crowd, crowd->heap[child], index))
            break;
        put(crowd, place, crowd->heap[child]);
    }
    put(crowd, place, index);
}

void vat_unschedule(vat_crowd *crowd, uint32_t index) {
    uint32_t place = crowd->schedules ? crowd->schedules[index].heap_place : 0;
    if (place == 0)
        return;
    crowd->schedules[index].heap_place = 0;
    uint32_t last = crowd->heap[--crowd->heap_count];
    if (last != index)
        settle(crowd, place - 1, last);
}

static bool loops(const vat_cursor *cursor, const vat_clip *clip) {
    return !cursor->once && clip->info.duration > 0;
}

static const vat_event_key *key_of_mark(const vat_cursor *cursor, const vat_clip *clip, int mark) {
    return &clip->events[cursor->backward ? clip->event_count - 1 - mark : mark];
}

// Finds the first mark that the cursor has not passed by `now`.
static void find_mark(vat_schedule *schedule, const vat_cursor *cursor, const vat_clip *clip,
                      double now) {
    double duration = clip->info.duration, time = vat_cursor_time(cursor, now);
    bool fresh = cursor->fresh && time == cursor->from;
    double pass = 0;
    if (loops(cursor, clip))
        pass = cursor->backward ? ceil(time / duration) - 1 : floor(time / duration);
    schedule->pass = (int64_t)fmax(-1e18, fmin(pass, 1e18));
    time -= pass * duration;
    for (schedule->mark = 0; schedule->mark < clip->event_count; schedule->mark++) {
        double at = key_of_mark(cursor, clip, schedule->mark)->time;
        if (at == time ? fresh : (at < time) == cursor->backward)
            return;
    }
    bool at_end = cursor->backward ? time <= 0 : time >= duration;
    schedule->mark += !loops(cursor, clip) && at_end && !fresh;
}

static double mark_due(const vat_crowd *crowd, uint32_t index) {
    const vat_schedule *schedule = &crowd->schedules[index];
    const vat_cursor *cursor = &crowd->lives[index].cursor;
    const vat_clip *clip = vat_clip_of(crowd, index, cursor);
    double duration = clip->info.duration, rate = vat_cursor_rate(cursor);
    if (!schedule->tracking || schedule->mark > clip->event_count || rate == 0)
        return INFINITY;
    double at = schedule->mark < clip->event_count ? key_of_mark(cursor, clip, schedule->mark)->time
                : cursor->backward                 ? 0
                                                   : duration;
    return cursor->since + ((double)schedule->pass * duration + at - cursor->from) / rate;
}

static double fade_due(const vat_crowd *crowd, uint32_t index) {
    uint32_t milliseconds = vat_get_look(&crowd->records[index], VAT_LOOK_FADE_MS);
    return milliseconds ? crowd->fades[index].start + milliseconds / 1000.0 : INFINITY;
}

void vat_reschedule(vat_crowd *crowd, uint32_t index, bool moved) {
    if (!crowd->schedules)
        return;
    vat_schedule *schedule = &crowd->schedules[index];
    const vat_cursor *cursor = &crowd->lives[index].cursor;
    const vat_clip *clip = vat_clip_of(crowd, index, cursor);
    unsigned possible =
        (clip->event_count > 0 ? VAT_EVENT_KEY : 0u) | (cursor->once          ? VAT_EVENT_FINISH
                                                        : loops(cursor, clip) ? VAT_EVENT_LOOP
                                                                              : 0u);
    bool tracks = schedule->has_queued || (schedule->kinds & possible);
    if (tracks && (moved || !schedule->tracking))
        find_mark(schedule, cursor, clip, moved ? cursor->since : crowd->now);
    schedule->tracking = tracks;
    schedule->due = fmin(mark_due(crowd, index), fade_due(crowd, index));
    if (isinf(schedule->due))
        vat_unschedule(crowd, index);
    else
        settle(crowd, schedule->heap_place ? schedule->heap_place - 1 : crowd->heap_count++, index);
}

static vat_result list_event(vat_crowd *crowd, uint32_t index, vat_event_kind kind,
                             const vat_event_key *key) {
    if (!(crowd->schedules[index].kinds & kind))
        return VAT_OK;
    if (crowd->events.count == (size_t)crowd->desc.max_events)
        return vat_report(crowd->context, VAT_ERROR_LIMIT,
                          "over %d events passed in one step; the rest wait for the next",
                          crowd->desc.max_events);
    vat_event_info *event = VAT_APPEND(vat_allocator_of(crowd->context), &crowd->events, 1);
    if (!event)
        return vat_report_memory(crowd->context);
    const vat_event_key none = {.event = -1, .text = "", .audio = ""};
    key = key ? key : &none;
    *event = (vat_event_info){
        .kind = kind,
        .instance = vat_handle_of(crowd, index),
        .user = crowd->lives[index].user,
        .clip = crowd->lives[index].cursor.clip,
        .time = crowd->schedules[index].due,
        .event = key->event,
        .name = key->event < 0 ? "" : vat_asset_of(crowd, index)->info.event_names[key->event],
        .text = key->text,
        .audio = key->audio,
        .integer = key->integer,
        .number = key->number,
        .volume = key->volume,
        .balance = key->balance};
    return VAT_OK;
}

// On failure the mark stays, for the next vat_set_time().
static vat_result pass_mark(vat_crowd *crowd, uint32_t index) {
    vat_schedule *schedule = &crowd->schedules[index];
    vat_cursor *cursor = &crowd->lives[index].cursor;
    const vat_clip *clip = vat_clip_of(crowd, index, cursor);
    bool is_end = schedule->mark == clip->event_count, comes_round = is_end && loops(cursor, clip);
    vat_result result = VAT_OK;
    if (!is_end)
        result = list_event(crowd, index, VAT_EVENT_KEY, key_of_mark(cursor, clip, schedule->mark));
    else if (comes_round || cursor->once)
        result = list_event(crowd, index, comes_round ? VAT_EVENT_LOOP : VAT_EVENT_FINISH, NULL);
    if (result)
        return result;
    cursor->fresh = false;
    schedule->mark = comes_round ? 0 : schedule->mark + 1;
    if (comes_round)
        schedule->pass += cursor->backward ? -1 : 1;
    if (is_end && schedule->has_queued)
        vat_start_clip(crowd, index, &schedule->queued, schedule->due);
    else
        vat_reschedule(crowd, index, false);
    return VAT_OK;
}

vat_result vat_run_schedules(vat_crowd *crowd) {
    vat_result result = VAT_OK;
    crowd->events.count = 0;
    while (!result && crowd->heap_count > 0 && crowd->schedules[crowd->heap[0]].due <= crowd->now) {
        uint32_t index = crowd->heap[0];
        if (fade_due(crowd, index) <= mark_due(crowd, index))
            vat_end_fade(crowd, index);
        else
            result = pass_mark(crowd, index);
    }
    return result;
}

const vat_event_info *vat_get_event(const vat_crowd *crowd, int index) {
    return crowd && index >= 0 && (size_t)index < crowd->events.count ? &crowd->events.items[index]
                                                                      : NULL;
}
