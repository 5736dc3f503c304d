// Writes the skeleton's share of vat.json and vat.mesh.json.
#include "text.h"

bool vat_number_bones(vat_asset_builder *builder) {
    const vat_recorder *recorder = builder->recorder;
    const vat_recorded_skeleton *skeleton = &recorder->skeleton;
    size_t count = (size_t)recorder->desc.bone_count;
    builder->bone_of = vat_builder_allocate(builder, count, sizeof *builder->bone_of);
    for (size_t i = 0; builder->bone_of && i < count; i++)
        if (skeleton->joint_count == 0 || skeleton->joints[i].is_bone)
            builder->bone_of[i] = builder->bone_count++;
    builder->joint_radii = vat_builder_allocate(builder, count, sizeof *builder->joint_radii);
    return builder->bone_of && builder->joint_radii;
}

// Gives each joint that carries a part of the clip its radius, and the others one below zero.
static void find_radii(const vat_recorder *recorder, const vat_baked_clip *clip, float *radii) {
    const vat_recorded_skeleton *skeleton = &recorder->skeleton;
    for (size_t i = 0; i < skeleton->joint_count; i++)
        radii[i] =
            recorder->kind.is_3d && skeleton->joints[i].is_bone ? skeleton->joints[i].radius : -1;
    for (int skin = 0; !recorder->kind.is_3d && skin < recorder->desc.skin_count; skin++)
        for (size_t t = 0; t < clip->skins[skin].track_count; t++) {
            const vat_channel *channel =
                &recorder->channels.items[clip->skins[skin].tracks[t].channel];
            size_t count = channel->kind == VAT_CHANNEL_PART
                               ? vat_count_influences(recorder, &channel->part)
                               : 0;
            for (size_t i = 0; i < count; i++)
                radii[channel->part.bones[i]] = skeleton->joints[channel->part.bones[i]].radius;
        }
}

// A mixed joint's offset and stretch lie between those of two clips, so chaining the largest that
// any clip has bounds every fade.
static float find_reach(vat_asset_builder *builder, const vat_baked_clip *clip) {
    const vat_recorded_skeleton *skeleton = &builder->recorder->skeleton;
    float *radii = builder->joint_radii, reach = 0;
    find_radii(builder->recorder, clip, radii);
    for (size_t i = skeleton->joint_count; i-- > 0;) {
        const vat_recorded_joint *joint = &skeleton->joints[i];
        float *outer = joint->parent < 0 ? &reach : &radii[joint->parent];
        if (radii[i] >= 0)
            *outer = vat_max(*outer, joint->most_offset + joint->most_stretch * radii[i]);
    }
    return vat_min(1.01f * reach + 2 * clip->residual, 1e11f);
}

static void put_binding(vat_text *text, vat_binding binding) {
    vat_put_next(text, "\n      ");
    vat_put(text, binding.joint < 0 ? "{" : "{\"joint\": %d", binding.joint);
    bool is_identity = true;
    for (int i = 0; i < 12; i++)
        is_identity &= binding.offset.m[i] == VAT_IDENTITY.m[i];
    for (int i = 0; i < 12 && !is_identity; i++)
        vat_put(text, i ? ",%f" : ", \"offset\": [%f", binding.offset.m[i]);
    vat_put(text, is_identity ? "}" : "]}");
}

void vat_put_skeleton(vat_text *text) {
    const vat_recorder *recorder = text->builder->recorder;
    const vat_recorded_joint *joints = recorder->skeleton.joints;
    size_t count = recorder->skeleton.joint_count;
    vat_put(text, "  \"skeleton\": {\n    \"keyStart\": %u,\n    \"joints\": [",
            text->builder->joint_key_start);
    for (size_t i = 0; i < count; i++) {
        vat_put_next(text, "\n      ");
        vat_put(text, joints[i].parent < 0 ? "{\"name\": %q" : "{\"name\": %q, \"parent\": %d",
                joints[i].name, joints[i].parent);
        const vat_joint *rest = &joints[i].rest;
        vat_put(text, recorder->kind.is_3d ? "}" : ", \"angle\": %f}",
                vat_wrap_turns(rest->rotation[0] + (rest->scale[0] < 0 ? 0.5f : 0)));
    }
    vat_put(text, "\n    ],\n    \"bones\": [");
    for (size_t i = 0; i < count; i++)
        if (joints[i].is_bone)
            put_binding(text, (vat_binding){(int)i, recorder->kind.is_3d ? joints[i].inverse_bind
                                                                         : VAT_IDENTITY});
    vat_put(text, "\n    ],\n    \"sockets\": [");
    for (size_t i = 0; i < recorder->channels.count; i++)
        if (recorder->channels.items[i].kind == VAT_CHANNEL_SOCKET)
            put_binding(text, recorder->channels.items[i].binding);
    vat_put(text, "]\n  },\n");
}

static void put_keyed(vat_text *text, const vat_baked_clip *clip) {
    const vat_asset_builder *builder = text->builder;
    vat_put(text, ",\n      \"keyedJoints\": [");
    for (size_t i = 0; i < builder->recorder->skeleton.joint_count; i++) {
        vat_put_next(text, "");
        vat_put(text, "%d", clip->keyed_joints[i]);
    }
    vat_put(text, "], \"keyedParts\": [");
    for (int i = 0; i < clip->keyed_part_count; i++) {
        size_t channel = (size_t)clip->keyed_parts[i] - 1;
        uint32_t part = builder->output_of[channel];
        // A part that no clip shows is not in the asset.
        if (part >= builder->part_count ||
            builder->outputs[part].channel != &builder->recorder->channels.items[channel])
            continue;
        vat_put_next(text, "");
        vat_put(text, "%u", part);
    }
    vat_put(text, "]");
}

void vat_put_joint_tracks(vat_text *text, const vat_baked_clip *clip) {
    const vat_recorder *recorder = text->builder->recorder;
    const vat_joint_track *track = clip->joint_tracks;
    if (clip->keyed_joints)
        put_keyed(text, clip);
    vat_put(text, ",\n      \"reach\": %f, \"residual\": %f, \"jointFps\": %g, \"jointTracks\": [",
            find_reach(text->builder, clip), vat_min(clip->residual, 1e11f), clip->joint_fps);
    for (int skin = 0; skin < recorder->desc.skin_count; skin++) {
        vat_put(text, skin ? ", [" : "[");
        for (size_t i = 0; i < recorder->skeleton.joint_count; i++, track++) {
            vat_put_next(text, i % 8 ? " " : "\n        ");
            vat_put(text, "%u,%u,%u", track->address, track->stride, track->flags);
        }
        vat_put(text, "]");
    }
    vat_put(text, "]");
}

void vat_put_influences(vat_text *text) {
    const vat_asset_builder *builder = text->builder;
    vat_put(text, ",\n  \"influenceCounts\": [");
    for (uint32_t i = 0; i < builder->part_count; i++) {
        const vat_part_desc *part = &builder->outputs[i].channel->part;
        for (int v = 0; v < part->vertex_count; v++) {
            vat_put_next(text, v ? "" : "\n    ");
            vat_put(text, "%d",
                    i < builder->mask_count  ? 0
                    : part->influence_counts ? part->influence_counts[v]
                                             : 1);
        }
    }
    vat_put(text, "\n  ],\n  \"influences\": [");
    for (uint32_t i = builder->mask_count; i < builder->part_count; i++) {
        const vat_part_desc *part = &builder->outputs[i].channel->part;
        size_t count = vat_count_influences(builder->recorder, part);
        for (size_t k = 0; k < count; k++) {
            vat_put_next(text, k ? "" : "\n    ");
            vat_put(text, "%u,%f,%f,%f", builder->bone_of[part->bones[k]], part->weights[k],
                    part->positions[2 * k], part->positions[2 * k + 1]);
        }
    }
    vat_put(text, "\n  ]");
}
