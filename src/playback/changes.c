#include "changes.h"

bool vat_reserve_changes(const vat_allocator *allocator, vat_changes *changes, uint32_t slots) {
    for (int i = 0; i < VAT_CHANGE_KINDS; i++)
        if (!vat_reserve_bits(allocator, &changes->slots[i].bits, slots))
            return false;
    return true;
}

void vat_release_changes(const vat_allocator *allocator, vat_changes *changes) {
    for (int i = 0; i < VAT_CHANGE_KINDS; i++)
        vat_release(allocator, changes->slots[i].bits.words);
    vat_release(allocator, changes->spawn_indices.bits.words);
    vat_release(allocator, changes->outfits.bits.words);
    vat_release(allocator, changes->piece_sets.bits.words);
}

size_t vat_changes_bytes(const vat_changes *changes) {
    return VAT_CHANGE_KINDS * vat_bitset_bytes(&changes->slots->bits) +
           vat_bitset_bytes(&changes->spawn_indices.bits);
}

void vat_clear_changes(vat_changes *changes) {
    for (int i = 0; i < VAT_CHANGE_KINDS; i++)
        vat_clear_dirty(&changes->slots[i]);
    vat_clear_dirty(&changes->spawn_indices);
    vat_clear_dirty(&changes->outfits);
    vat_clear_dirty(&changes->piece_sets);
    changes->bounds = changes->population = changes->clip_skins = false;
}
