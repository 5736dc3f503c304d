#include "model.h"

#include "format/moment.h"

#include <math.h>

const vat_asset *vat_get_asset(const vat_model *model) {
    return model ? model->asset : NULL;
}

int vat_find_clip_in(const vat_asset *asset, const char *name) {
    for (int clip = 0; name && clip < asset->info.clip_count; clip++)
        if (strcmp(asset->clips[clip].info.name, name) == 0)
            return clip;
    return -1;
}

int vat_find_clip(const vat_model *model, const char *name) {
    return model ? vat_find_clip_in(model->asset, name) : -1;
}

int vat_find_skin(const vat_model *model, const char *name) {
    return model ? vat_find_name(model->asset->info.skin_names, name) : -1;
}

int vat_find_socket(const vat_model *model, const char *name) {
    if (!model)
        return -1;
    const vat_asset_info *info = &model->asset->info;
    int socket = vat_find_name(info->socket_names, name);
    int bone = socket < 0 && info->bone_count > 0 && name && *name
                   ? vat_find_name(info->bone_names, name)
                   : -1;
    return bone < 0 ? socket : info->socket_count + bone;
}

int vat_find_event(const vat_model *model, const char *name) {
    return model ? vat_find_name(model->asset->info.event_names, name) : -1;
}

int vat_find_part(const vat_model *model, const char *name) {
    const vat_asset *asset = vat_get_asset(model);
    for (uint32_t part = 0; asset && name && part < asset->part_count; part++)
        if (!asset->parts[part].is_mask && strcmp(asset->parts[part].name, name) == 0)
            return (int)part;
    return -1;
}

static void add_root_travel(const vat_asset *asset, int clip, double time, double weight,
                            double sum[3]) {
    float affine[12];
    vat_moment moment = vat_find_moment(asset, clip, 0, time, 0);
    vat_affine_at(&moment, asset->channel_count - 1, affine);
    for (int i = 0; i < 3; i++)
        sum[i] += weight * affine[9 + i];
}

vat_result vat_get_root_motion(const vat_model *model, int clip, double from, double to,
                               float distance[3]) {
    if (!model)
        return VAT_ERROR_ARGUMENT;
    const vat_asset *asset = model->asset;
    if (!distance || !isfinite(from) || !isfinite(to))
        return vat_report(model->environment, VAT_ERROR_ARGUMENT,
                          "root motion needs finite times and room for its result");
    if (!vat_get_clip_info(asset, clip))
        return vat_report(model->environment, VAT_ERROR_NOT_FOUND, "the model has no clip %d",
                          clip);
    if (!asset->info.has_root_motion)
        return vat_report(model->environment, VAT_ERROR_NOT_FOUND,
                          "the model was baked without --root-motion");
    double duration = asset->clips[clip].info.duration, sum[3] = {0};
    if (duration > 0) {
        double loops_before = floor(from / duration), loops_after = floor(to / duration);
        add_root_travel(asset, clip, duration, loops_after - loops_before, sum);
        add_root_travel(asset, clip, to - loops_after * duration, 1, sum);
        add_root_travel(asset, clip, from - loops_before * duration, -1, sum);
    }
    for (int i = 0; i < 3; i++)
        distance[i] = (float)sum[i];
    return VAT_OK;
}
