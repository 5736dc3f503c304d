// The static mesh's order. A part is repeated at each place that it can take, so that every draw
// order is a subsequence of one mesh, and a frame only has to say which copy shows.
#include "bakery.h"

typedef struct place {
    uint32_t entry;
    uint32_t id; // those below the count of parts are the usual places
} place;

typedef struct merger {
    vat_bakery *bakery;
    VAT_LIST(place) places, merged;
    VAT_LIST(uint32_t) scores;
    uint32_t *ids; // by word of the recorder's orders
    uint32_t next_id;
} merger;

// A match saves its triangles. Ties go to the usual place, which more clips share.
static uint32_t match_score(const merger *m, place at, uint32_t entry) {
    if (at.entry != entry)
        return 0;
    uint32_t triangles = (uint32_t)m->bakery->entries[entry].channel->part.index_count / 3;
    return 4 * (triangles < 30000 ? triangles : 30000) + (at.id < m->bakery->part_count);
}

// Fills the table of the heaviest common subsequence of each pair of tails.
static bool score_tails(merger *m, const uint32_t *order, size_t count) {
    size_t width = count + 1, places = m->places.count;
    if (!VAT_RESERVE(&m->bakery->arena.allocator, &m->scores, (places + 1) * width))
        return false;
    uint32_t *scores = m->scores.items;
    memset(scores + places * width, 0, width * sizeof *scores);
    for (size_t p = places; p-- > 0;) {
        uint32_t *row = scores + p * width, *below = row + width;
        row[count] = 0;
        for (size_t i = count; i-- > 0;) {
            uint32_t match = match_score(m, m->places.items[p], m->bakery->entry_of[order[i]]);
            uint32_t skip = below[i] > row[i + 1] ? below[i] : row[i + 1];
            row[i] = match + below[i + 1] > skip ? match + below[i + 1] : skip;
        }
    }
    return true;
}

static bool merge_order(merger *m, const uint32_t *order, size_t count, uint32_t *ids) {
    const vat_allocator *allocator = &m->bakery->arena.allocator;
    size_t width = count + 1, places = m->places.count;
    if (!score_tails(m, order, count) || !VAT_RESERVE(allocator, &m->merged, places + count) ||
        !VAT_RESERVE(allocator, &m->places, places + count))
        return false;
    place *out = m->merged.items;
    for (size_t p = 0, i = 0; p < places || i < count;) {
        const uint32_t *score = m->scores.items + p * width + i;
        uint32_t entry = i < count ? m->bakery->entry_of[order[i]] : 0;
        uint32_t match = p < places && i < count ? match_score(m, m->places.items[p], entry) : 0;
        if (match && *score == match + score[width + 1]) {
            ids[i++] = m->places.items[p].id;
            *out++ = m->places.items[p++];
        } else if (p < places && (i == count || *score == score[width])) {
            *out++ = m->places.items[p++];
        } else {
            ids[i++] = m->next_id;
            *out++ = (place){entry, m->next_id++};
        }
    }
    m->places.count = (size_t)(out - m->merged.items);
    memcpy(m->places.items, m->merged.items, m->places.count * sizeof *out);
    return true;
}

static bool merge_orders(merger *m) {
    vat_bakery *bakery = m->bakery;
    const vat_run_set *orders = &bakery->recorder->orders;
    place *usual =
        VAT_APPEND(&bakery->arena.allocator, &m->places, bakery->part_count - bakery->mask_count);
    if (!usual)
        return false;
    for (uint32_t entry = bakery->mask_count; entry < bakery->part_count; entry++)
        *usual++ = (place){entry, entry};
    m->next_id = bakery->part_count;
    for (size_t run = 0; run < orders->runs.count; run++) {
        size_t start = orders->runs.items[run].start, count = orders->runs.items[run].count;
        const uint32_t *order = orders->words.items + start;
        uint32_t *ids = m->ids + start;
        bool is_usual = true;
        for (size_t i = 0; i < count; i++) {
            ids[i] = bakery->entry_of[order[i]];
            is_usual &= i == 0 || ids[i - 1] < ids[i];
        }
        // In 3D the depth buffer does the ordering.
        if (!is_usual && bakery->recorder->desc.mode == VAT_MODE_2D &&
            !merge_order(m, order, count, ids))
            return false;
    }
    return true;
}

// Drops the places that no frame takes, and numbers each part's copies.
static bool number_copies(const merger *m) {
    vat_bakery *bakery = m->bakery;
    vat_recorder *recorder = bakery->recorder;
    size_t words = recorder->orders.words.count;
    uint8_t *copy_of = vat_bakery_memory(bakery, m->next_id, 1);
    uint32_t *totals = vat_bakery_memory(bakery, bakery->part_count, sizeof *totals);
    bakery->places = vat_bakery_memory(bakery, m->places.count, sizeof *bakery->places);
    bakery->copies = vat_bakery_memory(bakery, words, 1);
    if (!copy_of || !totals || !bakery->places || !bakery->copies)
        return false;
    for (size_t i = 0; i < words; i++)
        copy_of[m->ids[i]] = 1;
    for (const place *at = m->places.items; at < m->places.items + m->places.count; at++) {
        if (!copy_of[at->id])
            continue;
        const char *name = bakery->entries[at->entry].channel->part.name;
        if (++totals[at->entry] > VAT_MAX_COPIES_OF_PART)
            return vat_abort(recorder, VAT_ERROR_LIMIT,
                             "part \"%s\" takes over %d places in the draw order", name,
                             VAT_MAX_COPIES_OF_PART);
        if (totals[at->entry] > 1 && recorder->desc.encoding == VAT_ENCODING_SPLIT)
            return vat_abort(recorder, VAT_ERROR_UNSUPPORTED,
                             "split-xy-rg cannot hold the changing draw order of part \"%s\"; use "
                             "packed-xy-rgba",
                             name);
        copy_of[at->id] = (uint8_t)totals[at->entry];
        bakery->places[bakery->place_count++] = at->entry;
    }
    for (size_t i = 0; i < words; i++)
        bakery->copies[i] = copy_of[m->ids[i]];
    return true;
}

bool vat_arrange_places(vat_bakery *bakery) {
    merger m = {.bakery = bakery};
    m.ids = vat_bakery_memory(bakery, bakery->recorder->orders.words.count, sizeof *m.ids);
    bool arranged =
        m.ids && (merge_orders(&m) || vat_out_of_memory(bakery->recorder)) && number_copies(&m);
    vat_release(&bakery->arena.allocator, m.places.items);
    vat_release(&bakery->arena.allocator, m.merged.items);
    vat_release(&bakery->arena.allocator, m.scores.items);
    return arranged;
}
