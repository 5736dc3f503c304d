// A hash set of runs of words, which stores each distinct run once.
#ifndef VAT_RUNS_H
#define VAT_RUNS_H

#include "base/memory.h"

typedef struct vat_run {
    size_t start, count; // in the set's words
    uint32_t hash;
} vat_run;

// A zeroed set is empty.
typedef struct vat_run_set {
    VAT_LIST(uint32_t) words;
    VAT_LIST(vat_run) runs;
    uint32_t *slots; // the hash table: a run + 1, or 0
    size_t slot_count;
} vat_run_set;

// Finds or adds a run that starts at a multiple of `alignment`. Returns its index, or -1 when out
// of memory.
int64_t vat_add_run(vat_run_set *set, const vat_allocator *allocator, const uint32_t *words,
                    size_t count, size_t alignment);
void vat_release_runs(vat_run_set *set, const vat_allocator *allocator);

#endif
