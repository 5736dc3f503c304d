// A vertex that its bones place: in a clip that has no vertex data, or in a fade by the skeleton.
// src/format/mix.c does the same on the CPU, and explains residuals.

// What some bones make of one vertex: the weighted sum of their matrices, with the vertex's place as
// its translation.
#if VAT_3D
Affine skin_vertex(uint palette, uint texels, int matrix) {
    mat3x4 rows = entry_rows(entry_at(palette + a_bones.x, texels), matrix) * a_weights.x;
    for (int i = 1; i < 4; i++)
        if (a_weights[i] != 0.0)
            rows += entry_rows(entry_at(palette + a_bones[i], texels), matrix) * a_weights[i];
    Affine sum = transpose(rows);
    sum[3] = vec4(a_bind_position, 1.0) * rows;
    return sum;
}
#else
// The addresses of a vertex's first influence, and of the end.
uvec2 find_influences(uint skeleton, uint id) {
    uvec4 ranges = table(skeleton_word(skeleton, SKELETON_INFLUENCES) + id / 2u);
    return id % 2u == 0u ? ranges.xy : ranges.zw;
}

Affine weigh(Affine bone, uvec4 influence) {
    bone[2] = bone * vec3(FLOAT2(influence, INFLUENCE_POSITION), 1.0);
    return bone * FLOAT(influence, INFLUENCE_WEIGHT);
}

// Where a clip has a point among its stored positions.
vec2 to_steps(Moment at, vec2 position) {
    uvec4 range = table(at.tables + TEXEL_OF(CLIP_SKIN_ORIGIN));
    return (position - FLOAT2(range, CLIP_SKIN_ORIGIN)) / max(FLOAT2(range, CLIP_SKIN_STEP), 1e-30);
}
#endif

#if VAT_SKINNED
Pose skin_by_palette(Pose pose, Instance it) {
    Affine sum = skin_vertex(find_palette(it).x, ENTRY_TEXELS, MIXED);
    pose.position = sum[3];
    pose.normal = cofactors(mat3(sum)) * a_bind_normal;
    return pose;
}
#elif VAT_BONES_2D
// Without palettes, as when a flipbook is painted, each vertex walks up the skeleton itself.
Pose skin_in_clip(Pose pose, Instance it, Moment at, uint id) {
    uint skeleton = WORD(skeleton_entry(at), CLIP_SKIN_SKELETON);
#if VAT_PALETTES
    uint palette = find_palette(it).x;
#else
    Joints clip = find_joints(at);
#endif
    for (uvec2 range = find_influences(skeleton, id); range.x < range.y; range.x++) {
        uvec4 influence = table(range.x);
#if VAT_PALETTES
        Affine bone = entry_matrix(entry_at(palette + WORD(influence, INFLUENCE_BONE), ENTRY_TEXELS), MIXED);
#else
        Affine bone = bone_in_clip(clip, skeleton, WORD(influence, INFLUENCE_BONE));
#endif
        pose.position.xy += weigh(bone, influence)[2];
    }
#if VAT_MASKS
    pose.steps = to_steps(at, pose.position.xy);
#endif
    return pose;
}
#endif

#if VAT_PALETTES && VAT_FADE

// A fade by the skeleton, as one instance has it.
struct Mix {
    Moment from, to;
    float weight;
    uint skeleton, palette;
    uint held;       // as in its job; if it is not 0, that pose takes the place of `from`
    uint held_parts; // the texel of that pose at which its parts start
};

uvec4 held_part(Mix fade, uint part, uint field) {
    return held_texel(fade.held, fade.held_parts + PART_STATE_TEXELS * part + TEXEL_OF(field));
}

// Of a held pose, only a part's copy and mask, and a mask's values.
Keys find_earlier_keys(Mix fade, uint part) {
    if (fade.held == 0u)
        return find_keys(fade.from, part);
    uvec4 state = held_part(fade, part, PART_STATE_COPY);
    return Keys(WORD(state, PART_STATE_COPY), WORD(state, PART_STATE_MASK), 0u,
                WORD2(state, PART_STATE_MASK_KEYS), uvec2(0u), 0.0);
}

Pose read_earlier_pose(Mix fade, Keys keys, uint part, uint id) {
    if (fade.held == 0u)
        return read_pose(fade.from, keys, id);
    Pose pose = Pose(vec3(0.0), vec3(0.0), vec2(0.0), uintBitsToFloat(held_part(fade, part, PART_STATE_COLOR)), vec3(0.0));
#if VAT_DARK && !VAT_3D
    pose.dark = uintBitsToFloat(held_part(fade, part, PART_STATE_DARK).rgb);
#endif
#if !VAT_SKINNED
    uvec4 vertex = held_texel(fade.held, skeleton_word(fade.skeleton, SKELETON_HELD_VERTICES) + (VAT_3D == 1 ? id : id / 2u));
#if VAT_3D
    pose.position = uintBitsToFloat(vertex.xyz);
    pose.normal = (vec3(uvec3(vertex.w, vertex.w >> 10, vertex.w >> 20) & 1023u) - 512.0) / 511.0;
#else
    pose.position.xy = uintBitsToFloat(id % 2u == 0u ? vertex.xy : vertex.zw);
#endif
#endif
    return pose;
}

// Whether the stronger pose shows anything in a part's slot.
bool slot_is_taken(Mix fade, uint part) {
    uvec4 slot = table(track_address(fade.to, part) + TEXEL_OF(TRACK_SLOT_FIRST));
    uint first = WORD(slot, TRACK_SLOT_FIRST), end = first + WORD(slot, TRACK_SLOT_SIZE);
    for (uint other = first; other < end; other++)
        if (other != part && (fade.weight < 0.5 ? find_earlier_keys(fade, other).copy : find_keys(fade.to, other).copy) != 0u)
            return true;
    return false;
}

#if !VAT_SKINNED
#if VAT_3D
#define Linear mat3
#define Vector vec3
#define PLACE 3
#else
#define Linear mat2
#define Vector vec2
#define PLACE 2
#endif

// The inverse, or zeros for a matrix that has none.
Linear undo(Linear m) {
    return abs(determinant(m)) > 1e-30 ? inverse(m) : Linear(0.0);
}

// One pose's residual, carried from its own bones to the mixed ones.
Vector carry_residual(Affine own, Affine mixed, Vector position) {
    Vector residual = position - own[PLACE];
    float side = max(length(own[0]), length(own[1])), volume = determinant(Linear(own));
    float flatness = 1e-3 * side * side * (VAT_3D == 1 ? side : 1.0);
    Vector change = (Linear(mixed) - Linear(own)) * (undo(Linear(own)) * residual) *
                    (volume * volume / max(volume * volume + flatness * flatness, 1e-37));
    float square = dot(change, change), most = 9.0 * dot(residual, residual);
    return residual + (square > most ? change * sqrt(most / square) : change);
}

#if VAT_3D
vec3 carry_normal(Affine own, Affine mixed, vec3 normal) {
    vec3 unposed = normal * mat3(own) * (determinant(mat3(own)) < 0.0 ? -1.0 : 1.0);
    vec3 carried = cofactors(mat3(mixed)) * unposed;
    return dot(carried, carried) > 1e-30 ? normalize(carried) : normal;
}
#endif

// `shares` has the weight of each pose's residual. One that has no vertex data has no residual.
Pose place_mixed(Pose pose, Mix fade, Pose earlier, Pose later, vec2 shares, uint id) {
#if VAT_3D
    Affine mixed = skin_vertex(fade.palette, ENTRY_TEXELS, MIXED), from = skin_vertex(fade.palette, ENTRY_TEXELS, FROM);
    Affine to = skin_vertex(fade.palette, ENTRY_TEXELS, TO);
    pose.normal = shares.x * carry_normal(from, mixed, earlier.normal) + shares.y * carry_normal(to, mixed, later.normal);
#else
    Affine mixed = Affine(0.0), from = mixed, to = mixed;
    for (uvec2 range = find_influences(fade.skeleton, id); range.x < range.y; range.x++) {
        uvec4 influence = table(range.x);
        ivec3 at = entry_at(fade.palette + WORD(influence, INFLUENCE_BONE), ENTRY_TEXELS);
        mixed += weigh(entry_matrix(at, MIXED), influence);
        if (shares == vec2(0.0))
            continue;
        from += weigh(entry_matrix(at, FROM), influence);
        to += weigh(entry_matrix(at, TO), influence);
    }
#endif
    Vector place = mixed[PLACE];
    if (shares.x != 0.0)
        place += shares.x * carry_residual(from, mixed, Vector(earlier.position));
    if (shares.y != 0.0)
        place += shares.y * carry_residual(to, mixed, Vector(later.position));
#if VAT_3D
    pose.position = place;
#else
    pose.position.xy = place;
#endif
    return pose;
}
#endif

#if VAT_MASKS
// A mask keeps the shape that one pose gives it, and moves with its bone. So the vertex is taken
// back to where that pose has the bone, and meets the mask there. That pose is the fade's earlier one.
void pass_moved_mask(Mix fade, uint part, Keys keys, Affine mixed, Affine own, vec2 position) {
    uvec4 polygon = table(track_address(fade.to, part) + TEXEL_OF(TRACK_FIRST_VERTEX));
    if (abs(determinant(mat2(own))) > 1e-30)
        position = own * vec3(undo(mat2(mixed)) * (position - mixed[2]), 1.0);
    if (fade.held != 0u) {
        vec4 axes = uintBitsToFloat(held_part(fade, part, PART_STATE_PLACEMENT));
        vec3 rest = uintBitsToFloat(held_part(fade, part, PART_STATE_MASK_MIX).xyz);
        pass_polygon(keys.values + skeleton_word(fade.skeleton, SKELETON_WORDS), rest.z, polygon,
                     undo(mat2(axes)) * (position - rest.xy));
        return;
    }
    pass_polygon(keys.values + WORD(polygon, TRACK_FIRST_VERTEX), keys.mix, polygon, to_steps(fade.from, position));
}

// Plus 1; or 0.
uint bone_of_mask(Moment at, uint part) {
    return WORD(table(track_address(at, part) + TEXEL_OF(TRACK_MASK_BONE)), TRACK_MASK_BONE);
}

void pass_mixed_mask(Mix fade, uint mask, vec2 position) {
    if (mask == 0u)
        return;
    uint part = mask - 1u, bone = bone_of_mask(fade.to, part);
    Keys keys = find_earlier_keys(fade, part), later = find_keys(fade.to, part);
    bool is_earlier = later.copy == 0u || (fade.weight < 0.5 && keys.copy != 0u);
    if (!is_earlier) {
        keys = later;
        fade.from = fade.to;
        fade.held = 0u;
    }
    if (keys.copy == 0u)
        return;
    Affine mixed = Affine(0.0), own = mixed;
    if (bone != 0u) {
        ivec3 at = entry_at(fade.palette + bone - 1u, ENTRY_TEXELS);
        mixed = entry_matrix(at, MIXED);
        own = is_earlier ? entry_matrix(at, FROM) : entry_matrix(at, TO);
    }
    pass_moved_mask(fade, part, keys, mixed, own, position);
}
#endif

// False if this copy of the part does not show.
bool mix_by_skeleton(Instance it, Moment from, Moment to, uint skeleton, uint part, uint copy, uint id, out Pose pose) {
    uvec2 palette = find_palette(it);
    Mix fade = Mix(from, to, it.weight, skeleton, palette.x, palette.y & ~JOB_BONES_ALONE, 0u);
    if (fade.held != 0u)
        fade.held_parts = skeleton_word(skeleton, SKELETON_HELD_PARTS);
    Keys old = find_earlier_keys(fade, part), keys = find_keys(to, part);
    bool is_earlier = keys.copy == 0u || (it.weight < 0.5 && old.copy != 0u);
    bool is_weaker = is_earlier != (it.weight < 0.5);
    pose = Pose(vec3(0.0), vec3(0.0), vec2(0.0), vec4(0.0), vec3(0.0));
    if (copy == 0u || copy != (is_earlier ? old.copy : keys.copy) ||
        (is_weaker && (it.weight == 0.0 || slot_is_taken(fade, part))))
        return false;

    if (VAT_3D == 0 && palette.y >= JOB_BONES_ALONE) {
        old.flags |= TRACK_SKINNED;
        keys.flags |= TRACK_SKINNED;
    }
    Pose earlier = pose, later = pose;
    if (old.copy != 0u)
        earlier = read_earlier_pose(fade, old, part, id);
    if (keys.copy != 0u)
        later = read_pose(to, keys, id);
    float share = old.copy == 0u ? 1.0 : keys.copy == 0u ? 0.0 : it.weight;
    pose.color = mix(earlier.color, later.color, share);
    pose.dark = mix(earlier.dark, later.dark, share);
    if (is_weaker)
        pose.color.a *= 2.0 * min(it.weight, 1.0 - it.weight);
#if !VAT_SKINNED
    vec2 shares = vec2(1.0 - share, share);
#if !VAT_3D
    shares *= vec2(equal(uvec2(old.flags, keys.flags) & TRACK_SKINNED, uvec2(0u)));
#endif
    pose = place_mixed(pose, fade, earlier, later, shares, id);
#endif
#if VAT_MASKS
    pass_mixed_mask(fade, is_earlier ? old.mask : keys.mask, pose.position.xy);
#endif
    return true;
}

#endif
