#include "host.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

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

static GLFWwindow *create_window(const host_desc *desc, bool desktop_gl) {
    glfwDefaultWindowHints();
    glfwWindowHint(GLFW_CLIENT_API, desktop_gl ? GLFW_OPENGL_API : GLFW_OPENGL_ES_API);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    if (desktop_gl) {
        glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
        glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
        glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
    }
    return glfwCreateWindow(desc->width, desc->height, desc->title, NULL, NULL);
}

// GLFW 3.4 tries Wayland even with no sign of a display, and libwayland then prints an error.
static bool may_have_display(void) {
#ifdef __linux__
    return getenv("DISPLAY") || getenv("WAYLAND_DISPLAY") || getenv("WAYLAND_SOCKET") ||
           getenv("XDG_RUNTIME_DIR");
#else
    return true;
#endif
}

static bool open_window(host *h, const host_desc *desc) {
    if (!may_have_display() || !glfwInit())
        return false;
    h->window = create_window(desc, desc->desktop_gl);
    if (!h->window && !desc->desktop_gl)
        h->window = create_window(desc, true); // some desktop drivers have no ES
    if (!h->window) {
        glfwTerminate();
        return false;
    }
    glfwSetWindowUserPointer(h->window, h);
    glfwSetKeyCallback(h->window, on_key);
    glfwSetMouseButtonCallback(h->window, on_button);
    glfwSetScrollCallback(h->window, on_scroll);
    glfwMakeContextCurrent(h->window);
    glfwSwapInterval(1);
    glfwGetFramebufferSize(h->window, &h->width, &h->height);
    h->get_proc_address = glfwGetProcAddress;
    gladLoadGLES2(glfwGetProcAddress);
    return true;
}

bool host_open(host *h, const host_desc *desc) {
    *h = (host){.width = desc->width, .height = desc->height, .frame = -1};
    return (!desc->headless && open_window(h, desc)) || host_open_headless(h, desc);
}

void host_close(host *h) {
    if (h->window)
        glfwTerminate();
    else
        host_close_headless(h);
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

double host_clock_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}
