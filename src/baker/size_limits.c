#include "size_limits.h"

#include "format/default_limits.h"

#include <limits.h>
#include <stdio.h>

// stb_image_write counts bytes in an int.
#define MAX_DATA_BYTES (512.0 * 1024 * 1024)

vat_limits vat_recorder_limits(const vat_limits *given) {
    vat_limits limits = {.file_bytes = SIZE_MAX / 2,
                         .memory_bytes = SIZE_MAX / 2,
                         .vertices = INT_MAX,
                         .frames = INT_MAX,
                         .clips = INT_MAX,
                         .image_side = INT_MAX};
    limits = vat_limits_with_defaults(given ? *given : limits);
    limits.vertices = limits.vertices < VAT_MAX_VERTICES ? limits.vertices : VAT_MAX_VERTICES;
    limits.clips = limits.clips < UINT16_MAX ? limits.clips : UINT16_MAX;
    return limits;
}

bool vat_check_part_size(vat_recorder *recorder, const vat_part_desc *part) {
    return part->vertex_count <= recorder->limits.vertices ||
           vat_fail_recorder(recorder, VAT_ERROR_LIMIT,
                             "part \"%.100s\" has %d vertices, and an asset may have %d; simplify "
                             "the mesh",
                             part->name ? part->name : "", part->vertex_count,
                             recorder->limits.vertices);
}

bool vat_count_shown_channel(vat_recorder *recorder, vat_channel *channel) {
    vat_totals *totals = &recorder->totals;
    channel->is_counted = true;
    totals->parts++;
    totals->masks += channel->kind == VAT_CHANNEL_MASK;
    totals->vertices += channel->part.vertex_count;
    const struct {
        int count, limit;
        const char *what;
    } checks[] = {{totals->vertices, recorder->limits.vertices, "vertices"},
                  {totals->parts, VAT_MAX_PARTS, "parts"},
                  {totals->masks, VAT_MAX_MASKS, "clipping masks"}};
    for (size_t i = 0; i < sizeof checks / sizeof *checks; i++)
        if (checks[i].count > checks[i].limit)
            return vat_fail_recorder(recorder, VAT_ERROR_LIMIT,
                                     "with \"%.100s\" in clip \"%.100s\" there are %d %s, and an "
                                     "asset may have %d; simplify the model, or bake fewer clips%s",
                                     channel->part.name, vat_latest_clip(recorder)->report.name,
                                     checks[i].count, checks[i].what, checks[i].limit,
                                     recorder->desc.skin_count > 1 ? " or fewer skins" : "");
    return true;
}

static bool check_frames(vat_recorder *recorder, int more) {
    return more <= recorder->limits.frames - recorder->totals.frames ||
           vat_fail_recorder(recorder, VAT_ERROR_LIMIT,
                             "with clip \"%.100s\" there are over %d frames, the most that an "
                             "asset may have; bake fewer clips, or lower the rate with "
                             "vat_recorder_desc.fps",
                             vat_latest_clip(recorder)->report.name, recorder->limits.frames);
}

bool vat_check_clip_size(vat_recorder *recorder, double rate) {
    const vat_clip_report *clip = &vat_latest_clip(recorder)->report;
    if (recorder->clips.count > (size_t)recorder->limits.clips)
        return vat_fail_recorder(recorder, VAT_ERROR_LIMIT,
                                 "an asset may have %d clips, and \"%.100s\" is one more; bake "
                                 "fewer clips",
                                 recorder->limits.clips, clip->name);
    int frames = vat_frame_count(clip->duration, rate);
    if (frames <= VAT_MAX_KEYS)
        return recorder->desc.fps == 0 || check_frames(recorder, frames);
    double highest = (VAT_MAX_KEYS - 1) / clip->duration;
    char advice[80] = "shorten it";
    if (highest >= 1)
        snprintf(advice, sizeof advice, "set vat_recorder_desc.fps to %d or less, or shorten it",
                 (int)highest);
    return vat_fail_recorder(recorder, VAT_ERROR_LIMIT,
                             "clip \"%.100s\" lasts %g s, which at %g fps is over %d frames; %s",
                             clip->name, clip->duration, rate, VAT_MAX_KEYS, advice);
}

bool vat_count_baked_clip(vat_recorder *recorder) {
    const vat_clip_report *clip = &vat_latest_clip(recorder)->report;
    size_t most = recorder->desc.max_data_bytes;
    if (!check_frames(recorder, clip->frame_count))
        return false;
    recorder->totals.frames += clip->frame_count;
    recorder->totals.data_bytes += clip->data_bytes;
    if (most && recorder->totals.data_bytes > most)
        vat_fail_recorder(recorder, VAT_ERROR_LIMIT,
                          "the animation data passes %.0f bytes at clip \"%s\"", (double)most,
                          clip->name);
    return vat_recorder_ok(recorder);
}

bool vat_check_data_size(vat_recorder *recorder, double texels) {
    // The loader needs three times an image's size to decode it.
    double most = fmin(MAX_DATA_BYTES, (double)recorder->limits.memory_bytes / 3);
    return 4 * texels <= most ||
           vat_fail_recorder(recorder, VAT_ERROR_LIMIT,
                             "the animation takes %.4g MB, and an asset may have %.4g MB; bake "
                             "fewer clips, or %s",
                             4 * texels / 1e6, most / 1e6,
                             recorder->desc.fps > 0 ? "lower vat_recorder_desc.fps"
                                                    : "raise vat_recorder_desc.tolerance");
}
