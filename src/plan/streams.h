// Keeps the GPU's streams of instances up to date: only those that changed, and of each only what
// changed, in a few calls.
#ifndef VAT_STREAMS_H
#define VAT_STREAMS_H

#include "crowd_data.h"
#include "encoding.h"

// A zeroed one has uploaded nothing yet.
typedef struct vat_streams {
    bool uploaded;
    vat_epochs epochs;
    vat_gpu_id patch_array;
    vat_dirty_set pending;      // of the stream in hand
    VAT_LIST(uint32_t) numbers; // the same, as a list
} vat_streams;

// Sets the bytes that each stream's region needs.
void vat_size_streams(const vat_crowd *crowd, bool in_texture, size_t wanted[VAT_REGION_COUNT]);

// This may leave the crowd's texture as the commands' target.
void vat_plan_streams(vat_commands *commands, vat_streams *streams, const vat_crowd_data *data,
                      const vat_crowd *crowd);

// Gives up all that it holds, so that the next plan uploads everything.
void vat_forget_streams(vat_commands *commands, vat_streams *streams);
size_t vat_streams_bytes(const vat_streams *streams);

#endif
