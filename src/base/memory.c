#include "memory.h"

#include "error.h"

#include <stdlib.h>
#include <string.h>

// Two pointers wide, so that what follows keeps the allocator's alignment.
struct vat_arena_block {
    struct vat_arena_block *earlier;
    void *padding;
};

static bool overflows(size_t count, size_t size) {
    return size != 0 && count > (SIZE_MAX / 2) / size;
}

bool vat_check_allocator(const vat_allocator *allocator, vat_error *error) {
    return !allocator->allocate == !allocator->release ||
           vat_fail(error, VAT_ERROR_ARGUMENT, "an allocator needs both allocate and release");
}

void *vat_allocate(const vat_allocator *allocator, size_t count, size_t size) {
    if (overflows(count, size))
        return NULL;
    size_t bytes = count && size ? count * size : 1;
    if (!allocator->allocate)
        return calloc(1, bytes);
    void *block = allocator->allocate(bytes, allocator->user);
    return block ? memset(block, 0, bytes) : NULL;
}

void vat_release(const vat_allocator *allocator, void *block) {
    if (!allocator->release)
        free(block);
    else if (block)
        allocator->release(block, allocator->user);
}

bool vat_enlarge(const vat_allocator *allocator, void *pointer, size_t old_count, size_t new_count,
                 size_t size) {
    void *old_block;
    void *new_block = vat_allocate(allocator, new_count, size);
    if (!new_block)
        return false;
    memcpy(&old_block, pointer, sizeof old_block);
    if (old_block)
        memcpy(new_block, old_block, old_count * size);
    vat_release(allocator, old_block);
    memcpy(pointer, &new_block, sizeof new_block);
    return true;
}

static size_t larger_capacity(size_t capacity, size_t count) {
    size_t larger = capacity + capacity / 2 + 8;
    return larger < count ? count : larger;
}

bool vat_reserve_items(const vat_allocator *allocator, void *items, size_t *capacity, size_t count,
                       size_t size) {
    if (count <= *capacity && *capacity > 0)
        return true;
    size_t larger = larger_capacity(*capacity, count);
    if (!vat_enlarge(allocator, items, *capacity, larger, size))
        return false;
    *capacity = larger;
    return true;
}

bool vat_replace_items(const vat_allocator *allocator, void *items, size_t *capacity, size_t count,
                       size_t size) {
    size_t larger = larger_capacity(*capacity, count);
    if (overflows(larger, size))
        return false;
    void *old_block, *new_block = allocator->allocate
                                      ? allocator->allocate(larger * size, allocator->user)
                                      : malloc(larger * size);
    if (!new_block)
        return false;
    memcpy(&old_block, items, sizeof old_block);
    vat_release(allocator, old_block);
    memcpy(items, &new_block, sizeof new_block);
    *capacity = larger;
    return true;
}

void *vat_arena_allocate(vat_arena *arena, size_t count, size_t size) {
    if (overflows(count, size))
        return NULL;
    struct vat_arena_block *block =
        vat_allocate(&arena->allocator, 1, sizeof *block + count * size);
    if (!block)
        return NULL;
    block->earlier = arena->latest;
    arena->latest = block;
    return block + 1;
}

void *vat_arena_copy(vat_arena *arena, const void *items, size_t count, size_t size) {
    void *copy = vat_arena_allocate(arena, count, size);
    return copy && count ? memcpy(copy, items, count * size) : copy;
}

char *vat_arena_text(vat_arena *arena, const char *text) {
    return vat_arena_copy(arena, text, strlen(text) + 1, 1);
}

void vat_release_arena(vat_arena *arena) {
    while (arena->latest) {
        struct vat_arena_block *block = arena->latest;
        arena->latest = block->earlier;
        vat_release(&arena->allocator, block);
    }
}
