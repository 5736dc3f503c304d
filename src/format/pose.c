// A whole character posed on the CPU.
#include "base/error.h"
#include "base/geometry.h"
#include "moment.h"

typedef struct owned_pose {
    vat_pose pose;
    vat_arena arena;
    vat_part_info *parts;
    const vat_part_info **list;
    float *positions; // by vertex ID
    float *bones;     // an affine each
} owned_pose;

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
    for (uint32_t v = 0; v < part->vertex_count; v++, vertex++, out += 3)
        for (int influence = 0; influence < 4; influence++) {
            float moved[3];
            vat_transform_point(bones + (size_t)vertex->bones[influence] * VAT_MATRIX_WORDS,
                                vertex->position, moved);
            for (int i = 0; i < 3; i++)
                out[i] += moved[i] * (float)vertex->weights[influence] / UINT16_MAX;
        }
}

static void pose_vertices(const vat_moment *moment, owned_pose *owned) {
    const vat_asset *asset = moment->asset;
    for (uint32_t bone = 0; bone < asset->bone_count; bone++)
        vat_affine_at(moment, asset->part_count + bone,
                      owned->bones + (size_t)bone * VAT_MATRIX_WORDS);
    for (uint32_t index = 0; index < asset->part_count; index++) {
        float *out = owned->positions + 3 * (size_t)asset->parts[index].first_id;
        if (!vat_state_at(moment, index).copy)
            continue;
        if (VAT_3D && asset->kind.is_skinned)
            skin_vertices(asset, &asset->parts[index], owned->bones, out);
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

vat_pose *vat_pose_at(const vat_moment *moment) {
    const vat_asset *asset = moment->asset;
    owned_pose *owned = vat_allocate(&asset->arena.allocator, 1, sizeof *owned);
    if (!owned)
        return NULL;
    vat_arena *arena = &owned->arena;
    arena->allocator = asset->arena.allocator;
    owned->parts = vat_arena_allocate(arena, asset->part_count, sizeof *owned->parts);
    owned->list = vat_arena_allocate(arena, asset->part_count, sizeof(void *));
    owned->positions = vat_arena_allocate(arena, asset->id_count, 3 * sizeof(float));
    owned->bones = vat_arena_allocate(arena, asset->bone_count, VAT_MATRIX_WORDS * sizeof(float));
    if (!owned->parts || !owned->list || !owned->positions || !owned->bones) {
        vat_free_pose(&owned->pose);
        return NULL;
    }
    pose_vertices(moment, owned);
    int count = 0;
    for (const vat_submesh *submesh = asset->submeshes;
         submesh < asset->submeshes + asset->submesh_count; submesh++)
        if (vat_state_at(moment, submesh->part).copy == submesh->copy) {
            owned->parts[count] = describe(moment, submesh, owned->positions);
            owned->list[count] = &owned->parts[count];
            count++;
        }
    owned->pose = (vat_pose){count, owned->list};
    return &owned->pose;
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
    vat_moment moment = vat_find_moment(asset, clip, skin, time, 0);
    vat_pose *pose = vat_pose_at(&moment);
    if (!pose)
        vat_fail(error, VAT_ERROR_MEMORY, "out of memory");
    return pose;
}

void vat_free_pose(vat_pose *pose) {
    if (!pose)
        return;
    owned_pose *owned = (owned_pose *)pose;
    vat_allocator allocator = owned->arena.allocator;
    vat_release_arena(&owned->arena);
    vat_release(&allocator, owned);
}
