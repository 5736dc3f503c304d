// Finds the damaged images that stb_image cannot safely be given.
#ifndef VAT_IMAGE_GUARD_H
#define VAT_IMAGE_GUARD_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum {
    PNG_SIGNATURE = 8,
    CHUNK_OVERHEAD = 12,
    HUFFMAN_MARKER = 0xc4,
    HUFFMAN_HEADER = 17,
};

// stb_image allocates whatever a chunk claims, and mishandles a first IDAT that is empty.
static inline bool is_damaged_png(const uint8_t *bytes, size_t size) {
    bool has_data = false;
    for (size_t at = PNG_SIGNATURE; size - at >= CHUNK_OVERHEAD;) {
        const uint8_t *chunk = bytes + at;
        size_t length =
            (size_t)chunk[0] << 24 | (size_t)chunk[1] << 16 | (size_t)chunk[2] << 8 | chunk[3];
        if (memcmp(chunk + 4, "IEND", 4) == 0)
            return false;
        bool is_data = memcmp(chunk + 4, "IDAT", 4) == 0;
        if (length > size - at - CHUNK_OVERHEAD || (is_data && !has_data && length == 0))
            return true;
        has_data |= is_data;
        at += length + CHUNK_OVERHEAD;
    }
    return true;
}

// stb_image before 2.28 overruns its arrays on a Huffman table of more than 256 codes.
static inline bool is_damaged_jpeg(const uint8_t *bytes, size_t size) {
    for (size_t at = 0; at + 4 <= size; at++) {
        int marker = bytes[at] == 0xff ? bytes[at + 1] : 0;
        if (marker == 0 || marker == 0xff || (marker >= 0xd0 && marker <= 0xd9))
            continue; // no segment starts here
        size_t end = at + 2 + ((size_t)bytes[at + 2] << 8 | bytes[at + 3]);
        for (size_t table = at + 4; marker == HUFFMAN_MARKER && table < end;) {
            size_t codes = 0;
            for (size_t i = table + 1; i < table + HUFFMAN_HEADER && i < size; i++)
                codes += bytes[i];
            if (codes > 256)
                return true;
            table += HUFFMAN_HEADER + codes;
        }
        at = end - 1;
    }
    return false;
}

static inline bool is_sound_image(const uint8_t *bytes, size_t size) {
    if (size < PNG_SIGNATURE)
        return false;
    if (memcmp(bytes, "\x89PNG", 4) == 0)
        return !is_damaged_png(bytes, size);
    return memcmp(bytes, "\xff\xd8", 2) == 0 && !is_damaged_jpeg(bytes, size);
}

#endif
