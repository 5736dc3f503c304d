// PNG files in every form that an optimiser might choose.
#ifndef TEST_PNG_H
#define TEST_PNG_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct png_image {
    uint8_t *pixels; // RGBA
    int width, height;
} png_image;

typedef enum png_form {
    PNG_RGBA,
    PNG_RGB, // drops alpha
    PNG_PALETTE,
    PNG_16_BITS,
} png_form;

typedef struct png_style {
    png_form form;
    bool interlaced, color_managed;
} png_style;

// Both results are freed with free().
png_image png_decode(const void *file, size_t size);
uint8_t *png_encode(png_image image, png_style style, size_t *size);

#endif
