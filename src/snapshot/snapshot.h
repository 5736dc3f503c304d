#ifndef VAT_SNAPSHOT_H
#define VAT_SNAPSHOT_H

#include <vat/vat_snapshot.h>

// Playback's share of vat_restore_crowd().
vat_result vat_restore_snapshot(vat_crowd *crowd, const void *snapshot, size_t size);

#endif
