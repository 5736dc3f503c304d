// What the methods that do without libvat's renderer share: posed meshes, one texture, one shader.
#ifndef BENCH_POSES_H
#define BENCH_POSES_H

#include "bench.h"

typedef struct pose_vertex {
    float position[3];
    uint16_t uv[2];
    uint8_t color[4]; // premultiplied
} pose_vertex;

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
} mesh_renderer;

// An instanced renderer also reads a position and scale at location 2, and a tint at 3.
bool create_mesh_renderer(mesh_renderer *p, const scene *grid, bool instanced);
void destroy_mesh_renderer(mesh_renderer *p);
void begin_drawing(const mesh_renderer *p, const scenario *s);
void end_drawing(void);

// Points locations 0 and 1 at the pose_vertex array in the bound buffer.
void point_at_vertices(void);

// `model` and `clip` are as numbered in the scene.
posed_mesh create_posed_mesh(const mesh_renderer *p, const scene *grid, int model, int clip,
                             int skin, double time);
void destroy_posed_mesh(posed_mesh *mesh);

#endif
