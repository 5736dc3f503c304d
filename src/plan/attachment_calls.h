// The rest of the plan reaches the work on attachments only through this table, so that a program
// that attaches nothing links none of it. A context has the table once it may have an attachment.
// A linker takes whole files, so the little that every crowd calls is inline in their headers.
#ifndef VAT_ATTACHMENT_CALLS_H
#define VAT_ATTACHMENT_CALLS_H

#include "attached_bounds.h"
#include "attachments.h"

// Each is described with the function of the same name.
typedef struct vat_attachment_calls {
    void (*plan_attachments)(vat_context_plan *context, vat_attachment_plan *plan,
                             const vat_attachment_scene *scene);
    void (*plan_parent_matrices)(vat_context_plan *context, vat_attachment_plan *plan,
                                 vat_view_plan *view, const vat_attachment_scene *scene,
                                 bool draws);
    bool (*update_attached_bounds)(vat_attached_boxes *boxes, vat_bounds *bounds,
                                   const vat_crowd *crowd, const vat_flipbooks *flipbooks,
                                   bool all);
    vat_slot_painter *paint_at_slots;
} vat_attachment_calls;

#endif
