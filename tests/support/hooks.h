// What a host can give the library, made to be watched: an allocator and a log.
#ifndef TEST_HOOKS_H
#define TEST_HOOKS_H

#include <vat/vat.h>

// Start from a zeroed one. Blocks come filled with junk, as malloc's may.
typedef struct test_heap {
    long fail_at; // this request fails, counted from 1; 0 for none
    long requests;
    long live_blocks;
    size_t live_bytes, peak_bytes;
    size_t released_bytes; // in all
} test_heap;

vat_allocator test_allocator(test_heap *heap);

// Start from a zeroed one, and give `.log = test_catch_log, .log_user = &log`.
typedef struct test_log {
    int errors, warnings;
    vat_error last;
    char text[8192]; // every message, a line each, as far as they fit
} test_log;

void test_catch_log(vat_result code, const char *message, void *user);

#endif
