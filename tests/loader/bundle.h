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

// Loads the folder's asset with each allocation failing in turn, until none is left to fail.
void assert_load_survives_any_allocation(const char *folder);

// Each case has a text of vat.mesh.json, its replacement, and a part of the error that must follow.
void assert_mesh_edits_refused(const char *folder, const char *const cases[][3], int count);

// Changes some bytes of the data at random, closes the bundle, and says whether it still loaded.
// Whatever loads must be safe to play, since the loader has proved every address.
bool bundle_scramble_and_play(bundle b, test_random *random, int bytes);

#endif
