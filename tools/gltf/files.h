// Reads the source, and the files and data that it names.
#ifndef VAT_GLTF_FILES_H
#define VAT_GLTF_FILES_H

#include "document.h"

// Reads the context's own file. A zero follows the bytes, here and below.
bool gltf_read_source(gltf_context *context, gltf_bytes *bytes);

// `name` as seen from the folder of the context's file; NULL on failure.
char *gltf_path_beside(gltf_context *context, const char *name);

bool gltf_is_file(const char *path);
bool gltf_is_folder(const char *path);

// Reads a file that the source names. One that lies outside the source's folder, and outside that
// of --images, gets a note, or is an obstacle under --no-outside-files.
bool gltf_read_named_file(gltf_context *context, const char *path, gltf_bytes *bytes);

// Reads a data URI, or the file that a URI names. `kind` is "buffer" or "image". What cannot be
// had is an obstacle, and leaves `bytes` empty.
void gltf_read_uri(gltf_context *context, const char *kind, const char *uri, gltf_bytes *bytes);

// Whether gltf_read_uri() would find no file for an image.
bool gltf_image_is_missing(gltf_context *context, const char *uri);

#endif
