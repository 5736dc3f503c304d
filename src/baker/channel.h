// Channels: the parts, masks, bones and sockets that have a value in each sample of a clip.
#ifndef VAT_CHANNEL_H
#define VAT_CHANNEL_H

#include "format/material.h"
#include "format/skeleton.h"

#include <vat/vat_bake.h>

#define VAT_MAX_UV 1e4f

// In the order that an asset lists them. The kinds from VAT_CHANNEL_BONE on are transforms.
typedef enum vat_channel_kind {
    VAT_CHANNEL_MASK,
    VAT_CHANNEL_PART,
    VAT_CHANNEL_BONE,
    VAT_CHANNEL_SOCKET,
    VAT_CHANNEL_ROOT, // the travel that root motion takes out of the other channels
} vat_channel_kind;

// One sample of a channel is an array of floats, in three sections:
//   motion       the positions of a part or mask, or the affine matrix of a transform
//   derived      a 3D part's normals, or the matrix again as a vat_bone; no error is measured here
//   appearance   a vat_appearance
typedef struct vat_channel {
    vat_channel_kind kind;
    vat_part_desc part;   // a copy; a mask has only a name and a vertex count, a transform a name
    bool inverse;         // of a mask
    bool is_hit_box;      // likewise
    bool stored_as_bone;  // a transform that is stored and mixed as a vat_bone, not as a matrix
    vat_box local_bounds; // of the points that a transform moves, at which its error is measured
    bool shown;           // some clip has a track for it, so the asset includes it
    bool is_counted;      // some sample has shown it, so it counts against the asset's limits
    vat_binding binding;  // the joint that a mask or a socket follows
    bool has_offset;      // a sample has given the socket's offset from it
    size_t motion_floats, appearance_offset;
    vat_material material; // of a part; its maps are on the recorder's pages
} vat_channel;

static inline bool vat_has_maps(const vat_channel *channel) {
    bool any = false;
    for (int kind = 0; kind < VAT_MAP_KINDS; kind++)
        any |= channel->material.maps[kind].page != 0;
    return any;
}

typedef struct vat_appearance {
    float color[4], dark[3];
    float mask; // the channel that clips the part + 1, or 0
} vat_appearance;

static inline bool vat_is_transform(const vat_channel *channel) {
    return channel->kind >= VAT_CHANNEL_BONE;
}

static inline size_t vat_sample_floats(const vat_channel *channel) {
    return channel->appearance_offset + sizeof(vat_appearance) / sizeof(float);
}

static inline vat_appearance *vat_appearance_of(const vat_channel *channel, const float *sample) {
    return (vat_appearance *)(sample + channel->appearance_offset);
}

// Whether its alpha would be above 0 in 8 bits.
static inline bool vat_is_visible(const vat_appearance *appearance) {
    return appearance->color[3] >= 0.5f / 255;
}

// Appends a channel to the recorder's. The result lasts until the next is added; NULL on failure.
vat_channel *vat_add_channel(vat_recorder *recorder, vat_channel_kind kind, const char *name);

// What is wrong with a part's triangles, UVs and colours, or with its 3D skinning; or NULL.
const char *vat_find_surface_fault(const vat_recorder *recorder, const vat_part_desc *desc);
const char *vat_find_skinning_fault(const vat_recorder *recorder, const vat_part_desc *desc);

#endif
