// The fragment's material beyond its base colour, and the light on it.

struct vat_material {
    vec3 emissive; // linear
    vec3 normal;   // of the front face
    float metallic, roughness;
    float curvature; // how far the surface turns within this pixel
};

#if VAT_3D
uniform uint u_model_tables;

#if VAT_LIGHTS_MATERIAL
vec3 vat_decode_srgb(vec3 c) {
    c = max(c, 0.0);
    return mix(pow((c + 0.055) / 1.055, vec3(2.4)), c / 12.92, lessThan(c, vec3(0.04045)));
}

vec3 vat_encode_srgb(vec3 c) {
    c = max(c, 0.0);
    return mix(1.055 * pow(c, vec3(1.0 / 2.4)) - 0.055, c * 12.92, lessThan(c, vec3(0.0031308)));
}
#endif

#if VAT_READS_MAPS
// Reads one of a part's maps, or gives `otherwise` if it lacks that. `slopes` has the gradients of
// v_uv along x and y, and `axes` becomes the map's own u and v axes.
vec3 vat_read_map(uvec4 part, uint kind, mat2 slopes, vec3 otherwise, out mat2 axes) {
    uint map = WORD(part, PART_MAPS) >> 8u * kind;
    vec2 origin = vec2(0.0);
    axes = mat2(1.0);
    if ((map & PART_MAP_TEXTURE) == 0u)
        return otherwise;
    if ((map & PART_MAP_MOVED) != 0u) {
        uint address = WORD(part, PART_EXTRAS) + TEXEL_OF(PART_EXTRAS_MAPS) + kind * PART_MAP_TEXELS;
        axes = mat2(uintBitsToFloat(table(address)));
        origin = uintBitsToFloat(table(address + 1u).xy);
    }
    return read_texture((map & PART_MAP_TEXTURE) - 1u, axes * v_uv + origin, axes * slopes[0], axes * slopes[1]).rgb;
}
#endif

#if VAT_NORMAL_MAPS
vec3 vat_unit(vec3 v) {
    float longest = max(max(abs(v.x), abs(v.y)), abs(v.z));
    return longest > 1e-30 ? normalize(v / longest) : vec3(0.0);
}

// Turns a normal map's vector into the world. The tangents are the directions on the surface in
// which u and v grow, found from their slopes on the screen, so they follow any pose or mirroring.
vec3 vat_bend_normal(vec3 normal, vec3 bump, mat2 slopes, vec3 along_x, vec3 along_y) {
    float handedness = dot(normal, cross(along_x, along_y)) < 0.0 ? -1.0 : 1.0;
    vec3 per_x = cross(along_y, normal) * handedness, per_y = cross(normal, along_x) * handedness;
    vec3 right = vat_unit(per_x * slopes[0].x + per_y * slopes[1].x);
    vec3 down = vat_unit(per_x * slopes[0].y + per_y * slopes[1].y);
    return vat_unit(right * bump.x - down * bump.y + normal * max(bump.z, 1e-3));
}
#endif

// This takes gradients, so it comes before any discard.
vat_material vat_read_material() {
    uvec4 part = table(u_model_tables - 1u - uint(v_vat_part + 0.5));
    vec3 normal = v_normal * inversesqrt(max(dot(v_normal, v_normal), 1e-12));
    vec3 turn = max(abs(dFdx(normal)), abs(dFdy(normal)));
    vec2 factors = unpack_position(WORD(part, PART_FINISH)) / 65535.0;
    vat_material m = vat_material(vec3(0.0), normal, factors.x, factors.y, max(max(turn.x, turn.y), turn.z));
#if VAT_READS_MAPS
    mat2 slopes = mat2(dFdx(v_uv), dFdy(v_uv)), axes;
    uvec4 extras = table(WORD(part, PART_EXTRAS) + TEXEL_OF(PART_EXTRAS_EMISSIVE));
#endif
#if VAT_NORMAL_MAPS
    vec3 along_x = dFdx(v_vat_offset), along_y = dFdy(v_vat_offset);
#endif
#if VAT_EMISSIVE
    m.emissive = FLOAT3(extras, PART_EXTRAS_EMISSIVE) * v_vat_tint;
    if (m.emissive != vec3(0.0))
        m.emissive *= vat_decode_srgb(vat_read_map(part, PART_MAP_EMISSIVE, slopes, vec3(1.0), axes));
#endif
#if VAT_METAL_MAPS
    vec3 finish = vat_read_map(part, PART_MAP_METALLIC_ROUGHNESS, slopes, vec3(1.0), axes);
    m.roughness *= finish.g;
    m.metallic *= finish.b;
#endif
#if VAT_NORMAL_MAPS
    // A triangle of a coarse level may have one UV throughout, whose slopes are only rounding.
    vec2 change = abs(slopes[0]) + abs(slopes[1]);
    bool has_frame = any(greaterThan(change, 1e-6 * abs(v_uv)));
    if (has_frame && (WORD(part, PART_MAPS) >> 8u * PART_MAP_NORMAL & PART_MAP_TEXTURE) != 0u) {
        vec3 bump = 2.0 * vat_read_map(part, PART_MAP_NORMAL, slopes, vec3(0.0), axes) - 1.0;
        bump.xy *= FLOAT(extras, PART_EXTRAS_NORMAL_SCALE);
        m.normal = vat_bend_normal(normal, bump, axes * slopes, along_x, along_y);
    }
#endif
    return m;
}

#if VAT_HIGHLIGHTS
uniform vec4 u_vat_eye;

// What a GGX surface reflects of light that comes evenly from all round: x if it is a perfect
// metal, and y if it is a black one. Both are fitted to a numerical integration, to within 0.04.
vec2 vat_ggx_albedo(float roughness, float nv) {
    float a = roughness * roughness, graze = 1.0 - nv;
    return vec2(1.0 / max(1.0 + a * (1.025 - 1.275 * nv + a * (3.449 * nv - 0.933)), 1.0),
                max(pow(graze, 5.0) / (1.0 + 1.704 * a / (nv + 0.089)) - 0.043 * roughness * graze * graze, 0.0));
}

// The same for any colour, with what bounces between the facets (Fdez-Aguera, 2019).
vec3 vat_ggx_reflectance(vec3 f0, vec2 albedo) {
    vec3 first_bounce = mix(vec3(albedo.y), vec3(albedo.x), f0), mean_fresnel = f0 + (1.0 - f0) / 21.0;
    return first_bounce / (1.0 - (1.0 - albedo.x) * mean_fresnel);
}

// glTF's metallic-roughness model. Its ambient light comes evenly from all round, so that metals
// are not black outside their highlights.
vec3 vat_reflect_light(vec3 base, vat_material m, vec3 normal, vec3 light[3]) {
    const vec3 DIELECTRIC = vec3(0.04);
    vec3 to_eye = u_vat_eye.w == 0.0 ? u_vat_eye.xyz : -normalize(v_vat_offset);
    vec3 halfway = to_eye + light[0];
    halfway *= inversesqrt(max(dot(halfway, halfway), 1e-12));
    float nl = clamp(dot(normal, light[0]), 0.0, 1.0), nv = clamp(dot(normal, to_eye), 0.0, 1.0);
    float nh = clamp(dot(normal, halfway), 0.0, 1.0), vh = clamp(dot(to_eye, halfway), 0.0, 1.0);
    // A highlight that is smaller than a pixel would sparkle.
    float roughness = min(max(m.roughness, 0.045) + m.curvature, 1.0);
    float a2 = pow(roughness, 4.0), spread = nh * nh * (a2 - 1.0) + 1.0;
    float masking = nl * sqrt(mix(nv * nv, 1.0, a2)) + nv * sqrt(mix(nl * nl, 1.0, a2));
    float lobe = a2 / (spread * spread) * 0.5 / max(masking, 1e-6);
    float fresnel = pow(1.0 - vh, 5.0);

    vec2 albedo = vat_ggx_albedo(roughness, nv);
    vec3 f0 = mix(DIELECTRIC, base, m.metallic), diffuse = base * (1.0 - m.metallic);
    vec3 direct = diffuse * (1.0 - DIELECTRIC) * (1.0 - fresnel) +
                  lobe * mix(f0, vec3(1.0), fresnel) * (1.0 + f0 * (1.0 / albedo.x - 1.0));
    vec3 coat = vat_ggx_reflectance(DIELECTRIC, albedo);
    vec3 ambient = mix(coat + base * (1.0 - coat), vat_ggx_reflectance(base, albedo), m.metallic);
    return direct * nl * light[1] + ambient * light[2];
}
#elif VAT_LIGHTS_MATERIAL
vec3 vat_reflect_light(vec3 base, vat_material m, vec3 normal, vec3 light[3]) {
    return base * (light[2] + light[1] * max(dot(normal, light[0]), 0.0));
}
#endif

#if VAT_LIGHTS_MATERIAL
// Takes a premultiplied sRGB albedo, and gives such a colour.
vec4 vat_light_material(vat_material m, vec4 albedo, vec3 normal, vec3 light[3]) {
    vec3 color = vat_decode_srgb(albedo.rgb / max(albedo.a, 1e-6));
    if (v_light.a > 0.0)
        color = vat_reflect_light(color, m, normal, light);
    color = vat_encode_srgb(color + m.emissive);
    // Past 1, a see-through surface would hide more than its alpha allows.
    color = albedo.a < 1.0 ? min(color, 1.0) : color;
    return vec4(color + v_dark, 1.0) * albedo.a;
}
#endif

#else
vat_material vat_read_material() {
    return vat_material(vec3(0.0), vec3(0.0, 0.0, 1.0), 0.0, 1.0, 0.0);
}
#endif
