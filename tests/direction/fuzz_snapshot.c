// A libFuzzer target for vat_restore_crowd(): each input is refused with a reason and changes
// nothing, or gives a crowd that plays on.
#include "seal.h"
#include "troupe.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static troupe t;
    if (!t.vat)
        troupe_open(&t, ARM_2D);
    vat_crowd *crowd = troupe_crowd(&t, VAT_ORDER_Y, false);
    troupe_play(&t, crowd, 1, 6);
    saved before = troupe_save(crowd);
    uint8_t *bytes = memcpy(test_memory(size + !size), data, size);
    seal_snapshot(bytes, size);
    vat_result result = vat_restore_crowd(crowd, bytes, size);
    free(bytes);
    saved after = troupe_save(crowd);
    if (!result) {
        troupe_digest(crowd);
        troupe_play(&t, crowd, size, 20);
    } else if (vat_last_error(t.vat)->code != result || after.size != before.size ||
               memcmp(after.bytes, before.bytes, after.size) != 0) {
        abort();
    }
    free(before.bytes);
    free(after.bytes);
    vat_destroy_crowd(crowd);
    return 0;
}
