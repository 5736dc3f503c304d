#include "host.h"

#include "context.h"
#include "output.h"

#include <stdio.h>
#include <string.h>

static host_input *input_of(GLFWwindow *window) {
    return &((host *)glfwGetWindowUserPointer(window))->input;
}

static void on_key(GLFWwindow *window, int key, int scancode, int action, int modifiers) {
    (void)scancode, (void)modifiers;
    if (key >= 0 && action != GLFW_RELEASE)
        input_of(window)->pressed[key] = true;
}

static void on_button(GLFWwindow *window, int button, int action, int modifiers) {
    (void)modifiers;
    input_of(window)->clicked |= button == GLFW_MOUSE_BUTTON_LEFT && action == GLFW_PRESS;
}

static void on_scroll(GLFWwindow *window, double x, double y) {
    (void)x;
    input_of(window)->scroll += (float)y;
}

static bool open_window(host *h, const host_desc *desc) {
    h->window = open_gl_window(desc, true);
    if (!h->window)
        return false;
    glfwSetWindowUserPointer(h->window, h);
    glfwSetKeyCallback(h->window, on_key);
    glfwSetMouseButtonCallback(h->window, on_button);
    glfwSetScrollCallback(h->window, on_scroll);
    glfwSwapInterval(1);
    glfwGetFramebufferSize(h->window, &h->width, &h->height);
    h->get_proc_address = glfwGetProcAddress;
    gladLoadGLES2(glfwGetProcAddress);
    return true;
}

static void attach(const host *h, GLenum attachment, GLenum format) {
    GLuint buffer;
    glGenRenderbuffers(1, &buffer);
    glBindRenderbuffer(GL_RENDERBUFFER, buffer);
    glRenderbufferStorage(GL_RENDERBUFFER, format, h->width, h->height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer);
}

static bool open_headless(host *h, const host_desc *desc) {
    if (!open_headless_context(h, desc))
        return false;
    gladLoadGLES2(h->get_proc_address);
    glGenFramebuffers(1, &h->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, h->framebuffer);
    attach(h, GL_COLOR_ATTACHMENT0, desc->srgb ? GL_SRGB8_ALPHA8 : GL_RGBA8);
    attach(h, GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH24_STENCIL8);
    glViewport(0, 0, h->width, h->height);
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE)
        return true;
    report_failure("this GL cannot draw a picture of %d x %d", h->width, h->height);
    close_headless_context(h);
    return false;
}

bool host_open(host *h, const host_desc *desc) {
    *h = (host){.width = desc->width, .height = desc->height, .frame = -1};
    return (!desc->headless && open_window(h, desc)) || open_headless(h, desc);
}

void host_close(host *h) {
    if (h->window)
        close_gl_window(h->window);
    else
        close_headless_context(h);
}

static void read_input(host *h) {
    host_input *input = &h->input, before = *input;
    *input = (host_input){0};
    glfwPollEvents();
    int points[2], pixels[2];
    double cursor[2];
    glfwGetWindowSize(h->window, points, points + 1);
    glfwGetFramebufferSize(h->window, pixels, pixels + 1);
    glfwGetCursorPos(h->window, cursor, cursor + 1);
    if (points[0] == 0 || pixels[0] == 0 || pixels[1] == 0)
        return; // minimised
    h->width = pixels[0];
    h->height = pixels[1];
    for (int i = 0; i < 2; i++) {
        input->mouse[i] = (float)(cursor[i] * pixels[0] / points[0]);
        input->moved[i] =
            before.left_held || before.right_held ? input->mouse[i] - before.mouse[i] : 0;
    }
    input->left_held = glfwGetMouseButton(h->window, GLFW_MOUSE_BUTTON_LEFT);
    input->right_held = glfwGetMouseButton(h->window, GLFW_MOUSE_BUTTON_RIGHT);
}

void host_clear(const host *h, const float background[4]) {
    glBindFramebuffer(GL_FRAMEBUFFER, h->framebuffer);
    glViewport(0, 0, h->width, h->height);
    glClearColor(background[0], background[1], background[2], background[3]);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
}

bool host_next_frame(host *h, const float background[4]) {
    h->frame++;
    h->time = h->window ? glfwGetTime() : (double)h->frame / 60;
    if (h->window) {
        if (h->frame > 0)
            glfwSwapBuffers(h->window);
        read_input(h);
    }
    host_clear(h, background);
    return !h->window || !(glfwWindowShouldClose(h->window) || h->input.pressed[GLFW_KEY_ESCAPE]);
}

void host_set_title(host *h, const char *title) {
    if (!h->window || strncmp(title, h->title, sizeof h->title - 1) == 0)
        return;
    snprintf(h->title, sizeof h->title, "%s", title);
    glfwSetWindowTitle(h->window, h->title);
}

void host_mouse_point(const host *h, float point[2]) {
    point[0] = (h->input.mouse[0] - (float)h->width / 2) / (float)h->height;
    point[1] = h->input.mouse[1] / (float)h->height - 0.5f;
}

void host_steer(const host *h, camera *c, float *view_projection) {
    float point[2];
    host_mouse_point(h, point);
    camera_drag(c, h->input.moved[0] / (float)h->height, h->input.moved[1] / (float)h->height);
    camera_zoom(c, h->input.scroll, point);
    camera_matrix(c, (float)h->width / (float)h->height, view_projection);
}

bool host_is_software(void) {
    static const char *const names[] = {"llvmpipe", "softpipe", "SwiftShader", "Software",
                                        "Basic Render"};
    const char *renderer = (const char *)glGetString(GL_RENDERER);
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (strstr(renderer, names[i]))
            return true;
    return false;
}
