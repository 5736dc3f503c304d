// Bounds are tested first, and then triangles, masks and the atlas's alpha.
#include "pick.h"

#include "attach.h"
#include "base/geometry.h"
#include "base/pixels.h"
#include "format/pose.h"

#include <cglm/cglm.h>

#define LEAST_ALPHA 0.1f

// False for an instance that is scaled to nothing.
static bool ray_in_model(const vat_crowd *crowd, uint32_t slot, vat_ray *r) {
    const vat_instance_state *state = vat_state_of(crowd, slot);
    float rotation[4];
    mat3 turn;
    vec3 position, offset, direction;
    vat_position_of(crowd, slot, position);
    vat_decode_rotation(state->rotation, rotation);
    vat_rotation_matrix(rotation, (float *)turn);
    glm_vec3_sub(r->origin, position, offset);
    glm_vec3_copy(r->direction, direction);
    for (int i = 0; i < 3; i++) {
        float scale = i == 2 && !vat_is_3d(crowd) ? 1 : state->scale[i];
        if (scale == 0)
            return false;
        r->origin[i] = glm_vec3_dot(turn[i], offset) / scale;
        r->direction[i] = glm_vec3_dot(turn[i], direction) / scale;
    }
    return true;
}

static bool meets_box(vat_ray r, const vat_box *box) {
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

// The same for an attached instance, or false if the ray is nowhere near it: finding its socket
// costs far more than a box.
static bool ray_in_attached(const vat_crowd *crowd, const vat_auto_step *step, uint32_t slot,
                            vat_ray *r) {
    const vat_instance_state *state = vat_state_of(crowd, slot);
    vat_affine affine, inverse;
    vat_box box = vat_reach_box(crowd, slot);
    vat_ray from_root = *r;
    vec3 root;
    vat_linear_affine(state, affine.m);
    vat_position_of(crowd, slot, affine.m + 9);
    box = vat_carry_box(crowd, slot, vat_transform_box(affine.m, &box));
    vat_position_of(crowd, vat_root_of(&crowd->instances.links, slot), root);
    glm_vec3_sub(r->origin, root, from_root.origin);
    if (!meets_box(from_root, &box))
        return false;
    affine = vat_world_affine(crowd, step, slot);
    if (!vat_is_3d(crowd))
        glm_vec3_crossn(affine.m, affine.m + 3, affine.m + 6);
    if (!vat_invert_affine(&affine, &inverse))
        return false;
    const vat_ray world = *r;
    vat_transform_point(inverse.m, world.origin, r->origin);
    vat_transform_vector(inverse.m, world.direction, r->direction);
    return true;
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

// The opacity that the shader gives to a point of a triangle, by the weights of its corners.
static float opacity_at(const vat_asset *asset, const vat_posed_part *posed,
                        const uint32_t *corners, const float weights[3]) {
    const vat_part *part = &asset->parts[posed->submesh->part];
    float uv[2] = {0}, vertex_alpha = 0;
    for (int i = 0; i < 3; i++) {
        uv[0] += weights[i] * posed->info.uvs[2 * (size_t)corners[i]];
        uv[1] += weights[i] * posed->info.uvs[2 * (size_t)corners[i] + 1];
    }
    float alpha = alpha_at(&asset->pages[part->page], uv);
    if (!asset->kind.is_3d)
        return alpha * posed->info.color[3];
    const vat_vertex_3d *vertices = asset->vertices_3d + posed->submesh->first_vertex;
    for (int i = 0; i < 3; i++)
        vertex_alpha += weights[i] * (float)vertices[corners[i]].color[3] / 255;
    alpha *= vertex_alpha;
    if (alpha < part->cutoff - 0.5f / 255)
        return 0;
    return (part->translucent ? alpha : 1) * posed->info.color[3];
}

// On a hit, draws the ray's far end in to it.
static bool meets_triangle(const vat_asset *asset, const vat_posed_part *posed,
                           const uint32_t *corners, vat_ray *r) {
    const vat_part_info *part = &posed->info;
    bool has_back = !asset->kind.is_3d || asset->parts[posed->submesh->part].double_sided;
    vec3 points[3], edge_u, edge_v, offset, across, along;
    for (int i = 0; i < 3; i++)
        memcpy(points[i], part->positions + 3 * (size_t)corners[i], sizeof(vec3));
    glm_vec3_sub(points[1], points[0], edge_u);
    glm_vec3_sub(points[2], points[0], edge_v);
    glm_vec3_sub(r->origin, points[0], offset);
    glm_vec3_cross(r->direction, edge_v, across);
    glm_vec3_cross(offset, edge_u, along);
    float volume = glm_vec3_dot(edge_u, across);
    if (volume == 0 || (volume < 0 && !has_back))
        return false;
    float u = glm_vec3_dot(offset, across) / volume, v = glm_vec3_dot(r->direction, along) / volume;
    float t = glm_vec3_dot(edge_v, along) / volume;
    if (!(u >= 0 && v >= 0 && u + v <= 1 && t >= r->near_t && t <= r->far_t))
        return false;
    if (opacity_at(asset, posed, corners, (float[]){1 - u - v, u, v}) < LEAST_ALPHA ||
        !mask_lets_through(part, r->origin[0] + t * r->direction[0],
                           r->origin[1] + t * r->direction[1]))
        return false;
    r->far_t = t;
    return true;
}

static bool meets_instance(vat_crowd *crowd, const vat_auto_step *step, uint32_t slot,
                           vat_ray *world) {
    const vat_instance_state *state = vat_state_of(crowd, slot);
    vat_ray local = *world;
    if (!vat_has_bit(&crowd->instances.shown, slot) || state->tint >> 24 == 0 ||
        !(vat_is_attached(&crowd->instances.links, slot)
              ? ray_in_attached(crowd, step, slot, &local)
              : ray_in_model(crowd, slot, &local)))
        return false;
    vat_box box = vat_reach_box(crowd, slot);
    if (!meets_box(local, &box))
        return false;
    box = vat_leaves_its_clip(crowd, slot) ? vat_mixed_box(crowd, step, slot) : box;
    if (!meets_box(local, &box))
        return false;
    const vat_pose *pose = vat_drawn_pose(crowd, step, slot, crowd->models.pose_memory.items);
    bool met = false;
    for (int i = 0; i < pose->part_count; i++) {
        const vat_posed_part *part = (const vat_posed_part *)pose->parts[i];
        for (int first = 0; first < part->info.index_count; first += 3)
            met |= meets_triangle(vat_asset_of(crowd, state), part, part->info.indices + first,
                                  &local);
    }
    world->far_t = local.far_t;
    return met;
}

vat_instance vat_pick_instance(vat_crowd *crowd, const vat_auto_step *step, vat_ray ray,
                               float *distance) {
    vat_instance found = {0};
    if (!vat_all_finite(ray.origin, 3) || !vat_all_finite(ray.direction, 3)) {
        vat_report(crowd->environment, VAT_ERROR_ARGUMENT,
                   "a point or ray to pick with must be finite");
        return found;
    }
    vat_settle_order(crowd->environment, &crowd->order, &crowd->instances);
    // In 2D the topmost wins, so the first hit is the last. In 3D a nearer one may follow.
    for (uint32_t place = crowd->instances.live; place-- > 0 && (!found.id || vat_is_3d(crowd));) {
        uint32_t slot = crowd->order.places.items[place];
        if (meets_instance(crowd, step, slot, &ray))
            found = vat_handle_of(&crowd->instances, slot);
    }
    if (found.id && distance)
        *distance = ray.far_t;
    return found;
}
