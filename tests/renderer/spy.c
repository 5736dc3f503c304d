#include "spy.h"

#include "support.h"

#include <stdlib.h>
#include <string.h>

spy_state spy;

void spy_reset(void) {
    spy.draws = spy.indices = spy.reads = spy.compiles = 0;
    spy.upload_bytes = 0;
    free(spy.corners);
    spy.corners = NULL;
    spy.corner_count = 0;
}

int spy_count_objects(void) {
    int count = 0;
    for (GLuint name = 1; name < 4096; name++)
        count += glIsTexture(name) + glIsBuffer(name) + glIsVertexArray(name) +
                 glIsFramebuffer(name) + glIsShader(name) + glIsProgram(name);
    return count;
}

static bool granted(void) {
    return ++spy.requests != spy.fail_at;
}

// ES 3.0 feeds back only from arrays, so each vertex is run as a point.
static spy_corner *run_vertices(GLsizei vertices, GLsizei instances) {
    size_t bytes = (size_t)vertices * (size_t)instances * sizeof(spy_corner);
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffer);
    glBufferData(GL_TRANSFORM_FEEDBACK_BUFFER, (GLsizeiptr)bytes, NULL, GL_STREAM_READ);
    glEnable(GL_RASTERIZER_DISCARD);
    glBeginTransformFeedback(GL_POINTS);
    glDrawArraysInstanced(GL_POINTS, 0, vertices, instances);
    glEndTransformFeedback();
    glDisable(GL_RASTERIZER_DISCARD);
    spy_corner *results = memcpy(
        test_memory(bytes),
        glMapBufferRange(GL_TRANSFORM_FEEDBACK_BUFFER, 0, (GLsizeiptr)bytes, GL_MAP_READ_BIT),
        bytes);
    glDeleteBuffers(1, &buffer);
    return results;
}

static uint32_t *read_indices(GLsizei count, GLenum type, const void *offset, GLsizei *vertices) {
    bool narrow = type == GL_UNSIGNED_SHORT;
    uint32_t *indices = test_memory((size_t)count * sizeof *indices);
    const void *mapped = glMapBufferRange(GL_ELEMENT_ARRAY_BUFFER, (GLintptr)offset,
                                          (GLsizeiptr)count * (narrow ? 2 : 4), GL_MAP_READ_BIT);
    *vertices = 1;
    for (GLsizei i = 0; i < count; i++) {
        indices[i] = narrow ? ((const uint16_t *)mapped)[i] : ((const uint32_t *)mapped)[i];
        *vertices = (GLsizei)indices[i] < *vertices ? *vertices : (GLsizei)indices[i] + 1;
    }
    glUnmapBuffer(GL_ELEMENT_ARRAY_BUFFER);
    return indices;
}

static bool is_nowhere(const float position[4]) {
    return position[0] == 0 && position[1] == 0 && position[2] == 2 && position[3] == 1;
}

static void capture(GLsizei count, GLenum type, const void *offset, GLsizei instances) {
    GLsizei vertices;
    uint32_t *indices = read_indices(count, type, offset, &vertices);
    spy_corner *results = run_vertices(vertices, instances), *before = spy.corners;
    spy.corners = test_memory(((size_t)spy.corner_count + (size_t)count * (size_t)instances) *
                              sizeof *before);
    if (before)
        memcpy(spy.corners, before, (size_t)spy.corner_count * sizeof *before);
    for (const spy_corner *one = results; one < results + (size_t)vertices * (size_t)instances;
         one += vertices)
        for (const uint32_t *at = indices; at < indices + count; at += 3) {
            int hidden = 0;
            for (int i = 0; i < 3; i++) {
                spy.corners[spy.corner_count + i] = one[at[i]];
                hidden += is_nowhere(one[at[i]].position);
            }
            spy.corner_count += hidden == 3 ? 0 : 3;
        }
    free(before);
    free(results);
    free(indices);
}

static void draw_elements_instanced(GLenum mode, GLsizei count, GLenum type, const void *offset,
                                    GLsizei instances) {
    spy.draws++;
    spy.indices += count;
    if (spy.captures)
        capture(count, type, offset, instances);
    glDrawElementsInstanced(mode, count, type, offset, instances);
}

static void draw_elements(GLenum mode, GLsizei count, GLenum type, const void *offset) {
    spy.draws++;
    glDrawElements(mode, count, type, offset);
}

static void draw_arrays_instanced(GLenum mode, GLint first, GLsizei count, GLsizei instances) {
    spy.draws++;
    glDrawArraysInstanced(mode, first, count, instances);
}

static void get_integers(GLenum name, GLint *values) {
    spy.reads++;
    glGetIntegerv(name, values);
}

static void buffer_data(GLenum target, GLsizeiptr size, const void *data, GLenum usage) {
    spy.upload_bytes += data ? (size_t)size : 0;
    if (granted())
        glBufferData(target, size, data, usage);
}

static void buffer_sub_data(GLenum target, GLintptr offset, GLsizeiptr size, const void *data) {
    spy.upload_bytes += (size_t)size;
    glBufferSubData(target, offset, size, data);
}

static void count_texels(GLsizei width, GLsizei rows, GLenum format, const void *data) {
    spy.upload_bytes +=
        data ? (size_t)width * (size_t)rows * (format == GL_RGBA_INTEGER ? 16 : 4) : 0;
}

static void image_2d(GLenum target, GLint level, GLint internal, GLsizei width, GLsizei height,
                     GLint border, GLenum format, GLenum type, const void *data) {
    count_texels(width, height, format, data);
    if (granted())
        glTexImage2D(target, level, internal, width, height, border, format, type, data);
}

static void image_3d(GLenum target, GLint level, GLint internal, GLsizei width, GLsizei height,
                     GLsizei depth, GLint border, GLenum format, GLenum type, const void *data) {
    count_texels(width, height * depth, format, data);
    if (granted())
        glTexImage3D(target, level, internal, width, height, depth, border, format, type, data);
}

static void sub_image_2d(GLenum target, GLint level, GLint x, GLint y, GLsizei width,
                         GLsizei height, GLenum format, GLenum type, const void *data) {
    count_texels(width, height, format, data);
    glTexSubImage2D(target, level, x, y, width, height, format, type, data);
}

static void sub_image_3d(GLenum target, GLint level, GLint x, GLint y, GLint z, GLsizei width,
                         GLsizei height, GLsizei depth, GLenum format, GLenum type,
                         const void *data) {
    count_texels(width, height * depth, format, data);
    glTexSubImage3D(target, level, x, y, z, width, height, depth, format, type, data);
}

static GLuint create_shader(GLenum stage) {
    return granted() ? glCreateShader(stage) : 0;
}

static GLuint create_program(void) {
    return granted() ? glCreateProgram() : 0;
}

static void compile_shader(GLuint shader) {
    spy.compiles++;
    if (granted())
        glCompileShader(shader);
}

static void link_program(GLuint program) {
    if (spy.captures)
        glTransformFeedbackVaryings(program, 2, (const char *[]){"gl_Position", "v_light"},
                                    GL_INTERLEAVED_ATTRIBS);
    if (granted())
        glLinkProgram(program);
}

vat_gl_proc spy_get_proc_address(const char *name) {
    static const struct {
        const char *name;
        vat_gl_proc function;
    } watched[] = {
        {"glBufferData", (vat_gl_proc)buffer_data},
        {"glBufferSubData", (vat_gl_proc)buffer_sub_data},
        {"glCompileShader", (vat_gl_proc)compile_shader},
        {"glCreateProgram", (vat_gl_proc)create_program},
        {"glCreateShader", (vat_gl_proc)create_shader},
        {"glDrawArraysInstanced", (vat_gl_proc)draw_arrays_instanced},
        {"glDrawElements", (vat_gl_proc)draw_elements},
        {"glDrawElementsInstanced", (vat_gl_proc)draw_elements_instanced},
        {"glGetIntegerv", (vat_gl_proc)get_integers},
        {"glLinkProgram", (vat_gl_proc)link_program},
        {"glTexImage2D", (vat_gl_proc)image_2d},
        {"glTexImage3D", (vat_gl_proc)image_3d},
        {"glTexSubImage2D", (vat_gl_proc)sub_image_2d},
        {"glTexSubImage3D", (vat_gl_proc)sub_image_3d},
    };
    for (int i = 0; i < TEST_COUNT(watched); i++)
        if (strcmp(name, watched[i].name) == 0)
            return watched[i].function;
    if (strncmp(name, "glDraw", 6) == 0 || strstr(name, "Image") || strstr(name, "Map") ||
        strstr(name, "Storage"))
        test_abort("%s could draw or upload unseen", name);
    spy.asked_for_errors |= strcmp(name, "glGetError") == 0;
    return spy.get_proc_address(name);
}
