// Gives altered bytes the size and the checksum of a sound snapshot, so that the rest is read.
#ifndef TEST_SEAL_H
#define TEST_SEAL_H

#include <stddef.h>
#include <stdint.h>
#include <zlib.h>

static inline void seal_snapshot(uint8_t *bytes, size_t size) {
    if (size < 24)
        return;
    for (size_t i = 0; i < 8; i++)
        bytes[8 + i] = (uint8_t)((uint64_t)size >> 8 * i);
    uLong checksum = crc32(0, bytes, (uInt)(size - 4));
    for (size_t i = 0; i < 4; i++)
        bytes[size - 4 + i] = (uint8_t)(checksum >> 8 * i);
}

#endif
