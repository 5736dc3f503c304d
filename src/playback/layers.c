#include "layers.h"

#include "blends.h"
#include "events.h"

// Under this, a fading clip is not worth what it costs to pose.
#define LEAST_WEIGHT (1.0f / 1024)

// A full list loses its weakest.
static void add_fading_clip(vat_layer_state *layer, vat_fading_clip clip) {
    if (clip.weight < LEAST_WEIGHT)
        return;
    if (layer->fading_count == VAT_MAX_FADING_CLIPS) {
        vat_fading_clip *weakest = layer->fading, *end = layer->fading + layer->fading_count;
        for (vat_fading_clip *other = layer->fading; other < end; other++)
            weakest = other->weight < weakest->weight ? other : weakest;
        if (clip.weight < weakest->weight)
            return;
        memmove(weakest, weakest + 1, (size_t)(end - weakest - 1) * sizeof *weakest);
        layer->fading_count--;
    }
    layer->fading[layer->fading_count++] = clip;
}

void vat_fade_layer_out(const vat_asset *asset, vat_layer_state *layer, double start,
                        uint32_t milliseconds) {
    const vat_layer_state before = *layer;
    float fade = vat_layer_fade(layer, start);
    *layer = (vat_layer_state){.fade_start = start, .fade_milliseconds = milliseconds};
    if (milliseconds == 0)
        return;
    for (int i = 0; i < before.fading_count; i++) {
        vat_fading_clip clip = before.fading[i];
        clip.weight *= 1 - fade;
        add_fading_clip(layer, clip);
    }
    for (int i = 0; before.plays && i < vat_clips_in(&before.blend); i++)
        add_fading_clip(layer, (vat_fading_clip){
                                   vat_cursor_in_blend(asset, &before.cursor, &before.blend, i),
                                   before.style,
                                   fade * (before.blend.space ? before.blend.mix.weights[i] : 1)});
}

// Of the things that fall at one instant, events come first.
static vat_result run_layer(vat_crowd *crowd, vat_timer timer, int index, vat_layer_dues dues) {
    vat_layer_state *layer = vat_layer_of(crowd, timer.slot, index);
    if (dues.event <= timer.due)
        return vat_pass_next_event(crowd, timer,
                                   (vat_event_source){&layer->cursor, &layer->schedule, index});
    vat_layer_state after = *layer;
    if (dues.stop <= timer.due) {
        vat_fade_layer_out(vat_asset_of(crowd, vat_state_of(crowd, timer.slot)), &after,
                           fmax(timer.due, layer->cursor.since), layer->stop_milliseconds);
        vat_note_layer_stop(crowd, timer.slot, after.fade_start);
    } else {
        after.fading_count = 0;
        after.fade_milliseconds = 0;
    }
    vat_count_layer_players(crowd, timer.slot, -1);
    *layer = after;
    vat_count_layer_players(crowd, timer.slot, 1);
    return VAT_OK;
}

vat_result vat_run_layer_timer(vat_crowd *crowd, vat_timer timer) {
    const vat_asset *asset = vat_asset_of(crowd, vat_state_of(crowd, timer.slot));
    vat_result result = VAT_OK;
    for (int index = 1; index < VAT_MAX_LAYERS; index++) {
        const vat_layer_state *layer = vat_layer_of(crowd, timer.slot, index);
        if (!layer)
            continue;
        vat_layer_dues dues = vat_find_layer_dues(asset, layer);
        if (fmin(dues.event, fmin(dues.stop, dues.fade_end)) <= timer.due) {
            result = run_layer(crowd, timer, index, dues);
            break;
        }
    }
    vat_settle_mix(crowd, timer.slot);
    return result;
}

void vat_set_layer_events(vat_crowd *crowd, uint32_t slot, unsigned kinds) {
    const vat_asset *asset = vat_asset_of(crowd, vat_state_of(crowd, slot));
    for (int index = 1; index < VAT_MAX_LAYERS; index++) {
        vat_layer_state *layer = vat_layer_of(crowd, slot, index);
        if (layer && layer->plays)
            vat_schedule_events(&layer->schedule, &layer->cursor, &asset->clips[layer->cursor.clip],
                                kinds, crowd->now);
    }
    vat_settle_mix(crowd, slot);
}
