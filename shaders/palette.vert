// Fills palettes. Each bone of each instance is one line, which writes the texels of its entry.
// src/format/mix.c does the same on the CPU.
//
// A line lets one walk up the skeleton fill several texels: ES 3.0 promises no point larger than one.

layout(location = AT_POSITION) in uint a_end; // of a line: twice its bone, and 1 more for the far one

#define HAS_JOB (VAT_LISTED || VAT_SINGLY || VAT_FADE)
#if VAT_SINGLY
uniform uint u_job[4];
#elif HAS_JOB
layout(location = AT_ITEM) in uvec4 a_job;
#endif
uniform uint u_layer[2]; // the one that is the target, and its rows

out vec4 v_texels[ENTRY_TEXELS];
out vec3 v_entry; // its first texel's x and y, and how many it has

// The line overshoots, since GPUs differ over its last pixel, and palette.frag trims it.
void aim_at(uint entry, uint texels) {
    ivec3 at = entry_at(entry, texels);
    vec2 end = vec2(at.xy) + vec2(a_end % 2u == 0u ? -0.5 : float(texels) + 0.5, 0.5);
    if (uint(at.z) == u_layer[0])
        gl_Position = vec4(2.0 * end / vec2(TEXTURE_WIDTH, u_layer[1]) - 1.0, 0.0, 1.0);
    v_entry = vec3(at.xy, texels);
}

#if VAT_3D
// Twelve floats, column by column.
Affine affine_of(uvec4 a, uvec4 b, uvec4 c) {
    return Affine(uintBitsToFloat(a), uintBitsToFloat(b), uintBitsToFloat(c));
}

void pass_matrix(int index, Affine matrix) {
    mat3x4 rows = transpose(matrix);
    for (int row = 0; row < 3; row++)
        v_texels[3 * index + row] = rows[row];
}
#endif

// What lies where a bone does, in its joint's space.
Affine offset_of(uint binding) {
#if VAT_3D
    uint address = binding + TEXEL_OF(BINDING_OFFSET);
    return affine_of(table(address), table(address + 1u), table(address + 2u));
#else
    return Affine(1.0);
#endif
}

#if VAT_MIXING
void pose_bone(Sources list, Moment now, uint skeleton, uint bone, uint run) {
    uint binding = binding_address(skeleton, bone);
    Affine matrix = mix_ancestors(list, find_joints(now), run, WORD(table(binding), BINDING_JOINT), offset_of(binding));
#if VAT_3D
    pass_matrix(0, matrix);
#else
    v_texels[0] = vec4(matrix[0], matrix[1]);
    v_texels[1].xy = matrix[2];
#endif
}
#else

#if !VAT_SKINNED
void pass_matrices(Affine mixed, Affine from, Affine to) {
#if VAT_3D
    pass_matrix(MIXED, mixed);
    pass_matrix(FROM, from);
    pass_matrix(TO, to);
#else
    v_texels[MIXED] = vec4(mixed[0], mixed[1]);
    v_texels[FROM] = vec4(from[0], from[1]);
    v_texels[TO] = vec4(to[0], to[1]);
    v_texels[3] = vec4(mixed[2], from[2]);
    v_texels[4] = vec4(to[2], 0.0, 0.0);
#endif
}
#endif

#if VAT_FADE
void fade_bone(Fade fade, uint binding, out Affine mixed, out Affine from, out Affine to) {
    fade_ancestors(fade, WORD(table(binding), BINDING_JOINT), offset_of(binding), mixed, from, to);
}
#endif

#if VAT_SKINNED
// A clip's own bones are exact, so a fade adds to the mixed joints what those leave out.
void pose_bone(Instance it, Moment now, uint skeleton, uint bone, uint held) {
    uint channel = skeleton_word(skeleton, SKELETON_FIRST_BONE) + bone;
    Bone played = bone_at(now, channel);
    Affine matrix = bone_to_affine(played);
#if VAT_FADE
    if (it.weight < 1.0) {
        Moment before = find_moment(it, it.fading);
        Bone earlier = bone_at(before, channel);
        Fade fade = Fade(find_joints(before), find_joints(now), held, it.weight);
        if (fade.to.tracks == 0u) {
            matrix = bone_to_affine(mix_bones(earlier, played, it.weight));
        } else {
            Affine exact = bone_to_affine(earlier), mixed, from, to;
            uint first = skeleton_word(skeleton, SKELETON_HELD_TRANSFORMS) + 3u * bone;
            if (held != 0u)
                exact = affine_of(held_texel(held, first), held_texel(held, first + 1u), held_texel(held, first + 2u));
            fade_bone(fade, binding_address(skeleton, bone), mixed, from, to);
            matrix = mixed + (exact - from) * (1.0 - it.weight) + (matrix - to) * it.weight;
        }
    }
#endif
    pass_matrix(MIXED, matrix);
}
#else
void pose_bone(Instance it, Moment now, uint skeleton, uint bone, uint held) {
#if VAT_FADE
    if (it.weight < 1.0) {
        Affine mixed, from, to;
        Fade fade = Fade(find_joints(find_moment(it, it.fading)), find_joints(now), held, it.weight);
        fade_bone(fade, binding_address(skeleton, bone), mixed, from, to);
        pass_matrices(mixed, from, to);
        return;
    }
#endif
#if !VAT_3D
    Affine matrix = bone_in_clip(find_joints(now), skeleton, bone);
    pass_matrices(matrix, matrix, matrix);
#endif
}
#endif

#endif

void main() {
    gl_Position = NOWHERE;
    v_entry = vec3(0.0);
    for (uint i = 0u; i < ENTRY_TEXELS; i++)
        v_texels[i] = vec4(0.0);
#if VAT_SINGLY
    uvec4 job = uvec4(u_job[0], u_job[1], u_job[2], u_job[3]);
#elif HAS_JOB
    uvec4 job = a_job;
#else
    uvec4 job = uvec4(0u);
    job[JOB_PALETTE] = own_palette_among_all();
    job[JOB_TABLES] = u_model_tables;
#endif
    Instance it = read_instance(job[JOB_KEY]);
    if (it.step == 0u)
        return;
#if VAT_MIXING
    Sources list = read_sources(it, job[JOB_HELD] & ~JOB_BONES_ALONE);
    uint run = job[JOB_TABLES];
    it.tables = list.it.tables;
#else
    const uint run = 0u;
    it.tables = job[JOB_TABLES];
#endif
    Moment now = find_moment(it, it.play);
    uint skeleton = WORD(skeleton_entry(now), CLIP_SKIN_SKELETON), bone = a_end / 2u;
    uint count = skeleton_word(skeleton, SKELETON_BONE_COUNT);
    if (bone < count) {
#if VAT_MIXING
        pose_bone(list, now, skeleton, bone, run);
#else
        pose_bone(it, now, skeleton, bone, job[JOB_HELD] & ~JOB_BONES_ALONE);
#endif
        aim_at(job[JOB_PALETTE] + skeleton_word(skeleton, SKELETON_FIRST_BONE) + bone, ENTRY_TEXELS);
    }
#if HAS_JOB
    if (bone == count && run == 0u) {
        v_texels[0] = vec4(unpack_position(job[JOB_PALETTE]), unpack_position(job[JOB_HELD]));
        aim_at(job[JOB_KEY], ENTRY_TEXELS_DIRECTORY);
    }
#endif
}
