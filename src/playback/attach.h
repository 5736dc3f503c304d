// Attaching instances to each other, and keeping that whole as instances and models change.
#ifndef VAT_ATTACH_H
#define VAT_ATTACH_H

#include "query.h"

// Playback's share of vat_attach().
vat_result vat_attach_instance(vat_crowd *crowd, vat_instance instance,
                               const vat_attach_desc *desc);

// vat_detach(), with the camera's frame step.
vat_result vat_detach_in_place(vat_crowd *crowd, const vat_auto_step *step, vat_instance instance);

// Checks that the model has all that the instance's attachments name, and makes room, so that
// vat_remount_children() cannot fail once the instance has that model. It reports its failures.
vat_result vat_prepare_remounting(vat_crowd *crowd, uint32_t slot, const vat_model *model);
void vat_remount_children(vat_crowd *crowd, uint32_t slot);

// For a model that has a new asset in place of `old`.
void vat_carry_attachments(vat_crowd *crowd, const vat_model *model, const vat_asset *old);

// Takes a box in the space that an attached instance's position is in. Returns one in the world,
// from its root's position, around wherever the sockets may carry that.
vat_box vat_carry_box(const vat_crowd *crowd, uint32_t slot, vat_box box);

// An instance's scale in the world, with that of all that it hangs from.
typedef struct vat_world_scale {
    float largest;                        // along any axis, as a rule
    float inherited;                      // the factor of that which comes from above
    bool may_mirror, may_keep_handedness; // both, if it depends on the moment
} vat_world_scale;

vat_world_scale vat_world_scale_of(const vat_crowd *crowd, uint32_t slot);

#endif
