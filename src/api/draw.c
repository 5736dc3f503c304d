// Drawing a crowd: playback settles, the plan is made, and the renderer carries it out.
#include "crowds.h"

#include "base/geometry.h"
#include "plan/draws.h"

vat_result vat_set_light(vat_crowd *crowd, const vat_light *light) {
    if (!crowd)
        return VAT_ERROR_ARGUMENT;
    if (!light || !vat_all_finite(light->direction, 3) || !vat_all_finite(light->color, 3) ||
        !vat_all_finite(light->ambient, 3))
        return vat_report(crowd->environment, VAT_ERROR_ARGUMENT, "a light needs finite numbers");
    vat_drawn(crowd)->light = *light;
    float *d = vat_drawn(crowd)->light.direction;
    float length = sqrtf(d[0] * d[0] + d[1] * d[1] + d[2] * d[2]);
    for (int i = 0; i < 3 && length > 0; i++)
        d[i] /= length;
    return VAT_OK;
}

static vat_result check_draw(vat_crowd *crowd, const float *view_projection,
                             const vat_draw_desc *desc) {
    vat_environment *environment = crowd->environment;
    const vat_renderer *renderer = vat_drawn(crowd)->context->renderer;
    if (!view_projection || !vat_all_finite(view_projection, 16))
        return vat_report(environment, VAT_ERROR_ARGUMENT, "a draw needs a finite view_projection");
    if (desc->view && desc->view->crowd != vat_drawn(crowd))
        return vat_report(environment, VAT_ERROR_ARGUMENT, "the view is of another crowd");
    if (!renderer)
        return vat_report(environment, VAT_ERROR_UNSUPPORTED, "a context with `no_gl` cannot draw");
    if (!vat_has_gl(renderer))
        return vat_report(environment, VAT_ERROR_GL,
                          "the GL context is lost: call vat_restore_gl()");
    if (desc->depth_only && crowd->models.count > 0 && !vat_is_3d(crowd) &&
        !crowd->desc.discard_clear)
        return vat_report(environment, VAT_ERROR_ARGUMENT,
                          "a depth-only draw in 2D needs `discard_clear` in the crowd's desc");
    return VAT_OK;
}

static vat_camera camera_of(const vat_drawn_crowd *drawn, const float *view_projection,
                            const vat_draw_desc *desc) {
    int viewport[] = {desc->viewport[0], desc->viewport[1]};
    bool needs_pixels = drawn->crowd.desc.lod || drawn->crowd.desc.auto_step_pixels > 0;
    if (needs_pixels && (viewport[0] <= 0 || viewport[1] <= 0))
        vat_read_viewport_size(drawn->context->renderer, viewport);
    vat_camera camera = vat_make_camera(view_projection, viewport);
    camera.reversed_z = desc->reversed_z;
    return camera;
}

// GL refuses dual-source blending into a target with more than one draw buffer.
static bool can_blend_dual_source(const vat_drawn_crowd *drawn, const vat_draw_desc *desc) {
    const vat_context *context = drawn->context;
    return context->plan.capabilities.dual_source && !desc->several_draw_buffers &&
           drawn->plan.meshes.effects & VAT_SHOWN_DUAL_BLEND &&
           (context->desc.skip_state_restore || !vat_has_several_draw_buffers(context->renderer));
}

static vat_draw_counts plan_frame(vat_drawn_crowd *drawn, const vat_camera *camera,
                                  const vat_draw_desc *desc) {
    vat_context_plan *context = &drawn->context->plan;
    vat_crowd *crowd = &drawn->crowd;
    vat_view_plan *view = desc->view ? &desc->view->plan : &drawn->default_view.plan;
    if (drawn->plan.groups.listed || desc->ranged)
        vat_settle_order(crowd->environment, &crowd->order, &crowd->instances);
    if (desc->ranged)
        vat_keep_view_in_order(view, crowd);
    context->commands.crowd_desc = &crowd->desc;
    vat_plan_crowd(context, &drawn->plan, crowd);
    vat_attachment_scene attached = vat_attachment_scene_of(&drawn->plan, crowd);
    const vat_attachment_calls *calls = context->attachment_calls;
    if (calls)
        calls->plan_attachments(context, &drawn->plan.attachments, &attached);
    vat_clear_changes(&crowd->changes);
    vat_scene scene = vat_scene_of(context, &drawn->plan, crowd);
    if (!context->commands.failed)
        vat_plan_view(context, view, &scene, &drawn->plan.data, camera);
    vat_palette_scene poses = vat_palette_scene_of(&drawn->plan, crowd);
    bool draws = !desc->ranged || desc->count > 0;
    if (calls)
        calls->plan_parent_matrices(context, &drawn->plan.attachments, view, &attached, draws);
    vat_plan_palettes(context, &drawn->plan.palettes, view, &poses, draws);
    if (context->commands.failed)
        return (vat_draw_counts){0};
    return vat_plan_draws(
        context, &drawn->plan, view,
        &(vat_draw_request){crowd, desc, &drawn->light, can_blend_dual_source(drawn, desc)});
}

static void note_draw(vat_drawn_crowd *drawn, vat_draw_counts counts) {
    const vat_commands *commands = &drawn->context->plan.commands;
    drawn->info = (vat_crowd_info){.drawn = (int)counts.drawn,
                                   .flipbooks = (int)counts.flipbooks,
                                   .draw_calls = commands->draw_calls,
                                   .offscreen_draws = commands->offscreen_draws,
                                   .triangles = commands->triangles};
    if (!counts.split || drawn->told_of_split)
        return;
    drawn->told_of_split = true;
    vat_advise(drawn->crowd.environment,
               "a crowd takes several draws, because of the textures that page_texture gives: one "
               "draw can bind %d of them, or one fewer beside pages of the library's own",
               VAT_MAX_PAGE_TEXTURES);
}

vat_result vat_draw_with(vat_crowd *crowd, const float *view_projection,
                         const vat_draw_desc *desc) {
    const vat_draw_desc defaults = {0};
    desc = desc ? desc : &defaults;
    vat_result result = crowd ? check_draw(crowd, view_projection, desc) : VAT_ERROR_ARGUMENT;
    if (result)
        return result;
    vat_drawn_crowd *drawn = vat_drawn(crowd);
    drawn->info = (vat_crowd_info){0};
    size_t uploaded_before = drawn->context->upload_bytes;
    result = crowd->models.count > 0 ? vat_upload_models(drawn->context) : VAT_OK;
    if (result || crowd->models.count == 0)
        return result;
    vat_camera camera = camera_of(drawn, view_projection, desc);
    note_draw(drawn, plan_frame(drawn, &camera, desc));
    result = vat_submit(drawn->context);
    drawn->info.upload_bytes = drawn->context->upload_bytes - uploaded_before;
    if (result) {
        drawn->info = (vat_crowd_info){0};
        vat_forget_models(&drawn->context->plan);
        vat_forget_crowd(drawn, false);
    }
    return result;
}

vat_result vat_draw(vat_crowd *crowd, const float *view_projection) {
    return vat_draw_with(crowd, view_projection, NULL);
}
