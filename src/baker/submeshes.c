// Arranges the static mesh. A part whose draw order changes is repeated, as one submesh for each
// position that it can have. Every draw order is then a subsequence of one mesh, and a frame only
// has to say which copy of the part shows.
#include "builder.h"

typedef struct submesh {
    uint32_t output;
    uint32_t id; // an ID below the count of parts is that part in its usual position
} submesh;

typedef struct merger {
    vat_asset_builder *builder;
    VAT_LIST(submesh) submeshes, merged;
    VAT_LIST(uint32_t) scores;
    uint32_t *ids; // by word of the recorder's draw orders: the submesh that it uses
    uint32_t next_id;
} merger;

// Reusing a submesh saves a copy of its triangles. Ties go to the part's usual position, which more
// clips share.
static uint32_t match_score(const merger *m, submesh at, uint32_t output) {
    if (at.output != output)
        return 0;
    uint32_t triangles = (uint32_t)m->builder->outputs[output].channel->part.index_count / 3;
    return 4 * (triangles < 30000 ? triangles : 30000) + (at.id < m->builder->part_count);
}

// Fills the table of the heaviest common subsequence, for each suffix of the mesh and of the order.
static bool score_suffixes(merger *m, const uint32_t *order, size_t count) {
    size_t width = count + 1, rows = m->submeshes.count;
    if (!VAT_RESERVE(&m->builder->arena.allocator, &m->scores, (rows + 1) * width))
        return false;
    uint32_t *scores = m->scores.items;
    memset(scores + rows * width, 0, width * sizeof *scores);
    for (size_t p = rows; p-- > 0;) {
        uint32_t *row = scores + p * width, *below = row + width;
        row[count] = 0;
        for (size_t i = count; i-- > 0;) {
            uint32_t match = match_score(m, m->submeshes.items[p], m->builder->output_of[order[i]]);
            uint32_t skip = below[i] > row[i + 1] ? below[i] : row[i + 1];
            row[i] = match + below[i + 1] > skip ? match + below[i + 1] : skip;
        }
    }
    return true;
}

static bool merge_order(merger *m, const uint32_t *order, size_t count, uint32_t *ids) {
    const vat_allocator *allocator = &m->builder->arena.allocator;
    size_t width = count + 1, rows = m->submeshes.count;
    if (!score_suffixes(m, order, count) || !VAT_RESERVE(allocator, &m->merged, rows + count) ||
        !VAT_RESERVE(allocator, &m->submeshes, rows + count))
        return false;
    submesh *out = m->merged.items;
    for (size_t p = 0, i = 0; p < rows || i < count;) {
        const uint32_t *score = m->scores.items + p * width + i;
        uint32_t output = i < count ? m->builder->output_of[order[i]] : 0;
        uint32_t match = p < rows && i < count ? match_score(m, m->submeshes.items[p], output) : 0;
        if (match && *score == match + score[width + 1]) {
            ids[i++] = m->submeshes.items[p].id;
            *out++ = m->submeshes.items[p++];
        } else if (p < rows && (i == count || *score == score[width])) {
            *out++ = m->submeshes.items[p++];
        } else {
            ids[i++] = m->next_id;
            *out++ = (submesh){output, m->next_id++};
        }
    }
    m->submeshes.count = (size_t)(out - m->merged.items);
    memcpy(m->submeshes.items, m->merged.items, m->submeshes.count * sizeof *out);
    return true;
}

static bool merge_orders(merger *m) {
    vat_asset_builder *builder = m->builder;
    const vat_run_set *orders = &builder->recorder->orders;
    submesh *usual = VAT_APPEND(&builder->arena.allocator, &m->submeshes,
                                builder->part_count - builder->mask_count);
    if (!usual)
        return false;
    for (uint32_t output = builder->mask_count; output < builder->part_count; output++)
        *usual++ = (submesh){output, output};
    m->next_id = builder->part_count;
    for (size_t run = 0; run < orders->runs.count; run++) {
        size_t start = orders->runs.items[run].start, count = orders->runs.items[run].count;
        const uint32_t *order = orders->words.items + start;
        uint32_t *ids = m->ids + start;
        bool is_usual = true;
        for (size_t i = 0; i < count; i++) {
            ids[i] = builder->output_of[order[i]];
            is_usual &= i == 0 || ids[i - 1] < ids[i];
        }
        // In 3D the depth buffer does the ordering.
        if (!is_usual && !builder->recorder->kind.is_3d && !merge_order(m, order, count, ids))
            return false;
    }
    return true;
}

// Drops the submeshes that no frame uses, and numbers each part's copies.
static bool number_copies(const merger *m) {
    vat_asset_builder *builder = m->builder;
    vat_recorder *recorder = builder->recorder;
    size_t words = recorder->orders.words.count;
    uint8_t *copy_of = vat_builder_allocate(builder, m->next_id, 1);
    uint32_t *totals = vat_builder_allocate(builder, builder->part_count, sizeof *totals);
    builder->submeshes =
        vat_builder_allocate(builder, m->submeshes.count, sizeof *builder->submeshes);
    builder->copies = vat_builder_allocate(builder, words, 1);
    if (!copy_of || !totals || !builder->submeshes || !builder->copies)
        return false;
    for (size_t i = 0; i < words; i++)
        copy_of[m->ids[i]] = 1;
    for (const submesh *at = m->submeshes.items; at < m->submeshes.items + m->submeshes.count;
         at++) {
        if (!copy_of[at->id])
            continue;
        const char *name = builder->outputs[at->output].channel->part.name;
        if (++totals[at->output] > VAT_MAX_COPIES_OF_PART)
            return vat_fail_recorder(
                recorder, VAT_ERROR_LIMIT,
                "part \"%s\" takes over %d places in the draw order; bake fewer clips", name,
                VAT_MAX_COPIES_OF_PART);
        if (totals[at->output] > 1 && recorder->desc.encoding == VAT_ENCODING_SPLIT)
            return vat_fail_recorder(recorder, VAT_ERROR_UNSUPPORTED,
                                     "split-xy-rg cannot hold the changing draw order of part "
                                     "\"%s\"; use VAT_ENCODING_PACKED",
                                     name);
        copy_of[at->id] = (uint8_t)totals[at->output];
        builder->submeshes[builder->submesh_count++] = at->output;
    }
    for (size_t i = 0; i < words; i++)
        builder->copies[i] = copy_of[m->ids[i]];
    return true;
}

bool vat_arrange_submeshes(vat_asset_builder *builder) {
    merger m = {.builder = builder};
    m.ids = vat_builder_allocate(builder, builder->recorder->orders.words.count, sizeof *m.ids);
    bool arranged =
        m.ids && (merge_orders(&m) || vat_out_of_memory(builder->recorder)) && number_copies(&m);
    vat_release(&builder->arena.allocator, m.submeshes.items);
    vat_release(&builder->arena.allocator, m.merged.items);
    vat_release(&builder->arena.allocator, m.scores.items);
    return arranged;
}
