// Shader programs, compiled once for each set of switches and kept with the context.
#include "renderer.h"

enum {
    LOG_BYTES = 400,
};

static bool attach_shader(vat_job *job, const vat_program *program, bool fragment) {
    const vat_gl *gl = job->gl;
    vat_source source = vat_shader_source(program->switches, fragment, gl->is_es, program->shading);
    GLuint shader = gl->CreateShader(fragment ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
    GLint compiled = 0;
    char log[LOG_BYTES] = "";
    if (shader) {
        gl->ShaderSource(shader, source.count, source.pieces, NULL);
        gl->CompileShader(shader);
        gl->GetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
        if (compiled)
            gl->AttachShader(program->name, shader);
        else
            gl->GetShaderInfoLog(shader, sizeof log, NULL, log);
        gl->DeleteShader(shader);
    }
    if (!compiled)
        vat_report(job->context, VAT_ERROR_GL, "GL could not compile %s: %s",
                   !fragment           ? "the vertex shader"
                   : *program->shading ? "the crowd's `shading`"
                                       : "the fragment shader",
                   log);
    return compiled;
}

static bool link_program(vat_job *job, vat_program *program) {
    const vat_gl *gl = job->gl;
    GLint linked = 0;
    char log[LOG_BYTES] = "";
    program->name = gl->CreateProgram();
    if (program->name) {
        if (!attach_shader(job, program, false) || !attach_shader(job, program, true))
            return false;
        gl->LinkProgram(program->name);
        gl->GetProgramiv(program->name, GL_LINK_STATUS, &linked);
        if (!linked)
            gl->GetProgramInfoLog(program->name, sizeof log, NULL, log);
    }
    if (!linked)
        vat_report(job->context, VAT_ERROR_GL, "GL could not link the shaders: %s", log);
    return linked;
}

static void find_uniforms(vat_job *job, vat_program *program) {
    static const char *const samplers[VAT_UNIT_PAGES] = {"u_data", "u_tables", "u_records",
                                                         "u_fades", "u_corners"};
    const vat_gl *gl = job->gl;
    GLuint name = program->name;
    vat_set_state(&job->guard, GL_CURRENT_PROGRAM, name);
    for (GLint unit = 0; unit < VAT_UNIT_PAGES; unit++)
        gl->Uniform1i(gl->GetUniformLocation(name, samplers[unit]), unit);
    program->uniforms.view_projection = gl->GetUniformLocation(name, "u_view_projection");
    program->uniforms.clock = gl->GetUniformLocation(name, "u_clock");
    program->uniforms.frame_base = gl->GetUniformLocation(name, "u_frame_base");
    program->uniforms.only = gl->GetUniformLocation(name, "u_only");
    program->uniforms.options = gl->GetUniformLocation(name, "u_options");
    program->uniforms.light = gl->GetUniformLocation(name, "u_light");
    program->uniforms.sheet = gl->GetUniformLocation(name, "u_sheet");
    program->uniforms.pages = gl->GetUniformLocation(name, "u_pages");
    gl->Uniform1i(program->uniforms.pages, VAT_UNIT_PAGES);
}

static void free_program(vat_context *context, vat_program *program) {
    const vat_gl *gl = vat_live_gl(context);
    if (gl)
        gl->DeleteProgram(program->name);
    vat_release(vat_allocator_of(context), program);
}

const vat_program *vat_need_program(vat_job *job, unsigned switches, const char *shading) {
    vat_device *device = job->context->device;
    switches |= shading ? VAT_SWITCH_SHADING : 0;
    shading = shading ? shading : "";
    for (const vat_program *program = device->programs; program; program = program->next)
        if (program->switches == switches && strcmp(program->shading, shading) == 0)
            return program;
    size_t size = strlen(shading) + 1;
    vat_program *program = vat_allocate(vat_allocator_of(job->context), 1, sizeof *program + size);
    if (!program) {
        vat_report_memory(job->context);
        return NULL;
    }
    program->switches = switches;
    memcpy(program->shading, shading, size);
    if (!link_program(job, program)) {
        free_program(job->context, program);
        return NULL;
    }
    find_uniforms(job, program);
    program->next = device->programs;
    device->programs = program;
    return program;
}

void vat_drop_programs(vat_context *context) {
    while (context->device->programs) {
        vat_program *program = context->device->programs;
        context->device->programs = program->next;
        free_program(context, program);
    }
}
