// The materials of a 3D model, in its tables. shaders/material.glsl reads them.
#ifndef VAT_MATERIALS_H
#define VAT_MATERIALS_H

#include "gpu_model.h"

// The texels that lie before the model's address: one for each part, and the materials' extras.
size_t vat_part_texels(const vat_asset *asset);

// Writes all of those, for a 3D model.
void vat_write_materials(const vat_gpu_model *model, void *texels);

// The switches for those of the model's extras that the crowd's shaders would show.
vat_variant vat_material_switches(const vat_asset *asset, const vat_crowd_desc *desc);

#endif
