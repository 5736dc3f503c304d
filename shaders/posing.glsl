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

JointPair read_pair(Fade fade, uint joint) {
    JointPair pair;
    pair.track = joint_track(fade.to, joint);
    pair.to = play_joint(fade.to, pair.track);
    if (fade.held == 0u) {
        pair.from = play_joint(fade.from, joint_track(fade.from, joint));
        return pair;
    }
    uint first = HELD_JOINT_TEXELS * (joint - 1u);
    pair.from = Joint(uintBitsToFloat(held_texel(fade.held, first + TEXEL_OF(HELD_JOINT_ROTATION))),
                      uintBitsToFloat(held_texel(fade.held, first + TEXEL_OF(HELD_JOINT_TRANSLATION)).xyz),
                      uintBitsToFloat(held_texel(fade.held, first + TEXEL_OF(HELD_JOINT_SCALE)).xyz));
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
        float rest_angle = float(BITS(WORD(own.track, JOINT_TRACK_KEYS), JOINT_REST_ANGLE)) / 65536.0;
        Joint joint = fade_joint(own.from, own.to, weight, rest_angle);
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
