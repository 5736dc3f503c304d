// One vat_bake() in progress: the recorded clips on their way to files.
#ifndef VAT_BAKERY_H
#define VAT_BAKERY_H

#include "recorder.h"

#define VAT_PAGE_FILE "vat-atlas-%d.png"

// A channel that the asset has.
typedef struct vat_entry {
    const vat_channel *channel;
    uint32_t first_id;
    int sheet;
    float *uvs; // on the sheet
    uint32_t *indices;
} vat_entry;

// A page of the asset.
typedef struct vat_sheet {
    vat_page page;
    int mip_levels;
} vat_sheet;

typedef struct vat_bytes {
    const char *name;
    const void *data;
    size_t size;
} vat_bytes;

typedef struct vat_bakery {
    vat_recorder *recorder;
    vat_arena arena;

    // Masks, then parts in their usual order, then bones, sockets and the root.
    vat_entry *entries;
    uint32_t *entry_of;                                     // by channel
    uint32_t entry_count, mask_count, part_count, id_count; // the parts include the masks

    uint32_t *places; // entries, in the static mesh's order
    size_t place_count;
    uint8_t *copies; // by word of the recorder's orders: which of its places that part takes

    vat_sheet sheets[VAT_MAX_PAGES];
    int sheet_count;

    vat_track *tracks; // in the order of clips, skins and their baked tracks
    uint8_t *pixels;
    int columns, rows, vertex_rows;
    uint32_t checksum;

    vat_bytes files[VAT_MAX_PAGES + 3];
    int file_count;
} vat_bakery;

static inline void *vat_bakery_memory(vat_bakery *bakery, size_t count, size_t size) {
    return vat_get_memory(bakery->recorder, &bakery->arena, count, size);
}

// The steps of a bake, in order.
bool vat_arrange_places(vat_bakery *bakery);             // places.c
bool vat_lay_out_data(vat_bakery *bakery);               // data.c
bool vat_choose_anchors(vat_bakery *bakery);             // anchors.c
bool vat_pair_triangles(vat_bakery *bakery);             // quads.c
bool vat_build_atlas(vat_bakery *bakery);                // atlas.c
bool vat_write_mesh(vat_bakery *bakery);                 // mesh_file.c
bool vat_write_manifest(vat_bakery *bakery);             // manifest_file.c
bool vat_commit(vat_bakery *bakery, const char *folder); // commit.c

// Adds a copy of the data to the files to write.
bool vat_add_file(vat_bakery *bakery, const char *name, const void *data, size_t size);

#endif
