#include "mix.h"

// A residual turns and scales with its bones, but changes by at most this many times its length.
// Otherwise a pose that flattens a part would magnify the rounding in it without bound.
#define MOST_CARRY 3.0f
// Where a pose is flatter than this, the change dies away.
#define FLATNESS 1e-3f

enum {
    FROM,
    TO,
    MIXED,
    SKELETONS,
};

typedef struct mixer {
    const vat_asset *asset;
    const vat_pose_buffer *poses[2];
    float weight;
    vat_affine *bound[SKELETONS]; // the matrices of the bones, and then of the sockets
} mixer;

// ---- Joints -------------------------------------------------------------------------------------

vat_joint vat_fade_joint(const vat_asset *asset, int joint, vat_joint_pair own,
                         vat_joint_pair parent, vat_share share) {
    float weight = share.weight;
    if (asset->kind.is_3d)
        return vat_fade_joint_3d(own.from, own.to, weight);
    if (asset->skeleton.parents[joint] >= 0 && !share.is_even)
        weight = vat_weight_under_joint(parent.from, parent.to, weight);
    return vat_fade_joint_2d(own.from, own.to, weight, asset->skeleton.rest_angles[joint]);
}

void vat_fade_joints(const vat_asset *asset, const vat_joint *from, const vat_joint *to,
                     vat_share share, vat_joint *out) {
    for (int joint = 0; joint < (int)asset->skeleton.joint_count; joint++) {
        int parent = asset->skeleton.parents[joint] < 0 ? joint : asset->skeleton.parents[joint];
        out[joint] = vat_fade_joint(asset, joint, (vat_joint_pair){from + joint, to + joint},
                                    (vat_joint_pair){from + parent, to + parent}, share);
    }
}

// ---- Bones and sockets --------------------------------------------------------------------------

// `exact` is what each pose says of a transform, and `bound` what each skeleton makes of it.
static vat_affine add_residuals(const vat_affine exact[2], const vat_affine bound[SKELETONS],
                                float weight) {
    vat_affine sum;
    for (int i = 0; i < 12; i++)
        sum.m[i] = bound[MIXED].m[i] + vat_mix(exact[FROM].m[i] - bound[FROM].m[i],
                                               exact[TO].m[i] - bound[TO].m[i], weight);
    return sum;
}

static void bind(const vat_asset *asset, const vat_joint *joints, vat_affine *worlds,
                 vat_affine *bound) {
    vat_pose_bones(asset, joints, worlds, bound);
    bound += asset->skeleton.bone_count;
    for (int socket = 0; socket < asset->info.socket_count; socket++) {
        const vat_binding *binding = &asset->skeleton.sockets[socket];
        bound[socket] = binding->joint < 0
                            ? binding->offset
                            : vat_multiply_affines(&worlds[binding->joint], &binding->offset);
    }
}

static void mix_transforms(const mixer *mix) {
    const vat_asset *asset = mix->asset;
    // Only bone mode has channels for its bones.
    uint32_t first = asset->skeleton.bone_count - asset->bone_count;
    for (uint32_t i = 0; i < asset->bone_count + (uint32_t)asset->info.socket_count; i++) {
        vat_affine exact[2] = {mix->poses[FROM]->transforms[i], mix->poses[TO]->transforms[i]};
        vat_affine bound[SKELETONS];
        for (int s = 0; s < SKELETONS; s++)
            bound[s] = mix->bound[s][first + i];
        mix->poses[FROM]->transforms[i] = add_residuals(exact, bound, mix->weight);
    }
}

// ---- Vertices -----------------------------------------------------------------------------------

// Adds a share of one pose's residual, carried from that pose's bones to the mixed ones.
static void add_residual(const vat_affine *own, const vat_affine *mixed, const float position[3],
                         float share, float sum[3]) {
    float residual[3], cofactors[9], unposed[3], change[3];
    for (int i = 0; i < 3; i++)
        residual[i] = position[i] - own->m[9 + i];
    float determinant = vat_cofactors(own->m, cofactors);
    float square = vat_max(vat_dot(own->m, own->m), vat_dot(own->m + 3, own->m + 3));
    float flat = FLATNESS * square * sqrtf(square);
    float inverse = determinant / vat_max(determinant * determinant + flat * flat, 1e-37f);
    for (size_t i = 0; i < 3; i++)
        unposed[i] = vat_dot(cofactors + 3 * i, residual) * inverse;
    for (int i = 0; i < 3; i++)
        change[i] = (mixed->m[i] - own->m[i]) * unposed[0] +
                    (mixed->m[3 + i] - own->m[3 + i]) * unposed[1] +
                    (mixed->m[6 + i] - own->m[6 + i]) * unposed[2];
    square = vat_dot(change, change);
    float most = MOST_CARRY * MOST_CARRY * vat_dot(residual, residual);
    float kept = square > most ? sqrtf(most / square) : 1;
    for (int i = 0; i < 3; i++)
        sum[i] += (residual[i] + change[i] * kept) * share;
}

static void add_residual_2d(const float *own, const float *mixed, const float position[2],
                            float share, float sum[2]) {
    float x = position[0] - own[9], y = position[1] - own[10];
    float determinant = own[0] * own[4] - own[1] * own[3];
    float flat =
        FLATNESS * vat_max(own[0] * own[0] + own[1] * own[1], own[3] * own[3] + own[4] * own[4]);
    float inverse = determinant / vat_max(determinant * determinant + flat * flat, 1e-37f);
    float u = (own[4] * x - own[3] * y) * inverse, v = (own[0] * y - own[1] * x) * inverse;
    float dx = (mixed[0] - own[0]) * u + (mixed[3] - own[3]) * v;
    float dy = (mixed[1] - own[1]) * u + (mixed[4] - own[4]) * v;
    float square = dx * dx + dy * dy, most = MOST_CARRY * MOST_CARRY * (x * x + y * y);
    float kept = square > most ? sqrtf(most / square) : 1;
    sum[0] += (x + dx * kept) * share;
    sum[1] += (y + dy * kept) * share;
}

// The same for a normal, which keeps its own direction where either skeleton is flat.
static void add_normal(const vat_affine *own, const vat_affine *mixed, float packed, float share,
                       float sum[3]) {
    float normal[3], cofactors[9], unposed[3], carried[3];
    vat_unpack_normal(packed, normal);
    float side = vat_cofactors(own->m, cofactors) < 0 ? -1 : 1;
    for (size_t i = 0; i < 3; i++)
        unposed[i] = vat_dot(own->m + 3 * i, normal) * side;
    vat_cofactors(mixed->m, cofactors);
    vat_transform_vector(cofactors, unposed, carried);
    float length = vat_length(carried);
    for (int i = 0; i < 3; i++)
        sum[i] += (length > 1e-15f ? carried[i] / length : normal[i]) * share;
}

// `shares` has the weight of each pose's residual, and 0 for a pose that lacks the part.
static void mix_vertices_3d(const mixer *mix, const vat_part *part, const float shares[2]) {
    const vat_asset *asset = mix->asset;
    for (uint32_t v = 0; v < part->vertex_count; v++) {
        size_t at = 4 * ((size_t)part->first_id + v);
        vat_affine mixed = vat_skin_vertex(asset, part, v, mix->bound[MIXED]);
        float position[3] = {mixed.m[9], mixed.m[10], mixed.m[11]}, normal[3] = {0};
        for (int s = FROM; s <= TO; s++) {
            if (shares[s] == 0)
                continue;
            const float *given = mix->poses[s]->vertices + at;
            vat_affine own = vat_skin_vertex(asset, part, v, mix->bound[s]);
            add_residual(&own, &mixed, given, shares[s], position);
            add_normal(&own, &mixed, given[3], shares[s], normal);
        }
        float *out = mix->poses[FROM]->vertices + at;
        memcpy(out, position, sizeof position);
        out[3] = vat_pack_normal(normal);
    }
}

static void mix_vertices_2d(const mixer *mix, const vat_part *part, const float shares[2]) {
    const vat_skeleton *skeleton = &mix->asset->skeleton;
    for (uint32_t id = part->first_id; id < part->first_id + part->vertex_count; id++) {
        vat_affine mixed = vat_skin_vertex_2d(skeleton, id, mix->bound[MIXED]);
        float position[2] = {mixed.m[9], mixed.m[10]};
        for (int s = FROM; s <= TO; s++)
            if (shares[s] != 0)
                add_residual_2d(vat_skin_vertex_2d(skeleton, id, mix->bound[s]).m, mixed.m,
                                mix->poses[s]->vertices + 2 * (size_t)id, shares[s], position);
        memcpy(mix->poses[FROM]->vertices + 2 * (size_t)id, position, sizeof position);
    }
}

// ---- Parts --------------------------------------------------------------------------------------

// A mask keeps the shape that one pose gives it, and moves with its bone.
static void move_mask(const mixer *mix, const vat_part *mask, int own, float placement[6]) {
    vat_affine inverse;
    if (mask->bone < 0 || !vat_invert_affine(&mix->bound[own][mask->bone], &inverse))
        return;
    vat_affine change = vat_multiply_affines(&mix->bound[MIXED][mask->bone], &inverse);
    for (size_t column = 0; column < 3; column++) {
        float x = placement[2 * column], y = placement[2 * column + 1];
        for (size_t i = 0; i < 2; i++)
            placement[2 * column + i] =
                change.m[i] * x + change.m[3 + i] * y + (column == 2 ? change.m[9 + i] : 0);
    }
}

// `slot_is_filled` says, for each pose, whether it shows anything in the part's slot.
static void mix_part(const mixer *mix, uint32_t index, const bool slot_is_filled[2]) {
    const vat_part *part = &mix->asset->parts[index];
    const vat_part_state states[2] = {mix->poses[FROM]->parts[index], mix->poses[TO]->parts[index]};
    int stronger = mix->weight < 0.5f ? FROM : TO;
    int own = states[stronger].copy ? stronger : !stronger;
    float shares[2] = {1 - mix->weight, mix->weight};
    vat_part_state *out = &mix->poses[FROM]->parts[index];
    *out = states[own];
    if (!out->copy)
        return;
    if (shares[own] == 0 || (own != stronger && slot_is_filled[stronger])) {
        *out = (vat_part_state){0};
        return;
    }
    if (part->is_mask) {
        move_mask(mix, part, own, out->placement);
        return;
    }
    if (states[!own].copy) {
        for (int i = 0; i < 4; i++) {
            out->color[i] = vat_mix(states[FROM].color[i], states[TO].color[i], mix->weight);
            out->dark[i] = vat_mix(states[FROM].dark[i], states[TO].dark[i], mix->weight);
        }
    } else {
        out->color[3] *= vat_min(2 * shares[own], 1);
        shares[own] = 1;
        shares[!own] = 0;
    }
    if (!mix->asset->kind.is_skinned && mix->poses[FROM]->vertices)
        (mix->asset->kind.is_3d ? mix_vertices_3d : mix_vertices_2d)(mix, part, shares);
}

static void mix_parts(const mixer *mix) {
    const vat_asset *asset = mix->asset;
    for (uint32_t first = 0, end; first < asset->part_count; first = end) {
        end = first + asset->parts[first].slot_size;
        bool slot_is_filled[2] = {false, false};
        for (uint32_t index = first; index < end; index++)
            for (int s = FROM; s <= TO; s++)
                slot_is_filled[s] |= mix->poses[s]->parts[index].copy != 0;
        for (uint32_t index = first; index < end; index++)
            mix_part(mix, index, slot_is_filled);
    }
}

// The scratch memory holds an array of joints, which only vat_fade_poses() uses, and then matrices.
void vat_mix_poses(const vat_pose_buffer *pose, const vat_pose_buffer *other, float weight,
                   const vat_joint *joints, void *scratch) {
    const vat_asset *asset = pose->asset;
    size_t joint_count = asset->skeleton.joint_count;
    size_t bound_count = asset->skeleton.bone_count + (size_t)asset->info.socket_count;
    vat_affine *worlds = (vat_affine *)((vat_joint *)scratch + joint_count);
    const vat_joint *skeletons[SKELETONS] = {pose->joints, other->joints, joints};
    mixer mix = {.asset = asset, .poses = {pose, other}, .weight = weight};
    for (size_t s = 0; s < SKELETONS; s++) {
        mix.bound[s] = worlds + joint_count + s * bound_count;
        bind(asset, skeletons[s], worlds, mix.bound[s]);
    }
    mix_transforms(&mix);
    mix_parts(&mix);
    memcpy(pose->joints, joints, joint_count * sizeof *joints);
}

void vat_fade_poses(const vat_pose_buffer *pose, const vat_pose_buffer *other, vat_share share,
                    void *scratch) {
    vat_fade_joints(pose->asset, pose->joints, other->joints, share, scratch);
    vat_mix_poses(pose, other, share.weight, scratch, scratch);
}
