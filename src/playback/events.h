// The clock, and the events that it passes.
#ifndef VAT_EVENTS_H
#define VAT_EVENTS_H

#include "crowd.h"

// Checks vat_event_kind flags, and makes the crowd ready to report them.
vat_result vat_prepare_events(vat_crowd *crowd, unsigned kinds);

// Adds what a key says to the rest of an event. `key` may be NULL.
vat_listed_event vat_make_event(const vat_asset *asset, vat_event_info info,
                                const vat_event_key *key);

// One of an instance's layers, of which the base is 0.
typedef struct vat_event_source {
    vat_cursor *cursor;
    vat_schedule *schedule;
    int layer;
} vat_event_source;

// Lists the schedule's next event, if that is wanted, and moves on. A failure moves nothing.
vat_result vat_pass_next_event(vat_crowd *crowd, vat_timer timer, vat_event_source source);

// Takes a model's events out of the list, because their strings may not outlast its asset.
void vat_drop_events_of(vat_crowd *crowd, const vat_asset *asset);

#endif
