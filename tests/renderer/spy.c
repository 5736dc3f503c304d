#include "spy.h"

#include "capture.h"
#include "support.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_NAMES = 4096,
};

spy_state spy;

static size_t buffer_bytes[MAX_NAMES], texture_bytes[MAX_NAMES];
static bool is_compiling;

void spy_reset(void) {
    spy.draws = spy.indices = spy.offscreen_draws = spy.offscreen_vertices = spy.reads = 0;
    spy.compiles = spy.links = spy.waits = spy.uploads = spy.copies = 0;
    spy.upload_bytes = spy.copy_bytes = 0;
    free(spy.corners);
    spy.corners = NULL;
    spy.corner_count = 0;
}

int spy_count_objects(void) {
    int count = 0;
    for (GLuint name = 1; name < MAX_NAMES; name++)
        count += glIsTexture(name) + glIsBuffer(name) + glIsVertexArray(name) +
                 glIsFramebuffer(name) + glIsShader(name) + glIsProgram(name);
    return count;
}

size_t spy_count_data_bytes(void) {
    size_t bytes = 0;
    for (GLuint name = 1; name < MAX_NAMES; name++)
        bytes += (glIsBuffer(name) ? buffer_bytes[name] : 0) +
                 (glIsTexture(name) ? texture_bytes[name] : 0);
    return bytes;
}

static bool granted(void) {
    return ++spy.requests != spy.fail_at;
}

static GLuint bound(GLenum binding) {
    GLint name;
    glGetIntegerv(binding, &name);
    return (GLuint)name;
}

static void get_integers(GLenum name, GLint *values) {
    spy.reads++;
    glGetIntegerv(name, values);
}

static GLboolean is_enabled(GLenum name) {
    spy.reads++;
    return glIsEnabled(name);
}

// ---- Draws ----

// Returns whether the draw goes into the host's target.
static bool count_draw(GLsizei vertices, GLsizei instances) {
    bool shows =
        bound(GL_DRAW_FRAMEBUFFER_BINDING) == spy.target && !glIsEnabled(GL_RASTERIZER_DISCARD);
    spy.draws += shows;
    spy.offscreen_draws += !shows;
    spy.offscreen_vertices += shows ? 0 : (long)vertices * instances;
    return shows;
}

static void draw_elements_instanced(GLenum mode, GLsizei count, GLenum type, const void *offset,
                                    GLsizei instances) {
    if (count_draw(count, instances)) {
        spy.indices += count;
        if (spy.captures)
            capture_draw(count, type, offset, instances);
    }
    glDrawElementsInstanced(mode, count, type, offset, instances);
}

static void draw_elements(GLenum mode, GLsizei count, GLenum type, const void *offset) {
    if (count_draw(count, 1) && spy.captures)
        capture_draw(count, type, offset, 1);
    glDrawElements(mode, count, type, offset);
}

static void draw_arrays_instanced(GLenum mode, GLint first, GLsizei count, GLsizei instances) {
    count_draw(count, instances);
    glDrawArraysInstanced(mode, first, count, instances);
}

static void draw_arrays(GLenum mode, GLint first, GLsizei count) {
    count_draw(count, 1);
    glDrawArrays(mode, first, count);
}

// ---- Buffers ----

static void count_upload(size_t bytes) {
    spy.uploads++;
    spy.upload_bytes += bytes;
}

static void count_copy(size_t bytes) {
    spy.copies++;
    spy.copy_bytes += bytes;
}

static GLenum binding_of(GLenum target) {
    switch (target) {
    case GL_ARRAY_BUFFER:
        return GL_ARRAY_BUFFER_BINDING;
    case GL_ELEMENT_ARRAY_BUFFER:
        return GL_ELEMENT_ARRAY_BUFFER_BINDING;
    case GL_PIXEL_UNPACK_BUFFER:
        return GL_PIXEL_UNPACK_BUFFER_BINDING;
    case GL_UNIFORM_BUFFER:
        return GL_UNIFORM_BUFFER_BINDING;
    case GL_TEXTURE_2D:
        return GL_TEXTURE_BINDING_2D;
    case GL_TEXTURE_2D_ARRAY:
        return GL_TEXTURE_BINDING_2D_ARRAY;
    default:
        return target; // the copy targets are their own bindings
    }
}

static void buffer_data(GLenum target, GLsizeiptr size, const void *data, GLenum usage) {
    if (data)
        count_upload((size_t)size);
    if (!granted())
        return;
    buffer_bytes[bound(binding_of(target)) % MAX_NAMES] = (size_t)size;
    glBufferData(target, size, data, usage);
}

static void buffer_sub_data(GLenum target, GLintptr offset, GLsizeiptr size, const void *data) {
    count_upload((size_t)size);
    glBufferSubData(target, offset, size, data);
}

static void *map_buffer(GLenum target, GLintptr offset, GLsizeiptr size, GLbitfield access) {
    count_upload((size_t)size);
    return glMapBufferRange(target, offset, size, access);
}

static void copy_buffer(GLenum from, GLenum to, GLintptr from_offset, GLintptr to_offset,
                        GLsizeiptr size) {
    count_copy((size_t)size);
    glCopyBufferSubData(from, to, from_offset, to_offset, size);
}

// ---- Textures ----

static size_t texel_bytes(GLenum format, GLenum type) {
    size_t channels = format == GL_RED_INTEGER || format == GL_RED ? 1
                      : format == GL_RG_INTEGER || format == GL_RG ? 2
                                                                   : 4;
    return channels * (type == GL_UNSIGNED_BYTE ? 1 : type == GL_UNSIGNED_SHORT ? 2 : 4);
}

static size_t volume(GLsizei width, GLsizei height, GLsizei depth) {
    return (size_t)width * (size_t)height * (size_t)depth;
}

static void count_texels(size_t bytes, const void *data) {
    if (bound(GL_PIXEL_UNPACK_BUFFER_BINDING))
        count_copy(bytes);
    else if (data)
        count_upload(bytes);
}

static bool grant_image(GLenum target, GLenum format, size_t bytes, const void *data) {
    count_texels(bytes, data);
    texture_bytes[bound(binding_of(target)) % MAX_NAMES] = format == GL_RGBA ? 0 : bytes;
    return granted();
}

static void image_2d(GLenum target, GLint level, GLint internal, GLsizei width, GLsizei height,
                     GLint border, GLenum format, GLenum type, const void *data) {
    if (grant_image(target, format, volume(width, height, 1) * texel_bytes(format, type), data))
        glTexImage2D(target, level, internal, width, height, border, format, type, data);
}

static void image_3d(GLenum target, GLint level, GLint internal, GLsizei width, GLsizei height,
                     GLsizei depth, GLint border, GLenum format, GLenum type, const void *data) {
    if (grant_image(target, format, volume(width, height, depth) * texel_bytes(format, type), data))
        glTexImage3D(target, level, internal, width, height, depth, border, format, type, data);
}

static void sub_image_2d(GLenum target, GLint level, GLint x, GLint y, GLsizei width,
                         GLsizei height, GLenum format, GLenum type, const void *data) {
    count_texels(volume(width, height, 1) * texel_bytes(format, type), data);
    glTexSubImage2D(target, level, x, y, width, height, format, type, data);
}

static void sub_image_3d(GLenum target, GLint level, GLint x, GLint y, GLint z, GLsizei width,
                         GLsizei height, GLsizei depth, GLenum format, GLenum type,
                         const void *data) {
    count_texels(volume(width, height, depth) * texel_bytes(format, type), data);
    glTexSubImage3D(target, level, x, y, z, width, height, depth, format, type, data);
}

static void count_copied_texels(GLsizei width, GLsizei height) {
    size_t bits = 0;
    for (GLenum size = GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE;
         size <= GL_FRAMEBUFFER_ATTACHMENT_ALPHA_SIZE; size++) {
        GLint channel = 0;
        glGetFramebufferAttachmentParameteriv(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, size,
                                              &channel);
        bits += (size_t)channel;
    }
    count_copy(volume(width, height, 1) * bits / 8);
}

static void copy_image_2d(GLenum target, GLint level, GLint x, GLint y, GLint from_x, GLint from_y,
                          GLsizei width, GLsizei height) {
    count_copied_texels(width, height);
    glCopyTexSubImage2D(target, level, x, y, from_x, from_y, width, height);
}

static void copy_image_3d(GLenum target, GLint level, GLint x, GLint y, GLint z, GLint from_x,
                          GLint from_y, GLsizei width, GLsizei height) {
    count_copied_texels(width, height);
    glCopyTexSubImage3D(target, level, x, y, z, from_x, from_y, width, height);
}

// ---- Shaders ----

static GLuint create_shader(GLenum stage) {
    return granted() ? glCreateShader(stage) : 0;
}

static GLuint create_program(void) {
    return granted() ? glCreateProgram() : 0;
}

// Writes over the text with a word that GLSL does not know, and compiles.
static void compile_spoiled(GLuint shader) {
    GLint length, compiled;
    glGetShaderiv(shader, GL_SHADER_SOURCE_LENGTH, &length);
    char *source = test_memory((size_t)length);
    glGetShaderSource(shader, length, NULL, source);
    for (char *at = source; (at = strstr(at, spy.spoils));)
        memset(at, 'x', strlen(spy.spoils));
    glShaderSource(shader, 1, (const char *[]){source}, NULL);
    free(source);
    glCompileShader(shader);
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    spy.failed_compiles += !compiled;
}

static void compile_shader(GLuint shader) {
    spy.compiles++;
    is_compiling = true;
    if (granted())
        (spy.spoils ? compile_spoiled : glCompileShader)(shader);
}

static void link_program(GLuint program) {
    spy.links++;
    is_compiling = true;
    if (granted())
        (spy.captures ? capture_link : glLinkProgram)(program);
}

static void count_wait(void) {
    spy.waits += is_compiling;
    is_compiling = false;
}

static void ask_shader(GLuint shader, GLenum name, GLint *value) {
    count_wait();
    glGetShaderiv(shader, name, value);
}

static void ask_program(GLuint program, GLenum name, GLint *value) {
    count_wait();
    glGetProgramiv(program, name, value);
}

vat_gl_proc spy_get_proc_address(const char *name) {
    static const struct {
        const char *name;
        vat_gl_proc function;
    } watched[] = {
        {"glBufferData", (vat_gl_proc)buffer_data},
        {"glBufferSubData", (vat_gl_proc)buffer_sub_data},
        {"glMapBufferRange", (vat_gl_proc)map_buffer},
        {"glCompileShader", (vat_gl_proc)compile_shader},
        {"glCopyBufferSubData", (vat_gl_proc)copy_buffer},
        {"glCopyTexSubImage2D", (vat_gl_proc)copy_image_2d},
        {"glCopyTexSubImage3D", (vat_gl_proc)copy_image_3d},
        {"glCreateProgram", (vat_gl_proc)create_program},
        {"glCreateShader", (vat_gl_proc)create_shader},
        {"glDrawArrays", (vat_gl_proc)draw_arrays},
        {"glDrawArraysInstanced", (vat_gl_proc)draw_arrays_instanced},
        {"glDrawElements", (vat_gl_proc)draw_elements},
        {"glDrawElementsInstanced", (vat_gl_proc)draw_elements_instanced},
        {"glGetIntegerv", (vat_gl_proc)get_integers},
        {"glIsEnabled", (vat_gl_proc)is_enabled},
        {"glGetProgramiv", (vat_gl_proc)ask_program},
        {"glGetShaderiv", (vat_gl_proc)ask_shader},
        {"glLinkProgram", (vat_gl_proc)link_program},
        {"glTexImage2D", (vat_gl_proc)image_2d},
        {"glTexImage3D", (vat_gl_proc)image_3d},
        {"glTexSubImage2D", (vat_gl_proc)sub_image_2d},
        {"glTexSubImage3D", (vat_gl_proc)sub_image_3d},
    };
    static const char *const must_be_watched[] = {"DrawArrays", "Elements", "Image", "Map",
                                                  "Storage",    "Copy",     "Blit"};
    for (int i = 0; i < TEST_COUNT(watched); i++)
        if (strcmp(name, watched[i].name) == 0)
            return watched[i].function;
    for (int i = 0; i < TEST_COUNT(must_be_watched); i++)
        if (strstr(name, must_be_watched[i]))
            test_abort("%s could draw, upload or copy unseen", name);
    spy.asked_for_errors |= strcmp(name, "glGetError") == 0;
    return spy.get_proc_address(name);
}
