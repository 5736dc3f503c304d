#include "bitset.h"

#include <string.h>

void vat_list_dirty(const vat_dirty_set *set, uint32_t *numbers) {
    for (uint32_t word = 0, listed = 0; listed < set->count; word++)
        for (uint64_t bits = set->bits.words[word]; bits; bits &= bits - 1)
            numbers[listed++] = 64 * word + vat_lowest_bit(bits);
}

uint32_t vat_next_dirty(const vat_dirty_set *set, uint32_t from, uint32_t end) {
    if (!set)
        return from;
    for (; set->count > 0 && from < end; from = (from / 64 + 1) * 64) {
        uint64_t bits = set->bits.words[from / 64] >> from % 64;
        if (bits)
            return from + vat_lowest_bit(bits);
    }
    return end;
}

void vat_clear_dirty(vat_dirty_set *set) {
    if (set->count > 0)
        memset(set->bits.words, 0, vat_bitset_bytes(&set->bits));
    set->count = 0;
    set->all = false;
}
