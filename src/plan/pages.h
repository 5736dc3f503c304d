// A model's pages on the GPU. The library's own 2D pages share one array texture, the atlas, so
// that one draw can show any number of them.
#ifndef VAT_PAGES_H
#define VAT_PAGES_H

#include "gpu_model.h"

typedef struct vat_atlas {
    vat_gpu_id texture;
    vat_packer packer;
    int mip_levels;           // below the first; cells are aligned so that no level mixes two pages
    double used_when_fullest; // the pixels of all the cells that were filled since it was packed
    bool lacks_mipmaps;
    vat_sampling sampling; // that the texture has now
} vat_atlas;

// Decides how each page is held. `host_textures` has what the host offers for each, if anything.
// It reports its failure, and warns of pages that will not look their best.
vat_result vat_describe_pages(vat_environment *environment, vat_gpu_model *model,
                              const vat_texture host_textures[VAT_MAX_PAGES], bool mipmaps,
                              int max_texture_size);

// Finds cells for a model's pages in the atlas as it is. False if there is no room.
bool vat_add_to_atlas(vat_atlas *atlas, vat_gpu_model *model);

// Packs the pages of a list of models anew, and makes the texture. It reports its failure.
vat_result vat_pack_atlas(vat_environment *environment, vat_commands *commands, vat_atlas *atlas,
                          vat_gpu_model *models, int max_texture_size);

// Whether so many pages have left that the rest should be packed anew.
bool vat_atlas_is_sparse(const vat_atlas *atlas, const vat_gpu_model *models);

void vat_upload_pages(vat_commands *commands, vat_atlas *atlas, vat_gpu_model *model);

// Readies the atlas for a draw that samples it so.
void vat_use_atlas(vat_commands *commands, vat_atlas *atlas, vat_sampling sampling);

// Vertex `index` of a submesh. `texture_slots` gives the draw's texture for each of the model's
// own; NULL if they are the same.
vat_gpu_vertex vat_encode_vertex(const vat_atlas *atlas, const vat_gpu_model *model,
                                 const vat_submesh *submesh, uint32_t index,
                                 const uint8_t *texture_slots);

#endif
