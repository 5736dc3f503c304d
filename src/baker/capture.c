// Asks for a clip's samples, and stores them.
#include "recorder.h"
#include "transforms.h"

#define HIGHEST_RATE 120.0
#define STEPS_PER_SECOND 360.0
// Exports round key times to 0.1 ms, so a key that belongs to a frame lies within this of it.
#define NUDGE_SECONDS 1e-4
#define MAX_CAPTURE_BYTES 8e9
#define MAX_COORDINATE 1e9f

static bool copy_events(vat_recorder *recorder, const vat_clip_desc *desc, vat_baked_clip *clip) {
    clip->events = vat_recorder_allocate(recorder, &recorder->arena, (size_t)desc->event_count,
                                         sizeof *clip->events);
    for (int i = 0; clip->events && i < desc->event_count; i++) {
        const vat_event_desc *given = desc->events[i];
        if (!given || !given->name || !(given->time >= 0) ||
            !(given->time <= desc->duration + NUDGE_SECONDS) ||
            !vat_all_finite((float[]){given->number, given->volume, given->balance}, 3))
            return vat_fail_recorder(
                recorder, VAT_ERROR_ARGUMENT,
                "clip \"%s\": event %d needs a name, a time within the clip and "
                "finite values",
                desc->name, i);
        vat_event_desc event = *given;
        event.time = fmin(event.time, desc->duration);
        event.name = vat_copy_text(recorder, given->name);
        event.text = vat_copy_text(recorder, given->text);
        event.audio = vat_copy_text(recorder, given->audio);
        int at = clip->event_count++;
        for (; at > 0 && clip->events[at - 1].time > event.time; at--)
            clip->events[at] = clip->events[at - 1];
        clip->events[at] = event;
    }
    return vat_recorder_ok(recorder);
}

static bool plan_samples(vat_recorder *recorder, const vat_clip_desc *desc) {
    vat_open_clip *open = recorder->open;
    open->rate = recorder->desc.fps > 0 ? recorder->desc.fps : HIGHEST_RATE;
    open->span_count = vat_frame_count(desc->duration, open->rate) - 1;
    if (open->span_count >= VAT_MAX_KEYS)
        return vat_fail_recorder(
            recorder, VAT_ERROR_LIMIT,
            "clip \"%s\" lasts %g s, which at %g fps is over %d frames; fix a lower rate",
            desc->name, desc->duration, open->rate, VAT_MAX_KEYS);
    int steps = (int)fmin(fmax(ceil(STEPS_PER_SECOND / open->rate), 3), STEPS_PER_SECOND);
    open->span_samples = steps + 1;
    int count = open->span_count * open->span_samples + 1;
    double *times = vat_recorder_allocate(recorder, &open->arena, (size_t)count, sizeof *times);
    if (!times)
        return false;
    open->sample = (vat_sample){.times = times, .index = -1, .count = count};
    for (int span = 0; span < open->span_count; span++) {
        double start = span / open->rate;
        double end = span + 1 < open->span_count ? (span + 1) / open->rate : desc->duration;
        double nudge = fmin(NUDGE_SECONDS, (end - start) / (4 * steps));
        *times++ = span > 0 ? start + nudge : 0;
        for (int step = 1; step < steps; step++)
            *times++ = start + (end - start) * step / steps;
        *times++ = end - nudge;
    }
    *times = desc->duration;

    size_t skins = (size_t)recorder->desc.skin_count;
    open->captures = vat_recorder_allocate(recorder, &open->arena, skins, sizeof *open->captures);
    for (size_t i = 0; i < skins && vat_recorder_ok(recorder); i++)
        open->captures[i].drawn_start =
            vat_recorder_allocate(recorder, &open->arena, (size_t)count + 1, sizeof(size_t));
    return vat_recorder_ok(recorder);
}

vat_result vat_begin_clip(vat_recorder *recorder, const vat_clip_desc *desc) {
    if (!vat_recorder_ok(recorder))
        return vat_recorder_result(recorder);
    if (recorder->open || !desc || !desc->name || !(desc->duration >= 0 && desc->duration < 1e9) ||
        desc->event_count < 0 || (desc->event_count > 0 && !desc->events)) {
        vat_fail_recorder(
            recorder, VAT_ERROR_ARGUMENT,
            "a clip needs a name, a duration of 0 or more, and the clip before to have ended");
        return recorder->error.code;
    }
    for (size_t i = 0; i < recorder->clips.count; i++)
        if (strcmp(recorder->clips.items[i].report.name, desc->name) == 0)
            vat_fail_recorder(recorder, VAT_ERROR_ARGUMENT, "two clips are named \"%s\"",
                              desc->name);
    const vat_allocator *allocator = &recorder->arena.allocator;
    vat_baked_clip *clip = VAT_APPEND(allocator, &recorder->clips, 1);
    recorder->open = clip ? vat_allocate(allocator, 1, sizeof *recorder->open) : NULL;
    if (!recorder->open) {
        vat_out_of_memory(recorder);
        return recorder->error.code;
    }
    recorder->open->arena.allocator = *allocator;
    clip->report.name = vat_copy_text(recorder, desc->name);
    clip->report.duration = desc->duration;
    if (copy_events(recorder, desc, clip))
        plan_samples(recorder, desc);
    return recorder->error.code;
}

void vat_close_clip(vat_recorder *recorder) {
    vat_open_clip *open = recorder->open;
    if (!open)
        return;
    const vat_allocator *allocator = &recorder->arena.allocator;
    for (int skin = 0; open->captures && skin < recorder->desc.skin_count; skin++) {
        vat_release(allocator, open->captures[skin].series.items);
        vat_release(allocator, open->captures[skin].drawn.items);
    }
    vat_release_arena(&open->arena);
    vat_release(allocator, open);
    recorder->open = NULL;
}

static vat_capture *current_capture(const vat_recorder *recorder) {
    return &recorder->open->captures[recorder->open->sample.skin];
}

// The current sample of a channel, or NULL if it was not recorded.
static float *recorded(const vat_recorder *recorder, size_t channel) {
    const vat_capture *capture = current_capture(recorder);
    int index = recorder->open->sample.index;
    const vat_series *series =
        channel < capture->series.count ? &capture->series.items[channel] : NULL;
    if (!series || !series->present || !series->present[index])
        return NULL;
    return vat_series_sample(series, &recorder->channels.items[channel], index);
}

static bool reject(vat_recorder *recorder, size_t channel, const char *fault) {
    static const char *const kinds[] = {"mask", "part", "bone", "socket", "root"};
    const vat_channel *at = &recorder->channels.items[channel];
    return vat_fail_recorder(recorder, VAT_ERROR_ARGUMENT, "clip \"%s\" at %.4f s: %s \"%s\" %s",
                             recorder->clips.items[recorder->clips.count - 1].report.name,
                             recorder->open->sample.time, kinds[at->kind], at->part.name, fault);
}

static bool is_kind(vat_recorder *recorder, int number, vat_channel_kind kind) {
    if (number >= 1 && (size_t)number <= recorder->channels.count &&
        recorder->channels.items[number - 1].kind == kind)
        return true;
    return vat_fail_recorder(
        recorder, VAT_ERROR_ARGUMENT,
        "%d is not the number of a part, mask, socket or bone, as the call needs", number);
}

// Room for a channel's values in the current sample.
static float *claim(vat_recorder *recorder, int number, vat_channel_kind kind) {
    if (vat_recorder_ok(recorder) && !(recorder->open && recorder->open->sampling))
        vat_fail_recorder(recorder, VAT_ERROR_ARGUMENT,
                          "record only after vat_next_sample() gives a sample");
    if (!vat_recorder_ok(recorder) || !is_kind(recorder, number, kind))
        return NULL;
    vat_open_clip *open = recorder->open;
    vat_capture *capture = current_capture(recorder);
    size_t index = (size_t)number - 1, count = (size_t)open->sample.count;
    if (index >= capture->series.count && !VAT_APPEND(&recorder->arena.allocator, &capture->series,
                                                      index + 1 - capture->series.count))
        vat_out_of_memory(recorder);
    if (recorded(recorder, index))
        reject(recorder, index, "is recorded twice");
    const vat_channel *channel = &recorder->channels.items[index];
    size_t bytes = vat_sample_floats(channel) * sizeof(float);
    open->bytes += (double)bytes;
    if (open->bytes > MAX_CAPTURE_BYTES)
        vat_fail_recorder(
            recorder, VAT_ERROR_LIMIT,
            "clip \"%s\" needs over 8 GB to sample; bake fewer skins at once, or shorten it",
            recorder->clips.items[recorder->clips.count - 1].report.name);
    if (!vat_recorder_ok(recorder))
        return NULL;
    vat_series *series = &capture->series.items[index];
    if (!series->present) {
        series->samples = vat_recorder_allocate(recorder, &open->arena, count, bytes);
        series->present =
            series->samples ? vat_recorder_allocate(recorder, &open->arena, count, 1) : NULL;
        if (!series->present)
            return NULL;
    }
    series->present[open->sample.index] = true;
    float *sample = vat_series_sample(series, channel, open->sample.index);
    *vat_appearance_of(channel, sample) = (vat_appearance){.color = {1, 1, 1, 1}};
    return sample;
}

static void copy_values(vat_recorder *recorder, int number, float *to, const float *from,
                        size_t count, float scale) {
    bool sound = from || count == 0;
    for (size_t i = 0; from && i < count; i++) {
        to[i] = from[i] * scale;
        sound &= fabsf(to[i]) <= MAX_COORDINATE;
    }
    if (!sound)
        reject(recorder, (size_t)number - 1,
               from ? "has a value that is not a number, or is past 1e9" : "lacks its values");
}

static void copy_color(vat_recorder *recorder, int number, float *to, const float *from,
                       size_t count) {
    if (!from)
        return;
    copy_values(recorder, number, to, from, count, 1);
    for (size_t i = 0; i < count; i++)
        to[i] = vat_max(0, vat_min(to[i], 1));
}

vat_result vat_record_part(vat_recorder *recorder, const vat_part_pose *pose) {
    float *sample = claim(recorder, pose ? pose->part : 0, VAT_CHANNEL_PART);
    if (!sample || !pose)
        return vat_recorder_result(recorder);
    const vat_channel *channel = &recorder->channels.items[pose->part - 1];
    vat_appearance *appearance = vat_appearance_of(channel, sample);
    copy_values(recorder, pose->part, sample, pose->positions, channel->motion_floats,
                recorder->desc.scale);
    copy_values(recorder, pose->part, sample + channel->motion_floats, pose->normals,
                channel->appearance_offset - channel->motion_floats, 1);
    copy_color(recorder, pose->part, appearance->color, pose->color, 4);
    if (!recorder->kind.is_3d)
        copy_color(recorder, pose->part, appearance->dark, pose->dark, 3);
    if (pose->mask && is_kind(recorder, pose->mask, VAT_CHANNEL_MASK))
        appearance->mask = (float)pose->mask;
    uint32_t *drawn = VAT_APPEND(&recorder->arena.allocator, &current_capture(recorder)->drawn, 1);
    if (drawn)
        *drawn = (uint32_t)pose->part - 1;
    else
        vat_out_of_memory(recorder);
    return recorder->error.code;
}

vat_result vat_record_mask(vat_recorder *recorder, int mask, const float *positions) {
    float *sample = claim(recorder, mask, VAT_CHANNEL_MASK);
    if (sample)
        copy_values(recorder, mask, sample, positions,
                    recorder->channels.items[mask - 1].motion_floats, recorder->desc.scale);
    return vat_recorder_result(recorder);
}

static void record_matrix(vat_recorder *recorder, int number, vat_channel_kind kind,
                          const float *matrix) {
    float *sample = claim(recorder, number, kind);
    for (size_t column = 0; sample && column < 4; column++)
        copy_values(recorder, number, sample + 3 * column, matrix ? matrix + 4 * column : NULL, 3,
                    column == 3 ? recorder->desc.scale : 1);
}

vat_result vat_record_socket(vat_recorder *recorder, int socket, const float *matrix) {
    record_matrix(recorder, socket, VAT_CHANNEL_SOCKET, matrix);
    return vat_recorder_result(recorder);
}

vat_result vat_record_bones(vat_recorder *recorder, const float *matrices) {
    if (vat_recorder_ok(recorder) && (!matrices || recorder->desc.bone_count == 0))
        vat_fail_recorder(recorder, VAT_ERROR_ARGUMENT,
                          "vat_record_bones() needs matrices and bone mode");
    for (int bone = 0; vat_recorder_ok(recorder) && bone < recorder->desc.bone_count; bone++)
        record_matrix(recorder, bone + 1, VAT_CHANNEL_BONE, matrices + 16 * (size_t)bone);
    return vat_recorder_result(recorder);
}

static void remove_root_motion(vat_recorder *recorder) {
    vat_open_clip *open = recorder->open;
    const float *socket = recorded(recorder, (size_t)recorder->root_socket - 1);
    if (open->sample.index == 0)
        memcpy(open->root_start, socket + 9, sizeof open->root_start);
    float travel[12] = {1, 0, 0, 0, 1, 0, 0, 0, 1};
    for (int i = 0; i < 3; i++)
        travel[9 + i] = recorder->root_axes[i] ? socket[9 + i] - open->root_start[i] : 0;
    for (size_t index = 0; index < recorder->channels.count; index++) {
        const vat_channel *channel = &recorder->channels.items[index];
        float *sample = recorded(recorder, index);
        bool is_affine = vat_is_transform(channel);
        size_t axes = is_affine || recorder->kind.is_3d ? 3 : 2;
        for (size_t i = is_affine ? 9 : 0; sample && i < channel->motion_floats; i++)
            sample[i] -= travel[9 + i % axes];
    }
    float *root = claim(recorder, recorder->root, VAT_CHANNEL_ROOT);
    if (root)
        memcpy(root, travel, sizeof travel);
}

static bool end_sample(vat_recorder *recorder) {
    vat_capture *capture = current_capture(recorder);
    int index = recorder->open->sample.index;
    capture->drawn_start[index + 1] = capture->drawn.count;
    for (size_t i = 0; i < recorder->channels.count; i++) {
        const vat_channel *channel = &recorder->channels.items[i];
        const float *sample = recorded(recorder, i);
        if (!sample && (channel->kind == VAT_CHANNEL_BONE || channel->kind == VAT_CHANNEL_SOCKET))
            return reject(recorder, i, "was not recorded");
        size_t mask = sample ? (size_t)vat_appearance_of(channel, sample)->mask : 0;
        if (mask && !recorded(recorder, mask - 1))
            return reject(recorder, mask - 1, "clips a part, but was not recorded");
    }
    if (recorder->root)
        remove_root_motion(recorder);
    for (size_t i = 0; recorder->kind.is_skinned && i < recorder->channels.count; i++) {
        float *sample = recorder->channels.items[i].stored_as_bone ? recorded(recorder, i) : NULL;
        if (sample)
            *(vat_bone *)(sample + VAT_MATRIX_WORDS) = vat_affine_to_bone(sample);
    }
    return vat_recorder_ok(recorder);
}

const vat_sample *vat_next_sample(vat_recorder *recorder) {
    if (vat_recorder_ok(recorder) && !recorder->open)
        vat_fail_recorder(recorder, VAT_ERROR_ARGUMENT,
                          "vat_next_sample() comes after vat_begin_clip()");
    if (!vat_recorder_ok(recorder) || recorder->open->complete)
        return NULL;
    vat_open_clip *open = recorder->open;
    vat_sample *sample = &open->sample;
    if (open->sampling && !end_sample(recorder))
        return NULL;
    if (++sample->index == sample->count) {
        sample->index = 0;
        open->complete = ++sample->skin == recorder->desc.skin_count;
    }
    sample->time = sample->times[sample->index];
    open->sampling = !open->complete;
    return open->sampling ? sample : NULL;
}
