// The options and the frame loop that the samples share.
#ifndef HOST_RUN_H
#define HOST_RUN_H

#include "host.h"
#include "options.h"

typedef struct run {
    const char *name; // of the program, and of its picture when there is no display
    bool headless, desktop_gl;
    int frames;
    const char *screenshot;
    double size[2];

    host host;
    bool failed, closing;
    char picture[64];
} run;

// clang-format off
#define RUN_OPTIONS(r) \
    {"--headless", .help = "open no window", .flag = &(r)->headless}, \
    {"--frames", .value = "N", .help = "end after this many", .integer = &(r)->frames, .min = 1, .max = 1e9}, \
    {"--screenshot", .value = "OUT.png", .help = "save the last frame", .text = &(r)->screenshot}, \
    {"--size", .value = "WxH", .help = "in pixels (1280x720)", .numbers = (r)->size, .count = 2, .min = 1, .max = 16384}, \
    {"--desktop-gl", .help = "use GL 3.3 core in place of ES 3.0", .flag = &(r)->desktop_gl}
// clang-format on

// With no window, a run ends after `default_frames`. With no display, it also saves a picture.
bool run_open(run *r, int default_frames);

// As host_next_frame(), and false after the last frame or once `failed` is set.
bool run_next_frame(run *r, const float background[4]);

// Returns the exit status.
int run_close(run *r);

#endif
