#include "support.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void test_abort(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vprint_error(format, arguments);
    va_end(arguments);
    print_error("\n");
    fail();
    abort();
}

void *test_memory(size_t size) {
    void *block = calloc(1, size ? size : 1);
    if (!block)
        test_abort("no memory for %zu bytes", size);
    return block;
}

void test_check_near(double value, double expected, double slack, const char *name,
                     const char *file, int line) {
    if (!(fabs(value - expected) <= slack))
        test_abort("%s:%d: %s is %.9g, not within %g of %.9g", file, line, name, value, slack,
                   expected);
}

void test_check_contains(const char *text, const char *piece, const char *file, int line) {
    if (!strstr(text, piece))
        test_abort("%s:%d: \"%s\" is not in \"%s\"", file, line, piece, text);
}

void test_check_error(const vat_error *error, vat_result code, const char *piece, const char *file,
                      int line) {
    if (error->code != code || !strstr(error->message, piece))
        test_abort("%s:%d: expected error %d with \"%s\", but got %d: \"%s\"", file, line, code,
                   piece, error->code, error->message);
}

// SplitMix64.
uint32_t test_random_bits(test_random *random) {
    uint64_t bits = random->state += 0x9E3779B97F4A7C15;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
    return (uint32_t)((bits ^ bits >> 31) >> 32);
}

int test_random_below(test_random *random, int limit) {
    return (int)((uint64_t)test_random_bits(random) * (uint64_t)limit >> 32);
}
