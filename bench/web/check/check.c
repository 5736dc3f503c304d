// Draws one feature's scene, and judges it.
#include "gl.h"
#include "stage.h"

#include <stdio.h>
#include <string.h>

// NULL past the last.
static const feature *find_feature(int index) {
    const feature *const lists[] = {features_2d, features_of_poses, features_3d, NULL};
    for (const feature *const *list = lists; *list; list++)
        for (const feature *f = *list; f->name; f++)
            if (index-- == 0)
                return f;
    return NULL;
}

int check_feature_count(void) {
    int count = 0;
    while (find_feature(count))
        count++;
    return count;
}

const char *check_feature_name(int index) {
    return find_feature(index)->name;
}

typedef struct target {
    GLuint framebuffer, color_and_depth[2];
} target;

static void attach(GLuint renderbuffer, GLenum attachment, GLenum format) {
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glRenderbufferStorage(GL_RENDERBUFFER, format, CHECK_SIDE, CHECK_SIDE);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, renderbuffer);
}

static target open_target(bool srgb) {
    target t;
    glGenFramebuffers(1, &t.framebuffer);
    glGenRenderbuffers(2, t.color_and_depth);
    glBindFramebuffer(GL_FRAMEBUFFER, t.framebuffer);
    attach(t.color_and_depth[0], GL_COLOR_ATTACHMENT0, srgb ? GL_SRGB8_ALPHA8 : GL_RGBA8);
    attach(t.color_and_depth[1], GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24);
    if (!strstr((const char *)glGetString(GL_VERSION), "OpenGL ES"))
        glEnable(0x8DB9); // GL_FRAMEBUFFER_SRGB, which ES always has on
    glViewport(0, 0, CHECK_SIDE, CHECK_SIDE);
    glClearColor(0.35f, 0.45f, 0.55f, 1); // every blend mode shows on this
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    return t;
}

static void read_and_close_target(const target *t, check_picture *picture) {
    check_picture flipped = {0};
    glReadPixels(0, 0, CHECK_SIDE, CHECK_SIDE, GL_RGBA, GL_UNSIGNED_BYTE, flipped.at);
    for (int y = 0; y < CHECK_SIDE; y++)
        memcpy(picture->at[y], flipped.at[CHECK_SIDE - 1 - y], sizeof *flipped.at);
    glDeleteFramebuffers(1, &t->framebuffer);
    glDeleteRenderbuffers(2, t->color_and_depth);
}

static void keep_message(vat_result code, const char *message, void *user) {
    vat_error *error = user;
    if (error->code)
        return;
    error->code = code;
    snprintf(error->message, sizeof error->message, "%s", message);
}

// Leaves none for the next feature to be blamed for. GL keeps one of each kind.
static GLenum take_gl_errors(void) {
    GLenum first = glGetError();
    for (int i = 0; first && i < 8 && glGetError(); i++) {
    }
    return first;
}

static void remark(check_result *result, const char *text) {
    size_t used = strlen(result->detail);
    snprintf(result->detail + used, sizeof result->detail - used, "%s%s", used ? "; " : "", text);
}

check_result check_draw(const check_setup *setup, int index, check_picture *picture) {
    const feature *f = find_feature(index);
    stage s = {setup, .whole = !setup->spoiled};
    vat_desc desc = f->context;
    desc.get_proc_address = setup->get_proc_address;
    desc.no_dual_source |= !setup->has_dual_source;
    desc.log = keep_message;
    desc.log_user = &s.error;

    target t = open_target(f->srgb);
    s.vat = vat_create(&desc, NULL);
    if (s.vat)
        f->draw(&s);
    vat_destroy(s.vat);
    read_and_close_target(&t, picture);

    GLenum gl_error = take_gl_errors();
    check_result result = {.passed = s.vat && !s.error.code && !gl_error};
    remark(&result, s.error.message);
    if (gl_error) {
        char text[32];
        snprintf(text, sizeof text, "GL gave the error 0x%04X", gl_error);
        remark(&result, text);
    }
    return result;
}

check_result check_run(const check_setup *setup, int index, check_picture *picture) {
    const feature *f = find_feature(index);
    check_result result = check_draw(setup, index, picture);
    if (!result.passed)
        return result;

    bool falls_back = f->fallback && !setup->has_dual_source;
    char path[CHECK_PATH_BYTES], text[96];
    check_picture reference;
    check_picture_path(setup->data, falls_back ? f->fallback : f->name, path);
    if (!check_load_picture(path, &reference))
        return (check_result){.detail = "its reference picture cannot be read"};

    check_difference difference = check_compare(picture, &reference);
    result.passed = difference.is_small;
    result.wrong_pixels = difference.wrong_pixels;
    if (!difference.is_small) {
        snprintf(text, sizeof text, "%d of %d pixels are wrong, by up to %d of 255 at (%d, %d)",
                 difference.wrong_pixels, CHECK_SIDE * CHECK_SIDE, difference.worst, difference.x,
                 difference.y);
        remark(&result, text);
    }
    if (falls_back)
        remark(&result, "approximated, as this GL has no dual-source blending");
    return result;
}
