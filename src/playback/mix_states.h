// The making and the end of the mixer's states.
#ifndef VAT_MIX_STATES_H
#define VAT_MIX_STATES_H

#include "crowd.h"

// These report their failures.
vat_result vat_check_mixing(vat_crowd *crowd);
// vat_look_up(), for an instance that has a skeleton in a crowd that mixes.
vat_result vat_look_up_mixable(vat_crowd *crowd, vat_instance instance, uint32_t *slot);
// After this, the instance can be given a state, one more layer and a live pose.
vat_result vat_make_room_to_mix(vat_crowd *crowd, uint32_t slot);

// Makes room for so many in all.
bool vat_reserve_mix_states(vat_crowd *crowd, uint32_t states, uint32_t layers,
                            uint32_t live_poses);
bool vat_reserve_mix_scratch(vat_crowd *crowd, const vat_asset *asset);

// These make the thing if the instance lacks it. There must be room. Layers count from 1.
vat_mix_state *vat_need_mix(vat_crowd *crowd, uint32_t slot);
vat_layer_state *vat_need_layer(vat_crowd *crowd, uint32_t slot, int layer);
vat_live_pose *vat_need_live_pose(vat_crowd *crowd, uint32_t slot);

// NULL if the instance lacks it.
static inline vat_layer_state *vat_layer_of(const vat_crowd *crowd, uint32_t slot, int layer) {
    const vat_mix_state *mix = vat_mix_of(crowd, slot);
    uint32_t number = mix ? mix->layers[layer - 1] : 0;
    return number ? &VAT_AT(crowd->mixer->layers.entries, number - 1) : NULL;
}

// The length of a pass of a cursor, which may stand for a blend.
static inline double vat_span_of(const vat_asset *asset, const vat_cursor *cursor,
                                 const vat_blend_state *blend) {
    return blend->space ? blend->span : asset->clips[cursor->clip].info.duration;
}

// When each thing that a layer waits for falls; infinity for never.
typedef struct vat_layer_dues {
    double event, stop, fade_end;
} vat_layer_dues;

vat_layer_dues vat_find_layer_dues(const vat_asset *asset, const vat_layer_state *layer);

void vat_free_set_bones(vat_crowd *crowd, vat_live_pose *live);

// Call after any change to an instance's state. It frees whatever no longer does anything, works
// out what follows from the rest, and tells the views and the instance's timer.
void vat_settle_mix(vat_crowd *crowd, uint32_t slot);

// As in vat_mixer_calls.
void vat_count_layer_players(vat_crowd *crowd, uint32_t slot, int change);
void vat_forget_mix(vat_crowd *crowd, uint32_t slot);
size_t vat_mixer_bytes(const vat_crowd *crowd);
void vat_release_mixer(vat_crowd *crowd);

#endif
