// What an instance plays: clips, fades, the queue, seeks and speeds.
#ifndef VAT_PLAY_H
#define VAT_PLAY_H

#include "crowd.h"

enum {
    VAT_MAX_SPEED = 1000,
    VAT_MAX_FADE_SECONDS = 60,
};

// These report what is wrong, if anything is.
vat_result vat_check_speed(vat_crowd *crowd, float speed);
vat_result vat_check_fade(vat_crowd *crowd, float seconds);
vat_result vat_check_play(vat_crowd *crowd, const vat_asset *asset, const vat_play_desc *desc);

// Starts a clip that has been checked, as of the time `start`.
void vat_start_clip(vat_crowd *crowd, uint32_t slot, const vat_play_desc *desc, double start);
void vat_end_fade(vat_crowd *crowd, uint32_t slot);

// Adds the instance to the players of its clips (1), or takes it away (-1). A hidden one counts for
// nothing. Call it on both sides of a change of skin or of being hidden.
void vat_count_as_player(vat_crowd *crowd, uint32_t slot, int change);
// The same for one of its clips, and for those of one blend.
void vat_count_clip(vat_crowd *crowd, uint32_t slot, int clip, int change);
void vat_count_blend(vat_crowd *crowd, uint32_t slot, const vat_blend_state *blend, int change);

// Sets the instance's timer from its schedule, in a crowd that has schedules.
void vat_update_timer(vat_crowd *crowd, uint32_t slot);

// Call after the instance's cursor was started, moved or turned round.
void vat_note_new_cursor(vat_crowd *crowd, uint32_t slot);

#endif
