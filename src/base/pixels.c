#include "pixels.h"

void vat_halve_pixels(const uint8_t *from, int *width, int *height, uint8_t *to) {
    size_t w = (size_t)*width, h = (size_t)*height;
    for (size_t y = 0; y < h; y += 2) {
        const uint8_t *upper = from + y * w * 4, *lower = y + 1 < h ? upper + w * 4 : upper;
        for (size_t x = 0; x < w; x += 2) {
            size_t left = x * 4, right = x + 1 < w ? left + 4 : left;
            for (size_t c = 0; c < 4; c++) {
                int sum = upper[left + c] + upper[right + c] + lower[left + c] + lower[right + c];
                *to++ = (uint8_t)((sum + 2) / 4);
            }
        }
    }
    *width = (*width + 1) / 2;
    *height = (*height + 1) / 2;
}

void vat_premultiply(uint8_t *pixels, size_t count) {
    for (uint8_t *pixel = pixels; pixel < pixels + count * 4; pixel += 4)
        for (int c = 0; c < 3; c++)
            pixel[c] = (uint8_t)((pixel[c] * pixel[3] + 127) / 255);
}

int vat_wrap_texel(int at, int size, vat_wrap wrap) {
    if (wrap == VAT_WRAP_CLAMP)
        return at < 0 ? 0 : at < size ? at : size - 1;
    int period = wrap == VAT_WRAP_MIRROR ? 2 * size : size;
    at = (at % period + period) % period;
    return at < size ? at : period - 1 - at;
}
