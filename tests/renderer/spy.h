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
    GLuint target;                                     // the host's framebuffer
    bool asked_for_errors;

    long draws, indices;                      // into the host's target; the indices of one instance
    long offscreen_draws, offscreen_vertices; // elsewhere; the vertices of all instances
    long reads;
    long compiles, links;
    long waits; // questions about a shader or program that directly follow a compile or link
    long uploads, copies; // calls that move data from the CPU's memory, and within the GPU's
    size_t upload_bytes, copy_bytes;

    long requests;      // for memory, objects or compilation
    long fail_at;       // this request does nothing, counted from 1
    const char *spoils; // a shader fails to compile if its live code has this text
    long failed_compiles;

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

// The size of the library's live buffers and integer textures: all that it holds but pictures.
size_t spy_count_data_bytes(void);

#endif
