#include "mix_sources.h"

#include "mix_states.h"

static vat_mix_source reference_for(const vat_asset *asset, const vat_mix_source *source) {
    static const vat_cursor at_start = {.once = true, .paused = true};
    int clip = vat_reference_of(source->style, source->clip);
    return (vat_mix_source){&at_start,        asset->clips[clip].info.duration,
                            .clip = clip,     .style = source->style,
                            .is_layer = true, .is_reference = true,
                            .is_even = true};
}

// Adds a source like `common` for each clip that the cursor stands for. Its shares are those of all
// of them together.
static vat_mix_source *add_clips(const vat_asset *asset, const vat_cursor *cursor,
                                 const vat_blend_state *blend, vat_mix_source common,
                                 vat_mix_source *out) {
    common.cursor = cursor;
    common.span = vat_span_of(asset, cursor, blend);
    for (int i = 0; i < vat_clips_in(blend); i++, out++) {
        common.clip = blend->space ? blend->clips[i] : cursor->clip;
        if (vat_adds_residuals(asset, common.clip, common.style))
            *out++ = reference_for(asset, &common);
        *out = common;
        for (int end = 0; blend->space && end < 2; end++)
            out->share[end] *= blend->mix.weights[i];
    }
    return out;
}

// `beneath` is the share that the sources leave to what lies under them all.
static void add_up(vat_mix_source *first, const vat_mix_source *end, const float beneath[2]) {
    for (; first < end; beneath = first++->total)
        for (int i = 0; i < 2; i++)
            first->total[i] = beneath[i] + first->share[i];
}

static vat_mix_source *list_base(const vat_crowd *crowd, uint32_t slot, vat_mix_source *first) {
    const vat_instance_state *state = vat_state_of(crowd, slot);
    const vat_asset *asset = vat_asset_of(crowd, state);
    const vat_mix_state *mix = vat_mix_of(crowd, slot);
    const vat_fade *fade = vat_fade_of(crowd, state);
    vat_mix_source common = {.share = {1, 0}, .is_even = true}, *out = first;
    if (fade) {
        common.fade_start = fade->start;
        common.fade_milliseconds = fade->milliseconds;
        if (fade->held)
            *out++ = common;
        else
            out = add_clips(asset, &fade->cursor, &mix->fading_blend, common, out);
    }
    common.share[0] = 0;
    common.share[1] = 1;
    out = add_clips(asset, &state->cursor, &mix->blend, common, out);
    add_up(first, out, (float[]){0, 0});
    if (fade && out - first == 2) // a plain fade, which must look the same under a layer
        first[1].is_even = false;
    return out;
}

static vat_mix_source *list_layer(const vat_asset *asset, const vat_layer_state *layer,
                                  float weight, vat_mix_source *first) {
    static const vat_blend_state no_blend = {0};
    vat_mix_source *out = first;
    vat_mix_source common = {.fade_start = layer->fade_start,
                             .fade_milliseconds = layer->fade_milliseconds,
                             .is_layer = true,
                             .is_even = true};
    float beneath[2] = {1, layer->plays ? 1 - weight : 1};
    for (const vat_fading_clip *clip = layer->fading; clip < layer->fading + layer->fading_count;
         clip++) {
        common.style = clip->style;
        common.share[0] = weight * clip->weight;
        beneath[0] = vat_max(beneath[0] - common.share[0], 0);
        out = add_clips(asset, &clip->cursor, &no_blend, common, out);
    }
    common.style = layer->style;
    common.share[0] = 0;
    common.share[1] = weight;
    if (layer->plays)
        out = add_clips(asset, &layer->cursor, &layer->blend, common, out);
    add_up(first, out, beneath);
    first[first->is_reference].starts_layer = true;
    return out;
}

int vat_list_sources(const vat_crowd *crowd, uint32_t slot, vat_mix_source *out) {
    const vat_asset *asset = vat_asset_of(crowd, vat_state_of(crowd, slot));
    const vat_mix_state *mix = vat_mix_of(crowd, slot);
    vat_mix_source *end = list_base(crowd, slot, out);
    for (int i = 0; i < VAT_LAYERS_ABOVE_BASE; i++)
        if (mix->layers[i] && mix->weights[i] > 0)
            end = list_layer(asset, vat_layer_of(crowd, slot, i + 1), mix->weights[i], end);
    return (int)(end - out);
}

// ---- At one time --------------------------------------------------------------------------------

// Playback has no camera, so a step has the instance's own frame step and no automatic one.
static vat_held_step step_at(const vat_crowd *crowd, const vat_instance_state *state,
                             const vat_mix_source *source, double now) {
    double duration = vat_asset_of(crowd, state)->clips[source->clip].info.duration;
    double time = vat_clip_time(source->cursor, source->span, now);
    float fade = source->fade_milliseconds
                     ? vat_fade_progress(source->fade_start, source->fade_milliseconds, now)
                     : 1;
    float share = source->share[0] * (1 - fade) + source->share[1] * fade;
    float total = source->total[0] * (1 - fade) + source->total[1] * fade;
    return (vat_held_step){duration == source->span ? time : time / source->span * duration,
                           share > 0 ? share / total : 0, (uint16_t)source->clip,
                           vat_own_frame_step(crowd, state), source->is_even};
}

int vat_list_mix_steps(const vat_crowd *crowd, uint32_t slot, double time, vat_held_step *steps) {
    vat_mix_source sources[VAT_MAX_BASE_SOURCES];
    const vat_mix_source *end = list_base(crowd, slot, sources);
    int count = 0;
    for (const vat_mix_source *source = sources; source < end; source++)
        if (source->cursor)
            steps[count++] = step_at(crowd, vat_state_of(crowd, slot), source, time);
    return count;
}

void vat_layer_sources(const vat_crowd *crowd, uint32_t slot, const vat_mix_source *sources,
                       int count, vat_layered_pose *pose) {
    const vat_instance_state *state = vat_state_of(crowd, slot);
    const vat_asset *asset = vat_asset_of(crowd, state);
    vat_fade_chain *base = &pose->base;
    base->asset = asset;
    base->base = NULL;
    base->skips_vertices = false;
    base->count = pose->count = 0;
    for (const vat_mix_source *source = sources; source < sources + count; source++) {
        if (!source->cursor) {
            vat_chain_held_pose(vat_held_pose_of(crowd, state),
                                (vat_held_source){asset, state->skin}, base);
            continue;
        }
        if (source->is_reference)
            continue;
        vat_held_step step = step_at(crowd, state, source, crowd->now);
        vat_moment moment =
            vat_find_moment(asset, step.clip, state->skin, step.time, step.frame_step);
        if (source->is_layer) {
            pose->links[pose->count++] =
                (vat_layer_link){moment, source->style, step.weight, source->starts_layer};
        } else {
            base->moments[base->count] = moment;
            base->shares[base->count++] = (vat_share){step.weight, step.is_even};
        }
    }
    vat_prepare_layers(pose);
}
