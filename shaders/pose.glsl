// Stage 3: from a frame to a pose. docs/format.md describes tracks, states and keys.

const uint STATE_VARIES = 1u, COLOR_VARIES = 4u, DARK = 8u, WIDE = 16u;

// One part or bone at one moment.
struct Keys {
    uint place;   // 0 when it is absent
    uint mask;    // the part that clips it, from 1
    uint flags;
    uvec2 values; // the addresses of two keys, less the part's first vertex
    uvec2 colors;
    float mix;
};

uint track_address(Moment at, uint channel) {
    return at.take + 2u + 2u * channel;
}

Keys find_keys(Moment at, uint channel) {
    uvec4 track = table(track_address(at, channel));
    Keys keys;
    keys.flags = track.w;
    bool varies = (track.w & STATE_VARIES) != 0u;
    uint state = varies ? data_word(track.x + at.frame) : track.x;
    keys.place = state >> 16 & 0xFFu;
    keys.mask = state >> 24 & 0x7Fu;
    keys.mix = state >> 31 == 0u ? at.mix : 0.0;
    uvec2 key = (varies ? state & 0xFFFFu : at.frame) + uvec2(0u, keys.mix > 0.0);
    uint color_words = (track.w & COLOR_VARIES) == 0u ? 0u : (track.w & DARK) == 0u ? 1u : 2u;
    keys.values = track.y + key * (track.w >> 6);
    keys.colors = track.z + key * color_words;
    return keys;
}

vec4 mix_colors(Keys keys, uint word) {
    if ((keys.flags & (COLOR_VARIES | DARK)) == 0u)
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
#if VAT_RICH
    if ((keys.flags & DARK) != 0u)
        pose.dark = mix_colors(keys, 1u).rgb;
#endif
#if !VAT_BONES
    uvec2 address = keys.values + id * (VAT_3D == 1 ? 2u : 1u);
    vec4 range = uintBitsToFloat(table(at.take));
    pose.steps = mix(unpack_position(data_word(address.x)), unpack_position(data_word(address.y)), keys.mix);
    pose.position.xy = range.xy + pose.steps * range.zw;
#if VAT_3D
    uint from = data_word(address.x + 1u), to = data_word(address.y + 1u);
    vec2 depth = uintBitsToFloat(table(at.take + 1u).xy);
    pose.position.z = depth.x + mix(float(from & 0xFFFFu), float(to & 0xFFFFu), keys.mix) * depth.y;
    pose.normal = mix(unpack_normal(from), unpack_normal(to), keys.mix);
#endif
#endif
    return pose;
}

#if VAT_FADE
// Mixes the pose of the stronger clip with the other's. A part that the other lacks follows its
// anchor instead, and is solid until its own clip's weight falls under a half.
Pose fade_pose(Pose pose, Moment own, Moment other, float other_weight, uint part, uint id) {
    Keys keys = find_keys(other, part);
    if (keys.place != 0u) {
        Pose far = read_pose(other, keys, id);
        pose.position = mix(pose.position, far.position, other_weight);
        pose.normal = mix(pose.normal, far.normal, other_weight);
        pose.color = mix(pose.color, far.color, other_weight);
        pose.dark = mix(pose.dark, far.dark, other_weight);
        return pose;
    }
    pose.color.a *= min(2.0 - 2.0 * other_weight, 1.0);
    uvec2 anchor = table(track_address(own, part) + 1u).xy;
    if (anchor.x != 0u) {
        Keys here = find_keys(own, anchor.x - 1u), there = find_keys(other, anchor.x - 1u);
        if (here.place != 0u && there.place != 0u)
            pose.position += other_weight * (read_pose(other, there, anchor.y).position -
                                             read_pose(own, here, anchor.y).position);
    }
    return pose;
}
#endif
