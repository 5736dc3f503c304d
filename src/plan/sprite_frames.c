#include "sprite_frames.h"

enum {
    MOST_FRAMES = 1 << 16,
};

static bool is_quad(const vat_asset *asset, const vat_submesh *submesh) {
    const uint32_t *at = asset->indices + submesh->first_index;
    return submesh->index_count == 6 && at[3] == at[2] && at[4] == at[1];
}

// Counts the submeshes that a frame shows. `last` gets the last of them, or NULL.
static uint32_t find_shown(const vat_asset *asset, int clip, uint32_t frame,
                           const vat_submesh **last) {
    const vat_track *tracks = vat_tracks_of(asset, vat_clip_skin(asset, clip, 0));
    uint32_t count = 0;
    *last = NULL;
    for (uint32_t i = 0; i < asset->submesh_count; i++) {
        const vat_submesh *submesh = &asset->submeshes[i];
        if (vat_track_state(asset, &tracks[submesh->part], frame).copy == submesh->copy) {
            *last = submesh;
            count++;
        }
    }
    return count;
}

uint32_t vat_count_sprite_frames(const vat_asset *asset) {
    if (!asset->is_sprite || asset->info.skin_count > 1 || asset->wardrobe.parts ||
        asset->has_skinned_tracks || asset->frame_count > MOST_FRAMES)
        return 0;
    for (int clip = 0; clip < asset->info.clip_count; clip++)
        for (uint32_t frame = 0; frame < (uint32_t)asset->clips[clip].info.frame_count; frame++) {
            const vat_submesh *shown;
            if (find_shown(asset, clip, frame, &shown) > 1 || (shown && !is_quad(asset, shown)))
                return 0;
        }
    return asset->frame_count;
}

void vat_upload_sprite_frames(vat_context_plan *context, const vat_crowd_data *data,
                              const vat_group_member *member, uint32_t first_quad) {
    static const uint32_t corner_indices[] = {0, 1, 2, 5};
    const vat_asset *asset = member->model->asset;
    vat_gpu_vertex(*quads)[4] =
        vat_write_region(&context->commands, data, VAT_REGION_CHUNKS, first_quad * sizeof *quads,
                         asset->frame_count * sizeof *quads);
    if (!quads)
        return;
    memset(quads, 0, asset->frame_count * sizeof *quads); // such corners never show
    for (int clip = 0; clip < asset->info.clip_count; clip++)
        for (uint32_t frame = 0; frame < (uint32_t)asset->clips[clip].info.frame_count; frame++) {
            const vat_submesh *shown;
            find_shown(asset, clip, frame, &shown);
            for (int i = 0; shown && i < 4; i++)
                quads[asset->clips[clip].frame_start + frame][i] = vat_encode_vertex(
                    &context->atlas, member->model, shown,
                    asset->indices[shown->first_index + corner_indices[i]], member->texture_slots);
        }
}
