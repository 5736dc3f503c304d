// Positions, scales, rotations, tints and sort keys. A setter is a bulk update of one instance, so
// that each rule is written once.
#ifndef VAT_UPDATE_H
#define VAT_UPDATE_H

#include "crowd.h"

// Checks, and then writes, those of them that a spawn gives.
vat_result vat_check_spawn_values(vat_crowd *crowd, const vat_spawn_desc *desc);
void vat_write_spawn_values(vat_crowd *crowd, uint32_t slot, const vat_spawn_desc *desc);

#endif
