// A context's hold on GL: made, lost and restored.
#include "renderer.h"

static void open_job(vat_job *job, vat_context *context, bool restores) {
    job->context = context;
    job->gl = &context->device->gl;
    job->upload_bytes = 0;
    vat_open_guard(&job->guard, job->gl, restores);
}

void vat_begin_job(vat_job *job, vat_context *context) {
    open_job(job, context, !context->desc.skip_state_restore);
}

void vat_begin_aside(vat_job *job, vat_context *context) {
    open_job(job, context, true);
}

static bool open_device(vat_context *context, vat_error *error) {
    vat_device *device = context->device;
    if (!vat_load_gl(&device->gl, &context->desc, error))
        return false;
    device->lost = false;
    device->gl.GenFramebuffers(1, &device->framebuffer);
    return true;
}

static void drop_objects(vat_context *context) {
    const vat_gl *gl = vat_live_gl(context);
    for (vat_crowd *crowd = context->crowds; crowd; crowd = crowd->next)
        vat_drop_crowd(crowd);
    for (vat_model *model = context->models; model; model = model->next)
        vat_drop_model(model);
    vat_drop_programs(context);
    if (gl)
        gl->DeleteFramebuffers(1, &context->device->framebuffer);
    context->device->lost = true;
}

static void drop_device(vat_context *context) {
    drop_objects(context);
    vat_release(vat_allocator_of(context), context->device);
}

static const vat_backend backend = {vat_upload_model, vat_drop_model, vat_prepare_crowd,
                                    vat_drop_crowd, drop_device};

static vat_context *create(const vat_desc *desc, vat_error *error) {
    if (desc->max_texture_size && desc->max_texture_size < VAT_MIN_TEXTURE_SIZE) {
        vat_fail(error, VAT_ERROR_ARGUMENT, "max_texture_size must be at least %d",
                 VAT_MIN_TEXTURE_SIZE);
        return NULL;
    }
    vat_context *context = vat_create_context(desc, error);
    if (!context || desc->no_gl)
        return context;
    context->device = vat_allocate(&desc->allocator, 1, sizeof *context->device);
    if (context->device) {
        context->device->lost = true;
        context->backend = &backend;
        if (open_device(context, error))
            return context;
    } else {
        vat_fail(error, VAT_ERROR_MEMORY, "out of memory");
    }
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

void vat_lose_gl(vat_context *context) {
    if (!context || !context->device)
        return;
    context->device->lost = true;
    drop_objects(context);
}

vat_result vat_restore_gl(vat_context *context) {
    if (!context || !context->device)
        return context ? VAT_OK : VAT_ERROR_ARGUMENT;
    vat_lose_gl(context);
    vat_error error;
    if (!open_device(context, &error))
        return vat_report(context, error.code, "%s", error.message);
    bool restored = true;
    for (vat_model *model = context->models; restored && model; model = model->next)
        restored = vat_upload_model(model);
    for (vat_crowd *crowd = context->crowds; restored && crowd; crowd = crowd->next)
        restored = crowd->members.count == 0 || vat_prepare_crowd(crowd);
    if (restored)
        return VAT_OK;
    drop_objects(context);
    return context->error.code;
}
