// A bank is the data of vat-data.png, and the tables through which the shader finds its way in it.
// The tables are texels of four words. First comes one for each frame, of which a clip's first
// holds:
//
//     the address of its take in skin 0; the way to the next skin's; its last frame; that take
//
// Then each take has two texels of its own,
//
//     the origin of its positions in x and y; their steps in x and y
//     the origin and the step in z; the clip's size; its rate
//
// and two for each part and bone:
//
//     its states' address; its values', less its first vertex; its colours'; flags and key size
//     its anchor's part and vertex; its first vertex; their count, negative for an inverse mask
//
// A state or colour that is one word throughout stands in place of its address, to save a fetch.
#include "renderer.h"

#include "base/geometry.h"

enum {
    KEY_SIZE_SHIFT = 6,
};

typedef struct texel {
    uint32_t words[4];
} texel;

static texel floats(float x, float y, float z, float w) {
    return (texel){
        {vat_float_to_word(x), vat_float_to_word(y), vat_float_to_word(z), vat_float_to_word(w)}};
}

static void write_track(const vat_asset *asset, const vat_track *track, uint32_t channel,
                        uint32_t data_base, texel out[2]) {
    const vat_part none = {0}, *part = channel < asset->part_count ? &asset->parts[channel] : &none;
    uint32_t key_size =
        track->flags & VAT_TRACK_VALUES_VARY ? vat_value_words(asset, channel, track->flags) : 0;
    uint32_t values = data_base + track->values - part->first_id * vat_vertex_words(asset->kind);
    uint32_t anchor = track->anchor_part
                          ? asset->parts[track->anchor_part - 1].first_id + track->anchor_vertex
                          : 0;
    bool shown = track->flags & VAT_TRACK_SHOWN;
    uint32_t state = data_base + track->state, color = data_base + track->color;
    if (!(track->flags & VAT_TRACK_STATE_VARIES))
        state = shown ? asset->words[track->state] : 0;
    if (shown && !(track->flags & (VAT_TRACK_COLOR_VARIES | VAT_TRACK_DARK)))
        color = asset->words[track->color];
    out[0] = (texel){{state, values, color, track->flags | key_size << KEY_SIZE_SHIFT}};
    out[1] = (texel){{track->anchor_part, anchor, part->first_id,
                      part->inverse ? 0 - part->vertex_count : part->vertex_count}};
}

static void write_take(const vat_asset *asset, uint32_t take, uint32_t data_base, texel *out) {
    const vat_clip *clip = &asset->clips[take / (uint32_t)asset->info.skin_count];
    const float *min = clip->range.min, *max = clip->range.max;
    out[0] = floats(min[0], min[1], (max[0] - min[0]) / UINT16_MAX, (max[1] - min[1]) / UINT16_MAX);
    out[1] = floats(min[2], (max[2] - min[2]) / UINT16_MAX, vat_longest_side(&clip->info.bounds),
                    (float)clip->info.fps);
    for (uint32_t channel = 0; channel < asset->part_count + asset->bone_count; channel++)
        write_track(asset, &vat_tracks_of(asset, take)[channel], channel, data_base,
                    out + 2 + 2 * (size_t)channel);
}

static void write_tables(const vat_member *member, uint32_t data_base, uint32_t address,
                         texel *tables) {
    const vat_asset *asset = member->model->asset;
    uint32_t stride = (uint32_t)vat_take_texels(asset);
    for (int clip = 0; clip < asset->info.clip_count; clip++) {
        uint32_t take = vat_clip_skin(asset, clip, 0),
                 last = (uint32_t)asset->clips[clip].info.frame_count - 1;
        tables[member->frame_base + asset->clips[clip].frame_start] =
            (texel){{address + take * stride, stride, last, member->take_base + take}};
    }
    for (uint32_t take = 0; take < vat_clip_skin_count(asset); take++)
        write_take(asset, take, data_base, tables + address + (size_t)take * stride);
}

bool vat_build_bank(vat_job *job, vat_bank *bank, const vat_member *members, size_t count) {
    size_t words = 0, texels = 0, address = 0;
    for (size_t i = 0; i < count; i++) {
        words += members[i].model->asset->word_count;
        texels += vat_table_texels(members[i].model->asset);
        address += members[i].model->asset->frame_count;
    }
    bool has_bones = members->model->asset->kind.is_skinned;
    bank->data.kind = has_bones ? VAT_STORE_TEXEL_LAYERS : VAT_STORE_WORD_LAYERS;
    bank->tables.kind = VAT_STORE_TEXELS;
    if (!vat_reserve_store(job, &bank->data, 4 * words) ||
        !vat_reserve_store(job, &bank->tables, texels * sizeof(texel)))
        return false;
    texel *tables = vat_allocate(vat_allocator_of(job->context), texels, sizeof *tables);
    if (!tables)
        return !vat_report_memory(job->context);
    for (size_t i = 0, data_base = 0; i < count; i++) {
        const vat_asset *asset = members[i].model->asset;
        vat_write_store(job, &bank->data, 4 * data_base, asset->words,
                        4 * (size_t)asset->word_count);
        write_tables(&members[i], (uint32_t)data_base, (uint32_t)address, tables);
        data_base += asset->word_count;
        address += vat_clip_skin_count(asset) * vat_take_texels(asset);
    }
    vat_write_store(job, &bank->tables, 0, tables, texels * sizeof *tables);
    vat_release(vat_allocator_of(job->context), tables);
    return true;
}

void vat_drop_bank(const vat_gl *gl, vat_bank *bank) {
    vat_drop_store(gl, &bank->data);
    vat_drop_store(gl, &bank->tables);
}
