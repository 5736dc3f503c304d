// Stage 4 for a small instance: one quad, showing a picture of its clip from the flipbook sheet.
#if VAT_FLIPBOOKS

uniform vec2 u_sheet; // its columns and rows of cells

const float CELL_MARGIN = 1.0 / float(CELL_MARGIN_PARTS);

void show_flipbook_corner(Instance it, Moment at, uint corner) {
#if VAT_OUTFITS
    it.flipbooks = outfit_word(it, OUTFIT_FLIPBOOKS);
#endif
    uint address = crowd_word(REGION_FLIPBOOKS, it.flipbooks + at.clip_skin);
    uvec4 rectangle = crowd_texel(REGION_FLIPBOOKS, address + TEXEL_OF(FLIPBOOK_CENTRE));
    uvec4 pictures = crowd_texel(REGION_FLIPBOOKS, address + TEXEL_OF(FLIPBOOK_CELLS));
    uint picture = uint(at.progress * float(WORD(pictures, FLIPBOOK_PICTURE_COUNT) - 1u) + 0.5);
    float cell = float(crowd_word(REGION_FLIPBOOKS, WORD(pictures, FLIPBOOK_CELLS) + picture));
    float row = floor((cell + 0.5) / u_sheet.x);

    // The picture's longer side fills the cell, less the margins. The quad takes in half of each.
    vec2 size = FLOAT2(rectangle, FLIPBOOK_SIZE);
    float cell_size = max(size.x, size.y) / (1.0 - 2.0 * CELL_MARGIN);
    vec2 offset = (vec2(corner & 1u, corner >> 1) - 0.5) * (size + cell_size * CELL_MARGIN);
    v_uv = (vec2(cell - row * u_sheet.x, row) + 0.5 + offset / cell_size) / u_sheet;
    vec3 world = to_world(it, vec3(FLOAT2(rectangle, FLIPBOOK_CENTRE) + offset, 0.0));
    gl_Position = u_view_projection * vec4(world, 1.0);

    pass_2d_color(it, vec4(1.0), vec3(0.0), PAGE_SHEET, 0u);
#if VAT_PAGE_RULES
    v_page_area = vec4(0.0);
    v_page_rules = 0.0;
#endif
#if VAT_SHADING
    v_world = vec4(world, it.flash.a);
    v_vat_model = float(it.model);
    v_vat_part = -1.0;
#endif
}

#endif
