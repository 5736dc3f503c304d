// One vat_bake() in progress: it builds an asset's files in memory from the recorded clips.
#ifndef VAT_BUILDER_H
#define VAT_BUILDER_H

#include "recorder.h"

#define VAT_PAGE_FILE "vat-atlas-%d.png"

enum {
    VAT_MAX_FILES = VAT_MAX_PAGES + 3, // with the data PNG, the mesh and the manifest
};

// A channel as the asset has it. The asset leaves out those that never show, and sorts the rest.
typedef struct vat_output_channel {
    const vat_channel *channel;
    uint32_t first_id; // the ID of its first vertex
    int sheet;
    float *uvs;                           // on the sheet
    uint32_t *indices;                    // in 2D, reordered into quads
    float *level_uvs[VAT_MAX_LEVELS - 1]; // on the sheet, for each level that gives it vertices
    vat_map maps[VAT_MAP_KINDS];          // on their sheets, from the UVs on its own
} vat_output_channel;

// A sheet is an atlas page of the asset, as opposed to a page of the source.
typedef struct vat_sheet {
    vat_page page;
    int mip_levels;
} vat_sheet;

typedef struct vat_asset_builder {
    vat_recorder *recorder;
    vat_arena arena;

    // Masks, then parts in their usual draw order, then bones, sockets and the root.
    vat_output_channel *outputs;
    uint32_t *output_of;                           // by the recorder's channel
    uint32_t output_count, mask_count, part_count; // the parts include the masks
    uint32_t id_count;                             // vertices, with each part counted once

    uint32_t *bone_of; // by the recorder's bone: its number among those that something follows
    uint32_t bone_count;
    float *joint_radii; // scratch memory for skeleton_file.c

    uint32_t *submeshes; // the static mesh, back to front: the output that each is a copy of
    size_t submesh_count;
    uint8_t *copies; // by word of the recorder's draw orders: which copy of that part shows, from 1

    vat_sheet sheets[VAT_MAX_PAGES];
    int sheet_count;

    vat_track *tracks; // one for each baked track, in the order of clips and skins
    uint8_t *pixels;   // of the data PNG
    int columns, rows, vertex_rows;
    uint32_t joint_key_start, checksum;

    vat_file files[VAT_MAX_FILES];
    int file_count;
    vat_asset *asset; // the files, loaded
} vat_asset_builder;

// Zeroed memory that lasts until the bake ends; NULL on failure.
static inline void *vat_builder_allocate(vat_asset_builder *builder, size_t count, size_t size) {
    return vat_recorder_allocate(builder->recorder, &builder->arena, count, size);
}

// The steps of a bake, in order. Each returns false once the recorder has failed.
bool vat_number_bones(vat_asset_builder *builder);               // skeleton_file.c
bool vat_arrange_submeshes(vat_asset_builder *builder);          // submeshes.c
bool vat_lay_out_data(vat_asset_builder *builder);               // data.c
bool vat_choose_anchors(vat_asset_builder *builder);             // anchors.c
bool vat_pair_triangles(vat_asset_builder *builder);             // quads.c
bool vat_build_atlas(vat_asset_builder *builder);                // atlas.c
bool vat_write_mesh(vat_asset_builder *builder);                 // mesh_file.c
bool vat_write_manifest(vat_asset_builder *builder);             // manifest_file.c
bool vat_verify_asset(vat_asset_builder *builder);               // verify.c
bool vat_commit(vat_asset_builder *builder, const char *folder); // commit.c

// Adds a copy of the data to the files to write.
bool vat_add_file(vat_asset_builder *builder, const char *name, const void *data, size_t size);

#endif
