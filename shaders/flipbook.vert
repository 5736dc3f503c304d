// A far instance as one quad, showing a picture that the renderer drew of its clip.

layout(location = 0) in uvec2 a_position; // x is the number of the corner

// Two texels a take: its picture's rectangle in the model; its first cell and their count.
uniform highp usampler2D u_corners;
uniform vec2 u_sheet; // in cells

void main() {
    Instance it = read_instance();
    Moment at = find_moment(it, it.weight < 0.5 ? it.fading : it.play);
    vec4 rectangle = uintBitsToFloat(texelFetch(u_corners, texel_at(2u * at.number), 0));
    vec2 cells = vec2(texelFetch(u_corners, texel_at(2u * at.number + 1u), 0).xy);
    float cell = cells.x + floor(at.progress * (cells.y - 1.0) + 0.5);
    float row = floor((cell + 0.5) / u_sheet.x);

    // The rectangle's longer side fills the cell, less a clear margin.
    vec2 corner = vec2(a_position.x & 1u, a_position.x >> 1) - 0.5;
    float side = max(rectangle.z, rectangle.w) / (1.0 - 2.0 / 16.0);
    vec2 offset = corner * (rectangle.zw + side / 16.0);
    v_uv = (vec2(cell - row * u_sheet.x, row) + 0.5 + offset / side) / u_sheet;
    vec3 world = to_world(it, vec3(rectangle.xy + offset, 0.0));
    gl_Position = u_view_projection * vec4(world, 1.0);

#if VAT_RICH
    v_light = vec4(it.tint.rgb + it.flash.rgb, 1.0) * it.tint.a;
    v_dark = vec4(it.flash.rgb * it.tint.a, 0.0);
#else
    v_light = vec4(it.tint.rgb, 1.0) * it.tint.a;
#endif
#if VAT_CUTOUT
    v_mask = vec4(0.0);
    v_in_mask = vec3(0.0);
#endif
#if VAT_SHADING
    v_world = vec4(world, it.flash.a);
#endif
}
