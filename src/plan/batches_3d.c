#include "batches_3d.h"

#include "base/geometry.h"
#include "levels.h"

// Sorting by depth pays only for an instance that costs the GPU far more than the sort does the
// CPU.
enum {
    TRIANGLES_WORTH_SORTING = 256,
};

// The rounds in which a model with levels is drawn. Any other has only the first.
enum {
    ROUND_SOLID,
    ROUND_MIRRORED, // apart, so that GL can cull the back faces of both
    ROUND_BLENDED,
    ROUND_COUNT,
};

typedef struct model_facts {
    const vat_asset *asset;
    const vat_sections *sections;
    float small_pixel; // an instance is small where a pixel covers more of the model's units
    uint8_t finest_level;
    bool has_levels, always_blends;
    uint8_t translucent_levels[VAT_MAX_LEVELS]; // by the level of the opaque triangles
} model_facts;

typedef struct cutting {
    vat_draw_list *list;
    const vat_list_source *source;
    const vat_crowd *crowd;
    uint32_t count, model_count;
    uint32_t translucent_models;
    model_facts models[VAT_MAX_MODELS];
} cutting;

// The bin of an item in one pass over the list, which sets the order of the pass's batches; or
// NO_BIN to leave it out.
typedef uint32_t bin_fn(const cutting *c, vat_item_3d item);

#define NO_BIN UINT32_MAX

static const vat_allocator *allocator_of(const cutting *c) {
    return &c->crowd->environment->allocator;
}

// Two levels share a draw of the finer one's translucent triangles, unless those are all that the
// model has. A draw has palettes for all its instances or for none, and that changes their fades.
static bool shares_finer_draw(const cutting *c, const model_facts *model, int level) {
    return level % 2 && level > model->finest_level && model->sections->has_opaque &&
           (!c->crowd->desc.fades ||
            vat_level_spares_palette(c->crowd, model->asset, level) ==
                vat_level_spares_palette(c->crowd, model->asset, level - 1));
}

static void learn_model(cutting *c, uint32_t index) {
    const vat_gpu_model *model = c->source->groups->members.items[index].model;
    if (!model)
        return;
    const vat_asset *asset = model->asset;
    int last = asset->info.level_count - 1, finest = c->source->rules->finest_level;
    c->models[index] =
        (model_facts){asset,
                      &c->source->meshes->by_model.items[index].sections,
                      vat_longest_side(&asset->info.bounds) / c->crowd->desc.lod_pixels,
                      (uint8_t)(finest < last ? finest : last),
                      c->crowd->desc.lod && last > 0,
                      vat_model_always_blends(c->crowd, asset)};
    for (int level = 0; level <= last; level++)
        c->models[index].translucent_levels[level] =
            (uint8_t)(level - shares_finer_draw(c, &c->models[index], level));
    c->translucent_models += c->models[index].sections->has_translucent;
}

static void describe_block(void *argument, uint32_t first, uint32_t end) {
    const cutting *c = argument;
    const vat_detail_rules rules = *c->source->rules;
    const vat_trait_table table = *c->source->traits;
    const uint32_t *slots = c->list->slots.items, *places = c->list->places.items;
    vat_item_3d *items = c->list->items_3d.items;
    uint8_t *levels = c->source->levels;
    float pixel_at_unit_depth = 1 / vat_max(rules.camera.pixels_per_unit * rules.scale, 1e-20f);
    float lod_error = c->crowd->desc.lod_error;
    for (uint32_t i = first; i < end; i++) {
        uint32_t slot = slots[i];
        vat_traits traits = VAT_AT(table.by_slot, slot);
        const model_facts *model = &c->models[traits.model];
        vat_item_3d item = {places[i], traits.model, .traits = traits.flags};
        if (model->has_levels) {
            float pixel = pixel_at_unit_depth * rules.depths[slot] * traits.inverse_scale;
            uint8_t level =
                (uint8_t)vat_choose_level(model->asset, pixel * lod_error, levels[slot]);
            item.level = levels[slot] = level > model->finest_level ? level : model->finest_level;
            item.is_small = pixel > model->small_pixel;
        }
        items[i] = item;
    }
}

static uint32_t bin_count(const cutting *c) {
    return ROUND_COUNT * VAT_MAX_LEVELS * c->model_count;
}

// A coarser level is further off, by and large: solids go near to far, and what blends far to near.
static uint32_t bin_in_round(const cutting *c, uint32_t round, uint32_t level, uint32_t model) {
    uint32_t rank = round == ROUND_BLENDED ? VAT_MAX_LEVELS - 1 - level : level;
    return (round * VAT_MAX_LEVELS + rank) * c->model_count + model;
}

static bool blends(const model_facts *model, unsigned traits) {
    return model->always_blends || traits & VAT_TRAIT_FADED;
}

static uint32_t opaque_bin(const cutting *c, vat_item_3d item) {
    uint32_t round = ROUND_SOLID;
    if (c->models[item.model].has_levels && item.traits & VAT_TRAIT_MIRRORED)
        round = ROUND_MIRRORED;
    if (c->models[item.model].has_levels && blends(&c->models[item.model], item.traits))
        round = ROUND_BLENDED;
    return bin_in_round(c, round, item.level, item.model);
}

// Each change of model along the painter's order costs a draw, which small instances do not earn.
static bool keeps_order_among_models(const cutting *c, vat_item_3d item) {
    return c->translucent_models > 1 && !item.is_small;
}

static uint8_t translucent_level(const cutting *c, vat_item_3d item) {
    return c->models[item.model].translucent_levels[item.level];
}

static uint32_t translucent_bin(const cutting *c, vat_item_3d item) {
    if (!c->models[item.model].sections->has_translucent || keeps_order_among_models(c, item))
        return NO_BIN;
    return bin_in_round(c, ROUND_BLENDED, translucent_level(c, item), item.model);
}

static vat_batch start_batch(const cutting *c, vat_item_3d item, bool translucent, uint32_t first) {
    return (vat_batch){.first = first,
                       .group = c->source->groups->members.items[item.model].group,
                       .level = translucent ? translucent_level(c, item) : item.level,
                       .translucent = translucent};
}

static void put_in_batch(const cutting *c, vat_batch *batch, vat_item_3d item) {
    uint32_t index = batch->first + batch->count++;
    c->list->places.items[index] = item.place;
    c->list->slots.items[index] = c->crowd->order.places.items[item.place];
    batch->traits |= item.traits;
    batch->coarsest_level = item.level > batch->coarsest_level ? item.level : batch->coarsest_level;
}

// A counting sort, which appends a batch for each bin that is not empty.
static inline bool batch_by_bins(const cutting *c, bin_fn *bin_of, bool translucent) {
    vat_draw_list *list = c->list;
    const vat_item_3d *items = list->items_3d.items;
    uint32_t *bins = memset(list->bins.items, 0, bin_count(c) * sizeof *bins);
    for (uint32_t i = 0; i < c->count; i++) {
        list->spare.items[i] = bin_of(c, items[i]);
        if (list->spare.items[i] != NO_BIN)
            bins[list->spare.items[i]]++;
    }
    for (uint32_t bin = 0; bin < bin_count(c); bin++) {
        if (bins[bin] == 0)
            continue;
        vat_batch *batch = VAT_APPEND(allocator_of(c), &list->batches, 1);
        if (!batch)
            return false;
        *batch = (vat_batch){.first = (uint32_t)list->slots.count};
        list->slots.count += bins[bin];
        bins[bin] = (uint32_t)list->batches.count - 1; // from here on, the bin's batch
    }
    for (uint32_t i = 0; i < c->count; i++) {
        if (list->spare.items[i] == NO_BIN)
            continue;
        vat_batch *batch = &list->batches.items[bins[list->spare.items[i]]];
        if (batch->count == 0)
            *batch = start_batch(c, items[i], translucent, batch->first);
        put_in_batch(c, batch, items[i]);
    }
    return true;
}

static bool batch_translucent_in_order(const cutting *c) {
    vat_draw_list *list = c->list;
    vat_batch *batch = NULL;
    for (uint32_t i = 0; i < c->count; i++) {
        vat_item_3d item = list->items_3d.items[i];
        if (!c->models[item.model].sections->has_translucent || !keeps_order_among_models(c, item))
            continue;
        vat_batch next = start_batch(c, item, true, (uint32_t)list->slots.count++);
        if (!batch || batch->group != next.group || batch->level != next.level) {
            batch = VAT_APPEND(allocator_of(c), &list->batches, 1);
            if (!batch)
                return false;
            *batch = next;
        }
        put_in_batch(c, batch, item);
    }
    return true;
}

typedef struct depth_sort {
    const cutting *cutting;
    const uint32_t *places;
} depth_sort;

static uint32_t list_depths(const void *argument, uint32_t first, uint32_t end,
                            vat_sort_item *items) {
    const depth_sort *sort = argument;
    const vat_crowd *crowd = sort->cutting->crowd;
    const vat_detail_rules *rules = sort->cutting->source->rules;
    for (uint32_t i = first; i < end; i++) {
        float position[3];
        vat_centre_of(rules->bounds, crowd, crowd->order.places.items[sort->places[i]], position);
        float depth = vat_depth_of(&rules->camera, position);
        *items++ = (vat_sort_item){{isfinite(depth) ? depth : 0}, sort->places[i]};
    }
    return end - first;
}

static bool is_worth_sorting(const cutting *c, const vat_batch *batch) {
    const model_facts *model =
        &c->models[c->source->groups->groups.items[batch->group].first_model];
    return batch->count > 1 && !blends(model, batch->traits) &&
           model->asset->levels[batch->level].info.triangle_count >= TRIANGLES_WORTH_SORTING;
}

// It needs a list that follows the camera anyway, and an order that the game has no use for.
static bool sort_by_depth(const cutting *c) {
    vat_draw_list *list = c->list;
    if (!c->source->rules->bounds || c->crowd->desc.order != VAT_ORDER_SPAWN ||
        c->source->for_ranges)
        return true;
    for (size_t i = 0; i < list->batches.count; i++) {
        const vat_batch *batch = &list->batches.items[i];
        uint32_t *places = list->places.items + batch->first;
        if (!is_worth_sorting(c, batch))
            continue;
        if (!vat_reserve_sorter(allocator_of(c), &list->sorter, c->crowd->instances.live))
            return false;
        vat_sort(c->crowd->environment, &list->sorter, list_depths, &(depth_sort){c, places},
                 batch->count, list->spare.items);
        for (uint32_t item = 0; item < batch->count; item++) {
            places[item] = list->spare.items[item];
            list->slots.items[batch->first + item] = c->crowd->order.places.items[places[item]];
        }
    }
    return true;
}

bool vat_cut_batches_3d(vat_draw_list *list, const vat_list_source *source) {
    cutting c = {list, source, source->crowd, (uint32_t)list->slots.count,
                 (uint32_t)source->groups->members.count};
    size_t live = c.crowd->instances.live;
    for (uint32_t model = 0; model < c.model_count; model++)
        learn_model(&c, model);
    if (!VAT_RESERVE_SCRATCH(allocator_of(&c), &list->items_3d, live) ||
        !VAT_RESERVE_SCRATCH(allocator_of(&c), &list->spare, live) ||
        !VAT_RESERVE_SCRATCH(allocator_of(&c), &list->bins, bin_count(&c)) ||
        !VAT_RESERVE(allocator_of(&c), &list->batches, VAT_MAX_LEVELS * (size_t)c.model_count))
        return false;
    vat_for_blocks(c.crowd->environment, describe_block, c.count, &c);
    list->slots.count = 0;
    bool done = batch_by_bins(&c, opaque_bin, false) && sort_by_depth(&c);
    if (done && c.translucent_models > 0)
        done = VAT_RESERVE(allocator_of(&c), &list->slots, 2 * live) &&
               VAT_RESERVE(allocator_of(&c), &list->places, 2 * live) &&
               batch_by_bins(&c, translucent_bin, true) && batch_translucent_in_order(&c);
    list->places.count = list->slots.count;
    return done;
}
