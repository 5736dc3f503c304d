// The steps from the full mesh to the coarsest level.
#include "search.h"

#include <float.h>
#include <stdlib.h>

#define WORTHWHILE 0.75F // a level is kept if it costs at most this share of the one before

enum {
    ATTEMPTS = 3, // at each step; each has a third of the price of the one before
};

// Each step halves the size at which its level takes over.
static const struct step {
    float side;             // that size, in pixels
    size_t least_triangles; // with fewer, the step is not worth its time
    float price;
    int influences;
} steps[] = {
    {512, 24000, 0.0007F, 4}, {256, 1400, 0.0007F, 4}, {128, 340, 0.0014F, 4}, {64, 85, 0.0025F, 2},
    {32, 20, 0.003F, 2},      {16, 8, 0.0024F, 1},     {8, 8, 0.0025F, 1},     {4, 8, 0.0015F, 1},
};

// The meshes of all parts, as far as the steps have come.
typedef struct draft {
    lod_mesh *meshes;
    bool *is_simple; // and not the full part
} draft;

typedef struct maker {
    const lod_model *model;
    float size;
    uint32_t *turns;
    lod_source *sources;
    draft draft;
} maker;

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
        size = fmaxf(size, lod_part_size(&model->parts[i], model->pose_count));
    free(sizes);
    return size;
}

typedef struct sized_part {
    float size;
    uint32_t part;
} sized_part;

static int smallest_first(const void *a, const void *b) {
    const sized_part *first = a, *second = b;
    int order = compare_floats(&first->size, &second->size);
    return order ? order : (first->part > second->part) - (first->part < second->part);
}

// Small parts go first, so that large ones can make up for those that vanish.
static uint32_t *order_turns(const lod_model *model) {
    sized_part *parts = lod_allocate(model->part_count, sizeof *parts);
    for (uint32_t i = 0; i < model->part_count; i++)
        parts[i] = (sized_part){lod_part_size(&model->parts[i], model->pose_count), i};
    qsort(parts, model->part_count, sizeof *parts, smallest_first);
    uint32_t *turns = lod_allocate(model->part_count, sizeof *turns);
    for (size_t i = 0; i < model->part_count; i++)
        turns[i] = parts[i].part;
    free(parts);
    return turns;
}

// Of the full model, if `from` is NULL.
static draft copy_draft(const lod_model *model, const draft *from) {
    draft copy = {lod_allocate(model->part_count, sizeof *copy.meshes),
                  lod_allocate(model->part_count, sizeof *copy.is_simple)};
    for (size_t i = 0; i < model->part_count; i++) {
        copy.meshes[i] = lod_copy_mesh(from ? &from->meshes[i] : &model->parts[i].mesh);
        copy.is_simple[i] = from && from->is_simple[i];
    }
    return copy;
}

static void free_draft(const lod_model *model, draft *d) {
    lod_free_level(model, &(lod_level){.meshes = d->meshes});
    free(d->is_simple);
}

static lod_level keep_level(const maker *m, float error) {
    lod_level level = {error, lod_allocate(m->model->part_count, sizeof *level.meshes)};
    for (size_t i = 0; i < m->model->part_count; i++) {
        lod_mesh mesh = m->draft.meshes[i];
        mesh.vertex_count = m->draft.is_simple[i] ? mesh.vertex_count : 0;
        level.meshes[i] = lod_copy_mesh(&mesh);
        lod_order_mesh(&level.meshes[i], m->model->parts[i].translucent);
    }
    return level;
}

static float total_cost(const lod_model *model, const draft *d) {
    float cost = 0;
    for (size_t i = 0; i < model->part_count; i++)
        cost += lod_cost(&d->meshes[i]);
    return cost;
}

static size_t count_triangles(const lod_model *model, const draft *d) {
    size_t count = 0;
    for (size_t i = 0; i < model->part_count; i++)
        count += d->meshes[i].index_count / 3;
    return count;
}

// Whether the step has made a level that matches and is worthwhile. If not, nothing has changed.
static bool take_step(maker *m, const struct step *step) {
    const lod_model *model = m->model;
    float error = m->size / step->side, most_cost = WORTHWHILE * total_cost(model, &m->draft);
    uint16_t *merged_bones = lod_merge_bones(model, error / 3);
    lod_terms terms = {step->price, step->influences, merged_bones};
    lod_scene scene;
    lod_open_scene(&scene, model, m->turns, m->size, error);
    bool is_made = false, is_cheap = true;
    for (int attempt = 0; attempt < ATTEMPTS && is_cheap && !is_made; attempt++) {
        draft next = copy_draft(model, &m->draft);
        lod_rewind_scene(&scene);
        for (const uint32_t *i = m->turns; i < m->turns + model->part_count; i++)
            next.is_simple[*i] |= lod_search(&scene, &m->sources[*i], &terms, &next.meshes[*i]);
        is_cheap = total_cost(model, &next) <= most_cost;
        lod_verdict verdict = is_cheap ? lod_judge(&scene) : (lod_verdict){0};
        is_made = verdict.is_close && verdict.is_unbiased && count_triangles(model, &next) > 0;
        free_draft(model, is_made ? &m->draft : &next);
        m->draft = is_made ? next : m->draft;
        terms.price /= 3;
        terms.must_shrink = true;
        terms.influences =
            terms.influences < LOD_INFLUENCES ? 2 * terms.influences : LOD_INFLUENCES;
    }
    lod_close_scene(&scene);
    free(merged_bones);
    return is_made;
}

size_t lod_make_levels(const lod_model *model, lod_level levels[LOD_MOST_LEVELS]) {
    maker m = {model, measure_size(model)};
    if (!(m.size > 1e-9F))
        return 0;
    m.turns = order_turns(model);
    m.sources = lod_allocate(model->part_count, sizeof *m.sources);
    for (size_t i = 0; i < model->part_count; i++) {
        const lod_part *part = &model->parts[i];
        m.sources[i] = (lod_source){part, lod_weld(model, part), lod_find_swatches(part)};
    }
    m.draft = copy_draft(model, NULL);
    size_t count = 0;
    for (const struct step *step = steps; step < steps + sizeof steps / sizeof *steps; step++)
        if (count_triangles(model, &m.draft) >= step->least_triangles && take_step(&m, step))
            levels[count++] = keep_level(&m, m.size / step->side);
    for (size_t i = 0; i < model->part_count; i++)
        lod_free_welds(&m.sources[i].welds);
    free_draft(model, &m.draft);
    free(m.sources);
    free(m.turns);
    return count;
}

static bool level_matches(const maker *m, const lod_level *level, float side) {
    lod_scene scene;
    lod_open_scene(&scene, m->model, m->turns, m->size, m->size / side);
    for (const uint32_t *i = m->turns; i < m->turns + m->model->part_count; i++) {
        lod_pictures pictures;
        lod_start_turn(&pictures, &scene, &m->model->parts[*i]);
        lod_end_turn(&pictures, &level->meshes[*i]);
    }
    bool matches = lod_judge(&scene).is_close;
    lod_close_scene(&scene);
    return matches;
}

float lod_measure_level(const lod_model *model, const lod_level *level) {
    maker m = {model, fmaxf(measure_size(model), 1e-9F), order_turns(model)};
    float side = 256;
    while (side > 5 && !level_matches(&m, level, side))
        side /= GLM_SQRT2f;
    free(m.turns);
    return m.size / side;
}
