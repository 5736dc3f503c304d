// Tag: click every fox, as fast as you can.
#include <GLFW/glfw3.h>
#include <stdio.h>
#include <vat/vat.h>

enum {
    WIDTH = 1920, // of the world, in the export's units: a fox is 210 tall
    HEIGHT = 1080,
    FOX_COUNT = 40,
};

typedef struct fox {
    vat_instance instance;
    float x, y, speed; // the speed is 0 once it is tagged
} fox;

typedef struct game {
    vat_model *model;
    vat_crowd *crowd;
    fox foxes[FOX_COUNT];
} game;

static void spawn_foxes(game *g) {
    for (int i = 0; i < FOX_COUNT; i++) {
        float pace = 1 + 0.2f * (float)(i % 5);
        fox *f = &g->foxes[i];
        *f = (fox){.x = (float)(i * 733 % WIDTH), .y = (float)(40 + 20 * i), .speed = 190 * pace};
        vat_play_desc run = {.clip = vat_find_clip(g->model, "run"), .speed = pace, .time = i};
        vat_spawn_desc desc = {.model = g->model, .play = run, .events = VAT_EVENT_FINISH};
        f->instance = vat_spawn(g->crowd, &desc);
    }
}

static void move_foxes(game *g, float seconds) {
    for (fox *f = g->foxes; f < g->foxes + FOX_COUNT; f++) {
        if (f->speed == 0)
            continue;
        f->x = f->x > WIDTH + 150 ? -150 : f->x + f->speed * seconds;
        vat_set_position(g->crowd, f->instance, f->x, f->y, 0);
    }
}

static void tag_fox_at(game *g, float x, float y) {
    vat_instance picked = vat_pick(g->crowd, x, y);
    for (fox *f = g->foxes; f < g->foxes + FOX_COUNT; f++) {
        if (f->instance.id != picked.id || f->speed == 0)
            continue;
        f->speed = 0;
        vat_play_desc fall = {.clip = vat_find_clip(g->model, "die"), .once = true, .fade = 0.15f};
        vat_play(g->crowd, f->instance, &fall);
    }
}

static void on_click(GLFWwindow *window, int button, int action, int modifiers) {
    (void)button, (void)modifiers;
    int width, height;
    double x, y; // in the window, from its top left corner
    glfwGetWindowSize(window, &width, &height);
    glfwGetCursorPos(window, &x, &y);
    if (action == GLFW_PRESS)
        tag_fox_at(glfwGetWindowUserPointer(window), (float)(WIDTH * x / width),
                   (float)(HEIGHT * (1 - y / height)));
}

static void remove_fallen_foxes(game *g, GLFWwindow *window) {
    const vat_event_info *event;
    for (int i = 0; (event = vat_get_event(g->crowd, i)); i++) {
        vat_remove(g->crowd, event->instance);
        char title[64];
        snprintf(title, sizeof title, "Tag: %d left after %.0f s",
                 vat_get_crowd_info(g->crowd)->instances, event->time);
        glfwSetWindowTitle(window, title);
    }
}

static void draw(game *g, GLFWwindow *window) {
    static const float view_projection[16] = {
        [0] = 2.0f / WIDTH, [5] = 2.0f / HEIGHT, [10] = 1, [12] = -1, [13] = -1, [15] = 1};
    int width, height;
    glfwGetFramebufferSize(window, &width, &height);
    glViewport(0, 0, width, height);
    glClearColor(0.2f, 0.35f, 0.25f, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    vat_draw(g->crowd, view_projection);
    glfwSwapBuffers(window);
}

static void play(game *g, GLFWwindow *window) {
    spawn_foxes(g);
    glfwSetWindowUserPointer(window, g);
    glfwSetMouseButtonCallback(window, on_click);
    double before = 0;
    while (!glfwWindowShouldClose(window) && !glfwGetKey(window, GLFW_KEY_ESCAPE)) {
        double now = glfwGetTime();
        vat_set_time(g->crowd, now);
        remove_fallen_foxes(g, window);
        move_foxes(g, (float)(now - before));
        draw(g, window);
        glfwPollEvents();
        before = now;
    }
}

static GLFWwindow *open_window(void) {
    if (!glfwInit())
        return NULL;
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
    return glfwCreateWindow(960, 540, "Tag: click the foxes", NULL, NULL);
}

int main(void) {
    GLFWwindow *window = open_window();
    if (!window) {
        fprintf(stderr, "There is no display with OpenGL 3.3.\n");
        return 1;
    }
    glfwMakeContextCurrent(window);
    glfwSwapInterval(1);

    vat_context *vat = vat_create(&(vat_desc){.get_proc_address = glfwGetProcAddress}, NULL);
    game g = {
        .model = vat_load_model(vat, FOX_FOLDER, &(vat_model_desc){.mipmaps = true}),
        .crowd = vat_create_crowd(vat, &(vat_crowd_desc){.order = VAT_ORDER_Y, .fades = true}),
    };
    int status = g.model && g.crowd ? 0 : 1;
    if (status == 0)
        play(&g, window);
    vat_destroy(vat); // and its model and crowd
    glfwTerminate();
    return status;
}
