// New lists go at the end of their region. When half of it is of lists that are gone, all are laid
// out afresh.
#include "quad_lists.h"

#include "attachment_layout.h"

enum {
    CHUNK_BYTES = VAT_CHUNK_QUADS * sizeof(uint32_t),
    FEW_CHUNKS = 256,
};

typedef struct listing {
    vat_meshes *meshes;
    const vat_crowd *crowd;
    const vat_dirty_set *candidates; // NULL: all piece sets
    uint32_t end;                    // of their numbers
} listing;

// Counts a piece set's quads in the submeshes before `end`, and lists them unless `out` is NULL.
static uint32_t list_quads(const vat_meshes *meshes, const vat_crowd *crowd, uint32_t set,
                           uint32_t end, uint32_t *out) {
    uint32_t model = vat_model_of_piece_set(crowd, set), count = 0;
    const vat_asset *asset = crowd->models.entries.items[model].model->asset;
    const vat_mesh *mesh = &meshes->by_model.items[model];
    for (uint32_t i = 0; i < asset->submesh_count && i < end; i++) {
        uint32_t part = asset->submeshes[i].part;
        if (!vat_piece_set_shows(&meshes->worn, set, part))
            continue;
        uint32_t group = vat_to_bits(VAT_LISTED_GROUP, vat_encode_group(asset, part));
        for (uint32_t quad = mesh->first_quads[i]; out && quad < mesh->first_quads[i + 1]; quad++)
            *out++ = group | (mesh->first_chunk * VAT_CHUNK_QUADS + quad);
        count += mesh->first_quads[i + 1] - mesh->first_quads[i];
    }
    return count;
}

uint32_t vat_count_quads_before(const vat_meshes *meshes, const vat_crowd *crowd, uint32_t outfit,
                                uint32_t submesh) {
    if (!meshes->lists.items)
        return meshes->by_model.items[outfit].first_quads[submesh];
    return list_quads(meshes, crowd, vat_piece_set_of(crowd, outfit), submesh, NULL);
}

// The list that a piece set should have, without its chunks.
static vat_quad_list wanted_list(const listing *l, uint32_t set) {
    vat_quad_list list = {.serial = vat_serial_of(l->crowd, &l->crowd->outfits.piece_sets, set)};
    if (list.serial)
        list.mesh_version =
            l->meshes->by_model.items[vat_model_of_piece_set(l->crowd, set)].version;
    return list;
}

// Says whether there were any.
static bool drop_stale_lists(const listing *l) {
    bool dropped = false;
    VAT_FOR_DIRTY(set, l->candidates, 0, l->end) {
        vat_quad_list *list = &l->meshes->lists.items[set], wanted = wanted_list(l, set);
        if (!list->serial ||
            (list->serial == wanted.serial && list->mesh_version == wanted.mesh_version))
            continue;
        l->meshes->live_chunks -= list->chunks.count;
        *list = (vat_quad_list){0};
        dropped = true;
    }
    return dropped;
}

static void place_missing_lists(const listing *l) {
    vat_meshes *meshes = l->meshes;
    VAT_FOR_DIRTY(set, l->candidates, 0, l->end) {
        vat_quad_list list = wanted_list(l, set);
        if (!list.serial || meshes->lists.items[set].serial)
            continue;
        uint32_t quads = list_quads(meshes, l->crowd, set, UINT32_MAX, NULL);
        list.chunks =
            (vat_chunk_range){meshes->used_chunks, (quads + VAT_CHUNK_QUADS - 1) / VAT_CHUNK_QUADS};
        meshes->lists.items[set] = list;
        meshes->used_chunks += list.chunks.count;
        meshes->live_chunks += list.chunks.count;
    }
}

// Those from this chunk on.
static void upload_lists(vat_commands *commands, vat_crowd_data *data, const listing *l,
                         uint32_t first) {
    size_t start = (size_t)first * CHUNK_BYTES, end = (size_t)l->meshes->used_chunks * CHUNK_BYTES;
    const size_t wanted[VAT_REGION_COUNT] = {[VAT_REGION_QUAD_LISTS] = end};
    vat_reserve_crowd_data(commands, data, true, wanted);
    uint32_t *words = vat_write_region(commands, data, VAT_REGION_QUAD_LISTS, start, end - start);
    if (!words)
        return;
    memset(words, VAT_NO_QUAD & 0xFF, end - start);
    VAT_FOR_DIRTY(set, l->candidates, 0, l->end) {
        vat_chunk_range chunks = l->meshes->lists.items[set].chunks;
        if (chunks.count > 0 && chunks.first >= first)
            list_quads(l->meshes, l->crowd, set, UINT32_MAX,
                       words + (size_t)(chunks.first - first) * VAT_CHUNK_QUADS);
    }
}

bool vat_plan_quad_lists(vat_commands *commands, vat_meshes *meshes, vat_crowd_data *data,
                         const vat_crowd *crowd, bool check_meshes) {
    listing l = {meshes, crowd, check_meshes ? NULL : &crowd->changes.piece_sets,
                 vat_end_of_numbers(&crowd->outfits.piece_sets)};
    if (!VAT_RESERVE(&crowd->environment->allocator, &meshes->lists, l.end)) {
        commands->failed = true;
        return false;
    }
    bool moved = drop_stale_lists(&l);
    if (meshes->used_chunks > 2 * meshes->live_chunks + FEW_CHUNKS) {
        memset(meshes->lists.items, 0, l.end * sizeof *meshes->lists.items);
        meshes->used_chunks = meshes->live_chunks = 0;
        l.candidates = NULL;
    }
    uint32_t first = meshes->used_chunks;
    place_missing_lists(&l);
    // A chunk's number must stay clear of the bits above it.
    uint32_t lowest_bit =
        vat_to_bits(crowd->desc.attachments ? VAT_CHUNK_SKIPS_FIRST : VAT_CHUNK_RUN, 1);
    commands->failed |= meshes->used_chunks > lowest_bit;
    if (meshes->used_chunks > first && !commands->failed)
        upload_lists(commands, data, &l, first);
    return moved;
}
