// Takes the renderer's place at link time, so that the plan is tested with no GL at all. It keeps
// the latest list's draws, and fails the test if a command could not be carried out.
#ifndef TEST_STAND_IN_H
#define TEST_STAND_IN_H

#include "plan/commands.h"

typedef struct stand_in_list {
    int counts[VAT_DRAW + 1]; // by kind
    size_t staging_bytes;
    vat_draw_call draws[32]; // the first of those into the host's target
    int draw_count, offscreen_count;
} stand_in_list;

extern stand_in_list stand_in;

// The objects that the plan has made and not retired, apart from the staging buffer.
int stand_in_count_objects(void);

#endif
