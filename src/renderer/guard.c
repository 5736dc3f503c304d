#include "guard.h"

#include <assert.h>
#include <string.h>

static void read_state(const vat_gl *gl, GLenum name, GLint values[4]) {
    // Offscreen passes read this in every frame, and Chromium's glGet() of it waits for the GPU.
    if (name == GL_SCISSOR_TEST)
        values[0] = gl->IsEnabled(name);
    else
        gl->GetIntegerv(name, values);
    if (name == GL_BLEND_SRC_RGB) {
        gl->GetIntegerv(GL_BLEND_DST_RGB, values + 1);
        gl->GetIntegerv(GL_BLEND_SRC_ALPHA, values + 2);
        gl->GetIntegerv(GL_BLEND_DST_ALPHA, values + 3);
    } else if (name == GL_BLEND_EQUATION_RGB) {
        gl->GetIntegerv(GL_BLEND_EQUATION_ALPHA, values + 1);
    } else if (name == GL_CLIP_ORIGIN) {
        gl->GetIntegerv(GL_CLIP_DEPTH_MODE, values + 1);
    } else if (name == GL_POLYGON_MODE && values[1] == 0) {
        values[1] = values[0]; // some core profiles give one mode for both faces
    }
}

// Only a compatibility profile lets the two faces differ.
static void write_polygon_modes(const vat_gl *gl, GLenum front, GLenum back) {
    gl->PolygonMode(GL_FRONT_AND_BACK, front);
    if (back != front)
        gl->PolygonMode(GL_BACK, back);
}

static bool write_binding(const vat_gl *gl, GLenum name, GLint unit, GLuint object) {
    if (name == GL_TEXTURE_BINDING_2D || name == GL_TEXTURE_BINDING_2D_ARRAY)
        gl->BindTexture(name == GL_TEXTURE_BINDING_2D ? GL_TEXTURE_2D : GL_TEXTURE_2D_ARRAY,
                        object);
    else if (name == GL_SAMPLER_BINDING)
        gl->BindSampler((GLuint)unit, object);
    else if (name == GL_ACTIVE_TEXTURE)
        gl->ActiveTexture(object);
    else if (name == GL_CURRENT_PROGRAM)
        gl->UseProgram(object);
    else if (name == GL_VERTEX_ARRAY_BINDING)
        gl->BindVertexArray(object);
    else if (name == GL_ARRAY_BUFFER_BINDING || name == GL_PIXEL_UNPACK_BUFFER_BINDING)
        gl->BindBuffer(name == GL_ARRAY_BUFFER_BINDING ? GL_ARRAY_BUFFER : GL_PIXEL_UNPACK_BUFFER,
                       object);
    else if (name == GL_DRAW_FRAMEBUFFER_BINDING)
        gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, object);
    else if (name == GL_READ_FRAMEBUFFER_BINDING)
        gl->BindFramebuffer(GL_READ_FRAMEBUFFER, object);
    else
        return false;
    return true;
}

static void write_state(const vat_gl *gl, GLenum name, GLint unit, const GLint v[4]) {
    if (write_binding(gl, name, unit, (GLuint)v[0]))
        return;
    switch (name) {
    case GL_BLEND_SRC_RGB:
        gl->BlendFuncSeparate((GLenum)v[0], (GLenum)v[1], (GLenum)v[2], (GLenum)v[3]);
        break;
    case GL_BLEND_EQUATION_RGB:
        gl->BlendEquationSeparate((GLenum)v[0], (GLenum)v[1]);
        break;
    case GL_COLOR_WRITEMASK:
        gl->ColorMask(v[0] != 0, v[1] != 0, v[2] != 0, v[3] != 0);
        break;
    case GL_VIEWPORT:
        gl->Viewport(v[0], v[1], v[2], v[3]);
        break;
    case GL_SCISSOR_BOX:
        gl->Scissor(v[0], v[1], v[2], v[3]);
        break;
    case GL_DEPTH_FUNC:
        gl->DepthFunc((GLenum)v[0]);
        break;
    case GL_DEPTH_WRITEMASK:
        gl->DepthMask(v[0] != 0);
        break;
    case GL_CULL_FACE_MODE:
        gl->CullFace((GLenum)v[0]);
        break;
    case GL_FRONT_FACE:
        gl->FrontFace((GLenum)v[0]);
        break;
    case GL_POLYGON_MODE:
        write_polygon_modes(gl, (GLenum)v[0], (GLenum)v[1]);
        break;
    case GL_CLIP_ORIGIN:
        gl->ClipControl((GLenum)v[0], (GLenum)v[1]);
        break;
    case GL_UNPACK_ALIGNMENT:
    case GL_UNPACK_FLIP_Y_WEBGL:
    case GL_UNPACK_IMAGE_HEIGHT:
    case GL_UNPACK_PREMULTIPLY_ALPHA_WEBGL:
    case GL_UNPACK_ROW_LENGTH:
    case GL_UNPACK_SKIP_IMAGES:
    case GL_UNPACK_SKIP_PIXELS:
    case GL_UNPACK_SKIP_ROWS:
    case GL_UNPACK_SWAP_BYTES:
        gl->PixelStorei(name, v[0]);
        break;
    default:
        (v[0] ? gl->Enable : gl->Disable)(name);
    }
}

static void change(vat_guard *guard, GLenum name, GLint unit, const GLint values[4]) {
    vat_setting *setting = guard->settings, *end = guard->settings + guard->count;
    while (setting < end && (setting->name != name || setting->unit != unit))
        setting++;
    if (setting == end) {
        assert(guard->count < VAT_MAX_SETTINGS);
        guard->count++;
        *setting = (vat_setting){name, unit, .now = {-1}};
        if (guard->restores) {
            read_state(guard->gl, name, setting->old);
            memcpy(setting->now, setting->old, sizeof setting->now);
        }
    }
    if (memcmp(setting->now, values, sizeof setting->now) == 0)
        return;
    memcpy(setting->now, values, sizeof setting->now);
    write_state(guard->gl, name, unit, values);
}

// Backwards, so that the active texture unit comes after the bindings that need it.
void vat_close_guard(vat_guard *guard) {
    for (int i = guard->restores ? guard->count - 1 : -1; i >= 0; i--) {
        const vat_setting *setting = &guard->settings[i];
        if (memcmp(setting->now, setting->old, sizeof setting->now) == 0)
            continue;
        if (setting->name == GL_TEXTURE_BINDING_2D || setting->name == GL_TEXTURE_BINDING_2D_ARRAY)
            vat_set_state(guard, GL_ACTIVE_TEXTURE, (GLuint)(GL_TEXTURE0 + setting->unit));
        write_state(guard->gl, setting->name, setting->unit, setting->old);
    }
}

void vat_set_state(vat_guard *guard, GLenum name, GLuint value) {
    change(guard, name, 0, (GLint[4]){(GLint)value});
}

void vat_set_states(vat_guard *guard, GLenum name, const GLint values[4]) {
    change(guard, name, 0, values);
}

void vat_bind_texture(vat_guard *guard, GLint unit, GLenum target, GLuint texture) {
    vat_set_state(guard, GL_ACTIVE_TEXTURE, (GLuint)(GL_TEXTURE0 + unit));
    change(guard, target == GL_TEXTURE_2D ? GL_TEXTURE_BINDING_2D : GL_TEXTURE_BINDING_2D_ARRAY,
           unit, (GLint[4]){(GLint)texture});
    change(guard, GL_SAMPLER_BINDING, unit, (GLint[4]){0});
}

void vat_set_plain_unpacking(vat_guard *guard, GLuint buffer) {
    static const GLenum zeroed[] = {GL_UNPACK_ROW_LENGTH, GL_UNPACK_IMAGE_HEIGHT,
                                    GL_UNPACK_SKIP_PIXELS, GL_UNPACK_SKIP_ROWS,
                                    GL_UNPACK_SKIP_IMAGES};
    for (size_t i = 0; i < sizeof zeroed / sizeof *zeroed; i++)
        vat_set_state(guard, zeroed[i], 0);
    vat_set_state(guard, GL_PIXEL_UNPACK_BUFFER_BINDING, buffer);
    vat_set_state(guard, GL_UNPACK_ALIGNMENT, 4);
    if (!guard->gl->is_es)
        vat_set_state(guard, GL_UNPACK_SWAP_BYTES, false);
    if (guard->gl->is_webgl) {
        vat_set_state(guard, GL_UNPACK_FLIP_Y_WEBGL, false);
        vat_set_state(guard, GL_UNPACK_PREMULTIPLY_ALPHA_WEBGL, false);
    }
}
