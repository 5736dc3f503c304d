// One pass over a snapshot. Saving takes one. Restoring takes two, over the same bytes and through
// the same code: the first checks them and gets all the memory, so that the second cannot fail.
#ifndef VAT_TRANSFER_H
#define VAT_TRANSFER_H

#include "archive.h"
#include "playback/crowd.h"

typedef enum vat_pass {
    VAT_PASS_SAVE,
    VAT_PASS_CHECK,
    VAT_PASS_RESTORE,
} vat_pass;

// What checking has learnt of a slot.
typedef struct vat_slot_note {
    bool is_listed, is_live, is_parent;
    uint8_t model, depth;
} vat_slot_note;

// Memory that checking got for one instance.
typedef struct vat_spare_block {
    vat_base_pose *base; // or else
    vat_set_bone *bones;
} vat_spare_block;

// What checking finds that the crowd needs room for.
typedef struct vat_needs {
    uint32_t slots, held_poses, mixes, layers, live_poses, events;
    int parameters;
    bool schedules, graphs;
} vat_needs;

typedef struct vat_transfer {
    vat_archive archive;
    vat_crowd *crowd;
    vat_pass pass;
    double now;                   // the snapshot's clock
    uint32_t definitions, blocks; // how many this pass has come to
    vat_needs needs;
    bool has_matched[VAT_MAX_MODELS];

    // The model that names now refer to.
    uint32_t model;
    const vat_asset *asset;
    bool is_same_bake;
} vat_transfer;

// Whether this is the pass that checks, and has found nothing wrong.
static inline bool vat_is_checking(const vat_transfer *t) {
    return t->pass == VAT_PASS_CHECK && !t->archive.result;
}

// Refuses a snapshot that uses what the crowd was made without.
static inline bool vat_need_feature(vat_transfer *t, bool has, const char *feature) {
    if (!has)
        vat_refuse(&t->archive, VAT_ERROR_ARGUMENT, "the snapshot needs a crowd with %s", feature);
    return !t->archive.result;
}

// The next block of the crowd's scratch, which is empty while checking; NULL after a failure.
static inline vat_spare_block *vat_next_block(vat_transfer *t) {
    vat_snapshot_scratch *scratch = &t->crowd->snapshot_scratch;
    if (t->pass == VAT_PASS_RESTORE)
        return &scratch->blocks.items[t->blocks++];
    vat_spare_block *block = VAT_APPEND(&t->crowd->environment->allocator, &scratch->blocks, 1);
    if (block)
        *block = (vat_spare_block){0};
    else
        vat_refuse_memory(&t->archive);
    return t->archive.result ? NULL : block;
}

#endif
