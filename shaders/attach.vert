// Works out where each attached instance's parent holds it. Each texel of its vat_gpu_parent is one
// point, which patch.frag writes. vat_world_affine() in src/playback/query.c does the same on the CPU.

layout(location = AT_POSITION) in uvec2 a_point;

uniform uint u_items[2]; // the first is the texel at which the jobs start
uniform uint u_layer[2]; // the one that is the target, and its rows

out vec4 v_low, v_high;

// The parent's clips. `held` is as in a point; if it is not 0, that pose takes the place of `from`.
struct Clips {
    Moment from, to;
    float weight; // 1 outside a fade
    uint held;
};

uvec4 attachment_texel(uint index) {
    return crowd_texel(REGION_ATTACHMENTS, index);
}

// Twelve floats, column by column.
mat4x3 matrix_of(uvec4 a, uvec4 b, uvec4 c) {
    return mat4x3(uintBitsToFloat(a), uintBitsToFloat(b), uintBitsToFloat(c));
}

mat4x3 widen(Affine m) {
#if VAT_3D
    return m;
#else
    return mat4x3(m[0], 0.0, m[1], 0.0, 0.0, 0.0, 1.0, m[2], 0.0);
#endif
}

#if VAT_SKINNED
mat4x3 socket_at(Moment at, uint channel) {
    return bone_to_affine(bone_at(at, channel));
}
#else
uvec4 four_words(uint address) {
    return uvec4(data_word(address), data_word(address + 1u), data_word(address + 2u), data_word(address + 3u));
}

mat4x3 read_matrix(uint address) {
    return matrix_of(four_words(address), four_words(address + 4u), four_words(address + 8u));
}

mat4x3 socket_at(Moment at, uint channel) {
    Keys keys = find_keys(at, channel);
    mat4x3 first = read_matrix(keys.values.x);
    return first + (read_matrix(keys.values.y) - first) * keys.mix;
}
#endif

Affine joint_at(Moment at, uint joint) {
    Joints clip = find_joints(at);
    Affine matrix = Affine(1.0);
    while (joint != 0u) {
        uvec4 track = joint_track(clip, joint);
        matrix = compose(joint_to_affine(play_joint(clip, track)), matrix);
        joint = parent_in(track);
    }
    return matrix;
}

#if VAT_FADE
uint held_start(Clips clips, uint field) {
    return skeleton_word(WORD(skeleton_entry(clips.to), CLIP_SKIN_SKELETON), field);
}

// A socket's own track is exact, so a fade adds to the mixed joints what those leave out of it.
mat4x3 fade_socket(Clips clips, uint address, uvec4 mount) {
    uint joint = WORD(mount, MOUNT_JOINT), channel = WORD(mount, MOUNT_CHANNEL);
    Fade fade = Fade(find_joints(clips.from), find_joints(clips.to), clips.held, clips.weight);
#if VAT_SKINNED
    if (fade.to.tracks == 0u)
        return bone_to_affine(mix_bones(bone_at(clips.from, channel), bone_at(clips.to, channel), clips.weight));
#endif
    Affine mixed = Affine(1.0), from = mixed, to = mixed;
    if (joint != 0u)
        fade_ancestors(fade, joint, Affine(1.0), mixed, from, to);
    if (channel == 0u)
        return widen(mixed);
    mat4x3 earlier = socket_at(clips.from, channel);
    if (clips.held != 0u) {
        uint first = held_start(clips, SKELETON_HELD_TRANSFORMS) + 3u * WORD(mount, MOUNT_HELD_TRANSFORM);
        earlier = matrix_of(held_texel(clips.held, first), held_texel(clips.held, first + 1u),
                            held_texel(clips.held, first + 2u));
    }
    address += TEXEL_OF(MOUNT_OFFSET);
    mat4 offset = mat4(matrix_of(attachment_texel(address), attachment_texel(address + 1u), attachment_texel(address + 2u)));
    return widen(mixed) * offset + (earlier - widen(from) * offset) * (1.0 - clips.weight) +
           (socket_at(clips.to, channel) - widen(to) * offset) * clips.weight;
}
#endif

mat4x3 find_socket(Clips clips, uint address, uvec4 mount) {
    uint joint = WORD(mount, MOUNT_JOINT), channel = WORD(mount, MOUNT_CHANNEL);
    if (joint == 0u && channel == 0u)
        return mat4x3(1.0);
#if VAT_FADE
    if (clips.weight < 1.0)
        return fade_socket(clips, address, mount);
#endif
    if (channel != 0u)
        return socket_at(clips.to, channel);
    return widen(joint_at(clips.to, joint));
}

#if VAT_MIXING
// In a mix, a socket is where its joint puts it.
mat4x3 mix_socket(Sources list, Clips clips, uint address, uint joint) {
    address += TEXEL_OF(MOUNT_OFFSET);
    return widen(mix_ancestors(list, find_joints(clips.to), 0u, joint, Affine(1.0))) *
           mat4(matrix_of(attachment_texel(address), attachment_texel(address + 1u), attachment_texel(address + 2u)));
}
#endif

vec4 find_row(Instance parent, mat4x3 socket, uint flags, uint row) {
    vec4 result = vec4(0.0, 0.0, 0.0, to_world(parent, socket[3])[row]);
    for (uint axis = 0u; axis < 3u; axis++)
        result[axis] = (flags & MOUNT_POSITION_ONLY) != 0u
                           ? float(axis == row)
                           : dot(parent.parent_rows[row].xyz, rotate(parent.rotation, socket[axis] * parent.scale));
    // Both instances' scales stand them upright, and only one may.
    if (flags == MOUNT_Y_DOWN)
        result.y = -result.y;
    return result;
}

uint copy_in(Clips clips, bool earlier, uint part) {
#if VAT_FADE
    if (earlier && clips.held != 0u)
        return WORD(held_texel(clips.held, held_start(clips, SKELETON_HELD_PARTS) + PART_STATE_TEXELS * part), PART_STATE_COPY);
    if (earlier)
        return find_keys(clips.from, part).copy;
#endif
    return find_keys(clips.to, part).copy;
}

// The stop of whatever the slot shows, with the stronger clip first. An empty slot has its first stop.
uint find_stop(Clips clips, uint first, uint count) {
    for (int turn = 0; turn < (clips.weight < 1.0 ? 2 : 1); turn++)
        for (uint i = first; i < first + count; i++) {
            uvec4 entry = attachment_texel(i);
            if (copy_in(clips, (clips.weight < 0.5) == (turn == 0), WORD(entry, SLOT_COPY_PART)) == WORD(entry, SLOT_COPY_COPY))
                return WORD(entry, SLOT_COPY_STOP);
        }
    return 0u;
}

void main() {
    gl_Position = NOWHERE;
    gl_PointSize = 1.0;
    v_low = v_high = vec4(0.0);
    uvec4 job = attachment_texel(u_items[0] + a_point[POINT_TEXEL] / PARENT_TEXELS);
    uint texel = a_point[POINT_TEXEL] % PARENT_TEXELS, address = MOUNT_TEXELS * WORD(job, ATTACHMENT_MOUNT);
    ivec3 at = texel_at(a_point[POINT_TEXEL]);
    Instance parent = read_instance(WORD(job, ATTACHMENT_PARENT));
    if (parent.step == 0u || uint(at.z) != u_layer[0])
        return;

    uvec4 mount = attachment_texel(address), painting = attachment_texel(address + TEXEL_OF(MOUNT_FLAGS));
    parent.tables = WORD(mount, MOUNT_TABLES);
    Moment now = find_moment(parent, parent.play);
    Clips clips = Clips(now, now, parent.weight, a_point[POINT_HELD]);
#if VAT_MIXING
    bool follows_mix = parent.is_mixed && clips.held != 0u;
    Sources list;
    if (follows_mix) {
        list = read_sources(parent, clips.held - 1u);
        clips.held = list.held;
    }
#endif
    if (parent.weight < 1.0)
        clips.from = find_moment(parent, parent.fading);
    uvec4 words = uvec4(0u);
    if (texel < TEXEL_OF(PARENT_GATE)) {
        mat4x3 socket;
#if VAT_MIXING
        if (follows_mix && WORD(mount, MOUNT_JOINT) != 0u)
            socket = mix_socket(list, clips, address, WORD(mount, MOUNT_JOINT));
        else
#endif
        socket = find_socket(clips, address, mount);
        words = floatBitsToUint(find_row(parent, socket, WORD(painting, MOUNT_FLAGS), texel));
    } else {
        uint stops = WORD(painting, MOUNT_STOP_COUNT);
        WORD(words, PARENT_GATE) = stops * read_gate(parent, WORD(job, ATTACHMENT_PARENT)) +
            find_stop(clips, WORD(painting, MOUNT_FIRST_COPY), stops > 1u ? WORD(painting, MOUNT_COPY_COUNT) : 0u);
    }
    gl_Position = vec4(2.0 * (vec2(at.xy) + 0.5) / vec2(TEXTURE_WIDTH, u_layer[1]) - 1.0, 0.0, 1.0);
    v_low = vec4(words & 0xFFFFu);
    v_high = vec4(words >> 16);
}
