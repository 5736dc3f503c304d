// The joints of a mixed instance. src/format/layered_pose.c does the same on the CPU.

// A source, as far as its joints go.
struct Mover {
    Joints clip; // it means nothing for a held pose
    uint held;
    Share share;
};

Mover read_mover(Sources list, uint index) {
    Share share = read_share(list, index);
    return Mover(find_joints(source_moment(list, index)), held_in(list, index), share);
}

// Reading a source costs more than one of its joints does, so a walk keeps the first ones. On an
// H200, the registers for a third cost as much as they save.
const uint KEPT_MOVERS = 2u;
Mover kept_movers[KEPT_MOVERS];

void keep_movers(Sources list, uint first, uint end) {
    for (uint i = 0u; i < KEPT_MOVERS; i++)
        if (i >= first && i < end)
            kept_movers[i] = read_mover(list, i);
}

Mover find_mover(Sources list, uint index) {
    if (index >= KEPT_MOVERS)
        return read_mover(list, index);
    // An index that is not constant would move the array out of the registers.
    Mover found = kept_movers[0];
    for (uint i = 1u; i < KEPT_MOVERS; i++)
        if (i == index)
            found = kept_movers[i];
    return found;
}

Joint source_joint(Mover source, uint joint) {
    if (source.held != 0u)
        return held_joint(source.held, joint);
    return play_joint(source.clip, joint_track(source.clip, joint));
}

#if VAT_3D
vec4 multiply_quaternions(vec4 a, vec4 b) {
    return vec4(cross(a.xyz, b.xyz) + a.w * b.xyz + b.w * a.xyz, a.w * b.w - dot(a.xyz, b.xyz));
}
#endif

Joint add_difference(Joint beneath, Joint own, uvec4 track) {
    Joint first = read_joint_key(WORD(track, JOINT_TRACK_FIRST_KEY), (WORD(track, JOINT_TRACK_KEYS) & JOINT_WIDE) != 0u);
#if VAT_3D
    vec4 rotation = multiply_quaternions(beneath.rotation, multiply_quaternions(vec4(-first.rotation.xyz, first.rotation.w), own.rotation));
#else
    vec4 rotation = beneath.rotation + (own.rotation - first.rotation);
#endif
    return Joint(rotation, beneath.translation + (own.translation - first.translation), beneath.scale + (own.scale - first.scale));
}

// What a source would make of a joint at its full weight.
Joint layer_joint(Mover source, uint joint, uint say, Joint beneath) {
    Joint own = source_joint(source, joint);
    uint reference = WORD(source.share.addresses, SOURCE_REFERENCE);
    if (reference != 0u)
        own = add_difference(beneath, own, table(reference + joint - 1u));
    return Joint((say & LAYERING_ROTATION) != 0u ? own.rotation : beneath.rotation,
                 (say & LAYERING_TRANSLATION) != 0u ? own.translation : beneath.translation,
                 (say & LAYERING_SCALE) != 0u ? own.scale : beneath.scale);
}

#if !VAT_3D
// A plain fade's weight, for the children of this joint.
float weight_under(Sources list, uint joint, float weight) {
    Joint ends[2];
    for (uint i = 0u; i < min(list.count, 2u); i++)
        ends[i] = source_joint(find_mover(list, i), joint);
    return weight_under_joint(ends[0], ends[1], weight);
}
#endif

// The mix of the sources from `first` to `end` - 1. `track` is any clip's for the joint.
Joint mix_sources(Sources list, uint first, uint end, uint joint, uvec4 track) {
    Joint mixed = Joint(vec4(0.0), vec3(0.0), vec3(0.0)), beneath = mixed;
    bool differs = false; // from what lies beneath
    for (uint i = first; i < end; i++) {
        Mover source = find_mover(list, i);
        if ((source.share.flags & SOURCE_STARTS_LAYER) != 0u) {
            beneath = mixed;
            differs = false;
        }
        if (i == first) { // it stands alone
            source.share.weight = 1.0;
            source.share.flags = WORD(source.share.addresses, SOURCE_REFERENCE) = 0u;
        }
        uint say = find_say(source.share, WORD(source.share.addresses, SOURCE_LAYERING) + joint - 1u, (source.share.flags & SOURCE_ONLY_KEYED) != 0u);
        if (source.share.weight == 0.0 || (say == 0u && !differs))
            continue;
        differs = true;
        Joint own = layer_joint(source, joint, say, beneath);
        if (source.share.weight == 1.0) {
            mixed = own;
            continue;
        }
#if VAT_3D
        mixed = fade_joint(mixed, own, source.share.weight);
#else
        if ((source.share.flags & SOURCE_IS_UNEVEN) != 0u && parent_in(track) != 0u)
            source.share.weight = weight_under(list, parent_in(track), source.share.weight);
        mixed = fade_joint(mixed, own, source.share.weight, rest_angle_in(track));
#endif
    }
    return mixed;
}

// Its place among the changed joints, plus 1; or 0.
uint find_changed(Sources list, uint joint) {
    uint index = joint - 1u;
    return mix_texel(list.changed + index / 8u)[index / 2u % 4u] >> 16u * (index % 2u) & 0xFFFFu;
}

// What lies at `offset` from a joint, by one run of the palette: 0 for the mix, or a source's plus 1.
// `clip` is any of the model's.
Affine mix_ancestors(Sources list, Joints clip, uint run, uint joint, Affine offset) {
    uint first = run == 0u ? 0u : run - 1u, end = run == 0u ? list.count : run;
    keep_movers(list, first, end);
    while (joint != 0u) {
        uvec4 track = joint_track(clip, joint);
        uint place = run == 0u && list.changed != 0u ? find_changed(list, joint) : 0u;
        Joint own;
        if (place == 0u) {
            own = mix_sources(list, first, end, joint, track);
        } else {
            uint address = list.changed - HELD_JOINT_TEXELS * place;
            own = joint_of(mix_texel(address + TEXEL_OF(HELD_JOINT_ROTATION)), mix_texel(address + TEXEL_OF(HELD_JOINT_TRANSLATION)),
                           mix_texel(address + TEXEL_OF(HELD_JOINT_SCALE)));
        }
        offset = compose(joint_to_affine(own), offset);
        joint = parent_in(track);
    }
    return offset;
}
