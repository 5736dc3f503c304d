// Where instances stand. A setter is a bulk update of one, so that each rule is written once.
#include "crowd.h"

#include "base/geometry.h"

// A fade can carry a part a little outside the bounds of both clips.
#define FADE_MARGIN 0.125f

void vat_instance_affine(const vat_record *record, float affine[12]) {
    float rotation[4];
    vat_decode_rotation(record->rotation, rotation);
    vat_rotation_matrix(rotation, affine);
    for (int i = 0; i < 9; i++)
        affine[i] *= record->scale[i / 3];
    memcpy(affine + 9, record->position, sizeof record->position);
}

vat_box vat_model_box(const vat_crowd *crowd, uint32_t index) {
    vat_box box = vat_clip_of(crowd, index, &crowd->lives[index].cursor)->info.bounds;
    if (!vat_is_fading(crowd, index))
        return box;
    vat_box_add_box(&box, &vat_clip_of(crowd, index, &crowd->fades[index].cursor)->info.bounds);
    for (int i = 0; i < 3; i++) {
        float margin = FADE_MARGIN * (box.max[i] - box.min[i]);
        box.min[i] -= margin;
        box.max[i] += margin;
    }
    return box;
}

void vat_update_extent(vat_crowd *crowd, uint32_t index) {
    if (!crowd->extents)
        return;
    float affine[12];
    vat_instance_affine(&crowd->records[index], affine);
    affine[9] = affine[10] = affine[11] = 0;
    vat_box box = vat_model_box(crowd, index);
    box = vat_transform_box(affine, &box);
    for (int i = 0; i < 3; i++) {
        crowd->extents[index].centre[i] = (box.max[i] + box.min[i]) / 2;
        crowd->extents[index].half[i] = (box.max[i] - box.min[i]) / 2;
    }
    crowd->list_changed = true;
}

// Copies element i of an array that has data.
static inline void read_element(vat_array array, size_t i, void *out, size_t size) {
    memcpy(out, (const char *)array.data + i * (array.stride ? array.stride : size), size);
}

static inline bool all_finite(vat_array array, size_t count, size_t floats) {
    bool finite = true;
    for (size_t i = 0; array.data && i < count; i++) {
        float values[4];
        read_element(array, i, values, floats * sizeof(float));
        finite &= vat_all_finite(values, floats);
    }
    return finite;
}

static vat_result check_values(vat_crowd *crowd, const vat_update_desc *desc) {
    size_t count = (size_t)desc->count;
    const char *fault = !all_finite(desc->xy, count, 2) || !all_finite(desc->z, count, 1)
                            ? "position"
                        : !all_finite(desc->scales, count, 3)       ? "scale"
                        : !all_finite(desc->angles, count, 1)       ? "angle"
                        : !all_finite(desc->orientations, count, 4) ? "orientation"
                        : !all_finite(desc->tints, count, 4)        ? "tint"
                        : !all_finite(desc->sort_keys, count, 1)    ? "sort key"
                                                                    : NULL;
    return fault ? vat_report(crowd->context, VAT_ERROR_ARGUMENT, "an instance's %s must be finite",
                              fault)
                 : VAT_OK;
}

// The angle about Z, and then the orientation. A quaternion of length 0 is no rotation.
static void write_rotation(const vat_update_desc *desc, size_t i, vat_record *record) {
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
                        record->rotation);
}

static void write_shape(vat_crowd *crowd, const vat_update_desc *desc, size_t i, uint32_t index) {
    vat_record *record = &crowd->records[index];
    if (desc->scales.data) {
        float *scale = record->scale;
        read_element(desc->scales, i, scale, sizeof record->scale);
        scale[1] = crowd->desc.y_down ? -scale[1] : scale[1];
        crowd->ever_mirrored |= (scale[0] < 0) ^ (scale[1] < 0) ^ (scale[2] < 0);
    }
    if (desc->angles.data || desc->orientations.data)
        write_rotation(desc, i, record);
    vat_update_extent(crowd, index);
}

static inline void write_values(vat_crowd *crowd, const vat_update_desc *desc, size_t i,
                                uint32_t index) {
    vat_record *record = &crowd->records[index];
    if (desc->xy.data)
        read_element(desc->xy, i, record->position, 2 * sizeof(float));
    if (desc->z.data)
        read_element(desc->z, i, record->position + 2, sizeof(float));
    if (desc->scales.data || desc->angles.data || desc->orientations.data)
        write_shape(crowd, desc, i, index);
    if (desc->tints.data) {
        float tint[4];
        read_element(desc->tints, i, tint, sizeof tint);
        record->tint = vat_encode_color(tint, 4);
    }
    if (desc->sort_keys.data)
        read_element(desc->sort_keys, i, &crowd->lives[index].sort_key, sizeof(float));
}

static void write_all(vat_crowd *crowd, const vat_update_desc *desc) {
    // Most updates only move, and most move everyone: those get a loop with nothing else in it.
    bool only_moves = desc->xy.data && !desc->z.data && !desc->scales.data && !desc->angles.data &&
                      !desc->orientations.data && !desc->tints.data && !desc->sort_keys.data;
    bool is_most = (uint32_t)desc->count > crowd->count / 2;
    const vat_slot *slots = crowd->slots;
    vat_record *records = crowd->records;
    for (size_t i = 0; i < (size_t)desc->count; i++) {
        vat_instance instance;
        read_element(desc->instances, i, &instance, sizeof instance);
        uint32_t index = slots[(uint32_t)instance.id].index;
        if (only_moves)
            read_element(desc->xy, i, records[index].position, 2 * sizeof(float));
        else
            write_values(crowd, desc, i, index);
        if (!is_most)
            vat_touch(crowd, index);
    }
    if (is_most)
        vat_touch_all(crowd);
}

static void note_changes(vat_crowd *crowd, const vat_update_desc *desc) {
    vat_order order = crowd->desc.order;
    bool resorts = order == VAT_ORDER_Y ? desc->xy.data != NULL
                                        : order == VAT_ORDER_KEY && desc->sort_keys.data;
    crowd->order_changed |= resorts;
    crowd->list_changed |= resorts || (crowd->extents && (desc->xy.data || desc->z.data));
}

vat_result vat_update(vat_crowd *crowd, const vat_update_desc *desc) {
    if (!crowd)
        return VAT_ERROR_ARGUMENT;
    if (!desc || desc->count < 0 || (desc->count > 0 && !desc->instances.data) ||
        (desc->angles.data && desc->orientations.data))
        return vat_report(
            crowd->context, VAT_ERROR_ARGUMENT,
            "an update needs its instances, and takes angles or orientations but not both");
    const vat_update_desc update = *desc;
    vat_instance instance;
    uint32_t index;
    for (size_t i = 0; i < (size_t)update.count; i++) {
        read_element(update.instances, i, &instance, sizeof instance);
        if (vat_index_of(crowd, instance) == VAT_NO_INDEX)
            return vat_look_up(crowd, instance, &index);
    }
    vat_result result = check_values(crowd, &update);
    if (result || update.count == 0)
        return result;
    write_all(crowd, &update);
    note_changes(crowd, &update);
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
        return vat_report(crowd->context, VAT_ERROR_ARGUMENT, "the quaternion is NULL");
    return update_one(crowd, instance, (vat_update_desc){.orientations = {quaternion}});
}

vat_result vat_set_tint(vat_crowd *crowd, vat_instance instance, float r, float g, float b,
                        float a) {
    return update_one(crowd, instance, (vat_update_desc){.tints = {(float[]){r, g, b, a}}});
}

vat_result vat_set_sort_key(vat_crowd *crowd, vat_instance instance, float key) {
    return update_one(crowd, instance, (vat_update_desc){.sort_keys = {&key}});
}

static vat_update_desc placement_of(const vat_spawn_desc *desc) {
    return (vat_update_desc){.count = 1,
                             .xy = {desc->position},
                             .z = {desc->position + 2},
                             .scales = {desc->scale},
                             .angles = {&desc->angle},
                             .orientations = {desc->orientation},
                             .tints = {desc->tint},
                             .sort_keys = {&desc->sort_key}};
}

vat_result vat_check_placement(vat_crowd *crowd, const vat_spawn_desc *desc) {
    vat_update_desc placement = placement_of(desc);
    return check_values(crowd, &placement);
}

void vat_place_instance(vat_crowd *crowd, uint32_t index, const vat_spawn_desc *desc) {
    static const float white[] = {1, 1, 1, 1};
    const float *tint = desc->tint;
    float scale[3];
    for (int i = 0; i < 3; i++)
        scale[i] = desc->scale[i] == 0 ? 1 : desc->scale[i];
    vat_update_desc placement = placement_of(desc);
    placement.scales.data = scale;
    placement.tints.data =
        tint[0] == 0 && tint[1] == 0 && tint[2] == 0 && tint[3] == 0 ? white : tint;
    write_values(crowd, &placement, 0, index);
    vat_touch(crowd, index);
}
