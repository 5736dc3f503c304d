// Storage for the samples of the open clip, and the steps that complete them when it ends.
#include "recorder.h"
#include "transforms.h"

#define MAX_CAPTURE_BYTES 8e9

enum {
    TRANSLATION = 9, // where it starts in an affine matrix
};

vat_series *vat_find_series(vat_recorder *recorder, vat_capture *capture, size_t channel) {
    if (channel >= capture->series.count &&
        !VAT_APPEND(&recorder->arena.allocator, &capture->series,
                    channel + 1 - capture->series.count)) {
        vat_out_of_memory(recorder);
        return NULL;
    }
    return &capture->series.items[channel];
}

static size_t sample_bytes(const vat_channel *channel) {
    return vat_sample_floats(channel) * sizeof(float);
}

// Only the samples that are stored count: the rest of a series' memory is never touched.
static bool count_samples(vat_recorder *recorder, const vat_channel *channel, int count) {
    vat_open_clip *open = recorder->open;
    open->bytes += (double)sample_bytes(channel) * count;
    if (open->bytes <= MAX_CAPTURE_BYTES && open->expected_bytes <= MAX_CAPTURE_BYTES)
        return true;
    bool has_3d_vertices = recorder->kind.is_3d && !recorder->kind.is_skinned;
    return vat_fail_recorder(recorder, VAT_ERROR_LIMIT,
                             "clip \"%s\" needs over 8 GB of memory to sample; shorten it%s",
                             vat_latest_clip(recorder)->report.name,
                             recorder->desc.skin_count > 1 ? ", or bake fewer skins"
                             : has_3d_vertices             ? ", or simplify the mesh"
                                                           : "");
}

// Gives a series room for every sample, so that they can differ.
static bool expand(vat_recorder *recorder, vat_series *series, const vat_channel *channel) {
    if (series->present)
        return true;
    vat_open_clip *open = recorder->open;
    size_t count = (size_t)open->sample.count, bytes = sample_bytes(channel);
    if (!count_samples(recorder, channel, series->constant_count))
        return false;
    float *samples = vat_recorder_allocate(recorder, &open->arena, count, bytes);
    bool *present = samples ? vat_recorder_allocate(recorder, &open->arena, count, 1) : NULL;
    if (!present)
        return false;
    for (size_t i = 0; i < (size_t)series->constant_count; i++) {
        memcpy(samples + i * vat_sample_floats(channel), series->samples, bytes);
        present[i] = true;
    }
    series->samples = samples;
    series->present = present;
    return true;
}

float *vat_add_sample(vat_recorder *recorder, vat_series *series, const vat_channel *channel,
                      int index) {
    vat_open_clip *open = recorder->open;
    if (index == 0) {
        series->samples = vat_recorder_allocate(recorder, &open->arena, 1, sample_bytes(channel));
        series->constant_count = series->samples != NULL;
    } else {
        // A 3D channel that has shown from the start will stay, so its whole cost is known now.
        if (recorder->kind.is_3d && vat_is_constant(series) && series->constant_count == index)
            open->expected_bytes += (double)sample_bytes(channel) * open->sample.count;
        if (expand(recorder, series, channel))
            series->present[index] = true;
    }
    if (!vat_recorder_ok(recorder) || !count_samples(recorder, channel, 1))
        return NULL;
    float *sample = vat_series_sample(series, channel, index);
    *vat_appearance_of(channel, sample) = (vat_appearance){.color = {1, 1, 1, 1}};
    return sample;
}

// How far the root socket has moved since the clip's start, along the axes of root motion.
// Returns whether it has moved at all.
static bool find_travel(const vat_recorder *recorder, const vat_series *socket, int index,
                        float travel[3]) {
    const float *start = socket->samples, *now = vat_series_sample(socket, socket->channel, index);
    for (int i = 0; i < 3; i++)
        travel[i] = recorder->root_axes[i] ? now[TRANSLATION + i] - start[TRANSLATION + i] : 0;
    return travel[0] != 0 || travel[1] != 0 || travel[2] != 0;
}

static bool subtract_travel(vat_recorder *recorder, vat_series *series, int index,
                            const float travel[3]) {
    const vat_channel *channel = series->channel;
    if (!vat_series_has(series, index) || channel->motion_floats == 0)
        return true;
    if (!expand(recorder, series, channel))
        return false;
    float *sample = vat_series_sample(series, channel, index);
    size_t axes = vat_is_transform(channel) || recorder->kind.is_3d ? 3 : 2;
    for (size_t i = vat_is_transform(channel) ? TRANSLATION : 0; i < channel->motion_floats; i++)
        sample[i] -= travel[i % axes];
    return true;
}

// Moves the root socket's travel out of every series, and into the root's own.
static bool extract_root_motion(vat_recorder *recorder, vat_capture *capture) {
    vat_series *root = &capture->series.items[recorder->root - 1];
    const vat_series *socket = &capture->series.items[recorder->root_socket - 1];
    for (int index = 0; index < recorder->open->sample.count; index++) {
        float matrix[VAT_MATRIX_WORDS] = {1, 0, 0, 0, 1, 0, 0, 0, 1};
        bool has_moved = find_travel(recorder, socket, index, matrix + TRANSLATION);
        for (size_t i = 0; has_moved && i < capture->series.count; i++)
            if (!subtract_travel(recorder, &capture->series.items[i], index, matrix + TRANSLATION))
                return false;
        float *sample = vat_add_sample(recorder, root, root->channel, index);
        if (!sample)
            return false;
        memcpy(sample, matrix, sizeof matrix);
    }
    return true;
}

static void derive_bones(const vat_open_clip *open, const vat_series *series) {
    for (int i = 0; i < (vat_is_constant(series) ? 1 : open->sample.count); i++) {
        float *sample = vat_series_sample(series, series->channel, i);
        *(vat_bone *)(sample + VAT_MATRIX_WORDS) = vat_affine_to_bone(sample);
    }
}

static bool finish_capture(vat_recorder *recorder, vat_capture *capture) {
    if (recorder->root && !vat_find_series(recorder, capture, (size_t)recorder->root - 1))
        return false;
    for (size_t i = 0; i < capture->series.count; i++) {
        vat_series *series = &capture->series.items[i];
        series->channel = &recorder->channels.items[i];
        bool vanishes = series->samples && series->constant_count < recorder->open->sample.count;
        if (vanishes && !expand(recorder, series, series->channel))
            return false;
    }
    if (recorder->root && !extract_root_motion(recorder, capture))
        return false;
    for (size_t i = 0; i < capture->series.count; i++)
        if (recorder->channels.items[i].stored_as_bone && capture->series.items[i].samples)
            derive_bones(recorder->open, &capture->series.items[i]);
    return true;
}

bool vat_finish_series(vat_recorder *recorder) {
    for (int skin = 0; skin < recorder->desc.skin_count; skin++)
        if (!finish_capture(recorder, &recorder->open->captures[skin]))
            return false;
    return true;
}
