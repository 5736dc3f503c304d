// The tables through which the shader finds its way in a model's animation. layout.h describes
// them.
#ifndef VAT_TABLES_H
#define VAT_TABLES_H

#include "gpu_model.h"

// The texels of a model's tables that lie from its address upwards.
size_t vat_table_texels(const vat_asset *asset);

// Writes all its tables, from the lowest of the texels below its address.
void vat_write_tables(const vat_gpu_model *model, void *texels);

// Where the skeleton's share of the tables starts.
uint32_t vat_skeleton_address(const vat_gpu_model *model);

#endif
