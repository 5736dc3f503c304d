#include "hooks.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef union header {
    size_t size;
    max_align_t alignment;
} header;

static void *allocate(size_t size, void *user) {
    test_heap *heap = user;
    header *block = ++heap->requests == heap->fail_at ? NULL : malloc(sizeof *block + size);
    if (!block)
        return NULL;
    block->size = size;
    heap->live_blocks++;
    heap->live_bytes += size;
    if (heap->live_bytes > heap->peak_bytes)
        heap->peak_bytes = heap->live_bytes;
    return memset(block + 1, 0xA5, size);
}

static void release(void *given, void *user) {
    test_heap *heap = user;
    header *block = (header *)given - 1;
    heap->live_blocks--;
    heap->live_bytes -= block->size;
    heap->released_bytes += block->size;
    free(block);
}

vat_allocator test_allocator(test_heap *heap) {
    return (vat_allocator){allocate, release, heap};
}

void test_catch_log(vat_result code, const char *message, void *user) {
    test_log *log = user;
    *(code == VAT_OK ? &log->warnings : &log->errors) += 1;
    log->last.code = code;
    snprintf(log->last.message, sizeof log->last.message, "%s", message);
    size_t used = strlen(log->text);
    snprintf(log->text + used, sizeof log->text - used, "%s\n", message);
}
