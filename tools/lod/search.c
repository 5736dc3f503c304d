// Each proposal for a part gets a score, which is the harm that it does to the pictures plus the
// price of its cost. The lowest wins.
#include "search.h"

#include <float.h>
#include <stdlib.h>

#define FEW_PIXELS 12.0F
// Across an army, a difference that all cells share shows so much more than one that averages out.
// In bone mode proposals are not held to it, since polishing mends it.
#define BIAS_WEIGHT 4.0F

enum {
    FEW_TRIANGLES = 60, // among these luck counts for much, so the search is wider
    OCTAHEDRON_TRIANGLES = 8,
    ROOMY_START = 2000, // triangles, from which simplifying takes no time
    ROUGH_ROUNDS = 3,
    SHARPENING_ROUNDS = 2,
};

typedef struct search {
    lod_pictures pictures;
    lod_source *source;
    const lod_terms *terms;
    float *salience;
    float price;
    size_t most_triangles;
    // The best proposal so far, before and after it was painted.
    lod_mesh shape, mesh;
    lod_style style;
    lod_method method;
    size_t triangles; // that it was asked to have
    float score;
} search;

float lod_cost(const lod_mesh *mesh) {
    return (float)mesh->index_count / 3 +
           (float)mesh->vertex_count * (0.7F + 0.15F * (float)lod_count_influences(mesh));
}

// The mesh has the triangles that were drawn last.
static float score_of(search *s, const lod_mesh *mesh) {
    return lod_measure(&s->pictures, mesh) + s->price * lod_cost(mesh);
}

static bool keep_if_better(search *s, const lod_mesh *mesh, lod_style style) {
    float score = score_of(s, mesh);
    if (!(score < s->score) && s->score != FLT_MAX)
        return false;
    lod_free_mesh(&s->mesh);
    s->mesh = lod_copy_mesh(mesh);
    s->score = score;
    s->style = style;
    return true;
}

// Paints the shape that was drawn last, in the best style so far or in all. True if it is the best.
static bool try_shape(search *s, const lod_mesh *shape, bool in_all_styles) {
    lod_painter painter =
        lod_start_painting(&s->pictures, &s->source->welds, &s->source->swatches, shape);
    bool is_best = false;
    for (lod_style style = 0, usual = s->style; style < LOD_STYLE_COUNT; style++) {
        if (in_all_styles ? style & LOD_TEXTURED && !lod_has_image(s->source->part)
                          : style != usual)
            continue;
        lod_mesh mesh = lod_paint(&painter, style);
        is_best |= keep_if_better(s, &mesh, style);
        lod_free_mesh(&mesh);
    }
    lod_end_painting(&painter);
    if (is_best && shape != &s->shape) {
        lod_free_mesh(&s->shape);
        s->shape = lod_copy_mesh(shape);
    }
    return is_best;
}

// A proposal for most of a tiny figure is so far off that it cannot be judged as it comes.
static void rough_out(search *s, lod_mesh *shape) {
    const lod_scene *scene = s->pictures.scene;
    if (!scene->model->bones || scene->side > FEW_PIXELS || s->pictures.side < 0.7F * scene->side)
        return;
    for (int round = 0; round < ROUGH_ROUNDS; round++) {
        lod_painter painter =
            lod_start_painting(&s->pictures, &s->source->welds, &s->source->swatches, shape);
        lod_measure(&s->pictures, &painter.plain);
        lod_end_painting(&painter);
        lod_fit_outline(&s->pictures, shape);
        lod_draw(&s->pictures, shape, false);
    }
}

static bool try_proposal(search *s, lod_method method, size_t triangles) {
    const lod_source *source = s->source;
    lod_mesh shape = lod_simplify(source->part, &source->welds, s->salience, method, triangles);
    size_t reached = shape.index_count / 3;
    bool is_best =
        reached > 0 && reached <= s->most_triangles && s->price * (float)reached < s->score;
    if (is_best) {
        if (s->terms->merged_bones)
            lod_reduce_influences(&shape, s->terms->merged_bones, s->terms->influences);
        lod_fit(&s->pictures, &shape);
        rough_out(s, &shape);
        is_best = try_shape(s, &shape, s->score == FLT_MAX);
    }
    if (is_best) {
        s->method = method;
        s->triangles = triangles;
    }
    lod_free_mesh(&shape);
    return is_best;
}

static bool is_wide(const search *s) {
    return (s->triangles < FEW_TRIANGLES || s->pictures.side < FEW_PIXELS) &&
           s->pictures.scene->model->part_count <= LOD_MANY_PARTS;
}

// Steps from the best count by a factor, for as long as that helps. True if it did.
static bool walk(search *s, float factor) {
    size_t start = s->triangles, count = start;
    for (int chances = is_wide(s) ? 2 : 1; chances > 0;) {
        count = (size_t)(factor < 1 ? floorf((float)count * factor) : ceilf((float)count * factor));
        if (count == 0 || count > s->most_triangles)
            break;
        chances -= !try_proposal(s, s->method, count);
    }
    return s->triangles != start;
}

// A level has about two fifths of the triangles of the one before, and seldom more than one for
// each few pixels that the part covers.
static size_t guess_triangles(const search *s) {
    const lod_scene *scene = s->pictures.scene;
    size_t pixels = (size_t)(s->pictures.end - s->pictures.hits) / scene->count;
    pixels = (size_t)((float)pixels / glm_pow2(scene->pixel));
    size_t guess = s->most_triangles * 2 / 5, most = pixels / 4 + FEW_TRIANGLES;
    guess = guess < most ? guess : most;
    return guess > OCTAHEDRON_TRIANGLES ? guess : s->most_triangles;
}

static void try_proposals(search *s) {
    s->triangles = guess_triangles(s);
    lod_thin_out(s->source->part, &s->source->welds, 5 * s->triangles + ROOMY_START);
    try_proposal(s, LOD_COLLAPSE_BENT, s->triangles);
    if (!walk(s, 0.7F))
        walk(s, 1.4F);
    size_t count = s->triangles;
    bool are_few = is_wide(s), has_changed = false;
    for (lod_method method = LOD_COLLAPSE_SEAMS; method < LOD_OUTERMOST; method++)
        if (method != LOD_CLUSTER || s->pictures.side < LOD_DETAILED_SIDE)
            has_changed |= try_proposal(s, method, count);
    if (has_changed)
        walk(s, 0.7F);
    for (size_t triangles = OCTAHEDRON_TRIANGLES; are_few && triangles >= 2; triangles /= 2)
        if (triangles <= s->most_triangles)
            try_proposal(s, LOD_OUTERMOST, triangles);
}

// The outline moves for as long as that helps, and then the best style is chosen anew.
static void polish(search *s) {
    int rounds = !s->pictures.scene->model->bones ? 0 : (int)(2 * s->pictures.scene->pixel);
    lod_draw(&s->pictures, &s->shape, false);
    s->score = score_of(s, &s->mesh);
    lod_mesh shape = lod_copy_mesh(&s->shape);
    for (int round = 0; round < rounds; round++) {
        lod_fit_outline(&s->pictures, &shape);
        lod_draw(&s->pictures, &shape, false);
        if (!try_shape(s, &shape, false))
            break;
    }
    lod_free_mesh(&shape);
    lod_draw(&s->pictures, &s->shape, false);
    try_shape(s, &s->shape, true);
}

static void sharpen(search *s) {
    lod_mesh mesh = lod_copy_mesh(&s->mesh);
    for (int round = 0; round < SHARPENING_ROUNDS; round++)
        lod_sharpen(&s->pictures, &mesh);
    keep_if_better(s, &mesh, s->style);
    lod_free_mesh(&mesh);
}

// Replaces the best with a mesh that needs no painting, if that is better.
static bool try_finished(search *s, const lod_mesh *mesh) {
    if (s->price * lod_cost(mesh) > s->score)
        return false;
    lod_draw(&s->pictures, mesh, false);
    return keep_if_better(s, mesh, s->style);
}

// Where a figure is large enough to have a face, its small parts are looked at more than their area
// says, and they cost little unless they are many.
static float discount(const lod_pictures *pictures) {
    float side = pictures->scene->side, least = (float)pictures->scene->model->part_count / 100;
    return side > LOD_DETAILED_SIDE
               ? glm_min(glm_max(glm_pow2(3 * pictures->side / side), least), 1)
               : 1;
}

// A clip can show a part that is scaled to nothing in all the pictures, which then cannot judge it.
static bool is_pictured(const lod_pictures *pictures) {
    const lod_part *part = pictures->part;
    float largest = lod_longest_side(part->bent, part->mesh.vertex_count) / pictures->scene->error;
    return largest < 1 || pictures->side > largest / 8;
}

bool lod_search(lod_scene *scene, lod_source *source, const lod_terms *terms, lod_mesh *mesh) {
    search s = {.source = source,
                .terms = terms,
                .most_triangles = mesh->index_count / 3,
                .score = FLT_MAX};
    bool must_shrink = terms->must_shrink && s.most_triangles > FEW_TRIANGLES;
    s.most_triangles = must_shrink ? s.most_triangles * 3 / 5 : s.most_triangles;
    lod_start_turn(&s.pictures, scene, source->part);
    if (!is_pictured(&s.pictures)) {
        lod_end_turn(&s.pictures, mesh);
        return false;
    }
    s.price = terms->price * discount(&s.pictures);
    s.pictures.bias_weight = scene->model->bones ? 0 : BIAS_WEIGHT;
    s.salience = lod_find_salience(&s.pictures, &source->welds);
    if (mesh->index_count > 0)
        try_proposals(&s);
    s.pictures.bias_weight = BIAS_WEIGHT;
    if (s.shape.index_count > 0) {
        polish(&s);
        sharpen(&s);
    }
    bool is_kept = !(must_shrink && s.mesh.index_count > 0) && try_finished(&s, mesh);
    if (!source->part->is_optional && try_finished(&s, &(lod_mesh){0}))
        is_kept = mesh->index_count == 0;
    lod_end_turn(&s.pictures, &s.mesh);
    lod_free_mesh(mesh);
    *mesh = s.mesh;
    lod_free_mesh(&s.shape);
    free(s.salience);
    return !is_kept;
}
