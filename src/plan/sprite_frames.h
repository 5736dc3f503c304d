// A sprite shows one quad at a time, and a chunk of its own would be 24. So the quad of each of its
// frames is listed after its mesh's chunks, and its instances join runs as flipbooks do. A shadow
// under each unit of a crowd then costs one quad, and leaves the units' runs whole.
#ifndef VAT_SPRITE_FRAMES_H
#define VAT_SPRITE_FRAMES_H

#include "crowd_data.h"
#include "groups.h"

// How many quads the list has; 0 for a model that cannot join runs.
uint32_t vat_count_sprite_frames(const vat_asset *asset);

// `first_quad` is the list's place in VAT_REGION_CHUNKS.
void vat_upload_sprite_frames(vat_context_plan *context, const vat_crowd_data *data,
                              const vat_group_member *member, uint32_t first_quad);

#endif
