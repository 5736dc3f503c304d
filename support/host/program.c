// Shaders of the host's own, on ES 3.0 and GL 3.3 alike.
#include "gl.h"

#include "output.h"

#include <stdbool.h>
#include <string.h>

static void attach(GLuint program, GLenum stage, const char *source) {
    bool is_es = strstr((const char *)glGetString(GL_VERSION), "OpenGL ES");
    const char *pieces[] = {is_es ? "#version 300 es\n" : "#version 330 core\n",
                            "precision highp float;\n", source};
    GLuint shader = glCreateShader(stage);
    char log[512] = "";
    GLint compiled;
    glShaderSource(shader, 3, pieces, NULL);
    glCompileShader(shader);
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    if (!compiled)
        report_failure("a shader does not compile: %s", log);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

GLuint host_build_program(const char *vertex, const char *fragment) {
    GLuint program = glCreateProgram();
    char log[512] = "";
    GLint linked;
    attach(program, GL_VERTEX_SHADER, vertex);
    attach(program, GL_FRAGMENT_SHADER, fragment);
    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (linked)
        return program;
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    report_failure("a program does not link: %s", log);
    glDeleteProgram(program);
    return 0;
}
