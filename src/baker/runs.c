#include "runs.h"

#include <string.h>

static uint32_t hash_words(const uint32_t *words, size_t count) {
    uint64_t hash = count;
    for (size_t i = 0; i < count; i++)
        hash = (hash ^ words[i] ^ hash >> 32) * 0x9E3779B97F4A7C15;
    return (uint32_t)(hash >> 32);
}

static bool grow_slots(vat_run_set *set, const vat_allocator *allocator) {
    size_t count = set->slot_count ? 2 * set->slot_count : 256;
    uint32_t *slots = vat_allocate(allocator, count, sizeof *slots);
    if (!slots)
        return false;
    for (size_t run = 0; run < set->runs.count; run++) {
        size_t slot = set->runs.items[run].hash % count;
        while (slots[slot])
            slot = (slot + 1) % count;
        slots[slot] = (uint32_t)run + 1;
    }
    vat_release(allocator, set->slots);
    set->slots = slots;
    set->slot_count = count;
    return true;
}

int64_t vat_add_run(vat_run_set *set, const vat_allocator *allocator, const uint32_t *words,
                    size_t count, size_t alignment) {
    if (2 * set->runs.count >= set->slot_count && !grow_slots(set, allocator))
        return -1;
    uint32_t hash = hash_words(words, count);
    size_t slot = hash % set->slot_count;
    for (; set->slots[slot]; slot = (slot + 1) % set->slot_count) {
        const vat_run *run = &set->runs.items[set->slots[slot] - 1];
        if (run->hash == hash && run->count == count && run->start % alignment == 0 &&
            memcmp(set->words.items + run->start, words, count * sizeof *words) == 0)
            return set->slots[slot] - 1;
    }
    size_t padding = (alignment - set->words.count % alignment) % alignment;
    uint32_t *room = VAT_APPEND(allocator, &set->words, padding + count);
    vat_run *run = room ? VAT_APPEND(allocator, &set->runs, 1) : NULL;
    if (!run)
        return -1;
    memcpy(room + padding, words, count * sizeof *words);
    *run = (vat_run){set->words.count - count, count, hash};
    set->slots[slot] = (uint32_t)set->runs.count;
    return (int64_t)set->runs.count - 1;
}

void vat_release_runs(vat_run_set *set, const vat_allocator *allocator) {
    vat_release(allocator, set->words.items);
    vat_release(allocator, set->runs.items);
    vat_release(allocator, set->slots);
}
