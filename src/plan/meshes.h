// Each model's mesh, cut down to the triangles that the clips in play can show: hidden triangles
// cost as much as shown ones.
#ifndef VAT_MESHES_H
#define VAT_MESHES_H

#include "crowd_data.h"
#include "groups.h"
#include "sections.h"
#include "worn_parts.h"

typedef struct vat_mesh {
    uint8_t *shown;  // by submesh: VAT_SHOWN flags
    uint8_t effects; // all of those together
    // As an indexed mesh, unless its group mixes.
    vat_gpu_id vertex_array, indices;
    vat_sections sections;
    bool may_split; // its pieces may be drawn apart; see piece_batches.h
    // As chunks, if its group mixes or the crowd has flipbooks.
    uint32_t first_chunk, chunk_count;
    uint32_t *first_quads;  // by submesh, and then their end; with `attachments` or `outfits`
    uint32_t sprite_frames; // the quad at which those start, or 0
    uint32_t version;       // counts the changes of its chunks
} vat_mesh;

typedef struct vat_chunk_range {
    uint32_t first, count;
} vat_chunk_range;

// See quad_lists.h.
typedef struct vat_quad_list {
    vat_chunk_range chunks;
    uint32_t serial, mesh_version; // of the piece set and the mesh that it was made from
} vat_quad_list;

// A zeroed one has none yet.
typedef struct vat_meshes {
    VAT_LIST(vat_mesh) by_model;
    uint32_t chunk_room; // for all of them, with every triangle shown
    uint8_t effects;     // the VAT_SHOWN flags of all of them together
    bool has_sprite_frames, sent_sprite_frames;
    vat_bitset in_runs; // by slot, if some model has sprite frames
    // These are for a crowd with `outfits`.
    vat_worn_parts worn;
    VAT_LIST(vat_quad_list) lists;     // by piece set, if the crowd has quad lists
    uint32_t used_chunks, live_chunks; // of their region
} vat_meshes;

// Makes a mesh for each of the crowd's models, in an empty `meshes`.
void vat_make_meshes(vat_context_plan *context, vat_meshes *meshes, const vat_groups *groups,
                     const vat_crowd *crowd);
void vat_forget_meshes(vat_commands *commands, vat_meshes *meshes);

// Uploads those whose triangles have changed, and says whether that may change a draw list.
bool vat_plan_meshes(vat_context_plan *context, vat_meshes *meshes, const vat_groups *groups,
                     const vat_crowd_data *data, const vat_crowd *crowd);

// The chunks that show the outfit with this number, which without `outfits` is a model's index.
static inline vat_chunk_range vat_chunks_of(const vat_meshes *meshes, const vat_crowd *crowd,
                                            uint32_t outfit) {
    if (meshes->lists.items)
        return meshes->lists.items[vat_piece_set_of(crowd, outfit)].chunks;
    const vat_mesh *mesh = &meshes->by_model.items[outfit];
    return (vat_chunk_range){mesh->first_chunk, mesh->chunk_count};
}

// Notes which sprites go into runs, and says whether that has changed. Call it in every frame.
bool vat_find_sprites_in_runs(vat_commands *commands, vat_meshes *meshes, const vat_crowd *crowd,
                              bool all);

static inline bool vat_joins_run(const vat_meshes *meshes, uint32_t slot) {
    return meshes->has_sprite_frames && vat_has_bit(&meshes->in_runs, slot);
}

#endif
