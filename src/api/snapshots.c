#include <vat/vat_snapshot.h>

#include "attachments.h"
#include "snapshot/snapshot.h"

vat_result vat_restore_crowd(vat_crowd *crowd, const void *snapshot, size_t size) {
    vat_expect_attachments(crowd);
    return vat_restore_snapshot(crowd, snapshot, size);
}
