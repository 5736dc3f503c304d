// Stage 1: the instance, from its streams.

struct Instance {
    vec4 play;   // timeBase, frameStart, fps, and the duration, which is negative to play once
    vec4 fading; // the same for the clip that fades out
    vec3 position, scale;
    vec4 rotation, tint, flash;
    uint skin, step; // a step of 0 hides it
    uint model;      // its number in the crowd
    uint tables;     // its model's address
    uint flipbooks;  // its model's flipbook directory
    float now;       // on its epoch's clock
    float weight;    // of `play` against `fading`
    uint sprite_frames; // of its model
    uint palette_key; // in the palettes' directory
    bool is_attached, is_mixed;
#if VAT_ATTACHMENTS
    mat3x4 parent_rows; // from the space that `position` is in to the world
#endif
#if VAT_OUTFITS
    uint outfit;
#endif
};

uniform mat4 u_view_projection;
uniform vec2 u_epoch_times;
uniform uint u_model_tables;
uniform uint u_regions[REGION_COUNT];
uniform highp usampler2DArray u_crowd;

uvec4 crowd_texel(uint region, uint index) {
    return texelFetch(u_crowd, texel_at(u_regions[region] + index), 0);
}

uint crowd_word(uint region, uint index) {
    return crowd_texel(region, index / 4u)[index % 4u];
}

#if VAT_LISTED || VAT_SINGLY
vec3 read_position(uint slot) {
    uvec4 pairs = crowd_texel(REGION_XY, slot / 2u);
    return uintBitsToFloat(uvec3(slot % 2u == 0u ? pairs.xy : pairs.zw, crowd_word(REGION_Z, slot)));
}

vec4 read_play(uint slot) {
    return uintBitsToFloat(crowd_texel(REGION_PLAY, slot));
}

uvec4 read_appearance(uint slot, uint texel) {
    return crowd_texel(REGION_APPEARANCE, APPEARANCE_TEXELS * slot + texel);
}

uvec4 read_fade(uint slot, uint texel) {
    return crowd_texel(REGION_FADE, FADE_TEXELS * slot + texel);
}

#define read_outfit(slot) crowd_word(REGION_OUTFIT, slot)
#else
layout(location = AT_PLAY) in vec4 a_play;
layout(location = AT_XY) in vec2 a_xy;
layout(location = AT_Z) in float a_z;
layout(location = AT_APPEARANCE_0) in uvec4 a_appearance_0;
layout(location = AT_APPEARANCE_1) in uvec4 a_appearance_1;
#if VAT_FADE
layout(location = AT_FADE_0) in uvec4 a_fade_0;
layout(location = AT_FADE_1) in uvec4 a_fade_1;
#endif

#define read_position(slot) vec3(a_xy, a_z)
#define read_play(slot) a_play
#define read_appearance(slot, texel) ((texel) == 0u ? a_appearance_0 : a_appearance_1)
#define read_fade(slot, texel) ((texel) == 0u ? a_fade_0 : a_fade_1)
#define read_outfit(slot) (slot) // a flipbook's picture has no slot, and passes its outfit instead
#endif

vec4 unpack_rotation(uvec2 words) {
    vec4 q = vec4(ivec4(words.x << 16, words.x, words.y << 16, words.y) >> 16);
    return q * inversesqrt(max(dot(q, q), 1.0));
}

vec3 rotate(vec4 q, vec3 v) {
    return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v);
}

#if VAT_ATTACHMENTS
vec4 parent_row(uint slot, uint row) {
    return uintBitsToFloat(crowd_texel(REGION_PARENTS, PARENT_TEXELS * slot + row));
}

uint read_gate(Instance it, uint slot) {
    return it.is_attached ? WORD(crowd_texel(REGION_PARENTS, PARENT_TEXELS * slot + TEXEL_OF(PARENT_GATE)), PARENT_GATE) : 0u;
}
#endif

Instance read_instance(uint slot) {
    Instance it;
    uvec4 first = read_appearance(slot, TEXEL_OF(APPEARANCE_SCALE));
    uvec4 second = read_appearance(slot, TEXEL_OF(APPEARANCE_ROTATION));
    uint bits = WORD(second, APPEARANCE_BITS);
    it.play = it.fading = read_play(slot);
    it.position = read_position(slot);
    it.scale = FLOAT3(first, APPEARANCE_SCALE);
    it.tint = unpack_color(WORD(first, APPEARANCE_TINT));
    it.rotation = unpack_rotation(WORD2(second, APPEARANCE_ROTATION));
    it.flash = unpack_color(WORD(second, APPEARANCE_FLASH));
    it.skin = BITS(bits, APPEARANCE_SKIN);
    it.model = BITS(bits, APPEARANCE_MODEL);
    it.step = BITS(bits, APPEARANCE_STEP);
    it.now = (bits & APPEARANCE_EPOCH) == 0u ? u_epoch_times.x : u_epoch_times.y;
    it.weight = 1.0;
    it.palette_key = slot;
    it.is_mixed = false;
    it.is_attached = (bits & APPEARANCE_ATTACHED) != 0u;
#if VAT_ATTACHMENTS
    it.parent_rows = mat3x4(1.0);
    if (it.is_attached)
        it.parent_rows = mat3x4(parent_row(slot, 0u), parent_row(slot, 1u), parent_row(slot, 2u));
#endif
#if VAT_OUTFITS
    it.outfit = max(read_outfit(slot), BITS(bits, APPEARANCE_MODEL)); // a default is numbered as its model
#endif
#if VAT_CHUNKS || VAT_QUADS
    uvec4 model = crowd_texel(REGION_MODELS, it.model);
    it.tables = WORD(model, MODEL_TABLES);
    it.flipbooks = WORD(model, MODEL_FLIPBOOKS);
    it.sprite_frames = WORD(model, MODEL_SPRITE_FRAMES);
#else
    it.tables = u_model_tables;
    it.flipbooks = it.sprite_frames = 0u;
#endif
#if VAT_FADE
    uvec4 timing = read_fade(slot, TEXEL_OF(FADE_START));
    float milliseconds = FLOAT(timing, FADE_MILLISECONDS);
#if !VAT_LISTED && !VAT_SINGLY
    it.palette_key = WORD(timing, FADE_INDEX);
#endif
#if VAT_MIXING
    it.is_mixed = WORD(timing, FADE_IS_MIXED) != 0u;
#endif
    if (milliseconds != 0.0) {
        it.fading = uintBitsToFloat(read_fade(slot, TEXEL_OF(FADE_FROM)));
        it.weight = clamp((it.now - FLOAT(timing, FADE_START)) * 1000.0 / milliseconds, 0.0, 1.0);
    }
#endif
    return it;
}

vec3 to_world(Instance it, vec3 position) {
    position = rotate(it.rotation, position * it.scale) + it.position;
#if VAT_ATTACHMENTS
    position = vec4(position, 1.0) * it.parent_rows;
#endif
    return position;
}
