#include "source.h"

#include "shaders.h"

static void add(vat_source *source, const char *text) {
    source->pieces[source->count++] = text;
}

static void add_preamble(vat_source *source, unsigned switches, bool fragment, bool is_es) {
    static const char *const names[] = {"LISTED", "CHUNKS", "3D",   "BONES",  "FADE",
                                        "RICH",   "CUTOUT", "DUAL", "SHADING"};
    static const char *const samplers[] = {[1] = "1\n", [2] = "2\n", [4] = "4\n", [8] = "8\n"};
    add(source, is_es ? "#version 300 es\n" : "#version 330 core\n");
    if (is_es && fragment && switches & VAT_SWITCH_DUAL)
        add(source, "#extension GL_EXT_blend_func_extended : require\n");
    for (unsigned i = 0; i < sizeof names / sizeof *names; i++) {
        add(source, "#define VAT_");
        add(source, names[i]);
        add(source, switches >> i & 1 ? " 1\n" : " 0\n");
    }
    add(source, "#define VAT_PAGES ");
    add(source, samplers[vat_samplers_of(switches)]);
    add(source, fragment ? "#define VARYING in\n" : "#define VARYING out\n");
}

vat_source vat_shader_source(unsigned switches, bool fragment, bool is_es, const char *shading) {
    vat_source source = {0};
    add_preamble(&source, switches, fragment, is_es);
    add(&source, common_glsl);
    add(&source, varyings_glsl);
    if (fragment) {
        add(&source, crowd_frag);
        if (switches & VAT_SWITCH_SHADING) {
            add(&source, "#line 1\n"); // so that errors have the host's own line numbers
            add(&source, shading);
            add(&source, "\n");
        }
        return source;
    }
    add(&source, instance_glsl);
    add(&source, time_glsl);
    if (switches & VAT_SWITCH_FLIPBOOK) {
        add(&source, flipbook_vert);
        return source;
    }
    add(&source, pose_glsl);
    add(&source, bones_glsl);
    add(&source, crowd_vert);
    return source;
}
