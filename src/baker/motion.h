// Analyses the samples of the open clip: where a channel jumps, and how closely a rate follows it.
#ifndef VAT_MOTION_H
#define VAT_MOTION_H

#include "recorder.h"

// How far a premultiplied colour may stray, from 0 to 1.
#define VAT_COLOR_TOLERANCE (6.0f / 255)

// What one series does in one span. A series has one more of these than the clip has spans: the
// last stands for the sample at the duration.
typedef struct vat_span {
    bool shows;         // in some sample
    bool has_jump;      // between two of its samples
    bool is_continuous; // with the span before: nothing jumps at its start
    float chord_error;  // how far the true path may lie from the line between two of its samples
} vat_span;

// A frame covers `stride` spans, from span `first` to just before `end`. The last frame has none.
typedef struct vat_frame {
    int first, end;
    bool shows;
    bool holds;  // its first pose, instead of mixing towards the next
    bool exempt; // from the tolerance, since a jump forces it to hold
} vat_frame;

// The largest errors in playing the clip at some rate.
typedef struct vat_fit {
    float error, color_error;
} vat_fit;

static inline bool vat_sample_shows(const vat_series *series, int index) {
    const vat_channel *channel = series->channel;
    return vat_series_has(series, index) &&
           vat_is_visible(vat_appearance_of(channel, vat_series_sample(series, channel, index)));
}

// The furthest that a point lies from where another sample of the channel has it.
float vat_distance(const vat_channel *channel, const float *a, const float *b);

// Fills the spans of every series that is not constant, and the reorders of every capture.
bool vat_find_jumps(vat_recorder *recorder, float tolerance);

// What a series does in a frame, at one frame per `stride` spans.
vat_frame vat_plan_frame(const vat_recorder *recorder, const vat_series *series, int frame,
                         int stride);

// The poses that a frame starts from and leads to, in a series that is not constant. Each is a
// sample, or is written to `room`.
const float *vat_start_pose(const vat_open_clip *open, const vat_series *series, vat_frame frame,
                            float *room);
const float *vat_end_pose(const vat_open_clip *open, const vat_series *series, vat_frame frame,
                          float *room);

// Measures the clip at one frame per `stride` spans. Above a stride of 1 it gives up, returning
// false, as soon as that proves too coarse.
bool vat_measure_fit(vat_recorder *recorder, int stride, float tolerance, vat_fit *fit);

#endif
