// What a recorder holds: the things that can be drawn, the clip being sampled, the clips kept.
#ifndef VAT_RECORDER_H
#define VAT_RECORDER_H

#include "base/error.h"
#include "base/geometry.h"
#include "base/memory.h"
#include "format/format.h"

#include <vat/vat_bake.h>

typedef struct vat_page {
    const char *name;
    uint8_t *pixels;
    int width, height;
    bool straight, nearest;
    vat_wrap wrap[2];
} vat_page;

// In the order that an asset lists them.
typedef enum vat_channel_kind {
    VAT_CHANNEL_MASK,
    VAT_CHANNEL_PART,
    VAT_CHANNEL_BONE,
    VAT_CHANNEL_SOCKET,
    VAT_CHANNEL_ROOT,
} vat_channel_kind;

// Anything that has a value in each sample.
typedef struct vat_channel {
    vat_channel_kind kind;
    vat_part_desc part; // a copy; a mask has only its name and vertex count, the rest a name
    bool inverse;
    bool is_bone;  // stored and mixed as a bone
    vat_box reach; // the points that a bone or socket moves, at which its error is measured
    bool shown;    // by any clip

    // A sample is `width` floats that move (positions, or an affine), then what follows from them
    // (normals, or a vat_bone) up to `look`, then a vat_look.
    size_t width, look;
} vat_channel;

typedef struct vat_look {
    float color[4], dark[3];
    float mask; // its channel + 1, or 0
} vat_look;

static inline size_t vat_sample_floats(const vat_channel *channel) {
    return channel->look + sizeof(vat_look) / sizeof(float);
}

// One channel's samples in one skin of the open clip.
typedef struct vat_series {
    const vat_channel *channel; // set when the clip ends, as channels may move until then
    float *samples;
    bool *present;
    struct vat_span *spans;
} vat_series;

typedef struct vat_capture {
    VAT_LIST(vat_series) series; // by channel
    VAT_LIST(uint32_t) drawn;    // the parts of each sample, back to front
    size_t *drawn_start;         // by sample, and one more
    bool *reorders;              // by sample: parts changed places since the one before
} vat_capture;

// The open clip is cut into spans, one per frame of the highest rate. A span has `span_samples`
// samples, from just after its start to just before its end. One more lies at the duration.
typedef struct vat_open_clip {
    vat_arena arena;
    double rate;
    int span_count, span_samples;
    vat_sample sample;
    bool sampling, complete;
    vat_capture *captures; // by skin
    double bytes;
    float root_start[3];
    float *scratch; // room for two samples of the widest channel
    size_t scratch_floats;
} vat_open_clip;

typedef struct vat_baked_track {
    uint32_t channel, flags;
    vat_state *states; // by frame; `place` is 0 or 1, and `mask` a channel + 1
    uint32_t *values, *colors;
    size_t value_words; // of one key
    size_t value_count, color_count;
} vat_baked_track;

typedef struct vat_baked_take {
    vat_baked_track *tracks;
    size_t track_count;
    uint32_t *orders; // by frame: an index into the recorder's orders
} vat_baked_take;

typedef struct vat_baked_clip {
    vat_clip_report report;
    vat_box bounds, range;
    vat_event_desc *events;
    int event_count;
    bool *held; // by frame
    vat_baked_take *takes;
} vat_baked_clip;

// Distinct runs of words, each stored once.
typedef struct vat_run {
    size_t start, count;
    uint32_t hash;
} vat_run;

typedef struct vat_run_set {
    VAT_LIST(uint32_t) words;
    VAT_LIST(vat_run) runs;
    uint32_t *slots; // run + 1
    size_t slot_count;
} vat_run_set;

// The index of the run, which starts at a multiple of `alignment`; -1 when out of memory.
int64_t vat_add_run(vat_run_set *set, const vat_allocator *allocator, const uint32_t *words,
                    size_t count, size_t alignment);
void vat_release_runs(vat_run_set *set, const vat_allocator *allocator);

struct vat_recorder {
    vat_recorder_desc desc;
    vat_arena arena;
    vat_error error;
    VAT_LIST(vat_page) pages;
    VAT_LIST(vat_channel) channels; // the bones come first
    int white_page;
    int root_socket, root; // channel + 1, or 0
    bool root_axes[3];
    VAT_LIST(vat_baked_clip) clips; // the open one too
    vat_open_clip *open;
    vat_run_set orders; // lists of parts, back to front
    size_t data_bytes;
};

static inline bool vat_recording(const vat_recorder *recorder) {
    return recorder && recorder->error.code == VAT_OK;
}

// These keep the first failure, and return false.
bool vat_abort(vat_recorder *recorder, vat_result code, const char *format, ...) VAT_PRINTF(3, 4);
bool vat_out_of_memory(vat_recorder *recorder);

// vat_arena_allocate() that records its failure.
void *vat_get_memory(vat_recorder *recorder, vat_arena *arena, size_t count, size_t size);
const char *vat_keep_text(vat_recorder *recorder, const char *text);

static inline vat_result vat_recorder_result(const vat_recorder *recorder) {
    return recorder ? recorder->error.code : VAT_ERROR_ARGUMENT;
}

vat_channel *vat_add_channel(vat_recorder *recorder, vat_channel_kind kind, const char *name);
void vat_close_clip(vat_recorder *recorder);

static inline float *vat_series_sample(const vat_series *series, const vat_channel *channel,
                                       int index) {
    return series->samples + (size_t)index * vat_sample_floats(channel);
}

static inline vat_look *vat_look_of(const vat_channel *channel, const float *sample) {
    return (vat_look *)(sample + channel->look);
}

#endif
