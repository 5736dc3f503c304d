// The poses that interrupted fades start from, for models with a skeleton.
//
// Most are never looked at: their instances are flipbooks, or out of sight. So an interruption only
// notes which clips were mixed, at which times and weights. Whoever needs the pose works it out
// from those steps, and always gets the same bits. When the steps run out, they are folded into a
// base pose, so an instance holds at most one pose however often it is interrupted.
#ifndef VAT_HELD_POSES_H
#define VAT_HELD_POSES_H

#include "format/fade_chain.h"
#include "model_table.h"

enum {
    VAT_MAX_HELD_STEPS = 5, // the clip or blend that fades in takes the chain's other links
};

typedef struct vat_held_step {
    double time; // within the clip
    float weight;
    uint16_t clip;
    uint8_t frame_step; // 0 to mix between frames
    bool is_even;       // as in vat_share
} vat_held_step;

// Nothing in its `data` is a pointer, so it can be saved as it stands.
typedef struct vat_base_pose {
    struct vat_base_pose *next_spare;
    size_t bytes;
    uint32_t data[]; // a pose buffer, then a bit for each clip that has gone into it
} vat_base_pose;

typedef struct vat_held_pose {
    vat_held_step steps[VAT_MAX_HELD_STEPS];
    uint32_t step_count; // in a free entry, the next free index plus 1
    uint32_t serial;     // differs whenever the pose does; 0 in a free entry
    vat_base_pose *base; // what the first step fades from; or NULL, and it stands alone
} vat_held_pose;

// A zeroed one is empty.
typedef struct vat_held_poses {
    VAT_LIST(vat_held_pose) entries;
    uint32_t first_free; // plus 1
    uint32_t latest_serial;
    vat_base_pose *spare_bases;
    size_t base_bytes; // of the spare ones too
} vat_held_poses;

// Makes room for the share of a crowd's `capacity` that a busy game has interrupted at a time.
bool vat_reserve_held_poses(const vat_allocator *allocator, vat_held_poses *poses,
                            uint32_t capacity);

// The index of a new entry without steps, plus 1; or 0 when out of memory.
uint32_t vat_claim_held_pose(const vat_allocator *allocator, vat_held_poses *poses);
void vat_free_held_pose(vat_held_poses *poses, uint32_t index);
void vat_release_held_poses(const vat_allocator *allocator, vat_held_poses *poses);
size_t vat_held_poses_bytes(const vat_held_poses *poses);

// A base into which no clip has gone yet; NULL when out of memory. Freeing keeps it as a spare.
vat_base_pose *vat_claim_base_pose(const vat_allocator *allocator, vat_held_poses *poses,
                                   const vat_asset *asset);
void vat_free_base_pose(vat_held_poses *poses, vat_base_pose *base);
uint32_t *vat_clips_in_base(vat_base_pose *base, const vat_asset *asset); // a bit for each

// Gives the pose a new serial.
void vat_touch_held_pose(vat_held_poses *poses, vat_held_pose *pose);

// What one instance's held pose is made of.
typedef struct vat_held_source {
    const vat_asset *asset;
    int skin;
} vat_held_source;

// Fades one more clip in over the pose. `scratch` has vat_chain_scratch_bytes(). It returns false,
// with the pose unchanged, when out of memory.
bool vat_add_held_step(const vat_allocator *allocator, vat_held_poses *poses, vat_held_pose *pose,
                       vat_held_source source, vat_held_step step, void *scratch);

// The chain has room for the links of a blend.
void vat_chain_held_pose(const vat_held_pose *pose, vat_held_source source, vat_fade_chain *chain);

// vat_count_player() for each clip whose parts the pose may show.
bool vat_count_held_players(const vat_held_pose *pose, vat_model_entry *entry, int skin,
                            int change);

// No fade from the pose takes what it shows further than this from the origin.
float vat_held_reach(const vat_held_pose *pose, const vat_asset *asset);

#endif
