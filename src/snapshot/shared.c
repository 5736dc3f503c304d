#include "shared.h"

#include "playback/blends.h"
#include "playback/graph_runner.h"
#include "playback/outfits.h"

#define FNV_START 0x811C9DC5u
#define FNV_PRIME 0x01000193u

static uint32_t hash_text(uint32_t hash, const char *text) {
    do
        hash = (hash ^ (uint8_t)*text) * FNV_PRIME;
    while (*text++);
    return hash;
}

static uint32_t hash_words(uint32_t hash, const uint32_t *words, size_t count) {
    for (size_t i = 0; i < 4 * count; i++)
        hash = (hash ^ (words[i / 4] >> i % 4 * 8 & 0xFF)) * FNV_PRIME;
    return hash;
}

// ---- Models -------------------------------------------------------------------------------------

// Tells bakes apart without reading their data. It takes only what the files state outright, so
// that it is the same on every machine.
static uint32_t fingerprint(const vat_asset *asset) {
    const vat_asset_info *info = &asset->info;
    const uint32_t sizes[] = {info->mode,
                              asset->word_count,
                              asset->id_count,
                              asset->skeleton.joint_count,
                              (uint32_t)info->skin_count,
                              (uint32_t)asset->pages->width,
                              (uint32_t)asset->pages->height};
    uint32_t hash = hash_words(FNV_START, sizes, sizeof sizes / sizeof *sizes);
    for (const vat_clip *clip = asset->clips; clip < asset->clips + info->clip_count; clip++) {
        uint32_t words[9] = {(uint32_t)clip->info.frame_count, (uint32_t)clip->event_count,
                             vat_float_to_word((float)clip->info.duration)};
        memcpy(words + 3, &clip->range, sizeof clip->range);
        hash = hash_text(hash_words(hash, words, 9), clip->info.name);
    }
    for (uint32_t part = 0; part < asset->part_count; part++)
        hash = hash_text(hash, asset->parts[part].name);
    return hash;
}

// Tells apart models with one fingerprint, such as sprites of one size. 0 after `skip_pages`.
static uint32_t hash_pictures(const vat_crowd *crowd, uint32_t model) {
    vat_asset *asset = crowd->models.entries.items[model].model->asset;
    if (asset->picture_hash || !asset->pages->pixels)
        return asset->picture_hash;
    uint32_t hash = FNV_START;
    for (const vat_page_info *page = asset->pages; page < asset->pages + asset->info.page_count;
         page++) {
        uint32_t sum = vat_crc32(page->pixels, 4 * (size_t)page->width * (size_t)page->height);
        hash = hash_words(hash, &sum, 1);
    }
    return asset->picture_hash = hash | 1;
}

// NULL unless the crowd has such a model, and no other of the snapshot has taken it.
static const vat_asset *unmatched_asset(const vat_transfer *t, uint32_t model) {
    const vat_model_table *table = &t->crowd->models;
    return model < table->entries.count && !t->has_matched[model]
               ? vat_get_asset(table->entries.items[model].model)
               : NULL;
}

// The same bake, with the saved number if several are; or else whatever has that number. Its
// pictures must match too, unless `pictures` is 0.
static void match_model(const vat_transfer *t, vat_definition *model, uint32_t saved,
                        uint32_t print, uint32_t pictures) {
    for (uint32_t i = 0; i < VAT_MAX_MODELS && !model->is_same_bake; i++) {
        model->number = (saved + i) % VAT_MAX_MODELS;
        const vat_asset *asset = unmatched_asset(t, model->number);
        model->is_same_bake = asset && fingerprint(asset) == print &&
                              (!pictures || hash_pictures(t->crowd, model->number) == pictures);
    }
    model->number = model->is_same_bake ? model->number : saved;
}

static bool has_part(const vat_asset *asset, uint32_t hash) {
    for (uint32_t part = 0; part < asset->part_count; part++)
        if (hash_text(FNV_START, asset->parts[part].name) == hash)
            return true;
    return false;
}

// The hashes of the parts' names. Says whether `other`, which may be NULL, has half of those.
static bool transfer_parts(vat_archive *a, const vat_asset *saved, const vat_asset *other) {
    uint32_t count = vat_transfer_length(a, saved ? saved->part_count : 0, UINT32_MAX), common = 0;
    for (uint32_t part = 0; part < count && !a->result; part++) {
        uint32_t hash =
            vat_transfer_word(a, saved ? hash_text(FNV_START, saved->parts[part].name) : 0);
        common += other && has_part(other, hash);
    }
    return other && common >= count - common;
}

static void define_model(vat_transfer *t, vat_definition *model) {
    vat_archive *a = &t->archive;
    const vat_asset *saved = a->in ? NULL : unmatched_asset(t, model->number);
    uint32_t pictures = saved ? hash_pictures(t->crowd, model->number) : 0;
    // The number also says whether a hash of the pictures follows.
    uint32_t number = vat_transfer_count(a, model->number + (pictures ? VAT_MAX_MODELS : 0u),
                                         2 * VAT_MAX_MODELS - 1);
    if (number >= VAT_MAX_MODELS)
        pictures = vat_transfer_word(a, pictures);
    number %= VAT_MAX_MODELS;
    uint32_t print = vat_transfer_word(a, saved ? fingerprint(saved) : 0);
    if (!vat_is_checking(t)) {
        transfer_parts(a, saved, NULL);
        return;
    }
    match_model(t, model, number, print, pictures);
    match_model(t, model, number, print, 0);
    bool is_akin = transfer_parts(a, NULL, model->is_same_bake ? NULL : unmatched_asset(t, number));
    if (!model->is_same_bake && !is_akin)
        vat_refuse(
            a, VAT_ERROR_NOT_FOUND,
            "the crowd lacks the snapshot's model %u, or another bake of it with that number; "
            "see vat_add_model()",
            (unsigned)number);
    t->has_matched[model->number] = true;
}

void vat_select_model(vat_transfer *t, uint32_t model) {
    t->model = model;
    t->asset = t->crowd->models.entries.items[model].model->asset;
}

bool vat_transfer_model(vat_transfer *t, uint32_t model) {
    bool is_new;
    vat_definition *definition =
        vat_refer(t, (vat_definition){VAT_DEFINE_MODEL, 0, model}, &is_new);
    if (definition && is_new)
        define_model(t, definition);
    if (!definition || t->archive.result)
        return false;
    vat_select_model(t, definition->number);
    t->is_same_bake = definition->is_same_bake;
    return true;
}

static vat_definition *refer(vat_transfer *t, vat_definition_kind kind, uint32_t number,
                             bool *is_new) {
    vat_definition *definition =
        vat_refer(t, (vat_definition){(uint16_t)kind, (uint16_t)t->model, number}, is_new);
    *is_new &= definition != NULL;
    return definition;
}

static uint32_t number_of(const vat_transfer *t, const vat_definition *definition) {
    return definition && !t->archive.result ? definition->number : 0;
}

// ---- Mounts -------------------------------------------------------------------------------------

static const char *transfer_optional_text(vat_archive *a, const char *text) {
    return vat_transfer_flag(a, text != NULL) ? vat_transfer_text(a, text) : NULL;
}

// A mount that nothing comes to use does no harm, so checking adds it to the crowd's.
static void define_mount(vat_transfer *t, vat_definition *definition) {
    vat_archive *a = &t->archive;
    vat_mounts *mounts = &t->crowd->mounts;
    vat_attach_desc desc = a->in ? (vat_attach_desc){0}
                                 : vat_describe_mount(t->asset, &mounts->items[definition->number]);
    desc.socket = transfer_optional_text(a, desc.socket);
    desc.slot = transfer_optional_text(a, desc.slot);
    desc.behind = vat_transfer_flag(a, desc.behind);
    desc.position_only = vat_transfer_flag(a, desc.position_only);
    if (!vat_is_checking(t))
        return;
    vat_mount mount;
    a->result = vat_resolve_mount(t->crowd->models.entries.items[t->model].model, &desc, &mount);
    if (!a->result && !VAT_RESERVE(&t->crowd->environment->allocator, mounts, mounts->count + 1))
        vat_refuse_memory(a);
    if (!a->result)
        definition->number = vat_intern_mount(mounts, mount);
}

uint32_t vat_transfer_mount(vat_transfer *t, uint32_t mount) {
    bool is_new;
    vat_definition *definition = refer(t, VAT_DEFINE_MOUNT, mount, &is_new);
    if (is_new)
        define_mount(t, definition);
    return number_of(t, definition);
}

// ---- Blend spaces and graphs --------------------------------------------------------------------

// Of its clips' names. A game may move the points without spoiling its snapshots.
static uint32_t hash_space(const vat_mixer *mixer, uint32_t id) {
    const vat_blend_space_entry *space = &mixer->spaces.items[id - 1];
    uint32_t hash = 0;
    for (int i = 0; i < space->grid.point_count; i++)
        hash += hash_text(FNV_START, space->names[i]);
    return hash;
}

static void define_space(vat_transfer *t, vat_definition *definition) {
    vat_archive *a = &t->archive;
    const vat_mixer *mixer = t->crowd->mixer;
    uint32_t id = definition->number = vat_transfer_count(a, definition->number, UINT16_MAX);
    uint32_t hash = vat_transfer_word(a, a->in ? 0 : hash_space(mixer, id));
    if (!vat_is_checking(t))
        return;
    if (id == 0 || id > mixer->spaces.count || hash_space(mixer, id) != hash)
        vat_refuse(
            a, VAT_ERROR_NOT_FOUND,
            "the crowd lacks the snapshot's blend space %u; add the same ones, in the same order",
            (unsigned)id);
    else
        a->result = vat_check_blend(t->crowd, t->asset, (vat_blend_space){id}, (float[2]){0});
}

uint32_t vat_transfer_space(vat_transfer *t, uint32_t space) {
    bool is_new;
    vat_definition *definition = refer(t, VAT_DEFINE_SPACE, space, &is_new);
    if (is_new)
        define_space(t, definition);
    return number_of(t, definition);
}

static void define_graph(vat_transfer *t, vat_definition *definition) {
    vat_archive *a = &t->archive;
    vat_graphs *graphs = t->crowd->graphs;
    uint32_t id = definition->number = vat_transfer_count(a, definition->number, UINT16_MAX);
    if (!vat_is_checking(t))
        return;
    if (id == 0 || !graphs || id > graphs->list.count) {
        vat_refuse(a, VAT_ERROR_NOT_FOUND,
                   "the crowd lacks the snapshot's graph %u; add the same ones, in the same order",
                   (unsigned)id);
        return;
    }
    const char *misfit = vat_find_misfit(t->crowd, &graphs->list.items[id - 1], t->asset);
    if (misfit)
        vat_refuse(a, VAT_ERROR_NOT_FOUND,
                   "model %u cannot play the state \"%.200s\" of the snapshot's graph %u",
                   (unsigned)t->model, misfit, (unsigned)id);
}

uint32_t vat_transfer_graph(vat_transfer *t, uint32_t graph) {
    bool is_new;
    vat_definition *definition = refer(t, VAT_DEFINE_GRAPH, graph, &is_new);
    if (is_new)
        define_graph(t, definition);
    return number_of(t, definition);
}

// ---- Outfits ------------------------------------------------------------------------------------

// What is read lies in the crowd's scratch.
static vat_piece_list transfer_pieces(vat_transfer *t, vat_piece_list list) {
    vat_archive *a = &t->archive;
    vat_snapshot_scratch *scratch = &t->crowd->snapshot_scratch;
    uint32_t count = vat_transfer_length(a, (size_t)list.count, VAT_MAX_PIECES);
    if (vat_is_checking(t) &&
        !VAT_RESERVE(&t->crowd->environment->allocator, &scratch->pieces, count))
        vat_refuse_memory(a);
    for (uint32_t i = 0; i < count && !a->result; i++) {
        uint32_t piece =
            vat_transfer_name(t, VAT_DEFINE_PIECE, a->in ? 0 : (uint32_t)list.pieces[i]);
        if (a->in)
            scratch->pieces.items[i] = (int)piece;
    }
    vat_expect(a, count <= (uint32_t)t->asset->info.piece_count, "an outfit");
    return (vat_piece_list){scratch->pieces.items, (int)count};
}

// Those that are not white.
static void transfer_colors(vat_transfer *t, uint32_t colors[VAT_MAX_COLOR_GROUPS]) {
    uint32_t groups[VAT_MAX_COLOR_GROUPS] = {0}, count = 0;
    for (uint32_t group = 0; group < VAT_MAX_COLOR_GROUPS; group++)
        if (colors[group] != UINT32_MAX)
            groups[count++] = group;
    count = vat_transfer_count(&t->archive, count, VAT_MAX_COLOR_GROUPS);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t group = vat_transfer_name(t, VAT_DEFINE_GROUP, groups[i]);
        colors[group] = vat_transfer_word(&t->archive, colors[group]) | 0xFF000000;
    }
}

// Returns the number that checking finds.
static uint32_t define_outfit(vat_transfer *t, uint32_t number) {
    vat_archive *a = &t->archive;
    vat_outfit outfit = vat_outfit_at(t->crowd, a->in ? t->model : number);
    vat_piece_list pieces = vat_pieces_in(t->crowd, outfit.piece_set);
    if (vat_transfer_flag(a, !vat_is_default_number(outfit.piece_set)))
        pieces = transfer_pieces(t, pieces);
    transfer_colors(t, outfit.colors);
    if (vat_is_checking(t))
        a->result = vat_keep_outfit(t->crowd, outfit, pieces, &number);
    return number;
}

uint32_t vat_transfer_outfit(vat_transfer *t, uint32_t outfit) {
    bool is_new;
    uint32_t index = t->definitions;
    const vat_definition *definition = refer(t, VAT_DEFINE_OUTFIT, outfit, &is_new);
    if (!is_new)
        return number_of(t, definition);
    outfit = define_outfit(t, definition->number);
    if (t->archive.result)
        return 0;
    return t->crowd->snapshot_scratch.definitions.items[index].number = outfit;
}

void vat_drop_checked_outfits(vat_crowd *crowd) {
    const vat_snapshot_scratch *scratch = &crowd->snapshot_scratch;
    for (size_t i = 0; i < scratch->definitions.count; i++)
        if (scratch->definitions.items[i].kind == VAT_DEFINE_OUTFIT)
            vat_drop_outfit(crowd, scratch->definitions.items[i].number);
}
