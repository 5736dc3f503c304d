// Instances as the GPU holds them.
#ifndef VAT_ENCODING_H
#define VAT_ENCODING_H

#include "camera.h"
#include "layout.h"
#include "playback/crowd.h"

// Time is exact on the CPU, in doubles. The shader has floats, which count from a recent epoch.
// Every so often a new epoch begins, and the instances move to it over the next frames.
typedef struct vat_epochs {
    double starts[2];
    uint32_t current;
    uint32_t old_slots; // the slots below this still count from the other epoch
} vat_epochs;

// Moves some slots to the current epoch, and returns the range of those: they must be encoded anew.
typedef struct vat_slot_range {
    uint32_t first, end;
} vat_slot_range;

vat_slot_range vat_advance_epochs(vat_epochs *epochs, double now, uint32_t slot_count);

// Sets all that the shader finds an instance's frame from.
void vat_set_clock_uniforms(const vat_crowd *crowd, const vat_epochs *epochs,
                            const vat_camera *camera, vat_uniforms *uniforms);

// The clip is stretched over a pass of the cursor, which is `span` long.
vat_gpu_play vat_encode_play(const vat_clip *clip, const vat_cursor *cursor, double span,
                             double epoch);

typedef struct vat_encoder {
    const vat_crowd *crowd;
    const vat_epochs *epochs;
    vat_region stream;
    bool by_spawn_index; // the stream's elements are in the order of spawning, rather than by slot
} vat_encoder;

// Writes elements `first` to `end` - 1 of the stream. Those without an instance never show.
void vat_encode_elements(const vat_encoder *encoder, uint32_t first, uint32_t end, void *out);

// Asks for the memory that encoding an element will read.
void vat_prefetch_element(const vat_encoder *encoder, uint32_t element);

#endif
