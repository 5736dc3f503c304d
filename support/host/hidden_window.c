// A headless context where there is no EGL: that of a small window, which is never shown.
#include "context.h"

#include "output.h"

bool open_headless_context(host *h, const host_desc *desc) {
    h->context =
        open_gl_window(&(host_desc){"libvat", 64, 64, .desktop_gl = desc->desktop_gl}, false);
    h->get_proc_address = glfwGetProcAddress;
    if (!h->context)
        report_failure("no hidden window can be opened with %sGL 3.3; without EGL, drawing needs a "
                       "desktop and a GPU driver",
                       desc->desktop_gl ? "" : "ES 3.0 or ");
    return h->context != NULL;
}

void close_headless_context(host *h) {
    close_gl_window(h->context);
}

void host_make_current(const host *h) {
    glfwMakeContextCurrent(h->context);
}
