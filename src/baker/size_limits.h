// Refuses an asset that is too large, as early in the work as that is known. Each function returns
// false once the recorder has failed.
#ifndef VAT_SIZE_LIMITS_H
#define VAT_SIZE_LIMITS_H

#include "recorder.h"

// The limits that a description asks for, or without them the most that the format can hold.
vat_limits vat_recorder_limits(const vat_limits *given);

// Before a part is copied.
bool vat_check_part_size(vat_recorder *recorder, const vat_part_desc *part);

// Adds a part or mask to the asset's totals, when it first shows. Those that never do are free.
bool vat_count_shown_channel(vat_recorder *recorder, vat_channel *channel);

// Before the open clip is sampled at `rate` frames a second.
bool vat_check_clip_size(vat_recorder *recorder, double rate);

// Adds the open clip's frames and data to the totals, once its rate is chosen.
bool vat_count_baked_clip(vat_recorder *recorder);

// Before the data PNG is filled and compressed.
bool vat_check_data_size(vat_recorder *recorder, double texels);

#endif
