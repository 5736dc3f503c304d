// An asset's files in memory, to be spoiled and loaded.
#ifndef TEST_BUNDLE_H
#define TEST_BUNDLE_H

#include "png.h"
#include "support.h"

#include <cJSON.h>

enum {
    MANIFEST,
    MESH,
    DATA,
    PAGE,
    BUNDLE_FILES,
};

// The frozen assets: one for each encoding and mode that this build plays.
extern const char *const bundle_kinds[];
#define BUNDLE_KINDS (TEST_3D ? 4 : 2)

typedef struct bundle {
    vat_file files[BUNDLE_FILES];
} bundle;

bundle bundle_open(const char *kind);
bundle bundle_open_folder(const char *folder); // of an asset with one page
void bundle_close(bundle *b);

// Takes `data` over.
void bundle_set(bundle *b, int file, void *data, size_t size);
// Replaces the first `old` in a JSON file.
void bundle_edit(bundle *b, int file, const char *old, const char *replacement);

cJSON *bundle_json(const bundle *b, int file);
void bundle_set_json(bundle *b, int file, cJSON *json); // which it deletes
png_image bundle_image(const bundle *b, int file);
void bundle_set_image(bundle *b, int file, png_image image,
                      png_style style); // and frees its pixels

// So that the data can be changed.
void bundle_drop_checksum(bundle *b);

vat_asset *bundle_load(const bundle *b, vat_asset_desc desc, vat_error *error);

#endif
