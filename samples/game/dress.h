// Outfits and team colours. The crowd needs `outfits`.
#ifndef DRESS_H
#define DRESS_H

#include <vat/vat.h>

enum {
    CLANS = 3,
};

// `choice` is from 0 to 1, and picks among the outfits that suit the role.
void dress_mage(vat_crowd *crowd, vat_instance fox, float choice);
void dress_raider(vat_crowd *crowd, vat_instance fox, float choice);

// For a fox or a wisp.
void dress_in_colors(vat_crowd *crowd, vat_instance character, int clan);

#endif
