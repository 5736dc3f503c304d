// vat_record_part() and the like: checks what is given, and adds it to the current sample.
#include "size_limits.h"

#define MAX_COORDINATE 1e9f

static const char *const kind_names[] = {"mask", "part", "bone", "socket", "root"};

static const vat_appearance plain_white = {.color = {1, 1, 1, 1}};

static vat_capture *current_capture(const vat_recorder *recorder) {
    return &recorder->open->captures[recorder->open->sample.skin];
}

static bool is_recorded(const vat_recorder *recorder, size_t channel) {
    const vat_capture *capture = current_capture(recorder);
    return channel < capture->series.count &&
           vat_series_has(&capture->series.items[channel], recorder->open->sample.index);
}

static bool reject(vat_recorder *recorder, const vat_channel *channel, const char *fault) {
    const char *clip = vat_latest_clip(recorder)->report.name;
    double time = recorder->open->sample.time;
    if (channel->kind == VAT_CHANNEL_BONE)
        return vat_fail_recorder(recorder, VAT_ERROR_ARGUMENT, "clip \"%s\" at %.4f s: bone %d %s",
                                 clip, time, (int)(channel - recorder->channels.items), fault);
    return vat_fail_recorder(recorder, VAT_ERROR_ARGUMENT, "clip \"%s\" at %.4f s: %s \"%s\" %s",
                             clip, time, kind_names[channel->kind], channel->part.name, fault);
}

static inline bool is_kind(vat_recorder *recorder, int number, vat_channel_kind kind) {
    if (number >= 1 && (size_t)number <= recorder->channels.count &&
        recorder->channels.items[number - 1].kind == kind)
        return true;
    return vat_fail_recorder(recorder, VAT_ERROR_ARGUMENT,
                             "%d is not a number that vat_add_%s() returned", number,
                             kind_names[kind]);
}

static inline bool is_sampling(vat_recorder *recorder) {
    if (!vat_recorder_ok(recorder))
        return false;
    return (recorder->open && recorder->open->sampling) ||
           vat_fail_recorder(recorder, VAT_ERROR_ARGUMENT,
                             "record only after vat_next_sample() gives a sample");
}

// The series of a channel that the current sample does not have yet; NULL on failure.
static vat_series *series_to_record(vat_recorder *recorder, size_t channel) {
    vat_capture *capture = current_capture(recorder);
    if (channel >= capture->series.count)
        return vat_find_series(recorder, capture, channel);
    if (!is_recorded(recorder, channel))
        return &capture->series.items[channel];
    reject(recorder, &recorder->channels.items[channel], "is recorded twice");
    return NULL;
}

// A channel's series if that has been constant up to the current sample, or else NULL.
static inline vat_series *find_constant_series(const vat_capture *capture, size_t channel,
                                               int sample) {
    vat_series *series = channel < capture->series.count ? &capture->series.items[channel] : NULL;
    return series && series->constant_count == sample && vat_is_constant(series) ? series : NULL;
}

// Whether copy_values() would store exactly these bits again.
static inline bool repeats(const float *stored, const float *given, size_t count, float scale) {
    if (!given || count == 0)
        return count == 0;
    if (scale == 1)
        return memcmp((const void *)stored, (const void *)given, count * sizeof *given) == 0;
    uint32_t difference = 0;
    for (size_t i = 0; i < count; i++)
        difference |= vat_float_to_word(stored[i]) ^ vat_float_to_word(given[i] * scale);
    return difference == 0;
}

static void copy_values(vat_recorder *recorder, const vat_channel *channel, float *to,
                        const float *from, size_t count, float scale) {
    bool in_range = true;
    for (size_t i = 0; from && i < count; i++) {
        to[i] = from[i] * scale;
        in_range &= fabsf(to[i]) <= MAX_COORDINATE;
    }
    if (!from && count > 0)
        reject(recorder, channel, "lacks its values");
    else if (!in_range)
        reject(recorder, channel,
               scale > 1 ? "has a value that is not a number, or is past 1e9; try a smaller "
                           "vat_recorder_desc.scale"
                         : "has a value that is not a number, or is past 1e9");
}

static void copy_color(vat_recorder *recorder, const vat_channel *channel, float *to,
                       const float *from, size_t count) {
    copy_values(recorder, channel, to, from, count, 1);
    for (size_t i = 0; i < count; i++)
        to[i] = vat_max(0, vat_min(to[i], 1));
}

// If a part or mask has not changed since the clip began, counts one more sample of it and returns
// true. This is all that a still part costs, so it is kept short.
static inline bool repeat_vertices(const vat_recorder *recorder, size_t index,
                                   const float *positions, const float *normals,
                                   const vat_appearance *appearance) {
    vat_series *series =
        find_constant_series(current_capture(recorder), index, recorder->open->sample.index);
    const vat_channel *channel = &recorder->channels.items[index];
    size_t motion = channel->motion_floats, end = channel->appearance_offset;
    if (!series ||
        !repeats(series->samples + end, (const float *)appearance,
                 sizeof *appearance / sizeof(float), 1) ||
        (end > 0 && (!repeats(series->samples, positions, motion, recorder->desc.scale) ||
                     !repeats(series->samples + motion, normals, end - motion, 1))))
        return false;
    series->constant_count++;
    return true;
}

static void store_vertices(vat_recorder *recorder, size_t index, const float *positions,
                           const float *normals, const vat_appearance *appearance) {
    vat_channel *channel = &recorder->channels.items[index];
    vat_series *series = series_to_record(recorder, index);
    size_t motion = channel->motion_floats, derived = channel->appearance_offset - motion;
    if (!series || (!channel->is_counted && vat_is_visible(appearance) &&
                    !vat_count_shown_channel(recorder, channel)))
        return;
    float *sample = vat_add_sample(recorder, series, channel, recorder->open->sample.index);
    if (!sample)
        return;
    copy_values(recorder, channel, sample, positions, motion, recorder->desc.scale);
    copy_values(recorder, channel, sample + motion, normals, derived, 1);
    *vat_appearance_of(channel, sample) = *appearance;
}

static void add_to_draw_order(vat_recorder *recorder, size_t part) {
    vat_capture *capture = current_capture(recorder);
    if (capture->drawn.count == capture->drawn.capacity &&
        !VAT_RESERVE(&recorder->arena.allocator, &capture->drawn, capture->drawn.count + 1)) {
        vat_out_of_memory(recorder);
        return;
    }
    capture->drawn.items[capture->drawn.count++] = (uint32_t)part;
    capture->draw_orders[recorder->open->sample.index].count++;
}

static const vat_appearance *read_appearance(vat_recorder *recorder, const vat_part_pose *pose,
                                             vat_appearance *room) {
    if (!pose->color && !pose->dark && !pose->mask)
        return &plain_white;
    const vat_channel *channel = &recorder->channels.items[pose->part - 1];
    *room = plain_white;
    if (pose->color)
        copy_color(recorder, channel, room->color, pose->color, 4);
    if (pose->dark && !recorder->kind.is_3d)
        copy_color(recorder, channel, room->dark, pose->dark, 3);
    if (pose->mask && is_kind(recorder, pose->mask, VAT_CHANNEL_MASK)) {
        room->mask = (float)pose->mask;
        recorder->open->has_masks = true;
    }
    return room;
}

vat_result vat_record_part(vat_recorder *recorder, const vat_part_pose *pose) {
    if (!is_sampling(recorder) || !is_kind(recorder, pose ? pose->part : 0, VAT_CHANNEL_PART) ||
        !pose)
        return vat_recorder_result(recorder);
    size_t part = (size_t)pose->part - 1;
    vat_appearance room;
    const vat_appearance *appearance = read_appearance(recorder, pose, &room);
    if (!repeat_vertices(recorder, part, pose->positions, pose->normals, appearance))
        store_vertices(recorder, part, pose->positions, pose->normals, appearance);
    add_to_draw_order(recorder, part);
    return recorder->error.code;
}

vat_result vat_record_mask(vat_recorder *recorder, int mask, const float *positions) {
    if (is_sampling(recorder) && is_kind(recorder, mask, VAT_CHANNEL_MASK) &&
        !repeat_vertices(recorder, (size_t)mask - 1, positions, NULL, &plain_white))
        store_vertices(recorder, (size_t)mask - 1, positions, NULL, &plain_white);
    return vat_recorder_result(recorder);
}

// Keeps the upper three rows of the matrix, and multiplies the translation by `scale`.
static bool store_transform(vat_recorder *recorder, size_t index, const float *matrix,
                            float scale) {
    const vat_channel *channel = &recorder->channels.items[index];
    vat_series *series = series_to_record(recorder, index);
    float *sample =
        series ? vat_add_sample(recorder, series, channel, recorder->open->sample.index) : NULL;
    for (size_t column = 0; sample && column < 4; column++)
        copy_values(recorder, channel, sample + 3 * column, matrix + 4 * column, 3,
                    column == 3 ? scale : 1);
    return vat_recorder_ok(recorder);
}

// Records bones or a socket: `count` channels from `first`, with 16 floats for each.
static void record_transforms(vat_recorder *recorder, size_t first, int count, const float *matrix,
                              float scale) {
    const vat_capture *capture = current_capture(recorder);
    int sample = recorder->open->sample.index;
    recorder->open->transform_count += count;
    for (size_t index = first; index < first + (size_t)count; index++, matrix += 16) {
        vat_series *series = find_constant_series(capture, index, sample);
        const float *stored = series ? series->samples : NULL;
        if (stored && repeats(stored, matrix, 3, 1) && repeats(stored + 3, matrix + 4, 3, 1) &&
            repeats(stored + 6, matrix + 8, 3, 1) && repeats(stored + 9, matrix + 12, 3, scale))
            series->constant_count++;
        else if (!store_transform(recorder, index, matrix, scale))
            return;
    }
}

vat_result vat_record_socket(vat_recorder *recorder, int socket, const float *matrix) {
    if (!is_sampling(recorder) || !is_kind(recorder, socket, VAT_CHANNEL_SOCKET))
        return vat_recorder_result(recorder);
    if (matrix)
        record_transforms(recorder, (size_t)socket - 1, 1, matrix, recorder->desc.scale);
    else
        reject(recorder, &recorder->channels.items[socket - 1], "lacks its matrix");
    return recorder->error.code;
}

// Whether a channel needs a sample each time. With a skeleton, a bone that nothing follows does
// not.
static bool is_required(const vat_recorder *recorder, size_t index) {
    vat_channel_kind kind = recorder->channels.items[index].kind;
    const vat_recorded_joint *joints = recorder->skeleton.joints;
    return kind == VAT_CHANNEL_SOCKET ||
           (kind == VAT_CHANNEL_BONE && (!joints || joints[index].is_bone));
}

// Bone mode also has a channel for the skinning matrix of each bone that something follows.
static void record_skeleton(vat_recorder *recorder, const float *matrices) {
    const vat_affine *worlds = vat_record_joints(recorder, matrices);
    for (size_t i = 0; worlds && recorder->kind.is_skinned && i < recorder->skeleton.joint_count;
         i++) {
        const vat_recorded_joint *joint = &recorder->skeleton.joints[i];
        if (!joint->is_bone)
            continue;
        vat_affine bound = vat_multiply_affines(&worlds[i], &joint->inverse_bind);
        float matrix[16] = {[15] = 1};
        for (size_t column = 0; column < 4; column++)
            memcpy(matrix + 4 * column, bound.m + 3 * column, 3 * sizeof *matrix);
        record_transforms(recorder, i, 1, matrix, 1);
    }
}

vat_result vat_record_bones(vat_recorder *recorder, const float *matrices) {
    if (!is_sampling(recorder))
        return vat_recorder_result(recorder);
    if (!matrices || recorder->desc.bone_count == 0)
        vat_fail_recorder(recorder, VAT_ERROR_ARGUMENT,
                          "vat_record_bones() needs matrices, and VAT_MODE_BONE_3D or a skeleton");
    else if (recorder->skeleton.joint_count > 0)
        record_skeleton(recorder, matrices);
    else
        record_transforms(recorder, 0, recorder->desc.bone_count, matrices, recorder->desc.scale);
    return recorder->error.code;
}

static bool check_transforms(vat_recorder *recorder) {
    int bones = recorder->kind.is_skinned ? recorder->desc.bone_count : 0;
    if (recorder->open->transform_count == bones + recorder->totals.sockets)
        return true;
    for (size_t i = 0; i < recorder->channels.count; i++)
        if (is_required(recorder, i) && !is_recorded(recorder, i))
            return reject(recorder, &recorder->channels.items[i], "was not recorded");
    return true;
}

static bool check_masks(vat_recorder *recorder, const vat_draw_order *order) {
    const vat_capture *capture = current_capture(recorder);
    for (size_t i = 0; recorder->open->has_masks && i < order->count; i++) {
        uint32_t part = capture->drawn.items[order->start + i];
        const vat_channel *channel = &recorder->channels.items[part];
        const float *sample =
            vat_series_sample(&capture->series.items[part], channel, recorder->open->sample.index);
        size_t mask = (size_t)vat_appearance_of(channel, sample)->mask;
        if (mask && !is_recorded(recorder, mask - 1))
            return reject(recorder, &recorder->channels.items[mask - 1],
                          "clips a part, but was not recorded");
    }
    return true;
}

bool vat_end_sample(vat_recorder *recorder) {
    vat_capture *capture = current_capture(recorder);
    vat_draw_order *order = &capture->draw_orders[recorder->open->sample.index];
    const uint32_t *drawn = capture->drawn.items;
    order->start = capture->drawn.count - order->count;
    if (order > capture->draw_orders && order->count > 0 && order->count == order[-1].count &&
        memcmp(drawn + order->start, drawn + order[-1].start, order->count * sizeof *drawn) == 0) {
        capture->drawn.count = order->start;
        order->start = order[-1].start;
    }
    bool is_whole = check_transforms(recorder) && check_masks(recorder, order) &&
                    vat_end_joint_sample(recorder);
    recorder->open->transform_count = 0;
    return is_whole;
}
