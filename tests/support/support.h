// All that the C tests share, and cmocka with the headers that it needs before it.
#ifndef TEST_SUPPORT_H
#define TEST_SUPPORT_H

#include "character.h"
#include "files.h"
#include "hooks.h"
#include "printf_format.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

// Declares a test that needs no fixture.
#ifdef __GNUC__
#define TEST(name) static void name(void **state __attribute__((unused)))
#else
#define TEST(name) static void name(void **state)
#endif

#define TEST_COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

// fail_msg() that the compiler and the analyser know does not return.
_Noreturn void test_abort(const char *format, ...) CLI_PRINTF(1, 2);

// Zeroed, and never NULL. Free with free().
void *test_memory(size_t size);

// Unlike assert_float_equal(), this keeps doubles and fails on a NaN.
#define assert_near(value, expected, slack) \
    test_check_near(value, expected, slack, #value, __FILE__, __LINE__)
#define assert_contains(text, piece) test_check_contains(text, piece, __FILE__, __LINE__)

// A vat_error has this code, and its message has this piece.
#define assert_error(error, code, piece) test_check_error(error, code, piece, __FILE__, __LINE__)

void test_check_near(double value, double expected, double slack, const char *name,
                     const char *file, int line);
void test_check_contains(const char *text, const char *piece, const char *file, int line);
void test_check_error(const vat_error *error, vat_result code, const char *piece, const char *file,
                      int line);

// The same numbers on every platform. Any seed will do: test_random random = {7}.
typedef struct test_random {
    uint64_t state;
} test_random;

uint32_t test_random_bits(test_random *random);
int test_random_below(test_random *random, int limit);

#endif
