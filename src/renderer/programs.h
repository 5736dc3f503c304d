// Shader programs, compiled once for each variant and kept with the context.
#ifndef VAT_PROGRAMS_H
#define VAT_PROGRAMS_H

#include "plan/commands.h"
#include "scope.h"

typedef struct vat_program {
    struct vat_program *next;
    vat_variant variant;
    GLuint name;
    GLuint shaders[2]; // until it is known whether it linked
    bool ready;
    GLint locations[VAT_UNIFORM_COUNT];
    char shading[];
} vat_program;

typedef struct vat_programs {
    vat_program *first;
    bool dual_source_failed; // the driver offers it, and then does not compile it
} vat_programs;

// NULL if it has not been compiled. `shading` is the crowd's, and may be NULL.
const vat_program *vat_find_program(const vat_programs *programs, vat_variant variant,
                                    const char *shading);

// Carries out all the VAT_COMPILE commands of a list, side by side where the driver can. It reports
// its failure.
bool vat_compile_programs(vat_gl_scope *scope, vat_programs *programs,
                          const vat_commands *commands);

// Deletes those that failed, or with `all` every one. `gl` is NULL if the GL context is lost.
void vat_delete_programs(const vat_allocator *allocator, const vat_gl *gl, vat_programs *programs,
                         bool all);

#endif
