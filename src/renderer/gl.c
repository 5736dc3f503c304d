#include "gl.h"

#include "base/error.h"
#include "plan/layout.h"

#include <stdlib.h>
#include <string.h>

#ifdef __EMSCRIPTEN__
#include <emscripten/html5_webgl.h>
#endif

#if defined(VAT_LINK_GLES) || defined(__EMSCRIPTEN__)
// NOLINTNEXTLINE(bugprone-macro-parentheses): these are types
#define DECLARE(result, name, parameters) extern result VAT_GL_CALL gl##name parameters;
VAT_GL_FUNCTIONS(DECLARE)
#define LINKED(name) (vat_gl_proc) gl##name
#else
#define LINKED(name) NULL
#endif

static const struct {
    const char *name;
    size_t offset;
    vat_gl_proc linked;
} functions[] = {
#define ENTRY(result, name, parameters) {"gl" #name, offsetof(vat_gl, name), LINKED(name)},
    VAT_GL_FUNCTIONS(ENTRY)};

static bool load_functions(vat_gl *gl, const vat_desc *desc, vat_error *error) {
    if (!desc->get_proc_address && !functions->linked)
        return vat_fail(error, VAT_ERROR_ARGUMENT, "a context needs get_proc_address, or no_gl");
    for (size_t i = 0; i < sizeof functions / sizeof *functions; i++) {
        vat_gl_proc function = desc->get_proc_address ? desc->get_proc_address(functions[i].name)
                                                      : functions[i].linked;
        if (!function)
            return vat_fail(error, VAT_ERROR_UNSUPPORTED,
                            "GL has no %s: a context of ES 3.0 or GL 3.3 must be current",
                            functions[i].name);
        memcpy((char *)gl + functions[i].offset, &function, sizeof function);
    }
    return true;
}

static bool check_version(vat_gl *gl, vat_error *error) {
    const char *version = (const char *)gl->GetString(GL_VERSION);
    if (!version)
        return vat_fail(error, VAT_ERROR_GL, "no GL context is current");
    gl->is_es = strstr(version, "OpenGL ES") != NULL;
    gl->is_webgl = strstr(version, "WebGL") != NULL;
    char *dot;
    long major = strtol(version + strcspn(version, "0123456789"), &dot, 10);
    long minor = *dot == '.' ? strtol(dot + 1, NULL, 10) : 0;
    if (major > 3 || (major == 3 && (gl->is_es || minor >= 3)))
        return true;
    return vat_fail(error, VAT_ERROR_UNSUPPORTED,
                    "ES 3.0, WebGL2 or GL 3.3 is needed, and this is \"%s\"", version);
}

#ifdef __EMSCRIPTEN__
// WebGL lists an extension whether or not it is on, and a restored context starts with none on.
static bool has_dual_source(const vat_gl *gl) {
    (void)gl;
    return emscripten_webgl_enable_extension(emscripten_webgl_get_current_context(),
                                             "WEBGL_blend_func_extended");
}

static void allow_parallel_compiling(const vat_gl *gl, const vat_desc *desc) {
    (void)gl;
    (void)desc;
    emscripten_webgl_enable_extension(emscripten_webgl_get_current_context(),
                                      "KHR_parallel_shader_compile");
}

static void load_raster_controls(vat_gl *gl, const vat_desc *desc) {
    (void)desc;
    gl->PolygonMode = gl->ClipControl = NULL;
}
#else
static bool has_extension(const vat_gl *gl, const char *wanted) {
    GLint count = 0;
    gl->GetIntegerv(GL_NUM_EXTENSIONS, &count);
    for (GLuint i = 0; i < (GLuint)count; i++) {
        const char *name = (const char *)gl->GetStringi(GL_EXTENSIONS, i);
        if (name && strstr(name, wanted))
            return true;
    }
    return false;
}

static bool has_dual_source(const vat_gl *gl) {
    return !gl->is_es || has_extension(gl, "EXT_blend_func_extended");
}

// Some drivers start their compiler's threads only when they are asked. A host that has chosen its
// own number of them keeps it.
static void allow_parallel_compiling(const vat_gl *gl, const vat_desc *desc) {
    if (!desc->get_proc_address || !has_extension(gl, "KHR_parallel_shader_compile"))
        return;
    void(VAT_GL_CALL * set_threads)(GLuint) =
        (void(VAT_GL_CALL *)(GLuint))desc->get_proc_address("glMaxShaderCompilerThreadsKHR");
    GLint threads = 0;
    gl->GetIntegerv(0x91B0, &threads); // GL_MAX_SHADER_COMPILER_THREADS_KHR
    if (set_threads)
        set_threads((GLuint)threads);
}

static void load_raster_controls(vat_gl *gl, const vat_desc *desc) {
    vat_gl_proc polygon_mode = NULL, clip_control = NULL;
    if (desc->get_proc_address && !gl->is_es)
        polygon_mode = desc->get_proc_address("glPolygonMode");
    if (desc->get_proc_address &&
        has_extension(gl, gl->is_es ? "EXT_clip_control" : "ARB_clip_control"))
        clip_control = desc->get_proc_address(gl->is_es ? "glClipControlEXT" : "glClipControl");
    memcpy(&gl->PolygonMode, &polygon_mode, sizeof polygon_mode);
    memcpy(&gl->ClipControl, &clip_control, sizeof clip_control);
}
#endif

static void load_mapping(vat_gl *gl, const vat_desc *desc) {
    vat_gl_proc map = NULL, unmap = NULL;
    if (desc->parallel_for && desc->get_proc_address && !gl->is_webgl) {
        unmap = desc->get_proc_address("glUnmapBuffer");
        map = unmap ? desc->get_proc_address("glMapBufferRange") : NULL;
    }
    memcpy(&gl->MapBufferRange, &map, sizeof map);
    memcpy(&gl->UnmapBuffer, &unmap, sizeof unmap);
}

bool vat_load_gl(vat_gl *gl, const vat_desc *desc, vat_error *error) {
    if (!load_functions(gl, desc, error) || !check_version(gl, error))
        return false;
    gl->has_dual_source = !desc->no_dual_source && has_dual_source(gl);
    allow_parallel_compiling(gl, desc);
    load_mapping(gl, desc);
    load_raster_controls(gl, desc);
    gl->max_texture_size = gl->max_draw_buffers = 0;
    gl->GetIntegerv(GL_MAX_DRAW_BUFFERS, &gl->max_draw_buffers);
    gl->GetIntegerv(GL_MAX_TEXTURE_SIZE, &gl->max_texture_size);
    if (gl->max_texture_size < VAT_TEXTURE_WIDTH)
        return vat_fail(error, VAT_ERROR_GL,
                        "GL gives no textures of %d pixels; its context may be lost",
                        VAT_TEXTURE_WIDTH);
    if (desc->max_texture_size && desc->max_texture_size < gl->max_texture_size)
        gl->max_texture_size = desc->max_texture_size;
    return true;
}
