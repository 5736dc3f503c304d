#include "sections.h"

typedef struct writer {
    const vat_asset *asset;
    const uint8_t *shown;
    bool mostly_double_sided;
    void *out;
    uint32_t count;
} writer;

static bool is_mostly_double_sided(const vat_asset *asset, const uint8_t *shown) {
    int64_t lead = 0;
    for (uint32_t i = 0; i < asset->submesh_count; i++) {
        const vat_part *part = &asset->parts[asset->submeshes[i].part];
        if (shown[i] && !part->translucent && part->cutoff == 0)
            lead += (part->double_sided ? 1 : -1) * (int64_t)asset->submeshes[i].index_count;
    }
    return lead > 0;
}

static vat_section section_of(const writer *w, const vat_part *part) {
    if (!w->asset->kind.is_3d)
        return VAT_SECTION_PLAIN;
    if (part->translucent)
        return VAT_SECTION_TRANSLUCENT;
    return part->cutoff > 0 || part->double_sided != w->mostly_double_sided ? VAT_SECTION_ODD
                                                                            : VAT_SECTION_PLAIN;
}

static void write_submesh(writer *w, const vat_submesh *submesh) {
    bool narrow = vat_index_bytes(w->asset) == sizeof(uint16_t);
    for (uint32_t corner = 0; corner < submesh->index_count; corner++) {
        uint32_t vertex = submesh->first_vertex + w->asset->indices[submesh->first_index + corner];
        if (narrow)
            ((uint16_t *)w->out)[w->count++] = (uint16_t)vertex;
        else
            ((uint32_t *)w->out)[w->count++] = vertex;
    }
}

static unsigned traits_of(const vat_part *part) {
    return (part->cutoff > 0 ? VAT_HAS_CUTOFF : 0u) |
           (part->double_sided ? VAT_HAS_DOUBLE_SIDED : VAT_HAS_SINGLE_SIDED);
}

static vat_index_range write_section(writer *w, const vat_level *level, vat_section section) {
    vat_index_range range = {w->count};
    for (uint32_t i = 0; i < w->asset->submesh_count; i++) {
        const vat_submesh *submesh = &level->submeshes[i];
        const vat_part *part = &w->asset->parts[submesh->part];
        if (!w->shown[i] || submesh->index_count == 0 || section_of(w, part) != section)
            continue;
        write_submesh(w, submesh);
        range.has |= traits_of(part);
    }
    range.count = w->count - range.first;
    return range;
}

void vat_write_sections(const vat_asset *asset, const uint8_t *shown, int level_count,
                        vat_sections *sections, void *out) {
    writer w = {asset, shown, is_mostly_double_sided(asset, shown), out};
    *sections = (vat_sections){0};
    for (int level = 0; level < level_count; level++) {
        vat_index_range *ranges = sections->by_level[level];
        for (vat_section section = 0; section < VAT_SECTION_COUNT; section++)
            ranges[section] = write_section(&w, &asset->levels[level], section);
        sections->has_opaque |= ranges[VAT_SECTION_TRANSLUCENT].first > ranges->first;
        sections->has_translucent |= ranges[VAT_SECTION_TRANSLUCENT].count > 0;
    }
    sections->index_count = w.count;
}

static bool has_only_a_piece(const vat_part_rules *rules) {
    return rules->under.count == 0 && rules->without.count == 0 && rules->with_count == 0;
}

static bool show_together(const vat_asset *asset, uint32_t first, uint32_t second) {
    const vat_part_rules *a = &asset->wardrobe.parts[first], *b = &asset->wardrobe.parts[second];
    return a->piece == b->piece && has_only_a_piece(a) && has_only_a_piece(b);
}

uint32_t vat_find_spans(const vat_asset *asset, const uint8_t *shown, const vat_sections *sections,
                        int level, vat_span *out) {
    const writer w = {asset, shown, is_mostly_double_sided(asset, shown)};
    uint32_t count = 0;
    for (vat_section section = 0; section < VAT_SECTION_TRANSLUCENT; section++) {
        uint32_t next = sections->by_level[level][section].first;
        vat_span *span = NULL;
        for (uint32_t i = 0; i < asset->submesh_count; i++) {
            const vat_submesh *submesh = &asset->levels[level].submeshes[i];
            const vat_part *part = &asset->parts[submesh->part];
            if (part->copy_count > 1)
                return 0;
            if (!shown[i] || submesh->index_count == 0 || section_of(&w, part) != section)
                continue;
            if (!span || !show_together(asset, span->part, submesh->part)) {
                span = &out[count++];
                const vat_part_rules *rules = &asset->wardrobe.parts[submesh->part];
                *span =
                    (vat_span){{next}, submesh->part, rules->piece < 0 && has_only_a_piece(rules)};
            }
            span->indices.count += submesh->index_count;
            span->indices.has |= traits_of(part);
            next += submesh->index_count;
        }
    }
    return count;
}
