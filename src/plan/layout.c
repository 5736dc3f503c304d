#include "layout.h"

#include "attachment_layout.h"
#include "format/format.h"
#include "format/material.h"
#include "mix_layout.h"
#include "palette_layout.h"

#include <stdio.h>

// clang-format off
#define LOCATIONS(X) \
    X(POSITION) X(PLAY) X(XY) X(Z) X(APPEARANCE_0) X(APPEARANCE_1) X(FADE_0) X(FADE_1) \
    X(SURFACE) X(BIND_POSE) X(INFLUENCES) X(ITEM)
// clang-format on

#define AS_ENUMERATOR(name) AT_##name,
enum {
    LOCATIONS(AS_ENUMERATOR) LOCATION_COUNT
};

_Static_assert(LOCATION_COUNT <= 16, "ES 3.0 guarantees 16 attributes");

#define OF_VERTEX(field) offsetof(vat_gpu_vertex_3d, field)
#define OF_PAINTED(field) offsetof(vat_gpu_painted_chunk, field)
#define OF_JOB(field) offsetof(vat_gpu_plain_job, field)
#define STREAM(name) (VAT_FORMAT_FIRST_STREAM + VAT_REGION_##name)

const vat_vertex_layout vat_vertex_layouts[] = {
    [VAT_FORMAT_VERTEX] = {sizeof(vat_gpu_vertex), false, {{AT_POSITION, 4, VAT_WORDS}}},
    // The shader unpacks these itself. A GPU that is short of triangles pays for each component.
    [VAT_FORMAT_SURFACE_3D] = {sizeof(vat_gpu_vertex_3d),
                               false,
                               {{AT_SURFACE, 2, VAT_WORDS, OF_VERTEX(color)}}},
    [VAT_FORMAT_SKINNED_3D] = {sizeof(vat_gpu_vertex_3d),
                               false,
                               {{AT_BIND_POSE, 4, VAT_WORDS, OF_VERTEX(position)},
                                {AT_INFLUENCES, 4, VAT_WORDS, OF_VERTEX(bones)}}},
    // gl_VertexID would do, but WebGL is slow unless attribute 0 is an array of vertices.
    [VAT_FORMAT_CORNER_NUMBER] = {sizeof(uint32_t), false, {{AT_POSITION, 1, VAT_WORDS}}},
    [VAT_FORMAT_ATTACHMENT_POINT] = {sizeof(vat_gpu_attachment_point),
                                     false,
                                     {{AT_POSITION, 2, VAT_WORDS}}},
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
    [VAT_FORMAT_PALETTE_JOB] = {sizeof(vat_gpu_palette_job), true, {{AT_ITEM, 4, VAT_WORDS}}},
    [VAT_FORMAT_PLAIN_JOB] = {sizeof(vat_gpu_plain_job),
                              true,
                              {{AT_ITEM, 4, VAT_WORDS, OF_JOB(job)},
                               {AT_PLAY, 4, VAT_FLOATS, OF_JOB(play)},
                               {AT_APPEARANCE_0, 4, VAT_WORDS, OF_JOB(appearance)},
                               {AT_APPEARANCE_1, 4, VAT_WORDS,
                                OF_JOB(appearance) + VAT_TEXEL_BYTES},
                               {AT_FADE_0, 4, VAT_WORDS, OF_JOB(fade)},
                               {AT_FADE_1, 4, VAT_WORDS, OF_JOB(fade) + VAT_TEXEL_BYTES},
                               {AT_XY, 2, VAT_FLOATS, OF_JOB(xy)},
                               {AT_Z, 1, VAT_FLOATS, OF_JOB(z)}}},
    [STREAM(XY)] = {2 * sizeof(float), true, {{AT_XY, 2, VAT_FLOATS}}},
    [STREAM(Z)] = {sizeof(float), true, {{AT_Z, 1, VAT_FLOATS}}},
    [STREAM(OUTFIT)] = {sizeof(uint32_t), true}, // a plain crowd has none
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
    UNIFORM(view_projection, MAT4, 1), UNIFORM(epoch_times, VEC2, 1),
    UNIFORM(interpolate, FLOAT, 1),    UNIFORM(auto_step_size, FLOAT, 1),
    UNIFORM(model_tables, UINT, 1),    UNIFORM(regions, UINT, VAT_REGION_COUNT),
    UNIFORM(items, UINT, 2),           UNIFORM(slot, UINT, 1),
    UNIFORM(layer, UINT, 2),           UNIFORM(job, UINT, 4),
    UNIFORM(all_palettes, UINT, 2),    UNIFORM(level, UINT, 1),
    UNIFORM(translucent, UINT, 1),     UNIFORM(atlas_layer, FLOAT, 1),
    UNIFORM(least_alpha, FLOAT, 1),    UNIFORM(straight_alpha, UINT, 1),
    UNIFORM(sheet, VEC2, 1),           UNIFORM(light, VEC3, 3),
    UNIFORM(vat_eye, VEC4, 1),         UNIFORM(textures, INT, VAT_MAX_PAGE_TEXTURES),
};

const vat_sampler vat_sampler_table[] = {
    {"u_palettes", VAT_UNIT_PALETTES}, {"u_words", VAT_UNIT_WORDS},
    {"u_tables", VAT_UNIT_TABLES},     {"u_crowd", VAT_UNIT_CROWD},
    {"u_flipbooks", VAT_UNIT_SHEET},   {"u_atlas", VAT_UNIT_ATLAS},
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
    SAME(CHUNK_QUADS),
    SAME(LISTED_QUAD),
    SAME(LISTED_GROUP),
    SAME(NO_QUAD),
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
    SAME(REGION_OUTFIT),
    SAME(REGION_OUTFITS),
    SAME(REGION_WORN_PARTS),
    SAME(REGION_QUAD_LISTS),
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
    FIELD(PAGE_GROUP, page, group),
    TEXELS(OUTFIT_TEXELS, outfit),
    FIELD(OUTFIT_WORN_PARTS, outfit, worn_parts),
    FIELD(OUTFIT_FLIPBOOKS, outfit, flipbooks),
    FIELD(OUTFIT_COLORS, outfit, colors),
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
    FIELD(MODEL_SPRITE_FRAMES, model_entry, sprite_frames),
    FIELD(FLIPBOOK_CENTRE, flipbook, centre),
    FIELD(FLIPBOOK_SIZE, flipbook, size),
    FIELD(FLIPBOOK_PICTURE_COUNT, flipbook, picture_count),
    FIELD(FLIPBOOK_CELLS, flipbook, cells),
};

// Of skeletons and palettes.
static const constant palette_constants[] = {
    SAME(TRACK_SKINNED),
    SAME(REGION_HELD_POSES),
    SAME(JOINT_PAIRED),
    SAME(JOINT_WIDE),
    SAME(JOINT_STRIDE),
    SAME(JOINT_REST_ANGLE),
    SAME(JOINT_PARENT),
    SAME(JOINT_TICKS),
    SAME(ENTRY_TEXELS_DIRECTORY),
    SAME(ENTRY_TEXELS_SKINNED),
    SAME(ENTRY_TEXELS_3D),
    SAME(ENTRY_TEXELS_2D),
    FIELD(CLIP_SKIN_SKELETON, clip_skin, skeleton),
    FIELD(CLIP_SKIN_JOINT_TRACKS, clip_skin, joint_tracks),
    FIELD(CLIP_SKIN_TICKS, clip_skin, ticks),
    FIELD(CLIP_SKIN_TICKS_PER_FRAME, clip_skin, ticks_per_frame),
    FIELD(TRACK_SLOT_FIRST, track, slot_first),
    FIELD(TRACK_SLOT_SIZE, track, slot_size),
    FIELD(TRACK_MASK_BONE, track, mask_bone),
    FIELD(FADE_INDEX, fade, index),
    FIELD(SKELETON_BONE_COUNT, skeleton, bone_count),
    FIELD(SKELETON_FIRST_BONE, skeleton, first_bone),
    FIELD(SKELETON_BINDINGS, skeleton, bindings),
    FIELD(SKELETON_INFLUENCES, skeleton, influences),
    FIELD(SKELETON_HELD_TRANSFORMS, skeleton, held_transforms),
    FIELD(SKELETON_HELD_PARTS, skeleton, held_parts),
    FIELD(SKELETON_HELD_VERTICES, skeleton, held_vertices),
    FIELD(SKELETON_WORDS, skeleton, words),
    TEXELS(BINDING_TEXELS, binding),
    FIELD(BINDING_JOINT, binding, joint),
    FIELD(BINDING_OFFSET, binding, offset),
    FIELD(JOINT_TRACK_FIRST_KEY, joint_track, first_key),
    FIELD(JOINT_TRACK_LAST_KEY, joint_track, last_key),
    FIELD(JOINT_TRACK_KEYS, joint_track, keys),
    FIELD(JOINT_TRACK_CHAIN, joint_track, chain),
    FIELD(INFLUENCE_POSITION, influence, position),
    FIELD(INFLUENCE_WEIGHT, influence, weight),
    FIELD(INFLUENCE_BONE, influence, bone),
    TEXELS(HELD_JOINT_TEXELS, joint),
    FIELD(HELD_JOINT_ROTATION, joint, rotation),
    FIELD(HELD_JOINT_TRANSLATION, joint, translation),
    FIELD(HELD_JOINT_SCALE, joint, scale),
    TEXELS(PART_STATE_TEXELS, part_state),
    FIELD(PART_STATE_COPY, part_state, copy),
    FIELD(PART_STATE_MASK, part_state, mask),
    FIELD(PART_STATE_MASK_KEYS, part_state, mask_keys),
    FIELD(PART_STATE_COLOR, part_state, color),
    FIELD(PART_STATE_DARK, part_state, dark),
    FIELD(PART_STATE_PLACEMENT, part_state, placement),
    FIELD(PART_STATE_MASK_MIX, part_state, mask_mix),
    SAME(APPEARANCE_ATTACHED),
    SAME(REGION_ATTACHMENTS),
    SAME(REGION_PARENTS),
    SAME(CHUNK_GATE),
    SAME(CHUNK_SKIPS_FIRST),
    SAME(CHUNK_SKIPS_LAST),
    SAME(MOUNT_POSITION_ONLY),
    SAME(MOUNT_Y_DOWN),
    TEXELS(PARENT_TEXELS, parent),
    FIELD(PARENT_GATE, parent, gate),
    TEXELS(MOUNT_TEXELS, mount),
    FIELD(MOUNT_TABLES, mount, tables),
    FIELD(MOUNT_JOINT, mount, joint),
    FIELD(MOUNT_CHANNEL, mount, channel),
    FIELD(MOUNT_HELD_TRANSFORM, mount, held_transform),
    FIELD(MOUNT_FIRST_COPY, mount, first_copy),
    FIELD(MOUNT_COPY_COUNT, mount, copy_count),
    FIELD(MOUNT_STOP_COUNT, mount, stop_count),
    FIELD(MOUNT_FLAGS, mount, flags),
    FIELD(MOUNT_OFFSET, mount, offset),
    FIELD(ATTACHMENT_PARENT, attachment_job, parent),
    FIELD(ATTACHMENT_MOUNT, attachment_job, mount),
    FIELD(POINT_TEXEL, attachment_point, texel),
    FIELD(POINT_HELD, attachment_point, held),
    FIELD(SLOT_COPY_PART, slot_copy, part),
    FIELD(SLOT_COPY_COPY, slot_copy, copy),
    FIELD(SLOT_COPY_STOP, slot_copy, stop),
    SAME(JOB_BONES_ALONE),
    FIELD(JOB_KEY, palette_job, key),
    FIELD(JOB_PALETTE, palette_job, palette),
    FIELD(JOB_HELD, palette_job, held),
    FIELD(JOB_TABLES, palette_job, tables),
};

// The host's shading sees these macros too, so their names are ones that it is unlikely to use.
static const constant material_constants[] = {
    SAME(PART_MAP_TEXTURE),
    SAME(PART_MAP_MOVED),
    {"PART_MAP_EMISSIVE", VAT_MAP_EMISSIVE},
    {"PART_MAP_NORMAL", VAT_MAP_NORMAL},
    {"PART_MAP_METALLIC_ROUGHNESS", VAT_MAP_METALLIC_ROUGHNESS},
    TEXELS(PART_MAP_TEXELS, map),
    FIELD(PART_FINISH, material, finish),
    FIELD(PART_MAPS, material, maps),
    FIELD(PART_EXTRAS, material, extras),
    FIELD(PART_EXTRAS_EMISSIVE, extras, emissive),
    FIELD(PART_EXTRAS_NORMAL_SCALE, extras, normal_scale),
    FIELD(PART_EXTRAS_MAPS, extras, maps),
};

static const constant mix_constants[] = {
    SAME(REGION_MIXES),
    SAME(REGION_PARENT_MIXES),
    SAME(MIX_SOURCE_COUNT),
    SAME(MIX_EPOCH),
    SAME(SOURCE_IS_LAYER),
    SAME(SOURCE_STARTS_LAYER),
    SAME(SOURCE_ONLY_KEYED),
    SAME(SOURCE_IS_UNEVEN),
    SAME(SOURCE_IS_REFERENCE),
    SAME(LAYERING_TRANSLATION),
    SAME(LAYERING_ROTATION),
    SAME(LAYERING_SCALE),
    SAME(LAYERING_KEYED),
    SAME(LAYERING_ORDER),
    SAME(ENTRY_TEXELS_MIX_2D),
    SAME(ENTRY_TEXELS_MIX_3D),
    FIELD(FADE_IS_MIXED, fade, is_mixed),
    FIELD(MIX_COUNTS, mix, counts),
    FIELD(MIX_HELD, mix, held),
    FIELD(MIX_TABLES, mix, tables),
    FIELD(MIX_CHANGED, mix, changed),
    TEXELS(SOURCE_TEXELS, source),
    FIELD(SOURCE_PLAY, source, play),
    FIELD(SOURCE_SHARE, source, share),
    FIELD(SOURCE_TOTAL, source, total),
    FIELD(SOURCE_FADE_START, source, fade_start),
    FIELD(SOURCE_FADE_RATE, source, fade_rate),
    FIELD(SOURCE_SUBTREE, source, subtree),
    FIELD(SOURCE_FLAGS, source, flags),
    FIELD(SOURCE_LAYERING, source, layering),
    FIELD(SOURCE_PART_LAYERING, source, part_layering),
    FIELD(SOURCE_REFERENCE, source, reference),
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
    used = write_constants(text, room, used, palette_constants,
                           sizeof palette_constants / sizeof(constant), "u");
    used = write_constants(text, room, used, material_constants,
                           sizeof material_constants / sizeof(constant), "u");
    used = write_constants(text, room, used, mix_constants, sizeof mix_constants / sizeof(constant),
                           "u");
    return write_constants(text, room, used, constants, sizeof constants / sizeof(constant), "u");
}
