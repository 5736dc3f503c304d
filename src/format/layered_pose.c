#include "layered_pose.h"

#include "quaternion.h"

void vat_prepare_layers(vat_layered_pose *pose) {
    const vat_asset *asset = pose->base.asset;
    const vat_skeleton *skeleton = &asset->skeleton;
    for (int i = 0; i < pose->base.count; i++)
        pose->base_joints[i] = vat_joints_at(&pose->base.moments[i]);
    for (vat_layer_link *link = pose->links; link < pose->links + pose->count; link++) {
        ptrdiff_t clip = link->moment.clip - asset->clips;
        ptrdiff_t reference = vat_reference_of(link->style, (int)clip);
        link->joints = vat_joints_at(&link->moment);
        link->reference = link->style.additive
                              ? link->joints.tracks + (reference - clip) * asset->info.skin_count *
                                                          (ptrdiff_t)skeleton->joint_count
                              : NULL;
        link->layering = skeleton->layering + (size_t)clip * vat_layering_words(asset);
        link->subtree = vat_subtree_of(asset, link->style);
    }
}

// The vat_keyed flags of what a link changes. `index` is that of a layering word.
static uint32_t find_say(const vat_layer_link *link, size_t index, bool only_keyed) {
    uint32_t word = link->layering[index], order = word >> 16;
    if (order < (link->subtree & 0xFFFF) || order >= link->subtree >> 16)
        return 0;
    return only_keyed ? word & VAT_LAYERING_KEYED : VAT_LAYERING_KEYED;
}

// ---- Joints -------------------------------------------------------------------------------------

// A joint after the first `count` links of the base.
// NOLINTNEXTLINE(misc-no-recursion): no deeper than the chain is long
static vat_joint base_joint(const vat_layered_pose *pose, int joint, int count) {
    const vat_fade_chain *chain = &pose->base;
    const vat_asset *asset = chain->asset;
    if (count == 0)
        return ((const vat_joint *)chain->base)[joint];
    vat_joint own = vat_read_joint(asset, &pose->base_joints[count - 1], joint), above[2];
    if (count == 1 && !chain->base)
        return own;
    vat_share share = chain->shares[count - 1];
    int parent = asset->skeleton.parents[joint];
    if (!asset->kind.is_3d && !share.is_even && parent >= 0) {
        above[0] = base_joint(pose, parent, count - 1);
        above[1] = vat_read_joint(asset, &pose->base_joints[count - 1], parent);
    }
    vat_joint before = base_joint(pose, joint, count - 1);
    return vat_fade_joint(asset, joint, (vat_joint_pair){&before, &own},
                          (vat_joint_pair){above, above + 1}, share);
}

static vat_joint add_difference(const vat_joint *beneath, const vat_joint *own,
                                const vat_joint *reference, bool is_3d) {
    vat_joint sum = {0};
    for (int i = 0; i < 3; i++) {
        sum.translation[i] =
            beneath->translation[i] + (own->translation[i] - reference->translation[i]);
        sum.scale[i] = beneath->scale[i] + (own->scale[i] - reference->scale[i]);
    }
    const float *r = reference->rotation;
    if (is_3d) {
        vat_multiply_quaternions((float[]){-r[0], -r[1], -r[2], r[3]}, own->rotation, sum.rotation);
        vat_multiply_quaternions(beneath->rotation, sum.rotation, sum.rotation);
    } else {
        for (int i = 0; i < 2; i++)
            sum.rotation[i] = beneath->rotation[i] + (own->rotation[i] - r[i]);
    }
    return sum;
}

// What a link would make of a joint at its full weight.
static vat_joint layer_joint(const vat_asset *asset, const vat_layer_link *link, int joint,
                             uint32_t say, const vat_joint *beneath) {
    vat_joint own = vat_read_joint(asset, &link->joints, joint);
    if (link->reference) {
        const vat_joint_track *track = link->reference + joint;
        vat_joint reference = vat_decode_joint(asset->skeleton.keys + track->address, track->flags,
                                               asset->kind.is_3d);
        own = add_difference(beneath, &own, &reference, asset->kind.is_3d);
    }
    if (!(say & VAT_LAYERING_TRANSLATION))
        memcpy(own.translation, beneath->translation, sizeof own.translation);
    if (!(say & VAT_LAYERING_ROTATION))
        memcpy(own.rotation, beneath->rotation, sizeof own.rotation);
    if (!(say & VAT_LAYERING_SCALE))
        memcpy(own.scale, beneath->scale, sizeof own.scale);
    return own;
}

vat_joint vat_layered_joint(const vat_layered_pose *pose, int joint) {
    const vat_asset *asset = pose->base.asset;
    vat_joint mixed = base_joint(pose, joint, pose->base.count), beneath = mixed;
    bool differs = false; // from what lies beneath
    for (const vat_layer_link *link = pose->links; link < pose->links + pose->count; link++) {
        if (link->starts_layer) {
            beneath = mixed;
            differs = false;
        }
        uint32_t say = find_say(link, (size_t)joint, link->style.only_keyed);
        if (link->weight == 0 || !(say || differs))
            continue;
        vat_joint own = say ? layer_joint(asset, link, joint, say, &beneath) : beneath;
        mixed = link->weight == 1 ? own
                                  : vat_fade_joint_evenly(asset, joint, &mixed, &own, link->weight);
        differs = true;
    }
    return mixed;
}

// ---- Parts --------------------------------------------------------------------------------------

// The last is the one that starts a chain's scratch memory.
enum {
    MIXED,
    BENEATH,
    REFERENCE,
    NEXT,
    BUFFERS,
};

size_t vat_layered_scratch_bytes(const vat_asset *asset) {
    return (BUFFERS - 1) * vat_pose_buffer_bytes(asset) + vat_chain_scratch_bytes(asset);
}

static void copy_part(const vat_pose_buffer *to, const vat_pose_buffer *from, uint32_t index) {
    const vat_part *part = &to->asset->parts[index];
    size_t floats = vat_pose_vertex_floats(to->asset->kind);
    to->parts[index] = from->parts[index];
    memcpy(to->vertices + part->first_id * floats, from->vertices + part->first_id * floats,
           part->vertex_count * floats * sizeof(float));
}

static void add_part(const vat_pose_buffer buffers[BUFFERS], const vat_part *part) {
    size_t floats = vat_pose_vertex_floats(buffers->asset->kind);
    for (size_t at = part->first_id * floats; at < (part->first_id + part->vertex_count) * floats;
         at += floats) {
        const float *beneath = buffers[BENEATH].vertices + at,
                    *reference = buffers[REFERENCE].vertices + at;
        float *own = buffers[NEXT].vertices + at, normals[3][3];
        for (size_t i = 0; i < (floats == 2 ? 2 : 3); i++)
            own[i] += beneath[i] - reference[i];
        if (floats == 2)
            continue;
        vat_unpack_normal(own[3], normals[0]);
        vat_unpack_normal(beneath[3], normals[1]);
        vat_unpack_normal(reference[3], normals[2]);
        for (int i = 0; i < 3; i++)
            normals[0][i] += normals[1][i] - normals[2][i];
        own[3] = vat_pack_normal(normals[0]);
    }
}

static void sample_at_joints(const vat_moment *moment, const vat_joint *joints, void *scratch,
                             const vat_pose_buffer *out) {
    vat_sample_pose_buffer(moment, true, scratch, out);
    vat_mix_poses(out, out, 0, joints, scratch);
}

static void pose_link(const vat_layer_link *link, const vat_joint *joints,
                      const vat_pose_buffer buffers[BUFFERS], void *scratch) {
    const vat_asset *asset = buffers->asset;
    int clip = (int)(link->moment.clip - asset->clips);
    bool adds = vat_adds_residuals(asset, clip, link->style);
    sample_at_joints(&link->moment, joints, scratch, &buffers[NEXT]);
    if (adds) {
        int skin = (int)((size_t)(link->moment.tracks - asset->tracks) / asset->channel_count) %
                   asset->info.skin_count;
        vat_moment first = vat_find_moment(asset, vat_reference_of(link->style, clip), skin, 0, 0);
        sample_at_joints(&first, joints, scratch, &buffers[REFERENCE]);
    }
    for (uint32_t part = 0; part < asset->part_count; part++)
        if (!find_say(link, asset->skeleton.joint_count + (size_t)part, true))
            copy_part(&buffers[NEXT], &buffers[BENEATH], part);
        else if (adds && part >= asset->mask_count && buffers[NEXT].parts[part].copy &&
                 buffers[BENEATH].parts[part].copy && buffers[REFERENCE].parts[part].copy)
            add_part(buffers, &asset->parts[part]);
}

// Each pose is first carried to the final joints, after which mixing two is linear.
void *vat_pose_layers(const vat_layered_pose *pose, const vat_joint *joints, void *scratch) {
    const vat_asset *asset = pose->base.asset;
    size_t bytes = vat_pose_buffer_bytes(asset);
    char *blocks = scratch, *rest = blocks + BUFFERS * bytes;
    vat_pose_buffer buffers[BUFFERS];
    for (size_t i = 0; i < BUFFERS; i++)
        buffers[i] = vat_view_pose(asset, blocks + i * bytes);
    vat_pose_chain(&pose->base, blocks + NEXT * bytes, blocks);
    vat_mix_poses(&buffers[MIXED], &buffers[MIXED], 0, joints, rest);
    for (const vat_layer_link *link = pose->links; link < pose->links + pose->count; link++) {
        if (link->starts_layer)
            memcpy(blocks + BENEATH * bytes, blocks, bytes);
        if (link->weight == 0)
            continue;
        pose_link(link, joints, buffers, rest);
        vat_mix_poses(&buffers[MIXED], &buffers[NEXT], link->weight, joints, rest);
    }
    // In bone mode a residual is only the bake's rounding, which is not worth a walk for each clip.
    if (asset->kind.is_skinned)
        vat_pose_bones(asset, joints, (vat_affine *)(void *)rest, buffers[MIXED].transforms);
    return blocks;
}

vat_box vat_layered_box(const vat_layered_pose *pose, const vat_joint *joints, void *scratch) {
    const vat_asset *asset = pose->base.asset;
    vat_affine *worlds = scratch, *bones = worlds + asset->skeleton.joint_count;
    bool *carries = (bool *)(bones + asset->skeleton.bone_count);
    vat_pose_bones(asset, joints, worlds, bones);
    vat_mark_chain_bones(&pose->base, carries);
    float residual = asset->skeleton.residual;
    for (const vat_layer_link *link = pose->links; link < pose->links + pose->count; link++) {
        vat_mark_clip_bones(&link->moment, carries);
        if (vat_adds_residuals(asset, (int)(link->moment.clip - asset->clips), link->style))
            residual += 2 * link->weight * asset->skeleton.residual;
    }
    return vat_box_of_bones(asset, bones, carries, residual);
}
