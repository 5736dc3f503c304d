// Clips, skins, outfits, colours and levels that a command line names.
#include "commands.h"
#include "outfit.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool refuse(const char *folder, const vat_asset *asset, bool is_clip, const char *name) {
    const vat_asset_info *info = vat_get_asset_info(asset);
    char known[600] = "";
    for (int i = 0; i < (is_clip ? info->clip_count : info->skin_count); i++) {
        size_t used = strlen(known);
        snprintf(known + used, sizeof known - used, "%s%s", i ? ", " : "",
                 is_clip ? vat_get_clip_info(asset, i)->name : info->skin_names[i]);
    }
    report_failure("%s has no %s \"%s\"; it has %s", folder, is_clip ? "clip" : "skin", name,
                   known);
    return false;
}

bool find_clip_and_skin(const char *folder, const char *clip, const char *skin,
                        vat_spawn_desc *desc) {
    desc->play.clip = clip ? vat_find_clip(desc->model, clip) : 0;
    desc->skin = skin ? vat_find_skin(desc->model, skin) : 0;
    if (desc->play.clip < 0)
        return refuse(folder, vat_get_asset(desc->model), true, clip);
    return desc->skin >= 0 || refuse(folder, vat_get_asset(desc->model), false, skin);
}

void read_color(const char *option_name, const char *text, float rgb[3]) {
    const char *digits = text + (*text == '#');
    if (strlen(digits) != 6 || digits[strspn(digits, "0123456789abcdefABCDEF")])
        usage_error("%s takes six hexadecimal digits, RRGGBB, not \"%s\"", option_name, text);
    unsigned long bytes = strtoul(digits, NULL, 16);
    for (int i = 0; i < 3; i++)
        rgb[i] = (float)(bytes >> (16 - 8 * i) & 0xFF) / 255;
}

static bool color_group(vat_crowd *crowd, vat_instance instance, const char *text) {
    const char *equals = strrchr(text, '=');
    if (!equals)
        usage_error("--color takes GROUP=RRGGBB, not \"%s\"", text);
    char group[1024];
    float rgb[3];
    snprintf(group, sizeof group, "%.*s", (int)(equals - text), text);
    read_color("--color", equals + 1, rgb);
    return vat_set_group_color(crowd, instance, group, rgb[0], rgb[1], rgb[2]) == VAT_OK;
}

// The library's log names what is unknown, and lists what is known.
bool dress_as_asked(vat_crowd *crowd, vat_instance instance, const char *wear,
                    const string_list *colors) {
    static outfit_names outfit;
    const vat_asset_info *info =
        vat_get_asset_info(vat_get_asset(vat_get_instance_info(crowd, instance)->model));
    if (wear) {
        split_outfit(wear, info->piece_names, info->piece_count, &outfit);
        if (vat_set_outfit(crowd, instance, outfit.pieces.items, outfit.pieces.count) != VAT_OK)
            return false;
    }
    for (int i = 0; i < colors->count; i++)
        if (!color_group(crowd, instance, colors->items[i]))
            return false;
    return true;
}

void let_views_choose_levels(const vat_model *model, vat_crowd_desc *desc) {
    desc->lod_error = FLT_MIN;
    desc->lod = vat_get_asset_info(vat_get_asset(model))->level_count > 1;
}

bool draw_level(vat_crowd *crowd, const float *view_projection, int level) {
    if (level == 0)
        return vat_draw(crowd, view_projection) == VAT_OK;
    vat_view *view = vat_create_view(crowd, &(vat_view_desc){.finest_level = level});
    bool is_drawn =
        view && vat_draw_with(crowd, view_projection, &(vat_draw_desc){.view = view}) == VAT_OK;
    vat_destroy_view(view);
    return is_drawn;
}

bool check_level(const char *folder, const vat_model *model, int level) {
    int last = vat_get_asset_info(vat_get_asset(model))->level_count - 1;
    if (level > last && last == 0)
        report_failure("%s has no levels of detail, so no level %d", folder, level);
    else if (level > last)
        report_failure("%s has no level %d; it has 0 to %d", folder, level, last);
    return level <= last;
}
