// A headless context that needs no display: that of EGL's device or surfaceless platform.
#include "context.h"

#include "output.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

enum {
    MAX_DEVICES = 16,
};

static bool try_display(host *h, EGLDisplay display, bool desktop_gl) {
    static const EGLint es[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
    static const EGLint core[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3,
                                  EGL_NONE};
    if (!display || !eglInitialize(display, NULL, NULL) ||
        !eglBindAPI(desktop_gl ? EGL_OPENGL_API : EGL_OPENGL_ES_API))
        return false;
    h->display = display;
    h->context =
        eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, desktop_gl ? core : es);
    return h->context && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, h->context);
}

// Devices come hardware first.
static bool open_context(host *h, bool desktop_gl) {
    PFNEGLQUERYDEVICESEXTPROC query =
        (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
    EGLDeviceEXT devices[MAX_DEVICES];
    EGLint count = 0;
    if (query)
        query(MAX_DEVICES, devices, &count);
    for (int i = 0; i < count; i++)
        if (try_display(h, eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices[i], NULL),
                        desktop_gl))
            return true;
    return try_display(h, eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL),
                       desktop_gl);
}

bool open_headless_context(host *h, const host_desc *desc) {
    h->get_proc_address = eglGetProcAddress;
    if (open_context(h, desc->desktop_gl))
        return true;
    report_failure("EGL gives no context of %s; install a GPU driver, or Mesa (libegl-mesa0)",
                   desc->desktop_gl ? "GL 3.3" : "ES 3.0");
    return false;
}

void host_make_current(const host *h) {
    eglMakeCurrent(h->display, EGL_NO_SURFACE, EGL_NO_SURFACE, h->context);
}

// The display stays open, as other contexts may share it.
void close_headless_context(host *h) {
    eglMakeCurrent(h->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(h->display, h->context);
}
