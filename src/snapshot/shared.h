// The definitions that are more than a name. As there, each function takes a number in the crowd
// that is saved, and returns the one in the crowd that is restored; or 0 after a failure.
#ifndef VAT_SHARED_H
#define VAT_SHARED_H

#include "definitions.h"

// These two make it the transfer's model, to which all the rest belong. False after a failure.
bool vat_transfer_model(vat_transfer *t, uint32_t model);
void vat_select_model(vat_transfer *t, uint32_t model);

uint32_t vat_transfer_mount(vat_transfer *t, uint32_t mount);
uint32_t vat_transfer_space(vat_transfer *t, uint32_t space);
uint32_t vat_transfer_graph(vat_transfer *t, uint32_t graph);

// Checking keeps each outfit alive, until vat_drop_checked_outfits().
uint32_t vat_transfer_outfit(vat_transfer *t, uint32_t outfit);
void vat_drop_checked_outfits(vat_crowd *crowd);

#endif
