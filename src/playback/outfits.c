#include "outfits.h"

#include "base/error.h"
#include "base/geometry.h"
#include "format/pose.h"

#define WHITE UINT32_MAX
#define NO_NUMBER UINT32_MAX

static const vat_asset *asset_at(const vat_crowd *crowd, uint32_t model) {
    return crowd->models.entries.items[model].model->asset;
}

static vat_outfit default_outfit(uint32_t model) {
    vat_outfit outfit = {model, model};
    for (int group = 0; group < VAT_MAX_COLOR_GROUPS; group++)
        outfit.colors[group] = WHITE;
    return outfit;
}

vat_outfit vat_outfit_at(const vat_crowd *crowd, uint32_t outfit) {
    if (vat_is_default_number(outfit))
        return default_outfit(outfit);
    return *(const vat_outfit *)vat_entry_at(&crowd->outfits.outfits, outfit)->words.items;
}

uint32_t vat_model_of_piece_set(const vat_crowd *crowd, uint32_t piece_set) {
    return vat_is_default_number(piece_set)
               ? piece_set
               : vat_entry_at(&crowd->outfits.piece_sets, piece_set)->words.items[0];
}

vat_piece_list vat_pieces_in(const vat_crowd *crowd, uint32_t piece_set) {
    if (vat_is_default_number(piece_set))
        return asset_at(crowd, piece_set)->wardrobe.default_outfit;
    const vat_interned *entry = vat_entry_at(&crowd->outfits.piece_sets, piece_set);
    return (vat_piece_list){(const int *)entry->words.items + 1, (int)entry->words.count - 1};
}

vat_piece_list vat_pieces_of(const vat_crowd *crowd, uint32_t slot) {
    return vat_pieces_in(crowd, vat_piece_set_of(crowd, vat_outfit_number_of(crowd, slot)));
}

uint32_t vat_serial_of(const vat_crowd *crowd, const vat_intern_table *table, uint32_t number) {
    if (vat_is_default_number(number))
        return number < crowd->models.entries.count && crowd->models.entries.items[number].model;
    return vat_entry_at(table, number)->users ? vat_entry_at(table, number)->serial : 0;
}

void vat_dress_pose(const vat_crowd *crowd, uint32_t slot, vat_pose *pose) {
    vat_outfit outfit = vat_outfit_at(crowd, vat_outfit_number_of(crowd, slot));
    const vat_asset *asset = asset_at(crowd, outfit.model);
    vat_keep_worn_parts(asset, pose, vat_pieces_in(crowd, outfit.piece_set));
    for (int i = 0; asset->info.group_count > 0 && i < pose->part_count; i++) {
        vat_posed_part *part = (vat_posed_part *)pose->parts[i];
        int group = asset->wardrobe.parts[part->submesh->part].group;
        float color[4];
        vat_decode_color(group < 0 ? WHITE : outfit.colors[group], color);
        for (int channel = 0; channel < 3; channel++) {
            part->info.color[channel] *= color[channel];
            part->info.dark[channel] *= color[channel];
        }
    }
}

void vat_describe_outfit(vat_crowd *crowd, uint32_t slot, vat_instance_info *info) {
    vat_outfit outfit = vat_outfit_at(crowd, vat_outfit_number_of(crowd, slot));
    vat_piece_list worn = vat_pieces_in(crowd, outfit.piece_set);
    for (int group = 0; group < asset_at(crowd, outfit.model)->info.group_count; group++) {
        float color[4];
        vat_decode_color(outfit.colors[group], color);
        memcpy(crowd->outfits.info_colors[group], color, sizeof *crowd->outfits.info_colors);
    }
    info->pieces = worn.pieces;
    info->piece_count = worn.count;
    info->group_colors = (const float *)crowd->outfits.info_colors;
}

// ---- Sharing ------------------------------------------------------------------------------------

// Counts a user of an entry, and returns its number; NO_NUMBER when out of memory.
static uint32_t share(vat_crowd *crowd, vat_intern_table *table, vat_dirty_set *changed,
                      const void *words, size_t bytes) {
    const vat_allocator *allocator = &crowd->environment->allocator;
    uint32_t entry = vat_reserve_bits(allocator, &changed->bits, vat_end_of_numbers(table) + 1)
                         ? vat_intern(allocator, table, words, bytes / sizeof(uint32_t))
                         : VAT_NOT_INTERNED;
    return entry == VAT_NOT_INTERNED ? NO_NUMBER : VAT_MAX_MODELS + entry;
}

// The scratch memory has the words of the set.
static uint32_t share_piece_set(vat_crowd *crowd, int piece_count) {
    vat_outfit_table *table = &crowd->outfits;
    uint32_t number = share(crowd, &table->piece_sets, &crowd->changes.piece_sets,
                            table->scratch.items, (1 + (size_t)piece_count) * sizeof(uint32_t));
    if (number != NO_NUMBER && vat_entry_at(&table->piece_sets, number)->users == 1)
        vat_mark_dirty(&crowd->changes.piece_sets, number);
    return number;
}

static void drop_piece_set(vat_crowd *crowd, uint32_t number) {
    if (!vat_is_default_number(number) &&
        vat_drop_interned(&crowd->outfits.piece_sets, number - VAT_MAX_MODELS))
        vat_mark_dirty(&crowd->changes.piece_sets, number);
}

// The default outfit's number is 0 here.
static uint32_t share_outfit(vat_crowd *crowd, const vat_outfit *outfit) {
    vat_outfit_table *table = &crowd->outfits;
    vat_outfit plain = default_outfit(outfit->model);
    if (memcmp(outfit, &plain, sizeof plain) == 0)
        return 0;
    uint32_t number =
        share(crowd, &table->outfits, &crowd->changes.outfits, outfit, sizeof *outfit);
    if (number == NO_NUMBER)
        return number;
    vat_mark_dirty(&crowd->changes.outfits, number);
    if (vat_is_default_number(outfit->piece_set))
        return number;
    crowd->models.entries.items[outfit->model].dressed_count++;
    if (vat_entry_at(&table->outfits, number)->users == 1)
        vat_entry_at(&table->piece_sets, outfit->piece_set)->users++;
    return number;
}

void vat_drop_outfit(vat_crowd *crowd, uint32_t number) {
    if (vat_is_default_number(number))
        return;
    vat_outfit outfit = vat_outfit_at(crowd, number);
    vat_mark_dirty(&crowd->changes.outfits, number);
    crowd->models.entries.items[outfit.model].dressed_count -=
        !vat_is_default_number(outfit.piece_set);
    if (vat_drop_interned(&crowd->outfits.outfits, number - VAT_MAX_MODELS))
        drop_piece_set(crowd, outfit.piece_set);
}

void vat_take_off_outfit(vat_crowd *crowd, uint32_t slot) {
    uint32_t number = vat_outfit_number_of(crowd, slot);
    if (vat_is_default_number(number))
        return;
    VAT_AT(crowd->outfits.by_slot, slot) = 0;
    vat_drop_outfit(crowd, number);
}

void vat_wear_outfit(vat_crowd *crowd, uint32_t slot, uint32_t number) {
    if (vat_is_default_number(number))
        return;
    vat_outfit outfit = vat_outfit_at(crowd, number);
    VAT_AT(crowd->outfits.by_slot, slot) = number;
    vat_entry_at(&crowd->outfits.outfits, number)->users++;
    crowd->models.entries.items[outfit.model].dressed_count +=
        !vat_is_default_number(outfit.piece_set);
}

static vat_result put_on(vat_crowd *crowd, uint32_t slot, const vat_outfit *outfit) {
    vat_outfit before = vat_outfit_at(crowd, vat_outfit_number_of(crowd, slot));
    if (memcmp(outfit, &before, sizeof before) == 0)
        return VAT_OK;
    uint32_t number = share_outfit(crowd, outfit);
    if (number == NO_NUMBER)
        return vat_report_memory(crowd->environment);
    vat_take_off_outfit(crowd, slot);
    VAT_AT(crowd->outfits.by_slot, slot) = number;
    vat_note_change(&crowd->changes, VAT_CHANGE_OUTFIT, slot);
    // The new outfit may have no flipbooks, which changes the size at which it is a mesh.
    vat_note_change(&crowd->changes, VAT_CHANGE_APPEARANCE, slot);
    crowd->changes.bounds = true;
    crowd->changes.population |= outfit->piece_set != before.piece_set;
    return VAT_OK;
}

// The set of the pieces that follow the first word of the scratch memory, with one more user.
static uint32_t share_pieces(vat_crowd *crowd, uint32_t model, int count) {
    uint32_t *words = crowd->outfits.scratch.items;
    vat_piece_list usual = vat_pieces_in(crowd, model);
    bool is_usual =
        count == usual.count &&
        (count == 0 || memcmp(words + 1, usual.pieces, (size_t)count * sizeof *words) == 0);
    words[0] = model;
    return is_usual ? model : share_piece_set(crowd, count);
}

// put_on(), with those pieces.
static vat_result put_on_pieces(vat_crowd *crowd, uint32_t slot, vat_outfit outfit, int count) {
    outfit.piece_set = share_pieces(crowd, outfit.model, count);
    if (outfit.piece_set == NO_NUMBER)
        return vat_report_memory(crowd->environment);
    vat_result result = put_on(crowd, slot, &outfit);
    drop_piece_set(crowd, outfit.piece_set);
    return result;
}

// Room for the numbers of any outfit of the model; NULL when out of memory.
static int *room_for_pieces(vat_crowd *crowd, uint32_t model) {
    size_t count = 1 + (size_t)asset_at(crowd, model)->info.piece_count;
    return VAT_RESERVE_SCRATCH(&crowd->environment->allocator, &crowd->outfits.scratch, count)
               ? (int *)crowd->outfits.scratch.items + 1
               : NULL;
}

vat_result vat_keep_outfit(vat_crowd *crowd, vat_outfit outfit, vat_piece_list pieces,
                           uint32_t *number) {
    int *numbers = room_for_pieces(crowd, outfit.model);
    for (int i = 0; numbers && i < pieces.count; i++)
        numbers[i] = pieces.pieces[i];
    outfit.piece_set = numbers ? share_pieces(crowd, outfit.model, pieces.count) : NO_NUMBER;
    if (outfit.piece_set == NO_NUMBER)
        return vat_report_memory(crowd->environment);
    *number = share_outfit(crowd, &outfit);
    drop_piece_set(crowd, outfit.piece_set);
    return *number == NO_NUMBER ? vat_report_memory(crowd->environment) : VAT_OK;
}

// ---- The setters --------------------------------------------------------------------------------

static vat_result look_up_wearer(vat_crowd *crowd, vat_instance instance, uint32_t *slot) {
    vat_result result = vat_look_up(crowd, instance, slot);
    if (result || crowd->desc.outfits)
        return result;
    return vat_report(crowd->environment, VAT_ERROR_ARGUMENT,
                      "an outfit or a group's colour needs `outfits` in the crowd's desc");
}

vat_result vat_set_outfit(vat_crowd *crowd, vat_instance instance, const char *const *pieces,
                          int piece_count) {
    uint32_t slot;
    vat_result result = look_up_wearer(crowd, instance, &slot);
    if (result)
        return result;
    vat_outfit outfit = vat_outfit_at(crowd, vat_outfit_number_of(crowd, slot));
    int *numbers = room_for_pieces(crowd, outfit.model);
    if (!numbers)
        return vat_report_memory(crowd->environment);
    vat_error error;
    const vat_asset *asset = asset_at(crowd, outfit.model);
    int count = vat_number_pieces(asset, pieces, piece_count, numbers, &error);
    if (count < 0)
        return vat_report(crowd->environment, error.code, "%s", error.message);
    return put_on_pieces(crowd, slot, outfit, count);
}

vat_result vat_set_group_color(vat_crowd *crowd, vat_instance instance, const char *group, float r,
                               float g, float b) {
    uint32_t slot;
    vat_result result = look_up_wearer(crowd, instance, &slot);
    if (result)
        return result;
    const float color[] = {r, g, b, 1};
    if (!vat_all_finite(color, 3))
        return vat_report(crowd->environment, VAT_ERROR_ARGUMENT, "a colour must be finite");
    vat_outfit outfit = vat_outfit_at(crowd, vat_outfit_number_of(crowd, slot));
    vat_error error;
    int number = vat_look_up_group(asset_at(crowd, outfit.model), group, &error);
    if (number < 0)
        return vat_report(crowd->environment, error.code, "%s", error.message);
    outfit.colors[number] = vat_encode_color(color, 4);
    return put_on(crowd, slot, &outfit);
}

// ---- Another asset ------------------------------------------------------------------------------

static void carry_colors(const vat_asset *from, const vat_asset *to, vat_outfit *outfit) {
    vat_outfit before = *outfit;
    for (int group = 0; group < VAT_MAX_COLOR_GROUPS; group++) {
        int old = group < to->info.group_count
                      ? vat_find_name(from->info.group_names, to->info.group_names[group])
                      : -1;
        outfit->colors[group] = old < 0 ? WHITE : before.colors[old];
    }
}

// `out` may be the list's own array. Returns the count, or -1 if the list loses all its pieces.
static int carry_pieces(const vat_asset *from, const vat_asset *to, vat_piece_list list, int *out) {
    int count = 0;
    for (int i = 0; i < list.count && count < to->info.piece_count; i++) {
        int piece = vat_find_name(to->info.piece_names, from->info.piece_names[list.pieces[i]]);
        if (piece >= 0)
            out[count++] = piece;
    }
    return count == 0 && (list.count > 0 || to->info.piece_count == 0) ? -1 : count;
}

vat_result vat_carry_outfit(vat_crowd *crowd, uint32_t slot, int model) {
    uint32_t number = vat_outfit_number_of(crowd, slot);
    const vat_outfit before = vat_outfit_at(crowd, number);
    if (vat_is_default_number(number) || before.model == (uint32_t)model)
        return VAT_OK;
    vat_outfit outfit = before;
    outfit.model = outfit.piece_set = (uint32_t)model;
    const vat_asset *from = asset_at(crowd, before.model), *to = asset_at(crowd, outfit.model);
    carry_colors(from, to, &outfit);
    if (vat_is_default_number(before.piece_set))
        return put_on(crowd, slot, &outfit);
    int *numbers = room_for_pieces(crowd, outfit.model);
    if (!numbers)
        return vat_report_memory(crowd->environment);
    int count = carry_pieces(from, to, vat_pieces_in(crowd, before.piece_set), numbers);
    return count < 0 ? put_on(crowd, slot, &outfit) : put_on_pieces(crowd, slot, outfit, count);
}

// Entries are rewritten in place, so this cannot fail. A piece set that loses all its pieces is
// left with no words, until its outfits have given it up.
void vat_renumber_outfits(vat_crowd *crowd, int model, const vat_asset *old) {
    vat_intern_table *sets = &crowd->outfits.piece_sets, *outfits = &crowd->outfits.outfits;
    const vat_asset *asset = asset_at(crowd, (uint32_t)model);
    for (uint32_t number = VAT_MAX_MODELS; number < vat_end_of_numbers(sets); number++) {
        vat_interned *entry = vat_entry_at(sets, number);
        if (entry->users == 0 || entry->words.items[0] != (uint32_t)model)
            continue;
        int count =
            carry_pieces(old, asset, vat_pieces_in(crowd, number), (int *)entry->words.items + 1);
        entry->words.count = count < 0 ? 0 : 1 + (size_t)count;
        vat_note_rewritten(sets, number - VAT_MAX_MODELS);
    }
    for (uint32_t number = VAT_MAX_MODELS; number < vat_end_of_numbers(outfits); number++) {
        vat_interned *entry = vat_entry_at(outfits, number);
        vat_outfit *outfit = (vat_outfit *)entry->words.items;
        if (entry->users == 0 || outfit->model != (uint32_t)model)
            continue;
        carry_colors(old, asset, outfit);
        if (!vat_is_default_number(outfit->piece_set) &&
            vat_entry_at(sets, outfit->piece_set)->words.count == 0) {
            drop_piece_set(crowd, outfit->piece_set);
            outfit->piece_set = outfit->model;
            crowd->models.entries.items[model].dressed_count -= entry->users;
        }
        vat_note_rewritten(outfits, number - VAT_MAX_MODELS);
    }
}
