// Keeps a vat_gpu_outfit on the GPU for each of a crowd's outfits.
#ifndef VAT_OUTFIT_DATA_H
#define VAT_OUTFIT_DATA_H

#include "flipbooks.h"
#include "worn_parts.h"

// All that an outfit's entry depends on, while the models stay the same.
typedef struct vat_outfit_version {
    uint32_t serial, row;
} vat_outfit_version;

// A zeroed one has uploaded nothing.
typedef struct vat_outfit_data {
    VAT_LIST(vat_outfit_version) uploaded; // by number
} vat_outfit_data;

typedef struct vat_outfit_upload {
    vat_commands *commands;
    vat_crowd_data *data;
    const vat_crowd *crowd;
    const vat_worn_parts *worn;
    const vat_flipbooks *flipbooks;
    bool all; // the models have changed
} vat_outfit_upload;

// Uploads the outfits that are new, or have another row of flipbooks.
void vat_plan_outfits(vat_outfit_data *outfits, const vat_outfit_upload *upload);

static inline void vat_release_outfit_data(const vat_allocator *allocator,
                                           vat_outfit_data *outfits) {
    VAT_RELEASE_LIST(allocator, &outfits->uploaded);
}

#endif
