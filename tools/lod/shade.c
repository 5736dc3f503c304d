// The colours of the pictures, and how far they are from the full model's.
#include "pictures.h"

#include <stdlib.h>
#include <string.h>

#define AMBIENT 0.5F // the shade of a face that is turned from the light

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
    texel[LOD_METALLIC] =
        (float)find_texel(&part->metallic, uv)[2] * part->metalness * (1.0F / 255);
}

void lod_interpolate(const lod_mesh *mesh, const lod_hit *hit, lod_vertex *out) {
    const uint32_t *corners = mesh->indices + 3 * (size_t)hit->triangle;
    const lod_vertex *a = &mesh->vertices[corners[0]], *b = &mesh->vertices[corners[1]],
                     *c = &mesh->vertices[corners[2]];
    float s = hit->weights[0], t = hit->weights[1], r = 1 - s - t;
    for (int i = 0; i < 2; i++)
        out->uv[i] = r * a->uv[i] + s * b->uv[i] + t * c->uv[i];
    for (int i = 0; i < 4; i++)
        out->color[i] = r * a->color[i] + s * b->color[i] + t * c->color[i];
}

static float apply_alpha_mode(const lod_part *part, float alpha) {
    return alpha < part->cutoff ? 0 : part->translucent ? alpha : 1;
}

float lod_alpha_at(const lod_part *part, const lod_mesh *mesh, const lod_hit *hit) {
    lod_vertex point;
    lod_interpolate(mesh, hit, &point);
    return apply_alpha_mode(part,
                            point.color[3] * (float)find_texel(&part->color, point.uv)[3] / 255);
}

vec3 *lod_pose_normals(const lod_pictures *pictures, const lod_picture *picture,
                       const lod_mesh *mesh) {
    vec3 *normals = lod_allocate(mesh->vertex_count, sizeof *normals);
    size_t corners = 3 * (size_t)(picture->end - picture->hits);
    bool are_few_hit = corners < mesh->vertex_count;
    for (size_t i = 0; i < (are_few_hit ? corners : mesh->vertex_count); i++) {
        size_t v =
            are_few_hit ? mesh->indices[3 * (size_t)picture->hits[i / 3].triangle + i % 3] : i;
        lod_pose_normal(pictures->scene->model, pictures->part, picture->frame.pose,
                        &mesh->vertices[v], normals[v]);
    }
    return normals;
}

static void set_normal(const lod_mesh *mesh, vec3 *normals, const lod_hit *hit, lod_look *look) {
    const uint32_t *corners = mesh->indices + 3 * (size_t)hit->triangle;
    vec3 normal;
    glm_vec3_scale(normals[corners[0]], 1 - hit->weights[0] - hit->weights[1], normal);
    glm_vec3_muladds(normals[corners[1]], hit->weights[0], normal);
    glm_vec3_muladds(normals[corners[2]], hit->weights[1], normal);
    float scale = (hit->is_back ? -127.0F : 127.0F) / (glm_vec3_norm(normal) + 1e-20F);
    for (int i = 0; i < 3; i++)
        look->channels[LOD_NORMAL + i] = (uint8_t)(128.5F + normal[i] * scale);
}

static uint8_t to_byte(float value) {
    return (uint8_t)(glm_clamp(value, 0, 255) + 0.5F);
}

static void set_material(const lod_part *part, const vec2 uv, lod_look *look) {
    float texel[LOD_CHANNELS];
    lod_read_texel(part, uv, texel);
    for (int i = LOD_EMISSIVE; i < LOD_CHANNELS; i++)
        look->channels[i] = to_byte(texel[i] * (float)look->channels[LOD_ALPHA]);
}

lod_look lod_look_at(const lod_part *part, const lod_mesh *mesh, vec3 *normals,
                     const lod_hit *hit) {
    lod_vertex point;
    lod_interpolate(mesh, hit, &point);
    const uint8_t *texel = find_texel(&part->color, point.uv);
    float alpha = apply_alpha_mode(part, (float)texel[3] * point.color[3] * (1.0F / 255));
    lod_look look = {{[LOD_ALPHA] = to_byte(255 * alpha), 128, 128, 128}};
    for (int i = 0; i < 3; i++)
        look.channels[i] = to_byte((float)texel[i] * point.color[i] * alpha);
    if (part->glow[0] + part->glow[1] + part->glow[2] + part->metalness > 0)
        set_material(part, point.uv, &look);
    if (normals)
        set_normal(mesh, normals, hit, &look);
    return look;
}

lod_shade lod_light(const lod_part *part, const lod_frame *frame, const lod_look *look,
                    lod_shade under) {
    const uint8_t *in = look->channels, *glow = in + LOD_EMISSIVE;
    float facing = 0;
    for (int i = 0; i < 3; i++)
        facing += frame->light[i] * (float)(in[LOD_NORMAL + i] - 128);
    float lit = part->unlit ? 1 : AMBIENT + (1 - AMBIENT) / 128 * glm_max(facing, 0);
    int alpha = in[LOD_ALPHA], group = part->group ? 255 - 24 * (part->group - 1) : 0;
    lod_shade shade = {{[LOD_ALPHA] = (uint8_t)alpha,
                        [LOD_SHADE_GROUP] = (uint8_t)(group * alpha / 255),
                        [LOD_SHADE_METALLIC] = in[LOD_METALLIC],
                        [LOD_SHADE_GLOW] = (uint8_t)((glow[0] + glow[1] + glow[2]) / 3),
                        [LOD_SHADE_GLOW_HUE] = (uint8_t)((2 * glow[0] + glow[1]) / 3)}};
    for (int i = 0; i < 3; i++)
        shade.channels[i] = (uint8_t)((float)in[i] * lit);
    for (int i = 0; i < LOD_SHADE_CHANNELS && alpha < 255; i++)
        shade.channels[i] = (uint8_t)(shade.channels[i] + under.channels[i] * (255 - alpha) / 255);
    return shade;
}

static void shade_picture(lod_pictures *pictures, const lod_picture *picture,
                          const lod_mesh *mesh) {
    vec3 *normals = lod_pose_normals(pictures, picture, mesh);
    for (lod_hit *hit = picture->hits; hit < picture->end; hit++) {
        if (!lod_shows(pictures, hit))
            continue;
        const lod_sample *sample = &pictures->samples[hit->sample];
        lod_look look = lod_look_at(pictures->part, mesh, normals, hit);
        hit->shade = lod_light(pictures->part, &picture->frame, &look, sample->others.shade);
        lod_add_difference(&pictures->with[sample->cell], hit->shade, sample->others.shade);
    }
    free(normals);
}

static float sum_harm(lod_pictures *pictures) {
    float squares[LOD_SHADE_CHANNELS] = {0}, sums[LOD_SHADE_CHANNELS] = {0}, harm = 0;
    for (size_t cell = 0; cell < pictures->cell_count; cell++)
        for (int i = 0; i < LOD_SHADE_CHANNELS; i++) {
            float difference = pictures->with[cell].channels[i];
            sums[i] += difference;
            squares[i] += difference * difference;
        }
    for (int i = 0; i < LOD_SHADE_CHANNELS; i++) {
        pictures->bias[i] = sums[i] / pictures->coverage;
        harm += lod_channel_weight(i) *
                (squares[i] + pictures->bias_weight * sums[i] * pictures->bias[i]);
    }
    return harm;
}

float lod_measure(lod_pictures *pictures, const lod_mesh *mesh) {
    const lod_scene *scene = pictures->scene;
    if (pictures->part->cutoff > 0)
        lod_draw(pictures, mesh, true);
    memcpy(pictures->with, pictures->without, pictures->cell_count * sizeof *pictures->with);
    for (size_t i = 0; i < scene->count; i++)
        shade_picture(pictures, &pictures->items[i], mesh);
    return (sum_harm(pictures) / powf((float)scene->cell, 4) + pictures->overhang) /
           (float)scene->count;
}
