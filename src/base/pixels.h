// Work on RGBA8 images.
#ifndef VAT_PIXELS_H
#define VAT_PIXELS_H

#include <vat/vat.h>

// The image at half the size, rounded up. `to` may be `from`.
void vat_halve_pixels(const uint8_t *from, int *width, int *height, uint8_t *to);
void vat_premultiply(uint8_t *pixels, size_t count);

// The texel that a coordinate outside 0 to `size` - 1 stands for.
int vat_wrap_texel(int at, int size, vat_wrap wrap);

#endif
