#include "skeleton_tables.h"

enum {
    WORDS_PER_TEXEL = VAT_TEXEL_BYTES / sizeof(uint32_t),
};

// Where each array starts, in texels from the first.
typedef struct offsets {
    size_t bindings, ranges, influences, tracks, keys, layering, end;
} offsets;

static size_t layering_words(const vat_asset *asset) {
    return asset->skeleton.layering ? (size_t)asset->info.clip_count * vat_layering_words(asset)
                                    : 0;
}

static offsets lay_out(const vat_asset *asset) {
    const vat_skeleton *skeleton = &asset->skeleton;
    const uint32_t *first = skeleton->first_influence;
    offsets at = {.bindings = sizeof(vat_gpu_skeleton) / VAT_TEXEL_BYTES};
    at.ranges = at.bindings + skeleton->bone_count * (sizeof(vat_gpu_binding) / VAT_TEXEL_BYTES);
    at.influences = at.ranges + (first ? (asset->id_count + 1) / 2 : 0);
    at.tracks = at.influences + (first ? first[asset->id_count] : 0);
    at.keys = at.tracks + (size_t)vat_clip_skin_count(asset) * skeleton->joint_count;
    at.layering = at.keys + skeleton->key_words / WORDS_PER_TEXEL;
    at.end = at.layering + (layering_words(asset) + WORDS_PER_TEXEL - 1) / WORDS_PER_TEXEL;
    return at;
}

size_t vat_skeleton_texels(const vat_asset *asset) {
    return vat_palette_bones(asset) > 0 ? lay_out(asset).end : 0;
}

vat_skeleton_addresses vat_find_skeleton_addresses(const vat_asset *asset, uint32_t address) {
    offsets at = lay_out(asset);
    return (vat_skeleton_addresses){address + (uint32_t)at.tracks, address + (uint32_t)at.layering};
}

void vat_point_to_skeleton(const vat_asset *asset, uint32_t address, uint32_t clip_skin,
                           vat_gpu_clip_skin *header) {
    const vat_clip *clip = &asset->clips[clip_skin / (uint32_t)asset->info.skin_count];
    uint32_t joints = asset->skeleton.joint_count;
    header->skeleton = address;
    header->joint_tracks =
        joints ? address + (uint32_t)lay_out(asset).tracks + clip_skin * joints : 0;
    header->ticks = (float)(clip->info.duration * clip->joint_fps);
    header->ticks_per_frame = (float)(clip->joint_fps / clip->info.fps);
}

static vat_gpu_joint_track encode_track(const vat_asset *asset, uint32_t keys, uint32_t clip_skin,
                                        uint32_t joint) {
    const vat_skeleton *skeleton = &asset->skeleton;
    const vat_joint_track *track =
        &skeleton->tracks[(size_t)clip_skin * skeleton->joint_count + joint];
    uint32_t ticks = asset->clips[clip_skin / (uint32_t)asset->info.skin_count].joint_ticks;
    uint32_t first = keys + track->address / WORDS_PER_TEXEL;
    uint32_t angle = (uint32_t)lroundf(skeleton->rest_angles[joint] * 65536) & 0xFFFF;
    return (vat_gpu_joint_track){
        .first_key = first,
        .last_key = first + (vat_joint_key_count(track, ticks) - 1) *
                                (vat_joint_words(track->flags) / WORDS_PER_TEXEL),
        .keys = track->flags | vat_to_bits(VAT_JOINT_STRIDE, track->stride) |
                vat_to_bits(VAT_JOINT_REST_ANGLE, angle),
        .chain = vat_to_bits(VAT_JOINT_PARENT, (uint32_t)(skeleton->parents[joint] + 1)) |
                 vat_to_bits(VAT_JOINT_TICKS, ticks)};
}

static void write_influences(const vat_asset *asset, uint32_t address, uint32_t *ranges,
                             void *influences) {
    const uint32_t *first = asset->skeleton.first_influence;
    for (size_t id = 0; id < asset->id_count; id++) {
        ranges[2 * id] = address + first[id];
        ranges[2 * id + 1] = address + first[id + 1];
    }
    memcpy(influences, asset->skeleton.influences,
           first[asset->id_count] * sizeof(vat_gpu_influence));
}

void vat_write_skeleton(const vat_gpu_model *model, uint32_t address, void *texels) {
    const vat_asset *asset = model->asset;
    const vat_skeleton *skeleton = &asset->skeleton;
    uint32_t(*out)[WORDS_PER_TEXEL] = texels;
    offsets at = lay_out(asset);
    vat_pose_layout held = vat_lay_out_pose(asset);
    if (vat_palette_bones(asset) == 0)
        return;
    *(vat_gpu_skeleton *)texels = (vat_gpu_skeleton){.bone_count = vat_palette_bones(asset),
                                                     .first_bone = vat_first_bone(asset),
                                                     .bindings = address + (uint32_t)at.bindings,
                                                     .influences = address + (uint32_t)at.ranges,
                                                     .held_transforms = held.transforms,
                                                     .held_parts = held.parts,
                                                     .held_vertices = held.vertices,
                                                     .words = model->words};
    if (skeleton->joint_count == 0)
        return;
    vat_gpu_binding *bindings = (vat_gpu_binding *)(out + at.bindings);
    for (uint32_t bone = 0; bone < skeleton->bone_count; bone++)
        bindings[bone] = (vat_gpu_binding){.joint = (uint32_t)skeleton->bones[bone].joint + 1,
                                           .offset = skeleton->bones[bone].offset};
    if (skeleton->first_influence)
        write_influences(asset, address + (uint32_t)at.influences, (uint32_t *)(out + at.ranges),
                         out + at.influences);
    vat_gpu_joint_track *track = (vat_gpu_joint_track *)(out + at.tracks);
    for (uint32_t clip_skin = 0; clip_skin < vat_clip_skin_count(asset); clip_skin++)
        for (uint32_t joint = 0; joint < skeleton->joint_count; joint++)
            *track++ = encode_track(asset, address + (uint32_t)at.keys, clip_skin, joint);
    memcpy(out + at.keys, skeleton->keys, skeleton->key_words * sizeof *skeleton->keys);
    memcpy(out + at.layering, skeleton->layering, layering_words(asset) * sizeof(uint32_t));
}
