// The materials of 3D parts.
#ifndef VAT_BAKER_MATERIAL_H
#define VAT_BAKER_MATERIAL_H

#include "text.h"

// What is wrong with the material of a part whose surface is sound; or NULL.
const char *vat_find_material_fault(vat_recorder *recorder, const vat_part_desc *part);

// Sets the channel's material, without the maps that would change nothing.
void vat_keep_material(vat_recorder *recorder, const vat_part_desc *part, vat_channel *channel);

// The keys of one part of vat.mesh.json.
void vat_put_material(vat_text *text, const vat_output_channel *output);

#endif
