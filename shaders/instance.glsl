// Stage 1: the instance. Its record is vat_record in src/playback/crowd.h.

struct Instance {
    vec4 play;   // timeBase, frameStart, fps, and the duration, which is negative to play once
    vec4 fading; // the same for the clip that fades out
    vec3 position, scale;
    vec4 rotation, tint, flash;
    uint skin, step; // a step of 0 hides it
    float now;       // on its epoch's clock
    float weight;    // of `play` against `fading`
};

// The time since each of the two epochs; whether to mix frames; the size that auto_step() starts at.
uniform vec4 u_clock;
uniform mat4 u_view_projection;

#if VAT_LISTED
layout(location = 2) in uvec2 a_entry; // the record's index, and a chunk's
uniform int u_only;                    // unless negative, the record's index instead
uniform highp usampler2D u_records;
uniform highp usampler2D u_fades;
#else
layout(location = 2) in vec4 a_play;
layout(location = 3) in uvec4 a_place;
layout(location = 4) in uvec4 a_shape;
layout(location = 5) in uvec4 a_look;
#if VAT_FADE
layout(location = 6) in vec4 a_fading;
#endif
#endif

vec4 unpack_rotation(uvec2 words) {
    vec4 q = vec4(ivec4(words.x << 16, words.x, words.y << 16, words.y) >> 16);
    return q * inversesqrt(max(dot(q, q), 1.0));
}

vec3 rotate(vec4 q, vec3 v) {
    return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v);
}

Instance read_instance() {
    Instance it;
#if VAT_LISTED
    uint index = u_only < 0 ? a_entry.x : uint(u_only);
    ivec2 at = texel_at(4u * index);
    it.play = uintBitsToFloat(texelFetch(u_records, at, 0));
    uvec4 place = texelFetch(u_records, at + ivec2(1, 0), 0);
    uvec4 shape = texelFetch(u_records, at + ivec2(2, 0), 0);
    uvec4 look = texelFetch(u_records, at + ivec2(3, 0), 0);
#else
    it.play = a_play;
    uvec4 place = a_place, shape = a_shape, look = a_look;
#endif
    it.position = uintBitsToFloat(place.xyz);
    it.tint = unpack_color(place.w);
    it.scale = uintBitsToFloat(shape.xyz);
    it.flash = unpack_color(shape.w);
    it.rotation = unpack_rotation(look.xy);
    it.skin = look.z >> 16 & 0x3FFu;
    it.step = look.z >> 26 & 0x1Fu;
    it.now = look.z >> 31 == 0u ? u_clock.x : u_clock.y;
    it.fading = it.play;
    it.weight = 1.0;
#if VAT_FADE
    uint milliseconds = look.z & 0xFFFFu;
    if (milliseconds != 0u) {
#if VAT_LISTED
        it.fading = uintBitsToFloat(texelFetch(u_fades, texel_at(index), 0));
#else
        it.fading = a_fading;
#endif
        float elapsed = it.now - uintBitsToFloat(look.w);
        it.weight = clamp(elapsed * 1000.0 / float(milliseconds), 0.0, 1.0);
    }
#endif
    return it;
}

vec3 to_world(Instance it, vec3 position) {
    return rotate(it.rotation, position * it.scale) + it.position;
}

// Outside the view, and the same for all corners, so the triangle is dropped.
const vec4 NOWHERE = vec4(0.0, 0.0, 2.0, 1.0);
