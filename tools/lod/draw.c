// A small rasteriser, with parallel rays.
#include "pictures.h"

#include <stdlib.h>
#include <string.h>

// The weights of a triangle's second and third corners, as they change with x and with y.
typedef struct slopes {
    float by_x[2], by_y[2];
} slopes;

typedef struct drawing {
    const lod_part *part;
    const lod_mesh *mesh;
    const lod_frame *frame;
    float *depths;
    uint32_t *triangles;
    vec3 *points;
    slopes *slopes; // of the triangles that have been drawn
    bool has_holes;
} drawing;

vec3 *lod_project(const lod_pictures *pictures, const lod_frame *frame, const lod_mesh *mesh) {
    const lod_part *part = pictures->part;
    vec3 *points = lod_allocate(mesh->vertex_count, sizeof *points);
    for (size_t v = 0; v < mesh->vertex_count; v++) {
        if (mesh == &part->mesh)
            glm_vec3_copy(part->poses[frame->pose * mesh->vertex_count + v], points[v]);
        else
            lod_pose_vertex(pictures->scene->model, part, frame->pose, &mesh->vertices[v],
                            points[v]);
        glm_mat4_mulv3((vec4 *)frame->view, points[v], 1, points[v]);
        points[v][0] -= (float)frame->left;
        points[v][1] -= (float)frame->bottom;
    }
    return points;
}

// Narrows a span of samples, whose centres are whole numbers, to those from `least` to `most`.
static void narrow(int span[2], float least, float most) {
    float low = glm_clamp(least, (float)span[0], (float)span[1] + 1);
    float high = glm_clamp(most, (float)span[0] - 1, (float)span[1]);
    span[0] = (int)low + ((float)(int)low < low);
    span[1] = (int)(high + 1) - 1;
}

static lod_hit make_hit(const drawing *d, uint32_t triangle, int x, int y, float depth) {
    const float *first = d->points[d->mesh->indices[3 * (size_t)triangle]];
    const slopes *s = &d->slopes[triangle];
    float dx = (float)x - first[0], dy = (float)y - first[1];
    return (lod_hit){.triangle = triangle,
                     .depth = depth,
                     .weights = {glm_clamp_zo(dx * s->by_x[0] + dy * s->by_y[0]),
                                 glm_clamp_zo(dx * s->by_x[1] + dy * s->by_y[1])},
                     .is_back = s->by_x[0] * s->by_y[1] < s->by_x[1] * s->by_y[0]};
}

// Copies the 32-bit values whose masks are set.
static void blend_lanes(void *to, const void *from, const uint32_t masks[LOD_LANES]) {
    uint32_t kept[LOD_LANES], given[LOD_LANES];
    memcpy(kept, to, sizeof kept);
    memcpy(given, from, sizeof given);
    for (int i = 0; i < LOD_LANES; i++)
        kept[i] = (kept[i] & ~masks[i]) | (given[i] & masks[i]);
    memcpy(to, kept, sizeof kept);
}

// Most triangles are a few samples wide, so branches would cost more than the samples do. Lanes
// that run into the next row lie outside the picture, and so are left as they are.
static void draw_row(const drawing *d, uint32_t triangle, const int columns[2], int y) {
    const uint32_t *corners = d->mesh->indices + 3 * (size_t)triangle;
    const float *a = d->points[corners[0]];
    const slopes slope = d->slopes[triangle];
    float left = a[0], dy = (float)y - a[1], base = a[2];
    float rises[] = {d->points[corners[1]][2] - base, d->points[corners[2]][2] - base};
    for (int x = columns[0], last = columns[1]; x <= last; x += LOD_LANES) {
        float *depths = d->depths + (ptrdiff_t)y * d->frame->width + x, nearest[LOD_LANES];
        uint32_t *triangles = d->triangles + (depths - d->depths), wins[LOD_LANES];
#pragma GCC unroll 1 // so that it is vectorised instead
        for (int i = 0; i < LOD_LANES; i++) {
            float s = ((float)(x + i) - left) * slope.by_x[0] + dy * slope.by_y[0];
            float t = ((float)(x + i) - left) * slope.by_x[1] + dy * slope.by_y[1];
            nearest[i] = base + s * rises[0] + t * rises[1];
            wins[i] = -(uint32_t)((s >= 0) & (t >= 0) & (s + t <= 1) & (nearest[i] > depths[i]) &
                                  (x + i <= last));
        }
        for (int i = 0; d->has_holes && i < LOD_LANES; i++) {
            lod_hit hit = make_hit(d, triangle, x + i, y, 0);
            wins[i] = wins[i] && lod_alpha_at(d->part, d->mesh, &hit) > 0 ? UINT32_MAX : 0;
        }
        blend_lanes(depths, nearest, wins);
        blend_lanes(triangles, (uint32_t[]){triangle, triangle, triangle, triangle}, wins);
    }
}

static void draw_triangle(const drawing *d, uint32_t triangle) {
    const uint32_t *corners = d->mesh->indices + 3 * (size_t)triangle;
    const float *a = d->points[corners[0]], *b = d->points[corners[1]], *c = d->points[corners[2]];
    float area = (b[0] - a[0]) * (c[1] - a[1]) - (c[0] - a[0]) * (b[1] - a[1]);
    if (!((d->part->double_sided ? fabsf(area) : area) > 1e-12F))
        return;
    int columns[] = {0, d->frame->width - 1}, rows[] = {0, d->frame->height - 1};
    narrow(columns, glm_min(a[0], glm_min(b[0], c[0])), glm_max(a[0], glm_max(b[0], c[0])));
    narrow(rows, glm_min(a[1], glm_min(b[1], c[1])), glm_max(a[1], glm_max(b[1], c[1])));
    d->slopes[triangle] = (slopes){{(c[1] - a[1]) / area, (a[1] - b[1]) / area},
                                   {(a[0] - c[0]) / area, (b[0] - a[0]) / area}};
    for (int y = rows[0]; y <= rows[1]; y++)
        draw_row(d, triangle, columns, y);
}

// The outermost samples are left out, so that every hit has neighbours.
static lod_hit *list_hits(const drawing *d, uint32_t first_sample, lod_hit *end) {
    int width = d->frame->width;
    for (int y = 1; y < d->frame->height - 1; y++)
        for (int x = 1; x < width - 1; x++) {
            int sample = y * width + x;
            const float *at = d->depths + sample;
            if (*at == LOD_FAR)
                continue;
            *end = make_hit(d, d->triangles[sample], x, y, *at);
            end->sample = first_sample + (uint32_t)sample;
            end++->open_sides =
                (uint8_t)((at[-1] == LOD_FAR) | (at[1] == LOD_FAR) << 1 |
                          (at[-width] == LOD_FAR) << 2 | (at[width] == LOD_FAR) << 3);
        }
    return end;
}

static float measure_overhang(const drawing *d) {
    float most = 0;
    for (vec3 *point = d->points; point < d->points + d->mesh->vertex_count; point++) {
        most = glm_max(most, glm_max(-(*point)[0], (*point)[0] - (float)d->frame->width));
        most = glm_max(most, glm_max(-(*point)[1], (*point)[1] - (float)d->frame->height));
    }
    return most;
}

void lod_draw(lod_pictures *pictures, const lod_mesh *mesh, bool is_painted) {
    pictures->end = pictures->hits;
    pictures->overhang = 0;
    slopes *all_slopes = lod_allocate(mesh->index_count / 3, sizeof *all_slopes);
    for (size_t i = 0; i < pictures->scene->count; i++) {
        lod_picture *picture = &pictures->items[i];
        const lod_frame *frame = &picture->frame;
        drawing d = {pictures->part,
                     mesh,
                     frame,
                     pictures->depths,
                     pictures->triangles,
                     lod_project(pictures, frame, mesh),
                     all_slopes,
                     is_painted && pictures->part->cutoff > 0};
        for (size_t at = 0; at < (size_t)frame->width * (size_t)frame->height; at++)
            d.depths[at] = LOD_FAR;
        for (uint32_t triangle = 0; triangle < mesh->index_count / 3; triangle++)
            draw_triangle(&d, triangle);
        picture->hits = pictures->end;
        picture->end = pictures->end = list_hits(&d, picture->first_sample, pictures->end);
        pictures->overhang += measure_overhang(&d) / pictures->scene->pixel;
        free(d.points);
    }
    free(all_slopes);
}
