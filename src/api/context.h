// A context joins the layers: the host's environment, the plan, and the renderer that carries it
// out.
#ifndef VAT_CONTEXT_H
#define VAT_CONTEXT_H

#include "plan/context_plan.h"
#include "renderer/renderer.h"

struct vat_context {
    vat_desc desc;
    vat_environment environment;
    vat_context_plan plan;
    vat_renderer *renderer; // NULL with `no_gl`
    struct vat_loaded_model *models;
    struct vat_drawn_crowd *crowds;
    uint32_t crowds_made;
    size_t upload_bytes; // of all the commands that were submitted; it may wrap
};

// Hands the planned commands to the renderer, and empties the list. It reports its failure, after
// which the caller must have the plan forget what those commands were to make.
vat_result vat_submit(vat_context *context);

// Uploads what the context's models lack. It reports its failure.
vat_result vat_upload_models(vat_context *context);

#endif
