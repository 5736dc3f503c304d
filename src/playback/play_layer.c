#include "play_layer.h"

#include "blends.h"
#include "layers.h"
#include "play.h"

int vat_find_bone(const vat_model *model, const char *name) {
    if (!model || model->asset->info.bone_count == 0 || !name || !*name)
        return -1;
    return vat_find_name(model->asset->info.bone_names, name);
}

static vat_result look_up_layer(vat_crowd *crowd, vat_instance instance, int layer, int lowest,
                                uint32_t *slot) {
    vat_result result = vat_look_up_mixable(crowd, instance, slot);
    if (result || (layer >= lowest && layer < VAT_MAX_LAYERS))
        return result;
    return vat_report(crowd->environment, VAT_ERROR_ARGUMENT,
                      "the layer must be from %d to %d, not %d", lowest, VAT_MAX_LAYERS - 1, layer);
}

static uint32_t to_milliseconds(float seconds) {
    return (uint32_t)lroundf(seconds * 1000);
}

// ---- Starting and stopping ----------------------------------------------------------------------

static vat_result check_style(vat_crowd *crowd, const vat_asset *asset, int layer,
                              const vat_layer_desc *desc, vat_layer_style *style) {
    vat_environment *environment = crowd->environment;
    if (layer == 0 &&
        (desc->mask || desc->only_keyed || desc->additive || desc->reference || desc->stops))
        return vat_report(environment, VAT_ERROR_ARGUMENT,
                          "the base has nothing beneath it, so it cannot have a mask, add or stop");
    if ((desc->stops && !desc->play.once) || (desc->reference && !desc->additive))
        return vat_report(
            environment, VAT_ERROR_ARGUMENT,
            "a layer's `stops` needs `play.once`, and its `reference` needs `additive`");
    *style = (vat_layer_style){
        desc->mask && *desc->mask ? vat_find_name(asset->info.bone_names, desc->mask) : -1,
        vat_find_clip_in(asset, desc->reference), desc->only_keyed || !desc->mask, desc->additive};
    if (desc->mask && style->mask < 0)
        return vat_report(
            environment, VAT_ERROR_NOT_FOUND,
            "the model has no bone \"%.200s\" to be a mask; `vat info` lists its bones",
            desc->mask);
    if (desc->reference && style->reference < 0)
        return vat_report(environment, VAT_ERROR_NOT_FOUND,
                          "the model has no clip \"%.200s\" to be a reference", desc->reference);
    return VAT_OK;
}

vat_result vat_check_layer(vat_crowd *crowd, const vat_asset *asset, int layer,
                           const vat_layer_desc *desc, vat_layer_start *out) {
    *out = (vat_layer_start){desc->play, .stops = desc->stops};
    out->play.clip = desc->space.id ? 0 : desc->play.clip;
    if (vat_check_play(crowd, asset, &out->play) || vat_check_fade(crowd, desc->stop_fade) ||
        check_style(crowd, asset, layer, desc, &out->style) ||
        (desc->space.id && vat_check_blend(crowd, asset, desc->space, desc->at)))
        return crowd->environment->error.code;
    out->stop_milliseconds = to_milliseconds(desc->stop_fade);
    if (!desc->space.id)
        return VAT_OK;
    out->blend = (vat_blend_state){
        desc->space.id, {desc->at[0], desc->at[1]}, desc->play.speed == 0 ? 1 : desc->play.speed};
    out->play.clip = vat_weigh_clips(crowd, asset, &out->blend);
    out->play.speed = out->blend.speed * out->blend.pace;
    out->play.time *= out->blend.span;
    return VAT_OK;
}

static void start_base(vat_crowd *crowd, uint32_t slot, const vat_layer_start *what, double start) {
    vat_start_clip(crowd, slot, &what->play, start);
    if (!what->blend.space)
        return;
    vat_need_mix(crowd, slot)->blend = what->blend;
    vat_count_blend(crowd, slot, &what->blend, 1);
    // A still pose's own cursor would have no phase.
    vat_state_of(crowd, slot)->cursor = vat_make_cursor(&what->play, what->blend.span, start);
}

static void start_above(vat_crowd *crowd, uint32_t slot, int index, const vat_layer_start *what,
                        double start) {
    const vat_asset *asset = vat_asset_of(crowd, vat_state_of(crowd, slot));
    const vat_clip *clip = &asset->clips[what->play.clip];
    vat_layer_state *layer = vat_need_layer(crowd, slot, index);
    vat_count_layer_players(crowd, slot, -1);
    vat_fade_layer_out(asset, layer, start, to_milliseconds(what->play.fade));
    layer->cursor = vat_make_cursor(
        &what->play, what->blend.space ? what->blend.span : clip->info.duration, start);
    layer->blend = what->blend;
    layer->style = what->style;
    layer->plays = true;
    layer->stops = what->stops;
    layer->stop_milliseconds = what->stop_milliseconds;
    layer->schedule.kinds = vat_schedule_of(crowd, slot)->kinds;
    vat_restart_schedule(&layer->schedule, &layer->cursor, clip);
    vat_count_layer_players(crowd, slot, 1);
}

void vat_start_layer(vat_crowd *crowd, uint32_t slot, int layer, const vat_layer_start *what,
                     double start) {
    if (layer == 0)
        start_base(crowd, slot, what, start);
    else
        start_above(crowd, slot, layer, what, start);
    vat_settle_mix(crowd, slot);
}

vat_result vat_play_layer(vat_crowd *crowd, vat_instance instance, int layer,
                          const vat_layer_desc *desc) {
    const vat_layer_desc defaults = {0};
    vat_layer_start what;
    uint32_t slot;
    vat_result result = look_up_layer(crowd, instance, layer, 0, &slot);
    if (result)
        return result;
    result = vat_check_layer(crowd, vat_asset_of(crowd, vat_state_of(crowd, slot)), layer,
                             desc ? desc : &defaults, &what);
    result = result ? result : vat_make_room_to_mix(crowd, slot);
    if (!result)
        vat_start_layer(crowd, slot, layer, &what, crowd->now);
    return result;
}

vat_result vat_stop_layer(vat_crowd *crowd, vat_instance instance, int layer, float fade) {
    uint32_t slot;
    vat_result result = look_up_layer(crowd, instance, layer, 1, &slot);
    result = result ? result : vat_check_fade(crowd, fade);
    vat_layer_state *state = result ? NULL : vat_layer_of(crowd, slot, layer);
    // A stop that a game repeats in every frame must still come to an end.
    if (!state || (!state->plays &&
                   crowd->now + fade >= state->fade_start + state->fade_milliseconds / 1000.0))
        return result;
    vat_count_layer_players(crowd, slot, -1);
    vat_fade_layer_out(vat_asset_of(crowd, vat_state_of(crowd, slot)), state, crowd->now,
                       to_milliseconds(fade));
    vat_note_layer_stop(crowd, slot, crowd->now);
    vat_count_layer_players(crowd, slot, 1);
    vat_settle_mix(crowd, slot);
    return VAT_OK;
}

// ---- Steering -----------------------------------------------------------------------------------

vat_result vat_set_layer_weight(vat_crowd *crowd, vat_instance instance, int layer, float weight) {
    uint32_t slot;
    vat_result result = look_up_layer(crowd, instance, layer, 1, &slot);
    if (!result && !(weight >= 0 && weight <= 1))
        return vat_report(crowd->environment, VAT_ERROR_ARGUMENT, "a weight is from 0 to 1, not %g",
                          weight);
    result = result ? result : vat_make_room_to_mix(crowd, slot);
    if (result)
        return result;
    const vat_mix_state *mix = vat_mix_of(crowd, slot);
    if (weight == (mix ? mix->weights[layer - 1] : 1))
        return VAT_OK;
    vat_need_mix(crowd, slot)->weights[layer - 1] = weight;
    vat_settle_mix(crowd, slot);
    return VAT_OK;
}

vat_player vat_find_player(const vat_crowd *crowd, uint32_t slot, int index) {
    if (index == 0)
        return (vat_player){&vat_state_of(crowd, slot)->cursor, vat_base_blend_of(crowd, slot),
                            vat_schedule_of(crowd, slot)};
    vat_layer_state *layer = vat_layer_of(crowd, slot, index);
    if (!layer || !layer->plays)
        return (vat_player){0};
    return (vat_player){&layer->cursor, layer->blend.space ? &layer->blend : NULL,
                        &layer->schedule};
}

vat_result vat_set_layer_speed(vat_crowd *crowd, vat_instance instance, int layer, float speed) {
    uint32_t slot;
    vat_result result = look_up_layer(crowd, instance, layer, 0, &slot);
    result = result ? result : vat_check_speed(crowd, speed);
    if (result || layer == 0)
        return result ? result : vat_set_speed(crowd, instance, speed);
    vat_player player = vat_find_player(crowd, slot, layer);
    if (!player.cursor)
        return vat_report(crowd->environment, VAT_ERROR_ARGUMENT, "layer %d plays nothing", layer);
    const vat_clip *clip =
        &vat_asset_of(crowd, vat_state_of(crowd, slot))->clips[player.cursor->clip];
    bool was_backward = player.cursor->backward;
    if (player.blend)
        player.blend->speed = speed;
    vat_set_cursor_speed(player.cursor, player.blend ? player.blend->span : clip->info.duration,
                         player.blend ? speed * player.blend->pace : speed, false, crowd->now);
    if (player.cursor->backward != was_backward)
        vat_restart_schedule(player.schedule, player.cursor, clip);
    vat_settle_mix(crowd, slot);
    return VAT_OK;
}

vat_result vat_set_blend_point(vat_crowd *crowd, vat_instance instance, int layer, float x,
                               float y) {
    uint32_t slot;
    vat_result result = look_up_layer(crowd, instance, layer, 0, &slot);
    if (result)
        return result;
    vat_player player = vat_find_player(crowd, slot, layer);
    if (!player.blend)
        return vat_report(crowd->environment, VAT_ERROR_ARGUMENT, "layer %d plays no blend space",
                          layer);
    if (!isfinite(x) || !isfinite(y))
        return vat_report(crowd->environment, VAT_ERROR_ARGUMENT,
                          "a point in a blend space must be finite");
    if (x == player.blend->at[0] && y == player.blend->at[1])
        return VAT_OK;
    const vat_asset *asset = vat_asset_of(crowd, vat_state_of(crowd, slot));
    const vat_blend_state before = *player.blend;
    const int was_strongest = player.cursor->clip;
    vat_blend_state blend = {before.space, {x, y}, before.speed};
    int strongest = vat_weigh_clips(crowd, asset, &blend);
    vat_move_blend(player, &asset->clips[was_strongest], asset, &blend, strongest, crowd->now);
    // The new clips are counted first, so that those which stay never seem to go out of play.
    vat_count_blend(crowd, slot, &blend, 1);
    vat_count_clip(crowd, slot, strongest, 1);
    vat_count_clip(crowd, slot, was_strongest, -1);
    vat_count_blend(crowd, slot, &before, -1);
    vat_settle_mix(crowd, slot);
    return VAT_OK;
}

// ---- Asking -------------------------------------------------------------------------------------

static void describe_player(const vat_asset *asset, vat_player player, double now,
                            vat_layer_info *info) {
    const vat_cursor *cursor = player.cursor;
    double duration = asset->clips[cursor->clip].info.duration;
    double span = player.blend ? player.blend->span : duration,
           time = vat_clip_time(cursor, span, now);
    info->clip = cursor->clip;
    info->time = duration > 0 ? time : 0;
    info->phase = span > 0 ? time / span : 0;
    info->duration = player.blend ? span / player.blend->pace : span;
    info->speed = player.blend ? player.blend->speed : cursor->speed;
    info->once = cursor->once;
    info->finished = vat_has_finished(cursor, span, now);
    if (player.blend) {
        info->space.id = player.blend->space;
        memcpy(info->at, player.blend->at, sizeof info->at);
    }
}

const vat_layer_info *vat_get_layer_info(vat_crowd *crowd, vat_instance instance, int layer) {
    uint32_t slot;
    if (look_up_layer(crowd, instance, layer, 0, &slot))
        return NULL;
    const vat_instance_state *state = vat_state_of(crowd, slot);
    const vat_mix_state *mix = vat_mix_of(crowd, slot);
    vat_layer_info *info = &crowd->mixer->layer_info;
    *info = (vat_layer_info){.clip = -1, .weight = mix && layer > 0 ? mix->weights[layer - 1] : 1};
    if (layer == 0) {
        info->fade = state->fade ? vat_fade_weight(vat_fade_of(crowd, state), crowd->now) : 1;
    } else if (vat_layer_of(crowd, slot, layer)) {
        const vat_layer_state *above = vat_layer_of(crowd, slot, layer);
        float fade = vat_layer_fade(above, crowd->now);
        info->fade = above->plays ? fade : 0;
        for (int i = 0; !above->plays && i < above->fading_count; i++)
            info->fade += above->fading[i].weight * (1 - fade);
    }
    vat_player player = vat_find_player(crowd, slot, layer);
    if (player.cursor)
        describe_player(vat_asset_of(crowd, state), player, crowd->now, info);
    return info;
}
