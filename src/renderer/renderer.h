// The renderer carries out the plan's commands in GL, and decides nothing.
#ifndef VAT_RENDERER_H
#define VAT_RENDERER_H

#include "base/environment.h"
#include "plan/commands.h"

typedef struct vat_renderer vat_renderer;

// It starts without GL. NULL when out of memory.
vat_renderer *vat_create_renderer(vat_environment *environment, const vat_desc *desc);
void vat_destroy_renderer(vat_renderer *renderer);

// Takes hold of the GL context that is current.
bool vat_open_gl(vat_renderer *renderer, vat_error *error);
// Lets go of it. With `lost` no GL function is called, and otherwise every object is deleted.
void vat_close_gl(vat_renderer *renderer, bool lost);
bool vat_has_gl(const vat_renderer *renderer);

// The rest need GL.

// Carries the list out, unless it has `failed`, and then deletes its retired objects. It reports
// its own failures, after which the rest of the list has not run.
bool vat_run_commands(vat_renderer *renderer, const vat_commands *commands);

vat_capabilities vat_get_capabilities(const vat_renderer *renderer);

// These read the host's state.
void vat_read_viewport_size(const vat_renderer *renderer, int size[2]);
bool vat_has_several_draw_buffers(const vat_renderer *renderer);

#endif
