// One spell of GL work: the functions to call, and the guards of the host's state.
#ifndef VAT_SCOPE_H
#define VAT_SCOPE_H

#include "base/environment.h"
#include "guard.h"

typedef struct vat_gl_scope {
    vat_environment *environment;
    const vat_gl *gl;
    vat_guard guard;
    // For the framebuffers, the viewport and the scissor. These go back even for a host that has
    // its other state left changed, since they say where its draws go.
    vat_guard target_guard;
} vat_gl_scope;

#endif
