#ifndef TEST_EXERCISE_H
#define TEST_EXERCISE_H

#include <vat/vat.h>

// Poses, plays, fades and picks an asset, and frees it. The result is a hash of all that came out.
uint64_t exercise_asset(vat_asset *asset);

#endif
