// Arrays on the GPU. Running out of memory is found by asking the object itself, because
// glGetError() would drain the host's errors.
#include "renderer.h"

enum {
    LAYER_ROWS = VAT_MIN_TEXTURE_SIZE,
    MAX_LAYERS = 256, // what ES 3.0 guarantees
};

static bool is_buffer(const vat_store *store) {
    return store->kind <= VAT_STORE_INDICES;
}

static GLenum target_of(const vat_store *store) {
    static const GLenum targets[] = {GL_ARRAY_BUFFER, GL_ELEMENT_ARRAY_BUFFER, GL_TEXTURE_2D,
                                     GL_TEXTURE_2D_ARRAY, GL_TEXTURE_2D_ARRAY};
    return targets[store->kind];
}

static size_t texel_bytes(const vat_store *store) {
    return store->kind == VAT_STORE_WORD_LAYERS ? 4 : 16;
}

static GLenum format_of(const vat_store *store) {
    return store->kind == VAT_STORE_WORD_LAYERS ? GL_RED_INTEGER : GL_RGBA_INTEGER;
}

void vat_bind_store(vat_job *job, const vat_store *store, GLint unit) {
    if (store->kind == VAT_STORE_VERTICES)
        vat_set_state(&job->guard, GL_ARRAY_BUFFER_BINDING, store->name);
    else if (store->kind == VAT_STORE_INDICES)
        job->gl->BindBuffer(GL_ELEMENT_ARRAY_BUFFER, store->name);
    else
        vat_bind_texture(&job->guard, unit, target_of(store), store->name);
}

static void bind_to_write(vat_job *job, const vat_store *store) {
    vat_bind_store(job, store, 0);
    if (!is_buffer(store))
        vat_set_plain_unpacking(&job->guard);
}

void vat_orphan_store(vat_job *job, const vat_store *store) {
    const vat_gl *gl = job->gl;
    GLsizei rows = (GLsizei)(store->bytes / texel_bytes(store) / VAT_STORE_WIDTH);
    GLint internal = store->kind == VAT_STORE_WORD_LAYERS ? GL_R32UI : GL_RGBA32UI;
    bind_to_write(job, store);
    if (is_buffer(store))
        gl->BufferData(target_of(store), (intptr_t)store->bytes, NULL,
                       store->changes ? GL_DYNAMIC_DRAW : GL_STATIC_DRAW);
    else if (store->kind == VAT_STORE_TEXELS)
        gl->TexImage2D(GL_TEXTURE_2D, 0, internal, VAT_STORE_WIDTH, rows, 0, format_of(store),
                       GL_UNSIGNED_INT, NULL);
    else
        gl->TexImage3D(GL_TEXTURE_2D_ARRAY, 0, internal, VAT_STORE_WIDTH,
                       rows < LAYER_ROWS ? rows : LAYER_ROWS, (rows + LAYER_ROWS - 1) / LAYER_ROWS,
                       0, format_of(store), GL_UNSIGNED_INT, NULL);
}

static void attach(const vat_gl *gl, GLenum target, GLuint texture) {
    if (target == GL_TEXTURE_2D)
        gl->FramebufferTexture2D(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, target, texture, 0);
    else
        gl->FramebufferTextureLayer(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 0, 0);
}

bool vat_check_texture(vat_job *job, GLenum target, GLuint texture) {
    vat_job aside;
    vat_begin_aside(&aside, job->context);
    vat_set_state(&aside.guard, GL_DRAW_FRAMEBUFFER_BINDING, job->context->device->framebuffer);
    attach(job->gl, target, texture);
    bool complete = job->gl->CheckFramebufferStatus(GL_DRAW_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
    attach(job->gl, GL_TEXTURE_2D, 0);
    vat_end_job(&aside);
    if (!complete)
        vat_report(job->context, VAT_ERROR_GL, "GL could not allocate a texture");
    return complete;
}

static bool allocate_buffer(vat_job *job, vat_store *store) {
    GLint size = 0;
    if (!store->name)
        job->gl->GenBuffers(1, &store->name);
    if (store->name) {
        vat_orphan_store(job, store);
        job->gl->GetBufferParameteriv(target_of(store), GL_BUFFER_SIZE, &size);
    }
    if ((size_t)size != store->bytes)
        vat_report(job->context, VAT_ERROR_GL, "GL could not allocate a buffer of %zu bytes",
                   store->bytes);
    return (size_t)size == store->bytes;
}

static bool allocate_texture(vat_job *job, vat_store *store) {
    GLenum target = target_of(store);
    if (!store->name)
        job->gl->GenTextures(1, &store->name);
    // Emptied first, so that the check below cannot mistake the old storage for the new.
    vat_orphan_store(job, &(vat_store){store->kind, .name = store->name});
    vat_orphan_store(job, store);
    job->gl->TexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    job->gl->TexParameteri(target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    job->gl->TexParameteri(target, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    job->gl->TexParameteri(target, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    return vat_check_texture(job, target, store->name);
}

bool vat_reserve_store(vat_job *job, vat_store *store, size_t bytes) {
    if (store->bytes >= bytes && store->bytes > 0)
        return true;
    size_t step = is_buffer(store) ? 16 : VAT_STORE_WIDTH * texel_bytes(store);
    size_t steps = bytes ? (bytes - 1) / step + 1 : 1;
    size_t most = is_buffer(store)                  ? INT32_MAX / step
                  : store->kind == VAT_STORE_TEXELS ? (size_t)job->gl->max_texture_size
                                                    : LAYER_ROWS * MAX_LAYERS;
    if (steps > most) {
        vat_report(job->context, VAT_ERROR_LIMIT,
                   "%zu bytes of instances or animation are more than this GL holds in one piece; "
                   "use several crowds",
                   bytes);
        return false;
    }
    store->bytes = steps * step;
    if (is_buffer(store) ? allocate_buffer(job, store) : allocate_texture(job, store))
        return true;
    store->bytes = 0;
    return false;
}

// Writes as many of `count` texels as make one rectangle, and says how many.
static size_t write_rectangle(const vat_gl *gl, const vat_store *store, size_t first, size_t count,
                              const void *data) {
    size_t x = first % VAT_STORE_WIDTH, row = first / VAT_STORE_WIDTH;
    size_t width = count < VAT_STORE_WIDTH - x ? count : VAT_STORE_WIDTH - x;
    size_t rows = width == VAT_STORE_WIDTH ? count / VAT_STORE_WIDTH : 1;
    if (store->kind == VAT_STORE_TEXELS) {
        gl->TexSubImage2D(GL_TEXTURE_2D, 0, (GLint)x, (GLint)row, (GLsizei)width, (GLsizei)rows,
                          format_of(store), GL_UNSIGNED_INT, data);
        return width * rows;
    }
    size_t y = row % LAYER_ROWS;
    rows = rows < LAYER_ROWS - y ? rows : LAYER_ROWS - y;
    gl->TexSubImage3D(GL_TEXTURE_2D_ARRAY, 0, (GLint)x, (GLint)y, (GLint)(row / LAYER_ROWS),
                      (GLsizei)width, (GLsizei)rows, 1, format_of(store), GL_UNSIGNED_INT, data);
    return width * rows;
}

void vat_write_store(vat_job *job, const vat_store *store, size_t offset, const void *data,
                     size_t bytes) {
    if (bytes == 0)
        return;
    job->upload_bytes += bytes;
    bind_to_write(job, store);
    if (is_buffer(store)) {
        job->gl->BufferSubData(target_of(store), (intptr_t)offset, (intptr_t)bytes, data);
        return;
    }
    size_t size = texel_bytes(store), first = offset / size, count = bytes / size, done = 0;
    while (done < count)
        done += write_rectangle(job->gl, store, first + done, count - done,
                                (const char *)data + done * size);
    if (bytes % size) {
        uint32_t last[4] = {0};
        memcpy(last, (const char *)data + count * size, bytes % size);
        write_rectangle(job->gl, store, first + count, 1, last);
    }
}

bool vat_fill_store(vat_job *job, vat_store *store, const void *data, size_t bytes) {
    if (!vat_reserve_store(job, store, bytes))
        return false;
    vat_write_store(job, store, 0, data, bytes);
    return true;
}

void vat_drop_store(const vat_gl *gl, vat_store *store) {
    if (gl && store->name)
        (is_buffer(store) ? gl->DeleteBuffers : gl->DeleteTextures)(1, &store->name);
    *store = (vat_store){0};
}
