#include "pose.h"

#include "base/error.h"
#include "base/geometry.h"

// The arrays of a pose, which follow it in its block of memory.
typedef struct pose_block {
    vat_pose pose;
    vat_allocator allocator; // of the block, if vat_sample_pose() made it
    vat_posed_part *parts;
    const vat_part_info **list;
    float *positions; // by vertex ID
    float *bones;     // an affine each
} pose_block;

static void mix_vertices(const vat_moment *moment, uint32_t index, float *out) {
    vat_mesh_kind kind = moment->asset->kind;
    vat_keys keys = vat_keys_at(moment, index);
    for (size_t v = 0; v < moment->asset->parts[index].vertex_count; v++) {
        float ends[2][3];
        for (int i = 0; i < 2; i++)
            vat_decode_position(keys.values[i] + v * vat_vertex_words(kind), kind.is_3d,
                                &moment->clip->range, ends[i]);
        for (int i = 0; i < 3; i++)
            *out++ = vat_mix(ends[0][i], ends[1][i], keys.mix);
    }
}

static void skin_vertices(const vat_asset *asset, const vat_part *part, const float *bones,
                          float *out) {
    const vat_vertex_3d *vertex =
        asset->vertices_3d + asset->submeshes[part->first_submesh].first_vertex;
    memset(out, 0, 3 * (size_t)part->vertex_count * sizeof *out);
    for (uint32_t v = 0; v < part->vertex_count; v++, vertex++, out += 3)
        for (int influence = 0; influence < 4; influence++) {
            float moved[3];
            vat_transform_point(bones + (size_t)vertex->bones[influence] * VAT_MATRIX_WORDS,
                                vertex->position, moved);
            for (int i = 0; i < 3; i++)
                out[i] += moved[i] * (float)vertex->weights[influence] / UINT16_MAX;
        }
}

static void pose_vertices(const vat_moment *moment, pose_block *block) {
    const vat_asset *asset = moment->asset;
    for (uint32_t bone = 0; bone < asset->bone_count; bone++)
        vat_affine_at(moment, asset->part_count + bone,
                      block->bones + (size_t)bone * VAT_MATRIX_WORDS);
    for (uint32_t index = 0; index < asset->part_count; index++) {
        float *out = block->positions + 3 * (size_t)asset->parts[index].first_id;
        if (!vat_state_at(moment, index).copy)
            continue;
        if (VAT_3D && asset->kind.is_skinned)
            skin_vertices(asset, &asset->parts[index], block->bones, out);
        else
            mix_vertices(moment, index, out);
    }
}

static void mix_colors(const vat_keys *keys, size_t word, float *out, int channels) {
    float from[4], to[4];
    vat_decode_color(keys->colors[0][word], from);
    vat_decode_color(keys->colors[1][word], to);
    for (int i = 0; i < channels; i++)
        out[i] = vat_mix(from[i], to[i], keys->mix);
}

static vat_part_info describe(const vat_moment *moment, const vat_submesh *submesh,
                              const float *positions) {
    const vat_asset *asset = moment->asset;
    const vat_part *part = &asset->parts[submesh->part];
    vat_part_info info = {.name = part->name,
                          .vertex_count = (int)part->vertex_count,
                          .index_count = (int)submesh->index_count,
                          .positions = positions + 3 * (size_t)part->first_id,
                          .uvs = asset->uvs + 2 * (size_t)submesh->first_vertex,
                          .indices = asset->indices + submesh->first_index,
                          .page = part->page,
                          .blend = part->blend};
    vat_keys keys = vat_keys_at(moment, submesh->part);
    mix_colors(&keys, 0, info.color, 4);
    if (moment->tracks[submesh->part].flags & VAT_TRACK_DARK)
        mix_colors(&keys, 1, info.dark, 3);
    uint32_t mask = vat_state_at(moment, submesh->part).mask;
    if (mask && vat_state_at(moment, mask - 1).copy) {
        info.mask_vertex_count = (int)asset->parts[mask - 1].vertex_count;
        info.mask = positions + 3 * (size_t)asset->parts[mask - 1].first_id;
        info.mask_inverse = asset->parts[mask - 1].inverse;
    }
    return info;
}

size_t vat_pose_bytes(const vat_asset *asset) {
    return sizeof(pose_block) + asset->part_count * (sizeof(vat_posed_part) + sizeof(void *)) +
           (3 * (size_t)asset->id_count + VAT_MATRIX_WORDS * (size_t)asset->bone_count) *
               sizeof(float);
}

vat_pose *vat_pose_at(const vat_moment *moment, void *memory) {
    const vat_asset *asset = moment->asset;
    pose_block *block = memory;
    block->parts = (vat_posed_part *)(block + 1);
    block->list = (const vat_part_info **)(block->parts + asset->part_count);
    block->positions = (float *)(block->list + asset->part_count);
    block->bones = block->positions + 3 * (size_t)asset->id_count;
    pose_vertices(moment, block);
    int count = 0;
    for (const vat_submesh *submesh = asset->submeshes;
         submesh < asset->submeshes + asset->submesh_count; submesh++)
        if (vat_state_at(moment, submesh->part).copy == submesh->copy) {
            block->parts[count] =
                (vat_posed_part){describe(moment, submesh, block->positions), submesh};
            block->list[count] = &block->parts[count].info;
            count++;
        }
    block->pose = (vat_pose){count, block->list};
    return &block->pose;
}

vat_pose *vat_sample_pose(const vat_asset *asset, int clip, int skin, double time,
                          vat_error *error) {
    if (!asset || isnan(time)) {
        vat_fail(error, VAT_ERROR_ARGUMENT, "a pose needs an asset, and a time that is a number");
        return NULL;
    }
    if (!vat_get_clip_info(asset, clip) || skin < 0 || skin >= asset->info.skin_count) {
        vat_fail(error, VAT_ERROR_NOT_FOUND, "the asset has no clip %d, or no skin %d", clip, skin);
        return NULL;
    }
    pose_block *block = vat_allocate(&asset->arena.allocator, 1, vat_pose_bytes(asset));
    if (!block) {
        vat_fail(error, VAT_ERROR_MEMORY, "out of memory");
        return NULL;
    }
    block->allocator = asset->arena.allocator;
    vat_moment moment = vat_find_moment(asset, clip, skin, time, 0);
    return vat_pose_at(&moment, block);
}

void vat_free_pose(vat_pose *pose) {
    if (!pose)
        return;
    vat_allocator allocator = ((pose_block *)pose)->allocator;
    vat_release(&allocator, pose);
}
