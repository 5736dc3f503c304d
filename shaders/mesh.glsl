// Stage 4 for a vertex of a mesh: from its pose to the screen.

#if !VAT_3D
// For flipbooks too.
void pass_2d_color(Instance it, vec4 color, vec3 dark, uint page, uint blend) {
    vec4 light = color * it.tint;
#if VAT_DARK
    // The flash is added to both ends of the tint, and so to every colour between them.
    light.rgb += it.flash.rgb;
    dark = min(dark * it.tint.rgb + it.flash.rgb, 1.0);
#endif
#if VAT_BLEND_MODES
    uvec3 bytes = uvec3(dark * 255.0 + 0.5);
    v_light = vec4(light.rgb, 1.0) * light.a;
    if (!SHADES_LATE && blend == BLEND_ADDITIVE && bytes == uvec3(0u)) {
        v_light.a = 0.0;
        blend = 0u;
    }
    v_effects = vec2(page | bytes.r << 9, bytes.g | bytes.b << 8 | blend << 16);
#else
    v_light = vec4(light.rgb, blend == BLEND_ADDITIVE ? 0.0 : 1.0) * light.a;
#if CHOOSES_PAGE
    v_page = float(page);
#endif
#endif
}
#endif

#if !VAT_QUADS

#if VAT_3D
layout(location = AT_SURFACE) in uvec2 a_surface;
#define a_color unpack_color(a_surface.x)
#define a_material unpack_color(a_surface.y) // cutoff, double-sided, unlit, translucent
#endif

#if VAT_MASKS
// The mask is met where the stronger clip has this point, so in a fade it moves with the part.
void pass_mask(Moment at, uint mask, vec2 steps) {
    if (mask == 0u)
        return;
    Keys keys = find_keys(at, mask - 1u);
    if (keys.copy == 0u)
        return;
    uvec4 polygon = table(track_address(at, mask - 1u) + TEXEL_OF(TRACK_FIRST_VERTEX));
    pass_polygon(keys.values + WORD(polygon, TRACK_FIRST_VERTEX), keys.mix, polygon, steps);
}
#endif

void pass_page_rules(Instance it, uint surface) {
#if VAT_PAGE_RULES
    uvec4 page = table(it.tables - 1u - BITS(surface, SURFACE_PART));
    v_page_area = vec4(unpack_position(WORD(page, PAGE_CORNER)), unpack_position(WORD(page, PAGE_SIZE)));
    v_page_rules = float(WORD(page, PAGE_RULES));
#endif
}

#if VAT_3D
void pass_color(Instance it, Pose pose, uint surface) {
#if CHOOSES_PAGE
    v_page = float(BITS(surface, SURFACE_PAGE));
#endif
    float mirrored = sign(it.scale.x) * sign(it.scale.y) * sign(it.scale.z);
    v_normal = rotate(it.rotation, pose.normal * it.scale.yzx * it.scale.zxy);
#if VAT_ATTACHMENTS
    mat3 rows = mat3(it.parent_rows);
    mat3 turned = mat3(cross(rows[1], rows[2]), cross(rows[2], rows[0]), cross(rows[0], rows[1]));
    v_normal *= turned;
    mirrored *= sign(dot(rows[0], turned[0]));
#endif
    v_normal *= mirrored;
    v_normal *= inversesqrt(max(dot(v_normal, v_normal), 1e-36));
    v_light = pose.color * it.tint * vec4(a_color.rgb, a_material.w > 0.0 ? a_color.a : 1.0);
    v_light.a *= 1.0 - 2.0 * a_material.z;
#if VAT_ALPHA_TEST
    v_cutoff = vec2(a_material.x, a_color.a);
#endif
#if VAT_TWO_SIDED
    v_sides = mirrored * (1.0 + a_material.y);
#endif
#if VAT_DARK
    v_dark = it.flash.rgb;
#endif
}
#else
void pass_color(Instance it, Pose pose, uint surface) {
    pass_2d_color(it, pose.color, pose.dark, BITS(surface, SURFACE_PAGE), BITS(surface, SURFACE_BLEND));
}
#endif

#if VAT_NORMAL_MAPS || VAT_HIGHLIGHTS
uniform vec4 u_vat_eye;
#endif

void pass_material(Instance it, Pose pose, uint part, vec3 world) {
#if VAT_READS_MATERIAL
    v_vat_part = float(part);
#endif
#if VAT_NORMAL_MAPS || VAT_HIGHLIGHTS
    v_vat_offset = world - (u_vat_eye.w == 0.0 ? it.position : u_vat_eye.xyz);
#endif
#if VAT_EMISSIVE
    v_vat_tint = pow(pose.color.rgb * it.tint.rgb, vec3(2.2));
#endif
}

// The vertex in one clip, or in a fade without a skeleton. False if this copy of the part does not show.
bool play_vertex(Instance it, Moment from, Moment to, uint part, uint copy, uint id, out Pose pose) {
    pose = Pose(vec3(0.0), vec3(0.0), vec2(0.0), vec4(0.0), vec3(0.0));
    Moment own = to;
    Keys keys = find_keys(own, part);
#if VAT_FADE
    // The stronger clip that has the part says where in the order it goes, so it shows just once.
    Moment other = from;
    float other_weight = 1.0 - it.weight;
    if (it.weight < 1.0) {
        Keys old = find_keys(from, part);
        if (keys.copy == 0u || (it.weight < 0.5 && old.copy != 0u)) {
            keys = old;
            own = from;
            other = to;
            other_weight = it.weight;
        }
    }
#endif
    if (keys.copy != copy || copy == 0u)
        return false;

    pose = read_pose(own, keys, id);
#if VAT_FADE
    if (it.weight < 1.0)
        pose = fade_pose(pose, own, other, other_weight, part, id);
#endif
#if VAT_BONES_2D
    if ((keys.flags & TRACK_SKINNED) != 0u)
        pose = skin_in_clip(pose, it, own, id);
#endif
#if VAT_MASKS
    pass_mask(own, keys.mask, pose.steps);
#endif
    return true;
}

// `to` is the moment of the instance's own clip, and `from` that of the clip that it fades from.
void show_mesh_vertex(Instance it, Moment from, Moment to, uint id, uint surface, vec2 uv) {
    uint part = BITS(surface, SURFACE_PART), copy = BITS(surface, SURFACE_COPY);
    Pose pose;
#if VAT_FIXED_PARTS
    pose = Pose(vec3(0.0), vec3(0.0), vec2(0.0), vec4(1.0), vec3(0.0));
#else
#if VAT_PALETTES && VAT_FADE
    uvec4 entry = uvec4(0u);
    if (it.weight < 1.0)
        entry = skeleton_entry(to);
#if VAT_MIXING
    if (it.is_mixed) {
        if (!mix_vertex(it, to, part, copy, id, pose))
            return;
    } else
#endif
    if (WORD(entry, CLIP_SKIN_JOINT_TRACKS) != 0u) {
        if (!mix_by_skeleton(it, from, to, WORD(entry, CLIP_SKIN_SKELETON), part, copy, id, pose))
            return;
    } else
#endif
    if (!play_vertex(it, from, to, part, copy, id, pose))
        return;
#endif
    if (VAT_3D == 1 && pose.color.a * it.tint.a == 0.0)
        return; // what cannot be seen must not write depth
#if VAT_SKINNED && VAT_PALETTES
    pose = skin_by_palette(pose, it);
#elif VAT_SKINNED
    pose = skin(pose, from, to, it.weight);
#endif

    vec3 world = to_world(it, pose.position);
    gl_Position = u_view_projection * vec4(world, 1.0);
    v_uv = uv;
    pass_page_rules(it, surface);
    pass_color(it, pose, surface);
    pass_material(it, pose, part, world);
#if VAT_SHADING
    v_world = vec4(world, it.flash.a);
    v_vat_model = float(it.model);
#endif
}

#endif
