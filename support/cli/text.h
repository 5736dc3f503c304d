// Comparing names, the same way on every system.
#ifndef VAT_CLI_TEXT_H
#define VAT_CLI_TEXT_H

#include <stdbool.h>
#include <stddef.h>

// These ignore the case of ASCII letters. The first compares at most `length` bytes.
bool starts_alike(const char *text, const char *other, size_t length);
bool reads_alike(const char *text, const char *other);

// In the pattern, * stands for any text, ? for one character, and [a-z] or [!a-z] for one of a set.
// A name also matches a pattern that is the same text.
bool matches_pattern(const char *pattern, const char *name);

#endif
