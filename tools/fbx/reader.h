// What the steps of translating one assimp scene share.
#ifndef VAT_FBX_READER_H
#define VAT_FBX_READER_H

#include "document.h"

#include <assimp/scene.h>
#include <cglm/cglm.h>

// Beside each node of the document
typedef struct fbx_node {
    const struct aiNode *source;
    versor post_rotation; // inverted, as FBX applies it, if it was merged into the node
} fbx_node;

typedef struct fbx_reader {
    gltf_context *context;
    const struct aiScene *scene;
    gltf_document *document;
    bool clips_only;
    fbx_node *nodes;
    size_t accessor_capacity;
} fbx_reader;

// ---- The steps, in this order -------------------------------------------------------------------

bool fbx_read_nodes(fbx_reader *reader);
bool fbx_read_materials(fbx_reader *reader);
bool fbx_read_meshes(fbx_reader *reader);
bool fbx_read_animations(fbx_reader *reader);

// ---- What they use ------------------------------------------------------------------------------

// Adds an accessor of 32-bit components that lie in the context's memory. Returns -1 on failure,
// which NULL for `elements` also means.
int fbx_add_accessor(fbx_reader *reader, const void *elements, size_t count, int type, int width,
                     size_t stride);

void fbx_read_matrix(const struct aiMatrix4x4 *from, mat4 to);

// The index of the first node with the first `length` bytes of `name` as its name, or -1.
int fbx_find_node(const fbx_reader *reader, const char *name, size_t length);

// The step of its node's transform that a pivot stands for, such as "PreRotation"; else NULL.
const char *fbx_pivot_kind(const struct aiNode *node);

// Gives the node a skin with the bones of all its meshes, in order. If some vertex has no bone,
// `holds_vertices` adds the node itself as the last joint.
bool fbx_add_skin(fbx_reader *reader, size_t node, bool holds_vertices);

// The index of the image that a material names; -1 if it is left out, or on failure.
int fbx_find_image(fbx_reader *reader, const char *path);

// The index of a new image, with the green of one and the blue of the other; either may be -1, for
// white. It is -1 if both are, or if one cannot be decoded.
int fbx_merge_images(fbx_reader *reader, int green, int blue);

// For a material that names no image: the path of one in the folder of --images that is named after
// the material or the model, or NULL.
const char *fbx_guess_image(gltf_context *context, const char *material);

#endif
