// An instance's skin, flash, value and frame step, and whether it is hidden.
#ifndef VAT_APPEARANCE_H
#define VAT_APPEARANCE_H

#include "crowd.h"

// These report what is wrong, if anything is.
vat_result vat_check_skin(vat_crowd *crowd, const vat_asset *asset, int skin);
vat_result vat_check_frame_step(vat_crowd *crowd, int step);

void vat_show_instance(vat_crowd *crowd, uint32_t slot, bool shown);

// In a crowd with `attachments`: shows or hides an instance and all that hangs from it, by their
// own settings and their parents'.
void vat_show_family(vat_crowd *crowd, uint32_t slot);

#endif
