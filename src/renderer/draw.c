#include "draw.h"

// Turns off whatever of the host's state would change the picture.
static void set_plain_output(vat_gl_scope *scope, bool colors) {
    vat_guard *guard = &scope->guard;
    vat_set_states(guard, GL_COLOR_WRITEMASK, (GLint[4]){colors, colors, colors, colors});
    vat_set_state(guard, GL_RASTERIZER_DISCARD, false);
    vat_set_state(guard, GL_SAMPLE_ALPHA_TO_COVERAGE, false);
    if (!scope->gl->is_es) {
        vat_set_state(guard, GL_PRIMITIVE_RESTART, false);
        vat_set_state(guard, GL_COLOR_LOGIC_OP, false);
    }
}

static void set_raster_state(vat_gl_scope *scope, const vat_draw_call *draw) {
    const vat_raster_state *state = &draw->raster;
    vat_guard *guard = &scope->guard;
    set_plain_output(scope, state->writes_color);
    vat_set_state(guard, GL_BLEND, state->blends);
    if (state->blends) {
        GLint kept =
            draw->variant & VAT_SWITCH(DUAL_SOURCE) ? GL_SRC1_COLOR : GL_ONE_MINUS_SRC_ALPHA;
        vat_set_states(guard, GL_BLEND_EQUATION_RGB, (GLint[4]){GL_FUNC_ADD, GL_FUNC_ADD});
        vat_set_states(guard, GL_BLEND_SRC_RGB,
                       (GLint[4]){GL_ONE, kept, GL_ONE, GL_ONE_MINUS_SRC_ALPHA});
    }
    vat_set_state(guard, GL_DEPTH_TEST, state->tests_depth);
    if (state->tests_depth) {
        vat_set_state(guard, GL_DEPTH_FUNC, state->reversed_z ? GL_GEQUAL : GL_LEQUAL);
        vat_set_state(guard, GL_DEPTH_WRITEMASK, state->writes_depth);
    }
    vat_set_state(guard, GL_CULL_FACE, state->culling != VAT_CULL_NONE);
    if (state->has_faces) {
        vat_set_state(guard, GL_FRONT_FACE, state->front_is_clockwise ? GL_CW : GL_CCW);
        vat_set_state(guard, GL_CULL_FACE_MODE,
                      state->culling == VAT_CULL_FRONT ? GL_FRONT : GL_BACK);
    }
}

static void bind_textures(vat_gl_scope *scope, const vat_objects *objects,
                          const vat_draw_call *draw) {
    for (int unit = 0; unit < VAT_TEXTURE_UNITS; unit++) {
        vat_texture_binding binding = draw->textures[unit];
        const vat_object *texture = &objects->by_id.items[binding.id];
        if (draw->units >> unit & 1)
            vat_bind_texture(&scope->guard, unit,
                             binding.id ? vat_texture_target(texture) : GL_TEXTURE_2D,
                             binding.id ? texture->name : binding.host_name);
    }
}

static void set_uniform(const vat_gl *gl, GLint location, const vat_uniform *uniform, GLsizei count,
                        const void *values) {
    switch (uniform->type) {
    case VAT_UNIFORM_FLOAT:
        gl->Uniform1fv(location, count, values);
        break;
    case VAT_UNIFORM_VEC2:
        gl->Uniform2fv(location, count, values);
        break;
    case VAT_UNIFORM_VEC3:
        gl->Uniform3fv(location, count, values);
        break;
    case VAT_UNIFORM_VEC4:
        gl->Uniform4fv(location, count, values);
        break;
    case VAT_UNIFORM_MAT4:
        gl->UniformMatrix4fv(location, count, false, values);
        break;
    case VAT_UNIFORM_UINT:
        gl->Uniform1uiv(location, count, values);
        break;
    case VAT_UNIFORM_INT:
        gl->Uniform1iv(location, count, values);
        break;
    }
}

// Returns the location of u_slot.
static GLint set_uniforms(const vat_gl *gl, const vat_program *program,
                          const vat_uniforms *values) {
    GLint slot_location = -1;
    for (int i = 0; i < VAT_UNIFORM_COUNT; i++) {
        const vat_uniform *uniform = &vat_uniform_table[i];
        bool is_textures = uniform->offset == offsetof(vat_uniforms, textures);
        if (program->locations[i] >= 0)
            set_uniform(gl, program->locations[i], uniform,
                        is_textures ? vat_textures_of(program->variant) : uniform->count,
                        (const char *)values + uniform->offset);
        if (uniform->offset == offsetof(vat_uniforms, slot))
            slot_location = program->locations[i];
    }
    return slot_location;
}

static void point_attributes(const vat_gl *gl, vat_vertex_binding binding, bool is_first) {
    const vat_vertex_layout *layout = &vat_vertex_layouts[binding.format];
    for (const vat_attribute *a = layout->attributes; a->size > 0; a++) {
        const void *offset = vat_gl_offset(binding.offset + a->offset);
        if (a->component == VAT_WORDS)
            gl->VertexAttribIPointer(a->location, a->size, GL_UNSIGNED_INT, (GLsizei)layout->stride,
                                     offset);
        else
            gl->VertexAttribPointer(a->location, a->size, GL_FLOAT, false, (GLsizei)layout->stride,
                                    offset);
        if (is_first)
            gl->EnableVertexAttribArray(a->location);
        if (is_first && layout->per_instance)
            gl->VertexAttribDivisor(a->location, 1);
    }
}

// Points again only the attributes whose buffer or offset has changed since the array's last draw.
static bool bind_vertex_array(vat_gl_scope *scope, vat_objects *objects,
                              const vat_draw_call *draw) {
    vat_object *array = &objects->by_id.items[draw->vertex_array];
    array->is_vertex_array = true;
    if (!array->name)
        scope->gl->GenVertexArrays(1, &array->name);
    if (!array->name)
        return !vat_report(scope->environment, VAT_ERROR_GL, "GL could not make a vertex array");
    vat_set_state(&scope->guard, GL_VERTEX_ARRAY_BINDING, array->name);
    for (int i = 0; i < VAT_MAX_BINDINGS && draw->bindings[i].format; i++) {
        const vat_object *buffer = &objects->by_id.items[draw->bindings[i].buffer];
        vat_bound_buffer *bound = &array->bound[i];
        if (bound->serial == buffer->serial && bound->offset == draw->bindings[i].offset)
            continue;
        vat_set_state(&scope->guard, GL_ARRAY_BUFFER_BINDING, buffer->name);
        point_attributes(scope->gl, draw->bindings[i], bound->serial == 0);
        *bound = (vat_bound_buffer){buffer->serial, draw->bindings[i].offset};
    }
    const vat_object *indices = &objects->by_id.items[draw->indices];
    if (array->bound_indices.serial != indices->serial)
        scope->gl->BindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices->name);
    array->bound_indices.serial = indices->serial;
    return true;
}

static void issue(const vat_gl *gl, const vat_draw_call *draw, GLint slot_location) {
    bool narrow = draw->primitive == VAT_TRIANGLES_16;
    GLenum type = narrow ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT;
    const void *indices =
        vat_gl_offset(draw->first * (narrow ? sizeof(uint16_t) : sizeof(uint32_t)));
    GLsizei count = (GLsizei)draw->count, instances = (GLsizei)draw->instances;
    if (draw->primitive == VAT_POINTS) {
        gl->DrawArrays(GL_POINTS, (GLint)draw->first, count);
    } else if (draw->primitive == VAT_LINES && instances == 0) {
        gl->DrawArrays(GL_LINES, (GLint)draw->first, count);
    } else if (draw->primitive == VAT_LINES) {
        gl->DrawArraysInstanced(GL_LINES, (GLint)draw->first, count, instances);
    } else if (draw->primitive == VAT_STRIP) {
        gl->DrawArraysInstanced(GL_TRIANGLE_STRIP, (GLint)draw->first, count, instances);
    } else if (!draw->slots) {
        gl->DrawElementsInstanced(GL_TRIANGLES, count, type, indices, instances);
    } else {
        for (GLsizei i = 0; i < instances; i++) {
            gl->Uniform1uiv(slot_location, 1, &draw->slots[i]);
            gl->DrawElements(GL_TRIANGLES, count, type, indices);
        }
    }
}

bool vat_run_draw(vat_gl_scope *scope, vat_objects *objects, const vat_program *program,
                  const vat_draw_call *draw, const vat_crowd_desc *desc) {
    set_raster_state(scope, draw);
    vat_set_state(&scope->guard, GL_CURRENT_PROGRAM, program->name);
    bind_textures(scope, objects, draw);
    GLint slot_location = set_uniforms(scope->gl, program, &draw->uniforms);
    if (desc && desc->set_uniforms) {
        desc->set_uniforms(program->name, desc->user);
        // The host may have gone to a texture unit of its own, behind the guard's back.
        scope->gl->ActiveTexture(GL_TEXTURE0);
        vat_set_state(&scope->guard, GL_ACTIVE_TEXTURE, GL_TEXTURE0);
    }
    if (!bind_vertex_array(scope, objects, draw))
        return false;
    issue(scope->gl, draw, slot_location);
    return true;
}

void vat_run_clear(vat_gl_scope *scope, vat_rectangle area) {
    set_plain_output(scope, true);
    vat_set_state(&scope->target_guard, GL_SCISSOR_TEST, true);
    vat_set_states(&scope->target_guard, GL_SCISSOR_BOX,
                   (GLint[4]){area.x, area.y, area.width, area.height});
    scope->gl->ClearBufferfv(GL_COLOR, 0, (float[4]){0});
    vat_set_state(&scope->target_guard, GL_SCISSOR_TEST, false);
}
