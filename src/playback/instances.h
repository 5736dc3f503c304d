// The instances of a crowd. Each keeps one slot for its whole life, and a slot is an index into
// every column. What a game changes for everyone in each frame has a column of its own, and the
// rest shares one cache line.
#ifndef VAT_INSTANCES_H
#define VAT_INSTANCES_H

#include "base/bitset.h"
#include "base/column.h"
#include "cursor.h"
#include "links.h"

enum {
    VAT_MAX_INSTANCES = 1 << 24,
    VAT_MAX_FRAME_STEP = 31,
};

typedef struct vat_xy {
    float x, y;
} vat_xy;

typedef struct vat_instance_state {
    vat_cursor cursor;
    float scale[3];       // y is negated in a crowd with `y_down`
    uint32_t rotation[2]; // as from vat_encode_rotation()
    uint32_t tint;
    uint32_t flash;       // its alpha is the host's value
    uint32_t fade;        // its index among the crowd's fades, plus 1; or 0
    uint32_t spawn_index; // in the spawn order; in a free slot, the next free slot
    uint16_t skin;
    uint8_t model; // its index in the crowd's model table
    uint8_t frame_step;
} vat_instance_state;

_Static_assert(sizeof(vat_instance_state) == 64, "vat_play() touches one cache line of it");

typedef struct vat_instances {
    uint32_t live;
    uint32_t slot_count; // that were ever used
    uint32_t capacity;   // a multiple of 64
    uint32_t free_slot, first_generation;
    VAT_COLUMN(uint32_t) generations; // odd while the slot is in use
    VAT_COLUMN(vat_instance_state) states;
    VAT_COLUMN(vat_xy) xy;
    VAT_COLUMN(float) z;
    VAT_COLUMN(float) sort_keys;
    VAT_COLUMN(uint64_t) users;
    vat_bitset shown; // alive, and not hidden
    uint32_t shown_count, mirrored_count, faded_count;
    vat_dirty_set scratch; // of slots; empty between calls
    vat_links links;
} vat_instances;

// `serial` differs among all the crowds of a context, so that none accepts another's handles.
void vat_init_instances(vat_instances *instances, uint32_t serial);
bool vat_reserve_instances(const vat_allocator *allocator, vat_instances *instances,
                           uint32_t capacity);
void vat_release_instances(const vat_allocator *allocator, vat_instances *instances);
size_t vat_instances_bytes(const vat_instances *instances);

// A slot whose state is zeroed, but for a white tint. There must be room.
uint32_t vat_claim_slot(vat_instances *instances);
void vat_free_slot(vat_instances *instances, uint32_t slot);

void vat_set_shown(vat_instances *instances, uint32_t slot, bool shown);

static inline bool vat_slot_is_live(const vat_instances *instances, uint32_t slot) {
    return slot < instances->slot_count && VAT_AT(instances->generations, slot) & 1;
}

// VAT_NO_SLOT for a stale handle.
static inline uint32_t vat_slot_of(const vat_instances *instances, vat_instance instance) {
    uint32_t slot = (uint32_t)instance.id, generation = (uint32_t)(instance.id >> 32);
    return slot < instances->slot_count && generation & 1 &&
                   VAT_AT(instances->generations, slot) == generation
               ? slot
               : VAT_NO_SLOT;
}

static inline vat_instance vat_handle_of(const vat_instances *instances, uint32_t slot) {
    return (vat_instance){(uint64_t)VAT_AT(instances->generations, slot) << 32 | slot};
}

static inline bool vat_is_mirrored(const vat_instance_state *state) {
    return (state->scale[0] < 0) ^ (state->scale[1] < 0) ^ (state->scale[2] < 0);
}

// Whether its tint lets what is behind it show through.
static inline bool vat_is_faded(const vat_instance_state *state) {
    return state->tint >> 24 != 0xFF;
}

#endif
