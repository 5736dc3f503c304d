#include "events.h"

#include "base/simd.h"
#include "play.h"

#include <math.h>

#define ALL_EVENT_KINDS (VAT_EVENT_KEY | VAT_EVENT_LOOP | VAT_EVENT_FINISH)

vat_result vat_prepare_events(vat_crowd *crowd, unsigned kinds) {
    if (kinds & ~(unsigned)ALL_EVENT_KINDS)
        return vat_report(crowd->environment, VAT_ERROR_ARGUMENT, "unknown event kinds: %u", kinds);
    return kinds ? vat_make_schedules(crowd) : VAT_OK;
}

vat_result vat_set_events(vat_crowd *crowd, vat_instance instance, unsigned kinds) {
    uint32_t slot;
    vat_result result = vat_look_up(crowd, instance, &slot);
    result = result ? result : vat_prepare_events(crowd, kinds);
    if (result || !crowd->schedules.exist)
        return result;
    const vat_instance_state *state = vat_state_of(crowd, slot);
    vat_schedule_events(vat_schedule_of(crowd, slot), &state->cursor, vat_clip_of(crowd, state),
                        kinds, crowd->now);
    if (vat_mix_of(crowd, slot))
        crowd->mixer->calls->set_events(crowd, slot, kinds);
    vat_update_timer(crowd, slot);
    return VAT_OK;
}

vat_listed_event vat_make_event(const vat_asset *asset, vat_event_info info,
                                const vat_event_key *key) {
    const vat_event_key none = {.event = -1, .text = "", .audio = ""};
    key = key ? key : &none;
    info.event = key->event;
    info.name = key->event < 0 ? "" : asset->info.event_names[key->event];
    info.text = key->text;
    info.audio = key->audio;
    info.integer = key->integer;
    info.number = key->number;
    info.volume = key->volume;
    info.balance = key->balance;
    return (vat_listed_event){info, asset};
}

static vat_result list_event(vat_crowd *crowd, vat_timer timer, vat_event_source source,
                             vat_event_kind kind, const vat_event_key *key) {
    if (crowd->schedules.events.count == (size_t)crowd->desc.max_events)
        return vat_report(crowd->environment, VAT_ERROR_LIMIT,
                          "over %d events passed in one step; the rest wait for the next",
                          crowd->desc.max_events);
    vat_listed_event *listed =
        VAT_APPEND(&crowd->environment->allocator, &crowd->schedules.events, 1);
    if (!listed)
        return vat_report_memory(crowd->environment);
    const vat_event_info info = {.kind = kind,
                                 .instance = vat_handle_of(&crowd->instances, timer.slot),
                                 .user = VAT_AT(crowd->instances.users, timer.slot),
                                 .clip = source.cursor->clip,
                                 .time = timer.due,
                                 .layer = source.layer};
    *listed = vat_make_event(vat_asset_of(crowd, vat_state_of(crowd, timer.slot)), info, key);
    return VAT_OK;
}

vat_result vat_pass_next_event(vat_crowd *crowd, vat_timer timer, vat_event_source source) {
    const vat_clip *clip =
        &vat_asset_of(crowd, vat_state_of(crowd, timer.slot))->clips[source.cursor->clip];
    const vat_event_key *key;
    unsigned kind =
        vat_next_event(source.schedule, source.cursor, clip, &key) & source.schedule->kinds;
    vat_result result = kind ? list_event(crowd, timer, source, (vat_event_kind)kind, key) : VAT_OK;
    if (result)
        return result;
    source.cursor->fresh = false;
    vat_pass_event(source.schedule, source.cursor, clip);
    return VAT_OK;
}

// On failure the timer stays, for the next vat_set_time().
static vat_result run_timer(vat_crowd *crowd, vat_timer timer) {
    vat_instance_state *state = vat_state_of(crowd, timer.slot);
    vat_schedule *schedule = &VAT_AT(crowd->schedules.by_slot, timer.slot);
    const vat_clip *clip = vat_clip_of(crowd, state);
    const vat_mix_state *mix = vat_mix_of(crowd, timer.slot);
    // At one instant the base comes first, then the layers, and then the graph.
    if ((mix || crowd->graphs) && timer.due < vat_schedule_due(schedule, &state->cursor, clip))
        return !crowd->graphs || (mix && mix->due <= timer.due)
                   ? crowd->mixer->calls->run_timer(crowd, timer)
                   : crowd->graphs->calls->run_timer(crowd, timer);
    if (!vat_event_is_next(schedule, &state->cursor, clip)) {
        vat_start_clip(crowd, timer.slot, &schedule->queued, timer.due);
        return VAT_OK;
    }
    vat_result result =
        vat_pass_next_event(crowd, timer, (vat_event_source){&state->cursor, schedule});
    vat_update_timer(crowd, timer.slot);
    return result;
}

static void end_fades(void *argument, const uint32_t *slots, uint32_t count) {
    vat_crowd *crowd = argument;
    for (uint32_t i = 0; i < count; i++)
        VAT_PREFETCH(vat_state_of(crowd, slots[i]));
    for (uint32_t i = 0; i < count; i++)
        vat_end_fade(crowd, slots[i]);
}

// A queued clip starts where the current one next ends, which a rewind brings nearer.
static void aim_queued_clips(vat_crowd *crowd) {
    for (uint32_t slot = 0; slot < crowd->instances.slot_count; slot++) {
        vat_schedule *schedule = vat_schedule_of(crowd, slot);
        if (!schedule->has_queued || !vat_slot_is_live(&crowd->instances, slot))
            continue;
        const vat_instance_state *state = vat_state_of(crowd, slot);
        vat_schedule_queued(schedule, &state->cursor, vat_clip_of(crowd, state), &schedule->queued,
                            crowd->now);
        vat_update_timer(crowd, slot);
    }
}

vat_result vat_set_time(vat_crowd *crowd, double seconds) {
    if (!crowd)
        return VAT_ERROR_ARGUMENT;
    if (!(fabs(seconds) <= VAT_MAX_SECONDS))
        return vat_report(crowd->environment, VAT_ERROR_ARGUMENT,
                          "the time must be a number of seconds within 1e12, not %g", seconds);
    bool rewinds = seconds < crowd->now;
    crowd->now = seconds;
    crowd->latest = fmax(crowd->latest, seconds);
    crowd->schedules.events.count = 0;
    if (crowd->graphs)
        crowd->graphs->timers_run = 0;
    if (rewinds && crowd->schedules.timers.count > 0)
        aim_queued_clips(crowd);
    vat_result result = VAT_OK;
    const vat_timer *timer;
    while (!result && (timer = vat_due_timer(&crowd->schedules.timers, seconds)))
        result = run_timer(crowd, *timer);
    vat_find_fades_over(&crowd->fades, seconds, end_fades, crowd);
    return result;
}

const vat_event_info *vat_get_event(const vat_crowd *crowd, int index) {
    return crowd && index >= 0 && (size_t)index < crowd->schedules.events.count
               ? &crowd->schedules.events.items[index].info
               : NULL;
}

void vat_drop_events_of(vat_crowd *crowd, const vat_asset *asset) {
    vat_listed_event *events = crowd->schedules.events.items;
    size_t kept = 0;
    for (size_t i = 0; i < crowd->schedules.events.count; i++)
        if (events[i].asset != asset)
            events[kept++] = events[i];
    crowd->schedules.events.count = kept;
}
