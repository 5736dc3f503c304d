// What any layer plays, the base too: the functions of vat_mix.h that start and steer it.
#ifndef VAT_PLAY_LAYER_H
#define VAT_PLAY_LAYER_H

#include "blends.h"

// A vat_layer_desc that has been checked, with numbers in place of its names.
typedef struct vat_layer_start {
    vat_play_desc play;    // of the cursor
    vat_blend_state blend; // all zero for a clip
    vat_layer_style style;
    bool stops;
    uint32_t stop_milliseconds;
} vat_layer_start;

// Reports what is wrong with `desc`, if anything is.
vat_result vat_check_layer(vat_crowd *crowd, const vat_asset *asset, int layer,
                           const vat_layer_desc *desc, vat_layer_start *out);

// Starts it as of the time `start`. vat_make_room_to_mix() must have been called.
void vat_start_layer(vat_crowd *crowd, uint32_t slot, int layer, const vat_layer_start *what,
                     double start);

// Its cursor is NULL if the layer plays nothing, and its blend if that is a plain clip.
vat_player vat_find_player(const vat_crowd *crowd, uint32_t slot, int index);

#endif
