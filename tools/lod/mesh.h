// Meshes that own their arrays, and what the steps of making a level do to them.
#ifndef VAT_LOD_MESH_H
#define VAT_LOD_MESH_H

#include "lod.h"

#define LOD_NONE UINT32_MAX

typedef struct lod_triangles {
    uint32_t *indices;
    size_t index_count;
} lod_triangles;

// A part's vertices, grouped. Each group is named by its first vertex.
typedef struct lod_welds {
    uint32_t *point;  // the group that lies at one place in every pose
    uint32_t *next;   // the next vertex of that group, or LOD_NONE
    uint32_t *corner; // the group that also has one UV and colour
    uint32_t *chart;  // the corners that triangles join, across which UVs can be interpolated
    uint32_t *island; // the points that triangles join
    lod_triangles of_points, of_corners; // what simplifying starts from
} lod_welds;

lod_mesh lod_copy_mesh(const lod_mesh *mesh);
void lod_free_mesh(lod_mesh *mesh);

// Orders triangles for the vertex cache, unless they blend, and vertices by their first use.
void lod_order_mesh(lod_mesh *mesh, bool translucent);

// Where a vertex of any mesh of the part lies in one of the model's poses.
void lod_pose_vertex(const lod_model *model, const lod_part *part, size_t pose, lod_vertex *vertex,
                     vec3 out);
void lod_pose_normal(const lod_model *model, const lod_part *part, size_t pose, lod_vertex *vertex,
                     vec3 out);

// Not of unit length.
void lod_face_normal(const lod_mesh *mesh, size_t triangle, vec3 out);

// The box around the vertices as they stand.
void lod_mesh_box(const lod_mesh *mesh, vec3 box[2]);

float lod_longest_side(vec3 *points, size_t count); // of the box around them

// The same for a part, in that of the first so many poses where it is largest.
float lod_part_size(const lod_part *part, size_t pose_count);

// simplify.c

typedef enum lod_method {
    LOD_COLLAPSE_BENT,  // edges, with every joint bent, so that knees and elbows stay
    LOD_COLLAPSE_SEAMS, // the same, but seams of UV or colour keep their course
    // These three take the part as it was made, squeezed towards a cube, which blunts the tip of a
    // blade enough for it to stay.
    LOD_COLLAPSE_BOUND,
    LOD_CLUSTER,   // vertices on a grid, which also joins separate pieces
    LOD_OUTERMOST, // the six outermost vertices, for the last few triangles
    LOD_METHOD_COUNT,
} lod_method;

lod_welds lod_weld(const lod_model *model, const lod_part *part);
void lod_free_welds(lod_welds *welds);

// Makes simplifying start from about that many triangles, which saves time on a large part.
void lod_thin_out(const lod_part *part, lod_welds *welds, size_t triangles);

// A mesh of about that many triangles, if the method gets so far, with one vertex for each point.
// `salience` has for each island how much its shape matters, where 1 is usual.
lod_mesh lod_simplify(const lod_part *part, const lod_welds *welds, const float *salience,
                      lod_method method, size_t triangles);

// bones.c

// For each bone, the one that its vertices can follow instead and stay within `distance` in all
// poses. NULL in vertex mode.
uint16_t *lod_merge_bones(const lod_model *model, float distance);

void lod_reduce_influences(lod_mesh *mesh, const uint16_t *merged_bones, int most);
int lod_count_influences(const lod_mesh *mesh);

#endif
