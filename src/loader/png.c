// PNG files to exact RGBA bytes: stb_image applies no gamma, profile or premultiplying.
#include "loader.h"

#include <limits.h>
#include <stdlib.h>

// A private copy, so that the host's own stb_image and its settings never meet ours.
#define STB_IMAGE_STATIC
#define STB_IMAGE_IMPLEMENTATION
#define STBI_ONLY_PNG
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_NO_FAILURE_STRINGS
#define STBI_ASSERT(condition) ((void)0)
// Zeroed, so that a damaged file can never show what the memory held before.
#define STBI_MALLOC(size) calloc(1, size)
#define STBI_REALLOC(block, size) realloc(block, size)
#define STBI_FREE(block) free(block)
#include <stb_image.h>

enum {
    SIGNATURE_BYTES = 8,
    CHUNK_OVERHEAD = 12,
    HEADER_END = SIGNATURE_BYTES + CHUNK_OVERHEAD + 13,
    MOST_INFLATION = 1032, // of a deflate stream
};

static uint32_t big_endian(const uint8_t *bytes) {
    return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

static bool check_header(vat_loader *loader, const vat_file *file, int width, int height) {
    const uint8_t *bytes = file->data;
    if (file->size < HEADER_END || memcmp(bytes, "\x89PNG\r\n\x1A\n", SIGNATURE_BYTES) != 0)
        return vat_refuse(loader, "is not a PNG file");
    if (memcmp(bytes + 12, "CgBI", 4) == 0)
        return vat_refuse(loader, "was rewritten by Xcode; turn off \"Compress PNG Files\" for it");
    if (memcmp(bytes + 12, "IHDR", 4) != 0 || file->size > INT_MAX)
        return vat_refuse(loader, "is a damaged PNG file");
    uint32_t found[2] = {big_endian(bytes + 16), big_endian(bytes + 20)};
    if (found[0] != (uint32_t)width || found[1] != (uint32_t)height)
        return vat_refuse(loader,
                          "is %ux%u pixels, but " VAT_MANIFEST_FILE
                          " says %dx%d; it was resized, or is from another bake",
                          (unsigned)found[0], (unsigned)found[1], width, height);
    return true;
}

// Checks that the chunks lead to the end mark, and copies their image data to `stream` if given.
static bool walk_chunks(vat_loader *loader, const vat_file *file, uint8_t *stream, size_t *size) {
    const uint8_t *bytes = file->data;
    *size = 0;
    for (size_t at = SIGNATURE_BYTES; file->size - at >= CHUNK_OVERHEAD;) {
        size_t length = big_endian(bytes + at);
        if (length > file->size - at - CHUNK_OVERHEAD)
            break;
        if (memcmp(bytes + at + 4, "IEND", 4) == 0)
            return true;
        if (memcmp(bytes + at + 4, "IDAT", 4) == 0) {
            if (length == 0 && *size == 0)
                return vat_refuse(loader, "is a damaged PNG file");
            if (stream)
                memcpy(stream + *size, bytes + at + 8, length);
            *size += length;
        }
        at += length + CHUNK_OVERHEAD;
    }
    return vat_refuse(loader, "is cut short");
}

// stb_image inflates all that a stream holds, whatever the header says. A stream that could
// outgrow the memory limit is therefore first inflated into a buffer of the size it should need.
static bool check_inflation(vat_loader *loader, const vat_file *file, double raw_bytes) {
    size_t size;
    if (!walk_chunks(loader, file, NULL, &size))
        return false;
    if (2.0 * MOST_INFLATION * (double)size <=
        (double)(loader->limits.memory_bytes - loader->used_bytes))
        return true;
    uint8_t *stream = malloc(size + (size_t)raw_bytes);
    if (!stream)
        return vat_stop(loader, VAT_ERROR_MEMORY, "out of memory");
    bool sound = walk_chunks(loader, file, stream, &size) &&
                 stbi_zlib_decode_buffer((char *)stream + size, (int)raw_bytes, (char *)stream,
                                         (int)size) >= 0;
    free(stream);
    return sound || vat_refuse(loader, "is a damaged PNG file");
}

static uint8_t *decode(vat_loader *loader, const vat_file *file, int width, int height) {
    if (!check_header(loader, file, width, height))
        return NULL;
    int bytes_per_pixel = ((const uint8_t *)file->data)[24] == 16 ? 8 : 4;
    // Interlacing adds up to two more rows of filter bytes and rounding per row.
    double raw_bytes = ((double)width * bytes_per_pixel + 8) * height + 64;
    if (raw_bytes > INT_MAX / 2)
        vat_stop(loader, VAT_ERROR_LIMIT, "is too large an image to decode");
    size_t before = loader->used_bytes;
    uint8_t *pixels = NULL;
    if (vat_spend(loader, 3 * raw_bytes + (double)file->size) &&
        check_inflation(loader, file, raw_bytes)) {
        pixels = stbi_load_from_memory(file->data, (int)file->size, &width, &height, NULL, 4);
        if (!pixels)
            vat_refuse(loader, "is a damaged PNG file, or there is no memory to decode it");
    }
    loader->used_bytes = before;
    return pixels;
}

uint8_t *vat_read_png(vat_loader *loader, const char *name, int width, int height) {
    vat_file file;
    if (!vat_open_source(loader, name, &file))
        return NULL;
    uint8_t *pixels = decode(loader, &file, width, height);
    vat_close_source(loader, &file);
    return pixels;
}
