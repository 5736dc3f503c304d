// The bones of a clip in bone mode. src/format/bone.c does the same on the CPU.

#if VAT_3D && (VAT_SKINNED || VAT_PALETTES) && !VAT_POSING
layout(location = AT_BIND_POSE) in uvec4 a_bind_pose;
layout(location = AT_INFLUENCES) in uvec4 a_influences;

uvec4 unpack_shorts(uvec2 words) {
    return uvec4(words.x, words.x >> 16, words.y, words.y >> 16) & 0xFFFFu;
}

#define a_bind_position uintBitsToFloat(a_bind_pose.xyz)
#define a_bind_normal (vec3(ivec3(a_bind_pose.www << uvec3(24, 16, 8)) >> 24) / 127.0)
#define a_bones unpack_shorts(a_influences.xy) // as channels
#define a_weights (vec4(unpack_shorts(a_influences.zw)) / 65535.0)

// What carries normals: it keeps them square to the surface, and on the side that the winding says.
mat3 cofactors(mat3 m) {
    mat3 turned = mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
    return turned * inversesqrt(max(dot(turned[0], turned[0]) + dot(turned[1], turned[1]) + dot(turned[2], turned[2]), 1e-30));
}
#endif

// GLSL 3.30 has no unpackHalf2x16. The loader lets no infinity or NaN through.
vec4 unpack_halves(uvec2 words) {
    uvec4 halves = uvec4(words.x, words.x >> 16, words.y, words.y >> 16);
    vec4 exponent = vec4(halves >> 10 & 31u), signs = 1.0 - vec4(halves >> 14 & 2u);
    vec4 power = uintBitsToFloat(uvec4(max(exponent, 1.0) + 102.0) << 23);
    return signs * (vec4(halves & 1023u) + 1024.0 * min(exponent, 1.0)) * power;
}

#if VAT_SKINNED

struct Bone {
    vec4 rotation;
    vec3 translation;
    mat3 stretch;
};

Bone read_bone(uint address, bool wide) {
    uint texel = address / 4u;
    uvec4 first = table(texel);
    if (!wide) {
        vec4 rest = unpack_halves(first.zw);
        return Bone(unpack_rotation(first.xy), rest.xyz, mat3(rest.w));
    }
    vec4 b = uintBitsToFloat(table(texel + 1u)), c = uintBitsToFloat(table(texel + 2u));
    vec4 d = uintBitsToFloat(table(texel + 3u));
    return Bone(uintBitsToFloat(first), b.xyz, mat3(b.w, c, d));
}

vec4 dual_part(Bone bone) {
    vec4 q = bone.rotation;
    return vec4(q.w * bone.translation + cross(bone.translation, q.xyz), -dot(bone.translation, q.xyz));
}

// Along the screw motion from one to the other, so that a limb swings rather than shrinks.
Bone mix_bones(Bone a, Bone b, float t) {
    float weight = dot(a.rotation, b.rotation) < 0.0 ? -t : t;
    vec4 real = a.rotation * (1.0 - t) + b.rotation * weight;
    vec4 dual = dual_part(a) * (1.0 - t) + dual_part(b) * weight;
    float inverse_length = inversesqrt(max(dot(real, real), 1e-30));
    real *= inverse_length;
    vec3 moved = real.w * dual.xyz - dual.w * real.xyz + cross(real.xyz, dual.xyz);
    return Bone(real, moved * inverse_length, a.stretch + (b.stretch - a.stretch) * t);
}

Bone bone_at(Moment at, uint channel) {
    Keys keys = find_keys(at, channel);
    bool wide = (keys.flags & TRACK_WIDE) != 0u;
    return mix_bones(read_bone(keys.values.x, wide), read_bone(keys.values.y, wide), keys.mix);
}

#if !VAT_PALETTES && !VAT_POSING
// Without a palette, each vertex mixes its own bones from the data that all instances share.
Pose skin(Pose pose, Moment from, Moment to, float weight) {
    pose.position = pose.normal = vec3(0.0);
    for (int i = 0; i < 4; i++) {
        if (a_weights[i] == 0.0)
            continue;
        Bone bone = bone_at(to, a_bones[i]);
#if VAT_FADE
        if (weight < 1.0)
            bone = mix_bones(bone_at(from, a_bones[i]), bone, weight);
#endif
        pose.position += a_weights[i] * (rotate(bone.rotation, bone.stretch * a_bind_position) + bone.translation);
        pose.normal += a_weights[i] * rotate(bone.rotation, cofactors(bone.stretch) * a_bind_normal);
    }
    return pose;
}
#endif

#endif
