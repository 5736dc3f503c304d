// Carries out draws and clears.
#ifndef VAT_DRAW_H
#define VAT_DRAW_H

#include "objects.h"
#include "programs.h"

// `desc` is the crowd's, for its `set_uniforms`. It reports its failure.
bool vat_run_draw(vat_gl_scope *scope, vat_objects *objects, const vat_program *program,
                  const vat_draw_call *draw, const vat_crowd_desc *desc);

// Makes a rectangle of the offscreen target clear.
void vat_run_clear(vat_gl_scope *scope, vat_rectangle area);

#endif
