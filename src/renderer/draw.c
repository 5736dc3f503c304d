// Drawing a crowd.
#include "renderer.h"

#include "base/geometry.h"

#include <cglm/mat4.h>

typedef struct drawing {
    vat_crowd *crowd;
    const vat_draw_desc *desc;
    vat_view view;
    vat_pass pass;    // the one in use
    bool translucent; // the second round of a 3D crowd
    vat_job job;
} drawing;

static void use_pass(drawing *d, vat_pass pass) {
    if (pass.program == d->pass.program && pass.bank == d->pass.bank && pass.pages == d->pass.pages)
        return;
    d->pass = pass;
    vat_use_pass(&d->job, &d->view, &pass);
    if (!d->crowd->desc.set_uniforms)
        return;
    d->crowd->desc.set_uniforms(pass.program->name, d->crowd->desc.user);
    // The host may have gone to a texture unit of its own, behind the guard's back.
    d->job.gl->ActiveTexture(GL_TEXTURE0);
    vat_set_state(&d->job.guard, GL_ACTIVE_TEXTURE, GL_TEXTURE0);
}

static const vat_program *program_of(const vat_crowd *crowd, const vat_shape *shape) {
    return shape->programs[vat_is_3d(crowd) ? crowd->ever_mirrored : crowd->gpu->special]
                          [crowd->fading > 0];
}

// The batch as elements of the list that is on the GPU.
static vat_batch entries_of(const vat_crowd_gpu *gpu, vat_batch batch) {
    if (gpu->route != VAT_ROUTE_CHUNKS)
        return batch;
    const uint32_t *starts = gpu->entry_starts.items;
    return (vat_batch){starts[batch.first],
                       starts[batch.first + batch.count] - starts[batch.first]};
}

static void draw_numbered(drawing *d, vat_batch batch) {
    vat_crowd_gpu *gpu = d->crowd->gpu;
    vat_batch entries = entries_of(gpu, batch);
    if (entries.count == 0)
        return;
    vat_use_feed(&d->job, gpu, &gpu->numbered, entries.first);
    if (batch.as == VAT_AS_FLIPBOOK)
        d->job.gl->DrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, (GLsizei)entries.count);
    else
        d->job.gl->DrawElementsInstanced(GL_TRIANGLES, VAT_CHUNK_INDICES, GL_UNSIGNED_SHORT, NULL,
                                         (GLsizei)entries.count);
    d->crowd->info.draw_calls++;
}

static void draw_flipbooks(drawing *d, vat_batch batch) {
    const vat_crowd_gpu *gpu = d->crowd->gpu;
    const vat_flipbooks *books = &gpu->flipbooks;
    const vat_program *program = books->programs[d->crowd->fading > 0];
    const vat_bank *bank =
        gpu->route == VAT_ROUTE_CHUNKS ? &gpu->bank : &d->crowd->members.items->model->gpu->bank;
    use_pass(d, (vat_pass){program, bank, 0, &books->sheet, &books->table});
    d->job.gl->Uniform2fv(program->uniforms.sheet, 1,
                          (float[]){(float)books->columns, (float)books->rows});
    draw_numbered(d, batch);
    d->crowd->info.flipbooks += (int)batch.count;
}

static void draw_chunks(drawing *d, vat_batch batch) {
    const vat_crowd_gpu *gpu = d->crowd->gpu;
    use_pass(d, (vat_pass){program_of(d->crowd, gpu->shapes), &gpu->bank, 0,
                           &gpu->group_pages[batch.group], &gpu->corners});
    draw_numbered(d, batch);
}

// Outside chunks, each member is a group of its own.
static void draw_meshes(drawing *d, vat_batch batch) {
    vat_crowd *crowd = d->crowd;
    const vat_member *member = &crowd->members.items[batch.group];
    const vat_model *model = member->model;
    vat_shape *shape = &crowd->gpu->shapes[batch.group];
    uint32_t first = d->translucent ? shape->opaque_count : 0;
    uint32_t count = (d->translucent ? shape->index_count : shape->opaque_count) - first;
    if (count == 0)
        return;
    const vat_program *program = program_of(crowd, shape);
    bool singly = crowd->gpu->route == VAT_ROUTE_SINGLY;
    use_pass(d, (vat_pass){program, &model->gpu->bank, member->frame_base, &model->gpu->pages});
    if (vat_is_3d(crowd)) {
        vat_set_state(&d->job.guard, GL_CULL_FACE, !(program->switches & VAT_SWITCH_CUTOUT));
        vat_set_state(&d->job.guard, GL_DEPTH_WRITEMASK, !d->translucent);
    }
    vat_use_feed(&d->job, crowd->gpu, &shape->feed, singly ? 0 : batch.first);
    for (uint32_t i = batch.first; singly && i < batch.first + batch.count; i++) {
        d->job.gl->Uniform1i(program->uniforms.only, (GLint)crowd->list[i]);
        vat_draw_indices(&d->job, model->asset, first, count, 0);
    }
    if (!singly)
        vat_draw_indices(&d->job, model->asset, first, count, batch.count);
    crowd->info.draw_calls += singly ? (int)batch.count : 1;
}

static uint32_t count_shown_records(const vat_crowd *crowd, uint32_t first, uint32_t end) {
    if (end - first == crowd->count)
        return crowd->live - crowd->hidden;
    uint32_t shown = end - first;
    for (uint32_t index = first; crowd->hidden && index < end; index++)
        shown -= vat_is_hidden(crowd, index);
    return shown;
}

// Draws the places from `first` to `end`, and says how many instances show there.
static uint32_t draw_places(drawing *d, uint32_t first, uint32_t end) {
    const vat_crowd *crowd = d->crowd;
    uint32_t drawn = 0;
    if (crowd->gpu->route == VAT_ROUTE_DIRECT) {
        drawn = count_shown_records(crowd, first, end);
        if (drawn > 0)
            draw_meshes(d, (vat_batch){first, end - first});
        return drawn;
    }
    for (size_t i = 0; i < crowd->batches.count; i++) {
        vat_batch batch = crowd->batches.items[i];
        batch = d->desc->ranged ? vat_clip_batch(crowd, batch, first, end) : batch;
        drawn += batch.count;
        if (batch.count == 0)
            continue;
        if (batch.as == VAT_AS_FLIPBOOK)
            draw_flipbooks(d, batch);
        else if (crowd->gpu->route == VAT_ROUTE_CHUNKS)
            draw_chunks(d, batch);
        else
            draw_meshes(d, batch);
    }
    return drawn;
}

static void set_depth_and_culling(drawing *d) {
    vat_guard *guard = &d->job.guard;
    bool is_3d = vat_is_3d(d->crowd), writes = is_3d || d->desc->depth_only;
    vat_set_state(guard, GL_DEPTH_TEST, writes || d->desc->depth_test);
    if (writes || d->desc->depth_test) {
        vat_set_state(guard, GL_DEPTH_FUNC, d->desc->reversed_z ? GL_GEQUAL : GL_LEQUAL);
        vat_set_state(guard, GL_DEPTH_WRITEMASK, writes);
    }
    if (!is_3d) {
        vat_set_state(guard, GL_CULL_FACE, false);
        return;
    }
    // GL's usual projection has a negative determinant; a mirror or a flipped y changes that.
    mat4 matrix;
    memcpy(matrix, d->view.view_projection, sizeof matrix);
    vat_set_state(guard, GL_FRONT_FACE,
                  (glm_mat4_det(matrix) > 0) != d->desc->reversed_z ? GL_CW : GL_CCW);
    vat_set_state(guard, GL_CULL_FACE_MODE, GL_BACK);
}

static void aim(drawing *d, const float *view_projection) {
    vat_crowd *crowd = d->crowd;
    const vat_crowd_desc *desc = &crowd->desc;
    GLint viewport[4] = {0, 0, d->desc->viewport[0], d->desc->viewport[1]};
    if ((desc->lod || desc->auto_step_pixels > 0) && (viewport[2] <= 0 || viewport[3] <= 0))
        d->job.gl->GetIntegerv(GL_VIEWPORT, viewport);
    vat_set_camera(crowd, view_projection, viewport + 2);
    float auto_step = desc->auto_step_pixels > 0
                          ? desc->auto_step_pixels / vat_max(crowd->camera.pixels_per_unit, 1e-20f)
                          : 0;
    d->view = (vat_view){
        .view_projection = view_projection,
        .clock = {(float)(crowd->now - crowd->epochs[0]), (float)(crowd->now - crowd->epochs[1]),
                  crowd->interpolate, auto_step},
        .srgb = desc->srgb_target,
        .least_alpha = d->desc->depth_only   ? 0.5f
                       : desc->discard_clear ? 0.5f / 255
                                             : 0,
        .records = &crowd->gpu->records,
        .fades = &crowd->gpu->fades,
        .light = &crowd->light,
    };
}

static uint32_t clamp_place(int64_t place, uint32_t places) {
    return place < 0 ? 0 : place < places ? (uint32_t)place : places;
}

static bool draw(drawing *d) {
    vat_crowd *crowd = d->crowd;
    const vat_draw_desc *desc = d->desc;
    uint32_t places = vat_settle_order(crowd, desc->ranged);
    uint32_t first = desc->ranged ? clamp_place(desc->first, places) : 0;
    uint32_t end = desc->ranged ? clamp_place((int64_t)desc->first + desc->count, places) : places;
    if (!vat_upload_changes(&d->job, crowd))
        return false;
    if (first >= end)
        return true;
    vat_set_plain_drawing(&d->job, !desc->depth_only);
    set_depth_and_culling(d);
    crowd->info.drawn = (int)draw_places(d, first, end);
    if (vat_is_3d(crowd) && !desc->depth_only) {
        d->translucent = true;
        draw_places(d, first, end);
    }
    return true;
}

static vat_result check_draw(vat_crowd *crowd, const float *view_projection,
                             const vat_draw_desc *desc) {
    vat_context *context = crowd->context;
    if (!view_projection || !vat_all_finite(view_projection, 16))
        return vat_report(context, VAT_ERROR_ARGUMENT, "a draw needs a finite view_projection");
    if (!context->device)
        return vat_report(context, VAT_ERROR_UNSUPPORTED, "a context with `no_gl` cannot draw");
    if (context->device->lost)
        return vat_report(context, VAT_ERROR_GL, "the GL context is lost: call vat_restore_gl()");
    if (desc->depth_only && crowd->members.count > 0 && !vat_is_3d(crowd) &&
        !crowd->desc.discard_clear)
        return vat_report(context, VAT_ERROR_ARGUMENT,
                          "a depth-only draw in 2D needs `discard_clear` in the crowd's desc");
    return VAT_OK;
}

vat_result vat_draw_with(vat_crowd *crowd, const float *view_projection,
                         const vat_draw_desc *desc) {
    const vat_draw_desc defaults = {0};
    desc = desc ? desc : &defaults;
    vat_result result = crowd ? check_draw(crowd, view_projection, desc) : VAT_ERROR_ARGUMENT;
    if (result)
        return result;
    vat_crowd_info *info = &crowd->info;
    info->drawn = info->flipbooks = info->draw_calls = 0;
    info->upload_bytes = 0;
    if (crowd->members.count == 0)
        return VAT_OK;
    if (!crowd->gpu && !vat_prepare_crowd(crowd))
        return crowd->context->error.code;
    drawing d; // not zeroed whole, as the guard in it is large
    d.crowd = crowd;
    d.desc = desc;
    d.pass = (vat_pass){0};
    d.translucent = false;
    vat_begin_job(&d.job, crowd->context);
    aim(&d, view_projection);
    bool drew = draw(&d);
    vat_end_job(&d.job);
    info->upload_bytes = d.job.upload_bytes;
    return drew ? VAT_OK : crowd->context->error.code;
}

vat_result vat_draw(vat_crowd *crowd, const float *view_projection) {
    return vat_draw_with(crowd, view_projection, NULL);
}
