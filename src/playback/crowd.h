// A crowd, as playback knows it: what each instance is doing. It has no camera and no GPU layout.
#ifndef VAT_CROWD_H
#define VAT_CROWD_H

#include "fades.h"
#include "graphs.h"
#include "held_poses.h"
#include "mixer.h"
#include "model_table.h"
#include "mounts.h"
#include "order.h"
#include "outfit_table.h"
#include "schedule.h"
#include "snapshot_scratch.h"
#include "timers.h"

typedef struct vat_listed_event {
    vat_event_info info;
    const vat_asset *asset; // that its strings belong to
} vat_listed_event;

// Made when the first instance asks for events or queues a clip.
typedef struct vat_schedules {
    bool exist;
    VAT_COLUMN(vat_schedule) by_slot;
    vat_timers timers;
    VAT_LIST(vat_listed_event) events; // that the latest vat_set_time() passed
} vat_schedules;

struct vat_crowd {
    vat_environment *environment;
    vat_crowd_desc desc; // with its defaults filled in, and its own copy of `shading`
    double now;
    double latest; // the furthest that the clock has been
    bool interpolate;

    vat_model_table models;
    vat_mounts mounts;
    vat_instances instances;
    vat_painter_order order;
    vat_fades fades;
    vat_held_poses held_poses;
    vat_outfit_table outfits;
    vat_schedules schedules;
    vat_mixer *mixer;   // NULL until vat_enable_mixing()
    vat_graphs *graphs; // NULL until vat_add_graph()
    vat_snapshot_scratch snapshot_scratch;
    vat_changes changes;
    vat_instance_info instance_info; // what vat_get_instance_info() returns
    vat_hit_box_info hit_box_info;   // and vat_get_hit_box()
};

// Both report their failures. After one of vat_init_crowd(), call vat_release_crowd().
vat_result vat_check_crowd_desc(vat_environment *environment, const vat_crowd_desc *desc);
vat_result vat_init_crowd(vat_crowd *crowd, vat_environment *environment,
                          const vat_crowd_desc *desc, uint32_t serial);
void vat_release_crowd(vat_crowd *crowd);

// The memory that it holds for instances.
size_t vat_crowd_bytes(const vat_crowd *crowd);

// These report their failures, which change nothing that the host can see.
vat_result vat_make_room_for_instance(vat_crowd *crowd);
vat_result vat_make_room_for_slots(vat_crowd *crowd, uint32_t count);
vat_result vat_make_schedules(vat_crowd *crowd);

// VAT_OK and the instance's slot, or the failure, reported. `crowd` may be NULL.
vat_result vat_look_up(vat_crowd *crowd, vat_instance instance, uint32_t *slot);

static inline vat_instance_state *vat_state_of(const vat_crowd *crowd, uint32_t slot) {
    return &VAT_AT(crowd->instances.states, slot);
}

static inline const vat_asset *vat_asset_of(const vat_crowd *crowd,
                                            const vat_instance_state *state) {
    return crowd->models.entries.items[state->model].model->asset;
}

// The clip that the instance plays, or is fading to.
static inline const vat_clip *vat_clip_of(const vat_crowd *crowd, const vat_instance_state *state) {
    return &vat_asset_of(crowd, state)->clips[state->cursor.clip];
}

// The step for vat_find_moment(), where no camera adds one.
static inline uint8_t vat_own_frame_step(const vat_crowd *crowd, const vat_instance_state *state) {
    return state->frame_step == 1 && crowd->interpolate ? 0 : state->frame_step;
}

// NULL unless the instance is in a fade.
static inline vat_fade *vat_fade_of(const vat_crowd *crowd, const vat_instance_state *state) {
    return state->fade ? &VAT_AT(crowd->fades.entries, state->fade - 1) : NULL;
}

// NULL unless the instance fades from a held pose.
static inline vat_held_pose *vat_held_pose_of(const vat_crowd *crowd,
                                              const vat_instance_state *state) {
    const vat_fade *fade = vat_fade_of(crowd, state);
    return fade && fade->held ? &crowd->held_poses.entries.items[fade->held - 1] : NULL;
}

// NULL in a crowd that has no schedules.
static inline vat_schedule *vat_schedule_of(const vat_crowd *crowd, uint32_t slot) {
    return crowd->schedules.exist ? &VAT_AT(crowd->schedules.by_slot, slot) : NULL;
}

// For an instance that is attached.
static inline const vat_mount *vat_mount_of(const vat_crowd *crowd, uint32_t slot) {
    return &crowd->mounts.items[vat_link_at(&crowd->instances.links, slot)->mount];
}

// NULL unless the instance uses something of vat_mix.h.
static inline vat_mix_state *vat_mix_of(const vat_crowd *crowd, uint32_t slot) {
    const vat_mixer *mixer = crowd->mixer;
    uint32_t number = mixer && slot < mixer->by_slot.capacity ? VAT_AT(mixer->by_slot, slot) : 0;
    return number ? &VAT_AT(mixer->states.entries, number - 1) : NULL;
}

static inline bool vat_some_are_mixed(const vat_crowd *crowd) {
    return crowd->mixer && crowd->mixer->mixed_count > 0;
}

static inline bool vat_some_are_live(const vat_crowd *crowd) {
    return crowd->mixer && crowd->mixer->live_poses.used > crowd->mixer->live_poses.free.count;
}

static inline uint32_t vat_goal_version(const vat_crowd *crowd) {
    return crowd->mixer ? crowd->mixer->goal_version : 0;
}

static inline bool vat_is_mixed(const vat_crowd *crowd, uint32_t slot) {
    const vat_mix_state *mix = vat_mix_of(crowd, slot);
    return mix && mix->is_mixed;
}

// NULL unless the instance's cursor stands for a blend.
static inline vat_blend_state *vat_base_blend_of(const vat_crowd *crowd, uint32_t slot) {
    vat_mix_state *mix = vat_mix_of(crowd, slot);
    return mix && mix->blend.space ? &mix->blend : NULL;
}

// NULL unless the instance has a goal or set bones.
static inline vat_live_pose *vat_live_pose_of(const vat_crowd *crowd, uint32_t slot) {
    const vat_mix_state *mix = vat_mix_of(crowd, slot);
    return mix && mix->live ? &VAT_AT(crowd->mixer->live_poses.entries, mix->live - 1) : NULL;
}

// NULL unless the instance has a graph.
static inline vat_graph_instance *vat_graph_instance_of(const vat_crowd *crowd, uint32_t slot) {
    const vat_graphs *graphs = crowd->graphs;
    bool has = graphs && slot < graphs->by_slot.capacity && VAT_AT(graphs->by_slot, slot).graph;
    return has ? &VAT_AT(graphs->by_slot, slot) : NULL;
}

static inline bool vat_is_3d(const vat_crowd *crowd) {
    return VAT_3D && crowd->models.is_3d;
}

#endif
