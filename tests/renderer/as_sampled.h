// Holds the real shaders to what the CPU says of the same instances.
#ifndef TEST_AS_SAMPLED_H
#define TEST_AS_SAMPLED_H

#include "rig.h"

// Needs `spy.captures`. The instances stand at the origin, so that the shader's positions are the
// model's.
void assert_drawn_as_sampled(vat_crowd *crowd, const vat_instance *instances, int count,
                             double slack);

// Through rig_pixels.
void assert_pixels_are_picked(vat_crowd *crowd);

#endif
