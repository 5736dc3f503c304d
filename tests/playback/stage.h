// What the playback tests share: a context without GL, and one character.
#ifndef TEST_STAGE_H
#define TEST_STAGE_H

#include "support.h"

// The character is a square of side 10 that moves 100 units a second along X. It has the skins
// "plain" and "red", and the socket "hand" at its lower left corner.
enum {
    WALK,  // 1 s; "step" at 0, 0.5 and 1
    HIT,   // 0.5 s; "strike" at 0.25, with values
    REST,  // 2 s; no events
    STILL, // 0 s; "step" at 0
    CLIPS,
};

extern const test_character stage_character;

typedef struct stage_state {
    vat_context *vat;
    vat_model *model;
    vat_crowd *crowd; // with fades
    test_log log;
    test_heap heap;
} stage_state;

extern stage_state stage;

#define STAGE_TEST(name) cmocka_unit_test_setup_teardown(name, stage_set_up, stage_tear_down)
int stage_set_up(void **state);
int stage_tear_down(void **state);

#define ALL_EVENTS (VAT_EVENT_KEY | VAT_EVENT_LOOP | VAT_EVENT_FINISH)
#define assert_ok(call) assert_int_equal(call, VAT_OK)

// The model defaults to the stage's.
vat_instance stage_spawn(vat_spawn_desc desc);
const vat_instance_info *stage_info(vat_instance instance);

// Sets the time, and lists its events as in "step@0.5 loop@1 ".
const char *stage_events_until(double time);

#endif
