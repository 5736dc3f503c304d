// Portable bytes. Each function both writes and reads, so that a layout is written down once:
//
//     fade->start = vat_transfer_time(archive, fade->start);
//
// Writing returns the value that it was given. Reading ignores it, and returns what the bytes say
// if that is in range. After the first failure, which is reported, reading returns zeros.
#ifndef VAT_ARCHIVE_H
#define VAT_ARCHIVE_H

#include "base/environment.h"

#include <float.h>
#include <math.h>
#include <string.h>

typedef struct vat_archive {
    vat_environment *environment;
    const uint8_t *in; // NULL when writing
    uint8_t *out;
    size_t at, size; // writing counts on past the size
    vat_result result;
} vat_archive;

void vat_refuse(vat_archive *a, vat_result code, const char *format, ...) VAT_PRINTF(3, 4);
void vat_refuse_memory(vat_archive *a);
void vat_refuse_damage(vat_archive *a, const char *what);

// Whether it is reading, and all that it has read is sound.
static inline bool vat_has_read(const vat_archive *a) {
    return a->in && !a->result;
}

// Refuses what was read unless `holds`, and says whether all is well. `what` is as in "a fade".
static inline bool vat_expect(vat_archive *a, bool holds, const char *what) {
    if (a->in && !holds)
        vat_refuse_damage(a, what);
    return !a->result;
}

// Four bytes, the lowest first.
static inline uint32_t vat_transfer_word(vat_archive *a, uint32_t word) {
    size_t at = a->at;
    bool fits = at + 4 <= a->size;
    a->at += 4;
    if (a->in)
        return vat_expect(a, fits, "its length")
                   ? (uint32_t)a->in[at] | (uint32_t)a->in[at + 1] << 8 |
                         (uint32_t)a->in[at + 2] << 16 | (uint32_t)a->in[at + 3] << 24
                   : 0;
    const uint8_t bytes[] = {(uint8_t)word, (uint8_t)(word >> 8), (uint8_t)(word >> 16),
                             (uint8_t)(word >> 24)};
    if (fits)
        memcpy(a->out + at, bytes, sizeof bytes);
    return word;
}

static inline uint64_t vat_transfer_long(vat_archive *a, uint64_t value) {
    uint64_t low = vat_transfer_word(a, (uint32_t)value);
    return low | (uint64_t)vat_transfer_word(a, (uint32_t)(value >> 32)) << 32;
}

// Seven bits in each byte, the lowest first. The top bit says that more follow.
uint64_t vat_transfer_number(vat_archive *a, uint64_t value, uint64_t most);

static inline uint32_t vat_transfer_count(vat_archive *a, uint32_t value, uint32_t most) {
    return (uint32_t)vat_transfer_number(a, value, most);
}

static inline bool vat_transfer_flag(vat_archive *a, bool value) {
    return vat_transfer_number(a, value, 1);
}

// A count of things that each take at least a byte, so that it cannot ask for much more memory or
// time than the snapshot's size is worth.
static inline uint32_t vat_transfer_length(vat_archive *a, size_t value, uint32_t most) {
    size_t left = a->at < a->size ? a->size - a->at : 0;
    return (uint32_t)vat_transfer_number(a, value, left < most ? left : most);
}

// The bits of IEEE 754.
static inline float vat_transfer_float(vat_archive *a, float value, float least, float most) {
    uint32_t word;
    memcpy(&word, &value, sizeof word);
    word = vat_transfer_word(a, word);
    memcpy(&value, &word, sizeof value);
    return vat_expect(a, value >= least && value <= most, "a number") ? value : 0;
}

// Each within `most` of 0.
static inline void vat_transfer_floats(vat_archive *a, float *values, size_t count, float most) {
    for (size_t i = 0; i < count; i++)
        values[i] = vat_transfer_float(a, values[i], -most, most);
}

// A cursor's time may be far more than the clock's, but no sum or product of these overflows.
static inline double vat_transfer_time(vat_archive *a, double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    bits = vat_transfer_long(a, bits);
    memcpy(&value, &bits, sizeof value);
    return vat_expect(a, fabs(value) <= 1e30, "a time") ? value : 0;
}

// Its bytes and a zero. What is read points into the archive, and is "" after a failure.
const char *vat_transfer_text(vat_archive *a, const char *text);

#endif
