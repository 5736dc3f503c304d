// A Spine runtime's cache mode at its best: no posing and no mixing, only the visible vertices of
// the visible instances, moved into place and sent as one batch. 2D vertices have no z. Each
// instance has room in the batch for the largest frame of its clip, so that its indices stay where
// they are, and are sent again only when it shows other parts.
#include "poses.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define CACHE_RATE 30
#define MAX_BATCH_BYTES ((size_t)1 << 30)

enum {
    MERGED_GAP = 4096, // changed indices that are no further apart than this go in one call
};

typedef struct cached_frame {
    posed_mesh mesh;
    const posed_mesh *topology; // the clip's first frame with the same indices
} cached_frame;

typedef struct cached_clip {
    cached_frame *frames; // skin after skin
    int frame_count, mesh_count;
    uint32_t most_vertices, most_indices; // of any frame
} cached_clip;

// What the index buffer holds for one instance of the batch.
typedef struct batch_slot {
    const posed_mesh *topology;
    uint32_t first_vertex, first_index;
} batch_slot;

typedef struct cache {
    mesh_renderer mesh_renderer;
    cached_clip clips[SCENE_MAX_MODELS][SCENE_MAX_CLIPS];
    size_t vertex_size, batch_bytes;
    uint8_t *vertices;
    uint32_t *indices;
    batch_slot *slots;
    int slot_count;                  // in the frame before
    uint32_t unsent_from, unsent_to; // the indices that have changed and are not yet sent
    GLuint array, buffers[2];
} cache;

static void destroy(void *state) {
    cache *c = state;
    for (int i = 0; i < SCENE_MAX_MODELS * SCENE_MAX_CLIPS; i++) {
        cached_clip *clip = &c->clips[i / SCENE_MAX_CLIPS][i % SCENE_MAX_CLIPS];
        for (int mesh = 0; mesh < clip->mesh_count; mesh++)
            destroy_posed_mesh(&clip->frames[mesh].mesh);
        free(clip->frames);
    }
    free(c->vertices);
    free(c->indices);
    free(c->slots);
    destroy_mesh_renderer(&c->mesh_renderer);
    glDeleteBuffers(2, c->buffers);
    glDeleteVertexArrays(1, &c->array);
    free(c);
}

static bool have_same_indices(const posed_mesh *a, const posed_mesh *b) {
    return a->index_count == b->index_count &&
           memcmp(a->indices, b->indices, a->index_count * sizeof *a->indices) == 0;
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
        posed_mesh mesh = clip->frames[i].mesh =
            create_posed_mesh(&c->mesh_renderer, grid, model, number, i / clip->frame_count,
                              (double)(i % clip->frame_count) / CACHE_RATE);
        const cached_frame *first = clip->frames;
        while (!have_same_indices(&first->mesh, &mesh))
            first++;
        clip->frames[i].topology = &first->mesh;
        clip->most_vertices =
            mesh.vertex_count > clip->most_vertices ? mesh.vertex_count : clip->most_vertices;
        clip->most_indices =
            mesh.index_count > clip->most_indices ? mesh.index_count : clip->most_indices;
    }
}

static void *create(scenario *s) {
    const scene *grid = &s->instanced.scene;
    cache *c = bench_allocate(1, sizeof *c);
    bool fits = create_mesh_renderer(&c->mesh_renderer, grid,
                                     grid->is_3d ? MESH_BATCHED : MESH_BATCHED_FLAT);
    for (int model = 0; fits && model < grid->model_count; model++)
        for (int clip = 0; clip < grid->models[model].clip_count; clip++)
            cache_clip(c, grid, model, clip);
    size_t vertices = 0, indices = 0;
    for (const character *a = s->characters; a < s->characters + s->count; a++) {
        vertices += c->clips[a->model][a->clip].most_vertices;
        indices += c->clips[a->model][a->clip].most_indices;
    }
    c->vertex_size = grid->is_3d ? sizeof(pose_vertex) : sizeof(flat_vertex);
    c->batch_bytes = vertices * c->vertex_size + indices * sizeof *c->indices;
    if (!fits || c->batch_bytes > MAX_BATCH_BYTES) {
        destroy(c);
        return NULL;
    }
    c->vertices = bench_allocate(vertices, c->vertex_size);
    c->indices = bench_allocate(indices, sizeof *c->indices);
    c->slots = bench_allocate((size_t)s->count, sizeof *c->slots);
    glGenVertexArrays(1, &c->array);
    glGenBuffers(2, c->buffers);
    glBindVertexArray(c->array);
    glBindBuffer(GL_ARRAY_BUFFER, c->buffers[0]);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, c->buffers[1]);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(indices * sizeof *c->indices), NULL,
                 GL_DYNAMIC_DRAW);
    point_at_vertices(&c->mesh_renderer);
    glBindVertexArray(0);
    return c;
}

// Parts share their colour, so a tinted one is worked out once for each run of vertices.
static inline void place_vertices(uint8_t *restrict out, const posed_mesh *mesh, const character *a,
                                  size_t axes) {
    const float scale = a->scale, x = a->position[0], y = a->position[1], z = a->position[2];
    uint8_t color[4] = {0}, tinted[4] = {0};
    for (const pose_vertex *in = mesh->vertices, *end = in + mesh->vertex_count; in < end; in++) {
        if (memcmp(color, in->color, sizeof color) != 0)
            for (int i = 0; i < 4; i++)
                tinted[i] = (uint8_t)((color[i] = in->color[i]) * a->tint[i] / 255);
        const float position[] = {in->position[0] * scale + x, in->position[1] * scale + y,
                                  in->position[2] * scale + z};
        memcpy(out, position, axes * sizeof(float));
        out += axes * sizeof(float);
        memcpy(out, in->uv, sizeof in->uv);
        memcpy(out + sizeof in->uv, tinted, sizeof tinted);
        out += sizeof in->uv + sizeof tinted;
    }
}

static void send_indices(cache *c, usage *used) {
    size_t bytes = (c->unsent_to - c->unsent_from) * sizeof *c->indices;
    if (bytes > 0)
        glBufferSubData(GL_ELEMENT_ARRAY_BUFFER, (GLintptr)(c->unsent_from * sizeof *c->indices),
                        (GLsizeiptr)bytes, c->indices + c->unsent_from);
    used->upload_bytes += bytes;
    c->unsent_from = c->unsent_to = 0;
}

// What a frame does not use of its `room` is filled with triangles of no size.
static void write_indices(cache *c, batch_slot slot, uint32_t room, usage *used) {
    uint32_t *restrict indices = c->indices + slot.first_index, count = slot.topology->index_count;
    for (uint32_t i = 0; i < count; i++)
        indices[i] = slot.first_vertex + slot.topology->indices[i];
    memset(indices + count, 0, (room - count) * sizeof *indices);
    if (c->unsent_to == 0 || slot.first_index > c->unsent_to + MERGED_GAP) {
        send_indices(c, used);
        c->unsent_from = slot.first_index;
    }
    c->unsent_to = slot.first_index + room;
}

static bool draw(void *state, const scenario *s, usage *used) {
    cache *c = state;
    batch_slot next = {0};
    int slot_count = 0;
    begin_drawing(&c->mesh_renderer, s->view_projection);
    glBindVertexArray(c->array);
    for (const character *a = s->characters; a < s->characters + s->count; a++) {
        if (s->kind == SCENARIO_OFFSCREEN && !find_on_screen(s, a, (float[2]){0}))
            continue;
        const cached_clip *clip = &c->clips[a->model][a->clip];
        int number = (int)((a->phase + s->time * a->speed) * CACHE_RATE) % clip->frame_count;
        const cached_frame *frame = &clip->frames[a->skin * clip->frame_count + number];
        uint8_t *vertices = c->vertices + next.first_vertex * c->vertex_size;
        if (c->mesh_renderer.is_3d) // two calls, so that each is compiled for its own size
            place_vertices(vertices, &frame->mesh, a, 3);
        else
            place_vertices(vertices, &frame->mesh, a, 2);
        next.topology = frame->topology;
        const batch_slot *held = &c->slots[slot_count];
        if (slot_count >= c->slot_count || held->topology != next.topology ||
            held->first_vertex != next.first_vertex || held->first_index != next.first_index)
            write_indices(c, next, clip->most_indices, used);
        c->slots[slot_count++] = next;
        next.first_vertex += clip->most_vertices;
        next.first_index += clip->most_indices;
    }
    c->slot_count = slot_count;
    send_indices(c, used);
    size_t vertex_bytes = next.first_vertex * c->vertex_size;
    glBindBuffer(GL_ARRAY_BUFFER, c->buffers[0]);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)vertex_bytes, c->vertices, GL_STREAM_DRAW);
    glDrawElements(GL_TRIANGLES, (GLsizei)next.first_index, GL_UNSIGNED_INT, NULL);
    end_drawing();
    *used = (usage){1, used->upload_bytes + vertex_bytes,
                    vertex_bytes + next.first_index * sizeof *c->indices, c->batch_bytes};
    return true;
}

const method cpu_cache_method = {"cpu-cache", GRID_SCENARIOS, create, draw, destroy};
