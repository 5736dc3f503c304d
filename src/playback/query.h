// Where an instance is, what it shows, and where its sockets are.
#ifndef VAT_QUERY_H
#define VAT_QUERY_H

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

// Around all that the instance's clips in play can show, in the model's own space.
vat_box vat_model_box(const vat_crowd *crowd, const vat_instance_state *state);

// What the shader shows of one of an instance's clips, at the crowd's time.
vat_moment vat_drawn_moment(const vat_crowd *crowd, const vat_auto_step *step, uint32_t slot,
                            const vat_cursor *cursor);

// vat_get_socket(), with the camera's frame step.
vat_result vat_find_socket_matrix(vat_crowd *crowd, const vat_auto_step *step,
                                  vat_instance instance, int socket, float *matrix);

#endif
