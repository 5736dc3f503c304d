// A Spine runtime's cache mode at its best: no posing and no mixing, only the visible vertices of
// the visible instances, moved into place and sent as one batch.
#include "poses.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define CACHE_RATE 30
#define MAX_BATCH_BYTES ((size_t)1 << 30)

typedef struct cached_clip {
    posed_mesh *frames; // skin after skin
    int frame_count, mesh_count;
} cached_clip;

typedef struct cache {
    mesh_renderer mesh_renderer;
    cached_clip clips[SCENE_MAX_MODELS][SCENE_MAX_CLIPS];
    size_t most_vertices, most_indices; // of any frame
    posed_mesh batch;
    size_t batch_bytes;
    GLuint array, buffers[2];
} cache;

static void destroy(void *state) {
    cache *c = state;
    for (int i = 0; i < SCENE_MAX_MODELS * SCENE_MAX_CLIPS; i++) {
        cached_clip *clip = &c->clips[i / SCENE_MAX_CLIPS][i % SCENE_MAX_CLIPS];
        for (int mesh = 0; mesh < clip->mesh_count; mesh++)
            destroy_posed_mesh(&clip->frames[mesh]);
        free(clip->frames);
    }
    destroy_posed_mesh(&c->batch);
    destroy_mesh_renderer(&c->mesh_renderer);
    glDeleteBuffers(2, c->buffers);
    glDeleteVertexArrays(1, &c->array);
    free(c);
}

static void cache_clip(cache *c, const scene *grid, int model, int number) {
    const vat_asset *asset = vat_get_asset(grid->models[model].model);
    cached_clip *clip = &c->clips[model][number];
    clip->frame_count =
        (int)fmax(1, round(vat_get_clip_info(asset, grid->models[model].clips[number])->duration *
                           CACHE_RATE));
    clip->mesh_count = clip->frame_count * vat_get_asset_info(asset)->skin_count;
    clip->frames = bench_allocate((size_t)clip->mesh_count, sizeof *clip->frames);
    for (int i = 0; i < clip->mesh_count; i++) {
        posed_mesh mesh = clip->frames[i] =
            create_posed_mesh(&c->mesh_renderer, grid, model, number, i / clip->frame_count,
                              (double)(i % clip->frame_count) / CACHE_RATE);
        c->most_vertices =
            mesh.vertex_count > c->most_vertices ? mesh.vertex_count : c->most_vertices;
        c->most_indices = mesh.index_count > c->most_indices ? mesh.index_count : c->most_indices;
    }
}

static void *create(const scenario *s) {
    const scene *grid = &s->instanced.scene;
    cache *c = bench_allocate(1, sizeof *c);
    bool fits = create_mesh_renderer(&c->mesh_renderer, grid, false);
    for (int model = 0; fits && model < grid->model_count; model++)
        for (int clip = 0; clip < grid->models[model].clip_count; clip++)
            cache_clip(c, grid, model, clip);
    size_t count = (size_t)s->count;
    c->batch_bytes =
        count * (c->most_vertices * sizeof(pose_vertex) + c->most_indices * sizeof(uint32_t));
    if (!fits || c->batch_bytes > MAX_BATCH_BYTES) {
        destroy(c);
        return NULL;
    }
    c->batch.vertices = bench_allocate(count * c->most_vertices, sizeof(pose_vertex));
    c->batch.indices = bench_allocate(count * c->most_indices, sizeof(uint32_t));
    glGenVertexArrays(1, &c->array);
    glGenBuffers(2, c->buffers);
    glBindVertexArray(c->array);
    glBindBuffer(GL_ARRAY_BUFFER, c->buffers[0]);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, c->buffers[1]);
    point_at_vertices();
    glBindVertexArray(0);
    return c;
}

// Parts share their colour, so a tinted one is worked out once for each run of vertices.
static void append(posed_mesh *batch, const posed_mesh *mesh, const character *a) {
    uint32_t *restrict indices = batch->indices + batch->index_count, first = batch->vertex_count;
    for (uint32_t i = 0, count = mesh->index_count; i < count; i++)
        indices[i] = first + mesh->indices[i];
    const float scale = a->scale, x = a->position[0], y = a->position[1], z = a->position[2];
    pose_vertex *restrict out = batch->vertices + first;
    uint8_t color[4] = {0}, tinted[4] = {0};
    for (const pose_vertex *in = mesh->vertices, *end = in + mesh->vertex_count; in < end; in++) {
        if (memcmp(color, in->color, sizeof color) != 0)
            for (int i = 0; i < 4; i++)
                tinted[i] = (uint8_t)((color[i] = in->color[i]) * a->tint[i] / 255);
        out->position[0] = in->position[0] * scale + x;
        out->position[1] = in->position[1] * scale + y;
        out->position[2] = in->position[2] * scale + z;
        memcpy(out->uv, in->uv, sizeof out->uv);
        memcpy(out++->color, tinted, sizeof tinted);
    }
    batch->vertex_count += mesh->vertex_count;
    batch->index_count += mesh->index_count;
}

static bool draw(void *state, const scenario *s, usage *used) {
    cache *c = state;
    c->batch.vertex_count = c->batch.index_count = 0;
    for (const character *a = s->characters; a < s->characters + s->count; a++) {
        if (s->kind == SCENARIO_OFFSCREEN && !find_on_screen(s, a, (float[2]){0}))
            continue;
        const cached_clip *clip = &c->clips[a->model][a->clip];
        int frame = (int)((a->phase + s->time * a->speed) * CACHE_RATE) % clip->frame_count;
        append(&c->batch, &clip->frames[a->skin * clip->frame_count + frame], a);
    }
    size_t vertex_bytes = c->batch.vertex_count * sizeof(pose_vertex),
           index_bytes = c->batch.index_count * sizeof(uint32_t);
    begin_drawing(&c->mesh_renderer, s);
    glBindVertexArray(c->array);
    glBindBuffer(GL_ARRAY_BUFFER, c->buffers[0]);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)vertex_bytes, c->batch.vertices, GL_STREAM_DRAW);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)index_bytes, c->batch.indices,
                 GL_STREAM_DRAW);
    glDrawElements(GL_TRIANGLES, (GLsizei)c->batch.index_count, GL_UNSIGNED_INT, NULL);
    end_drawing();
    *used = (usage){1, vertex_bytes + index_bytes, vertex_bytes + index_bytes, c->batch_bytes};
    return true;
}

const method cpu_cache_method = {"cpu-cache", -1, create, draw, destroy};
