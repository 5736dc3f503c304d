// Stands between the library and GL, in its function table: counts what it really calls, makes
// calls fail, and reads back what its vertex shader computes.
#ifndef TEST_SPY_H
#define TEST_SPY_H

#include "host.h"

typedef struct spy_corner {
    float position[4], color[4];
} spy_corner;

typedef struct spy_state {
    vat_gl_proc (*get_proc_address)(const char *name); // the real one
    bool asked_for_errors;

    long draws, indices; // the indices of one instance
    long reads, compiles;
    size_t upload_bytes;

    long requests; // for memory, objects or compilation
    long fail_at;  // this request does nothing, counted from 1

    bool captures;       // set before any shader is compiled
    spy_corner *corners; // three for each triangle that showed, in the order of drawing
    int corner_count;
} spy_state;

extern spy_state spy;

vat_gl_proc spy_get_proc_address(const char *name);

// Starts the counts of a frame, and the corners, from nothing.
void spy_reset(void);

// Textures, buffers, vertex arrays, framebuffers, shaders and programs.
int spy_count_objects(void);

#endif
