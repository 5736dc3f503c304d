// A mixed instance's clips as one list, which holds until the instance next changes. The CPU's pose
// and the GPU's are both made from it.
#ifndef VAT_MIX_SOURCES_H
#define VAT_MIX_SOURCES_H

#include "crowd.h"

// Each source is faded in over all before it, by the ratio of its `share` of the final pose to the
// `total` of its own and of all that lies under it. Both go in a line from the start of a fade to
// its end.
typedef struct vat_mix_source {
    const vat_cursor *cursor; // NULL for a held pose
    double span;              // of the cursor's pass, which the clip is stretched to
    double fade_start;
    uint32_t fade_milliseconds; // 0 for a fade that has ended
    int clip;
    float share[2], total[2];
    vat_layer_style style;
    bool is_layer, starts_layer;
    bool is_reference; // it has no share, and the next source adds its residuals less this one's
    bool is_even;      // as in vat_share
} vat_mix_source;

// The sources of an instance that is mixed, which vat_list_sources() then gives.
static inline int vat_count_sources(const vat_crowd *crowd, uint32_t slot) {
    const vat_mix_state *mix = vat_mix_of(crowd, slot);
    const vat_fade *fade = vat_fade_of(crowd, vat_state_of(crowd, slot));
    int fading = !fade ? 0 : fade->held ? 1 : vat_clips_in(&mix->fading_blend);
    return fading + vat_clips_in(&mix->blend) + mix->layer_sources;
}

// The base's come first. `out` has room for VAT_MAX_SOURCES.
int vat_list_sources(const vat_crowd *crowd, uint32_t slot, vat_mix_source *out);

// The pose of those at the crowd's time.
void vat_layer_sources(const vat_crowd *crowd, uint32_t slot, const vat_mix_source *sources,
                       int count, vat_layered_pose *pose);

// As in vat_mixer_calls.
int vat_list_mix_steps(const vat_crowd *crowd, uint32_t slot, double time, vat_held_step *steps);

#endif
