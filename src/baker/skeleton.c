// The skeleton as the source declares it, and its matrices in each sample.
#include "recorder.h"

#define MAX_COORDINATE 1e9f

static bool all_within(const float *values, size_t count) {
    for (size_t i = 0; values && i < count; i++)
        if (!(fabsf(values[i]) <= MAX_COORDINATE))
            return false;
    return true;
}

const char *vat_find_skeleton_fault(const vat_recorder_desc *desc) {
    const vat_skeleton_desc *skeleton = desc->skeleton;
    if (desc->bones_2d && (!skeleton || desc->mode != VAT_MODE_2D))
        return "vat_recorder_desc.bones_2d needs VAT_MODE_2D and a skeleton";
    if (!skeleton)
        return NULL;
    if (desc->encoding == VAT_ENCODING_SPLIT)
        return "split-xy-rg cannot hold a skeleton; use VAT_ENCODING_PACKED";
    if (!skeleton->parents)
        return "the skeleton needs its bones' parents";
    for (int bone = 0; bone < desc->bone_count; bone++)
        if (skeleton->parents[bone] < -1 || skeleton->parents[bone] >= bone)
            return "each bone's parent must be -1 or an earlier bone, so that they form no cycle";
    size_t floats = 16 * (size_t)desc->bone_count;
    return all_within(skeleton->rest_pose, floats) && all_within(skeleton->inverse_binds, floats)
               ? NULL
               : "a bone's rest pose or inverse bind matrix is not finite";
}

// One of an array of matrices, in the asset's units and dimensions. Without the array, the
// identity.
static vat_affine take_affine(const vat_recorder *recorder, const float *matrices, size_t index) {
    vat_affine affine = VAT_IDENTITY;
    size_t axes = recorder->kind.is_3d ? 3 : 2;
    for (size_t row = 0; matrices && row < axes; row++) {
        const float *matrix = matrices + 16 * index;
        for (size_t column = 0; column < axes; column++)
            affine.m[3 * column + row] = matrix[4 * column + row];
        affine.m[9 + row] = matrix[12 + row] * recorder->desc.scale;
    }
    return affine;
}

static void set_rest(const vat_recorder *recorder, const float *rest_pose, size_t index,
                     vat_recorded_joint *joint) {
    bool is_3d = recorder->kind.is_3d;
    vat_affine world = take_affine(recorder, rest_pose, index), local = world, inverse;
    if (joint->parent >= 0) {
        vat_affine parent = take_affine(recorder, rest_pose, (size_t)joint->parent);
        local = vat_invert_affine(&parent, &inverse) ? vat_multiply_affines(&inverse, &world)
                                                     : VAT_IDENTITY;
    }
    vat_joint unmoved = {.rotation[3] = is_3d ? 1 : 0, .scale = {1, 1, 1}};
    joint->rest = vat_affine_to_joint(&local, &unmoved, is_3d);
    joint->rest_thickness = rest_pose ? vat_thickness(&world, is_3d) : 0;
}

void vat_copy_skeleton(vat_recorder *recorder, const vat_skeleton_desc *desc) {
    vat_recorded_skeleton *skeleton = &recorder->skeleton;
    size_t count = (size_t)recorder->desc.bone_count;
    skeleton->joints =
        vat_recorder_allocate(recorder, &recorder->arena, count, sizeof *skeleton->joints);
    for (size_t i = 0; skeleton->joints && i < count; i++) {
        vat_recorded_joint *joint = &skeleton->joints[skeleton->joint_count++];
        joint->name = vat_copy_text(recorder, desc->names ? desc->names[i] : NULL);
        joint->parent = desc->parents[i];
        joint->inverse_bind = take_affine(recorder, desc->inverse_binds, i);
        set_rest(recorder, desc->rest_pose, i, joint);
        int depth = 1;
        for (int at = joint->parent; at >= 0 && depth <= VAT_MAX_JOINT_DEPTH; depth++)
            at = skeleton->joints[at].parent;
        if (depth > VAT_MAX_JOINT_DEPTH)
            vat_fail_recorder(recorder, VAT_ERROR_LIMIT,
                              "bone \"%.100s\" lies over %d bones deep; leave out "
                              "vat_recorder_desc.skeleton",
                              joint->name, VAT_MAX_JOINT_DEPTH);
    }
}

// ---- What follows the bones ---------------------------------------------------------------------

size_t vat_count_influences(const vat_recorder *recorder, const vat_part_desc *part) {
    if (recorder->kind.is_3d)
        return 4 * (size_t)part->vertex_count;
    size_t count = 0;
    for (int v = 0; v < part->vertex_count; v++)
        count += part->influence_counts ? part->influence_counts[v] : 1;
    return count;
}

const char *vat_find_influence_fault(const vat_recorder *recorder, const vat_part_desc *desc) {
    const vat_recorded_skeleton *skeleton = &recorder->skeleton;
    bool is_3d = recorder->kind.is_3d;
    if (!desc->positions || !desc->bones || !desc->weights)
        return "with a skeleton it needs positions, bones and weights";
    for (int v = 0; !is_3d && desc->influence_counts && v < desc->vertex_count; v++)
        if (desc->influence_counts[v] == 0)
            return "a vertex has no influence";
    size_t count = vat_count_influences(recorder, desc);
    if (!all_within(desc->positions, is_3d ? 3 * (size_t)desc->vertex_count : 2 * count))
        return "a position is not a finite number";
    for (size_t i = 0; i < count; i++) {
        bool is_used = desc->weights[i] != 0 || !is_3d;
        if (!(fabsf(desc->weights[i]) <= 1e6f) ||
            (is_used && desc->bones[i] >= skeleton->joint_count))
            return "a weight is not finite, or is for a bone past vat_recorder_desc.bone_count";
        if (is_used && recorder->kind.is_skinned && recorder->clips.count > 0 &&
            !skeleton->joints[desc->bones[i]].is_bone)
            return "it is the first to use a bone, so add it before the first clip";
    }
    return NULL;
}

void vat_bind_part(vat_recorder *recorder, const vat_part_desc *part) {
    bool is_3d = recorder->kind.is_3d;
    size_t count = vat_count_influences(recorder, part);
    for (size_t i = 0; i < count; i++) {
        if (is_3d && part->weights[i] == 0)
            continue;
        vat_recorded_joint *joint = &recorder->skeleton.joints[part->bones[i]];
        float *given = (float *)part->positions + (is_3d ? i / 4 * 3 : 2 * i), local[3];
        vat_transform_point(joint->inverse_bind.m,
                            (float[]){given[0], given[1], is_3d ? given[2] : 0}, local);
        // An asset keeps each 2D position in its own bone's space.
        if (!is_3d)
            memcpy(given, local, 2 * sizeof *given);
        joint->is_bone = true;
        joint->radius = vat_max(joint->radius, vat_length(local));
    }
}

bool vat_bind_channel(vat_recorder *recorder, vat_channel *channel, const char *bone) {
    vat_recorded_skeleton *skeleton = &recorder->skeleton;
    bool is_socket = channel->kind == VAT_CHANNEL_SOCKET;
    const char *name = bone ? bone : is_socket ? channel->part.name : NULL;
    channel->binding = (vat_binding){-1, VAT_IDENTITY};
    for (size_t i = skeleton->joint_count; name && i-- > 0;)
        if (strcmp(skeleton->joints[i].name, name) == 0)
            channel->binding.joint = (int)i;
    if (channel->binding.joint >= 0 && !is_socket)
        skeleton->joints[channel->binding.joint].is_bone = true;
    return !bone || channel->binding.joint >= 0 || skeleton->joint_count == 0 ||
           vat_fail_recorder(recorder, VAT_ERROR_NOT_FOUND,
                             "\"%.100s\" follows the bone \"%.100s\", which the skeleton lacks",
                             channel->part.name, bone);
}

bool vat_copy_keyed(vat_recorder *recorder, const vat_clip_desc *desc, vat_baked_clip *clip) {
    size_t joints = recorder->skeleton.joint_count, parts = (size_t)desc->keyed_part_count;
    if (!desc->keyed_bones || joints == 0)
        return true;
    bool is_sound = desc->keyed_part_count >= 0 && (parts == 0 || desc->keyed_parts);
    for (size_t i = 0; i < joints; i++)
        is_sound &= desc->keyed_bones[i] <= VAT_LAYERING_KEYED;
    for (size_t i = 0; is_sound && i < parts; i++) {
        size_t index = (size_t)desc->keyed_parts[i] - 1;
        is_sound = index < recorder->channels.count &&
                   (recorder->channels.items[index].kind == VAT_CHANNEL_PART ||
                    recorder->channels.items[index].kind == VAT_CHANNEL_MASK);
    }
    if (!is_sound)
        return vat_fail_recorder(recorder, VAT_ERROR_ARGUMENT,
                                 "clip \"%s\": keyed_bones takes vat_keyed flags, and keyed_parts "
                                 "the numbers of parts and masks that have been added",
                                 desc->name);
    clip->keyed_joints = vat_recorder_allocate(recorder, &recorder->arena, joints, 1);
    clip->keyed_parts = vat_recorder_allocate(recorder, &recorder->arena, parts + 1, sizeof(int));
    if (!clip->keyed_joints || !clip->keyed_parts)
        return false;
    memcpy(clip->keyed_joints, desc->keyed_bones, joints);
    for (size_t i = 0; i < parts; i++)
        clip->keyed_parts[clip->keyed_part_count++] = desc->keyed_parts[i];
    return true;
}

// ---- Samples ------------------------------------------------------------------------------------

static bool reject(vat_recorder *recorder, const char *fault) {
    return vat_fail_recorder(recorder, VAT_ERROR_ARGUMENT, "clip \"%s\" at %.4f s: %s",
                             vat_latest_clip(recorder)->report.name, recorder->open->sample.time,
                             fault);
}

static bool keep_world(vat_recorder *recorder, size_t joint, const vat_affine *world) {
    vat_open_clip *open = recorder->open;
    vat_world_series *series = &open->joints.worlds[joint];
    vat_affine *latest = &open->joints.latest[joint];
    int index = open->sample.index;
    series->moves &= index > 0;
    if (index > 0 && !series->moves) {
        if (memcmp((const void *)latest, (const void *)world, sizeof *world) == 0)
            return true;
        if (!series->samples)
            series->samples = vat_recorder_allocate(recorder, &open->arena,
                                                    (size_t)open->sample.count, sizeof *world);
        series->moves = series->samples != NULL;
        for (int i = 0; i < index && series->moves; i++)
            series->samples[i] = *latest;
    }
    *latest = *world;
    if (series->moves)
        series->samples[index] = *world;
    if (!all_within(world->m, 12))
        vat_fail_recorder(
            recorder, VAT_ERROR_ARGUMENT,
            "clip \"%s\" at %.4f s: bone \"%.100s\" has a value that is not a number, "
            "or is past 1e9",
            vat_latest_clip(recorder)->report.name, open->sample.time,
            recorder->skeleton.joints[joint].name);
    return vat_recorder_ok(recorder);
}

const vat_affine *vat_record_joints(vat_recorder *recorder, const float *matrices) {
    vat_open_clip *open = recorder->open;
    vat_joint_capture *capture = &open->joints;
    size_t count = recorder->skeleton.joint_count, skins = (size_t)recorder->desc.skin_count;
    if (!capture->latest) {
        capture->latest = vat_recorder_allocate(recorder, &open->arena, count, sizeof(vat_affine));
        capture->worlds =
            vat_recorder_allocate(recorder, &open->arena, count, sizeof(vat_world_series));
        capture->locals =
            vat_recorder_allocate(recorder, &open->arena, skins * count, sizeof(vat_joint_series));
    }
    if (capture->recorded++ > open->sample.index)
        reject(recorder, "the bones are recorded twice");
    if (!vat_recorder_ok(recorder))
        return NULL;
    for (size_t i = 0; i < count; i++) {
        vat_affine world = take_affine(recorder, matrices, i);
        if (!keep_world(recorder, i, &world))
            return NULL;
    }
    return capture->latest;
}

bool vat_end_joint_sample(vat_recorder *recorder) {
    vat_open_clip *open = recorder->open;
    if (recorder->skeleton.joint_count == 0)
        return true;
    if (open->joints.recorded <= open->sample.index)
        return reject(recorder, "the bones were not recorded");
    if (open->joints.recorded < open->sample.count)
        return true;
    open->joints.recorded = 0;
    return vat_derive_joints(recorder);
}
