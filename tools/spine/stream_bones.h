// Takes the skeleton's share of the sampler's records; stream.h has their layout.
#ifndef VAT_SPINE_STREAM_BONES_H
#define VAT_SPINE_STREAM_BONES_H

#include "record.h"

#include <vat/vat_bake.h>

// A zeroed one is empty.
typedef struct stream_bones {
    int count;
    vat_skeleton_desc desc; // whose names last until the next record
    float *matrices;        // as take_bone_matrices() left them
    uint16_t *bones;        // of the latest part's influences
    uint8_t *counts;
} stream_bones;

// A matrix of 16 floats, from the stream's 6.
void take_matrix(stream_record *record, float matrix[16]);

// These return false when out of memory, and otherwise mark the record if it is damaged.
bool take_skeleton(stream_record *record, stream_bones *bones);
bool take_influences(stream_record *record, stream_bones *bones, vat_part_desc *part);

void take_bone_matrices(stream_record *record, stream_bones *bones);
void free_stream_bones(stream_bones *bones);

#endif
