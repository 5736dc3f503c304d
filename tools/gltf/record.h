// Plays a model to a recorder, in either 3D mode.
#ifndef VAT_GLTF_RECORD_H
#define VAT_GLTF_RECORD_H

#include "importer.h"
#include "model.h"

typedef struct gltf_socket {
    vat_socket_desc desc;
    const model_node *node;
} gltf_socket;

// The recorder's skeleton, which has no bones if it is left out.
typedef struct gltf_skeleton {
    vat_skeleton_desc desc;
    int count;
    const model_node **nodes; // by bone
    uint16_t *bone_of;        // by the model's bone
    mat4 *matrices;
} gltf_skeleton;

// The model must be in its rest pose.
bool gltf_build_skeleton(const gltf_model *model, gltf_skeleton *skeleton);

// The current pose, for vat_record_bones().
const float *gltf_skeleton_matrices(const gltf_skeleton *skeleton);

// Gives the clip's description its `keyed_bones` and `keyed_parts`. `parts` has the recorder's
// numbers for the model's.
bool gltf_find_keyed(const gltf_model *model, const gltf_skeleton *skeleton, const model_clip *clip,
                     const int *parts, vat_clip_desc *desc);

// What the recordings of one import have in common.
typedef struct gltf_setup {
    gltf_model *model;
    const import_request *request;
    float size; // the rest pose's longer side
    gltf_socket *sockets;
    size_t socket_count;
    gltf_skeleton skeleton;
} gltf_setup;

bool gltf_prepare_setup(gltf_setup *setup, gltf_model *model, const import_request *request);

// Why bone mode cannot represent the model, or NULL if it can.
const char *gltf_bone_obstacle(const gltf_setup *setup);

typedef struct gltf_recording {
    const gltf_setup *setup;
    vat_mode mode;
    vat_recorder *recorder; // NULL if the context has failed; a failure of its own stays in it
    int *parts, *sockets;   // the recorder's numbers for them
} gltf_recording;

// Adds the pages, parts and sockets to a new recorder. `max_data_bytes` is 0 for the request's.
gltf_recording gltf_start_recording(const gltf_setup *setup, vat_mode mode, size_t max_data_bytes);

bool gltf_record_clip(const gltf_recording *recording, size_t clip);

// Records every clip, in the mode that was asked for or else in the better one.
gltf_recording gltf_record(const gltf_setup *setup);

// Adds levels of detail to a whole recording: those of the artist's `files`, which have been read
// as far as their parts, or without any, new ones. It needs meshoptimizer.
bool gltf_add_levels(const gltf_recording *recording, gltf_model *files, size_t file_count);

// A copy of the model whose parts have only the outermost vertices of each bone, and no materials.
// The two share their nodes, clips and pose.
bool gltf_make_outline(const gltf_model *model, gltf_model *outline);

#endif
