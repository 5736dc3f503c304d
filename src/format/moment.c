#include "moment.h"

#include "base/geometry.h"

vat_moment vat_find_moment(const vat_asset *asset, int clip, int skin, double time, int step) {
    const vat_clip_info *info = &asset->clips[clip].info;
    uint32_t last = (uint32_t)info->frame_count - 1;
    vat_moment moment = {asset, &asset->clips[clip],
                         vat_tracks_of(asset, vat_clip_skin(asset, clip, skin)), last, 0};
    double total = info->duration * info->fps, frame = fmax(time, 0) * info->fps;
    if (frame >= total || frame + VAT_FRAME_BIAS >= last)
        return moment;
    moment.frame = (uint32_t)(frame + VAT_FRAME_BIAS);
    if (step > 0)
        moment.frame -= moment.frame % (uint32_t)step;
    else
        moment.mix = (float)(fmax(frame - moment.frame, 0) / fmin(total - moment.frame, 1));
    return moment;
}

vat_keys vat_keys_at(const vat_moment *moment, uint32_t channel) {
    const vat_asset *asset = moment->asset;
    const vat_track *track = &moment->tracks[channel];
    vat_state state = vat_state_at(moment, channel);
    size_t values =
        track->flags & VAT_TRACK_VALUES_VARY ? vat_value_words(asset, channel, track->flags) : 0;
    size_t colors = track->flags & VAT_TRACK_COLOR_VARIES ? vat_color_words(track->flags) : 0;
    vat_keys keys = {.mix = state.hold ? 0 : moment->mix};
    for (size_t i = 0; i < 2; i++) {
        size_t key = state.key + (keys.mix > 0 ? i : 0);
        keys.values[i] = asset->words + track->values + key * values;
        keys.colors[i] = asset->words + track->color + key * colors;
    }
    return keys;
}

vat_bone vat_bone_at(const vat_moment *moment, uint32_t channel) {
    vat_keys keys = vat_keys_at(moment, channel);
    uint32_t flags = moment->tracks[channel].flags;
    vat_bone from = vat_decode_bone(keys.values[0], flags),
             to = vat_decode_bone(keys.values[1], flags);
    return vat_mix_bones(&from, &to, keys.mix);
}

void vat_affine_at(const vat_moment *moment, uint32_t channel, float affine[12]) {
    if (VAT_3D && vat_channel_is_bone(moment->asset, channel)) {
        vat_bone bone = vat_bone_at(moment, channel);
        vat_bone_to_affine(&bone, affine);
        return;
    }
    vat_keys keys = vat_keys_at(moment, channel);
    for (int i = 0; i < VAT_MATRIX_WORDS; i++)
        affine[i] = vat_mix(vat_word_to_float(keys.values[0][i]),
                            vat_word_to_float(keys.values[1][i]), keys.mix);
}
