// A clip in play: where it was at some time, and how fast it moves.
#ifndef VAT_CURSOR_H
#define VAT_CURSOR_H

#include <vat/vat.h>

// Within this, a double still has the millisecond.
#define VAT_MAX_SECONDS 1e12

// A cursor's time runs on through loops and past the clip's ends.
typedef struct vat_cursor {
    double since; // on the crowd's clock
    double from;  // the cursor's time then
    float speed;
    uint16_t clip;
    bool once : 1, paused : 1;
    bool backward : 1; // the way that it last moved
    bool fresh : 1;    // the events at exactly `from` are still to come
} vat_cursor;

vat_cursor vat_make_cursor(const vat_play_desc *desc, double duration, double start);

// Puts the cursor at a time of its clip, wrapped or clamped.
void vat_move_cursor(vat_cursor *cursor, double duration, double time, double now);

// Gives the cursor another clip, and keeps its share of the way through. `before` and `after` are
// the two durations.
void vat_move_to_clip(vat_cursor *cursor, double before, int clip, double after, double now);

// Changes the speed without moving the cursor.
void vat_set_cursor_speed(vat_cursor *cursor, double duration, float speed, bool paused,
                          double now);

static inline double vat_cursor_rate(const vat_cursor *cursor) {
    return cursor->paused ? 0 : cursor->speed;
}

static inline double vat_cursor_time(const vat_cursor *cursor, double now) {
    return cursor->from + (now - cursor->since) * vat_cursor_rate(cursor);
}

static inline bool vat_cursor_loops(const vat_cursor *cursor, double duration) {
    return !cursor->once && duration > 0;
}

// The clip's time at which a pass ends, in the way that the cursor moves.
static inline double vat_cursor_end(const vat_cursor *cursor, double duration) {
    return cursor->backward ? 0 : duration;
}

// When the cursor reaches a time, on the crowd's clock; infinity if it stands still. Events and
// queries all decide by this one rounding, so that they never disagree.
double vat_cursor_arrival(const vat_cursor *cursor, double time);
bool vat_cursor_has_reached(const vat_cursor *cursor, double time, double now);

// The number of the loop that the cursor is in. A seam belongs to the pass that lies ahead.
double vat_cursor_pass(const vat_cursor *cursor, double duration, double now);

// The time within the clip: wrapped, or clamped.
double vat_clip_time(const vat_cursor *cursor, double duration, double now);

bool vat_has_finished(const vat_cursor *cursor, double duration, double now);

#endif
