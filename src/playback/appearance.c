#include "appearance.h"

#include "base/geometry.h"
#include "interruption.h"
#include "play.h"

vat_result vat_check_skin(vat_crowd *crowd, const vat_asset *asset, int skin) {
    if (skin >= 0 && skin < asset->info.skin_count)
        return VAT_OK;
    return vat_report(crowd->environment, VAT_ERROR_NOT_FOUND, "the model has no skin %d%s", skin,
                      skin == -1 ? ": vat_find_skin() did not know the name" : "");
}

vat_result vat_check_frame_step(vat_crowd *crowd, int step) {
    if (step >= 1 && step <= VAT_MAX_FRAME_STEP)
        return VAT_OK;
    return vat_report(crowd->environment, VAT_ERROR_ARGUMENT,
                      "a frame step is from 1 to %d, not %d", VAT_MAX_FRAME_STEP, step);
}

// Replaces the bytes of `flash` that `mask` has.
static vat_result set_flash_bytes(vat_crowd *crowd, vat_instance instance, const float rgba[4],
                                  uint32_t mask) {
    uint32_t slot;
    vat_result result = vat_look_up(crowd, instance, &slot);
    if (result)
        return result;
    if (!vat_all_finite(rgba, 4))
        return vat_report(crowd->environment, VAT_ERROR_ARGUMENT,
                          "a flash or value must be finite");
    vat_instance_state *state = vat_state_of(crowd, slot);
    state->flash = (state->flash & ~mask) | (vat_encode_color(rgba, 4) & mask);
    vat_note_change(&crowd->changes, VAT_CHANGE_APPEARANCE, slot);
    return VAT_OK;
}

vat_result vat_set_flash(vat_crowd *crowd, vat_instance instance, float r, float g, float b) {
    if (!crowd)
        return VAT_ERROR_ARGUMENT;
    if (!crowd->desc.flash)
        return vat_report(crowd->environment, VAT_ERROR_ARGUMENT,
                          "a flash needs `flash` in the crowd's desc");
    return set_flash_bytes(crowd, instance, (float[]){r, g, b, 0}, 0x00FFFFFF);
}

vat_result vat_set_value(vat_crowd *crowd, vat_instance instance, float value) {
    return set_flash_bytes(crowd, instance, (float[]){0, 0, 0, value}, 0xFF000000);
}

vat_result vat_set_skin(vat_crowd *crowd, vat_instance instance, int skin) {
    uint32_t slot;
    vat_result result = vat_look_up(crowd, instance, &slot);
    if (result)
        return result;
    vat_instance_state *state = vat_state_of(crowd, slot);
    result = vat_check_skin(crowd, vat_asset_of(crowd, state), skin);
    if (result)
        return result;
    vat_count_as_player(crowd, slot, -1);
    if (state->fade && state->skin != skin)
        vat_reskin_held_pose(crowd, slot);
    state->skin = (uint16_t)skin;
    vat_count_as_player(crowd, slot, 1);
    vat_note_change(&crowd->changes, VAT_CHANGE_APPEARANCE, slot);
    crowd->changes.bounds = true;
    return VAT_OK;
}

void vat_show_instance(vat_crowd *crowd, uint32_t slot, bool shown) {
    if (shown == vat_has_bit(&crowd->instances.shown, slot))
        return;
    vat_count_as_player(crowd, slot, -1);
    vat_set_shown(&crowd->instances, slot, shown);
    vat_count_as_player(crowd, slot, 1);
    vat_note_change(&crowd->changes, VAT_CHANGE_APPEARANCE, slot);
    crowd->changes.bounds = crowd->changes.population = true;
}

// A family is at most VAT_MAX_DEPTH deep, which bounds the recursion.
void vat_show_family(vat_crowd *crowd, uint32_t slot) {
    const vat_link *link = vat_link_at(&crowd->instances.links, slot);
    bool parent_shows =
        link->parent == VAT_NO_SLOT || vat_has_bit(&crowd->instances.shown, link->parent);
    vat_show_instance(crowd, slot, parent_shows && !link->hidden);
    VAT_FOR_CHILDREN(child, &crowd->instances.links, slot) {
        vat_show_family(crowd, child);
    }
}

vat_result vat_set_hidden(vat_crowd *crowd, vat_instance instance, bool hidden) {
    uint32_t slot;
    vat_result result = vat_look_up(crowd, instance, &slot);
    if (!result && crowd->desc.attachments) {
        vat_link_at(&crowd->instances.links, slot)->hidden = hidden;
        vat_show_family(crowd, slot);
    } else if (!result) {
        vat_show_instance(crowd, slot, !hidden);
    }
    return result;
}

vat_result vat_set_frame_step(vat_crowd *crowd, vat_instance instance, int step) {
    uint32_t slot;
    vat_result result = vat_look_up(crowd, instance, &slot);
    result = result ? result : vat_check_frame_step(crowd, step);
    if (result)
        return result;
    vat_state_of(crowd, slot)->frame_step = (uint8_t)step;
    vat_note_change(&crowd->changes, VAT_CHANGE_APPEARANCE, slot);
    return VAT_OK;
}
