// Checks an atlas page's image against what the atlas says of it.
#ifndef VAT_SPINE_PAGE_H
#define VAT_SPINE_PAGE_H

#include "importer.h"

// `stated` has the image file's bytes, with the size and alpha that the atlas gives; a loose image
// has the size 0. Returns false with `error` set if the image does not fit; otherwise `number` is
// vat_add_page()'s.
bool add_atlas_page(vat_recorder *recorder, const vat_page_desc *stated,
                    const import_request *request, int *number, vat_error *error);

#endif
