#include "attached_bounds.h"

#include "playback/attach.h"

typedef struct following {
    vat_attached_boxes *boxes;
    vat_bounds *bounds;
    const vat_crowd *crowd;
    const vat_flipbooks *flipbooks;
} following;

static bool has_changed(const vat_crowd *crowd, uint32_t slot) {
    const vat_dirty_set *changes = crowd->changes.slots;
    return crowd->changes.bounds && (vat_has_bit(&changes[VAT_CHANGE_PLAY].bits, slot) ||
                                     vat_has_bit(&changes[VAT_CHANGE_APPEARANCE].bits, slot));
}

static void measure(const following *f, uint32_t slot, const float position[3]) {
    vat_bounds_4 *bounds = &VAT_AT(f->bounds->by_four_slots, slot / VAT_LANES);
    vat_attached_box *kept = &VAT_AT(*f->boxes, slot);
    uint32_t lane = slot % VAT_LANES;
    vat_box box;
    vat_measure_bounds(f->bounds, f->crowd, f->flipbooks, slot);
    for (int i = 0; i < 3; i++) {
        box.min[i] = position[i] + bounds->centre[i][lane] - bounds->half[i][lane];
        box.max[i] = position[i] + bounds->centre[i][lane] + bounds->half[i][lane];
    }
    box = vat_carry_box(f->crowd, slot, box);
    for (int i = 0; i < 3; i++) {
        kept->centre[i] = (box.max[i] + box.min[i]) / 2;
        kept->position[i] = position[i];
        bounds->half[i][lane] = (box.max[i] - box.min[i]) / 2;
    }
    // An infinite size must stay so.
    float scale = vat_max(vat_world_scale_of(f->crowd, slot).inherited, FLT_MIN);
    bounds->size[lane] *= scale;
    bounds->held_size[lane] *= scale;
}

// A family is at most VAT_MAX_DEPTH deep, which bounds the recursion.
static void follow(const following *f, uint32_t slot, const float root[3], bool changed) {
    if (!vat_has_bit(&f->crowd->instances.shown, slot))
        return;
    const vat_attached_box *kept = &VAT_AT(*f->boxes, slot);
    vat_bounds_4 *bounds = &VAT_AT(f->bounds->by_four_slots, slot / VAT_LANES);
    float position[3];
    vat_position_of(f->crowd, slot, position);
    changed |= has_changed(f->crowd, slot);
    for (int i = 0; i < 3; i++)
        changed |= position[i] != kept->position[i];
    if (changed)
        measure(f, slot, position);
    for (int i = 0; i < 3; i++)
        bounds->centre[i][slot % VAT_LANES] = root[i] + kept->centre[i] - position[i];
    VAT_FOR_CHILDREN(child, &f->crowd->instances.links, slot) {
        follow(f, child, root, changed);
    }
}

bool vat_update_attached_bounds(vat_attached_boxes *boxes, vat_bounds *bounds,
                                const vat_crowd *crowd, const vat_flipbooks *flipbooks, bool all) {
    const vat_links *links = &crowd->instances.links;
    const vat_dirty_set *changes = crowd->changes.slots;
    if (links->count == 0 ||
        !(all || crowd->changes.bounds || vat_any_dirty(&changes[VAT_CHANGE_XY]) ||
          vat_any_dirty(&changes[VAT_CHANGE_Z])))
        return true;
    if (!VAT_RESERVE_COLUMN(&crowd->environment->allocator, boxes, crowd->instances.capacity))
        return false;
    all |= crowd->changes.bounds && changes[VAT_CHANGE_APPEARANCE].all;
    following f = {boxes, bounds, crowd, flipbooks};
    for (uint32_t slot = vat_next_attached(links, 0); slot != VAT_NO_SLOT;
         slot = vat_next_attached(links, slot + 1)) {
        const vat_link *link = vat_link_at(links, slot);
        float root[3];
        if (link->depth > 1)
            continue;
        vat_position_of(crowd, link->root, root);
        follow(&f, slot, root, all || has_changed(crowd, link->root));
    }
    return true;
}
