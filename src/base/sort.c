// The items are first dealt into buckets that each cover an equal range of keys. A bucket fits the
// cache, and its keys differ in few bits, so a radix sort finishes it in about two passes. Keys
// that crowd into one bucket cost only another pass or two.
#include "sort.h"

#include "simd.h"

#include <float.h>
#include <string.h>

enum {
    BUCKET_SIZE = 2048, // what a bucket holds on average, until there are MAX_BUCKETS
    MAX_BUCKETS = 512,
    BUCKETS_PER_TASK = 8,
    SAMPLES = 64,
    MAX_DIGIT_BITS = 11,
    FEW_ITEMS = 32,
    PREFETCH_BYTES = 64,
};

typedef struct sorting {
    vat_sort_source *source;
    const void *argument;
    vat_sort_item *read, *dealt;
    uint32_t *sorted;
    // A row for each block: its count of items in each bucket, which then becomes where they go,
    // and last its count of items in all.
    uint32_t *counts;
    uint32_t bucket_count;
    float least_key, buckets_per_key;
    uint32_t bucket_starts[MAX_BUCKETS + 1];
} sorting;

static uint32_t bucket_count_for(uint32_t count) {
    return count / BUCKET_SIZE < MAX_BUCKETS ? count / BUCKET_SIZE + 1 : MAX_BUCKETS;
}

bool vat_reserve_sorter(const vat_allocator *allocator, vat_sorter *sorter, uint32_t count) {
    return VAT_RESERVE_SCRATCH(allocator, &sorter->items, 2 * (size_t)count) &&
           VAT_RESERVE_SCRATCH(allocator, &sorter->counts,
                               (size_t)vat_block_count(count) * (bucket_count_for(count) + 1));
}

size_t vat_sorter_bytes(const vat_sorter *sorter) {
    return VAT_LIST_BYTES(sorter->items) + VAT_LIST_BYTES(sorter->counts);
}

void vat_release_sorter(const vat_allocator *allocator, vat_sorter *sorter) {
    VAT_RELEASE_LIST(allocator, &sorter->items);
    VAT_RELEASE_LIST(allocator, &sorter->counts);
}

// A sample gives the range of the buckets. Keys outside it go to the first or the last.
static void choose_buckets(sorting *work, uint32_t count) {
    float least = FLT_MAX, most = -FLT_MAX;
    for (uint32_t i = 0; i < SAMPLES && work->bucket_count > 1; i++) {
        uint32_t index = (uint32_t)((uint64_t)count * i / SAMPLES);
        vat_sort_item item;
        if (work->source(work->argument, index, index + 1, &item) == 0)
            continue;
        least = item.key < least ? item.key : least;
        most = item.key > most ? item.key : most;
    }
    bool has_range = least < most && most - least > 1e-30f;
    work->least_key = has_range ? least : 0;
    work->buckets_per_key = has_range ? (float)work->bucket_count / (most - least) : 0;
}

// It never falls as the key rises.
static inline uint32_t bucket_of(float key, float least_key, float buckets_per_key, float last) {
    float bucket = (key - least_key) * buckets_per_key;
    bucket = bucket > 0 ? bucket : 0;
    return (uint32_t)(int32_t)(bucket < last ? bucket : last);
}

static uint32_t *counts_of_block(const sorting *work, uint32_t first) {
    return work->counts + (size_t)(first / VAT_BLOCK_SIZE) * (work->bucket_count + 1);
}

static void read_block(void *argument, uint32_t first, uint32_t end) {
    const sorting *work = argument;
    const vat_sort_item *items = work->read + first;
    uint32_t count = work->source(work->argument, first, end, work->read + first);
    uint32_t *counts = memset(counts_of_block(work, first), 0, work->bucket_count * sizeof *counts);
    float least = work->least_key, scale = work->buckets_per_key;
    float last = (float)(work->bucket_count - 1);
    for (uint32_t i = 0; i < count; i++)
        counts[bucket_of(items[i].key, least, scale, last)]++;
    counts[work->bucket_count] = count;
}

static void find_bucket_starts(sorting *work, uint32_t count) {
    uint32_t start = 0;
    for (uint32_t bucket = 0; bucket < work->bucket_count; bucket++) {
        work->bucket_starts[bucket] = start;
        for (uint32_t first = 0; first < count; first += VAT_BLOCK_SIZE) {
            uint32_t *counted = counts_of_block(work, first) + bucket, size = *counted;
            *counted = start;
            start += size;
        }
    }
    work->bucket_starts[work->bucket_count] = start;
}

// A number that sorts as the key does, with -0 the same as 0.
static inline uint32_t rank_of(float key) {
    uint32_t bits;
    memcpy(&bits, &key, sizeof bits);
    uint32_t negative = 0 - (bits >> 31);
    return (((bits & INT32_MAX) ^ negative) - negative) ^ 1u << 31;
}

static void deal_block(void *argument, uint32_t first, uint32_t end) {
    const sorting *work = argument;
    uint32_t next[MAX_BUCKETS + 1];
    memcpy(next, counts_of_block(work, first), (work->bucket_count + 1) * sizeof *next);
    const vat_sort_item *read = work->read;
    vat_sort_item *dealt = work->dealt;
    float least = work->least_key, scale = work->buckets_per_key;
    float last = (float)(work->bucket_count - 1);
    end = first + next[work->bucket_count];
    for (uint32_t i = first; i < end; i++) {
        vat_sort_item *to = dealt + next[bucket_of(read[i].key, least, scale, last)]++;
        VAT_PREFETCH_AHEAD(read + i);
        VAT_PREFETCH((const char *)((uintptr_t)to + PREFETCH_BYTES));
        *to = (vat_sort_item){.rank = rank_of(read[i].key), read[i].value};
    }
}

static void insertion_sort(vat_sort_item *items, uint32_t count, uint32_t *sorted) {
    for (uint32_t i = 1; i < count; i++) {
        vat_sort_item item = items[i];
        uint32_t at = i;
        for (; at > 0 && items[at - 1].rank > item.rank; at--)
            items[at] = items[at - 1];
        items[at] = item;
    }
    for (uint32_t i = 0; i < count; i++)
        sorted[i] = items[i].value;
}

// Turns the count of each digit into where its items start.
static void find_starts(uint32_t *counts, uint32_t mask) {
    for (uint32_t digit = 0, start = 0; digit <= mask; digit++) {
        uint32_t size = counts[digit];
        counts[digit] = start;
        start += size;
    }
}

// A stable pass by the lowest digit of the rank above `least`.
static void sort_by_lowest(const vat_sort_item *from, vat_sort_item *to, uint32_t count,
                           uint32_t least, uint32_t bits) {
    uint32_t next[1 << MAX_DIGIT_BITS], mask = (1u << bits) - 1;
    memset(next, 0, sizeof *next << bits);
    for (uint32_t i = 0; i < count; i++)
        next[(from[i].rank - least) & mask]++;
    find_starts(next, mask);
    for (uint32_t i = 0; i < count; i++)
        to[next[(from[i].rank - least) & mask]++] = from[i];
}

// Two stable passes, by the two digits from bit `shift` up. They are counted together, and the
// first pass leaves only the second digit in place of each rank.
static void sort_by_highest(const vat_sort_item *items, vat_sort_item *spare, uint32_t count,
                            uint32_t least, uint32_t shift, uint32_t bits, uint32_t *sorted) {
    uint32_t low[1 << MAX_DIGIT_BITS], high[1 << MAX_DIGIT_BITS], mask = (1u << bits) - 1;
    memset(low, 0, sizeof *low << bits);
    memset(high, 0, sizeof *high << bits);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t digits = (items[i].rank - least) >> shift;
        low[digits & mask]++;
        high[digits >> bits]++;
    }
    find_starts(low, mask);
    find_starts(high, mask);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t digits = (items[i].rank - least) >> shift;
        spare[low[digits & mask]++] = (vat_sort_item){.rank = digits >> bits, items[i].value};
    }
    for (uint32_t i = 0; i < count; i++)
        sorted[high[spare[i].rank]++] = spare[i].value;
}

static void sort_bucket(vat_sort_item *items, vat_sort_item *spare, uint32_t count,
                        uint32_t *sorted) {
    if (count <= FEW_ITEMS) {
        insertion_sort(items, count, sorted);
        return;
    }
    uint32_t least = UINT32_MAX, most = 0, bits = 0;
    for (uint32_t i = 0; i < count; i++) {
        least = items[i].rank < least ? items[i].rank : least;
        most = items[i].rank > most ? items[i].rank : most;
    }
    while (bits < 32 && (most - least) >> bits)
        bits++;
    if (bits <= 2 * MAX_DIGIT_BITS) {
        sort_by_highest(items, spare, count, least, 0, (bits + 1) / 2, sorted);
        return;
    }
    uint32_t digit_bits = (bits + 2) / 3;
    sort_by_lowest(items, spare, count, least, digit_bits);
    sort_by_highest(spare, items, count, least, digit_bits, digit_bits, sorted);
}

static void sort_buckets(void *argument, uint32_t first, uint32_t end) {
    const sorting *work = argument;
    // All the task's buckets use the first one's spare room, which so stays in the cache.
    vat_sort_item *spare = work->read + work->bucket_starts[first];
    for (uint32_t bucket = first; bucket < end; bucket++) {
        uint32_t start = work->bucket_starts[bucket];
        sort_bucket(work->dealt + start, spare, work->bucket_starts[bucket + 1] - start,
                    work->sorted + start);
    }
}

void vat_sort(const vat_environment *environment, vat_sorter *sorter, vat_sort_source *source,
              const void *argument, uint32_t count, uint32_t *sorted) {
    if (count == 0)
        return;
    sorting work = {source, argument, sorter->items.items, sorter->items.items + count};
    work.sorted = sorted;
    work.counts = sorter->counts.items;
    work.bucket_count = bucket_count_for(count);
    choose_buckets(&work, count);
    vat_for_blocks(environment, read_block, count, &work);
    find_bucket_starts(&work, count);
    vat_for_blocks(environment, deal_block, count, &work);
    vat_for_ranges(environment, sort_buckets, work.bucket_count, BUCKETS_PER_TASK, &work);
}
