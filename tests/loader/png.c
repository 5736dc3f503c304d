#include "png.h"

#include "support.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#ifndef __clang_analyzer__ // which would report on stb's own code
#define STB_IMAGE_IMPLEMENTATION
#endif
#define STBI_ONLY_PNG
#include <stb_image.h>

png_image png_decode(const void *file, size_t size) {
    png_image image;
    image.pixels = stbi_load_from_memory(file, (int)size, &image.width, &image.height, NULL, 4);
    if (!image.pixels)
        test_abort("that is no PNG");
    return image;
}

typedef struct palette {
    uint8_t colors[256][3], alphas[256];
    size_t count;
} palette;

static uint8_t index_in(palette *p, const uint8_t *pixel) {
    size_t i = 0;
    while (i < p->count && (memcmp(p->colors[i], pixel, 3) != 0 || p->alphas[i] != pixel[3]))
        i++;
    if (i == 256)
        test_abort("the image has too many colours for a palette");
    memcpy(p->colors[i], pixel, 3);
    p->alphas[i] = pixel[3];
    p->count += i == p->count;
    return (uint8_t)i;
}

static size_t write_rows(png_image image, png_style style, palette *p, uint8_t *out) {
    // The first x and y of each pass, and its steps.
    static const int passes[8][4] = {{0, 0, 1, 1}, {0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8},
                                     {2, 0, 4, 4}, {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}};
    static const int sizes[] = {4, 3, 1, 8};
    size_t size = 0;
    for (int n = style.interlaced; n < (style.interlaced ? 8 : 1); n++)
        for (int y = passes[n][1]; y < image.height && passes[n][0] < image.width;
             y += passes[n][3]) {
            out[size++] = 0;
            for (int x = passes[n][0]; x < image.width; x += passes[n][2]) {
                const uint8_t *pixel = image.pixels + 4 * (y * image.width + x);
                for (int i = 0; i < sizes[style.form]; i++)
                    out[size++] = style.form == PNG_PALETTE
                                      ? index_in(p, pixel)
                                      : pixel[style.form == PNG_16_BITS ? i / 2 : i];
            }
        }
    return size;
}

static uint8_t *put_word(uint8_t *out, size_t word) {
    for (int shift = 24; shift >= 0; shift -= 8)
        *out++ = (uint8_t)(word >> shift);
    return out;
}

static uint8_t *put_chunk(uint8_t *out, const char *type, const void *data, size_t size) {
    out = put_word(out, size);
    memcpy(out, type, 4);
    memcpy(out + 4, data, size);
    return put_word(out + 4 + size, crc32(0, out, (uInt)size + 4));
}

uint8_t *png_encode(png_image image, png_style style, size_t *size) {
    static const uint8_t color_types[] = {6, 2, 3, 6},
                         signature[] = {0x89, 'P', 'N', 'G', '\r', '\n', 0x1A, '\n'};
    size_t room = (8 * (size_t)image.width + 2) * (size_t)image.height + 4096;
    uint8_t *raw = test_memory(2 * room), *file = test_memory(room + 4096),
            *out = file + sizeof signature;
    palette p = {0};
    uLongf packed = (uLongf)room;
    compress2(raw + room, &packed, raw, (uLong)write_rows(image, style, &p, raw), 1);
    uint8_t header[13] = {
        [8] = style.form == PNG_16_BITS ? 16 : 8, color_types[style.form], 0, 0, style.interlaced};
    put_word(put_word(header, (size_t)image.width), (size_t)image.height);
    memcpy(file, signature, sizeof signature);
    out = put_chunk(out, "IHDR", header, sizeof header);
    if (style.color_managed) {
        out = put_chunk(out, "gAMA", (uint8_t[]){0, 1, 0x86, 0xA0}, 4);
        out = put_chunk(out, "cHRM",
                        (uint8_t[32]){[2] = 0x7A,
                                      [6] = 0x80,
                                      [10] = 0xFA,
                                      [14] = 0x80,
                                      [18] = 0x52,
                                      [22] = 0xFF,
                                      [26] = 0x3A,
                                      [30] = 0x17},
                        32);
    }
    if (style.form == PNG_PALETTE)
        out = put_chunk(put_chunk(out, "PLTE", p.colors, 3 * p.count), "tRNS", p.alphas, p.count);
    out = put_chunk(out, "IDAT", raw + room, packed / 2);
    out = put_chunk(out, "IDAT", raw + room + packed / 2, packed - packed / 2);
    *size = (size_t)(put_chunk(out, "IEND", "", 0) - file);
    free(raw);
    return file;
}
