// What the vertex stage hands on. VARYING is `out` there, and `in` in the fragment stage.

VARYING vec2 v_uv;
VARYING mediump vec4 v_light; // premultiplied
#if VAT_RICH
VARYING mediump vec4 v_dark; // premultiplied; then the blend mode
#endif
#if VAT_PAGES > 1
VARYING mediump float v_page;
#endif
#if VAT_3D
VARYING vec3 v_normal;
VARYING mediump vec4 v_surface; // cutoff, 1 double-sided + 2 unlit + 4 translucent, mirrored, opacity
#elif VAT_CUTOUT
VARYING vec4 v_mask;    // its first key's address in two halves, the way to the next, its vertices
VARYING vec3 v_in_mask; // this point as positions are stored, and the mix between the keys
#endif
#if VAT_SHADING
VARYING vec4 v_world; // and the host's value
#endif

const float BLEND_ADDITIVE = 1.0, BLEND_MULTIPLY = 2.0, BLEND_SCREEN = 3.0;
