#include "bitset.h"

#include <string.h>

void vat_list_dirty(const vat_dirty_set *set, uint32_t *numbers) {
    for (uint32_t word = 0, listed = 0; listed < set->count; word++)
        for (uint64_t bits = set->bits.words[word]; bits; bits &= bits - 1)
            numbers[listed++] = 64 * word + vat_lowest_bit(bits);
}

void vat_clear_dirty(vat_dirty_set *set) {
    if (set->count > 0)
        memset(set->bits.words, 0, vat_bitset_bytes(&set->bits));
    set->count = 0;
    set->all = false;
}
