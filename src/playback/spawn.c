#include "spawn.h"

#include "appearance.h"
#include "events.h"
#include "outfits.h"
#include "play.h"
#include "update.h"

#include <math.h>

vat_result vat_prepare_spawn(vat_crowd *crowd, const vat_spawn_desc *desc) {
    if (!desc || !desc->model)
        return vat_report(crowd->environment, VAT_ERROR_ARGUMENT, "a spawn needs a model");
    const vat_asset *asset = desc->model->asset;
    bool failed = vat_check_skin(crowd, asset, desc->skin) ||
                  vat_check_play(crowd, asset, &desc->play) ||
                  vat_check_spawn_values(crowd, desc) ||
                  (desc->frame_step && vat_check_frame_step(crowd, desc->frame_step)) ||
                  vat_prepare_events(crowd, desc->events) || vat_make_room_for_instance(crowd);
    return failed ? crowd->environment->error.code : VAT_OK;
}

vat_instance vat_add_instance(vat_crowd *crowd, const vat_spawn_desc *desc, int model) {
    uint32_t slot = vat_claim_slot(&crowd->instances);
    vat_instance_state *state = vat_state_of(crowd, slot);
    double duration = desc->model->asset->clips[desc->play.clip].info.duration;
    state->cursor = vat_make_cursor(&desc->play, duration, crowd->now);
    state->skin = (uint16_t)desc->skin;
    state->model = (uint8_t)model;
    state->frame_step = desc->frame_step ? (uint8_t)desc->frame_step : 1;
    VAT_AT(crowd->instances.users, slot) = desc->user;
    crowd->models.entries.items[model].instance_count++;
    if (crowd->desc.attachments)
        vat_init_link(&crowd->instances.links, slot, desc->hidden);
    vat_append_to_order(&crowd->order, &crowd->instances, &crowd->changes, slot);
    vat_write_spawn_values(crowd, slot, desc);
    vat_show_instance(crowd, slot, !desc->hidden);
    if (crowd->schedules.exist)
        *vat_schedule_of(crowd, slot) = (vat_schedule){.kinds = (uint8_t)desc->events};
    if (crowd->desc.outfits)
        vat_note_change(&crowd->changes, VAT_CHANGE_OUTFIT, slot);
    vat_note_new_cursor(crowd, slot);
    return vat_handle_of(&crowd->instances, slot);
}

// A family is at most VAT_MAX_DEPTH deep, which bounds the recursion.
static void remove_family(vat_crowd *crowd, uint32_t slot) {
    vat_links *links = &crowd->instances.links;
    while (vat_first_child(links, slot) != VAT_NO_SLOT)
        remove_family(crowd, vat_first_child(links, slot));
    if (vat_is_attached(links, slot))
        vat_unlink(links, slot);
    if (vat_graph_instance_of(crowd, slot))
        vat_graph_instance_of(crowd, slot)->graph = 0;
    vat_end_fade(crowd, slot);
    vat_count_as_player(crowd, slot, -1);
    if (vat_mix_of(crowd, slot))
        crowd->mixer->calls->forget(crowd, slot);
    vat_take_off_outfit(crowd, slot);
    if (crowd->schedules.exist)
        vat_set_timer(&crowd->schedules.timers, &crowd->instances, slot, INFINITY);
    crowd->models.entries.items[vat_state_of(crowd, slot)->model].instance_count--;
    vat_remove_from_order(&crowd->order, &crowd->instances, &crowd->changes, slot);
    vat_free_slot(&crowd->instances, slot);
    crowd->changes.population = true;
}

vat_result vat_remove(vat_crowd *crowd, vat_instance instance) {
    uint32_t slot;
    vat_result result = vat_look_up(crowd, instance, &slot);
    if (!result)
        remove_family(crowd, slot);
    return result;
}
