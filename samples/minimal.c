// A hundred running foxes in one draw call. Start it in the project's folder; Escape ends it.
#include <glad/gles2.h>

#include <GLFW/glfw3.h>
#include <cglm/cglm.h>
#include <stdio.h>
#include <vat/vat.h>

static void play(GLFWwindow *window, vat_context *vat, vat_model *fox) {
    vat_crowd *crowd = vat_create_crowd(vat, NULL);
    int run = vat_find_clip(fox, "run");
    for (int row = 9; row >= 0; row--) // later instances paint over earlier ones
        for (int column = 0; column < 10; column++)
            vat_spawn(crowd,
                      &(vat_spawn_desc){.model = fox,
                                        .play = {.clip = run, .time = 0.37 * (column + 3 * row)},
                                        .position = {240.0f * (float)column, 120.0f * (float)row}});

    while (!glfwWindowShouldClose(window) && !glfwGetKey(window, GLFW_KEY_ESCAPE)) {
        int width, height;
        glfwGetFramebufferSize(window, &width, &height);
        glViewport(0, 0, width, height);
        glClearColor(0.12f, 0.14f, 0.19f, 1);
        glClear(GL_COLOR_BUFFER_BIT);

        mat4 camera;
        glm_ortho(-200, 2360, -60, 1380, -1, 1, camera);
        vat_set_time(crowd, glfwGetTime());
        vat_draw(crowd, camera[0]);

        glfwSwapBuffers(window);
        glfwPollEvents();
    }
}

static GLFWwindow *open_window(void) {
    glfwInit();
    glfwWindowHint(GLFW_CLIENT_API, GLFW_OPENGL_ES_API);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    GLFWwindow *window = glfwCreateWindow(1280, 720, "libvat", NULL, NULL);
    if (window)
        return window;
    // macOS has no ES, nor has every driver for Windows.
    glfwWindowHint(GLFW_CLIENT_API, GLFW_OPENGL_API);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
    return glfwCreateWindow(1280, 720, "libvat", NULL, NULL);
}

int main(void) {
    GLFWwindow *window = open_window();
    if (!window) {
        fprintf(stderr, "There is no display with OpenGL ES 3 or OpenGL 3.3.\n");
        return 1;
    }
    glfwMakeContextCurrent(window);
    glfwSwapInterval(1);
    gladLoadGLES2(glfwGetProcAddress);

    // libvat prints the cause of any failure.
    vat_context *vat = vat_create(&(vat_desc){.get_proc_address = glfwGetProcAddress}, NULL);
    vat_model *fox = vat_load_model(vat, "assets/fox", &(vat_model_desc){.mipmaps = true});
    int status = fox ? 0 : 1;
    if (fox)
        play(window, vat, fox);
    vat_destroy(vat); // and its models and crowds
    glfwTerminate();
    return status;
}
