// The body of a snapshot: the clock, the instances, the free slots, attachments and listed events.
#ifndef VAT_SECTIONS_H
#define VAT_SECTIONS_H

#include "transfer.h"

// A crowd that is to be restored must be empty, and have room for what checking found it needs.
void vat_transfer_sections(vat_transfer *t);

#endif
