// Decodes a document's binary data, checking every range. `user` names the reader in messages.
#ifndef VAT_GLTF_ACCESSOR_H
#define VAT_GLTF_ACCESSOR_H

#include "document.h"

#ifdef __cplusplus
extern "C" {
#endif

bool gltf_read_view(gltf_context *context, const gltf_document *document, const char *user,
                    int view, gltf_bytes *bytes);

// Each returns `*count` elements of `width` components, or NULL. The floats are all finite.
float *gltf_read_floats(gltf_context *context, const gltf_document *document, const char *user,
                        int accessor, size_t width, size_t *count);
uint32_t *gltf_read_integers(gltf_context *context, const gltf_document *document, const char *user,
                             int accessor, size_t width, size_t *count);

#ifdef __cplusplus
}
#endif

#endif
