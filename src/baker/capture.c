// Opens a clip, and asks for its samples one by one.
#include "size_limits.h"

#define HIGHEST_RATE 120.0
#define STEPS_PER_SECOND 360.0
// Exports round key times to 0.1 ms, so a key that belongs to a frame lies within this of it.
#define NUDGE_SECONDS 1e-4

static bool copy_events(vat_recorder *recorder, const vat_clip_desc *desc, vat_baked_clip *clip) {
    clip->events = vat_recorder_allocate(recorder, &recorder->arena, (size_t)desc->event_count,
                                         sizeof *clip->events);
    for (int i = 0; clip->events && i < desc->event_count; i++) {
        const vat_event_desc *given = desc->events[i];
        if (!given || !given->name || !(given->time >= 0) ||
            !(given->time <= desc->duration + NUDGE_SECONDS) ||
            !vat_all_finite((float[]){given->number, given->volume, given->balance}, 3))
            return vat_fail_recorder(
                recorder, VAT_ERROR_ARGUMENT,
                "clip \"%s\": event %d needs a name, a time within the clip and "
                "finite values",
                desc->name, i);
        vat_event_desc event = *given;
        event.time = fmin(event.time, desc->duration);
        event.name = vat_copy_text(recorder, given->name);
        event.text = vat_copy_text(recorder, given->text);
        event.audio = vat_copy_text(recorder, given->audio);
        int at = clip->event_count++;
        for (; at > 0 && clip->events[at - 1].time > event.time; at--)
            clip->events[at] = clip->events[at - 1];
        clip->events[at] = event;
    }
    return vat_recorder_ok(recorder);
}

static bool plan_samples(vat_recorder *recorder, const vat_clip_desc *desc) {
    vat_open_clip *open = recorder->open;
    open->rate = recorder->desc.fps > 0 ? recorder->desc.fps : HIGHEST_RATE;
    if (!vat_check_clip_size(recorder, open->rate))
        return false;
    open->span_count = vat_frame_count(desc->duration, open->rate) - 1;
    int steps = (int)fmin(fmax(ceil(STEPS_PER_SECOND / open->rate), 3), STEPS_PER_SECOND);
    open->span_samples = steps + 1;
    int count = open->span_count * open->span_samples + 1;
    double *times = vat_recorder_allocate(recorder, &open->arena, (size_t)count, sizeof *times);
    if (!times)
        return false;
    open->sample = (vat_sample){.times = times, .index = -1, .count = count};
    for (int span = 0; span < open->span_count; span++) {
        double start = span / open->rate;
        double end = span + 1 < open->span_count ? (span + 1) / open->rate : desc->duration;
        double nudge = fmin(NUDGE_SECONDS, (end - start) / (4 * steps));
        *times++ = span > 0 ? start + nudge : 0;
        for (int step = 1; step < steps; step++)
            *times++ = start + (end - start) * step / steps;
        *times++ = end - nudge;
    }
    *times = desc->duration;

    size_t skins = (size_t)recorder->desc.skin_count;
    open->captures = vat_recorder_allocate(recorder, &open->arena, skins, sizeof *open->captures);
    for (size_t i = 0; i < skins && vat_recorder_ok(recorder); i++)
        open->captures[i].draw_orders =
            vat_recorder_allocate(recorder, &open->arena, (size_t)count, sizeof(vat_draw_order));
    return vat_recorder_ok(recorder);
}

static bool check_clip(vat_recorder *recorder, const vat_clip_desc *desc) {
    if (recorder->open || !desc || !desc->name || desc->event_count < 0 ||
        (desc->event_count > 0 && !desc->events))
        return vat_fail_recorder(recorder, VAT_ERROR_ARGUMENT,
                                 "vat_begin_clip() needs a name, event_count events, and the clip "
                                 "before to have ended");
    if (!(desc->duration >= 0 && desc->duration < 1e9))
        return vat_fail_recorder(recorder, VAT_ERROR_ARGUMENT,
                                 "clip \"%s\" lasts %g s, which is not from 0 to 1e9", desc->name,
                                 desc->duration);
    for (size_t i = 0; i < recorder->clips.count; i++)
        if (strcmp(recorder->clips.items[i].report.name, desc->name) == 0)
            return vat_fail_recorder(recorder, VAT_ERROR_ARGUMENT,
                                     "two clips are named \"%s\"; rename one", desc->name);
    return true;
}

vat_result vat_begin_clip(vat_recorder *recorder, const vat_clip_desc *desc) {
    if (!vat_recorder_ok(recorder) || !check_clip(recorder, desc))
        return vat_recorder_result(recorder);
    const vat_allocator *allocator = &recorder->arena.allocator;
    vat_baked_clip *clip = VAT_APPEND(allocator, &recorder->clips, 1);
    recorder->open = clip ? vat_allocate(allocator, 1, sizeof *recorder->open) : NULL;
    if (!recorder->open) {
        vat_out_of_memory(recorder);
        return recorder->error.code;
    }
    recorder->open->arena.allocator = *allocator;
    clip->report.name = vat_copy_text(recorder, desc->name);
    clip->report.duration = desc->duration;
    if (copy_events(recorder, desc, clip) && vat_copy_keyed(recorder, desc, clip))
        plan_samples(recorder, desc);
    return recorder->error.code;
}

void vat_close_clip(vat_recorder *recorder) {
    vat_open_clip *open = recorder->open;
    if (!open)
        return;
    const vat_allocator *allocator = &recorder->arena.allocator;
    for (int skin = 0; open->captures && skin < recorder->desc.skin_count; skin++) {
        vat_release(allocator, open->captures[skin].series.items);
        vat_release(allocator, open->captures[skin].drawn.items);
    }
    vat_release_arena(&open->arena);
    vat_release(allocator, open);
    recorder->open = NULL;
}

const vat_sample *vat_next_sample(vat_recorder *recorder) {
    if (vat_recorder_ok(recorder) && !recorder->open)
        vat_fail_recorder(recorder, VAT_ERROR_ARGUMENT,
                          "vat_next_sample() comes after vat_begin_clip()");
    if (!vat_recorder_ok(recorder) || recorder->open->complete)
        return NULL;
    vat_open_clip *open = recorder->open;
    vat_sample *sample = &open->sample;
    if (open->sampling && !vat_end_sample(recorder))
        return NULL;
    if (++sample->index == sample->count) {
        sample->index = 0;
        open->complete = ++sample->skin == recorder->desc.skin_count;
    }
    sample->time = sample->times[sample->index];
    open->sampling = !open->complete;
    return open->sampling ? sample : NULL;
}
