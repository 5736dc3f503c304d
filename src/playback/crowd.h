// A crowd's state. Instances lie in columns, in the order of their spawning: a removal leaves a
// gap, and gaps are closed in bulk, so that the records are always in painter's order.
#ifndef VAT_CROWD_H
#define VAT_CROWD_H

#include "context.h"
#include "format/moment.h"

#define VAT_NO_INDEX UINT32_MAX
// Within this, a double still has the millisecond.
#define VAT_MAX_SECONDS 1e12

enum {
    VAT_MAX_MEMBERS = 256,
    VAT_MAX_INSTANCES = 1 << 24,
    VAT_MAX_STEP = 31,
};

// A clip in play, as the shader sees it.
typedef struct vat_play_record {
    float time_base;   // when frame 0 was, since the record's epoch; at a standstill, the frame
    float frame_start; // the clip's first frame in the crowd's tables
    float fps;         // times the speed: below 0 backwards, and 0 at a standstill
    float duration;    // seconds at that speed, or at a standstill frames; below 0 to play once
} vat_play_record;

// An instance as the shader sees it. shaders/instance.glsl reads it.
typedef struct vat_record {
    vat_play_record play;
    float position[3];
    uint32_t tint;
    float scale[3];
    uint32_t flash; // its alpha is the host's value
    uint32_t rotation[2];
    uint32_t look;
    float fade_start;
} vat_record;

// The fields of `look`, as masks.
#define VAT_LOOK_FADE_MS 0x0000FFFFu
#define VAT_LOOK_SKIN 0x03FF0000u
#define VAT_LOOK_STEP 0x7C000000u // 0 hides the instance
#define VAT_LOOK_EPOCH 0x80000000u

static inline uint32_t vat_get_look(const vat_record *record, uint32_t field) {
    return (record->look & field) / (field & (~field + 1));
}

static inline void vat_set_look(vat_record *record, uint32_t field, uint32_t value) {
    record->look = (record->look & ~field) | value * (field & (~field + 1));
}

// A clip in play, exactly. Its time runs on through loops, and past the ends.
typedef struct vat_cursor {
    double since, from; // on the crowd's clock, and the clip's time then
    float speed;
    uint16_t clip;
    bool once : 1, paused : 1;
    bool backward : 1; // the way that it last moved
    bool fresh : 1;    // the events at `from` are still to come
} vat_cursor;

typedef struct vat_life {
    vat_cursor cursor;
    uint64_t user;
    uint32_t slot; // VAT_NO_INDEX in a gap
    float sort_key;
    uint8_t member, step;
} vat_life;

typedef struct vat_fade {
    vat_cursor cursor; // of the clip that is fading out
    double start;
} vat_fade;

// A clip's marks are its events and then its end, pass after pass, in the way that it moves.
typedef struct vat_schedule {
    double due; // of the next mark or the fade's end
    vat_play_desc queued;
    int64_t pass;
    int mark;
    uint32_t heap_place; // + 1; 0 when nothing is due
    uint8_t kinds;
    bool has_queued;
    bool tracking; // `pass` and `mark` are kept up
} vat_schedule;

// Around all that an instance can show, from its position.
typedef struct vat_extent {
    float centre[3], half[3];
} vat_extent;

typedef struct vat_slot {
    uint32_t generation;
    uint32_t index; // when free: the next free slot + VAT_MAX_INSTANCES
} vat_slot;

typedef struct vat_member {
    vat_model *model;
    uint32_t frame_base, take_base; // of the members before it, together
    uint32_t *users;                // by take: the instances that play it or fade from it
    bool *has_flipbook;             // by take; the renderer sets it
    uint8_t group;                  // members that one draw can mix; the renderer sets it
} vat_member;

// How an instance is drawn.
enum {
    VAT_AS_NOTHING,
    VAT_AS_MESH,
    VAT_AS_FLIPBOOK,
};

// A stretch of the draw list that one draw can show.
typedef struct vat_batch {
    uint32_t first, count;
    uint8_t as, group;
} vat_batch;

typedef struct vat_camera {
    float view_projection[16];
    float pixels_per_unit; // where w is 1
} vat_camera;

struct vat_crowd {
    vat_context *context;
    vat_crowd *next;
    vat_crowd_desc desc;
    struct vat_crowd_gpu *gpu;
    VAT_LIST(vat_member) members;

    double now;
    double epochs[2];
    uint32_t epoch;     // the one that records are written against
    uint32_t unrebased; // records below this may be of the other
    bool interpolate;
    vat_light light;

    uint32_t count, live, capacity; // the count includes the gaps
    uint32_t slot_count, free_slot, first_generation;
    vat_slot *slots;
    vat_record *records;
    vat_life *lives;
    uint64_t *dirty; // a bit per record that the GPU lacks
    uint32_t dirty_count;

    // Columns that only some crowds have.
    vat_play_record *fade_records;
    vat_fade *fades;
    vat_schedule *schedules;
    uint32_t *heap;
    vat_extent *extents;
    uint32_t *order;
    uint64_t *sort_space;
    uint8_t *drawn_as;
    uint32_t *list, *list_places;

    uint32_t heap_count, fading, hidden;
    bool ever_mirrored;
    VAT_LIST(vat_event_info) events;

    vat_camera camera;
    uint32_t list_count;
    VAT_LIST(vat_batch) batches;
    bool lacks_flipbooks; // for some take in play
    bool takes_changed, order_changed, list_changed;

    size_t renderer_bytes; // that it holds on the CPU for instances
    vat_crowd_info info;
    vat_instance_info instance_info;
};

static inline const vat_asset *vat_asset_of(const vat_crowd *crowd, uint32_t index) {
    return crowd->members.items[crowd->lives[index].member].model->asset;
}

static inline const vat_clip *vat_clip_of(const vat_crowd *crowd, uint32_t index,
                                          const vat_cursor *cursor) {
    return &vat_asset_of(crowd, index)->clips[cursor->clip];
}

static inline int vat_skin_of(const vat_crowd *crowd, uint32_t index) {
    return (int)vat_get_look(&crowd->records[index], VAT_LOOK_SKIN);
}

static inline bool vat_is_fading(const vat_crowd *crowd, uint32_t index) {
    return crowd->records[index].look & VAT_LOOK_FADE_MS;
}

static inline bool vat_is_hidden(const vat_crowd *crowd, uint32_t index) {
    return !(crowd->records[index].look & VAT_LOOK_STEP);
}

static inline bool vat_is_3d(const vat_crowd *crowd) {
    return VAT_3D && crowd->members.count > 0 && crowd->members.items->model->asset->kind.is_3d;
}

static inline void vat_touch(vat_crowd *crowd, uint32_t index) {
    uint64_t bit = (uint64_t)1 << (index % 64);
    crowd->dirty_count += !(crowd->dirty[index / 64] & bit);
    crowd->dirty[index / 64] |= bit;
}

static inline uint32_t vat_index_of(const vat_crowd *crowd, vat_instance instance) {
    uint32_t slot = (uint32_t)instance.id;
    if (slot >= crowd->slot_count || crowd->slots[slot].generation != instance.id >> 32)
        return VAT_NO_INDEX;
    return crowd->slots[slot].index < crowd->count ? crowd->slots[slot].index : VAT_NO_INDEX;
}

static inline vat_instance vat_handle_of(const vat_crowd *crowd, uint32_t index) {
    uint32_t slot = crowd->lives[index].slot;
    return (vat_instance){(uint64_t)crowd->slots[slot].generation << 32 | slot};
}

// crowd.c

// The model's place among the members, which it joins if need be; -1 on failure.
int vat_join(vat_crowd *crowd, vat_model *model);
// Gives a member zeroed tables for an asset's takes, in one block at `users`.
bool vat_allocate_takes(vat_context *context, const vat_asset *asset, vat_member *member);
void vat_number_members(vat_crowd *crowd);

// storage.c

typedef enum vat_columns {
    VAT_COLUMNS_BASIC,
    VAT_COLUMNS_FADES,
    VAT_COLUMNS_SCHEDULES,
    VAT_COLUMNS_EXTENTS,
    VAT_COLUMNS_ORDER,
    VAT_COLUMNS_LIST,
} vat_columns;

bool vat_need_columns(vat_crowd *crowd, vat_columns which);
size_t vat_column_bytes(const vat_crowd *crowd);
void vat_release_columns(vat_crowd *crowd);
// Room for one more record. It may move the others.
bool vat_make_room(vat_crowd *crowd);
uint32_t vat_add_record(vat_crowd *crowd);
void vat_remove_record(vat_crowd *crowd, uint32_t index);
void vat_close_gaps(vat_crowd *crowd);
void vat_touch_all(vat_crowd *crowd);

// instances.c

// VAT_OK and the instance's index, or the failure, reported.
vat_result vat_look_up(vat_crowd *crowd, vat_instance instance, uint32_t *index);
// Adds (1) or takes away (-1) the instance from the users of its takes.
void vat_count_takes(vat_crowd *crowd, uint32_t index, int change);

// transform.c

void vat_instance_affine(const vat_record *record, float affine[12]);
vat_box vat_model_box(const vat_crowd *crowd, uint32_t index);
void vat_update_extent(vat_crowd *crowd, uint32_t index);
// Checks, and then writes, the transform and tint that a spawn asks for.
vat_result vat_check_placement(vat_crowd *crowd, const vat_spawn_desc *desc);
void vat_place_instance(vat_crowd *crowd, uint32_t index, const vat_spawn_desc *desc);

// clock.c

static inline double vat_cursor_rate(const vat_cursor *cursor) {
    return cursor->paused ? 0 : cursor->speed;
}

static inline double vat_cursor_time(const vat_cursor *cursor, double now) {
    return cursor->from + (now - cursor->since) * vat_cursor_rate(cursor);
}

// The time within the clip: wrapped, or clamped.
double vat_clip_time(const vat_cursor *cursor, double duration, double now);
bool vat_has_finished(const vat_cursor *cursor, double duration, double now);
// The weight of the current clip against the one that fades out.
float vat_fade_weight(const vat_crowd *crowd, uint32_t index, double now);
void vat_write_play(vat_crowd *crowd, uint32_t index);

// play.c

vat_result vat_check_play(vat_crowd *crowd, const vat_asset *asset, const vat_play_desc *desc);
vat_cursor vat_make_cursor(const vat_asset *asset, const vat_play_desc *desc, double start);
void vat_start_clip(vat_crowd *crowd, uint32_t index, const vat_play_desc *desc, double start);
void vat_end_fade(vat_crowd *crowd, uint32_t index);

// schedule.c

// Brings an instance's timer up to date. With `moved`, its next mark is found afresh.
void vat_reschedule(vat_crowd *crowd, uint32_t index, bool moved);
void vat_unschedule(vat_crowd *crowd, uint32_t index);
vat_result vat_run_schedules(vat_crowd *crowd);

// query.c

// What the shader shows of one of an instance's clips, at the crowd's time.
vat_moment vat_drawn_moment(const vat_crowd *crowd, uint32_t index, const vat_cursor *cursor);

// order.c

// Makes places of the painter's order valid, and returns their count. Without `exact`, a crowd in
// spawn order keeps its gaps, and they count as places.
uint32_t vat_settle_order(vat_crowd *crowd, bool exact);

static inline uint32_t vat_index_at(const vat_crowd *crowd, uint32_t place) {
    return crowd->order ? crowd->order[place] : place;
}

// list.c

void vat_set_camera(vat_crowd *crowd, const float *view_projection, const int viewport[2]);
// Culls, chooses the LOD and cuts the list into batches. False when out of memory.
bool vat_build_list(vat_crowd *crowd);
// The part of a batch that lies within a range of places.
vat_batch vat_clip_batch(const vat_crowd *crowd, vat_batch batch, uint32_t first, uint32_t end);

#endif
