#include "capture.h"

#include "support.h"

#include <stdlib.h>
#include <string.h>

void capture_link(GLuint program) {
    static const char *const varyings[] = {"gl_Position", "v_light"};
    GLint linked;
    glTransformFeedbackVaryings(program, 2, varyings, GL_INTERLEAVED_ATTRIBS);
    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (linked)
        return;
    glTransformFeedbackVaryings(program, 0, varyings, GL_INTERLEAVED_ATTRIBS);
    glLinkProgram(program);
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

static bool program_feeds_back(void) {
    GLint program, varyings;
    glGetIntegerv(GL_CURRENT_PROGRAM, &program);
    glGetProgramiv((GLuint)program, GL_TRANSFORM_FEEDBACK_VARYINGS, &varyings);
    return varyings > 0;
}

void capture_draw(GLsizei count, GLenum type, const void *offset, GLsizei instances) {
    if (!program_feeds_back())
        return;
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
