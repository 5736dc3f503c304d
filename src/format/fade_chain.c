#include "fade_chain.h"

// A residual is measured at some samples only, and grows if a fade enlarges its bones.
#define RESIDUAL_MARGIN 1.5f

size_t vat_chain_scratch_bytes(const vat_asset *asset) {
    return vat_pose_buffer_bytes(asset) + vat_pose_scratch_bytes(asset);
}

void vat_pose_chain(const vat_fade_chain *chain, void *scratch, void *block) {
    size_t bytes = vat_pose_buffer_bytes(chain->asset);
    vat_pose_buffer pose = vat_view_pose(chain->asset, block);
    vat_pose_buffer next = vat_view_pose(chain->asset, scratch);
    scratch = (char *)scratch + bytes;
    if (chain->skips_vertices)
        pose.vertices = next.vertices = NULL;
    if (!chain->base) {
        // The vertices of absent parts are never written, and would differ from run to run.
        memset(block, 0, bytes);
        vat_sample_pose_buffer(chain->moments, true, scratch, &pose);
    } else if (chain->base != block) {
        memcpy(block, chain->base, bytes);
    }
    for (int link = !chain->base; link < chain->count; link++) {
        vat_sample_pose_buffer(&chain->moments[link], true, scratch, &next);
        vat_fade_poses(&pose, &next, chain->shares[link], scratch);
    }
}

// ---- Sockets ------------------------------------------------------------------------------------

// One joint along a chain. Index 0 is the base, and a link's index is its own plus 1.
typedef struct joint_history {
    vat_joint own[VAT_MAX_FADE_LINKS + 1];   // in that link's clip alone
    vat_joint mixed[VAT_MAX_FADE_LINKS + 1]; // after that link
} joint_history;

static void follow_joint(const vat_fade_chain *chain, int joint, const joint_history *parent,
                         joint_history *out) {
    if (chain->base)
        out->own[0] = out->mixed[0] = vat_view_pose(chain->asset, chain->base).joints[joint];
    for (int i = 1; i <= chain->count; i++) {
        out->own[i] = out->mixed[i] = vat_joint_at(&chain->moments[i - 1], (uint32_t)joint);
        if (chain->base || i > 1)
            out->mixed[i] = vat_fade_joint(
                chain->asset, joint, (vat_joint_pair){&out->mixed[i - 1], &out->own[i]},
                (vat_joint_pair){&parent->mixed[i - 1], &parent->own[i]}, chain->shares[i - 1]);
    }
}

static void apply_joint(const vat_asset *asset, const vat_joint *joint, vat_affine *world) {
    vat_affine local = vat_joint_to_affine(joint, asset->kind.is_3d);
    *world = vat_multiply_affines(world, &local);
}

// Returns a joint's mixed matrix. Unless `own` is NULL, it gets the matrix in each source alone.
static vat_affine walk_down_to(const vat_fade_chain *chain, int joint, vat_affine *own) {
    const vat_asset *asset = chain->asset;
    uint16_t path[VAT_MAX_JOINT_DEPTH];
    int depth = 0;
    for (; joint >= 0; joint = asset->skeleton.parents[joint])
        path[depth++] = (uint16_t)joint;
    vat_affine mixed = VAT_IDENTITY;
    for (int i = 0; own && i <= chain->count; i++)
        own[i] = VAT_IDENTITY;
    joint_history histories[2];
    while (depth-- > 0) {
        joint_history *history = &histories[depth % 2];
        follow_joint(chain, path[depth], &histories[(depth + 1) % 2], history);
        apply_joint(asset, &history->mixed[chain->count], &mixed);
        for (int i = !chain->base; own && i <= chain->count; i++)
            apply_joint(asset, &history->own[i], &own[i]);
    }
    return mixed;
}

vat_affine vat_chain_socket(const vat_fade_chain *chain, int socket) {
    const vat_asset *asset = chain->asset;
    if (socket >= asset->info.socket_count)
        return walk_down_to(chain, socket - asset->info.socket_count, NULL);
    const vat_binding *binding = &asset->skeleton.sockets[socket];
    uint32_t channel = vat_socket_channel(asset, socket);
    vat_affine own[VAT_MAX_FADE_LINKS + 1], residual = {0};
    vat_affine mixed = walk_down_to(chain, binding->joint, own);
    for (int i = !chain->base; i <= chain->count; i++) {
        vat_affine exact, bound = vat_multiply_affines(&own[i], &binding->offset);
        if (i == 0)
            exact = vat_view_pose(asset, chain->base).transforms[channel - asset->part_count];
        else
            vat_affine_at(&chain->moments[i - 1], channel, exact.m);
        float weight = i == !chain->base ? 1 : chain->shares[i - 1].weight;
        for (int k = 0; k < 12; k++)
            residual.m[k] = vat_mix(residual.m[k], exact.m[k] - bound.m[k], weight);
    }
    mixed = vat_multiply_affines(&mixed, &binding->offset);
    for (int k = 0; k < 12; k++)
        mixed.m[k] += residual.m[k];
    return mixed;
}

// ---- Bounds -------------------------------------------------------------------------------------

// In 2D, most bones of a large skeleton carry only what other clips show.
static void mark_part(const vat_asset *asset, const vat_part *part, bool *carries) {
    const vat_skeleton *skeleton = &asset->skeleton;
    uint32_t end = skeleton->first_influence[part->first_id + part->vertex_count];
    for (uint32_t i = skeleton->first_influence[part->first_id]; i < end; i++)
        carries[skeleton->influences[i].bone] = true;
}

void vat_mark_clip_bones(const vat_moment *moment, bool *carries) {
    const vat_asset *asset = moment->asset;
    for (uint32_t part = 0; part < asset->part_count && !asset->kind.is_3d; part++)
        if (moment->tracks[part].flags & VAT_TRACK_SHOWN)
            mark_part(asset, &asset->parts[part], carries);
}

void vat_mark_chain_bones(const vat_fade_chain *chain, bool *carries) {
    const vat_asset *asset = chain->asset;
    const vat_part_state *base = chain->base ? vat_view_pose(asset, chain->base).parts : NULL;
    memset(carries, asset->kind.is_3d, asset->skeleton.bone_count);
    for (uint32_t part = 0; base && part < asset->part_count && !asset->kind.is_3d; part++)
        if (base[part].copy)
            mark_part(asset, &asset->parts[part], carries);
    for (int link = 0; link < chain->count; link++)
        vat_mark_clip_bones(&chain->moments[link], carries);
}

vat_box vat_box_of_bones(const vat_asset *asset, const vat_affine *bones, const bool *carries,
                         float residual) {
    const vat_skeleton *skeleton = &asset->skeleton;
    vat_box box = vat_empty_box();
    for (uint32_t bone = 0; bone < skeleton->bone_count; bone++)
        if (carries[bone] && !vat_box_is_empty(&skeleton->bone_boxes[bone])) {
            vat_box moved = vat_transform_box(bones[bone].m, &skeleton->bone_boxes[bone]);
            vat_box_add_box(&box, &moved);
        }
    for (int i = 0; i < (asset->kind.is_3d ? 3 : 2) && !vat_box_is_empty(&box); i++) {
        box.min[i] -= RESIDUAL_MARGIN * residual;
        box.max[i] += RESIDUAL_MARGIN * residual;
    }
    return box;
}

// The scratch memory holds three arrays of joints. Matrices then take the place of the third.
vat_box vat_chain_box(const vat_fade_chain *chain, void *scratch) {
    const vat_asset *asset = chain->asset;
    const vat_skeleton *skeleton = &asset->skeleton;
    size_t count = skeleton->joint_count;
    vat_joint *pose = scratch, *next = pose + count, *mixed = next + count;
    float residual = chain->base ? skeleton->residual : chain->moments[0].clip->residual;
    if (chain->base)
        memcpy(pose, chain->base, count * sizeof *pose);
    else
        vat_sample_joints(chain->moments, pose);
    for (int link = !chain->base; link < chain->count; link++) {
        vat_sample_joints(&chain->moments[link], next);
        vat_fade_joints(asset, pose, next, chain->shares[link], mixed);
        memcpy(pose, mixed, count * sizeof *pose);
        residual = vat_max(residual, chain->moments[link].clip->residual);
    }
    vat_affine *worlds = (vat_affine *)(void *)mixed, *bones = worlds + count;
    bool *carries = (bool *)(bones + skeleton->bone_count);
    vat_pose_bones(asset, pose, worlds, bones);
    vat_mark_chain_bones(chain, carries);
    return vat_box_of_bones(asset, bones, carries, residual);
}
