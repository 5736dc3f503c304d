// Stage 4: from a pose to the screen.

// x is the vertex's ID. y has its part, which copy of it this is, its page and its blend mode.
// A chunk has only the number of the corner in x, and finds the rest in u_corners.
layout(location = 0) in uvec2 a_position;
#if VAT_CHUNKS
const uint CHUNK_CORNERS = 96u;
uniform highp usampler2D u_corners;
#else
layout(location = 1) in vec2 a_uv;
#endif
#if VAT_3D
layout(location = 7) in vec4 a_color;
layout(location = 8) in vec4 a_material; // cutoff, double-sided, unlit, translucent
#endif

#if VAT_CUTOUT && !VAT_3D
// The mask is met where the stronger clip has this point, so in a fade it moves with the part.
void pass_mask(Moment at, uint mask, vec2 steps) {
    v_mask = vec4(0.0);
    v_in_mask = vec3(0.0);
    if (mask == 0u)
        return;
    Keys keys = find_keys(at, mask - 1u);
    if (keys.place == 0u)
        return;
    uvec2 polygon = table(track_address(at, mask - 1u) + 1u).zw; // its first vertex, and its count
    uint address = keys.values.x + polygon.x;
    v_mask = vec4(address >> 14, address & 16383u, keys.values.y - keys.values.x, int(polygon.y));
    v_in_mask = vec3(steps, keys.mix);
}
#endif

void pass_color(Instance it, Pose pose, float blend) {
    vec4 light = pose.color * it.tint;
#if VAT_3D
    light *= a_color;
    float kind = dot(a_material.yzw, vec3(1.0, 2.0, 4.0));
    float mirrored = sign(it.scale.x) * sign(it.scale.y) * sign(it.scale.z);
    v_surface = vec4(a_material.x, kind, mirrored, pose.color.a * it.tint.a);
    v_normal = rotate(it.rotation, pose.normal * it.scale.yzx * it.scale.zxy * mirrored);
    v_normal *= inversesqrt(max(dot(v_normal, v_normal), 1e-36));
    // The material's own alpha meets the cutoff, and only the rest makes it see-through.
    v_light = vec4(light.rgb, a_color.a);
    v_dark = vec4(it.flash.rgb, 0.0);
#elif VAT_RICH
    // The flash is added to both ends of the tint, and so to every colour between them.
    v_light = vec4(light.rgb + it.flash.rgb, 1.0) * light.a;
    v_dark = vec4((pose.dark * it.tint.rgb + it.flash.rgb) * light.a, blend);
#else
    v_light = vec4(light.rgb, blend == BLEND_ADDITIVE ? 0.0 : 1.0) * light.a;
#endif
}

void main() {
#if VAT_CHUNKS
    uvec4 corner = texelFetch(u_corners, texel_at(a_entry.y * CHUNK_CORNERS + a_position.x), 0);
    uint id = corner.x, surface = corner.y;
    v_uv = uintBitsToFloat(corner.zw);
#else
    uint id = a_position.x, surface = a_position.y;
    v_uv = a_uv;
#endif
    uint part = surface & 0x3FFFu, copy = surface >> 14 & 0xFFu;
    gl_Position = NOWHERE;
    Instance it = read_instance();
    if (it.step == 0u)
        return;

    Moment to = find_moment(it, it.play), from = to, own = to;
    Keys keys = find_keys(own, part);
#if VAT_FADE
    // The stronger clip that has the part says where in the order it goes, so it shows just once.
    Moment other = to;
    float other_weight = 0.0;
    if (it.weight < 1.0) {
        other = from = find_moment(it, it.fading);
        other_weight = 1.0 - it.weight;
        Keys old = find_keys(from, part);
        if (keys.place == 0u || (it.weight < 0.5 && old.place != 0u)) {
            keys = old;
            own = from;
            other = to;
            other_weight = it.weight;
        }
    }
#endif
    if (keys.place != copy || copy == 0u)
        return;

    Pose pose = read_pose(own, keys, id);
#if VAT_FADE
    if (it.weight < 1.0)
        pose = fade_pose(pose, own, other, other_weight, part, id);
#endif
#if VAT_BONES
    skin(from, to, it.weight, pose);
#endif

    vec3 world = to_world(it, pose.position);
    gl_Position = u_view_projection * vec4(world, 1.0);
    pass_color(it, pose, float(surface >> 25));
#if VAT_PAGES > 1
    v_page = float(surface >> 22 & 7u);
#endif
#if VAT_CUTOUT && !VAT_3D
    pass_mask(own, keys.mask, pose.steps);
#endif
#if VAT_SHADING
    v_world = vec4(world, it.flash.a);
#endif
}
