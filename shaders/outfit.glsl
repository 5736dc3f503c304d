// What an instance wears.
#if VAT_OUTFITS

uint outfit_word(Instance it, uint field) {
    return crowd_word(REGION_OUTFITS, 4u * OUTFIT_TEXELS * it.outfit + field);
}

bool wears(Instance it, uint part) {
    uint bits = crowd_word(REGION_WORN_PARTS, outfit_word(it, OUTFIT_WORN_PARTS) + part / 32u);
    return (bits >> part % 32u & 1u) != 0u;
}

// Groups count from 1 here.
vec3 group_color(Instance it, uint group) {
    if (group == 0u)
        return vec3(1.0);
    return unpack_color(outfit_word(it, OUTFIT_COLORS + group - 1u)).rgb;
}

#endif
