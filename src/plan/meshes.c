#include "meshes.h"

#include "sprite_frames.h"

enum {
    STALE_SHARE = 8,
};

static bool has_chunks(const vat_context_plan *context, const vat_crowd *crowd,
                       const vat_group *group) {
    return group->mixes || vat_has_flipbooks(context, crowd);
}

static uint32_t chunks_for(size_t quads) {
    return (uint32_t)((quads + VAT_CHUNK_QUADS - 1) / VAT_CHUNK_QUADS);
}

static void give_chunks(vat_meshes *meshes, vat_mesh *mesh, const vat_asset *asset) {
    uint32_t frames = vat_count_sprite_frames(asset);
    mesh->first_chunk = meshes->chunk_room;
    meshes->chunk_room += chunks_for((size_t)asset->info.triangle_count);
    mesh->sprite_frames = frames > 0 ? meshes->chunk_room * VAT_CHUNK_QUADS : 0;
    meshes->chunk_room += chunks_for(frames);
    meshes->has_sprite_frames |= mesh->sprite_frames > 0;
}

void vat_make_meshes(vat_context_plan *context, vat_meshes *meshes, const vat_groups *groups,
                     const vat_crowd *crowd) {
    const vat_allocator *allocator = &context->environment->allocator;
    vat_mesh *mesh = VAT_APPEND(allocator, &meshes->by_model, groups->members.count);
    context->commands.failed |= !mesh;
    for (size_t i = 0; mesh && i < meshes->by_model.count; i++, mesh++) {
        const vat_group_member *member = &groups->members.items[i];
        if (!member->model)
            continue;
        mesh->shown = vat_allocate(allocator, member->model->asset->submesh_count, 1);
        context->commands.failed |= !mesh->shown;
        mesh->may_split =
            member->model->asset->info.piece_count > 0 && context->capabilities.instancing;
        if (crowd->desc.attachments || crowd->desc.outfits) {
            mesh->first_quads =
                vat_allocate(allocator, member->model->asset->submesh_count + 1, sizeof(uint32_t));
            context->commands.failed |= !mesh->first_quads;
        }
        if (has_chunks(context, crowd, &groups->groups.items[member->group]))
            give_chunks(meshes, mesh, member->model->asset);
    }
}

void vat_forget_meshes(vat_commands *commands, vat_meshes *meshes) {
    for (size_t i = 0; i < meshes->by_model.count; i++) {
        vat_mesh *mesh = &meshes->by_model.items[i];
        vat_retire_id(commands, &mesh->vertex_array);
        vat_retire_id(commands, &mesh->indices);
        vat_release(&commands->arena.allocator, mesh->shown);
        vat_release(&commands->arena.allocator, mesh->first_quads);
    }
    vat_release(&commands->arena.allocator, meshes->by_model.items);
    vat_release(&commands->arena.allocator, meshes->lists.items);
    vat_release(&commands->arena.allocator, meshes->in_runs.words);
    vat_release_worn_parts(&commands->arena.allocator, &meshes->worn);
    *meshes = (vat_meshes){0};
}

// Any change to the mesh makes all its quad lists anew, so triangles that go out of play stay until
// they are one in STALE_SHARE.
static void keep_few_stale(const vat_asset *asset, uint8_t *shown) {
    size_t live = 0, stale = 0;
    for (size_t i = 0; i < asset->submesh_count; i++)
        *(shown[i] >> 4 ? &live : &stale) += shown[i] ? asset->submeshes[i].index_count : 0;
    for (size_t i = 0; stale * STALE_SHARE <= live + stale && i < asset->submesh_count; i++)
        shown[i] |= (uint8_t)((shown[i] & VAT_SHOWN) << 4);
}

// Whether any submesh came or went. The upper half of each byte gathers the new flags beside the
// old. A mesh that quad lists choose from keeps the parts that nobody wears.
static bool find_shown(vat_meshes *meshes, const vat_crowd *crowd, uint32_t model, bool has_lists) {
    const vat_model_entry *entry = &crowd->models.entries.items[model];
    vat_mesh *mesh = &meshes->by_model.items[model];
    const vat_asset *asset = entry->model->asset;
    bool changed = false;
    for (uint32_t clip_skin = 0; clip_skin < vat_clip_skin_count(asset); clip_skin++) {
        const uint8_t *shown = asset->shown + (size_t)clip_skin * asset->submesh_count;
        for (size_t i = 0; entry->players[clip_skin] && i < asset->submesh_count; i++)
            mesh->shown[i] |= (uint8_t)(shown[i] << 4);
    }
    if (has_lists && asset->info.piece_count > 0)
        keep_few_stale(asset, mesh->shown);
    mesh->effects = 0;
    for (size_t i = 0; i < asset->submesh_count; i++) {
        bool is_worn = vat_anyone_wears(&meshes->worn, crowd, model, asset->submeshes[i].part);
        if (!is_worn && !has_lists)
            mesh->shown[i] &= 0xF;
        changed |= (mesh->shown[i] >> 4 ^ mesh->shown[i]) & VAT_SHOWN;
        mesh->shown[i] >>= 4;
        mesh->effects |= is_worn ? mesh->shown[i] : 0;
    }
    return changed;
}

static void upload_indices(vat_commands *commands, const vat_crowd *crowd, const vat_asset *asset,
                           vat_mesh *mesh) {
    void *indices = vat_command_data(commands, asset->index_total, vat_index_bytes(asset));
    if (!indices)
        return;
    vat_write_sections(asset, mesh->shown, crowd->desc.lod ? asset->info.level_count : 1,
                       &mesh->sections, indices);
    vat_need_id(commands, &mesh->vertex_array);
    vat_refill_buffer(commands, &mesh->indices, VAT_INDEX_BUFFER, indices,
                      mesh->sections.index_count * vat_index_bytes(asset));
}

// Returns the number of quads, and writes their corners unless `corners` is NULL.
static size_t cut_into_quads(const vat_atlas *atlas, const vat_group_member *member,
                             const vat_mesh *mesh, vat_gpu_vertex *corners) {
    const vat_asset *asset = member->model->asset;
    size_t quads = 0;
    for (uint32_t i = 0; i < asset->submesh_count; i++) {
        const vat_submesh *submesh = &asset->submeshes[i];
        const uint32_t *at = asset->indices + submesh->first_index,
                       *end = at + submesh->index_count;
        for (; mesh->shown[i] && at < end; quads++) {
            // The baker pairs triangles so. A lone one repeats its last corner.
            bool paired = at + 3 < end && at[3] == at[2] && at[4] == at[1];
            const uint32_t quad[] = {at[0], at[1], at[2], paired ? at[5] : at[2]};
            for (int corner = 0; corners && corner < 4; corner++)
                *corners++ = vat_encode_vertex(atlas, member->model, submesh, quad[corner],
                                               member->texture_slots);
            at += paired ? 6 : 3;
        }
        if (mesh->first_quads)
            mesh->first_quads[i + 1] = (uint32_t)quads;
    }
    return quads;
}

static void upload_chunks(vat_context_plan *context, const vat_crowd_data *data,
                          const vat_group_member *member, vat_mesh *mesh) {
    const size_t chunk_bytes = VAT_CHUNK_CORNERS * sizeof(vat_gpu_vertex);
    mesh->version++;
    mesh->chunk_count = chunks_for(cut_into_quads(&context->atlas, member, mesh, NULL));
    vat_gpu_vertex *corners =
        vat_write_region(&context->commands, data, VAT_REGION_CHUNKS,
                         mesh->first_chunk * chunk_bytes, mesh->chunk_count * chunk_bytes);
    if (!corners)
        return;
    memset(corners, 0, mesh->chunk_count * chunk_bytes); // the last one's spare corners never show
    cut_into_quads(&context->atlas, member, mesh, corners);
}

bool vat_plan_meshes(vat_context_plan *context, vat_meshes *meshes, const vat_groups *groups,
                     const vat_crowd_data *data, const vat_crowd *crowd) {
    bool lists_changed = false;
    meshes->effects = 0;
    for (size_t i = 0; i < meshes->by_model.count; i++) {
        const vat_group_member *member = &groups->members.items[i];
        vat_mesh *mesh = &meshes->by_model.items[i];
        bool changed = member->model &&
                       find_shown(meshes, crowd, (uint32_t)i, vat_has_quad_lists(context, crowd));
        meshes->effects |= mesh->effects;
        if (mesh->sprite_frames && !meshes->sent_sprite_frames)
            vat_upload_sprite_frames(context, data, member, mesh->sprite_frames);
        if (!changed)
            continue;
        const vat_group *group = &groups->groups.items[member->group];
        uint32_t chunk_count = mesh->chunk_count;
        if (!group->mixes)
            upload_indices(&context->commands, crowd, member->model->asset, mesh);
        if (has_chunks(context, crowd, group))
            upload_chunks(context, data, member, mesh);
        lists_changed |= mesh->chunk_count != chunk_count || crowd->instances.links.at_slots > 0 ||
                         vat_is_3d(crowd);
    }
    meshes->sent_sprite_frames = true;
    return lists_changed;
}

// A sprite in a fade may show two quads, so it takes its chunks. A new instance or model is a new
// play too.
bool vat_find_sprites_in_runs(vat_commands *commands, vat_meshes *meshes, const vat_crowd *crowd,
                              bool all) {
    const vat_dirty_set *plays = &crowd->changes.slots[VAT_CHANGE_PLAY];
    bool changed = false;
    if (!meshes->has_sprite_frames || commands->failed)
        return false;
    commands->failed = !vat_reserve_bits(&crowd->environment->allocator, &meshes->in_runs,
                                         crowd->instances.capacity);
    uint32_t end = commands->failed ? 0 : crowd->instances.slot_count;
    VAT_FOR_DIRTY(slot, all || plays->all ? NULL : plays, 0, end) {
        const vat_instance_state *state = vat_state_of(crowd, slot);
        bool joins = vat_slot_is_live(&crowd->instances, slot) && !state->fade &&
                     meshes->by_model.items[state->model].sprite_frames;
        changed |= joins != vat_has_bit(&meshes->in_runs, slot);
        vat_set_bit(&meshes->in_runs, slot, joins);
    }
    return changed;
}
