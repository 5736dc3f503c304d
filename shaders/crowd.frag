// Colours are premultiplied throughout, which makes an additive part one with alpha 0.

#if VAT_DUAL
layout(location = 0, index = 0) out mediump vec4 o_color;
layout(location = 0, index = 1) out mediump vec4 o_kept; // how much of the target stays
#else
layout(location = 0) out mediump vec4 o_color;
#endif

// Whether the target is sRGB; a bit for each page that is not premultiplied; the least alpha kept.
uniform vec3 u_options;

uniform mediump sampler2D u_pages[VAT_PAGES];

#if VAT_PAGES > 1
// ES 3.0 cannot index samplers by a variable, nor find gradients inside a branch.
mediump vec4 read_page(int page) {
    vec2 dx = dFdx(v_uv), dy = dFdy(v_uv);
#define PAGE(n) textureGrad(u_pages[n], v_uv, dx, dy)
#if VAT_PAGES > 4
    if (page >= 6)
        return page == 6 ? PAGE(6) : PAGE(7);
    if (page >= 4)
        return page == 4 ? PAGE(4) : PAGE(5);
#endif
#if VAT_PAGES > 2
    if (page >= 2)
        return page == 2 ? PAGE(2) : PAGE(3);
#endif
    return page == 0 ? PAGE(0) : PAGE(1);
}
#endif

mediump vec4 read_atlas() {
#if VAT_PAGES > 1
    int page = int(v_page + 0.5);
    mediump vec4 texel = read_page(page);
#else
    int page = 0;
    mediump vec4 texel = texture(u_pages[0], v_uv);
#endif
#if VAT_RICH
    if ((int(u_options.y) >> page & 1) != 0)
        texel.rgb *= texel.a;
#endif
    return texel;
}

#if VAT_CUTOUT && !VAT_3D
vec2 mask_vertex(uvec2 keys, uint index) {
    return mix(unpack_position(data_word(keys.x + index)), unpack_position(data_word(keys.y + index)), v_in_mask.z);
}

// Counts the edges to the right of the point, so the polygon may be concave.
bool mask_lets_through() {
    vec4 mask = floor(v_mask + 0.5);
    uint count = uint(min(abs(mask.w), 1024.0));
    if (count == 0u)
        return true;
    uvec2 keys = (uint(mask.x) << 14) + uint(mask.y) + uvec2(0u, mask.z);
    bool through = mask.w < 0.0;
    vec2 a = mask_vertex(keys, count - 1u) - v_in_mask.xy;
    for (uint i = 0u; i < count; i++) {
        vec2 b = mask_vertex(keys, i) - v_in_mask.xy;
        if ((a.y > 0.0) != (b.y > 0.0) && (a.x * b.y > b.x * a.y) == (b.y > 0.0))
            through = !through;
        a = b;
    }
    return through;
}
#endif

struct vat_fragment {
    vec4 color, albedo;
    vec2 uv;
    vec3 position, normal;
    float value;
};

#if VAT_SHADING
vec4 vat_shade(vat_fragment f);
#endif

#if VAT_3D
uniform vec3 u_light[3]; // its direction, its colour, the ambient

void color_surface(mediump vec4 texel, inout vat_fragment f) {
    int kind = int(v_surface.y + 0.5);
    bool faces_us = gl_FrontFacing == (v_surface.z > 0.0);
    float alpha = texel.a * v_light.a;
#if VAT_CUTOUT
    if (alpha < v_surface.x || (!faces_us && (kind & 1) == 0))
        discard;
#endif
    alpha = ((kind & 4) == 0 ? 1.0 : alpha) * v_surface.w;
    vec3 albedo = texel.rgb / max(texel.a, 1.0 / 255.0) * v_light.rgb;
    f.normal = v_normal * inversesqrt(max(dot(v_normal, v_normal), 1e-12)) * (faces_us ? 1.0 : -1.0);
    vec3 light = u_light[2] + u_light[1] * max(dot(f.normal, u_light[0]), 0.0);
    // Light adds up linearly, and the albedo is sRGB.
    vec3 lit = (kind & 2) == 0 ? albedo * pow(max(light, 0.0), vec3(1.0 / 2.2)) : albedo;
    f.albedo = vec4(albedo, 1.0) * alpha;
    f.color = vec4(lit + v_dark.rgb, 1.0) * alpha;
}
#else
void color_surface(mediump vec4 texel, inout vat_fragment f) {
#if VAT_RICH
    mediump vec3 tinted = texel.rgb * v_light.rgb + max(texel.a - texel.rgb, 0.0) * v_dark.rgb;
    f.color = vec4(min(tinted, max(texel.rgb, texel.a) * v_light.a), texel.a * v_light.a);
#else
    f.color = texel * v_light;
#endif
    f.albedo = f.color;
#if VAT_CUTOUT
    if (max(max(f.color.r, f.color.g), max(f.color.b, f.color.a)) < u_options.z || !mask_lets_through())
        discard;
#endif
}
#endif

#if VAT_RICH
vec4 to_linear(vec4 color) {
    float alpha = max(max(max(color.r, color.g), max(color.b, 1e-6)), color.a);
    vec3 c = max(color.rgb / alpha, 0.0);
    return vec4(mix(pow((c + 0.055) / 1.055, vec3(2.4)), c / 12.92, lessThan(c, vec3(0.04045))) * alpha, color.a);
}

void blend(vec4 color) {
    float mode = floor(v_dark.a + 0.5);
    o_color = vec4(mode == BLEND_MULTIPLY ? vec3(0.0) : color.rgb, mode == BLEND_ADDITIVE ? 0.0 : color.a);
    vec3 kept = mode == BLEND_MULTIPLY ? 1.0 - color.a + color.rgb
                : mode == BLEND_SCREEN ? 1.0 - color.rgb
                                       : vec3(1.0 - o_color.a);
#if VAT_DUAL
    o_kept = vec4(kept, 1.0 - o_color.a);
#else
    // Without a second output, all three channels keep the same share: exact for greys.
    if (mode >= BLEND_MULTIPLY)
        o_color.a = 1.0 - dot(kept, vec3(0.299, 0.587, 0.114));
#endif
}
#endif

void main() {
    vat_fragment f = vat_fragment(vec4(0.0), vec4(0.0), v_uv, vec3(0.0), vec3(0.0, 0.0, 1.0), 0.0);
    color_surface(read_atlas(), f);
#if VAT_SHADING
    f.position = v_world.xyz;
    f.value = v_world.w;
    f.color = vat_shade(f);
#endif
#if VAT_RICH
    blend(u_options.x != 0.0 ? to_linear(f.color) : f.color);
#else
    o_color = f.color;
#endif
}
