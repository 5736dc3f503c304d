// What the samples, the benchmark, the tests and `vat` share: a GL context, in a window or
// headless.
#ifndef HOST_H
#define HOST_H

#include "camera.h"
#include "gl.h"

#include <vat/vat.h>

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

typedef struct host_desc {
    const char *title;
    int width, height;
    bool headless;   // open no window, even where there is a display
    bool desktop_gl; // 3.3 core in place of ES 3.0
    bool srgb;       // headless: the target encodes sRGB
} host_desc;

// What the user did since the frame before. Lengths are the framebuffer's pixels, y down.
typedef struct host_input {
    bool pressed[GLFW_KEY_LAST + 1];
    float mouse[2], moved[2], scroll;
    bool clicked, left_held, right_held;
} host_input;

typedef struct host {
    GLFWwindow *window; // NULL when headless
    vat_gl_proc (*get_proc_address)(const char *name);
    int width, height;
    long frame;  // counted from 0
    double time; // headless, it gains a sixtieth of a second a frame, so that runs repeat exactly
    host_input input;
    char title[160];
    GLuint framebuffer;
    void *display, *context; // a headless context's
} host;

// Opens a window if it may and can, and else a headless context. Prints why it fails.
bool host_open(host *h, const host_desc *desc);
void host_close(host *h);
void host_make_current(const host *h); // of a headless one

// Shows the frame before, reads input, and clears for the next. False once the user has closed the
// window or pressed Escape.
bool host_next_frame(host *h, const float background[4]);
void host_clear(const host *h, const float background[4]);

void host_set_title(host *h, const char *title);

// The mouse, as the camera's functions take a point.
void host_mouse_point(const host *h, float point[2]);
// Lets the mouse drag and zoom the camera, and gives the camera's matrix.
void host_steer(const host *h, camera *c, float *view_projection);

// Whether GL draws on the CPU, where a draw call also runs the vertex shader before it returns.
bool host_is_software(void);

// picture.c

// RGBA, top row first; NULL when out of memory. Free with free().
uint8_t *host_read_pixels(const host *h);
// Saves what was drawn as a PNG. Prints why it fails.
bool host_save_picture(const host *h, const char *path, bool keep_alpha);

#endif
