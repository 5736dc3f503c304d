// What instances share is written once, where it is first used, and is numbered in that order. So a
// snapshot has only the names that are in use, and nothing of how the crowd came to number things.
#ifndef VAT_DEFINITIONS_H
#define VAT_DEFINITIONS_H

#include "transfer.h"

typedef enum vat_definition_kind {
    // These are names. The first five belong to a model, and the next two to a graph.
    VAT_DEFINE_CLIP,
    VAT_DEFINE_SKIN,
    VAT_DEFINE_BONE,
    VAT_DEFINE_PIECE,
    VAT_DEFINE_GROUP,
    VAT_DEFINE_STATE,
    VAT_DEFINE_PARAMETER,

    VAT_DEFINE_MODEL,
    VAT_DEFINE_OUTFIT,
    VAT_DEFINE_MOUNT,
    VAT_DEFINE_SPACE,
    VAT_DEFINE_GRAPH,
} vat_definition_kind;

typedef struct vat_definition {
    uint16_t kind, owner; // the model's index, or the graph's id
    uint32_t number;      // in this crowd; when reading, 0 until it has been checked
    double duration;      // of a clip, as it was saved
    bool is_same_bake;    // of a model
} vat_definition;

// Call before saving or checking.
void vat_clear_definitions(vat_transfer *t);

// Transfers a reference, and returns the definition, which lasts until the next one is made; or
// NULL after a failure. `is_new` says that the caller must transfer its contents next.
vat_definition *vat_refer(vat_transfer *t, vat_definition key, bool *is_new);

// Each of these takes a number in the crowd that is saved, and returns the one in the crowd that is
// restored; or 0 after a failure.

// A name of the transfer's model, or of the graph with this id.
uint32_t vat_transfer_name(vat_transfer *t, vat_definition_kind kind, uint32_t number);
uint32_t vat_transfer_graph_name(vat_transfer *t, vat_definition_kind kind, uint32_t graph,
                                 uint32_t number);
// `duration`, which may be NULL, gets what the clip had when it was saved.
uint16_t vat_transfer_clip(vat_transfer *t, uint32_t clip, double *duration);

#endif
