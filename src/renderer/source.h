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
    VAT_SWITCH_PAGES = 1 << 7,
    VAT_SWITCH_DUAL = 1 << 8,
    VAT_SWITCH_SHADING = 1 << 9,
    VAT_SWITCH_FLIPBOOK = 1 << 10, // flipbook.vert in place of crowd.vert
    VAT_SWITCH_END = 1 << 11,
};

typedef struct vat_source {
    const char *pieces[48];
    int count;
} vat_source;

// `shading` is the host's GLSL, for VAT_SWITCH_SHADING.
vat_source vat_shader_source(unsigned switches, bool fragment, bool is_es, const char *shading);

#endif
