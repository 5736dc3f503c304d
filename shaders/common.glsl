// What every stage starts with. The renderer puts the version and these switches before it:
//
//   VAT_LISTED    instances are read from a texture, through the draw list
//   VAT_CHUNKS    and so is the mesh, a few quads an instance, which lets models mix
//   VAT_3D        positions have a z, and there is light
//   VAT_BONES     3D, skinned here
//   VAT_FADE      some instance is in a crossfade
//   VAT_RICH      dark tints, flashes, all blend modes, sRGB targets, straight host textures
//   VAT_CUTOUT    fragments can be discarded: by a mask, by their alpha, or as back faces
//   VAT_DUAL      dual-source blending
//   VAT_SHADING   the host gives vat_shade()
//   VAT_PAGES     how many atlas pages it can choose among: 1, 2, 4 or 8
//
// Nothing is `flat`: on ANGLE's Metal back end that costs gigabytes. Whole numbers cross to the
// fragment stage as floats that are equal at all three corners.

precision highp float;
precision highp int;

const uint TEXTURE_WIDTH = 2048u;

// Data textures are read as arrays, row after row.
ivec2 texel_at(uint address) {
    return ivec2(address % TEXTURE_WIDTH, address / TEXTURE_WIDTH);
}

uniform highp usampler2DArray u_data;

uvec4 data_texel(uint address) {
    ivec2 at = texel_at(address);
    return texelFetch(u_data, ivec3(at.x, at.y & 2047, at.y >> 11), 0);
}

// One texel of vat-data.png, R lowest. Bone models keep four in each texel of the texture.
uint data_word(uint address) {
#if VAT_BONES
    return data_texel(address / 4u)[address % 4u];
#else
    return data_texel(address).r;
#endif
}

vec2 unpack_position(uint word) {
    return vec2(word & 0xFFFFu, word >> 16);
}

vec4 unpack_color(uint word) {
    return vec4(uvec4(word, word >> 8, word >> 16, word >> 24) & 0xFFu) / 255.0;
}
