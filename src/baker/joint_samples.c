// Turns the bones' matrices into transforms relative to their parents. The matrices are the final
// ones, after any constraint, so nothing of the source's rig has to be understood here.
#include "recorder.h"
#include "transforms.h"

// A parent that is this much thinner than at rest says nothing reliable about its children.
#define FLAT_SHARE 1e-3f
#define LEAST_THICKNESS 1e-6f
#define LEAST_AXIS 1e-12f
#define FULL_TURN 6.283185307f

float vat_thickness(const vat_affine *affine, bool is_3d) {
    float cofactors[9], volume = fabsf(vat_cofactors(affine->m, cofactors)), face = 0;
    for (size_t axis = 0; axis < (is_3d ? 3u : 2u); axis++)
        face = vat_max(face, vat_length(cofactors + 3 * axis));
    return face > 0 ? volume / face : 0;
}

// An axis that would turn by over a quarter has its scale negated instead, so that a scale which
// passes through zero stays smooth.
static void split_2d(const float m[9], const vat_joint *before, vat_joint *joint) {
    for (size_t axis = 0; axis < 2; axis++) {
        float x = axis ? m[4] : m[0], y = axis ? -m[3] : m[1], length = hypotf(x, y);
        float turn = vat_wrap_turns(atan2f(y, x) / FULL_TURN - before->rotation[axis]);
        bool is_reversed = fabsf(turn) > 0.25f;
        joint->scale[axis] = is_reversed ? -length : length;
        if (length >= LEAST_AXIS)
            joint->rotation[axis] =
                vat_wrap_turns(atan2f(y, x) / FULL_TURN + (is_reversed ? 0.5f : 0));
    }
}

// Keeps the signs of the scales before, unless the matrix has become or ceased to be a mirror. The
// axis that has turned furthest then changes its sign.
static void split_3d(const float m[9], const vat_joint *before, vat_joint *joint) {
    float axes[12] = {0}, earlier[9], cofactors[9];
    size_t flat = 0, flat_count = 0, furthest = 0;
    vat_rotation_matrix(before->rotation, earlier);
    for (size_t axis = 0; axis < 3; axis++) {
        float length = vat_length(m + 3 * axis);
        joint->scale[axis] = before->scale[axis] < 0 ? -length : length;
        for (size_t i = 0; i < 3 && length >= LEAST_AXIS; i++)
            axes[3 * axis + i] = m[3 * axis + i] / joint->scale[axis];
        flat_count += length < LEAST_AXIS;
        flat = length < LEAST_AXIS ? axis : flat;
        if (vat_dot(axes + 3 * axis, earlier + 3 * axis) <
            vat_dot(axes + 3 * furthest, earlier + 3 * furthest))
            furthest = axis;
    }
    if (flat_count > 1)
        return;
    bool is_mirror = vat_cofactors(axes, cofactors) < 0;
    if (flat_count == 1)
        memcpy(axes + 3 * flat, cofactors + 3 * flat, 3 * sizeof *axes);
    for (size_t axis = 0; is_mirror && axis < 3; axis++)
        furthest = joint->scale[axis] < 0 ? axis : furthest;
    for (size_t i = 0; is_mirror && i < 3; i++)
        axes[3 * furthest + i] *= -1;
    joint->scale[furthest] *= is_mirror ? -1 : 1;
    memcpy(joint->rotation, vat_affine_to_bone(axes).rotation, sizeof joint->rotation);
}

vat_joint vat_affine_to_joint(const vat_affine *affine, const vat_joint *before, bool is_3d) {
    vat_joint joint = *before;
    memcpy(joint.translation, affine->m + 9, 3 * sizeof *affine->m);
    if (is_3d)
        split_3d(affine->m, before, &joint);
    else
        split_2d(affine->m, before, &joint);
    return joint;
}

static const vat_affine *world_at(const vat_recorder *recorder, size_t joint, int sample) {
    const vat_joint_capture *capture = &recorder->open->joints;
    return capture->worlds[joint].moves ? &capture->worlds[joint].samples[sample]
                                        : &capture->latest[joint];
}

// A joint's matrix in the space of its parent, or false if the parent is flat.
static bool find_local(const vat_recorder *recorder, size_t joint, int sample, vat_affine *local) {
    const vat_recorded_skeleton *skeleton = &recorder->skeleton;
    int parent = skeleton->joints[joint].parent;
    *local = *world_at(recorder, joint, sample);
    if (parent < 0)
        return true;
    // Subtracting the origins first keeps the precision of a character that is far from its own.
    vat_affine turn = *world_at(recorder, (size_t)parent, sample), inverse;
    for (int i = 9; i < 12; i++) {
        local->m[i] -= turn.m[i];
        turn.m[i] = 0;
    }
    float least = vat_max(FLAT_SHARE * skeleton->joints[parent].rest_thickness, LEAST_THICKNESS);
    if (vat_thickness(&turn, recorder->kind.is_3d) < least || !vat_invert_affine(&turn, &inverse))
        return false;
    *local = vat_multiply_affines(&inverse, local);
    return true;
}

// What a sample leaves undefined comes from the sample before. At the start it comes from the
// first that defines it all, or else from the rest pose.
static void derive_joint(const vat_recorder *recorder, size_t joint, int count, vat_joint *out) {
    bool is_3d = recorder->kind.is_3d;
    vat_joint before = recorder->skeleton.joints[joint].rest;
    vat_affine local;
    for (int sample = 0; sample < count; sample++)
        if (find_local(recorder, joint, sample, &local) &&
            vat_thickness(&local, is_3d) > LEAST_AXIS) {
            before = vat_affine_to_joint(&local, &before, is_3d);
            break;
        }
    for (int sample = 0; sample < count; sample++) {
        if (find_local(recorder, joint, sample, &local))
            before = vat_affine_to_joint(&local, &before, is_3d);
        out[sample] = before;
    }
}

static const vat_series *series_of(const vat_recorder *recorder, size_t channel) {
    return &recorder->open->captures[recorder->open->sample.skin].series.items[channel];
}

// Does for a root joint what vat_finish_series() does for the channels.
static void subtract_travel(const vat_recorder *recorder, vat_joint *samples) {
    size_t socket = (size_t)recorder->root_socket - 1;
    const vat_series *series = series_of(recorder, socket);
    for (int sample = 0; sample < recorder->open->sample.count; sample++) {
        const float *now = vat_series_sample(series, &recorder->channels.items[socket], sample);
        for (int i = 0; i < (recorder->kind.is_3d ? 3 : 2); i++)
            if (recorder->root_axes[i])
                samples[sample].translation[i] -= now[9 + i] - series->samples[9 + i];
    }
}

// A socket keeps one offset from its joint, which the first sample that can tell it gives.
static void find_socket_offset(vat_recorder *recorder, size_t socket) {
    vat_channel *channel = &recorder->channels.items[socket];
    const vat_open_clip *open = recorder->open;
    for (int sample = 0; sample < open->sample.count && !channel->has_offset; sample++) {
        vat_affine own, inverse;
        const vat_affine *world = world_at(recorder, (size_t)channel->binding.joint, sample);
        memcpy(own.m, vat_series_sample(series_of(recorder, socket), channel, sample),
               sizeof own.m);
        channel->has_offset = vat_thickness(world, recorder->kind.is_3d) >= LEAST_THICKNESS &&
                              vat_invert_affine(world, &inverse);
        if (channel->has_offset)
            channel->binding.offset = vat_multiply_affines(&inverse, &own);
    }
}

// `spare` is room for every sample, or NULL. A series that keeps that room takes it.
static bool derive_series(vat_recorder *recorder, size_t joint, vat_joint **spare) {
    vat_open_clip *open = recorder->open;
    const vat_world_series *worlds = open->joints.worlds;
    size_t joints = recorder->skeleton.joint_count;
    int parent = recorder->skeleton.joints[joint].parent;
    bool travels = recorder->root && parent < 0;
    bool moves = worlds[joint].moves || (parent >= 0 && worlds[parent].moves) || travels;
    int count = moves ? open->sample.count : 1;
    vat_joint *samples = moves && *spare ? *spare
                                         : vat_recorder_allocate(recorder, &open->arena,
                                                                 (size_t)count, sizeof *samples);
    if (!samples)
        return false;
    derive_joint(recorder, joint, count, samples);
    if (travels)
        subtract_travel(recorder, samples);
    vat_joint_series *kept = open->joints.locals + (size_t)open->sample.skin * joints + joint;
    bool repeats = open->sample.skin > 0 && (kept - joints)->count == count &&
                   memcmp((const void *)(kept - joints)->samples, (const void *)samples,
                          (size_t)count * sizeof *samples) == 0;
    *kept = repeats ? *(kept - joints) : (vat_joint_series){samples, count};
    if (moves)
        *spare = repeats ? samples : NULL;
    return true;
}

bool vat_derive_joints(vat_recorder *recorder) {
    vat_joint *spare = NULL;
    for (size_t joint = 0; joint < recorder->skeleton.joint_count; joint++)
        if (!derive_series(recorder, joint, &spare))
            return false;
    for (size_t i = 0; i < recorder->channels.count; i++)
        if (recorder->channels.items[i].kind == VAT_CHANNEL_SOCKET &&
            recorder->channels.items[i].binding.joint >= 0)
            find_socket_offset(recorder, i);
    return true;
}
