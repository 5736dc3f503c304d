#include "programs.h"

#include <stdio.h>
#include <string.h>

enum {
    LOG_BYTES = 400,
};

static const char *shading_of(vat_variant variant, const char *shading) {
    return variant & VAT_SWITCH(SHADING) ? shading : "";
}

const vat_program *vat_find_program(const vat_programs *programs, vat_variant variant,
                                    const char *shading) {
    for (const vat_program *program = programs->first; program; program = program->next)
        if (program->variant == variant &&
            strcmp(program->shading, shading_of(variant, shading)) == 0)
            return program;
    return NULL;
}

// Asks for no result, so the driver may go on with it while the next one starts.
static void start_program(const vat_gl *gl, vat_program *program,
                          const vat_program_request *request, vat_shader_source *source) {
    program->name = gl->CreateProgram();
    for (int stage = 0; program->name && stage < 2; stage++) {
        GLuint shader = gl->CreateShader(stage ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        program->shaders[stage] = shader;
        if (!shader)
            return;
        vat_write_shader_source(source, request, stage);
        gl->ShaderSource(shader, source->count, source->pieces, NULL);
        gl->CompileShader(shader);
        gl->AttachShader(program->name, shader);
    }
    if (program->name)
        gl->LinkProgram(program->name);
}

// They live on for as long as the program does, but Emscripten forgets their names at once. So this
// waits until their logs have been read.
static void delete_shaders(const vat_gl *gl, vat_program *program) {
    for (int stage = 0; stage < 2; stage++) {
        if (program->shaders[stage])
            gl->DeleteShader(program->shaders[stage]);
        program->shaders[stage] = 0;
    }
}

static bool add_program(vat_gl_scope *scope, vat_programs *programs, vat_variant variant,
                        const vat_commands *commands) {
    const vat_allocator *allocator = &scope->environment->allocator;
    vat_program_request request = {variant, scope->gl->is_es,
                                   shading_of(variant, commands->crowd_desc->shading),
                                   commands->mixing_shaders};
    size_t size = strlen(request.shading) + 1;
    vat_shader_source *source = vat_allocate(allocator, 1, sizeof *source);
    vat_program *program = source ? vat_allocate(allocator, 1, sizeof *program + size) : NULL;
    if (program) {
        program->next = programs->first;
        program->variant = variant;
        memcpy(program->shading, request.shading, size);
        programs->first = program;
        start_program(scope->gl, program, &request, source);
    }
    vat_release(allocator, source);
    return program || !vat_report_memory(scope->environment);
}

static void explain_failure(const vat_gl *gl, const vat_program *program, vat_error *error) {
    char log[LOG_BYTES] = "";
    for (int stage = 0; program->name && stage < 2; stage++) {
        GLint compiled = 0;
        if (program->shaders[stage])
            gl->GetShaderiv(program->shaders[stage], GL_COMPILE_STATUS, &compiled);
        if (compiled)
            continue;
        if (program->shaders[stage])
            gl->GetShaderInfoLog(program->shaders[stage], sizeof log, NULL, log);
        vat_fail(error, VAT_ERROR_GL, "GL could not compile %s: %s",
                 stage == 0          ? "the vertex shader"
                 : *program->shading ? "the crowd's `shading`"
                                     : "the fragment shader",
                 log);
        return;
    }
    if (program->name)
        gl->GetProgramInfoLog(program->name, sizeof log, NULL, log);
    vat_fail(error, VAT_ERROR_GL, "GL could not link the shaders: %s", log);
}

static GLint find_uniform(const vat_gl *gl, const vat_program *program, const char *name) {
    char whole[64];
    snprintf(whole, sizeof whole, "%s%s", vat_name_prefix(program->variant), name);
    return gl->GetUniformLocation(program->name, whole);
}

static bool finish_program(vat_gl_scope *scope, vat_program *program) {
    const vat_gl *gl = scope->gl;
    GLint linked = 0;
    if (program->name)
        gl->GetProgramiv(program->name, GL_LINK_STATUS, &linked);
    if (!linked)
        return false;
    delete_shaders(gl, program);
    vat_set_state(&scope->guard, GL_CURRENT_PROGRAM, program->name);
    for (int i = 0; i < VAT_SAMPLER_COUNT; i++)
        gl->Uniform1i(find_uniform(gl, program, vat_sampler_table[i].name),
                      vat_sampler_table[i].unit);
    for (int i = 0; i < VAT_UNIFORM_COUNT; i++)
        program->locations[i] = find_uniform(gl, program, vat_uniform_table[i].name);
    program->ready = true;
    return true;
}

// Each dual-source program has a twin without, which can draw in its place.
static bool finish_programs(vat_gl_scope *scope, vat_programs *programs) {
    vat_error error = {0}, dual_source_error = {0};
    for (vat_program *program = programs->first; program && !program->ready;
         program = program->next)
        if (!finish_program(scope, program))
            explain_failure(scope->gl, program,
                            program->variant & VAT_SWITCH(DUAL_SOURCE) ? &dual_source_error
                                                                       : &error);
    if (error.code)
        return !vat_report(scope->environment, error.code, "%s", error.message);
    if (dual_source_error.code)
        vat_advise(scope->environment,
                   "multiply and screen are approximated, because dual-source blending failed: %s",
                   dual_source_error.message);
    programs->dual_source_failed |= dual_source_error.code != VAT_OK;
    return true;
}

bool vat_compile_programs(vat_gl_scope *scope, vat_programs *programs,
                          const vat_commands *commands) {
    for (size_t i = 0; i < commands->list.count; i++) {
        const vat_command *command = &commands->list.items[i];
        if (command->kind == VAT_COMPILE &&
            !vat_find_program(programs, command->as.variant, commands->crowd_desc->shading) &&
            !add_program(scope, programs, command->as.variant, commands))
            return false;
    }
    return !programs->first || programs->first->ready || finish_programs(scope, programs);
}

void vat_delete_programs(const vat_allocator *allocator, const vat_gl *gl, vat_programs *programs,
                         bool all) {
    for (vat_program **link = &programs->first; *link;) {
        vat_program *program = *link;
        if (program->ready && !all) {
            link = &program->next;
            continue;
        }
        *link = program->next;
        if (gl) {
            delete_shaders(gl, program);
            gl->DeleteProgram(program->name);
        }
        vat_release(allocator, program);
    }
    programs->dual_source_failed &= !all;
}
