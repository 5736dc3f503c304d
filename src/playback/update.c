#include "update.h"

#include "base/geometry.h"
#include "base/simd.h"

enum {
    NEAR_ELEMENTS = 256,
    MAX_BLOCKS = VAT_MAX_INSTANCES / VAT_BLOCK_SIZE,
};

// What checking some elements of an update found.
enum {
    FOUND_STALE = 1,
    FOUND_UNSORTED = 2, // some slot is not above the one before it, so one may come twice
    FOUND_NOT_FINITE = 4,
};

// How writing some elements changed the counts of the mirrored and the faded.
typedef struct tally {
    int mirrored, faded;
} tally;

typedef struct bulk_update {
    vat_crowd *crowd;
    vat_update_desc desc;
    uint32_t range_size;
    uint8_t *findings; // by range
    tally *tallies;    // by block
} bulk_update;

static inline size_t stride_of(vat_array array, size_t size) {
    return array.stride ? array.stride : size;
}

// Copies element i of an array that has data.
static inline void read_element(vat_array array, size_t i, void *out, size_t size) {
    memcpy(out, (const char *)array.data + i * stride_of(array, size), size);
}

static inline vat_instance handle_at(vat_array instances, size_t i) {
    vat_instance instance;
    read_element(instances, i, &instance, sizeof instance);
    return instance;
}

static inline void prefetch_after(vat_array instances, size_t i) {
    VAT_PREFETCH_AHEAD((const char *)instances.data +
                       i * stride_of(instances, sizeof(vat_instance)));
}

static inline bool all_finite(vat_array array, size_t first, size_t end, size_t floats) {
    // Only an exponent of all ones carries into the sign bit.
    uint64_t carries = 0;
    for (size_t i = first; array.data && i < end; i++) {
        uint64_t pairs[2] = {0};
        read_element(array, i, pairs, floats * sizeof(float));
        for (size_t c = 0; c < (floats + 1) / 2; c++)
            carries |= (pairs[c] & 0x7F8000007F800000) + 0x0080000000800000;
    }
    return !(carries & 0x8000000080000000);
}

// The name of a value that is not finite, or NULL.
static const char *find_not_finite(const vat_update_desc *desc, size_t first, size_t end) {
    if (!all_finite(desc->xy, first, end, 2) || !all_finite(desc->z, first, end, 1))
        return "position";
    return !all_finite(desc->scales, first, end, 3)         ? "scale"
           : !all_finite(desc->angles, first, end, 1)       ? "angle"
           : !all_finite(desc->orientations, first, end, 4) ? "orientation"
           : !all_finite(desc->tints, first, end, 4)        ? "tint"
           : !all_finite(desc->sort_keys, first, end, 1)    ? "sort key"
                                                            : NULL;
}

static vat_result check_finite(vat_crowd *crowd, const vat_update_desc *desc) {
    const char *name = find_not_finite(desc, 0, (size_t)desc->count);
    return name ? vat_report(crowd->environment, VAT_ERROR_ARGUMENT,
                             "an instance's %s must be finite", name)
                : VAT_OK;
}

static void check_range(void *argument, uint32_t first, uint32_t end) {
    const bulk_update *update = argument;
    const vat_instances *instances = &update->crowd->instances;
    vat_array handles = update->desc.instances;
    int64_t previous = first > 0 ? (int64_t)(uint32_t)handle_at(handles, first - 1).id : -1;
    bool stale = false, unsorted = false, finite = true;
    // The game's array is read for the first time, so each stretch is checked whole while it is
    // near.
    for (uint32_t from = first; from < end; from += NEAR_ELEMENTS) {
        uint32_t to = end - from < NEAR_ELEMENTS ? end : from + NEAR_ELEMENTS;
        for (uint32_t i = from; i < to; i++) {
            prefetch_after(handles, i);
            uint32_t slot = vat_slot_of(instances, handle_at(handles, i));
            stale |= slot == VAT_NO_SLOT;
            unsorted |= slot <= previous;
            previous = slot;
        }
        finite &= !find_not_finite(&update->desc, from, to);
    }
    update->findings[first / update->range_size] =
        (uint8_t)((stale ? FOUND_STALE : 0) | (unsorted ? FOUND_UNSORTED : 0) |
                  (finite ? 0 : FOUND_NOT_FINITE));
}

// The angle about Z, and then the orientation. A quaternion of length 0 is no rotation.
static void write_rotation(const vat_update_desc *desc, size_t i, vat_instance_state *state) {
    float q[4] = {0, 0, 0, 1}, angle = 0;
    if (desc->orientations.data) {
        read_element(desc->orientations, i, q, sizeof q);
        double length = sqrt((double)q[0] * q[0] + (double)q[1] * q[1] + (double)q[2] * q[2] +
                             (double)q[3] * q[3]);
        for (int c = 0; c < 4; c++)
            q[c] = length > 0 ? (float)(q[c] / length) : (float)(c == 3);
    }
    if (desc->angles.data)
        read_element(desc->angles, i, &angle, sizeof angle);
    float s = sinf(angle / 2), c = cosf(angle / 2);
    vat_encode_rotation((float[]){q[0] * c + q[1] * s, q[1] * c - q[0] * s, q[2] * c + q[3] * s,
                                  q[3] * c - q[2] * s},
                        state->rotation);
}

static void write_scale(const vat_crowd *crowd, const vat_update_desc *desc, size_t i,
                        vat_instance_state *state) {
    read_element(desc->scales, i, state->scale, sizeof state->scale);
    state->scale[1] = crowd->desc.y_down ? -state->scale[1] : state->scale[1];
}

static bool changes_appearance(const vat_update_desc *desc) {
    return desc->scales.data || desc->angles.data || desc->orientations.data || desc->tints.data;
}

static void write_appearance(vat_crowd *crowd, const vat_update_desc *desc, size_t i, tally *sum) {
    vat_instance_state *state = vat_state_of(crowd, (uint32_t)handle_at(desc->instances, i).id);
    sum->mirrored -= vat_is_mirrored(state);
    sum->faded -= vat_is_faded(state);
    if (desc->scales.data)
        write_scale(crowd, desc, i, state);
    if (desc->angles.data || desc->orientations.data)
        write_rotation(desc, i, state);
    if (desc->tints.data) {
        float tint[4];
        read_element(desc->tints, i, tint, sizeof tint);
        state->tint = vat_encode_color(tint, 4);
    }
    sum->mirrored += vat_is_mirrored(state);
    sum->faded += vat_is_faded(state);
}

static void write_range(void *argument, uint32_t first, uint32_t end) {
    const bulk_update *update = argument;
    const vat_update_desc desc = update->desc;
    const vat_instances instances = update->crowd->instances;
    for (uint32_t i = first; desc.xy.data && i < end; i++) {
        uint32_t slot = (uint32_t)handle_at(desc.instances, i).id;
        prefetch_after(desc.instances, i);
        read_element(desc.xy, i, &VAT_AT(instances.xy, slot), sizeof(vat_xy));
    }
    for (uint32_t i = first; desc.z.data && i < end; i++) {
        uint32_t slot = (uint32_t)handle_at(desc.instances, i).id;
        read_element(desc.z, i, &VAT_AT(instances.z, slot), sizeof(float));
    }
    for (uint32_t i = first; desc.sort_keys.data && i < end; i++) {
        uint32_t slot = (uint32_t)handle_at(desc.instances, i).id;
        read_element(desc.sort_keys, i, &VAT_AT(instances.sort_keys, slot), sizeof(float));
    }
    tally sum = {0};
    for (uint32_t i = first; changes_appearance(&desc) && i < end; i++)
        write_appearance(update->crowd, &desc, i, &sum);
    update->tallies[first / VAT_BLOCK_SIZE] = sum;
}

static void add_tally(vat_crowd *crowd, tally sum) {
    crowd->instances.mirrored_count += (uint32_t)sum.mirrored;
    crowd->instances.faded_count += (uint32_t)sum.faded;
}

static void write_in_turn(bulk_update update) {
    tally sum;
    update.tallies = &sum;
    write_range(&update, 0, (uint32_t)update.desc.count);
    add_tally(update.crowd, sum);
}

// No handle comes twice, so there are no more elements than instances.
static void write_in_parallel(bulk_update update) {
    tally tallies[MAX_BLOCKS] = {{0}};
    update.tallies = tallies;
    vat_for_blocks(update.crowd->environment, write_range, (uint32_t)update.desc.count, &update);
    for (uint32_t block = 0; block < vat_block_count((size_t)update.desc.count); block++)
        add_tally(update.crowd, tallies[block]);
}

static void note_change(vat_crowd *crowd, const vat_update_desc *desc, vat_change change) {
    vat_dirty_set *dirty = &crowd->changes.slots[change];
    dirty->all |= (uint32_t)desc->count > crowd->instances.slot_count / 2;
    for (size_t i = 0; !dirty->all && i < (size_t)desc->count; i++)
        vat_mark_dirty(dirty, (uint32_t)handle_at(desc->instances, i).id);
}

static void note_changes(vat_crowd *crowd, const vat_update_desc *desc) {
    if (desc->xy.data)
        note_change(crowd, desc, VAT_CHANGE_XY);
    if (desc->z.data)
        note_change(crowd, desc, VAT_CHANGE_Z);
    if (changes_appearance(desc))
        note_change(crowd, desc, VAT_CHANGE_APPEARANCE);
    crowd->changes.bounds |= desc->scales.data || desc->angles.data || desc->orientations.data;
    vat_note_moves(&crowd->order, desc->xy.data != NULL, desc->sort_keys.data != NULL);
}

static bool repeats_a_handle(vat_crowd *crowd, const vat_update_desc *desc) {
    vat_dirty_set *seen = &crowd->instances.scratch;
    for (size_t i = 0; i < (size_t)desc->count; i++)
        vat_mark_dirty(seen, (uint32_t)handle_at(desc->instances, i).id);
    bool repeats = seen->count < (uint32_t)desc->count;
    vat_clear_dirty(seen);
    return repeats;
}

// Threads may not write one instance twice.
static bool can_write_in_parallel(vat_crowd *crowd, const vat_update_desc *desc, unsigned found) {
    return crowd->environment->parallel_for && desc->count > VAT_BLOCK_SIZE &&
           !(found & FOUND_UNSORTED && repeats_a_handle(crowd, desc));
}

vat_result vat_update(vat_crowd *crowd, const vat_update_desc *desc) {
    if (!crowd)
        return VAT_ERROR_ARGUMENT;
    if (!desc || desc->count < 0 || (desc->count > 0 && !desc->instances.data) ||
        (desc->angles.data && desc->orientations.data))
        return vat_report(
            crowd->environment, VAT_ERROR_ARGUMENT,
            "an update needs its instances, and takes angles or orientations but not both");
    if (desc->count == 0)
        return VAT_OK;
    uint32_t count = (uint32_t)desc->count, slot;
    uint8_t findings[MAX_BLOCKS];
    bulk_update update = {crowd, *desc, VAT_BLOCK_SIZE * (count / VAT_MAX_INSTANCES + 1), findings};
    vat_for_ranges(crowd->environment, check_range, count, update.range_size, &update);
    unsigned found = 0;
    for (uint32_t first = 0, range = 0; first < count; first += update.range_size)
        found |= findings[range++]; // NOLINT(clang-analyzer-core.*): check_range() wrote it
    if (found & FOUND_STALE)
        return vat_look_up(crowd, (vat_instance){0}, &slot);
    if (found & FOUND_NOT_FINITE)
        return check_finite(crowd, desc);
    if (can_write_in_parallel(crowd, desc, found))
        write_in_parallel(update);
    else
        write_in_turn(update);
    note_changes(crowd, desc);
    return VAT_OK;
}

static vat_result update_one(vat_crowd *crowd, vat_instance instance, vat_update_desc desc) {
    desc.count = 1;
    desc.instances.data = &instance;
    return vat_update(crowd, &desc);
}

vat_result vat_set_position(vat_crowd *crowd, vat_instance instance, float x, float y, float z) {
    return update_one(crowd, instance, (vat_update_desc){.xy = {(float[]){x, y}}, .z = {&z}});
}

vat_result vat_set_scale(vat_crowd *crowd, vat_instance instance, float x, float y, float z) {
    return update_one(crowd, instance, (vat_update_desc){.scales = {(float[]){x, y, z}}});
}

vat_result vat_set_angle(vat_crowd *crowd, vat_instance instance, float angle) {
    return update_one(crowd, instance, (vat_update_desc){.angles = {&angle}});
}

vat_result vat_set_orientation(vat_crowd *crowd, vat_instance instance, const float quaternion[4]) {
    if (crowd && !quaternion)
        return vat_report(crowd->environment, VAT_ERROR_ARGUMENT, "the quaternion is NULL");
    return update_one(crowd, instance, (vat_update_desc){.orientations = {quaternion}});
}

vat_result vat_set_tint(vat_crowd *crowd, vat_instance instance, float r, float g, float b,
                        float a) {
    return update_one(crowd, instance, (vat_update_desc){.tints = {(float[]){r, g, b, a}}});
}

vat_result vat_set_sort_key(vat_crowd *crowd, vat_instance instance, float key) {
    return update_one(crowd, instance, (vat_update_desc){.sort_keys = {&key}});
}

static vat_update_desc update_of_spawn(const vat_spawn_desc *desc) {
    return (vat_update_desc){.count = 1,
                             .xy = {desc->position},
                             .z = {desc->position + 2},
                             .scales = {desc->scale},
                             .angles = {&desc->angle},
                             .orientations = {desc->orientation},
                             .tints = {desc->tint},
                             .sort_keys = {&desc->sort_key}};
}

vat_result vat_check_spawn_values(vat_crowd *crowd, const vat_spawn_desc *desc) {
    vat_update_desc update = update_of_spawn(desc);
    return check_finite(crowd, &update);
}

void vat_write_spawn_values(vat_crowd *crowd, uint32_t slot, const vat_spawn_desc *desc) {
    static const float white[] = {1, 1, 1, 1};
    const float *tint = desc->tint;
    float scale[3];
    for (int i = 0; i < 3; i++)
        scale[i] = desc->scale[i] == 0 ? 1 : desc->scale[i];
    vat_instance instance = vat_handle_of(&crowd->instances, slot);
    bulk_update update = {crowd, update_of_spawn(desc)};
    update.desc.instances.data = &instance;
    update.desc.scales.data = scale;
    update.desc.tints.data =
        tint[0] == 0 && tint[1] == 0 && tint[2] == 0 && tint[3] == 0 ? white : tint;
    write_in_turn(update);
    note_changes(crowd, &update.desc);
}
