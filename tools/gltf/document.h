// A glTF file as plain C structs, in the file's own terms; an FBX file is translated into the same.
// Nothing in it has been checked: any index may be out of range, and any list of the wrong length.
// An index of -1 means none.
#ifndef VAT_GLTF_DOCUMENT_H
#define VAT_GLTF_DOCUMENT_H

#include "context.h"

#ifdef __cplusplus
extern "C" {
#endif

#define GLTF_LIST(type) \
    struct {            \
        type *items;    \
        size_t count;   \
    }

typedef GLTF_LIST(const uint8_t) gltf_bytes;
typedef GLTF_LIST(int) gltf_indices;
typedef GLTF_LIST(float) gltf_numbers;

// The values of an accessor's `component_type`.
enum {
    GLTF_I8 = 5120,
    GLTF_U8 = 5121,
    GLTF_I16 = 5122,
    GLTF_U16 = 5123,
    GLTF_U32 = 5125,
    GLTF_F32 = 5126,
};

// The values of a primitive's `mode` that draw surfaces.
enum {
    GLTF_TRIANGLES = 4,
    GLTF_STRIP = 5,
    GLTF_FAN = 6,
};

// The values of a sampler's fields.
enum {
    GLTF_NEAREST = 9728,
    GLTF_REPEAT = 10497,
    GLTF_CLAMP = 33071,
    GLTF_MIRROR = 33648,
};

typedef struct gltf_view {
    int buffer;
    size_t offset, size, stride;
    struct {
        const char *mode, *filter; // NULL unless the view is compressed
        int buffer, offset, size, stride, count;
    } meshopt;
    gltf_bytes decoded; // if there are any, they stand for the range of the buffer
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
    const void *decoded; // all elements, in place of the view; or NULL
    size_t decoded_stride;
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
    int draco_view;
    gltf_attributes draco_ids; // each `accessor` is the attribute's ID in the Draco mesh
} gltf_primitive;

typedef struct gltf_mesh {
    GLTF_LIST(gltf_primitive) primitives;
    gltf_numbers weights;
} gltf_mesh;

typedef struct gltf_node {
    const char *name; // never NULL, here or below
    gltf_indices children;
    int mesh, skin;
    bool is_pivot; // a step in the transform of an FBX node, rather than a node of the artist's
    gltf_numbers matrix, translation, rotation, scale, weights;
    // An FBX node rests in whatever frame the artist had open. This is a bone's world matrix when
    // its mesh was bound, or NULL.
    const float *bind_matrix;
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

// A material's use of a texture.
typedef struct gltf_map {
    int texture, uv_set;
    float uv_offset[2], uv_scale[2], uv_rotation;
} gltf_map;

typedef enum gltf_map_kind {
    GLTF_MAP_COLOR,
    GLTF_MAP_EMISSIVE,
    GLTF_MAP_NORMAL,
    GLTF_MAP_METAL, // metallic-roughness
    GLTF_MAP_KINDS,
} gltf_map_kind;

typedef struct gltf_material {
    gltf_numbers color;
    gltf_map maps[GLTF_MAP_KINDS];
    float emissive[3]; // times its strength
    float metallic, roughness, normal_scale;
    const char *alpha_mode;
    float cutoff;
    bool double_sided, unlit;
    bool occlusion_map, gloss_map;
    const char *name; // or NULL
} gltf_material;

typedef struct gltf_texture {
    int image, sampler;
    int webp_image;
    const char *other_format; // the extension that gives it an image of another format, or NULL
} gltf_texture;

typedef struct gltf_sampler {
    int mag_filter, wrap[2];
} gltf_sampler;

typedef struct gltf_image {
    const char *uri; // or NULL
    int view;
    // An FBX file's images come loaded: as a file's bytes, or else as pixels.
    const char *name;
    gltf_bytes bytes;
    const uint8_t *pixels;
    int width, height;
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

// Reads the context's file, which is glTF, GLB or FBX by its content, and the buffers that it
// names. With `clips_only`, its meshes and materials may be left out or unusable.
bool gltf_read_document(gltf_context *context, bool clips_only, gltf_document *document);

// ---- Steps of that ------------------------------------------------------------------------------

// Reads the file's JSON, whose GLB has the chunk `binary`, if any. It may leave a complaint.
bool gltf_read_json(gltf_context *context, gltf_bytes text, gltf_bytes binary,
                    gltf_document *document);

// The part of that which tinygltf does: all but the buffers and images.
bool gltf_parse(gltf_context *context, const char *json, gltf_document *document);

// Adds an obstacle or gives a note for each extension that is not supported.
void gltf_check_extensions(gltf_context *context, const gltf_document *document, bool clips_only);

// These fill in `decoded` for each compressed view or accessor that has no plain copy.
bool gltf_decode_meshopt(gltf_context *context, gltf_document *document);
bool gltf_decode_draco(gltf_context *context, gltf_document *document);

#ifdef __cplusplus
}
#endif

#endif
