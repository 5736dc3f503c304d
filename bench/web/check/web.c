// The functions that self-check.mjs calls.
#include "check.h"

#include <emscripten.h>
#include <emscripten/html5.h>

static check_setup setup = {.data = "/data"};
static check_result result;

EMSCRIPTEN_KEEPALIVE bool web_start(const char *canvas) {
    EmscriptenWebGLContextAttributes attributes;
    emscripten_webgl_init_context_attributes(&attributes);
    attributes.majorVersion = 2;
    attributes.antialias = false;
    EMSCRIPTEN_WEBGL_CONTEXT_HANDLE context = emscripten_webgl_create_context(canvas, &attributes);
    if (!context || emscripten_webgl_make_context_current(context) != EMSCRIPTEN_RESULT_SUCCESS)
        return false;
    setup.has_dual_source = emscripten_webgl_enable_extension(context, "WEBGL_blend_func_extended");
    return true;
}

EMSCRIPTEN_KEEPALIVE int web_feature_count(void) {
    return check_feature_count();
}

EMSCRIPTEN_KEEPALIVE const char *web_feature_name(int feature) {
    return check_feature_name(feature);
}

EMSCRIPTEN_KEEPALIVE bool web_run(int feature) {
    static check_picture picture;
    result = check_run(&setup, feature, &picture);
    return result.passed;
}

EMSCRIPTEN_KEEPALIVE const char *web_detail(void) {
    return result.detail;
}
