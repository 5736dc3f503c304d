// What an instance waits for: its next event, and the start of its queued clip.
#ifndef VAT_SCHEDULE_H
#define VAT_SCHEDULE_H

#include "cursor.h"
#include "format/asset.h"

// The events of one pass through a clip are its keys, in the way that it moves, and then its end.
typedef struct vat_event_position {
    int64_t pass;
    int index; // the clip's count of keys stands for its end, and more for no event at all
} vat_event_position;

// `next` only moves on, so a rewound clock repeats no event. `queue_pass` is kept apart from it, so
// that a queued clip starts at the same time whether or not events are reported.
typedef struct vat_schedule {
    vat_play_desc queued;
    int64_t queue_pass; // whose end starts the queued clip
    vat_event_position next;
    uint8_t kinds; // of events to report
    bool has_queued;
    bool tracking; // the clip has events of those kinds, so `next` is kept up
} vat_schedule;

// A clip's keys, in the order in which a cursor meets them.
static inline const vat_event_key *vat_key_at(const vat_cursor *cursor, const vat_clip *clip,
                                              int index) {
    return &clip->events[cursor->backward ? clip->event_count - 1 - index : index];
}

// Finds both afresh, for a cursor that has just been started, moved or turned round.
void vat_restart_schedule(vat_schedule *schedule, const vat_cursor *cursor, const vat_clip *clip);

void vat_schedule_events(vat_schedule *schedule, const vat_cursor *cursor, const vat_clip *clip,
                         unsigned kinds, double now);
// `desc` may be NULL, for no queued clip.
void vat_schedule_queued(vat_schedule *schedule, const vat_cursor *cursor, const vat_clip *clip,
                         const vat_play_desc *desc, double now);

// Whether an event comes next, rather than the queued clip or nothing.
bool vat_event_is_next(const vat_schedule *schedule, const vat_cursor *cursor,
                       const vat_clip *clip);

// When the next of the two falls, on the crowd's clock; infinity for never.
double vat_schedule_due(const vat_schedule *schedule, const vat_cursor *cursor,
                        const vat_clip *clip);

// The next event's kind, or 0 for the end of a still pose that neither loops nor finishes. `key`
// gets its key, or NULL.
unsigned vat_next_event(const vat_schedule *schedule, const vat_cursor *cursor,
                        const vat_clip *clip, const vat_event_key **key);
void vat_pass_event(vat_schedule *schedule, const vat_cursor *cursor, const vat_clip *clip);

// Whether the queued clip must start at once, because the current one will never reach its end
// anew.
bool vat_queued_is_overdue(const vat_schedule *schedule, const vat_cursor *cursor,
                           const vat_clip *clip, double now);

#endif
