// What the methods that do without libvat's renderer share: posed meshes, one texture, one shader.
#ifndef BENCH_POSES_H
#define BENCH_POSES_H

#include "bench.h"

typedef struct pose_vertex {
    float position[3];
    uint16_t uv[2];
    uint8_t color[4]; // premultiplied
} pose_vertex;

typedef struct flat_vertex {
    float position[2];
    uint16_t uv[2];
    uint8_t color[4];
} flat_vertex;

typedef enum mesh_input {
    MESH_BATCHED,      // pose_vertex
    MESH_BATCHED_FLAT, // flat_vertex
    MESH_INSTANCED,    // pose_vertex, with a position and scale at location 2 and a tint at 3
} mesh_input;

// Only what shows. Clipping and the dark tint are left out, which is in these methods' favour.
typedef struct posed_mesh {
    pose_vertex *vertices;
    uint32_t *indices;
    uint32_t vertex_count, index_count;
} posed_mesh;

// Every page of every model is stacked in one texture, so that nothing splits a draw.
typedef struct mesh_renderer {
    GLuint program, texture;
    GLint view_projection;
    int width, height, first_rows[SCENE_MAX_MODELS];
    bool is_3d;
    mesh_input input;
} mesh_renderer;

// Multiplies the texel at `v_uv` by `v_color`.
extern const char textured_fragment_shader[];

// False if the pages do not fit one texture.
bool create_mesh_renderer(mesh_renderer *p, const scene *grid, mesh_input input);
void destroy_mesh_renderer(mesh_renderer *p);
void begin_drawing(const mesh_renderer *p, const float *view_projection);
void end_drawing(void);

// Points locations 0 and 1 at the vertices in the bound buffer.
void point_at_vertices(const mesh_renderer *p);

// `model` and `clip` are as numbered in the scene.
posed_mesh create_posed_mesh(const mesh_renderer *p, const scene *grid, int model, int clip,
                             int skin, double time);
void destroy_posed_mesh(posed_mesh *mesh);

#endif
