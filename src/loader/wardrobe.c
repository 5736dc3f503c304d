// The pieces and colour groups in vat.mesh.json.
#include "loader.h"

static vat_piece_list read_piece_list(vat_loader *loader, const cJSON *array, const char *key) {
    if (!array)
        return (vat_piece_list){0};
    int count = cJSON_GetArraySize(array), last = loader->asset->info.piece_count - 1;
    if (!cJSON_IsArray(array) || count > last + 1)
        vat_refuse(loader, "\"%s\" must be an array of up to %d pieces", key, last + 1);
    int *pieces = vat_keep(loader, count, sizeof *pieces);
    const cJSON *item = array->child;
    for (int i = 0; pieces && item; i++, item = item->next)
        pieces[i] = (int)vat_json_whole(loader, item, key, 0, last);
    return (vat_piece_list){pieces, pieces ? count : 0};
}

static void read_part_rules(vat_loader *loader, const cJSON *object, vat_part_rules *rules) {
    const vat_asset_info *info = &loader->asset->info;
    rules->piece = vat_json_int_or(loader, object, "piece", 0, info->piece_count - 1, -1);
    rules->group = vat_json_int_or(loader, object, "group", 0, info->group_count - 1, -1);
    rules->under = read_piece_list(loader, vat_json_find(object, "under"), "under");
    rules->without = read_piece_list(loader, vat_json_find(object, "without"), "without");
    if (!vat_json_find(object, "with"))
        return;
    const cJSON *lists = vat_json_array(loader, object, "with", &rules->with_count);
    rules->with = vat_keep(loader, rules->with_count, sizeof *rules->with);
    const cJSON *list = lists ? lists->child : NULL;
    for (int i = 0; rules->with && list; i++, list = list->next)
        rules->with[i] = read_piece_list(loader, list, "with");
}

bool vat_read_wardrobe(vat_loader *loader, const cJSON *root) {
    vat_asset *asset = loader->asset;
    vat_asset_info *info = &asset->info;
    info->piece_names = vat_read_names(loader, root, "pieces", VAT_MAX_PIECES, &info->piece_count);
    info->group_names =
        vat_read_names(loader, root, "groups", VAT_MAX_COLOR_GROUPS, &info->group_count);
    if (!vat_loading(loader) || info->piece_count + info->group_count == 0)
        return vat_loading(loader);
    vat_wardrobe *wardrobe = &asset->wardrobe;
    wardrobe->default_outfit = read_piece_list(loader, vat_json_find(root, "outfit"), "outfit");
    wardrobe->parts = vat_keep(loader, asset->part_count, sizeof *wardrobe->parts);
    const cJSON *object = vat_json_find(root, "parts")->child;
    for (uint32_t i = 0; i < asset->part_count && vat_loading(loader); i++, object = object->next)
        read_part_rules(loader, object, &wardrobe->parts[i]);
    info->default_pieces = wardrobe->default_outfit.pieces;
    info->default_piece_count = wardrobe->default_outfit.count;
    return vat_loading(loader);
}
