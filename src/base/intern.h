// A set of short arrays of words, in which equal arrays are one entry, kept for as long as it has
// users. An entry's number is reused afterwards, and so is its memory.
#ifndef VAT_INTERN_H
#define VAT_INTERN_H

#include "memory.h"

#define VAT_NOT_INTERNED UINT32_MAX

typedef struct vat_interned {
    VAT_LIST(uint32_t) words;
    uint32_t users;  // 0 in a free entry
    uint32_t serial; // changes whenever the words do; never 0
    uint32_t hash;
    uint32_t next; // in its bucket, or among the free entries; plus 1
} vat_interned;

// A zeroed one is empty.
typedef struct vat_intern_table {
    VAT_LIST(vat_interned) entries;
    uint32_t *buckets; // an entry plus 1, or 0
    uint32_t bucket_count, first_free;
} vat_intern_table;

// Finds or adds the entry, and counts one more user of it. VAT_NOT_INTERNED when out of memory.
uint32_t vat_intern(const vat_allocator *allocator, vat_intern_table *table, const uint32_t *words,
                    size_t count);

// Counts one user fewer, and says whether that was the last. Its words can still be read then.
bool vat_drop_interned(vat_intern_table *table, uint32_t number);

// Call after changing an entry's words in place. If it now equals another, both stay.
void vat_note_rewritten(vat_intern_table *table, uint32_t number);

void vat_release_intern_table(const vat_allocator *allocator, vat_intern_table *table);
size_t vat_intern_table_bytes(const vat_intern_table *table);

#endif
