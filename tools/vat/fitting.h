// The viewer's fitting room: putting pieces on and taking them off by keys.
#ifndef VAT_TOOL_FITTING_H
#define VAT_TOOL_FITTING_H

#include "overlay.h"

#include <vat/vat.h>

typedef struct fitting {
    vat_crowd *crowd; // which has `outfits`, and this one instance
    vat_instance instance;
    int cursor;         // a piece
    int outfits, teams; // how many of each have been tried
} fitting;

void fitting_handle_keys(fitting *f, const bool *pressed);

// Lists the pieces around the cursor. It draws nothing for an asset without pieces or groups.
void fitting_draw(const fitting *f, overlay *o, const host *h);

// Gives an instance of another crowd the same pieces and colours.
void fitting_copy(const fitting *f, vat_crowd *crowd, vat_instance instance);

#endif
