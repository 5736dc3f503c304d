// A glTF file as plain C structs, in the file's own terms. Nothing in it has been checked: any
// index may be out of range, and any list of the wrong length. An index of -1 means none.
#ifndef VAT_GLTF_DOCUMENT_H
#define VAT_GLTF_DOCUMENT_H

#include "job.h"

#ifdef __cplusplus
extern "C" {
#endif

#define GLTF_LIST(type)    \
    struct {               \
        const type *items; \
        size_t count;      \
    }

typedef GLTF_LIST(uint8_t) gltf_bytes;
typedef GLTF_LIST(int) gltf_indices;
typedef GLTF_LIST(float) gltf_numbers;

typedef struct gltf_view {
    int buffer;
    size_t offset, size, stride;
} gltf_view;

typedef struct gltf_accessor {
    int view;
    size_t offset, count;
    int component_type;
    int width; // components in an element
    bool normalized;
    struct {
        int count;
        int index_view;
        size_t index_offset;
        int index_type, value_view;
        size_t value_offset;
    } sparse;
} gltf_accessor;

typedef struct gltf_attribute {
    const char *name;
    int accessor;
} gltf_attribute;

typedef GLTF_LIST(gltf_attribute) gltf_attributes;

typedef struct gltf_primitive {
    gltf_attributes attributes;
    GLTF_LIST(gltf_attributes) targets;
    int indices, material, mode;
} gltf_primitive;

typedef struct gltf_mesh {
    GLTF_LIST(gltf_primitive) primitives;
    gltf_numbers weights;
} gltf_mesh;

typedef struct gltf_node {
    const char *name; // never NULL, here or below
    gltf_indices children;
    int mesh, skin;
    gltf_numbers matrix, translation, rotation, scale, weights;
} gltf_node;

typedef struct gltf_skin {
    gltf_indices joints;
    int inverse_binds;
} gltf_skin;

typedef struct gltf_channel {
    int sampler, node;
    const char *path;
} gltf_channel;

typedef struct gltf_curve {
    int input, output;
    const char *interpolation;
} gltf_curve;

typedef struct gltf_animation {
    const char *name;
    GLTF_LIST(gltf_channel) channels;
    GLTF_LIST(gltf_curve) samplers;
} gltf_animation;

typedef struct gltf_material {
    gltf_numbers color;
    int texture, uv_set;
    float uv_offset[2], uv_scale[2], uv_rotation;
    const char *alpha_mode;
    float cutoff;
    bool double_sided, unlit;
    bool emissive, normal_map, occlusion_map, metal_map;
} gltf_material;

typedef struct gltf_texture {
    int image, sampler;
} gltf_texture;

typedef struct gltf_sampler {
    int mag_filter, wrap[2];
} gltf_sampler;

typedef struct gltf_image {
    const char *uri; // empty unless it is a file of its own
    int view;
    gltf_bytes bytes; // still encoded; none if it is in a view, or its file could not be read
} gltf_image;

typedef struct gltf_extension {
    const char *name;
} gltf_extension;

typedef struct gltf_document {
    const char *version;
    GLTF_LIST(gltf_extension) used, required;
    GLTF_LIST(gltf_bytes) buffers;
    GLTF_LIST(gltf_view) views;
    GLTF_LIST(gltf_accessor) accessors;
    GLTF_LIST(gltf_mesh) meshes;
    GLTF_LIST(gltf_node) nodes;
    GLTF_LIST(gltf_skin) skins;
    GLTF_LIST(gltf_animation) animations;
    GLTF_LIST(gltf_material) materials;
    GLTF_LIST(gltf_texture) textures;
    GLTF_LIST(gltf_sampler) samplers;
    GLTF_LIST(gltf_image) images;
    GLTF_LIST(gltf_indices) scenes;
    int scene;
    const char *complaint; // what the parser found wrong, or NULL; the rest may then be partial
} gltf_document;

// Reads the job's file, .glb or .gltf by its content, and the files that it names.
bool gltf_read_document(gltf_job *job, gltf_document *document);

// The part of that which tinygltf does. It may succeed with a complaint.
bool gltf_parse(gltf_job *job, gltf_bytes file, bool binary, gltf_document *document);

#ifdef __cplusplus
}
#endif

#endif
