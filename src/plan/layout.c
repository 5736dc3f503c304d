#include "layout.h"

#include "format/format.h"

#include <stdio.h>

#define LOCATIONS(X)                                                                            \
    X(POSITION)                                                                                 \
    X(UV)                                                                                       \
    X(PLAY) X(XY) X(Z) X(APPEARANCE_0) X(APPEARANCE_1) X(FADE_0) X(FADE_1) X(COLOR) X(MATERIAL) \
        X(BIND_POSITION) X(BIND_NORMAL) X(BONES) X(WEIGHTS) X(ITEM)

#define AS_ENUMERATOR(name) AT_##name,
enum {
    LOCATIONS(AS_ENUMERATOR) LOCATION_COUNT
};

_Static_assert(LOCATION_COUNT <= 16, "ES 3.0 guarantees 16 attributes");

#define OF_VERTEX(field) offsetof(vat_gpu_vertex_3d, field)
#define OF_PAINTED(field) offsetof(vat_gpu_painted_chunk, field)
#define STREAM(name) (VAT_FORMAT_FIRST_STREAM + VAT_REGION_##name)

const vat_vertex_layout vat_vertex_layouts[] = {
    [VAT_FORMAT_VERTEX] = {sizeof(vat_gpu_vertex),
                           false,
                           {{AT_POSITION, 2, VAT_WORDS, offsetof(vat_gpu_vertex, id)},
                            {AT_UV, 2, VAT_FLOATS, offsetof(vat_gpu_vertex, uv)}}},
    [VAT_FORMAT_SURFACE_3D] = {sizeof(vat_gpu_vertex_3d),
                               false,
                               {{AT_COLOR, 4, VAT_BYTE_FRACTIONS, OF_VERTEX(color)},
                                {AT_MATERIAL, 4, VAT_BYTE_FRACTIONS, OF_VERTEX(material)}}},
    [VAT_FORMAT_SKINNED_3D] = {sizeof(vat_gpu_vertex_3d),
                               false,
                               {{AT_BIND_POSITION, 3, VAT_FLOATS, OF_VERTEX(position)},
                                {AT_BIND_NORMAL, 4, VAT_SIGNED_BYTE_FRACTIONS, OF_VERTEX(normal)},
                                {AT_BONES, 4, VAT_SHORTS, OF_VERTEX(bones)},
                                {AT_WEIGHTS, 4, VAT_SHORT_FRACTIONS, OF_VERTEX(weights)}}},
    // gl_VertexID would do, but WebGL is slow unless attribute 0 is an array of vertices.
    [VAT_FORMAT_CORNER_NUMBER] = {sizeof(uint32_t), false, {{AT_POSITION, 1, VAT_WORDS}}},
    [VAT_FORMAT_PATCH] = {sizeof(vat_gpu_patch),
                          false,
                          {{AT_POSITION, 1, VAT_WORDS, offsetof(vat_gpu_patch, address)},
                           {AT_ITEM, 4, VAT_WORDS, offsetof(vat_gpu_patch, words)}}},
    [VAT_FORMAT_SLOT] = {sizeof(uint32_t), true, {{AT_ITEM, 1, VAT_WORDS}}},
    [VAT_FORMAT_CHUNK] = {sizeof(vat_gpu_chunk), true, {{AT_ITEM, 2, VAT_WORDS}}},
    [VAT_FORMAT_PAINTED_CHUNK] = {sizeof(vat_gpu_painted_chunk),
                                  true,
                                  {{AT_PLAY, 4, VAT_FLOATS, OF_PAINTED(play)},
                                   {AT_APPEARANCE_0, 4, VAT_WORDS, OF_PAINTED(appearance)},
                                   {AT_APPEARANCE_1, 4, VAT_WORDS,
                                    OF_PAINTED(appearance) + VAT_TEXEL_BYTES},
                                   {AT_XY, 2, VAT_FLOATS, OF_PAINTED(xy)},
                                   {AT_Z, 1, VAT_FLOATS, OF_PAINTED(z)},
                                   {AT_ITEM, 2, VAT_WORDS, OF_PAINTED(chunk)}}},
    [STREAM(XY)] = {2 * sizeof(float), true, {{AT_XY, 2, VAT_FLOATS}}},
    [STREAM(Z)] = {sizeof(float), true, {{AT_Z, 1, VAT_FLOATS}}},
    [STREAM(PLAY)] = {sizeof(vat_gpu_play), true, {{AT_PLAY, 4, VAT_FLOATS}}},
    [STREAM(APPEARANCE)] = {sizeof(vat_gpu_appearance),
                            true,
                            {{AT_APPEARANCE_0, 4, VAT_WORDS},
                             {AT_APPEARANCE_1, 4, VAT_WORDS, VAT_TEXEL_BYTES}}},
    [STREAM(FADE)] = {sizeof(vat_gpu_fade),
                      true,
                      {{AT_FADE_0, 4, VAT_WORDS}, {AT_FADE_1, 4, VAT_WORDS, VAT_TEXEL_BYTES}}},
};

#define UNIFORM(field, type, count) \
    { "u_" #field, VAT_UNIFORM_##type, count, offsetof(vat_uniforms, field) }

const vat_uniform vat_uniform_table[] = {
    UNIFORM(view_projection, MAT4, 1),
    UNIFORM(epoch_times, VEC2, 1),
    UNIFORM(interpolate, FLOAT, 1),
    UNIFORM(auto_step_size, FLOAT, 1),
    UNIFORM(model_tables, UINT, 1),
    UNIFORM(regions, UINT, VAT_REGION_COUNT),
    UNIFORM(items, UINT, 2),
    UNIFORM(slot, UINT, 1),
    UNIFORM(layer, UINT, 2),
    UNIFORM(atlas_layer, FLOAT, 1),
    UNIFORM(least_alpha, FLOAT, 1),
    UNIFORM(straight_alpha, UINT, 1),
    UNIFORM(sheet, VEC2, 1),
    UNIFORM(light, VEC3, 3),
    UNIFORM(textures, INT, VAT_MAX_PAGE_TEXTURES),
};

const vat_sampler vat_sampler_table[] = {
    {"u_words", VAT_UNIT_WORDS},     {"u_tables", VAT_UNIT_TABLES}, {"u_crowd", VAT_UNIT_CROWD},
    {"u_flipbooks", VAT_UNIT_SHEET}, {"u_atlas", VAT_UNIT_ATLAS},
};

typedef struct constant {
    const char *name;
    uint32_t value;
} constant;

#define SAME(name) \
    { #name, VAT_##name }
// A field becomes the number of its first word; common.glsl has the macros that read it.
#define FIELD(name, type, field) \
    { #name, offsetof(vat_gpu_##type, field) / sizeof(uint32_t) }
#define TEXELS(name, type) \
    { #name, sizeof(vat_gpu_##type) / VAT_TEXEL_BYTES }

static const constant constants[] = {
    SAME(TEXTURE_WIDTH),
    SAME(LAYER_ROWS),
    SAME(SURFACE_PART),
    SAME(SURFACE_COPY),
    SAME(SURFACE_BLEND),
    SAME(SURFACE_PAGE),
    SAME(PAGE_FIRST_TEXTURE),
    SAME(PAGE_SHEET),
    SAME(BLEND_ADDITIVE),
    SAME(BLEND_MULTIPLY),
    SAME(BLEND_SCREEN),
    SAME(WRAP_REPEAT),
    SAME(WRAP_MIRROR),
    SAME(MAX_MASK_VERTICES),
    SAME(CHUNK_CORNERS),
    SAME(CHUNK_RUN),
    SAME(CELL_MARGIN_PARTS),
    SAME(TRACK_STATE_VARIES),
    SAME(TRACK_COLOR_VARIES),
    SAME(TRACK_DARK),
    SAME(TRACK_WIDE),
    SAME(TRACK_KEY_WORDS),
    SAME(RULE_WRAP_U),
    SAME(RULE_WRAP_V),
    SAME(RULE_NEAREST),
    SAME(RULE_MIP_LEVELS),
    SAME(APPEARANCE_SKIN),
    SAME(APPEARANCE_MODEL),
    SAME(APPEARANCE_STEP),
    SAME(APPEARANCE_EPOCH),
    SAME(REGION_XY),
    SAME(REGION_Z),
    SAME(REGION_PLAY),
    SAME(REGION_APPEARANCE),
    SAME(REGION_FADE),
    SAME(REGION_MODELS),
    SAME(REGION_CHUNKS),
    SAME(REGION_FLIPBOOKS),
    SAME(REGION_DRAW_LIST),
    SAME(REGION_COUNT),
    FIELD(VERTEX_ID, vertex, id),
    FIELD(VERTEX_SURFACE, vertex, surface),
    FIELD(VERTEX_UV, vertex, uv),
    FIELD(CHUNK_ITEM, chunk, item),
    FIELD(CHUNK_CONTENT, chunk, content),
    FIELD(CLIP_CLIP_SKIN_ADDRESS, clip, clip_skin_address),
    FIELD(CLIP_CLIP_SKIN_STRIDE, clip, clip_skin_stride),
    FIELD(CLIP_LAST_FRAME, clip, last_frame),
    FIELD(CLIP_CLIP_SKIN, clip, clip_skin),
    TEXELS(CLIP_SKIN_TEXELS, clip_skin),
    FIELD(CLIP_SKIN_ORIGIN, clip_skin, origin),
    FIELD(CLIP_SKIN_STEP, clip_skin, step),
    FIELD(CLIP_SKIN_ORIGIN_Z, clip_skin, origin_z),
    FIELD(CLIP_SKIN_STEP_Z, clip_skin, step_z),
    FIELD(CLIP_SKIN_SIZE, clip_skin, size),
    FIELD(CLIP_SKIN_FPS, clip_skin, fps),
    TEXELS(TRACK_TEXELS, track),
    FIELD(TRACK_STATE, track, state),
    FIELD(TRACK_VALUES, track, values),
    FIELD(TRACK_COLORS, track, colors),
    FIELD(TRACK_FLAGS, track, flags),
    FIELD(TRACK_ANCHOR_PART, track, anchor_part),
    FIELD(TRACK_ANCHOR_VERTEX, track, anchor_vertex),
    FIELD(TRACK_FIRST_VERTEX, track, first_vertex),
    FIELD(TRACK_VERTEX_COUNT, track, vertex_count),
    FIELD(PAGE_CORNER, page, corner),
    FIELD(PAGE_SIZE, page, size),
    FIELD(PAGE_RULES, page, rules),
    FIELD(PLAY_TIME_BASE, play, time_base),
    FIELD(PLAY_FRAME_START, play, frame_start),
    FIELD(PLAY_FPS, play, fps),
    FIELD(PLAY_DURATION, play, duration),
    TEXELS(APPEARANCE_TEXELS, appearance),
    FIELD(APPEARANCE_SCALE, appearance, scale),
    FIELD(APPEARANCE_TINT, appearance, tint),
    FIELD(APPEARANCE_ROTATION, appearance, rotation),
    FIELD(APPEARANCE_FLASH, appearance, flash),
    FIELD(APPEARANCE_BITS, appearance, bits),
    TEXELS(FADE_TEXELS, fade),
    FIELD(FADE_FROM, fade, from),
    FIELD(FADE_START, fade, start),
    FIELD(FADE_MILLISECONDS, fade, milliseconds),
    FIELD(MODEL_TABLES, model_entry, tables),
    FIELD(MODEL_FLIPBOOKS, model_entry, flipbooks),
    FIELD(FLIPBOOK_CENTRE, flipbook, centre),
    FIELD(FLIPBOOK_SIZE, flipbook, size),
    FIELD(FLIPBOOK_PICTURE_COUNT, flipbook, picture_count),
    FIELD(FLIPBOOK_CELLS, flipbook, cells),
};

// Past the room it writes nothing more, and goes on counting.
static size_t write_constants(char *text, size_t room, size_t used, const constant *list,
                              size_t count, const char *suffix) {
    for (size_t i = 0; i < count; i++)
        used += (size_t)snprintf(used < room ? text + used : NULL, used < room ? room - used : 0,
                                 "#define %s %lu%s\n", list[i].name, (unsigned long)list[i].value,
                                 suffix);
    return used;
}

size_t vat_write_layout_constants(char *text, size_t room) {
#define AS_CONSTANT(name) {"AT_" #name, AT_##name},
    static const constant locations[] = {LOCATIONS(AS_CONSTANT)};
    const constant state_masks[] = {
        {"STATE_KEY", vat_pack_state((vat_state){.key = VAT_MAX_KEYS - 1})},
        {"STATE_COPY", vat_pack_state((vat_state){.copy = VAT_MAX_COPIES_OF_PART})},
        {"STATE_MASK", vat_pack_state((vat_state){.mask = VAT_MAX_MASKS})},
        {"STATE_HOLD", vat_pack_state((vat_state){.hold = true})},
    };
    size_t used = write_constants(text, room, 0, locations, LOCATION_COUNT, "");
    used =
        write_constants(text, room, used, state_masks, sizeof state_masks / sizeof(constant), "u");
    return write_constants(text, room, used, constants, sizeof constants / sizeof(constant), "u");
}
