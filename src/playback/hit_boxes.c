#include "hit_boxes.h"

#include "base/affine.h"

// One instance's hit boxes at the crowd's time.
typedef struct posed_boxes {
    vat_moment moment;
    vat_affine to_world;
} posed_boxes;

static vat_affine world_of(const vat_crowd *crowd, uint32_t slot) {
    vat_affine world;
    vat_linear_affine(vat_state_of(crowd, slot), world.m);
    vat_position_of(crowd, slot, world.m + 9);
    return world;
}

static posed_boxes pose_boxes(vat_crowd *crowd, const vat_auto_step *step, uint32_t slot) {
    const vat_instance_state *state = vat_state_of(crowd, slot);
    const vat_fade *fade = vat_fade_of(crowd, state);
    bool old_is_stronger = fade && vat_fade_weight(fade, crowd->now) < 0.5f;
    return (posed_boxes){
        vat_drawn_moment(crowd, step, slot, old_is_stronger ? &fade->cursor : &state->cursor),
        world_of(crowd, slot)};
}

static bool is_active(const posed_boxes *boxes, uint32_t part) {
    return boxes->moment.asset->parts[part].is_hit_box && vat_state_at(&boxes->moment, part).copy;
}

// Writes the crowd's `hit_box_info`. Its points go in the memory for poses, which has more room.
static const vat_hit_box_info *place_box(vat_crowd *crowd, const posed_boxes *boxes,
                                         uint32_t index) {
    const vat_part *part = &boxes->moment.asset->parts[index];
    float *points = (float *)(void *)crowd->models.pose_memory.items;
    vat_keys keys = vat_keys_at(&boxes->moment, index);
    for (size_t v = 0; v < part->vertex_count; v++) {
        float from[3], to[3], world[3];
        vat_decode_position(keys.values[0] + v, false, &boxes->moment.clip->range, from);
        vat_decode_position(keys.values[1] + v, false, &boxes->moment.clip->range, to);
        const float local[] = {vat_mix(from[0], to[0], keys.mix), vat_mix(from[1], to[1], keys.mix),
                               0};
        vat_transform_point(boxes->to_world.m, local, world);
        memcpy(points + 2 * v, world, 2 * sizeof *points);
    }
    crowd->hit_box_info = (vat_hit_box_info){part->name, (int)part->vertex_count, points};
    return &crowd->hit_box_info;
}

const vat_hit_box_info *vat_find_hit_box(vat_crowd *crowd, const vat_auto_step *step,
                                         vat_instance instance, int index) {
    uint32_t slot;
    if (vat_look_up(crowd, instance, &slot))
        return NULL;
    const vat_asset *asset = vat_asset_of(crowd, vat_state_of(crowd, slot));
    if (index < 0 || index >= asset->info.hit_box_count)
        return NULL;
    posed_boxes boxes = pose_boxes(crowd, step, slot);
    for (uint32_t part = 0; part < asset->mask_count; part++)
        if (is_active(&boxes, part) && index-- == 0)
            return place_box(crowd, &boxes, part);
    return NULL;
}

// By the even-odd rule, as in Spine.
static bool contains(const vat_hit_box_info *box, const float point[2]) {
    bool inside = false;
    for (size_t i = 0, count = (size_t)box->vertex_count; i < count; i++) {
        const float *a = box->points + 2 * i, *b = box->points + 2 * ((i + 1) % count);
        if ((a[1] > point[1]) != (b[1] > point[1]) &&
            point[0] < vat_mix(a[0], b[0], (point[1] - a[1]) / (b[1] - a[1])))
            inside = !inside;
    }
    return inside;
}

// A clip's range, unlike its bounds, takes in its masks.
static bool is_in_range(const posed_boxes *boxes, const float point[2]) {
    vat_box range = vat_transform_box(boxes->to_world.m, &boxes->moment.clip->range);
    return point[0] >= range.min[0] && point[0] <= range.max[0] && point[1] >= range.min[1] &&
           point[1] <= range.max[1];
}

// The name of the instance's last hit box that has the point inside, or NULL.
static const char *find_hit(vat_crowd *crowd, const vat_auto_step *step, uint32_t slot,
                            const float point[2]) {
    const vat_asset *asset = vat_asset_of(crowd, vat_state_of(crowd, slot));
    if (asset->info.hit_box_count == 0 || !vat_has_bit(&crowd->instances.shown, slot))
        return NULL;
    posed_boxes boxes = pose_boxes(crowd, step, slot);
    if (!is_in_range(&boxes, point))
        return NULL;
    for (uint32_t part = asset->mask_count; part-- > 0;)
        if (is_active(&boxes, part) && contains(place_box(crowd, &boxes, part), point))
            return asset->parts[part].name;
    return NULL;
}

vat_instance vat_pick_by_hit_box(vat_crowd *crowd, const vat_auto_step *step, const float point[2],
                                 const char **name) {
    if (!vat_all_finite(point, 2)) {
        vat_report(crowd->environment, VAT_ERROR_ARGUMENT, "a point to pick with must be finite");
        return (vat_instance){0};
    }
    vat_settle_order(crowd->environment, &crowd->order, &crowd->instances);
    for (uint32_t place = crowd->instances.live; place-- > 0;) {
        uint32_t slot = crowd->order.places.items[place];
        const char *hit = find_hit(crowd, step, slot, point);
        if (hit && name)
            *name = hit;
        if (hit)
            return vat_handle_of(&crowd->instances, slot);
    }
    return (vat_instance){0};
}
