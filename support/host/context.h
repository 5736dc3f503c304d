// The ways to a GL context, for host.c alone.
#ifndef HOST_CONTEXT_H
#define HOST_CONTEXT_H

#include "host.h"

// window.c

// The window's context is made current. It is ES 3.0 unless the desc or the driver rules that out.
// Returns NULL where there is no display, or no such context.
GLFWwindow *open_gl_window(const host_desc *desc, bool visible);
void close_gl_window(GLFWwindow *window);

// egl.c, or hidden_window.c where there is no EGL. Each also defines host_make_current().

// Makes a context current that shows nothing, and sets `get_proc_address`. Prints why it fails.
bool open_headless_context(host *h, const host_desc *desc);
void close_headless_context(host *h);

#endif
