#include "passes_3d.h"

#include "batches_3d.h"

// A coarser level covers too few pixels to be worth a second draw.
enum {
    LEVELS_WORTH_SPLITTING = 3,
};

// GL cannot cull the back faces of mirrored and unmirrored instances in one draw, nor those of
// only some triangles.
static vat_pass_3d make_pass(const vat_batch *batch, vat_index_range indices, bool blends) {
    bool mirrored = batch->traits & VAT_TRAIT_MIRRORED;
    bool culls = !(indices.has & VAT_HAS_DOUBLE_SIDED) &&
                 !(mirrored && batch->traits & VAT_TRAIT_UNMIRRORED);
    return (vat_pass_3d){indices,
                         !culls     ? VAT_CULL_NONE
                         : mirrored ? VAT_CULL_FRONT
                                    : VAT_CULL_BACK,
                         .discards = indices.has & VAT_HAS_CUTOFF ||
                                     (!culls && indices.has & VAT_HAS_SINGLE_SIDED),
                         .blends = blends};
}

int vat_find_passes(const vat_crowd *crowd, const vat_asset *asset, const vat_sections *sections,
                    const vat_batch *batch, vat_pass_3d passes[VAT_MAX_PASSES]) {
    const vat_index_range *ranges = sections->by_level[batch->level];
    vat_index_range plain = ranges[VAT_SECTION_PLAIN], odd = ranges[VAT_SECTION_ODD];
    bool blends = batch->traits & VAT_TRAIT_FADED || vat_model_always_blends(crowd, asset);
    if (batch->is_split || batch->span.count > 0) {
        passes[0] = make_pass(batch, batch->span, false);
        return 1;
    }
    if (batch->translucent) {
        passes[0] = make_pass(batch, ranges[VAT_SECTION_TRANSLUCENT], true);
        return 1;
    }
    // Instances that blend must be drawn whole, one after another. And without LOD, a model that
    // is all opaque keeps its single draw.
    if (!blends && batch->level < LEVELS_WORTH_SPLITTING &&
        (crowd->desc.lod || odd.has & VAT_HAS_CUTOFF)) {
        passes[0] = make_pass(batch, plain, false);
        passes[1] = make_pass(batch, odd, false);
        return 2;
    }
    passes[0] = make_pass(
        batch, (vat_index_range){plain.first, plain.count + odd.count, plain.has | odd.has},
        blends);
    return 1;
}
