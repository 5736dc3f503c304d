#include "context.h"

#include "format/moment.h"

#include <math.h>

vat_context *vat_create_context(const vat_desc *desc, vat_error *error) {
    if (!vat_check_allocator(&desc->allocator, error))
        return NULL;
    vat_context *context = vat_allocate(&desc->allocator, 1, sizeof *context);
    if (context)
        context->desc = *desc;
    else
        vat_fail(error, VAT_ERROR_MEMORY, "out of memory");
    return context;
}

static void free_model(vat_model *model) {
    vat_context *context = model->context;
    vat_model **link = &context->models;
    while (*link != model)
        link = &(*link)->next;
    *link = model->next;
    if (context->backend)
        context->backend->drop_model(model);
    vat_free_asset(model->asset);
    vat_release(vat_allocator_of(context), model);
}

void vat_destroy(vat_context *context) {
    if (!context)
        return;
    while (context->crowds)
        vat_destroy_crowd(context->crowds);
    while (context->models)
        free_model(context->models);
    if (context->backend)
        context->backend->drop_context(context);
    vat_allocator allocator = context->desc.allocator;
    vat_release(&allocator, context);
}

vat_result vat_report(vat_context *context, vat_result code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vat_write_error(&context->error, code, format, arguments);
    va_end(arguments);
    vat_log(context->desc.log, context->desc.log_user, &context->error);
    return code;
}

vat_result vat_report_memory(vat_context *context) {
    return vat_report(context, VAT_ERROR_MEMORY, "out of memory");
}

const vat_error *vat_last_error(const vat_context *context) {
    static const vat_error missing = {VAT_ERROR_ARGUMENT, "the context is NULL"};
    return context ? &context->error : &missing;
}

vat_model *vat_create_model(vat_context *context, vat_asset *asset, const vat_model_desc *desc) {
    vat_model *model =
        context && asset ? vat_allocate(vat_allocator_of(context), 1, sizeof *model) : NULL;
    if (!model) {
        if (context && asset)
            vat_report_memory(context);
        else if (context)
            vat_report(context, VAT_ERROR_ARGUMENT, "a model needs an asset");
        vat_free_asset(asset);
        return NULL;
    }
    *model = (vat_model){.context = context, .next = context->models, .asset = asset, .shares = 1};
    if (desc)
        model->desc = *desc;
    context->models = model;
    if (!context->backend || context->backend->upload_model(model))
        return model;
    free_model(model);
    return NULL;
}

vat_model *vat_load_model(vat_context *context, const char *folder, const vat_model_desc *desc) {
    if (!context)
        return NULL;
    vat_error error;
    vat_asset *asset = vat_load_asset(
        &(vat_asset_desc){.folder = folder, .allocator = context->desc.allocator}, &error);
    if (asset)
        return vat_create_model(context, asset, desc);
    vat_report(context, error.code, "%s", error.message);
    return NULL;
}

void vat_release_model(vat_model *model) {
    if (model && --model->shares == 0)
        free_model(model);
}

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
    return model ? vat_find_name(model->asset->info.socket_names, name) : -1;
}

int vat_find_event(const vat_model *model, const char *name) {
    return model ? vat_find_name(model->asset->info.event_names, name) : -1;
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
        return vat_report(model->context, VAT_ERROR_ARGUMENT,
                          "root motion needs finite times and room for its result");
    if (!vat_get_clip_info(asset, clip))
        return vat_report(model->context, VAT_ERROR_NOT_FOUND, "the model has no clip %d", clip);
    if (!asset->info.has_root_motion)
        return vat_report(model->context, VAT_ERROR_NOT_FOUND,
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
