// Random calls of every kind, on layers and graphs too. Restoring a snapshot and making the same
// calls again must give the same handles, events and poses, bit for bit.
#include "troupe.h"

#include <stdlib.h>

enum {
    SEEDS = 12,
    ROUNDS = 12,
    CALLS = 30,
};

// Each round is played, rolled back and played again. It is also played on a second crowd, whose
// models have other numbers and whose past differs, and on a third that is never restored.
static void replay_rounds(troupe *t, uint64_t seed) {
    vat_order order = (vat_order)(seed % 3);
    vat_crowd *straight = troupe_crowd(t, order, false), *crowds[2];
    crowds[0] = troupe_crowd(t, order, false);
    crowds[1] = troupe_crowd(t, order, true);
    for (uint64_t round = seed * ROUNDS; round < (seed + 1) * ROUNDS; round++) {
        saved start = troupe_save(straight);
        uint64_t before = troupe_digest(straight), during = troupe_play(t, straight, round, CALLS);
        uint64_t after = troupe_digest(straight);
        saved end = troupe_save(straight);
        for (int i = 0; i < 2; i++) {
            troupe_play(t, crowds[i], ~round, CALLS);
            if (vat_restore_crowd(crowds[i], start.bytes, start.size))
                test_abort("round %d: %s", (int)round, t->log.last.message);
            if (troupe_digest(crowds[i]) != before)
                test_abort("round %d is restored differently", (int)round);
            if (troupe_play(t, crowds[i], round, CALLS) != during ||
                troupe_digest(crowds[i]) != after)
                test_abort("round %d is replayed differently", (int)round);
        }
        saved again = troupe_save(crowds[0]);
        assert_int_equal(again.size, end.size);
        assert_memory_equal(again.bytes, end.bytes, end.size);
        free(start.bytes);
        free(end.bytes);
        free(again.bytes);
    }
    vat_destroy_crowd(straight);
    vat_destroy_crowd(crowds[0]);
    vat_destroy_crowd(crowds[1]);
}

TEST(a_restored_crowd_replays_bit_for_bit) {
    static troupe t;
    for (int kind = 0; kind < ARM_KINDS; kind++) {
        troupe_open(&t, (test_arm_kind)kind);
        for (int seed = 0; seed < SEEDS; seed++)
            replay_rounds(&t, (uint64_t)kind * SEEDS + (uint64_t)seed);
        troupe_close(&t);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_restored_crowd_replays_bit_for_bit)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
