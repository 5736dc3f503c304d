#include "joint.h"

#include "base/simd.h"
#include "bone.h"
#include "format.h"

#define MOST_TURN 0.6f  // that a 2D joint makes in order to pass its rest angle
#define EVEN_RATIO 1.5f // of a parent's two scales, up to which its children are mixed evenly
#define LEAST_SCALE 1e-3f

vat_joint vat_decode_joint(const uint32_t *words, uint32_t flags, bool is_3d) {
    vat_joint joint = {.scale = {1, 1, 1}};
    if (is_3d)
        vat_decode_rotation(words, joint.rotation);
    if (flags & VAT_JOINT_WIDE) {
        if (!is_3d)
            memcpy(joint.rotation, words, 2 * sizeof *words);
        size_t axes = is_3d ? 3 : 2;
        memcpy(joint.translation, words + 2, axes * sizeof *words);
        memcpy(joint.scale, words + 5, axes * sizeof *words);
    } else if (is_3d) {
        joint.translation[0] = vat_half_to_float(words[2] & 0xFFFF);
        joint.translation[1] = vat_half_to_float(words[2] >> 16);
        joint.translation[2] = vat_half_to_float(words[3] & 0xFFFF);
        joint.scale[0] = joint.scale[1] = joint.scale[2] = vat_half_to_float(words[3] >> 16);
    } else {
        memcpy(joint.translation, words, 2 * sizeof *words);
        joint.rotation[0] = (float)(words[2] & 0xFFFF) / 65536;
        joint.rotation[1] = (float)(words[2] >> 16) / 65536;
        joint.scale[0] = vat_half_to_float(words[3] & 0xFFFF);
        joint.scale[1] = vat_half_to_float(words[3] >> 16);
    }
    return joint;
}

static void mix_four(const float a[4], const float b[4], float t, float out[4]) {
    vat_float4 first = vat_load4(a);
    vat_store4(out, vat_add4(first, vat_mul4(vat_sub4(vat_load4(b), first), vat_splat4(t))));
}

// All but the rotation.
static vat_joint mix_lengths(const vat_joint *a, const vat_joint *b, float t) {
    vat_joint mixed = {0};
    mix_four(a->translation, b->translation, t, mixed.translation);
    mix_four(a->scale, b->scale, t, mixed.scale);
    return mixed;
}

// The x axis makes `turn`. The y axis goes the same way round, so that they never cross.
static void mix_angles(const float a[2], const float b[2], float turn, float t, float out[2]) {
    out[0] = a[0] + turn * t;
    out[1] = a[1] + (turn + vat_wrap_turns(b[1] - a[1] - turn)) * t;
}

static float cosine_between(const float a[4], const float b[4]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}

static void add_quaternions(const float a[4], float share_a, const float b[4], float share_b,
                            float out[4]) {
    // The margin makes the CPU and the GPU choose the same way round for exactly half a turn.
    share_b = cosine_between(a, b) < -1e-6f ? -share_b : share_b;
    vat_float4 sum = vat_add4(vat_mul4(vat_load4(a), vat_splat4(share_a)),
                              vat_mul4(vat_load4(b), vat_splat4(share_b)));
    vat_store4(out, sum);
    vat_store4(out,
               vat_mul4(sum, vat_splat4(1 / sqrtf(vat_max(cosine_between(out, out), FLT_MIN)))));
}

vat_joint vat_mix_joint_keys(const vat_joint *a, const vat_joint *b, float t, bool is_3d) {
    vat_joint mixed = mix_lengths(a, b, t);
    if (is_3d)
        add_quaternions(a->rotation, 1 - t, b->rotation, t, mixed.rotation);
    else
        mix_angles(a->rotation, b->rotation, vat_wrap_turns(b->rotation[0] - a->rotation[0]), t,
                   mixed.rotation);
    return mixed;
}

vat_joint vat_play_joint(const uint32_t *keys, const vat_joint_track *track, vat_joint_time time,
                         bool is_3d) {
    size_t size = vat_joint_words(track->flags);
    const uint32_t *key = keys + track->address;
    uint32_t tick = (uint32_t)(time.tick + (float)VAT_FRAME_BIAS);
    if (track->stride == 0 || tick >= time.count || time.tick >= time.total)
        return vat_decode_joint(key + (vat_joint_key_count(track, time.count) - 1) * size,
                                track->flags, is_3d);
    uint32_t interval = tick / track->stride;
    key += interval * (track->flags & VAT_JOINT_PAIRED ? 2 * size : size);
    vat_joint first = vat_decode_joint(key, track->flags, is_3d);
    vat_joint last = vat_decode_joint(key + size, track->flags, is_3d);
    float start = (float)(interval * track->stride);
    float t = vat_max(time.tick - start, 0) / vat_min(time.total - start, (float)track->stride);
    return vat_mix_joint_keys(&first, &last, t, is_3d);
}

// The same 2D transform with no scale below zero: such an axis points the other way instead.
static vat_joint with_positive_scales(vat_joint joint) {
    for (int axis = 0; axis < 2; axis++) {
        joint.rotation[axis] += joint.scale[axis] < 0 ? 0.5f : 0;
        joint.scale[axis] = fabsf(joint.scale[axis]);
    }
    return joint;
}

static float turns_between(float a, float b) {
    return fabsf(vat_wrap_turns(b - a));
}

static bool is_mirrored(const vat_joint *joint) {
    return turns_between(joint->rotation[0], joint->rotation[1]) > 0.25f;
}

vat_joint vat_fade_joint_2d(const vat_joint *from, const vat_joint *to, float weight,
                            float rest_angle) {
    vat_joint a = with_positive_scales(*from), b = with_positive_scales(*to);
    if (is_mirrored(&a) != is_mirrored(&b)) {
        int further = turns_between(a.rotation[1], b.rotation[1]) >=
                      turns_between(a.rotation[0], b.rotation[0]);
        (weight < 0.5f ? &b : &a)->rotation[further] += 0.5f;
    }
    float turn =
        vat_wrap_turns(b.rotation[0] - rest_angle) - vat_wrap_turns(a.rotation[0] - rest_angle);
    vat_joint mixed = mix_lengths(&a, &b, weight);
    mix_angles(a.rotation, b.rotation, fabsf(turn) < MOST_TURN ? turn : vat_wrap_turns(turn),
               weight, mixed.rotation);
    // A layer may replace the rotation alone, so a mirror must stay where the stronger pose has it.
    for (int axis = 0; axis < 2; axis++)
        if ((weight < 0.5f ? from : to)->scale[axis] < 0) {
            mixed.rotation[axis] -= 0.5f;
            mixed.scale[axis] = -mixed.scale[axis];
        }
    return mixed;
}

float vat_weight_under_joint(const vat_joint *from, const vat_joint *to, float weight) {
    float a = vat_min(fabsf(from->scale[0]), fabsf(from->scale[1])) + LEAST_SCALE;
    float b = vat_min(fabsf(to->scale[0]), fabsf(to->scale[1])) + LEAST_SCALE;
    float share = weight * vat_min(EVEN_RATIO * b / a, 1);
    return share / (share + (1 - weight) * vat_min(EVEN_RATIO * a / b, 1));
}

vat_joint vat_fade_joint_3d(const vat_joint *from, const vat_joint *to, float weight) {
    vat_joint mixed = mix_lengths(from, to, weight);
    float cosine = fabsf(cosine_between(from->rotation, to->rotation));
    float shares[2] = {1 - weight, weight};
    for (int i = 0; i < 2 && cosine < 0.99f; i++)
        shares[i] = sinf(shares[i] * acosf(cosine));
    add_quaternions(from->rotation, shares[0], to->rotation, shares[1], mixed.rotation);
    return mixed;
}

vat_affine vat_joint_to_affine(const vat_joint *joint, bool is_3d) {
    const float *t = joint->translation, *scale = joint->scale;
    if (is_3d) {
        vat_affine affine = {{[9] = t[0], t[1], t[2]}};
        vat_rotation_matrix(joint->rotation, affine.m);
        for (int i = 0; i < 9; i++)
            affine.m[i] *= scale[i / 3];
        return affine;
    }
    float x = VAT_FULL_TURN * joint->rotation[0], y = VAT_FULL_TURN * joint->rotation[1];
    float cos_x = cosf(x), sin_x = sinf(x);
    float cos_y = y == x ? cos_x : cosf(y), sin_y = y == x ? sin_x : sinf(y);
    return (vat_affine){{scale[0] * cos_x, scale[0] * sin_x, 0, -scale[1] * sin_y, scale[1] * cos_y,
                         0, 0, 0, 1, t[0], t[1], 0}};
}
