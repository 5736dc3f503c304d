// A checked glTF model, ready to pose. All of it lives in the job's memory.
//
// Skinned and rigid meshes take one form: each vertex follows a weighted sum of bones, and a bone
// is a node seen through an inverse bind matrix.
#ifndef VAT_GLTF_MODEL_H
#define VAT_GLTF_MODEL_H

#include "document.h"
#include "options.h"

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
    float *matrix; // or else `rest`
    model_transform rest;
    size_t weight_count; // of its mesh's morph targets
    float *rest_weights;
    bool morphs; // its weights are not the same throughout the clips
    bool flips;  // some clip mirrors it, or undoes its mirroring
    struct model_bone *bones;

    // The current pose
    model_transform local;
    float *weights;
    mat4 world;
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
} model_part;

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

typedef struct model_clip {
    const char *name;
    double duration;
    model_track *tracks;
    size_t track_count;
} model_clip;

typedef struct gltf_model {
    gltf_job *job;
    const gltf_document *document;
    model_node *nodes;
    size_t *order; // of the nodes: parents before their children
    size_t node_count;
    model_skin *skins;
    model_clip *clips;
    size_t clip_count;
    model_part *parts;
    size_t part_count;
    vat_page_desc *pages;
    size_t page_count;
    size_t bone_count;

    // The current pose
    mat4 *bone_matrices;
    float *positions, *normals; // of the part that was posed last
} gltf_model;

// ---- Reading, in this order ---------------------------------------------------------------------

bool gltf_read_nodes(gltf_model *model);

// Reads the clips that are named, or all if none is. Nodes that do not morph in them are left
// with their one set of weights as `rest_weights`.
bool gltf_read_clips(gltf_model *model, const string_list *names);

bool gltf_read_parts(gltf_model *model);

// ---- Steps of reading a part --------------------------------------------------------------------

// The accessor of an attribute, or -1.
int gltf_find_attribute(gltf_attributes attributes, const char *name);

// An attribute's `width` floats for each of the part's vertices.
float *gltf_read_attribute(gltf_model *model, const model_part *part, int accessor, size_t width);

bool gltf_read_material(gltf_model *model, const gltf_primitive *primitive, model_part *part);

// Ties the vertices to bones, and moves any mirroring from those bones into the vertices.
bool gltf_bind_part(gltf_model *model, const gltf_primitive *primitive, int skin, model_part *part);

// ---- Posing -------------------------------------------------------------------------------------

// A key's value, without its tangents.
float *gltf_key_value(const model_track *track, size_t key);

// Poses the nodes and bones. Without a clip, the pose is the rest pose.
void gltf_pose(gltf_model *model, const model_clip *clip, double time);

// Fills the model's `positions` and `normals`.
void gltf_pose_part(gltf_model *model, const model_part *part);

// Adds the part's morph targets, by its node's current weights.
void gltf_morph(const model_part *part, float *positions, float *normals);

// Gives each three vertices the normal of their triangle.
void gltf_flat_normals(const model_part *part, float *positions, float *normals);

#endif
