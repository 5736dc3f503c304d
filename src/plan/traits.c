#include "traits.h"

#include "base/geometry.h"
#include "playback/attach.h"

// A family is at most VAT_MAX_DEPTH deep, which bounds the recursion.
static void update_family(vat_trait_table *table, const vat_crowd *crowd, uint32_t slot) {
    const vat_instance_state *state = vat_state_of(crowd, slot);
    vat_world_scale scale = vat_world_scale_of(crowd, slot);
    vat_traits traits = {1 / vat_max(scale.largest, 1e-20f), state->model,
                         (uint8_t)((scale.may_mirror ? VAT_TRAIT_MIRRORED : 0) |
                                   (scale.may_keep_handedness ? VAT_TRAIT_UNMIRRORED : 0) |
                                   (vat_is_faded(state) ? VAT_TRAIT_FADED : 0))};
    vat_traits *kept = &VAT_AT(table->by_slot, slot);
    table->changed |= kept->model != traits.model || kept->flags != traits.flags;
    *kept = traits;
    VAT_FOR_CHILDREN(child, &crowd->instances.links, slot) {
        update_family(table, crowd, child);
    }
}

bool vat_update_traits(vat_trait_table *table, const vat_crowd *crowd, bool all) {
    const vat_dirty_set *dirty = &crowd->changes.slots[VAT_CHANGE_APPEARANCE];
    table->changed = false;
    if (!VAT_RESERVE_COLUMN(&crowd->environment->allocator, &table->by_slot,
                            crowd->instances.capacity))
        return false;
    if (!all && !vat_any_dirty(dirty))
        return true;
    VAT_FOR_DIRTY(slot, all || dirty->all ? NULL : dirty, 0, crowd->instances.slot_count) {
        if (vat_slot_is_live(&crowd->instances, slot))
            update_family(table, crowd, slot);
    }
    return true;
}

uint8_t vat_traits_of_all(const vat_crowd *crowd) {
    const vat_instances *all = &crowd->instances;
    return (uint8_t)((all->mirrored_count > 0 ? VAT_TRAIT_MIRRORED : 0) |
                     (all->mirrored_count < all->live ? VAT_TRAIT_UNMIRRORED : 0) |
                     (all->faded_count > 0 ? VAT_TRAIT_FADED : 0));
}
