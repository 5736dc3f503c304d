// What `vat bake` asks of the importer for each kind of source.
#ifndef VAT_TOOL_IMPORTER_H
#define VAT_TOOL_IMPORTER_H

#include "options.h"

#include <vat/vat_bake.h>

typedef enum import_mode {
    IMPORT_SMALLER,
    IMPORT_VERTEX,
    IMPORT_BONE,
} import_mode;

// What becomes of materials that are marked as blended.
typedef enum import_blend {
    IMPORT_BLEND_AUTO, // opaque wherever their alpha is 1
    IMPORT_BLEND_KEEP,
    IMPORT_BLEND_MASK,
    IMPORT_BLEND_OPAQUE,
} import_blend;

typedef struct sprite_request {
    int grid[2];     // columns and rows; zeros for a single picture in each file
    double pivot[2]; // shares of a picture's width and height, from its lower left corner
    bool nearest;
    bool is_given; // some option asked for any of this
} sprite_request;

enum {
    IMPORT_MOST_LEVELS = 15,
};

typedef struct import_request {
    const char *source;
    const char *atlas;    // NULL: look beside the source
    const char *images;   // a folder of loose images, in place of an atlas, or for a 3D model
    string_list skins;    // each "a", "a+b" or "name=a+b"
    string_list clips;    // empty: all
    string_list composed; // each "name=a+b"; baked after the source's own clips
    string_list sockets;  // bones, points or nodes
    const char *root;     // the socket whose motion is taken out, or NULL
    bool root_axes[3];    // none: the ground's, x in 2D and x and z in 3D
    bool no_physics, no_skeleton;
    vat_alpha alpha; // VAT_ALPHA_DETECT: as the source says, if it does
    import_mode mode;
    string_list animations; // more files, whose clips are played on the source's bones
    bool trim;              // clips start at their first key
    import_blend blend;
    bool no_maps; // of normals, and of metallic and roughness
    bool no_outside_files;
    bool no_hit_boxes;
    sprite_request sprite;
    bool wardrobe;       // Spine's skins, or a model's mesh nodes, are pieces
    const char *wear;    // "a+b": the default outfit; or NULL
    string_list pieces;  // patterns: only these mesh nodes are pieces
    string_list without; // patterns of parts to leave out
    string_list groups;  // each "name=pattern,pattern"
    string_list levels;  // files with the artist's levels of detail, from fine to coarse
    float level_errors[IMPORT_MOST_LEVELS]; // of each; default: measured
    bool no_levels;
    vat_recorder_desc recorder; // the importer adds the mode, size, skins and bones
    void (*progress)(const char *clip, int index, int count);
    // Is told of each file that is read, and of a folder whose listing is itself an input; or NULL.
    void (*note_input)(const char *path);
} import_request;

// Each returns a recorder with every clip ended, or NULL with `error` set. Warnings go to the
// recorder's log.
vat_recorder *import_spine(const import_request *request, vat_error *error);
vat_recorder *import_gltf(const import_request *request, vat_error *error); // FBX too
vat_recorder *import_sprite(const import_request *request, vat_error *error);

#endif
