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

static vat_index_range write_section(writer *w, const vat_level *level, vat_section section) {
    vat_index_range range = {w->count};
    for (uint32_t i = 0; i < w->asset->submesh_count; i++) {
        const vat_submesh *submesh = &level->submeshes[i];
        const vat_part *part = &w->asset->parts[submesh->part];
        if (!w->shown[i] || submesh->index_count == 0 || section_of(w, part) != section)
            continue;
        write_submesh(w, submesh);
        range.has |= part->cutoff > 0 ? VAT_HAS_CUTOFF : 0u;
        range.has |= part->double_sided ? VAT_HAS_DOUBLE_SIDED : VAT_HAS_SINGLE_SIDED;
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
