// A small rasteriser, with parallel rays.
#include "pictures.h"

#include <stdlib.h>

// ---- Looks --------------------------------------------------------------------------------------

static int wrap_texel(float coordinate, int size, vat_wrap wrap) {
    int texel = (int)(coordinate * (float)size) - (coordinate < 0);
    if (texel >= 0 && texel < size)
        return texel;
    if (wrap == VAT_WRAP_CLAMP)
        return texel < 0 ? 0 : size - 1;
    int period = wrap == VAT_WRAP_MIRROR ? 2 * size : size;
    texel = (texel % period + period) % period;
    return texel < size ? texel : period - 1 - texel;
}

static inline const uint8_t *find_texel(const lod_image *image, const vec2 uv) {
    static const uint8_t white[] = {255, 255, 255, 255};
    if (!image->pixels)
        return white;
    const float *t = image->transform;
    float u = t ? t[0] * uv[0] + t[2] * uv[1] + t[4] : uv[0];
    float v = t ? t[1] * uv[0] + t[3] * uv[1] + t[5] : uv[1];
    size_t row = (size_t)wrap_texel(v, image->height, image->wrap[1]);
    size_t column = (size_t)wrap_texel(u, image->width, image->wrap[0]);
    return image->pixels + 4 * (row * (size_t)image->width + column);
}

void lod_read_texel(const lod_part *part, const vec2 uv, float texel[LOD_CHANNELS]) {
    const uint8_t *color = find_texel(&part->color, uv), *glow = find_texel(&part->emissive, uv);
    for (int i = 0; i < 4; i++)
        texel[i] = (float)color[i] * (1.0F / 255);
    for (int i = 0; i < 3; i++)
        texel[LOD_EMISSIVE + i] = glm_min((float)glow[i] * part->glow[i] * (1.0F / 255), 1);
    texel[LOD_METALLIC] = (float)find_texel(&part->metallic, uv)[2] * (1.0F / 255);
}

// Of the UV, colour and normal alone.
void lod_interpolate(const lod_mesh *mesh, const lod_hit *hit, lod_vertex *out) {
    const uint32_t *corners = mesh->indices + 3 * (size_t)hit->triangle;
    const lod_vertex *a = &mesh->vertices[corners[0]], *b = &mesh->vertices[corners[1]],
                     *c = &mesh->vertices[corners[2]];
    float s = hit->weights[0], t = hit->weights[1], r = 1 - s - t;
    for (int i = 0; i < 2; i++)
        out->uv[i] = r * a->uv[i] + s * b->uv[i] + t * c->uv[i];
    for (int i = 0; i < 3; i++)
        out->normal[i] = r * a->normal[i] + s * b->normal[i] + t * c->normal[i];
    for (int i = 0; i < 4; i++)
        out->color[i] = r * a->color[i] + s * b->color[i] + t * c->color[i];
}

lod_look lod_look_at(const lod_part *part, const lod_mesh *mesh, const lod_hit *hit) {
    lod_vertex point;
    float texel[LOD_CHANNELS];
    lod_interpolate(mesh, hit, &point);
    lod_read_texel(part, point.uv, texel);
    float alpha = texel[3] * point.color[3];
    alpha = alpha < part->cutoff ? 0 : part->translucent ? alpha : 1;
    float scale = (hit->is_back ? -127.0F : 127.0F) / (glm_vec3_norm(point.normal) + 1e-20F);
    lod_look look;
    for (int i = 0; i < 3; i++) {
        look.channels[i] = (uint8_t)(255 * texel[i] * point.color[i] * alpha + 0.5F);
        look.channels[LOD_NORMAL + i] = (uint8_t)(128 + point.normal[i] * scale * alpha);
    }
    look.channels[LOD_ALPHA] = (uint8_t)(255 * alpha + 0.5F);
    for (int i = LOD_EMISSIVE; i < LOD_CHANNELS; i++)
        look.channels[i] = (uint8_t)(255 * texel[i] * alpha);
    return look;
}

// ---- Drawing ------------------------------------------------------------------------------------

vec3 *lod_project(const lod_pictures *pictures, const lod_frame *frame, const lod_mesh *mesh) {
    vec3 *points = lod_allocate(mesh->vertex_count, sizeof *points);
    for (size_t v = 0; v < mesh->vertex_count; v++) {
        lod_pose_vertex(pictures->scene->model, pictures->part, frame->pose, &mesh->vertices[v],
                        points[v]);
        glm_mat4_mulv3((vec4 *)frame->view, points[v], 1, points[v]);
        points[v][0] -= (float)frame->left;
        points[v][1] -= (float)frame->bottom;
    }
    return points;
}

// The pixels whose centres, which are whole numbers, lie from the least to the most of three
// values.
static void find_span(float a, float b, float c, int size, int span[2]) {
    span[0] = (int)(glm_clamp(glm_min(a, glm_min(b, c)), 0, (float)size) + 0.999F);
    span[1] = (int)glm_clamp(glm_max(a, glm_max(b, c)), 0, (float)size - 1);
}

static void draw_triangle(const lod_picture *picture, const float *a, const float *b,
                          const float *c, uint32_t triangle, bool double_sided) {
    float area = (b[0] - a[0]) * (c[1] - a[1]) - (c[0] - a[0]) * (b[1] - a[1]);
    if (!((double_sided ? fabsf(area) : area) > 1e-12F))
        return;
    int columns[2], rows[2];
    find_span(a[0], b[0], c[0], picture->frame.width, columns);
    find_span(a[1], b[1], c[1], picture->frame.height, rows);
    float s_by_x = (c[1] - a[1]) / area, s_by_y = (a[0] - c[0]) / area;
    float t_by_x = (a[1] - b[1]) / area, t_by_y = (b[0] - a[0]) / area;
    for (int y = rows[0]; y <= rows[1]; y++)
        for (int x = columns[0], entered = 0; x <= columns[1]; x++) {
            float dx = (float)x - a[0], dy = (float)y - a[1];
            float s = dx * s_by_x + dy * s_by_y, t = dx * t_by_x + dy * t_by_y;
            bool is_inside = glm_min(glm_min(s, t), 1 - s - t) >= 0;
            if (!is_inside && entered)
                break;
            if (!is_inside)
                continue;
            entered = 1;
            lod_hit *hit =
                &picture->pixels[(size_t)y * (size_t)picture->frame.width + (size_t)x].simple;
            float depth = a[2] + s * (b[2] - a[2]) + t * (c[2] - a[2]);
            if (hit->triangle == LOD_NONE || depth > hit->depth)
                *hit = (lod_hit){triangle, depth, {s, t}, area < 0};
        }
}

void lod_draw(lod_pictures *pictures, const lod_mesh *mesh) {
    for (lod_picture *picture = pictures->items; picture < pictures->items + pictures->scene->count;
         picture++) {
        for (lod_pixel *pixel = picture->pixels; pixel < picture->end; pixel++)
            pixel->simple.triangle = LOD_NONE;
        vec3 *points = lod_project(pictures, &picture->frame, mesh);
        for (size_t i = 0; i < mesh->index_count; i += 3)
            draw_triangle(picture, points[mesh->indices[i]], points[mesh->indices[i + 1]],
                          points[mesh->indices[i + 2]], (uint32_t)(i / 3),
                          pictures->part->double_sided);
        free(points);
    }
}
