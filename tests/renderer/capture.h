// The spy's reading of the vertex shader, by transform feedback.
#ifndef TEST_CAPTURE_H
#define TEST_CAPTURE_H

#include "spy.h"

// Links the program, so that its corners can be captured if it has the varying `v_light`.
void capture_link(GLuint program);

// Adds the corners of an indexed draw to the spy's, if the program in use can give them.
void capture_draw(GLsizei count, GLenum type, const void *offset, GLsizei instances);

#endif
