// Where an instance is, what it shows, and where its sockets are.
#ifndef VAT_QUERY_H
#define VAT_QUERY_H

#include "base/affine.h"
#include "crowd.h"
#include "format/moment.h"

// The frame step that a camera adds for an instance that is small on screen. Playback has no
// camera, so the caller of a query supplies this.
typedef struct vat_auto_step {
    int (*find)(const void *view, const vat_crowd *crowd, uint32_t slot, const vat_clip *clip);
    const void *view;
} vat_auto_step;

static inline void vat_position_of(const vat_crowd *crowd, uint32_t slot, float position[3]) {
    position[0] = VAT_AT(crowd->instances.xy, slot).x;
    position[1] = VAT_AT(crowd->instances.xy, slot).y;
    position[2] = VAT_AT(crowd->instances.z, slot);
}

// An instance's scale and rotation, as an affine without a translation.
void vat_linear_affine(const vat_instance_state *state, float affine[12]);

// From the instance's model to the world, through all that it is attached to.
vat_affine vat_world_affine(const vat_crowd *crowd, const vat_auto_step *step, uint32_t slot);

// Whether the instance's pose is other than its clip's.
static inline bool vat_leaves_its_clip(const vat_crowd *crowd, uint32_t slot) {
    return vat_state_of(crowd, slot)->fade || vat_is_mixed(crowd, slot);
}

// Around all that the instance's clips in play can show, in the model's own space.
vat_box vat_model_box(const vat_crowd *crowd, const vat_instance_state *state);

// A larger box, which holds any mix of those clips too. Both are the same for a plain clip.
vat_box vat_reach_box(const vat_crowd *crowd, uint32_t slot);

// vat_model_box(), widened to hold the mix that the instance has now. It costs a pose of its bones.
vat_box vat_mixed_box(const vat_crowd *crowd, const vat_auto_step *step, uint32_t slot);

// What the shader shows of one of an instance's clips, at the crowd's time.
vat_moment vat_drawn_moment(const vat_crowd *crowd, const vat_auto_step *step, uint32_t slot,
                            const vat_cursor *cursor);

// The instance's pose, built in memory of vat_pose_bytes().
vat_pose *vat_drawn_pose(const vat_crowd *crowd, const vat_auto_step *step, uint32_t slot,
                         void *memory);

// vat_get_instance_info() and vat_get_socket(), with the camera's frame step.
const vat_instance_info *vat_describe_instance(vat_crowd *crowd, const vat_auto_step *step,
                                               vat_instance instance);
vat_result vat_find_socket_matrix(vat_crowd *crowd, const vat_auto_step *step,
                                  vat_instance instance, int socket, float *matrix);

#endif
