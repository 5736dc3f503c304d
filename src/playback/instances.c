#include "instances.h"

void vat_init_instances(vat_instances *instances, uint32_t serial) {
    // Steps of the golden ratio keep any number of crowds' generations far from each other.
    *instances =
        (vat_instances){.free_slot = VAT_NO_SLOT, .first_generation = serial * 0x9E3779B9 | 1};
}

bool vat_reserve_instances(const vat_allocator *allocator, vat_instances *instances,
                           uint32_t capacity) {
    if (!VAT_RESERVE_COLUMN(allocator, &instances->generations, capacity) ||
        !VAT_RESERVE_COLUMN(allocator, &instances->states, capacity) ||
        !VAT_RESERVE_COLUMN(allocator, &instances->xy, capacity) ||
        !VAT_RESERVE_COLUMN(allocator, &instances->z, capacity) ||
        !VAT_RESERVE_COLUMN(allocator, &instances->sort_keys, capacity) ||
        !VAT_RESERVE_COLUMN(allocator, &instances->users, capacity) ||
        !vat_reserve_bits(allocator, &instances->shown, capacity) ||
        !vat_reserve_bits(allocator, &instances->scratch.bits, capacity))
        return false;
    instances->capacity = capacity;
    return true;
}

void vat_release_instances(const vat_allocator *allocator, vat_instances *instances) {
    VAT_RELEASE_COLUMN(allocator, &instances->generations);
    VAT_RELEASE_COLUMN(allocator, &instances->states);
    VAT_RELEASE_COLUMN(allocator, &instances->xy);
    VAT_RELEASE_COLUMN(allocator, &instances->z);
    VAT_RELEASE_COLUMN(allocator, &instances->sort_keys);
    VAT_RELEASE_COLUMN(allocator, &instances->users);
    vat_release(allocator, instances->shown.words);
    vat_release(allocator, instances->scratch.bits.words);
}

size_t vat_instances_bytes(const vat_instances *instances) {
    return VAT_COLUMN_BYTES(instances->generations) + VAT_COLUMN_BYTES(instances->states) +
           VAT_COLUMN_BYTES(instances->xy) + VAT_COLUMN_BYTES(instances->z) +
           VAT_COLUMN_BYTES(instances->sort_keys) + VAT_COLUMN_BYTES(instances->users) +
           vat_bitset_bytes(&instances->shown) + vat_bitset_bytes(&instances->scratch.bits);
}

uint32_t vat_claim_slot(vat_instances *instances) {
    uint32_t slot = instances->free_slot;
    if (slot == VAT_NO_SLOT) {
        slot = instances->slot_count++;
        VAT_AT(instances->generations, slot) = instances->first_generation;
    } else {
        instances->free_slot = VAT_AT(instances->states, slot).spawn_index;
        VAT_AT(instances->generations, slot)++;
    }
    VAT_AT(instances->states, slot) = (vat_instance_state){.tint = UINT32_MAX};
    instances->live++;
    return slot;
}

void vat_free_slot(vat_instances *instances, uint32_t slot) {
    vat_instance_state *state = &VAT_AT(instances->states, slot);
    vat_set_shown(instances, slot, false);
    instances->mirrored_count -= vat_is_mirrored(state);
    instances->faded_count -= vat_is_faded(state);
    state->spawn_index = instances->free_slot;
    instances->free_slot = slot;
    VAT_AT(instances->generations, slot)++;
    instances->live--;
}

void vat_set_shown(vat_instances *instances, uint32_t slot, bool shown) {
    instances->shown_count += (uint32_t)(shown - vat_has_bit(&instances->shown, slot));
    vat_set_bit(&instances->shown, slot, shown);
}
