#include "hit_boxes.h"

#include "format/pose.h"
#include "outfits.h"

// One instance's hit boxes at the crowd's time. In a fade they come from its whole pose. Otherwise
// each is read from the clip when it is wanted.
typedef struct posed_boxes {
    vat_moment moment;
    vat_pose *pose;
    vat_affine to_world;
    vat_piece_list outfit;
} posed_boxes;

static posed_boxes pose_boxes(vat_crowd *crowd, const vat_auto_step *step, uint32_t slot,
                              vat_affine to_world) {
    const vat_instance_state *state = vat_state_of(crowd, slot);
    void *memory = crowd->models.pose_memory.items;
    return (posed_boxes){
        vat_drawn_moment(crowd, step, slot, &state->cursor),
        vat_leaves_its_clip(crowd, slot) ? vat_drawn_pose(crowd, step, slot, memory) : NULL,
        to_world, vat_pieces_of(crowd, slot)};
}

static bool is_active(const posed_boxes *boxes, uint32_t part) {
    const vat_asset *asset = boxes->moment.asset;
    return asset->parts[part].is_hit_box && vat_outfit_shows(asset, boxes->outfit, part) &&
           (boxes->pose ? vat_posed_mask(boxes->pose, asset, part) != NULL
                        : vat_state_at(&boxes->moment, part).copy != 0);
}

// Writes x, y and z of each vertex into the memory for poses, which has more room than that.
static float *read_box(vat_crowd *crowd, const vat_moment *moment, uint32_t part) {
    float *points = (float *)(void *)crowd->models.pose_memory.items;
    vat_keys keys = vat_keys_at(moment, part);
    for (size_t v = 0; v < moment->asset->parts[part].vertex_count; v++) {
        float from[3], to[3];
        vat_decode_position(keys.values[0] + v, false, &moment->clip->range, from);
        vat_decode_position(keys.values[1] + v, false, &moment->clip->range, to);
        for (size_t i = 0; i < 3; i++)
            points[3 * v + i] = vat_mix(from[i], to[i], keys.mix);
    }
    return points;
}

// Writes the crowd's `hit_box_info`. It may be called once for each box of a pose.
static const vat_hit_box_info *place_box(vat_crowd *crowd, const posed_boxes *boxes,
                                         uint32_t index) {
    const vat_asset *asset = boxes->moment.asset;
    const vat_part *part = &asset->parts[index];
    float *points = boxes->pose ? vat_posed_mask(boxes->pose, asset, index)
                                : read_box(crowd, &boxes->moment, index);
    for (size_t v = 0; v < part->vertex_count; v++) {
        float world[3];
        vat_transform_point(boxes->to_world.m, points + 3 * v, world);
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
    posed_boxes boxes = pose_boxes(crowd, step, slot, vat_world_affine(crowd, step, slot));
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

// Around the instance's masks, in its model's space. A clip's range takes those in, as its bounds
// do not. A fade may swing one about any joint.
static vat_box range_of(const vat_crowd *crowd, uint32_t slot) {
    const vat_instance_state *state = vat_state_of(crowd, slot);
    const vat_asset *asset = vat_asset_of(crowd, state);
    vat_box box = asset->clips[state->cursor.clip].range;
    if (!vat_leaves_its_clip(crowd, slot))
        return box;
    for (int clip = 0; clip < asset->info.clip_count; clip++)
        vat_box_add_box(&box, &asset->clips[clip].range);
    float margin =
        vat_longest_side(&box) +
        (vat_is_mixed(crowd, slot) ? vat_mix_of(crowd, slot)->reach : asset->skeleton.reach);
    return (vat_box){{box.min[0] - margin, box.min[1] - margin},
                     {box.max[0] + margin, box.max[1] + margin}};
}

// The name of the instance's last hit box that has the point inside, or NULL.
static const char *find_hit(vat_crowd *crowd, const vat_auto_step *step, uint32_t slot,
                            const float point[2]) {
    const vat_asset *asset = vat_asset_of(crowd, vat_state_of(crowd, slot));
    if (asset->info.hit_box_count == 0 || !vat_has_bit(&crowd->instances.shown, slot))
        return NULL;
    vat_affine to_world = vat_world_affine(crowd, step, slot);
    vat_box range = range_of(crowd, slot);
    range = vat_transform_box(to_world.m, &range);
    for (int i = 0; i < 2; i++)
        if (point[i] < range.min[i] || point[i] > range.max[i])
            return NULL;
    posed_boxes boxes = pose_boxes(crowd, step, slot, to_world);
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
