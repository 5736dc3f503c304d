// The clock, and the events that it passes.
#ifndef VAT_EVENTS_H
#define VAT_EVENTS_H

#include "crowd.h"

// Checks vat_event_kind flags, and makes the crowd ready to report them.
vat_result vat_prepare_events(vat_crowd *crowd, unsigned kinds);

// Takes a model's events out of the list, because their strings may not outlast its asset.
void vat_drop_events_of(vat_crowd *crowd, const vat_asset *asset);

#endif
