// The baseline for meshes: the visible mesh of one pose, instanced and not animated. What is out of
// view is left out once, for free, and each model has a draw of its own.
#include "poses.h"

#include <stdlib.h>
#include <string.h>

typedef struct placement {
    float position[3], scale;
    uint8_t tint[4];
} placement;

typedef struct statue {
    GLuint array, buffers[3]; // vertices, indices, placements
    GLsizei index_count, count;
    GLenum index_type;
} statue;

typedef struct statues {
    mesh_renderer mesh_renderer;
    statue each[SCENE_MAX_MODELS];
    placement *placements;
} statues;

static size_t upload_placements(statues *all, const scenario *s, int model) {
    statue *one = &all->each[model];
    one->count = 0;
    for (const character *a = s->characters; a < s->characters + s->count; a++) {
        if (a->model != model ||
            (s->kind == SCENARIO_OFFSCREEN && !find_on_screen(s, a, (float[2]){0})))
            continue;
        placement *at = &all->placements[one->count++];
        *at = (placement){{a->position[0], a->position[1], a->position[2]}, a->scale};
        memcpy(at->tint, a->tint, sizeof at->tint);
    }
    size_t bytes = (size_t)one->count * sizeof(placement);
    glBindBuffer(GL_ARRAY_BUFFER, one->buffers[2]);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)bytes, all->placements, GL_DYNAMIC_DRAW);
    return bytes;
}

static void upload_mesh(statue *one, const mesh_renderer *p, const posed_mesh *mesh) {
    bool narrow = mesh->vertex_count <= UINT16_MAX;
    uint16_t *narrowed = bench_allocate(mesh->index_count, sizeof *narrowed);
    for (uint32_t i = 0; i < mesh->index_count; i++)
        narrowed[i] = (uint16_t)mesh->indices[i];
    one->index_count = (GLsizei)mesh->index_count;
    one->index_type = narrow ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT;
    glBindBuffer(GL_ARRAY_BUFFER, one->buffers[0]);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(mesh->vertex_count * sizeof(pose_vertex)),
                 mesh->vertices, GL_STATIC_DRAW);
    point_at_vertices(p);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, one->buffers[1]);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)mesh->index_count * (narrow ? 2 : 4),
                 narrow ? (void *)narrowed : mesh->indices, GL_STATIC_DRAW);
    free(narrowed);
}

static void destroy(void *state) {
    statues *all = state;
    for (statue *one = all->each; one < all->each + SCENE_MAX_MODELS; one++) {
        glDeleteBuffers(3, one->buffers);
        glDeleteVertexArrays(1, &one->array);
    }
    destroy_mesh_renderer(&all->mesh_renderer);
    free(all->placements);
    free(all);
}

static void *create(scenario *s) {
    const scene *grid = &s->instanced.scene;
    statues *all = bench_allocate(1, sizeof *all);
    if (!create_mesh_renderer(&all->mesh_renderer, grid, MESH_INSTANCED)) {
        destroy(all);
        return NULL;
    }
    all->placements = bench_allocate((size_t)s->count, sizeof *all->placements);
    for (int model = 0; model < grid->model_count; model++) {
        statue *one = &all->each[model];
        glGenVertexArrays(1, &one->array);
        glGenBuffers(3, one->buffers);
        glBindVertexArray(one->array);
        posed_mesh mesh = create_posed_mesh(&all->mesh_renderer, grid, model, 0, 0, 0);
        upload_mesh(one, &all->mesh_renderer, &mesh);
        destroy_posed_mesh(&mesh);
        upload_placements(all, s, model);
        glVertexAttribPointer(2, 4, GL_FLOAT, false, sizeof(placement), NULL);
        glVertexAttribPointer(3, 4, GL_UNSIGNED_BYTE, true, sizeof(placement),
                              (void *)offsetof(placement, tint));
        for (GLuint location = 2; location < 4; location++) {
            glEnableVertexAttribArray(location);
            glVertexAttribDivisor(location, 1);
        }
    }
    glBindVertexArray(0);
    return all;
}

static bool draw(void *state, const scenario *s, usage *used) {
    statues *all = state;
    begin_drawing(&all->mesh_renderer, s->view_projection);
    for (int model = 0; model < s->instanced.scene.model_count; model++) {
        const statue *one = &all->each[model];
        if (s->kind == SCENARIO_MOVING)
            used->upload_bytes += upload_placements(all, s, model);
        glBindVertexArray(one->array);
        glDrawElementsInstanced(GL_TRIANGLES, one->index_count, one->index_type, NULL, one->count);
        used->draw_calls++;
        used->gpu_bytes += (size_t)one->count * sizeof(placement);
    }
    end_drawing();
    used->cpu_bytes = (size_t)s->count * sizeof(placement);
    return true;
}

const method static_method = {"static", GRID_SCENARIOS, create, draw, destroy};
