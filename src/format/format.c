#include "format.h"

#include "material.h"

#include <math.h>

const char *const vat_mode_names[] = {"2d", "vertex", "bone", NULL};
const char *const vat_encoding_names[] = {"packed-xy-rgba", "split-xy-rg", NULL};
const char *const vat_alpha_names[] = {"pma", "straight", NULL};
const char *const vat_blend_names[] = {"normal", "additive", "multiply", "screen", NULL};
const char *const vat_wrap_names[] = {"clamp", "repeat", "mirror", NULL};
const char *const vat_filter_names[] = {"linear", "nearest", NULL};
const char *const vat_map_names[] = {"emissiveMap", "normalMap", "metallicRoughnessMap", NULL};

int vat_find_name(const char *const *names, const char *name) {
    for (int i = 0; name && names[i]; i++)
        if (strcmp(names[i], name) == 0)
            return i;
    return -1;
}

int vat_frame_count(double duration, double fps) {
    if (duration <= 0)
        return 1;
    return 1 + (int)fmax(1, fmin(ceil(duration * fps - 1.0 / 32), VAT_MAX_KEYS));
}

uint32_t vat_encode_color(const float *color, int channels) {
    uint32_t word = 0;
    for (int i = 0; i < channels; i++) {
        float clamped = color[i] > 0 ? (color[i] < 1 ? color[i] : 1) : 0;
        word |= (uint32_t)(clamped * 255 + 0.5f) << (8 * i);
    }
    return word;
}

void vat_decode_color(uint32_t word, float color[4]) {
    for (int i = 0; i < 4; i++)
        color[i] = (float)(word >> (8 * i) & 0xFF) / 255;
}

// Four bytes a step: this runs over all of the animation data in every load.
uint32_t vat_crc32(const uint8_t *bytes, size_t size) {
    uint32_t table[4][256];
    for (uint32_t i = 0; i < 256; i++) {
        uint32_t crc = i;
        for (int bit = 0; bit < 32; bit++) {
            crc = crc & 1 ? 0xEDB88320 ^ crc >> 1 : crc >> 1;
            table[bit / 8][i] = crc;
        }
    }
    uint32_t crc = 0xFFFFFFFF;
    for (; size >= 4; size -= 4, bytes += 4)
        crc = table[3][(crc ^ bytes[0]) & 0xFF] ^ table[2][(crc >> 8 ^ bytes[1]) & 0xFF] ^
              table[1][(crc >> 16 ^ bytes[2]) & 0xFF] ^ table[0][crc >> 24 ^ bytes[3]];
    for (; size > 0; size--, bytes++)
        crc = table[0][(crc ^ *bytes) & 0xFF] ^ crc >> 8;
    return ~crc;
}
