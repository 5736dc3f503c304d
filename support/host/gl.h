// OpenGL ES 3.0, natively and in a browser, and shaders of the host's own.
#ifndef HOST_GL_H
#define HOST_GL_H

#ifdef __EMSCRIPTEN__
#include <GLES3/gl3.h>
#else
#include <glad/gles2.h>
#endif

// Both sources are without their #version. Prints the log and returns 0 on failure.
GLuint host_build_program(const char *vertex, const char *fragment);

#endif
