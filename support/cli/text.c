#include "text.h"

#include <stdint.h>
#include <string.h>

static int lower(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

bool starts_alike(const char *text, const char *other, size_t length) {
    for (size_t i = 0; i < length && (text[i] || other[i]); i++)
        if (lower(text[i]) != lower(other[i]))
            return false;
    return true;
}

bool reads_alike(const char *text, const char *other) {
    return starts_alike(text, other, SIZE_MAX);
}

// Steps over a character of UTF-8, and returns its bytes as one number, which sorts as it does.
static uint32_t take_character(const char **text) {
    uint32_t bytes = (unsigned char)*(*text)++;
    while ((**text & 0xC0) == 0x80)
        bytes = bytes << 8 | (unsigned char)*(*text)++;
    return bytes;
}

// Steps over what stands for one character in the pattern. A [ that is never closed is itself.
static bool take_match(const char **pattern, uint32_t character) {
    uint32_t first = take_character(pattern);
    bool is_inverse = **pattern == '!' || **pattern == '^';
    const char *at = *pattern + is_inverse;
    const char *end = first == '[' && *at ? strchr(at + 1, ']') : NULL;
    if (!end)
        return first == '?' || first == character;
    bool is_in_set = false;
    while (at < end) {
        uint32_t low = take_character(&at), high = low;
        if (*at == '-' && at + 1 < end) {
            at++;
            high = take_character(&at);
        }
        is_in_set |= low <= character && character <= high;
    }
    *pattern = end + 1;
    return is_in_set != is_inverse;
}

// After a mismatch, it is enough to let the latest star stand for one more character.
bool matches_pattern(const char *pattern, const char *name) {
    const char *after_star = NULL, *resume = NULL;
    if (strcmp(pattern, name) == 0)
        return true;
    while (*name) {
        if (*pattern == '*') {
            after_star = ++pattern;
            resume = name;
        } else if (!*pattern || !take_match(&pattern, take_character(&name))) {
            if (!after_star)
                return false;
            take_character(&resume);
            pattern = after_star;
            name = resume;
        }
    }
    return !pattern[strspn(pattern, "*")];
}
