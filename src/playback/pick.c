// Which instance shows at a point: bounds first, then triangles, masks and the atlas's alpha.
#include "crowd.h"

#include "base/geometry.h"
#include "base/pixels.h"
#include "format/pose.h"

#include <cglm/cglm.h>

#define LEAST_ALPHA 0.1f

// Points at origin + t * direction, for t from `near_t` to `far_t`.
typedef struct ray {
    vec3 origin, direction;
    float near_t, far_t;
} ray;

// False for an instance that is scaled to nothing.
static bool ray_in_model(const vat_crowd *crowd, uint32_t index, ray *r) {
    const vat_record *record = &crowd->records[index];
    float rotation[4];
    mat3 turn;
    vec3 offset, direction;
    vat_decode_rotation(record->rotation, rotation);
    vat_rotation_matrix(rotation, (float *)turn);
    glm_vec3_sub(r->origin, (float *)record->position, offset);
    glm_vec3_copy(r->direction, direction);
    for (int i = 0; i < 3; i++) {
        float scale = i == 2 && !vat_is_3d(crowd) ? 1 : record->scale[i];
        if (scale == 0)
            return false;
        r->origin[i] = glm_vec3_dot(turn[i], offset) / scale;
        r->direction[i] = glm_vec3_dot(turn[i], direction) / scale;
    }
    return true;
}

static bool meets_box(ray r, const vat_box *box) {
    for (int i = 0; i < 3; i++) {
        if (r.direction[i] == 0) {
            if (r.origin[i] < box->min[i] || r.origin[i] > box->max[i])
                return false;
            continue;
        }
        float a = (box->min[i] - r.origin[i]) / r.direction[i],
              b = (box->max[i] - r.origin[i]) / r.direction[i];
        r.near_t = vat_max(r.near_t, vat_min(a, b));
        r.far_t = vat_min(r.far_t, vat_max(a, b));
    }
    return r.near_t <= r.far_t;
}

static bool mask_lets_through(const vat_part_info *part, float x, float y) {
    bool inside = false;
    for (size_t i = 0, count = (size_t)part->mask_vertex_count; i < count; i++) {
        const float *a = part->mask + 3 * i, *b = part->mask + 3 * ((i + 1) % count);
        if ((a[1] > y) != (b[1] > y) && x < vat_mix(a[0], b[0], (y - a[1]) / (b[1] - a[1])))
            inside = !inside;
    }
    return part->mask_vertex_count == 0 || inside != part->mask_inverse;
}

static float alpha_at(const vat_page_info *page, const float uv[2]) {
    if (!page->pixels)
        return 1;
    int sizes[] = {page->width, page->height}, at[2];
    for (int i = 0; i < 2; i++)
        at[i] = vat_wrap_texel((int)vat_max(-1e9f, vat_min(floorf(uv[i] * (float)sizes[i]), 1e9f)),
                               sizes[i], page->wrap[i]);
    return (float)page->pixels[4 * ((size_t)at[1] * (size_t)page->width + (size_t)at[0]) + 3] / 255;
}

// On a hit, draws the ray's far end in to it.
static bool meets_triangle(const vat_asset *asset, const vat_part_info *part,
                           const uint32_t *corners, ray *r) {
    vec3 points[3], edge_u, edge_v, offset, across, along;
    for (int i = 0; i < 3; i++)
        memcpy(points[i], part->positions + 3 * (size_t)corners[i], sizeof(vec3));
    glm_vec3_sub(points[1], points[0], edge_u);
    glm_vec3_sub(points[2], points[0], edge_v);
    glm_vec3_sub(r->origin, points[0], offset);
    glm_vec3_cross(r->direction, edge_v, across);
    glm_vec3_cross(offset, edge_u, along);
    float volume = glm_vec3_dot(edge_u, across);
    if (volume == 0)
        return false;
    float u = glm_vec3_dot(offset, across) / volume, v = glm_vec3_dot(r->direction, along) / volume;
    float t = glm_vec3_dot(edge_v, along) / volume;
    if (!(u >= 0 && v >= 0 && u + v <= 1 && t >= r->near_t && t <= r->far_t))
        return false;
    float uv[2];
    for (size_t i = 0; i < 2; i++)
        uv[i] = (1 - u - v) * part->uvs[2 * (size_t)corners[0] + i] +
                u * part->uvs[2 * (size_t)corners[1] + i] +
                v * part->uvs[2 * (size_t)corners[2] + i];
    if (alpha_at(&asset->pages[part->page], uv) * part->color[3] < LEAST_ALPHA ||
        !mask_lets_through(part, r->origin[0] + t * r->direction[0],
                           r->origin[1] + t * r->direction[1]))
        return false;
    r->far_t = t;
    return true;
}

static bool meets_instance(vat_crowd *crowd, uint32_t index, ray *world) {
    ray local = *world;
    if (vat_is_hidden(crowd, index) || crowd->records[index].tint >> 24 == 0 ||
        !ray_in_model(crowd, index, &local))
        return false;
    vat_box box = vat_model_box(crowd, index);
    if (!meets_box(local, &box))
        return false;
    bool is_new = vat_fade_weight(crowd, index, crowd->now) >= 0.5f;
    vat_moment moment = vat_drawn_moment(
        crowd, index, is_new ? &crowd->lives[index].cursor : &crowd->fades[index].cursor);
    void *memory = vat_allocate(vat_allocator_of(crowd->context), 1, vat_pose_bytes(moment.asset));
    if (!memory) {
        vat_report_memory(crowd->context);
        return false;
    }
    const vat_pose *pose = vat_pose_at(&moment, memory);
    bool met = false;
    for (int i = 0; i < pose->part_count; i++)
        for (int first = 0; first < pose->parts[i]->index_count; first += 3)
            met |= meets_triangle(moment.asset, pose->parts[i], pose->parts[i]->indices + first,
                                  &local);
    vat_release(vat_allocator_of(crowd->context), memory);
    world->far_t = local.far_t;
    return met;
}

static vat_instance pick(vat_crowd *crowd, ray r, float *distance) {
    vat_instance found = {0};
    if (!vat_all_finite(r.origin, 3) || !vat_all_finite(r.direction, 3)) {
        vat_report(crowd->context, VAT_ERROR_ARGUMENT,
                   "a point or ray to pick with must be finite");
        return found;
    }
    for (uint32_t place = vat_settle_order(crowd, false);
         place-- > 0 && (!found.id || vat_is_3d(crowd));)
        if (meets_instance(crowd, vat_index_at(crowd, place), &r))
            found = vat_handle_of(crowd, vat_index_at(crowd, place));
    if (found.id && distance)
        *distance = r.far_t;
    return found;
}

vat_instance vat_pick(vat_crowd *crowd, float x, float y) {
    return crowd ? pick(crowd, (ray){{x, y, 0}, {0, 0, -1}, -FLT_MAX, FLT_MAX}, NULL)
                 : (vat_instance){0};
}

vat_instance vat_pick_ray(vat_crowd *crowd, const float origin[3], const float direction[3],
                          float *distance) {
    if (crowd && (!origin || !direction))
        vat_report(crowd->context, VAT_ERROR_ARGUMENT, "a ray needs an origin and a direction");
    if (!crowd || !origin || !direction)
        return (vat_instance){0};
    ray r = {
        {origin[0], origin[1], origin[2]}, {direction[0], direction[1], direction[2]}, 0, FLT_MAX};
    return pick(crowd, r, distance);
}
