// game FOLDER: draws an asset with no display, and fails unless it shows.
#include "rivals.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl3.h>
#include <stdio.h>
#include <stdlib.h>
#include <vat/vat.h>

enum {
    SIDE = 64,
};

static void require(bool condition, const char *complaint) {
    if (condition)
        return;
    fprintf(stderr, "%s\n", complaint);
    exit(EXIT_FAILURE);
}

static void open_gl(void) {
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    require(eglInitialize(display, NULL, NULL), "EGL does not start");
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT,
                                          (const EGLint[]){EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE});
    require(eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context), "there is no ES 3");

    GLuint framebuffer, color;
    glGenRenderbuffers(1, &color);
    glBindRenderbuffer(GL_RENDERBUFFER, color);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, SIDE, SIDE);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, color);
    glViewport(0, 0, SIDE, SIDE);
    glClear(GL_COLOR_BUFFER_BIT);
}

static void draw(const char *folder) {
    vat_desc desc = {0};
#ifndef NO_PROC_ADDRESS
    desc.get_proc_address = eglGetProcAddress;
#endif
    vat_error error = {0};
    vat_context *vat = vat_create(&desc, &error);
    require(vat, error.message);
    vat_model *model = vat_load_model(vat, folder, NULL);
    require(model, "the asset does not load");
    vat_crowd *crowd = vat_create_crowd(vat, NULL);
    vat_spawn(crowd, &(vat_spawn_desc){.model = model});

    const vat_box *box = &vat_get_clip_info(vat_get_asset(model), 0)->bounds;
    float fit[16] = {[15] = 1};
    for (int axis = 0; axis < 2; axis++) {
        fit[5 * axis] = 2 / (box->max[axis] - box->min[axis]);
        fit[12 + axis] = -1 - box->min[axis] * fit[5 * axis];
    }
    require(vat_draw(crowd, fit) == VAT_OK, "the draw fails");
    vat_destroy(vat);
}

static int count_covered(void) {
    static GLubyte pixels[SIDE * SIDE][4];
    glReadPixels(0, 0, SIDE, SIDE, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    int covered = 0;
    for (int i = 0; i < SIDE * SIDE; i++)
        covered += pixels[i][3] > 128;
    return covered;
}

int main(int argc, char **argv) {
    require(argc == 2, "Usage: game FOLDER");
    require(vat_get_version() == VAT_VERSION, "the library is not of its header's version");
#ifdef PACKAGE_VERSION
    require(vat_get_version() == PACKAGE_VERSION, "the library is not of its package's version");
#endif
    open_gl();
    require(count_covered() == 0, "the target does not start clear");
#ifdef RIVALS
    set_up_rivals();
#endif
    draw(argv[1]);
    require(count_covered() > SIDE * SIDE / 5, "too little shows");
#ifdef RIVALS
    char png[FILENAME_MAX];
    snprintf(png, sizeof png, "%s/vat-data.png", argv[1]);
    require(rivals_are_intact(png), "libvat disturbed the game's own libraries");
#endif
    return 0;
}
