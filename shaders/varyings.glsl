// What the vertex stage hands on. VARYING is `out` there, and `in` in the fragment stage.
//
// A GPU that is short of triangles pays for each of these floats on every triangle. So what is rare
// is packed, into few enough bits that interpolation cannot round them wrongly.

#define CHOOSES_PAGE ((VAT_ATLAS && !VAT_ONE_LAYER) || VAT_TEXTURES > 1 || (VAT_TEXTURES > 0 && VAT_FLIPBOOKS))
#define VAT_READS_MAPS (VAT_EMISSIVE || VAT_NORMAL_MAPS || VAT_METAL_MAPS)
#define VAT_READS_MATERIAL (VAT_READS_MAPS || VAT_HIGHLIGHTS || VAT_SHADING)
#define VAT_LIGHTS_MATERIAL (VAT_EMISSIVE || VAT_NORMAL_MAPS || VAT_HIGHLIGHTS)

VARYING vec2 v_uv;
VARYING mediump vec4 v_light; // premultiplied in 2D; in 3D its alpha is negated for an unlit part
#if VAT_BLEND_MODES
VARYING vec2 v_effects; // page + (dark.r << 9), and dark.g + (dark.b << 8) + (blend mode << 16)
const uint EFFECTS_BLEND = 0x30000u;
// Otherwise an additive part can be given its alpha of 0 in the vertex stage.
const bool SHADES_LATE = VAT_SHADING + VAT_SRGB > 0;
#define HAS_EFFECTS (v_effects.x + 512.0 * v_effects.y > 511.5)
#elif CHOOSES_PAGE
VARYING mediump float v_page;
#endif
#if VAT_3D && VAT_DARK
VARYING mediump vec3 v_dark;
#elif VAT_3D
const vec3 v_dark = vec3(0.0);
#endif
#if VAT_PAGE_RULES
VARYING vec4 v_page_area; // its corner and its size in the atlas, in pixels
VARYING mediump float v_page_rules;
#endif
#if VAT_MASKS
// The low half of the address of the mask's first key; its high half, and two flags; and its
// count of vertices, which is 0 for no mask. The last one's fraction is half the mix towards
// the second key.
VARYING vec3 v_mask;
VARYING vec2 v_in_mask; // this point, as positions are stored
const uint MASK_ADDRESS = 0xFFFFu, MASK_MOVES = 0x10000u, MASK_INVERSE = 0x20000u;
#endif
#if VAT_3D
VARYING vec3 v_normal;
#if VAT_ALPHA_TEST
VARYING mediump vec2 v_cutoff; // and the material's own alpha, which alone is held to it
#endif
#if VAT_TWO_SIDED
VARYING mediump float v_sides; // how many the part shows, negated if the instance is mirrored
#endif
#endif
#if VAT_SHADING
VARYING vec4 v_world; // and the host's value
VARYING mediump float v_vat_model;
#endif
#if VAT_READS_MATERIAL
VARYING float v_vat_part; // -1 in a flipbook
#endif
#if VAT_NORMAL_MAPS || VAT_HIGHLIGHTS
// From the eye, or if that is infinitely far, from the instance. Far from the world's origin, a
// position would be too coarse to take gradients of.
VARYING vec3 v_vat_offset;
#endif
#if VAT_EMISSIVE
VARYING mediump vec3 v_vat_tint; // of the emissive colour; linear
#endif
