// Knows a file by its content, and takes a GLB apart.
#include "document.h"
#include "files.h"
#include "source_kind.h"

#ifdef VAT_HAS_FBX
#include "fbx.h"
#endif

#include <stdlib.h>
#include <string.h>

enum {
    GLB_HEADER = 12,
    CHUNK_HEADER = 8,
};

static size_t get_u32(const uint8_t *at) {
    return at[0] | (size_t)at[1] << 8 | (size_t)at[2] << 16 | (size_t)at[3] << 24;
}

static bool split_glb(gltf_context *context, gltf_bytes file, gltf_bytes *json,
                      gltf_bytes *binary) {
    if (file.count < GLB_HEADER || get_u32(file.items + 8) > file.count)
        return gltf_damaged(context, "the file is cut short");
    if (get_u32(file.items + 4) != 2)
        return gltf_fail(context, VAT_ERROR_UNSUPPORTED, "this is glTF %zu; export it as glTF 2.0",
                         get_u32(file.items + 4));
    *json = (gltf_bytes){0};
    size_t end = get_u32(file.items + 8);
    for (size_t at = GLB_HEADER; at + CHUNK_HEADER <= end;) {
        gltf_bytes chunk = {file.items + at + CHUNK_HEADER, get_u32(file.items + at)};
        if (chunk.count > end - at - CHUNK_HEADER)
            return gltf_damaged(context, "a chunk reaches past the end of the file");
        if (!json->items && memcmp(file.items + at + 4, "JSON", 4) == 0)
            *json = chunk;
        if (!binary->items && memcmp(file.items + at + 4, "BIN", 4) == 0)
            *binary = chunk;
        at += CHUNK_HEADER + chunk.count;
    }
    return json->items || gltf_damaged(context, "the file has no JSON chunk");
}

static bool read_gltf(gltf_context *context, gltf_bytes text, gltf_bytes binary, bool clips_only,
                      gltf_document *document) {
    if (!gltf_read_json(context, text, binary, document))
        return false;
    // These two come before the parser's complaint, because they would be its cause.
    if (document->version[0] && strtol(document->version, NULL, 10) != 2)
        return gltf_fail(context, VAT_ERROR_UNSUPPORTED, "this is glTF %s; export it as glTF 2.0",
                         document->version);
    gltf_check_extensions(context, document, clips_only);
    if (document->complaint)
        return gltf_damaged(context, "cannot be read as glTF: %s", document->complaint);
    if (context->obstacles)
        return true; // there may be nothing to decode, and the caller has more to find
#ifdef VAT_HAS_MESHOPT
    if (!gltf_decode_meshopt(context, document))
        return false;
#endif
#ifdef VAT_HAS_DRACO
    if (!clips_only && !gltf_decode_draco(context, document))
        return false;
#endif
    return true;
}

bool gltf_read_document(gltf_context *context, bool clips_only, gltf_document *document) {
    static const char lfs_pointer[] = "version https://git-lfs";
    gltf_bytes file = {0};
    if (!gltf_read_source(context, &file))
        return false;
    if (strncmp((const char *)file.items, lfs_pointer, strlen(lfs_pointer)) == 0)
        return gltf_damaged(context, "this is a Git LFS pointer to the model; run git lfs pull");
    source_kind kind = identify_source(file.items, file.count);
    if (kind == SOURCE_FBX) {
#ifdef VAT_HAS_FBX
        return fbx_read_document(context, file, clips_only, document);
#else
        return gltf_fail(
            context, VAT_ERROR_UNSUPPORTED,
            "this vat was built without FBX; install libassimp-dev and build it again");
#endif
    }
    gltf_bytes text = file;
    gltf_bytes binary = {0};
    return (kind != SOURCE_GLB || split_glb(context, file, &text, &binary)) &&
           read_gltf(context, text, binary, clips_only, document);
}
