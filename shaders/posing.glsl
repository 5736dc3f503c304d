// What the passes that fill palettes and parent matrices share.

#if VAT_FADE
struct Fade {
    Joints from, to;
    uint held;
    float weight;
};

// One joint in both poses of a fade.
struct JointPair {
    Joint from, to;
    uvec4 track;
};

Joint joint_of(uvec4 rotation, uvec4 translation, uvec4 scale) {
    return Joint(uintBitsToFloat(rotation), uintBitsToFloat(translation.xyz), uintBitsToFloat(scale.xyz));
}

Joint held_joint(uint held, uint joint) {
    uint first = HELD_JOINT_TEXELS * (joint - 1u);
    return joint_of(held_texel(held, first + TEXEL_OF(HELD_JOINT_ROTATION)), held_texel(held, first + TEXEL_OF(HELD_JOINT_TRANSLATION)),
                    held_texel(held, first + TEXEL_OF(HELD_JOINT_SCALE)));
}

float rest_angle_in(uvec4 track) {
    return float(BITS(WORD(track, JOINT_TRACK_KEYS), JOINT_REST_ANGLE)) / 65536.0;
}

JointPair read_pair(Fade fade, uint joint) {
    JointPair pair;
    pair.track = joint_track(fade.to, joint);
    pair.to = play_joint(fade.to, pair.track);
    if (fade.held == 0u)
        pair.from = play_joint(fade.from, joint_track(fade.from, joint));
    else
        pair.from = held_joint(fade.held, joint);
    return pair;
}

// What lies at `offset` from a joint: by the mixed joints, and by those of each pose alone.
void fade_ancestors(Fade fade, uint first, Affine offset, out Affine mixed, out Affine from, out Affine to) {
    mixed = from = to = offset;
    JointPair parent = read_pair(fade, first);
    for (bool has_parent = true; has_parent;) {
        JointPair own = parent;
        has_parent = parent_in(own.track) != 0u;
        if (has_parent)
            parent = read_pair(fade, parent_in(own.track));
#if VAT_3D
        Joint joint = fade_joint(own.from, own.to, fade.weight);
#else
        float weight = has_parent ? weight_under_joint(parent.from, parent.to, fade.weight) : fade.weight;
        Joint joint = fade_joint(own.from, own.to, weight, rest_angle_in(own.track));
#endif
        mixed = compose(joint_to_affine(joint), mixed);
        from = compose(joint_to_affine(own.from), from);
        to = compose(joint_to_affine(own.to), to);
    }
}
#endif

#if VAT_SKINNED
Affine bone_to_affine(Bone bone) {
    return Affine(rotate(bone.rotation, bone.stretch[0]), rotate(bone.rotation, bone.stretch[1]),
                  rotate(bone.rotation, bone.stretch[2]), bone.translation);
}
#endif
