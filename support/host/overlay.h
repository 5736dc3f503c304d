// Flat shapes and text: the host's own graphics. Colours are 0xRRGGBBAA.
#ifndef HOST_OVERLAY_H
#define HOST_OVERLAY_H

#include "host.h"
#include "series.h"

enum {
    OVERLAY_VERTICES = 6 * 4096, // between two draws
};

typedef struct overlay_vertex {
    float x, y;
    uint8_t color[4];
} overlay_vertex;

typedef struct overlay {
    GLuint program, array, buffer;
    float matrix[16];
    int count;
    overlay_vertex vertices[OVERLAY_VERTICES];
} overlay;

// Shapes are in the space of `matrix`, or with NULL in the window's pixels, y down. They show at
// overlay_end(). An overlay starts zeroed, and its objects go with the GL context.
void overlay_begin(overlay *o, const host *h, const float *matrix);
void overlay_end(overlay *o);

void overlay_rectangle(overlay *o, float x, float y, float width, float height, uint32_t color);
void overlay_line(overlay *o, const float from[2], const float to[2], float width, uint32_t color);
void overlay_oval(overlay *o, float x, float y, float half_width, float half_height,
                  uint32_t color);

// Lines of ASCII on a dark panel, in pixels. Below 0, `y` counts from the window's bottom.
void overlay_panel(overlay *o, const host *h, float x, float y, const char *text);

// A bar for each of the latest times, in ms, on a panel in the window's upper right corner. A line
// marks a sixtieth of a second, and a bar of over twice the median is red.
void overlay_graph(overlay *o, const host *h, const char *title, const series *ms);

#endif
