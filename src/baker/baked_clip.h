// What the recorder keeps of a clip once it has ended: its keys, already quantised.
#ifndef VAT_BAKED_CLIP_H
#define VAT_BAKED_CLIP_H

#include "format/format.h"
#include "format/joint.h"

#include <vat/vat_bake.h>

// One channel through one clip in one skin.
typedef struct vat_baked_track {
    uint32_t channel, flags;
    bool is_constant; // it has one key, and one state for all frames
    // Read them with vat_baked_state(). Here `copy` is only 0 or 1, and `mask` is a channel + 1.
    vat_state *states;
    uint32_t *values, *colors;
    size_t value_words;              // of one key
    size_t value_count, color_count; // words in all
} vat_baked_track;

// One clip in one skin.
typedef struct vat_baked_clip_skin {
    vat_baked_track *tracks; // of the channels that it shows
    size_t track_count;
    uint32_t *orders; // by frame: an index into the recorder's draw orders
    bool order_varies;
} vat_baked_clip_skin;

typedef struct vat_baked_clip {
    vat_clip_report report;
    vat_box bounds; // of what shows
    vat_box range;  // of every stored position; positions are quantised within it
    vat_event_desc *events;
    int event_count;
    bool *held; // by frame: something jumps before the next frame
    vat_baked_clip_skin *skins;
    vat_joint_track *joint_tracks; // by skin and joint
    uint8_t *keyed_joints;         // as in vat_clip_desc, or NULL
    int *keyed_parts;
    int keyed_part_count;
    double joint_fps;
    float residual;     // the furthest that a vertex lies from where the joints alone put it
    size_t joint_bytes; // of the keys that no earlier clip has
} vat_baked_clip;

static inline vat_state vat_baked_state(const vat_baked_clip *clip, const vat_baked_track *track,
                                        int frame) {
    if (!track->is_constant)
        return track->states[frame];
    vat_state state = track->states[0];
    state.hold = frame + 1 < clip->report.frame_count;
    return state;
}

#endif
