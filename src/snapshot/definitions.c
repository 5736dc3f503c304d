#include "definitions.h"

enum {
    FIRST_BUCKETS = 256,
};

// ---- References ---------------------------------------------------------------------------------

static bool are_akin(const vat_definition *a, const vat_definition *b) {
    return a->kind == b->kind && a->owner == b->owner;
}

// Saving finds definitions by a hash table, whose buckets hold an index plus 1, or 0.
static uint32_t *find_bucket(const vat_snapshot_scratch *scratch, const vat_definition *key) {
    uint64_t bits = (uint64_t)key->kind << 48 | (uint64_t)key->owner << 32 | key->number;
    for (size_t i = (size_t)((bits ^ bits >> 29) * 0x9E3779B97F4A7C15 >> 32);; i++) {
        uint32_t *bucket = &scratch->buckets.items[i & (scratch->buckets.count - 1)];
        const vat_definition *other = *bucket ? &scratch->definitions.items[*bucket - 1] : NULL;
        if (!other || (are_akin(other, key) && other->number == key->number))
            return bucket;
    }
}

static void fill_buckets(vat_transfer *t, size_t count) {
    vat_snapshot_scratch *scratch = &t->crowd->snapshot_scratch;
    if (!VAT_RESERVE(&t->crowd->environment->allocator, &scratch->buckets, count)) {
        vat_refuse_memory(&t->archive);
        return;
    }
    scratch->buckets.count = count;
    memset(scratch->buckets.items, 0, count * sizeof *scratch->buckets.items);
    for (uint32_t i = 0; i < scratch->definitions.count; i++)
        *find_bucket(scratch, &scratch->definitions.items[i]) = i + 1;
}

void vat_clear_definitions(vat_transfer *t) {
    t->crowd->snapshot_scratch.definitions.count = 0;
    if (t->pass == VAT_PASS_SAVE)
        fill_buckets(t, FIRST_BUCKETS);
}

static void add_definition(vat_transfer *t, vat_definition key) {
    vat_snapshot_scratch *scratch = &t->crowd->snapshot_scratch;
    vat_definition *added = VAT_APPEND(&t->crowd->environment->allocator, &scratch->definitions, 1);
    if (!added) {
        vat_refuse_memory(&t->archive);
        return;
    }
    *added = key;
    if (t->pass != VAT_PASS_SAVE)
        added->number = 0;
    else if (2 * scratch->definitions.count > scratch->buckets.count)
        fill_buckets(t, 2 * scratch->buckets.count);
    else
        *find_bucket(scratch, &key) = (uint32_t)scratch->definitions.count;
}

vat_definition *vat_refer(vat_transfer *t, vat_definition key, bool *is_new) {
    vat_snapshot_scratch *scratch = &t->crowd->snapshot_scratch;
    vat_archive *a = &t->archive;
    uint32_t known = t->pass == VAT_PASS_SAVE && !a->result ? *find_bucket(scratch, &key) : 0;
    uint32_t index = vat_transfer_count(a, known ? known - 1 : t->definitions, t->definitions);
    *is_new = index == t->definitions;
    t->definitions += *is_new;
    if (*is_new && t->pass != VAT_PASS_RESTORE && !a->result)
        add_definition(t, key);
    if (a->result ||
        !vat_expect(a, are_akin(&scratch->definitions.items[index], &key), "a reference"))
        return NULL;
    return &scratch->definitions.items[index];
}

// ---- Names --------------------------------------------------------------------------------------

static const char *pick(const char *const *names, int count, uint32_t number) {
    return number < (uint32_t)count ? names[number] : NULL;
}

// NULL past the last.
static const char *name_at(const vat_transfer *t, const vat_definition *of, uint32_t number) {
    const vat_asset_info *info = &t->asset->info;
    switch (of->kind) {
    case VAT_DEFINE_CLIP:
        return number < (uint32_t)info->clip_count ? t->asset->clips[number].info.name : NULL;
    case VAT_DEFINE_SKIN:
        return pick(info->skin_names, info->skin_count, number);
    case VAT_DEFINE_BONE:
        return pick(info->bone_names, info->bone_count, number);
    case VAT_DEFINE_PIECE:
        return pick(info->piece_names, info->piece_count, number);
    case VAT_DEFINE_GROUP:
        return pick(info->group_names, info->group_count, number);
    default:
        break;
    }
    const vat_compiled_graph *graph = &t->crowd->graphs->list.items[of->owner - 1];
    if (of->kind == VAT_DEFINE_STATE)
        return number < (uint32_t)graph->state_count ? graph->states[number].name : NULL;
    return number < (uint32_t)graph->parameter_count ? graph->parameters[number].name : NULL;
}

// Bones may share a name or have none, so the saved number is tried first.
static uint32_t find_name(vat_transfer *t, const vat_definition *of, const char *name,
                          uint32_t saved) {
    static const char *const kinds[] = {"clip",  "skin",  "bone",     "piece",
                                        "group", "state", "parameter"};
    const char *other = name_at(t, of, saved);
    if (other && strcmp(other, name) == 0)
        return saved;
    for (uint32_t number = 0; *name && (other = name_at(t, of, number)); number++)
        if (strcmp(other, name) == 0)
            return number;
    vat_refuse(&t->archive, VAT_ERROR_NOT_FOUND,
               "the snapshot uses the %s \"%.200s\", which %s %d lacks", kinds[of->kind], name,
               of->kind < VAT_DEFINE_STATE ? "model" : "graph", of->owner);
    return 0;
}

static const vat_definition *transfer_name(vat_transfer *t, vat_definition key) {
    static const vat_definition none = {0};
    vat_archive *a = &t->archive;
    bool is_new;
    vat_definition *definition = vat_refer(t, key, &is_new);
    if (!definition || !is_new)
        return definition ? definition : &none;
    const char *name = vat_transfer_text(a, a->in ? NULL : name_at(t, &key, key.number));
    uint32_t saved = vat_transfer_count(a, key.number, UINT16_MAX);
    if (key.kind == VAT_DEFINE_CLIP)
        definition->duration =
            vat_transfer_time(a, a->in ? 0 : t->asset->clips[key.number].info.duration);
    if (vat_expect(a, definition->duration >= 0, "a duration") && vat_is_checking(t))
        definition->number = find_name(t, definition, name, saved);
    return definition;
}

uint32_t vat_transfer_name(vat_transfer *t, vat_definition_kind kind, uint32_t number) {
    return transfer_name(t, (vat_definition){(uint16_t)kind, (uint16_t)t->model, number})->number;
}

uint32_t vat_transfer_graph_name(vat_transfer *t, vat_definition_kind kind, uint32_t graph,
                                 uint32_t number) {
    return transfer_name(t, (vat_definition){(uint16_t)kind, (uint16_t)graph, number})->number;
}

uint16_t vat_transfer_clip(vat_transfer *t, uint32_t clip, double *duration) {
    const vat_definition *definition =
        transfer_name(t, (vat_definition){VAT_DEFINE_CLIP, (uint16_t)t->model, clip});
    if (duration)
        *duration = definition->duration;
    return (uint16_t)definition->number;
}
