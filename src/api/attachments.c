// The one place that names the plan's work on attachments, and so links it.
#include "attachments.h"

#include "crowds.h"
#include "playback/attach.h"

static const vat_attachment_calls calls = {
    .plan_attachments = vat_plan_attachments,
    .plan_parent_matrices = vat_plan_parent_matrices,
    .update_attached_bounds = vat_update_attached_bounds,
    .paint_at_slots = vat_paint_at_slots,
};

void vat_expect_attachments(vat_crowd *crowd) {
    if (crowd)
        vat_drawn(crowd)->context->plan.attachment_calls = &calls;
}

vat_result vat_attach(vat_crowd *crowd, vat_instance instance, const vat_attach_desc *desc) {
    vat_expect_attachments(crowd);
    return vat_attach_instance(crowd, instance, desc);
}
