#include "variant.h"

#include "layout.h"
#include "shaders.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

#define HIDDEN_PREFIX "vat_own_"
#define S(name) VAT_SWITCH(name)
#define MATERIAL_SWITCHES (S(EMISSIVE) | S(NORMAL_MAPS) | S(METAL_MAPS) | S(HIGHLIGHTS))

// A variant that has the switch must have all of `needs`, and none of `excludes`.
static const struct {
    vat_variant has, needs, excludes;
} rules[] = {
    {S(SINGLY), 0, S(LISTED) | S(CHUNKS) | S(FLIPBOOKS)},
    {S(QUADS), S(LISTED) | S(FLIPBOOKS),
     S(CHUNKS) | S(ATLAS) | S(STRAIGHT_ALPHA) | S(DUAL_SOURCE) | S(MASKS)},
    {S(FLIPBOOKS), S(LISTED), 0},
    {S(3D), 0, S(CHUNKS) | S(FLIPBOOKS) | S(ATLAS) | S(BLEND_MODES) | S(MASKS)},
    {S(SKINNED), S(3D), 0},
    {S(FIXED_PARTS), S(SKINNED), 0},
    {S(BONES_2D), 0, S(3D) | S(QUADS)},
    {S(PALETTES), 0, S(QUADS)},
    {S(MIXING), S(PALETTES) | S(FADE), S(FIXED_PARTS)},
    {S(TWO_SIDED), S(3D), 0},
    {MATERIAL_SWITCHES, S(3D), 0},
    {S(FACE_TEST), S(TWO_SIDED), 0},
    {S(PAGE_RULES), S(ATLAS), 0},
    {S(ONE_LAYER), S(ATLAS), S(PAGE_RULES) | S(FLIPBOOKS)},
    {S(DUAL_SOURCE), S(BLEND_MODES), 0},
};

static bool posing_is_legal(vat_variant variant) {
    if (variant & S(MIXING) && !(variant & S(FADE)))
        return false;
    if (variant & S(ATTACHMENTS)) // unlike palettes, these are wanted in vertex mode without fades
        variant = (variant & ~(vat_variant)S(ATTACHMENTS)) | S(FADE);
    const vat_variant allowed =
        S(POSING) | S(LISTED) | S(SINGLY) | S(3D) | S(SKINNED) | S(FADE) | S(MIXING);
    return !(variant & ~allowed) && !(variant & S(LISTED) && variant & S(SINGLY)) &&
           (variant & S(3D) ? variant & (S(SKINNED) | S(FADE)) : !(variant & S(SKINNED)));
}

// Something must read the palettes. Without them, bones can only play one clip in 2D.
static bool palettes_are_legal(vat_variant variant) {
    if (variant & S(PALETTES))
        return variant & (S(SKINNED) | S(BONES_2D) | S(FADE));
    return !(variant & S(BONES_2D) && variant & S(FADE));
}

bool vat_variant_is_legal(vat_variant variant) {
    if (variant & (S(ATTACHMENTS) | S(MIXING)) && !(variant & (S(LISTED) | S(SINGLY))))
        return false;
    if (variant & S(POSING))
        return posing_is_legal(variant);
    if (variant & S(PATCHES))
        return variant == S(PATCHES);
    for (size_t i = 0; i < sizeof rules / sizeof *rules; i++)
        if (variant & rules[i].has && (~variant & rules[i].needs || variant & rules[i].excludes))
            return false;
    if (!palettes_are_legal(variant))
        return false;
    if (variant & S(OUTFITS) && !(variant & (S(LISTED) | S(SINGLY) | S(CHUNKS))))
        return false;
    bool has_textures = vat_textures_of(variant) > 0;
    if (variant & (S(QUADS) | S(ONE_LAYER)) ? has_textures : !has_textures && !(variant & S(ATLAS)))
        return false;
    if (variant & S(FLIPBOOKS) && !(variant & (S(CHUNKS) | S(QUADS))))
        return false;
    // An additive part keeps its alpha until these have used it.
    if (variant & (S(DARK) | S(SRGB)) && !(variant & (S(3D) | S(BLEND_MODES))))
        return false;
    return variant < VAT_VARIANT_END && (has_textures || !(variant & S(STRAIGHT_ALPHA)));
}

static void write_preamble(vat_shader_source *source, vat_variant variant, bool fragment,
                           bool is_es) {
#define AS_TEXT(name) #name,
    static const char *const names[] = {VAT_SWITCHES(AS_TEXT)};
    char *text = source->preamble;
    size_t room = sizeof source->preamble;
    size_t used =
        (size_t)snprintf(text, room, "#version %s\n%s#define VARYING %s\n#define VAT_TEXTURES %d\n",
                         is_es ? "300 es" : "330 core",
                         is_es && fragment && variant & S(DUAL_SOURCE)
                             ? "#extension GL_EXT_blend_func_extended : require\n"
                             : "",
                         fragment ? "in" : "out", vat_textures_of(variant));
    for (unsigned i = 0; i < VAT_SWITCH_COUNT; i++)
        used += (size_t)snprintf(text + used, room - used, "#define VAT_%s %u\n", names[i],
                                 (unsigned)(variant >> i & 1));
    used += vat_write_layout_constants(text + used, room - used);
    assert(used < room);
    (void)used;
}

static void add(vat_shader_source *source, const char *text) {
    source->pieces[source->count++] = text;
}

// A text that the variant's switches would empty is left out, to spare the GL's preprocessor.
static void add_vertex_stages(vat_shader_source *source, const vat_program_request *request) {
    vat_variant variant = request->variant;
    const char *const first[] = {instance_glsl, outfit_glsl, time_glsl, pose_glsl, bones_glsl};
    for (size_t i = 0; i < sizeof first / sizeof *first; i++)
        add(source, first[i]);
    if (variant & (S(POSING) | S(PALETTES) | S(BONES_2D))) {
        add(source, joints_glsl);
        add(source, palettes_glsl);
        add(source, variant & S(POSING) ? posing_glsl : skinning_glsl);
    }
    if (variant & S(MIXING)) {
        add(source, request->mixing->mixes);
        add(source, variant & S(POSING) ? request->mixing->joints : request->mixing->vertex);
    }
    if (variant & S(POSING)) {
        add(source, variant & S(ATTACHMENTS) ? attach_vert : palette_vert);
        return;
    }
    add(source, mesh_glsl);
    add(source, flipbook_glsl);
    add(source, crowd_vert);
}

// Where the host gives a shading, all that the library declares goes by another name.
static void add_renames(vat_shader_source *source) {
    size_t used = 0;
    for (const char *name = declared_names; *name; name = strchr(name, ' ') + 1) {
        int length = (int)strcspn(name, " ");
        used +=
            (size_t)snprintf(source->renames + used, sizeof source->renames - used,
                             "#define %.*s " HIDDEN_PREFIX "%.*s\n", length, name, length, name);
        assert(used < sizeof source->renames);
    }
    add(source, source->renames);
}

// Frees the name that `text` starts with, and returns the new length of the undefines.
static size_t undefine(vat_shader_source *source, size_t used, const char *text) {
    used += (size_t)snprintf(source->undefines + used, sizeof source->undefines - used,
                             "#undef %.*s\n", (int)strcspn(text, " "), text);
    assert(used < sizeof source->undefines);
    return used;
}

// The host may give its own things any name, so the library first lets go of all of its own.
static void add_shading(vat_shader_source *source, const char *shading) {
    static const char define[] = "#define ";
    size_t used = 0;
    for (const char *at = source->preamble; (at = strstr(at, define)); at++)
        used = undefine(source, used, at + strlen(define));
    for (const char *name = declared_names; *name; name = strchr(name, ' ') + 1)
        used = undefine(source, used, name);
    for (const char *name = macro_names; *name; name = strchr(name, ' ') + 1)
        used = undefine(source, used, name);
    add(source, source->undefines);
    add(source, "#line 1\n"); // so that errors have the host's own line numbers
    add(source, shading);
    add(source, "\n");
}

void vat_write_shader_source(vat_shader_source *source, const vat_program_request *request,
                             bool fragment) {
    vat_variant variant = request->variant;
    assert(vat_variant_is_legal(variant));
    write_preamble(source, variant, fragment, request->is_es);
    source->count = 0;
    add(source, source->preamble);
    if (variant & S(SHADING))
        add_renames(source);
    add(source, common_glsl);
    if (variant & S(PATCHES)) {
        add(source, fragment ? patch_frag : patch_vert);
        return;
    }
    if (!(variant & S(POSING)))
        add(source, varyings_glsl);
    if (!fragment) {
        add_vertex_stages(source, request);
        return;
    }
    if (variant & S(POSING)) {
        add(source, variant & S(ATTACHMENTS) ? patch_frag : palette_frag);
        return;
    }
    add(source, pages_glsl);
    if (variant & (MATERIAL_SWITCHES | S(SHADING)))
        add(source, material_glsl);
    add(source, crowd_frag);
    if (variant & S(SHADING))
        add_shading(source, request->shading);
}

const char *vat_name_prefix(vat_variant variant) {
    return variant & S(SHADING) ? HIDDEN_PREFIX : "";
}
