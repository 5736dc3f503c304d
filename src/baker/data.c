// The data PNG's texels, in either encoding.
#include "builder.h"
#include "keys.h"
#include "size_limits.h"

typedef struct packer {
    vat_asset_builder *builder;
    vat_run_set data;
    uint32_t *words;   // a track's states, packed
    vat_state *states; // the same, unpacked
} packer;

static uint32_t store(packer *p, const uint32_t *words, size_t count, size_t alignment) {
    if (count == 0)
        return 0;
    int64_t run = vat_add_run(&p->data, &p->builder->arena.allocator, words, count, alignment);
    return run < 0 ? vat_out_of_memory(p->builder->recorder)
                   : (uint32_t)p->data.runs.items[run].start;
}

static uint32_t copy_in_order(const vat_asset_builder *builder, uint32_t order, uint32_t channel) {
    const vat_run_set *orders = &builder->recorder->orders;
    const vat_run *run = &orders->runs.items[order];
    size_t at = run->start;
    while (orders->words.items[at] != channel)
        at++;
    return builder->copies[at];
}

static vat_track pack_track(packer *p, const vat_baked_clip *clip,
                            const vat_baked_clip_skin *clip_skin, const vat_baked_track *baked) {
    const vat_asset_builder *builder = p->builder;
    const vat_channel *channel = &builder->recorder->channels.items[baked->channel];
    int frames = baked->is_constant && !clip_skin->order_varies ? 1 : clip->report.frame_count;
    for (int frame = 0; frame < frames; frame++) {
        vat_state state = vat_baked_state(clip, baked, frame);
        if (state.copy && channel->kind == VAT_CHANNEL_PART)
            state.copy = frame > 0 && clip_skin->orders[frame] == clip_skin->orders[frame - 1]
                             ? p->states[frame - 1].copy
                             : copy_in_order(builder, clip_skin->orders[frame], baked->channel);
        state.mask = state.mask ? builder->output_of[state.mask - 1] + 1 : 0;
        p->states[frame] = state;
        p->words[frame] = vat_pack_state(state);
    }
    bool varies = vat_states_vary(baked, p->states, frames);
    vat_track track = {.flags = baked->flags | (varies ? VAT_TRACK_STATE_VARIES : 0)};
    track.state = store(p, p->words, varies ? (size_t)frames : 1, 1);
    track.values = store(p, baked->values, baked->value_count, channel->stored_as_bone ? 4 : 1);
    track.color = store(p, baked->colors, baked->color_count, 1);
    return track;
}

static bool make_image(vat_asset_builder *builder, size_t columns, size_t rows) {
    if (!vat_check_data_size(builder->recorder, (double)columns * (double)rows))
        return false;
    builder->columns = (int)columns;
    builder->rows = (int)rows;
    builder->vertex_rows = (int)((builder->id_count - 1) / columns + 1);
    builder->pixels = vat_builder_allocate(builder, columns * rows, 4);
    return builder->pixels != NULL;
}

static void put_word(uint8_t *texel, uint32_t word) {
    for (int c = 0; c < 4; c++)
        texel[c] = (uint8_t)(word >> (8 * c));
}

static bool lay_out_packed(vat_asset_builder *builder) {
    vat_recorder *recorder = builder->recorder;
    packer p = {.builder = builder};
    p.words = vat_builder_allocate(builder, VAT_MAX_KEYS, sizeof *p.words);
    p.states = vat_builder_allocate(builder, VAT_MAX_KEYS, sizeof *p.states);
    vat_track *track = builder->tracks;
    for (size_t c = 0; c < recorder->clips.count && p.words && p.states; c++) {
        vat_baked_clip *clip = &recorder->clips.items[c];
        size_t before = p.data.words.count;
        for (vat_baked_clip_skin *clip_skin = clip->skins;
             clip_skin < clip->skins + recorder->desc.skin_count; clip_skin++)
            for (size_t i = 0; i < clip_skin->track_count; i++)
                *track++ = pack_track(&p, clip, clip_skin, &clip_skin->tracks[i]);
        clip->report.data_bytes = 4 * (p.data.words.count - before) + clip->joint_bytes;
    }
    // The skeleton's keys end the data, from a multiple of 4.
    const vat_run_set *keys = &recorder->skeleton.keys;
    size_t start = keys->words.count ? (p.data.words.count + 3) / 4 * 4 : p.data.words.count;
    size_t count = start + keys->words.count, columns = 4;
    builder->joint_key_start = (uint32_t)start;
    while (columns * columns < count && columns < VAT_MIN_TEXTURE_SIZE)
        columns *= 2;
    if (vat_recorder_ok(recorder) && make_image(builder, columns, (count + columns - 1) / columns))
        for (size_t i = 0; i < count; i++)
            put_word(builder->pixels + 4 * i, i >= start ? keys->words.items[i - start]
                                              : i < p.data.words.count ? p.data.words.items[i]
                                                                       : 0);
    vat_release_runs(&p.data, &builder->arena.allocator);
    return vat_recorder_ok(recorder);
}

static void put_split_frame(vat_asset_builder *builder, const vat_baked_clip *clip,
                            const vat_baked_track *track, int frame, size_t first_frame) {
    vat_state state = vat_baked_state(clip, track, frame);
    vat_state before = frame > 0 ? vat_baked_state(clip, track, frame - 1) : (vat_state){0};
    // A part that fades right out is mixed towards one more key, which needs rows of its own.
    if (!state.copy && before.copy && !before.hold)
        state = (vat_state){.key = before.key + 1, .copy = 1, .hold = true};
    if (!state.copy)
        return;
    const uint32_t *values =
        track->values + (track->flags & VAT_TRACK_VALUES_VARY ? state.key * track->value_words : 0);
    uint32_t color = track->colors[track->flags & VAT_TRACK_COLOR_VARIES ? state.key : 0];
    // Alpha 0 means absent, so a clear part gets the least alpha above it.
    color |= color >> 24 ? 0 : 1u << 24;
    size_t band = 4 * (size_t)builder->columns * (size_t)builder->vertex_rows;
    uint8_t *texel = builder->pixels + (first_frame + (size_t)frame) * VAT_SPLIT_ROWS * band +
                     4 * (size_t)builder->outputs[builder->output_of[track->channel]].first_id;
    for (size_t v = 0; v < track->value_words; v++, texel += 4) {
        uint32_t x = values[v] & 0xFFFF, y = values[v] >> 16;
        put_word(texel, x >> 8 | (x & 0xFF) << 8 | (state.hold ? 0xFFFF0000 : 0xFF000000));
        put_word(texel + band, y >> 8 | (y & 0xFF) << 8 | 0xFF000000);
        put_word(texel + 2 * band, color);
    }
}

static bool lay_out_split(vat_asset_builder *builder) {
    vat_recorder *recorder = builder->recorder;
    size_t frames = 0, first_frame = 0;
    size_t columns =
        builder->id_count < VAT_MIN_TEXTURE_SIZE ? builder->id_count : VAT_MIN_TEXTURE_SIZE;
    size_t frame_rows = VAT_SPLIT_ROWS * ((builder->id_count - 1) / columns + 1);
    for (size_t c = 0; c < recorder->clips.count; c++)
        frames += (size_t)recorder->clips.items[c].report.frame_count;
    if (!make_image(builder, columns, frames * frame_rows))
        return false;
    for (size_t c = 0; c < recorder->clips.count; c++) {
        vat_baked_clip *clip = &recorder->clips.items[c];
        for (size_t i = 0; i < clip->skins->track_count; i++) {
            const vat_baked_track *track = &clip->skins->tracks[i];
            const vat_channel *channel = &recorder->channels.items[track->channel];
            if (channel->kind == VAT_CHANNEL_MASK || track->flags & VAT_TRACK_DARK)
                return vat_fail_recorder(
                    recorder, VAT_ERROR_UNSUPPORTED,
                    "split-xy-rg cannot hold the %s \"%s\"; use VAT_ENCODING_PACKED",
                    channel->kind == VAT_CHANNEL_MASK ? "clipping mask" : "dark tint of part",
                    channel->part.name);
            for (int frame = 0; frame < clip->report.frame_count; frame++)
                put_split_frame(builder, clip, track, frame, first_frame);
        }
        first_frame += (size_t)clip->report.frame_count;
        clip->report.data_bytes = 4 * (size_t)clip->report.frame_count * frame_rows * columns;
    }
    return true;
}

bool vat_lay_out_data(vat_asset_builder *builder) {
    const vat_recorder *recorder = builder->recorder;
    size_t tracks = 0;
    for (size_t c = 0; c < recorder->clips.count; c++)
        for (int skin = 0; skin < recorder->desc.skin_count; skin++)
            tracks += recorder->clips.items[c].skins[skin].track_count;
    builder->tracks = vat_builder_allocate(builder, tracks, sizeof *builder->tracks);
    if (!builder->tracks ||
        !(recorder->desc.encoding == VAT_ENCODING_SPLIT ? lay_out_split(builder)
                                                        : lay_out_packed(builder)))
        return false;
    builder->checksum =
        vat_crc32(builder->pixels, 4 * (size_t)builder->columns * (size_t)builder->rows);
    return true;
}
