// A mixed instance's sources. src/plan/mix_layout.h has the layout, and src/format/layered_pose.h
// explains how they are mixed.

struct Sources {
    uint first, count; // the first one's address
    uint held, changed;
    Instance it; // with the mix's own clock and tables
};

// What part one source has in the mix.
struct Share {
    float weight;
    uint subtree, flags;
    uvec4 addresses; // the texel that has SOURCE_LAYERING
};

uvec4 mix_texel(uint address) {
    return crowd_texel(VAT_POSING + VAT_ATTACHMENTS == 2 ? REGION_PARENT_MIXES : REGION_MIXES, address);
}

Sources read_sources(Instance it, uint address) {
    uvec4 head = mix_texel(address);
    uint counts = WORD(head, MIX_COUNTS);
    it.tables = WORD(head, MIX_TABLES);
    it.now = (counts & MIX_EPOCH) == 0u ? u_epoch_times.x : u_epoch_times.y;
    return Sources(address + 1u, BITS(counts, MIX_SOURCE_COUNT), WORD(head, MIX_HELD), WORD(head, MIX_CHANGED), it);
}

Share read_share(Sources list, uint index) {
    uint address = list.first + SOURCE_TEXELS * index;
    uvec4 shares = mix_texel(address + TEXEL_OF(SOURCE_SHARE)), timing = mix_texel(address + TEXEL_OF(SOURCE_FADE_START));
    float rate = FLOAT(timing, SOURCE_FADE_RATE);
    float fade = rate == 0.0 ? 1.0 : clamp((list.it.now - FLOAT(timing, SOURCE_FADE_START)) * rate, 0.0, 1.0);
    float share = dot(FLOAT2(shares, SOURCE_SHARE), vec2(1.0 - fade, fade));
    float total = dot(FLOAT2(shares, SOURCE_TOTAL), vec2(1.0 - fade, fade));
    return Share(share <= 0.0 ? 0.0 : share < total ? share / total : 1.0, WORD(timing, SOURCE_SUBTREE),
                 WORD(timing, SOURCE_FLAGS), mix_texel(address + TEXEL_OF(SOURCE_LAYERING)));
}

// It means nothing for a held pose.
Moment source_moment(Sources list, uint index) {
    return find_moment(list.it, uintBitsToFloat(mix_texel(list.first + SOURCE_TEXELS * index + TEXEL_OF(SOURCE_PLAY))));
}

uint held_in(Sources list, uint index) {
    return index == 0u ? list.held : 0u;
}

// The LAYERING flags of what a source changes. `word` is where the tables say that of a joint or a part.
uint find_say(Share source, uint word, bool only_keyed) {
    if ((source.flags & SOURCE_IS_LAYER) == 0u)
        return LAYERING_KEYED;
    uint layering = table(word / 4u)[word % 4u], order = BITS(layering, LAYERING_ORDER);
    if (order < (source.subtree & 0xFFFFu) || order >= source.subtree >> 16)
        return 0u;
    return only_keyed ? layering & LAYERING_KEYED : LAYERING_KEYED;
}
