// The characters that the scenes draw, made through the recorder.
#ifndef CHECK_SPECIMENS_H
#define CHECK_SPECIMENS_H

#include <stdbool.h>

// Bakes each into a folder of its own under `data`/specimens. Prints why it fails.
bool bake_specimens(const char *data);

#endif
