// Every change to the host's GL state goes through a guard, which reads the old value the first
// time, skips a change that changes nothing, and puts everything back at its end.
#ifndef VAT_GUARD_H
#define VAT_GUARD_H

#include "gl.h"

enum {
    VAT_MAX_SETTINGS = 80, // more than the renderer knows of
};

typedef struct vat_setting {
    GLenum name; // as glGetIntegerv() knows it; of a group, the first
    GLint unit;
    GLint old[4], now[4];
} vat_setting;

typedef struct vat_guard {
    const vat_gl *gl;
    bool restores;
    int count;
    vat_setting settings[VAT_MAX_SETTINGS];
} vat_guard;

// Two may be open at once if they guard different state. Delete no GL object while one is open.
static inline void vat_open_guard(vat_guard *guard, const vat_gl *gl, bool restores) {
    guard->gl = gl;
    guard->restores = restores;
    guard->count = 0;
}

void vat_close_guard(vat_guard *guard);

// A capability, a binding, or any other state of one value.
void vat_set_state(vat_guard *guard, GLenum name, GLuint value);

// GL_BLEND_SRC_RGB and GL_BLEND_EQUATION_RGB with their groups, GL_COLOR_WRITEMASK, GL_VIEWPORT
// and GL_SCISSOR_BOX.
void vat_set_states(vat_guard *guard, GLenum name, const GLint values[4]);

// Leaves the unit active, and with no sampler object.
void vat_bind_texture(vat_guard *guard, GLint unit, GLenum target, GLuint texture);

// Pixels come tightly packed from a buffer, or with 0 from memory.
void vat_set_plain_unpacking(vat_guard *guard, GLuint buffer);

#endif
