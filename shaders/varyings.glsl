// What the vertex stage hands on. VARYING is `out` there, and `in` in the fragment stage.

#define CHOOSES_PAGE (VAT_ATLAS || VAT_TEXTURES > 1 || (VAT_TEXTURES > 0 && VAT_FLIPBOOKS))

VARYING vec2 v_uv;
VARYING mediump vec4 v_light; // premultiplied in 2D
#if CHOOSES_PAGE
VARYING mediump float v_page;
#endif
#if VAT_BLEND_MODES
VARYING mediump float v_blend;
#endif
#if VAT_DARK
VARYING mediump vec3 v_dark; // premultiplied in 2D
#endif
#if VAT_PAGE_RULES
VARYING vec4 v_page_area; // its corner and its size in the atlas, in pixels
VARYING mediump float v_page_rules;
#endif
#if VAT_MASKS
// The address of the mask's first key, in two halves; the words from there to its second key; and
// its count of vertices, which is 0 for no mask and negative for an inverse one.
VARYING vec4 v_mask;
VARYING vec3 v_in_mask; // this point as positions are stored, and the mix between the two keys
#endif
#if VAT_3D
VARYING vec3 v_normal;
VARYING mediump vec4 v_surface; // cutoff, SURFACE flags, -1 if mirrored or else 1, opacity
const int SURFACE_DOUBLE_SIDED = 1, SURFACE_UNLIT = 2, SURFACE_TRANSLUCENT = 4;
#endif
#if VAT_SHADING
VARYING vec4 v_world; // and the host's value
#endif
