// The names of the pieces and the groups are those that `vat info assets/fox` lists.
#include "dress.h"

void dress_mage(vat_crowd *crowd, vat_instance fox, float choice) {
    const char *const pieces[] = {choice < 0.75f ? "hats/wizard" : "hats/crown", "glasses"};
    vat_set_outfit(crowd, fox, pieces, choice < 0.3f ? 2 : 1);
    vat_set_group_color(crowd, fox, "team", 0.2f, 0.7f, 0.65f);
}

void dress_raider(vat_crowd *crowd, vat_instance fox, float choice) {
    static const char *const pieces[] = {"tabard", "hats/helm", "shield"};
    vat_set_outfit(crowd, fox, pieces, 1 + (int)(3 * choice));
    vat_set_group_color(crowd, fox, "fur", 0.62f, 0.66f, 0.85f);
}

// Each outfit and colour in view has flipbooks of its own, so a few serve better than many.
void dress_in_colors(vat_crowd *crowd, vat_instance character, int clan) {
    static const float colors[CLANS][3] = {
        {0.95f, 0.2f, 0.2f}, {0.45f, 0.9f, 0.3f}, {0.7f, 0.4f, 1}};
    const float *color = colors[clan];
    vat_set_group_color(crowd, character, "team", color[0], color[1], color[2]);
}
