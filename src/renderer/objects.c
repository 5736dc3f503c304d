// Running out of memory is found by asking the object itself, because glGetError() would drain the
// host's errors.
#include "objects.h"

#include <string.h>

#define BYTES_PER_TASK ((size_t)1 << 19)

static bool is_buffer(const vat_object *object) {
    return object->kind <= VAT_INDEX_BUFFER;
}

static vat_object *object_of(vat_objects *objects, vat_gpu_id id) {
    return &objects->by_id.items[id];
}

GLenum vat_texture_target(const vat_object *texture) {
    return texture->kind == VAT_IMAGE ? GL_TEXTURE_2D : GL_TEXTURE_2D_ARRAY;
}

void vat_open_objects(const vat_gl *gl, vat_objects *objects) {
    gl->GenFramebuffers(1, &objects->draw_framebuffer);
    gl->GenFramebuffers(1, &objects->read_framebuffer);
    gl->GenVertexArrays(1, &objects->spare_array);
}

void vat_delete_object(const vat_gl *gl, vat_objects *objects, vat_gpu_id id) {
    vat_object *object = id < objects->by_id.count ? object_of(objects, id) : NULL;
    if (!object || !object->name)
        return;
    (object->is_vertex_array ? gl->DeleteVertexArrays
     : is_buffer(object)     ? gl->DeleteBuffers
                             : gl->DeleteTextures)(1, &object->name);
    *object = (vat_object){0};
}

void vat_close_objects(const vat_allocator *allocator, const vat_gl *gl, vat_objects *objects) {
    for (vat_gpu_id id = 0; gl && id < objects->by_id.count; id++)
        vat_delete_object(gl, objects, id);
    if (gl) {
        gl->DeleteFramebuffers(1, &objects->draw_framebuffer);
        gl->DeleteFramebuffers(1, &objects->read_framebuffer);
        gl->DeleteVertexArrays(1, &objects->spare_array);
    }
    vat_release(allocator, objects->by_id.items);
    *objects = (vat_objects){0};
}

static vat_object *make_object(vat_gl_scope *scope, vat_objects *objects, vat_gpu_id id,
                               vat_object_kind kind) {
    vat_object *object = object_of(objects, id);
    if (object->name)
        return object;
    *object = (vat_object){.serial = ++objects->serials, .kind = kind};
    (is_buffer(object) ? scope->gl->GenBuffers : scope->gl->GenTextures)(1, &object->name);
    return object;
}

static GLenum bind_buffer(vat_gl_scope *scope, const vat_objects *objects,
                          const vat_object *buffer) {
    if (buffer->kind == VAT_VERTEX_BUFFER) {
        vat_set_state(&scope->guard, GL_ARRAY_BUFFER_BINDING, buffer->name);
        return GL_ARRAY_BUFFER;
    }
    vat_set_state(&scope->guard, GL_VERTEX_ARRAY_BINDING, objects->spare_array);
    scope->gl->BindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffer->name);
    return GL_ELEMENT_ARRAY_BUFFER;
}

static GLenum bind_texture(vat_gl_scope *scope, const vat_object *texture) {
    vat_bind_texture(&scope->guard, 0, vat_texture_target(texture), texture->name);
    return vat_texture_target(texture);
}

// Gives the buffer fresh storage, so that a write need not wait for the draws that read the old.
static bool allocate_buffer(vat_gl_scope *scope, const vat_objects *objects, vat_object *buffer,
                            size_t bytes, GLenum usage) {
    GLint size = 0;
    if (buffer->name) {
        GLenum target = bind_buffer(scope, objects, buffer);
        scope->gl->BufferData(target, (intptr_t)bytes, NULL, usage);
        if (bytes == buffer->bytes)
            return true;
        scope->gl->GetBufferParameteriv(target, GL_BUFFER_SIZE, &size);
    }
    buffer->bytes = (size_t)size;
    if (buffer->bytes != bytes)
        vat_report(scope->environment, VAT_ERROR_GL, "GL could not allocate a buffer of %zu bytes",
                   bytes);
    return buffer->bytes == bytes;
}

typedef struct memory_copy {
    char *to;
    const char *from;
} memory_copy;

static void copy_range(void *argument, uint32_t first, uint32_t end) {
    const memory_copy *copy = argument;
    memcpy(copy->to + first, copy->from + first, end - first);
}

// The driver would copy on one thread. False if the data is still to be written.
static bool write_on_threads(vat_gl_scope *scope, GLenum target, const void *data, size_t bytes) {
    const vat_gl *gl = scope->gl;
    if (!gl->MapBufferRange || bytes < 4 * BYTES_PER_TASK)
        return false;
    memory_copy copy = {gl->MapBufferRange(target, 0, (intptr_t)bytes,
                                           GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT),
                        data};
    if (!copy.to)
        return false;
    vat_for_ranges(scope->environment, copy_range, (uint32_t)bytes, BYTES_PER_TASK, &copy);
    return gl->UnmapBuffer(target);
}

bool vat_run_refill(vat_gl_scope *scope, vat_objects *objects, const vat_command *command) {
    vat_object *buffer = make_object(scope, objects, command->object, command->as.array.kind);
    size_t bytes = command->as.array.bytes, room = buffer->bytes;
    bool is_first = room == 0;
    // Drivers recycle storage of one size, so a buffer keeps its size while its contents vary.
    if (bytes > room || bytes < room / 4 || is_first)
        room = vat_array_bytes(buffer->kind, is_first ? bytes : bytes + bytes / 8);
    if (!allocate_buffer(scope, objects, buffer, room, is_first ? GL_STATIC_DRAW : GL_DYNAMIC_DRAW))
        return false;
    GLenum target = bind_buffer(scope, objects, buffer);
    if (bytes > 0 && !write_on_threads(scope, target, command->as.array.data, bytes))
        scope->gl->BufferSubData(target, 0, (intptr_t)bytes, command->as.array.data);
    return true;
}

// NULL detaches.
static void attach(const vat_gl *gl, GLenum framebuffer, const vat_object *texture, int layer) {
    if (!texture || texture->kind == VAT_IMAGE)
        gl->FramebufferTexture2D(framebuffer, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                                 texture ? texture->name : 0, 0);
    else
        gl->FramebufferTextureLayer(framebuffer, GL_COLOR_ATTACHMENT0, texture->name, 0, layer);
}

static bool check_texture(vat_gl_scope *scope, const vat_objects *objects,
                          const vat_object *texture) {
    vat_set_state(&scope->target_guard, GL_READ_FRAMEBUFFER_BINDING, objects->read_framebuffer);
    attach(scope->gl, GL_READ_FRAMEBUFFER, texture, 0);
    bool complete =
        scope->gl->CheckFramebufferStatus(GL_READ_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
    attach(scope->gl, GL_READ_FRAMEBUFFER, NULL, 0);
    if (!complete)
        vat_report(scope->environment, VAT_ERROR_GL, "GL could not allocate a texture");
    return complete;
}

static void set_sampling(const vat_gl *gl, GLenum target, vat_sampling sampling) {
    static const GLint wraps[] = {GL_CLAMP_TO_EDGE, GL_REPEAT, GL_MIRRORED_REPEAT};
    GLint filter = sampling.nearest ? GL_NEAREST : GL_LINEAR;
    GLint mip_filter = sampling.nearest ? GL_NEAREST_MIPMAP_LINEAR : GL_LINEAR_MIPMAP_LINEAR;
    gl->TexParameteri(target, GL_TEXTURE_MAG_FILTER, filter);
    gl->TexParameteri(target, GL_TEXTURE_MIN_FILTER, sampling.mip_levels ? mip_filter : filter);
    gl->TexParameteri(target, GL_TEXTURE_MAX_LOD, sampling.mip_levels);
    gl->TexParameteri(target, GL_TEXTURE_WRAP_S, wraps[sampling.wrap[0]]);
    gl->TexParameteri(target, GL_TEXTURE_WRAP_T, wraps[sampling.wrap[1]]);
}

static GLenum format_of(const vat_object *array) {
    return array->kind == VAT_WORD_TEXTURE ? GL_RED_INTEGER : GL_RGBA_INTEGER;
}

bool vat_run_create_array(vat_gl_scope *scope, vat_objects *objects, const vat_command *command) {
    vat_object *array = make_object(scope, objects, command->object, command->as.array.kind);
    size_t bytes = command->as.array.bytes;
    if (is_buffer(array))
        return allocate_buffer(scope, objects, array, bytes, GL_DYNAMIC_DRAW);
    GLsizei rows = (GLsizei)(bytes / vat_texel_bytes_of(array->kind) / VAT_TEXTURE_WIDTH);
    GLenum target = bind_texture(scope, array);
    vat_set_plain_unpacking(&scope->guard, 0);
    scope->gl->TexImage3D(target, 0, array->kind == VAT_WORD_TEXTURE ? GL_R32UI : GL_RGBA32UI,
                          VAT_TEXTURE_WIDTH, rows < VAT_LAYER_ROWS ? rows : VAT_LAYER_ROWS,
                          (rows + VAT_LAYER_ROWS - 1) / VAT_LAYER_ROWS, 0, format_of(array),
                          GL_UNSIGNED_INT, NULL);
    set_sampling(scope->gl, target, (vat_sampling){.nearest = true});
    return check_texture(scope, objects, array);
}

bool vat_run_create_image(vat_gl_scope *scope, vat_objects *objects, const vat_command *command) {
    const vat_object *image = make_object(scope, objects, command->object, command->as.image.kind);
    vat_rectangle area = command->as.image.area;
    GLenum target = bind_texture(scope, image);
    vat_set_plain_unpacking(&scope->guard, 0);
    if (target == GL_TEXTURE_2D)
        scope->gl->TexImage2D(target, 0, GL_RGBA8, area.width, area.height, 0, GL_RGBA,
                              GL_UNSIGNED_BYTE, NULL);
    else
        scope->gl->TexImage3D(target, 0, GL_RGBA8, area.width, area.height,
                              command->as.image.layer_count, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    scope->gl->TexParameteri(target, GL_TEXTURE_MAX_LEVEL, command->as.image.mip_levels);
    return check_texture(scope, objects, image);
}

void vat_run_write_image(vat_gl_scope *scope, vat_objects *objects, const vat_command *command) {
    vat_rectangle area = command->as.image.area;
    GLenum target = bind_texture(scope, object_of(objects, command->object));
    vat_set_plain_unpacking(&scope->guard, 0);
    if (target == GL_TEXTURE_2D)
        scope->gl->TexSubImage2D(target, 0, area.x, area.y, area.width, area.height, GL_RGBA,
                                 GL_UNSIGNED_BYTE, command->as.image.pixels);
    else
        scope->gl->TexSubImage3D(target, 0, area.x, area.y, command->as.image.layer, area.width,
                                 area.height, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                                 command->as.image.pixels);
}

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

// Writes `count` texels from `first` on, a rectangle at a time. `source` is an address in memory,
// or an offset into the buffer that is being unpacked.
static void write_texels(const vat_gl *gl, const vat_object *array, size_t first, size_t count,
                         uintptr_t source) {
    while (count > 0) {
        size_t x = first % VAT_TEXTURE_WIDTH, row = first / VAT_TEXTURE_WIDTH;
        size_t y = row % VAT_LAYER_ROWS, width = least(count, VAT_TEXTURE_WIDTH - x);
        size_t rows =
            width == VAT_TEXTURE_WIDTH ? least(count / VAT_TEXTURE_WIDTH, VAT_LAYER_ROWS - y) : 1;
        gl->TexSubImage3D(GL_TEXTURE_2D_ARRAY, 0, (GLint)x, (GLint)y, (GLint)(row / VAT_LAYER_ROWS),
                          (GLsizei)width, (GLsizei)rows, 1, format_of(array), GL_UNSIGNED_INT,
                          vat_gl_offset(source));
        first += width * rows;
        count -= width * rows;
        source += width * rows * vat_texel_bytes_of(array->kind);
    }
}

void vat_run_write_array(vat_gl_scope *scope, vat_objects *objects, const vat_command *command) {
    const vat_object *array = object_of(objects, command->object);
    const char *data = command->as.array.data;
    size_t size = vat_texel_bytes_of(array->kind), first = command->as.array.offset / size;
    size_t count = command->as.array.bytes / size, rest = command->as.array.bytes % size;
    bind_texture(scope, array);
    vat_set_plain_unpacking(&scope->guard, 0);
    write_texels(scope->gl, array, first, count, (uintptr_t)data);
    if (rest == 0)
        return;
    uint32_t last[4] = {0};
    memcpy(last, data + count * size, rest);
    write_texels(scope->gl, array, first + count, 1, (uintptr_t)last);
}

static void copy_rows(vat_gl_scope *scope, vat_objects *objects, const vat_command *command) {
    const vat_object *source = object_of(objects, command->as.array.source);
    size_t row_bytes = VAT_TEXTURE_WIDTH * vat_texel_bytes_of(source->kind);
    size_t from = command->as.array.source_offset / row_bytes;
    size_t to = command->as.array.offset / row_bytes,
           end = to + command->as.array.bytes / row_bytes;
    vat_set_state(&scope->target_guard, GL_READ_FRAMEBUFFER_BINDING, objects->read_framebuffer);
    while (to < end) {
        size_t rows = least(end - to, VAT_LAYER_ROWS - to % VAT_LAYER_ROWS);
        rows = least(rows, VAT_LAYER_ROWS - from % VAT_LAYER_ROWS);
        attach(scope->gl, GL_READ_FRAMEBUFFER, source, (int)(from / VAT_LAYER_ROWS));
        scope->gl->CopyTexSubImage3D(
            GL_TEXTURE_2D_ARRAY, 0, 0, (GLint)(to % VAT_LAYER_ROWS), (GLint)(to / VAT_LAYER_ROWS),
            0, (GLint)(from % VAT_LAYER_ROWS), VAT_TEXTURE_WIDTH, (GLsizei)rows);
        from += rows;
        to += rows;
    }
    attach(scope->gl, GL_READ_FRAMEBUFFER, NULL, 0);
}

void vat_run_copy(vat_gl_scope *scope, vat_objects *objects, const vat_command *command) {
    const vat_object *to = object_of(objects, command->object);
    const vat_object *from = object_of(objects, command->as.array.source);
    size_t offset = command->as.array.offset, bytes = command->as.array.bytes;
    if (is_buffer(to)) {
        vat_set_state(&scope->guard, GL_PIXEL_UNPACK_BUFFER_BINDING, from->name);
        scope->gl->CopyBufferSubData(GL_PIXEL_UNPACK_BUFFER, bind_buffer(scope, objects, to),
                                     (intptr_t)command->as.array.source_offset, (intptr_t)offset,
                                     (intptr_t)bytes);
    } else if (is_buffer(from)) {
        size_t size = vat_texel_bytes_of(to->kind);
        bind_texture(scope, to);
        vat_set_plain_unpacking(&scope->guard, from->name);
        write_texels(scope->gl, to, offset / size, bytes / size, command->as.array.source_offset);
    } else {
        bind_texture(scope, to);
        copy_rows(scope, objects, command);
    }
    // A host that has its state left changed must not find its own uploads reading from our buffer.
    vat_set_state(&scope->guard, GL_PIXEL_UNPACK_BUFFER_BINDING, 0);
}

void vat_run_set_sampling(vat_gl_scope *scope, vat_objects *objects, const vat_command *command) {
    set_sampling(scope->gl, bind_texture(scope, object_of(objects, command->object)),
                 command->as.sampling);
}

void vat_run_make_mipmaps(vat_gl_scope *scope, vat_objects *objects, const vat_command *command) {
    scope->gl->GenerateMipmap(bind_texture(scope, object_of(objects, command->object)));
}

void vat_run_set_target(vat_gl_scope *scope, vat_objects *objects, const vat_command *command) {
    vat_guard *guard = &scope->target_guard;
    vat_rectangle area = command->as.image.area;
    vat_set_state(guard, GL_DRAW_FRAMEBUFFER_BINDING, objects->draw_framebuffer);
    if (!command->object) {
        attach(scope->gl, GL_DRAW_FRAMEBUFFER, NULL, 0);
        vat_close_guard(guard);
        vat_open_guard(guard, scope->gl, true);
        return;
    }
    attach(scope->gl, GL_DRAW_FRAMEBUFFER, object_of(objects, command->object),
           command->as.image.layer);
    vat_set_states(guard, GL_VIEWPORT, (GLint[4]){0, 0, area.width, area.height});
    vat_set_state(guard, GL_SCISSOR_TEST, false);
    if (!scope->gl->is_es)
        vat_set_state(guard, GL_PROGRAM_POINT_SIZE, true);
    if (scope->gl->PolygonMode)
        vat_set_states(guard, GL_POLYGON_MODE, (GLint[4]){GL_FILL, GL_FILL});
    if (scope->gl->ClipControl)
        vat_set_states(guard, GL_CLIP_ORIGIN, (GLint[4]){GL_LOWER_LEFT, GL_NEGATIVE_ONE_TO_ONE});
}
