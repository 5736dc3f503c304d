// A crowd in the middle of a sokol_gfx pass, between two layers of sokol_gl, in a GLFW window.
//   vat-sokol FOLDER
#define SOKOL_IMPL
#define SOKOL_GLCORE
#include <sokol_gfx.h>
#include <sokol_log.h>
#include <util/sokol_gl.h>

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <stdio.h>
#include <vat/vat.h>

enum {
    WIDTH = 960,
    HEIGHT = 540,
};

static void spawn_rows(vat_crowd *crowd, vat_model *model) {
    const vat_box *box = &vat_get_clip_info(vat_get_asset(model), 0)->bounds;
    float scale = 90 / (box->max[1] - box->min[1]);
    for (int y = 300; y > 0; y -= 40)
        for (int x = y % 80; x < WIDTH; x += 80)
            vat_spawn(crowd, &(vat_spawn_desc){.model = model,
                                               .position = {(float)x, (float)y},
                                               .scale = {scale, scale},
                                               .play.time = (x + y) * 0.013});
}

static void add_band(int layer, float bottom, float top, uint32_t abgr) {
    sgl_layer(layer);
    sgl_begin_quads();
    sgl_c1i(abgr);
    sgl_v2f(0, bottom);
    sgl_v2f(WIDTH, bottom);
    sgl_v2f(WIDTH, top);
    sgl_v2f(0, top);
    sgl_end();
}

static void draw_frame(GLFWwindow *window, vat_crowd *crowd) {
    static const float pixels[16] = {2.0f / WIDTH, [5] = 2.0f / HEIGHT, [12] = -1, -1, 0, 1};
    sgl_defaults();
    sgl_load_matrix(pixels);
    add_band(0, 340, HEIGHT, 0xFFF0C896);
    add_band(0, 0, 340, 0xFF50965A);
    add_band(1, 56, 70, 0xFF325078);

    sg_pass pass = {0};
    glfwGetFramebufferSize(window, &pass.swapchain.width, &pass.swapchain.height);
    if (pass.swapchain.width == 0 || pass.swapchain.height == 0)
        pass.swapchain.width = pass.swapchain.height = 1; // minimised
    sg_begin_pass(&pass);
    sgl_draw_layer(0);
    vat_set_time(crowd, glfwGetTime());
    vat_draw(crowd, pixels); // restores GL's state, so sg_reset_state_cache() is not needed
    sgl_draw_layer(1);
    sg_end_pass();
    sg_commit();
}

int main(int argc, char **argv) {
    if (argc != 2 || argv[1][0] == '-') {
        fprintf(stderr, "Usage: vat-sokol FOLDER\n");
        return 2;
    }
    glfwInit();
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 1);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
    GLFWwindow *window = glfwCreateWindow(WIDTH, HEIGHT, "libvat in sokol_gfx", NULL, NULL);
    if (!window) {
        fprintf(stderr, "GLFW cannot open a window with GL 4.1\n");
        return 1;
    }
    glfwMakeContextCurrent(window);
    glfwSwapInterval(1);
    sg_setup(&(sg_desc){.logger.func = slog_func});
    sgl_setup(&(sgl_desc_t){.logger.func = slog_func});

    vat_context *vat = vat_create(&(vat_desc){.get_proc_address = glfwGetProcAddress}, NULL);
    vat_model *model = vat ? vat_load_model(vat, argv[1], NULL) : NULL;
    int status = model ? 0 : 1; // libvat has printed why
    if (model) {
        vat_crowd *crowd = vat_create_crowd(vat, NULL);
        spawn_rows(crowd, model);
        while (!glfwWindowShouldClose(window)) {
            draw_frame(window, crowd);
            glfwSwapBuffers(window);
            glfwPollEvents();
        }
    }
    vat_destroy(vat);
    sgl_shutdown();
    sg_shutdown();
    glfwTerminate();
    return status;
}
