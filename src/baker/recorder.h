// The recorder: what can be drawn, the clip that is being sampled, and the clips that have ended.
//
//   pages.c, channels.c   vat_add_page(), vat_add_part() and the like
//   material.c            the materials of 3D parts
//   levels.c              vat_add_level()
//   capture.c             vat_begin_clip() and vat_next_sample()
//   record.c              vat_record_part() and the like, which fill the series (series.c)
//   clip.c                vat_end_clip(): finds jumps and a rate (motion.c), and keys (keys.c)
//   skeleton.h            the joints, which go alongside all of those
//   wardrobe.c            the pieces, and the rules and groups of the parts
//   bake.c                vat_bake(): the steps that builder.h lists
#ifndef VAT_RECORDER_H
#define VAT_RECORDER_H

#include "baked_clip.h"
#include "base/error.h"
#include "base/geometry.h"
#include "capture.h"
#include "runs.h"
#include "wardrobe.h"

typedef struct vat_page {
    const char *name;
    uint8_t *pixels; // RGBA
    int width, height;
    bool straight; // its alpha is not premultiplied
    bool nearest;
    vat_wrap wrap[2];
    bool is_measured;          // only a material's maps are
    uint8_t least[4], most[4]; // of each channel
} vat_page;

// A copy of a vat_level_desc.
typedef struct vat_recorded_level {
    float error;
    const vat_level_part_desc **parts; // by channel; NULL for one that the level leaves out
    size_t channel_count;
} vat_recorded_level;

// What counts against the limits, in the recording so far.
typedef struct vat_totals {
    int parts, masks, vertices; // the parts include the masks
    int sockets, frames;
    size_t data_bytes; // before equal tracks are shared
} vat_totals;

struct vat_recorder {
    vat_recorder_desc desc; // with its defaults filled in
    vat_mesh_kind kind;     // the dimension and the deformation that desc.mode stands for
    vat_arena arena;
    vat_error error;
    VAT_LIST(vat_page) pages;
    VAT_LIST(vat_channel) channels; // bone mode's bones come first
    int white_page;                 // the page + 1 of the parts that have none, or 0
    int root_socket, root;          // channel + 1, or 0
    bool root_axes[3];
    VAT_LIST(vat_baked_clip) clips; // the open one too
    vat_open_clip *open;
    vat_run_set orders; // every distinct draw order: the channels of its parts, back to front
    vat_recorded_skeleton skeleton;
    vat_group_names groups;
    vat_recorded_level levels[VAT_MAX_LEVELS - 1];
    int level_count;
    vat_limits limits;
    vat_totals totals;
    vat_asset *baked; // what the latest vat_bake() wrote
};

static inline bool vat_recorder_ok(const vat_recorder *recorder) {
    return recorder && recorder->error.code == VAT_OK;
}

static inline vat_result vat_recorder_result(const vat_recorder *recorder) {
    return recorder ? recorder->error.code : VAT_ERROR_ARGUMENT;
}

// The open clip, or else the last that ended.
static inline vat_baked_clip *vat_latest_clip(const vat_recorder *recorder) {
    return &recorder->clips.items[recorder->clips.count - 1];
}

// What a part becomes in one of the recorder's levels, or NULL if it does not show there.
static inline const vat_level_part_desc *
vat_find_level_part(const vat_recorder *recorder, int level, const vat_channel *channel) {
    size_t index = (size_t)(channel - recorder->channels.items);
    return index < recorder->levels[level].channel_count ? recorder->levels[level].parts[index]
                                                         : NULL;
}

// These record a failure, unless there is one already, and return false. A message gives the cause
// in the user's terms and then, after a semicolon, what to do. It names a setting in full, such as
// vat_recorder_desc.fps, which tools/vat/advice.c turns into the flag.
bool vat_fail_recorder(vat_recorder *recorder, vat_result code, const char *format, ...)
    VAT_PRINTF(3, 4);
bool vat_out_of_memory(vat_recorder *recorder);

// Zeroed memory from an arena. If there is none, it fails the recorder and returns NULL.
void *vat_recorder_allocate(vat_recorder *recorder, vat_arena *arena, size_t count, size_t size);

// A copy of `items` that lasts as long as the recorder, or zeros without them; NULL on failure.
void *vat_keep_array(vat_recorder *recorder, const void *items, size_t count, size_t size);

// A copy that lasts as long as the recorder. It is "" for NULL, and on failure.
const char *vat_copy_text(vat_recorder *recorder, const char *text);

#endif
