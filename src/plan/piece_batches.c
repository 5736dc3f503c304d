#include "piece_batches.h"

#include "batches_3d.h"

// Without LOD a model keeps its one draw until that would submit this many times what is worn.
#define MOST_SUBMITTED 1.4
// Each further draw must spare the GPU this many triangles.
#define TRIANGLES_PER_DRAW 8192.0

// The splitting of one batch. Its arrays lie in the list's scratch memory.
typedef struct splitting {
    vat_draw_list *list;
    const vat_crowd *crowd;
    const vat_worn_parts *worn;
    vat_batch batch;
    vat_span *spans;
    uint32_t span_count;
    uint32_t *tallies;      // by span: its wearers, and later the next item of its batch
    uint32_t *span_of_part; // for the first part of each span
    uint32_t *tallied;      // a bit for each such part, unless all are known to wear it
    uint32_t *piece_sets;   // of the batch's instances
} splitting;

static bool find_spans(splitting *s, const vat_asset *asset, const vat_mesh *mesh) {
    const vat_allocator *allocator = &s->crowd->environment->allocator;
    vat_draw_list *list = s->list;
    size_t words = (size_t)asset->submesh_count + asset->part_count + s->worn->stride;
    if (!VAT_RESERVE_SCRATCH(allocator, &list->spans, asset->submesh_count) ||
        !VAT_RESERVE_SCRATCH(allocator, &list->bins, words))
        return false;
    s->spans = list->spans.items;
    s->span_count = vat_find_spans(asset, mesh->shown, &mesh->sections, s->batch.level, s->spans);
    s->tallies = memset(list->bins.items, 0, words * sizeof(uint32_t));
    s->span_of_part = s->tallies + asset->submesh_count;
    s->tallied = s->span_of_part + asset->part_count;
    for (uint32_t span = 0; span < s->span_count; span++) {
        uint32_t part = s->spans[span].part;
        s->span_of_part[part] = span;
        if (s->spans[span].always_shows)
            s->tallies[span] = s->batch.count;
        else
            s->tallied[part / 32] |= 1u << part % 32;
    }
    return true;
}

static bool find_piece_sets(splitting *s) {
    if (!VAT_RESERVE_SCRATCH(&s->crowd->environment->allocator, &s->list->spare, s->batch.count))
        return false;
    const uint32_t *slots = s->list->slots.items + s->batch.first;
    s->piece_sets = s->list->spare.items;
    for (uint32_t i = 0; i < s->batch.count; i++)
        s->piece_sets[i] = vat_piece_set_of(s->crowd, vat_outfit_number_of(s->crowd, slots[i]));
    return true;
}

// Counts each instance in the tallies of the spans that it wears. With `lists`, it also puts the
// instance at the item that the tally has reached.
static inline void tally_wearers(splitting s, bool lists) {
    uint32_t *slots = s.list->slots.items, *places = s.list->places.items;
    const vat_worn_parts *worn = s.worn;
    for (uint32_t i = 0; i < s.batch.count; i++) {
        const uint32_t *words = vat_parts_of_piece_set(worn, s.piece_sets[i]);
        for (uint32_t word = 0; word < worn->stride; word++)
            for (uint32_t bits = words[word] & s.tallied[word]; bits; bits &= bits - 1) {
                uint32_t next = s.tallies[s.span_of_part[32 * word + vat_lowest_bit(bits)]]++;
                if (lists) {
                    slots[next] = slots[s.batch.first + i];
                    places[next] = places[s.batch.first + i];
                }
            }
    }
}

static bool is_worth_splitting(const splitting *s) {
    double submitted = 0, worn = 0, draws = 0;
    for (uint32_t span = 0; span < s->span_count; span++) {
        double triangles = s->spans[span].indices.count / 3.0;
        submitted += triangles * s->batch.count;
        worn += triangles * s->tallies[span];
        draws += s->tallies[span] > 0;
    }
    return submitted - worn > TRIANGLES_PER_DRAW * fmax(draws - 1, 1) &&
           (s->crowd->desc.lod || submitted > MOST_SUBMITTED * worn);
}

// Puts a batch for each span after the one at `index`. A span that all wear shares that one's
// items.
static bool split(splitting *s, size_t index) {
    const vat_allocator *allocator = &s->crowd->environment->allocator;
    vat_draw_list *list = s->list;
    size_t later = list->batches.count - index - 1;
    if (!VAT_APPEND(allocator, &list->batches, s->span_count))
        return false;
    vat_batch *added = list->batches.items + index + 1;
    memmove(added + s->span_count, added, later * sizeof *added);
    list->batches.items[index].is_split = true;
    for (uint32_t span = 0; span < s->span_count; span++) {
        added[span] = s->batch;
        added[span].span = s->spans[span].indices;
        if (s->tallies[span] == s->batch.count) {
            s->tallied[s->spans[span].part / 32] &= ~(1u << s->spans[span].part % 32);
            continue;
        }
        added[span].count = s->tallies[span];
        added[span].first = s->tallies[span] = (uint32_t)list->slots.count;
        if (!VAT_APPEND(allocator, &list->slots, added[span].count) ||
            !VAT_APPEND(allocator, &list->places, added[span].count))
            return false;
    }
    tally_wearers(*s, true);
    return true;
}

bool vat_split_batches_by_piece(vat_draw_list *list, const vat_list_source *source) {
    for (size_t index = list->batches.count; index-- > 0;) {
        splitting s = {list, source->crowd, &source->meshes->worn, list->batches.items[index]};
        uint32_t model = source->groups->groups.items[s.batch.group].first_model;
        const vat_asset *asset = source->groups->members.items[model].model->asset;
        const vat_mesh *mesh = &source->meshes->by_model.items[model];
        // Instances that blend must be drawn whole, one after another.
        if (!mesh->may_split || s.batch.translucent || s.batch.traits & VAT_TRAIT_FADED ||
            vat_model_always_blends(s.crowd, asset))
            continue;
        if (!find_spans(&s, asset, mesh) || !find_piece_sets(&s))
            return false;
        tally_wearers(s, false);
        if (is_worth_splitting(&s) && !split(&s, index))
            return false;
    }
    return true;
}
