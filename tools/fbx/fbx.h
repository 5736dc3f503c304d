// Reads FBX through assimp, and translates it into glTF's terms: metres, with +Y up.
#ifndef VAT_FBX_H
#define VAT_FBX_H

#include "document.h"

// With `clips_only`, it reads no vertices, materials or images.
bool fbx_read_document(gltf_context *context, gltf_bytes file, bool clips_only,
                       gltf_document *document);

#endif
