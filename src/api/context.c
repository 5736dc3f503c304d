#include "context.h"

vat_result vat_submit(vat_context *context) {
    vat_commands *commands = &context->plan.commands;
    vat_result result = commands->failed ? vat_report_memory(&context->environment) : VAT_OK;
    if (vat_has_gl(context->renderer)) {
        if (!vat_run_commands(context->renderer, commands))
            result = context->environment.error.code;
        context->plan.capabilities = vat_get_capabilities(context->renderer);
    }
    context->upload_bytes += commands->upload_bytes;
    vat_finish_commands(commands);
    return result;
}

vat_result vat_upload_models(vat_context *context) {
    if (context->plan.up_to_date)
        return VAT_OK;
    vat_result result = vat_plan_models(&context->plan);
    if (result)
        vat_cancel_commands(&context->plan.commands);
    else
        result = vat_submit(context);
    if (!result)
        return VAT_OK;
    vat_forget_models(&context->plan);
    vat_submit(context);
    return result;
}

int vat_get_version(void) {
    return VAT_VERSION;
}

const vat_error *vat_last_error(const vat_context *context) {
    static const vat_error missing = {VAT_ERROR_ARGUMENT, "the context is NULL"};
    return context ? &context->environment.error : &missing;
}
