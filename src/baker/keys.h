// Turns one series of samples into a track of stored keys.
#ifndef VAT_KEYS_H
#define VAT_KEYS_H

#include "motion.h"

typedef struct vat_key_request {
    vat_baked_clip *clip; // its frame count and range are set; its held frames are marked
    int stride;
    float narrow_tolerance; // the error that rounding a bone to its narrow form may add
    float narrow_error;     // the largest that it has added
} vat_key_request;

// False if no frame shows the series, or on failure.
bool vat_bake_track(vat_recorder *recorder, const vat_series *series, vat_key_request *request,
                    vat_baked_track *track);

// Whether a track needs a state per frame.
bool vat_states_vary(const vat_baked_track *track, const vat_state *states, int frame_count);

#endif
