// Chooses each joint's keys: the fewest, evenly spaced, that keep within its share of the
// tolerance. A joint's ticks are the open clip's spans.
#include "recorder.h"
#include "transforms.h"

// A joint that carries nothing is measured this far from it, as a share of the character's size.
#define LEAST_LEVER 0.1f
// A step is a jump when it is this many times the steps around it.
#define JUMP_RATIO 4
#define FULL_TURN 6.283185307f

// What an error in one joint does to the character, in this clip and skin.
typedef struct leverage {
    float offset, stretch; // the largest of its own
    float outer_stretch;   // that its ancestors apply
    float radius;          // of all that it and its descendants carry, in its own space
    int depth, height;     // how many joints lie above it, and in the longest chain below it
} leverage;

typedef struct fitter {
    vat_recorder *recorder;
    const vat_open_clip *open;
    bool is_3d;
    float tolerance, size;
    leverage *leverages;
    vat_joint *keys; // a first and a last for each interval, and one at the duration
    uint32_t *words;
    // The joint in hand
    const vat_joint *samples;
    int sample_count; // 1 if it is constant
    float outer_stretch, lever, budget;
} fitter;

static float largest_scale(const vat_joint *joint, bool is_3d) {
    const float *s = joint->scale;
    return vat_max(vat_max(fabsf(s[0]), fabsf(s[1])), is_3d ? fabsf(s[2]) : 0);
}

// Shear can stretch a diagonal further than either axis.
static float stretch_of(const vat_joint *joint, bool is_3d) {
    float shear = is_3d ? 0 : joint->rotation[1] - joint->rotation[0];
    return largest_scale(joint, is_3d) *
           (fabsf(shear) < 1e-6f ? 1 : sqrtf(1 + fabsf(sinf(FULL_TURN * shear))));
}

static void measure_leverages(const fitter *fit, const vat_joint_series *locals) {
    vat_recorded_skeleton *skeleton = &fit->recorder->skeleton;
    for (size_t i = 0; i < skeleton->joint_count; i++) {
        vat_recorded_joint *joint = &skeleton->joints[i];
        leverage *own = &fit->leverages[i];
        *own = (leverage){.outer_stretch = 1, .radius = joint->radius};
        for (const vat_joint *at = locals[i].samples; at < locals[i].samples + locals[i].count;
             at++) {
            own->offset = vat_max(own->offset, vat_length(at->translation));
            own->stretch = vat_max(own->stretch, stretch_of(at, fit->is_3d));
        }
        joint->most_offset = vat_max(joint->most_offset, own->offset);
        joint->most_stretch = vat_max(joint->most_stretch, own->stretch);
        if (joint->parent < 0)
            continue;
        const leverage *parent = &fit->leverages[joint->parent];
        own->outer_stretch = parent->outer_stretch * parent->stretch;
        own->depth = parent->depth + 1;
    }
    for (size_t i = skeleton->joint_count; i-- > 0;) {
        const leverage *own = &fit->leverages[i];
        if (skeleton->joints[i].parent < 0)
            continue;
        leverage *parent = &fit->leverages[skeleton->joints[i].parent];
        parent->radius = vat_max(parent->radius, own->offset + own->stretch * own->radius);
        parent->height = own->height + 1 > parent->height ? own->height + 1 : parent->height;
    }
}

// A bound on how far the difference between two transforms moves what the joint carries.
static float distance(const fitter *fit, const vat_joint *a, const vat_joint *b) {
    float moved[3], stretched = 0, angle = 0;
    for (int i = 0; i < 3; i++) {
        moved[i] = a->translation[i] - b->translation[i];
        stretched = vat_max(stretched, fabsf(a->scale[i] - b->scale[i]));
    }
    if (fit->is_3d) {
        float apart = 0, opposed = 0;
        for (int i = 0; i < 4; i++) {
            apart += (a->rotation[i] - b->rotation[i]) * (a->rotation[i] - b->rotation[i]);
            opposed += (a->rotation[i] + b->rotation[i]) * (a->rotation[i] + b->rotation[i]);
        }
        angle = 2 * sqrtf(vat_min(apart, opposed));
    } else {
        for (int i = 0; i < 2; i++)
            angle =
                vat_max(angle, FULL_TURN * fabsf(vat_wrap_turns(a->rotation[i] - b->rotation[i])));
    }
    return fit->outer_stretch *
           (vat_length(moved) + fit->lever * (stretched + largest_scale(a, fit->is_3d) * angle));
}

static float step_from(const fitter *fit, int sample) {
    bool exists = sample >= 0 && sample + 1 < fit->open->sample.count;
    return exists ? distance(fit, &fit->samples[sample], &fit->samples[sample + 1]) : 0;
}

// The two samples around a span's start are far closer in time than those of any other step.
static bool jumps_at_start(const fitter *fit, int span) {
    int before = span * fit->open->span_samples - 1;
    float step = step_from(fit, before);
    return step > fit->budget &&
           step > vat_max(step_from(fit, before - 1), step_from(fit, before + 1));
}

static bool jumps_inside(const fitter *fit, int span) {
    float largest = 0, sum = 0;
    for (int i = 0; i + 1 < fit->open->span_samples; i++) {
        float step = step_from(fit, span * fit->open->span_samples + i);
        largest = vat_max(largest, step);
        sum += step;
    }
    return largest > fit->tolerance && largest > JUMP_RATIO * (sum - largest);
}

// The pose just after a span's start, or with `before` just before it.
static vat_joint pose_at(const fitter *fit, int span, bool before) {
    const vat_joint *after = fit->samples + (size_t)span * (size_t)fit->open->span_samples;
    if (span == 0)
        return *after;
    if (jumps_at_start(fit, span))
        return before ? after[-1] : *after;
    return span == fit->open->span_count ? *after
                                         : vat_mix_joint_keys(after - 1, after, 0.5f, fit->is_3d);
}

static bool interval_fits(const fitter *fit, int first, int end, const vat_joint keys[2]) {
    const vat_open_clip *open = fit->open;
    const double *times = open->sample.times;
    double start = first / open->rate;
    double length = fmin(times[open->sample.count - 1] - start, (end - first) / open->rate);
    for (int i = first * open->span_samples; i < end * open->span_samples; i++) {
        vat_joint played = vat_mix_joint_keys(
            &keys[0], &keys[1], (float)fmin((times[i] - start) / length, 1), fit->is_3d);
        if (distance(fit, &fit->samples[i], &played) > fit->budget)
            return false;
    }
    return true;
}

// Fills the keys and returns their count, or 0 if the stride is above 1 and too wide.
static size_t try_stride(const fitter *fit, int stride) {
    int spans = fit->open->span_count;
    vat_joint *keys = fit->keys;
    for (int first = 0; first < spans; first += stride, keys += 2) {
        int end = first + stride < spans ? first + stride : spans;
        keys[0] = pose_at(fit, first, false);
        keys[1] = pose_at(fit, end, true);
        if (interval_fits(fit, first, end, keys))
            continue;
        if (stride > 1)
            return 0;
        if (jumps_inside(fit, first)) {
            keys[1] = keys[0];
            fit->open->joints.held[first] = true;
        }
    }
    *keys = pose_at(fit, spans, false);
    return (size_t)(keys - fit->keys) + 1;
}

// Sets the track's stride, and whether it is paired. Returns the count of its keys.
static size_t choose_keys(const fitter *fit, vat_joint_track *track) {
    static const int strides[] = {120, 60, 30, 20, 15, 12, 10, 8, 6, 5, 4, 3, 2, 1};
    bool is_constant = true;
    for (int i = 1; i < fit->sample_count && is_constant; i++)
        is_constant = distance(fit, &fit->samples[i], fit->samples) <= fit->budget / 4;
    fit->keys[0] = fit->samples[0];
    if (is_constant)
        return 1;
    size_t count = 0;
    for (const int *stride = strides; count == 0; stride++) {
        track->stride = (uint32_t)*stride;
        count = try_stride(fit, *stride);
    }
    for (size_t i = 1; i < count; i += 2)
        if (memcmp((const void *)&fit->keys[i], (const void *)&fit->keys[i + 1],
                   sizeof *fit->keys) != 0)
            track->flags = VAT_JOINT_PAIRED;
    if (track->flags & VAT_JOINT_PAIRED)
        return count;
    for (size_t i = 0; i < count; i += 2)
        fit->keys[i / 2] = fit->keys[i];
    return count / 2 + 1;
}

static uint32_t encode_turns(float turns) {
    return (uint32_t)lroundf(turns * 65536) & 0xFFFF;
}

static void encode_key(const vat_joint *key, uint32_t flags, bool is_3d, uint32_t *words) {
    const float *t = key->translation, *s = key->scale;
    if (is_3d)
        vat_encode_rotation(key->rotation, words);
    if (flags & VAT_JOINT_WIDE) {
        if (!is_3d)
            memcpy(words, key->rotation, 2 * sizeof *words);
        memcpy(words + 2, t, 3 * sizeof *words);
        memcpy(words + 5, s, 3 * sizeof *words);
    } else if (is_3d) {
        words[2] = vat_float_to_half(t[0]) | vat_float_to_half(t[1]) << 16;
        words[3] = vat_float_to_half(t[2]) | vat_float_to_half(s[0]) << 16;
    } else {
        // Clearing the noise in the lowest bits lets the PNG compress a position that stays put.
        for (int i = 0; i < 2; i++)
            words[i] = (vat_float_to_word(t[i]) + 0x80) & ~0xFFu;
        words[2] = encode_turns(key->rotation[0]) | encode_turns(key->rotation[1]) << 16;
        words[3] = vat_float_to_half(s[0]) | vat_float_to_half(s[1]) << 16;
    }
}

static bool fits_narrow(const fitter *fit, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint32_t words[4];
        encode_key(&fit->keys[i], 0, fit->is_3d, words);
        vat_joint decoded = vat_decode_joint(words, 0, fit->is_3d);
        if (distance(fit, &fit->keys[i], &decoded) > fit->budget / (count > 1 ? 2.0f : 16.0f))
            return false;
    }
    return true;
}

static bool bake_joint(fitter *fit, const leverage *own, vat_joint_track *track) {
    vat_recorder *recorder = fit->recorder;
    float stretch = vat_max(own->outer_stretch * own->stretch, 1e-6f);
    fit->outer_stretch = own->outer_stretch;
    fit->lever = vat_max(own->radius, LEAST_LEVER * fit->size / stretch);
    // The errors along a chain add up, but seldom all at once in one direction. Where only fades
    // and sockets use the joints, that is near enough.
    float chain = (float)(own->depth + own->height + 1);
    fit->budget = fit->tolerance / vat_max(recorder->desc.bones_2d ? chain : sqrtf(chain), 2);
    size_t count = choose_keys(fit, track);
    track->flags |= fits_narrow(fit, count) ? 0 : VAT_JOINT_WIDE;
    size_t size = vat_joint_words(track->flags);
    for (size_t i = 0; i < count; i++)
        encode_key(&fit->keys[i], track->flags, fit->is_3d, fit->words + i * size);
    vat_run_set *keys = &recorder->skeleton.keys;
    int64_t run = vat_add_run(keys, &recorder->arena.allocator, fit->words, count * size, 4);
    if (run < 0)
        return vat_out_of_memory(recorder);
    track->address = (uint32_t)keys->runs.items[run].start;
    return true;
}

bool vat_bake_joints(vat_recorder *recorder, vat_baked_clip *clip, float size) {
    vat_open_clip *open = recorder->open;
    size_t joints = recorder->skeleton.joint_count, keys = 2 * (size_t)open->span_count + 1;
    size_t words_before = recorder->skeleton.keys.words.count;
    fitter fit = {recorder, open, recorder->kind.is_3d, (float)recorder->desc.tolerance * size,
                  size};
    fit.leverages = vat_recorder_allocate(recorder, &open->arena, joints, sizeof *fit.leverages);
    fit.keys = vat_recorder_allocate(recorder, &open->arena, keys, sizeof *fit.keys);
    fit.words = vat_recorder_allocate(recorder, &open->arena, 8 * keys, sizeof *fit.words);
    open->joints.held = vat_recorder_allocate(recorder, &open->arena, keys, sizeof(bool));
    clip->joint_fps = open->rate;
    clip->joint_tracks = vat_recorder_allocate(recorder, &recorder->arena,
                                               (size_t)recorder->desc.skin_count * joints,
                                               sizeof *clip->joint_tracks);
    for (size_t skin = 0; skin < (size_t)recorder->desc.skin_count && vat_recorder_ok(recorder);
         skin++) {
        const vat_joint_series *locals = open->joints.locals + skin * joints;
        vat_joint_track *tracks = clip->joint_tracks + skin * joints;
        measure_leverages(&fit, locals);
        for (size_t joint = 0; joint < joints; joint++) {
            fit.samples = locals[joint].samples;
            fit.sample_count = locals[joint].count;
            if (skin > 0 && fit.samples == (locals - joints)[joint].samples)
                tracks[joint] = (tracks - joints)[joint];
            else if (!bake_joint(&fit, &fit.leverages[joint], &tracks[joint]))
                return false;
        }
    }
    clip->joint_bytes = 4 * (recorder->skeleton.keys.words.count - words_before);
    return vat_recorder_ok(recorder);
}
