// In a 2D crowd with outfits, each piece set has a list of the quads of its model's mesh that it
// shows, and an instance is drawn as the chunks of that list. So it submits only what it wears,
// however large the wardrobe, and any mix of outfits is one draw.
#ifndef VAT_QUAD_LISTS_H
#define VAT_QUAD_LISTS_H

#include "meshes.h"

// Uploads the lists of the piece sets that are new, and says whether any list has moved. With
// `check_meshes` it also makes anew those whose meshes have changed.
bool vat_plan_quad_lists(vat_commands *commands, vat_meshes *meshes, vat_crowd_data *data,
                         const vat_crowd *crowd, bool check_meshes);

// How many quads of vat_chunks_of() lie before a submesh. This holds for any crowd with
// `attachments`.
uint32_t vat_count_quads_before(const vat_meshes *meshes, const vat_crowd *crowd, uint32_t outfit,
                                uint32_t submesh);

#endif
