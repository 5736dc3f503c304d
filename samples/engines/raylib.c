// A crowd between two layers of raylib's own graphics, under raylib's camera.
//   vat-raylib FOLDER
#include <raylib.h>
#include <raymath.h>
#include <rlgl.h>
#include <stdio.h>
#include <vat/vat.h>

enum {
    WIDTH = 960,
    HEIGHT = 540,
};

// From the GLFW inside a static raylib. raylib 6 also offers rlGetProcAddress().
vat_gl_proc glfwGetProcAddress(const char *name);

static void spawn_rows(vat_crowd *crowd, vat_model *model) {
    const vat_box *box = &vat_get_clip_info(vat_get_asset(model), 0)->bounds;
    float scale = 90 / (box->max[1] - box->min[1]);
    for (int y = 240; y < HEIGHT; y += 40)
        for (int x = y % 80; x < WIDTH; x += 80)
            vat_spawn(crowd, &(vat_spawn_desc){.model = model,
                                               .position = {(float)x, (float)y},
                                               .scale = {scale, scale},
                                               .play.time = (x + y) * 0.013});
}

static void draw_crowd(vat_crowd *crowd) {
    rlDrawRenderBatchActive(); // raylib holds its draws back until now
    Matrix camera = MatrixMultiply(rlGetMatrixModelview(), rlGetMatrixProjection());
    vat_set_time(crowd, GetTime());
    vat_draw(crowd, MatrixToFloatV(camera).v);
}

static void play(vat_context *vat, vat_model *model) {
    vat_crowd *crowd = vat_create_crowd(vat, &(vat_crowd_desc){.y_down = true});
    spawn_rows(crowd, model);
    Vector2 middle = {WIDTH / 2.0f, HEIGHT / 2.0f};
    Camera2D camera = {.offset = middle, .target = middle, .zoom = 1};
    while (!WindowShouldClose()) {
        camera.zoom = Clamp(camera.zoom + GetMouseWheelMove() / 10, 0.5f, 4);
        BeginDrawing();
        ClearBackground(SKYBLUE);
        BeginMode2D(camera);
        DrawCircle(800, 150, 90, GOLD);
        DrawRectangle(0, 200, WIDTH, HEIGHT - 200, DARKGREEN);
        draw_crowd(crowd);
        DrawRectangle(0, 470, WIDTH, 14, BROWN);
        EndMode2D();
        DrawRectangle(20, 20, 300, 60, Fade(BLACK, 0.5f));
        DrawText("The wheel zooms", 40, 35, 30, WHITE);
        EndDrawing();
    }
}

int main(int argc, char **argv) {
    if (argc != 2 || argv[1][0] == '-') {
        fprintf(stderr, "Usage: vat-raylib FOLDER\n");
        return 2;
    }
    SetConfigFlags(FLAG_VSYNC_HINT);
    InitWindow(WIDTH, HEIGHT, "libvat in raylib");
    vat_context *vat = vat_create(&(vat_desc){.get_proc_address = glfwGetProcAddress}, NULL);
    vat_model *model = vat ? vat_load_model(vat, argv[1], NULL) : NULL;
    int status = model ? 0 : 1; // libvat has printed why
    if (model)
        play(vat, model);
    vat_destroy(vat);
    CloseWindow();
    return status;
}
