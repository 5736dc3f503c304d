#include "wardrobe.h"

#include "asset.h"
#include "base/error.h"
#include "names.h"

// The place in the outfit of the last piece that is among those given, or -1.
static int last_place(vat_piece_list outfit, vat_piece_list among) {
    for (int place = outfit.count; place-- > 0;)
        for (int i = 0; i < among.count; i++)
            if (outfit.pieces[place] == among.pieces[i])
                return place;
    return -1;
}

bool vat_outfit_shows(const vat_asset *asset, vat_piece_list outfit, uint32_t part) {
    if (!asset->wardrobe.parts)
        return true;
    const vat_part_rules *rules = &asset->wardrobe.parts[part];
    int own = last_place(outfit, (vat_piece_list){&rules->piece, 1});
    if ((rules->piece >= 0 && own < 0) || last_place(outfit, rules->under) > own)
        return false;
    for (int i = 0; i < rules->with_count; i++)
        if (last_place(outfit, rules->with[i]) < 0)
            return false;
    return last_place(outfit, rules->without) < 0;
}

static int look_up(const char *const *names, int count, const char *name, const char *kind,
                   const char *option, vat_error *error) {
    int found = vat_find_name(names, name);
    if (found >= 0)
        return found;
    char known[sizeof error->message - 100];
    if (!name) {
        vat_fail(error, VAT_ERROR_ARGUMENT, "the name of a %s is NULL", kind);
    } else if (count == 0) {
        vat_fail(error, VAT_ERROR_NOT_FOUND,
                 "the model has no %s \"%.60s\", nor any other; bake it with %s", kind, name,
                 option);
    } else {
        vat_list_names(names, count, name, known, sizeof known);
        vat_fail(error, VAT_ERROR_NOT_FOUND, "the model has no %s \"%.60s\"; it has %s", kind, name,
                 known);
    }
    return -1;
}

int vat_look_up_piece(const vat_asset *asset, const char *name, vat_error *error) {
    const vat_asset_info *info = &asset->info;
    return look_up(info->piece_names, info->piece_count, name, "piece", "--wardrobe", error);
}

int vat_look_up_group(const vat_asset *asset, const char *name, vat_error *error) {
    const vat_asset_info *info = &asset->info;
    return look_up(info->group_names, info->group_count, name, "group", "--group", error);
}

int vat_number_pieces(const vat_asset *asset, const char *const *names, int count, int *numbers,
                      vat_error *error) {
    if (count < 0 || (count > 0 && !names)) {
        vat_fail(error, VAT_ERROR_ARGUMENT, "an outfit of %d pieces needs that many names", count);
        return -1;
    }
    int found = 0;
    for (int i = 0; i < count; i++) {
        int piece = vat_look_up_piece(asset, names[i], error), kept = 0;
        if (piece < 0)
            return -1;
        for (int place = 0; place < found; place++)
            if (numbers[place] != piece)
                numbers[kept++] = numbers[place];
        numbers[kept] = piece;
        found = kept + 1;
    }
    return found;
}
