#include "context.h"

#include <stdlib.h>

static int window_count; // GLFW ends with the last

// GLFW 3.4 tries Wayland even with no sign of a display, and libwayland then prints an error.
static bool may_have_display(void) {
#ifdef __linux__
    return getenv("DISPLAY") || getenv("WAYLAND_DISPLAY") || getenv("WAYLAND_SOCKET") ||
           getenv("XDG_RUNTIME_DIR");
#else
    return true;
#endif
}

// macOS gives a core context only if it is forward-compatible.
static GLFWwindow *create_window(const host_desc *desc, bool visible, bool desktop_gl) {
    glfwDefaultWindowHints();
    glfwWindowHint(GLFW_VISIBLE, visible);
    glfwWindowHint(GLFW_CLIENT_API, desktop_gl ? GLFW_OPENGL_API : GLFW_OPENGL_ES_API);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    if (desktop_gl) {
        glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
        glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
        glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
    }
    return glfwCreateWindow(desc->width, desc->height, desc->title, NULL, NULL);
}

GLFWwindow *open_gl_window(const host_desc *desc, bool visible) {
    // On macOS, GLFW would move to a bundle's folder, and give even a hidden window a Dock icon.
    glfwInitHint(GLFW_COCOA_CHDIR_RESOURCES, GLFW_FALSE);
    glfwInitHint(GLFW_COCOA_MENUBAR, visible);
    if (!may_have_display() || !glfwInit())
        return NULL;
    window_count++;
    GLFWwindow *window = create_window(desc, visible, desc->desktop_gl);
    if (!window && !desc->desktop_gl)
        window = create_window(desc, visible, true);
    if (window)
        glfwMakeContextCurrent(window);
    else
        close_gl_window(NULL);
    return window;
}

void close_gl_window(GLFWwindow *window) {
    glfwDestroyWindow(window);
    if (--window_count == 0)
        glfwTerminate();
}
