// Instances come, go, and change their looks.
#include "crowd.h"

#include "base/geometry.h"

#define ALL_EVENT_KINDS (VAT_EVENT_KEY | VAT_EVENT_LOOP | VAT_EVENT_FINISH)

vat_result vat_look_up(vat_crowd *crowd, vat_instance instance, uint32_t *index) {
    if (!crowd)
        return VAT_ERROR_ARGUMENT;
    *index = vat_index_of(crowd, instance);
    if (*index != VAT_NO_INDEX)
        return VAT_OK;
    vat_report(crowd->context, VAT_ERROR_STALE,
               "the instance was removed, or is not of this crowd");
    return VAT_ERROR_STALE;
}

bool vat_is_alive(const vat_crowd *crowd, vat_instance instance) {
    return crowd && vat_index_of(crowd, instance) != VAT_NO_INDEX;
}

static void count_take(vat_crowd *crowd, uint32_t index, int clip, int change) {
    vat_member *member = &crowd->members.items[crowd->lives[index].member];
    uint32_t *users =
        &member->users[vat_clip_skin(member->model->asset, clip, vat_skin_of(crowd, index))];
    crowd->takes_changed |= *users == 0;
    *users += (uint32_t)change;
    crowd->takes_changed |= *users == 0;
}

void vat_count_takes(vat_crowd *crowd, uint32_t index, int change) {
    count_take(crowd, index, crowd->lives[index].cursor.clip, change);
    if (vat_is_fading(crowd, index)) {
        count_take(crowd, index, crowd->fades[index].cursor.clip, change);
        crowd->fading += (uint32_t)change;
    }
    crowd->list_changed |= crowd->lacks_flipbooks;
}

static vat_result check_skin(vat_crowd *crowd, const vat_asset *asset, int skin) {
    if (skin >= 0 && skin < asset->info.skin_count)
        return VAT_OK;
    return vat_report(crowd->context, VAT_ERROR_NOT_FOUND, "the model has no skin %d%s", skin,
                      skin == -1 ? ": vat_find_skin() did not know the name" : "");
}

static vat_result check_step(vat_crowd *crowd, int step) {
    if (step >= 1 && step <= VAT_MAX_STEP)
        return VAT_OK;
    return vat_report(crowd->context, VAT_ERROR_ARGUMENT, "a frame step is from 1 to %d, not %d",
                      VAT_MAX_STEP, step);
}

static vat_result prepare_events(vat_crowd *crowd, unsigned kinds) {
    if (kinds & ~(unsigned)ALL_EVENT_KINDS)
        return vat_report(crowd->context, VAT_ERROR_ARGUMENT, "unknown event kinds: %u", kinds);
    return !kinds || vat_need_columns(crowd, VAT_COLUMNS_SCHEDULES)
               ? VAT_OK
               : vat_report_memory(crowd->context);
}

static bool prepare_spawn(vat_crowd *crowd, const vat_spawn_desc *desc) {
    if (!desc || !desc->model) {
        vat_report(crowd->context, VAT_ERROR_ARGUMENT, "a spawn needs a model");
        return false;
    }
    const vat_asset *asset = desc->model->asset;
    if (check_skin(crowd, asset, desc->skin) || vat_check_play(crowd, asset, &desc->play) ||
        vat_check_placement(crowd, desc) ||
        (desc->frame_step && check_step(crowd, desc->frame_step)) ||
        prepare_events(crowd, desc->events))
        return false;
    if (vat_make_room(crowd))
        return true;
    if (crowd->live == VAT_MAX_INSTANCES)
        vat_report(crowd->context, VAT_ERROR_LIMIT, "a crowd has up to %d instances",
                   VAT_MAX_INSTANCES);
    else
        vat_report_memory(crowd->context);
    return false;
}

vat_instance vat_spawn(vat_crowd *crowd, const vat_spawn_desc *desc) {
    int member = crowd && prepare_spawn(crowd, desc) ? vat_join(crowd, desc->model) : -1;
    if (member < 0)
        return (vat_instance){0};
    uint32_t index = vat_add_record(crowd);
    vat_life *life = &crowd->lives[index];
    life->cursor = vat_make_cursor(desc->model->asset, &desc->play, crowd->now);
    life->user = desc->user;
    life->member = (uint8_t)member;
    life->step = desc->frame_step ? (uint8_t)desc->frame_step : 1;
    vat_set_look(&crowd->records[index], VAT_LOOK_SKIN, (uint32_t)desc->skin);
    vat_set_look(&crowd->records[index], VAT_LOOK_STEP, desc->hidden ? 0 : life->step);
    crowd->hidden += desc->hidden;
    vat_count_takes(crowd, index, 1);
    vat_place_instance(crowd, index, desc);
    vat_write_play(crowd, index);
    if (desc->events) {
        crowd->schedules[index].kinds = (uint8_t)desc->events;
        vat_reschedule(crowd, index, true);
    }
    return vat_handle_of(crowd, index);
}

vat_result vat_remove(vat_crowd *crowd, vat_instance instance) {
    uint32_t index;
    vat_result result = vat_look_up(crowd, instance, &index);
    if (result)
        return result;
    crowd->hidden -= vat_is_hidden(crowd, index);
    vat_count_takes(crowd, index, -1);
    vat_unschedule(crowd, index);
    vat_remove_record(crowd, index);
    return VAT_OK;
}

// Replaces the bytes of `flash` that `mask` has.
static vat_result set_flash_bytes(vat_crowd *crowd, vat_instance instance, const float rgba[4],
                                  uint32_t mask) {
    uint32_t index;
    vat_result result = vat_look_up(crowd, instance, &index);
    if (result)
        return result;
    if (!vat_all_finite(rgba, 4))
        return vat_report(crowd->context, VAT_ERROR_ARGUMENT, "a flash or value must be finite");
    vat_record *record = &crowd->records[index];
    record->flash = (record->flash & ~mask) | (vat_encode_color(rgba, 4) & mask);
    vat_touch(crowd, index);
    return VAT_OK;
}

vat_result vat_set_flash(vat_crowd *crowd, vat_instance instance, float r, float g, float b) {
    if (crowd && !crowd->desc.flash)
        return vat_report(crowd->context, VAT_ERROR_ARGUMENT,
                          "a flash needs `flash` in the crowd's desc");
    return set_flash_bytes(crowd, instance, (float[]){r, g, b, 0}, 0x00FFFFFF);
}

vat_result vat_set_value(vat_crowd *crowd, vat_instance instance, float value) {
    return set_flash_bytes(crowd, instance, (float[]){0, 0, 0, value}, 0xFF000000);
}

vat_result vat_set_skin(vat_crowd *crowd, vat_instance instance, int skin) {
    uint32_t index;
    vat_result result = vat_look_up(crowd, instance, &index);
    result = result ? result : check_skin(crowd, vat_asset_of(crowd, index), skin);
    if (result)
        return result;
    vat_count_takes(crowd, index, -1);
    vat_set_look(&crowd->records[index], VAT_LOOK_SKIN, (uint32_t)skin);
    vat_count_takes(crowd, index, 1);
    vat_touch(crowd, index);
    return VAT_OK;
}

vat_result vat_set_hidden(vat_crowd *crowd, vat_instance instance, bool hidden) {
    uint32_t index;
    vat_result result = vat_look_up(crowd, instance, &index);
    if (result || hidden == vat_is_hidden(crowd, index))
        return result;
    vat_set_look(&crowd->records[index], VAT_LOOK_STEP, hidden ? 0 : crowd->lives[index].step);
    crowd->hidden = hidden ? crowd->hidden + 1 : crowd->hidden - 1;
    crowd->list_changed = true;
    vat_touch(crowd, index);
    return VAT_OK;
}

vat_result vat_set_frame_step(vat_crowd *crowd, vat_instance instance, int step) {
    uint32_t index;
    vat_result result = vat_look_up(crowd, instance, &index);
    result = result ? result : check_step(crowd, step);
    if (result)
        return result;
    crowd->lives[index].step = (uint8_t)step;
    if (!vat_is_hidden(crowd, index))
        vat_set_look(&crowd->records[index], VAT_LOOK_STEP, (uint32_t)step);
    vat_touch(crowd, index);
    return VAT_OK;
}

vat_result vat_set_events(vat_crowd *crowd, vat_instance instance, unsigned kinds) {
    uint32_t index;
    vat_result result = vat_look_up(crowd, instance, &index);
    result = result ? result : prepare_events(crowd, kinds);
    if (result || !crowd->schedules)
        return result;
    crowd->schedules[index].kinds = (uint8_t)kinds;
    vat_reschedule(crowd, index, false);
    return VAT_OK;
}
