// Random calls of vat_mix.h, for any model with a skeleton and at least three clips.
#ifndef TEST_RANDOM_MIX_H
#define TEST_RANDOM_MIX_H

#include "support.h"

#include <vat/vat_mix.h>

typedef struct test_mixing {
    vat_crowd *crowd;
    vat_blend_space spaces[2]; // a line and a plane
    test_random random;
    float size; // of the model, for targets and set bones
} test_mixing;

// Enables mixing in the crowd.
test_mixing test_start_mixing(vat_crowd *crowd, const vat_model *model, uint64_t seed);

// Makes one call, which must succeed. If that only starts a fade, it returns the layer; otherwise
// -1.
int test_mix_at_random(test_mixing *mixing, vat_instance instance);

#endif
