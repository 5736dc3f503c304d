#include "crowd.h"

#include "base/simd.h"

#include <math.h>

// The cause of a fault, or NULL.
static const char *find_fault(const vat_crowd_desc *desc) {
    if (desc->capacity < 0 || desc->capacity > VAT_MAX_INSTANCES || desc->max_events < 0)
        return "capacity must be from 0 to 16,777,216, and max_events not negative";
    if ((unsigned)desc->order > VAT_ORDER_KEY)
        return "the order is unknown";
    if (!(fabs(desc->time) <= VAT_MAX_SECONDS) || !isfinite(desc->cull_padding) ||
        !isfinite(desc->auto_step_pixels))
        return "time must be within 1e12, and cull_padding and auto_step_pixels finite";
    if (!(desc->lod_error >= 0) || isinf(desc->lod_error))
        return "lod_error must be finite and not negative";
    return desc->lod_pixels >= 0 && desc->lod_pixels <= 512 ? NULL
                                                            : "lod_pixels must be from 0 to 512";
}

vat_result vat_check_crowd_desc(vat_environment *environment, const vat_crowd_desc *desc) {
    const char *fault = find_fault(desc);
    return fault ? vat_report(environment, VAT_ERROR_ARGUMENT, "%s", fault) : VAT_OK;
}

static bool reserve_schedules(vat_crowd *crowd, uint32_t capacity) {
    const vat_allocator *allocator = &crowd->environment->allocator;
    return VAT_RESERVE_COLUMN(allocator, &crowd->schedules.by_slot, capacity) &&
           vat_reserve_timers(allocator, &crowd->schedules.timers, capacity);
}

// The instances come last, because their capacity stands for that of all.
static vat_result reserve(vat_crowd *crowd, uint32_t capacity) {
    const vat_allocator *allocator = &crowd->environment->allocator;
    bool reserved =
        vat_reserve_changes(allocator, &crowd->changes, capacity) &&
        vat_reserve_order(allocator, &crowd->order, &crowd->changes, capacity) &&
        (!crowd->desc.fades || (vat_reserve_fades(allocator, &crowd->fades, capacity) &&
                                vat_reserve_held_poses(allocator, &crowd->held_poses, capacity))) &&
        (!crowd->desc.outfits ||
         VAT_RESERVE_COLUMN(allocator, &crowd->outfits.by_slot, capacity)) &&
        (!crowd->schedules.exist || reserve_schedules(crowd, capacity)) &&
        (!crowd->desc.attachments ||
         vat_reserve_links(allocator, &crowd->instances.links, capacity)) &&
        vat_reserve_instances(allocator, &crowd->instances, capacity);
    return reserved ? VAT_OK : vat_report_memory(crowd->environment);
}

vat_result vat_init_crowd(vat_crowd *crowd, vat_environment *environment,
                          const vat_crowd_desc *desc, uint32_t serial) {
    *crowd = (vat_crowd){.environment = environment,
                         .desc = *desc,
                         .now = desc->time,
                         .latest = desc->time,
                         .interpolate = true,
                         .order = {.rule = desc->order, .y_down = desc->y_down}};
    vat_init_instances(&crowd->instances, serial);
    crowd->desc.lod_pixels = desc->lod_pixels > 0 ? desc->lod_pixels : 48;
    crowd->desc.lod_error = desc->lod_error > 0 ? desc->lod_error : 1;
    crowd->desc.lod_bytes =
        desc->lod_bytes ? desc->lod_bytes : (size_t)(desc->outfits ? 128 : 16) << 20;
    crowd->desc.max_events = desc->max_events ? desc->max_events : 1 << 20;
    if (desc->shading) {
        size_t size = strlen(desc->shading) + 1;
        char *copy = vat_allocate(&environment->allocator, size, 1);
        crowd->desc.shading = copy;
        if (!copy)
            return vat_report_memory(environment);
        memcpy(copy, desc->shading, size);
    }
    return reserve(crowd, desc->capacity ? ((uint32_t)desc->capacity + 63) / 64 * 64 : 64);
}

void vat_release_crowd(vat_crowd *crowd) {
    const vat_allocator *allocator = &crowd->environment->allocator;
    if (crowd->mixer)
        crowd->mixer->calls->release(crowd);
    if (crowd->graphs)
        crowd->graphs->calls->release(crowd);
    vat_release_snapshot_scratch(allocator, &crowd->snapshot_scratch);
    vat_release_model_table(allocator, &crowd->models);
    vat_release_instances(allocator, &crowd->instances);
    vat_release_links(allocator, &crowd->instances.links);
    VAT_RELEASE_LIST(allocator, &crowd->mounts);
    vat_release_order(allocator, &crowd->order);
    vat_release_fades(allocator, &crowd->fades);
    vat_release_held_poses(allocator, &crowd->held_poses);
    vat_release_outfit_table(allocator, &crowd->outfits);
    vat_release_changes(allocator, &crowd->changes);
    vat_release_timers(allocator, &crowd->schedules.timers);
    VAT_RELEASE_COLUMN(allocator, &crowd->schedules.by_slot);
    VAT_RELEASE_LIST(allocator, &crowd->schedules.events);
    vat_release(allocator, (char *)crowd->desc.shading);
}

size_t vat_crowd_bytes(const vat_crowd *crowd) {
    return vat_instances_bytes(&crowd->instances) + vat_links_bytes(&crowd->instances.links) +
           vat_order_bytes(&crowd->order) + vat_fades_bytes(&crowd->fades) +
           vat_held_poses_bytes(&crowd->held_poses) + vat_changes_bytes(&crowd->changes) +
           vat_timers_bytes(&crowd->schedules.timers) + VAT_COLUMN_BYTES(crowd->schedules.by_slot) +
           vat_outfit_table_bytes(&crowd->outfits) +
           (crowd->mixer ? crowd->mixer->calls->bytes(crowd) : 0) +
           (crowd->graphs ? crowd->graphs->calls->bytes(crowd) : 0);
}

vat_result vat_make_room_for_instance(vat_crowd *crowd) {
    uint32_t live = crowd->instances.live, capacity = crowd->instances.capacity;
    if (live == VAT_MAX_INSTANCES)
        return vat_report(crowd->environment, VAT_ERROR_LIMIT, "a crowd has up to %d instances",
                          VAT_MAX_INSTANCES);
    if (live < capacity && crowd->order.spawned_count < crowd->order.spawned.capacity)
        return VAT_OK;
    return reserve(crowd, live < capacity ? capacity : vat_next_capacity(capacity));
}

vat_result vat_make_room_for_slots(vat_crowd *crowd, uint32_t count) {
    uint32_t capacity = crowd->instances.capacity;
    while (capacity < count)
        capacity = vat_next_capacity(capacity);
    return capacity > crowd->instances.capacity ? reserve(crowd, capacity) : VAT_OK;
}

vat_result vat_make_schedules(vat_crowd *crowd) {
    if (!crowd->schedules.exist && !reserve_schedules(crowd, crowd->instances.capacity))
        return vat_report_memory(crowd->environment);
    crowd->schedules.exist = true;
    return VAT_OK;
}

vat_result vat_look_up(vat_crowd *crowd, vat_instance instance, uint32_t *slot) {
    if (!crowd)
        return VAT_ERROR_ARGUMENT;
    // Every caller goes on to the state, and in a large crowd both are far from the cache.
    if ((uint32_t)instance.id < crowd->instances.slot_count)
        VAT_PREFETCH(vat_state_of(crowd, (uint32_t)instance.id));
    *slot = vat_slot_of(&crowd->instances, instance);
    if (*slot != VAT_NO_SLOT)
        return VAT_OK;
    vat_report(crowd->environment, VAT_ERROR_STALE,
               "the instance was removed, or is not of this crowd");
    return VAT_ERROR_STALE;
}

bool vat_is_alive(const vat_crowd *crowd, vat_instance instance) {
    return crowd && vat_slot_of(&crowd->instances, instance) != VAT_NO_SLOT;
}

vat_result vat_set_interpolation(vat_crowd *crowd, bool on) {
    if (!crowd)
        return VAT_ERROR_ARGUMENT;
    crowd->interpolate = on;
    return VAT_OK;
}
