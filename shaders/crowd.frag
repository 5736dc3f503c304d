// Colours are premultiplied throughout, which makes an additive part one with alpha 0.

#if VAT_DUAL_SOURCE
layout(location = 0, index = 0) out mediump vec4 o_color;
layout(location = 0, index = 1) out mediump vec4 o_kept; // how much of the target stays
#else
layout(location = 0) out mediump vec4 o_color;
#endif

#if VAT_MASKS
vec2 mask_vertex(uvec2 keys, uint index, float share) {
    return mix(unpack_position(data_word(keys.x + index)), unpack_position(data_word(keys.y + index)), share);
}

// Counts the edges to the right of the point, so the polygon may be concave.
bool mask_lets_through() {
    uvec3 mask = uvec3(v_mask + vec3(0.5, 0.5, 0.25));
    uint count = min(mask.z, MAX_MASK_VERTICES);
    uvec2 keys = (mask.x | (mask.y & MASK_ADDRESS) << 16) + uvec2(0u, (mask.y & MASK_MOVES) != 0u ? count : 0u);
    float share = 2.0 * (v_mask.z - float(count));
    bool through = (mask.y & MASK_INVERSE) != 0u;
    vec2 a = mask_vertex(keys, count - 1u, share) - v_in_mask;
    for (uint i = 0u; i < count; i++) {
        vec2 b = mask_vertex(keys, i, share) - v_in_mask;
        if ((a.y > 0.0) != (b.y > 0.0) && (a.x * b.y > b.x * a.y) == (b.y > 0.0))
            through = !through;
        a = b;
    }
    return through;
}
#endif

#if VAT_SHADING
struct vat_fragment {
    vec4 color, albedo;
    vec2 uv;
    vec3 position, normal;
    float value;
    vec3 emissive;
    float metallic, roughness;
    int model, part, level;
};

uniform uint u_level;

vec4 vat_shade(vat_fragment f);
#endif

#if VAT_3D
uniform vec3 u_light[3]; // its direction, its colour, the ambient
uniform uint u_translucent;

vec4 color_surface(mediump vec4 texel, out vec4 albedo, out vec3 normal) {
    normal = v_normal * inversesqrt(max(dot(v_normal, v_normal), 1e-12));
#if VAT_TWO_SIDED
    // Mesa's softpipe finds a true gl_FrontFacing unequal to any other true.
    bool faces_us = (gl_FrontFacing ? v_sides : -v_sides) > 0.0;
    normal = faces_us ? normal : -normal;
#endif
#if VAT_FACE_TEST
    if (!faces_us && abs(v_sides) < 1.5)
        discard;
#endif
#if VAT_ALPHA_TEST
    if (texel.a * v_cutoff.y < v_cutoff.x)
        discard;
#endif
    float alpha = abs(v_light.a) * (u_translucent == 0u ? 1.0 : texel.a);
    vec3 color = texel.rgb / max(texel.a, 1.0 / 255.0) * v_light.rgb;
    albedo = vec4(color, 1.0) * alpha;
    // Light adds up linearly, and the colour is sRGB.
    vec3 light = u_light[2] + u_light[1] * max(dot(normal, u_light[0]), 0.0);
    if (v_light.a > 0.0)
        color *= pow(max(light, 0.0), vec3(1.0 / 2.2));
    return vec4(color + v_dark, 1.0) * alpha;
}
#else
uniform float u_least_alpha;

vec4 color_surface(mediump vec4 texel, out vec4 albedo, out vec3 normal) {
    mediump vec4 color = texel * v_light;
#if VAT_DARK
    if (HAS_EFFECTS) {
        uvec2 effects = uvec2(v_effects + 0.5);
        mediump vec3 dark = vec3(uvec3(effects.x >> 9, effects.y, effects.y >> 8) & 0xFFu) / 255.0 * v_light.a;
        color.rgb = min(color.rgb + max(texel.a - texel.rgb, 0.0) * dark, max(texel.rgb, texel.a) * v_light.a);
    }
#endif
#if VAT_ALPHA_TEST
    if (max(max(color.r, color.g), max(color.b, color.a)) < u_least_alpha)
        discard;
#endif
#if VAT_MASKS
    if (v_mask.z > 0.5 && !mask_lets_through())
        discard;
#endif
    albedo = color;
    normal = vec3(0.0, 0.0, 1.0);
    return color;
}
#endif

#if VAT_SRGB
vec4 to_linear(vec4 color) {
    float alpha = max(max(max(color.r, color.g), max(color.b, 1e-6)), color.a);
    vec3 c = max(color.rgb / alpha, 0.0);
    return vec4(mix(pow((c + 0.055) / 1.055, vec3(2.4)), c / 12.92, lessThan(c, vec3(0.04045))) * alpha, color.a);
}
#endif

#if VAT_BLEND_MODES
void blend(vec4 color) {
    uint mode = BITS(uint(v_effects.y + 0.5), EFFECTS_BLEND);
    o_color = vec4(mode == BLEND_MULTIPLY ? vec3(0.0) : color.rgb, mode == BLEND_ADDITIVE ? 0.0 : color.a);
    vec3 kept = mode == BLEND_MULTIPLY ? 1.0 - color.a + color.rgb
                : mode == BLEND_SCREEN ? 1.0 - color.rgb
                                       : vec3(1.0 - o_color.a);
#if VAT_DUAL_SOURCE
    o_kept = vec4(kept, 1.0 - o_color.a);
#else
    // Without a second output, all three channels keep the same share: exact for greys.
    if (mode >= BLEND_MULTIPLY)
        o_color.a = 1.0 - dot(kept, vec3(0.299, 0.587, 0.114));
#endif
}
#endif

void main() {
    vec4 albedo;
    vec3 normal;
    mediump vec4 texel = read_texel();
#if VAT_READS_MATERIAL
    vat_material material = vat_read_material();
#endif
    vec4 color = color_surface(texel, albedo, normal);
#if VAT_LIGHTS_MATERIAL
    normal = dot(normal, v_normal) < 0.0 ? -material.normal : material.normal;
    color = vat_light_material(material, albedo, normal, u_light);
#endif
#if VAT_SHADING
    color = vat_shade(vat_fragment(color, albedo, v_uv, v_world.xyz, normal, v_world.w, material.emissive,
                                   material.metallic, material.roughness, int(v_vat_model + 0.5),
                                   int(v_vat_part + 1.5) - 1, int(u_level)));
#endif
#if VAT_SRGB
    color = to_linear(color);
#endif
    o_color = color;
#if VAT_DUAL_SOURCE
    o_kept = vec4(1.0 - color.a);
#endif
#if VAT_BLEND_MODES
    if (v_effects.y > 65535.5)
        blend(color);
#endif
}
