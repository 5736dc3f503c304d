#include "column.h"

#include "memory.h"

#include <string.h>

enum {
    CACHE_LINE = 64,
};

// The byte before a block says how far the block is from the start of its allocation.
static unsigned char *allocate_block(const vat_allocator *allocator, size_t bytes) {
    unsigned char *memory = vat_allocate(allocator, 1, bytes + CACHE_LINE);
    if (!memory)
        return NULL;
    size_t offset = CACHE_LINE - (uintptr_t)memory % CACHE_LINE;
    memory[offset - 1] = (unsigned char)offset;
    return memory + offset;
}

static void release_block(const vat_allocator *allocator, unsigned char *block) {
    if (block)
        vat_release(allocator, block - block[-1]);
}

static unsigned char **table_of(const void *blocks) {
    unsigned char **table;
    memcpy(&table, blocks, sizeof table);
    return table;
}

bool vat_grow_column(const vat_allocator *allocator, void *blocks, size_t *capacity, size_t count,
                     size_t element_size) {
    if (vat_block_count(count) > vat_block_count(*capacity) &&
        !vat_enlarge(allocator, blocks, vat_block_count(*capacity), vat_block_count(count),
                     sizeof(void *)))
        return false;
    unsigned char **table = table_of(blocks);
    size_t block_size = count < VAT_BLOCK_SIZE ? count : VAT_BLOCK_SIZE;
    while (*capacity < count) {
        size_t index = *capacity / VAT_BLOCK_SIZE, kept = *capacity % VAT_BLOCK_SIZE;
        unsigned char *block = allocate_block(allocator, block_size * element_size);
        if (!block)
            return false;
        if (kept > 0)
            memcpy(block, table[index], kept * element_size);
        release_block(allocator, table[index]);
        table[index] = block;
        *capacity += block_size - kept;
    }
    return true;
}

void vat_release_column(const vat_allocator *allocator, void *blocks, size_t *capacity) {
    unsigned char **table = table_of(blocks);
    for (uint32_t index = 0; index < vat_block_count(*capacity); index++)
        release_block(allocator, table[index]);
    vat_release(allocator, table);
    table = NULL;
    memcpy(blocks, &table, sizeof table);
    *capacity = 0;
}

uint32_t vat_next_capacity(uint32_t capacity) {
    uint32_t larger = (capacity + capacity / 2 + 64) / 64 * 64;
    return larger < VAT_BLOCK_SIZE ? larger : (capacity / VAT_BLOCK_SIZE + 1) * VAT_BLOCK_SIZE;
}
