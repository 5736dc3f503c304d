// The text of each shader variant. shaders/common.glsl explains the switches.
#ifndef VAT_SHADER_SOURCE_H
#define VAT_SHADER_SOURCE_H

#include <stdbool.h>

enum {
    VAT_SWITCH_LISTED = 1 << 0,
    VAT_SWITCH_CHUNKS = 1 << 1,
    VAT_SWITCH_3D = 1 << 2,
    VAT_SWITCH_BONES = 1 << 3,
    VAT_SWITCH_FADE = 1 << 4,
    VAT_SWITCH_RICH = 1 << 5,
    VAT_SWITCH_CUTOUT = 1 << 6,
    VAT_SWITCH_DUAL = 1 << 7,
    VAT_SWITCH_SHADING = 1 << 8,
    VAT_SWITCH_FLIPBOOK = 1 << 9, // flipbook.vert in place of crowd.vert
    VAT_SWITCH_2_PAGES = 1 << 10, // two bits for the number of samplers, which is otherwise 1
    VAT_SWITCH_4_PAGES = 2 << 10,
    VAT_SWITCH_8_PAGES = 3 << 10,
    VAT_SWITCH_END = 1 << 12,
};

static inline unsigned vat_switches_for_pages(int pages) {
    return VAT_SWITCH_2_PAGES * (unsigned)((pages > 1) + (pages > 2) + (pages > 4));
}

static inline int vat_samplers_of(unsigned switches) {
    return 1 << (switches & VAT_SWITCH_8_PAGES) / VAT_SWITCH_2_PAGES;
}

typedef struct vat_source {
    const char *pieces[48];
    int count;
} vat_source;

// `shading` is the host's GLSL, for VAT_SWITCH_SHADING.
vat_source vat_shader_source(unsigned switches, bool fragment, bool is_es, const char *shading);

#endif
