// Blend spaces in play, on the base or on a layer above it.
#ifndef VAT_BLENDS_H
#define VAT_BLENDS_H

#include "crowd.h"

// What the base and the layers above it have in common.
typedef struct vat_player {
    vat_cursor *cursor;
    vat_blend_state *blend;
    vat_schedule *schedule;
} vat_player;

// Reports a space that is not the crowd's, a clip that the asset lacks, or a point that is not
// finite.
vat_result vat_check_blend(vat_crowd *crowd, const vat_asset *asset, vat_blend_space space,
                           const float at[2]);
bool vat_has_blend_clips(const vat_crowd *crowd, const vat_asset *asset, uint32_t space);

// Works out all of a blend that follows from its `space` and `at`, and returns its strongest clip.
int vat_weigh_clips(const vat_crowd *crowd, const vat_asset *asset, vat_blend_state *blend);

// Puts another blend of the same space in the place of the player's, at the same phase. `before` is
// the clip whose events the schedule has been following; NULL if that was of another asset.
void vat_move_blend(vat_player player, const vat_clip *before, const vat_asset *asset,
                    const vat_blend_state *blend, int strongest, double now);

// A cursor of its own for one of a blend's clips.
vat_cursor vat_cursor_in_blend(const vat_asset *asset, const vat_cursor *cursor,
                               const vat_blend_state *blend, int index);

#endif
