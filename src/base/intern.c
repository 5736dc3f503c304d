#include "intern.h"

#include <string.h>

static uint32_t hash_words(const uint32_t *words, size_t count) {
    uint64_t hash = count;
    for (size_t i = 0; i < count; i++)
        hash = (hash ^ words[i] ^ hash >> 32) * 0x9E3779B97F4A7C15;
    return (uint32_t)(hash >> 32);
}

static void link_entry(vat_intern_table *table, uint32_t number) {
    vat_interned *entry = &table->entries.items[number];
    uint32_t *bucket = &table->buckets[entry->hash % table->bucket_count];
    entry->next = *bucket;
    *bucket = number + 1;
}

static void unlink_entry(vat_intern_table *table, uint32_t number) {
    const vat_interned *entry = &table->entries.items[number];
    uint32_t *link = &table->buckets[entry->hash % table->bucket_count];
    while (*link != number + 1)
        link = &table->entries.items[*link - 1].next;
    *link = entry->next;
}

// For a table in which no entry is free.
static bool add_free_entry(const vat_allocator *allocator, vat_intern_table *table) {
    if (!table->buckets || table->entries.count == table->bucket_count) {
        uint32_t count = 2 * table->bucket_count + 31;
        uint32_t *buckets = vat_allocate(allocator, count, sizeof *buckets);
        if (!buckets)
            return false;
        vat_release(allocator, table->buckets);
        table->buckets = buckets;
        table->bucket_count = count;
        for (uint32_t number = 0; number < table->entries.count; number++)
            link_entry(table, number);
    }
    if (!VAT_APPEND(allocator, &table->entries, 1))
        return false;
    table->first_free = (uint32_t)table->entries.count;
    return true;
}

static void start_entry(vat_intern_table *table, uint32_t number) {
    vat_interned *entry = &table->entries.items[number];
    entry->hash = hash_words(entry->words.items, entry->words.count);
    entry->serial = entry->serial % UINT32_MAX + 1;
    link_entry(table, number);
}

uint32_t vat_intern(const vat_allocator *allocator, vat_intern_table *table, const uint32_t *words,
                    size_t count) {
    uint32_t hash = hash_words(words, count);
    for (uint32_t at = table->buckets ? table->buckets[hash % table->bucket_count] : 0; at;) {
        vat_interned *entry = &table->entries.items[at - 1];
        if (entry->hash == hash && entry->words.count == count &&
            memcmp(entry->words.items, words, count * sizeof *words) == 0) {
            entry->users++;
            return at - 1;
        }
        at = entry->next;
    }
    if ((!table->buckets || !table->first_free) && !add_free_entry(allocator, table))
        return VAT_NOT_INTERNED;
    uint32_t number = table->first_free - 1;
    vat_interned *entry = &table->entries.items[number];
    if (!VAT_RESERVE(allocator, &entry->words, count))
        return VAT_NOT_INTERNED;
    table->first_free = entry->next;
    memcpy(entry->words.items, words, count * sizeof *words);
    entry->words.count = count;
    entry->users = 1;
    start_entry(table, number);
    return number;
}

bool vat_drop_interned(vat_intern_table *table, uint32_t number) {
    vat_interned *entry = &table->entries.items[number];
    if (--entry->users > 0)
        return false;
    unlink_entry(table, number);
    entry->next = table->first_free;
    table->first_free = number + 1;
    return true;
}

void vat_note_rewritten(vat_intern_table *table, uint32_t number) {
    unlink_entry(table, number);
    start_entry(table, number);
}

void vat_release_intern_table(const vat_allocator *allocator, vat_intern_table *table) {
    for (size_t i = 0; i < table->entries.count; i++)
        vat_release(allocator, table->entries.items[i].words.items);
    vat_release(allocator, table->entries.items);
    vat_release(allocator, table->buckets);
    *table = (vat_intern_table){0};
}

size_t vat_intern_table_bytes(const vat_intern_table *table) {
    enum {
        TYPICAL_WORDS = 16, // an estimate spares a walk over all the entries
    };
    return VAT_LIST_BYTES(table->entries) +
           (table->bucket_count + TYPICAL_WORDS * table->entries.count) * sizeof(uint32_t);
}
