// Culling and LOD: the detail at which one camera sees each instance.
#ifndef VAT_DETAIL_H
#define VAT_DETAIL_H

#include "bounds.h"
#include "camera.h"

typedef enum vat_detail {
    VAT_DETAIL_NONE, // hidden, or out of sight
    VAT_DETAIL_MESH,
    VAT_DETAIL_FLIPBOOK,
} vat_detail;

typedef struct vat_detail_rules {
    const vat_bounds *bounds; // NULL if the crowd neither culls nor has LOD
    vat_camera camera;
    float scale; // sizes on screen count this many times
    int finest_level;
    float *depths; // by slot, or NULL: gets the w of each shown instance's middle, without a sign
} vat_detail_rules;

// `details` has a vat_detail for each slot of the crowd's capacity. It holds the last result, on
// which the next depends.
void vat_choose_details(const vat_crowd *crowd, const vat_detail_rules *rules, uint8_t *details);

#endif
