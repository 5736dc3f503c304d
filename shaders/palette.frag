// See palette.vert.

in vec4 v_texels[ENTRY_TEXELS];
in vec3 v_entry;

layout(location = 0) out uvec4 o_words;

void main() {
    // The host may have left lines wide, so the row is tested too.
    ivec2 offset = ivec2(gl_FragCoord.xy) - ivec2(v_entry.xy + 0.5);
    if (offset.x < 0 || offset.x >= int(v_entry.z + 0.5) || offset.y != 0)
        discard;
    vec4 texel = v_texels[0];
    for (int i = 1; i < int(ENTRY_TEXELS); i++)
        texel = i == offset.x ? v_texels[i] : texel;
    o_words = floatBitsToUint(texel);
}
