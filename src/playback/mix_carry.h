// Carries an instance's mix over to another asset, by the names of clips and bones.
#ifndef VAT_MIX_CARRY_H
#define VAT_MIX_CARRY_H

#include "crowd.h"

// As in vat_mixer_calls. The instance and its cursor are already the new asset's.
void vat_carry_mix(vat_crowd *crowd, uint32_t slot, const vat_asset *old);

#endif
