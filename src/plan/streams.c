// What changed in a stream is copied into place in a few runs, which take along the clean elements
// in short gaps. But changes that are thinly scattered over a texture are drawn into it, as points.
#include "streams.h"

enum {
    FEW_RUNS = 8,
    MOST_BUFFER_RUNS = 256, // a buffer cannot be drawn into, and the GPU copies a run cheaply
    THIN = 4,               // changes are thinly scattered if they are under one in this many
    PATCHES_PER_TASK = 2048,
    PREFETCH_AHEAD = 8,
};

static const vat_change causes[VAT_STREAM_COUNT] = {
    [VAT_REGION_XY] = VAT_CHANGE_XY,     [VAT_REGION_Z] = VAT_CHANGE_Z,
    [VAT_REGION_PLAY] = VAT_CHANGE_PLAY, [VAT_REGION_APPEARANCE] = VAT_CHANGE_APPEARANCE,
    [VAT_REGION_FADE] = VAT_CHANGE_PLAY, [VAT_REGION_OUTFIT] = VAT_CHANGE_OUTFIT,
};

// The upload of one stream. Its unit is an element, or in a texture those that share a texel.
typedef struct upload {
    vat_commands *commands;
    vat_streams *streams;
    const vat_crowd_data *data;
    vat_encoder encoder;
    uint32_t unit_elements, unit_bytes, unit_count;
    uint32_t first_unit; // of the run that is being encoded
    void *out;
} upload;

static uint32_t element_count(const vat_crowd *crowd, bool in_texture) {
    return in_texture ? crowd->instances.slot_count : crowd->order.spawned_count;
}

static bool has_stream(const vat_crowd *crowd, vat_region stream) {
    return (stream != VAT_REGION_FADE || crowd->desc.fades) &&
           (stream != VAT_REGION_OUTFIT || crowd->desc.outfits);
}

void vat_size_streams(const vat_crowd *crowd, bool in_texture, size_t wanted[VAT_REGION_COUNT]) {
    size_t count = element_count(crowd, in_texture), declared = (size_t)crowd->desc.capacity;
    count = ((count > declared ? count : declared) + 3) / 4 * 4;
    for (vat_region stream = 0; stream < VAT_STREAM_COUNT; stream++)
        wanted[stream] = has_stream(crowd, stream) ? count * vat_stream_bytes(stream) : 0;
}

static void encode_run(void *argument, uint32_t first, uint32_t end) {
    const upload *u = argument;
    vat_encode_elements(&u->encoder, (u->first_unit + first) * u->unit_elements,
                        (u->first_unit + end) * u->unit_elements,
                        (char *)u->out + (size_t)first * u->unit_bytes);
}

static void upload_run(upload *u, uint32_t first, uint32_t end) {
    u->first_unit = first;
    u->out = vat_write_region(u->commands, u->data, u->encoder.stream,
                              (size_t)first * u->unit_bytes, (size_t)(end - first) * u->unit_bytes);
    if (u->out)
        vat_for_blocks(u->encoder.crowd->environment, encode_run, end - first, u);
}

// How many runs the units make, if up to `gap` clean ones between two are sent along.
static uint32_t count_runs(const uint32_t *units, uint32_t count, uint32_t gap) {
    uint32_t runs = 1;
    for (uint32_t i = 1; i < count; i++)
        runs += units[i] - units[i - 1] > gap + 1;
    return runs;
}

static void upload_runs(upload *u, const uint32_t *units, uint32_t count) {
    uint32_t gap = 0;
    while (count_runs(units, count, gap) > (u->data->in_texture ? FEW_RUNS : MOST_BUFFER_RUNS))
        gap = 2 * gap + 1;
    for (uint32_t i = 0, first = 0; i < count; i++)
        if (i + 1 == count || units[i + 1] - units[i] > gap + 1) {
            upload_run(u, units[first], units[i] + 1);
            first = i + 1;
        }
}

static void encode_patches(void *argument, uint32_t first, uint32_t end) {
    const upload *u = argument;
    const uint32_t *units = u->streams->numbers.items;
    uint32_t texels = u->unit_bytes / VAT_TEXEL_BYTES;
    uint32_t start = (uint32_t)(u->data->offsets[u->encoder.stream] / VAT_TEXEL_BYTES);
    vat_gpu_patch *patch = (vat_gpu_patch *)u->out + (size_t)first * texels;
    for (uint32_t i = first; i < end; i++) {
        union {
            vat_gpu_play play;
            vat_gpu_appearance appearance;
            vat_gpu_fade fade;
            uint32_t texels[2][4];
        } unit;
        if (i + PREFETCH_AHEAD < end)
            vat_prefetch_element(&u->encoder, units[i + PREFETCH_AHEAD] * u->unit_elements);
        vat_encode_elements(&u->encoder, units[i] * u->unit_elements,
                            (units[i] + 1) * u->unit_elements, &unit);
        for (uint32_t texel = 0; texel < texels; texel++, patch++) {
            memcpy(patch->words, unit.texels[texel], sizeof patch->words);
            patch->address = start + units[i] * texels + texel;
        }
    }
}

static void upload_patches(upload *u, uint32_t count) {
    const size_t layer_bytes = (size_t)VAT_LAYER_ROWS * VAT_ROW_BYTES;
    vat_draw_call draw = {.variant = VAT_SWITCH(PATCHES),
                          .raster.writes_color = true,
                          .vertex_array = vat_need_id(u->commands, &u->streams->patch_array),
                          .bindings = {{VAT_FORMAT_PATCH, VAT_STAGING_BUFFER}},
                          .primitive = VAT_POINTS,
                          .count = count * (u->unit_bytes / VAT_TEXEL_BYTES)};
    u->out = vat_stage(u->commands, draw.count * sizeof(vat_gpu_patch), &draw.bindings->offset);
    if (!u->out)
        return;
    vat_for_ranges(u->encoder.crowd->environment, encode_patches, count, PATCHES_PER_TASK, u);
    size_t start = u->data->offsets[u->encoder.stream];
    size_t last = start + (size_t)u->unit_count * u->unit_bytes - 1;
    size_t rows = (u->data->bytes < layer_bytes ? u->data->bytes : layer_bytes) / VAT_ROW_BYTES;
    for (size_t layer = start / layer_bytes; layer <= last / layer_bytes; layer++) {
        vat_set_target(u->commands, u->data->array, (int)layer, VAT_TEXTURE_WIDTH, (int)rows);
        draw.uniforms.layer[0] = (uint32_t)layer;
        draw.uniforms.layer[1] = (uint32_t)rows;
        vat_add_draw(u->commands, &draw);
    }
}

static void mark_slot(upload *u, uint32_t slot) {
    const vat_crowd *crowd = u->encoder.crowd;
    if (!u->encoder.by_spawn_index)
        vat_mark_dirty(&u->streams->pending, slot / u->unit_elements);
    else if (vat_slot_is_live(&crowd->instances, slot))
        vat_mark_dirty(&u->streams->pending, vat_state_of(crowd, slot)->spawn_index);
}

// Lists the units that changed in `numbers`, rising, and returns their count.
static uint32_t list_units(upload *u, const vat_dirty_set *slots, const vat_dirty_set *elements,
                           vat_slot_range rebased) {
    uint32_t *numbers = u->streams->numbers.items;
    vat_dirty_set *pending = &u->streams->pending;
    vat_list_dirty(slots, numbers);
    for (uint32_t i = 0; i < slots->count; i++)
        mark_slot(u, numbers[i]);
    for (uint32_t slot = rebased.first; slot < rebased.end; slot++)
        mark_slot(u, slot);
    vat_list_dirty(elements, numbers);
    for (uint32_t i = 0; i < elements->count && numbers[i] < u->unit_count; i++)
        vat_mark_dirty(pending, numbers[i]);
    uint32_t count = pending->count;
    vat_list_dirty(pending, numbers);
    vat_clear_dirty(pending);
    return count;
}

static void upload_stream(upload *u, vat_slot_range rebased) {
    static const vat_dirty_set none = {0};
    const vat_crowd *crowd = u->encoder.crowd;
    const vat_allocator *allocator = &crowd->environment->allocator;
    const vat_dirty_set *slots = &crowd->changes.slots[causes[u->encoder.stream]];
    const vat_dirty_set *elements =
        u->encoder.by_spawn_index ? &crowd->changes.spawn_indices : &none;
    size_t changed = (size_t)slots->count + elements->count + rebased.end - rebased.first;
    if (!u->streams->uploaded || slots->all) {
        upload_run(u, 0, u->unit_count);
        return;
    }
    if (changed == 0)
        return;
    if (!vat_reserve_bits(allocator, &u->streams->pending.bits, u->unit_count) ||
        !VAT_RESERVE_SCRATCH(allocator, &u->streams->numbers, changed)) {
        u->commands->failed = true;
        return;
    }
    uint32_t count = list_units(u, slots, elements, rebased);
    const uint32_t *units = u->streams->numbers.items;
    if (u->data->in_texture && count_runs(units, count, 0) > FEW_RUNS &&
        count < (units[count - 1] - units[0]) / THIN)
        upload_patches(u, count);
    else
        upload_runs(u, units, count);
}

void vat_plan_streams(vat_commands *commands, vat_streams *streams, const vat_crowd_data *data,
                      const vat_crowd *crowd) {
    if (!streams->uploaded)
        streams->epochs = (vat_epochs){{crowd->desc.time, crowd->desc.time}};
    vat_slot_range rebased =
        vat_advance_epochs(&streams->epochs, crowd->now, crowd->instances.slot_count);
    uint32_t elements = element_count(crowd, data->in_texture);
    for (vat_region stream = 0; elements > 0 && stream < VAT_STREAM_COUNT; stream++) {
        uint32_t size = vat_stream_bytes(stream);
        upload u = {commands, streams, data, {crowd, &streams->epochs, stream, !data->in_texture}};
        u.unit_elements = data->in_texture && size < VAT_TEXEL_BYTES ? VAT_TEXEL_BYTES / size : 1;
        u.unit_bytes = u.unit_elements * size;
        u.unit_count = (elements + u.unit_elements - 1) / u.unit_elements;
        if (has_stream(crowd, stream))
            upload_stream(&u, stream >= VAT_REGION_PLAY ? rebased : (vat_slot_range){0});
    }
    streams->uploaded = true;
}

void vat_forget_streams(vat_commands *commands, vat_streams *streams) {
    vat_retire_id(commands, &streams->patch_array);
    vat_release(&commands->arena.allocator, streams->pending.bits.words);
    vat_release(&commands->arena.allocator, streams->numbers.items);
    *streams = (vat_streams){0};
}

size_t vat_streams_bytes(const vat_streams *streams) {
    return vat_bitset_bytes(&streams->pending.bits) + VAT_LIST_BYTES(streams->numbers);
}
