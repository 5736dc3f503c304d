// Hidden triangles cost as much as shown ones, so only those that some take in play shows are
// drawn.
#include "renderer.h"

// Whether any place came or went. The upper half of `shown` gathers the new flags beside the old.
static bool find_shown(const vat_member *member, uint8_t *shown, bool *special) {
    const vat_asset *asset = member->model->asset;
    bool changed = false;
    for (uint32_t take = 0; take < vat_clip_skin_count(asset); take++)
        for (size_t place = 0; member->users[take] && place < asset->submesh_count; place++)
            shown[place] |=
                (uint8_t)(asset->shown[(size_t)take * asset->submesh_count + place] << 4);
    for (size_t place = 0; place < asset->submesh_count; place++) {
        changed |= (shown[place] >> 4 ^ shown[place]) & VAT_SHOWN;
        shown[place] >>= 4;
        *special |= (shown[place] & VAT_SHOWN_WITH_EFFECTS) != 0;
    }
    return changed;
}

static void append_indices(const vat_asset *asset, vat_shape *shape, bool translucent, void *out) {
    bool narrow = vat_index_bytes(asset) == sizeof(uint16_t);
    for (uint32_t i = 0; i < asset->submesh_count; i++) {
        const vat_submesh *place = &asset->submeshes[i];
        if (!shape->shown[i] || asset->parts[place->part].translucent != translucent)
            continue;
        for (uint32_t corner = 0; corner < place->index_count; corner++) {
            uint32_t vertex = place->first_vertex + asset->indices[place->first_index + corner];
            if (narrow)
                ((uint16_t *)out)[shape->index_count++] = (uint16_t)vertex;
            else
                ((uint32_t *)out)[shape->index_count++] = vertex;
        }
    }
}

static void write_indices(vat_job *job, vat_crowd_gpu *gpu, const vat_asset *asset,
                          vat_shape *shape) {
    shape->index_count = 0;
    append_indices(asset, shape, false, gpu->scratch);
    shape->opaque_count = shape->index_count;
    append_indices(asset, shape, true, gpu->scratch);
    vat_set_state(&job->guard, GL_VERTEX_ARRAY_BINDING, shape->feed.array);
    vat_orphan_store(job, &shape->indices);
    vat_write_store(job, &shape->indices, 0, gpu->scratch,
                    shape->index_count * vat_index_bytes(asset));
}

static void write_chunks(vat_job *job, vat_crowd_gpu *gpu, const vat_asset *asset,
                         vat_shape *shape) {
    vat_vertex *corners = gpu->scratch;
    size_t count = 0;
    for (uint32_t i = 0; i < asset->submesh_count; i++) {
        const vat_submesh *place = &asset->submeshes[i];
        const uint32_t *at = asset->indices + place->first_index, *end = at + place->index_count;
        while (shape->shown[i] && at < end) {
            // The baker pairs triangles so. A lone one repeats its last corner.
            bool paired = at + 3 < end && at[3] == at[2] && at[4] == at[1];
            const uint32_t quad[] = {at[0], at[1], at[2], paired ? at[5] : at[2]};
            for (int corner = 0; corner < 4; corner++)
                corners[count++] = vat_vertex_of(asset, place, quad[corner], shape->first_page);
            at += paired ? 6 : 3;
        }
    }
    while (count % VAT_CHUNK_CORNERS)
        corners[count++] = (vat_vertex){0}; // of copy 0, which never shows
    shape->chunk_count = (uint32_t)(count / VAT_CHUNK_CORNERS);
    vat_write_store(job, &gpu->corners,
                    (size_t)shape->first_chunk * VAT_CHUNK_CORNERS * sizeof *corners, corners,
                    count * sizeof *corners);
}

void vat_update_shapes(vat_job *job, vat_crowd *crowd) {
    vat_crowd_gpu *gpu = crowd->gpu;
    gpu->special = false;
    for (size_t i = 0; i < crowd->members.count; i++) {
        const vat_member *member = &crowd->members.items[i];
        if (!find_shown(member, gpu->shapes[i].shown, &gpu->special))
            continue;
        write_indices(job, gpu, member->model->asset, &gpu->shapes[i]);
        if (gpu->route != VAT_ROUTE_CHUNKS)
            continue;
        write_chunks(job, gpu, member->model->asset, &gpu->shapes[i]);
        crowd->list_changed = true;
    }
}
