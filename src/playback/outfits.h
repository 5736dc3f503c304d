// Dressing instances, and finding what they wear. outfit_table.h says how that is numbered.
#ifndef VAT_OUTFITS_H
#define VAT_OUTFITS_H

#include "crowd.h"

static inline uint32_t vat_outfit_number_of(const vat_crowd *crowd, uint32_t slot) {
    uint32_t own = crowd->desc.outfits ? VAT_AT(crowd->outfits.by_slot, slot) : 0;
    return own ? own : vat_state_of(crowd, slot)->model;
}

// These take numbers that are in use.
static inline uint32_t vat_piece_set_of(const vat_crowd *crowd, uint32_t outfit) {
    if (vat_is_default_number(outfit))
        return outfit;
    return ((const vat_outfit *)vat_entry_at(&crowd->outfits.outfits, outfit)->words.items)
        ->piece_set;
}

vat_outfit vat_outfit_at(const vat_crowd *crowd, uint32_t outfit);
uint32_t vat_model_of_piece_set(const vat_crowd *crowd, uint32_t piece_set);
vat_piece_list vat_pieces_in(const vat_crowd *crowd, uint32_t piece_set);

vat_piece_list vat_pieces_of(const vat_crowd *crowd, uint32_t slot);

// Differs whenever the number has come to mean something else. 0 for one that is not in use.
uint32_t vat_serial_of(const vat_crowd *crowd, const vat_intern_table *table, uint32_t number);

// Takes out of a pose the parts that the instance does not wear, and colours the rest.
void vat_dress_pose(const vat_crowd *crowd, uint32_t slot, vat_pose *pose);

// Fills the fields of `info` that are about the outfit.
void vat_describe_outfit(vat_crowd *crowd, uint32_t slot, vat_instance_info *info);

// Gives an instance its model's default outfit, as one that is to be removed must have.
void vat_take_off_outfit(vat_crowd *crowd, uint32_t slot);

// Finds or makes the outfit with those pieces and colours, and keeps it until vat_drop_outfit(), as
// a wearer would. It reports its failure.
vat_result vat_keep_outfit(vat_crowd *crowd, vat_outfit outfit, vat_piece_list pieces,
                           uint32_t *number);
void vat_drop_outfit(vat_crowd *crowd, uint32_t number);
// Puts a kept outfit on an instance that is new, and has the default one.
void vat_wear_outfit(vat_crowd *crowd, uint32_t slot, uint32_t number);

// Both keep pieces and colours by name; an outfit that loses all its pieces gets the default ones.

// Call just before an instance changes to the model at this index. It reports its failure.
vat_result vat_carry_outfit(vat_crowd *crowd, uint32_t slot, int model);
// Call once the model at this index has its new asset.
void vat_renumber_outfits(vat_crowd *crowd, int model, const vat_asset *old);

#endif
