// Where palettes lie. src/plan/palette_layout.h has the layout, and palette.vert fills them.
#if VAT_POSING || VAT_PALETTES

// The matrices of an entry. One for a skinned model has only the first.
const int MIXED = 0, FROM = 1, TO = 2;

// In a plain crowd whose instances all have one: the first instance's palette, and each one's length.
uniform uint u_all_palettes[2];

uint own_palette_among_all() {
    return u_all_palettes[0] + uint(gl_InstanceID) * u_all_palettes[1];
}

ivec3 entry_at(uint entry, uint texels) {
    uint in_row = (TEXTURE_WIDTH - 1u) / texels, row = entry / in_row;
    return ivec3((entry - row * in_row) * texels, row % LAYER_ROWS, row / LAYER_ROWS);
}

#endif
#if VAT_PALETTES

uniform highp usampler2DArray u_palettes;

#define entry_texel(at, index) uintBitsToFloat(texelFetch(u_palettes, (at) + ivec3(index, 0, 0), 0))

// An instance's palette, and the pose that it holds, as in its job.
uvec2 find_palette(Instance it) {
#if !VAT_LISTED && !VAT_SINGLY
    if (VAT_FADE == 0 || it.weight == 1.0)
        return uvec2(own_palette_among_all(), 0u);
#endif
    uvec4 halves = uvec4(entry_texel(entry_at(it.palette_key, ENTRY_TEXELS_DIRECTORY), 0) + 0.5);
    return halves.xz | halves.yw << 16;
}

#if VAT_3D
// The rows of one of the matrices of an entry.
mat3x4 entry_rows(ivec3 at, int matrix) {
    return mat3x4(entry_texel(at, 3 * matrix), entry_texel(at, 3 * matrix + 1), entry_texel(at, 3 * matrix + 2));
}
#else
Affine entry_matrix(ivec3 at, int matrix) {
    vec4 translations = entry_texel(at, matrix == TO ? 4 : 3);
    return Affine(entry_texel(at, matrix), matrix == FROM ? translations.zw : translations.xy);
}
#endif

#endif
