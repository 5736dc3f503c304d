#include "renderer.h"

#include "draw.h"

struct vat_renderer {
    vat_environment *environment;
    const vat_desc *desc;
    bool has_gl;
    vat_gl gl;
    vat_objects objects;
    vat_programs programs;
};

vat_renderer *vat_create_renderer(vat_environment *environment, const vat_desc *desc) {
    vat_renderer *renderer = vat_allocate(&environment->allocator, 1, sizeof *renderer);
    if (renderer)
        *renderer = (vat_renderer){environment, desc};
    return renderer;
}

void vat_destroy_renderer(vat_renderer *renderer) {
    if (!renderer)
        return;
    vat_close_gl(renderer, false);
    vat_release(&renderer->environment->allocator, renderer);
}

bool vat_open_gl(vat_renderer *renderer, vat_error *error) {
    renderer->has_gl = vat_load_gl(&renderer->gl, renderer->desc, error);
    if (renderer->has_gl)
        vat_open_objects(&renderer->gl, &renderer->objects);
    return renderer->has_gl;
}

void vat_close_gl(vat_renderer *renderer, bool lost) {
    const vat_gl *gl = renderer->has_gl && !lost ? &renderer->gl : NULL;
    vat_close_objects(&renderer->environment->allocator, gl, &renderer->objects);
    vat_delete_programs(&renderer->environment->allocator, gl, &renderer->programs, true);
    renderer->has_gl = false;
}

bool vat_has_gl(const vat_renderer *renderer) {
    return renderer && renderer->has_gl;
}

vat_capabilities vat_get_capabilities(const vat_renderer *renderer) {
    return (vat_capabilities){.max_texture_size = renderer->gl.max_texture_size,
                              .instancing = !renderer->desc->no_instancing,
                              .dual_source = renderer->gl.has_dual_source &&
                                             !renderer->programs.dual_source_failed,
                              .textures_from_memory = renderer->gl.is_webgl};
}

void vat_read_viewport_size(const vat_renderer *renderer, int size[2]) {
    GLint viewport[4] = {0};
    renderer->gl.GetIntegerv(GL_VIEWPORT, viewport);
    size[0] = viewport[2];
    size[1] = viewport[3];
}

bool vat_has_several_draw_buffers(const vat_renderer *renderer) {
    GLint buffer = 0;
    for (GLint i = 1; !buffer && i < renderer->gl.max_draw_buffers; i++)
        renderer->gl.GetIntegerv((GLenum)(GL_DRAW_BUFFER0 + i), &buffer);
    return buffer != 0;
}

static bool run_draw(vat_renderer *renderer, vat_gl_scope *scope, const vat_commands *commands,
                     const vat_draw_call *draw) {
    const vat_program *program =
        vat_find_program(&renderer->programs, draw->variant, commands->crowd_desc->shading);
    if (!program)
        return !vat_report(scope->environment, VAT_ERROR_GL,
                           "shader variant %#x was never compiled", (unsigned)draw->variant);
    return vat_run_draw(scope, &renderer->objects, program, draw,
                        draw->offscreen ? NULL : commands->crowd_desc);
}

static bool run_command(vat_renderer *renderer, vat_gl_scope *scope, const vat_commands *commands,
                        const vat_command *command) {
    vat_objects *objects = &renderer->objects;
    switch (command->kind) {
    case VAT_CREATE_ARRAY:
        return vat_run_create_array(scope, objects, command);
    case VAT_CREATE_IMAGE:
        return vat_run_create_image(scope, objects, command);
    case VAT_REFILL:
        return vat_run_refill(scope, objects, command);
    case VAT_DRAW:
        return run_draw(renderer, scope, commands, &commands->draws.items[command->as.draw]);
    case VAT_WRITE_ARRAY:
        vat_run_write_array(scope, objects, command);
        break;
    case VAT_WRITE_IMAGE:
        vat_run_write_image(scope, objects, command);
        break;
    case VAT_COPY:
        vat_run_copy(scope, objects, command);
        break;
    case VAT_SET_SAMPLING:
        vat_run_set_sampling(scope, objects, command);
        break;
    case VAT_MAKE_MIPMAPS:
        vat_run_make_mipmaps(scope, objects, command);
        break;
    case VAT_SET_TARGET:
        vat_run_set_target(scope, objects, command);
        break;
    case VAT_CLEAR:
        vat_run_clear(scope, command->as.image.area);
        break;
    case VAT_COMPILE: // all of these have run together
        break;
    }
    return true;
}

// The plan cannot do this itself, as the staged bytes move while the list grows.
static vat_command bypass_staging(const vat_renderer *renderer, const vat_commands *commands,
                                  vat_command command) {
    if (vat_get_capabilities(renderer).textures_from_memory && command.kind == VAT_COPY &&
        command.as.array.source == VAT_STAGING_BUFFER &&
        renderer->objects.by_id.items[command.object].kind > VAT_INDEX_BUFFER) {
        command.kind = VAT_WRITE_ARRAY;
        command.as.array.data = commands->staging.items + command.as.array.source_offset;
    }
    return command;
}

static bool reads_staging_buffer(const vat_commands *commands, const vat_command *command) {
    for (int i = 0; command->kind == VAT_DRAW && i < VAT_MAX_BINDINGS; i++)
        if (commands->draws.items[command->as.draw].bindings[i].buffer == VAT_STAGING_BUFFER)
            return true;
    return command->kind == VAT_COPY && command->as.array.source == VAT_STAGING_BUFFER;
}

static bool run_list(vat_renderer *renderer, vat_gl_scope *scope, const vat_commands *commands) {
    vat_objects *objects = &renderer->objects;
    if (!VAT_RESERVE(&renderer->environment->allocator, &objects->by_id, commands->id_count))
        return !vat_report_memory(renderer->environment);
    objects->by_id.count = commands->id_count;
    const vat_command staging = {
        VAT_REFILL, VAT_STAGING_BUFFER,
        .as.array = {VAT_VERTEX_BUFFER, 0, commands->staging.count, commands->staging.items}};
    bool ran = vat_compile_programs(scope, &renderer->programs, commands), is_staged = false;
    for (size_t i = 0; ran && i < commands->list.count; i++) {
        const vat_command command = bypass_staging(renderer, commands, commands->list.items[i]);
        if (!is_staged && reads_staging_buffer(commands, &command))
            ran = is_staged = vat_run_refill(scope, objects, &staging);
        ran = ran && run_command(renderer, scope, commands, &command);
    }
    return ran;
}

bool vat_run_commands(vat_renderer *renderer, const vat_commands *commands) {
    vat_gl_scope scope; // not zeroed, as its guards are large
    scope.environment = renderer->environment;
    scope.gl = &renderer->gl;
    vat_open_guard(&scope.guard, scope.gl, !renderer->desc->skip_state_restore);
    vat_open_guard(&scope.target_guard, scope.gl, true);
    bool ran =
        !commands->failed && (commands->list.count == 0 || run_list(renderer, &scope, commands));
    vat_close_guard(&scope.target_guard);
    vat_close_guard(&scope.guard);
    vat_delete_programs(&renderer->environment->allocator, scope.gl, &renderer->programs, false);
    for (size_t i = 1; i <= commands->retired_count; i++)
        vat_delete_object(scope.gl, &renderer->objects,
                          commands->free_ids.items[commands->free_ids.count - i]);
    return ran;
}
