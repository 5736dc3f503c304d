// Clips and skins that a command line names.
#include "commands.h"
#include "output.h"

#include <stdio.h>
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
