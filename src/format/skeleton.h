// An asset's skeleton: a tree of joints, and what is bound to them.
//
// The public API calls a joint a bone. Inside, a bone is what a vertex's influence names: a joint
// seen through the offset at which the mesh was bound to it. Only some joints have one.
#ifndef VAT_SKELETON_H
#define VAT_SKELETON_H

#include "joint.h"

enum {
    VAT_MAX_JOINTS = 16384,
    VAT_MAX_JOINT_DEPTH = 1024, // a shader walks from a joint to its root
    VAT_MAX_INFLUENCES = 255,   // on one 2D vertex
};

// A bone or a socket: its transform is the joint's times the offset.
typedef struct vat_binding {
    int joint; // -1 for a socket that follows none
    vat_affine offset;
} vat_binding;

// A 2D vertex is the weighted sum of its influences' positions, each in its own bone's space.
// A 3D vertex has one position and four influences, in its vat_vertex_3d.
typedef struct vat_influence {
    float position[2], weight;
    uint32_t bone;
} vat_influence;

// A layering word says of one joint or part whether a clip keys it, and where it is in the tree.
// Its order is that of a walk which takes each joint's whole subtree before the next joint's; a
// part has that of the joint with the most weight in it.
#define VAT_LAYERING_TRANSLATION 0x00000001u // these three are the recorder's vat_keyed flags
#define VAT_LAYERING_ROTATION 0x00000002u
#define VAT_LAYERING_SCALE 0x00000004u
#define VAT_LAYERING_KEYED 0x00000007u // a part has all or none
#define VAT_LAYERING_ORDER 0xFFFF0000u

// All zero for an asset that has none.
typedef struct vat_skeleton {
    uint32_t joint_count, bone_count;
    const int *parents; // -1 for a root; a parent comes before its children
    float *rest_angles; // 2D, in turns, to the 16 bits that the GPU has
    vat_binding *bones, *sockets;
    vat_box *bone_boxes;   // around the positions that each bone influences
    float reach, residual; // the largest of any clip

    vat_joint_track *tracks; // per clip_skin and joint
    const uint32_t *keys;
    uint32_t key_words;

    uint32_t *layering; // per clip: a word for each joint, and then for each part
    uint32_t
        *subtrees; // per joint: its order, and in the upper half the first order past its subtree

    // 2D. A vertex has the influences from its own first to the next vertex ID's first.
    vat_influence *influences;
    uint32_t *first_influence;
} vat_skeleton;

#endif
