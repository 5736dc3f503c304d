#include "worn_parts.h"

enum {
    BITS_PER_TEXEL = 8 * VAT_TEXEL_BYTES,
};

static uint32_t find_stride(const vat_crowd *crowd) {
    uint32_t parts = 1;
    for (size_t i = 0; i < crowd->models.entries.count; i++) {
        const vat_model *model = crowd->models.entries.items[i].model;
        parts = model && model->asset->part_count > parts ? model->asset->part_count : parts;
    }
    return (parts + BITS_PER_TEXEL - 1) / BITS_PER_TEXEL * (BITS_PER_TEXEL / 32);
}

static bool is_in_use(const vat_crowd *crowd, uint32_t piece_set) {
    return vat_serial_of(crowd, &crowd->outfits.piece_sets, piece_set) != 0;
}

static void find_bits(vat_worn_parts *worn, const vat_crowd *crowd, uint32_t piece_set) {
    uint32_t *bits = worn->by_piece_set.items + (size_t)piece_set * worn->stride;
    const vat_asset *asset =
        crowd->models.entries.items[vat_model_of_piece_set(crowd, piece_set)].model->asset;
    vat_piece_list pieces = vat_pieces_in(crowd, piece_set);
    memset(bits, 0, worn->stride * sizeof *bits);
    for (uint32_t part = 0; part < asset->part_count; part++)
        bits[part / 32] |= (uint32_t)vat_outfit_shows(asset, pieces, part) << part % 32;
}

// Says whether the default pieces of some model have gained their first wearer or lost their last.
static bool follow_defaults(vat_worn_parts *worn, const vat_crowd *crowd) {
    bool changed = false;
    for (size_t i = 0; i < crowd->models.entries.count; i++) {
        const vat_model_entry *entry = &crowd->models.entries.items[i];
        bool has_default = entry->instance_count > entry->dressed_count;
        changed |= has_default != worn->has_default[i];
        worn->has_default[i] = has_default;
    }
    return changed;
}

static void unite(vat_worn_parts *worn, const vat_crowd *crowd) {
    size_t bytes = crowd->models.entries.count * worn->stride * sizeof(uint32_t);
    memcpy(worn->spare.items, worn->by_model.items, bytes);
    memset(worn->by_model.items, 0, bytes);
    for (uint32_t set = 0; set < vat_end_of_numbers(&crowd->outfits.piece_sets); set++) {
        if (!is_in_use(crowd, set) || (vat_is_default_number(set) && !worn->has_default[set]))
            continue;
        uint32_t *all =
            worn->by_model.items + (size_t)vat_model_of_piece_set(crowd, set) * worn->stride;
        for (uint32_t word = 0; word < worn->stride; word++)
            all[word] |= worn->by_piece_set.items[(size_t)set * worn->stride + word];
    }
    worn->changed = memcmp(worn->spare.items, worn->by_model.items, bytes) != 0;
}

bool vat_update_worn_parts(vat_worn_parts *worn, const vat_crowd *crowd, bool all) {
    const vat_allocator *allocator = &crowd->environment->allocator;
    const vat_dirty_set *changed = all ? NULL : &crowd->changes.piece_sets;
    uint32_t end = vat_end_of_numbers(&crowd->outfits.piece_sets);
    worn->changed = false;
    if (!follow_defaults(worn, crowd) && changed && changed->count == 0)
        return true;
    worn->stride = find_stride(crowd);
    size_t model_words = crowd->models.entries.count * worn->stride;
    if (!VAT_RESERVE(allocator, &worn->by_piece_set, (size_t)end * worn->stride) ||
        !VAT_RESERVE(allocator, &worn->by_model, model_words) ||
        !VAT_RESERVE_SCRATCH(allocator, &worn->spare, model_words))
        return false;
    VAT_FOR_DIRTY(set, changed, 0, end) {
        if (is_in_use(crowd, set))
            find_bits(worn, crowd, set);
    }
    unite(worn, crowd);
    return true;
}

void vat_upload_worn_parts(vat_commands *commands, const vat_worn_parts *worn, vat_crowd_data *data,
                           const vat_crowd *crowd, bool all) {
    const vat_dirty_set *changed = all ? NULL : &crowd->changes.piece_sets;
    uint32_t end = vat_end_of_numbers(&crowd->outfits.piece_sets);
    size_t bytes = worn->stride * sizeof(uint32_t);
    const size_t wanted[VAT_REGION_COUNT] = {[VAT_REGION_WORN_PARTS] = end * bytes};
    vat_reserve_crowd_data(commands, data, true, wanted);
    vat_runs runs = {0};
    VAT_FOR_DIRTY(set, changed, 0, end) {
        if (is_in_use(crowd, set))
            vat_add_to_runs(&runs, set);
    }
    for (uint32_t i = 0; i < runs.count; i++) {
        size_t size = (runs.ends[i] - runs.firsts[i]) * bytes;
        void *out =
            vat_write_region(commands, data, VAT_REGION_WORN_PARTS, runs.firsts[i] * bytes, size);
        if (out)
            memcpy(out, worn->by_piece_set.items + (size_t)runs.firsts[i] * worn->stride, size);
    }
}

void vat_release_worn_parts(const vat_allocator *allocator, vat_worn_parts *worn) {
    VAT_RELEASE_LIST(allocator, &worn->by_piece_set);
    VAT_RELEASE_LIST(allocator, &worn->by_model);
    VAT_RELEASE_LIST(allocator, &worn->spare);
}

size_t vat_worn_parts_bytes(const vat_worn_parts *worn) {
    return VAT_LIST_BYTES(worn->by_piece_set) + VAT_LIST_BYTES(worn->by_model) +
           VAT_LIST_BYTES(worn->spare);
}

bool vat_anyone_wears(const vat_worn_parts *worn, const vat_crowd *crowd, uint32_t model,
                      uint32_t part) {
    if (crowd->desc.outfits)
        return worn->by_model.items[(size_t)model * worn->stride + part / 32] >> part % 32 & 1;
    const vat_asset *asset = crowd->models.entries.items[model].model->asset;
    return vat_outfit_shows(asset, asset->wardrobe.default_outfit, part);
}
