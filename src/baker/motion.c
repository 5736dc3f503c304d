#include "motion.h"

#include "transforms.h"

// A step is a jump when it is this many times the steps around it.
#define JUMP_RATIO 4

static float affine_distance(const vat_box *bounds, const float *a, const float *b) {
    float delta[VAT_MATRIX_WORDS], furthest = 0;
    for (int i = 0; i < VAT_MATRIX_WORDS; i++)
        delta[i] = a[i] - b[i];
    for (int corner = 0; corner < 8 && !vat_box_is_empty(bounds); corner++) {
        float point[3], d[3];
        vat_box_corner(bounds, corner, point);
        vat_transform_point(delta, point, d);
        furthest = vat_max(furthest, d[0] * d[0] + d[1] * d[1] + d[2] * d[2]);
    }
    return sqrtf(furthest);
}

// The distance from `truth` to the straight mix of `a` and `b`.
static float distance_to_mix(const vat_channel *channel, const float *truth, const float *a,
                             const float *b, float t) {
    if (vat_is_transform(channel)) {
        float mixed[VAT_MATRIX_WORDS];
        for (int i = 0; i < VAT_MATRIX_WORDS; i++)
            mixed[i] = vat_mix(a[i], b[i], t);
        return affine_distance(&channel->local_bounds, truth, mixed);
    }
    size_t axes = channel->motion_floats / (size_t)channel->part.vertex_count;
    float furthest = 0;
    for (size_t i = 0; i < channel->motion_floats; i += axes) {
        float x = vat_mix(a[i], b[i], t) - truth[i];
        float y = vat_mix(a[i + 1], b[i + 1], t) - truth[i + 1];
        float z = axes == 3 ? vat_mix(a[i + 2], b[i + 2], t) - truth[i + 2] : 0;
        furthest = vat_max(furthest, x * x + y * y + z * z);
    }
    return sqrtf(furthest);
}

float vat_distance(const vat_channel *channel, const float *a, const float *b) {
    return distance_to_mix(channel, a, b, b, 0);
}

static float color_distance(const vat_appearance *truth, const vat_appearance *a,
                            const vat_appearance *b, float t) {
    float alpha = vat_mix(a->color[3], b->color[3], t), true_alpha = truth->color[3];
    float furthest = fabsf(alpha - true_alpha);
    for (int i = 0; i < 3; i++) {
        float light = vat_mix(a->color[i], b->color[i], t),
              dark = vat_mix(a->dark[i], b->dark[i], t);
        furthest = vat_max(furthest, fabsf(light * alpha - truth->color[i] * true_alpha));
        furthest = vat_max(furthest, fabsf(dark * alpha - truth->dark[i] * true_alpha));
    }
    return furthest;
}

static const float *sample_of(const vat_series *series, int index) {
    return vat_series_sample(series, series->channel, index);
}

static const vat_appearance *appearance_of(const vat_series *series, int index) {
    return vat_appearance_of(series->channel, sample_of(series, index));
}

static bool same_state(const vat_series *series, int a, int b) {
    return series->present[a] == series->present[b] &&
           (!series->present[a] ||
            appearance_of(series, a)->mask == appearance_of(series, b)->mask);
}

// The change from one sample to the next, in tolerances.
typedef struct step {
    float motion, color;
} step;

// Whether step `at` is far larger than the speed of its neighbours explains, by at least `least`
// tolerances. A step across the border of two spans is too short to tell a speed, and is skipped.
static bool is_jump(const vat_open_clip *open, const step *steps, int at, float least) {
    const double *times = open->sample.times;
    step pace = {0};
    for (int side = -1; side <= 1; side += 2) {
        int other = at + side;
        // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): a span has samples
        if (other >= 0 && (other + 1) % open->span_samples == 0)
            other += side;
        if (other < 0 || other + 1 >= open->sample.count)
            continue;
        float share = (float)((times[at + 1] - times[at]) / (times[other + 1] - times[other]));
        pace.motion = vat_max(pace.motion, steps[other].motion * share);
        pace.color = vat_max(pace.color, steps[other].color * share);
    }
    return steps[at].motion > least + JUMP_RATIO * pace.motion ||
           steps[at].color > least + JUMP_RATIO * pace.color;
}

static void analyze_span(const vat_open_clip *open, const vat_series *series, const step *steps,
                         int index) {
    const double *times = open->sample.times;
    vat_span *span = &series->spans[index];
    int first = index * open->span_samples;
    int last = index < open->span_count ? first + open->span_samples - 1 : first;
    span->is_continuous = index > 0 && series->present[first - 1] && series->present[first] &&
                          !is_jump(open, steps, first - 1, 0.25f);
    for (int i = first; i <= last; i++) {
        span->shows |= vat_sample_shows(series, i);
        if (i < last)
            span->has_jump |= !same_state(series, i, i + 1) || is_jump(open, steps, i, 1);
    }
    for (int i = first + 1; i < last && span->shows; i++) {
        if (!series->present[i - 1] || !series->present[i] || !series->present[i + 1])
            continue;
        float t = (float)((times[i] - times[i - 1]) / (times[i + 1] - times[i - 1]));
        span->chord_error =
            vat_max(span->chord_error,
                    distance_to_mix(series->channel, sample_of(series, i), sample_of(series, i - 1),
                                    sample_of(series, i + 1), t));
    }
}

static bool analyze_series(vat_recorder *recorder, vat_series *series, step *steps,
                           float tolerance) {
    vat_open_clip *open = recorder->open;
    series->spans = vat_recorder_allocate(recorder, &open->arena, (size_t)open->span_count + 1,
                                          sizeof(vat_span));
    if (!series->spans)
        return false;
    for (int i = 0; i + 1 < open->sample.count; i++) {
        steps[i] = (step){0};
        if (!series->present[i] || !series->present[i + 1])
            continue;
        const vat_appearance *next = appearance_of(series, i + 1);
        steps[i].motion =
            vat_distance(series->channel, sample_of(series, i), sample_of(series, i + 1)) /
            tolerance;
        steps[i].color =
            color_distance(appearance_of(series, i), next, next, 0) / VAT_COLOR_TOLERANCE;
    }
    for (int span = 0; span <= open->span_count; span++)
        analyze_span(open, series, steps, span);
    return true;
}

// `ranks` is scratch memory, for each part's position in the latest draw order that had it.
static void find_reorders(const vat_open_clip *open, vat_capture *capture, size_t *ranks) {
    for (int sample = 0; sample < open->sample.count; sample++) {
        const vat_draw_order *order = &capture->draw_orders[sample];
        if (sample > 0 && order->start == order[-1].start && order->count == order[-1].count)
            continue;
        size_t latest = 0;
        for (size_t i = order->start; i < order->start + order->count; i++) {
            uint32_t part = capture->drawn.items[i];
            if (sample > 0 && vat_series_has(&capture->series.items[part], sample - 1)) {
                capture->reorders[sample] |= ranks[part] < latest;
                latest = ranks[part];
            }
            ranks[part] = i;
        }
    }
}

bool vat_find_jumps(vat_recorder *recorder, float tolerance) {
    vat_open_clip *open = recorder->open;
    size_t count = (size_t)open->sample.count;
    step *steps = vat_recorder_allocate(recorder, &open->arena, count, sizeof *steps);
    size_t *ranks =
        vat_recorder_allocate(recorder, &open->arena, recorder->channels.count, sizeof *ranks);
    for (int skin = 0; skin < recorder->desc.skin_count; skin++) {
        vat_capture *capture = &open->captures[skin];
        capture->reorders = vat_recorder_allocate(recorder, &open->arena, count, sizeof(bool));
        if (!steps || !ranks || !capture->reorders)
            return false;
        find_reorders(open, capture, ranks);
        for (size_t i = 0; i < capture->series.count; i++)
            if (capture->series.items[i].present &&
                !analyze_series(recorder, &capture->series.items[i], steps, tolerance))
                return false;
    }
    return true;
}

vat_frame vat_plan_frame(const vat_recorder *recorder, const vat_series *series, int frame,
                         int stride) {
    const vat_open_clip *open = recorder->open;
    int last = open->span_count;
    vat_frame plan = {.first = frame * stride < last ? frame * stride : last};
    plan.end = plan.first + stride < last ? plan.first + stride : last;
    if (vat_is_constant(series)) {
        plan.shows = vat_sample_shows(series, 0);
        return plan;
    }
    plan.shows = series->spans[plan.first].shows;
    for (int span = plan.first; span < plan.end; span++)
        plan.shows |= series->spans[span].shows;
    if (plan.first == last || !plan.shows)
        return plan;
    // The split encoding has no room for the pose just before a jump.
    bool lacks_end_pose =
        recorder->desc.encoding == VAT_ENCODING_SPLIT && !series->spans[plan.end].is_continuous;
    plan.exempt = stride == 1 && (series->spans[plan.first].has_jump || lacks_end_pose);
    plan.holds = plan.exempt || lacks_end_pose;
    plan.shows = series->present[plan.first * open->span_samples] || stride > 1;
    return plan;
}

// The pose at a span's start: between the samples either side, unless something jumps there.
static const float *pose_at(const vat_open_clip *open, const vat_series *series, int span,
                            float *room) {
    const vat_channel *channel = series->channel;
    const float *after = sample_of(series, span * open->span_samples);
    if (!series->spans[span].is_continuous || span == open->span_count)
        return after;
    const float *before = after - vat_sample_floats(channel);
    for (size_t i = 0; i < vat_sample_floats(channel); i++)
        room[i] = vat_mix(before[i], after[i], 0.5f);
    vat_appearance_of(channel, room)->mask = vat_appearance_of(channel, after)->mask;
    if (channel->stored_as_bone)
        *(vat_bone *)(room + VAT_MATRIX_WORDS) = vat_affine_to_bone(room);
    return room;
}

const float *vat_start_pose(const vat_open_clip *open, const vat_series *series, vat_frame frame,
                            float *room) {
    return pose_at(open, series, frame.first, room);
}

const float *vat_end_pose(const vat_open_clip *open, const vat_series *series, vat_frame frame,
                          float *room) {
    if (frame.holds || frame.first == frame.end)
        return pose_at(open, series, frame.first, room);
    if (series->spans[frame.end].is_continuous)
        return pose_at(open, series, frame.end, room);
    return sample_of(series, frame.end * open->span_samples - 1);
}

static float played_distance(const vat_channel *channel, const float *truth, const float *from,
                             const float *to, float t) {
    if (!channel->stored_as_bone)
        return distance_to_mix(channel, truth, from, to, t);
    float played[VAT_MATRIX_WORDS];
    vat_bone mixed = vat_mix_bones((const vat_bone *)(from + VAT_MATRIX_WORDS),
                                   (const vat_bone *)(to + VAT_MATRIX_WORDS), t);
    vat_bone_to_affine(&mixed, played);
    return affine_distance(&channel->local_bounds, truth, played);
}

// False if the part comes, goes or changes its mask within the frame.
static bool measure_frame(const vat_open_clip *open, const vat_series *series, vat_frame frame,
                          vat_fit *fit) {
    const vat_channel *channel = series->channel;
    const double *times = open->sample.times;
    int first = frame.first * open->span_samples, end = frame.end * open->span_samples;
    for (int i = first; i < end; i++)
        if (!same_state(series, first, i))
            return false;
    const float *from = vat_start_pose(open, series, frame, open->scratch);
    const float *to = vat_end_pose(open, series, frame, open->scratch + open->scratch_floats);
    double start = frame.first / open->rate;
    double length =
        fmin((frame.end == open->span_count ? times[end] : frame.end / open->rate) - start,
             (frame.end - frame.first) / open->rate);
    for (int i = first; i < end; i++) {
        float t = (float)fmin((times[i] - start) / length, 1);
        fit->color_error =
            vat_max(fit->color_error,
                    color_distance(appearance_of(series, i), vat_appearance_of(channel, from),
                                   vat_appearance_of(channel, to), t));
        if (vat_sample_shows(series, i))
            fit->error =
                vat_max(fit->error, played_distance(channel, sample_of(series, i), from, to, t) +
                                        series->spans[i / open->span_samples].chord_error);
    }
    return true;
}

static bool measure_series(vat_recorder *recorder, const vat_series *series, int stride,
                           float tolerance, vat_fit *fit) {
    for (int frame = 0; frame * stride < recorder->open->span_count; frame++) {
        vat_frame plan = vat_plan_frame(recorder, series, frame, stride);
        if (!plan.shows || plan.exempt)
            continue;
        bool steady = measure_frame(recorder->open, series, plan, fit);
        if (stride > 1 &&
            (!steady || fit->error > tolerance || fit->color_error > VAT_COLOR_TOLERANCE))
            return false;
    }
    return true;
}

bool vat_measure_fit(vat_recorder *recorder, int stride, float tolerance, vat_fit *fit) {
    const vat_open_clip *open = recorder->open;
    *fit = (vat_fit){0};
    for (int skin = 0; skin < recorder->desc.skin_count; skin++) {
        const vat_capture *capture = &open->captures[skin];
        for (int i = 0; stride > 1 && i + 1 < open->sample.count; i++)
            if (capture->reorders[i] && i % (stride * open->span_samples) != 0)
                return false;
        for (size_t i = 0; i < capture->series.count; i++)
            if (capture->series.items[i].present &&
                !measure_series(recorder, &capture->series.items[i], stride, tolerance, fit))
                return false;
    }
    return true;
}
