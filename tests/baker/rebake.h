// Two characters to bake over each other. The later has one more page.
#ifndef TEST_REBAKE_H
#define TEST_REBAKE_H

#include "support.h"

extern const test_character earlier, later;

// A new folder with the character's asset, and two files of the user's.
test_path folder_with(const test_character *character);

#endif
