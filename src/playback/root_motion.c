// The root motion of an instance, through its blends and fades.
#include "blends.h"

static void add_clip(const vat_model *model, const vat_cursor *cursor, const double times[2],
                     float weight, float sum[3]) {
    double duration = model->asset->clips[cursor->clip].info.duration, ends[2];
    float distance[3] = {0};
    for (int i = 0; i < 2; i++)
        ends[i] = cursor->once ? vat_clip_time(cursor, duration, times[i])
                               : vat_cursor_time(cursor, times[i]);
    vat_get_root_motion(model, cursor->clip, ends[0], ends[1], distance);
    for (int i = 0; i < 3; i++)
        sum[i] += weight * distance[i];
}

static void add_blend(const vat_model *model, const vat_cursor *cursor,
                      const vat_blend_state *blend, const double times[2], float weight,
                      float sum[3]) {
    for (int i = 0; i < vat_clips_in(blend); i++) {
        vat_cursor own = vat_cursor_in_blend(model->asset, cursor, blend, i);
        add_clip(model, &own, times, blend->space ? weight * blend->mix.weights[i] : weight, sum);
    }
}

vat_result vat_get_instance_root_motion(vat_crowd *crowd, vat_instance instance, double since,
                                        float distance[3]) {
    static const vat_mix_state no_mix = {0};
    uint32_t slot;
    vat_result result = vat_look_up(crowd, instance, &slot);
    if (result)
        return result;
    if (!distance || !(fabs(since) <= VAT_MAX_SECONDS))
        return vat_report(crowd->environment, VAT_ERROR_ARGUMENT,
                          "travel needs a time within 1e12, and room for its result");
    const vat_instance_state *state = vat_state_of(crowd, slot);
    const vat_model *model = crowd->models.entries.items[state->model].model;
    result = vat_get_root_motion(model, state->cursor.clip, 0, 0, distance);
    if (result)
        return result;
    const vat_mix_state *mix = vat_mix_of(crowd, slot) ? vat_mix_of(crowd, slot) : &no_mix;
    const vat_fade *fade = vat_fade_of(crowd, state);
    const double times[2] = {since, crowd->now};
    float weight = fade ? vat_fade_weight(fade, (since + crowd->now) / 2) : 1;
    add_blend(model, &state->cursor, &mix->blend, times, weight, distance);
    if (fade)
        add_blend(model, &fade->cursor, &mix->fading_blend, times, 1 - weight, distance);
    return VAT_OK;
}
