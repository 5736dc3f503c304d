// Makes levels of detail for an animated model, whatever its source.
//
// meshoptimizer proposes simpler triangles for each part. They are fitted to pictures of the full
// model, in several poses and from all round, and painted from them. Each part keeps the proposal
// that strikes the best bargain between its cost and the harm that it does to those pictures. The
// level as a whole must then match them, or it is made again with more triangles.
//
//   levels.c     the steps from fine to coarse
//   search.c     the bargain for one part
//   simplify.c   the proposals, and salience.c what they should spare
//   scene.c      the pictures, which draw.c draws and shade.c colours
//   fit.c        moves a proposal's faces onto the full surface, and outline.c its outline
//   paint.c      gives it UVs, colours and normals, with the help of swatches.c
//   bones.c      gives it fewer bones and influences
//   judge.c      whether a whole level matches
//
// Running out of memory here ends the program, with a message, before it has written anything.
#ifndef VAT_LOD_H
#define VAT_LOD_H

#include <vat/vat_bake.h>

#include <cglm/cglm.h>

enum {
    LOD_INFLUENCES = 4,
    LOD_MOST_LEVELS = 15,
    LOD_MOST_GROUPS = 8,
};

typedef struct lod_vertex {
    vec3 position, normal; // before any bone moves it
    vec2 uv;
    vec4 color;
    uint16_t bones[LOD_INFLUENCES];
    float weights[LOD_INFLUENCES]; // heaviest first
    uint32_t source;               // the vertex of the full part that it stands for
} lod_vertex;

typedef struct lod_mesh {
    lod_vertex *vertices;
    uint32_t *indices;
    size_t vertex_count, index_count;
} lod_mesh;

typedef struct lod_image {
    const uint8_t *pixels; // straight RGBA; NULL for none, which is white
    int width, height;
    vat_wrap wrap[2];
    const float *transform; // as in vat_map_desc
} lod_image;

typedef struct lod_part {
    lod_mesh mesh;
    lod_image color, emissive, metallic;
    vec3 glow;       // multiplies the emissive image; sRGB, and may pass 1
    float metalness; // multiplies the metallic image
    bool double_sided, translucent, unlit;
    float cutoff;
    int group; // of those that games recolour, from 1; or 0
    // Games can take an optional part off, so it is not counted on to hide or stand in for others.
    bool is_optional, is_worn;
    vec3 *poses, *normals; // its vertices in each of the model's poses; normals in vertex mode only
    vec3 *bent; // and with every joint as far from rest as any clip takes it, all at once
} lod_part;

typedef struct lod_model {
    lod_part *parts;
    size_t part_count, pose_count, bone_count;
    mat4 *bones; // of each pose; NULL in vertex mode, where a vertex can only follow its source
} lod_model;

typedef struct lod_level {
    float error;
    lod_mesh *meshes; // by part; one that has indices but no vertices uses the part's own
} lod_level;

// Fills `levels`, from fine to coarse, and returns how many there are. A model that cannot be made
// much cheaper has none.
size_t lod_make_levels(const lod_model *model, lod_level levels[LOD_MOST_LEVELS]);

// The error of a level that was made elsewhere.
float lod_measure_level(const lod_model *model, const lod_level *level);

// `parts` has the recorder's number for each of the model's parts.
void lod_record_level(const lod_model *model, const lod_level *level, const int *parts,
                      vat_recorder *recorder);

void lod_free_level(const lod_model *model, lod_level *level);

// Zeroed, and never NULL.
void *lod_allocate(size_t count, size_t size);

// Moves `count` items to a block that has room for `room`, and frees the old one.
void *lod_extend(void *items, size_t count, size_t room, size_t size);

#endif
