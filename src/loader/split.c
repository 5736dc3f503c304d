// Turns the rows of the split-xy-rg encoding into tracks, so that there is one shader path.
#include "loader.h"

static const uint8_t *texel(const vat_layout *layout, const uint8_t *pixels, uint32_t frame,
                            int first_row, uint32_t id) {
    size_t row = (size_t)frame * VAT_SPLIT_ROWS * (size_t)layout->vertex_rows + (size_t)first_row;
    return pixels + 4 * (row * (size_t)layout->columns + id);
}

static uint32_t coordinate(const uint8_t *rg) {
    return (uint32_t)rg[0] << 8 | rg[1];
}

static bool convert_track(vat_loader *loader, const uint8_t *pixels, const vat_clip *clip,
                          const vat_part *part, vat_track *track) {
    const vat_layout *layout = &loader->layout;
    vat_asset *asset = loader->asset;
    uint32_t frames = (uint32_t)clip->info.frame_count;
    track->flags =
        VAT_TRACK_SHOWN | VAT_TRACK_STATE_VARIES | VAT_TRACK_VALUES_VARY | VAT_TRACK_COLOR_VARIES;
    track->state = asset->word_count;
    track->color = track->state + frames;
    track->values = track->color + frames;
    asset->word_count = track->values + frames * part->vertex_count;

    uint32_t *values = asset->words + track->values;
    for (uint32_t key = 0; key < frames; key++) {
        uint32_t frame = clip->frame_start + key, first = part->first_id;
        const uint8_t *color = texel(layout, pixels, frame, layout->color_row, first);
        const uint8_t *x = texel(layout, pixels, frame, layout->x_row, first);
        const uint8_t *y = texel(layout, pixels, frame, layout->y_row, first);
        bool next_is_absent =
            key + 1 == frames || texel(layout, pixels, frame + 1, layout->color_row, first)[3] == 0;
        asset->words[track->state + key] = vat_pack_state(
            (vat_state){.key = key, .copy = color[3] > 0, .hold = x[2] > 0 || next_is_absent});
        asset->words[track->color + key] = color[0] | (uint32_t)color[1] << 8 |
                                           (uint32_t)color[2] << 16 | (uint32_t)color[3] << 24;
        for (size_t v = 0; v < part->vertex_count; v++) {
            if (memcmp(color + 4 * v, color, 4) != 0)
                return vat_refuse(loader, "the vertices of part \"%s\" differ in colour",
                                  part->name);
            *values++ = coordinate(x + 4 * v) | coordinate(y + 4 * v) << 16;
        }
    }
    return true;
}

bool vat_convert_split(vat_loader *loader, const uint8_t *pixels) {
    vat_asset *asset = loader->asset;
    const vat_layout *layout = &loader->layout;
    double rows = (double)asset->frame_count * VAT_SPLIT_ROWS * layout->vertex_rows;
    if (rows != layout->rows)
        return vat_refuse(loader, "has %d rows, but the frames in " VAT_MANIFEST_FILE " need %.0f",
                          layout->rows, rows);
    double words = (double)asset->frame_count * (asset->id_count + 2 * asset->part_count);
    asset->words = vat_keep(loader, words, sizeof *asset->words);
    for (int clip = 0; clip < asset->info.clip_count; clip++)
        for (uint32_t part = 0; part < asset->part_count && vat_loading(loader); part++)
            convert_track(loader, pixels, &asset->clips[clip], &asset->parts[part],
                          vat_tracks_of(asset, (uint32_t)clip) + part);
    return vat_loading(loader);
}
