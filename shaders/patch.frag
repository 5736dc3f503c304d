// See patch.vert.

in vec4 v_low, v_high;

layout(location = 0) out uvec4 o_words;

void main() {
    o_words = uvec4(v_low + 0.5) | uvec4(v_high + 0.5) << 16;
}
