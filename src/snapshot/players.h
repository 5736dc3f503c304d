// What plays clips: cursors with their blends and schedules, the queue, and held poses. Reading
// fills structs that were zeroed, for the transfer's model.
#ifndef VAT_PLAYERS_H
#define VAT_PLAYERS_H

#include "playback/blends.h"
#include "shared.h"

// Rounding may take a sum of shares a little past 1.
#define VAT_MOST_WEIGHT 1.001f

// The player's blend and schedule may be NULL. Transfer the schedule's queue first, if it has one.
void vat_transfer_player(vat_transfer *t, vat_player player);
void vat_transfer_queue(vat_transfer *t, vat_schedule *schedule);

// False if what was read cannot be used with this bake. The fade then starts from its own cursor.
bool vat_transfer_held_pose(vat_transfer *t, vat_held_pose *pose);

#endif
