// Reading the framebuffer back.
#include "host.h"

#include "output.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef __clang_analyzer__ // which would report on stb's own code
#define STB_IMAGE_WRITE_IMPLEMENTATION
#endif
#include <stb_image_write.h>

uint8_t *host_read_pixels(const host *h) {
    size_t row = 4 * (size_t)h->width, rows = (size_t)h->height;
    uint8_t *pixels = malloc(row * (rows + 1));
    if (!pixels)
        return NULL;
    glReadPixels(0, 0, h->width, h->height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    uint8_t *spare = pixels + row * rows;
    for (uint8_t *top = pixels, *bottom = spare - row; top < bottom; top += row, bottom -= row) {
        memcpy(spare, top, row);
        memcpy(top, bottom, row);
        memcpy(bottom, spare, row);
    }
    return pixels;
}

// The framebuffer is premultiplied, and a PNG is not. Additive light becomes as opaque as it is
// bright.
static void unpremultiply(uint8_t pixel[4]) {
    for (int c = 0; c < 3; c++)
        pixel[3] = pixel[c] > pixel[3] ? pixel[c] : pixel[3];
    for (int c = 0; c < 3 && pixel[3]; c++)
        pixel[c] = (uint8_t)((pixel[c] * 255 + pixel[3] / 2) / pixel[3]);
}

static void write_bytes(void *file, void *data, int size) {
    fwrite(data, 1, (size_t)size, file);
}

static bool write_png(const host *h, const char *path, const uint8_t *pixels) {
    FILE *file = fopen(path, "wb");
    if (!file)
        return false;
    bool written = stbi_write_png_to_func(write_bytes, file, h->width, h->height, 4, pixels, 0) &&
                   !ferror(file);
    return fclose(file) == 0 && written;
}

bool host_save_picture(const host *h, const char *path, bool keep_alpha) {
    uint8_t *pixels = host_read_pixels(h);
    for (size_t i = 0; pixels && i < (size_t)h->width * (size_t)h->height; i++) {
        if (keep_alpha)
            unpremultiply(pixels + 4 * i);
        else
            pixels[4 * i + 3] = UINT8_MAX;
    }
    bool saved = pixels && write_png(h, path, pixels);
    if (!saved)
        report_failure("%s cannot be written: %s", path, strerror(errno));
    free(pixels);
    return saved;
}
