// A crowd between two layers of SDL_Renderer's own graphics.
//   vat-sdl2 FOLDER [SCREENSHOT.bmp]
#include <SDL.h>
#include <stdio.h>
#include <string.h>
#include <vat/vat.h>

enum {
    WIDTH = 960,
    HEIGHT = 540,
};

// SDL gives a void *, which C does not convert to a function pointer.
static vat_gl_proc get_proc_address(const char *name) {
    void *address = SDL_GL_GetProcAddress(name);
    vat_gl_proc function;
    memcpy((void *)&function, (void *)&address, sizeof function);
    return function;
}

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

static void fill(SDL_Renderer *renderer, SDL_Rect area, SDL_Color color) {
    SDL_SetRenderDrawColor(renderer, color.r, color.g, color.b, color.a);
    SDL_RenderFillRect(renderer, &area);
}

static vat_result draw_frame(SDL_Renderer *renderer, vat_crowd *crowd) {
    fill(renderer, (SDL_Rect){0, 0, WIDTH, 200}, (SDL_Color){150, 200, 240, 255});
    fill(renderer, (SDL_Rect){0, 200, WIDTH, HEIGHT - 200}, (SDL_Color){90, 150, 80, 255});
    SDL_RenderFlush(renderer); // SDL holds its draws back until now

    static const float pixels[16] = {2.0f / WIDTH, [5] = -2.0f / HEIGHT, [12] = -1, 1, 0, 1};
    vat_set_time(crowd, SDL_GetTicks() / 1000.0);
    vat_result result = vat_draw(crowd, pixels);

    fill(renderer, (SDL_Rect){0, 470, WIDTH, 14}, (SDL_Color){120, 80, 50, 255});
    fill(renderer, (SDL_Rect){20, 20, 300, 60}, (SDL_Color){0, 0, 0, 128});
    return result;
}

static bool save_screenshot(SDL_Renderer *renderer, const char *path) {
    SDL_Surface *shot = SDL_CreateRGBSurfaceWithFormat(0, WIDTH, HEIGHT, 24, SDL_PIXELFORMAT_BGR24);
    bool saved = shot &&
                 SDL_RenderReadPixels(renderer, NULL, shot->format->format, shot->pixels,
                                      shot->pitch) == 0 &&
                 SDL_SaveBMP(shot, path) == 0;
    if (!saved)
        fprintf(stderr, "%s: %s\n", path, SDL_GetError());
    SDL_FreeSurface(shot);
    return saved;
}

static bool play(SDL_Renderer *renderer, vat_context *vat, const char *folder, const char *shot) {
    vat_model *model = vat_load_model(vat, folder, NULL);
    if (!model)
        return false; // libvat has printed why
    vat_crowd *crowd = vat_create_crowd(vat, &(vat_crowd_desc){.y_down = true});
    spawn_rows(crowd, model);
    SDL_SetRenderDrawBlendMode(renderer, SDL_BLENDMODE_BLEND);
    for (int frame = 0; draw_frame(renderer, crowd) == VAT_OK; frame++) {
        if (shot && frame == 2)
            return save_screenshot(renderer, shot);
        SDL_RenderPresent(renderer);
        for (SDL_Event event; SDL_PollEvent(&event);)
            if (event.type == SDL_QUIT)
                return true;
    }
    return false;
}

int main(int argc, char **argv) {
    if (argc < 2 || argc > 3 || argv[1][0] == '-') {
        fprintf(stderr, "Usage: vat-sdl2 FOLDER [SCREENSHOT.bmp]\n");
        return 2;
    }
    // SDL's ES 2 renderer keeps a window that asks for a later version.
    SDL_SetHint(SDL_HINT_RENDER_DRIVER, "opengles2");
    SDL_Init(SDL_INIT_VIDEO);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_ES);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 0);
    SDL_Window *window = SDL_CreateWindow("libvat in SDL2", SDL_WINDOWPOS_CENTERED,
                                          SDL_WINDOWPOS_CENTERED, WIDTH, HEIGHT, SDL_WINDOW_OPENGL);
    SDL_Renderer *renderer =
        window ? SDL_CreateRenderer(window, -1, SDL_RENDERER_PRESENTVSYNC) : NULL;
    if (!renderer) {
        fprintf(stderr, "SDL: %s\n", SDL_GetError());
        return 1;
    }

    vat_context *vat = vat_create(&(vat_desc){.get_proc_address = get_proc_address}, NULL);
    bool played = vat && play(renderer, vat, argv[1], argv[2]);
    vat_destroy(vat);
    SDL_DestroyRenderer(renderer);
    SDL_DestroyWindow(window);
    SDL_Quit();
    return played ? 0 : 1;
}
