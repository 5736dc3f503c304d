#include "tables.h"

#include "base/geometry.h"
#include "materials.h"
#include "skeleton_tables.h"

static size_t clip_skin_texels(const vat_asset *asset) {
    return (sizeof(vat_gpu_clip_skin) +
            vat_socket_channel(asset, asset->info.socket_count) * sizeof(vat_gpu_track)) /
           VAT_TEXEL_BYTES;
}

static size_t texels_before_skeleton(const vat_asset *asset) {
    return asset->frame_count + vat_clip_skin_count(asset) * clip_skin_texels(asset);
}

size_t vat_table_texels(const vat_asset *asset) {
    return texels_before_skeleton(asset) + vat_skeleton_texels(asset);
}

static vat_gpu_track encode_track(const vat_gpu_model *model, const vat_track *track,
                                  uint32_t channel) {
    const vat_asset *asset = model->asset;
    const vat_part none = {0}, *part = channel < asset->part_count ? &asset->parts[channel] : &none;
    uint32_t key_words =
        track->flags & VAT_TRACK_VALUES_VARY ? vat_value_words(asset, channel, track->flags) : 0;
    vat_gpu_track encoded = {
        .state = model->words + track->state,
        .values = model->words + track->values - part->first_id * vat_vertex_words(asset->kind),
        .colors = model->words + track->color,
        .flags = track->flags | vat_to_bits(VAT_TRACK_KEY_WORDS, key_words),
        .anchor_part = track->anchor_part,
        .first_vertex = part->first_id,
        .vertex_count = part->inverse ? -(int32_t)part->vertex_count : (int32_t)part->vertex_count};
    bool shown = track->flags & VAT_TRACK_SHOWN;
    if (!(track->flags & VAT_TRACK_STATE_VARIES))
        encoded.state = shown ? asset->words[track->state] : 0;
    if (shown && !(track->flags & (VAT_TRACK_COLOR_VARIES | VAT_TRACK_DARK)))
        encoded.colors = asset->words[track->color];
    if (track->anchor_part)
        encoded.anchor_vertex =
            asset->parts[track->anchor_part - 1].first_id + track->anchor_vertex;
    if (asset->skeleton.joint_count > 0) {
        encoded.slot_first = part->slot_first;
        encoded.slot_size = part->slot_size;
    }
    if (part->is_mask)
        encoded.mask_bone = (uint32_t)(part->bone + 1);
    return encoded;
}

static void write_clip_skin(const vat_gpu_model *model, uint32_t clip_skin, void *texels) {
    const vat_asset *asset = model->asset;
    const vat_clip *clip = &asset->clips[clip_skin / (uint32_t)asset->info.skin_count];
    const float *min = clip->range.min, *max = clip->range.max;
    vat_gpu_clip_skin *header = texels;
    *header = (vat_gpu_clip_skin){
        .origin = {min[0], min[1]},
        .step = {(max[0] - min[0]) / UINT16_MAX, (max[1] - min[1]) / UINT16_MAX},
        .origin_z = min[2],
        .step_z = (max[2] - min[2]) / UINT16_MAX,
        .size = vat_longest_side(&clip->info.bounds),
        .fps = (float)clip->info.fps};
    vat_point_to_skeleton(asset, model->tables + (uint32_t)texels_before_skeleton(asset), clip_skin,
                          header);
    vat_gpu_track *tracks = (vat_gpu_track *)(header + 1);
    for (uint32_t channel = 0; channel < vat_socket_channel(asset, asset->info.socket_count);
         channel++)
        tracks[channel] = encode_track(model, &vat_tracks_of(asset, clip_skin)[channel], channel);
}

static vat_gpu_page encode_page(const vat_gpu_page_state *page) {
    const vat_sampling *sampling = &page->sampling;
    if (!page->in_atlas)
        return (vat_gpu_page){0};
    return (vat_gpu_page){.corner = (uint32_t)page->cell.x | (uint32_t)page->cell.y << 16,
                          .size = (uint32_t)page->width | (uint32_t)page->height << 16,
                          .rules =
                              vat_to_bits(VAT_RULE_WRAP_U, sampling->wrap[0]) |
                              vat_to_bits(VAT_RULE_WRAP_V, sampling->wrap[1]) |
                              vat_to_bits(VAT_RULE_NEAREST, sampling->nearest) |
                              vat_to_bits(VAT_RULE_MIP_LEVELS, (uint32_t)sampling->mip_levels)};
}

void vat_write_tables(const vat_gpu_model *model, void *texels) {
    const vat_asset *asset = model->asset;
    vat_gpu_page *pages = texels;
    if (VAT_3D && asset->kind.is_3d)
        vat_write_materials(model, texels);
    for (uint32_t part = 0; !asset->kind.is_3d && part < asset->part_count; part++) {
        vat_gpu_page *page = &pages[asset->part_count - 1 - part];
        *page = encode_page(&model->pages[asset->parts[part].page]);
        page->group = vat_encode_group(asset, part);
    }

    vat_gpu_clip *frames = (vat_gpu_clip *)(pages + vat_part_texels(asset));
    uint32_t stride = (uint32_t)clip_skin_texels(asset);
    for (int clip = 0; clip < asset->info.clip_count; clip++) {
        uint32_t clip_skin = vat_clip_skin(asset, clip, 0);
        frames[asset->clips[clip].frame_start] = (vat_gpu_clip){
            .clip_skin_address = model->tables + asset->frame_count + clip_skin * stride,
            .clip_skin_stride = stride,
            .last_frame = (uint32_t)asset->clips[clip].info.frame_count - 1,
            .clip_skin = clip_skin};
    }
    for (uint32_t clip_skin = 0; clip_skin < vat_clip_skin_count(asset); clip_skin++)
        write_clip_skin(model, clip_skin, frames + asset->frame_count + (size_t)clip_skin * stride);
    size_t skeleton = texels_before_skeleton(asset);
    vat_write_skeleton(model, model->tables + (uint32_t)skeleton, frames + skeleton);
}

uint32_t vat_skeleton_address(const vat_gpu_model *model) {
    return model->tables + (uint32_t)texels_before_skeleton(model->asset);
}
