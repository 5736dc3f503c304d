// Sets of small numbers.
#ifndef VAT_BITSET_H
#define VAT_BITSET_H

#include "memory.h"

typedef struct vat_bitset {
    uint64_t *words;
    size_t word_capacity;
} vat_bitset;

// Makes room for the numbers below `count`.
static inline bool vat_reserve_bits(const vat_allocator *allocator, vat_bitset *set, size_t count) {
    return vat_reserve_items(allocator, &set->words, &set->word_capacity, count / 64 + 1,
                             sizeof *set->words);
}

static inline size_t vat_bitset_bytes(const vat_bitset *set) {
    return set->word_capacity * sizeof *set->words;
}

static inline bool vat_has_bit(const vat_bitset *set, uint32_t number) {
    return set->words[number / 64] >> number % 64 & 1;
}

static inline void vat_set_bit(vat_bitset *set, uint32_t number, bool value) {
    uint64_t *word = &set->words[number / 64];
    *word = (*word & ~((uint64_t)1 << number % 64)) | (uint64_t)value << number % 64;
}

// The position of the lowest bit that is set. There must be one.
static inline uint32_t vat_lowest_bit(uint64_t bits) {
#ifdef __GNUC__
    return (uint32_t)__builtin_ctzll(bits);
#else
    uint32_t position = 0;
    while (!(bits >> position & 1))
        position++;
    return position;
#endif
}

// The elements of some array that have changed. A zeroed one is empty.
typedef struct vat_dirty_set {
    vat_bitset bits;
    uint32_t count; // of the bits that are set
    bool all;       // every element counts as changed, whatever the bits say
} vat_dirty_set;

static inline void vat_mark_dirty(vat_dirty_set *set, uint32_t number) {
    set->count += !vat_has_bit(&set->bits, number);
    set->bits.words[number / 64] |= (uint64_t)1 << number % 64;
}

static inline bool vat_any_dirty(const vat_dirty_set *set) {
    return set->all || set->count > 0;
}

// Writes the numbers whose bits are set, rising, into room for `set->count` of them.
void vat_list_dirty(const vat_dirty_set *set, uint32_t *numbers);

// The first number from `from` up whose bit is set, or `end`, for which there must be room. A NULL
// set has them all.
uint32_t vat_next_dirty(const vat_dirty_set *set, uint32_t from, uint32_t end);

#define VAT_FOR_DIRTY(number, set, first, end)                                \
    for (uint32_t number = vat_next_dirty(set, first, end); (number) < (end); \
         (number) = vat_next_dirty(set, (number) + 1, end))

void vat_clear_dirty(vat_dirty_set *set);

#endif
