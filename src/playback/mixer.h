// The state behind vat_mix.h, as plain data. Only set bones lie behind a pointer.
//
// The rest of the library reads this, but reaches the code that works on it only through `calls`,
// so that a program which never mixes links none of it.
#ifndef VAT_MIXER_H
#define VAT_MIXER_H

#include "format/blend_space.h"
#include "format/goals.h"
#include "held_poses.h"
#include "schedule.h"
#include "timers.h"

enum {
    VAT_LAYERS_ABOVE_BASE = VAT_MAX_LAYERS - 1,
    VAT_MAX_FADING_CLIPS = 6, // on one layer
    VAT_MAX_BASE_SOURCES = 2 * VAT_BLEND_CORNERS,
    VAT_MAX_SOURCES = VAT_MAX_BASE_SOURCES + 2 * VAT_MAX_LAYER_LINKS, // each may have a reference
};

_Static_assert(VAT_LAYERS_ABOVE_BASE *(VAT_MAX_FADING_CLIPS + VAT_BLEND_CORNERS) ==
                       VAT_MAX_LAYER_LINKS &&
                   VAT_MAX_HELD_STEPS + VAT_BLEND_CORNERS == VAT_MAX_FADE_LINKS,
               "a layered pose has room for any mix");

typedef struct vat_blend_space_entry {
    vat_blend_grid grid;
    const char *names[VAT_MAX_BLEND_CLIPS]; // they lie in the mixer's arena
    uint16_t guesses[VAT_MAX_BLEND_CLIPS];  // each clip's number in the model that last used it
} vat_blend_space_entry;

// A blend space in play. It goes with a cursor, which plays its strongest clip and keeps the phase
// for all of them. All zero where that cursor plays a plain clip.
typedef struct vat_blend_state {
    uint32_t space; // its id
    float at[2];
    float speed; // the game's; the cursor's is this times `pace`
    float pace;
    vat_blend_weights mix;
    uint16_t clips[VAT_BLEND_CORNERS];
    double span; // of the cursor's pass: its clip's duration, or 1 for a still pose
} vat_blend_state;

typedef struct vat_fading_clip {
    vat_cursor cursor;
    vat_layer_style style;
    float weight; // when the layer's fade started
} vat_fading_clip;

// A layer above the base. In a fade, the fading clips' weights fall to 0 while that of the cursor
// rises to 1. What they leave of 1 goes to the pose beneath.
typedef struct vat_layer_state {
    vat_cursor cursor;
    vat_blend_state blend;
    vat_layer_style style;
    bool plays; // otherwise it only fades out
    bool stops;
    uint8_t fading_count;
    uint32_t fade_milliseconds; // 0 when it is not fading
    uint32_t stop_milliseconds;
    double fade_start;
    vat_fading_clip fading[VAT_MAX_FADING_CLIPS];
    vat_schedule schedule;
} vat_layer_state;

typedef struct vat_live_pose {
    vat_set_bone *bones; // by joint; NULL if none is set
    uint32_t bone_count, set_count;
    float bones_weight;
    float bones_reach; // from the origin
    vat_goal goals[VAT_MAX_GOALS];
} vat_live_pose;

// One instance's share. Its layers and its live pose are indices plus 1, or 0.
typedef struct vat_mix_state {
    // vat_settle_mix() works these out from the rest.
    bool is_mixed;           // its pose is more than one clip, or a fade from one
    uint8_t layer_sources;   // the clips in all its layers, and their references
    uint16_t changed_joints; // the most that its live pose changes
    float reach;             // from the origin, of any pose that it can have
    float residual;          // the largest that its blends and layers bring
    double due;              // the next thing that its layers wait for

    uint32_t layers[VAT_LAYERS_ABOVE_BASE], live;
    float weights[VAT_LAYERS_ABOVE_BASE];
    vat_blend_state blend;        // of the instance's cursor
    vat_blend_state fading_blend; // of its fade's
} vat_mix_state;

// Entries that keep their index until they are freed.
#define VAT_POOL(type)            \
    struct {                      \
        VAT_COLUMN(type) entries; \
        VAT_LIST(uint32_t) free;  \
        uint32_t used;            \
    }

// What the rest of playback needs done, for an instance that has a mix state.
typedef struct vat_mixer_calls {
    void (*settle)(vat_crowd *crowd, uint32_t slot);
    void (*count_layer_players)(vat_crowd *crowd, uint32_t slot, int change);
    vat_result (*run_timer)(vat_crowd *crowd, vat_timer timer);
    void (*set_events)(vat_crowd *crowd, uint32_t slot, unsigned kinds);
    // Gives the steps that take the base's pose at a time into a held pose, and their count.
    int (*list_steps)(const vat_crowd *crowd, uint32_t slot, double time, vat_held_step *steps);
    // These two come while the instance counts as a player of nothing.
    void (*carry)(vat_crowd *crowd, uint32_t slot, const vat_asset *old);
    void (*forget)(vat_crowd *crowd, uint32_t slot);
    // These three are for one that is mixed. The pose is a pose buffer's block, in `scratch`.
    void *(*pose)(const vat_crowd *crowd, uint32_t slot);
    vat_box (*box)(const vat_crowd *crowd, uint32_t slot);
    vat_affine (*joint)(const vat_crowd *crowd, uint32_t slot, int joint);
    size_t (*bytes)(const vat_crowd *crowd);
    void (*release)(vat_crowd *crowd);
} vat_mixer_calls;

typedef struct vat_mixer {
    const vat_mixer_calls *calls;
    VAT_COLUMN(uint32_t) by_slot; // its state's index plus 1, or 0; slots past the end have none
    VAT_POOL(vat_mix_state) states;
    VAT_POOL(vat_layer_state) layers;
    VAT_POOL(vat_live_pose) live_poses;
    VAT_LIST(vat_blend_space_entry) spaces;
    vat_arena names;
    uint32_t mixed_count;
    uint32_t goal_version; // changes with the goals' targets and weights, which mark no slot
    size_t set_bone_bytes;
    VAT_LIST(char) scratch; // for a query of any instance that has a state
    vat_layer_info layer_info;
} vat_mixer;

// The clips that a cursor stands for.
static inline int vat_clips_in(const vat_blend_state *blend) {
    return blend->space ? blend->mix.count : 1;
}

#endif
