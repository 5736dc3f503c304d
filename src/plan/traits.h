// What sets one 3D instance's draw apart from another's, besides where it is. These seldom change,
// and lie together so that a view need not read each instance's whole state.
#ifndef VAT_TRAITS_H
#define VAT_TRAITS_H

#include "playback/crowd.h"

// An attachment has both of the first two, if its socket mirrors at times.
enum {
    VAT_TRAIT_MIRRORED = 1,
    VAT_TRAIT_UNMIRRORED = 2,
    VAT_TRAIT_FADED = 4, // its tint lets what is behind it show through
};

typedef struct vat_traits {
    float inverse_scale; // of its largest axis, in the world
    uint8_t model;
    uint8_t flags;
} vat_traits;

// A zeroed one has none yet.
typedef struct vat_trait_table {
    VAT_COLUMN(vat_traits) by_slot;
    bool changed; // the latest update changed some model or flags
} vat_trait_table;

// Works out those of the instances that changed, or with `all` of every one. False when out of
// memory.
bool vat_update_traits(vat_trait_table *table, const vat_crowd *crowd, bool all);

// The flags of all of a crowd's instances together, in constant time. It has no attachments.
uint8_t vat_traits_of_all(const vat_crowd *crowd);

#endif
