// The state, uniforms and textures that a draw needs.
#include "renderer.h"

void vat_set_plain_drawing(vat_job *job, bool colors) {
    vat_guard *guard = &job->guard;
    vat_set_state(guard, GL_BLEND, true);
    vat_set_states(guard, GL_BLEND_EQUATION_RGB, (GLint[4]){GL_FUNC_ADD, GL_FUNC_ADD});
    vat_set_states(guard, GL_COLOR_WRITEMASK, (GLint[4]){colors, colors, colors, colors});
    vat_set_state(guard, GL_RASTERIZER_DISCARD, false);
    vat_set_state(guard, GL_SAMPLE_ALPHA_TO_COVERAGE, false);
    if (!job->gl->is_es) {
        vat_set_state(guard, GL_PRIMITIVE_RESTART, false);
        vat_set_state(guard, GL_COLOR_LOGIC_OP, false);
    }
}

static void bind_textures(vat_job *job, const vat_view *view, const vat_pass *pass) {
    unsigned switches = pass->program->switches;
    vat_bind_store(job, &pass->bank->data, VAT_UNIT_DATA);
    vat_bind_store(job, &pass->bank->tables, VAT_UNIT_TABLES);
    if (switches & VAT_SWITCH_LISTED)
        vat_bind_store(job, view->records, VAT_UNIT_RECORDS);
    if (switches & VAT_SWITCH_LISTED && switches & VAT_SWITCH_FADE)
        vat_bind_store(job, view->fades, VAT_UNIT_FADES);
    if (pass->corners)
        vat_bind_store(job, pass->corners, VAT_UNIT_CORNERS);
    // Spare samplers share the first page: WebGL refuses a draw over what their own units may hold.
    GLint units[VAT_MAX_PAGES];
    for (GLint i = 0; i < VAT_MAX_PAGES; i++) {
        units[i] = VAT_UNIT_PAGES + (i < pass->pages->count ? i : 0);
        if (i < pass->pages->count)
            vat_bind_texture(&job->guard, units[i], GL_TEXTURE_2D, pass->pages->textures[i]);
    }
    if (vat_samplers_of(switches) > 1)
        job->gl->Uniform1iv(pass->program->uniforms.pages, vat_samplers_of(switches), units);
}

static void set_uniforms(const vat_gl *gl, const vat_view *view, const vat_pass *pass) {
    const vat_program *program = pass->program;
    gl->UniformMatrix4fv(program->uniforms.view_projection, 1, false, view->view_projection);
    gl->Uniform4fv(program->uniforms.clock, 1, view->clock);
    gl->Uniform1ui(program->uniforms.frame_base, pass->frame_base);
    if (program->uniforms.only >= 0)
        gl->Uniform1i(program->uniforms.only, -1);
    if (program->uniforms.options >= 0)
        gl->Uniform3fv(program->uniforms.options, 1,
                       (float[]){view->srgb, (float)pass->pages->straight, view->least_alpha});
    if (program->uniforms.light >= 0) {
        float light[9];
        memcpy(light, view->light, sizeof light);
        gl->Uniform3fv(program->uniforms.light, 3, light);
    }
}

void vat_use_pass(vat_job *job, const vat_view *view, const vat_pass *pass) {
    GLint kept = pass->program->switches & VAT_SWITCH_DUAL ? GL_SRC1_COLOR : GL_ONE_MINUS_SRC_ALPHA;
    vat_set_state(&job->guard, GL_CURRENT_PROGRAM, pass->program->name);
    vat_set_states(&job->guard, GL_BLEND_SRC_RGB,
                   (GLint[4]){GL_ONE, kept, GL_ONE, GL_ONE_MINUS_SRC_ALPHA});
    bind_textures(job, view, pass);
    set_uniforms(job->gl, view, pass);
}

void vat_draw_indices(vat_job *job, const vat_asset *asset, uint32_t first, uint32_t count,
                      uint32_t instances) {
    size_t size = vat_index_bytes(asset);
    GLenum type = size == sizeof(uint16_t) ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT;
    if (instances)
        job->gl->DrawElementsInstanced(GL_TRIANGLES, (GLsizei)count, type,
                                       vat_gl_offset(first * size), (GLsizei)instances);
    else
        job->gl->DrawElements(GL_TRIANGLES, (GLsizei)count, type, vat_gl_offset(first * size));
}
