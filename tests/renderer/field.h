// A battle of foxes and wisps that fills the rig's target.
#ifndef TEST_FIELD_H
#define TEST_FIELD_H

#include "battle.h"
#include "rig.h"

typedef struct field_state {
    scene models;
    battle battle;
    float view_projection[16];
} field_state;

extern field_state field;

// Opens a battle in place of the one before. Its units are `pixels` high.
vat_crowd *field_start(int count, float pixels, bool lod);

// Resets the spy and does all of a frame's work, but draws nothing.
void field_play_frame(vat_crowd *crowd);

#endif
