// The samples of the open clip. They are held from vat_begin_clip() to vat_end_clip().
#ifndef VAT_CAPTURE_H
#define VAT_CAPTURE_H

#include "base/memory.h"
#include "channel.h"

// One channel's samples in one skin.
typedef struct vat_series {
    const vat_channel *channel; // set when the clip ends, as channels may move until then
    float *samples;
    bool *present;
    struct vat_span *spans;
} vat_series;

// All the samples of one skin.
typedef struct vat_capture {
    VAT_LIST(vat_series) series; // by channel
    VAT_LIST(uint32_t) drawn;    // the parts of each sample, back to front
    size_t *drawn_start;         // by sample, and one more
    bool *reorders;              // by sample: two parts swapped since the sample before
} vat_capture;

// The open clip is cut into spans, one for each frame of the highest rate that it may get. A span
// has `span_samples` samples, from just after its start to just before its end, so that a jump on
// a frame falls between two spans. One more sample lies at the duration.
typedef struct vat_open_clip {
    vat_arena arena;
    double rate; // spans per second
    int span_count, span_samples;
    vat_sample sample; // the one being recorded
    bool sampling, complete;
    vat_capture *captures; // by skin
    double bytes;          // of the samples stored so far
    float root_start[3];
    float *scratch; // room for two samples of the largest channel
    size_t scratch_floats;
} vat_open_clip;

static inline float *vat_series_sample(const vat_series *series, const vat_channel *channel,
                                       int index) {
    return series->samples + (size_t)index * vat_sample_floats(channel);
}

// Releases the open clip, if there is one.
void vat_close_clip(vat_recorder *recorder);

#endif
