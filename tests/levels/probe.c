// Draws each level of detail beside the full mesh, at the size where it takes over, and prints how
// they differ as a line of JSON. Lengths are in pixels, and colours from 0 to 255.
//     vat-level-probe DIR [PIECE...]
#include "host.h"

#include <cglm/cglm.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MOMENTS = 16, // each a clip, a time and a direction, none of which the bake knew of
    MOST_SIDE = 1536,
    LEAST_SIDE = 96, // in samples; each pixel has several, so that luck does not decide
    MARGIN = 3,      // in pixels
    COVERED = 64,    // the alpha from which a sample is inside the outline
};

#define STRAY_DISTANCE 1.5f

typedef struct stage {
    host host;
    vat_model *model;
    vat_crowd *crowd;
    vat_instance instance;
} stage;

typedef struct shot {
    mat4 view_projection;
    int samples, side; // along one pixel, and along the picture
} shot;

typedef uint8_t rgba[4];

// Areas are in square pixels. Of each pair, the first is the full mesh's.
typedef struct totals {
    double area[2], color[2][3], alpha[2];
    double outline, between, stray; // the full one's length, and the areas that only one covers
    double pixels, color_gap;
} totals;

static float fraction(double value) {
    return (float)(value - floor(value));
}

static void enclose(const vat_pose *pose, mat4 view, vec3 box[2]) {
    glm_aabb_invalidate(box);
    for (int p = 0; p < pose->part_count; p++)
        for (size_t v = 0; v < (size_t)pose->parts[p]->vertex_count; v++) {
            vec3 point;
            glm_mat4_mulv3(view, (float *)pose->parts[p]->positions + 3 * v, 1, point);
            glm_vec3_minv(box[0], point, box[0]);
            glm_vec3_maxv(box[1], point, box[1]);
        }
}

// Poses the instance, and aims at it from between just below and well above.
static shot aim(const stage *s, int moment, float pixel) {
    const vat_asset *asset = vat_get_asset(s->model);
    int clip =
        (int)(fraction(0.3 + 0.618034 * moment) * (float)vat_get_asset_info(asset)->clip_count);
    double time = fraction(0.2 + 0.414214 * moment) * vat_get_clip_info(asset, clip)->duration;
    vat_play(s->crowd, s->instance, &(vat_play_desc){.clip = clip, .time = time, .paused = true});
    float yaw = 2 * GLM_PIf * fraction(0.732051 * moment);
    float pitch = 1.2f * fraction(0.4 + 0.236068 * moment) - 0.2f;
    mat4 view;
    glm_lookat(GLM_VEC3_ZERO, (vec3){-sinf(yaw), -tanf(pitch), -cosf(yaw)}, GLM_YUP, view);
    vec3 box[2], centre;
    vat_pose *pose = vat_sample_instance(s->crowd, s->instance);
    enclose(pose, view, box);
    vat_free_pose(pose);
    glm_aabb_center(box, centre);
    int pixels = (int)(fmaxf(box[1][0] - box[0][0], box[1][1] - box[0][1]) / pixel) + 2 * MARGIN;
    shot result = {.samples = 2 + LEAST_SIDE / pixels};
    pixels = pixels * result.samples < MOST_SIDE ? pixels : MOST_SIDE / result.samples;
    result.side = pixels * result.samples;
    float half = (float)pixels * pixel / 2;
    glm_ortho(centre[0] - half, centre[0] + half, centre[1] - half, centre[1] + half,
              -box[1][2] - half, -box[0][2] + half, result.view_projection);
    glm_mat4_mul(result.view_projection, view, result.view_projection);
    return result;
}

static void draw(const stage *s, const shot *at, int level, rgba *picture) {
    vat_view *view = vat_create_view(s->crowd, &(vat_view_desc){.finest_level = level});
    glEnable(GL_SCISSOR_TEST);
    glScissor(0, 0, at->side, at->side);
    host_clear(&s->host, (float[4]){0});
    glViewport(0, 0, at->side, at->side);
    if (vat_draw_with(s->crowd, at->view_projection[0], &(vat_draw_desc){.view = view}) != VAT_OK)
        exit(EXIT_FAILURE);
    glReadPixels(0, 0, at->side, at->side, GL_RGBA, GL_UNSIGNED_BYTE, picture);
    vat_destroy_view(view);
}

static bool covers(const shot *at, rgba *picture, int x, int y) {
    return x >= 0 && y >= 0 && x < at->side && y < at->side &&
           picture[y * at->side + x][3] >= COVERED;
}

static bool comes_near(const shot *at, rgba *picture, int x, int y) {
    int reach = (int)(STRAY_DISTANCE * (float)at->samples);
    for (int dy = -reach; dy <= reach; dy++)
        for (int dx = -reach; dx <= reach; dx++)
            if (dx * dx + dy * dy <= reach * reach && covers(at, picture, x + dx, y + dy))
                return true;
    return false;
}

static void compare_outlines(const shot *at, rgba *pictures[2], totals *sum) {
    double length = 1.0 / at->samples, area = length * length;
    for (int y = 0; y < at->side; y++)
        for (int x = 0; x < at->side; x++) {
            bool in_full = covers(at, pictures[0], x, y), in_level = covers(at, pictures[1], x, y);
            int steps = (in_full != covers(at, pictures[0], x - 1, y)) +
                        (in_full != covers(at, pictures[0], x, y - 1));
            sum->outline += steps * length * GLM_PI_4; // a staircase is longer than its slope
            sum->area[0] += in_full * area;
            sum->area[1] += in_level * area;
            if (in_full == in_level)
                continue;
            sum->between += area;
            sum->stray += comes_near(at, pictures[in_full], x, y) ? 0 : area;
        }
}

// Premultiplied.
static void average_pixel(const shot *at, rgba *picture, int left, int bottom, double color[4]) {
    for (int c = 0; c < 4; c++) {
        int sum = 0;
        for (int y = bottom; y < bottom + at->samples; y++)
            for (int x = left; x < left + at->samples; x++)
                sum += picture[y * at->side + x][c];
        color[c] = (double)sum / (at->samples * at->samples);
    }
}

// A pixel's colours count for as much as both cover of it, since the outline is judged apart.
static void compare_colors(const shot *at, rgba *pictures[2], totals *sum) {
    for (int y = 0; y < at->side; y += at->samples)
        for (int x = 0; x < at->side; x += at->samples) {
            double colors[2][4];
            for (int i = 0; i < 2; i++) {
                average_pixel(at, pictures[i], x, y, colors[i]);
                sum->alpha[i] += colors[i][3] / 255;
                for (int c = 0; c < 3; c++)
                    sum->color[i][c] += colors[i][c];
            }
            double weight = fmin(colors[0][3], colors[1][3]) / 255;
            sum->pixels += weight;
            for (int c = 0; c < 3 && weight > 0; c++)
                sum->color_gap += weight * 255 / 3 *
                                  fabs(colors[0][c] / colors[0][3] - colors[1][c] / colors[1][3]);
        }
}

static void probe_level(const stage *s, int level, rgba *pictures[2]) {
    totals sum = {0};
    for (int moment = 0; moment < MOMENTS; moment++) {
        shot at = aim(s, moment, vat_get_level_info(vat_get_asset(s->model), level)->error);
        draw(s, &at, 0, pictures[0]);
        draw(s, &at, level, pictures[1]);
        compare_outlines(&at, pictures, &sum);
        compare_colors(&at, pictures, &sum);
    }
    double tint = 0;
    for (int c = 0; c < 3; c++)
        tint = fmax(tint, fabs(sum.color[0][c] / sum.alpha[0] - sum.color[1][c] / sum.alpha[1]));
    printf("{\"level\": %d, \"pixels\": %.1f, \"outline\": %.3f, \"stray\": %.4f, \"area\": %.3f, "
           "\"color\": %.1f, \"tint\": %.1f}\n",
           level, sum.area[0] / MOMENTS, sum.between / sum.outline, sum.stray / sum.area[0],
           fabs(sum.area[1] / sum.area[0] - 1), sum.color_gap / fmax(sum.pixels, 1e-9), tint);
}

static bool set_stage(stage *s, vat_context *vat, const char *folder) {
    s->model = vat_load_model(vat, folder, NULL);
    // No level is ever that close, so the view alone chooses.
    s->crowd =
        vat_create_crowd(vat, &(vat_crowd_desc){.lod = true, .lod_error = 1e-9f, .outfits = true});
    s->instance = vat_spawn(s->crowd, &(vat_spawn_desc){.model = s->model});
    return s->instance.id != 0;
}

int main(int argc, char **argv) {
    static rgba full[MOST_SIDE * MOST_SIDE], coarse[MOST_SIDE * MOST_SIDE];
    stage s = {0};
    if (argc < 2 ||
        !host_open(&s.host,
                   &(host_desc){.width = MOST_SIDE, .height = MOST_SIDE, .headless = true}))
        return EXIT_FAILURE;
    vat_context *vat = vat_create(&(vat_desc){.get_proc_address = s.host.get_proc_address}, NULL);
    bool is_set = vat && set_stage(&s, vat, argv[1]) &&
                  (argc == 2 || vat_set_outfit(s.crowd, s.instance, (const char *const *)argv + 2,
                                               argc - 2) == VAT_OK);
    for (int level = 1; is_set && vat_get_level_info(vat_get_asset(s.model), level); level++)
        probe_level(&s, level, (rgba *[]){full, coarse});
    vat_destroy(vat);
    host_close(&s.host);
    return is_set ? EXIT_SUCCESS : EXIT_FAILURE;
}
