// The search for the cheapest mesh of each part at each error.
#include "paint.h"

#include <float.h>
#include <stdlib.h>

#define FINEST_ERROR (1.0F / 256) // of the model's size; each further step doubles it
#define WORTHWHILE 0.8F // a level is kept if it costs at most this share of the one before
// A step is not worth its time while the model's triangles are so few that each has this many
// pixels of the square around it.
#define ROOMY_TRIANGLE 48.0F
#define CLOSE_ENOUGH 1.1F // a search ends when its bounds on the triangles are so near

// The most influences on a vertex that each step tries to make do with.
static const int step_influences[] = {4, 4, 2, 2, 1, 1, 1};

enum {
    STEP_COUNT = sizeof step_influences / sizeof *step_influences,
};

typedef struct part_search {
    const lod_part *part;
    lod_welds welds;
    lod_swatches swatches;
    lod_pictures *pictures;
    const uint16_t *merged_bones;
    int influences;
    lod_mesh best;
    bool is_full; // nothing cheaper has matched yet
} part_search;

static int compare_floats(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

// The median of the model's longest side over its poses, or that of a part that grows beyond it.
static float measure_size(const lod_model *model) {
    float *sizes = lod_allocate(model->pose_count, sizeof *sizes);
    for (size_t pose = 0; pose < model->pose_count; pose++) {
        vec3 low = {FLT_MAX, FLT_MAX, FLT_MAX}, high = {-FLT_MAX, -FLT_MAX, -FLT_MAX};
        for (const lod_part *part = model->parts; part < model->parts + model->part_count; part++)
            for (size_t v = 0; v < part->mesh.vertex_count; v++) {
                glm_vec3_minv(low, part->poses[pose * part->mesh.vertex_count + v], low);
                glm_vec3_maxv(high, part->poses[pose * part->mesh.vertex_count + v], high);
            }
        glm_vec3_sub(high, low, high);
        sizes[pose] = glm_vec3_max(high);
    }
    qsort(sizes, model->pose_count, sizeof *sizes, compare_floats);
    float size = sizes[model->pose_count / 2];
    for (size_t i = 0; i < model->part_count; i++)
        size = fmaxf(size, lod_part_size(model, &model->parts[i]));
    free(sizes);
    return size;
}

// A GPU spends about as long on a vertex as on a triangle, and longer with more influences.
static float cost_of(const lod_mesh *mesh) {
    return (float)mesh->index_count / 3 +
           (float)mesh->vertex_count * (0.7F + 0.15F * (float)lod_count_influences(mesh));
}

static bool paint_to_match(part_search *search, const lod_mesh *shape) {
    lod_painter painter =
        lod_start_painting(search->pictures, &search->welds, &search->swatches, shape);
    bool matches = false;
    for (lod_style style = 0; style < LOD_STYLE_COUNT && !matches; style++) {
        lod_mesh mesh = lod_paint(&painter, style);
        matches = lod_looks_match(search->pictures, &mesh);
        if (matches && cost_of(&mesh) < cost_of(&search->best)) {
            lod_free_mesh(&search->best);
            search->best = lod_copy_mesh(&mesh);
            search->is_full = false;
        }
        lod_free_mesh(&mesh);
    }
    lod_end_painting(&painter);
    return matches;
}

// Whether the method gets near that many triangles with a mesh that matches.
static bool try_mesh(part_search *search, lod_method method, size_t triangles) {
    lod_mesh shape = lod_simplify(search->part, &search->welds, method, triangles);
    size_t reached = shape.index_count / 3;
    bool matches = reached <= search->best.index_count / 3;
    if (matches) {
        if (search->merged_bones)
            lod_reduce_influences(&shape, search->merged_bones, search->influences);
        lod_fit(search->pictures, &shape);
        matches = lod_area_matches(search->pictures) && lod_outline_matches(search->pictures) &&
                  paint_to_match(search, &shape);
    }
    lod_free_mesh(&shape);
    return matches && (float)reached <= CLOSE_ENOUGH * (float)triangles + 1;
}

// Doubling the error about halves the triangles, so the search starts there.
static void search_first(part_search *search) {
    size_t failing = 0, matching = search->best.index_count / 3 + 1;
    for (size_t count = matching / 2; (float)matching > CLOSE_ENOUGH * (float)failing + 1;) {
        *(try_mesh(search, LOD_COLLAPSE_BENT, count) ? &matching : &failing) = count;
        count = failing ? (size_t)lround(sqrt((double)failing * (double)matching)) : matching / 2;
    }
}

// The other methods have only to beat the best so far. Among a few triangles, luck counts for
// much, so a failure does not end the search at once.
static void search_others(part_search *search) {
    for (lod_method method = LOD_COLLAPSE_BENT; method < LOD_METHOD_COUNT; method++) {
        size_t count = search->best.index_count / 3;
        int chances = (count < 100 ? 3 : 1) - (method == LOD_COLLAPSE_BENT);
        if (method == LOD_OUTERMOST)
            count = count < 100 ? (size_t)glm_min((float)count, 10) : 0;
        while (count > 0 && chances > 0) {
            count = count * 7 / 8;
            chances -= !try_mesh(search, method, count);
        }
    }
}

static void improve_part(part_search *search, int influences) {
    float before = cost_of(&search->best);
    int most = search->merged_bones ? lod_count_influences(&search->best) : 0;
    search->influences = influences;
    do {
        search_first(search);
        search_others(search);
        search->influences *= 2;
    } while (cost_of(&search->best) == before && search->influences / 2 < most);
}

static lod_level keep_level(const lod_model *model, const part_search *searches, float error) {
    lod_level level = {error, lod_allocate(model->part_count, sizeof *level.meshes)};
    for (size_t i = 0; i < model->part_count; i++) {
        lod_mesh mesh = searches[i].best;
        mesh.vertex_count = searches[i].is_full ? 0 : mesh.vertex_count;
        level.meshes[i] = lod_copy_mesh(&mesh);
        lod_order_mesh(&level.meshes[i], model->parts[i].translucent);
    }
    return level;
}

static float total_cost(const lod_model *model, const part_search *searches) {
    float cost = 0;
    for (size_t i = 0; i < model->part_count; i++)
        cost += cost_of(&searches[i].best);
    return cost;
}

static size_t count_triangles(const lod_model *model, const part_search *searches) {
    size_t count = 0;
    for (size_t i = 0; i < model->part_count; i++)
        count += searches[i].best.index_count / 3;
    return count;
}

static void take_step(const lod_model *model, part_search *searches, float size, float error,
                      int influences) {
    uint16_t *merged_bones = lod_merge_bones(model, error / 2);
    lod_scene scene;
    lod_pictures pictures;
    lod_open_scene(&scene, model, size, error);
    for (part_search *search = searches; search < searches + model->part_count; search++) {
        if (search->best.index_count == 0)
            continue;
        search->merged_bones = merged_bones;
        search->pictures = &pictures;
        lod_take_pictures(&pictures, &scene, search->part);
        improve_part(search, influences);
        lod_free_pictures(search->pictures);
    }
    lod_close_scene(&scene);
    free(merged_bones);
}

size_t lod_make_levels(const lod_model *model, lod_level levels[LOD_MOST_LEVELS]) {
    float size = measure_size(model);
    if (!(size > 1e-9F))
        return 0;
    part_search *searches = lod_allocate(model->part_count, sizeof *searches);
    for (size_t i = 0; i < model->part_count; i++) {
        const lod_part *part = &model->parts[i];
        searches[i] = (part_search){part, lod_weld(model, part), lod_find_swatches(part),
                                    .best = lod_copy_mesh(&part->mesh), .is_full = true};
    }
    size_t count = 0;
    float kept_cost = total_cost(model, searches);
    for (int step = 0; step < STEP_COUNT; step++) {
        float error = ldexpf(size * FINEST_ERROR, step);
        if ((float)count_triangles(model, searches) * ROOMY_TRIANGLE < glm_pow2(size / error))
            continue;
        take_step(model, searches, size, error, step_influences[step]);
        float cost = total_cost(model, searches);
        if (cost > 0 && cost <= WORTHWHILE * kept_cost) {
            levels[count++] = keep_level(model, searches, error);
            kept_cost = cost;
        }
    }
    for (size_t i = 0; i < model->part_count; i++) {
        lod_free_welds(&searches[i].welds);
        lod_free_mesh(&searches[i].best);
    }
    free(searches);
    return count;
}

static bool level_matches(const lod_model *model, const lod_level *level, float size, float error) {
    lod_scene scene;
    lod_open_scene(&scene, model, size, error);
    bool matches = true;
    for (size_t i = 0; matches && i < model->part_count; i++) {
        const lod_mesh *mesh = &level->meshes[i];
        if (mesh->index_count == 0)
            continue;
        lod_pictures pictures;
        lod_take_pictures(&pictures, &scene, &model->parts[i]);
        lod_draw(&pictures, mesh);
        matches = lod_outline_matches(&pictures) && lod_looks_match(&pictures, mesh);
        lod_free_pictures(&pictures);
    }
    lod_close_scene(&scene);
    return matches;
}

float lod_measure_level(const lod_model *model, const lod_level *level) {
    float size = fmaxf(measure_size(model), 1e-9F), error = size * FINEST_ERROR;
    while (error < size / 5 && !level_matches(model, level, size, error))
        error *= GLM_SQRT2f;
    return error;
}
