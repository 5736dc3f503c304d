// The layout of a mix, which shaders/mixes.glsl reads. See layout.h.
//
// A mix is a vat_gpu_mix and its sources. If some joints were changed on the CPU, two more arrays
// follow: a vat_gpu_joint for each of those, and then 16 bits for every joint, which say how many
// places back from there it lies, or are 0. Only those two depend on the clock.
//
// A mixed instance's palette has an entry of one matrix for each bone. If residuals or masks need
// them, another such run follows for each source, with that source's own bones.
#ifndef VAT_MIX_LAYOUT_H
#define VAT_MIX_LAYOUT_H

#include "layout.h"

typedef struct vat_gpu_mix {
    uint32_t counts;  // VAT_MIX_SOURCE_COUNT and VAT_MIX_EPOCH
    uint32_t held;    // as in a vat_gpu_palette_job; if it is not 0, that pose is the first source
    uint32_t tables;  // its model's
    uint32_t changed; // the texel between those two arrays; or 0
} vat_gpu_mix;

#define VAT_MIX_SOURCE_COUNT 0x000000FFu
#define VAT_MIX_EPOCH 0x00000100u // that its times count from

// See vat_mix_source.
typedef struct vat_gpu_source {
    vat_gpu_play play;
    float share[2], total[2];
    float fade_start, fade_rate; // the fade is at (now - start) * rate, or at 1 if the rate is 0
    uint32_t subtree;            // as in vat_skeleton.subtrees
    uint32_t flags;
    uint32_t layering;      // the word of the tables at which its clip's layering words start
    uint32_t part_layering; // and those for its parts
    uint32_t reference;     // the joint tracks from whose first keys an additive one differs; or 0
    uint32_t unused;
} vat_gpu_source;

#define VAT_SOURCE_IS_LAYER 1u
#define VAT_SOURCE_STARTS_LAYER 2u
#define VAT_SOURCE_ONLY_KEYED 4u
#define VAT_SOURCE_IS_UNEVEN 8u // only ever the second source
#define VAT_SOURCE_IS_REFERENCE 16u

enum {
    VAT_ENTRY_TEXELS_MIX_2D = 2, // the 2 x 2 part, and the translation
    VAT_ENTRY_TEXELS_MIX_3D = 3, // the rows
};

VAT_ASSERT_TEXELS(vat_gpu_mix, 1);
VAT_ASSERT_TEXELS(vat_gpu_source, 4);

#endif
