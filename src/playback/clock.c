// Time is exact on the CPU, in doubles. The shader has floats, which count from a recent epoch:
// every so often a new one begins, and the records move to it over the next frames.
#include "crowd.h"

#include <math.h>

// Under twice this, a float still tells times apart by 0.06 ms.
#define EPOCH_SECONDS 512.0
// Slower than this, a clip is written as standing still: it moves under 1 ms in an epoch.
#define LEAST_RATE 1e-6

double vat_clip_time(const vat_cursor *cursor, double duration, double now) {
    double time = vat_cursor_time(cursor, now);
    if (!cursor->once && duration > 0)
        time -= floor(time / duration) * duration;
    return fmax(0, fmin(time, duration));
}

bool vat_has_finished(const vat_cursor *cursor, double duration, double now) {
    double time = vat_cursor_time(cursor, now);
    return cursor->once && (cursor->backward ? time <= 0 : time >= duration);
}

float vat_fade_weight(const vat_crowd *crowd, uint32_t index, double now) {
    uint32_t milliseconds = vat_get_look(&crowd->records[index], VAT_LOOK_FADE_MS);
    if (milliseconds == 0)
        return 1;
    return (float)fmax(0, fmin((now - crowd->fades[index].start) * 1000 / milliseconds, 1));
}

static vat_play_record encode_play(const vat_crowd *crowd, uint32_t index,
                                   const vat_cursor *cursor) {
    const vat_clip *clip = vat_clip_of(crowd, index, cursor);
    double duration = clip->info.duration, fps = clip->info.fps, rate = vat_cursor_rate(cursor);
    double time = vat_clip_time(cursor, duration, crowd->now), sign = cursor->once ? -1 : 1;
    float frame_start =
        (float)(crowd->members.items[crowd->lives[index].member].frame_base + clip->frame_start);
    if (fabs(rate) < LEAST_RATE || duration == 0)
        return (vat_play_record){(float)(time * fps), frame_start, 0,
                                 (float)(sign * duration * fps)};
    if (cursor->once)
        time = vat_cursor_time(cursor, crowd->now);
    return (vat_play_record){(float)(crowd->now - crowd->epochs[crowd->epoch] - time / rate),
                             frame_start, (float)(fps * rate),
                             (float)(sign * duration / fabs(rate))};
}

void vat_write_play(vat_crowd *crowd, uint32_t index) {
    vat_record *record = &crowd->records[index];
    vat_set_look(record, VAT_LOOK_EPOCH, crowd->epoch);
    record->play = encode_play(crowd, index, &crowd->lives[index].cursor);
    if (vat_is_fading(crowd, index)) {
        crowd->fade_records[index] = encode_play(crowd, index, &crowd->fades[index].cursor);
        record->fade_start = (float)(crowd->fades[index].start - crowd->epochs[crowd->epoch]);
    }
    vat_touch(crowd, index);
}

static void rebase(vat_crowd *crowd) {
    bool at_once = false;
    if (fabs(crowd->now - crowd->epochs[crowd->epoch]) > EPOCH_SECONDS) {
        at_once = crowd->unrebased > 0; // their epoch is about to be reused
        crowd->epoch ^= 1;
        crowd->epochs[crowd->epoch] = crowd->now;
        crowd->unrebased = crowd->count;
    }
    at_once |= fabs(crowd->now - crowd->epochs[crowd->epoch ^ 1]) > 2 * EPOCH_SECONDS;
    uint32_t budget = at_once ? crowd->unrebased : crowd->count / 256 + 64;
    for (; budget > 0 && crowd->unrebased > 0; budget--)
        if (crowd->lives[--crowd->unrebased].slot != VAT_NO_INDEX)
            vat_write_play(crowd, crowd->unrebased);
}

vat_result vat_set_time(vat_crowd *crowd, double seconds) {
    if (!crowd)
        return VAT_ERROR_ARGUMENT;
    if (!(fabs(seconds) <= VAT_MAX_SECONDS))
        return vat_report(crowd->context, VAT_ERROR_ARGUMENT,
                          "the time must be a number of seconds within 1e12, not %g", seconds);
    crowd->now = seconds;
    rebase(crowd);
    return vat_run_schedules(crowd);
}
