// The libraries that a game may share with libvat, set up to the game's own taste.
#ifndef RIVALS_H
#define RIVALS_H

#include <stdbool.h>

void set_up_rivals(void);

// `png` is any PNG file.
bool rivals_are_intact(const char *png);

#endif
