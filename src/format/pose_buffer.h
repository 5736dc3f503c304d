// A whole character's pose as plain numbers, in the model's own space.
//
// It lies in one block of the caller's, which holds no pointer, so it can be copied, saved and
// uploaded as it stands. Each array starts on a 16-byte texel of the block. A clip fills one here,
// mix.h combines two, and pose.h lists the parts that show in one.
#ifndef VAT_POSE_BUFFER_H
#define VAT_POSE_BUFFER_H

#include "moment.h"

// A part or a mask in a pose.
typedef struct vat_part_state {
    uint32_t copy;         // as in vat_state; at 0 the rest means nothing, nor do its vertices
    uint32_t mask;         // the mask that clips it, from 1; or 0. That mask is present
    uint32_t mask_keys[2]; // a mask: the addresses of two keys of its polygon
    union {
        struct {
            float color[4], dark[4];
        };
        struct {
            float placement[6]; // a mask: a 2D affine from its keys' steps to the model
            float mask_mix;     // and the mix between its keys
        };
    };
} vat_part_state;

// Where the arrays lie in the block, in texels. The joints come first.
typedef struct vat_pose_layout {
    uint32_t transforms, parts, vertices, texels;
} vat_pose_layout;

// A view of the block.
typedef struct vat_pose_buffer {
    const vat_asset *asset;
    vat_joint *joints;
    vat_affine *transforms; // by channel, from the first past the parts: bones, then sockets
    vat_part_state *parts;
    // By vertex ID. 2D: x and y. Vertex mode: x, y, z and the bits of a packed normal. Bone mode
    // has none, and a mask's are not used.
    float *vertices; // with NULL, sampling and mixing leave them out
} vat_pose_buffer;

static inline size_t vat_pose_vertex_floats(vat_mesh_kind kind) {
    return 2 * (size_t)vat_vertex_words(kind);
}

vat_pose_layout vat_lay_out_pose(const vat_asset *asset);

static inline size_t vat_pose_buffer_bytes(const vat_asset *asset) {
    return 16 * (size_t)vat_lay_out_pose(asset).texels;
}

// `block` has vat_pose_buffer_bytes().
vat_pose_buffer vat_view_pose(const vat_asset *asset, void *block);

// The scratch memory that any function of this header or of mix.h needs.
size_t vat_pose_scratch_bytes(const vat_asset *asset);

// Fills `out` from a clip. Unless it is `for_mixing`, the joints and normals are left out.
void vat_sample_pose_buffer(const vat_moment *moment, bool for_mixing, void *scratch,
                            const vat_pose_buffer *out);

// A clip's joints at one moment, with all that is the same for each worked out.
typedef struct vat_joint_reader {
    const vat_joint_track *tracks;
    vat_joint_time time;
} vat_joint_reader;

vat_joint_reader vat_joints_at(const vat_moment *moment);

static inline vat_joint vat_read_joint(const vat_asset *asset, const vat_joint_reader *reader,
                                       int joint) {
    return vat_play_joint(asset->skeleton.keys, reader->tracks + joint, reader->time,
                          asset->kind.is_3d);
}

// One joint of a clip relative to its parent, and all of them.
vat_joint vat_joint_at(const vat_moment *moment, uint32_t joint);
void vat_sample_joints(const vat_moment *moment, vat_joint *out);

// Writes each bone's matrix to `bones`. `worlds` has room for a matrix per joint, and gets those.
void vat_pose_bones(const vat_asset *asset, const vat_joint *joints, vat_affine *worlds,
                    vat_affine *bones);

// What some bones make of one vertex, before any deform key or morph target: the weighted sum of
// their matrices, with the vertex's place as its translation.
vat_affine vat_skin_vertex(const vat_asset *asset, const vat_part *part, uint32_t vertex,
                           const vat_affine *bones);

// The same by vertex ID, in 2D.
static inline vat_affine vat_skin_vertex_2d(const vat_skeleton *skeleton, uint32_t id,
                                            const vat_affine *bones) {
    vat_affine sum = {{[8] = 1}};
    const vat_influence *end = skeleton->influences + skeleton->first_influence[id + 1];
    for (const vat_influence *at = skeleton->influences + skeleton->first_influence[id]; at < end;
         at++) {
        const float *m = bones[at->bone].m;
        for (int i = 0; i < 2; i++) {
            float x = m[i] * at->weight, y = m[3 + i] * at->weight;
            sum.m[i] += x;
            sum.m[3 + i] += y;
            sum.m[9 + i] += x * at->position[0] + y * at->position[1] + m[9 + i] * at->weight;
        }
    }
    return sum;
}

// A direction of any length as three signed fractions of 10 bits, in the bits of a float.
float vat_pack_normal(const float normal[3]);
void vat_unpack_normal(float packed, float normal[3]);

#endif
