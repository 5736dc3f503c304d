// Stage 3: from a frame to a pose. docs/format.md describes tracks, states and keys.

// One part or bone at one moment.
struct Keys {
    uint copy;    // which of its submeshes shows, from 1; 0 when it is absent
    uint mask;    // the part that clips it, from 1
    uint flags;
    uvec2 values; // the addresses of two keys, less the part's first vertex
    uvec2 colors;
    float mix;
};

uint track_address(Moment at, uint channel) {
    return at.tables + CLIP_SKIN_TEXELS + TRACK_TEXELS * channel;
}

Keys find_keys(Moment at, uint channel) {
    uvec4 track = table(track_address(at, channel));
    Keys keys;
    keys.flags = WORD(track, TRACK_FLAGS);
    bool varies = (keys.flags & TRACK_STATE_VARIES) != 0u;
    uint state = varies ? data_word(WORD(track, TRACK_STATE) + at.frame) : WORD(track, TRACK_STATE);
    keys.copy = BITS(state, STATE_COPY);
    keys.mask = BITS(state, STATE_MASK);
    keys.mix = (state & STATE_HOLD) == 0u ? at.mix : 0.0;
    uvec2 key = (varies ? BITS(state, STATE_KEY) : at.frame) + uvec2(0u, keys.mix > 0.0);
    uint color_words = (keys.flags & TRACK_COLOR_VARIES) == 0u ? 0u : (keys.flags & TRACK_DARK) == 0u ? 1u : 2u;
    keys.values = WORD(track, TRACK_VALUES) + key * BITS(keys.flags, TRACK_KEY_WORDS);
    keys.colors = WORD(track, TRACK_COLORS) + key * color_words;
    return keys;
}

vec4 mix_colors(Keys keys, uint word) {
    if ((keys.flags & (TRACK_COLOR_VARIES | TRACK_DARK)) == 0u)
        return unpack_color(keys.colors.x);
    return mix(unpack_color(data_word(keys.colors.x + word)),
               unpack_color(data_word(keys.colors.y + word)), keys.mix);
}

struct Pose {
    vec3 position, normal;
    vec2 steps; // x and y as they are stored
    vec4 color;
    vec3 dark;
};

#if VAT_3D
vec3 unpack_normal(uint word) {
    vec2 folded = vec2(word >> 16 & 0xFFu, word >> 24) / 127.0 - 1.0;
    float z = 1.0 - abs(folded.x) - abs(folded.y);
    return normalize(vec3(folded + min(z, 0.0) * sign(folded), z));
}
#endif

// For a part that is present.
Pose read_pose(Moment at, Keys keys, uint id) {
    Pose pose = Pose(vec3(0.0), vec3(0.0, 0.0, 1.0), vec2(0.0), mix_colors(keys, 0u), vec3(0.0));
#if VAT_DARK && !VAT_3D
    if ((keys.flags & TRACK_DARK) != 0u)
        pose.dark = mix_colors(keys, 1u).rgb;
#endif
#if VAT_BONES_2D || (VAT_PALETTES && !VAT_3D)
    if ((keys.flags & TRACK_SKINNED) != 0u)
        return pose;
#endif
#if !VAT_SKINNED
    uvec2 address = keys.values + id * (VAT_3D == 1 ? 2u : 1u);
    uvec4 range = table(at.tables + TEXEL_OF(CLIP_SKIN_ORIGIN));
    pose.steps = mix(unpack_position(data_word(address.x)), unpack_position(data_word(address.y)), keys.mix);
    pose.position.xy = FLOAT2(range, CLIP_SKIN_ORIGIN) + pose.steps * FLOAT2(range, CLIP_SKIN_STEP);
#if VAT_3D
    uint from = data_word(address.x + 1u), to = data_word(address.y + 1u);
    uvec4 depth = table(at.tables + TEXEL_OF(CLIP_SKIN_ORIGIN_Z));
    float z_steps = mix(float(from & 0xFFFFu), float(to & 0xFFFFu), keys.mix);
    pose.position.z = FLOAT(depth, CLIP_SKIN_ORIGIN_Z) + z_steps * FLOAT(depth, CLIP_SKIN_STEP_Z);
    pose.normal = mix(unpack_normal(from), unpack_normal(to), keys.mix);
#endif
#endif
    return pose;
}

#if VAT_MASKS
// `keys` are the addresses of a mask's two keys, and `polygon` is the second texel of its track.
// `steps` is the vertex's place among the mask's stored positions.
void pass_polygon(uvec2 keys, float key_mix, uvec4 polygon, vec2 steps) {
    int count = int(WORD(polygon, TRACK_VERTEX_COUNT));
    uint flags = (keys.y != keys.x ? MASK_MOVES : 0u) | (count < 0 ? MASK_INVERSE : 0u);
    v_mask = vec3(keys.x & MASK_ADDRESS, keys.x >> 16 | flags, float(abs(count)) + 0.5 * key_mix);
    v_in_mask = steps;
}
#endif

#if VAT_FADE
// Mixes the pose of the stronger clip with the other's, for a model that has no skeleton.
// A part that the other lacks follows its anchor instead, and is solid until its own clip's weight
// falls under a half.
Pose fade_pose(Pose pose, Moment own, Moment other, float other_weight, uint part, uint id) {
    Keys keys = find_keys(other, part);
    if (keys.copy != 0u) {
        Pose far = read_pose(other, keys, id);
        pose.position = mix(pose.position, far.position, other_weight);
        pose.normal = mix(pose.normal, far.normal, other_weight);
        pose.color = mix(pose.color, far.color, other_weight);
        pose.dark = mix(pose.dark, far.dark, other_weight);
        return pose;
    }
    pose.color.a *= min(2.0 - 2.0 * other_weight, 1.0);
    uvec4 anchor = table(track_address(own, part) + TEXEL_OF(TRACK_ANCHOR_PART));
    uint anchor_part = WORD(anchor, TRACK_ANCHOR_PART), anchor_id = WORD(anchor, TRACK_ANCHOR_VERTEX);
    if (anchor_part != 0u) {
        Keys here = find_keys(own, anchor_part - 1u), there = find_keys(other, anchor_part - 1u);
        if (here.copy != 0u && there.copy != 0u)
            pose.position += other_weight * (read_pose(other, there, anchor_id).position -
                                             read_pose(own, here, anchor_id).position);
    }
    return pose;
}
#endif
