// Ends a clip: measures it, chooses its rate, and turns its samples into keys.
#include "keys.h"
#include "size_limits.h"

#include <stdlib.h>

// The share of the tolerance that is set aside for rounding bones to their narrow, 16-byte form.
#define NARROW_SHARE 0.2f
// A socket's turning is measured this far from it, as a share of the character's size.
#define SOCKET_LEVER 0.1f

static vat_box sample_box(const vat_recorder *recorder, const vat_series *series, int index) {
    const vat_channel *channel = series->channel;
    const float *sample = vat_series_sample(series, channel, index);
    vat_box box = vat_empty_box();
    if (channel->kind == VAT_CHANNEL_BONE && !vat_box_is_empty(&channel->local_bounds))
        return vat_transform_box(sample, &channel->local_bounds);
    size_t axes = recorder->kind.is_3d ? 3 : 2;
    for (size_t i = 0; !vat_is_transform(channel) && i < channel->motion_floats; i += axes)
        vat_box_add_point(&box, (float[]){sample[i], sample[i + 1], axes == 3 ? sample[i + 2] : 0});
    return box;
}

// Adds what a series shows to the box of each sample in `poses`, and all its positions to `range`.
static void measure_series(const vat_recorder *recorder, const vat_series *series, vat_box *poses,
                           vat_box *range) {
    vat_box extent = vat_empty_box();
    bool ever_shows = false;
    for (int i = 0; i < (vat_is_constant(series) ? 1 : recorder->open->sample.count); i++) {
        if (!vat_series_has(series, i))
            continue;
        vat_box box = sample_box(recorder, series, i);
        vat_box_add_box(&extent, &box);
        ever_shows |= vat_sample_shows(series, i);
        if (series->channel->kind != VAT_CHANNEL_MASK && vat_sample_shows(series, i))
            vat_box_add_box(&poses[i], &box);
    }
    if (ever_shows)
        vat_box_add_box(range, &extent);
}

static int compare_boxes(const void *a, const void *b) {
    float first = vat_longest_side(a), second = vat_longest_side(b);
    return (first > second) - (first < second);
}

// Sets the clip's bounds and range, and returns the character's size.
static float measure_clip(vat_recorder *recorder, vat_baked_clip *clip) {
    vat_open_clip *open = recorder->open;
    size_t count = (size_t)open->sample.count, empty = 0;
    vat_box *poses = vat_recorder_allocate(recorder, &open->arena, count, sizeof *poses);
    if (!poses)
        return 1;
    clip->bounds = clip->range = vat_empty_box();
    for (size_t i = 0; i < count; i++)
        poses[i] = vat_empty_box();
    vat_box constant_pose = vat_empty_box();
    for (int skin = 0; skin < recorder->desc.skin_count; skin++) {
        const vat_capture *capture = &open->captures[skin];
        for (size_t i = 0; i < capture->series.count; i++) {
            const vat_series *series = &capture->series.items[i];
            if (series->samples)
                measure_series(recorder, series, vat_is_constant(series) ? &constant_pose : poses,
                               &clip->range);
        }
    }
    for (size_t i = 0; i < count; i++) {
        vat_box_add_box(&poses[i], &constant_pose);
        vat_box_add_box(&clip->bounds, &poses[i]);
        empty += vat_longest_side(&poses[i]) == 0;
    }
    if (vat_box_is_empty(&clip->bounds))
        clip->bounds = (vat_box){0};
    if (vat_box_is_empty(&clip->range))
        clip->range = (vat_box){0};
    if (recorder->desc.size > 0 || empty == count)
        return recorder->desc.size > 0 ? recorder->desc.size : 1;
    qsort(poses, count, sizeof *poses, compare_boxes);
    return vat_longest_side(&poses[(empty + count) / 2]);
}

// Sizes the scratch memory, and gives each socket the points at which its error is measured.
static bool prepare_channels(vat_recorder *recorder, float size) {
    vat_open_clip *open = recorder->open;
    for (size_t i = 0; i < recorder->channels.count; i++) {
        vat_channel *channel = &recorder->channels.items[i];
        if (vat_sample_floats(channel) > open->scratch_floats)
            open->scratch_floats = vat_sample_floats(channel);
        if (channel->kind < VAT_CHANNEL_SOCKET)
            continue;
        // The lever is in the model's units, whatever the socket's own scale at the start.
        const float *axis = open->captures[0].series.items[i].samples;
        float lever = size * SOCKET_LEVER /
                      vat_max(sqrtf(axis[0] * axis[0] + axis[1] * axis[1] + axis[2] * axis[2]), 1);
        channel->local_bounds = (vat_box){{-lever, -lever, -lever}, {lever, lever, lever}};
    }
    open->scratch =
        vat_recorder_allocate(recorder, &open->arena, 2 * open->scratch_floats, sizeof(float));
    return vat_recorder_ok(recorder);
}

// The most that rounding to 16 bits moves a vertex.
static float rounding_error(const vat_recorder *recorder, const vat_box *range) {
    float square = 0;
    for (int i = 0; i < 3 && !recorder->kind.is_skinned; i++)
        square += (range->max[i] - range->min[i]) * (range->max[i] - range->min[i]);
    return sqrtf(square) / (2 * 65535);
}

// Returns the most spans per frame that stay within the tolerance. Only rates that divide 120 are
// tried: their frames lie on the borders of spans, as do keys made at 24, 30 and 60 Hz.
static int choose_stride(vat_recorder *recorder, double duration, float tolerance, vat_fit *fit) {
    const vat_open_clip *open = recorder->open;
    int widest = recorder->desc.fps > 0 ? 1 : (int)open->rate;
    for (int stride = widest; stride > 1; stride--) {
        int frames = vat_frame_count(duration, open->rate / stride) - 1;
        bool tiles = widest % stride == 0 && frames == (open->span_count + stride - 1) / stride;
        if (tiles && vat_measure_fit(recorder, stride, tolerance, fit))
            return stride;
    }
    vat_measure_fit(recorder, 1, tolerance, fit);
    return 1;
}

static void bake_draw_orders(vat_recorder *recorder, const vat_capture *capture,
                             const vat_key_request *request, vat_baked_clip_skin *clip_skin) {
    vat_open_clip *open = recorder->open;
    vat_baked_clip *clip = request->clip;
    uint32_t *parts =
        vat_recorder_allocate(recorder, &open->arena, capture->series.count, sizeof *parts);
    clip_skin->orders = vat_recorder_allocate(recorder, &recorder->arena,
                                              (size_t)clip->report.frame_count, sizeof(uint32_t));
    for (int frame = 0; frame < clip->report.frame_count && parts && clip_skin->orders; frame++) {
        int span =
            frame * request->stride < open->span_count ? frame * request->stride : open->span_count;
        int sample = span * open->span_samples;
        size_t count = 0;
        vat_draw_order drawn = capture->draw_orders[sample];
        for (size_t i = drawn.start; i < drawn.start + drawn.count; i++) {
            uint32_t part = capture->drawn.items[i];
            if (vat_plan_frame(recorder, &capture->series.items[part], frame, request->stride)
                    .shows)
                parts[count++] = part;
        }
        for (int i = 1; span < open->span_count && i < open->span_samples; i++)
            clip->held[frame] |= capture->reorders[sample + i];
        int64_t order = vat_add_run(&recorder->orders, &recorder->arena.allocator, parts, count, 1);
        if (order < 0)
            vat_out_of_memory(recorder);
        clip_skin->orders[frame] = (uint32_t)order;
        clip_skin->order_varies |= clip_skin->orders[frame] != clip_skin->orders[0];
    }
}

static void bake_clip_skin(vat_recorder *recorder, const vat_capture *capture,
                           vat_key_request *request, vat_baked_clip_skin *clip_skin) {
    vat_clip_report *report = &request->clip->report;
    clip_skin->tracks = vat_recorder_allocate(recorder, &recorder->arena, capture->series.count,
                                              sizeof *clip_skin->tracks);
    for (size_t i = 0; i < capture->series.count && vat_recorder_ok(recorder); i++) {
        vat_baked_track *track = &clip_skin->tracks[clip_skin->track_count];
        if (!capture->series.items[i].samples ||
            !vat_bake_track(recorder, &capture->series.items[i], request, track))
            continue;
        if (capture->series.items[i].is_skinned) {
            track->flags = (track->flags & ~(uint32_t)VAT_TRACK_VALUES_VARY) | VAT_TRACK_SKINNED;
            track->value_count = 0;
        }
        clip_skin->track_count++;
        recorder->channels.items[i].shown = true;
        size_t states =
            !track->is_constant && vat_states_vary(track, track->states, report->frame_count)
                ? (size_t)report->frame_count
                : 1;
        report->data_bytes += 4 * (states + track->value_count + track->color_count);
    }
    bake_draw_orders(recorder, capture, request, clip_skin);
}

// Returns the furthest that a vertex strays among the parts that the skeleton alone poses.
static float bake_skeleton(vat_recorder *recorder, vat_baked_clip *clip, float size, int stride) {
    if (recorder->skeleton.joint_count == 0 || !vat_recorder_ok(recorder) ||
        !vat_bake_joints(recorder, clip, size))
        return 0;
    clip->report.data_bytes += clip->joint_bytes;
    for (int span = 0; recorder->desc.bones_2d && span < recorder->open->span_count; span++)
        clip->held[span / stride] |= recorder->open->joints.held[span];
    return vat_measure_residuals(recorder, clip, (float)recorder->desc.tolerance * size);
}

static void bake_frames(vat_recorder *recorder, vat_baked_clip *clip, float size) {
    vat_clip_report *report = &clip->report;
    float tolerance = (float)recorder->desc.tolerance * size;
    float rounding = rounding_error(recorder, &clip->range);
    vat_key_request request = {.clip = clip};
    if (recorder->kind.is_skinned)
        request.narrow_tolerance = NARROW_SHARE * tolerance;
    vat_fit fit;
    request.stride = choose_stride(recorder, report->duration,
                                   tolerance - rounding - request.narrow_tolerance, &fit);
    report->fps = recorder->open->rate / request.stride;
    report->frame_count = vat_frame_count(report->duration, report->fps);

    size_t skins = (size_t)recorder->desc.skin_count;
    clip->held = vat_recorder_allocate(recorder, &recorder->arena, (size_t)report->frame_count, 1);
    clip->skins = vat_recorder_allocate(recorder, &recorder->arena, skins, sizeof *clip->skins);
    float skinning_error = bake_skeleton(recorder, clip, size, request.stride);
    for (size_t skin = 0; skin < skins && vat_recorder_ok(recorder); skin++)
        bake_clip_skin(recorder, &recorder->open->captures[skin], &request, &clip->skins[skin]);

    report->error = vat_max(fit.error + rounding + request.narrow_error, skinning_error);
    report->error_share = report->error / size;
    report->color_error = fit.color_error;
    report->capped = recorder->desc.fps == 0 &&
                     (report->error > tolerance || fit.color_error > VAT_COLOR_TOLERANCE);
    for (int frame = 0; clip->held && frame < report->frame_count; frame++)
        report->held_count += clip->held[frame];
    // Straight mixes stay inside the samples' bounds, but a bone's screw motion may swing out.
    float margin = recorder->kind.is_skinned || recorder->desc.bones_2d ? report->error : rounding;
    for (int i = 0; i < (recorder->kind.is_3d ? 3 : 2); i++) {
        clip->bounds.min[i] -= margin;
        clip->bounds.max[i] += margin;
    }
}

vat_result vat_end_clip(vat_recorder *recorder) {
    if (vat_recorder_ok(recorder) && !(recorder->open && recorder->open->complete))
        vat_fail_recorder(recorder, VAT_ERROR_ARGUMENT,
                          "vat_end_clip() comes after vat_next_sample() has returned NULL");
    if (!vat_recorder_ok(recorder) || !vat_finish_series(recorder))
        return vat_recorder_result(recorder);
    vat_baked_clip *clip = vat_latest_clip(recorder);
    float size = measure_clip(recorder, clip);
    if (prepare_channels(recorder, size) &&
        vat_find_jumps(recorder, (float)recorder->desc.tolerance * size))
        bake_frames(recorder, clip, size);
    if (vat_recorder_ok(recorder) && vat_count_baked_clip(recorder))
        vat_close_clip(recorder);
    return recorder->error.code;
}
