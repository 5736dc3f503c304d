// Where one model's data lies on the GPU.
#ifndef VAT_GPU_MODEL_H
#define VAT_GPU_MODEL_H

#include "commands.h"
#include "packing.h"
#include "playback/model.h"

// A 2D page of the library's own lies in the atlas. Any other is a texture by itself.
typedef struct vat_gpu_page_state {
    vat_texture_binding texture;
    bool straight_alpha;
    bool in_atlas;
    bool needs_rules; // its UVs come so near its edges that the atlas's neighbours would show
    int halvings;     // that make it small enough for the GL
    int width, height;
    vat_sampling sampling;
    vat_packed cell;        // in the atlas
    uint32_t texture_index; // among the model's pages that are not in the atlas
} vat_gpu_page_state;

typedef struct vat_gpu_model {
    struct vat_gpu_model *next;
    const vat_asset *asset;
    bool has_room; // its addresses and its pages' cells are valid
    bool uploaded;
    uint32_t words;  // the address of its animation, in words; a skinned model's is in the tables
    uint32_t tables; // its address in the tables, in texels
    vat_gpu_id vertices, vertices_3d;
    uint32_t texture_count;
    vat_gpu_page_state pages[VAT_MAX_PAGES];
} vat_gpu_model;

// The `group` of a part's texel in the tables.
static inline uint32_t vat_encode_group(const vat_asset *asset, uint32_t part) {
    return asset->wardrobe.parts ? (uint32_t)(asset->wardrobe.parts[part].group + 1) : 0;
}

#endif
