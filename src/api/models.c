#include "models.h"

#include "loader/load.h"

static vat_asset *with_data_bytes(vat_asset *asset) {
    if (asset)
        asset->info.data_bytes = vat_animation_bytes(asset);
    return asset;
}

vat_asset *vat_load_asset(const vat_asset_desc *desc, vat_error *error) {
    return with_data_bytes(vat_read_asset(desc, error));
}

vat_asset *vat_create_sprite(const vat_sprite_desc *desc, vat_error *error) {
    return with_data_bytes(vat_make_sprite(desc, error));
}

vat_gpu_model *vat_add_to_gpu(vat_context *context, const vat_asset *asset,
                              const vat_model_desc *desc) {
    vat_gpu_model *gpu = vat_allocate(&context->environment.allocator, 1, sizeof *gpu);
    if (!gpu) {
        vat_report_memory(&context->environment);
        return NULL;
    }
    gpu->asset = asset;
    vat_texture offered[VAT_MAX_PAGES] = {{0}};
    for (int i = 0; desc->page_texture && i < asset->info.page_count; i++)
        offered[i] = desc->page_texture(&asset->pages[i], desc->user);
    if (vat_describe_pages(&context->environment, gpu, offered, desc->mipmaps,
                           context->plan.capabilities.max_texture_size)) {
        vat_release(&context->environment.allocator, gpu);
        return NULL;
    }
    vat_add_gpu_model(&context->plan, gpu);
    return gpu;
}

void vat_remove_from_gpu(vat_context *context, vat_gpu_model **gpu) {
    if (!*gpu)
        return;
    vat_remove_gpu_model(&context->plan, *gpu);
    vat_submit(context);
    vat_release(&context->environment.allocator, *gpu);
    *gpu = NULL;
}

void vat_free_model(vat_loaded_model *model) {
    vat_context *context = model->context;
    vat_loaded_model **link = &context->models;
    while (*link != model)
        link = &(*link)->next;
    *link = model->next;
    vat_remove_from_gpu(context, &model->gpu);
    vat_free_asset(model->model.asset);
    vat_release(&context->environment.allocator, model);
}

vat_model *vat_create_model(vat_context *context, vat_asset *asset, const vat_model_desc *desc) {
    vat_loaded_model *model =
        context && asset ? vat_allocate(&context->environment.allocator, 1, sizeof *model) : NULL;
    if (!model) {
        if (context && asset)
            vat_report_memory(&context->environment);
        else if (context)
            vat_report(&context->environment, VAT_ERROR_ARGUMENT, "a model needs an asset");
        vat_free_asset(asset);
        return NULL;
    }
    *model =
        (vat_loaded_model){{&context->environment, asset}, context, context->models, .shares = 1};
    if (desc)
        model->desc = *desc;
    context->models = model;
    if (!vat_has_gl(context->renderer))
        return &model->model;
    model->gpu = vat_add_to_gpu(context, asset, &model->desc);
    if (model->gpu && vat_upload_models(context) == VAT_OK)
        return &model->model;
    vat_free_model(model);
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
    vat_report(&context->environment, error.code, "%s", error.message);
    return NULL;
}

void vat_release_model(vat_model *model) {
    if (model && --vat_loaded(model)->shares == 0)
        vat_free_model(vat_loaded(model));
}
