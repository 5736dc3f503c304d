// A context's life, and its hold on GL: made, lost, restored and destroyed.
#include "crowds.h"

static bool open_gl(vat_context *context, vat_error *error) {
    if (!vat_open_gl(context->renderer, error))
        return false;
    context->plan.capabilities = vat_get_capabilities(context->renderer);
    return true;
}

static vat_context *create(const vat_desc *desc, vat_error *error) {
    if (desc->max_texture_size && desc->max_texture_size < VAT_MIN_TEXTURE_SIZE) {
        vat_fail(error, VAT_ERROR_ARGUMENT, "max_texture_size must be at least %d",
                 VAT_MIN_TEXTURE_SIZE);
        return NULL;
    }
    if (!vat_check_allocator(&desc->allocator, error))
        return NULL;
    vat_context *context = vat_allocate(&desc->allocator, 1, sizeof *context);
    if (context) {
        context->desc = *desc;
        context->environment = (vat_environment){desc->allocator, desc->log, desc->log_user,
                                                 desc->parallel_for, desc->parallel_user};
        vat_init_context_plan(&context->plan, &context->environment);
        if (desc->no_gl)
            return context;
        context->renderer = vat_create_renderer(&context->environment, &context->desc);
    }
    if (!context || !context->renderer)
        vat_fail(error, VAT_ERROR_MEMORY, "out of memory");
    else if (open_gl(context, error))
        return context;
    vat_destroy(context);
    return NULL;
}

vat_context *vat_create(const vat_desc *desc, vat_error *error) {
    const vat_desc defaults = {0};
    desc = desc ? desc : &defaults;
    vat_error failure;
    vat_context *context = create(desc, &failure);
    if (!context)
        vat_log(desc->log, desc->log_user, &failure);
    if (!context && error)
        *error = failure;
    return context;
}

void vat_destroy(vat_context *context) {
    if (!context)
        return;
    while (context->crowds)
        vat_destroy_crowd(&context->crowds->crowd);
    while (context->models)
        vat_free_model(context->models);
    vat_destroy_renderer(context->renderer);
    vat_release_context_plan(&context->plan);
    vat_allocator allocator = context->desc.allocator;
    vat_release(&allocator, context);
}

static void close_gl(vat_context *context, bool lost) {
    vat_close_gl(context->renderer, lost);
    for (vat_drawn_crowd *crowd = context->crowds; crowd; crowd = crowd->next)
        vat_forget_crowd(crowd, true);
    for (vat_loaded_model *model = context->models; model; model = model->next)
        vat_remove_from_gpu(context, &model->gpu);
}

void vat_lose_gl(vat_context *context) {
    if (context && context->renderer)
        close_gl(context, true);
}

static bool rebuild(vat_context *context) {
    for (vat_loaded_model *model = context->models; model; model = model->next) {
        model->gpu = vat_add_to_gpu(context, model->model.asset, &model->desc);
        if (!model->gpu)
            return false;
    }
    if (vat_upload_models(context))
        return false;
    for (vat_drawn_crowd *crowd = context->crowds; crowd; crowd = crowd->next)
        for (uint32_t i = 0; i < crowd->crowd.models.entries.count; i++)
            if (crowd->crowd.models.entries.items[i].model && vat_join_plan(crowd, i))
                return false;
    return true;
}

vat_result vat_restore_gl(vat_context *context) {
    if (!context || !context->renderer)
        return context ? VAT_OK : VAT_ERROR_ARGUMENT;
    close_gl(context, true);
    vat_error error;
    if (!open_gl(context, &error))
        return vat_report(&context->environment, error.code, "%s", error.message);
    if (rebuild(context))
        return VAT_OK;
    close_gl(context, false);
    return context->environment.error.code;
}
