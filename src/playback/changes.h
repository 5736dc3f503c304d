// What has changed in a crowd since it was last drawn. Playback writes this, and the plan reads it.
#ifndef VAT_CHANGES_H
#define VAT_CHANGES_H

#include "base/bitset.h"

// The things about an instance that change apart from each other.
typedef enum vat_change {
    VAT_CHANGE_XY,
    VAT_CHANGE_Z,
    VAT_CHANGE_PLAY,       // its clip, time, speed or fade
    VAT_CHANGE_APPEARANCE, // its scale, rotation, colours, skin, frame step, or whether it is
                           // hidden
    VAT_CHANGE_OUTFIT,
    VAT_CHANGE_KINDS,
} vat_change;

typedef struct vat_changes {
    vat_dirty_set slots[VAT_CHANGE_KINDS];
    vat_dirty_set spawn_indices; // that now hold another instance, or none
    vat_dirty_set outfits;       // by number: those that gained or lost a wearer
    vat_dirty_set piece_sets;    // by number: those that were made or given up
    bool bounds;     // some change of play or appearance may change the room that it takes up
    bool population; // an instance came, went, changed its model or pieces, or was hidden or shown
    bool clip_skins; // a clip_skin came into play, or went out of it
} vat_changes;

bool vat_reserve_changes(const vat_allocator *allocator, vat_changes *changes, uint32_t slots);
void vat_release_changes(const vat_allocator *allocator, vat_changes *changes);
size_t vat_changes_bytes(const vat_changes *changes);
void vat_clear_changes(vat_changes *changes);

static inline void vat_note_change(vat_changes *changes, vat_change change, uint32_t slot) {
    vat_mark_dirty(&changes->slots[change], slot);
}

#endif
