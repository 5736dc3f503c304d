// Bones from matrices, and their narrow form.
#ifndef VAT_TRANSFORMS_H
#define VAT_TRANSFORMS_H

#include "format/bone.h"

// Exact for any affine, sheared, mirrored or flat.
vat_bone vat_affine_to_bone(const float affine[12]);

// The nearest half float that is finite.
uint32_t vat_float_to_half(float value);

// Keeps only an even stretch, and 11 bits of each length.
void vat_encode_narrow_bone(const vat_bone *bone, uint32_t words[4]);

#endif
