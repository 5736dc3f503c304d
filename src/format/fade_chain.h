// A pose as a run of fades: a first pose, then clips that are each faded in over all before them.
// One clip is a chain of one, and a plain fade a chain of two. Each interruption adds one more,
// and so does each further clip of a blend.
//
// All of this needs an asset with a skeleton, and allocates nothing.
#ifndef VAT_FADE_CHAIN_H
#define VAT_FADE_CHAIN_H

#include "mix.h"

enum {
    VAT_MAX_FADE_LINKS = 8,
};

typedef struct vat_fade_chain {
    const vat_asset *asset;
    void *base; // the block of a pose buffer that it starts from; or NULL, to start from its first
                // clip
    int count;  // at least 1 without a base
    vat_moment moments[VAT_MAX_FADE_LINKS];
    vat_share shares[VAT_MAX_FADE_LINKS];
    bool skips_vertices; // vat_pose_chain() need not work those out
} vat_fade_chain;

// The scratch memory that the functions below need.
size_t vat_chain_scratch_bytes(const vat_asset *asset);

// Writes the chain's pose to the block of a pose buffer, which may be its base.
void vat_pose_chain(const vat_fade_chain *chain, void *scratch, void *block);

// One socket, at the cost of its own ancestors alone. The numbers past the asset's sockets are its
// joints.
vat_affine vat_chain_socket(const vat_fade_chain *chain, int socket);

// A box around the chain's pose, from its bones alone.
vat_box vat_chain_box(const vat_fade_chain *chain, void *scratch);

// Marks the bones that carry something which the chain or a clip can show, in a bool for each.
void vat_mark_chain_bones(const vat_fade_chain *chain, bool *carries);
void vat_mark_clip_bones(const vat_moment *moment, bool *carries);

// A box around what the marked bones carry, which lies up to `residual` from where they put it.
vat_box vat_box_of_bones(const vat_asset *asset, const vat_affine *bones, const bool *carries,
                         float residual);

#endif
