#include "fitting.h"

#include "wardrobe.h"

#include <stdio.h>

enum {
    LISTED_PIECES = 12,
    TEAMS = 12,
    PANEL_TOP = 80,
};

static const vat_instance_info *state_of(const fitting *f) {
    return vat_get_instance_info(f->crowd, f->instance);
}

static const vat_asset_info *info_of(const fitting *f) {
    return vat_get_asset_info(vat_get_asset(state_of(f)->model));
}

static bool is_worn(const fitting *f, int piece) {
    const vat_instance_info *state = state_of(f);
    for (int i = 0; i < state->piece_count; i++)
        if (state->pieces[i] == piece)
            return true;
    return false;
}

// Puts the present pieces on an instance, with `changed` taken off or put on last; it may be -1.
static void wear(const fitting *f, int changed, vat_crowd *crowd, vat_instance instance) {
    static const char *names[16384 + 1];
    const vat_asset_info *info = info_of(f);
    const vat_instance_info state = *state_of(f);
    int count = 0;
    for (int i = 0; i < state.piece_count; i++)
        if (state.pieces[i] != changed)
            names[count++] = info->piece_names[state.pieces[i]];
    if (changed >= 0 && count == state.piece_count)
        names[count++] = info->piece_names[changed];
    vat_set_outfit(crowd, instance, names, count);
}

void fitting_handle_keys(fitting *f, const bool *pressed) {
    int count = info_of(f)->piece_count;
    if (pressed[GLFW_KEY_C])
        wardrobe_dress(&(wardrobe_plan){.teams = TEAMS}, f->crowd, ++f->teams);
    if (count == 0)
        return;
    f->cursor = (f->cursor + count + pressed[GLFW_KEY_PERIOD] - pressed[GLFW_KEY_COMMA]) % count;
    if (pressed[GLFW_KEY_W])
        wear(f, f->cursor, f->crowd, f->instance);
    if (pressed[GLFW_KEY_O])
        wardrobe_dress(&(wardrobe_plan){.outfits = INT32_MAX}, f->crowd, ++f->outfits);
}

void fitting_draw(const fitting *f, overlay *o, const host *h) {
    const vat_asset_info *info = info_of(f);
    char text[(LISTED_PIECES + 2) * 80] = "", name[64];
    size_t used = 0;
    int first = f->cursor / LISTED_PIECES * LISTED_PIECES;
    for (int i = first; i < first + LISTED_PIECES && i < info->piece_count; i++)
        used += (size_t)snprintf(text + used, sizeof text - used, "%s [%s] %s\n",
                                 i == f->cursor ? ">" : " ", is_worn(f, i) ? "x" : " ",
                                 printable(info->piece_names[i], name, sizeof name));
    snprintf(text + used, sizeof text - used, "%s%s%s",
             info->piece_count > 0 ? "Comma, Period: piece\nW: wear it   O: any outfit" : "",
             info->piece_count > 0 && info->group_count > 0 ? "\n" : "",
             info->group_count > 0 ? "C: team colour" : "");
    if (*text)
        overlay_panel(o, h, 8, PANEL_TOP, text);
}

void fitting_copy(const fitting *f, vat_crowd *crowd, vat_instance instance) {
    const vat_asset_info *info = info_of(f);
    wear(f, -1, crowd, instance);
    const float *rgb = state_of(f)->group_colors;
    for (int group = 0; group < info->group_count; group++, rgb += 3)
        vat_set_group_color(crowd, instance, info->group_names[group], rgb[0], rgb[1], rgb[2]);
}
