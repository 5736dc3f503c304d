// The sprites that share the characters' draw: trees, weapons, shadows and health bars.
#ifndef PROPS_H
#define PROPS_H

#include <vat/vat.h>

typedef struct props {
    vat_crowd *crowd;
    vat_model *sheet; // baked from one picture, with a clip for each thing
    vat_model *shadow, *bar;
} props;

// The crowd needs `attachments`.
bool props_load(props *p, vat_context *vat, vat_crowd *crowd);

// `thing` names a clip of the sheet.
void props_plant(const props *p, const char *thing, float x, float y, float scale);

// What these attach follows its bearer with no further call, and is removed with it.
void props_add_shadow(const props *p, vat_instance bearer);
vat_instance props_hand_over(const props *p, vat_instance bearer, const char *thing);
vat_instance props_add_health_bar(const props *p, vat_instance bearer, float height);

// `share` is from 0 to 1.
void props_show_health(const props *p, vat_instance bar, float share);

// Lays a held thing on the ground. From then on it is the caller's to remove.
void props_drop(const props *p, vat_instance thing, float x, float y);

#endif
