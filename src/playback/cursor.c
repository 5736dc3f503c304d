#include "cursor.h"

#include <float.h>
#include <math.h>

static double clamp(double value, double least, double most) {
    return value < least ? least : value < most ? value : most;
}

double vat_cursor_arrival(const vat_cursor *cursor, double time) {
    double rate = vat_cursor_rate(cursor);
    if (rate == 0)
        return INFINITY;
    double arrival = cursor->since + (time - cursor->from) / rate;
    // A time that lies ahead is reached later than the start, however little ahead it is.
    bool lies_ahead = rate < 0 ? time < cursor->from : time > cursor->from;
    return lies_ahead && arrival == cursor->since ? nextafter(arrival, INFINITY) : arrival;
}

bool vat_cursor_has_reached(const vat_cursor *cursor, double time, double now) {
    if (vat_cursor_rate(cursor) == 0)
        return cursor->backward ? cursor->from <= time : cursor->from >= time;
    return vat_cursor_arrival(cursor, time) <= now;
}

double vat_cursor_pass(const vat_cursor *cursor, double duration, double now) {
    if (!vat_cursor_loops(cursor, duration))
        return 0;
    double nearest_seam = floor(vat_cursor_time(cursor, now) / duration + 0.5);
    bool reached = vat_cursor_has_reached(cursor, nearest_seam * duration, now);
    return reached != cursor->backward ? nearest_seam : nearest_seam - 1;
}

bool vat_has_finished(const vat_cursor *cursor, double duration, double now) {
    return cursor->once && vat_cursor_has_reached(cursor, vat_cursor_end(cursor, duration), now);
}

double vat_clip_time(const vat_cursor *cursor, double duration, double now) {
    if (vat_has_finished(cursor, duration, now))
        return vat_cursor_end(cursor, duration);
    double pass_start = vat_cursor_pass(cursor, duration, now) * duration;
    double time = clamp(vat_cursor_time(cursor, now) - pass_start, 0, duration);
    if (!vat_cursor_loops(cursor, duration) || !cursor->backward)
        return time;
    // A loop reads 0 on its seam, whichever way it moves, and not before it gets there.
    return time == duration ? 0 : time > 0 ? time : DBL_MIN;
}

void vat_move_cursor(vat_cursor *cursor, double duration, double time, double now) {
    cursor->since = now;
    cursor->from = time;
    if (time != 0)
        cursor->from = vat_clip_time(cursor, duration, now);
    cursor->fresh = true;
}

vat_cursor vat_make_cursor(const vat_play_desc *desc, double duration, double start) {
    vat_cursor cursor = {.speed = desc->speed == 0 ? 1 : desc->speed,
                         .clip = (uint16_t)desc->clip,
                         .once = desc->once,
                         .paused = desc->paused,
                         .backward = desc->speed < 0};
    vat_move_cursor(&cursor, duration, cursor.backward ? duration - desc->time : desc->time, start);
    return cursor;
}

void vat_set_cursor_speed(vat_cursor *cursor, double duration, float speed, bool paused,
                          double now) {
    double pass = vat_cursor_pass(cursor, duration, now);
    double low = pass * duration, high = (pass + 1) * duration;
    double start = cursor->backward ? high : low, end = cursor->backward ? low : high;
    double time = clamp(vat_cursor_time(cursor, now), low, high);
    // Rounding must not carry it to the end of its pass, nor back from there.
    cursor->from = vat_cursor_has_reached(cursor, end, now) ? end
                   : time == end                            ? nextafter(end, start)
                                                            : time;
    cursor->fresh = cursor->fresh && cursor->since == now;
    cursor->since = now;
    cursor->speed = speed;
    cursor->paused = paused;
    cursor->backward = speed == 0 ? cursor->backward : speed < 0;
}

void vat_move_to_clip(vat_cursor *cursor, double before, int clip, double after, double now) {
    double time = vat_clip_time(cursor, before, now);
    cursor->fresh = cursor->fresh && vat_cursor_time(cursor, now) == cursor->from;
    cursor->clip = (uint16_t)clip;
    cursor->from = after == before || before == 0 ? time : time / before * after;
    cursor->since = now;
}
