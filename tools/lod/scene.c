// Takes the pictures of the full model, and of each of its parts.
#include "pictures.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

#define LEAST_SIDE 48.0F // in pixels; a model that would be smaller has several to each error
#define WIDEST_SCENE 4   // in sizes; parts that have flown further apart are taken to hide nothing

enum {
    FEWEST_PICTURES = 14,
    MOST_RADIUS = 4,
};

static float fraction(double value) {
    return (float)(value - floor(value));
}

// Any run of frames from the first is spread evenly over the directions, and over the offsets
// within a pixel.
static lod_frame aim(const lod_scene *scene, size_t index) {
    float up = 0.98F - 1.9F * fraction(0.37 + 0.7548777 * (double)index);
    float turn = 2 * GLM_PIf * fraction(0.1 + 0.5698403 * (double)index), flat = sqrtf(1 - up * up);
    lod_frame frame = {.pose = index % scene->model->pose_count};
    glm_lookat(GLM_VEC3_ZERO, (vec3){-flat * sinf(turn), -up, -flat * cosf(turn)}, GLM_YUP,
               frame.view);
    glm_scale_uni(frame.view, (float)scene->radius / scene->error);
    // Around the model, however far that is from its origin.
    const lod_part *first = scene->model->parts;
    vec3 offset;
    glm_vec3_negate_to(first->poses[frame.pose * first->mesh.vertex_count], offset);
    glm_translate(frame.view, offset);
    frame.view[3][0] += fraction(0.618034 * (double)index);
    frame.view[3][1] += fraction(0.414214 * (double)index);
    return frame;
}

// Sets the frame's rectangle around some parts, with room for the errors of a simpler mesh.
static void enclose(const lod_scene *scene, const lod_part *parts, size_t count, lod_frame *frame) {
    vec3 low = {FLT_MAX, FLT_MAX, FLT_MAX}, high = {-FLT_MAX, -FLT_MAX, -FLT_MAX};
    for (const lod_part *part = parts; part < parts + count; part++)
        for (size_t v = 0; v < part->mesh.vertex_count; v++) {
            vec3 point;
            glm_mat4_mulv3(frame->view, part->poses[frame->pose * part->mesh.vertex_count + v], 1,
                           point);
            glm_vec3_minv(low, point, low);
            glm_vec3_maxv(high, point, high);
        }
    glm_vec3_clamp(low, -1e8F, 1e8F);
    glm_vec3_clamp(high, -1e8F, 1e8F);
    int margin = 2 * scene->radius + 2;
    frame->left = (int)floorf(low[0]) - margin;
    frame->bottom = (int)floorf(low[1]) - margin;
    frame->width = (int)ceilf(high[0]) + margin - frame->left;
    frame->height = (int)ceilf(high[1]) + margin - frame->bottom;
}

static size_t count_pixels(const lod_frame *frame) {
    return (size_t)frame->width * (size_t)frame->height;
}

// Fills the pixels' `full` and `look`.
static void draw_part(lod_pictures *pictures, const lod_scene *scene, const lod_part *part) {
    *pictures = (lod_pictures){scene, part, lod_part_size(scene->model, part) / scene->error};
    size_t count = 0;
    for (size_t i = 0; i < scene->count; i++) {
        pictures->items[i].frame = scene->frames[i];
        enclose(scene, part, 1, &pictures->items[i].frame);
        count += count_pixels(&pictures->items[i].frame);
    }
    pictures->end = pictures->pixels = lod_allocate(count, sizeof *pictures->pixels);
    for (size_t i = 0; i < scene->count; i++) {
        pictures->items[i].pixels = pictures->end;
        pictures->items[i].end = pictures->end += count_pixels(&pictures->items[i].frame);
    }
    lod_draw(pictures, &part->mesh);
    for (lod_pixel *pixel = pictures->pixels; pixel < pictures->end; pixel++) {
        pixel->full = pixel->simple;
        if (pixel->full.triangle != LOD_NONE)
            pixel->look = lod_look_at(part, &part->mesh, &pixel->full);
    }
}

void lod_free_pictures(lod_pictures *pictures) {
    free(pictures->pixels);
}

// The scene's layers at a pixel of a part's picture, or NULL.
static lod_layer *find_layers(const lod_pictures *pictures, size_t index, int x, int y) {
    const lod_frame *whole = &pictures->scene->frames[index], *own = &pictures->items[index].frame;
    lod_layer(*layers)[2] = pictures->scene->layers[index];
    return layers ? layers[(y + own->bottom - whole->bottom) * whole->width + x + own->left -
                           whole->left]
                  : NULL;
}

static void add_layers(const lod_pictures *pictures, size_t index) {
    const lod_picture *picture = &pictures->items[index];
    const lod_pixel *pixel = picture->pixels;
    uint32_t part = (uint32_t)(pictures->part - pictures->scene->model->parts);
    for (int y = 0; y < picture->frame.height; y++)
        for (int x = 0; x < picture->frame.width; x++, pixel++) {
            lod_layer *layers = find_layers(pictures, index, x, y);
            if (!layers || pixel->full.triangle == LOD_NONE ||
                pixel->look.channels[LOD_ALPHA] < UINT8_MAX || pixel->full.depth <= layers[1].depth)
                continue;
            bool is_nearest = pixel->full.depth > layers[0].depth;
            layers[1] = layers[0];
            layers[!is_nearest] = (lod_layer){pixel->full.depth, part, pixel->look};
        }
}

void lod_open_scene(lod_scene *scene, const lod_model *model, float size, float error) {
    *scene = (lod_scene){model, error, size / error};
    scene->radius = (int)glm_clamp(roundf(LEAST_SIDE / scene->side), 1, MOST_RADIUS);
    float side = scene->side * (float)scene->radius;
    // Smaller pictures cost less, and each tells less.
    scene->count = (size_t)FEWEST_PICTURES * (side > 100 ? 1 : side > 50 ? 2 : 3);
    for (size_t i = 0; i < scene->count; i++) {
        lod_frame *frame = &scene->frames[i];
        *frame = aim(scene, i);
        enclose(scene, model->parts, model->part_count, frame);
        if (model->part_count == 1 ||
            (float)(frame->width + frame->height) > 2 * WIDEST_SCENE * side)
            continue;
        scene->layers[i] = lod_allocate(count_pixels(frame), sizeof *scene->layers[i]);
        for (size_t p = 0; p < count_pixels(frame); p++)
            scene->layers[i][p][0].depth = scene->layers[i][p][1].depth = LOD_FAR;
    }
    for (size_t p = 0; model->part_count > 1 && p < model->part_count; p++) {
        if (model->parts[p].is_optional)
            continue;
        lod_pictures pictures;
        draw_part(&pictures, scene, &model->parts[p]);
        for (size_t i = 0; i < scene->count; i++)
            add_layers(&pictures, i);
        lod_free_pictures(&pictures);
    }
}

void lod_close_scene(lod_scene *scene) {
    for (size_t i = 0; i < scene->count; i++)
        free(scene->layers[i]);
}

static void widen(lod_pixel *pixel, const lod_look *low, const lod_look *high) {
    for (int i = 0; i < LOD_CHANNELS; i++) {
        uint8_t *least = &pixel->low.channels[i], *most = &pixel->high.channels[i];
        *least = low->channels[i] < *least ? low->channels[i] : *least;
        *most = high->channels[i] > *most ? high->channels[i] : *most;
    }
}

// Adds what the full model shows in a pixel to the ranges around it.
static void spread_look(lod_pixel *pixel, ptrdiff_t width, ptrdiff_t radius) {
    bool has_part = pixel->full.triangle != LOD_NONE;
    if (!has_part && pixel->others.depth == LOD_FAR)
        return;
    lod_look low = lod_shows(pixel, &pixel->full) ? pixel->look : pixel->others.look, high = low;
    for (int i = LOD_NORMAL; i < LOD_NORMAL + 3; i++) {
        low.channels[i] = has_part ? pixel->look.channels[i] : UINT8_MAX;
        high.channels[i] = has_part ? pixel->look.channels[i] : 0;
    }
    for (ptrdiff_t y = -radius; y <= radius; y++)
        for (ptrdiff_t x = -radius; x <= radius; x++)
            if (x * x + y * y <= radius * (radius + 1))
                widen(pixel + y * width + x, &low, &high);
}

static void finish_picture(const lod_pictures *pictures, size_t index) {
    const lod_picture *picture = &pictures->items[index];
    int width = picture->frame.width, height = picture->frame.height,
        radius = pictures->scene->radius;
    size_t part = (size_t)(pictures->part - pictures->scene->model->parts);
    lod_pixel *pixel = picture->pixels;
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++, pixel++) {
            const lod_layer *layers = find_layers(pictures, index, x, y);
            pixel->others = layers ? layers[layers[0].part == part] : (lod_layer){LOD_FAR};
            memset(&pixel->low, UINT8_MAX, sizeof pixel->low);
        }
    for (int y = radius; y < height - radius; y++)
        for (int x = radius; x < width - radius; x++)
            spread_look(picture->pixels + (ptrdiff_t)y * width + x, width, radius);
}

void lod_take_pictures(lod_pictures *pictures, const lod_scene *scene, const lod_part *part) {
    draw_part(pictures, scene, part);
    for (size_t i = 0; i < scene->count; i++)
        finish_picture(pictures, i);
}
