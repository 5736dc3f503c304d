// Writes scattered texels of the crowd's texture, each by drawing one point.

layout(location = AT_POSITION) in uint a_address;
layout(location = AT_ITEM) in uvec4 a_words;

uniform uint u_layer[2]; // the one that is the target, and its rows

// The words cross as halves, which floats hold exactly.
out vec4 v_low, v_high;

void main() {
    ivec3 at = texel_at(a_address);
    vec2 centre = (vec2(at.xy) + 0.5) / vec2(TEXTURE_WIDTH, u_layer[1]);
    gl_Position = uint(at.z) == u_layer[0] ? vec4(2.0 * centre - 1.0, 0.0, 1.0) : NOWHERE;
    gl_PointSize = 1.0;
    v_low = vec4(a_words & 0xFFFFu);
    v_high = vec4(a_words >> 16);
}
