// A context with no display: EGL's device or surfaceless platform, and a framebuffer object.
#include "host.h"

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

static void attach(const host *h, GLenum attachment, GLenum format) {
    GLuint buffer;
    glGenRenderbuffers(1, &buffer);
    glBindRenderbuffer(GL_RENDERBUFFER, buffer);
    glRenderbufferStorage(GL_RENDERBUFFER, format, h->width, h->height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer);
}

bool host_open_headless(host *h, const host_desc *desc) {
    if (!open_context(h, desc->desktop_gl)) {
        report_failure("EGL gives no context of %s; install a GPU driver, or Mesa (libegl-mesa0)",
                       desc->desktop_gl ? "GL 3.3" : "ES 3.0");
        return false;
    }
    h->get_proc_address = eglGetProcAddress;
    gladLoadGLES2(eglGetProcAddress);
    glGenFramebuffers(1, &h->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, h->framebuffer);
    attach(h, GL_COLOR_ATTACHMENT0, desc->srgb ? GL_SRGB8_ALPHA8 : GL_RGBA8);
    attach(h, GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH24_STENCIL8);
    glViewport(0, 0, h->width, h->height);
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE)
        return true;
    report_failure("this GL cannot draw a picture of %d x %d", h->width, h->height);
    host_close_headless(h);
    return false;
}

void host_make_current(const host *h) {
    eglMakeCurrent(h->display, EGL_NO_SURFACE, EGL_NO_SURFACE, h->context);
}

// The display stays open, as other contexts may share it.
void host_close_headless(host *h) {
    eglMakeCurrent(h->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(h->display, h->context);
}
