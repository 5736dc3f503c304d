#include "held_cells.h"

static bool measure_models(const vat_allocator *allocator, vat_held_cells *held,
                           const vat_crowd *crowd) {
    size_t scratch = 0;
    for (size_t i = 0; i < crowd->models.entries.count; i++) {
        const vat_model *model = crowd->models.entries.items[i].model;
        if (!model || model->asset->skeleton.joint_count == 0)
            continue;
        uint32_t texels = vat_lay_out_pose(model->asset).texels;
        size_t bytes = vat_chain_scratch_bytes(model->asset);
        held->cell_texels = texels > held->cell_texels ? texels : held->cell_texels;
        scratch = bytes > scratch ? bytes : scratch;
    }
    return VAT_RESERVE(allocator, &held->scratch, scratch);
}

void vat_sweep_held_cells(vat_commands *commands, vat_held_cells *held, const vat_crowd *crowd) {
    const vat_allocator *allocator = &crowd->environment->allocator;
    const vat_held_poses *poses = &crowd->held_poses;
    for (size_t i = 0; i < held->cells.count; i++) {
        vat_held_cell *cell = &held->cells.items[i];
        if (cell->serial != poses->entries.items[cell->pose].serial)
            cell->serial = 0;
    }
    held->next_free = 0;
    if (held->cell_of.count == poses->entries.capacity)
        return;
    size_t more = poses->entries.capacity - held->cell_of.count;
    uint32_t *added = VAT_APPEND(allocator, &held->cell_of, more);
    if (added)
        memset(added, 0, more * sizeof *added);
    commands->failed |= !added || !VAT_RESERVE(allocator, &held->cells, held->cell_of.count) ||
                        !measure_models(allocator, held, crowd);
}

uint32_t vat_find_held_cell(vat_commands *commands, vat_held_cells *held, const vat_crowd *crowd,
                            uint32_t slot, bool with_vertices) {
    uint32_t number = vat_fade_of(crowd, vat_state_of(crowd, slot))->held;
    if (!number || commands->failed)
        return 0;
    uint32_t serial = crowd->held_poses.entries.items[number - 1].serial;
    uint32_t *cell = &held->cell_of.items[number - 1];
    if (*cell >= held->cells.count || held->cells.items[*cell].serial != serial) {
        while (held->next_free < held->cells.count && held->cells.items[held->next_free].serial)
            held->next_free++;
        commands->failed = (uint64_t)(held->next_free + 1) * held->cell_texels > INT32_MAX;
        if (commands->failed)
            return 0;
        held->cells.count += held->next_free == held->cells.count; // there is room for every pose
        *cell = held->next_free;
        held->cells.items[*cell] = (vat_held_cell){number - 1, serial, slot};
    }
    if (with_vertices && !held->cells.items[*cell].has_vertices)
        held->cells.items[*cell] = (vat_held_cell){number - 1, serial, slot, true};
    return *cell * held->cell_texels + 1;
}

static void write_pose(const vat_held_cells *held, const vat_crowd *crowd, vat_held_cell *cell,
                       void *out) {
    const vat_instance_state *state = vat_state_of(crowd, cell->slot);
    vat_fade_chain chain;
    vat_chain_held_pose(&crowd->held_poses.entries.items[cell->pose],
                        (vat_held_source){vat_asset_of(crowd, state), state->skin}, &chain);
    chain.skips_vertices = !cell->has_vertices;
    vat_pose_chain(&chain, held->scratch.items, out);
    cell->slot = VAT_NO_SLOT;
}

void vat_upload_held_cells(vat_commands *commands, vat_held_cells *held, const vat_crowd *crowd,
                           vat_crowd_data *data) {
    size_t cell_bytes = (size_t)held->cell_texels * VAT_TEXEL_BYTES;
    size_t wanted[VAT_REGION_COUNT] = {[VAT_REGION_HELD_POSES] = held->cells.count * cell_bytes};
    if (held->cells.count == 0 || commands->failed)
        return;
    vat_reserve_crowd_data(commands, data, true, wanted);
    vat_held_cell *cells = held->cells.items;
    for (size_t first = 0, end; first < held->cells.count; first = end + 1) {
        for (end = first; end < held->cells.count && cells[end].slot != VAT_NO_SLOT;)
            end++;
        char *out = end > first ? vat_write_region(commands, data, VAT_REGION_HELD_POSES,
                                                   first * cell_bytes, (end - first) * cell_bytes)
                                : NULL;
        for (size_t i = first; out && i < end; i++)
            write_pose(held, crowd, &cells[i], out + (i - first) * cell_bytes);
    }
}

void vat_forget_held_cells(const vat_allocator *allocator, vat_held_cells *held) {
    VAT_RELEASE_LIST(allocator, &held->cells);
    VAT_RELEASE_LIST(allocator, &held->cell_of);
    VAT_RELEASE_LIST(allocator, &held->scratch);
    *held = (vat_held_cells){0};
}

size_t vat_held_cells_bytes(const vat_held_cells *held) {
    return VAT_LIST_BYTES(held->cells) + VAT_LIST_BYTES(held->cell_of) +
           VAT_LIST_BYTES(held->scratch);
}
