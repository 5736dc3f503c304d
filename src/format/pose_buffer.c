#include "pose_buffer.h"

_Static_assert(sizeof(vat_joint) == 48 && sizeof(vat_affine) == 48 && sizeof(vat_part_state) == 48,
               "three texels each");

vat_pose_layout vat_lay_out_pose(const vat_asset *asset) {
    vat_pose_layout layout = {.transforms = 3 * asset->skeleton.joint_count};
    layout.parts = layout.transforms + 3 * (asset->bone_count + (uint32_t)asset->info.socket_count);
    layout.vertices = layout.parts + 3 * asset->part_count;
    layout.texels = layout.vertices +
                    (uint32_t)((asset->id_count * vat_pose_vertex_floats(asset->kind) + 3) / 4);
    return layout;
}

vat_pose_buffer vat_view_pose(const vat_asset *asset, void *block) {
    vat_pose_layout layout = vat_lay_out_pose(asset);
    float(*texels)[4] = block;
    return (vat_pose_buffer){asset, block, (vat_affine *)(texels + layout.transforms),
                             (vat_part_state *)(texels + layout.parts),
                             (float *)(texels + layout.vertices)};
}

size_t vat_pose_scratch_bytes(const vat_asset *asset) {
    const vat_skeleton *skeleton = &asset->skeleton;
    size_t matrices = skeleton->joint_count +
                      3 * ((size_t)skeleton->bone_count + (size_t)asset->info.socket_count);
    return matrices * sizeof(vat_affine) + skeleton->joint_count * sizeof(vat_joint);
}

// ---- Joints -------------------------------------------------------------------------------------

static vat_joint_time joint_time(const vat_moment *moment) {
    const vat_clip *clip = moment->clip;
    const vat_clip_info *info = &clip->info;
    vat_joint_time time = {.total = (float)(info->duration * clip->joint_fps),
                           .count = clip->joint_ticks};
    double left = info->duration * info->fps - moment->frame;
    double frame = moment->frame + moment->mix * (left < 1 ? left : 1);
    bool is_last = moment->frame + 1 == (uint32_t)info->frame_count;
    time.tick = is_last ? time.total : (float)(frame * clip->joint_fps / info->fps);
    return time;
}

static const vat_joint_track *joint_tracks(const vat_moment *moment) {
    const vat_asset *asset = moment->asset;
    size_t clip_skin = (size_t)(moment->tracks - asset->tracks) / asset->channel_count;
    return asset->skeleton.tracks + clip_skin * asset->skeleton.joint_count;
}

vat_joint_reader vat_joints_at(const vat_moment *moment) {
    return (vat_joint_reader){joint_tracks(moment), joint_time(moment)};
}

vat_joint vat_joint_at(const vat_moment *moment, uint32_t joint) {
    const vat_asset *asset = moment->asset;
    return vat_play_joint(asset->skeleton.keys, joint_tracks(moment) + joint, joint_time(moment),
                          asset->kind.is_3d);
}

void vat_sample_joints(const vat_moment *moment, vat_joint *out) {
    const vat_asset *asset = moment->asset;
    const vat_joint_track *tracks = joint_tracks(moment);
    vat_joint_time time = joint_time(moment);
    for (uint32_t joint = 0; joint < asset->skeleton.joint_count; joint++)
        out[joint] = vat_play_joint(asset->skeleton.keys, &tracks[joint], time, asset->kind.is_3d);
}

void vat_pose_bones(const vat_asset *asset, const vat_joint *joints, vat_affine *worlds,
                    vat_affine *bones) {
    const vat_skeleton *skeleton = &asset->skeleton;
    for (uint32_t joint = 0; joint < skeleton->joint_count; joint++) {
        vat_affine local = vat_joint_to_affine(&joints[joint], asset->kind.is_3d);
        int parent = skeleton->parents[joint];
        worlds[joint] = parent < 0 ? local : vat_multiply_affines(&worlds[parent], &local);
    }
    for (uint32_t bone = 0; bone < skeleton->bone_count; bone++) {
        const vat_binding *binding = &skeleton->bones[bone];
        bones[bone] = asset->kind.is_3d
                          ? vat_multiply_affines(&worlds[binding->joint], &binding->offset)
                          : worlds[binding->joint];
    }
}

// ---- Vertices -----------------------------------------------------------------------------------

vat_affine vat_skin_vertex(const vat_asset *asset, const vat_part *part, uint32_t vertex,
                           const vat_affine *bones) {
    if (!asset->kind.is_3d || !VAT_3D)
        return vat_skin_vertex_2d(&asset->skeleton, part->first_id + vertex, bones);
    const vat_vertex_3d *bound =
        &asset->vertices_3d[asset->submeshes[part->first_submesh].first_vertex + vertex];
    vat_affine sum = {0};
    for (int influence = 0; influence < 4; influence++)
        for (int i = 0; i < 12 && bound->weights[influence]; i++)
            sum.m[i] += bones[bound->bones[influence]].m[i] *
                        ((float)bound->weights[influence] / UINT16_MAX);
    float place[3];
    vat_transform_point(sum.m, bound->position, place);
    memcpy(sum.m + 9, place, sizeof place);
    return sum;
}

float vat_pack_normal(const float normal[3]) {
    float scale = 511 / vat_max(vat_length(normal), 1e-18f);
    uint32_t word = 0;
    for (int i = 0; i < 3; i++)
        word |= (uint32_t)vat_min(vat_max(normal[i] * scale + 512.5f, 0), 1023) << (10 * i);
    return vat_word_to_float(word);
}

void vat_unpack_normal(float packed, float normal[3]) {
    for (int i = 0; i < 3; i++)
        normal[i] = ((float)(vat_float_to_word(packed) >> (10 * i) & 1023) - 512) / 511;
}

static void add_stored_normal(uint32_t word, float share, float sum[3]) {
    float u = (float)(word >> 16 & 0xFF) / 127 - 1, v = (float)(word >> 24) / 127 - 1;
    float z = 1 - fabsf(u) - fabsf(v), fold = vat_max(-z, 0);
    float normal[3] = {u - copysignf(fold, u), v - copysignf(fold, v), z};
    for (int i = 0; i < 3; i++)
        sum[i] += normal[i] * share / vat_length(normal);
}

static void read_vertices(const vat_moment *moment, const vat_part *part, const vat_keys *keys,
                          bool with_normals, float *out) {
    vat_mesh_kind kind = moment->asset->kind;
    size_t words = vat_vertex_words(kind), floats = vat_pose_vertex_floats(kind);
    const vat_box range = moment->clip->range; // a copy, which no write to `out` can change
    for (size_t v = 0; v < part->vertex_count; v++, out += floats) {
        float ends[2][3], normal[3] = {0};
        for (int i = 0; i < 2; i++)
            vat_decode_position(keys->values[i] + v * words, kind.is_3d, &range, ends[i]);
        for (int i = 0; i < (kind.is_3d ? 3 : 2); i++)
            out[i] = vat_mix(ends[0][i], ends[1][i], keys->mix);
        if (!kind.is_3d || !with_normals)
            continue;
        add_stored_normal(keys->values[0][v * words + 1], 1 - keys->mix, normal);
        add_stored_normal(keys->values[1][v * words + 1], keys->mix, normal);
        out[3] = vat_pack_normal(normal);
    }
}

// ---- Parts --------------------------------------------------------------------------------------

static void mix_colors(const vat_keys *keys, size_t word, float out[4]) {
    float from[4], to[4];
    vat_decode_color(keys->colors[0][word], from);
    vat_decode_color(keys->colors[1][word], to);
    for (int i = 0; i < 4; i++)
        out[i] = vat_mix(from[i], to[i], keys->mix);
}

static void place_mask(const vat_moment *moment, const vat_keys *keys, vat_part_state *mask) {
    const vat_box *range = &moment->clip->range;
    for (size_t i = 0; i < 2; i++) {
        mask->mask_keys[i] = (uint32_t)(keys->values[i] - moment->asset->words);
        mask->placement[3 * i] = (range->max[i] - range->min[i]) / 65535;
        mask->placement[4 + i] = range->min[i];
    }
    mask->mask_mix = keys->mix;
}

static void sample_part(const vat_moment *moment, uint32_t index, const vat_affine *bones,
                        bool with_normals, const vat_pose_buffer *out) {
    const vat_asset *asset = moment->asset;
    const vat_part *part = &asset->parts[index];
    vat_part_state *state = &out->parts[index];
    vat_state stored = vat_state_at(moment, index);
    *state = (vat_part_state){.copy = stored.copy};
    if (!stored.copy)
        return;
    vat_keys keys = vat_keys_at(moment, index);
    if (part->is_mask) {
        place_mask(moment, &keys, state);
        return;
    }
    uint32_t flags = moment->tracks[index].flags;
    state->mask = stored.mask && vat_state_at(moment, stored.mask - 1).copy ? stored.mask : 0;
    mix_colors(&keys, 0, state->color);
    if (flags & VAT_TRACK_DARK)
        mix_colors(&keys, 1, state->dark);
    if (!out->vertices)
        return;
    float *vertices = out->vertices + part->first_id * vat_pose_vertex_floats(asset->kind);
    if (flags & VAT_TRACK_SKINNED)
        for (uint32_t v = 0; v < part->vertex_count; v++, vertices += 2)
            memcpy(vertices, vat_skin_vertex_2d(&asset->skeleton, part->first_id + v, bones).m + 9,
                   2 * sizeof *vertices);
    else if (!asset->kind.is_skinned)
        read_vertices(moment, part, &keys, with_normals, vertices);
}

void vat_sample_pose_buffer(const vat_moment *moment, bool for_mixing, void *scratch,
                            const vat_pose_buffer *out) {
    const vat_asset *asset = moment->asset;
    vat_affine *worlds = scratch, *bones = worlds + asset->skeleton.joint_count;
    if (asset->skeleton.joint_count > 0 && (for_mixing || asset->has_skinned_tracks))
        vat_sample_joints(moment, out->joints);
    if (asset->has_skinned_tracks)
        vat_pose_bones(asset, out->joints, worlds, bones);
    for (uint32_t i = 0; i < asset->bone_count + (uint32_t)asset->info.socket_count; i++)
        vat_affine_at(moment, asset->part_count + i, out->transforms[i].m);
    for (uint32_t index = 0; index < asset->part_count; index++)
        sample_part(moment, index, bones, for_mixing, out);
}
