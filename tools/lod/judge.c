// Whether a level, with all its parts together, looks like the full model. This is what its error
// promises.
#include "pictures.h"

#include <stdlib.h>

#define MOST_OUTLINE_GAP 0.42F // in pixels, on average
#define STRAY_DISTANCE 1.5F    // in pixels from the other mesh
#define MOST_STRAY_SHARE 0.006F
#define MOST_AREA_CHANGE 0.06F
#define MOST_SHRINKAGE 0.085F // in vertex mode, where faces cannot move out to the surface
#define MOST_TINT 6.0F        // of 255, in the mean colour of the whole figure
// Of 255, in the mean cell. Less is allowed of a large figure, whose details the eye follows.
#define MOST_COLOR_GAP 20.0F
#define LARGE_SIDE 32.0F

enum {
    COVERED = 64, // the alpha from which a sample is inside the outline
};

static bool covers(const lod_frame *frame, const lod_shade *picture, int x, int y) {
    return x >= 0 && y >= 0 && x < frame->width && y < frame->height &&
           picture[y * frame->width + x].channels[LOD_ALPHA] >= COVERED;
}

static bool comes_near(const lod_frame *frame, const lod_shade *picture, int x, int y,
                       float distance) {
    int reach = (int)distance;
    for (int dy = -reach; dy <= reach; dy++)
        for (int dx = -reach; dx <= reach; dx++)
            if ((float)(dx * dx + dy * dy) <= distance * distance &&
                covers(frame, picture, x + dx, y + dy))
                return true;
    return false;
}

static void compare_outlines(lod_tally *tally, const lod_frame *frame, float pixel,
                             const lod_shade *const pictures[2]) {
    for (int y = 0; y < frame->height; y++)
        for (int x = 0; x < frame->width; x++) {
            bool in_full = covers(frame, pictures[0], x, y);
            bool in_simple = covers(frame, pictures[1], x, y);
            int steps = (in_full != covers(frame, pictures[0], x - 1, y)) +
                        (in_full != covers(frame, pictures[0], x, y - 1));
            tally->outline += steps * GLM_PI_4; // a staircase is longer than its slope
            tally->area[0] += in_full;
            tally->area[1] += in_simple;
            tally->between += in_full != in_simple;
            tally->stray += in_full != in_simple &&
                            !comes_near(frame, pictures[in_full], x, y, STRAY_DISTANCE * pixel);
        }
}

// The sum of a cell's samples: premultiplied colours with their glow, and an alpha from 0 to 1 for
// each.
static void sum_cell(const lod_shade *first, int width, int cell, vec4 sum) {
    glm_vec4_zero(sum);
    for (int y = 0; y < cell; y++)
        for (int x = 0; x < cell; x++) {
            const uint8_t *channels = first[y * width + x].channels;
            float alpha = (float)channels[LOD_ALPHA] / 255;
            for (int c = 0; c < 3; c++)
                sum[c] += glm_min((float)(channels[c] + channels[LOD_SHADE_GLOW]), 255) -
                          LOD_GREY * (1 - alpha);
            sum[3] += alpha;
        }
}

// A cell's colours count for as much as both cover of it, since the outline is judged apart.
static void compare_colors(lod_tally *tally, const lod_frame *frame, int cell,
                           const lod_shade *const pictures[2]) {
    for (ptrdiff_t y = 0; y < frame->height; y += cell)
        for (ptrdiff_t x = 0; x < frame->width; x += cell) {
            vec4 sums[2];
            for (int i = 0; i < 2; i++) {
                sum_cell(pictures[i] + y * frame->width + x, frame->width, cell, sums[i]);
                tally->alpha[i] += sums[i][3];
                for (int c = 0; c < 3; c++)
                    tally->color[i][c] += sums[i][c];
            }
            float shared = glm_min(sums[0][3], sums[1][3]);
            tally->shared += shared;
            for (int c = 0; c < 3 && shared > 0; c++)
                tally->color_gap +=
                    shared / 3 * fabsf(sums[0][c] / sums[0][3] - sums[1][c] / sums[1][3]);
        }
}

void lod_compare(lod_tally *tally, const lod_scene *scene, const lod_frame *frame,
                 const lod_shade *full, const lod_shade *simple) {
    compare_outlines(tally, frame, scene->pixel, (const lod_shade *[]){full, simple});
    compare_colors(tally, frame, scene->cell, (const lod_shade *[]){full, simple});
}

static void compare_scene(lod_tally *tally, const lod_scene *scene, size_t index) {
    const lod_frame *frame = &scene->frames[index];
    size_t count = (size_t)frame->width * (size_t)frame->height;
    lod_shade *full = lod_allocate(2 * count, sizeof *full), *simple = full + count;
    for (size_t i = 0; i < count; i++) {
        full[i] = scene->fragments[scene->pictures[index][i].nearest].layer.shade;
        simple[i] = scene->pictures[index][i].placed.shade;
    }
    lod_compare(tally, scene, frame, full, simple);
    free(full);
}

static bool is_unbiased(const lod_tally *t, const lod_scene *scene) {
    double tint = 0;
    for (int c = 0; c < 3; c++)
        tint = fmax(tint, fabs(t->color[0][c] / (t->alpha[0] + 1e-9) -
                               t->color[1][c] / (t->alpha[1] + 1e-9)));
    double change = scene->model->bones ? MOST_AREA_CHANGE : MOST_SHRINKAGE;
    return fabs(t->area[1] - t->area[0]) <= change * t->area[0] && tint <= MOST_TINT;
}

static bool is_close(const lod_tally *t, const lod_scene *scene) {
    float color_gap = MOST_COLOR_GAP * cbrtf(glm_min(LARGE_SIDE / scene->side, 1));
    return t->between <= MOST_OUTLINE_GAP * t->outline * scene->pixel &&
           t->stray <= MOST_STRAY_SHARE * t->area[0] && t->color_gap <= color_gap * t->shared;
}

static bool is_from_above(const lod_frame *frame) {
    return frame->view[1][2] > 0;
}

// The pictures from above are also judged by themselves, since a pale belly that has spread over
// the back leaves the mean of all as it was.
lod_verdict lod_judge(const lod_scene *scene) {
    lod_tally whole = {0};
    bool is_even = is_unbiased(&scene->tally, scene);
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < scene->count; i++)
            if (scene->pictures[i] && is_from_above(&scene->frames[i]) == (pass == 0))
                compare_scene(&whole, scene, i);
        is_even = is_even && is_unbiased(&whole, scene);
    }
    return (lod_verdict){is_close(&whole, scene) && is_close(&scene->tally, scene), is_even};
}
