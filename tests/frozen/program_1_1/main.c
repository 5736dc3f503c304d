// program_1_1 NEW [OLD]: bakes four tiny assets into the folder NEW, and plays those and the ones
// in OLD.
#include "program.h"

#include <vat/vat_bake.h>
#include <vat/vat_graph.h>

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl3.h>
#include <stdio.h>
#include <stdlib.h>

// The types that nothing else here has to name.
struct named_types {
    vat_comparison comparison;
    vat_condition condition;
    vat_goal_kind goal_kind;
    vat_keyed keyed;
    vat_map_desc map;
    vat_page_use page_use;
    vat_piece_rule_kind rule_kind;
};

static char folder[4096];

void check(bool holds, const char *text, const char *file, int line) {
    if (holds)
        return;
    fprintf(stderr, "%s: %s:%d: %s\n", folder, file, line, text);
    exit(EXIT_FAILURE);
}

static void open_gl(void) {
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    const EGLint wishes[] = {
        EGL_SURFACE_TYPE,    EGL_PBUFFER_BIT,    EGL_RED_SIZE, 8, EGL_DEPTH_SIZE, 16,
        EGL_RENDERABLE_TYPE, EGL_OPENGL_ES3_BIT, EGL_NONE};
    EGLConfig config;
    EGLint count = 0;
    CHECK(eglInitialize(display, NULL, NULL));
    CHECK(eglChooseConfig(display, wishes, &config, 1, &count) && count > 0);
    EGLSurface surface = eglCreatePbufferSurface(
        display, config, (EGLint[]){EGL_WIDTH, 32, EGL_HEIGHT, 32, EGL_NONE});
    EGLContext context =
        eglCreateContext(display, config, NULL, (EGLint[]){EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE});
    CHECK(eglMakeCurrent(display, surface, surface, context));
}

int color_at(vat_crowd *crowd, const vat_draw_desc *desc, int x, int y) {
    const float pixels[16] = {1 / 16.0f, [5] = 1 / 16.0f, [10] = -1 / 16.0f, [12] = -1, -1, 0, 1};
    uint8_t rgba[4];
    ((PFNGLCLEARPROC)eglGetProcAddress("glClear"))(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    OK(vat_draw_with(crowd, pixels, desc));
    ((PFNGLREADPIXELSPROC)eglGetProcAddress("glReadPixels"))(x, y, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                                                             rgba);
    return rgba[0] << 16 | rgba[1] << 8 | rgba[2];
}

void check_arm(vat_crowd *crowd, vat_instance instance, double quarters) {
    const vat_model *model = vat_get_instance_info(crowd, instance)->model;
    double x = cos(quarters * QUARTER_TURN), y = sin(quarters * QUARTER_TURN);
    for (int i = 0; i < 2; i++) {
        float matrix[16];
        OK(vat_get_socket(crowd, instance, vat_find_socket(model, i ? "hand" : "tip"), matrix));
        NEAR(matrix[12], 10 + 8 * x);
        NEAR(matrix[13], 4 + 8 * y);
    }
    CHECK(color_at(crowd, NULL, (int)(10 + 7 * x), (int)(4 + 7 * y)) == 0xFFFFFF);
}

static void run_backwards(vat_task_fn *task, int count, void *argument, void *user) {
    CHECK(user == folder);
    while (count-- > 0)
        task(count, argument);
}

int main(int argc, char **argv) {
    static const char *const names[] = {"vertex-2d", "bones-2d", "vertex-3d", "bone-3d"};
    CHECK(argc > 1 && VAT_VERSION >= 10100 && vat_get_version() == VAT_VERSION);
    open_gl();
    vat_context *vat = vat_create(&(vat_desc){.get_proc_address = eglGetProcAddress,
                                              .parallel_for = run_backwards,
                                              .parallel_user = folder},
                                  NULL);
    CHECK(vat);
    for (int i = 1; i < argc; i++)
        for (kind k = 0; k < KINDS; k++) {
            snprintf(folder, sizeof folder, "%s/%s", argv[i], names[k]);
            if (i == 1)
                bake(k, folder);
            const subject s = {k, folder, vat, vat_load_model(vat, folder, NULL)};
            CHECK(s.model);
            check_playing(&s);
            check_mixing(&s);
            vat_release_model(s.model);
        }
    vat_destroy(vat);
    return EXIT_SUCCESS;
}
