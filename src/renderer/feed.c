// Vertex arrays. The locations are those that the shaders declare.
#include "renderer.h"

enum {
    A_POSITION,
    A_UV,
    A_PLAY,
    A_ENTRY = A_PLAY,
    A_PLACE,
    A_SHAPE,
    A_LOOK,
    A_FADING,
    A_COLOR,
    A_MATERIAL,
    A_BIND_POSITION,
    A_BIND_NORMAL,
    A_BONES,
    A_WEIGHTS,
};

typedef struct attribute {
    GLuint location;
    GLint size;
    GLenum type;
    bool whole; // else floats, or fractions
    size_t offset;
} attribute;

static const attribute vertex_attributes[] = {
    {A_POSITION, 2, GL_UNSIGNED_INT, true, offsetof(vat_vertex, id)},
    {A_UV, 2, GL_FLOAT, false, offsetof(vat_vertex, uv)},
    // Drawn singly, the entry is not used, but WebGL insists on an array of the right type.
    {A_ENTRY, 1, GL_UNSIGNED_INT, true, offsetof(vat_vertex, id)},
};

static const attribute attributes_3d[] = {
    {A_COLOR, 4, GL_UNSIGNED_BYTE, false, offsetof(vat_vertex_3d, color)},
    {A_MATERIAL, 4, GL_UNSIGNED_BYTE, false, offsetof(vat_vertex_3d, material)},
    {A_BIND_POSITION, 3, GL_FLOAT, false, offsetof(vat_vertex_3d, position)},
    {A_BIND_NORMAL, 4, GL_BYTE, false, offsetof(vat_vertex_3d, normal)},
    {A_BONES, 4, GL_UNSIGNED_SHORT, true, offsetof(vat_vertex_3d, bones)},
    {A_WEIGHTS, 4, GL_UNSIGNED_SHORT, false, offsetof(vat_vertex_3d, weights)},
};

static const attribute record_attributes[] = {
    {A_PLAY, 4, GL_FLOAT, false, offsetof(vat_record, play)},
    {A_PLACE, 4, GL_UNSIGNED_INT, true, offsetof(vat_record, position)},
    {A_SHAPE, 4, GL_UNSIGNED_INT, true, offsetof(vat_record, scale)},
    {A_LOOK, 4, GL_UNSIGNED_INT, true, offsetof(vat_record, rotation)},
};

// Elements of `stride` bytes, from element `first` of a store.
typedef struct stream {
    const vat_store *store;
    size_t stride, first;
    bool per_instance;
} stream;

static void point(vat_job *job, stream from, const attribute *attributes, size_t count) {
    const vat_gl *gl = job->gl;
    vat_bind_store(job, from.store, 0);
    for (const attribute *a = attributes; a < attributes + count; a++) {
        const void *offset = vat_gl_offset(from.first * from.stride + a->offset);
        if (a->whole)
            gl->VertexAttribIPointer(a->location, a->size, a->type, (GLsizei)from.stride, offset);
        else
            gl->VertexAttribPointer(a->location, a->size, a->type, a->type != GL_FLOAT,
                                    (GLsizei)from.stride, offset);
        if (from.first > 0)
            continue;
        gl->EnableVertexAttribArray(a->location);
        if (from.per_instance)
            gl->VertexAttribDivisor(a->location, 1);
    }
}

// ES 3.0 has no base instance, so the attributes themselves move.
static void point_at_instances(vat_job *job, const vat_crowd_gpu *gpu, uint32_t first) {
    if (gpu->route == VAT_ROUTE_DIRECT) {
        point(job, (stream){&gpu->records, sizeof(vat_record), first, true}, record_attributes, 4);
        if (gpu->fades.name)
            point(job, (stream){&gpu->fades, sizeof(vat_play_record), first, true},
                  &(attribute){A_FADING, 4, GL_FLOAT}, 1);
    } else if (gpu->route != VAT_ROUTE_SINGLY) {
        GLint words = gpu->route == VAT_ROUTE_CHUNKS ? 2 : 1;
        point(job, (stream){&gpu->list, 4 * (size_t)words, first, true},
              &(attribute){A_ENTRY, words, GL_UNSIGNED_INT, true}, 1);
    }
}

void vat_use_feed(vat_job *job, const vat_crowd_gpu *gpu, vat_feed *feed, uint32_t first) {
    vat_set_state(&job->guard, GL_VERTEX_ARRAY_BINDING, feed->array);
    if (feed->first != first)
        point_at_instances(job, gpu, first);
    feed->first = first;
}

static bool begin_feed(vat_job *job, const vat_crowd_gpu *gpu, vat_feed *feed) {
    job->gl->GenVertexArrays(1, &feed->array);
    if (!feed->array)
        return !vat_report(job->context, VAT_ERROR_GL, "GL could not make a vertex array");
    vat_set_state(&job->guard, GL_VERTEX_ARRAY_BINDING, feed->array);
    point_at_instances(job, gpu, 0);
    return true;
}

static bool feed_shape(vat_job *job, const vat_crowd_gpu *gpu, vat_shape *shape,
                       const vat_model *model) {
    const vat_asset *asset = model->asset;
    if (!begin_feed(job, gpu, &shape->feed))
        return false;
    point(job, (stream){&model->gpu->vertices, sizeof(vat_vertex)}, vertex_attributes,
          gpu->route == VAT_ROUTE_SINGLY ? 3 : 2);
    if (VAT_3D && asset->kind.is_3d)
        point(job, (stream){&model->gpu->vertices_3d, sizeof(vat_vertex_3d)}, attributes_3d,
              asset->kind.is_skinned ? 6 : 2);
    shape->indices.kind = VAT_STORE_INDICES;
    return vat_reserve_store(job, &shape->indices,
                             3 * (size_t)asset->info.triangle_count * vat_index_bytes(asset));
}

// gl_VertexID would do, but WebGL is slow unless attribute 0 is an array of vertices.
static bool feed_numbers(vat_job *job, vat_crowd_gpu *gpu) {
    static const int quad[] = {0, 1, 2, 2, 1, 3};
    uint32_t numbers[VAT_CHUNK_CORNERS];
    uint16_t indices[VAT_CHUNK_INDICES];
    for (uint32_t i = 0; i < VAT_CHUNK_CORNERS; i++)
        numbers[i] = i;
    for (int i = 0; i < VAT_CHUNK_INDICES; i++)
        indices[i] = (uint16_t)(i / 6 * 4 + quad[i % 6]);
    gpu->quads.kind = VAT_STORE_INDICES;
    if (!begin_feed(job, gpu, &gpu->numbered) ||
        !vat_fill_store(job, &gpu->numbers, numbers, sizeof numbers) ||
        !vat_fill_store(job, &gpu->quads, indices, sizeof indices))
        return false;
    point(job, (stream){&gpu->numbers, sizeof *numbers},
          &(attribute){A_POSITION, 1, GL_UNSIGNED_INT, true}, 1);
    return true;
}

bool vat_build_feeds(vat_job *job, vat_crowd *crowd) {
    vat_crowd_gpu *gpu = crowd->gpu;
    for (size_t i = 0; i < crowd->members.count; i++)
        if (!feed_shape(job, gpu, &gpu->shapes[i], crowd->members.items[i].model))
            return false;
    return (gpu->route != VAT_ROUTE_CHUNKS && !gpu->flipbooks.painter) || feed_numbers(job, gpu);
}
