// A skeleton's joints: how one is played and faded. src/format/joint.c does the same on the CPU.

#if VAT_3D
#define Affine mat4x3
#define compose(a, b) ((a) * mat4(b))
#else
#define Affine mat3x2
#define compose(a, b) ((a) * mat3(b))
#endif

// The texel that has a moment's CLIP_SKIN_SKELETON, and the fields beside it.
uvec4 skeleton_entry(Moment at) {
    return table(at.tables + TEXEL_OF(CLIP_SKIN_SKELETON));
}

#define skeleton_word(skeleton, field) WORD(table((skeleton) + TEXEL_OF(field)), field)

// `held` is a vat_gpu_palette_job's.
uvec4 held_texel(uint held, uint index) {
    return crowd_texel(REGION_HELD_POSES, held - 1u + index);
}

#if VAT_POSING || (VAT_BONES_2D && !VAT_PALETTES)

const float FULL_TURN = 6.283185307;

struct Joint {
    vec4 rotation; // a quaternion; or in 2D the turns of the x and the y axis
    vec3 translation, scale;
};

// One clip's joints at one moment.
struct Joints {
    uint tracks;
    float tick, total;
};

Joints find_joints(Moment at) {
    uvec4 entry = skeleton_entry(at);
    float total = FLOAT(entry, CLIP_SKIN_TICKS), per_frame = FLOAT(entry, CLIP_SKIN_TICKS_PER_FRAME);
    float start = min(float(at.frame) * per_frame, total);
    return Joints(WORD(entry, CLIP_SKIN_JOINT_TRACKS), start + at.mix * min(total - start, per_frame), total);
}

float wrap_turns(float turns) {
    return turns - floor(turns + 0.5);
}

Joint read_joint_key(uint address, bool wide) {
    uvec4 first = table(address);
#if VAT_3D
    vec4 rotation = unpack_rotation(first.xy), halves = unpack_halves(first.zw);
    Joint joint = Joint(rotation, halves.xyz, vec3(halves.w));
#else
    vec4 rotation = vec4(uintBitsToFloat(first.xy), 0.0, 0.0);
    Joint joint = Joint(vec4(unpack_position(first.z) / 65536.0, 0.0, 0.0), rotation.xyz,
                        vec3(unpack_halves(first.zw).zw, 1.0));
#endif
    if (!wide)
        return joint;
    vec4 second = uintBitsToFloat(table(address + 1u));
    return Joint(rotation, vec3(uintBitsToFloat(first.zw), second.x), second.yzw);
}

Joint mix_lengths(Joint a, Joint b, float t, vec4 rotation) {
    return Joint(rotation, a.translation + (b.translation - a.translation) * t, a.scale + (b.scale - a.scale) * t);
}

#if VAT_3D
vec4 add_quaternions(vec4 a, vec4 b, vec2 shares) {
    vec4 sum = a * shares.x + b * (dot(a, b) < -1e-6 ? -shares.y : shares.y);
    return sum * inversesqrt(max(dot(sum, sum), 1e-30));
}

Joint mix_joint_keys(Joint a, Joint b, float t) {
    return mix_lengths(a, b, t, add_quaternions(a.rotation, b.rotation, vec2(1.0 - t, t)));
}

Joint fade_joint(Joint from, Joint to, float weight) {
    float cosine = abs(dot(from.rotation, to.rotation));
    vec2 shares = vec2(1.0 - weight, weight);
    if (cosine < 0.99)
        shares = sin(shares * acos(cosine));
    return mix_lengths(from, to, weight, add_quaternions(from.rotation, to.rotation, shares));
}

Affine joint_to_affine(Joint joint) {
    return Affine(rotate(joint.rotation, vec3(joint.scale.x, 0.0, 0.0)),
                  rotate(joint.rotation, vec3(0.0, joint.scale.y, 0.0)),
                  rotate(joint.rotation, vec3(0.0, 0.0, joint.scale.z)), joint.translation);
}
#else
vec4 mix_angles(vec4 a, vec4 b, float turn, float t) {
    return a + vec4(turn, turn + wrap_turns(b.y - a.y - turn), 0.0, 0.0) * t;
}

Joint mix_joint_keys(Joint a, Joint b, float t) {
    return mix_lengths(a, b, t, mix_angles(a.rotation, b.rotation, wrap_turns(b.rotation.x - a.rotation.x), t));
}

Joint with_positive_scales(Joint joint) {
    vec2 turns = 0.5 * vec2(lessThan(joint.scale.xy, vec2(0.0)));
    return Joint(joint.rotation + vec4(turns, 0.0, 0.0), joint.translation, abs(joint.scale));
}

float turns_between(float a, float b) {
    return abs(wrap_turns(b - a));
}

Joint fade_joint(Joint from, Joint to, float weight, float rest_angle) {
    vec2 negative = vec2(lessThan(weight < 0.5 ? from.scale.xy : to.scale.xy, vec2(0.0)));
    from = with_positive_scales(from);
    to = with_positive_scales(to);
    vec4 a = from.rotation, b = to.rotation;
    if ((turns_between(a.x, a.y) > 0.25) != (turns_between(b.x, b.y) > 0.25)) {
        vec4 flip = turns_between(a.y, b.y) >= turns_between(a.x, b.x) ? vec4(0.0, 0.5, 0.0, 0.0) : vec4(0.5, 0.0, 0.0, 0.0);
        a += weight < 0.5 ? vec4(0.0) : flip;
        b += weight < 0.5 ? flip : vec4(0.0);
    }
    float turn = wrap_turns(b.x - rest_angle) - wrap_turns(a.x - rest_angle);
    Joint mixed = mix_lengths(from, to, weight, mix_angles(a, b, abs(turn) < 0.6 ? turn : wrap_turns(turn), weight));
#if VAT_MIXING
    mixed.rotation.xy -= 0.5 * negative;
    mixed.scale.xy *= 1.0 - 2.0 * negative;
#endif
    return mixed;
}

float weight_under_joint(Joint from, Joint to, float weight) {
    float a = min(abs(from.scale.x), abs(from.scale.y)) + 1e-3, b = min(abs(to.scale.x), abs(to.scale.y)) + 1e-3;
    if (1.5 * min(a, b) >= max(a, b))
        return weight;
    float share = weight * min(1.5 * b / a, 1.0);
    return share / (share + (1.0 - weight) * min(1.5 * a / b, 1.0));
}

Affine joint_to_affine(Joint joint) {
    // A GPU's sine is at its best near zero.
    vec2 angles = FULL_TURN * (joint.rotation.xy - floor(joint.rotation.xy + 0.5));
    vec2 cosines = cos(angles) * joint.scale.xy, sines = sin(angles) * joint.scale.xy;
    return Affine(cosines.x, sines.x, -sines.y, cosines.y, joint.translation.xy);
}
#endif

// Joints are numbered from 1 here, so that a root's parent is 0.
uvec4 joint_track(Joints clip, uint joint) {
    return table(clip.tracks + joint - 1u);
}

uint parent_in(uvec4 track) {
    return BITS(WORD(track, JOINT_TRACK_CHAIN), JOINT_PARENT);
}

Joint play_joint(Joints clip, uvec4 track) {
    uint keys = WORD(track, JOINT_TRACK_KEYS), stride = BITS(keys, JOINT_STRIDE);
    uint tick = uint(clip.tick + FRAME_BIAS), size = (keys & JOINT_WIDE) == 0u ? 1u : 2u;
    if (stride == 0u || tick >= BITS(WORD(track, JOINT_TRACK_CHAIN), JOINT_TICKS) || clip.tick >= clip.total)
        return read_joint_key(WORD(track, JOINT_TRACK_LAST_KEY), size == 2u);
    uint interval = tick / stride;
    uint key = WORD(track, JOINT_TRACK_FIRST_KEY) + interval * size * ((keys & JOINT_PAIRED) == 0u ? 1u : 2u);
    float start = float(interval * stride);
    return mix_joint_keys(read_joint_key(key, size == 2u), read_joint_key(key + size, size == 2u),
                          max(clip.tick - start, 0.0) / min(clip.total - start, float(stride)));
}

uint binding_address(uint skeleton, uint bone) {
    return skeleton_word(skeleton, SKELETON_BINDINGS) + BINDING_TEXELS * bone;
}

#if !VAT_3D
// A bone of one clip, from all its ancestors.
Affine bone_in_clip(Joints clip, uint skeleton, uint bone) {
    Affine matrix = Affine(1.0);
    for (uint joint = WORD(table(binding_address(skeleton, bone)), BINDING_JOINT); joint != 0u;) {
        uvec4 track = joint_track(clip, joint);
        matrix = compose(joint_to_affine(play_joint(clip, track)), matrix);
        joint = parent_in(track);
    }
    return matrix;
}
#endif

#endif
