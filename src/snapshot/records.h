// One instance, all but its handle and its attachment.
#ifndef VAT_RECORDS_H
#define VAT_RECORDS_H

#include "transfer.h"

// Saves, checks or restores the instance in a slot, and leaves its model as the transfer's.
// Restoring makes it the last in the order of spawning.
void vat_transfer_instance(vat_transfer *t, uint32_t slot);

#endif
