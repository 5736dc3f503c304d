// The fragment's texel, premultiplied: from the atlas, a page's own texture or the flipbook sheet.

#if VAT_ATLAS
uniform mediump sampler2DArray u_atlas;
uniform mediump float u_atlas_layer;
#endif
#if VAT_TEXTURES > 0
uniform mediump sampler2D u_textures[VAT_TEXTURES];
uniform uint u_straight_alpha;
#endif
#if VAT_FLIPBOOKS
uniform mediump sampler2D u_flipbooks;
#endif

#if VAT_PAGE_RULES
// Brings a coordinate, in pixels, into its page.
float wrap(float at, float size, uint rule) {
    if (rule == WRAP_REPEAT)
        return mod(at, size);
    return rule == WRAP_MIRROR ? size - abs(mod(at, 2.0 * size) - size) : at;
}

// Filters within one mip level as GL would, were the page a texture by itself.
mediump vec4 filter_level(vec2 at, vec4 area, uint rules, float layer, float level) {
    vec2 atlas_size = vec2(textureSize(u_atlas, 0).xy);
    float texel = exp2(level);
    vec2 size = ceil(area.zw / texel) * texel;
    if ((rules & RULE_NEAREST) != 0u)
        at = (floor(at / texel) + 0.5) * texel;
    vec2 inside = clamp(at, vec2(0.5 * texel), size - 0.5 * texel);
#define TAP(x, y) textureLod(u_atlas, vec3((area.xy + vec2(x, y)) / atlas_size, layer), level)
    mediump vec4 color = TAP(inside.x, inside.y);

    // Within half a texel of the edge of a page that repeats, the opposite edge shows too.
    bvec2 repeats = equal(uvec2(BITS(rules, RULE_WRAP_U), BITS(rules, RULE_WRAP_V)), uvec2(WRAP_REPEAT));
    vec2 across = vec2(repeats) * abs(at - inside) / texel, opposite = size - inside;
    if (across == vec2(0.0))
        return color;
    return mix(mix(color, TAP(opposite.x, inside.y), across.x),
               mix(TAP(inside.x, opposite.y), TAP(opposite.x, opposite.y), across.x), across.y);
}

mediump vec4 read_by_rules(float layer, vec2 dx, vec2 dy) {
    vec2 atlas_size = vec2(textureSize(u_atlas, 0).xy);
    vec4 area = floor(v_page_area + 0.5);
    uint rules = uint(v_page_rules + 0.5);
    vec2 at = v_uv * atlas_size - area.xy;
    at = vec2(wrap(at.x, area.z, BITS(rules, RULE_WRAP_U)), wrap(at.y, area.w, BITS(rules, RULE_WRAP_V)));
    float footprint = max(max(length(dx * atlas_size), length(dy * atlas_size)), 1.0);
    float level = min(log2(footprint), float(BITS(rules, RULE_MIP_LEVELS))), finer = floor(level);
    mediump vec4 color = filter_level(at, area, rules, layer, finer);
    if (level > finer)
        color = mix(color, filter_level(at, area, rules, layer, finer + 1.0), level - finer);
    return color;
}
#endif

#if VAT_TEXTURES > 0
mediump vec4 premultiply(mediump vec4 texel, uint index) {
#if VAT_STRAIGHT_ALPHA
    if ((u_straight_alpha >> index & 1u) != 0u)
        texel.rgb *= texel.a;
#endif
    return texel;
}

// ES 3.0 cannot index samplers by a variable.
mediump vec4 read_texture(uint index, vec2 uv, vec2 dx, vec2 dy) {
#define TEXTURE(n) textureGrad(u_textures[n], uv, dx, dy)
#if VAT_TEXTURES > 4
    if (index >= 6u)
        return index == 6u ? TEXTURE(6) : TEXTURE(7);
    if (index >= 4u)
        return index == 4u ? TEXTURE(4) : TEXTURE(5);
#endif
#if VAT_TEXTURES > 2
    if (index >= 2u)
        return index == 2u ? TEXTURE(2) : TEXTURE(3);
#endif
#if VAT_TEXTURES > 1
    if (index == 1u)
        return TEXTURE(1);
#endif
    return TEXTURE(0);
}
#endif

// Gradients cannot be found inside a branch, so all that needs them comes before the first.
mediump vec4 read_texel() {
#if VAT_QUADS
    return texture(u_flipbooks, v_uv);
#elif VAT_ONE_LAYER
    return texture(u_atlas, vec3(v_uv, u_atlas_layer));
#elif !CHOOSES_PAGE
    return premultiply(texture(u_textures[0], v_uv), 0u);
#else
#if VAT_BLEND_MODES
    float page = v_effects.x - 512.0 * floor((v_effects.x + 0.5) / 512.0);
#else
    float page = v_page;
#endif
    vec2 dx = dFdx(v_uv), dy = dFdy(v_uv);
#if VAT_ATLAS && !VAT_PAGE_RULES
    // A fragment of another texture reads one texel that stays in the cache.
    bool in_atlas = VAT_TEXTURES + VAT_FLIPBOOKS == 0 || page < float(PAGE_FIRST_TEXTURE) - 0.5;
    mediump vec4 texel = texture(u_atlas, in_atlas ? vec3(v_uv, page) : vec3(0.0));
#endif
#if VAT_FLIPBOOKS
    if (page > float(PAGE_SHEET) - 0.5)
        return textureGrad(u_flipbooks, v_uv, dx, dy);
#endif
#if VAT_TEXTURES > 0
    if (VAT_ATLAS == 0 || page > float(PAGE_FIRST_TEXTURE) - 0.5) {
        uint index = uint(page + 0.5) - PAGE_FIRST_TEXTURE;
        return premultiply(read_texture(index, v_uv, dx, dy), index);
    }
#endif
#if VAT_PAGE_RULES
    return read_by_rules(page, dx, dy);
#elif VAT_ATLAS
    return texel;
#else
    return vec4(0.0);
#endif
#endif
}
