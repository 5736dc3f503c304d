// A checked glTF model, ready to pose. All of it lives in the context's memory.
//
// Skinned and rigid meshes take one form: each vertex follows a weighted sum of bones, and a bone
// is a node seen through an inverse bind matrix.
#ifndef VAT_GLTF_MODEL_H
#define VAT_GLTF_MODEL_H

#include "document.h"
#include "importer.h"

#include <vat/vat_bake.h>

#include <cglm/cglm.h>

typedef struct model_transform {
    vec3 translation;
    versor rotation;
    vec3 scale;
} model_transform;

typedef struct model_node {
    const char *name;
    struct model_node *parent;
    bool in_scene;
    bool is_joint, is_pivot;
    float *matrix; // if there is one, `rest` is the nearest to it, and is not used for posing
    model_transform rest;
    size_t weight_count; // of its mesh's morph targets
    float *rest_weights;
    bool morphs; // its weights are not the same throughout the clips
    bool flips;  // some clip mirrors it, or undoes its mirroring
    struct model_bone *bones;

    // The current pose
    bool moves; // in the current clip
    model_transform local;
    float *weights;
    mat4 world;
    versor world_rotation; // of the local rotations alone, so a scale of zero does not spoil it
} model_node;

typedef struct model_bone {
    mat4 inverse_bind;
    uint32_t index;
    struct model_bone *next; // of the same node
} model_bone;

typedef struct model_joint {
    mat4 inverse_bind;
    model_node *node;
} model_joint;

typedef struct model_skin {
    model_joint *joints; // NULL until a part uses the skin
    size_t joint_count;
} model_skin;

typedef struct model_influence {
    uint32_t bone;
    float weight;
} model_influence;

typedef struct model_target {
    float *positions, *normals; // differences per vertex; NULL where there are none
} model_target;

typedef struct model_part {
    const char *name;
    model_node *node;
    size_t vertex_count, index_count;
    uint32_t *indices;
    float *positions, *normals, *uvs, *colors; // the last two may be NULL
    bool flat;                                 // each triangle has three vertices of its own
    model_target *targets;                     // none unless the clips move them
    size_t target_count;
    model_influence *influences; // heaviest first, and summing to 1 for each vertex
    size_t influence_count;      // per vertex
    int page;                    // -1 for none
    bool translucent, double_sided, unlit;
    float cutoff;
    vat_material_desc material;        // its pages are the model's, plus 1
    const char *material_name, *group; // or NULL
    int piece;                         // from 1, or 0

    // The current pose
    bool moves; // in the current clip
    float *posed_positions, *posed_normals;
} model_part;

typedef struct model_image {
    const char *name; // NULL unless a part may show it
    gltf_bytes bytes;
    const uint8_t *pixels; // NULL until they are needed
    int width, height;
    bool is_left_out; // only maps use it, and it cannot be had
    bool is_measured;
    // For each row, how many texels before each column, and in all, have an alpha under 1. NULL if
    // the image has none.
    uint16_t *clear_counts;
} model_image;

typedef enum model_path {
    PATH_TRANSLATION,
    PATH_ROTATION,
    PATH_SCALE,
    PATH_WEIGHTS,
} model_path;

typedef enum model_interpolation {
    INTERPOLATION_LINEAR,
    INTERPOLATION_STEP,
    INTERPOLATION_CUBIC,
} model_interpolation;

typedef struct model_track {
    model_node *node;
    model_path path;
    model_interpolation interpolation;
    size_t key_count, width;
    float *times;
    float *values; // a cubic key is an in-tangent, a value and an out-tangent
} model_track;

// An animation of the model's own file, or of one given with --animations.
typedef struct model_animation {
    const char *name;
    struct gltf_model *file; // whose nodes its tracks move
    const gltf_animation *source;
    model_track *tracks; // NULL unless a clip plays it
    size_t track_count;
    double start, end; // the times of its first and last keys
    bool *keyed;       // in another file: by node of that file, whether a track moves it
} model_animation;

typedef struct model_layer {
    const model_animation *animation;
    double offset; // the animation's time at the clip's start
} model_layer;

// What is baked: one animation, or several, lowest first.
typedef struct model_clip {
    const char *name;
    double duration;
    model_layer *layers;
    size_t layer_count;
    double period, passes; // the lowest layer's length, and how many times it plays
} model_clip;

// As in vat_recorder_desc.
typedef struct model_wardrobe {
    const char **piece_names;
    int *default_pieces;
    int piece_count, default_piece_count;
} model_wardrobe;

typedef struct gltf_model {
    gltf_context *context;
    const char *path;
    const gltf_document *document;
    const import_request *request; // NULL in a file of animations
    model_node *nodes;
    size_t *order; // of the nodes: parents before their children
    size_t node_count;
    model_skin *skins;
    model_clip *clips;
    size_t clip_count;
    model_part *parts;
    size_t part_count;
    model_wardrobe wardrobe;
    model_image *images;
    vat_page_desc *pages;
    size_t page_count;
    size_t bone_count;
    mat4 *bone_matrices;            // in the current pose
    bool *moving_bones;             // in the current clip
    struct gltf_retarget *retarget; // in a file of animations: how they move the baked model
} gltf_model;

// ---- Reading, in this order ---------------------------------------------------------------------

bool gltf_read_nodes(gltf_model *model);

// Reads the files of the textures in the scene. A colour texture that cannot be had is an obstacle,
// and any other a note.
bool gltf_load_images(gltf_model *model);

// Adds an obstacle if the scene has more vertices than an asset can hold. It reads none of them.
void gltf_check_size(gltf_model *model);

// Makes the clips that the request asks for, from the model's animations and those of `files`.
// Nodes that do not morph in them are left with their one set of weights as `rest_weights`.
bool gltf_read_clips(gltf_model *model, gltf_model *files, size_t file_count);

bool gltf_read_parts(gltf_model *model);

// Welds each part's equal vertices, and orders its triangles and vertices for a GPU's caches. It
// needs meshoptimizer.
bool gltf_order_parts(gltf_model *model);

// ---- Steps of reading a material ----------------------------------------------------------------

// Whether the material has that texture, and the bake would show it.
bool gltf_wants_map(const gltf_model *model, const gltf_material *material, gltf_map_kind kind);

// As in vat_map_desc, from the file's UVs to the map's.
void gltf_uv_transform(const gltf_map *map, float transform[6]);

// Gives the part the UVs of this map.
bool gltf_read_uvs(gltf_model *model, const gltf_primitive *primitive, const gltf_map *map,
                   model_part *part);

// The index of an opaque page for a texture; -1 if it is left out, or on failure.
int gltf_find_map_page(gltf_model *model, const char *user, int texture);

// Sets the `material` of a part that has its colour already.
bool gltf_read_maps(gltf_model *model, const gltf_primitive *primitive,
                    const gltf_material *material, const char *user, model_part *part);

// That for a recorder, which has given the model's pages these numbers.
vat_material_desc gltf_recorded_material(const model_part *part, const int *pages);

// ---- Steps of reading a clip --------------------------------------------------------------------

// Lists and names the animations of all the files. Returns NULL on failure.
model_animation *gltf_list_animations(gltf_model *model, gltf_model *files, size_t file_count,
                                      size_t *count);

bool gltf_read_tracks(model_animation *animation);

// Sets the nodes' `morphs` and `flips`, once the model has its clips.
bool gltf_find_changes(gltf_model *model);

// ---- Steps of reading a part --------------------------------------------------------------------

// The accessor of an attribute, or -1.
int gltf_find_attribute(gltf_attributes attributes, const char *name);

// An attribute's `width` floats for each of the part's vertices.
float *gltf_read_attribute(gltf_model *model, const model_part *part, int accessor, size_t width);

// Gives the part `count` vertices, which are copies of those at `sources`. Its arrays are replaced,
// not changed, and its indices are left to the caller.
bool gltf_pick_vertices(gltf_context *context, model_part *part, const uint32_t *sources,
                        size_t count);

// `*image` becomes the image of the part's page, or NULL.
bool gltf_read_material(gltf_model *model, const gltf_primitive *primitive, model_part *part,
                        model_image **image);

// The index of the image that a texture shows, or -1.
int gltf_texture_image(const gltf_texture *texture);

// Gives the image its `pixels`.
bool gltf_decode_image(gltf_context *context, model_image *image);

// Gives the image its `clear_counts`.
bool gltf_measure_alpha(gltf_context *context, model_image *image);

// Moves the triangles of a translucent part whose alpha is 1 throughout to `opaque`, which is
// otherwise a copy of it. Either may be left with none. The image, if any, has been measured.
bool gltf_split_opaque(gltf_model *model, const model_image *image, model_part *part,
                       model_part *opaque);

// Ties the vertices to bones, and moves any mirroring from those bones into the vertices.
bool gltf_bind_part(gltf_model *model, const gltf_primitive *primitive, int skin, model_part *part);

// ---- Posing -------------------------------------------------------------------------------------

// The transform that is nearest to a matrix of 16 floats.
void gltf_split_matrix(const float *from, model_transform *to);

// A key's value, without its tangents.
float *gltf_key_value(const model_track *track, size_t key);

bool gltf_is_constant(const model_track *track);

// Poses all nodes and bones at the clip's start, or at rest without a clip, and finds which nodes
// and parts the clip moves.
void gltf_start_clip(gltf_model *model, const model_clip *clip);

// Poses the nodes and bones that move in the clip that was started last.
void gltf_pose(gltf_model *model, const model_clip *clip, double time);

// Places the nodes that move, and their bones, by their `local`.
void gltf_place_nodes(gltf_model *model);

// Sets the node's `world` and `world_rotation`, from its parent's and from `local`.
void gltf_place_node(model_node *node, model_transform *local);

// Fills the part's `posed_positions` and `posed_normals`.
void gltf_pose_part(gltf_model *model, const model_part *part);

// Adds the part's morph targets, by its node's current weights.
void gltf_morph(const model_part *part, float *positions, float *normals);

// Gives each three vertices the normal of their triangle.
void gltf_flat_normals(const model_part *part, float *positions, float *normals);

// wardrobe.c: drops the parts that are left out, and gives the others their pieces and groups.
bool gltf_choose_parts(gltf_model *model);

#endif
