// One load in progress. Its first failure sticks, so a run of reads needs one check at its end.
#ifndef VAT_LOADER_H
#define VAT_LOADER_H

#include "base/error.h"
#include "format/asset.h"

#include <cJSON.h>

typedef struct vat_layout {
    bool split;
    int columns, rows, vertex_rows;
    int x_row, y_row, color_row; // split
    bool has_checksum;
    uint32_t checksum;
} vat_layout;

typedef struct vat_loader {
    const vat_asset_desc *desc;
    vat_limits limits;
    vat_asset *asset;
    vat_layout layout;
    size_t used_bytes;
    const char *file; // the one that messages name
    vat_error error;
} vat_loader;

static inline bool vat_loading(const vat_loader *loader) {
    return loader->error.code == VAT_OK;
}

// source.c

// Both return false, and put the file's path before the sentence.
bool vat_stop(vat_loader *loader, vat_result code, const char *format, ...) VAT_PRINTF(3, 4);
#define vat_refuse(loader, ...) vat_stop(loader, VAT_ERROR_FORMAT, __VA_ARGS__)

// Whether `count` is at most `limit`, which is the field `field` of vat_limits.
bool vat_within(vat_loader *loader, double count, double limit, const char *what,
                const char *field);

// Counts memory against the limit. vat_keep() also allocates it, for the asset's life.
bool vat_spend(vat_loader *loader, double bytes);
void *vat_keep(vat_loader *loader, double count, size_t size);

bool vat_open_source(vat_loader *loader, const char *name, vat_file *file);
void vat_close_source(vat_loader *loader, vat_file *file);

// json.c
// A getter refuses a missing key, unless it takes a fallback. After a failure it returns a value
// within its range, and arrays are NULL.

cJSON *vat_read_json(vat_loader *loader, const char *name);
const cJSON *vat_json_find(const cJSON *object, const char *key);
const cJSON *vat_json_object(vat_loader *loader, const cJSON *object, const char *key);
const cJSON *vat_json_array(vat_loader *loader, const cJSON *object, const char *key, int *count);
double vat_json_value(vat_loader *loader, const cJSON *item, const char *name, double min,
                      double max);
int64_t vat_json_whole(vat_loader *loader, const cJSON *item, const char *name, int64_t min,
                       int64_t max);
double vat_json_number(vat_loader *loader, const cJSON *object, const char *key, double min,
                       double max);
float vat_json_float_or(vat_loader *loader, const cJSON *object, const char *key, float fallback);
int vat_json_int(vat_loader *loader, const cJSON *object, const char *key, int min, int max);
int vat_json_int_or(vat_loader *loader, const cJSON *object, const char *key, int min, int max,
                    int fallback);
bool vat_json_flag(vat_loader *loader, const cJSON *object, const char *key);
const char *vat_json_text(vat_loader *loader, const cJSON *item, const char *name);
const char *vat_json_text_or(vat_loader *loader, const cJSON *object, const char *key,
                             const char *fallback);
// The index among `names`. A `fallback` of -1 makes the key required.
int vat_json_choice(vat_loader *loader, const cJSON *object, const char *key,
                    const char *const *names, int fallback);
// The first item of an array that must have exactly `count`.
const cJSON *vat_json_items(vat_loader *loader, const cJSON *object, const char *key, size_t count);

// These read the number at `*item` and step past it. `reach` bounds it on both sides of zero.
double vat_next_value(vat_loader *loader, const cJSON **item, const char *name, double reach);
uint32_t vat_next_whole(vat_loader *loader, const cJSON **item, const char *name, uint32_t min,
                        uint32_t max);

// manifest.c: an array of names, which may be missing, as a list that ends with NULL.
const char *const *vat_read_names(vat_loader *loader, const cJSON *root, const char *key, int most,
                                  int *count);

// skeleton.c: the same for the bone of one of a part's influences.
uint32_t vat_next_bone(vat_loader *loader, const cJSON **item, const vat_part *part);

// material.c: reads the keys of a 3D part's material, and notes in the asset what it uses.
void vat_read_material(vat_loader *loader, const cJSON *part, vat_material *material);

// The largest coordinate, far enough below FLT_MAX for sums and products to stay finite.
#define VAT_JSON_REACH 1e12

// png.c

// The RGBA pixels of a PNG that must have the given size. Free them with free().
uint8_t *vat_read_png(vat_loader *loader, const char *name, int width, int height);

// The steps of a load, in order.
bool vat_read_manifest(vat_loader *loader, const cJSON *root);     // manifest.c
bool vat_read_skeleton(vat_loader *loader, const cJSON *root);     // skeleton.c
bool vat_read_clips(vat_loader *loader, const cJSON *root);        // clips.c
bool vat_read_mesh(vat_loader *loader, const cJSON *root);         // mesh.c
bool vat_read_influences(vat_loader *loader, const cJSON *root);   // skeleton.c, for mesh.c
bool vat_count_levels(vat_loader *loader, const cJSON *root);      // levels.c, for mesh.c
bool vat_read_levels(vat_loader *loader, const cJSON *root);       // levels.c, for mesh.c
bool vat_read_wardrobe(vat_loader *loader, const cJSON *root);     // wardrobe.c
bool vat_convert_split(vat_loader *loader, const uint8_t *pixels); // split.c
bool vat_read_joint_tracks(vat_loader *loader, const cJSON *root); // skeleton.c
bool vat_read_tracks(vat_loader *loader, const cJSON *root);       // tracks.c
bool vat_prove_tracks(vat_loader *loader);
bool vat_read_layering(vat_loader *loader, const cJSON *root); // tracks.c

// The first clip's object, whose `next` leads to the others unless it is `root` itself.
const cJSON *vat_first_clip(const cJSON *root);

#endif
