#include "paint.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

#define UNSEEN_WEIGHT \
    0.02F // in pixels: that of a corner's own vertex, among what the pictures show
#define HIDDEN_WEIGHT 0.03F // of a pixel in which another part hides the triangle
#define CREASE_COSINE 0.7F
#define COLOR_EDGE 0.15F

enum {
    MOST_CORNERS = 8, // of one point that are tried
};

// What the pictures show of a triangle's surroundings in the full mesh.
typedef struct triangle_target {
    float looks[3][LOD_CHANNELS]; // by corner
    vec2 uv;
    float pixels;
} triangle_target;

// The vertex of a point whose normal is the nearest.
static uint32_t find_facing(const lod_painter *painter, uint32_t point, vec3 normal) {
    lod_vertex *vertices = painter->pictures->part->mesh.vertices;
    uint32_t best = point;
    for (uint32_t v = point; v != LOD_NONE; v = painter->welds->next[v])
        if (glm_vec3_dot(vertices[v].normal, normal) > glm_vec3_dot(vertices[best].normal, normal))
            best = v;
    return best;
}

// ---- Targets ------------------------------------------------------------------------------------

static void add_look(float *sum, const lod_look *look, bool is_back, float weight) {
    for (int i = 0; i < LOD_CHANNELS; i++) {
        float value = look->channels[i];
        if (lod_is_normal_channel(i))
            value = is_back ? 128 - value : value - 128;
        sum[i] += value * weight * (1.0F / 255);
    }
}

static void add_own_vertices(const lod_painter *painter, size_t triangle, triangle_target *target) {
    const lod_part *part = painter->pictures->part;
    vec3 normal;
    lod_face_normal(painter->shape, triangle, normal);
    for (size_t c = 0; c < 3; c++) {
        uint32_t point = painter->shape->vertices[painter->shape->indices[3 * triangle + c]].source;
        uint32_t vertex = find_facing(painter, point, normal), corners[] = {vertex, vertex, vertex};
        lod_look look = lod_look_at(part, &(lod_mesh){part->mesh.vertices, corners}, &(lod_hit){0});
        add_look(target->looks[c], &look, false, UNSEEN_WEIGHT);
        painter->weights[3 * triangle + c] += UNSEEN_WEIGHT;
        glm_vec2_muladds(part->mesh.vertices[vertex].uv, UNSEEN_WEIGHT, target->uv);
        target->pixels += UNSEEN_WEIGHT;
    }
}

// Where the triangle shows or nearly does, it takes the colour that the whole model has there, even
// if that is another part's. Then it does no harm by coming through.
static void add_pixel(const lod_painter *painter, const lod_pixel *pixel, triangle_target *target) {
    const lod_hit *hit = &pixel->simple;
    float under = (pixel->others.depth - hit->depth) / (float)painter->pictures->scene->radius;
    float share = glm_clamp(1 - under, HIDDEN_WEIGHT, 1);
    lod_look look = pixel->look;
    for (int i = 0; i < LOD_ALPHA && under < 1 && !lod_shows(pixel, &pixel->full); i++)
        look.channels[i] =
            (uint8_t)(pixel->others.look.channels[i] * look.channels[LOD_ALPHA] / 255);
    const float weights[] = {1 - hit->weights[0] - hit->weights[1], hit->weights[0],
                             hit->weights[1]};
    for (size_t c = 0; c < 3; c++) {
        float weight = share * weights[c] * weights[c];
        add_look(target->looks[c], &look, hit->is_back, weight);
        painter->weights[3 * (size_t)hit->triangle + c] += weight;
    }
    lod_vertex point;
    lod_interpolate(&painter->pictures->part->mesh, &pixel->full, &point);
    glm_vec2_add(target->uv, point.uv, target->uv);
    target->pixels++;
}

static triangle_target *find_targets(const lod_painter *painter) {
    const lod_pictures *pictures = painter->pictures;
    size_t count = painter->shape->index_count / 3;
    triangle_target *targets = lod_allocate(count, sizeof *targets);
    for (const lod_pixel *pixel = pictures->pixels; pixel < pictures->end; pixel++)
        if (pixel->simple.triangle != LOD_NONE && pixel->full.triangle != LOD_NONE)
            add_pixel(painter, pixel, &targets[pixel->simple.triangle]);
    for (size_t t = 0; t < count; t++) {
        add_own_vertices(painter, t, &targets[t]);
        glm_vec2_scale(targets[t].uv, 1 / targets[t].pixels, targets[t].uv);
        for (size_t c = 0; c < 3; c++) {
            float *look = targets[t].looks[c], covered = look[LOD_ALPHA] + 1e-9F;
            for (int i = 0; i < LOD_CHANNELS; i++)
                look[i] /= i == LOD_ALPHA ? painter->weights[3 * t + c] : covered;
        }
    }
    return targets;
}

// ---- Corners ------------------------------------------------------------------------------------

static void paint_plain(const lod_painter *painter, const lod_swatches *swatches, size_t triangle,
                        triangle_target *target) {
    const lod_swatch *swatch = lod_choose_swatch(swatches, target->looks);
    for (size_t c = 0; c < 3; c++) {
        lod_vertex *vertex = &painter->plain.vertices[3 * triangle + c];
        *vertex = painter->shape->vertices[painter->shape->indices[3 * triangle + c]];
        memcpy(vertex->uv, swatch->uv, sizeof vertex->uv);
        for (int i = 0; i < 4; i++)
            vertex->color[i] = glm_min(target->looks[c][i] / (swatch->texel[i] + 1e-6F), 1);
        glm_vec3_normalize_to(target->looks[c] + LOD_NORMAL, vertex->normal);
    }
}

static size_t list_corners(const lod_welds *welds, uint32_t point, uint32_t corners[MOST_CORNERS]) {
    size_t count = 0;
    for (uint32_t v = point; v != LOD_NONE && count < MOST_CORNERS; v = welds->next[v])
        if (welds->corner[v] == v)
            corners[count++] = v;
    return count;
}

// Changes a triangle's vertices to three of one chart, if there are such. Of several, it takes
// those that lie nearest to what the pictures show there.
static void paint_textured(const lod_painter *painter, vec2 seen, lod_vertex vertices[3]) {
    lod_vertex *full = painter->pictures->part->mesh.vertices;
    const uint32_t *chart = painter->welds->chart;
    uint32_t corners[3][MOST_CORNERS];
    size_t counts[3];
    for (int c = 0; c < 3; c++)
        counts[c] = list_corners(painter->welds, vertices[c].source, corners[c]);
    float least = FLT_MAX;
    for (size_t i = 0; i < counts[0] * counts[1] * counts[2]; i++) {
        const uint32_t three[] = {corners[0][i % counts[0]], corners[1][i / counts[0] % counts[1]],
                                  corners[2][i / counts[0] / counts[1]]};
        if (chart[three[0]] != chart[three[1]] || chart[three[0]] != chart[three[2]])
            continue;
        float cost = 0;
        for (int c = 0; c < 3; c++)
            cost += glm_vec2_distance(full[three[c]].uv, seen);
        for (int c = 0; c < 3 && cost < least; c++) {
            glm_vec2_copy(full[three[c]].uv, vertices[c].uv);
            glm_vec4_copy(full[three[c]].color, vertices[c].color);
        }
        least = glm_min(cost, least);
    }
}

static lod_mesh make_corners(size_t count) {
    lod_mesh mesh = {lod_allocate(count, sizeof *mesh.vertices),
                     lod_allocate(count, sizeof *mesh.indices), count, count};
    for (size_t i = 0; i < count; i++)
        mesh.indices[i] = (uint32_t)i;
    return mesh;
}

lod_painter lod_start_painting(const lod_pictures *pictures, const lod_welds *welds,
                               const lod_swatches *swatches, const lod_mesh *shape) {
    size_t count = shape->index_count;
    lod_painter painter = {pictures,
                           welds,
                           shape,
                           make_corners(count),
                           make_corners(count),
                           lod_allocate(count, sizeof(float))};
    triangle_target *targets = find_targets(&painter);
    for (size_t t = 0; t < count / 3; t++) {
        paint_plain(&painter, swatches, t, &targets[t]);
        memcpy(painter.textured.vertices + 3 * t, painter.plain.vertices + 3 * t,
               3 * sizeof(lod_vertex));
        paint_textured(&painter, targets[t].uv, painter.textured.vertices + 3 * t);
    }
    free(targets);
    return painter;
}

void lod_end_painting(lod_painter *painter) {
    lod_free_mesh(&painter->plain);
    lod_free_mesh(&painter->textured);
    free(painter->weights);
}

// Gives a swatch back to each triangle that the texture makes clearly worse.
static void drop_wrong_textures(lod_painter *painter) {
    const lod_pictures *pictures = painter->pictures;
    size_t count = painter->shape->index_count / 3;
    int *gains = lod_allocate(count, sizeof *gains);
    for (const lod_pixel *pixel = pictures->pixels; pixel < pictures->end; pixel++) {
        if (!lod_shows(pixel, &pixel->simple))
            continue;
        lod_look plain = lod_look_at(pictures->part, &painter->plain, &pixel->simple);
        lod_look textured = lod_look_at(pictures->part, &painter->textured, &pixel->simple);
        gains[pixel->simple.triangle] +=
            lod_look_excess(pixel, &plain, false) + 3 - lod_look_excess(pixel, &textured, false);
    }
    for (size_t t = 0; t < count; t++)
        if (gains[t] < 0)
            memcpy(painter->textured.vertices + 3 * t, painter->plain.vertices + 3 * t,
                   3 * sizeof(lod_vertex));
    free(gains);
}

// ---- Vertices -----------------------------------------------------------------------------------

static bool can_share(lod_vertex *vertex, lod_vertex *corner, lod_style style) {
    if (!glm_vec2_eqv(vertex->uv, corner->uv))
        return false;
    return style == LOD_SMOOTH || (glm_vec4_distance(vertex->color, corner->color) < COLOR_EDGE &&
                                   glm_vec3_dot(vertex->normal, corner->normal) >=
                                       CREASE_COSINE * glm_vec3_norm(vertex->normal));
}

static void finish_vertex(const lod_painter *painter, lod_vertex *vertex) {
    vertex->source = find_facing(painter, vertex->source, vertex->normal);
    if (!painter->pictures->scene->model->bones || glm_vec3_norm(vertex->normal) < 1e-3F)
        glm_vec3_copy(painter->pictures->part->mesh.vertices[vertex->source].normal,
                      vertex->normal);
    glm_vec3_normalize(vertex->normal);
}

lod_mesh lod_paint(lod_painter *painter, lod_style style) {
    if (style == LOD_TEXTURED)
        drop_wrong_textures(painter);
    const lod_mesh *shape = painter->shape;
    lod_vertex *corners =
        style == LOD_TEXTURED ? painter->textured.vertices : painter->plain.vertices;
    lod_mesh mesh = make_corners(shape->index_count);
    mesh.vertex_count = 0;
    // Each of the shape's vertices has a list of those made from it, by their index + 1.
    uint32_t *latest = lod_allocate(shape->vertex_count, sizeof *latest);
    uint32_t *earlier = lod_allocate(shape->index_count, sizeof *earlier);
    float *totals = lod_allocate(shape->index_count, sizeof *totals);
    for (size_t i = 0; i < shape->index_count; i++) {
        uint32_t found = latest[shape->indices[i]];
        while (found && !can_share(&mesh.vertices[found - 1], &corners[i], style))
            found = earlier[found - 1];
        if (!found) {
            mesh.vertices[mesh.vertex_count] = corners[i];
            earlier[mesh.vertex_count++] = latest[shape->indices[i]];
            found = latest[shape->indices[i]] = (uint32_t)mesh.vertex_count;
        }
        lod_vertex *vertex = &mesh.vertices[mesh.indices[i] = found - 1];
        float share = painter->weights[i] / (totals[found - 1] += painter->weights[i]);
        glm_vec4_lerp(vertex->color, corners[i].color, share, vertex->color);
        glm_vec3_lerp(vertex->normal, corners[i].normal, share, vertex->normal);
    }
    for (size_t v = 0; v < mesh.vertex_count; v++)
        finish_vertex(painter, &mesh.vertices[v]);
    free(totals);
    free(earlier);
    free(latest);
    return mesh;
}
