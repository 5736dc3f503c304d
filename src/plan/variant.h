// Shader variants. A variant is a set of switches, each of which means one thing, and is VAT_ and
// its name in GLSL.
#ifndef VAT_VARIANT_H
#define VAT_VARIANT_H

#include "mixing_shaders.h"

#include <vat/vat.h>

// clang-format off
#define VAT_SWITCHES(X) \
    /* Where the instance comes from. With neither, it is instanced attributes. */ \
    X(LISTED)         /* the crowd's texture, by a slot that the draw list gives */ \
    X(SINGLY)         /* the crowd's texture, by a slot that a uniform gives */ \
    /* What a GL instance is. With none, it is one model's indexed mesh. */ \
    X(CHUNKS)         /* a chunk */ \
    X(QUADS)          /* one flipbook's quad */ \
    X(PATCHES)        /* nothing: points write texels into the crowd's texture */ \
    X(POSING)         /* nothing: lines write palettes */ \
    /* The vertex. */ \
    X(3D)             /* positions have a z, and there is light */ \
    X(SKINNED)        /* bones move it */ \
    X(FIXED_PARTS)    /* its part shows, uncoloured, in every frame of every clip */ \
    X(BONES_2D)       /* bones move it in the clips that have no vertex data for it */ \
    X(PALETTES)       /* bones come from palettes, and fades go by the skeleton */ \
    X(FADE)           /* the instance may be in a crossfade */ \
    X(MIXING)         /* it may be mixed, as vat_mix.h has it; lines pose only such */ \
    X(ATTACHMENTS)    /* it may be attached; with POSING, points write its parent matrix */ \
    X(OUTFITS)        /* it has an outfit, and a mesh's chunk is part of a quad list */ \
    /* Where texels come from. */ \
    X(ATLAS)          /* the array texture of the library's own 2D pages */ \
    X(ONE_LAYER)      /* all come from the one layer of it that a uniform gives */ \
    X(PAGE_RULES)     /* the shader applies each of those pages' filter, wrap and mip limit */ \
    X(FLIPBOOKS)      /* the flipbook sheet */ \
    X(STRAIGHT_ALPHA) /* some page texture is not premultiplied */ \
    /* The fragment. */ \
    X(DARK)           /* a second colour, for a dark tint or a flash */ \
    X(BLEND_MODES)    /* the fragment stage applies the part's blend mode */ \
    X(DUAL_SOURCE)    /* it does so through a second output */ \
    X(MASKS)          /* clipping polygons discard it */ \
    X(ALPHA_TEST)     /* too little alpha discards it */ \
    X(EMISSIVE)       /* parts give off light */ \
    X(NORMAL_MAPS)    /* maps bend their normals */ \
    X(METAL_MAPS)     /* maps vary their metallic and roughness */ \
    X(HIGHLIGHTS)     /* the light goes by their metallic and roughness */ \
    X(TWO_SIDED)      /* back faces reach it, and are lit from their own side */ \
    X(FACE_TEST)      /* being the back of a single-sided part discards it */ \
    X(SRGB)           /* the target wants linear colours */ \
    X(SHADING)        /* the host gives vat_shade() */
// clang-format on

#define VAT_SWITCH_POSITION(name) VAT_POSITION_OF_##name,

enum {
    VAT_SWITCHES(VAT_SWITCH_POSITION) VAT_SWITCH_COUNT
};

typedef uint64_t vat_variant;

#define VAT_SWITCH(name) ((vat_variant)1 << VAT_POSITION_OF_##name)

// Three more bits give the number of page textures that it chooses among: 0, 1, 2, 4 or 8.
#define VAT_ONE_TEXTURE ((vat_variant)1 << VAT_SWITCH_COUNT)
#define VAT_VARIANT_END (5 * VAT_ONE_TEXTURE)

static inline vat_variant vat_variant_for_textures(uint32_t count) {
    return VAT_ONE_TEXTURE * (uint32_t)((count > 0) + (count > 1) + (count > 2) + (count > 4));
}

static inline int vat_textures_of(vat_variant variant) {
    return 1 << variant / VAT_ONE_TEXTURE >> 1;
}

// Whether the shaders are written for this set of switches.
bool vat_variant_is_legal(vat_variant variant);

// All that a program's text depends on.
typedef struct vat_program_request {
    vat_variant variant;
    bool is_es;
    const char *shading;              // the host's GLSL, for VAT_SWITCH(SHADING)
    const vat_mixing_shaders *mixing; // for VAT_SWITCH(MIXING)
} vat_program_request;

// The text of one stage, in pieces. It is too large for the stack that Emscripten gives.
typedef struct vat_shader_source {
    const char *pieces[24];
    int count;
    char preamble[12288], renames[16384], undefines[20480];
} vat_shader_source;

void vat_write_shader_source(vat_shader_source *source, const vat_program_request *request,
                             bool fragment);

// What comes before the names of the library's uniforms. It keeps them apart from the host's.
const char *vat_name_prefix(vat_variant variant);

#endif
