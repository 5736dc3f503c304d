// What every stage starts with. Before it come the variant's switches, which src/plan/variant.h
// explains, and the constants of src/plan/layout.h.
//
// Nothing is `flat`: on ANGLE's Metal back end that costs gigabytes. Whole numbers cross to the
// fragment stage as floats that are equal at all three corners.
//
// Adreno keeps a fragment shader's struct members at 16 bits, and some Android drivers never write
// an `inout` struct back. So the fragment stage holds no address, UV or position in a struct, but
// for the copy that vat_shade() gets, and no stage has an `inout` struct.

precision highp float;
precision highp int;

// The value in the bits of a mask.
#define BITS(word, mask) (((word) & (mask)) / ((mask) & (~(mask) + 1u)))

// A field of a layout is the number of its first word. These give the texel that holds it, and read
// it from that texel.
#define TEXEL_OF(field) ((field) / 4u)
#define WORD(texel, field) (texel)[(field) % 4u]
#define WORD2(texel, field) uvec2(WORD(texel, field), WORD(texel, field + 1u))
#define FLOAT(texel, field) uintBitsToFloat(WORD(texel, field))
#define FLOAT2(texel, field) uintBitsToFloat(WORD2(texel, field))
#define FLOAT3(texel, field) vec3(FLOAT2(texel, field), FLOAT(texel, field + 2u))

ivec3 texel_at(uint address) {
    uint row = address / TEXTURE_WIDTH;
    return ivec3(address % TEXTURE_WIDTH, row % LAYER_ROWS, row / LAYER_ROWS);
}

uniform highp usampler2DArray u_words;
uniform highp usampler2DArray u_tables;

uvec4 table(uint address) {
    return texelFetch(u_tables, texel_at(address), 0);
}

// One texel of vat-data.png, R lowest. A skinned model keeps four in each texel of the tables.
uint data_word(uint address) {
#if VAT_SKINNED
    return table(address / 4u)[address % 4u];
#else
    return texelFetch(u_words, texel_at(address), 0).r;
#endif
}

// The size of an entry of the palettes that this variant reads or writes.
const uint MIX_ENTRY_TEXELS = VAT_3D == 1 ? ENTRY_TEXELS_MIX_3D : ENTRY_TEXELS_MIX_2D;
#if VAT_POSING && VAT_MIXING
const uint ENTRY_TEXELS = MIX_ENTRY_TEXELS;
#elif VAT_SKINNED
const uint ENTRY_TEXELS = ENTRY_TEXELS_SKINNED;
#elif VAT_3D
const uint ENTRY_TEXELS = ENTRY_TEXELS_3D;
#else
const uint ENTRY_TEXELS = ENTRY_TEXELS_2D;
#endif

vec2 unpack_position(uint word) {
    return vec2(word & 0xFFFFu, word >> 16);
}

vec4 unpack_color(uint word) {
    return vec4(uvec4(word, word >> 8, word >> 16, word >> 24) & 0xFFu) / 255.0;
}

// Outside the view, and the same for all corners, so the triangle is dropped.
const vec4 NOWHERE = vec4(0.0, 0.0, 2.0, 1.0);
