// The loader's way in.
#ifndef VAT_LOAD_H
#define VAT_LOAD_H

#include "format/asset.h"

// vat_load_asset(), but for the info's `data_bytes`, which depends on the GPU's layouts.
vat_asset *vat_read_asset(const vat_asset_desc *desc, vat_error *error);

// Likewise vat_create_sprite().
vat_asset *vat_make_sprite(const vat_sprite_desc *desc, vat_error *error);

#endif
