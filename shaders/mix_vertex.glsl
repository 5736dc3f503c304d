// A vertex of a mixed instance. src/format/layered_pose.c does the same on the CPU.

// What some sources make of a part. The pose's position is only the residual, which is already
// carried to the mixed bones.
struct Look {
    Pose pose;
    uint copy, mask;
    uint source;  // that `copy` is from
    bool fills;   // something shows in the part's slot
};

// One instance's palette.
struct Runs {
    uint skeleton, palette, bones;
    bool bones_alone;
};

#if !VAT_3D
Affine run_matrix(Runs runs, uint run, uint bone) {
    ivec3 at = entry_at(runs.palette + run * runs.bones + bone, MIX_ENTRY_TEXELS);
    return Affine(entry_texel(at, 0), entry_texel(at, 1).xy);
}
#endif

#if !VAT_SKINNED
Affine skin_by_run(Runs runs, uint run, uint id) {
#if VAT_3D
    return skin_vertex(runs.palette + run * runs.bones, MIX_ENTRY_TEXELS, 0);
#else
    Affine sum = Affine(0.0);
    for (uvec2 range = find_influences(runs.skeleton, id); range.x < range.y; range.x++) {
        uvec4 influence = table(range.x);
        sum += weigh(run_matrix(runs, run, WORD(influence, INFLUENCE_BONE)), influence);
    }
    return sum;
#endif
}
#endif

// A source as the earlier pose of a fade, which is how clips and held poses are read alike.
Mix as_fade(Sources list, uint index, Runs runs) {
    Moment at = source_moment(list, index);
    uint held = held_in(list, index);
    return Mix(at, at, 0.0, runs.skeleton, runs.palette, held, held == 0u ? 0u : skeleton_word(runs.skeleton, SKELETON_HELD_PARTS));
}

// For a mask, only what shows is wanted.
Look read_look(Sources list, uint index, Runs runs, uint part, uint id, Affine mixed, bool is_mask) {
    Mix fade = as_fade(list, index, runs);
    Keys keys = find_earlier_keys(fade, part);
    Look look = Look(Pose(vec3(0.0), vec3(0.0), vec2(0.0), vec4(0.0), vec3(0.0)), keys.copy, keys.mask, index, keys.copy != 0u);
    if (is_mask)
        return look;
    if (keys.copy == 0u) {
        look.fills = slot_is_taken(fade, part);
        return look;
    }
    keys.flags |= runs.bones_alone ? TRACK_SKINNED : 0u;
    look.pose = read_earlier_pose(fade, keys, part, id);
#if !VAT_SKINNED
    if (VAT_3D == 0 && (keys.flags & TRACK_SKINNED) != 0u) {
        look.pose.position = vec3(0.0);
        return look;
    }
    Affine own = skin_by_run(runs, index + 1u, id);
#if VAT_3D
    look.pose.position = carry_residual(own, mixed, look.pose.position);
    look.pose.normal = carry_normal(own, mixed, look.pose.normal);
#else
    look.pose.position.xy = carry_residual(own, mixed, look.pose.position.xy);
#endif
#endif
    return look;
}

Look mix_looks(Look from, Look to, float weight) {
    Look stronger = to, weaker = from;
    if (weight < 0.5) {
        stronger = from;
        weaker = to;
    }
    float weaker_share = min(weight, 1.0 - weight);
    if (stronger.copy == 0u && !stronger.fills && weaker_share > 0.0) {
        weaker.pose.color.a *= 2.0 * weaker_share;
        return weaker;
    }
    if (stronger.copy != 0u && weaker.copy != 0u)
        stronger.pose = Pose(mix(from.pose.position, to.pose.position, weight), mix(from.pose.normal, to.pose.normal, weight), vec2(0.0),
                             mix(from.pose.color, to.pose.color, weight), mix(from.pose.dark, to.pose.dark, weight));
    return stronger;
}

Look find_look(Sources list, Runs runs, uint part, uint id, Affine mixed, bool is_mask) {
    Look look = Look(Pose(vec3(0.0), vec3(0.0), vec2(0.0), vec4(0.0), vec3(0.0)), 0u, 0u, 0u, false);
    Look beneath = look, reference = look;
    for (uint i = 0u; i < list.count; i++) {
        Share source = Share(1.0, 0u, 0u, uvec4(0u)); // the first stands alone
        if (i > 0u)
            source = read_share(list, i);
        bool is_reference = (source.flags & SOURCE_IS_REFERENCE) != 0u;
        if ((source.flags & SOURCE_STARTS_LAYER) != 0u)
            beneath = look;
        Look own = beneath;
        bool has_say = is_reference || (source.weight > 0.0 && find_say(source, WORD(source.addresses, SOURCE_PART_LAYERING) + part, true) != 0u);
        if (has_say)
            own = read_look(list, i, runs, part, id, mixed, is_mask);
        if (is_reference) {
            reference = own;
            continue;
        }
        if (has_say && reference.copy != 0u && beneath.copy != 0u) {
            own.pose.position += beneath.pose.position - reference.pose.position;
            own.pose.normal += beneath.pose.normal - reference.pose.normal;
        }
        reference.copy = 0u;
        look = mix_looks(look, own, source.weight);
    }
    return look;
}

#if VAT_MASKS
void pass_mask_of_mix(Sources list, Runs runs, uint mask, vec2 position) {
    if (mask == 0u)
        return;
    Look look = find_look(list, runs, mask - 1u, 0u, Affine(0.0), true);
    if (look.copy == 0u)
        return;
    Mix fade = as_fade(list, look.source, runs);
    uint bone = bone_of_mask(fade.to, mask - 1u);
    Affine mixed = Affine(0.0), own = mixed;
    if (bone != 0u) {
        mixed = run_matrix(runs, 0u, bone - 1u);
        own = run_matrix(runs, look.source + 1u, bone - 1u);
    }
    pass_moved_mask(fade, mask - 1u, find_earlier_keys(fade, mask - 1u), mixed, own, position);
}
#endif

// False if this copy of the part does not show. `now` is the moment of the instance's own clip.
bool mix_vertex(Instance it, Moment now, uint part, uint copy, uint id, out Pose pose) {
    uvec2 found = find_palette(it);
    uint skeleton = WORD(skeleton_entry(now), CLIP_SKIN_SKELETON);
    Runs runs = Runs(skeleton, found.x, skeleton_word(skeleton, SKELETON_BONE_COUNT), found.y >= JOB_BONES_ALONE);
    Sources list = read_sources(it, found.y & ~JOB_BONES_ALONE);
#if VAT_SKINNED
    Affine mixed = Affine(0.0);
#else
    Affine mixed = skin_by_run(runs, 0u, id);
#endif
    Look look = find_look(list, runs, part, id, mixed, false);
    pose = look.pose;
    if (copy == 0u || copy != look.copy)
        return false;
#if VAT_3D
    pose.position += mixed[3];
#else
    pose.position.xy += mixed[2];
#endif
#if VAT_MASKS
    pass_mask_of_mix(list, runs, look.mask, pose.position.xy);
#endif
    return true;
}
