// Packing rectangles into the layers of one texture, on shelves.
#ifndef VAT_PACKING_H
#define VAT_PACKING_H

#include <vat/vat.h>

typedef struct vat_packed {
    int width, height;
    int x, y, layer; // the packer's result
} vat_packed;

// A zeroed one has no room.
typedef struct vat_packer {
    int width, height, layers;
    int x, y, layer, shelf_height; // where the open shelf is filled up to
} vat_packer;

// Puts one more on the open shelf or after it. False, and no change, if there is no room.
bool vat_pack_next(vat_packer *packer, vat_packed *rectangle);

// Chooses the size that holds all the rectangles with the least waste, and packs them. With many,
// it leaves some room for more. All sides are multiples of `alignment`, and at most `max_side`. It
// reorders the array. False if they need more than `max_layers`.
bool vat_pack_all(vat_packer *packer, vat_packed **rectangles, size_t count, int alignment,
                  int max_side, int max_layers);

#endif
