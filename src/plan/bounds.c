#include "bounds.h"

#include "base/geometry.h"
#include "base/simd.h"
#include "playback/query.h"

// A fade widens the box, which must not make a flipbook a mesh for a moment.
#define FADE_HYSTERESIS 2.0f

enum {
    BATCH = 16,
};

typedef struct bounds_update {
    vat_bounds *bounds;
    const vat_crowd *crowd;
    const vat_flipbooks *flipbooks;
    bool all;
} bounds_update;

static vat_bounds_4 *bounds_of(const bounds_update *update, uint32_t slot) {
    return &VAT_AT(update->bounds->by_four_slots, slot / VAT_LANES);
}

static void measure(const bounds_update *update, uint32_t slot) {
    const vat_instance_state *state = vat_state_of(update->crowd, slot);
    vat_bounds_4 *bounds = bounds_of(update, slot);
    uint32_t lane = slot % VAT_LANES;
    float affine[12];
    vat_linear_affine(state, affine);
    vat_box box = vat_model_box(update->crowd, state);
    box = vat_transform_box(affine, &box);
    vat_box reach = box;
    if (vat_leaves_its_clip(update->crowd, slot)) {
        reach = vat_reach_box(update->crowd, slot);
        reach = vat_transform_box(affine, &reach);
    }
    for (int i = 0; i < 3; i++) {
        bounds->centre[i][lane] = (reach.max[i] + reach.min[i]) / 2;
        bounds->half[i][lane] = (reach.max[i] - reach.min[i]) / 2;
    }
    // A ragdoll looks nothing like its clip, however small it is.
    const vat_live_pose *live = vat_live_pose_of(update->crowd, slot);
    bool has_flipbook =
        !(live && live->bones) && vat_can_show_flipbook(update->flipbooks, update->crowd, slot);
    bounds->size[lane] = has_flipbook ? vat_longest_side(&box) : INFINITY;
    bounds->held_size[lane] =
        bounds->size[lane] * (state->fade ? 1 / FADE_HYSTERESIS : 1 / VAT_LOD_HYSTERESIS);
}

void vat_measure_bounds(vat_bounds *bounds, const vat_crowd *crowd, const vat_flipbooks *flipbooks,
                        uint32_t slot) {
    measure(&(bounds_update){bounds, crowd, flipbooks}, slot);
}

// Changed slots lie far apart, so their memory is asked for a batch ahead.
static void measure_block(void *argument, uint32_t first, uint32_t end) {
    const bounds_update *update = argument;
    const vat_dirty_set *changes = update->crowd->changes.slots;
    uint32_t batch[BATCH], count = 0;
    for (uint32_t word = first / 64; word < (end + 63) / 64; word++) {
        uint64_t bits = update->all ? UINT64_MAX
                                    : changes[VAT_CHANGE_PLAY].bits.words[word] |
                                          changes[VAT_CHANGE_APPEARANCE].bits.words[word];
        for (bits &= update->crowd->instances.shown.words[word]; bits; bits &= bits - 1) {
            uint32_t slot = 64 * word + vat_lowest_bit(bits);
            VAT_PREFETCH(vat_state_of(update->crowd, slot));
            VAT_PREFETCH(bounds_of(update, slot)->centre);
            VAT_PREFETCH(bounds_of(update, slot)->size);
            if (count >= BATCH)
                measure(update, batch[count % BATCH]);
            batch[count++ % BATCH] = slot;
        }
    }
    for (uint32_t i = 0; i < count && i < BATCH; i++)
        measure(update, batch[i]);
}

bool vat_update_bounds(vat_bounds *bounds, const vat_crowd *crowd, const vat_flipbooks *flipbooks,
                       bool all) {
    bounds_update update = {bounds, crowd, flipbooks,
                            all || crowd->changes.slots[VAT_CHANGE_APPEARANCE].all};
    if (!VAT_RESERVE_COLUMN(&crowd->environment->allocator, &bounds->by_four_slots,
                            crowd->instances.capacity / VAT_LANES))
        return false;
    if (all || crowd->changes.bounds)
        vat_for_blocks(crowd->environment, measure_block, crowd->instances.slot_count, &update);
    return true;
}
