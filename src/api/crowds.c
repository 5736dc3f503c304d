#include "crowds.h"

#include "playback/attach.h"
#include "playback/events.h"
#include "playback/outfits.h"
#include "playback/replace.h"
#include "playback/spawn.h"

#include <math.h>

void vat_forget_crowd(vat_drawn_crowd *crowd, bool models) {
    vat_context *context = crowd->context;
    vat_forget_crowd_plan(&context->plan, &crowd->plan);
    for (vat_view *view = &crowd->default_view; view; view = view->next)
        vat_forget_view(&context->plan.commands, &view->plan);
    if (models)
        vat_release_groups(&context->environment.allocator, &crowd->plan.groups);
    vat_submit(context);
}

vat_crowd *vat_create_crowd(vat_context *context, const vat_crowd_desc *desc) {
    const vat_crowd_desc defaults = {0};
    desc = desc ? desc : &defaults;
    if (!context || vat_check_crowd_desc(&context->environment, desc))
        return NULL;
    vat_drawn_crowd *crowd = vat_allocate(&context->environment.allocator, 1, sizeof *crowd);
    if (!crowd) {
        vat_report_memory(&context->environment);
        return NULL;
    }
    crowd->context = context;
    crowd->next = context->crowds;
    context->crowds = crowd;
    crowd->default_view = (vat_view){crowd, .plan.detail = 1};
    crowd->light = (vat_light){{0.36f, 0.8f, 0.48f}, {0.75f, 0.75f, 0.75f}, {0.35f, 0.35f, 0.35f}};
    if (vat_init_crowd(&crowd->crowd, &context->environment, desc, context->crowds_made++) ==
        VAT_OK)
        return &crowd->crowd;
    vat_destroy_crowd(&crowd->crowd);
    return NULL;
}

void vat_destroy_crowd(vat_crowd *crowd) {
    if (!crowd)
        return;
    vat_drawn_crowd *drawn = vat_drawn(crowd), **link = &drawn->context->crowds;
    while (*link != drawn)
        link = &(*link)->next;
    *link = drawn->next;
    while (drawn->default_view.next)
        vat_destroy_view(drawn->default_view.next);
    vat_release_view(&drawn->context->plan.commands, &drawn->default_view.plan);
    vat_forget_crowd(drawn, true);
    for (size_t i = 0; i < crowd->models.entries.count; i++)
        vat_release_model(crowd->models.entries.items[i].model);
    vat_release_crowd(crowd);
    vat_release(&crowd->environment->allocator, drawn);
}

vat_view *vat_create_view(vat_crowd *crowd, const vat_view_desc *desc) {
    float detail = desc && desc->detail != 0 ? desc->detail : 1;
    if (!crowd)
        return NULL;
    if (!(detail > 0) || isinf(detail)) {
        vat_report(crowd->environment, VAT_ERROR_ARGUMENT,
                   "a view's detail must be finite and above 0, not %g", detail);
        return NULL;
    }
    int finest_level = desc ? desc->finest_level : 0;
    if (finest_level < 0) {
        vat_report(crowd->environment, VAT_ERROR_ARGUMENT,
                   "a view's finest_level must not be negative, and is %d", finest_level);
        return NULL;
    }
    vat_view *view = vat_allocate(&crowd->environment->allocator, 1, sizeof *view);
    if (!view) {
        vat_report_memory(crowd->environment);
        return NULL;
    }
    vat_view *first = &vat_drawn(crowd)->default_view;
    *view = (vat_view){vat_drawn(crowd), first->next, {detail, finest_level}};
    first->next = view;
    return view;
}

void vat_destroy_view(vat_view *view) {
    if (!view)
        return;
    vat_context *context = view->crowd->context;
    vat_view **link = &view->crowd->default_view.next;
    while (*link != view)
        link = &(*link)->next;
    *link = view->next;
    vat_release_view(&context->plan.commands, &view->plan);
    vat_submit(context);
    vat_release(&context->environment.allocator, view);
}

vat_result vat_compile_for(vat_drawn_crowd *crowd, uint32_t index, const vat_gpu_model *model,
                           vat_joining *joining) {
    *joining =
        vat_plan_joining(&crowd->context->plan, &crowd->plan.groups, &crowd->crowd, index, model);
    return vat_submit(crowd->context);
}

static void tell_if_lod_is_idle(vat_drawn_crowd *drawn, const vat_asset *asset) {
    bool is_idle = asset->kind.is_3d ? asset->info.level_count == 1
                                     : !drawn->context->plan.capabilities.instancing;
    if (!drawn->crowd.desc.lod || !is_idle || drawn->told_of_idle_lod)
        return;
    drawn->told_of_idle_lod = true;
    vat_advise(drawn->crowd.environment, "`lod` does nothing for %s",
               asset->kind.is_3d ? "a 3D model that has no levels of detail; `vat bake` makes them"
                                 : "a 2D crowd without instancing");
}

vat_result vat_join_plan(vat_drawn_crowd *crowd, uint32_t index) {
    const vat_gpu_model *model = vat_loaded(crowd->crowd.models.entries.items[index].model)->gpu;
    vat_joining joining;
    vat_result result = model ? vat_compile_for(crowd, index, model, &joining) : VAT_OK;
    if (!model || result)
        return result;
    vat_add_planned_model(&crowd->context->plan, &crowd->plan, &joining);
    tell_if_lod_is_idle(crowd, model->asset);
    return VAT_OK;
}

// The model's index in the crowd, which it joins if need be; -1 after a report.
static int join(vat_crowd *crowd, vat_model *model) {
    int index = model ? vat_find_model(&crowd->models, model) : -1;
    if (index >= 0)
        return index;
    index = vat_enter_model(crowd->environment, &crowd->models, model);
    if (index < 0)
        return -1;
    if (vat_join_plan(vat_drawn(crowd), (uint32_t)index)) {
        vat_erase_model(&crowd->environment->allocator, &crowd->models, index);
        return -1;
    }
    vat_loaded(model)->shares++;
    return index;
}

vat_result vat_add_model(vat_crowd *crowd, vat_model *model) {
    if (!crowd)
        return VAT_ERROR_ARGUMENT;
    return join(crowd, model) >= 0 ? VAT_OK : crowd->environment->error.code;
}

vat_result vat_remove_model(vat_crowd *crowd, vat_model *model) {
    if (!crowd)
        return VAT_ERROR_ARGUMENT;
    if (!model)
        return vat_report(crowd->environment, VAT_ERROR_ARGUMENT, "the model to remove is NULL");
    int index = vat_find_model(&crowd->models, model);
    if (index < 0)
        return vat_report(crowd->environment, VAT_ERROR_NOT_FOUND, "the model is not in the crowd");
    uint32_t instances = crowd->models.entries.items[index].instance_count;
    if (instances > 0)
        return vat_report(crowd->environment, VAT_ERROR_ARGUMENT,
                          "the model still has %u of the crowd's instances; remove them first",
                          (unsigned)instances);
    vat_drawn_crowd *drawn = vat_drawn(crowd);
    vat_remove_planned_model(&drawn->context->plan, &drawn->plan, (uint32_t)index);
    vat_erase_model(&crowd->environment->allocator, &crowd->models, index);
    if (crowd->models.count == 0)
        vat_forget_crowd(drawn, true); // the next model may be of the other dimension
    vat_drop_events_of(crowd, model->asset);
    vat_drop_mounts(&crowd->mounts, model);
    vat_release_model(model);
    return VAT_OK;
}

int vat_get_model_number(const vat_crowd *crowd, const vat_model *model) {
    return crowd && model ? vat_find_model(&crowd->models, model) : -1;
}

vat_instance vat_spawn(vat_crowd *crowd, const vat_spawn_desc *desc) {
    int model = crowd && vat_prepare_spawn(crowd, desc) == VAT_OK ? join(crowd, desc->model) : -1;
    return model < 0 ? (vat_instance){0} : vat_add_instance(crowd, desc, model);
}

vat_result vat_set_model(vat_crowd *crowd, vat_instance instance, vat_model *model) {
    uint32_t slot;
    vat_result result = vat_look_up(crowd, instance, &slot);
    result = result ? result : vat_prepare_remounting(crowd, slot, model);
    if (result)
        return result;
    int index = join(crowd, model);
    if (index < 0 || vat_carry_outfit(crowd, slot, index))
        return crowd->environment->error.code;
    vat_change_model(crowd, slot, index);
    return VAT_OK;
}
