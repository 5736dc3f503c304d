// Finds which instance and which vertex this is, and runs the four stages.

// Of a mesh, it is a vat_gpu_vertex, whose x is its ID. Of a chunk or a quad, x numbers the corner.
layout(location = AT_POSITION) in uvec4 a_position;

#if VAT_LISTED || VAT_CHUNKS
layout(location = AT_ITEM) in uvec2 a_item; // a chunk, or else in x a slot
#endif
uniform uint u_slot;
uniform uint u_items[2];

void main() {
    gl_Position = NOWHERE;
#if VAT_MASKS
    v_mask = vec3(0.0);
    v_in_mask = vec2(0.0);
#endif

#if VAT_CHUNKS
    uint item = a_item[CHUNK_ITEM], content = a_item[CHUNK_CONTENT];
    bool is_run = VAT_LISTED == 1 && content >= CHUNK_RUN;
    uvec4 corner = uvec4(0u);
    uint group = 0u;
#if VAT_ATTACHMENTS
    uint gate = BITS(item, CHUNK_GATE);
    if (a_position.x < 4u * BITS(content, CHUNK_SKIPS_FIRST) ||
        a_position.x + 4u * BITS(content, CHUNK_SKIPS_LAST) >= CHUNK_CORNERS)
        return;
    item &= ~CHUNK_GATE;
    content &= ~(CHUNK_SKIPS_FIRST | CHUNK_SKIPS_LAST);
#endif
    if (is_run) {
        uint quad = a_position.x / 4u;
        item += quad;
        if (quad >= content - CHUNK_RUN || item < u_items[0] || item >= u_items[1])
            return;
    } else {
#if VAT_OUTFITS
        uint quad = crowd_word(REGION_QUAD_LISTS, content * CHUNK_QUADS + a_position.x / 4u);
        if (quad == NO_QUAD)
            return;
        corner = crowd_texel(REGION_CHUNKS, 4u * BITS(quad, LISTED_QUAD) + a_position.x % 4u);
        group = BITS(quad, LISTED_GROUP);
#else
        corner = crowd_texel(REGION_CHUNKS, content * CHUNK_CORNERS + a_position.x);
#endif
    }
#endif

#if VAT_CHUNKS && VAT_LISTED
    uint slot = crowd_word(REGION_DRAW_LIST, item);
#elif VAT_LISTED
    uint slot = a_item.x;
#elif VAT_SINGLY
    uint slot = u_slot;
#elif VAT_CHUNKS
    uint slot = item;
#else
    uint slot = 0u;
#endif
    Instance it = read_instance(slot);
    if (it.step == 0u)
        return;
#if VAT_CHUNKS && VAT_ATTACHMENTS
    if (gate != 0u && gate - 1u != read_gate(it, slot))
        return;
#endif

#if VAT_OUTFITS && VAT_CHUNKS
    it.tint.rgb *= group_color(it, group);
#elif VAT_OUTFITS && !VAT_QUADS
    // An indexed mesh has the parts of all its wearers, where a quad list has one outfit's.
    uint part = BITS(a_position.y, SURFACE_PART);
    if (!wears(it, part))
        return;
    it.tint.rgb *= group_color(it, WORD(table(it.tables - 1u - part), PAGE_GROUP));
#endif

#if VAT_QUADS
    show_flipbook_corner(it, find_moment(it, it.weight < 0.5 ? it.fading : it.play), a_position.x);
#else
    Moment to = find_moment(it, it.play), from = to;
    if (VAT_FADE == 1 && it.weight < 1.0)
        from = find_moment(it, it.fading);
#if VAT_FLIPBOOKS
    if (is_run && it.sprite_frames == 0u) {
        if (it.weight < 0.5)
            to = from;
        show_flipbook_corner(it, to, a_position.x % 4u);
        return;
    }
#endif
#if VAT_CHUNKS
    if (is_run)
        corner = crowd_texel(REGION_CHUNKS, 4u * (it.sprite_frames + uint(it.play[PLAY_FRAME_START]) + to.frame) + a_position.x % 4u);
    show_mesh_vertex(it, from, to, WORD(corner, VERTEX_ID), WORD(corner, VERTEX_SURFACE),
                     FLOAT2(corner, VERTEX_UV));
#else
    show_mesh_vertex(it, from, to, a_position.x, a_position.y, FLOAT2(a_position, VERTEX_UV));
#endif
#endif
}
