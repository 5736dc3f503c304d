// Plays the game as one with rollback netcode does: in every frame it goes back to an earlier one,
// and plays on from there again. Here no input ever turns out wrong, so the game ends the same.
#ifndef ROLLBACK_H
#define ROLLBACK_H

#include "game.h"

// A zeroed one goes back no frames.
typedef struct rollback {
    int depth; // how many frames it goes back
    long frame;
    struct past_frame *ring;
} rollback;

// game_step(), after going back. False after a failure, which it has printed.
bool rollback_step(rollback *r, game *g, game_input input);
void rollback_free(rollback *r);

#endif
