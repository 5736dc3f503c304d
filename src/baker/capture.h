// The samples of the open clip. They are held from vat_begin_clip() to vat_end_clip().
#ifndef VAT_CAPTURE_H
#define VAT_CAPTURE_H

#include "base/memory.h"
#include "channel.h"
#include "skeleton.h"

// One channel's samples in one skin. A series is constant for as long as every sample has it with
// the same values. It then stores one sample, and all later steps deal with that one alone, so
// that what a clip does not move costs next to nothing.
typedef struct vat_series {
    const vat_channel *channel; // set when the clip ends, as channels may move until then
    float *samples;             // NULL if the channel has not been recorded
    bool *present;              // by sample; NULL while it is constant
    int constant_count;         // how many samples the constant one stands for
    struct vat_span *spans;     // set by vat_find_jumps(), unless it is constant
    bool is_skinned;            // the skeleton poses it well enough, so its vertices are not stored
} vat_series;

// The parts of one sample, back to front, as a range of the capture's `drawn`.
typedef struct vat_draw_order {
    size_t start, count;
} vat_draw_order;

// All the samples of one skin.
typedef struct vat_capture {
    VAT_LIST(vat_series) series; // by channel
    VAT_LIST(uint32_t) drawn;    // channels
    vat_draw_order *draw_orders; // by sample; one that repeats the order before shares its range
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
    vat_joint_capture joints;
    int transform_count;   // bones and sockets in the sample being recorded
    bool has_masks;        // some part has been clipped
    double bytes;          // of the samples stored so far
    double expected_bytes; // that the 3D series known to move will take
    float *scratch;        // room for two samples of the largest channel
    size_t scratch_floats;
} vat_open_clip;

static inline bool vat_is_constant(const vat_series *series) {
    return series->samples && !series->present;
}

static inline bool vat_series_has(const vat_series *series, int index) {
    return series->present ? series->present[index] : index < series->constant_count;
}

static inline float *vat_series_sample(const vat_series *series, const vat_channel *channel,
                                       int index) {
    return series->samples + (series->present ? (size_t)index * vat_sample_floats(channel) : 0);
}

// series.c. Each returns NULL or false once the recorder has failed.

// A channel's series in a capture, which is added if need be. It lasts until the next is added.
vat_series *vat_find_series(vat_recorder *recorder, vat_capture *capture, size_t channel);

// Room for a sample that does not repeat the constant one. Its appearance is plain white.
float *vat_add_sample(vat_recorder *recorder, vat_series *series, const vat_channel *channel,
                      int index);

// Once all is recorded: gives each series its channel, takes the root's travel out, and derives
// the bones from their matrices. A series that is still constant is then so for the whole clip.
bool vat_finish_series(vat_recorder *recorder);

// record.c: checks that the current sample is whole, and stores its draw order.
bool vat_end_sample(vat_recorder *recorder);

// capture.c: releases the open clip, if there is one.
void vat_close_clip(vat_recorder *recorder);

#endif
