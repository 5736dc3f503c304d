#include "paint.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

#define UNSEEN_WEIGHT 0.02F // in samples: that of a corner's own vertex, among what is seen
#define HIDDEN_WEIGHT 0.03F // of a sample in which another part hides the triangle
#define CREASE_COSINE 0.7F
#define COLOR_EDGE 0.15F
#define BEARABLE_HARM 0.01F // as lod_measure() counts it

enum {
    MOST_CORNERS = 8, // of one point that are tried
};

// What the pictures show of a triangle's surroundings in the full mesh.
typedef struct triangle_target {
    float looks[3][LOD_CHANNELS]; // by corner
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

static void unpack_look(const lod_look *look, vec3 normal, float out[LOD_CHANNELS]) {
    for (int i = 0; i < LOD_CHANNELS; i++)
        out[i] = (float)look->channels[i] * (1.0F / 255);
    glm_vec3_copy(normal, out + LOD_NORMAL);
}

static void add_look(const float *restrict look, float weight, float *restrict sum) {
    for (int i = 0; i < LOD_CHANNELS; i++)
        sum[i] += look[i] * weight;
}

static void add_own_vertices(const lod_painter *painter, size_t triangle, triangle_target *target) {
    const lod_part *part = painter->pictures->part;
    vec3 normal;
    lod_face_normal(painter->shape, triangle, normal);
    for (size_t c = 0; c < 3; c++) {
        uint32_t point = painter->shape->vertices[painter->shape->indices[3 * triangle + c]].source;
        uint32_t vertex = find_facing(painter, point, normal), corners[] = {vertex, vertex, vertex};
        lod_look look =
            lod_look_at(part, &(lod_mesh){part->mesh.vertices, corners}, NULL, &(lod_hit){0});
        float unpacked[LOD_CHANNELS];
        unpack_look(&look, part->mesh.vertices[vertex].normal, unpacked);
        add_look(unpacked, UNSEEN_WEIGHT, target->looks[c]);
        painter->weights[3 * triangle + c] += UNSEEN_WEIGHT;
    }
}

// A triangle that nearly shows is painted as if it did. Then it does no harm by coming through.
static void add_hit(const lod_painter *painter, size_t pose, const lod_hit *hit,
                    triangle_target *target) {
    const lod_pictures *pictures = painter->pictures;
    const lod_look *look = lod_wanted_look(pictures, hit);
    float under =
        (pictures->samples[hit->sample].others.depth - hit->depth) / pictures->scene->pixel;
    if (!look || under > LOD_SAME_SURFACE)
        return;
    float share = glm_clamp(1 - under, HIDDEN_WEIGHT, 1);
    const float weights[] = {1 - hit->weights[0] - hit->weights[1], hit->weights[0],
                             hit->weights[1]};
    vec3 normal;
    lod_unpose_normal(pictures->scene->model, pose, painter->shape, hit, look, normal);
    float unpacked[LOD_CHANNELS];
    unpack_look(look, normal, unpacked);
    for (size_t c = 0; c < 3; c++) {
        float weight = share * weights[c] * weights[c];
        add_look(unpacked, weight, target->looks[c]);
        painter->weights[3 * (size_t)hit->triangle + c] += weight;
    }
}

static triangle_target *find_targets(const lod_painter *painter) {
    const lod_pictures *pictures = painter->pictures;
    size_t count = painter->shape->index_count / 3;
    triangle_target *targets = lod_allocate(count, sizeof *targets);
    for (const lod_picture *picture = pictures->items;
         picture < pictures->items + pictures->scene->count; picture++)
        for (const lod_hit *hit = picture->hits; hit < picture->end; hit++)
            add_hit(painter, picture->frame.pose, hit, &targets[hit->triangle]);
    for (size_t t = 0; t < count; t++) {
        add_own_vertices(painter, t, &targets[t]);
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
// those that lie the closest together, since the others span a seam.
static void paint_textured(const lod_painter *painter, lod_vertex vertices[3]) {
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
            cost += glm_vec2_distance(full[three[c]].uv, full[three[(c + 1) % 3]].uv);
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
    lod_painter painter = {pictures, welds, shape, make_corners(count),
                           .weights = lod_allocate(count, sizeof(float))};
    triangle_target *targets = find_targets(&painter);
    for (size_t t = 0; t < count / 3; t++)
        paint_plain(&painter, swatches, t, &targets[t]);
    free(targets);
    return painter;
}

void lod_end_painting(lod_painter *painter) {
    lod_free_mesh(&painter->plain);
    lod_free_mesh(&painter->textured);
    free(painter->weights);
}

static int squared_gap(const lod_part *part, const lod_mesh *mesh, const lod_hit *hit,
                       const lod_look *wanted) {
    lod_look look = lod_look_at(part, mesh, NULL, hit);
    int sum = 0;
    for (int i = 0; i < LOD_CHANNELS; i++) {
        int gap = lod_is_normal_channel(i) ? 0 : look.channels[i] - wanted->channels[i];
        sum += gap * gap;
    }
    return sum;
}

// Gives the texture to each triangle that it does not make clearly worse. One with a swatch among
// others without costs three vertices.
static void texture_triangles(lod_painter *painter) {
    const lod_pictures *pictures = painter->pictures;
    size_t count = painter->shape->index_count / 3;
    painter->textured = lod_copy_mesh(&painter->plain);
    for (size_t t = 0; t < count; t++)
        paint_textured(painter, painter->textured.vertices + 3 * t);
    // A swatch would fill the holes.
    if (pictures->part->cutoff > 0 || pictures->part->translucent)
        return;
    float *gains = lod_allocate(count, sizeof *gains);
    for (const lod_hit *hit = pictures->hits; hit < pictures->end; hit++) {
        const lod_look *look = lod_wanted_look(pictures, hit);
        if (look && lod_shows(pictures, hit))
            gains[hit->triangle] +=
                (float)(squared_gap(pictures->part, &painter->plain, hit, look) -
                        squared_gap(pictures->part, &painter->textured, hit, look));
    }
    int cell = pictures->scene->cell;
    float bearable =
        BEARABLE_HARM * 3 * 255 * 255 * (float)pictures->scene->count * (float)(cell * cell);
    for (size_t t = 0; t < count; t++)
        if (gains[t] < -bearable)
            memcpy(painter->textured.vertices + 3 * t, painter->plain.vertices + 3 * t,
                   3 * sizeof(lod_vertex));
    free(gains);
}

// ---- Vertices -----------------------------------------------------------------------------------

static bool can_share(lod_vertex *vertex, lod_vertex *corner, lod_style style) {
    if (!glm_vec2_eqv(vertex->uv, corner->uv))
        return false;
    return !(style & LOD_CREASED) ||
           (glm_vec4_distance(vertex->color, corner->color) < COLOR_EDGE &&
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
    if (style & LOD_TEXTURED && !painter->textured.vertices)
        texture_triangles(painter);
    const lod_mesh *shape = painter->shape;
    lod_vertex *corners =
        style & LOD_TEXTURED ? painter->textured.vertices : painter->plain.vertices;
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
