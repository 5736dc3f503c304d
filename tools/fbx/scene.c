#include "fbx.h"
#include "reader.h"

#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>

#include <string.h>

int fbx_add_accessor(fbx_reader *reader, const void *elements, size_t count, int type, int width,
                     size_t stride) {
    gltf_document *document = reader->document;
    size_t used = document->accessors.count;
    if (!elements)
        return -1;
    if (used == reader->accessor_capacity) {
        gltf_accessor *items = gltf_allocate(reader->context, 2 * used + 64, sizeof *items);
        if (!items)
            return -1;
        if (used > 0)
            memcpy(items, document->accessors.items, used * sizeof *items);
        document->accessors.items = items;
        reader->accessor_capacity = 2 * used + 64;
    }
    document->accessors.items[used] = (gltf_accessor){
        .view = -1,
        .count = count,
        .component_type = type,
        .width = width,
        .decoded = elements,
        .decoded_stride = stride,
    };
    return (int)document->accessors.count++;
}

// Pivots must be preserved, or assimp leaves them out of the animation. From memory, it cannot open
// any other file.
static const struct aiScene *import_scene(gltf_context *context, gltf_bytes file) {
    struct aiPropertyStore *options = aiCreatePropertyStore();
    aiSetImportPropertyInteger(options, AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, 1);
    aiSetImportPropertyInteger(options, AI_CONFIG_IMPORT_FBX_READ_CAMERAS, 0);
    aiSetImportPropertyInteger(options, AI_CONFIG_IMPORT_FBX_READ_LIGHTS, 0);
    const struct aiScene *scene = aiImportFileFromMemoryWithProperties(
        (const char *)file.items, (unsigned)file.count, aiProcess_Triangulate, "fbx", options);
    aiReleasePropertyStore(options);
    if (scene && scene->mRootNode)
        return scene;
    const char *cause = scene ? "it has no nodes" : aiGetErrorString();
    aiReleaseImport(scene);
    if (strstr(cause, "old format version"))
        gltf_fail(context, VAT_ERROR_UNSUPPORTED,
                  "this is FBX 6 or older; export it as FBX 2011 or later, or as glTF");
    else
        gltf_damaged(context, "cannot be read as FBX: %s", cause);
    return NULL;
}

bool fbx_read_document(gltf_context *context, gltf_bytes file, bool clips_only,
                       gltf_document *document) {
    *document = (gltf_document){.version = "2.0", .scene = -1};
    fbx_reader reader = {context, import_scene(context, file), document, clips_only};
    if (!reader.scene)
        return false;
    bool read = fbx_read_nodes(&reader) && (clips_only || fbx_read_materials(&reader)) &&
                fbx_read_meshes(&reader) && fbx_read_animations(&reader);
    aiReleaseImport(reader.scene);
    return read;
}
